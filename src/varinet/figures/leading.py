"""Which edges come first when only some can be shown."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd

from varinet.analysis.evidence import surest_first
from varinet.config.model import CALLED

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler


def peak(edges: pd.DataFrame) -> pd.Series:
    """Each edge's largest size: overall, or at either end of the modulator."""
    return edges[["pooled", "low", "high"]].abs().max(axis=1)


def leading_edges(edges: pd.DataFrame, top: int) -> pd.DataFrame:
    """The first `top` of a model's `edges()`: those that vary, surest first, and then the strongest."""
    varying = edges["q_varies"] < CALLED
    others = peak(edges)[~varying].sort_values(ascending=False, kind="stable")
    return edges.loc[surest_first(edges[varying]).index.append(others.index)[:top]].reset_index(drop=True)


def with_stability(model: NetworkProfiler, edges: pd.DataFrame) -> pd.DataFrame:
    """The same edges with any missing stability worked out, so that none is drawn as surer than it is."""
    missing = edges["stability"].isna().any()
    return edges.assign(stability=model.stability(edges)) if missing else edges
