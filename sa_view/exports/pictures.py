"""A scene as PNG, SVG or GIF. Matplotlib draws it, so the server needs no browser."""

import io
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullLocator, PercentFormatter
from PIL import Image

from sa_view.exports.drawing import COLOURS, DASHES, MARKERS, Updater, draw_layer, moving_marks
from sa_view.player.legend import legend_entries
from sa_view.player.scene import Axis, Chart, Edges, Scene

GIF_SECONDS, _GIF_RATE = 10, 12.5
_SIZE = (9.6, 5.4)  # inches
# Users' text stays text: no maths between dollars, and real text in the SVG.
_STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "font.size": 8}
_drawing = threading.Lock()  # Matplotlib's settings are global


def _set_axis(axes: Axes, name: str, axis: Axis) -> None:
    axes.set(**{f"{name}scale": "log" if axis.log else "linear"})
    axes.set(**{f"{name}lim": (axis.low, axis.high), f"{name}label": axis.title})
    side = getattr(axes, f"{name}axis")
    if axis.log:
        side.set_major_formatter(lambda value, _: f"{value:g}")
        side.set_minor_locator(NullLocator())
    if axis.percent:
        side.set_major_formatter(PercentFormatter(1))
    if axis.ticks is not None:
        side.set_ticks(list(axis.ticks), list(axis.ticks.values()))
    if axis.ticks == {}:
        side.set_label_text("")


def _draw_chart(axes: Axes, chart: Chart) -> None:
    for layer in chart.layers:
        draw_layer(axes, layer)
    _set_axis(axes, "x", chart.x)
    _set_axis(axes, "y", chart.y)
    axes.set_title(chart.title, loc="left", fontweight="bold", fontsize=9)
    axes.spines[["top", "right"]].set_visible(False)
    if chart.square:
        axes.set_aspect("equal")
    drawn = tuple(mark for mark in chart.marks if not isinstance(mark, Edges))
    handles = [
        Line2D([], [], color=COLOURS[entry["colour"]], label=entry["name"], markersize=5,
               marker=MARKERS.get(entry["symbol"], ""),
               linestyle=DASHES[entry["dash"]] if entry["symbol"] == "line" else "")
        for entry in legend_entries(replace(chart, marks=drawn))
    ]  # fmt: skip
    # Beside the title where the curtain would fade it.
    above: Any = {"loc": "lower right", "bbox_to_anchor": (1, 0.96), "ncols": 5, "frameon": False}
    if handles:
        place = above if chart.reveal else {"loc": "upper right"}
        axes.legend(handles=handles, fontsize=7, columnspacing=0.8, **place).set_in_layout(False)


def _figure(scene: Scene, title: str, dpi: int) -> tuple[Figure, list[Updater]]:
    figure = Figure(_SIZE, dpi, layout="constrained")
    FigureCanvasAgg(figure)
    figure.suptitle(title, x=0.01, ha="left", fontsize=11)
    cells = figure.subplot_mosaic([row.split() for row in scene.grid])  # type: ignore[misc]
    updaters = []
    for chart in scene.charts:
        _draw_chart(cells[chart.id], chart)
        if scene.frames:
            updaters += moving_marks(cells[chart.id], chart, scene.frames)
    return figure, updaters


def still_picture(scene: Scene, title: str, format: str) -> bytes:
    """The end of the run, as "png" or "svg"."""
    file = io.BytesIO()
    with _drawing, matplotlib.rc_context(_STYLE):
        figure, updaters = _figure(scene, title, dpi=200)
        for update in updaters:
            update(len(scene.frames["step"]) - 1)
        figure.savefig(file, format=format)
    return file.getvalue()


def palette_for(sample: Image.Image) -> Image.Image:
    """Half for the colours of large areas, and half for rare ones such as the markers'."""
    methods = (Image.Quantize.MEDIANCUT, Image.Quantize.MAXCOVERAGE)
    palette = Image.new("P", (1, 1))
    palette.putpalette(
        [value for how in methods for value in sample.quantize(120, how).getpalette() or []]
    )
    return palette


def animated_gif(
    scene: Scene, title: str, report: Callable[[float], None] = lambda _: None
) -> bytes:
    time = scene.frames["time"]
    moments = np.linspace(time[0], time[-1], int(GIF_SECONDS * _GIF_RATE))
    rows = np.searchsorted(time, moments, side="right") - 1
    with _drawing, matplotlib.rc_context(_STYLE):
        figure, updaters = _figure(scene, title, dpi=100)
        canvas = figure.canvas
        assert isinstance(canvas, FigureCanvasAgg)
        # What stands still is drawn once. Each frame only adds the marks.
        for update in updaters:
            update(rows[-1]).set_animated(True)
        canvas.draw()
        background = canvas.copy_from_bbox(figure.bbox)

        def picture(row: int) -> Image.Image:
            canvas.restore_region(background)
            for update in updaters:
                figure.draw_artist(update(row))
            return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")

        samples = np.vstack(
            [np.asarray(picture(row)) for row in rows[[len(rows) // 10, len(rows) // 2, -1]]]
        )
        palette = palette_for(Image.fromarray(samples[::2, ::2]))
        pictures = []
        for done, row in enumerate(rows):
            pictures.append(picture(row).quantize(palette=palette, dither=Image.Dither.NONE))
            report(done / len(rows))
    file = io.BytesIO()
    pictures[0].save(
        file, "GIF", save_all=True, append_images=pictures[1:], duration=1000 / _GIF_RATE, loop=0
    )
    return file.getvalue()
