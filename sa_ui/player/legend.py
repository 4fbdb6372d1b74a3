"""What a chart's legend lists, for the page and the exports alike."""

import numpy as np

from sa_ui.player.scene import Attempts, Chart, Field

_SWATCHES = {"Route": "line", "Trail": "line", "Cloud": "circle", "Pile": "circle", "Reach": "ring"}


def legend_entries(chart: Chart) -> list[dict[str, str]]:
    entries = []
    for item in (*chart.marks, *chart.layers):
        if isinstance(item, Attempts):
            entries.append({"name": "accepted", "colour": "accepted", "symbol": "circle"})
            entries.append({"name": "rejected", "colour": "rejected", "symbol": "cross"})
        elif isinstance(item, Field):
            if item.key and np.isnan(item.shades).mean() > 0.02:
                entries.append({"name": "undefined", "colour": "undefined", "symbol": "square"})
        elif item.name:
            line = hasattr(item, "dash") and not getattr(item, "bars", False)
            symbol = "line" if line else _SWATCHES.get(type(item).__name__, "square")
            entry = {
                "name": item.name,
                "colour": item.colour,
                "dash": getattr(item, "dash", "solid"),
            }
            entries.append(entry | {"symbol": getattr(item, "symbol", symbol)})
    return entries
