"""One edge's strength along the modulator."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pandas as pd
from matplotlib.axes import Axes

from varinet.figures.axis import Axis, modulator_axis
from varinet.figures.palette import BLUE, GREY, INK, LIGHT
from varinet.figures.scatter import gene_names
from varinet.figures.style import canvas, label_axis, legend_below

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler


def curve_table(model: NetworkProfiler, regulator: str, target: str) -> pd.DataFrame:
    """The band's rows and the samples' rows, told apart by `series`. `x` is where `value` is drawn."""
    axis = modulator_axis(model, required=True)
    band = axis.real(model.band(regulator, target))
    own = model.curves(pd.DataFrame({"regulator": [regulator], "target": [target]}))[0]
    parts = [
        band[["lower", "upper"]].assign(
            series="band",
            strength=band["estimate"],
            x=axis.even_at(band["position"]),
            value=axis.at(band["position"]),
        ),
        pd.DataFrame(
            {
                "series": "sample",
                "sample": model.samples_,
                "x": axis.even.to_numpy(),
                "value": axis.x.to_numpy(),
                "strength": own,
            }
        ),
    ]
    return pd.concat(parts, ignore_index=True)[
        ["series", "sample", "x", "value", "strength", "lower", "upper"]
    ]


def plot_edge(model: NetworkProfiler, regulator: str, target: str, *, ax: Axes | None = None) -> Axes:
    """Each sample's own strength and their mean, over an unpenalised estimate with its 95% band."""
    table = curve_table(model, regulator, target)
    return draw_curve(modulator_axis(model), table, *gene_names(model, regulator, target), ax)


def draw_curve(axis: Axis, table: pd.DataFrame, regulator: str, target: str, ax: Axes | None) -> Axes:
    band, samples = (table[table["series"] == series] for series in ("band", "sample"))
    with canvas(ax) as ax:
        ax.axhline(0, color=LIGHT, linewidth=0.8)
        if axis.classes:
            beside = band["x"] - 0.12
            ax.vlines(beside, band["lower"], band["upper"], color=BLUE, label="95% interval")
            ax.plot(beside, band["strength"], "o", color=BLUE, markersize=4, label="estimate")
        else:
            ax.fill_between(
                band["x"], band["lower"], band["upper"], color=BLUE, alpha=0.16, lw=0, label="95% band"
            )
            ax.plot(band["x"], band["strength"], color=BLUE, label="estimate")
        ax.axhline(samples["strength"].mean(), color=GREY, linestyle="--", linewidth=1, label="pooled")
        dots = samples.drop_duplicates(["x", "strength"])
        size = 4 if axis.classes else 1.8
        ax.plot(dots["x"], dots["strength"], "o", color=INK, ms=size, mew=0, alpha=0.6, label="samples")
        label_axis(ax, axis.even_label, axis.classes)
        ticks = axis.even_ticks()
        ax.set_xticks(list(ticks), list(ticks.values()))
        ax.set_ylabel("strength")
        ax.set_title(f"{regulator} → {target}")
        legend_below(ax, ax.get_legend_handles_labels()[0], 4)
    return ax
