"""Colours by role, after Okabe and Ito's colour-blind-safe set. Shapes always say the same too."""

from typing import Any

PALETTES: dict[str, dict[str, Any]] = {
    "light": {
        "paper": "#ffffff",
        "ink": "#1c2430",
        "muted": "#5b6675",
        "rule": "#e3e7ee",
        "undefined": "#d4d0c8",
        "walker": "#d55e00",
        "best": "#7b3294",
        "accepted": "#00785a",
        "rejected": "#3d4654",
        "exact": "#0b62a4",
        "terrain": [[0, "#4f8fc4"], [0.45, "#a9cbe6"], [1, "#f7fafd"]],
        "amount": [[0, "#f7fafd"], [0.55, "#a9cbe6"], [1, "#4f8fc4"]],
        "score": [[0, "#440154"], [0.33, "#31688e"], [0.67, "#35b779"], [1, "#fde725"]],
    },
    "dark": {
        "paper": "#10151d",
        "ink": "#eef2f7",
        "muted": "#a2adbd",
        "rule": "#273040",
        "undefined": "#3d3a36",
        "walker": "#ff9440",
        "best": "#e2a6f2",
        "accepted": "#3fd6a8",
        "rejected": "#c9d1dc",
        "exact": "#66b8f0",
        "terrain": [[0, "#0a1322"], [0.5, "#1f4168"], [1, "#4a7aa6"]],
        "amount": [[0, "#10151d"], [0.5, "#1f4168"], [1, "#4a86bd"]],
        "score": [[0, "#440154"], [0.33, "#31688e"], [0.67, "#35b779"], [1, "#fde725"]],
    },
}

# For telling up to five methods apart: a colour, a dash and a symbol each.
SERIES = (
    ("walker", "solid", "circle"),
    ("exact", "dash", "square"),
    ("accepted", "dot", "diamond"),
    ("best", "dashdot", "triangle"),
    ("muted", "longdash", "cross"),
)
