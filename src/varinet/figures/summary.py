"""A run in one figure: how many findings of each kind, the best of each, and the leading gene."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from varinet.analysis.findings import WORDS, Findings
from varinet.config.model import CALLED
from varinet.figures.markers import plot_level
from varinet.figures.palette import GREY, INK
from varinet.figures.style import canvas, panels, say_empty, shortened

if TYPE_CHECKING:
    from varinet.profiler import NetworkProfiler

LINE = 48
AMONG = 3  # as on the report's cards, so that both lead with the same set


def summary_table(found: Findings) -> pd.DataFrame:
    rows = []
    for kind, count in found.counts.items():
        best = found.leading(kind, AMONG)
        rows.append(
            (kind, count, *((best[0].sentence, best[0].z, best[0].q) if best else ("", np.nan, np.nan)))
        )
    return pd.DataFrame(rows, columns=["kind", "findings", "leading", "z", "q"])


def plot_findings(model: NetworkProfiler, *, ax: Axes | None = None) -> Axes:
    """The count of each kind of finding, with the leading one in words."""
    found = Findings(model)
    return _draw_counts(found, summary_table(found), ax)


def summary_figure(found: Findings) -> tuple[Figure, pd.DataFrame]:
    table, genes = summary_table(found), found.called("level")["gene"]
    size = (7.8 if len(genes) else 4.8, 3.3)
    with panels(1, 1 + bool(len(genes)), size, width_ratios=[3, 2][: 1 + bool(len(genes))]) as (figure, axes):
        _draw_counts(found, table, axes[0])
        if len(genes):
            plot_level(found.model, genes.iloc[0], ax=axes[1]).set_title("The leading gene by level")
    return figure, table


def _draw_counts(found: Findings, table: pd.DataFrame, ax: Axes | None) -> Axes:
    with canvas(ax, (4.8, 3.3)) as ax:
        ax.set_title(f"What changes with {shortened(found.ends.modulator, 34)} (q < {CALLED})")
        if not found.tested:
            say_empty(ax, "Nothing was tested")
            return ax
        ax.set(xlim=(0, 1), ylim=(len(table) - 0.5, -0.5), xticks=[], yticks=[])
        ax.set_axis_off()
        for row, (kind, count, sentence) in enumerate(table[["kind", "findings", "leading"]].to_numpy()):
            style: dict[str, Any] = {"va": "center", "color": INK if count else GREY, "in_layout": False}
            ax.text(0, row, textwrap.fill(WORDS[kind].title, 14), **style)
            ax.text(0.27, row, f"{count:,}", ha="right", **style)
            ax.text(0.31, row, textwrap.fill(sentence, LINE, max_lines=2, placeholder="…"), **style)
        ax.hlines(np.arange(len(table) + 1) - 0.5, 0, 1, color=GREY, linewidth=0.4, clip_on=False)
    return ax
