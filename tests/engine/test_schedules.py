import math
from dataclasses import replace

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.runs.diagnosis import Symptom, diagnose
from sa_engine.runs.recording import Recording
from sa_engine.runs.single import set_up

BOWL = sa.landscape("sphere")


@pytest.mark.parametrize(
    ("cooling", "expected"),
    [
        ("geometric", [8, 4, 2, 1]),
        ("linear", [8, 6, 4, 2]),
        ("logarithmic", [8 / math.log(1 + t) for t in (1, 4, 7, 10)]),
        ("inverse", [8, 2, 8 / 7, 0.8]),
        ("constant", [8, 8, 8, 8]),
        ("reheating", [8, 4, 6, 3]),
    ],
)
def test_cooling_laws(cooling, expected):
    schedule = sa.Schedule(8, 0.5, 3, 1, 4, cooling, reheat_every=2, reheat_to=0.75)
    np.testing.assert_allclose(sa.run(BOWL, schedule).temperature, np.repeat(expected, 3))


def test_the_logarithmic_waiting_time_is_kept_as_a_logarithm():
    assert 10 ** sa.Schedule(1, 0.5, epochs=3).log10_steps_for_logarithmic() == pytest.approx(
        math.e**4 - 1
    )
    assert sa.Schedule().log10_steps_for_logarithmic() == pytest.approx(0.85**-49 / math.log(10))
    assert sa.Schedule(decay=0.1, epochs=5000).log10_steps_for_logarithmic() == math.inf


def test_each_stop_rule_says_that_it_fired():
    def stopped(**rule):
        return sa.run(
            BOWL, sa.Schedule(8, 0.5, 50, 1, 400, **rule), proposal=sa.Gaussian(0.3), seed=1
        )

    assert stopped().stop_reason == "epochs"
    cold = stopped(min_temperature=1)
    assert (cold.stop_reason, cold.temperature[-1], len(cold)) == ("min_temperature", 1, 200)
    reached = stopped(target=0.05)
    assert reached.stop_reason == "target"
    assert reached.best_energy[-1] <= 0.05 < reached.best_energy[-2]
    stale = stopped(patience=3)
    assert stale.stop_reason == "patience"
    assert stale.best_energy[-1] == stale.best_energy[-151] < stale.best_energy[-201]


@pytest.mark.parametrize("epochs", [4095, 4096, 4097, 8192])
def test_rules_fire_at_the_edges_of_a_block_of_epochs(epochs):
    long = sa.Schedule(1, 0.999, 1, 1, 20_000)
    for schedule, reason in [
        (replace(long, epochs=epochs), "epochs"),
        (replace(long, max_steps=epochs), "max_steps"),
        (replace(long, min_temperature=0.999 ** (epochs - 0.5)), "min_temperature"),
    ]:
        trace = sa.run(BOWL, schedule, seed=1)
        assert (len(trace), trace.stop_reason) == (epochs, reason)


def jump_sizes(trace):
    return np.abs(trace.proposed[1:, 0] - trace.x[:-1, 0])


def test_the_width_can_follow_the_temperature():
    trace = sa.run(
        BOWL,
        sa.Schedule(4, 0.25, 3000, 1, 3),
        proposal=sa.Uniform(1, scaling="temperature"),
        seed=1,
    )
    longest = [jump_sizes(trace)[trace.epoch[1:] == epoch].max() for epoch in range(3)]
    np.testing.assert_allclose(longest, [1, 0.5, 0.25], rtol=0.01)


@pytest.mark.parametrize("width", [1e-4, 1e3])
def test_an_adaptive_width_finds_a_middling_acceptance(width):
    trace = sa.run(
        BOWL,
        sa.Schedule(1, 1, 100, 1, 100),
        proposal=sa.Gaussian(width, scaling="adaptive"),
        seed=1,
    )
    assert 0.25 < trace.accepted[5000:].mean() < 0.35


def test_adaptation_ends_with_the_burn_in():
    proposal = sa.FixedStep(0.01, scaling="adaptive", adapt_until=500)
    sizes = jump_sizes(sa.run(BOWL, sa.Schedule(1, 1, 100, 1, 30), proposal=proposal, seed=1))
    assert np.ptp(sizes[500:]) < 1e-12 < np.ptp(sizes[:500])


@pytest.mark.parametrize(
    ("schedule", "width", "symptom"),
    [
        (sa.Schedule(10, 0.88, 40, 1.06), 0.15, None),
        (sa.Schedule(0.002, 0.88, 40, 1.06), 0.15, Symptom.FROZE_EARLY),
        (sa.Schedule(100, 0.99, 40, 1.06), 0.15, Symptom.STILL_HOT),
        (sa.Schedule(10, 0.88, 40, 1.06), 0.002, Symptom.TOO_NARROW),
        (sa.Schedule(10, 0.88, 40, 1.06), 10, Symptom.TOO_WIDE),
    ],
)
def test_the_diagnosis_names_what_was_done_wrong(schedule, width, symptom):
    setup = set_up(sa.landscape("ackley"), schedule, sa.Gaussian(width), None, None)
    found = [list(diagnose(Recording(setup, seed))) for seed in range(20)]
    assert found.count([symptom] if symptom else []) >= 18


def test_a_hot_start_is_not_called_cold_when_later_epochs_take_nearly_all_the_steps():
    textbook = sa.Schedule(epochs=1000, max_steps=500_000)
    setup = set_up(sa.landscape("rastrigin"), textbook, sa.Gaussian(0.25), None, None)
    assert "even at first" not in str(diagnose(Recording(setup, seed=1)))
