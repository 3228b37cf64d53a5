"""Two genes against each other, at the two ends of the modulator or in its largest classes."""

from __future__ import annotations

from itertools import cycle
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from varinet.analysis.labels import Labels
from varinet.figures.axis import Axis, modulator_axis
from varinet.figures.style import canvas, legend_below
from varinet.networks.names import locate

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler


def find_gene(model: NetworkProfiler, name: str) -> str:
    genes = model.regulators_.union(model.targets_)
    return str(genes[locate([name], genes, "gene", model.gene_labels_)[0]])


def gene_names(model: NetworkProfiler, regulator: str, target: str) -> tuple[str, str]:
    """What to call two genes that were given by ID or by symbol."""
    labels = Labels.of(model)
    return labels.gene(find_gene(model, regulator)), labels.gene(find_gene(model, target))


def scatter_table(model: NetworkProfiler, regulator: str, target: str) -> pd.DataFrame:
    expression = model.data_.expression
    pair = pd.DataFrame(
        {"x": expression[find_gene(model, regulator)], "y": expression[find_gene(model, target)]}
    )
    parts = [
        pair.loc[group.samples].assign(group=group.name) for group in modulator_axis(model).main_groups()
    ]
    return pd.concat(parts).rename_axis("sample").reset_index()


def plot_scatter(model: NetworkProfiler, regulator: str, target: str, *, ax: Axes | None = None) -> Axes:
    """Expression as it was given, with each group's least-squares line. No other gene is held fixed."""
    table = scatter_table(model, regulator, target)
    return draw_scatter(modulator_axis(model), table, *gene_names(model, regulator, target), ax)


def draw_scatter(axis: Axis, table: pd.DataFrame, regulator: str, target: str, ax: Axes | None) -> Axes:
    with canvas(ax) as ax:
        lines = []
        for group, marker in zip(axis.main_groups(), cycle("oDs^")):
            x, y = table.loc[table["group"] == group.name, ["x", "y"]].to_numpy().T
            ax.plot(x, y, marker, color=group.colour, markersize=3, markeredgewidth=0, alpha=0.5)
            if len(x) > 2 and np.ptp(x) and np.ptp(y):
                ends = np.array([x.min(), x.max()])
                label = f"{group.name}, r = {np.corrcoef(x, y)[0, 1]:.2f}".replace("= -", "= −")
                fitted = np.polyval(np.polyfit(x, y, 1), ends)
                lines += ax.plot(ends, fitted, color=group.colour, label=label, zorder=3)
        ax.set(xlabel=f"{regulator} expression", ylabel=f"{target} expression")
        if lines:
            legend_below(ax, lines, 2)
    return ax
