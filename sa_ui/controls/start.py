"""Setting the start by clicking the landscape."""

import math
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError
from sa_ui.controls.widgets import attempt
from sa_ui.state import session
from sa_view.scenes.catalogue import packed_view_for
from sa_view.settings.problems import landscape_of


def start_at_click(chart: str, x: float, y: float, x_per_pixel: float, y_per_pixel: float) -> None:
    def changes() -> dict[str, Any]:
        settings = session.current().settings
        f, start = landscape_of(settings), np.zeros(2)
        axes = (settings.across - 1, settings.up - 1) if f.dim > 2 else (0, 1)
        if f.dim > 2:  # the coordinates that are not drawn stay as they were
            recording = packed_view_for("playground", settings).view.recording
            assert recording is not None
            start = recording.start.copy()
        for axis, value, pixel in zip(axes, (x, y), (x_per_pixel, y_per_pixel), strict=True):
            start[axis] = round(value, -math.floor(math.log10(abs(pixel))))  # no false precision
        start = np.clip(start[: f.dim], *np.transpose(f.bounds))
        if not math.isfinite(f(start)):
            raise InputError("The function is undefined where you clicked.")
        return {"start": tuple(start.tolist())}

    attempt(changes)
