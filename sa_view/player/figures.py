"""A chart's still layers as a Plotly figure.

These are plain dicts, because building `go.Figure`s on every change would swamp the server.
A colour is written "@role", and the browser fills it in for the light or dark theme.
"""

import math
from html import escape
from typing import Any

import numpy as np

from sa_view.player.scene import Arrows, Axis, Band, Bars, Chart, Field, Label, Layer, Line, Points

_SYMBOLS = {
    "ring": "circle-open",
    "cross": "x-thin-open",
    "target": "circle-cross-open",
    "triangle": "triangle-up",
}
_CONTOURS = 12


def plain(text: str) -> str:
    """Plotly reads tags and entities in text, and users' text must stay text."""
    return escape(text, quote=False)


def is_painted(layer: Layer) -> bool:
    """Whether the player paints this layer itself, because Plotly has no trace for it."""
    return isinstance(layer, Arrows) or layer.heat is not None


def figure(chart: Chart) -> dict[str, Any]:
    fields = [layer for layer in chart.layers if isinstance(layer, Field)]
    surface = next((layer for layer in fields if layer.style == "surface"), None)
    has_key = any(layer.key for layer in fields)
    longest = max(map(len, (chart.y.ticks or {}).values()), default=0)
    left = 8 if chart.y.ticks == {} else max(46, 7 * longest + 8) + 12 * bool(chart.y.title)
    bottom = 6 if chart.x.ticks == {} else 22 + 16 * bool(chart.x.title)
    layout: dict[str, Any] = {
        "margin": {"l": left, "r": 60 if has_key else 14, "t": 4, "b": bottom, "autoexpand": False},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "@undefined" if fields else "rgba(0,0,0,0)",  # seen through any holes
        "font": {"color": "@muted", "family": "Source Sans, system-ui, sans-serif"},
        "showlegend": False,
        "hovermode": "closest",
        "annotations": [_annotation(chart, it) for it in chart.layers if isinstance(it, Label)],
    }
    if surface is not None:
        return _surface_figure(chart, surface, layout)
    layout |= {"xaxis": _axis(chart.x, not fields), "yaxis": _axis(chart.y, not fields)}
    layout |= {"dragmode": False, "barmode": "overlay"}
    if chart.square:
        layout["xaxis"]["constrain"] = "domain"
        layout["yaxis"] |= {"scaleanchor": "x", "constrain": "domain"}
    traces = [
        _trace(layer)
        for layer in chart.layers
        if not isinstance(layer, Label) and not is_painted(layer)
    ]
    return {"data": traces, "layout": layout}


def _axis(axis: Axis, grid: bool) -> dict[str, Any]:
    limits = [float(axis.low), float(axis.high)]
    spec: dict[str, Any] = {
        "title": {"text": plain(axis.title), "standoff": 4},
        "type": "log" if axis.log else "linear",
        "range": [math.log10(limit) for limit in limits] if axis.log else limits,
        "fixedrange": True,  # so a finger on a chart still scrolls the page
        "zeroline": False,
        "showgrid": grid,
        "gridcolor": "@grid",
        "exponentformat": "e",
        "minexponent": 4,
        "separatethousands": True,
        "tickangle": 0,
        "ticklabelstandoff": 2,
        "visible": axis.ticks != {},
    }
    if axis.percent:
        spec["tickformat"] = ".0%"
    decades = abs(spec["range"][1] - spec["range"][0])
    if axis.log and decades > 1.2:
        short = min(spec["range"]) > -4.5 and max(spec["range"]) < 5.5
        spec |= {"dtick": math.ceil(decades / 5), "tickformat": ",~g" if short else "~e"}
    elif axis.log:
        spec |= {"dtick": "D2", "tickformat": ",~g", "minorloglabels": "complete"}
    if axis.ticks:
        spec |= {"tickvals": list(axis.ticks), "ticktext": list(map(plain, axis.ticks.values()))}
    return spec


def _annotation(chart: Chart, label: Label) -> dict[str, Any]:
    return {
        "x": math.log10(label.x) if chart.x.log else float(label.x),
        "y": math.log10(label.y) if chart.y.log else float(label.y),
        "text": plain(label.text),
        "xanchor": label.anchor,
        "showarrow": False,
        "font": {"color": f"@{label.colour}"},
    }


