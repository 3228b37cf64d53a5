"""A model's leading edges as a network, at one place on the modulator or at several side by side."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from varinet.analysis.ends import Ends
from varinet.analysis.evidence import EDGE, STABLE
from varinet.analysis.labels import Labels
from varinet.config.model import CALLED
from varinet.config.report import ReportSettings
from varinet.figures.arrows import draw_network
from varinet.figures.axis import modulator_axis
from varinet.figures.layout import network_layout
from varinet.figures.leading import leading_edges, peak, with_stability
from varinet.figures.scatter import find_gene
from varinet.figures.style import canvas, say_empty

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
    gene, labels = None if gene is None else find_gene(model, gene), Labels.of(model)
    edges = with_stability(model, leading_edges(model, top, gene))
    if sample is None and at is None:
        strength, title = edges["pooled"], "All samples"
    else:
        strength = _at(model, edges, sample, at)
        title = labels.sample(str(sample)) if at is None else f"{model.modulator_.name} = {_rounded(at)}"
    marked = [] if gene is None else [gene]
    return draw_leading(edges, strength, network_layout(edges), title, marked, labels.genes, ax)


def _rounded(at: Any) -> str:
    if isinstance(at, tuple | list):
        return ", ".join(map(_rounded, at))
    return f"{float(f'{at:.3g}'):g}".replace("-", "−") if isinstance(at, float | np.floating) else str(at)


def plot_difference(
    model: NetworkProfiler,
    between: tuple[Any, Any] | None = None,
    *,
    top: int = ReportSettings().network_edges,
    ax: Axes | None = None,
) -> Axes:
    """The edges that vary: their strength at the second of two values or classes, minus that at the first.

    By default the two ends, or the two largest classes that have no order.
    """
    table, title = difference_table(model, leading_edges(model, top), between)
    return draw_difference(table, title, Labels.of(model).genes, ax)


def difference_table(
    model: NetworkProfiler, edges: pd.DataFrame, between: tuple[Any, Any] | None = None
) -> tuple[pd.DataFrame, str]:
    """The edges that vary, with their strengths `first` and `second`; and a title that names the two."""
    edges = edges[edges["q_varies"] < CALLED].reset_index(drop=True)  # any other difference may be noise
    ends, axis = Ends.of(model), modulator_axis(model, required=True)
    names, sides = [ends.low, ends.high], [edges["low"], edges["high"]]
    if between:
        names, sides = (
            [ends.group(_rounded(at)) for at in between],
            [_at(model, edges, at=at) for at in between],
        )
    elif not ends.fixed:
        largest = sorted(axis.groups, key=lambda group: -len(group.samples))[:2]
        names, sides = (
            [group.name for group in largest],
            [_at(model, edges, group.samples[0]) for group in largest],
        )
    table = edges[[*EDGE, "q_varies"]].assign(first=sides[0], second=sides[1])
    return table.assign(difference=table["second"] - table["first"]), f"Strength: {names[1]} minus {names[0]}"


def _at(model: NetworkProfiler, edges: pd.DataFrame, sample: str | None = None, at: Any = None) -> pd.Series:
    if at is None:
        return pd.Series(model.curves(edges, [sample])[:, 0])
    return edges[EDGE].merge(model.network(sample, at=at), how="left", on=EDGE)["strength"].fillna(0)


def draw_difference(table: pd.DataFrame, title: str, names: dict[str, str], ax: Axes | None) -> Axes:
    if table.empty:
        with canvas(ax) as ax:
            ax.set_title(title)
            say_empty(ax, "No change of an edge passes the test")
        return ax
    return draw_network(table, value="difference", title=title, names=names, ax=ax)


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
