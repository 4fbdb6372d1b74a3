"""A problem on its own, before anything runs on it."""

from sa_view.player.scene import Scene
from sa_view.scenes.sampling.sampler import sampler_setup, shows_density
from sa_view.settings.values import Settings


def preview_scene(page: str, settings: Settings) -> Scene:
    kind = settings.kind
    of_density = shows_density(page, settings)
    problem = sampler_setup(settings).problem if of_density else kind.build(settings)
    chart = kind.picture(problem, settings).backdrop()
    words = "Make your prediction, and the experiment will run here."
    return Scene((chart,), (chart.id,), chart.title, hint=words, height=500)
