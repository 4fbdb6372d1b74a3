"""A first guess at each parameter's range, from its units.

In a exp(-b x), the whole has the units of y and the exponent has none. So a is about as large as
y, and b is about one over the span of x.
"""

import math
from collections.abc import Sequence

import numpy as np

from sa_engine.formulas.expression import Apply, Constant, Coordinate, Expression, Op

_SAME_UNITS = (Op.ADD, Op.SUBTRACT, Op.MIN, Op.MAX, Op.MOD, Op.NEGATE, Op.ABS)
_COMPARISONS = (Op.LESS, Op.LESS_EQUAL, Op.EQUAL, Op.NOT_EQUAL, Op.ATAN2)
_ROOTS = {Op.SQRT: 1 / 2, Op.CBRT: 1 / 3}
_MOST_CYCLES = 30  # of a wave, across the data


class _Units:
    """Units are powers of each parameter's units, then of x's. Each rule is a product that is 1."""

    def __init__(self, count: int) -> None:
        self.axes = np.eye(count + 1)
        self.rules: list[np.ndarray] = []
        self.places: set[int] = set()  # parameters that stand for a value of x, as m does in x - m
        self.in_waves: dict[int, float] = {}  # with the number that multiplies each, such as 2π
        self.decays: set[int] = set()  # rates that were typed with a minus, as in exp(-b x)
        self.known: dict[int, np.ndarray | None] = {}

    def of(self, node: Expression) -> np.ndarray | None:
        """None for a number, which in a sum may stand for any units."""
        if isinstance(node, Constant):
            return None
        if isinstance(node, Coordinate):
            return self.axes[node.axis]
        if id(node) not in self.known:
            self.known[id(node)] = self._of_operation(node)
        return self.known[id(node)]

    def _of_operation(self, node: Apply) -> np.ndarray | None:
        op, arguments, pure = node.op, node.arguments, np.zeros(len(self.axes))
        parts = list(map(self.of, arguments))
        factors = [pure if part is None else part for part in parts]
        if op == Op.MULTIPLY:
            return sum(factors, pure)
        if op == Op.DIVIDE:
            return factors[0] - factors[1]
        if op in _ROOTS:
            return _ROOTS[op] * factors[0]
        if op == Op.POWER and isinstance(arguments[1], Constant):
            return np.clip(np.nan_to_num(arguments[1].value), -20, 20) * factors[0]
        if op == Op.WHERE:
            return self._alike(parts[1:])
        axes = {argument.axis for argument in arguments if isinstance(argument, Coordinate)}
        if op in (Op.SUBTRACT, *_COMPARISONS) and len(self.axes) - 1 in axes:
            self.places |= axes
        if op in _SAME_UNITS:
            # The 1 of 1 + b x has no units, but the 20 of x - 20 has those of x.
            return self._alike(parts if axes else factors)
        if op in _COMPARISONS:
            self._alike(parts)
            return pure
        if op in (Op.SIN, Op.COS):
            self.in_waves |= dict.fromkeys(np.flatnonzero(factors[0]).tolist(), _factor(node))
        if op == Op.EXP and _is_negated_product(arguments[0]):
            self.decays |= set(np.flatnonzero(factors[0]).tolist())
        self.rules += factors[op in (Op.POWER, Op.LOG) :]  # x^b and log x are let off
        return pure

    def _alike(self, parts: Sequence[np.ndarray | None]) -> np.ndarray | None:
        units = [part for part in parts if part is not None]
        self.rules += [other - units[0] for other in units[1:]]
        return units[0] if units else None


def _factor(node: Expression) -> float:
    """The number that multiplies the first product in a wave's angle."""
    if not isinstance(node, Apply):
        return 1.0
    if node.op != Op.MULTIPLY:
        return next((_factor(part) for part in node.arguments if isinstance(part, Apply)), 1.0)
    numbers = (abs(part.value) for part in node.arguments if isinstance(part, Constant))
    return math.prod(numbers) or 1.0


def _is_negated_product(node: Expression) -> bool:
    def factors(part: Expression) -> list[Expression]:
        if isinstance(part, Apply) and part.op in (Op.MULTIPLY, Op.NEGATE):
            sign = Constant(-1.0 if part.op == Op.NEGATE else 1.0)
            return [sign, *(factor for inner in part.arguments for factor in factors(inner))]
        return [part]

    parts = factors(node)
    number = math.prod(part.value for part in parts if isinstance(part, Constant))
    return number < 0 and not any(isinstance(part, Apply) for part in parts)


def _offsets(node: Expression) -> set[int]:
    """The axes that are simply added to the rest."""
    if isinstance(node, Apply) and node.op in (Op.ADD, Op.SUBTRACT):
        added = node.arguments if node.op == Op.ADD else node.arguments[:1]
        return set().union(*map(_offsets, added))
    return {node.axis} if isinstance(node, Coordinate) else set()


def guess_ranges(
    model: Expression, count: int, x: np.ndarray, y: np.ndarray
) -> list[tuple[float, float]]:
    """Round, generous ranges for a model of `count` parameters and then x."""
    units = _Units(count)
    whole = units.of(model)
    rules = np.array([*units.rules, np.zeros(count + 1) if whole is None else whole])
    wanted = np.column_stack([-rules[:, -1], np.arange(len(rules)) == len(rules) - 1])
    powers = np.linalg.lstsq(rules[:, :-1], wanted)[0].round(3)  # of x and y, for each parameter

    farthest = float(np.abs(x).max()) or 1.0
    span, offsets = float(np.ptp(x)) or farthest, _offsets(model) - {count}
    # An offset takes up the level of y, and leaves the other parameters only its variation.
    height = float(np.ptp(y) if offsets else 0) or float(np.abs(y).max()) or 1.0
    # Far from x = 0, a line's intercept is much larger than any y. A wave is only as high as y.
    room = 2 if units.in_waves else 10 * farthest / span

    def guess(axis: int, of_x: float, of_y: float) -> tuple[float, float]:
        if (of_x, of_y) == (1, 0):  # a place, or else a width, a period or a decay time
            if axis in units.places:
                return x.min() - span / 4, x.max() + span / 4
            return 0, 2 * span
        if (of_x, of_y) == (-1, 0) and axis in units.in_waves:
            cycles = min(_MOST_CYCLES, len(np.unique(x)) / 3)  # faster waves would alias
            return 0, 2 * math.pi * cycles / span / units.in_waves[axis]
        if (of_x, of_y) == (-1, 0) and axis in units.decays:
            return 0, 40 / span
        if axis in offsets:
            return y.min() - room * height, y.max() + room * height
        size = (room if of_y else 20) * np.float64(height) ** of_y * np.float64(span) ** of_x
        return (-7, 7) if (of_x, of_y) == (0, 0) else (-size, size)

    with np.errstate(all="ignore"):
        return [_round_outwards(*guess(axis, *pair)) for axis, pair in enumerate(powers)]


def _round_outwards(low: float, high: float) -> tuple[float, float]:
    if not 1e-100 < high - low < 1e100:
        return -10.0, 10.0
    digits = -math.floor(math.log10((high - low) / 3))
    unit = 10.0**-digits
    ends = math.floor(low / unit) * unit, math.ceil(high / unit) * unit
    return round(ends[0], digits) + 0.0, round(ends[1], digits)
