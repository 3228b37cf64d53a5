"""Enriched terms as bars, with the counts behind each."""

import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from varinet.analysis.enrichment.testing import NOMINAL
from varinet.config.enrichment import ONTOLOGIES
from varinet.config.model import CALLED
from varinet.figures.palette import CYCLE, GREY
from varinet.figures.style import canvas, panels

WIDTH = 6.8
MOST_LISTS = 4


def leading_terms(terms: pd.DataFrame, top: int = 5) -> pd.DataFrame:
    """The best terms of each source with p under 0.05, one for each set of near-identical terms."""
    distinct = terms[(terms["p"] < NOMINAL) & (terms["similar_to"].fillna("") == "")]
    return distinct.sort_values("p", kind="stable").groupby("source").head(top)


def _height(bars: int) -> float:
    return 1.25 + 0.21 * max(bars, 1)


def plot_enrichment(terms: pd.DataFrame, top: int = 5, *, title: str = "", ax: Axes | None = None) -> Axes:
    """Draw one gene list's result from `enrich`. A bar is filled if its term passes q < 0.05."""
    shown = leading_terms(terms, top)
    with canvas(ax, (WIDTH, _height(len(shown)))) as ax:
        ax.set_title(textwrap.fill(title, 48))
        if shown.empty:
            ax.text(0, 0.5, "No term is enriched (p < 0.05).", color=GREY, transform=ax.transAxes)
            ax.set_axis_off()
            return ax
        sources = list(dict.fromkeys([*ONTOLOGIES, *sorted(terms["source"].unique())]))
        colour = {source: CYCLE[number % len(CYCLE)] for number, source in enumerate(sources)}
        lengths = -np.log10(shown["p"].to_numpy(float).clip(1e-300))
        edges = [colour[source] for source in shown["source"]]
        fills = [edge if q < CALLED else "white" for edge, q in zip(edges, shown["q"], strict=True)]
        rows = np.arange(len(shown))
        bars = ax.barh(rows, lengths, 0.7, color=fills, edgecolor=edges)
        counts = [f"{row.overlap}/{row.term_size}" for row in shown.itertuples()]
        ax.bar_label(bars, counts, padding=3)
        ax.set_yticks(rows, [name if len(name) <= 46 else name[:45] + "…" for name in shown["name"]])
        ax.tick_params(axis="y", length=0)
        first = shown.iloc[0]
        ax.set(xlim=(0, 1.18 * lengths.max()), ylim=(len(shown) - 0.4, -0.6))
        listed = f"{first['list_size']:,} of " if shown["list_size"].nunique() == 1 else ""
        ax.set_xlabel(
            f"−log₁₀ p, with hits / term size\n{listed}{first['background']:,} genes; "
            f"{first['tested']:,} terms tested"
        )
        present = [source for source in sources if source in set(shown["source"])]
        keys = [Patch(color=colour[source], label=ONTOLOGIES.get(source, source)[-24:]) for source in present]
        if "white" in fills:
            keys.append(Patch(facecolor="white", edgecolor=GREY, label="Hollow: q ≥ 0.05"))
        ax.legend(handles=keys, loc="upper left", bbox_to_anchor=(1, 1), handlelength=1)
    return ax


def enrichment_figure(terms: pd.DataFrame, top: int = 3) -> tuple[Figure, pd.DataFrame]:
    """A panel for each list of `enrich_lists` with a q under 0.05, or for the best; and the rows drawn."""
    lists = {name: leading_terms(rows, top) for name, rows in terms.groupby("list", sort=False)}
    passing = terms["list"][terms["q"] < CALLED].nunique()
    drawn = [(name, rows) for name, rows in lists.items() if len(rows)][: min(max(passing, 1), MOST_LISTS)]
    drawn = drawn or [("gene sets", terms[:0])]
    bars = [max(len(rows), 2) for _, rows in drawn]
    with panels(len(drawn), 1, (WIDTH, sum(map(_height, bars))), height_ratios=bars) as (figure, axes):
        for ax, (name, rows) in zip(axes, drawn, strict=True):
            plot_enrichment(rows, top, title=name[0].upper() + name[1:], ax=ax)
    return figure, pd.concat([rows for _, rows in drawn])
