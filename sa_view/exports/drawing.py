"""A scene's layers and marks in Matplotlib."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb

from sa_view.player import scene as parts
from sa_view.player.palette import PALETTES

Updater = Callable[[int], Artist]  # moves one artist to a frame, and returns it

COLOURS = PALETTES["light"]
DASHES: dict[str, Any] = {
    "solid": "-",
    "dash": "--",
    "dot": ":",
    "dashdot": "-.",
    "longdash": (0, (8, 3)),
}
MARKERS = {"circle": "o", "ring": "o", "cross": "x", "star": "*", "target": "P", "square": "s"}
MARKERS |= {"diamond": "D", "triangle": "^"}
_POINTS_PER_PIXEL = 0.7


def _dots(axes: Axes, x: Any, y: Any, symbol: str, size: float, colour: str, **style: Any) -> Any:
    size *= _POINTS_PER_PIXEL * (1.3 if symbol == "star" else 1)
    style |= {"markerfacecolor": "none"} if symbol in ("ring", "target") else {}
    return axes.plot(x, y, MARKERS[symbol], markersize=size, color=COLOURS[colour], **style)[0]


def draw_layer(axes: Axes, layer: parts.Layer) -> None:
    colour = COLOURS[layer.colour]
    match layer:
        case parts.Line():
            axes.plot(layer.x, layer.y, color=colour, linewidth=layer.width * _POINTS_PER_PIXEL,
                      linestyle=DASHES[layer.dash], alpha=layer.opacity,
                      drawstyle="steps-post" if layer.stairs else "default")  # fmt: skip
        case parts.Band():
            axes.fill_between(
                layer.x, layer.low, layer.high, color=colour, alpha=layer.opacity, lw=0
            )
        case parts.Points():
            _dots(
                axes, layer.x, layer.y, layer.symbol, layer.size, layer.colour, alpha=layer.opacity
            )
        case parts.Bars():
            axes.bar(layer.x, layer.y, layer.width, color=colour, hatch="//" * layer.hatched)
        case parts.Label():
            axes.text(layer.x, layer.y, layer.text, color=colour, ha=layer.anchor, va="center")
        case parts.Field():
            scale = LinearSegmentedColormap.from_list("", colour)
            grid = (layer.x, layer.y, layer.shades)
            if layer.style == "cells":
                drawn: Any = axes.pcolormesh(*grid, cmap=scale, vmin=0, vmax=1)
            else:
                drawn = axes.contourf(*grid, levels=np.linspace(0, 1, 13), cmap=scale)
            if layer.key:
                key = axes.figure.colorbar(drawn, ax=axes, shrink=0.7, aspect=40)
                key.set_ticks(list(layer.key), labels=list(layer.key.values()))


def moving_marks(axes: Axes, chart: parts.Chart, frames: parts.Columns) -> list[Updater]:
    updaters = [_curtain(axes, chart, frames[chart.reveal])] if chart.reveal else []
    for mark in chart.marks:
        updaters += _mark(axes, chart, mark, frames)
    return updaters


def _following(line: Any, data: Callable[[int], tuple[Any, Any]]) -> Updater:
    def update(row: int) -> Artist:
        line.set_data(*data(row))
        return line

    return update


def _curtain(axes: Axes, chart: parts.Chart, positions: np.ndarray) -> Updater:
    sheet = axes.axvspan(chart.x.high, chart.x.high, color="white", alpha=0.75, lw=0, zorder=2.5)

    def update(row: int) -> Artist:
        left = max(positions[row], chart.x.low)
        sheet.set_x(left)
        sheet.set_width(chart.x.high - left)
        return sheet

    return update


def _mark(axes: Axes, chart: parts.Chart, mark: parts.Mark, frames: parts.Columns) -> list[Updater]:
    """Reach and Edges help with stepping, so a picture leaves them out."""

    def recent(x: str, y: str, length: int, keep: Any = None) -> Callable[[int], tuple[Any, Any]]:
        def data(row: int) -> tuple[Any, Any]:
            rows = np.arange(max(0, row + 1 - length), row + 1)
            rows = rows if keep is None else rows[keep[rows]]
            return frames[x][rows].ravel(), frames[y][rows].ravel()

        return data

    def dots(symbol: str, size: float, colour: str = mark.colour, **style: Any) -> Any:
        return _dots(axes, [], [], symbol, size, colour, zorder=3, **style)

    def line(width: float, **style: Any) -> Any:
        return axes.plot([], [], color=COLOURS[mark.colour], lw=width * _POINTS_PER_PIXEL, **style)[
            0
        ]

    match mark:
        case parts.Dot():
            return [
                _following(dots(mark.symbol, mark.size, mec="white"), recent(mark.x, mark.y, 1))
            ]
        case parts.Trail():
            lengths = (mark.length, mark.length // 2, mark.length // 4)  # overlaid, so it fades
            return [_following(line(1.5, alpha=0.35), recent(mark.x, mark.y, n)) for n in lengths]
        case parts.Attempts():
            accepted = frames["accepted"]
            return [
                _following(dots(symbol, 5, colour), recent(mark.x, mark.y, mark.length, keep))
                for symbol, colour, keep in (
                    ("circle", "accepted", accepted),
                    ("cross", "rejected", ~accepted),
                )
            ]
        case parts.Cloud():
            return [
                _following(dots("circle", mark.size, alpha=0.6, mew=0), recent(mark.x, mark.y, 1))
            ]
        case parts.Pile():
            counts, pile = frames[mark.count], dots("square", 2.4, alpha=0.45, mew=0)
            return [_following(pile, lambda row: (mark.x[: counts[row]], mark.y[: counts[row]]))]
        case parts.Profile():
            curve = line(2, drawstyle="steps-mid" if mark.bars else "default", ls=DASHES[mark.dash])
            return [_following(curve, lambda row: (mark.x, frames[mark.heights][row]))]
        case parts.Route():
            loops = np.column_stack([frames[mark.order], frames[mark.order][:, 0]])
            return [
                _following(line(mark.width), lambda row: (mark.x[loops[row]], mark.y[loops[row]]))
            ]
        case parts.Glow():
            return [_glow(axes, chart, frames[mark.opacities], COLOURS[mark.colour])]
    return []


def _glow(axes: Axes, chart: parts.Chart, opacities: np.ndarray, colour: str) -> Updater:
    side = round(opacities.shape[1] ** 0.5)
    pixels = np.full((side, side, 4), (*to_rgb(colour), 0.0))
    extent = (chart.x.low, chart.x.high, chart.y.low, chart.y.high)
    image = axes.imshow(pixels, origin="lower", extent=extent, aspect=axes.get_aspect())

    def update(row: int) -> Artist:
        pixels[..., 3] = opacities[row].reshape(side, side).T / 255
        image.set_data(pixels)
        return image

    return update
