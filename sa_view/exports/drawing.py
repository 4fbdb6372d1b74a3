"""A scene's still layers in Matplotlib, and the styles that its marks share."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from PIL import Image

from sa_view.player import scene as parts
from sa_view.player.palette import PALETTES

COLOURS = PALETTES["light"]
DASHES: dict[str, Any] = {
    "solid": "-",
    "dash": "--",
    "dot": ":",
    "dashdot": "-.",
    "longdash": (0, (8, 3)),
}
MARKERS = {"circle": "o", "ring": "o", "cross": "x", "star": "*", "target": "o", "square": "s"}
MARKERS |= {"diamond": "D", "triangle": "^"}
POINTS_PER_PIXEL = 0.7
_RELIEF_PIXELS = 600
_CONTOURS = 9  # as in relief.js


def colour_scale(role: str) -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list(role, COLOURS[role])


_HEAT = colour_scale("heat")


def heat_colours(heat: parts.Heat, temperatures: Any) -> Any:
    return _HEAT(heat.shares(temperatures))


def dots(axes: Axes, x: Any, y: Any, symbol: str, size: float, colours: Any, **style: Any) -> Any:
    size *= POINTS_PER_PIXEL * (1.3 if symbol == "star" else 1)
    if symbol in ("ring", "target"):
        style |= {"facecolors": "none", "edgecolors": colours, "linewidths": 1.1}
    else:
        style = {"facecolors": colours, "linewidths": 0.8 if symbol == "cross" else 0} | style
    return axes.scatter(x, y, size**2, marker=MARKERS[symbol], **style)


def joined(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The segments from each point to the next."""
    points = np.column_stack([x, y])
    return np.stack([points[:-1], points[1:]], axis=1)


def draw_layer(axes: Axes, layer: parts.Layer, heat: parts.Heat) -> None:
    colour = COLOURS[layer.colour] if layer.heat is None else heat_colours(heat, layer.heat)
    match layer:
        case parts.Line():
            _draw_line(axes, layer, colour)
        case parts.Band() if isinstance(layer.heat, np.ndarray):
            low, high = joined(layer.x, layer.low), joined(layer.x, layer.high)
            slices = list(np.concatenate([low, high[:, ::-1]], axis=1))
            axes.add_collection(PolyCollection(slices, color=colour, alpha=layer.opacity, lw=0))
        case parts.Band():
            edges = (layer.x, layer.low, layer.high)
            axes.fill_between(*edges, color=colour, alpha=layer.opacity, lw=0)
        case parts.Points():
            place = (layer.x, layer.y)
            dots(axes, *place, layer.symbol, layer.size, colour, alpha=layer.opacity, zorder=2)
        case parts.Bars():
            hatch = "//" if layer.hatched else None
            axes.bar(layer.x, layer.y, layer.width, color=colour, hatch=hatch)
        case parts.Label():
            axes.text(layer.x, layer.y, layer.text, color=colour, ha=layer.anchor, va="center")
        case parts.Arrows():
            _draw_arrows(axes, layer, colour)
        case parts.Field(style="relief"):
            _draw_relief(axes, layer)
        case parts.Field():
            _draw_field(axes, layer)
        case _:
            raise TypeError(f"A picture cannot draw the layer {type(layer).__name__}.")


def _draw_line(axes: Axes, line: parts.Line, colour: Any) -> None:
    x, y = (line.x.repeat(2)[1:], line.y.repeat(2)[:-1]) if line.stairs else (line.x, line.y)
    style: dict[str, Any] = {"lw": line.width * POINTS_PER_PIXEL, "alpha": line.opacity}
    if isinstance(line.heat, np.ndarray):
        colours = colour.repeat(2 if line.stairs else 1, axis=0)
        pieces = list(joined(x, y))
        axes.add_collection(LineCollection(pieces, colors=colours, capstyle="round", **style))
    else:
        axes.plot(x, y, color=colour, linestyle=DASHES[line.dash], **style)


def _draw_arrows(axes: Axes, arrows: parts.Arrows, colour: Any) -> None:
    gap = arrows.gap * POINTS_PER_PIXEL
    for i in np.flatnonzero(arrows.widths > 0):
        width = arrows.widths[i] * POINTS_PER_PIXEL
        head = 3.5 + 1.3 * width
        style = {
            "arrowstyle": f"simple,tail_width={width},head_width={1.2 * head},head_length={head}",
            "connectionstyle": f"arc3,rad={arrows.bend}",
            "color": colour[i] if isinstance(arrows.heat, np.ndarray) else colour,
        }
        style |= {"mutation_scale": 1, "lw": 0, "shrinkA": gap, "shrinkB": gap}
        ends = (arrows.to_x[i], arrows.to_y[i]), (arrows.x[i], arrows.y[i])
        axes.annotate("", *ends, arrowprops=style)


def _draw_field(axes: Axes, field: parts.Field) -> None:
    grid, scale = (field.x, field.y, field.shades), colour_scale(field.colour)
    if field.style == "cells":
        drawn: Any = axes.pcolormesh(*grid, cmap=scale, vmin=0, vmax=1)
    else:
        drawn = axes.contourf(*grid, levels=np.linspace(0, 1, 13), cmap=scale)
    if field.key:
        key = axes.figure.colorbar(drawn, ax=axes, shrink=0.7, aspect=40)
        key.set_ticks(list(field.key), labels=list(field.key.values()))


def _draw_relief(axes: Axes, field: parts.Field) -> None:
    """Ground that is lit from the top left, as the player draws it."""
    coarse = Image.fromarray(field.shades.astype(np.float32))
    shades = np.asarray(coarse.resize((_RELIEF_PIXELS,) * 2, Image.Resampling.BICUBIC))
    up, across = np.nan_to_num(np.gradient(shades))
    steepness = np.hypot(up, across)
    light = ((0.6 * across - 0.8 * up) / np.hypot(2 * steepness.mean() or 1, steepness))[..., None]
    ground = colour_scale("terrain")(shades)[..., :3]
    tint = np.where(light > 0, to_rgb(COLOURS["lit"]), to_rgb(COLOURS["shadow"]))
    ground += 0.55 * np.abs(light) * (tint - ground)
    ground[np.isnan(shades)] = to_rgb(COLOURS["undefined"])
    extent = (field.x[0], field.x[-1], field.y[0], field.y[-1])
    axes.imshow(ground, origin="lower", extent=extent, aspect="auto")
    levels = (np.arange(_CONTOURS) + 0.5) / _CONTOURS
    style = {"colors": COLOURS["contour"], "linewidths": 0.4, "alpha": 0.3, "zorder": 1}
    axes.contour(shades[::2, ::2], levels, extent=extent, **style)
