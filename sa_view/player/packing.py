"""A scene as bytes: a length, a JSON header, then the arrays that the header points to.

In the header an array is {"$": its type, "at": its offset, "shape"}. A column may be shortened:

    "low", "unit"      whole levels; each value is low + level * unit
    "bits"             so many bits a value, the first in the high end of each byte
    "corners"          the values at these rows only, with straight lines between them
    "changed", "rows"  a bit for each row, and a value only where that bit is set
"""

import math
import struct
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np
import orjson

from sa_view.player.figures import figure, is_painted, is_relief
from sa_view.player.legend import legend_entries
from sa_view.player.palette import PALETTES
from sa_view.player.relief import packed_relief
from sa_view.player.scene import Chart, Columns, Field, Item, Levels, Scene

# The decision panel shows small differences in these, or their smallest values.
_EXACT_COLUMNS = ("previous_energy", "best_energy", "temperature")


class _Packer:
    def __init__(self) -> None:
        self.offsets: dict[bytes, int] = {}  # the body's pieces in order; equal ones are sent once
        self.size = 0

    def raw(self, array: np.ndarray) -> dict[str, Any]:
        spec: dict[str, Any] = {"$": array.dtype.type.__name__, "shape": array.shape}
        if array.dtype == np.uint8 and array.size > 1000 and (largest := array.max()) < 16:
            spec["bits"] = next(bits for bits in (1, 2, 4) if largest < 2**bits)
            array = _several_to_a_byte(array.ravel(), spec["bits"])
        piece = array.tobytes() + bytes(-array.nbytes % 8)  # typed arrays must be aligned
        if piece not in self.offsets:
            self.offsets[piece] = self.size
            self.size += len(piece)
        return spec | {"at": self.offsets[piece]}

    def default(self, value: Any) -> Any:
        """What orjson calls for anything that it does not know."""
        return self.raw(_compact(value)) if isinstance(value, np.ndarray) else _plain(value)

    def rounded(self, values: np.ndarray, levels: Levels) -> dict[str, Any]:
        """Anything undefined takes the highest level."""
        low, high, steps = levels
        unit = (high / steps - low / steps) or 1.0

        def whole(values: np.ndarray) -> np.ndarray:
            values = np.fmax(np.fmin(values, high), low)
            return np.rint(values / unit - low / unit).astype(np.min_scalar_type(steps))

        return self.without_repeats(values, whole) | {"low": low, "unit": unit}

    def rising(self, values: np.ndarray) -> dict[str, Any]:
        """Steps and times mostly rise in straight lines, so only the corners are sent."""
        bends = 1 + np.flatnonzero(np.abs(np.diff(values, 2)) > 1e-13 * values[-1])
        if len(bends) + 2 > 0.2 * len(values):
            return self.default(values)
        corners = np.concatenate([[0], bends, [len(values) - 1]])
        return self.raw(values[corners].astype(np.float64)) | {"corners": corners.tolist()}

    def column(self, name: str, values: np.ndarray) -> dict[str, Any]:
        if name in ("step", "time"):
            return self.rising(values)
        if values.dtype == np.bool_ and values.ndim == 1:
            return self.default(values)
        return self.without_repeats(values, np.asarray if name in _EXACT_COLUMNS else _compact)

    def without_repeats(
        self, values: np.ndarray, shorten: Callable[[np.ndarray], np.ndarray]
    ) -> dict[str, Any]:
        """A cold walker mostly stays put, so a row is only sent when it differs from the last."""
        changed = np.ones(len(values), np.bool_)
        differs = values[1:] != values[:-1]
        changed[1:] = differs if differs.ndim == 1 else differs.any(axis=1)
        if np.count_nonzero(changed) > 0.9 * len(values):
            return self.raw(shorten(values))
        spec = self.raw(shorten(values.compress(changed, axis=0)))
        return spec | {"changed": self.raw(np.packbits(changed)), "rows": len(values)}

    def frames(self, scene: Scene) -> dict[str, Any]:
        specs = {}
        for name, values in scene.frames.items():
            if name in scene.rough:
                if levels := scene.rough[name]:
                    specs[name] = self.rounded(values, levels)
            elif name in scene.coarse:
                specs[name] = self.rounded(values, Levels(values.min(), values.max(), 65535))
            else:
                specs[name] = self.column(name, values)
        return specs

    def finish(self, header: Any) -> bytes:
        encoded = orjson.dumps(header, self.default, orjson.OPT_NON_STR_KEYS)
        encoded += b" " * (-len(encoded) % 8)
        return b"".join([struct.pack("<II", len(encoded), self.size), encoded, *self.offsets])


