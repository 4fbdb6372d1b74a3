"""What a chart's legend lists, for the page and the exports alike."""

from typing import Any

import numpy as np

from sa_view.player.scene import Attempts, Chart, Field, Network, Walls

_SWATCHES = {"Route": "line", "Trail": "line", "Cloud": "circle", "Pile": "circle", "Reach": "ring"}


def legend_entries(chart: Chart) -> list[dict[str, Any]]:
    """Sizes differ as they do on the chart, so that colour is never the only clue."""
    entries: list[dict[str, Any]] = []
    for item in (*chart.marks, *chart.layers):
        if isinstance(item, Attempts):
            entries.append({"name": "rejected", "colour": "rejected", "symbol": "cross"})
        elif isinstance(item, Field):
            if item.style == "relief" and len(item.key) > 1:
                low, *_, high = item.key.values()
                ground = {"name": f"f = {low} … {high}", "colour": item.colour, "size": 10}
                entries.append(ground | {"symbol": "line", "dash": "solid"})
            if item.key and np.isnan(item.shades).mean() > 0.02:
                entries.append({"name": "undefined", "colour": "undefined", "symbol": "square"})
        elif item.name:
            line = hasattr(item, "dash") and not getattr(item, "bars", False)
            line = line or isinstance(item, Walls | Network)
            symbol = "line" if line else _SWATCHES.get(type(item).__name__, "square")
            entry = {
                "name": item.name,
                "colour": item.colour if item.heat is None else "heat",
                "dash": getattr(item, "dash", "solid"),
                "size": 1.3 * getattr(item, "width", 1.5) if line else 11,
            }
            entries.append(entry | {"symbol": getattr(item, "symbol", symbol)})
    return entries
