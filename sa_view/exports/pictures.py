"""A scene as PNG, SVG or GIF. Matplotlib draws it, so the server needs no browser."""

import io
import textwrap
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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

from sa_view.exports.drawing import COLOURS, DASHES, MARKERS, colour_scale, draw_layer
from sa_view.exports.fonts import families_for
from sa_view.exports.marks import MovingMarks, Updater, only_for_stepping, updater
from sa_view.player.legend import legend_entries
from sa_view.player.scene import WORDS, Axis, Chart, Field, Label, Names, Scene

GIF_SECONDS, _GIF_RATE = 10, 12.5
_RESULT_SECONDS = 2  # of those, on the last frame
_SIZE = (9.6, 5.4)  # inches
# Users' text stays text: no maths between dollars, and real text in the SVG.
_STYLE: Any = {"text.parse_math": False, "svg.fonttype": "none", "font.size": 7}
_STYLE |= dict.fromkeys(("xtick.color", "ytick.color", "axes.labelcolor"), COLOURS["muted"])
_STYLE |= {"text.color": COLOURS["ink"], "axes.edgecolor": COLOURS["rule"]}
_STYLE |= {"xtick.major.size": 0, "ytick.major.size": 0}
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


@contextmanager
def _styled(scene: Scene, title: str) -> Iterator[None]:
    texts = [title, *(scene.outcome[:2] if scene.outcome else ())]
    for chart in scene.charts:
        texts += [chart.title, chart.x.title, chart.y.title]
        texts += [*(chart.x.ticks or {}).values(), *(chart.y.ticks or {}).values()]
        for item in (*chart.layers, *chart.marks):
            texts += [item.name, getattr(item, "text", ""), *getattr(item, "texts", ())]
    with _drawing, matplotlib.rc_context(_STYLE | {"font.family": families_for("".join(texts))}):
        yield


def _swatch(entry: dict[str, Any]) -> Line2D:
    role, symbol = entry["colour"], entry["symbol"]
    colour = COLOURS[role] if isinstance(COLOURS[role], str) else colour_scale(role)(0.5)
    style: dict[str, Any] = {"marker": MARKERS.get(symbol, ""), "markersize": 5, "linestyle": ""}
    if symbol == "line":
        style |= {"linestyle": DASHES[entry["dash"]], "linewidth": min(entry["size"] / 1.5, 5)}
        style["solid_capstyle"] = "butt"
    if symbol in ("ring", "target"):
        style["markerfacecolor"] = "none"
    return Line2D([], [], color=colour, label=entry["name"], **style)


