"""A problem on its own, before anything runs on it."""

from dataclasses import replace

import numpy as np

import sa_engine as sa
from sa_engine.experiments.experiment import SingleTask
from sa_view.kinds.picture import Picture, States
from sa_view.player.scene import Columns, Scene
from sa_view.scenes.sampling.sampler import sampler_setup, shows_density
from sa_view.scenes.view import View, Work
from sa_view.settings.values import Settings

_HINT = "Make your prediction, and the experiment will run here."


def _any_state(picture: Picture) -> Columns:
    """A single frame, of a random state that is the same for every viewer."""
    run = sa.run_many(picture.problem, sa.Greedy(1), runs=1, seed=1, workers=1)
    state = States(run.x, run.energy)
    frame = {"step": np.zeros(1, np.int64), "time": np.zeros(1), "temperature": np.ones(1)}
    return frame | picture.columns(state, state)


def preview_work(page: str, settings: Settings) -> Work:
    """Drawing the problem that this `page` would run with these `settings`."""
    kind = settings.kind
    of_density = shows_density(page, settings)
    problem = sampler_setup(settings).problem if of_density else kind.build(settings)
    picture = kind.picture(problem, settings)

    def draw(halt: np.ndarray) -> View:
        chart, frames = picture.backdrop(), Columns()
        if not chart.layers:  # a lattice or a board is nothing without a state
            chart, frames = replace(chart, marks=picture.marks()), _any_state(picture)
        return View(Scene((chart,), (chart.id,), chart.title, frames=frames, hint=_HINT), "")

    return Work(SingleTask(picture.cost, draw))
