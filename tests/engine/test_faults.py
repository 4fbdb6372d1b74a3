"""Faults that other annealers have shipped, tried on every kind of problem."""

import math
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

import sa_engine as sa


def nudge(state, rng):
    state[0] += rng.gauss(0, 0.3)


def on_a_line(text, function, low, high):
    """The same function as a formula, a Python function, and a state with its own neighbours."""

    def energy(state):
        return function(state[0]) if low <= state[0] <= high else math.inf

    def bounded(x):
        return function(float(x[0]))

    bounded.bounds = (low, high)
    step = {"proposal": sa.Gaussian(0.3)}
    custom = sa.Custom(energy, nudge, lambda rng: [rng.uniform(low, high)], list.copy)
    return [(sa.formula(text, (low, high)), step), (bounded, step), (custom, {})]


def energy_of(problem, state):
    return problem.energy(state) if isinstance(problem, sa.Custom) else problem(state)


WAVY = on_a_line("x^2 + 4 sin(2x)", lambda x: x**2 + 4 * math.sin(2 * x), -10, 10)
CIRCLE = sa.make_cities("circle", 12)
every_kind = pytest.mark.parametrize(
    ("problem", "options"), [*WAVY, (CIRCLE, {})], ids=["formula", "function", "custom", "cities"]
)
SHORT = sa.Schedule(10, 0.8, 30, 1, 30)


@every_kind
@pytest.mark.parametrize("schedule", [sa.Schedule(1, 0.5, 2, 1, 1200), sa.Schedule(0, epochs=20)])
def test_zero_temperature_is_greedy_descent(problem, options, schedule):
    trace = sa.run(problem, schedule, seed=1, **options)
    frozen = trace.temperature == 0
    assert frozen.sum() > 100
    assert (np.diff(trace.energy[frozen]) <= 0).all()
    assert set(trace.alpha[frozen]) <= {0, 1}


@pytest.mark.parametrize(
    ("problem", "options"),
    on_a_line("x^2", lambda x: x**2, -200, 200)
    + on_a_line("1.79e308 if x > 99.9 else -x", lambda x: 1.79e308 if x > 99.9 else -x, -200, 200),
)
def test_huge_exponents_do_not_overflow(problem, options):
    trace = sa.run(problem, sa.FixedTemperature(500, 1e-6), start=[100.0], seed=1, **options)
    assert ((trace.alpha >= 0) & (trace.alpha <= 1)).all()
    assert trace.energy[-1] < trace.start_energy


def test_huge_tours_do_not_overflow():
    cities = sa.Cities(CIRCLE.points * 1e140)
    assert sa.run(cities, sa.FixedTemperature(5000, 1e-200), seed=1).energy[-1] == pytest.approx(
        CIRCLE.optimum * 1e140
    )


@pytest.mark.parametrize(
    ("problem", "options"),
    on_a_line("sqrt(x)", lambda x: math.sqrt(x) if x >= 0 else math.nan, -1, 1)
    + on_a_line("ln(max(x, 0))", lambda x: math.log(x) if x > 0 else -math.inf, -1, 1),
)
def test_undefined_points_are_rejected_and_counted(problem, options):
    trace = sa.run(problem, SHORT, seed=2, **options)
    undefined = np.isnan(trace.proposed_energy)
    assert undefined.sum() == trace.result.undefined > 0
    assert not trace.accepted[undefined].any()
    assert np.isfinite(trace.best_energy).all()
    with pytest.raises(sa.InputError, match="undefined at the start"):
        sa.run(problem, SHORT, start=[-0.5], **options)


def test_a_function_undefined_everywhere_is_an_error_not_a_hang():
    for runner in (sa.run, sa.run_many):
        with pytest.raises(sa.InputError, match="every start"):
            runner(sa.formula("sqrt(x)", (-2, -1)), SHORT)


@pytest.mark.parametrize(
    ("problem", "options", "start"),
    [(*kind, [0.0]) for kind in on_a_line("x^2", lambda x: x**2, -5, 5)]
    + [(CIRCLE, {}, list(range(12)))],
)
def test_a_start_at_the_optimum_stays_the_best(problem, options, start):
    trace = sa.run(problem, SHORT, start=start, seed=1, **options)
    assert list(trace.best_x[-1]) == start
    assert trace.alpha[0] == pytest.approx(
        math.exp((trace.start_energy - trace.proposed_energy[0]) / 10)
    )


@every_kind
def test_the_best_is_the_lowest_visited(problem, options):
    trace = sa.run(problem, sa.FixedTemperature(2000, 1e4), seed=1, **options)
    lowest = np.minimum.accumulate(np.minimum(trace.energy, trace.start_energy))
    np.testing.assert_array_equal(trace.best_energy, lowest)
    assert energy_of(problem, trace.best_x[-1]) == lowest[-1] < trace.energy[-1]


