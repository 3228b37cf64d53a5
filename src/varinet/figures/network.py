"""A model's leading edges as a network, at one place on the modulator or at several side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from varinet.analysis.evidence import EDGE, STABLE
from varinet.analysis.labels import Labels
from varinet.config.model import CALLED
from varinet.config.report import ReportSettings
from varinet.figures.arrows import draw_network
from varinet.figures.layout import network_layout
from varinet.figures.leading import leading_edges, peak, with_stability
from varinet.figures.scatter import find_gene

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler


def plot_network(
    model: NetworkProfiler,
    sample: str | None = None,
    *,
    at: Any = None,
    gene: str | None = None,
    top: int = ReportSettings().network_edges,
    ax: Axes | None = None,
) -> Axes:
    """The `top` leading edges of the model, or of one `gene`: pooled, in one `sample`, or `at` a value.

    The layout and the widths depend on neither `sample` nor `at`, so two calls can be compared.
    """
    edges, labels = model.edges(), Labels.of(model)
    if gene is not None:
        gene = find_gene(model, gene)
        edges = edges[(edges[EDGE] == gene).any(axis=1)]
    edges = with_stability(model, leading_edges(edges, top))
    if sample is None and at is None:
        strength, title = edges["pooled"], "All samples"
    else:
        network = model.network(sample, at=at)
        strength = edges.merge(network, how="left", on=EDGE)["strength"].fillna(0)
        title = labels.sample(str(sample)) if at is None else f"{model.modulator_.name} = {at}"
    marked = [] if gene is None else [gene]
    return draw_leading(edges, strength, network_layout(edges), title, marked, labels.genes, ax)


def draw_leading(
    edges: pd.DataFrame,
    strength: pd.Series | np.ndarray,
    layout: pd.DataFrame,
    title: str,
    highlight: list[str],
    names: dict[str, str],
    ax: Axes | None,
) -> Axes:
    """Rows of a model's `edges()` at the given strengths, the unstable dashed and the varying marked."""
    shown = edges.assign(
        strength=strength, solid=~(edges["stability"] < STABLE), varies=edges["q_varies"] < CALLED
    )
    return draw_network(
        shown, layout=layout, largest=peak(edges).max(), highlight=highlight, title=title, names=names, ax=ax
    )
