"""The standard figures of one fitted model, as a run writes them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from varinet.analysis.ends import Ends, with_ends
from varinet.analysis.evidence import EDGE, one_per_pair
from varinet.analysis.findings import Findings, q_words
from varinet.analysis.labels import Labels
from varinet.analysis.summaries import hubs, median_networks, regulator_change
from varinet.config.model import CALLED
from varinet.config.report import ReportSettings
from varinet.config.summaries import SummarySettings
from varinet.figures.arrows import network_size
from varinet.figures.axis import MOST_GROUPS, is_pooled, modulator_axis
from varinet.figures.curve import curve_table, draw_curve
from varinet.figures.diagnostics import kernel_table, modulator_counts, tuning_table
from varinet.figures.kernel import plot_kernel_weights
from varinet.figures.layout import network_layout
from varinet.figures.leading import leading_edges, surest_edges, with_stability
from varinet.figures.markers import draw_markers, marker_table
from varinet.figures.modulator import plot_modulator
from varinet.figures.network import difference_table, draw_difference, draw_leading
from varinet.figures.regulators import draw_change, draw_hubs, top_changes, top_hubs, with_group_names
from varinet.figures.scatter import draw_scatter, scatter_table
from varinet.figures.style import panels, save, say_empty
from varinet.figures.summary import summary_figure
from varinet.figures.tuning import plot_tuning

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

CLOSE_UPS = 3
Rankings = tuple[pd.DataFrame, pd.DataFrame]
Drawn = tuple[Figure | Axes, pd.DataFrame]


def save_figures(
    model: NetworkProfiler,
    folder: str | Path,
    settings: ReportSettings | None = None,
    summaries: SummarySettings | None = None,
    rankings: Rankings | None = None,
) -> None:
    """Write each figure as PNG, SVG and PDF, with its table. A pooled model has only `network` and `hubs`.

    `rankings` are the tables of hubs and of regulator change, if they have been worked out already.
    """
    settings, summaries = settings or ReportSettings(), summaries or SummarySettings()
    model = with_ends(model, settings.ends.get(model.modulator_.name))
    rankings = rankings or (
        hubs(median_networks(model, settings=summaries), summaries),
        regulator_change(model, summaries),
    )
    labels = Labels.of(model)
    rankings = labels.beside(rankings[0]), labels.beside(rankings[1])
    for name, (figure, table), note in _figures(model, settings, summaries, rankings):
        save(figure, Path(folder) / name, labels.beside(table), f"{note} {settings.label}".strip())


def _figures(
    model: NetworkProfiler, settings: ReportSettings, summaries: SummarySettings, rankings: Rankings
) -> Iterator[tuple[str, Drawn, str]]:
    """Each figure's name, the figure with its table, and a note for its foot."""
    total, units = len(model.reader.target), summaries.units or model.units
    leading = with_stability(model, leading_edges(model, settings.network_edges))
    axis = modulator_axis(model)
    classes = len(axis.classes or [])
    some = f"The {MOST_GROUPS} largest of {classes} classes." if classes > MOST_GROUPS else ""
    yield "network", _networks(model, leading), f"{_about(leading, total)}{some}"
    central, change = top_hubs(rankings[0]), top_changes(rankings[1])
    yield (
        "hubs",
        (draw_hubs(with_group_names(central, model, summaries), summaries.hubs_by, units), central),
        "",
    )
    if is_pooled(model):
        return
    found = Findings(model)
    yield "summary", summary_figure(found), ""
    markers = marker_table(found)
    yield "markers", (draw_markers(axis, markers), markers), ""
    changed, title = difference_table(model, leading)
    yield "difference", (draw_difference(changed, title, found.labels.genes, None), changed), ""
    yield "regulator_change", (draw_change(change, units, summaries.supported_only), change), ""
    surest = one_per_pair(surest_edges(model.reader, 2 * CLOSE_UPS)).head(CLOSE_UPS)
    yield "edges", _close_ups(model, surest, draw_curve, curve_table), ""
    yield "scatter", _close_ups(model, surest, draw_scatter, scatter_table), some
    yield "modulator", (plot_modulator(model), modulator_counts(model)), ""
    yield "kernel", (plot_kernel_weights(model), kernel_table(model).drop(columns="label")), ""
    yield "tuning", (plot_tuning(model), tuning_table(model)), ""


def _about(leading: pd.DataFrame, total: int) -> str:
    note = f"The leading {len(leading)} of {total:,} edges. " if len(leading) < total else ""
    if leading["q_varies"].min() >= CALLED:
        note += "None varies significantly, so differences between the panels may be noise. "
    return note


def _networks(model: NetworkProfiler, edges: pd.DataFrame) -> Drawn:
    """The leading edges at the two ends of the modulator, or in its largest classes, on one layout."""
    axis, name = modulator_axis(model), model.modulator_.name
    if is_pooled(model) or edges.empty:
        strengths = {"All samples": edges["pooled"]}
    elif axis.classes:
        strengths = {
            _titled(name, group.name): model.curves(edges, group.samples[:1])[:, 0]
            for group in axis.main_groups()
        }
    else:
        ends = Ends.of(model)
        strengths = {_titled(name, ends.low): edges["low"], _titled(name, ends.high): edges["high"]}
    layout, names = network_layout(edges), Labels.of(model).genes
    width, height = network_size(layout.rename(index=names))
    columns = min(len(strengths), 3 if len(strengths) != 4 else 2)
    rows = -(-len(strengths) // columns)
    with panels(rows, columns, (columns * width, rows * height)) as (figure, axes):
        for (title, strength), ax in zip(strengths.items(), axes, strict=False):
            draw_leading(edges, strength, layout, title, [], names, ax)
        for ax in axes[len(strengths) :]:
            ax.remove()
    parts = [
        edges[[*EDGE, "q_varies", "stability"]].assign(panel=k, strength=v) for k, v in strengths.items()
    ]
    return figure, pd.concat(parts)


def _titled(modulator: str, group: str) -> str:
    return group if modulator in group else f"{modulator}: {group}"


def _close_ups(
    model: NetworkProfiler,
    edges: pd.DataFrame,
    draw: Callable[..., Axes],
    numbers: Callable[..., pd.DataFrame],
) -> Drawn:
    """A panel for each of the edges that are surest to vary."""
    parts, labels, axis = [], Labels.of(model), modulator_axis(model)
    with panels(1, max(len(edges), 1), (3.6 * max(len(edges), 1), 3.1)) as (figure, axes):
        for (regulator, target, q), ax in zip(edges[[*EDGE, "q_varies"]].to_numpy(), axes, strict=False):
            table, names = numbers(model, regulator, target), (labels.gene(regulator), labels.gene(target))
            draw(axis, table, *names, ax)
            test = "" if pd.isna(q) else f" ({q_words(q)})" if q < CALLED else " (no clear change)"
            ax.set_title(" → ".join(names) + test)
            parts.append(table.assign(regulator=regulator, target=target))
        if edges.empty:
            say_empty(axes[0], "No edges")
    return figure, pd.concat(parts) if parts else edges[EDGE]
