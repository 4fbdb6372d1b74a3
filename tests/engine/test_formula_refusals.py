"""What cannot be read one way only is refused, with a place and a remedy."""

import math
import time

import pytest

import sa_engine as sa


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("  ", "for example"),
        ("x 2", "x^2"),
        ("(x + 1)2", "superscripts"),
        ("x2 + y", "not both"),
        ("x => x.reduce((s, t) => s + t, 0)", "for loop"),
        ("x2 + 3x", "not both"),
        ("1,5x", "0.5"),
        ("cos(1,5x)", "0.5"),
        ("coss(x)", "Did you mean cos"),
        ("a x^2", "where a = 2"),
        ("2 * (x - 1", "position 5 is not closed"),
        ("(x]", "does not match"),
        ("x + y = 2", "equation"),
        ("y = x + y", "equation"),
        ("x.imag", "Attributes"),
        ("__import__('os')", "Unknown name"),
        ("sin x/2", "brackets"),
        ("cos 2*x", "brackets"),
        ("sin x (1 + x)", "brackets"),
        ("sin2(x)", "sin(x)^2"),
        ("√2x", "brackets"),
        ("e^2x", "e^(2x)"),
        ("x^1/2", "x^(1/2)"),
        ("|2|x| - 1|", "abs("),
        ("log(2, x)", "base"),
        ("ln^-1 x", "1/ln"),
        (r"2\frac{1}{2}x", "mixed number"),
        ("x.^2.^3", "MATLAB"),
        ("sum(x[1:3])", "Python and R"),
        ("function(x) sum(x[1:n-1])", "1:(n-1)"),
        (r"\sum_{i=1}^n x_i^2 - x_i + 1", "brackets"),
        (r"\sum_{i=1}^n x_{i+1}", "out of range"),
        ("f(x) = x + y", "head"),
        ("x^2\ny^2", "second formula"),
        ("x^2 if x < 0", "both values"),
        ("def f(x):\n  s = 0\n  for t in x:\n    s = 2*s + t\n  return s", "loop"),
        ("sum(x^2) where n = 3", "dimension"),
        ("x101", "100"),
        ("1 + c(x - 1)^2", "Unknown name c"),
        ("n x^2", "where n = 3"),
        ("exp(-x^2/2s^2) where s = 3", "denominator"),
        ("2. x^2", "exercise's number"),
        ("sin(2x) (1.2)", "numbers the equation"),
        ("x^2 -5 <= x <= 5", "comma before a range"),
        ("x^2 x > 0", "position 5. Put a comma before a range"),
        ("x^2 -5 < x", "comma before a range"),
        ("1/x x ≠ 0", "comma before a range"),
        ("x^2 |x| < 1", "comma before a range"),
        ("f(x, y) = x^2 + y^2 x > 0, y > 0", "comma before a range"),
        ("min x y x + y <= 1", "comma before a range"),
        ("a x^2 where a = 2 x > 0", "comma before a range"),
        (r"\sum_{i=1}^n \ln(x_i) x_i \ge 1", "comma before a range"),
        ("x^2   x > 0", "where(x > 0, x^2, nan)"),
        ("min x^2 subject to x + y = 1", "penalty"),
        ("=EXP(-x^2)", "spreadsheet"),
        ("=LOG(x)", "LOG10"),
        ("=(B2 - 1)^2", "spreadsheet cell"),
        ("double f(double x) { return x; }", "C or Java"),
        ("f(v) = sum(abs.(v))", "Julia"),
        ("def f(x):\n  return x**2, 2*x", "one value"),
        ("def f(x):\n  return x**2\n  + 3*x", "starts with an operator"),
        ("def f(x):\n  return x*len([1, 2]*2)", "np.array"),
        ("def f(x):\n  return np.max(x, 0)", "axis"),
        ("function(x) sum(max(x, 0))", "maximum(x, 0)"),
        ("@(x) ~(x > 1)", "opposite comparison"),
        ("@(x) 0 < x < 1", "&&"),
    ],
)
def test_refusal_says_where_and_what_to_write(text, hint):
    with pytest.raises(sa.InputError) as refusal:
        sa.formula(text)
    assert hint in str(refusal.value)
    assert 0 <= refusal.value.position <= len(text)


@pytest.mark.parametrize("goal", ["min", "max"])
def test_a_constraint_is_answered_with_a_wall_that_reads(goal):
    with pytest.raises(sa.InputError, match="wall") as refusal:
        sa.formula(f"{goal} x + 2y subject to x + y <= 4, x, y >= 0")
    f = sa.formula(str(refusal.value).rpartition(": ")[2])
    assert (f.sign * f([1, 2]), f([3, 2]), f([-1, 2])) == (5, math.inf, math.inf)


def test_position_is_in_the_text_as_typed():
    text = r"$\mathrm{e}^{x} + x² + oops$"
    with pytest.raises(sa.InputError, match=f"position {text.index('oops') + 1}") as refusal:
        sa.formula(text)
    assert refusal.value.position == text.index("oops")


@pytest.mark.parametrize(("text", "dim"), [("x + z", 2), ("x3", 2), ("sum(x)", 0), ("sum(x)", 101)])
def test_dimension_must_fit(text, dim):
    with pytest.raises(sa.InputError, match="dim"):
        sa.formula(text, dim=dim)


OVERSIZED = {
    "tower": "9^9^9^9",
    "length": "x+" * 6000 + "x",
    "brackets": "(" * 4000 + "x" + ")" * 4000,
    "powers": "x^" * 4000 + "x",
    "quotients": "x/" * 4000 + "x",
    "terms": r"\sum_{i=1}^{10^{12}} x^i",
    "nested sums": r"\sum_{i=1}^{999} \sum_{j=1}^{999} i j x",
    "doubling": "a = x\n" + "a = a*a + a\n" * 200,
    "calls": "g0(t) = t\n" + "".join(f"g{k + 1}(t) = g{k}(g{k}(t))\n" for k in range(40)),
}


@pytest.mark.parametrize("name", OVERSIZED)
def test_oversized_formulas_are_refused_quickly(name):
    start = time.process_time()
    with pytest.raises(sa.InputError):
        sa.formula(OVERSIZED[name])
    assert time.process_time() - start < 1
