"""The genes that stand out: the regulators that change most, and the hubs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from varinet.analysis.ends import Ends
from varinet.analysis.labels import Labels, shown
from varinet.analysis.summaries import hubs, median_networks, regulator_change
from varinet.config.summaries import SummarySettings
from varinet.figures.axis import group_colours
from varinet.figures.palette import BLUE, LIGHT
from varinet.figures.style import canvas, legend_below, say_empty

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

TOP = 12


def top_changes(table: pd.DataFrame, top: int = TOP) -> pd.DataFrame:
    """The first rows of `regulator_change` that change at all."""
    return table[table["change"] > 0].head(top)


def top_hubs(table: pd.DataFrame, top: int = TOP) -> pd.DataFrame:
    """Every group's row of `hubs` for the `top` genes that rank best in any group."""
    table = table.sort_values("rank", kind="stable")
    return table[table["gene"].isin(table["gene"].unique()[:top])]


def plot_regulator_change(
    model: NetworkProfiler, *, top: int = TOP, settings: SummarySettings | None = None, ax: Axes | None = None
) -> Axes:
    """Regulators by the summed range of their edges that vary."""
    settings = settings or SummarySettings()
    table = top_changes(regulator_change(model, settings), top)
    return draw_change(table, settings.units or model.units, settings.supported_only, ax)


def draw_change(table: pd.DataFrame, units: str, tested: bool, ax: Axes | None = None) -> Axes:
    """With `tested`, the table holds only the changes that pass the test."""
    nothing = "No change of an edge passes the test" if tested else "Every edge is the same in all samples"
    with canvas(ax) as ax:
        rows = np.arange(len(table))
        ax.barh(rows, table["change"], height=0.7, color=np.where(table["significant"] > 0, BLUE, LIGHT))
        _name_rows(ax, list(shown(table)["regulator"]), nothing)
        ax.set(xlabel=f"summed range of {units}", title="Regulators that change most")
        if len(table) and not tested:
            keys = [
                Patch(color=BLUE, label="an edge varies significantly"),
                Patch(color=LIGHT, label="none does"),
            ]
            legend_below(ax, keys, 2)
    return ax


def plot_hubs(
    model: NetworkProfiler, *, top: int = TOP, settings: SummarySettings | None = None, ax: Axes | None = None
) -> Axes:
    """The best-connected genes in the median network of each end of the modulator, or of each class."""
    settings = settings or SummarySettings()
    table = top_hubs(hubs(median_networks(model, settings=settings), settings), top)
    table = with_group_names(Labels.of(model).beside(table), model, settings)
    return draw_hubs(table, settings.hubs_by, settings.units or model.units, ax)


def with_group_names(table: pd.DataFrame, model: NetworkProfiler, settings: SummarySettings) -> pd.DataFrame:
    return table if settings.groups else table.assign(group=table["group"].map(Ends.of(model).group))


def draw_hubs(table: pd.DataFrame, by: str, units: str, ax: Axes | None = None) -> Axes:
    table = shown(table)
    genes, groups = list(table["gene"].unique()), list(table.sort_index()["group"].unique())
    sizes = table.pivot(index="gene", columns="group", values=by).reindex(genes).fillna(0)
    with canvas(ax) as ax:
        bars = _bar_per_group(ax, sizes, groups) if len(groups) <= 4 else _dot_per_group(ax, sizes)
        _name_rows(ax, genes, "No edge stands out from chance")
        measure = {"total": f"summed {units} of edges", "degree": "strongest edges"}
        ax.set(xlabel=measure[by], title="Hubs")
        if len(groups) > 1:
            legend_below(ax, bars, 4)
    return ax


def _bar_per_group(ax: Axes, sizes: pd.DataFrame, groups: list[str]) -> list[Any]:
    bars = []
    for i, (group, colour) in enumerate(zip(groups, group_colours(len(groups)), strict=True)):
        rows = np.arange(len(sizes)) + 0.76 * ((i + 0.5) / len(groups) - 0.5)
        bars.append(ax.barh(rows, sizes[group], height=0.76 / len(groups), color=colour, label=group))
    return bars


def _dot_per_group(ax: Axes, sizes: pd.DataFrame) -> list[Any]:
    rows = np.arange(len(sizes))
    bars = ax.barh(rows, sizes.median(axis=1), height=0.7, color=LIGHT, label="median")
    dots = ax.plot(
        sizes.to_numpy().ravel(), rows.repeat(sizes.shape[1]), "o", color=BLUE, ms=3, label="one group"
    )
    return [bars, *dots]


def _name_rows(ax: Axes, names: list[str], if_none: str) -> None:
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(max(len(names), 6) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    if not names:
        say_empty(ax, if_none)
