"""The whitelist: every name a formula may use, in lower case, under all its spellings."""

from sa_engine.formulas.expression import Op
from sa_engine.formulas.library import DEFINITIONS

_UNARY = "abs sign floor ceil round sqrt cbrt exp sin cos tan asin acos atan sinh cosh tanh"
_UNARY += " asinh acosh atanh erf gamma"

# Functions that are one operation of the evaluator.
UNARY = {name: Op[name.upper()] for name in _UNARY.split()} | {"ln": Op.LOG, "lgamma": Op.LOG_GAMMA}
BINARY = {"mod": Op.MOD, "atan2": Op.ATAN2}
EXTREMES = {"min": Op.MIN, "max": Op.MAX}

# Functions of a whole vector.
REDUCTIONS = {"sum", "prod", "mean", "norm", "length", "cumsum", "min", "max"}

# Functions that `functions` rewrites in terms of those above. `library` has many more.
_REWRITTEN = "log hypot root factorial choose where cases piecewise diff range seq zip enumerate"
_REWRITTEN += " array asarray tuple c table isempty minimum maximum amin amax"

_SPELLINGS = {
    "abs": "fabs absolute",
    "sign": "sgn signum",
    "ceil": "ceiling",
    "round": "rint",
    "cbrt": "cuberoot",
    "trunc": "fix int",
    "fmod": "rem",
    "pow": "power",
    "root": "nthroot surd",
    "atan2": "arctan2",
    "minimum": "fmin pmin",
    "maximum": "fmax pmax",
    "sum": "total fsum",
    "prod": "product",
    "mean": "average avg",
    "length": "len numel size",
    "cumsum": "accumulate",
    "diff": "differences",
    "dot": "inner",
    "where": "ifelse iif",
    "range": "arange",
    "array": "copy",
    "tuple": "list",
    "asarray": "atleast_1d float float64 double boole as.numeric",
    "lgamma": "gammaln loggamma",
    "betaln": "lbeta",
    "choose": "comb nchoosek binom binomial combin",
    "dnorm": "normpdf",
    "isempty": "is.null missing",
    "clip": "clamp",
    "heaviside": "unitstep",
    "radians": "deg2rad",
    "csc": "cosec",
} | {f"a{name}": f"arc{name} ar{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}

FUNCTIONS = {
    name: name for name in (*UNARY, *BINARY, *REDUCTIONS, *DEFINITIONS, *_REWRITTEN.split())
} | {spelling: name for name, others in _SPELLINGS.items() for spelling in others.split()}

# Only these may go without brackets (sin x) or be run together with their neighbours (xsinx).
WRITTEN_BARE = {
    spelling
    for spelling, name in FUNCTIONS.items()
    if (name in UNARY and "gamma" not in name)
    or name in ("sec", "csc", "cot", "sech", "csch", "coth", "log", "log2", "log10")
}

CONSTANTS = {"pi": "pi", "e": "e", "nan": "nan"} | dict.fromkeys(
    ("inf", "infty", "infinity"), "inf"
)
TRUTHS = {"true": "1", "false": "0"}
AXES = ("x", "y", "z")
DIMENSION_NAMES = {"n", "d", "dim"}
COUNTERS = ("i", "j", "k")
MODULES = r"(?:(?:np|numpy|[mM]ath|jnp|torch|scipy|sp|special|stats|st|linalg|sympy)\.)*"
KEYWORDS = {"if", "else", "for", "in", "and", "or", "not"}

GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "η": "eta",
    "θ": "theta", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ρ": "rho",
    "σ": "sigma", "τ": "tau", "φ": "phi", "ψ": "psi", "ω": "omega", "π": "pi", "Γ": "Gamma",
}  # fmt: skip

# Names that people try, with what to write instead.
_ADVICE = {
    "sinc": "It has two definitions: write sin(x)/x or sin(pi x)/(pi x).",
    "lg": "Write log10(x) or log2(x).",
    "ex": "Write e^x or e*x.",
    "rand randn random runif rnorm": "A formula cannot be random.",
    "while break continue repeat": "Only for loops that run to their end are read.",
    "reduce map filter sapply lapply apply arrayfun": "Write a for loop, or a sum: sum(x^2).",
    "zeros ones rep numeric matrix eye": "Arrays are not filled in. Add the terms to a total.",
    "minimize fminsearch optim vectorize plt plot class global": "Paste only the function.",
    "try": "Leave out try and except: a step to where f is undefined is rejected.",
    "none null is exist": "Give the argument its value in the head, as in f(x, a=2).",
    "from": "Use each function's own name. Write a range as 0 <= x <= 1.",
    "var std sd stdev": "It has two definitions. Write it out, as in mean((x - mean(x))^2).",
    "top intercal transpose": "Transposes are not read. For x'x, write sum(x^2).",
    "and or": "Write it between the conditions, as in x > 0 and y > 0.",
}
ADVICE = {name: advice for names, advice in _ADVICE.items() for name in names.split()}
