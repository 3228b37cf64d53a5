"""Draw a figure once, and write that drawing in each format.

Matplotlib would place every tick, label and key anew for each format, which takes longer than the writing.
"""

from copy import copy
from functools import lru_cache, partialmethod
from typing import Any

from matplotlib.artist import Artist
from matplotlib.backend_bases import FigureCanvasBase, GraphicsContextBase, RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedPath

POINTS = 72  # to an inch: the unit of a recording, and of SVG and PDF


def recorded(figure: Figure, dpi: float) -> Figure:
    """A figure that looks like this one, and is quick to save at `dpi`. This one is left at 72 dpi."""
    recorder, canvas = _Recorder(figure, dpi), figure.canvas
    figure.set_dpi(POINTS)
    _Canvas(figure, recorder)
    try:
        figure.draw(recorder)
    finally:
        figure.set_canvas(canvas)
    playback = Figure(tuple(figure.get_size_inches()), dpi, frameon=False)
    playback.add_artist(_Playback(recorder.steps))
    return playback


@lru_cache(maxsize=4096)
def _measure(text: str, font: FontProperties, ismath: Any) -> tuple[float, float, float]:
    return text_to_path.get_text_width_height_descent(text, font, ismath)


class _Recorder(RendererBase):
    def __init__(self, figure: Figure, dpi: float) -> None:
        super().__init__()
        self.width, self.height = figure.get_size_inches() * POINTS
        self.dpi, self.magnification = POINTS, dpi / POINTS
        self.steps: list[tuple[str, list[Any], dict[str, Any]]] = []

    def _note(self, name: str, *args: Any, **options: Any) -> None:
        self.steps.append((name, [_kept(value) for value in args], options))

    draw_path = partialmethod(_note, "draw_path")  # type: ignore[assignment]
    draw_markers = partialmethod(_note, "draw_markers")  # type: ignore[assignment]
    draw_path_collection = partialmethod(_note, "draw_path_collection")  # type: ignore[assignment]
    draw_quad_mesh = partialmethod(_note, "draw_quad_mesh")  # type: ignore[assignment]
    draw_gouraud_triangles = partialmethod(_note, "draw_gouraud_triangles")  # type: ignore[assignment]
    draw_image = partialmethod(_note, "draw_image")  # type: ignore[assignment]
    draw_text = partialmethod(_note, "draw_text")  # type: ignore[assignment]
    open_group = partialmethod(_note, "open_group")  # type: ignore[assignment]
    close_group = partialmethod(_note, "close_group")  # type: ignore[assignment]
    start_rasterizing = partialmethod(_note, "start_rasterizing")  # type: ignore[assignment]
    stop_rasterizing = partialmethod(_note, "stop_rasterizing")  # type: ignore[assignment]

    def flipy(self) -> bool:
        return False

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self.width, self.height

    def get_image_magnification(self) -> float:
        return self.magnification

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measure(s, prop.copy(), ismath)


def _kept(value: Any) -> Any:
    """An artist may change these after it has drawn with them."""
    if isinstance(value, Transform):
        return Affine2D(value.get_matrix())
    return copy(value) if isinstance(value, GraphicsContextBase) else value


class _Canvas(FigureCanvasBase):
    """Has the layout measured by the renderer that draws."""

    def __init__(self, figure: Figure, recorder: _Recorder) -> None:
        super().__init__(figure)
        self.get_renderer = lambda: recorder


class _Playback(Artist):
    def __init__(self, steps: list[tuple[str, list[Any], dict[str, Any]]]) -> None:
        super().__init__()
        self.steps = steps

    def draw(self, renderer: RendererBase) -> None:
        for name, args, options in self.steps:
            scale = self.figure.dpi / POINTS  # it changes while a part is rasterised
            args = [_scaled(value, scale, renderer) for value in args]
            if name in ("draw_text", "draw_image"):
                args[1:3] = args[1] * scale, args[2] * scale
            if name == "draw_text" and isinstance(renderer, RendererAgg):
                _fill_letters(renderer, *args, **options)
                continue
            if name == "draw_text" and renderer.flipy():
                args[2] = renderer.get_canvas_width_height()[1] - args[2]
            getattr(renderer, name)(*args, **options)


def _fill_letters(
    renderer: RendererAgg,
    context: GraphicsContextBase,
    x: float,
    y: float,
    text: str,
    font: FontProperties,
    angle: float,
    ismath: Any = False,
    **_: Any,
) -> None:
    """Agg's own way shapes each text anew, and renders it a letter at a time."""
    scale = renderer.points_to_pixels(font.get_size_in_points()) / text_to_path.FONT_SCALE
    context.set_linewidth(0)
    context.set_snap(False)
    place = Affine2D().scale(scale).rotate_deg(angle).translate(x, y)
    renderer.draw_path(context, _outline(text, font.copy(), ismath), place, context.get_rgb())


@lru_cache(maxsize=1024)
def _outline(text: str, font: FontProperties, ismath: Any) -> Path:
    vertices, codes = text_to_path.get_text_path(font, text, ismath)
    return Path(vertices, codes)


def _scaled(value: Any, scale: float, renderer: RendererBase) -> Any:
    if isinstance(value, Transform) and scale != 1:
        return Affine2D(value.get_matrix()).scale(scale)
    if not isinstance(value, GraphicsContextBase):
        return value
    context = renderer.new_gc()
    context.copy_properties(value)
    if scale != 1:
        if box := value.get_clip_rectangle():
            context.set_clip_rectangle(Bbox(box.get_points() * scale))
        path: Any  # a plain path, whatever matplotlib's annotation says
        path, transform = value.get_clip_path()
        if path is not None:
            context.set_clip_path(TransformedPath(path, _scaled(transform, scale, renderer)))
    return context
