"""Suggested settings, judged by the runs that they give."""

import numpy as np
import pytest

import sa_engine as sa


@pytest.mark.parametrize("penalty", ["1e6", "1e9", "1e300"])
@pytest.mark.parametrize(
    "text",
    [
        "where(sum(x) > 0, PENALTY, sum((x + 1)^2))",  # over half of the box
        "where(sum(x) > -25, PENALTY, sum((x + 5)^2))",  # over 96%
        "sum((x + 1)^2) + PENALTY max(0, sum(x^2) - 16)",  # over 99.97%, but with a slope
        "sum((x + 1)^2) + PENALTY (x1 > 0) + 1e5 (x2 > 0) + 1e5 (x3 > 0)",
    ],
)
def test_a_penalty_does_not_set_the_temperatures(text, penalty):
    f = sa.formula(text.replace("PENALTY", penalty), dim=6)
    schedule = sa.suggest_schedule(f, 20_000)
    assert 1 < schedule.t0 < 1000
    assert np.median(sa.run_many(f, schedule, runs=9, seed=1).best_energy) < 0.01


def test_nor_does_it_for_a_python_state():
    def energy(n):
        return n / 10 if n < 12 else 1e9 * n

    problem = sa.Custom(energy, lambda n, rng: rng.randrange(100), 50)
    assert 0.05 < sa.suggest_schedule(problem).t0 < 2


@pytest.mark.parametrize(
    ("text", "bounds", "minimum", "within"),
    [
        ("x^4/2 + x^3/6 - 5x^2 + 20", (-4, 4), 5.471293, 0.001),
        ("x^2 + 4 sin 2x", (-10, 10), -3.451845, 0.001),
        ("cos x + cos(sqrt(2) x) + cos(sqrt(3) x)", (0, 50), -2.612588, 0.001),
        ("exp(-(x-1)^2) sin 8x", (-2, 4), -0.872871, 0.001),
        ("-(cos 50x + sin 20x)^2", (0, 1), -3.832544, 0.001),
        ("20 + x^2 + y^2 - 10 cos(2 pi x) - 10 cos(2 pi y)", (-5.12, 5.12), 0, 0.5),
        ("(x^2 + y - 11)^2 + (x + y^2 - 7)^2", (-5, 5), 0, 0.05),
    ],
)
def test_fixed_steps_solve_textbook_cases_as_acceptance_falls(text, bounds, minimum, within):
    f = sa.formula(text, bounds)
    schedule, proposal = sa.suggest_fixed_steps(f)
    assert type(proposal) is sa.Gaussian and proposal.scaling == "fixed"
    assert not proposal.one_at_a_time and schedule.total_steps <= 12_000
    runs = sa.run_many(f, schedule, proposal=proposal, runs=30, seed=1)
    assert np.mean(runs.best_energy < minimum + within) >= 0.9
    accepted = sa.run(f, schedule, proposal=proposal, seed=1).accepted
    assert accepted[:1000].mean() > 0.4 and accepted[-1000:].mean() < 0.15