def _trace(layer: Layer) -> dict[str, Any]:
    colour = f"@{layer.colour}"
    hover = f"%{{x:.4~g}}, %{{y:.4~g}}<extra>{plain(layer.name)}</extra>"
    match layer:
        case Line():
            line = {"color": colour, "width": layer.width, "dash": layer.dash}
            line["shape"] = "hv" if layer.stairs else "linear"
            style = {"mode": "lines", "line": line, "opacity": layer.opacity}
        case Band():
            return {
                "x": np.concatenate([layer.x, layer.x[::-1]]),
                "y": np.concatenate([layer.low, layer.high[::-1]]),
                "mode": "none",
                "fill": "toself",
                "fillcolor": colour,
                "opacity": layer.opacity,
                "hoverinfo": "skip",
            }
        case Points():
            symbol = _SYMBOLS.get(layer.symbol, layer.symbol)
            marker = {"color": colour, "symbol": symbol, "size": layer.size}
            marker["line"] = {"width": 1.5 if "open" in symbol else 0}
            style = {"mode": "markers", "marker": marker, "opacity": layer.opacity}
            if layer.labels:
                style["text"], hover = list(map(plain, layer.labels)), "%{text}<extra></extra>"
        case Bars():
            pattern = {"shape": "/" if layer.hatched else "", "size": 5, "solidity": 0.5}
            marker = {"color": colour, "pattern": pattern}
            style = {"type": "bar", "width": layer.width, "marker": marker}
        case Field():
            return _field(layer)
        case _:
            raise TypeError(f"Plotly has no trace for {type(layer).__name__}.")
    return {"x": layer.x, "y": layer.y, "hovertemplate": hover, **style}


def _field(layer: Field) -> dict[str, Any]:
    trace: dict[str, Any] = {
        "type": "heatmap",
        "x": layer.x,
        "y": layer.y,
        "z": layer.shades,
        "customdata": layer.values,
        "zmin": 0,
        "zmax": 1,
        "colorscale": f"@{layer.colour}",
        "showscale": bool(layer.key),
        "colorbar": {
            "thickness": 8,
            "outlinewidth": 0,
            "xpad": 2,
            "len": 0.8,
            "tickvals": list(layer.key),
            "ticktext": list(layer.key.values()),
        },
        "hovertemplate": "%{customdata:.4~g}<extra></extra>",
    }
    if layer.style == "contour":
        levels: dict[str, Any] = {
            "start": 1 / _CONTOURS,
            "end": 1 - 0.5 / _CONTOURS,
            "size": 1 / _CONTOURS,
        }
        trace |= {"type": "contour", "contours": levels | {"showlines": False}}
        trace |= {"line": {"smoothing": 0}, "connectgaps": False}
        trace["hovertemplate"] = "%{customdata:.4~g} at (%{x:.3~g}, %{y:.3~g})<extra></extra>"
    return trace


def _surface_figure(chart: Chart, surface: Field, layout: dict[str, Any]) -> dict[str, Any]:
    terrain: dict[str, Any] = {
        "type": "surface",
        "x": surface.x,
        "y": surface.y,
        "z": surface.values,
    }
    terrain |= {"surfacecolor": surface.shades, "colorscale": f"@{surface.colour}"}
    terrain |= {"showscale": False, "opacity": 0.62, "hoverinfo": "skip"}
    terrain["lighting"] = {"ambient": 0.9, "diffuse": 0.25, "specular": 0}
    path: dict[str, Any] = {"type": "scatter3d", "mode": "lines+markers", "x": [], "y": [], "z": []}
    path |= {"line": {"color": "@walker", "width": 7}, "hoverinfo": "skip"}
    path["marker"] = {"color": "@walker", "opacity": 1, "line": {"width": 0}}
    heights = [float(np.nanmin(surface.values)), float(np.nanmax(surface.values))]
    axes = {
        "xaxis": (chart.x.title, [chart.x.low, chart.x.high]),
        "yaxis": (chart.y.title, [chart.y.low, chart.y.high]),
        "zaxis": ("f", heights),
    }
    scene: dict[str, Any] = {
        name: {"title": {"text": plain(title)}, "range": limits, "gridcolor": "@rule"}
        for name, (title, limits) in axes.items()
    }
    scene |= {"aspectratio": {"x": 1, "y": 1, "z": 0.6}, "uirevision": 1}
    scene["camera"] = {"eye": {"x": 0.8, "y": -1.15, "z": 1.35}, "center": {"z": -0.2}}
    margin = {"l": 0, "r": 0, "t": 0, "b": 0}
    return {"data": [terrain, path], "layout": layout | {"scene": scene, "margin": margin}}
