"""A formula at many points at once gives what it gives at one point at a time, bit for bit."""

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.formulas.columns import evaluate_points, new_columns
from sa_engine.formulas.evaluator import Program, calculate_once
from sa_engine.formulas.expression import Op

AWKWARD = [0.0, -0.0, 1.0, -1.0, 0.5, 2e6, -1e300, 5e-324, np.inf, -np.inf, np.nan]


def one_instruction(op):
    code = np.array([[op, 7, 4, 5, 6]], np.uint32)
    return Program(code, np.array([[0, 1, 7]] * 4, np.uint32), np.zeros(8))


@pytest.mark.parametrize("op", sorted(set(Op) - {Op.SUBTRACT}), ids=lambda op: op.name)
def test_each_operation_is_the_same_in_a_table_as_alone(op):
    rng = np.random.default_rng(1)
    points = np.vstack([rng.normal(0, 3, (300, 3)), rng.choice(AWKWARD, (301, 3))])
    program, values = one_instruction(op), np.empty(len(points))
    evaluate_points(program, new_columns(program), points, values, np.zeros(1, np.bool_))
    alone = np.array([calculate_once(int(op), *point) for point in points])
    np.testing.assert_array_equal(values, alone)
    assert (np.signbit(values) == np.signbit(alone))[~np.isnan(alone)].all()


@pytest.mark.parametrize(
    "text", ["3", "y", "sum(x^2 - 10 cos(2 pi x))", r"\sum_{k=1}^{3000} sin(k x) y", "sqrt(x) + y"]
)
def test_a_grid_has_the_energies_that_a_run_finds(text):
    f = sa.formula(text, dim=2)
    trace = sa.run(f, sa.FixedTemperature(301), proposal=sa.Gaussian(1, one_at_a_time=True), seed=1)
    np.testing.assert_array_equal(f.energies(trace.x), trace.energy)
    assert f.energies(np.empty((0, 2))).shape == (0,)
