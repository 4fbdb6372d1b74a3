"""A typed formula's goal, range, names and known minimum reach the page."""

import numpy as np
import pytest

import sa_engine as sa
from sa_view.exports.steps import step_blocks
from sa_view.scenes.catalogue import view_for
from sa_view.settings.setups import setup_of
from sa_view.settings.values import Settings


def typed(text, **entered):
    return Settings({"landscape": "custom", "formula": text, **entered})


def outcome(text, **entered):
    return view_for("playground", typed(text, **entered)).scene.outcome


@pytest.mark.parametrize(
    ("text", "bounds", "maximise"),
    [
        (r"\max_x \; x \sin x, \quad 0 \le x \le 2\pi", [(0, 2 * np.pi)], True),
        ("minimise x^2 + y^2, y in [1, 2]", [(-10, 10), (1, 2)], False),
        ("sum(x^2), x in [-1, 3]^3", [(-1, 3)] * 3, False),
    ],
)
def test_a_goal_and_a_range_take_effect(text, bounds, maximise):
    for f in (setup_of(typed(text)).problem, sa.formula(text)):
        assert (list(f.bounds), f.maximise) == (bounds, maximise)


@pytest.mark.parametrize(
    ("text", "entered", "hint"),
    [
        ("x^2, -5 <= x <= 5", {"low": (-3.0,)}, "x from -5 to 5"),
        ("max x^2", {"maximise": False}, "Maximise is off"),
        ("min x^2", {"maximise": True}, "Maximise is on"),
    ],
)
def test_a_disagreement_with_what_was_entered_is_said(text, entered, hint):
    with pytest.raises(sa.InputError, match=hint):
        view_for("playground", typed(text, **entered))


@pytest.mark.parametrize("text", ["x^2 + 4 sin 2x", "x1^2 + x5^2", "x y, 0 < x < 3, 0 < y < 2"])
def test_steps_are_plain_and_named(text):
    proposal = setup_of(typed(text)).proposal
    assert proposal == sa.Gaussian(proposal.width)
    assert view_for("playground", typed(text)).facts.endswith(f"steps of {proposal.width:g}")


def test_results_are_fine_enough_to_hand_in():
    found = outcome("1000 + (x - 100.25)^2, 0 <= x <= 200")
    assert "at x = 100.2" in found.detail
    assert "f = 1000.12" in outcome("1000.125 + (x - 1)^2").detail
    values = dict(outcome("sum((x_i - i)^2)", dim=6).values)
    assert float(values["x6"]) == pytest.approx(6, abs=0.3)


@pytest.mark.parametrize(
    ("text", "minimum", "headline", "success"),
    [
        ("(x - 1)^2 + 3", 3.0, "It reached the known minimum", True),
        ("(x - 1)^2 + 3", 1.0, "It missed the global minimum", False),
        ("(x - 1)^2 + 3", 5.0, "It beat the known minimum", None),
        ("max 3 - (x - 1)^2", 3.0, "It reached the known maximum", True),
    ],
)
def test_a_known_minimum_judges_a_run(text, minimum, headline, success):
    found = outcome(text, minimum=minimum)
    assert (found.headline, found.success) == (headline, success)


def test_a_known_minimum_judges_a_comparison():
    rates = []
    for minimum in (3.0, 1.0):
        settings = typed("(x - 1)^2 + 3", minimum=minimum, experiment="many", runs=10, methods=2)
        rates.append(view_for("compare", settings).table[0]["success"])
    assert rates == [1, 0]


def test_own_names_are_on_axes_and_in_results_and_tables():
    settings = typed("f(mu, s) = (mu - 1)^2 + (s - 2)^2")
    view, setup = view_for("playground", settings), setup_of(settings)
    assert (view.scene.charts[0].x.title, view.scene.charts[0].y.title) == ("mu", "s")
    assert (
        settings.kind.equation(setup.problem).startswith(r"f(\mu, s)")
        and ", s = " in view.scene.outcome.detail
    )
    table = next(step_blocks(setup, 1, True, settings.kind.state_names(setup.problem)))
    assert b'"x_mu","x_s"' in table[:500]


@pytest.mark.parametrize(
    ("text", "entered", "label", "mean"),
    [
        ("f(y, x) = (x - 3)^2 + (y + 1)^2", {"g": "x"}, "Mean of x", 3),
        ("f(mu, s) = (mu - 1)^2 + (s - 2)^2", {"g": "s"}, "Mean of s", 2),
        ("f(mu, s) = (mu - 1)^2 + (s - 2)^2", {}, "Mean of mu", 1),
        ("x", {"view": "density", "density": "p(t) = t, 0 <= t <= 3"}, "Mean of t", 2),
    ],
)
def test_means_use_the_targets_own_names(text, entered, label, mean):
    view = view_for("sampling", typed(text, temperature=1.0, samples=2000, **entered))
    assert view.figures[-1].label == label
    assert f" {mean}. " in view.figures[-1].remark  # the exact mean
