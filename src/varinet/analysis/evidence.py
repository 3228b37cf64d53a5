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
    """The rows of `edges()` that vary, or that are stronger than chance would make them and not unstable.

    The largest of k chance coefficients is about √(2 log k) standard errors. A target counts if one of its
    edges passes that for all pairs of the run, and its edges then need pass it only for the regulators. This
    takes no refit, and so also judges the edges of a large run whose stability was not worked out.
    """
    edges, regulators = model.edges(), max(len(model.regulators_), 2)
    error = model.tuning_["pooled_error"].fillna(1).reindex(edges["target"]).to_numpy(float)
    # An end rests on about a quarter of the samples, which doubles its standard error.
    size = np.maximum(edges["pooled"].abs(), edges[["low", "high"]].abs().max(axis=1) / 2)
    log_k = size**2 * _independent_samples(model) / (2 * error + 1e-12)
    predicted = log_k.groupby(edges["target"]).transform("max") > np.log(regulators * len(model.targets_))
    clear = predicted & (log_k > np.log(regulators)) & ~(edges["stability"] < STABLE)
    return edges[clear | (edges["q_varies"] < CALLED)]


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
