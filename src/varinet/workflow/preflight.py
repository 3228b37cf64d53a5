"""Refuses before the fit what the analyses would otherwise refuse after it."""

from pathlib import Path

from varinet.analysis.summaries import named_groups
from varinet.config.summaries import SummarySettings
from varinet.inputs.dataset import Dataset
from varinet.inputs.gene_sets import read_gmt


def preflight(data: Dataset, summaries: SummarySettings, gmt: list[Path]) -> None:
    for path in gmt:
        read_gmt(path)
    named_groups(data, summaries)