def _plain(value: np.generic | tuple[Any, ...]) -> Any:
    return tuple(value) if isinstance(value, tuple) else value.item()


def _several_to_a_byte(values: np.ndarray, bits: int) -> np.ndarray:
    if bits == 1:
        return np.packbits(values)
    each = 8 // bits
    values = np.append(values, np.zeros(-len(values) % each, np.uint8))
    packed = np.zeros(len(values) // each, np.uint8)
    for place in range(each):
        packed = packed << bits | values[place::each]
    return packed


def _compact(array: np.ndarray) -> np.ndarray:
    """The smallest type that draws the same picture."""
    if array.dtype == np.bool_ or not array.size:
        return array.astype(np.uint8)
    if array.dtype == np.uint16 and array.max() >= 2**8:
        return array
    low, high = float(array.min()), float(array.max())
    if array.dtype.kind in "iu":
        if low >= 0 and high < 2**8:
            return array.astype(np.uint8)
        return array.astype(np.int16 if max(-low, high) < 2**15 else np.int32)
    if not math.isfinite(high - low):
        finite = array[np.isfinite(array)]
        low, high = (float(finite.min()), float(finite.max())) if finite.size else (1, 1)
    size = max(abs(low), abs(high))
    detail_survives = low == high or high - low > size * 1e-3
    in_range = 1e-20 < size < 1e30 and not 0 < low < 1e-30  # a log scale shows the smallest too
    return array.astype(np.float32 if in_range and detail_survives else np.float64)


def _fingerprints(spec: dict[str, Any]) -> dict[str, int]:
    """Plotly is slow to lay a figure out, so the player checks what has really changed."""
    contents = 0

    def set_aside(value: Any) -> Any:
        nonlocal contents
        if not isinstance(value, np.ndarray):
            return _plain(value)
        contents = zlib.crc32(value.tobytes(), contents)
        return None

    looks = zlib.crc32(orjson.dumps(spec, set_aside))
    return {"looks": looks, "contents": contents}


def _item(item: Item) -> dict[str, Any]:
    if isinstance(item, Field) and is_relief(item):
        return packed_relief(item)
    return {"kind": type(item).__name__, **vars(item)}


def _chart(chart: Chart) -> dict[str, Any]:
    spec = figure(chart)
    return {
        "id": chart.id,
        "title": chart.title,
        "figure": spec,
        **_fingerprints(spec),
        "painted": [_item(layer) for layer in chart.layers if is_painted(layer, chart)],
        "marks": [_item(mark) for mark in chart.marks],
        "legend": legend_entries(chart),
        "reveal": chart.reveal,
        "planned": chart.planned,
        "solid": chart.solid,
        "aspect": (chart.x.high - chart.x.low) / (chart.y.high - chart.y.low)
        if chart.square
        else 0,
        "axisNames": (chart.x.title, chart.y.title),
        "onClick": chart.on_click,
    }


def pack_scene(scene: Scene) -> bytes:
    packer = _Packer()
    header = {
        "charts": [_chart(chart) for chart in scene.charts],
        "frames": packer.frames(scene),
        "rough": bool(scene.rough),
        "outcome": scene.outcome and scene.outcome._asdict(),
        "decision": scene.decision and scene.decision._asdict(),
        "readouts": [readout._asdict() for readout in scene.readouts],
        "heat": scene.heat._asdict(),
        "palettes": PALETTES,
    }
    plain = (
        "grid",
        "heights",
        "captions",
        "summary",
        "seconds",
        "facts",
        "hint",
        "ending",
        "story",
        "height",
    )
    return packer.finish(header | {name: getattr(scene, name) for name in plain})


def pack_message(message: dict[str, Any], window: Columns | None = None) -> bytes:
    """What goes along with a scene: display options, and a window of steps if one was asked for."""
    packer = _Packer()
    columns = {name: packer.column(name, values) for name, values in (window or {}).items()}
    return packer.finish(message | {"window": columns or None})
