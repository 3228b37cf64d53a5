"""One look for every figure, applied only while we draw, and one way to write a figure."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text
from matplotlib.ticker import NullFormatter
from matplotlib.transforms import ScaledTranslation

from varinet.figures.glyphs import cover_glyphs
from varinet.figures.palette import CYCLE, GREY, INK
from varinet.figures.recording import recorded
from varinet.paths import ROOT
from varinet.text import atomic, write_table

FONT = "DejaVu Sans"  # ships with matplotlib, so figures match on every machine
FONT_SIZE = 8  # of all text but titles
STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # a name such as "$100 dose$" is not a formula
    "text.usetex": False,
    "axes.formatter.use_mathtext": False,
    "font.family": FONT,
    "font.size": FONT_SIZE,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=CYCLE),
    "axes.edgecolor": GREY,
    "axes.labelcolor": INK,
    "axes.linewidth": 0.7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 9.5,  # not bold: each further font doubles the time that a PDF takes
    "axes.titley": 1.0,  # or every drawing measures the axes to find a place for the title
    "text.hinting": "no_hinting",  # one width in all formats
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 1.5,
    "legend.frameon": False,
    "legend.fontsize": FONT_SIZE,
    "savefig.bbox": "standard",  # a recording has no extent to crop to
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    "svg.fonttype": "none",  # labels stay editable
    "svg.hashsalt": "varinet",  # the same figure gives the same bytes
}
FORMATS: dict[str, dict[str, Any]] = {
    "png": {"pil_kwargs": {"compress_level": 2}},
    "svg": {"metadata": {"Date": None}},
    "pdf": {"metadata": {"CreationDate": None}},
}
SIZE = (4.6, 3.3)
DPI = 200


@contextmanager
def canvas(ax: Axes | None = None, size: tuple[float, float] = SIZE) -> Iterator[Axes]:
    """Draw in our style on `ax`, or on a new figure of `size` inches."""
    with mpl.rc_context(STYLE):
        if ax is None:
            _, ax = plt.subplots(figsize=size, layout="constrained")
        yield ax
        _keep_text_plain(ax)


@contextmanager
def panels(
    rows: int, columns: int, size: tuple[float, float], **options: Any
) -> Iterator[tuple[Figure, Any]]:
    """A figure and its flat array of axes in our style. `options` go to `pyplot.subplots`."""
    with mpl.rc_context(STYLE):
        figure, axes = plt.subplots(
            rows, columns, figsize=size, layout="constrained", squeeze=False, **options
        )
        yield figure, axes.ravel()
        for ax in figure.axes:
            _keep_text_plain(ax)


def label_axis(ax: Axes, label: str, classes: list[str] | None) -> None:
    """Name the x axis, and its ticks if they stand for classes."""
    ax.set_xlabel(label)
    if classes:
        crowded = len(classes) * max(map(len, classes)) > 36
        slant: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"} if crowded else {}
        ax.set_xticks(range(len(classes)), classes, **slant)
        ax.set_xlim(-0.6, len(classes) - 0.4)


def legend_below(ax: Axes, handles: Sequence[Any], columns: int) -> None:
    """Put the key under the x axis's label, where it covers no data."""
    slanted = [len(label.get_text()) for label in ax.get_xticklabels() if label.get_rotation()]
    points = 26 + 3.3 * max(slanted, default=0)
    below = ax.transAxes + ScaledTranslation(0, -points / 72, ax.figure.dpi_scale_trans)
    ax.legend(
        handles=handles,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below,
        ncols=columns,
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=0.9,
    )


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def say_empty(ax: Axes, words: str) -> None:
    """Say why there is nothing to draw."""
    ax.set_axis_off()
    ax.text(0.5, 0.5, words, ha="center", color=GREY, transform=ax.transAxes)


def _keep_text_plain(ax: Axes) -> None:
    """Ticks are made when first drawn, by which time the user's own settings are back: make them now."""
    for axis in (ax.xaxis, ax.yaxis):
        if axis.get_scale() == "log":  # the stock labels of a log axis are formulas
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(NullFormatter())
        for label in (axis.label, *axis.get_ticklabels()):
            label.set_parse_math(False)
    for where in ("title", "_left_title", "_right_title"):
        getattr(ax, where).set_parse_math(False)


def save(drawn: Figure | Axes, stem: str | Path, table: pd.DataFrame, label: str = "") -> None:
    """Write `stem`.png, .svg and .pdf, and the numbers behind them as `stem`.tsv. Closes the figure.

    `label`, such as "Simulated data", is printed along the foot.
    """
    figure = drawn.get_figure(root=True) if isinstance(drawn, Axes) else drawn
    assert figure is not None
    with mpl.rc_context(STYLE):
        footer = _add_footer(figure, label) if label else None
        if lacking := cover_glyphs(figure, FONT):
            if footer:
                footer.remove()
            _add_footer(figure, f"{label} {lacking}".strip())
            cover_glyphs(figure, FONT)
        figure.set_facecolor("white")
        drawing = recorded(figure, DPI)
        for suffix, options in FORMATS.items():
            if suffix == "pdf":
                _use_small_font(figure)
            with atomic(Path(f"{stem}.{suffix}")) as path:
                drawing.savefig(path, format=suffix, dpi=DPI, **options)
    write_table(table, Path(f"{stem}.tsv"))
    plt.close(figure)


@cache
def _small_font() -> str:
    fontManager.addfont(ROOT / "resources" / "figure_font.ttf")
    return "Varinet Sans"


def _use_small_font(figure: Figure) -> None:
    """The same letters from a small file. Cutting them out of the whole font is most of a PDF's time."""
    for text in figure.findobj(Text):
        if text.get_fontfamily() == [FONT] and text.get_fontweight() == text.get_fontstyle() == "normal":
            text.set_fontfamily([_small_font(), FONT])


def _add_footer(figure: Figure, label: str) -> Text:
    width, height = figure.get_size_inches()
    lines = textwrap.wrap(label, int(width * 15))
    room = (0.135 * len(lines) + 0.05) / height
    figure.set_layout_engine("constrained", rect=(0, room, 1, 1 - room))
    return figure.text(0.05 / width, 0.05 / height, "\n".join(lines), color=GREY, va="bottom")
