"""Functions that are defined by a formula of their own: name -> (parameters, formula)."""

DEFINITIONS = {
    "sec": ("t", "1/cos(t)"),
    "csc": ("t", "1/sin(t)"),
    "cot": ("t", "1/tan(t)"),
    "sech": ("t", "1/cosh(t)"),
    "csch": ("t", "1/sinh(t)"),
    "coth": ("t", "1/tanh(t)"),
    "log2": ("t", "log(t, base=2)"),
    "log10": ("t", "log(t, base=10)"),
    "log1p": ("t", "ln(1 + t)"),
    "expm1": ("t", "exp(t) - 1"),
    "exp2": ("t", "2^t"),
    "erfc": ("t", "1 - erf(t)"),
    "pow": ("t p", "t^p"),
    "square": ("t", "t^2"),
    "trunc": ("t", "sign(t)*floor(abs(t))"),
    "fmod": ("a b", "sign(a)*mod(abs(a), abs(b))"),
    "clip": ("t low high", "min(max(t, low), high)"),
    "heaviside": ("t", "t >= 0"),
    "radians": ("t", "t*pi/180"),
    "sind": ("t", "sin(t*pi/180)"),
    "cosd": ("t", "cos(t*pi/180)"),
    "any": ("t", "sum(t != 0) > 0"),
    "all": ("t", "sum(t == 0) == 0"),
    "dot": ("a b", "sum(a*b)"),
    "linspace": ("a b num", "a + (b - a)*((0:num - 1)/(num - 1))"),
    "seq_len": ("n", "1:n"),
    "seq_along": ("t", "1:length(t)"),
    "betaln": ("a b", "lgamma(a) + lgamma(b) - lgamma(a + b)"),
    "norm.cdf": ("x loc=0 scale=1", "(1 + erf((x - loc)/scale/sqrt(2)))/2"),
    "pnorm": ("x mean=0 sd=1", "norm.cdf(x, mean, sd)"),
}

# SciPy's name: shape parameters, where the density is positive, and its logarithm there.
# Working in logarithms keeps the likelihood of much data from rounding to zero.
_CONTINUOUS = {
    "norm": ("", "1", "-Z^2/2 - ln(2*pi)/2"),
    "cauchy": ("", "1", "-ln(pi*(1 + Z^2))"),
    "laplace": ("", "1", "-abs(Z) - ln(2)"),
    "logistic": ("", "1", "-abs(Z) - 2*ln(1 + exp(-abs(Z)))"),
    "t": ("df", "1", "-(df + 1)/2*ln(1 + Z^2/df) - ln(df)/2 - betaln(1/2, df/2)"),
    "uniform": ("", "0 <= Z <= 1", "0"),
    "expon": ("", "Z >= 0", "-Z"),
    "gamma": ("a", "Z >= 0", "(0 if a == 1 else (a - 1)*ln(Z)) - Z - lgamma(a)"),
    "chi2": ("df", "Z > 0", "(df/2 - 1)*ln(Z) - Z/2 - df/2*ln(2) - lgamma(df/2)"),
    "lognorm": ("s", "Z > 0", "-(ln(Z)/s)^2/2 - ln(s*Z*sqrt(2*pi))"),
    "weibull_min": ("c", "Z > 0", "ln(c) + (c - 1)*ln(Z) - Z^c"),
    "beta": (
        "a b",
        "0 <= Z <= 1",
        "(0 if a == 1 else (a - 1)*ln(Z)) + (0 if b == 1 else (b - 1)*ln(1 - Z)) - betaln(a, b)",
    ),
}
_DISCRETE = {
    "poisson": ("mu", "0 <= k == floor(k)", "k*ln(mu) - mu - lgamma(k + 1)"),
    "binom": (
        "n p",
        "0 <= k == floor(k) <= n",
        "k*ln(p) + (n - k)*ln(1 - p) - ln(n + 1) - betaln(k + 1, n - k + 1)",
    ),
}
# R's name: its parameters, and the same density in SciPy's terms.
_R_DENSITIES = {
    "dnorm": ("mean=0 sd=1", "norm.pdf(x, mean, sd)"),
    "dcauchy": ("location=0 scale=1", "cauchy.pdf(x, location, scale)"),
    "dlogis": ("location=0 scale=1", "logistic.pdf(x, location, scale)"),
    "dt": ("df", "t.pdf(x, df)"),
    "dunif": ("min=0 max=1", "uniform.pdf(x, min, max - min)"),
    "dexp": ("rate=1", "expon.pdf(x, 0, 1/rate)"),
    "dgamma": ("shape rate=1 scale=1", "gamma.pdf(x, shape, 0, scale/rate)"),
    "dchisq": ("df", "chi2.pdf(x, df)"),
    "dlnorm": ("meanlog=0 sdlog=1", "lognorm.pdf(x, sdlog, 0, exp(meanlog))"),
    "dweibull": ("shape scale=1", "weibull_min.pdf(x, shape, 0, scale)"),
    "dbeta": ("shape1 shape2", "beta.pdf(x, shape1, shape2)"),
    "dpois": ("lambda", "poisson.pmf(x, lambda)"),
    "dbinom": ("size prob", "binom.pmf(x, size, prob)"),
}


def _densities() -> dict[str, tuple[str, str]]:
    found = {}
    for name, (shapes, *in_z) in _CONTINUOUS.items():
        parameters = f"x {shapes} loc=0 scale=1"
        support, log = (text.replace("Z", "((x - loc)/scale)") for text in in_z)
        found[f"{name}.pdf"] = (parameters, f"exp({log})/scale if {support} else 0")
        found[f"{name}.logpdf"] = (parameters, f"{log} - ln(scale) if {support} else -inf")
    for name, (shapes, support, log) in _DISCRETE.items():
        found[f"{name}.pmf"] = (f"k {shapes}", f"exp({log}) if {support} else 0")
        found[f"{name}.logpmf"] = (f"k {shapes}", f"{log} if {support} else -inf")
    for name, (shapes, density) in _R_DENSITIES.items():
        log = density.replace(".p", ".logp")
        found[name] = (f"x {shapes} log=0", f"{log} if log else {density}")
    return found


DEFINITIONS |= _densities()
