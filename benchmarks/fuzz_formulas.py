"""Feed the formula reader damaged formulas. Only InputError may come out, and quickly.

python -m benchmarks.fuzz_formulas --seconds 60 --seed 1
"""

import argparse
import random
import re
import time

from sa_engine.core.errors import InputError
from sa_engine.formulas.reading import read_formula
from sa_engine.formulas.vocabulary import FUNCTIONS

FORMULAS = (
    "x^2 + 4 sin(2x) - |y - 1| + cos 2 pi x",
    r"f(\mathbf{x}) = A n + \sum_{i=1}^{n-1} \left[x_{i+1}^2 - \frac{A}{2}\right] where A = 10",
    r"\begin{cases} \sqrt[3]{x} & \text{if } x < 0 \\ \|x\|_2 & \text{otherwise} \end{cases}",
    "def f(x, a=2):\n  s = 0\n  for i, t in enumerate(x):\n    if t < 0:\n      s += i*t\n"
    "  return s + a*np.sum(x[1:] - x[:-1]**2)",
    "sum((b - a)**2 for a, b in zip(x, x[1:]) if a > 0) + x.dot(x) + x[-1]",
    "function y = f(x)\ns = 1;\nfor i = 1:numel(x)\ns = s * x(i);\nend\ny = s + sum(x(2:end));",
    "f <- function(x) { n <- length(x); if (n > 1) sum(x[-1] * (2:n)) else x[1] %% 2 }",
    "f[x_] := Sum[Log[2, x^i], {i, 1, 3}] + Piecewise[{{x, x < 0}, {1, x > 1}}]",
    "function f(x) { let s = 0; for (let i = 0; i < x.length; i++) s += x[i]; return s; }",
    "(x, y) => x < 0 || y < 0 ? Math.pow(x, 2) : y % 3",
    "g(t) = t! + ⌊t⌋\nf(x_1, x_2) = g(x₁²) − √(x₂) + Σᵢ wᵢ where w_i = x_i",
)
EXTRAS = ("0", "1e308", "0.5", "nan", "-", "...", '"', "\0", "\ud800", "٣", "()", "[]", "{}")


def pieces(text: str) -> list[str]:
    return re.findall(r"\\?[A-Za-z]+|\d+|.", text, re.DOTALL)


def damaged(rng: random.Random, stock: list[str]) -> str:
    parts = pieces(rng.choice(FORMULAS))
    for _ in range(rng.choice((1, 1, 2, 4))):
        start = rng.randrange(len(parts) + 1)
        replacement = rng.choices(stock, k=rng.choice((0, 1, 1, 2)))
        parts[start : start + rng.choice((0, 1, 1, 2, 8))] = replacement
    return "".join(parts)


def problem_with(text: str, dim: int | None) -> str | None:
    start = time.process_time()
    try:
        reading = read_formula(text, dim)
    except InputError as error:
        if error.position is None or not 0 <= error.position <= len(text):
            return "no position"
        return "slow" if time.process_time() - start > 1 else None
    except Exception as error:
        return repr(error)
    if "Coordinate" not in repr(reading.expression):
        return None  # a constant, such as len(x), has no vector to give its n a meaning
    try:
        again = read_formula(reading.text, reading.dim)
    except Exception as error:
        return f"{reading.text} does not read back: {error!r}"
    is_same = repr(again.expression) == repr(reading.expression)  # repr, since NaN != NaN
    return None if is_same else f"{reading.text} reads back differently"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    stock = [*pieces(" ".join(FORMULAS)), *EXTRAS * 5, *FUNCTIONS]
    deadline, tried, failed = time.monotonic() + options.seconds, 0, 0
    while time.monotonic() < deadline:
        text, dim = damaged(rng, stock), rng.choice((None, None, 1, 3))
        tried += 1
        if problem := problem_with(text, dim):
            failed += 1
            print(f"{problem}: {text!r}, dim={dim}")
    print(f"{tried:,} formulas, {failed} failures")
    raise SystemExit(bool(failed))


if __name__ == "__main__":
    main()
