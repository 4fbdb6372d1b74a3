"""Each method over many seeds."""

from dataclasses import replace
from functools import partial

import numpy as np

import sa_engine as sa
from sa_engine.experiments.comparison import Comparison, ComparisonExperiment
from sa_engine.runs.chain import Setup
from sa_view.player.palette import SERIES
from sa_view.player.scene import Axis, Band, Chart, Label, Layer, Line, Points, Scene
from sa_view.scenes.compare.methods import budget_words, method_setups, wasted_words
from sa_view.scenes.compare.race import best_axis, small_map
from sa_view.scenes.terrain import padded, place_on_chart
from sa_view.scenes.view import View, Work
from sa_view.scenes.words import equation, problem_title
from sa_view.settings.problems import problem_of
from sa_view.settings.setups import start_of
from sa_view.settings.values import Settings

_MOST_DOTS = 300
_SCIPY_RUNS = 10


def success_of(settings: Settings) -> sa.Success:
    return sa.Success(settings.within, settings.measure, settings.judge)


def many_runs_work(settings: Settings) -> Work:
    setups = method_setups(settings)
    rivals = dict(setups)
    if settings.scipy and settings.problem == "landscape":
        scipy = sa.DualAnnealing(settings.budget, _SCIPY_RUNS)
        rivals["SciPy"] = Setup(problem_of(settings), scipy, None, start_of(settings))
    experiment = ComparisonExperiment(
        rivals, settings.runs, success_of(settings), settings.seed, states=_MOST_DOTS
    )
    return Work(experiment, partial(_view, settings, setups))


def _view(settings: Settings, setups: dict[str, Setup], comparison: Comparison) -> View:
    problem = problem_of(settings)
    top = (_success_chart(comparison), _progress_chart(problem, comparison))
    ends = _end_charts(settings, problem, comparison)
    grid = (
        " ".join(chart.id for chart in top for _ in ends),
        " ".join(chart.id for chart in ends for _ in top),
    )
    table = comparison.table()
    words = f"{comparison.verdict()} {comparison.definition}{wasted_words(table)}"
    scene = Scene((*top, *ends), grid, f"Success rates over many runs. {words}", ending=words)
    facts, warnings = budget_words(setups)
    facts = f"{settings.runs:,} runs · {facts}"
    return View(
        scene, problem_title(settings, problem), equation(problem), facts, warnings, table=table
    )


def _success_chart(comparison: Comparison) -> Chart:
    layers: list[Layer] = []
    for row, (standing, (colour, _, symbol)) in enumerate(
        zip(comparison.standings.values(), SERIES, strict=False)
    ):
        rate = standing.rate
        layers += [
            Line(np.array(rate.interval), np.full(2, -row), 3, colour=colour),
            Points(
                np.array([rate.value]),
                np.array([-row]),
                symbol,
                11,
                labels=(str(rate),),
                colour=colour,
            ),
            Label(rate.value, 0.33 - row, f"{rate.value:.0%}"),
        ]
    names = {float(-row): name for row, name in enumerate(comparison.standings)}
    across, up = Axis("", -0.06, 1.06, percent=True), Axis("", 0.6 - len(names), 0.7, ticks=names)
    return Chart("success", "Success rate, with its 95% interval", across, up, tuple(layers))


def _progress_chart(problem: sa.Landscape | sa.Cities, comparison: Comparison) -> Chart:
    layers: list[Layer] = []
    curves, longest = [], 2
    for (name, standing), (colour, dash, _) in zip(
        comparison.standings.items(), SERIES, strict=False
    ):
        low, median, high = np.quantile(standing.curves, [0.25, 0.5, 0.75], 0, method="nearest")
        layers.insert(0, Band(standing.curve_steps, low, high, 0.15, colour=colour))
        layers.append(
            Line(standing.curve_steps, median, 2.2, dash, colour=colour, name=name.split(":")[0])
        )
        curves += [low, high]
        longest = max(longest, standing.curve_steps[-1])
    across = Axis("evaluations", 1, longest, log=True)
    title = "Best energy: median and middle half"
    return Chart("progress", title, across, best_axis(problem, curves), tuple(layers))


def _end_charts(
    settings: Settings, problem: sa.Landscape | sa.Cities, comparison: Comparison
) -> list[Chart]:
    charts = []
    for i, (name, (runs, passed, *_)) in enumerate(comparison.standings.items()):
        by_best = settings.judge == "best"
        x, energy = (runs.best_x, runs.best_energy) if by_best else (runs.x, runs.energy)
        if isinstance(problem, sa.Cities):  # tours have no place on a map, so they are ranked
            across, up = np.argsort(np.argsort(energy)) + 1, energy
            lengths = Axis("", *padded(comparison.minimum, energy.max()))
            ground = Chart("", "", Axis("runs, shortest first", 0, len(runs) + 1), lengths)
        else:
            across, up = place_on_chart(problem, x, energy[: len(x)])
            ground = small_map(settings, problem)
        layers = list(ground.layers)
        for chosen, symbol, colour in ((~passed, "cross", "ink"), (passed, "circle", "walker")):
            count = f"{chosen.sum():,} {'succeed' if chosen is passed else 'fail'}"
            rows = np.flatnonzero(chosen[:_MOST_DOTS])
            if len(rows):
                layers.append(
                    Points(across[rows], up[rows], symbol, 6, 0.75, colour=colour, name=count)
                )
        title = f"{name.split(':')[0]}: {settings.judge} points"
        charts.append(replace(ground, id=f"ends{i}", title=title, layers=tuple(layers)))
    return charts
