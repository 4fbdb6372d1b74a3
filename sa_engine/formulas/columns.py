"""A formula at many points at once.

The registers become a table, with a column for each point. An instruction is then one loop along
a row, which the processor runs on several points at a time. The arithmetic is that of `calculate`,
so the results are those of one point at a time, bit for bit.
"""

import numpy as np

from sa_engine.core.compiled import aligned_zeros, inline, kernel, unsigned
from sa_engine.formulas.evaluator import Program, calculate
from sa_engine.formulas.expression import Op
from sa_engine.formulas.trigonometry import is_moderate, shifted_sine

MOST_COLUMNS = 128
STRIDE = 32  # the numbers that one turn of a vector loop takes; shorter rows get no such loop
_CACHED_BYTES = 2**19  # a table this small stays in the processor's cache
_MOST_BYTES = 2**23


def column_count(program: Program) -> int:
    """How many points to take at once. A long formula has room for fewer."""
    column_bytes = program.initial_registers.nbytes // 2
    strides = max(1, _CACHED_BYTES // (STRIDE * column_bytes))
    return min(strides * STRIDE, MOST_COLUMNS, max(4, _MOST_BYTES // column_bytes))


def new_columns(program: Program, most_points: int = MOST_COLUMNS) -> np.ndarray:
    """A table for `evaluate_columns`, with a row for each register and a column for each point."""
    registers = program.initial_registers[: len(program.initial_registers) // 2]
    columns = aligned_zeros(len(registers), min(most_points, column_count(program)))
    columns[:] = registers[:, None]
    return columns


@kernel
def evaluate_columns(program: Program, columns: np.ndarray, span: int, values: np.ndarray) -> None:
    """Fill `values` with the formula at as many columns, whose first rows hold the coordinates.

    `span` is the number of coordinates, for the whole formula. It can also be the one axis that has
    changed since the table was last evaluated.
    """
    code, count = program.code, unsigned(len(values))
    for row in range(program.spans[span, 0], program.spans[span, 1]):
        _calculate_row(
            code[row, 0],
            columns[_row_of(code[row, 1], columns)],
            columns[_row_of(code[row, 2], columns)],
            columns[_row_of(code[row, 3], columns)],
            columns[_row_of(code[row, 4], columns)],
            count,
        )
    result = _row_of(program.spans[span, 2], columns)
    for column in range(count):
        values[column] = columns[result, column]


@inline
def _row_of(register: int, columns: np.ndarray) -> int:
    """A program has a current and a trial copy of each register. They share a row of the table."""
    return unsigned(register if register < len(columns) else register - len(columns))


@inline
def _calculate_row(
    op: int, out: np.ndarray, a: np.ndarray, b: np.ndarray, c: np.ndarray, count: int
) -> None:
    """Naming an operation here gives it a loop of its own, with no choice left inside."""
    if op == Op.MULTIPLY_ADD.value:
        _loop(Op.MULTIPLY_ADD.value, out, a, b, c, count)
    elif op == Op.MULTIPLY.value:
        _loop(Op.MULTIPLY.value, out, a, b, c, count)
    elif op == Op.ADD.value:
        _loop(Op.ADD.value, out, a, b, c, count)
    elif (op == Op.COS.value or op == Op.SIN.value) and _all_moderate(a, b, count):
        for column in range(count):
            out[column] = shifted_sine(a[column] * b[column], int(op == Op.COS.value), True)
    elif op == Op.DIVIDE.value:
        _loop(Op.DIVIDE.value, out, a, b, c, count)
    elif op == Op.SQRT.value:
        _loop(Op.SQRT.value, out, a, b, c, count)
    elif op == Op.ABS.value:
        _loop(Op.ABS.value, out, a, b, c, count)
    elif op == Op.NEGATE.value:
        _loop(Op.NEGATE.value, out, a, b, c, count)
    elif op == Op.EXP.value:
        _loop(Op.EXP.value, out, a, b, c, count)
    else:
        _loop(op, out, a, b, c, count)


@inline
def _loop(
    op: int, out: np.ndarray, a: np.ndarray, b: np.ndarray, c: np.ndarray, count: int
) -> None:
    for column in range(count):
        out[column] = calculate(op, a[column], b[column], c[column])


@inline
def _all_moderate(a: np.ndarray, b: np.ndarray, count: int) -> bool:
    moderate = True
    for column in range(count):
        moderate &= is_moderate(a[column] * b[column])
    return moderate


@kernel
def evaluate_points(
    program: Program, columns: np.ndarray, points: np.ndarray, values: np.ndarray, halt: np.ndarray
) -> None:
    """Fill `values` with the formula at each row of `points`, a table at a time."""
    first = 0
    while first < len(points) and not halt[0]:
        count = min(columns.shape[1], len(points) - first)
        for axis in range(points.shape[1]):
            for column in range(count):
                columns[axis, column] = points[unsigned(first + column), axis]
        evaluate_columns(program, columns, points.shape[1], values[first : first + count])
        first += count
