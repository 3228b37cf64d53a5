"""Which edges a summary may count.

A fit that predicts well keeps many small edges that other samples would not give again, and lets some bend
by chance. Summed over hundreds of edges, that noise outweighs the rest.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varinet.config.model import CALLED

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

EDGE = ["regulator", "target"]
STABLE = 0.6
"""An edge with less `stability` is unstable."""


def supported_edges(model: NetworkProfiler) -> pd.DataFrame:
    """The rows of `edges()` that vary, or that are stronger than chance would make them and not unstable.

    Among p unrelated regulators, the largest coefficient is about √(2 log p) standard errors. This needs no
    refit, and so also judges the edges of a large run whose stability was not worked out.
    """
    edges = model.edges()
    error = model.tuning_["pooled_error"].fillna(1).reindex(edges["target"]).to_numpy(float)
    chance = np.sqrt(2 * np.log(max(len(model.regulators_), 2)) * error / len(model.samples_))
    # An end rests on about a quarter of the samples, which doubles its standard error.
    size = np.maximum(edges["pooled"].abs(), edges[["low", "high"]].abs().max(axis=1) / 2)
    return edges[(edges["q_varies"] < CALLED) | ((size > chance) & ~(edges["stability"] < STABLE))]


def pairs_of(edges: pd.DataFrame) -> pd.MultiIndex:
    return pd.MultiIndex.from_frame(edges[EDGE])


def one_per_pair(edges: pd.DataFrame) -> pd.DataFrame:
    """A → B and B → A are one finding, for which the first of the two rows stands."""
    return edges[~pd.DataFrame(np.sort(edges[EDGE].to_numpy(object), axis=1)).duplicated().to_numpy()]
