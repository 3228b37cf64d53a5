"""Which edges a summary may count.

A fit that predicts well keeps many small edges that other samples would not give again, and lets some bend
by chance. Summed over hundreds of edges, that noise outweighs the rest.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varinet.config.model import CALLED
from varinet.model.trend import are_large

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

EDGE = ["regulator", "target"]
STABLE = 0.6
"""An edge with less `stability` is unstable."""


def supported_edges(model: NetworkProfiler) -> pd.DataFrame:
    """The rows of `edges()` that vary, or that are stronger than chance would make them and not unstable."""
    return model.reader.table(model.reader.in_order(supported_rows(model)))


def supported_rows(model: NetworkProfiler) -> np.ndarray:
    """The same as rising rows of `model.reader`.

    The largest of k chance coefficients is about √(2 log k) standard errors. A target counts if one of its
    edges passes that for all pairs of the run, and its edges then need pass it only for the regulators. This
    takes no refit, and so also judges the edges of a large run whose stability was not worked out.
    """
    reader, regulators = model.reader, max(len(model.regulators_), 2)
    error = model.tuning_["pooled_error"].fillna(1).reindex(model.targets_).to_numpy(float)
    variance = (2 * error + 1e-12) / _independent_samples(model)
    # An end rests on about a quarter of the samples, which doubles its standard error.
    size = np.fmax(np.abs(reader.column("low")), np.abs(reader.column("high"))) / 2
    size = np.maximum(size, np.abs(reader.column("pooled")))
    rows = np.flatnonzero(size > np.sqrt(variance * np.log(regulators))[reader.target])
    target = reader.target[rows]
    predicted = target[size[rows] > np.sqrt(variance * np.log(regulators * len(model.targets_)))[target]]
    unstable = reader.column("stability")[rows].astype(float).round(6) < STABLE
    supported = reader.column("q_varies") < CALLED
    supported[rows[np.isin(target, predicted) & ~unstable]] = True
    return np.flatnonzero(supported)


def _independent_samples(model: NetworkProfiler) -> int:
    """Replicates of one line count once."""
    if model.sample_units_ is None:
        return len(model.samples_)
    sizes = np.bincount(pd.factorize(model.sample_units_)[0])
    return len(model.samples_) if are_large(sizes) else len(sizes)


def pairs_of(edges: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(edges[EDGE])


def surest_first(edges: pd.DataFrame) -> pd.DataFrame:
    """Rows of `edges()`. A pair's two directions share their p-value, so the one that moves more leads."""
    return edges.iloc[np.lexsort((-(edges["high"] - edges["low"]).abs(), edges["p_varies"]))]


def one_per_pair(edges: pd.DataFrame) -> pd.DataFrame:
    """A → B and B → A are one finding."""
    edges = surest_first(edges)
    return edges[~pd.DataFrame(np.sort(edges[EDGE].to_numpy(object), axis=1)).duplicated().to_numpy()]
