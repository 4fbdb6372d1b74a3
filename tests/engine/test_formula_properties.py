"""Random trees survive printing and parsing, and agree with NumPy."""

import random

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.formulas.reading import read_formula
from sa_engine.formulas.spelling import spell
from sa_engine.formulas.tree import Node, call, combine, number

NAMES = ("x", "y", "z")
POINT = (0.7, -1.3, 2.1)
FUNCTIONS = {"sin": np.sin, "cos": np.cos, "tanh": np.tanh, "abs": np.abs, "atan": np.arctan}


def random_tree(rng, depth):
    """A tree and its value at POINT, worked out by NumPy alone."""
    if depth == 0:
        axis, value = rng.randrange(3), rng.choice([1, 2, 0.25, 3.5, 1e-5])
        return rng.choice([(Node("axis", axis), POINT[axis]), (number(value), value)])
    (left, a), (right, b), (third, c) = (random_tree(rng, rng.randrange(depth)) for _ in range(3))
    name, exponent = rng.choice(list(FUNCTIONS)), rng.randrange(1, 4)
    is_less = combine("compare", left, right, value="<")
    return rng.choice(
        [
            (combine("add", left, right, third, value="+-+"), a - b + c),
            (combine("add", left, right, value="+-"), a - b),
            (combine("multiply", left, right), a * b),
            (combine("divide", left, right), np.divide(a, b) if b else np.nan),
            (combine("negate", left), -a),
            (combine("power", left, number(exponent)), np.power(a, exponent)),
            (combine("where", is_less, third, left), c if a < b else a),
            (call("max", left, right), np.maximum(a, b)),
            (call(name, left), FUNCTIONS[name](a)),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_random_trees(seed):
    rng = random.Random(seed)
    for _ in range(100):
        tree, expected = random_tree(rng, 5)
        if not np.isfinite(expected):
            continue
        text = spell(tree, NAMES)
        reading = read_formula(text, dim=3)
        assert read_formula(reading.text, dim=3) == reading, text
        for spelling in (text, reading.latex):
            value = sa.formula(spelling, dim=3)(list(POINT))
            assert value == pytest.approx(expected, rel=1e-6, abs=1e-9), spelling
