"""A relief as relief.js reads it."""

import zlib
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from sa_view.player.scales import readable_range
from sa_view.player.scene import Field

_TABLE_SHADES = np.linspace(0, 1, 129)
# A landscape's field is cached, and comes with every scene while a slider moves.
_packed: WeakKeyDictionary[Field, dict[str, Any]] = WeakKeyDictionary()


def packed_relief(field: Field) -> dict[str, Any]:
    """Shades as levels from 1 up, with 0 where undefined and the top row first.

    Two short tables give the value, and its height from 0 to 1, at evenly spaced shades.
    """
    if field not in _packed:
        levels = np.nan_to_num(1 + 65534 * field.shades[::-1]).round().astype(np.uint16)
        values = _values_at_shades(field)
        heights = values.clip(*readable_range(field.values))
        _packed[field] = {
            "kind": "Relief",
            "shades": levels.ravel(),
            "columns": len(field.x),
            "values": values,
            "heights": (heights - heights.min()) / (np.ptp(heights) or 1),
            "fingerprint": zlib.crc32(heights.tobytes(), zlib.crc32(levels.tobytes())),
        }
    return _packed[field]


def _values_at_shades(field: Field) -> np.ndarray:
    known = np.isfinite(field.shades) & np.isfinite(field.values)
    if not known.any():
        return np.zeros(2)
    shades, first = np.unique(field.shades[known], return_index=True)
    values = field.values[known][first].clip(-1e300, 1e300)
    # The two end shades also stand for everything beyond them, such as a pole.
    inner = values[1:-1] if len(shades) > 100 else values
    return np.interp(_TABLE_SHADES, shades, values.clip(inner.min(), inner.max()))
