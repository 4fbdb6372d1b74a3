"""The small picture on a lesson's card."""

import base64
from contextlib import suppress
from dataclasses import replace

import numpy as np

from sa_engine.core.errors import InputError
from sa_view.lessons.reading import Demonstration, Lesson
from sa_view.player.scene import Scene
from sa_view.scenes.preview import preview_work
from sa_view.scenes.sampling.sampler import shows_density
from sa_view.scenes.single_run import single_run_work
from sa_view.scenes.view import HEAVY, QUICK, Work
from sa_view.tasks import PricedTask, Report

_HELD_STEPS = 300
_DRAWING_COST = 2 * QUICK


def _one_walk(shown: Demonstration) -> Work | None:
    """One walker on the problem, which gives away no rate or share, if that is quick to run."""
    settings = shown.settings
    if shown.page == "sampling" and settings.view != "crowd":
        held = {"t0": settings.temperature, "width": settings.chain_width, "cooling": "constant"}
        settings = settings.but(**held, max_steps=_HELD_STEPS)
    if not shows_density(shown.page, settings):
        with suppress(InputError):  # a comparison does not use, or check, a single run's settings
            work = single_run_work(settings)
            if work.experiment.cost + _DRAWING_COST <= HEAVY:
                return work
    return None


def _at_its_best(scene: Scene) -> Scene:
    """A path is fullest at its end. A lattice has no ground to leave one on, and ends up blank."""
    if scene.charts[0].layers:
        return scene
    early = {name: column[: 1 + len(column) // 6] for name, column in scene.frames.items()}
    return replace(scene, frames=early)


def thumbnail_task(lesson: Lesson) -> PricedTask:
    """A task that returns the `lesson`'s image, as a data address."""
    shown = lesson.demonstrations[0]
    alone = preview_work(shown.page, shown.settings)
    work = _one_walk(shown) or alone

    def draw(halt: np.ndarray, report: Report) -> str:
        from sa_view.exports.pictures import thumbnail  # Matplotlib is slow to import

        try:
            view = work.run(halt)
        except InputError:  # such as a start where f is undefined, which the lesson itself reports
            view = alone.run()  # the failure has set the halt flag
        image = thumbnail(_at_its_best(view.scene), 600, 300)
        return f"data:image/webp;base64,{base64.b64encode(image).decode()}"

    return PricedTask(work.experiment.cost + _DRAWING_COST, draw)
