"""Where it freezes: mean energy and specific heat against T, in place of a run's own charts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

import sa_engine as sa
from sa_engine.experiments.experiment import Experiment, Task
from sa_engine.experiments.freezing import TEMPERATURES, FreezingExperiment
from sa_view.cache import shared
from sa_view.player.scene import WORDS, Columns
from sa_view.scenes.freezing_charts import explanation, freezing_charts, run_markers
from sa_view.scenes.single_run import single_run_work
from sa_view.scenes.view import View, Work
from sa_view.settings.catalogue import ids
from sa_view.settings.freezing import FREEZING
from sa_view.settings.values import Settings

_SEED = 1  # the curves belong to the problem, so every run and every viewer shares them


def freezing_work(settings: Settings) -> Work:
    """The work of a single run, with the curves beside its picture."""
    if settings.freezing_cold >= settings.freezing_hot:
        raise sa.InputError("In “Where it freezes”, Down to T must be below From T.")
    return Work(_CurvesThenRun(single_run_work(settings), settings))


class _CurvesThenRun(Experiment[View]):
    """The curves are kept, so that a slider pays only for the run."""

    def __init__(self, run: Work, settings: Settings) -> None:
        kind, self._run, self._settings = settings.kind, run, settings
        self._key = ("freezing", kind.id, settings.key(ids(kind.problem_settings, FREEZING)))
        self._curves: sa.Freezing | None = shared.recall(self._key)
        temperatures = np.geomspace(settings.freezing_hot, settings.freezing_cold, TEMPERATURES)
        self._measuring = FreezingExperiment(
            kind.build(settings), temperatures, settings.freezing_steps, seed=_SEED
        )
        self.cost = run.experiment.cost + (0 if self._curves else self._measuring.cost)
        self.memory = run.experiment.memory
        if self._measuring.cost > run.experiment.cost:
            self.to_lower = "the Steps at each T"

    def stages(self, halt: np.ndarray) -> Iterator[Sequence[Task]]:
        self._curves = self._curves or shared.recall(self._key)  # perhaps made while this waited
        if self._curves is None:
            yield from self._measuring.stages(halt)
            self._curves = self._measuring.outcome()
            shared.store(self._key, self._curves)
        yield from self._run.experiment.stages(halt)

    def outcome(self) -> View:
        assert self._curves is not None
        view = self._run.present(self._run.experiment.outcome())
        return freezing_view(view, self._curves, self._settings)


def freezing_view(view: View, curves: sa.Freezing, settings: Settings) -> View:
    """A single run's view, which keeps its picture and its words but not its other charts."""
    scene, recording, run_columns = view.scene, view.recording, view.columns
    assert recording and run_columns and scene.outcome
    problem = recording.setup.problem
    energy, heat = freezing_charts(curves, settings.kind, problem, scene.frames)
    parts, _ = settings.kind.energy_parts(problem)

    def marked(columns: Columns) -> Columns:
        return columns | run_markers(columns, parts, energy, heat)

    main = scene.charts[0]
    beside = len(scene.grid[0].split()) - 1
    grid = [" ".join([main.id, *[chart.id] * beside]) for chart in (energy, heat)]
    grid += [row for row in scene.grid if WORDS in row.split()]
    kept = [chart for chart in scene.charts[1:] if chart.id in grid[-1].split()]
    words = explanation(curves)
    scene = replace(
        scene,
        charts=(main, energy, heat, *kept),
        grid=tuple(grid),
        heights=(1, 1.15),
        summary=f"Annealing on {view.title}, beside its mean energy against T. {heat.title}.",
        frames=marked(scene.frames),
        captions=(),
        readouts=(),
        hint=words,
        outcome=scene.outcome._replace(detail=words, advice=""),
        ending=f"{scene.outcome.detail} {scene.ending}",
    )
    facts = f"{curves.runs} slower runs, {curves.steps:,} steps at each T"
    return replace(view, scene=scene, facts=facts, columns=lambda *run: marked(run_columns(*run)))
