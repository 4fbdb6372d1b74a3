"""How well a held chain mixes: headline figures, autocorrelation and a sweep of step widths."""

import math
from dataclasses import replace

import numpy as np

import sa_engine as sa
from sa_engine.runs.chain import Setup
from sa_engine.sampling.exact import Boltzmann
from sa_engine.sampling.mixing import mixing
from sa_view.player.scene import Axis, Chart, Layer, Line, Points, Scene
from sa_view.scenes.sampling.sampler import Sampled, path_of
from sa_view.scenes.view import Figure
from sa_view.scenes.words import number
from sa_view.settings.problems import reading_of
from sa_view.settings.values import Settings

_RANKED = 5000  # samples from each chain
_SWEPT_WIDTHS = 11
_SWEPT_STEPS = 16_000


def figures(settings: Settings, sampled: Sampled) -> tuple[Figure, ...]:
    recording, target = sampled.recording, sampled.target
    chains = [sampled.samples(chain) for chain in range(len(sampled.paths))]
    size, problem = sampled.effective_size
    # Ranking every sample is slow, and neighbours say much the same.
    thinned = np.array([chain[:: math.ceil(len(chain) / _RANKED)] for chain in chains])
    agreement = max(sa.r_hat(thinned[..., axis]) for axis in range(thinned.shape[2]))
    agree = (
        "They agree with each other, which does not make them right." if problem else "They agree."
    )
    return (
        Figure("Acceptance rate", f"{recording.result.accepted / recording.result.steps:.0%}"),
        Figure("Effective sample size", "cannot tell", problem)
        if problem
        else Figure(
            "Effective sample size",
            f"{size:,.0f}",
            f"The autocorrelation time is {number(len(chains[0]) / size)} steps.",
        ),
        Figure(
            "R-hat of four chains",
            f"{agreement:.3f}" if math.isfinite(agreement) else "stuck",
            "It compares chains from different starts. "
            + (agree if agreement <= 1.01 else "Above 1.01, they do not yet agree."),
        ),
        _estimate(
            settings.g, target, chains[0], trusted=not problem and size >= 200 and agreement <= 1.01
        ),
    )


def _estimate(text: str, target: Boltzmann, samples: np.ndarray, trusted: bool) -> Figure:
    f, label = target.mesh.f, "Mean of g"
    try:
        if reading_of(text).dim > f.dim and not reading_of(text).any_dim:
            return Figure(label, "no value", f"g has more variables than the target's {f.dim}.")
        g = sa.formula(text, f.bounds, f.dim)
    except sa.InputError as refusal:
        return Figure(label, "no value", str(refusal))
    values, exact = g.energies(samples), target.mean(g.energies)
    label = f"Mean of {g.reading.text}"
    if not (np.abs(values) < 1e300).all() or not math.isfinite(exact):
        return Figure(label, "no value", "g is undefined in part of the target.")
    error = mixing(values).error if trusted else math.nan
    exact = 0.0 if abs(exact) < 1e-9 * np.abs(values).max() else exact
    remark = f"The exact mean is {number(exact, 4)}."
    if math.isnan(error):
        return Figure(label, number(values.mean(), 4), f"{remark} No error bar can be trusted.")
    remark += " ± is one Monte Carlo standard error."
    return Figure(label, f"{number(values.mean(), 4)} ± {number(error, 2)}", remark)


def mixing_scene(settings: Settings, sampled: Sampled, halt: np.ndarray) -> Scene:
    correlation = sampled.mixings[0].autocorrelation
    faded = np.flatnonzero(correlation < 0.02)
    last_lag = min(len(correlation) - 1, max(10, 2 * int(faded[0])) if len(faded) else 100)
    lags = np.unique(np.linspace(0, last_lag, 200).astype(np.int64))
    autocorrelation = Chart(
        "autocorrelation",
        "Autocorrelation",
        Axis("steps apart", 0, last_lag),
        Axis("", min(-0.1, correlation[lags].min()), 1.05),
        (Line(lags, correlation[lags], colour="walker"),),
    )
    if not settings.sweep:
        words = "How alike two samples are. The sooner this falls to 0, the more they are worth."
        return Scene((autocorrelation,), (autocorrelation.id,), words, hint=words, height=260)
    charts = (autocorrelation, *_sweep_charts(settings, sampled, halt))
    summary = (
        "Narrow steps are nearly all accepted but go nowhere. Wide ones are nearly all rejected. "
        "Both give few effective samples."
    )
    return Scene(
        charts, (" ".join(chart.id for chart in charts),), summary, hint=summary, height=260
    )


def sweep_cost(setup: Setup) -> float:
    return _SWEPT_WIDTHS * _SWEPT_STEPS * (setup.problem.step_cost(setup.proposal) + 4)


def _sweep_charts(settings: Settings, sampled: Sampled, halt: np.ndarray) -> tuple[Chart, Chart]:
    setup, gap = sampled.recording.setup, sampled.gap
    own = setup.proposal.width
    spread = max(float(edges[-1] - edges[0]) for edges in gap.edges) or own
    widths = np.geomspace(spread / 200, spread * 10, _SWEPT_WIDTHS)
    schedule = sa.FixedTemperature(_SWEPT_STEPS, setup.schedule.first_temperature)
    start = tuple(float(edges[len(edges) // 2]) for edges in gap.edges)
    assert isinstance(setup.problem, sa.Landscape)
    swept = replace(
        setup, schedule=schedule, start=start if math.isfinite(setup.problem(start)) else None
    )
    sizes, rates = np.empty((2, _SWEPT_WIDTHS))
    for i, width in enumerate(widths):
        proposal = replace(setup.proposal, width=width, scaling="fixed")
        path, chain = path_of(replace(swept, proposal=proposal), settings.seed, halt)
        sizes[i] = 1000 * gap.effective_size(path)[0] / _SWEPT_STEPS
        rates[i] = chain.state.accepted / _SWEPT_STEPS

    across = Axis("step width", min(own, widths[0]) / 1.5, max(own, widths[-1]) * 1.5, log=True)
    top = 1.15 * max(np.nan_to_num(sizes).max(), 1)

    def curve(values: np.ndarray, height: float) -> tuple[Layer, ...]:
        yours = Line(np.full(2, own), np.array([0, height]), 1.5, "dash", name="yours")
        return Line(widths, values, colour="exact"), Points(widths, values, colour="exact"), yours

    failed = widths[np.isnan(sizes)]
    crosses = [Points(failed, np.zeros(len(failed)), "cross", colour="rejected", name="too slow")]
    layers = (*curve(sizes, top), *crosses[: len(failed)])
    return (
        Chart("sizes", "Effective samples per 1,000", across, Axis("", -top / 20, top), layers),
        Chart(
            "rates", "Acceptance rate", across, Axis("", -0.05, 1.05, percent=True), curve(rates, 1)
        ),
    )
