"""A formula's own names are found, kept, and can be given by the caller."""

import math

import pytest

import sa_engine as sa
from sa_engine.formulas.reading import free_names


@pytest.mark.parametrize(
    ("text", "names", "value"),
    [
        ("a exp(-b x) + c", "a b x c", 2 * math.exp(-12) + 5),
        ("b1*(1-exp(-b2*x))", "b1 b2 x", 2 * (1 - math.exp(-12))),
        ("y = ax + b", "a x b", 10),
        ("Vmax x/(Km + x)", "Vmax x Km", 6 / 7),
        ("L/(1 + exp(-k(x - x0)))", "L k x x0", 2 / (1 + math.exp(3))),
        ("k x^n", "k x n", 162),
        ("d x + e", "d x e", 10),
        ("d e^x", "d x", 2 * math.exp(3)),
        ("def f(x, a, b):\n    return a * x - b", "a x b", 2),
        ("T_k = 5/k", "k", 2.5),
    ],
)
def test_free_names_become_the_coordinates(text, names, value):
    names = tuple(names.split())
    assert set(free_names(text)) == set(names)
    assert sa.formula(text, names=names)([2, 3, 4, 5][: len(names)]) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("f(y, x) = x - y", ("y", "x")),
        ("f(mu, s) = mu/s", ("mu", "s")),
        ("def f(p):\n    mu, s = p\n    return mu / s", ("mu", "s")),
        ("def f(w):\n    return w[0] + w[1]", ("w1", "w2")),
    ],
)
def test_own_names_are_kept(text, names):
    assert sa.formula(text).reading.axis_names == names


def test_given_names_set_the_order():
    assert sa.formula("x - 2y", names=("y", "x"))([1, 10]) == 8
    assert sa.formula("s", names=("mu", "s"))([1, 10]) == 10


@pytest.mark.parametrize("text", ["a sinn(x)", "y = a + b*sigmoide(c x)", "Vmax(x)/(K + x)"])
def test_an_unknown_function_is_not_taken_for_a_parameter(text):
    with pytest.raises(sa.InputError, match=r"no function \w+; it is used at position"):
        free_names(text)


def test_a_name_before_a_bracket_can_still_be_a_parameter():
    text = "amp (1 - x) + tau(x - x0) + k1(x - 1) + top*(x + 1)"
    assert free_names(text) == ("amp", "x", "tau", "x0", "k1", "top")
