"""Each method over many seeds."""

from dataclasses import replace
from functools import partial

import numpy as np

import sa_engine as sa
from sa_engine.core.percent import percent
from sa_engine.experiments.comparison import Comparison, ComparisonExperiment
from sa_engine.runs.chain import Setup
from sa_view.kinds.picture import Picture, States
from sa_view.player.palette import SERIES
from sa_view.player.scales import padded
from sa_view.player.scene import Axis, Band, Chart, Label, Layer, Line, Points, Scene
from sa_view.scenes.compare.common import (
    best_axis,
    comparison_view,
    outcome_of,
    sentences,
    success_of,
    thumbnail_cost,
)
from sa_view.scenes.compare.methods import (
    budget_of,
    budget_words,
    method_setups,
    short_name,
    target_of,
    wasted_words,
)
from sa_view.scenes.view import View, Work
from sa_view.settings.catalogue import SETTINGS
from sa_view.settings.comparing import SCIPY_RUNS
from sa_view.settings.values import Settings

_MOST_DOTS = 300
_DOT_BYTES = 500_000  # a method keeps no more states than fit in this, since only points are drawn


def many_runs_work(settings: Settings) -> Work:
    problem, setups = settings.kind.build(settings), method_setups(settings)
    if settings.scipy and SETTINGS["scipy"].applies(settings):
        polish = settings.local_search
        scipy = sa.DualAnnealing(
            budget_of(settings), SCIPY_RUNS, local_search=polish, target=target_of(settings)
        )
        name = "SciPy: with local search" if polish else "SciPy"
        setups[name] = Setup(problem, scipy, None, settings.kind.start(settings))
    states = min(_MOST_DOTS, _DOT_BYTES // problem.state_bytes)
    experiment = ComparisonExperiment(
        setups, settings.runs, success_of(settings), settings.seed, states=states
    )
    experiment.cost += thumbnail_cost(problem)
    experiment.to_lower = "the Runs of each, the Budget or the size of the problem"
    return Work(experiment, partial(many_runs_view, settings, setups))


def many_runs_view(settings: Settings, setups: dict[str, Setup], comparison: Comparison) -> View:
    picture = settings.kind.picture(settings.kind.build(settings), settings)
    top = (_success_chart(comparison), _progress_chart(picture, comparison))
    ends = _end_charts(picture, comparison, settings.judge)
    grid = (
        " ".join(chart.id for chart in top for _ in ends),
        " ".join(chart.id for chart in ends for _ in top),
    )
    table = comparison.table()
    wasted = wasted_words(table)
    words = sentences(comparison.verdict(), comparison.definition, wasted)
    outcome = outcome_of(comparison.findings(short_name), comparison.definition, wasted)
    summary = f"Success rates over many runs. {words}"
    scene = Scene((*top, *ends), grid, summary, ending=words, outcome=outcome)
    facts, warnings = budget_words(settings, setups)
    counts = sorted({row["runs"] for row in table})
    fewer = f" ({counts[0]} for SciPy)" if len(counts) > 1 else ""
    facts = f"{counts[-1]:,} runs{fewer} · {facts}"
    return comparison_view(settings, scene, facts, warnings, table=table)


def _series(row: int) -> tuple[str, str, str]:
    return SERIES[row % len(SERIES)]  # in Python there can be more methods than styles


def _success_chart(comparison: Comparison) -> Chart:
    layers: list[Layer] = []
    for row, (name, standing) in enumerate(comparison.standings.items()):
        (colour, _, symbol), rate, level = _series(row), standing.rate, np.full(2, -row)
        estimate = np.array([rate.value])
        layers += [
            Line(np.array([0, rate.value]), level, 11, opacity=0.2, colour=colour),
            Line(np.array(rate.interval), level, 3, colour=colour),
            Points(estimate, level[:1], symbol, 11, labels=(str(rate),), colour=colour),
            Label(0, 0.42 - row, f"{percent(rate.value)} · {name}", "left", colour=colour),
        ]
    across = Axis("", -0.03, 1.03, percent=True)
    up = Axis("", 0.65 - len(comparison.standings), 0.8, ticks={})
    return Chart("success", "Success rate, with its 95% interval", across, up, tuple(layers))


def _progress_chart(picture: Picture, comparison: Comparison) -> Chart:
    layers: list[Layer] = []
    curves, longest = [], 2
    for row, (name, standing) in enumerate(comparison.standings.items()):
        (colour, dash, _), steps = _series(row), standing.curve_steps
        low, median, high = np.quantile(standing.curves, [0.25, 0.5, 0.75], 0, method="nearest")
        layers.insert(0, Band(steps, low, high, 0.15, colour=colour))
        layers.append(Line(steps, median, 2.2, dash, colour=colour, name=short_name(name)))
        curves += [low, high]
        longest = max(longest, steps[-1])
    across = Axis("evaluations", 1, longest, log=True)
    title = "Best energy: median and middle half"
    return Chart("progress", title, across, best_axis(picture.problem, curves), tuple(layers))


def _end_charts(picture: Picture, comparison: Comparison, judge: str) -> list[Chart]:
    """Where each method's runs got to. States with no place on the picture are ranked."""
    charts = []
    for row, (name, standing) in enumerate(comparison.standings.items()):
        runs, passed = standing.runs, standing.passed
        x, energy = (runs.best_x, runs.best_energy) if judge == "best" else (runs.x, runs.energy)
        if places := picture.place(States(x, energy[: len(x)])):
            ground, (across, up) = picture.thumbnail(), places
        else:
            across, up = np.argsort(np.argsort(energy)) + 1, energy
            energies = Axis(picture.energy_title, *padded(comparison.minimum, energy.max()))
            ground = Chart("", "", Axis("runs, best first", 0, len(runs) + 1), energies)
        layers = list(ground.layers)
        for chosen, verb, symbol, colour in (
            (~passed, "fail", "cross", "muted"),
            (passed, "succeed", "circle", _series(row)[0]),
        ):
            if len(dots := np.flatnonzero(chosen[: min(len(up), _MOST_DOTS)])):
                count = f"{chosen.sum():,} {verb}"
                layers.append(
                    Points(across[dots], up[dots], symbol, 6, 0.85, colour=colour, name=count)
                )
        title = f"{short_name(name)}: {judge} points"
        charts.append(replace(ground, id=f"ends{row}", title=title, layers=tuple(layers)))
    return charts
