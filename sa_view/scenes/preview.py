"""A problem on its own, before anything runs on it."""

import numpy as np

from sa_engine.experiments.experiment import SingleTask
from sa_view.player.scene import Scene
from sa_view.scenes.sampling.sampler import sampler_setup, shows_density
from sa_view.scenes.view import View, Work
from sa_view.settings.values import Settings

_HINT = "Make your prediction, and the experiment will run here."


def preview_work(page: str, settings: Settings) -> Work:
    """Drawing the problem that this `page` would run with these `settings`."""
    kind = settings.kind
    of_density = shows_density(page, settings)
    problem = sampler_setup(settings).problem if of_density else kind.build(settings)
    picture = kind.picture(problem, settings)

    def draw(halt: np.ndarray) -> View:
        chart = picture.backdrop()
        return View(Scene((chart,), (chart.id,), chart.title, hint=_HINT), "")

    return Work(SingleTask(picture.cost, draw))
