"""A run in a notebook, and the sliders that change it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import sa_engine as sa
from sa_engine.core.halt import new_halt
from sa_engine.methods.schedule import COOLINGS
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.chain import Setup
from sa_engine.runs.recording import Recording, TraceRecording
from sa_engine.runs.single import too_many_steps
from sa_view.notebook.given import GivenSettings
from sa_view.scenes.single_run import single_run_view
from sa_view.scenes.view import View
from sa_view.setting_types import Number
from sa_view.settings.catalogue import SETTINGS

_SLIDERS = {"t0": "T0", "decay": "Decay", "growth": "L growth", "temperature": "T"}
_MOST_STEPS = 10**10
_MOST_KEPT_STEPS = 200_000  # a longer run of a user's code is thinned, and replayed for stepping
_LONGER = 4  # times the steps that were asked for, which a slider may always take


@dataclass(frozen=True)
class Run:
    """`setup` is as the user gave it, and `changes` are the values of the sliders that moved."""

    setup: Setup
    settings: GivenSettings
    seed: int
    changes: Mapping[str, float]
    trace: sa.Trace | None = None  # if it has been run already

    @property
    def schedule(self) -> Timetable:
        return replace(self.setup.schedule, **self.changes)  # type: ignore[arg-type]

    def sliders(self) -> list[dict[str, Any]]:
        """One for each of the schedule's own numbers that the app has a slider for."""
        given, sliders = vars(self.setup.schedule), []
        for id, label in _SLIDERS.items():
            setting = SETTINGS[id]
            if id in _numbers_used(self.setup.schedule):
                assert isinstance(setting, Number) and setting.stops
                stops = sorted({float(given[id]), *map(float, setting.stops(self.settings))})
                place = stops.index(self.changes.get(id, given[id]))
                sliders.append(
                    {"id": id, "label": label, "help": setting.help, "stops": stops, "place": place}
                )
        return sliders

    def view(self) -> View:
        settings, asked = self.settings, self.schedule
        picture = settings.kind.picture(self.setup.problem, settings)
        view = single_run_view(self._recording(asked), picture, settings, new_halt(), asked)
        outcome = view.scene.outcome
        if outcome and not isinstance(asked, sa.Schedule):  # the advice is about cooling
            outcome = outcome._replace(advice="")
        return replace(view, scene=replace(view.scene, story=str(self.seed), outcome=outcome))

    def _recording(self, asked: Timetable) -> Recording:
        if self.trace is not None:
            return _recording_of(self.trace, self.setup)
        problem, given = self.setup.problem, self.setup.schedule.total_steps
        if given > _MOST_STEPS:
            raise too_many_steps(given, _MOST_STEPS, "show a trace of it")
        limit = int(
            max(_LONGER * given, 0 if problem.runs_python else self.settings.kind.step_limit)
        )
        played = replace(asked, max_steps=limit) if asked.total_steps > limit else asked
        setup = replace(self.setup, schedule=played)
        if not problem.may_be_slow or played.total_steps > _MOST_KEPT_STEPS:
            return Recording(setup, self.seed)
        trace = sa.run(problem, played, proposal=setup.proposal, start=setup.start, seed=self.seed)
        return _recording_of(trace, setup)


def _numbers_used(schedule: Timetable) -> tuple[str, ...]:
    if not isinstance(schedule, sa.Schedule):
        return tuple(vars(schedule))
    return (
        ("growth", "t0", *COOLINGS[schedule.law].uses) if schedule.law in COOLINGS else ("growth",)
    )


def _recording_of(trace: sa.Trace, setup: Setup) -> Recording:
    if not len(trace):
        raise sa.InputError("The run stopped before any step was recorded. Lower every.")
    if trace.rows is not None:
        return TraceRecording(setup, trace)
    # A trace holds too little for the charts, so the same seed takes the same steps again.
    steps = trace.result.steps
    cut = trace.stop_reason == sa.StopReason.INTERRUPTED
    played = replace(setup.schedule, max_steps=steps) if cut else setup.schedule
    recording = Recording(replace(setup, schedule=played), trace.seed)
    if not cut and recording.result.energy != trace.result.energy:
        raise sa.InputError(
            "Showing this trace runs its steps again, and the run did not repeat. "
            "Draw every random number from rng."
        )
    recording.setup, recording.result = setup, trace.result
    return recording
