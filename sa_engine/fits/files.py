"""A fit's answer, as files."""

import numpy as np

from sa_engine.fits.fit import Fit
from sa_engine.fits.posterior import Posterior
from sa_engine.tables.writing import as_csv


def parameters_as_csv(fit: Fit, best: np.ndarray, posterior: Posterior | None) -> str:
    """Each parameter in full, with its interval if there is one, then the facts of the fit."""
    intervals = posterior.intervals() if posterior and posterior.verdict.sound else {}
    rows: list[tuple[str | float, ...]] = [("name", "value", "95% low", "95% high")]
    rows += [(name, value, *intervals.get(name, ())) for name, value in fit.named(best).items()]
    rows += [("model", fit.reading.text), ("rows", len(fit.x)), ("sum of squares", fit(best))]
    if posterior:
        rows.append((f"noise, {'given' if fit.noise else 'estimated'}", posterior.noise))
        rows.append(("chains", posterior.verdict.finding.value))
    return as_csv((*row, "", "")[:4] for row in rows)


def residuals_as_csv(fit: Fit, best: np.ndarray) -> str:
    """Each measurement, beside the curve's value there and the difference."""
    table = np.column_stack([fit.x, fit.y, fit.predict(best), fit.residuals(best)])
    return as_csv([(fit.x_name, fit.y_name, "fitted", "residual"), *table.tolist()])
