"""A scene as bytes: a length, a JSON header, then the arrays that the header points to.

In the header an array is {"$": its type, "at": its offset, "shape"}. A column may be shortened:

    "low", "unit"      16-bit levels; each value is low + level * unit
    "corners"          the values at these rows only, with straight lines between them
    "changed", "rows"  a bit for each row, and a value only where that bit is set
"""

import json
import math
import struct
import zlib
from typing import Any

import numpy as np

from sa_view.player.figures import figure, is_painted
from sa_view.player.legend import legend_entries
from sa_view.player.palette import PALETTES
from sa_view.player.scene import Chart, Columns, Item, Scene

# The decision panel shows small differences in these, or their smallest values.
_EXACT_COLUMNS = ("previous_energy", "best_energy", "temperature")


class _Packer:
    def __init__(self) -> None:
        self.pieces: list[Any] = []
        self.size = 0

    def raw(self, array: np.ndarray) -> dict[str, Any]:
        spec = {"$": array.dtype.type.__name__, "at": self.size, "shape": array.shape}
        padding = -array.nbytes % 8  # typed arrays must be aligned
        self.pieces += [np.ascontiguousarray(array), bytes(padding)]
        self.size += array.nbytes + padding
        return spec

    def default(self, value: Any) -> Any:
        """What json.dumps calls for anything that it does not know."""
        return self.raw(_compact(value)) if isinstance(value, np.ndarray) else value.item()

    def coarse(self, values: np.ndarray) -> dict[str, Any]:
        low, high = float(values.min()), float(values.max())
        unit = (high / 65535 - low / 65535) or 1.0
        spec = self.raw(np.rint(values / unit - low / unit).astype(np.uint16))
        return spec | {"low": low, "unit": unit}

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
        # A cold walker mostly stays put, so a row is only sent when it differs from the last.
        changed = np.ones(len(values), np.bool_)
        differs = values[1:] != values[:-1]
        changed[1:] = differs if differs.ndim == 1 else differs.any(axis=1)
        kept = (
            values
            if np.count_nonzero(changed) > 0.9 * len(values)
            else values.compress(changed, axis=0)
        )
        spec = self.raw(kept if name in _EXACT_COLUMNS else _compact(kept))
        if len(kept) == len(values):
            return spec
        return spec | {"changed": self.raw(np.packbits(changed)), "rows": len(values)}

    def columns(self, frames: Columns, coarse: tuple[str, ...] = ()) -> dict[str, Any]:
        return {
            name: self.coarse(values) if name in coarse else self.column(name, values)
            for name, values in frames.items()
        }

    def finish(self, header: Any) -> bytes:
        encoded = json.dumps(header, default=self.default, separators=(",", ":")).encode()
        encoded += b" " * (-len(encoded) % 8)
        return b"".join([struct.pack("<II", len(encoded), self.size), encoded, *self.pieces])


def _compact(array: np.ndarray) -> np.ndarray:
    """The smallest type that draws the same picture."""
    if array.dtype == np.bool_ or not array.size:
        return array.astype(np.uint8)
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
            return value.item()
        contents = zlib.crc32(value.tobytes(), contents)
        return None

    looks = zlib.crc32(json.dumps(spec, default=set_aside).encode())
    return {"looks": looks, "contents": contents}


def _item(item: Item) -> dict[str, Any]:
    return {"kind": type(item).__name__, **vars(item)}


def _chart(chart: Chart) -> dict[str, Any]:
    spec = figure(chart)
    return {
        "id": chart.id,
        "title": chart.title,
        "figure": spec,
        **_fingerprints(spec),
        "painted": [_item(layer) for layer in chart.layers if is_painted(layer)],
        "marks": [_item(mark) for mark in chart.marks],
        "legend": legend_entries(chart),
        "reveal": chart.reveal,
        "onClick": chart.on_click,
    }


def pack_scene(scene: Scene) -> bytes:
    packer = _Packer()
    header = {
        "charts": [_chart(chart) for chart in scene.charts],
        "frames": packer.columns(scene.frames, scene.coarse),
        "decision": scene.decision and scene.decision._asdict(),
        "readouts": [readout._asdict() for readout in scene.readouts],
        "heat": scene.heat._asdict(),
        "palettes": PALETTES,
    }
    plain = ("grid", "summary", "seconds", "facts", "hint", "ending", "story", "height")
    return packer.finish(header | {name: getattr(scene, name) for name in plain})


def pack_message(message: dict[str, Any], window: Columns | None = None) -> bytes:
    """What goes along with a scene: display options, and a window of steps if one was asked for."""
    packer = _Packer()
    return packer.finish(message | {"window": window and packer.columns(window)})
