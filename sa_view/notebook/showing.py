"""Picks the app's scene for whatever `show` is given."""

from typing import Any

import sa_engine as sa
from sa_engine.core.errors import require_count
from sa_engine.core.randomness import checked_seed
from sa_engine.custom.problems import as_problem
from sa_engine.experiments.comparison import Comparison
from sa_engine.experiments.parameter_map import ParameterMap
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.chain import Setup
from sa_engine.runs.single import set_up
from sa_view.notebook.given import GivenSettings
from sa_view.notebook.runs import Run
from sa_view.notebook.widget import NotebookPlayer
from sa_view.scenes.compare.many_runs import many_runs_view
from sa_view.scenes.compare.parameter_map import cell_at, map_view
from sa_view.settings.catalogue import NO_STOP_RULES
from sa_view.settings.setups import setup_of

_PYTHON_STEPS = 5000  # of the schedule that is suggested for a user's code


def player_for(
    subject: Any,
    schedule: Timetable | None,
    run_options: dict[str, Any],
    resolution: int | None,
    height: int,
) -> NotebookPlayer:
    """The arguments are those of `show`, with the rest of a run's in `run_options`."""
    height = require_count("height", height, at_least=300, at_most=3000)
    if resolution is not None:
        resolution = require_count("resolution", resolution, at_least=3, at_most=1000)

    def settings_for(setup: Setup, **entered: Any) -> GivenSettings:
        return GivenSettings(setup.problem, setup.schedule, resolution, **NO_STOP_RULES, **entered)

    def run_of(setup: Setup, seed: int, trace: sa.Trace | None = None) -> Run:
        return Run(setup, settings_for(setup), seed, {}, trace)

    if isinstance(subject, sa.Problem) or callable(subject):
        seed = run_options.pop("seed")
        setup = _setup(subject, schedule, **run_options)
        return NotebookPlayer(run_of(setup, 1 if seed is None else checked_seed(seed)), height)
    if not isinstance(subject, sa.Trace | Comparison | ParameterMap):
        raise sa.InputError(
            "show takes a problem, a function with bounds, a trace, a comparison or a map, not "
            f"{type(subject).__name__}. For one of many runs, show the problem with its seed."
        )
    for name, value in {"schedule": schedule, **run_options}.items():
        if value is not None:
            raise sa.InputError(f"Leave {name} out: this result has been run already.")

    if isinstance(subject, sa.Trace):
        return NotebookPlayer(run_of(_kept(subject.setup), subject.seed, subject), height)
    if isinstance(subject, Comparison):
        setups = _kept(subject.setups)
        settings = settings_for(next(iter(setups.values())), judge=subject.success.point)
        return NotebookPlayer(many_runs_view(settings, setups, subject), height)

    experiment = _kept(subject.experiment)

    def typical_run(x: float, y: float) -> Run:
        place = cell_at(subject, x, y)
        return run_of(experiment.setup_at(place), int(subject.typical_seed[place]))

    # A notebook has no switch to recommend, as the page does for a final temperature.
    settings = settings_for(experiment.base, equal=experiment.equal == "budget", same_final=True)
    return NotebookPlayer(map_view(settings, experiment, subject), height, typical_run)


def _setup(
    subject: Any, schedule: Timetable | None, proposal: Any, start: Any, bounds: Any
) -> Setup:
    problem = as_problem(subject, bounds, start)
    if schedule is None and problem.runs_python:
        schedule = sa.suggest_schedule(problem, _PYTHON_STEPS)
    elif schedule is None:  # as the app opens on it
        usual = setup_of(GivenSettings(problem, None))
        schedule, proposal = usual.schedule, usual.proposal if proposal is None else proposal
    return set_up(problem, schedule, proposal, start, None)


def _kept(source: Any) -> Any:
    if source is None:
        raise sa.InputError(
            "A result that has been pickled or copied no longer has its problem. "
            "Run it again with the same seed, and show that."
        )
    return source
