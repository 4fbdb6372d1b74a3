"""Colours by role. Blue to amber means temperature, so no other data is drawn in those hues.

The heat scale also rises in lightness, and shapes and dashes repeat what other colours say,
so that every kind of colour vision can read the charts.
"""

from typing import Any

PALETTES: dict[str, dict[str, Any]] = {
    "light": {
        "paper": "#ffffff",
        "ink": "#1c2430",
        "muted": "#5b6675",
        "rule": "#e3e7ee",
        "grid": "#1c243014",
        "undefined": "#d4d0c8",
        "walker": "#c8500a",
        "best": "#1c2430",
        "accepted": "#1f7a45",
        "rejected": "#5b6675",
        "exact": "#007a87",
        "olive": "#76900a",
        "brown": "#86573a",
        "heat": [[0, "#2440c8"], [0.27, "#7a2fc4"], [0.52, "#cc2a82"], [0.77, "#f05a30"],
                 [1, "#f5a70f"]],
        "terrain": [[0, "#8ba3b3"], [0.45, "#cfdadd"], [1, "#f6f4ec"]],
        "lit": "#ffffff",
        "shadow": "#74879a",
        "contour": "#3c4c5c",
        "amount": [[0, "#f7fbfb"], [0.55, "#aad5d6"], [1, "#459fa8"]],
        "score": [[0, "#f3f6e8"], [0.35, "#a5d6b4"], [0.7, "#3a9c9c"], [1, "#0c5160"]],
    },
    "dark": {
        "paper": "#10151d",
        "ink": "#eef2f7",
        "muted": "#a2adbd",
        "rule": "#273040",
        "grid": "#eef2f714",
        "undefined": "#3d3a36",
        "walker": "#ff9440",
        "best": "#eef2f7",
        "accepted": "#5fd68f",
        "rejected": "#a2adbd",
        "exact": "#45c8d2",
        "olive": "#b5cf4a",
        "brown": "#c9a184",
        "heat": [[0, "#5585ff"], [0.27, "#a670f7"], [0.52, "#f261ae"], [0.77, "#ff8a5c"],
                 [1, "#ffd452"]],
        "terrain": [[0, "#070b12"], [0.5, "#1c2733"], [1, "#3a4753"]],
        "lit": "#5a6b7c",
        "shadow": "#03060a",
        "contour": "#93a6ba",
        "amount": [[0, "#10151d"], [0.5, "#17474f"], [1, "#2f8f99"]],
        "score": [[0, "#18222b"], [0.35, "#1c5a63"], [0.7, "#43a89c"], [1, "#cdeec0"]],
    },
}  # fmt: skip

# For telling up to five methods apart: a colour, a dash and a symbol each.
SERIES = (
    ("exact", "solid", "circle"),
    ("ink", "dash", "square"),
    ("olive", "dot", "diamond"),
    ("brown", "dashdot", "triangle"),
    ("muted", "longdash", "cross"),
)
