"""The player as a Jupyter widget.

Notebooks can save a widget's state, so this one has none but a short loader. The player's code
and its scenes travel as messages, and the notebook keeps only a still picture.
"""

import base64
import io
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import anywidget
from IPython.display import display
from PIL import Image

from sa_engine.core.errors import InputError
from sa_engine.core.randomness import MAX_SEED
from sa_engine.methods.timetable import Timetable
from sa_view.exports.pictures import still_picture
from sa_view.exports.web_page import offline_scene
from sa_view.notebook.runs import Run
from sa_view.player.files import PLAYER_FILES, PLOTLY_FILE, scripts_and_styles
from sa_view.player.packing import pack_message, pack_scene
from sa_view.scenes.view import View

_OWN_FILES = scripts_and_styles(Path(__file__).parent / "static")
_QUICK_SECONDS = 0.4  # a slower run waits until its slider is let go


class NotebookPlayer(anywidget.AnyWidget):
    """What `sa_view.show` returns. `schedule` and `seed` follow its controls.

    Args:
        subject: A run, or a finished view such as a comparison's.
        height: Of the charts, in pixels.
        run_at: Gives the run to play for a click at a point of the view.
    """

    _esm = _OWN_FILES["loader.js"].read_text(encoding="utf-8")

    def __init__(
        self,
        subject: Run | View,
        height: int,
        run_at: Callable[[float, float], Run] | None = None,
    ) -> None:
        self._first, self._height, self._run_at = subject, height, run_at
        self._show(subject)
        self._still = _small_still(self.view)
        super().__init__()
        self.on_msg(self._answer)

    @property
    def schedule(self) -> Timetable | None:
        return self._run.schedule if self._run else None

    @property
    def seed(self) -> int | None:
        return self._run.seed if self._run else None

    def __repr__(self) -> str:
        outcome = self.view.scene.outcome
        return f"<Player: {self.view.title}. {outcome.headline if outcome else ''}>"

    def _ipython_display_(self) -> None:
        # The still is an output of its own, since JupyterLab never falls back from a lost widget.
        bundle, _ = self._repr_mimebundle_()  # type: ignore[misc]
        display(bundle | {"text/plain": repr(self)}, raw=True)
        summary = {"alt": self.view.scene.summary}
        display({"image/png": self._still}, metadata={"image/png": summary}, raw=True)

    def _show(self, subject: Run | View) -> None:
        start = time.perf_counter()
        self.view = subject.view() if isinstance(subject, Run) else subject
        self._run = subject if isinstance(subject, Run) else None
        self._quick = time.perf_counter() - start < _QUICK_SECONDS

    def _answer(self, _: object, request: dict[str, Any], buffers: object) -> None:
        """Every request gets a reply with its id: what it wanted, or what went wrong."""
        try:
            reply, parts = self._reply(request)
        except Exception as error:  # the user's own code runs here, with no cell to fail in
            named = str(error) if isinstance(error, InputError) else repr(error)
            reply, parts = {"error": named}, []
        self.send(reply | {"id": request["id"]}, parts)

    def _reply(self, request: dict[str, Any]) -> tuple[dict[str, Any], list[bytes]]:
        run, view = self._run, self.view
        match request:
            case {"want": "player"}:
                files = (PLAYER_FILES | _OWN_FILES).items()
                return {"files": {name: path.read_text("utf-8") for name, path in files}}, []
            case {"want": "plotly"}:
                return {}, [PLOTLY_FILE.read_bytes()]
            case {"want": "window", "step": step} if view.recording and view.columns:
                window = view.columns(view.recording, view.recording.window(step))
                return {}, [pack_message({}, window)]
            case {"want": "sliders", "values": values} if run:
                self._show(replace(run, changes=values, trace=None))
            case {"want": "new run"} if run:
                self._show(replace(run, seed=(run.seed + 1) % MAX_SEED, trace=None))
            case {"want": "cell", "x": x, "y": y} if self._run_at:
                self._show(self._run_at(x, y))
            case {"want": "back"}:
                self._show(self._first)
        return self._scene()

    def _scene(self) -> tuple[dict[str, Any], list[bytes]]:
        run, view = self._run, self.view
        steps = bool(view.recording and view.recording.has_every_step)
        scene = replace(view.scene, rough={}, facts=view.facts) if steps else offline_scene(view)
        offers = {
            "sliders": run.sliders() if run else [],
            "seed": self.seed,
            "quick": self._quick,
            "steps": steps,
            "cells": bool(self._run_at and not run),
            "back": bool(self._run_at and run),
            "warnings": view.warnings,
            "report": view.report and view.report._asdict() | {"charts": None},
            "still": self._still[-80:],  # enough to find that picture, and hide it
        }
        return offers, [pack_scene(replace(scene, height=self._height))]


def _small_still(view: View) -> str:
    """The end of the run as a PNG in base 64, with few enough colours to be small."""
    picture = Image.open(io.BytesIO(still_picture(view.scene, view.title, "png", dpi=100)))
    file = io.BytesIO()
    picture.convert("RGB").quantize(128, Image.Quantize.FASTOCTREE).save(file, "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode()
