"""One run on any kind of problem, decision by decision."""

import zlib
from dataclasses import replace
from functools import partial

import numpy as np

from sa_engine.experiments.experiment import SingleTask
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.recording import Frames, Recording
from sa_view.kinds.columns import decision_columns
from sa_view.kinds.picture import Picture
from sa_view.player.scales import padded
from sa_view.player.scene import WORDS, Chart, Columns, Levels, Line, Outcome, Scene
from sa_view.scenes import history
from sa_view.scenes.run_words import run_facts, schedule_warnings, what_to_try, why_it_stopped
from sa_view.scenes.view import STATE_COPIES, View, Work
from sa_view.settings.catalogue import ids
from sa_view.settings.setups import schedule_of, setup_of
from sa_view.settings.values import Settings

_BENCHMARK_STYLES = (("dot", "muted"), ("dash", "exact"), ("longdash", "accepted"))


def single_run_work(settings: Settings) -> Work:
    setup = setup_of(settings)
    picture = settings.kind.picture(setup.problem, settings)

    def work(halt: np.ndarray) -> View:
        recording = Recording(setup, settings.seed, halt, picture.frames)
        return single_run_view(recording, picture, settings, halt)

    # A picture that leaves the number of frames to the recording gets only a few megabytes of them.
    memory = (picture.frames or 0) * STATE_COPIES * setup.problem.state_bytes
    to_lower = "the steps or the size of the problem"
    return Work(SingleTask(setup.cost + picture.cost, work, memory=memory, to_lower=to_lower))


def _columns(picture: Picture, recording: Recording, frames: Frames) -> Columns:
    return decision_columns(recording, frames) | picture.run_columns(recording, frames)


def single_run_view(
    recording: Recording,
    picture: Picture,
    settings: Settings,
    halt: np.ndarray,
    asked: Timetable | None = None,
) -> View:
    """`asked` is the schedule before any step limit cut it short, if it is not the settings'."""
    asked = asked or schedule_of(settings)
    kind, problem, result = settings.kind, picture.problem, recording.result
    benchmarks, report = picture.benchmarks(halt), picture.report(recording, halt)
    span = np.array([0, recording.frames.time[-1]])
    lines = [
        Line(span, np.full(2, energy), 1.5, dash, colour=colour, name=name)
        for (name, energy), (dash, colour) in zip(
            benchmarks.items(), _BENCHMARK_STYLES, strict=False
        )
    ]
    floor = min(benchmarks.values(), default=problem.minimum)
    pictured = picture.run_charts(recording)
    frames = _columns(picture, recording, recording.frames)
    energy = history.energy_chart(recording, picture.energy_title, floor, *lines)
    main, *more = pictured or (energy,)
    heat = history.heat_scale(settings.suggested)
    rule, chances = history.rule_charts(frames, picture.decision.energy, heat)
    beside: tuple[Chart, ...]
    heights: tuple[float, ...]
    if settings.code:  # the algorithm's lines need the full width, under fewer charts
        beside, heights = (energy, rule), (1.0, 1.3)
        grid = [[main.id, energy.id], [main.id, rule.id]]
        more = []
    else:
        over_time = [history.temperature_chart(recording), history.acceptance_chart(recording)]
        over_time += [energy] if pictured else []
        beside = (*over_time, rule, chances)
        heights = (*(1.0, 1.1, 1.65)[: len(over_time)], 2.4)
        grid = [[main.id, *[chart.id] * 3] for chart in over_time]
        grid += [[main.id, *[rule.id] * 2, chances.id], [main.id, *[WORDS] * 3]]
        if more:
            grid[-1][0] = more[0].id
    title, ending = kind.title(problem, settings), kind.ending(problem, result, settings)
    main = replace(main, title=main.title or title)
    advice = what_to_try(recording, ending.solved, settings.cooling)
    values = tuple(ending.values.items())
    scene = Scene(
        (main, *beside, *more),
        tuple(" ".join(row) for row in grid),
        f"Annealing on {title}. Charts show its state, the temperature, the acceptance rate, the "
        "energy and the acceptance rule.",
        frames=frames,
        coarse=picture.proposal_columns,
        rough=_rough(frames, picture, main, rule),
        heights=heights,
        heat=history.run_heat_scale(recording, settings.suggested),
        captions=history.phase_captions(recording),
        decision=picture.decision._replace(code=settings.code),
        readouts=picture.readouts,
        hint=f"{kind.hint(problem, settings)} Space pauses; ←\u00a0and\u00a0→\u00a0step.".strip(),
        ending=why_it_stopped(asked, recording),
        outcome=Outcome(ending.headline, ending.details, advice, values, ending.solved),
        story=_story(settings),
    )
    return View(
        scene,
        title,
        kind.equation(problem),
        run_facts(settings, recording.setup, result.steps),
        kind.notes(problem, settings)
        + schedule_warnings(asked, recording.setup)
        + kind.schedule_notes(problem, recording.setup.schedule),
        more=report.charts if report else None,
        report=report,
        recording=recording,
        columns=partial(_columns, picture),
    )


def _rough(frames: Columns, picture: Picture, main: Chart, rule: Chart) -> dict[str, Levels | None]:
    """Numbers that change at every step are most of a long scene, and playback only draws them."""
    if len(frames["step"]) <= picture.most_exact_frames:
        return {}
    proposed = zip(picture.proposal_columns, (main.x, main.y), strict=False)
    placed = zip(picture.place_columns, (main.x, main.y), strict=False)
    return {
        "previous_energy": None,
        "alpha": Levels(0.05, 0.95, 9),  # the middles of its histogram's bins
        "threshold": Levels(0, 1),
        "rise": Levels(*padded(rule.x.low, rule.x.high, 0.01)),
        **{name: Levels(axis.low, axis.high) for name, axis in proposed},
        # The walker can be off the chart, high on a curve.
        **{name: Levels(*padded(axis.low, axis.high, 2), 65535) for name, axis in placed},
    }


def _story(settings: Settings) -> str:
    """Playback starts again when the problem, its start or the seed changes."""
    kind = settings.kind
    told = settings.key(("seed", *ids(kind.problem_settings, kind.run_settings)))
    return str(zlib.crc32(repr(told).encode()))
