"""A fit's answer in words, a table and a histogram for each parameter."""

import math

import numpy as np

import sa_engine as sa
from sa_engine.fits.posterior import Posterior
from sa_view.kinds.fits.answer import Answer
from sa_view.kinds.picture import Report
from sa_view.player.scales import padded
from sa_view.player.scene import Axis, Band, Bars, Chart, Line, Scene
from sa_view.setting_types import number_text
from sa_view.words import counted, number, to_precision

_BINS = 30
_CHARTS_ACROSS = 4


def fit_report(fit: sa.Fit, answer: Answer) -> Report:
    intervals, posterior = answer.intervals, answer.posterior
    table = []
    for name, value in fit.named(answer.best).items():
        ends = intervals.get(name)
        interval = " to ".join(to_match(end, ends) for end in ends) if ends else "none"
        row = {"Parameter": name, "Best value": number_text(value), "95% interval": interval}
        table.append(row)
    summary = f"The sum of squares is {number(answer.lowest, 6)}, over {len(fit.x):,} rows."
    if answer.excess > 0.5:
        summary += " A separate, longer search found this fit. The run above did not reach it."
    if posterior is None:
        words = f"{answer.why_no_posterior} Enter Noise σ to get intervals."
        return Report("The best fit", table, (summary, words))
    paragraphs = (summary, *_others(posterior), _method(posterior), _verdict(posterior))
    charts = _histograms(posterior, intervals) if intervals else None
    return Report("The best fit, and how sure it is", table, paragraphs, charts)


def to_match(value: float, interval: tuple[float, float]) -> str:
    """Rounded to about a hundredth of the interval's width, which is all that it can claim."""
    return to_precision(value, (interval[1] - interval[0]) / 2)


def in_words(fit: sa.Fit, point: np.ndarray, most: int = 6) -> str:
    parts = [f"{name}\u00a0=\u00a0{number(value, 4)}" for name, value in fit.named(point).items()]
    return ", ".join(parts[:most]) + (", …" if len(parts) > most else "")


def _method(posterior: Posterior) -> str:
    fit = posterior.fit
    source = "as you gave it" if fit.noise else "estimated from the residuals"
    words = (
        f"The noise is σ = {number(posterior.noise)}, {source}. The same Metropolis step, held at "
        f"T = 2σ² = {number(posterior.temperature)}, samples the posterior: every set of "
        "parameters in the ranges, as often as the data make it likely."
    )
    if fit.noise or not posterior.verdict.sound:
        return words
    return (
        f"{words} Since σ is an estimate, the intervals and the band are widened by "
        f"{number(100 * (posterior.widening() - 1), 2)}%, as Student's t requires for "
        f"{counted(fit.degrees_of_freedom, 'degree')} of freedom."
    )


def _verdict(posterior: Posterior) -> str:
    verdict = posterior.verdict
    words = f"Verdict: {verdict.finding.value}. {verdict.reason}"
    if verdict.sound:
        size = float(f"{verdict.effective_size:.2g}")
        return f"{words} R-hat is {verdict.r_hat:.3f}, and each is worth about {size:,.0f} samples."
    if posterior.rival is not None:
        return (
            f"{words} A different curve fits about as well, with "
            f"{in_words(posterior.fit, posterior.rival)}. For intervals, narrow the ranges to one."
        )
    return (
        f"{words} So there are no intervals. The data may not tell some of the parameters apart: "
        "put a number in place of one, or narrow the ranges."
    )


def _others(posterior: Posterior) -> tuple[str, ...]:
    cautions = tuple(f"Caution: {doubt}" for doubt in posterior.doubts)
    if posterior.twin is None:
        return cautions
    twin = (
        f"Other values give the very same curve, such as {in_words(posterior.fit, posterior.twin)}."
        " Narrow the ranges to choose between them."
    )
    return *cautions, twin


def _histograms(posterior: Posterior, intervals: dict[str, tuple[float, float]]) -> Scene:
    charts = []
    for axis, (name, ends) in enumerate(intervals.items()):
        samples, best = posterior.samples[:, axis], posterior.best[axis]
        span = np.quantile(samples, [0.001, 0.999])
        counts, edges = np.histogram(samples, _BINS, (span[0], span[1]))
        bin_width, middles = edges[1] - edges[0], edges[:-1] + (edges[1] - edges[0]) / 2
        ticks = {end: to_match(end, ends) for end in ends}
        across = Axis("", *padded(min(span[0], ends[0]), max(span[1], ends[1])), ticks=ticks)
        layers = (
            Band(np.array(ends), np.zeros(2), np.full(2, 1.1), 0.15, colour="exact", name="95%"),
            Bars(middles, counts / counts.max(), 0.9 * bin_width, colour="exact"),
            Line(np.full(2, best), np.array([0, 1.1]), 1.5, "dash", colour="best", name="best"),
        )
        up = Axis("", 0, 1.1, ticks={})
        charts.append(Chart(f"p{axis}", f"Samples of {name}", across, up, layers))
    rows = math.ceil(len(charts) / _CHARTS_ACROSS)
    width = math.ceil(len(charts) / rows)
    ids = [chart.id for chart in charts] + ["."] * (rows * width - len(charts))
    grid = tuple(" ".join(ids[row * width : (row + 1) * width]) for row in range(rows))
    summary = "A histogram of each parameter's posterior, with its 95% interval."
    return Scene(tuple(charts), grid, summary, height=170 * rows)