def test_shifting_the_energy_leaves_the_path_alone():
    lowered = on_a_line(
        "x^2 + 4 sin(2x) - 1000", lambda x: x**2 + 4 * math.sin(2 * x) - 1000, -10, 10
    )
    table = np.rint(CIRCLE.distances.matrix)
    tours = [
        (sa.Cities(CIRCLE.points, sa.Metric.MATRIX, matrix=table + extra), {})
        for extra in (0, 1000)
    ]
    for (one, options), (other, _) in [*zip(WAVY, lowered, strict=True), tours]:
        paths = [sa.run(problem, SHORT, seed=1, **options).x.tolist() for problem in (one, other)]
        assert paths[0] == paths[1]


def test_nothing_is_evaluated_outside_the_box():
    def strict(x):
        assert 3 <= x <= 6
        return (x - 2) ** 2

    for problem, options in on_a_line("(x - 2)^2", strict, 3, 6):
        trace = sa.run(problem, replace(SHORT, length=200), seed=1, **options)
        assert 3 <= trace.best_x[-1][0] < 3.01


@pytest.mark.parametrize(
    ("problem", "options"),
    [*on_a_line("7", lambda x: 7, -1, 1), (sa.Cities(np.ones((5, 2))), {})],
)
def test_a_constant_function_runs(problem, options):
    schedule = sa.suggest_schedule(problem, steps=500)
    assert 0 < schedule.t0 < math.inf
    assert np.ptp(sa.run(problem, schedule, seed=1, **options).energy) == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [("epochs", 0), ("epochs", 2.5), ("decay", 0), ("decay", -1), ("decay", 1.5), ("t0", -1)]
    + [
        ("length", 0),
        ("cooling", "fast"),
        ("max_steps", 0),
        ("min_temperature", 1e6),
        ("t0", "hot"),
    ]
    + [(name, math.nan) for name in ("t0", "decay", "length", "growth", "epochs", "target")],
)
def test_a_bad_schedule_names_the_setting(name, value):
    with pytest.raises(sa.InputError, match=name):
        sa.Schedule(**{name: value})


@pytest.mark.parametrize(
    ("name", "attempt"),
    [
        ("bounds", lambda: sa.formula("x", (2, 2))),
        ("bounds", lambda: sa.formula("x", (0, math.nan))),
        ("bounds", lambda: sa.formula("x + y + z", [(0, 1), (0, 1)])),
        ("bounds", lambda: sa.run(abs, SHORT, bounds=(3, 1))),
        ("bounds", lambda: sa.run(abs, SHORT)),
        ("width", lambda: sa.Gaussian(0)),
        ("width", lambda: sa.Cauchy(math.nan)),
        ("seed", lambda: sa.run(CIRCLE, SHORT, seed=-1)),
        ("start", lambda: sa.run(CIRCLE, SHORT, start=[0, 1])),
        ("start", lambda: sa.run(WAVY[0][0], SHORT, start=[11])),
        ("start", lambda: sa.anneal(WAVY[0][0], SHORT, start=[math.nan])),
        ("proposal", lambda: sa.run(CIRCLE, SHORT, proposal=sa.Gaussian(1))),
        ("runs", lambda: sa.run_many(CIRCLE, SHORT, runs=0)),
        ("dim", lambda: sa.landscape("ackley", 101)),
        ("dim", lambda: sa.landscape("easom", 3)),
        ("no landscape", lambda: sa.landscape("akley")),
    ],
)
def test_other_bad_input_names_its_cause(name, attempt):
    with pytest.raises(sa.InputError, match=name):
        attempt()


@every_kind
def test_no_schedule_divides_by_zero(problem, options):
    constant = sa.run(problem, replace(SHORT, decay=1), seed=1, **options)
    assert set(constant.temperature) == {10}
    logarithmic = sa.run(problem, replace(SHORT, cooling="logarithmic"), seed=1, **options)
    assert logarithmic.temperature[0] == pytest.approx(10 / math.log(2))


def test_seed_zero_gives_the_same_run_in_another_process():
    program = """
import sa_engine as sa
custom = sa.Custom(abs, lambda x, rng: x + rng.gauss(0, 1), 5.0)
def ends():
    runs = [sa.run(each, seed=0) for each in (sa.landscape("ackley"), sa.make_cities(), custom)]
    runs.append(sa.run(lambda x: x[0] ** 2, bounds=(-1, 1), seed=0))
    return [trace.energy.sum().hex() for trace in runs]
"""
    here = {}
    exec(program, here)
    there = subprocess.check_output([sys.executable, "-c", program + "print(ends())"], text=True)
    assert there.strip() == str(here["ends"]())


@every_kind
def test_a_spent_budget_says_so(problem, options):
    trace = sa.run(problem, replace(SHORT, max_steps=77), seed=1, **options)
    assert (len(trace), trace.stop_reason) == (77, "max_steps")
    assert "budget ran out" in repr(trace)
