"""How well a held chain mixes: its autocorrelation, and a sweep of step widths."""

from dataclasses import replace

import numpy as np

from sa_engine.sampling.chains import other_chains, path_of
from sa_engine.sampling.mixing import mixing
from sa_view.player.scene import Axis, Chart, Layer, Line, Points, Scene
from sa_view.scenes.sampling.sampler import Sampled, verdict_on
from sa_view.settings.values import Settings

SWEPT_WIDTHS = 11


def mixing_scene(settings: Settings, sampled: Sampled, halt: np.ndarray) -> Scene:
    charts = [_autocorrelation_chart(sampled)]
    words = "Autocorrelation is how alike two samples are, from 1 for the same to 0 for unrelated."
    if sampled.verdict.sound:
        words += " The sooner it falls to 0, the more the samples are worth."
    else:
        words += " A quick fall proves nothing here, since the samples are not sound."
    if settings.sweep:
        charts += _sweep_charts(settings, sampled, halt)
        words += (
            " Narrow steps are nearly all accepted but go nowhere, and wide ones are nearly all "
            "rejected. Each width is judged as yours is, and a cross marks one that fails."
        )
    grid = (" ".join(chart.id for chart in charts),)
    return Scene(tuple(charts), grid, words, hint=words, height=280)


def _autocorrelation_chart(sampled: Sampled) -> Chart:
    correlation = mixing(sampled.chains[0, :, 0]).autocorrelation
    faded = np.flatnonzero(correlation < 0.02)
    last_lag = min(len(correlation) - 1, max(10, 2 * int(faded[0])) if len(faded) else 100)
    lags = np.unique(np.linspace(0, last_lag, 200).astype(np.int64))
    return Chart(
        "autocorrelation",
        f"Autocorrelation of {sampled.f.reading.axis_names[0]}",
        Axis("steps apart", 0, last_lag),
        Axis("", min(-0.1, correlation[lags].min()), 1.05),
        (Line(lags, correlation[lags], colour="ink"),),
    )


def _sweep_charts(settings: Settings, sampled: Sampled, halt: np.ndarray) -> tuple[Chart, Chart]:
    """Each point is what the page would say with the step width fixed there."""
    setup, target = sampled.recording.setup, sampled.target
    own, tails = setup.proposal.width, np.array([0.005, 0.995])
    spread = max(np.ptp(target.quantiles(tails, axis)) for axis in range(sampled.f.dim)) or own
    widths = np.geomspace(spread / 100, spread * 10, SWEPT_WIDTHS)
    sizes, rates = np.empty((2, SWEPT_WIDTHS))
    for i, width in enumerate(widths):
        swept = replace(setup, proposal=replace(setup.proposal, width=width, scaling="fixed"))
        runs = [path_of(swept, settings.seed, halt), *other_chains(swept, settings.seed, halt)]
        chains = np.array([path[sampled.burn_in :] for path, _ in runs])
        verdict = verdict_on(chains, swept.proposal, target)
        sizes[i] = 1000 * verdict.effective_size / chains.shape[1]
        rates[i] = runs[0][1].accepted / settings.samples

    across = Axis("step width", min(own, widths[0]) / 1.5, max(own, widths[-1]) * 1.5, log=True)
    top = 1.15 * max(np.nan_to_num(sizes).max(), 1)

    def curve(values: np.ndarray, height: float) -> tuple[Layer, ...]:
        yours = Line(np.full(2, own), np.array([0, height]), 1.5, "dash", name="yours")
        return Line(widths, values, colour="exact"), Points(widths, values, colour="exact"), yours

    layers = curve(sizes, top)
    if len(failed := widths[np.isnan(sizes)]):
        layers += (Points(failed, 0 * failed, "cross", colour="rejected", name="not sound"),)
    return (
        Chart("sizes", "Effective samples per 1,000", across, Axis("", -top / 20, top), layers),
        Chart(
            "rates", "Acceptance rate", across, Axis("", -0.05, 1.05, percent=True), curve(rates, 1)
        ),
    )
