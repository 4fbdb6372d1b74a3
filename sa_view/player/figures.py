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


def is_relief(layer: Layer) -> bool:
    return isinstance(layer, Field) and layer.style == "relief"


def is_painted(layer: Layer, chart: Chart) -> bool:
    """Whether the player paints this layer itself: Plotly has no trace for it, or it lies on a
    relief, which can be turned."""
    on_relief = isinstance(layer, Points) and any(map(is_relief, chart.layers))
    return is_relief(layer) or on_relief or isinstance(layer, Arrows) or layer.heat is not None


def figure(chart: Chart) -> dict[str, Any]:
    plotted = [layer for layer in chart.layers if not is_painted(layer, chart)]
    fields = [layer for layer in plotted if isinstance(layer, Field)]
    on_relief = any(map(is_relief, chart.layers))
    labels = [_annotation(chart, layer) for layer in plotted if isinstance(layer, Label)]
    x, y = chart.x, chart.y
    if on_relief:  # the axes' names go inside it, to leave it all the room
        labels += [_corner_name(x, 1, 0), _corner_name(y, 0, 1)]
        x, y = x._replace(title=""), y._replace(title="")
    least = 36 if on_relief else 46
    longest = max(map(len, (y.ticks or {}).values()), default=0)
    margin = {
        "l": 8 if y.ticks == {} else max(least, 7 * longest + 8) + (12 if y.title else 0),
        "r": 60 if any(layer.key for layer in fields) else 18,
        "t": 5,
        "b": 6 if x.ticks == {} else 36 if x.title else 20,
    }
    grid = not fields and not on_relief
    layout = {
        "margin": margin | {"autoexpand": False},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "@undefined" if fields else "rgba(0,0,0,0)",  # seen through any holes
        "font": {"color": "@muted", "family": "Source Sans, system-ui, sans-serif", "size": 12},
        "showlegend": False,
        "hovermode": "closest",
        "dragmode": False,
        "barmode": "overlay",
        "annotations": labels,
        "xaxis": _axis(x, grid and not chart.reveal),
        "yaxis": _axis(y, grid),
    }
    traces = [_trace(layer) for layer in plotted if not isinstance(layer, Label)]
    return {"data": traces, "layout": layout}


def _corner_name(axis: Axis, across: int, up: int) -> dict[str, Any]:
    place = {"x": across, "y": up, "xref": "paper", "yref": "paper", "borderpad": 4}
    return place | {"text": plain(axis.title), "showarrow": False, "visible": axis.ticks != {}}


def _axis(axis: Axis, grid: bool) -> dict[str, Any]:
    limits = [float(axis.low), float(axis.high)]
    spec: dict[str, Any] = {
        "title": {"text": plain(axis.title), "standoff": 4, "font": {"size": 12}},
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
        "ticklabeloverflow": "allow",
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
            "x": 1,  # or the gap would grow with the chart, and push the labels out
            "xpad": 10,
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
