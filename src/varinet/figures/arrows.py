"""Draw any table of edges as a network."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path
from matplotlib.patheffects import withStroke
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from varinet.analysis.labels import Labels
from varinet.figures.layout import ROW, network_layout
from varinet.figures.palette import GREY, INK, LIGHT, NEGATIVE, POSITIVE, VARIES
from varinet.figures.style import FONT_SIZE, canvas, say_empty

PAD = 0.25  # around a label, in font sizes
STEPS = np.linspace(0, 1, 400)
DASHES = (0, (2, 1.2))
GLOW = withStroke(
    linewidth=6.5, foreground=VARIES, joinstyle="round", dashes={"dash_offset": 0, "dash_list": None}
)


def network_size(layout: pd.DataFrame) -> tuple[float, float]:
    """The inches that one panel with this layout needs for labels of a readable size."""
    if layout.empty:
        return 3.6, 2.6
    cell = np.clip(0.085 * layout.index.str.len().max() + 0.2, 0.7, 1.6)
    return max(4.2, cell * (layout["x"].max() + 1)), max(2.6, cell * (layout["y"].max() + ROW) + 0.8)


def draw_network(
    edges: pd.DataFrame,
    *,
    layout: pd.DataFrame | None = None,
    value: str = "strength",
    largest: float | None = None,
    highlight: Collection[str] = (),
    title: str = "",
    names: Mapping[str, str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Arrows from regulator to target: colour is the sign of the column `value`, and width its size.

    For networks that are to be compared, give each the same `layout` (from `network_layout`) and the same
    `largest`, the size that gets the widest arrow. Arrows that are false in an optional column `solid`
    are dashed as unstable, and those true in an optional column `varies` glow. `names` says what to
    write for a gene's ID; by default the table's symbols.
    """
    layout = network_layout(edges) if layout is None else layout
    edges = edges[edges[value] != 0]
    largest = largest or float(edges[value].abs().max())
    names = Labels.in_table(edges).genes if names is None else names
    with canvas(ax, network_size(layout.rename(index=names))) as ax:
        ax.set(xticks=[], yticks=[])
        ax.spines[:].set(visible=True, color=LIGHT)
        ax.set_title(title)
        if layout.empty:
            say_empty(ax, "No edges")
            return ax
        ax.set(xlim=(-0.55, layout["x"].max() + 0.55), ylim=(-ROW / 2, layout["y"].max() + ROW / 2))
        labels = _label_genes(ax, layout, {*edges["regulator"], *edges["target"]}, highlight, names)
        pairs = set(zip(edges["regulator"], edges["target"], strict=True))
        for edge in edges.sort_values(value, key=abs).to_dict("records"):
            width = _width(edge[value], largest)
            start, end = labels[edge["regulator"]], labels[edge["target"]]
            arc: Any = _Arc(start, end, 0.2 if (edge["target"], edge["regulator"]) in pairs else 0.05)
            arrow = FancyArrowPatch(
                start.get_position(),
                end.get_position(),
                arrowstyle=f"-|>,head_length={3 + 0.5 * width},head_width={1.4 + 0.35 * width}",
                connectionstyle=arc,
                color=POSITIVE if edge[value] > 0 else NEGATIVE,
                linewidth=width,
                linestyle="-" if edge.get("solid", True) else DASHES,
                joinstyle="miter",
                capstyle="butt",
                path_effects=[GLOW] if edge.get("varies") else [],
                zorder=2,
                in_layout=False,
            )
            ax.add_artist(arrow)
        if len(edges):
            _add_key(ax, edges, value, largest)
    return ax


def _width(value: float, largest: float) -> float:
    return 0.4 + 2.6 * min(abs(value) / largest, 1)


