"""Formulas as people paste them, each against the same function written in Python."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from numpy import cos, e, exp, log, pi, sin, sqrt

import sa_engine as sa
from sa_engine.formulas.reading import read_formula

POINTS = np.array([[0.7, 1.3, -0.4, 2.1], [-1.2, 0.4, 1.7, -0.6], [2.3, -1.9, 0.2, 1.1]])


def rastrigin(x):
    return 10 * len(x) + sum(x**2 - 10 * cos(2 * pi * x))


def rosenbrock(x):
    return sum(100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2)


def ackley(x):
    return -20 * exp(-0.2 * sqrt(np.mean(x**2))) - exp(np.mean(cos(2 * pi * x))) + 20 + e


def griewank(x):
    return 1 + sum(x**2) / 4000 - np.prod(cos(x / sqrt(np.arange(1, len(x) + 1))))


def michalewicz(x):
    return -sum(sin(x) * sin(np.arange(1, len(x) + 1) * x**2 / pi) ** 20)


def sphere(x):
    return sum(x**2)


def weighted_sphere(x):
    return sum(np.arange(1, len(x) + 1) * x**2)


def kink(x):
    return x**2 if x < 0 else 3 * x


ANY_DIMENSION = {
    rastrigin: [
        "10 n + sum(x^2 - 10 cos(2 pi x))",
        r"{\displaystyle f(\mathbf {x} )=An+\sum _{i=1}^{n}\left[x_{i}^{2}-A\cos(2\pi x_{i})"
        r"\right]} where A = 10",
        r"f(\mathbf{x}) = A n + \sum_{i=1}^n \bigl[x_i^2 - A\cos(2 \pi x_i)\bigr],"
        r" \quad \text{where: } A=10.",
        r"f(x) = 10d + \sum_{i=1}^d [x_i^2 - 10\cos(2\pi x_i)]",
        "10n + Σᵢ₌₁ⁿ (xᵢ² − 10\u00a0cos(2πxᵢ))",
        "import numpy as np\n\ndef f(x: np.ndarray, A: float = 10) -> float:\n"
        '    """Bumpy."""\n    x = np.asarray(x, dtype=float)\n'
        "    return A * x.shape[0] + (x**2 - A * np.cos(2 * np.pi * x)).sum()",
        "def f(v):\n  total = 10 * len(v)\n  for t in v:\n"
        "    total += t**2 - 10 * math.cos(2 * math.pi * t)\n  return total",
        "@(x) 10*numel(x) + sum(x.^2 - 10*cos(2*pi*x))  % bumpy",
        "function [y] = f(xx)\nd = length(xx);\nsum = 0;\nfor ii = 1:d\n\txi = xx(ii);\n"
        "\tsum = sum + (xi^2 - 10*cos(2*pi*xi));\nend\ny = 10*d + sum;\nend",
        "f <- function(xx)\n{\n  d <- length(xx)\n  sum <- sum(xx^2 - 10*cos(2*pi*xx))\n"
        "  y <- 10*d + sum\n  return(y)\n}",
        "f[x_List] := 10 Length[x] + Sum[x[[i]]^2 - 10 Cos[2 Pi x[[i]]], {i, 1, Length[x]}]",
        "function f(x) {\n  let s = 10 * x.length; // start\n"
        "  for (let i = 0; i < x.length; i++) {\n"
        "    s += x[i] ** 2 - 10 * Math.cos(2 * Math.PI * x[i]);\n  }\n  return s;\n}",
    ],
    rosenbrock: [
        r"\sum_{i=1}^{n-1} (100 (x_{i+1} - x_i^2)^2 + (1 - x_i)^2)",
        r"f({\boldsymbol {x}})=\sum _{i=1}^{N-1}\left[100\left(x_{i+1}-x_{i}^{2}\right)^{2}"
        r"+\left(1-x_{i}\right)^{2}\right]",
        "sum(100.0*(x[1:]-x[:-1]**2.0)**2.0 + (1-x[:-1])**2.0)",
        "sum(100*(b - a**2)**2 + (1 - a)**2 for a, b in zip(x, x[1:]))",
        "sum([100*(x[i+1] - x[i]**2)**2 + (1 - x[i])**2 for i in range(len(x) - 1)])",
        "sum(100*(x(2:end) - x(1:end-1).^2).^2 + (1 - x(1:end-1)).^2)",
        "function(x) { n <- length(x); sum(100*(x[2:n] - x[1:(n-1)]^2)^2 + (1 - x[-n])^2) }",
    ],
    ackley: [
        "-20 exp(-0.2 sqrt(sum(x^2)/n)) - exp(sum(cos(2 pi x))/n) + 20 + e",
        r"-a \exp\left(-b\sqrt{\frac1d \sum_{i=1}^d x_i^2}\right) - \exp\left(\tfrac{1}{d}"
        r"\sum_{i=1}^d \cos(cx_i)\right) + a + \exp(1) where a = 20, b = 0.2 and c = 2\pi",
        "def f(x):\n    term_1 = -20*np.exp(-0.2*np.linalg.norm(x)/np.sqrt(x.size))\n"
        "    term_2 = -np.exp(np.mean(np.cos(2*np.pi*x)))\n    return term_1 + term_2 + 20 + np.e",
    ],
    griewank: [
        r"1 + sum(x^2)/4000 - \prod_{i=1}^{n} cos(x_i / sqrt(i))",
        r"f(x_1, \ldots, x_n) = 1+{\frac {1}{4000}}\sum _{i=1}^{n}x_{i}^{2}"
        r"-\prod _{i=1}^{n}\cos \left({\frac {x_{i}}{\sqrt {i}}}\right)",
        "1 + x @ x / 4000 - np.prod(np.cos(x / np.sqrt(np.arange(1, len(x) + 1))))",
    ],
    michalewicz: [
        r"-\sum_{i=1}^{n} sin(x_i) sin(i x_i^2 / pi)^20",
        r"-\sum_{i=1}^d \sin(x_i)\sin^{2m}\left(\frac{ix_i^2}{\pi}\right), m = 10",
    ],
    sphere: [
        r"\|x\|_2^2",
        "||x||^2",
        "np.dot(x, x)",
        "sum(x_i^2)",
        "sum(xi^2)",
        r"\sum_i x^2_i",
        r"\sum_{i=0}^{n-1} x_i^2",
        "Total[x^2]",
        "sum_(k=1)^n x_k^2",
        "x[0]**2 + sum(x[i]**2 for i in range(1, n))",
        "sum(x[i]**2 for i in range(1, n + 1))",
        r"\sum_{i=1}^n w_i^2 / 4 where w_i = 2 x_i",
        r"\frac{\sum_{i=1}^{n} 3x_i^2 - x_i^2}{2}",
    ],
    weighted_sphere: [
        "sum((i + 1) * t**2 for i, t in enumerate(x))",
        "sum(i * t**2 for i, t in enumerate(x, start=1))",
        "sum((1:numel(x)) .* x.^2)",
        "sum(seq_along(x) * x^2)",
        r"\sum_{i=1}^n \sum_{j=i}^n x_j^2",
    ],
}

FIXED_DIMENSION = [
    ("(cos 50x + sin 20x)^2", lambda x: (cos(50 * x) + sin(20 * x)) ** 2),
    ("10 sin(0.3x) sin(1.3x^2)", lambda x: 10 * sin(0.3 * x) * sin(1.3 * x**2)),
    ("x - ln |x|", lambda x: x - log(abs(x))),
    ("1/2 x", lambda x: x / 2),
    ("x(1 - x)^2", lambda x: x * (1 - x) ** 2),
    ("xsinx + sin x / x", lambda x: x * sin(x) + sin(x) / x),
    ("sin^2 x + tan^-1 x", lambda x: sin(x) ** 2 + np.arctan(x)),
    ("sin x e^-x", lambda x: sin(x) * exp(-x)),
    (r"\cos\frac{\pi}{2}x + \sqrt[3]{x} + \frac12", lambda x: cos(pi * x / 2) + np.cbrt(x) + 0.5),
    (r"\operatorname{sgn}(x) \lfloor x \rfloor", lambda x: np.sign(x) * np.floor(x)),
    ("Log[2, x^2] + log(x^2, 2) + log_2(x^2) + log2(x^2)", lambda x: 4 * np.log2(x**2)),
    ("-x % 3 + x // 2", lambda x: -x % 3 + x // 2),
    ("x => x % 1", lambda x: np.fmod(x, 1)),
    ("f(θ) = θ² + cos θ", lambda t: t**2 + cos(t)),
    ("y = 𝑥² + ½x", lambda x: x**2 + x / 2),
    ("g(t) = t^2\nf(x) = g(x + 1) + g(x)", lambda x: (x + 1) ** 2 + x**2),
    (r"\sum_{k=1}^{3} k \cos(kx)", lambda x: cos(x) + 2 * cos(2 * x) + 3 * cos(3 * x)),
    ("const f = (x) => x < 0 ? x * x : 3 * x;", kink),
    ("f[x_] := If[x < 0, x^2, 3 x]", kink),
    ("Piecewise[{{x^2, x < 0}, {3 x, x >= 0}}]", kink),
    ("ifelse(x < 0, x^2, 3*x)", kink),
    ("function(x) if (x < 0) x^2 else 3*x", kink),
    ("np.where((x > -9) & (x < 0), x**2, 3*x)", kink),
    ("x < -9 || x >= 0 ? 3*x : x*x", kink),
    ("def f(x):\n    if x < 0:\n        return x**2\n    return 3*x", kink),
    ("def f(x):\n  if x < 0:\n    y = x**2\n  else:\n    y = 3*x\n  return y", kink),
    ("x (x > 0)", lambda x: x * (x > 0)),
    ("(x^2 x > 0)", lambda x: float(x**3 > 0)),
    ("2x(1 - x) > -1", lambda x: float(2 * x * (1 - x) > -1)),
    ("sin x > 0 || 2 x < -1", lambda x: float(sin(x) > 0 or 2 * x < -1)),
    ("x^2 if 2 x < 0 else 3 x", kink),
    ("(x < 0).*x.^2 + (x >= 0).*3.*x", kink),
    (
        r"f(x)={\begin{cases}x^{2},&{\text{if }}-9\leq x<0\\3x,&{\text{otherwise}}.\end{cases}}",
        kink,
    ),
    ("||x| - |y|| + |x||y| - 2|y|", lambda x, y: abs(abs(x) - abs(y)) + abs(x * y) - 2 * abs(y)),
    ("min(x, y) + max([x, y, 1])", lambda x, y: min(x, y) + max(x, y, 1)),
    ("ArcTan[x, y]", lambda x, y: np.arctan2(y, x)),
    ("f(y, x) = x - 2y", lambda y, x: x - 2 * y),
    ("lambda rate, b: rate - 2*b", lambda x, y: x - 2 * y),
    ("def f(v):\n    x, y = v\n    return x - 2*y", lambda x, y: x - 2 * y),
    ("def f(p):\n    a, b = p[0], p[1]\n    return a - 2*b", lambda x, y: x - 2 * y),
    ("x0 - 2 x1", lambda x, y: x - 2 * y),
    ("f(x_{1}, x_{2}) = x_1x_2", lambda x, y: x * y),
    (
        r"{\displaystyle {\begin{aligned}f(x,y)=&\left[1+x\right]\\&\left[3+y\right]\\&{}-x"
        r"\end{aligned}}}",
        lambda x, y: (1 + x) * (3 + y) - x,
    ),
    (
        r"f(x,y)=-\left|\sin x\cos y\exp \left(\left|1-{\frac {\sqrt {x^{2}+y^{2}}}{\pi }}"
        r"\right|\right)\right|",
        lambda x, y: -abs(sin(x) * cos(y) * exp(abs(1 - np.hypot(x, y) / pi))),
    ),
    (
        r"-\left(y+47\right)\sin {\sqrt {\left|{\frac {x}{2}}+\left(y+47\right)\right|}}",
        lambda x, y: -(y + 47) * sin(sqrt(abs(x / 2 + y + 47))),
    ),
    ("xyz + z^2", lambda x, y, z: x * y * z + z**2),
    (r"\sum_{i=1}^{3} x_i", lambda x, y, z: x + y + z),
]


def assert_reads_back(text, dim):
    reading = read_formula(text, dim)
    again = read_formula(reading.text, dim)
    assert repr(again.expression) == repr(reading.expression)  # repr, since NaN != NaN
    assert (again.dim, again.any_dim) == (reading.dim, reading.any_dim)


@pytest.mark.parametrize(
    ("text", "expected"),
    [(text, expected) for expected, texts in ANY_DIMENSION.items() for text in texts],
)
def test_vector_forms(text, expected):
    assert read_formula(text).any_dim
    assert read_formula(text).dim == 2
    for dim in (2, 4):
        function = sa.formula(text, dim=dim)
        for point in POINTS[:, :dim]:
            assert function(list(point)) == pytest.approx(expected(point), rel=1e-9)
        assert_reads_back(text, dim)


@pytest.mark.parametrize(("text", "expected"), FIXED_DIMENSION)
def test_fixed_forms(text, expected):
    function = sa.formula(text)
    assert function.dim == expected.__code__.co_argcount
    assert not read_formula(text).any_dim
    for point in POINTS[:, : function.dim]:
        assert function(list(point)) == pytest.approx(expected(*point), rel=1e-9)
    assert_reads_back(text, None)


def test_dimension_and_axis_names():
    assert read_formula("3").dim == 1
    assert read_formula("y^2").axis_names == ("x", "y")
    assert read_formula("x^2", dim=3).axis_names == ("x", "y", "z")
    assert read_formula("x + y", dim=4).axis_names == ("x1", "x2", "x3", "x4")
    assert read_formula("f(u, v) = u").axis_names == ("u", "v")
    assert read_formula("sum(x) + x5").dim == 5


def test_typesetting_shows_what_was_understood():
    assert read_formula("1/2 x  # note").latex == r"\frac{1}{2} x"
    assert read_formula("sum(x**2)").latex == r"\sum_{i=1}^{n} x_{i}^{2}"
    assert read_formula("sum(x)^2").latex == r"\left(\sum_{i=1}^{n} x_{i}\right)^{2}"
    assert read_formula("x[0] - (x[1] - 1)").latex == r"x_{1} - \left(x_{2} - 1\right)"


def collected(name):
    path = Path(os.environ.get("ANNEAL_LAB_TEST_DATA", "")) / name
    if not path.exists():
        pytest.skip(f"ANNEAL_LAB_TEST_DATA does not name a folder with {name}")
    return map(json.loads, path.read_text(encoding="utf-8").splitlines())


def test_collected_course_formulas():
    for example in collected("inputs/formulas.jsonl"):
        try:
            function = sa.formula(example["text"], example["bounds"])
        except sa.InputError:
            assert example.get("may_refuse"), example["text"]
        else:
            assert function(example["at"]) == pytest.approx(example["value"]), example["text"]


def test_collected_examples():
    for example in collected("formulas.jsonl"):
        if "refuse" in example:
            with pytest.raises(sa.InputError):
                sa.formula(example["text"])
            continue
        function = sa.formula(example["text"])
        for x, y in POINTS[:, :2]:
            expected = eval(example["means"], vars(np) | {"x": x, "y": y})
            assert function([x, y][: function.dim]) == pytest.approx(expected), example["text"]
