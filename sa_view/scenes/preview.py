"""A problem on its own, before anything runs on it."""

from dataclasses import replace

import sa_engine as sa
from sa_view.player.scene import Scene
from sa_view.scenes.salesman import city_map
from sa_view.scenes.sampling.sampler import sampler_setup, shows_density
from sa_view.scenes.terrain import middle_slice, terrain
from sa_view.scenes.words import problem_title
from sa_view.settings.problems import problem_of
from sa_view.settings.values import Settings


def setting_scene(page: str, settings: Settings) -> Scene:
    of_density = shows_density(page, settings)
    problem = sampler_setup(settings).problem if of_density else problem_of(settings)
    if isinstance(problem, sa.Cities):
        chart = replace(city_map(problem, True), title=problem_title(settings, problem))
    else:
        assert isinstance(problem, sa.Landscape)
        chart = terrain(problem, middle_slice(problem))
        chart = replace(chart, title="The landscape" + ", from above" * (problem.dim > 1))
    words = "Make your prediction, and the experiment will run here."
    return Scene((chart,), (chart.id,), chart.title, hint=words, height=500)
