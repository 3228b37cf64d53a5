"""Which edges come first when only some can be shown."""

from __future__ import annotations

from functools import reduce
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varinet.analysis.evidence import surest_first
from varinet.config.model import CALLED
from varinet.networks.reading import EdgeReader, largest_first

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

SIZES = ["pooled", "low", "high"]


def peak(edges: pd.DataFrame) -> pd.Series:
    """Each edge's largest size: overall, or at either end of the modulator."""
    return edges[SIZES].abs().max(axis=1)


def peaks(reader: EdgeReader) -> np.ndarray:
    """The same for all of a model's edges, which may be too many to put in a table."""
    return reduce(np.fmax, (np.abs(reader.column(name)) for name in SIZES))


def leading_rows(reader: EdgeReader) -> np.ndarray:
    """All edges: those that vary, surest first, and then the strongest."""
    varies = reader.column("q_varies") < CALLED
    varying, strongest = reader.in_order(np.flatnonzero(varies)), largest_first(peaks(reader))
    numbers = {name: reader.column(name)[varying].astype(float) for name in ("low", "high", "p_varies")}
    return np.r_[surest_first(pd.DataFrame(numbers, varying)).index, strongest[~varies[strongest]]]


def leading_edges(model: NetworkProfiler, top: int, gene: str | None = None) -> pd.DataFrame:
    """The first `top` of them, or of those of one gene, as rows of `edges()`."""
    reader = model.reader
    rows = leading_rows(reader)
    if gene is not None:
        own = (model.regulators_ == gene)[reader.regulator] | (model.targets_ == gene)[reader.target]
        rows = rows[own[rows]]
    return reader.table(rows[:top])


def surest_edges(reader: EdgeReader, top: int) -> pd.DataFrame:
    """The first `top` rows of `edges()`."""
    p = np.nan_to_num(reader.column("p_varies"), nan=np.inf)
    cut = np.partition(p, top)[top] if len(p) > top else np.inf
    return reader.table(reader.in_order(np.flatnonzero(p <= cut))[:top])


def with_stability(model: NetworkProfiler, edges: pd.DataFrame) -> pd.DataFrame:
    """The same edges with any missing stability worked out, so that none is drawn as surer than it is."""
    missing = edges["stability"].isna().any()
    return edges.assign(stability=model.stability(edges)) if missing else edges
