"""One run on any kind of problem, decision by decision."""

import zlib
from functools import partial

import numpy as np

from sa_engine.experiments.experiment import SingleTask
from sa_engine.runs.recording import Frames, Recording
from sa_view.kinds.picture import Picture
from sa_view.player.scene import Columns, Line, Scene
from sa_view.scenes import history
from sa_view.scenes.run_words import run_facts, schedule_warnings, what_to_try, why_it_stopped
from sa_view.scenes.view import View, Work
from sa_view.settings.catalogue import ids
from sa_view.settings.setups import setup_of
from sa_view.settings.values import Settings

_BENCHMARK_STYLES = (("dot", "muted"), ("dash", "exact"), ("longdash", "accepted"))


def single_run_work(settings: Settings) -> Work:
    setup = setup_of(settings)
    picture = settings.kind.picture(setup.problem, settings)

    def work(halt: np.ndarray) -> View:
        return single_run_view(Recording(setup, settings.seed, halt), picture, settings, halt)

    return Work(SingleTask(setup.cost + picture.cost, work))


def _columns(picture: Picture, recording: Recording, frames: Frames) -> Columns:
    return history.decision_columns(recording, frames) | picture.run_columns(recording, frames)


def single_run_view(
    recording: Recording, picture: Picture, settings: Settings, halt: np.ndarray
) -> View:
    kind, problem, result = settings.kind, picture.problem, recording.result
    benchmarks = picture.benchmarks(halt)
    span = np.array([0, recording.frames.time[-1]])
    lines = [
        Line(span, np.full(2, energy), 1.5, dash, colour=colour, name=name)
        for (name, energy), (dash, colour) in zip(
            benchmarks.items(), _BENCHMARK_STYLES, strict=False
        )
    ]
    floor = min(benchmarks.values(), default=problem.minimum)
    main, *more = picture.run_charts(recording)
    beside = (
        history.temperature_chart(recording),
        history.acceptance_chart(recording),
        history.energy_chart(recording, picture.energy_title, floor, *lines),
    )
    left = [main] * (len(beside) - len(more)) + more
    title, ending = kind.title(problem, settings), kind.ending(problem, result, settings)
    words = (
        f"{ending.headline}. {ending.details} {why_it_stopped(settings, recording)} "
        + what_to_try(recording, ending.solved)
    )
    scene = Scene(
        (main, *beside, *more),
        tuple(f"{one.id} {other.id}" for one, other in zip(left, beside, strict=True)),
        f"Annealing on {title}. Charts show its state, the temperature, the acceptance rate and "
        f"the energy. {words}",
        frames=_columns(picture, recording, recording.frames),
        coarse=picture.coarse,
        decision=picture.decision._replace(code=settings.code),
        readouts=picture.readouts,
        hint=f"{kind.hint(problem, settings)} Space pauses; ← and → step.".strip(),
        ending=words,
        story=_story(settings),
    )
    return View(
        scene,
        title,
        kind.equation(problem),
        run_facts(settings, recording.setup, result.steps),
        kind.notes(problem, settings) + schedule_warnings(settings, recording.setup),
        recording=recording,
        columns=partial(_columns, picture),
    )


def _story(settings: Settings) -> str:
    """Playback starts again when the problem, its start or the seed changes."""
    kind = settings.kind
    told = settings.key(("seed", *ids(kind.problem_settings, kind.run_settings)))
    return str(zlib.crc32(repr(told).encode()))
