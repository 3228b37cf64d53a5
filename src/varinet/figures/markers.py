"""The genes and sets whose levels change most, along the modulator."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch

from varinet.analysis.findings import Findings
from varinet.analysis.levels import adjusted, steps
from varinet.figures.axis import Axis, modulator_axis
from varinet.figures.palette import GREY, NEGATIVE, POSITIVE
from varinet.figures.scatter import find_gene
from varinet.figures.style import canvas, label_axis, legend_below, say_empty, shortened

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

GENES, SETS, LONGEST_NAME = 12, 5, 38
SHADES = LinearSegmentedColormap.from_list("level", [NEGATIVE, "white", POSITIVE])


def marker_table(found: Findings, genes: int = GENES, sets: int = SETS) -> pd.DataFrame:
    """The mean `level` of each leading gene and set at each `step`. `value` is the modulator's there."""
    axis, members = modulator_axis(found.model, required=True), found.tables["members"]
    step = steps(axis.even, bool(axis.classes))
    ids = found.called("level")["gene"].head(genes)
    rows = [("gene", one, [gene]) for one, gene in zip(found.leading("level", genes), ids, strict=True)]
    rows += [
        ("set", one, list(members["gene"][members["set"] == one.set]))
        for one in found.leading("set_level", sets)
    ]
    values = adjusted(found.model, list({gene: None for _, _, own in rows for gene in own}))
    middles, means = axis.x.groupby(step).median().tolist(), values.groupby(step).mean()
    table = [
        (kind, one.name, one.z, one.q, number + 1, middles[number], level)
        for kind, one, own in sorted(rows, key=lambda row: (row[0], means[row[2]].mean(axis=1).argmax()))
        for number, level in enumerate(means[own].mean(axis=1))
    ]
    return pd.DataFrame(table, columns=["kind", "name", "z", "q", "step", "value", "level"])


def plot_markers(
    model: NetworkProfiler, *, genes: int = GENES, sets: int = SETS, ax: Axes | None = None
) -> Axes:
    """The leading genes and sets by level, with the covariates taken out. A set is the mean of its genes."""
    return draw_markers(modulator_axis(model), marker_table(Findings(model), genes, sets), ax)


def draw_markers(axis: Axis, table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    rows = table[table["step"] == 1]
    names = [shortened(name, LONGEST_NAME) for name in rows["name"]]
    width = 3.4 + 0.06 * max(map(len, names), default=0)
    with canvas(ax, (width, 1.5 + 0.17 * max(len(rows), 6))) as ax:
        ax.set_title("Leading genes and sets, by level")
        if table.empty:
            say_empty(ax, "No change in level passes the test")
            return ax
        levels = table["level"].to_numpy(float).reshape(len(rows), -1)
        most, columns = float(f"{np.abs(levels).max():.2g}"), levels.shape[1]
        corners = np.arange(columns + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
        ax.pcolormesh(*corners, levels, cmap=SHADES, vmin=-most, vmax=most)
        if 0 < (genes := (rows["kind"] == "gene").sum()) < len(rows):
            ax.axhline(genes - 0.5, color="white", linewidth=3)
        # Plain text costs a third of what ticks do.
        for row, name in enumerate(names):
            ax.text(-0.015, row, name, ha="right", va="center", transform=ax.get_yaxis_transform())
        ax.set(yticks=[], ylim=(len(rows) - 0.5, -0.5))
        ax.spines[:].set_visible(False)
        label_axis(ax, axis.even_label, axis.classes)
        if not axis.classes:
            ticks = axis.even_ticks()
            ax.set_xticks([place * columns - 0.5 for place in ticks], list(ticks.values()))
            ax.set_xlim(-0.5, columns - 0.5)
        keys = [(NEGATIVE, f"−{most:g}"), ("white", "mean"), (POSITIVE, f"+{most:g} standard deviations")]
        legend_below(ax, [Patch(facecolor=c, edgecolor=GREY, linewidth=0.4, label=t) for c, t in keys], 3)
    return ax


def plot_level(model: NetworkProfiler, gene: str, *, ax: Axes | None = None) -> Axes:
    """One gene in each sample, with the covariates taken out, and its mean along the modulator."""
    axis, gene = modulator_axis(model, required=True), find_gene(model, gene)
    level, step = adjusted(model, [gene])[gene], steps(axis.even, bool(axis.classes))
    beside = 0.5 * (np.arange(len(level)) * 0.618 % 1 - 0.5) * bool(axis.classes)
    with canvas(ax) as ax:
        ax.plot(axis.even + beside, level, "o", color=GREY, ms=2, mew=0, alpha=0.5)
        means = axis.even.groupby(step).mean(), level.groupby(step).mean()
        ax.plot(*means, "o" if axis.classes else "o-", color=POSITIVE, ms=4)
        label_axis(ax, axis.even_label, axis.classes)
        ticks = axis.even_ticks()
        ax.set_xticks(list(ticks), list(ticks.values()))
        ax.set_ylabel(f"{model.gene_labels_.get(gene, gene)}, in standard deviations")
        ax.locator_params(axis="y", nbins=4)
    return ax
