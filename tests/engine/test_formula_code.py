"""Generated Python functions are read as Python itself runs them."""

import random

import numpy as np
import pytest

import sa_engine as sa

# Most of these mean something else in typed maths.
LOCALS = ["x", "y", "z", "x0", "x1", "x2", "x3", "X", "xy", "n", "d", "dim", "e", "pi", "Pi", "inf"]
LOCALS += ["i", "k", "a", "c", "end", "sin", "exp", "gamma", "total", "mean"]
POINT = [0.7, -1.3, 2.1]


class Writer:
    """Writes one function, keeping track of which names hold numbers."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.numbers, self.lines = [], []
        self.vector = self.rng.choice(["x", "v", "X", "y", "theta", None])

    def fresh(self, count=1):
        return self.rng.sample([name for name in LOCALS if name != self.vector], count)

    def value(self, depth=2):
        choice, v = self.rng.choice, self.vector
        if depth == 0:
            leaves = ["2", "0.5", "np.pi", "np.e", *self.numbers * 2]
            if v:
                leaves += [f"{v}[{choice([0, 1, 2, -1])}]"] * 4
                leaves += [f"len({v})", f"np.sum({v}**2)", f"sum(t * t for t in {v}[1:])"]
            return choice(leaves)
        a, b, c = (self.value(self.rng.randrange(depth)) for _ in range(3))
        forms = [f"({a} + {b})", f"({a} - {b})", f"{a} * {b}", f"np.cos({a})", f"(-({a})**2)"]
        return choice([*forms, f"max({a}, {b})", f"({a} if {b} > 0.3 else {c})"])

    def assign(self, names, text):
        self.lines.append(f"{', '.join(names)} = {text}")
        self.numbers += names

    def statement(self):
        rng, v = self.rng, self.vector
        kind = rng.choice(["assign", "assign", "swap", "unpack", "update", "if", "loop", "helper"])
        old = rng.choice(self.numbers) if self.numbers else None
        if kind == "swap":
            self.assign(self.fresh(2), f"{self.value(1)}, {self.value(1)}")
        elif kind == "unpack" and v:
            self.assign(self.fresh(3), v)
        elif kind == "update" and old:
            self.lines.append(f"{old} {rng.choice('+-*')}= {self.value()}")
        elif kind == "if" and old:
            action = rng.choice([f"{old} =", "return"])
            self.lines += [f"if {self.value(1)} > 0.6:", f"    {action} {self.value()}"]
        elif kind == "loop":
            total, counter = self.fresh(2)
            before = self.numbers = [name for name in self.numbers if name not in (total, counter)]
            self.numbers = [*before, counter]
            source = rng.choice(["range(1, 4)", *([v, f"range(len({v}))"] if v else [])])
            step = f"    {total} {rng.choice('+-*')}= {self.value(1)}"
            self.lines += [f"{total} = 1", f"for {counter} in {source}:", step]
            self.numbers = [*before, total]
        elif kind == "helper":
            helper, (argument,) = f"g{len(self.lines)}", self.fresh()
            self.lines += [f"def {helper}({argument}):", f"    return {argument} - {self.value(1)}"]
            self.assign(self.fresh(), f"{helper}({self.value(1)})")
        else:
            self.assign(self.fresh(), self.value())

    def function(self):
        """The text, and the arguments that Python calls it with."""
        *variables, extra = self.fresh(4)
        head, arguments = [self.vector], [np.array(POINT)]
        if not self.vector:
            head, arguments, self.numbers = variables, list(POINT), list(variables)
        kind = self.rng.choice(["none", "default", "unused"])
        if kind == "default":
            head, self.numbers = [*head, f"{extra}=1.5"], [*self.numbers, extra]
        elif kind == "unused" and self.vector:
            head, arguments = [*head, "unused"], [*arguments, None]
        for _ in range(self.rng.randrange(6)):
            self.statement()
        first = f"{self.vector}[0]" if self.vector else "0"  # which shows that indices start at 0
        self.lines.append(f"return {self.value(3)} + {first}")
        return "\n    ".join([f"def f({', '.join(head)}):", *self.lines]), arguments


@pytest.mark.parametrize("batch", range(3))
def test_generated_python_means_what_python_says(batch):
    for seed in range(100 * batch, 100 * batch + 100):
        text, arguments = Writer(seed).function()
        namespace = {"np": np}
        exec(text, namespace)
        expected = namespace["f"](*arguments)
        f = sa.formula(text, dim=3)
        assert f(POINT) == pytest.approx(expected, rel=1e-9, abs=1e-12), text
        assert sa.formula(f.reading.text, dim=3)(POINT) == pytest.approx(expected), text


@pytest.mark.parametrize("body", ["a = 2\n    return a(x)", "return x(1 - x)"])
def test_brackets_in_code_never_imply_a_product(body):
    with pytest.raises(sa.InputError):
        sa.formula(f"def f(x):\n    {body}")


def function_of(body):
    helper = "def g(v):\n    v *= 2\n    return v\n" if "g(" in body else ""
    return f"{helper}def f(x):\n    " + body.replace("; ", "\n    ")


@pytest.mark.parametrize(
    "body",
    [
        "y = x; y += 1; return sum(x*y)",
        "y = x; x += 1; return sum(x*y)",
        "y = x[1:]; y *= 2; return sum(x)",
        "y = x[1:]; x *= 2; return sum(y)",
        "y = np.asarray(x, dtype=float); y -= 1; return x[0]*y[0]",
        "a = x**2; b = a; b /= 2; return sum(a*b)",
        "a = np.array([1.0, 2.0, 3.0]); b = np.asarray(a); b += x; return sum(a*b)",
        "y = x if x[0] > 0 else -x; y += 1; return sum(x*y)",
        "y = x; if x[0] > 0: y += 1; return sum(x*y)",
        "y = x; for i in range(3): y += i; return sum(x*y)",
        "s = 0; for i in range(3):;     s += sum(x);     y = x;     y += 1; return s",
        "return sum(x + g(x))",
    ],
)
def test_an_update_that_changes_another_name_is_refused(body):
    with pytest.raises(sa.InputError, match=r"in place.*\.copy\(\)"):
        sa.formula(function_of(body), dim=3)


def test_an_update_that_changes_another_name_is_refused_without_a_head():
    with pytest.raises(sa.InputError, match="shares an array with y"):
        sa.formula("y = x; y += 1; return sum(x*y)")


@pytest.mark.parametrize(
    "body",
    [
        "y = x.copy(); y += 1; return sum(x*y)",
        "y = np.array(x[1:]); y += 1; return sum(x[1:]*y)",
        "y = x; y = y + 1; return sum(x*y)",
        "y = np.where(x > 0, x, 0); y += 1; return sum(x*y)",
        "y = np.asarray(x); n = len(x); y -= 1; return sum(y**2)/n",
        "total = x[0]; first = total; total += x[1]; return first*total",
        "if x[0] > 0: x += 1; else: x -= 1; return sum(x**2)",
        "return sum(x + g(x - 1))",
        "a = 2; h = lambda t, a=a: a*t; a = 3; return h(x[0])",
        "k = 1 - 2; return sum(i*x[0] for i in range(3, 0, k))",
        "return sum(np.sum(x[:-i]) + 10*np.sum(x[-i:]) + 100*x[-i] for i in range(3))",
        "return np.sum(x[:-0]) + x[1]",
        "k = -1; return np.sum(np.arange(0, 3, -k)*x)",
        "return np.prod(np.array([t for t in x])*2) + np.prod(np.asarray(list(x)[1:]) + 1)",
    ],
)
def test_copies_defaults_and_steps_follow_python(body):
    text, namespace = function_of(body), {"np": np}
    exec(text, namespace)
    assert sa.formula(text, dim=3)(POINT) == pytest.approx(namespace["f"](np.array(POINT)))


def test_a_single_number_is_never_updated_in_place():
    text = function_of("total = x; total += g(x); return total*x")
    assert sa.formula(text)([3]) == 27


@pytest.mark.parametrize(
    "items", ["[t for t in x]*2", "[t for t in x] + [5]", "list(x) + list(x)", "list(x)[1:]*2"]
)
def test_a_python_list_is_not_taken_for_an_array(items):
    with pytest.raises(sa.InputError, match="join or repeat"):
        sa.formula(f"lambda x: np.prod({items})")


def test_a_slice_that_turns_out_to_count_from_the_end_is_refused():
    with pytest.raises(sa.InputError, match="end of a slice is below 0"):
        sa.formula("lambda x: sum(np.sum(x[:i-1]) for i in range(3))", dim=3)
