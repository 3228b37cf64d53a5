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
    """The first `top` of a model's `edges()`: those that vary, surest first, and then the strongest.

    A large run has the stability of its best-predicted targets only; their edges come before the others.
    """
    varying, known = edges["q_varies"] < CALLED, edges["stability"].notna()
    size = peak(edges)
    parts = [surest_first(edges[varying])["p_varies"].head(top)]
    parts += [size[~varying & part].nlargest(top) for part in (known, ~known)]
    return edges.loc[pd.concat(parts).index[:top]].reset_index(drop=True)


def with_stability(model: NetworkProfiler, edges: pd.DataFrame) -> pd.DataFrame:
    """The same edges with any missing stability worked out, so that none is drawn as surer than it is."""
    missing = edges["stability"].isna().any()
    return edges.assign(stability=model.stability(edges)) if missing else edges