class _Label(Text):
    """A gene's name, which shrinks to fit its cell at whatever size the axes are drawn."""

    own, ems = 1.0, 1.0
    """The widths of this name and of the network's longest, in font sizes."""

    def pixels(self) -> float:
        """The font's size, at the figure's present resolution."""
        corners = self.get_transform().transform([(0, 0), (1, ROW)])
        width, height = np.abs(corners[1] - corners[0])
        return float(min(FONT_SIZE * self.figure.dpi / 72, 0.8 * width / (self.ems + 0.5), height / 2.2))

    def covers(self, offsets: np.ndarray) -> np.ndarray:
        """Which points, in pixels from the label's middle, lie on its box or just beside it."""
        half = self.pixels() * np.array([self.own / 2 + PAD, 0.5 + PAD]) + 1.5 * self.figure.dpi / 72
        return np.asarray((np.abs(offsets) < half).all(axis=1))

    def draw(self, renderer: RendererBase) -> None:
        self.set_fontsize(72 * self.pixels() / self.figure.dpi)
        super().draw(renderer)


@dataclass
class _Arc:
    """The part of a curve between two labels' boxes. Matplotlib's own search for it takes far longer."""

    start: _Label
    end: _Label
    bend: float

    def __call__(self, a: np.ndarray, b: np.ndarray, **_: Any) -> Path:
        a, b = np.asarray(a), np.asarray(b)
        corners = np.array([a, (a + b) / 2 + self.bend * (b - a)[::-1] * (1, -1), b])

        def blossom(s: Any, t: Any) -> np.ndarray:
            """The curve at s = t; otherwise the control point of its part from s to t."""
            return np.asarray(np.array([(1 - s) * (1 - t), s + t - 2 * s * t, s * t]).T @ corners)

        points = blossom(STEPS, STEPS)
        free = STEPS[~(self.start.covers(points - a) | self.end.covers(points - b))]
        s, t = free[[0, -1]] if len(free) > 1 else (0.45, 0.55)
        return Path([blossom(s, s), blossom(s, t), blossom(t, t)], [Path.MOVETO, Path.CURVE3, Path.CURVE3])


def _label_genes(
    ax: Axes, layout: pd.DataFrame, linked: set[str], highlight: Collection[str], names: Mapping[str, str]
) -> dict[str, _Label]:
    labels: dict[str, _Label] = {}
    for gene, x, y in layout[["x", "y"]].itertuples():
        marked = gene in highlight
        box = {"boxstyle": f"round,pad={PAD}", "linewidth": 0.6, "facecolor": INK if marked else "white"}
        labels[gene] = _Label(
            x,
            y,
            names.get(gene, gene),
            ha="center",
            va="center",
            color="white" if marked else INK if gene in linked else GREY,
            bbox={**box, "edgecolor": GREY if gene in linked else LIGHT},
            zorder=3,
            in_layout=False,
        )
        ax.add_artist(labels[gene]).set_clip_on(False)
    font = next(iter(labels.values())).get_fontproperties()
    for label in labels.values():
        width = text_to_path.get_text_width_height_descent(label.get_text(), font, ismath=False)[0]
        label.own = width / font.get_size_in_points()
    longest = max(label.own for label in labels.values())
    for label in labels.values():
        label.ems = longest
    return labels


def _add_key(ax: Axes, edges: pd.DataFrame, value: str, largest: float) -> None:
    size = float(f"{largest:.2g}")
    keys = [
        Line2D([], [], color=POSITIVE, label="positive"),
        Line2D([], [], color=NEGATIVE, label="negative"),
        Line2D([], [], color=GREY, linewidth=_width(size, largest), label=f"{value} {size:g}"),
    ]
    if not np.all(edges.get("solid", True)):
        keys.append(Line2D([], [], color=GREY, linestyle=DASHES, label="unstable"))
    if np.any(edges.get("varies", False)):
        keys.append(Line2D([], [], color=GREY, path_effects=[GLOW], label="varies"))
    ax.legend(
        handles=keys,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        ncols=5,
        handlelength=1.2,
        handletextpad=0.5,
        columnspacing=0.8,
    )
