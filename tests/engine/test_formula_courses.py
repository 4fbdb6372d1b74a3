"""Formulas as courses write them, each with its value at (0.7, 1.3)."""

import numpy as np
import pytest
from scipy import stats

import sa_engine as sa

X, Y = POINT = (0.7, 1.3)
DATA = np.array([2.1, 0.3, 1.7])

IN_TWO_VARIABLES = {
    "def f(x):\n    x1 = x[0]; x2 = x[1]\n    return x1 - 2*x2": X - 2 * Y,
    "def f(x):\n    y = x[1]\n    x = x[0]\n    return x - 2*y": X - 2 * Y,
    'def f(v, extra):\n    """50% # of it."""\n    print(v)\n    return v[0] - 2*v[1]': X - 2 * Y,
    "def f(v):\n    if np.any(np.abs(v) > 1):\n        return np.inf\n    return v @ v": np.inf,
    "def f(v):\n    v **= 2\n    return np.maximum(v, 1).sum()": 1 + Y**2,
    "function c = f(v, k)\nif nargin < 2, k = 3; end\nc = k*v(:,1) + v(:,2)/size(v, 2);": 3 * X
    + Y / 2,
    "function [f, g] = cost(v)\nf = v(1) - 2*v(2);\ng = 2*v;\nend": X - 2 * Y,
    "function(p) {\n  y <- c(2.1, 0.3, 1.7)\n  log.lik <- dnorm(y, p[1], p[2], log = T)\n"
    "  -sum(log.lik)\n}": -stats.norm.logpdf(DATA, X, Y).sum(),
    r"\underset{x, y}{\text{minimize}} \quad x - 2y": X - 2 * Y,
    r"L_{1}(\beta_0, \beta_1) = \beta_0 - 2\beta_1 \qquad (3.1)": X - 2 * Y,
    "f(x, y) = x - 2y    x in [0, 2]    y in [1, 3]": X - 2 * Y,
    "=IF(x<>0, POWER(x, 2), 0) + SIN(PI()*y)": X**2 + np.sin(np.pi * Y),
}
IN_ONE_VARIABLE = {
    r"\operatorname*{arg\,min}_{\theta} (\theta - 2)^2": (X - 2) ** 2,
    "Minimize f(x) = x^4 - 3x on the interval [-1, 4]": X**4 - 3 * X,
    "V(r) = 4a[r^2 - r], a = 2": 8 * (X**2 - X),
    "a + c(x - 1)^2 where a = 1, c = 2": 1 + 2 * (X - 1) ** 2,
    r"f(p) = \binom{10}{3} p^3 (1 - p)^7": stats.binom.pmf(3, 10, X),
    "def f(mu):\n    return np.sum((np.array([2.1, 0.3, 1.7]) - mu)**2)": ((DATA - X) ** 2).sum(),
}
DENSITIES = {
    "dnorm(x, 1, 4)": stats.norm(1, 4),
    "dcauchy(x, 1, 2)": stats.cauchy(1, 2),
    "dlogis(x, 1, 2)": stats.logistic(1, 2),
    "dt(x, df=3)": stats.t(3),
    "dunif(x, 0.5, 2)": stats.uniform(0.5, 1.5),
    "dexp(x, 3)": stats.expon(0, 1 / 3),
    "dgamma(x, 2, rate=3)": stats.gamma(2, 0, 1 / 3),
    "dchisq(x, 3)": stats.chi2(3),
    "dlnorm(x, 1, 2)": stats.lognorm(2, 0, np.e),
    "dweibull(x, 2, 3)": stats.weibull_min(2, 0, 3),
    "dbeta(x, 2, 5)": stats.beta(2, 5),
    "stats.laplace.pdf(x, loc=1, scale=2)": stats.laplace(1, 2),
}


@pytest.mark.parametrize(("dim", "cases"), [(1, IN_ONE_VARIABLE), (2, IN_TWO_VARIABLES)])
def test_course_formulas(dim, cases):
    for text, value in cases.items():
        assert sa.formula(text, dim=dim)(POINT[:dim]) == pytest.approx(value), text


@pytest.mark.parametrize("text", DENSITIES)
def test_named_densities_agree_with_scipy(text):
    points = np.array([-1, 0.2, 0.7, 3])
    values = sa.formula(text).energies(points[:, None])
    assert values == pytest.approx(DENSITIES[text].pdf(points))


def test_named_counts_agree_with_scipy():
    assert sa.formula("dpois(3, x)")([X]) == pytest.approx(stats.poisson.pmf(3, X))
    assert sa.formula("binom.logpmf(3, 10, x)")([X]) == pytest.approx(stats.binom.logpmf(3, 10, X))
