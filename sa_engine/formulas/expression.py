"""A formula as plain arithmetic on coordinates, with every sum and vector written out."""

from dataclasses import dataclass
from enum import IntEnum, auto


class Op(IntEnum):
    """Everything a formula can do. Results follow NumPy: undefined means NaN or infinity."""

    # Two or more arguments.
    ADD = auto()
    MULTIPLY = auto()
    MIN = auto()
    MAX = auto()
    # Two arguments. Comparisons and logic give 1 or 0.
    SUBTRACT = auto()
    DIVIDE = auto()
    POWER = auto()
    MOD = auto()  # takes the sign of the divisor, as in Python
    ATAN2 = auto()
    LESS = auto()
    LESS_EQUAL = auto()
    EQUAL = auto()
    NOT_EQUAL = auto()
    AND = auto()
    OR = auto()
    # Three arguments.
    WHERE = auto()  # condition, value if true, value if false
    MULTIPLY_ADD = auto()  # a * b + c; made by the compiler, never typed
    # One argument.
    NEGATE = auto()
    ABS = auto()
    SIGN = auto()
    FLOOR = auto()
    CEIL = auto()
    ROUND = auto()
    SQRT = auto()
    CBRT = auto()
    EXP = auto()
    LOG = auto()
    SIN = auto()
    COS = auto()
    TAN = auto()
    ASIN = auto()
    ACOS = auto()
    ATAN = auto()
    SINH = auto()
    COSH = auto()
    TANH = auto()
    ASINH = auto()
    ACOSH = auto()
    ATANH = auto()
    ERF = auto()
    GAMMA = auto()
    LOG_GAMMA = auto()


@dataclass(frozen=True, slots=True)
class Constant:
    value: float


@dataclass(frozen=True, slots=True)
class Coordinate:
    axis: int  # from 0


@dataclass(frozen=True, slots=True)
class Apply:
    op: Op
    arguments: tuple["Expression", ...]


Expression = Constant | Coordinate | Apply
