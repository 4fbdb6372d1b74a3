"""What each instruction does, and a formula at one point. `columns` takes many at once."""

import math
from typing import NamedTuple

import numpy as np

from sa_engine.core.compiled import inline, kernel, method, unsigned
from sa_engine.formulas.expression import Op
from sa_engine.formulas.trigonometry import cos, sin


class Program(NamedTuple):
    code: np.ndarray  # a row per instruction: operation, output register, three operands
    spans: np.ndarray  # first row, end row, result register: per axis, then for the whole
    initial_registers: np.ndarray  # the current point's, then the trial point's


@inline
def calculate(op: int, a: float, b: float, c: float) -> float:
    if op == Op.MULTIPLY_ADD.value:
        return a * b + c
    if op == Op.MULTIPLY.value:
        return a * b
    if op == Op.ADD.value:
        return a + b
    if op == Op.COS.value:
        return cos(a * b)
    if op == Op.SIN.value:
        return sin(a * b)
    if op == Op.DIVIDE.value:
        return a / b
    if op == Op.SQRT.value:
        return np.sqrt(a * b)
    if op == Op.ABS.value:
        return abs(a)
    if op == Op.NEGATE.value:
        return -a
    if op == Op.EXP.value:
        return np.exp(a * b)
    return _calculate_rare(unsigned(op), a, b, c)  # one type of op, so one compile


@kernel  # kept apart, so that the loop above stays small
def _calculate_rare(op: int, a: float, b: float, c: float) -> float:
    match op:
        case Op.POWER.value:
            return np.power(a, b)
        case Op.LOG.value:
            return np.log(a)
        case Op.MIN.value:
            return np.minimum(a, b)
        case Op.MAX.value:
            return np.maximum(a, b)
        case Op.MOD.value:
            return np.mod(a, b)
        case Op.WHERE.value:
            return b if a != 0 else c
        case Op.LESS.value:
            return 1.0 if a < b else 0.0
        case Op.LESS_EQUAL.value:
            return 1.0 if a <= b else 0.0
        case Op.EQUAL.value:
            return 1.0 if a == b else 0.0
        case Op.NOT_EQUAL.value:
            return 1.0 if a != b else 0.0
        case Op.AND.value:
            return 1.0 if a != 0 and b != 0 else 0.0
        case Op.OR.value:
            return 1.0 if a != 0 or b != 0 else 0.0
        case Op.SIGN.value:
            return np.sign(a)
        case Op.FLOOR.value:
            return np.floor(a)
        case Op.CEIL.value:
            return np.ceil(a)
        case Op.ROUND.value:
            return np.rint(a)
        case Op.CBRT.value:
            return np.cbrt(a)
        case Op.TAN.value:
            return np.tan(a)
        case Op.ASIN.value:
            return np.arcsin(a)
        case Op.ACOS.value:
            return np.arccos(a)
        case Op.ATAN.value:
            return np.arctan(a)
        case Op.ATAN2.value:
            return np.arctan2(a, b)
        case Op.SINH.value:
            return np.sinh(a)
        case Op.COSH.value:
            return np.cosh(a)
        case Op.TANH.value:
            return np.tanh(a)
        case Op.ASINH.value:
            return np.arcsinh(a)
        case Op.ACOSH.value:
            return np.arccosh(a)
        case Op.ATANH.value:
            return np.arctanh(a)
        case Op.ERF.value:
            return math.erf(a)
        case Op.GAMMA.value:
            return math.gamma(a)
        case Op.LOG_GAMMA.value:
            return math.lgamma(a)
    return math.nan


calculate_once = kernel(calculate)


@method
def evaluate_trial(program: Program, registers: np.ndarray, span: int) -> float:
    """The value at the trial point, by the instructions of one axis or of the whole."""
    code = program.code
    for row in range(program.spans[span, 0], program.spans[span, 1]):
        registers[code[row, 1]] = calculate(
            code[row, 0], registers[code[row, 2]], registers[code[row, 3]], registers[code[row, 4]]
        )
    return registers[program.spans[span, 2]]


@method
def adopt_trial(program: Program, registers: np.ndarray, span: int) -> None:
    """Make the results of `evaluate_trial` the current point's."""
    size = unsigned(len(registers) // 2)
    for row in range(program.spans[span, 0], program.spans[span, 1]):
        output = program.code[row, 1]
        registers[output - size] = registers[output]