def _draw_chart(axes: Axes, chart: Chart, scene: Scene) -> None:
    for layer in chart.layers:
        draw_layer(axes, layer, scene.heat)
    _set_axis(axes, "x", chart.x)
    _set_axis(axes, "y", chart.y)
    axes.set_title(chart.title or " ", loc="left", fontweight="bold", fontsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    if chart.square:
        axes.set_aspect("equal")


def _add_legend(axes: Axes, chart: Chart) -> None:
    """Beside the title if it fits there, and otherwise inside the chart."""
    drawn = tuple(mark for mark in chart.marks if not only_for_stepping(mark))
    handles = [_swatch(entry) for entry in legend_entries(replace(chart, marks=drawn))]
    if not handles:
        return
    style: dict[str, Any] = {"fontsize": 6.5, "columnspacing": 0.8, "handletextpad": 0.4}
    legend = axes.legend(handles=handles, loc="lower right", bbox_to_anchor=(1, 1), frameon=False,
                         ncols=len(handles), borderaxespad=0.2, **style)  # fmt: skip
    title_width = 5.2 * len(chart.title) * axes.figure.dpi / 72
    if legend.get_window_extent().width + title_width > axes.get_window_extent().width:
        columns = 1 if len(handles) < 3 else 2
        axes.legend(handles=handles, loc="upper right", ncols=columns, edgecolor="none", **style)


def _write_outcome(axes: Axes, scene: Scene) -> list[Updater]:
    """It appears with the last frame."""
    headline, detail = scene.outcome[:2] if scene.outcome else ("", "")
    letters = int(axes.get_window_extent().width * 72 / axes.figure.dpi / 4)
    lines = textwrap.fill(detail, letters, max_lines=4, placeholder=" …")
    top = axes.text(0, 1, headline, va="top", weight="bold", size=9)
    rest = axes.annotate(lines, (0, 1), (0, -14), textcoords="offset points", va="top")
    last = len(scene.frames["step"]) - 1
    return [updater(text, visible=lambda row: row == last) for text in (top, rest)]


def _figure(scene: Scene, title: str, dpi: int) -> tuple[Figure, list[Updater]]:
    figure = Figure(_SIZE, dpi, layout="constrained")
    FigureCanvasAgg(figure)
    figure.suptitle(title, x=0.01, ha="left", fontsize=11)
    rows: Any = [row.split() for row in scene.grid]
    shape: dict[str, Any] = {}
    if has_words := WORDS in rows[-1]:  # as in the player, the first chart then leads
        others = len(rows[0]) - 1
        shape = {"width_ratios": [1.12 * others, *[1] * others]}
    if scene.heights:
        shape["height_ratios"] = (*scene.heights, 1.3)[: len(rows)]
    cells = figure.subplot_mosaic(rows, **shape)
    for chart in scene.charts:
        share = max(row.count(chart.id) for row in rows) / len(rows[0])
        letters = 60 if has_words else int(115 * share)
        own_title = "" if chart.title == title else textwrap.fill(chart.title, letters)
        _draw_chart(cells[chart.id], replace(chart, title=own_title), scene)
    if has_words:
        cells[WORDS].set_axis_off()
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    updaters = _write_outcome(cells[WORDS], scene) if has_words else []
    for chart in scene.charts:
        _add_legend(cells[chart.id], chart)
        if scene.frames:
            updaters += MovingMarks(cells[chart.id], chart, scene).updaters()
    return figure, updaters


def still_picture(scene: Scene, title: str, format: str, dpi: int = 200) -> bytes:
    """The end of the run, as "png" or "svg"."""
    file = io.BytesIO()
    with _styled(scene, title):
        figure, updaters = _figure(scene, title, dpi)
        for update in updaters:
            update(len(scene.frames["step"]) - 1)
        figure.savefig(file, format=format)
    return file.getvalue()


def thumbnail(scene: Scene, width: int, height: int) -> bytes:
    """The first chart at the end of the run, with no axes or words, as WebP of so many pixels."""
    chart, file = scene.charts[0], io.BytesIO()
    layers = [replace(it, key={}) if isinstance(it, Field) else it for it in chart.layers]
    marks = tuple(mark for mark in chart.marks if not isinstance(mark, Names))
    with _styled(scene, ""):
        figure = Figure((width / 150, height / 150), 150)
        FigureCanvasAgg(figure)
        axes = figure.add_axes((0, 0, 1, 1))
        kept = tuple(layer for layer in layers if not isinstance(layer, Label))
        bare = replace(chart, title="", layers=kept, marks=marks, square=False)
        _draw_chart(axes, bare, scene)
        axes.set_axis_off()
        for update in MovingMarks(axes, bare, scene).updaters() if scene.frames else ():
            update(len(scene.frames["step"]) - 1)
        figure.savefig(file, format="webp")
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
    moments = np.linspace(time[0], time[-1], int((GIF_SECONDS - _RESULT_SECONDS) * _GIF_RATE) + 1)
    rows = np.searchsorted(time, moments, side="right") - 1
    with _styled(scene, title):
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
    durations = [1000 / _GIF_RATE] * (len(pictures) - 1) + [1000 * _RESULT_SECONDS]
    pictures[0].save(
        file, "GIF", save_all=True, append_images=pictures[1:], duration=durations, loop=0
    )
    return file.getvalue()
