"""From data frames to a `Dataset`: what `NetworkProfiler.fit` and `predict` call."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from varinet.config.genes import CleaningSettings, GeneSettings
from varinet.config.inputs import MIN_SAMPLES, ModulatorSettings
from varinet.errors import InputError
from varinet.inputs.assemble import Request, assemble
from varinet.inputs.dataset import Dataset, Modulator
from varinet.inputs.frames import as_columns, as_table
from varinet.inputs.gene_lists import gene_choice
from varinet.inputs.layout import Layout, find_layout
from varinet.inputs.names import as_names, match
from varinet.inputs.new_samples import align_new
from varinet.inputs.notes import Notes

__all__ = ["align", "align_new"]

Genes = Iterable[Any] | Mapping[str, Any] | GeneSettings | str | Path | None


def align(
    expression: pd.DataFrame,
    modulator: pd.Series | pd.DataFrame | Modulator | None,
    regulators: Genes = None,
    targets: Genes = None,
    covariates: pd.Series | pd.DataFrame | None = None,
    cleaning: CleaningSettings | Mapping[str, Any] | None = None,
    units: pd.Series | None = None,
) -> Dataset:
    """Match the samples by index, and check and clean everything as is done for files.

    `regulators` and `targets` are gene names, a file, or a mapping such as `{"most_variable": 500}`.
    `cleaning` is a mapping such as `{"transform": "none"}`.
    """
    notes = Notes()
    table = as_table(expression)
    rows = as_names(table.frame.iloc[:, 0])
    if isinstance(modulator, Modulator):
        given = modulator.sources if modulator.kind in ("module", "survival") else modulator.values
        columns = as_columns(given, "modulator", rows)
        described = {"name": modulator.name, "kind": modulator.kind}
    else:
        columns = as_columns(modulator, "modulator", rows)
        described = {"kind": "none" if modulator is None else "auto"}
    if not columns and described["kind"] != "none":
        raise InputError("modulator: the table has no columns. Pass None for a pooled network.")
    settings = ModulatorSettings.parse({**described, "columns": [column.cells.name for column in columns]})
    adjusted = as_columns(covariates, "covariates", rows)

    # The documented way round wins whenever it can: numbered rows and columns would match both ways.
    known = [(column.source, column.cells.index) for column in (*columns, *adjusted)][:1]
    as_documented = not known or len(match(known[0][1], rows)) >= min(MIN_SAMPLES, len(rows))
    layout = Layout(0, rows) if as_documented else find_layout(table, known)
    request = Request(
        settings,
        columns,
        adjusted,
        gene_choice(_gene_settings(regulators, "regulators"), "regulators", table, notes),
        gene_choice(_gene_settings(targets, "targets"), "targets", table, notes),
        CleaningSettings.parse(dict(cleaning or {})),
        next(iter(as_columns(units, "units", rows)), None),
    )
    return assemble(table, layout, request, notes)


def _gene_settings(genes: Genes, role: str) -> GeneSettings | None:
    if genes is None or isinstance(genes, GeneSettings):
        return genes
    if isinstance(genes, Mapping):
        return GeneSettings.parse(dict(genes))
    if isinstance(genes, str | Path):
        if not Path(genes).exists():
            raise InputError(f"{role}: no such file: {genes}. For a single gene, pass [{str(genes)!r}].")
        return GeneSettings(file=Path(genes))
    if not isinstance(genes, Iterable) or np.ndim(np.asarray(genes, dtype=object)) > 1:
        raise InputError(f'{role}: give gene names, a file, or a mapping such as {{"most_variable": 500}}.')
    return GeneSettings(genes=tuple(filter(None, as_names(genes))))
