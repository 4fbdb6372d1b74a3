"""What a held chain's samples are worth, in numbers and words. All of it follows one verdict."""

import math

import numpy as np

import sa_engine as sa
from sa_engine.core.percent import percent
from sa_engine.sampling.expectation import expectation
from sa_engine.sampling.verdict import R_HAT_LIMIT, Finding
from sa_view.cache import cached
from sa_view.kinds.landscapes.terrain import deepest_well
from sa_view.scenes.sampling.sampler import Sampled
from sa_view.scenes.view import Figure
from sa_view.settings.values import Settings
from sa_view.words import number, to_precision


def quantity_of(settings: Settings, f: sa.Landscape) -> sa.Landscape | str:
    """The formula whose mean is wanted, or why it cannot be read. The rest of the page stands."""
    return _quantity(settings.g, f.bounds, f.reading.axis_names)


@cached
def _quantity(
    text: str, bounds: tuple[tuple[float, float], ...], names: tuple[str, ...]
) -> sa.Landscape | str:
    try:
        g = sa.formula(text, bounds, names=names)
    except sa.InputError as refusal:
        return str(refusal)
    if g.reading.goal:
        return f"A mean has no use for {g.reading.goal}. Take it out."
    g.program  # noqa: B018 (made now, so that the cache counts its size)
    return g


def figures(
    settings: Settings, sampled: Sampled, g: sa.Landscape | str, halt: np.ndarray
) -> tuple[Figure, ...]:
    verdict = sampled.verdict
    worth = "How many independent samples these are worth."
    agreement = "They agree." if verdict.r_hat <= R_HAT_LIMIT else "They do not agree."
    return (
        Figure("Verdict", verdict.finding.value, f"{verdict.reason} {_advice(settings, sampled)}"),
        Figure("Effective sample size", _rounded_size(sampled), worth)
        if verdict.sound
        else Figure(
            "Effective sample size",
            "cannot tell",
            f"{worth} Chains that are stuck, slow or biased get no figure.",
        ),
        Figure(
            "R-hat",
            f"{verdict.r_hat:.3f}" if math.isfinite(verdict.r_hat) else "stuck",
            f"It compares the chains, and should be {R_HAT_LIMIT} or less. {agreement}",
        ),
        Figure("Mean", "no value", g) if isinstance(g, str) else _mean_figure(g, sampled, halt),
    )


def _rounded_size(sampled: Sampled) -> str:
    """It is itself an estimate, good to about a tenth."""
    return f"{float(f'{sampled.verdict.effective_size:.2g}'):,.0f}"


def _advice(settings: Settings, sampled: Sampled) -> str:
    if sampled.verdict.sound:
        return ""
    if settings.view == "rules" and settings.rule == "unreachable":
        return "Steps of one length miss most places, so choose another Proposal."
    if settings.view == "rules" and settings.rule == "lopsided" and settings.drift:
        return "Add Hastings' correction, or set Lean to 0."
    result = sampled.recording.result
    rate = result.accepted / result.steps
    if sampled.verdict.finding is Finding.STUCK or rate < 0.05:
        return "Try narrower steps."
    return "Try wider steps, or more of them." if rate > 0.15 else "Try more steps and burn-in."


def _mean_figure(g: sa.Landscape, sampled: Sampled, halt: np.ndarray) -> Figure:
    text = g.reading.text
    label = f"Mean of {text if len(text) <= 30 else 'your formula'}"
    exact = expectation(g, sampled.target, halt)
    if math.isnan(exact.mean):
        why = "Somewhere in the target this formula is undefined, or too large to have a mean."
        return Figure(label, "does not exist", why)
    values = g.energies(sampled.chains, halt)
    if not (np.abs(values) < 1e150).all():
        return Figure(label, "no value", "This formula is undefined at some of the samples.")
    precise = exact.precise and sampled.target.resolved
    mean, error = sampled.verdict.estimate(values, exact.mean if precise else None)
    truth = number(exact.mean, 4) if precise else f"roughly {number(exact.mean, 2)}"
    remark = f"The exact mean within the box is {truth}."
    if not sampled.verdict.sound:
        remark += " No error bar can be trusted."
    elif not exact.has_variance:
        remark += " Its variance is infinite, so there is no error bar."
    elif math.isnan(error):
        remark += " It varies too seldom in these samples for an error bar."
    else:
        remark += " The ± is one Monte Carlo standard error."
        return Figure(label, f"{to_precision(mean, error)} ± {to_precision(error, error)}", remark)
    return Figure(label, number(mean, 4), remark)


def ending(sampled: Sampled) -> str:
    verdict, samples = sampled.verdict, sampled.chains[0]
    words = f"{verdict.reason} These {len(samples):,} samples "
    if verdict.sound:
        words += f"are worth about {_rounded_size(sampled)} independent samples."
    else:
        words += "cannot be trusted."
    if well := deepest_well(sampled.f):
        share = np.mean((well[0] < samples) & (samples < well[1]))
        exact = np.diff(sampled.target.cdf(np.array(well)))[0]
        words += f" The walker spent {percent(share)} of its time in the deepest well, "
        words += f"and the exact share is {percent(np.clip(exact, 0, 1))}."
    return words
