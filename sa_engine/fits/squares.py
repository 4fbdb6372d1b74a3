"""The energy of a fit, compiled: the sum of its squared residuals."""

import math
from typing import NamedTuple

import numpy as np

from sa_engine.core.compiled import kernel, unsigned
from sa_engine.formulas.columns import evaluate_columns, new_columns
from sa_engine.formulas.evaluator import Program


class SumOfSquares(NamedTuple):
    """Takes the place of a formula's `Program` in the walker for a point in a box."""

    model: Program  # of the parameters, then x
    x: np.ndarray
    y: np.ndarray
    initial_registers: np.ndarray  # the current parameters, then the trial ones
    # Room to work on one block of rows, so each thread needs its own.
    columns: np.ndarray
    predicted: np.ndarray
    sums: np.ndarray

    def evaluate_trial(self, registers: np.ndarray, span: int) -> float:
        return sum_of_squares(self, registers[len(registers) // 2 :])

    def adopt_trial(self, registers: np.ndarray, span: int) -> None:
        """Every parameter bears on every row, so there is no working worth keeping."""


def new_sum_of_squares(model: Program, x: np.ndarray, y: np.ndarray, count: int) -> SumOfSquares:
    """For a model of `count` parameters."""
    columns = new_columns(model, len(x))
    predicted, sums = np.empty((2, columns.shape[1]))
    return SumOfSquares(model, x, y, np.zeros(2 * count), columns, predicted, sums)


@kernel
def sum_of_squares(squares: SumOfSquares, parameters: np.ndarray) -> float:
    columns, predicted, sums = squares.columns, squares.predicted, squares.sums
    block, x_axis = len(sums), len(parameters)
    for axis in range(x_axis):
        for column in range(block):
            columns[axis, column] = parameters[axis]
    for column in range(block):
        sums[column] = 0.0  # one for each column, so that the processor can add several at once
    for first in range(0, len(squares.x), block):
        x, y = squares.x[first : first + block], squares.y[first : first + block]
        for column in range(unsigned(len(x))):
            columns[x_axis, column] = x[column]
        # After the first block, only the instructions that depend on x are run again.
        span = x_axis if first else x_axis + 1
        evaluate_columns(squares.model, columns, span, predicted[: len(x)])
        for column in range(unsigned(len(x))):
            sums[column] += (y[column] - predicted[column]) ** 2
        if not math.isfinite(sums[0]):
            break
    total = 0.0
    for column in range(block):
        total += sums[column]
    return total
