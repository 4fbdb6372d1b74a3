"""The whitelist: every name a formula may use, in lower case, under all its spellings."""

from sa_engine.formulas.expression import Op

_UNARY = "abs sign floor ceil round sqrt cbrt exp sin cos tan asin acos atan sinh cosh tanh"
_UNARY += " asinh acosh atanh erf gamma"

# Functions that are one operation of the evaluator.
UNARY = {name: Op[name.upper()] for name in _UNARY.split()} | {"ln": Op.LOG}
BINARY = {"mod": Op.MOD, "atan2": Op.ATAN2}
EXTREMES = {"min": Op.MIN, "max": Op.MAX}

# Functions of a whole vector.
REDUCTIONS = {"sum", "prod", "mean", "norm", "length", "cumsum", "min", "max"}

# Functions that are rewritten in terms of those above; see `functions`.
RECIPROCALS = {"sec": "cos", "csc": "sin", "cot": "tan"}
RECIPROCALS |= {"sech": "cosh", "csch": "sinh", "coth": "tanh"}
_REWRITTEN = "log log2 log10 log1p expm1 exp2 pow square hypot root trunc fmod factorial erfc clip"
_REWRITTEN += " where cases piecewise dot diff range linspace seq seq_len seq_along zip enumerate"
_REWRITTEN += " array c table heaviside radians"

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
    "min": "minimum fmin pmin amin",
    "max": "maximum fmax pmax amax",
    "sum": "total fsum",
    "prod": "product",
    "mean": "average avg",
    "length": "len numel size",
    "cumsum": "accumulate",
    "diff": "differences",
    "dot": "inner",
    "where": "ifelse iif",
    "range": "arange",
    "array": "asarray asarray_chkfinite atleast_1d list tuple float double boole",
    "clip": "clamp",
    "heaviside": "unitstep",
    "radians": "deg2rad",
    "csc": "cosec",
} | {f"a{name}": f"arc{name} ar{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}

FUNCTIONS = {
    name: name for name in (*UNARY, *BINARY, *REDUCTIONS, *RECIPROCALS, *_REWRITTEN.split())
} | {spelling: name for name, others in _SPELLINGS.items() for spelling in others.split()}

# Only these may go without brackets (sin x) or be run together with their neighbours (xsinx).
WRITTEN_BARE = {
    spelling
    for spelling, name in FUNCTIONS.items()
    if name in UNARY or name in RECIPROCALS or name in ("log", "log2", "log10")
}

CONSTANTS = {"pi", "e", "nan"}
AXES = ("x", "y", "z")
DIMENSION_NAMES = {"n", "d", "dim"}
COUNTERS = ("i", "j", "k")
MODULES = ("np", "numpy", "math", "Math", "jnp", "torch", "scipy", "special", "linalg", "sympy")
KEYWORDS = {"if", "else", "for", "in", "and", "or", "not"}

GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "η": "eta",
    "θ": "theta", "κ": "kappa", "μ": "mu", "ν": "nu", "ρ": "rho", "σ": "sigma", "τ": "tau",
    "φ": "phi", "ψ": "psi", "ω": "omega", "π": "pi", "Γ": "Gamma",
}  # fmt: skip

# Names that people try, with what to write instead.
ADVICE = {
    "sinc": "It has two definitions: write sin(x)/x or sin(pi x)/(pi x).",
    "lg": "Write log10(x) or log2(x).",
    "ex": "Write e^x or e*x.",
    "dnorm": "Write exp(-(x - m)^2/(2 s^2))/(s sqrt(2 pi)), with your mean m and deviation s.",
}
ADVICE |= dict.fromkeys(
    ("inf", "infty", "infinity"), "For a wall, write nan. For the largest entry, max(abs(x))."
)
ADVICE |= dict.fromkeys(
    ("rand", "randn", "random", "runif", "rnorm"), "A formula cannot be random."
)
