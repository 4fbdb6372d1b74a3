"""One run as a small script, since a page on disk can load scripts but cannot fetch."""

import base64
import gzip
import json
from dataclasses import replace

import numpy as np

from sa_view.exports.web_page import offline_scene
from sa_view.lessons.terms import terms_of
from sa_view.player.packing import pack_scene
from sa_view.player.scene import Columns, Levels, Scene
from sa_view.scenes.view import PackedView, View

RUN_BYTES = 110_000  # compressed; so that seven stops, the page and Plotly are under 2.5 MB
_MOST_FRAMES, _FEWEST_FRAMES = 5000, 40


def thinned(frames: Columns, count: int, opening_step: int | None = None) -> Columns:
    """About `count` frames, evenly spaced in playing time, with the first and the last.

    Those from `opening_step` on are kept unthinned for a while, so that stepping works there.
    """
    time, steps = frames["time"], frames["step"]
    if len(time) <= count:
        return frames
    rows = np.searchsorted(time, np.linspace(time[0], time[-1], count))
    if opening_step is not None:
        rows = np.append(rows, np.searchsorted(steps, opening_step) + np.arange(-1, count // 4))
    rows = np.unique(np.append(rows, len(time) - 1).clip(0, len(time) - 1))
    return {name: column[rows] for name, column in frames.items()}


def _compressed(scene: Scene) -> bytes:
    return gzip.compress(pack_scene(scene), 6, mtime=0)


def _for_the_site(view: View, frames: Columns) -> Scene:
    scene = offline_scene(replace(view, scene=replace(view.scene, frames=frames)))
    # A crowd's places are most of its scene, and a byte draws each well enough. A scene with
    # decisions cannot be rounded, since it would then ask a server for their numbers.
    crowds = (name for name in scene.coarse if frames[name].ndim > 1 and not scene.decision)
    rough = {name: Levels(frames[name].min(), frames[name].max()) for name in crowds}
    outcome = scene.outcome and scene.outcome._replace(advice="")  # it names the app's controls
    return replace(scene, rough=dict(rough), outcome=outcome)


def _small_scene(view: View, opening_step: int | None) -> bytes:
    frames = view.scene.frames
    count = min(len(frames.get("step", ())), _MOST_FRAMES)
    while True:
        data = _compressed(_for_the_site(view, frames and thinned(frames, count, opening_step)))
        if len(data) <= RUN_BYTES or count <= _FEWEST_FRAMES:
            return data
        count = max(int(0.9 * count * RUN_BYTES / len(data)), _FEWEST_FRAMES)


def run_script(view: View, opening_step: int | None = None) -> bytes:
    """A script that hands the `view` to site-runs.js. It opens paused at any `opening_step`."""
    scenes = [_small_scene(view, opening_step), *([_compressed(view.more)] if view.more else [])]
    run = {
        "title": view.title,
        "notes": view.warnings,
        "figures": [figure._asdict() for figure in view.figures],
        "report": view.report and view.report._replace(charts=None)._asdict(),
        "terms": [(term.name, term.meaning) for term in terms_of(PackedView(view))],
        "scenes": [base64.b64encode(scene).decode() for scene in scenes],
    }
    return f"document.currentScript.run = {json.dumps(run)};\n".encode()
