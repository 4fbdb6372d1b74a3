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
