"""Turns an expression into a list of instructions on numbered registers.

Nothing is executed or compiled per formula. Besides the whole program there is a short one per
axis, with only the instructions that a move along that axis affects.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sa_engine.formulas.evaluator import Program, calculate_once
from sa_engine.formulas.expression import Apply, Constant, Coordinate, Expression, Op

_LARGEST_MULTIPLIED_POWER = 64
_SCALING_OPS = (Op.COS, Op.SIN, Op.SQRT, Op.EXP)  # the evaluator takes these of a * b

_ARITHMETIC = (Op.MULTIPLY_ADD, Op.MULTIPLY, Op.ADD, Op.ABS, Op.NEGATE)
_SLOW_OPS = (Op.POWER, Op.MOD, Op.CBRT, Op.TAN, Op.ASIN, Op.ACOS, Op.ATAN, Op.ATAN2, Op.SINH,
             Op.COSH, Op.TANH, Op.ASINH, Op.ACOSH, Op.ATANH, Op.ERF, Op.GAMMA,
             Op.LOG_GAMMA)  # fmt: skip
_OP_COSTS = np.full(max(Op) + 1, 0.15)
_OP_COSTS[list(_ARITHMETIC)] = 0.05
_OP_COSTS[list(_SLOW_OPS)] = 0.6
# In a table of many points, for each of them. EXP, LOG and the slow ones are still library calls.
_COLUMN_COSTS = np.full(max(Op) + 1, 0.04)
_COLUMN_COSTS[list(_ARITHMETIC)] = 0.003
_COLUMN_COSTS[[Op.COS, Op.SIN, Op.DIVIDE, Op.SQRT]] = 0.022
_COLUMN_COSTS[[Op.EXP, Op.LOG]] = 0.1
_COLUMN_COSTS[list(_SLOW_OPS)] = 0.5
LOOP_COST = 0.1  # of beginning a loop along a row, which its points share


def compile_program(expression: Expression, dim: int) -> Program:
    builder = _Builder(dim)
    return builder.finish(builder.build(expression))


def span_costs(program: Program) -> np.ndarray:
    """How long each of the program's spans takes, with 1 for a step on a simple 2-D landscape."""
    running_total = np.append(0, _OP_COSTS[program.code[:, 0]].cumsum())
    return running_total[program.spans[:, 1]] - running_total[program.spans[:, 0]]


def column_cost(program: Program, points: int) -> float:
    """The same for the whole formula at one point, in a table of that many."""
    first, end, _ = program.spans[-1]
    return float((_COLUMN_COSTS[program.code[first:end, 0]] + LOOP_COST / points).sum())


class _Term(NamedTuple):
    factor: float
    register: int


class _Builder:
    """Registers 0 to dim - 1 hold the point. Each later one holds a constant or one result."""

    def __init__(self, dim: int) -> None:
        self.dim = dim
        self.values = [0.0] * dim
        self.axes_used = [1 << axis for axis in range(dim)]  # a bit for each axis; 0 if constant
        self.code: list[tuple[int, ...]] = []
        self.known: dict[object, int] = {}  # so that repeated parts are worked out once
        self.built: dict[int, int] = {}

    def constant(self, value: float) -> int:
        key = float(value).hex()
        if key not in self.known:
            self.known[key] = self._new_register(value, 0)
        return self.known[key]

    def _new_register(self, value: float, axes_used: int) -> int:
        self.values.append(value)
        self.axes_used.append(axes_used)
        return len(self.values) - 1

    def emit(self, op: Op, *operands: int) -> int:
        a, b, c = (*operands, operands[0], operands[0])[:3]
        axes_used = self.axes_used[a] | self.axes_used[b] | self.axes_used[c]
        if not axes_used:
            values = self.values
            return self.constant(calculate_once(int(op), values[a], values[b], values[c]))
        key = (op, a, b, c)
        if key not in self.known:
            self.known[key] = self._new_register(0.0, axes_used)
            self.code.append((op, self.known[key], a, b, c))
        return self.known[key]

    def build(self, node: Expression) -> int:
        if isinstance(node, Constant):
            return self.constant(node.value)
        if isinstance(node, Coordinate):
            return node.axis
        if id(node) not in self.built:
            self.built[id(node)] = self._build_operation(node)
        return self.built[id(node)]

    def _build_operation(self, node: Apply) -> int:
        if node.op in (Op.ADD, Op.SUBTRACT):
            return self._sum(list(self._terms(node)))
        if node.op == Op.MULTIPLY:
            return self._scaled(self._product(node))
        if node.op in _SCALING_OPS:
            factor, register = self._as_term(node.arguments[0], rounding_is_harmless=True)
            return self.emit(node.op, register, self.constant(factor))
        operands = [self.build(argument) for argument in node.arguments]
        if node.op in (Op.MIN, Op.MAX):
            return self._balanced(node.op, operands)
        if node.op == Op.POWER:
            return self._power(*operands)
        return self.emit(node.op, *operands)

    def _terms(self, node: Apply) -> Iterator[_Term]:
        for place, argument in enumerate(node.arguments):
            sign = -1.0 if node.op == Op.SUBTRACT and place else 1.0
            factor, register = self._as_term(argument)
            yield _Term(sign * factor, register)

    def _as_term(self, node: Expression, rounding_is_harmless: bool = False) -> _Term:
        """Split off a constant factor, which the next instruction can apply for free."""
        match node:
            case Apply(Op.MULTIPLY):
                return self._product(node)
            case Apply(Op.NEGATE, (argument,)):
                factor, register = self._as_term(argument, rounding_is_harmless)
                return _Term(-factor, register)
            case Apply(Op.DIVIDE, (top, Constant(bottom))) if (
                rounding_is_harmless and abs(bottom) >= 1
            ):
                factor, register = self._as_term(top)
                return _Term(factor / bottom, register)
        return _Term(1.0, self.build(node))

    def _product(self, node: Apply) -> _Term:
        operands = [self.build(argument) for argument in node.arguments]
        factor = math.prod(self.values[r] for r in operands if not self.axes_used[r])
        varying = [r for r in operands if self.axes_used[r]] or [self.constant(1.0)]
        return _Term(factor, self._balanced(Op.MULTIPLY, varying))

    def _scaled(self, term: _Term) -> int:
        if term.factor == 1:
            return term.register
        return self.emit(Op.MULTIPLY, self.constant(term.factor), term.register)

    def _sum(self, terms: list[_Term]) -> int:
        by_axes = defaultdict(list)
        for term in terms:
            by_axes[self.axes_used[term.register]].append(term)
        if len(terms) <= 3:  # too short to gain from regrouping: keep the order as typed
            return self._chain(terms)
        return self._balanced(Op.ADD, [self._chain(group) for group in by_axes.values()])

    def _chain(self, terms: list[_Term]) -> int:
        total = self._scaled(terms[0])
        for factor, register in terms[1:]:
            total = self.emit(Op.MULTIPLY_ADD, self.constant(factor), register, total)
        return total

    def _balanced(self, op: Op, operands: list[int]) -> int:
        """A tree, so that one changed operand costs log2(n) steps and no running sum drifts."""
        if len(operands) == 1:
            return operands[0]
        middle = len(operands) // 2
        return self.emit(
            op, self._balanced(op, operands[:middle]), self._balanced(op, operands[middle:])
        )

    def _power(self, base: int, exponent: int) -> int:
        if not self.axes_used[base] and self.values[base] == math.e:
            return self.emit(Op.EXP, exponent, self.constant(1.0))
        power = self.values[exponent]
        if self.axes_used[exponent] or power not in range(1, _LARGEST_MULTIPLIED_POWER + 1):
            return self.emit(Op.POWER, base, exponent)
        return self._balanced(Op.MULTIPLY, [base] * int(power))

    def finish(self, result: int) -> Program:
        """Lay out the programs. Each writes to the trial copy of a register, `size` further on."""
        size = len(self.values)
        code = np.array(self.code, np.int64).reshape(-1, 5)
        as_bytes = b"".join(axes.to_bytes(self.dim // 8 + 1, "little") for axes in self.axes_used)
        uses_axis = np.unpackbits(
            np.frombuffer(as_bytes, np.uint8).reshape(size, -1), axis=1, bitorder="little"
        ).view(np.bool_)
        pieces: list[np.ndarray] = []

        def add_piece(changes: np.ndarray) -> tuple[int, int, int]:
            changes[: self.dim] = True  # the trial point is always complete
            piece = code[changes[code[:, 1]]]
            piece[:, 1:] += size * changes[piece[:, 1:]]
            start = sum(map(len, pieces))
            pieces.append(piece)
            return start, start + len(piece), result + size * int(changes[result])

        whole = add_piece(uses_axis.max(axis=1))
        spans = []
        for axis in range(self.dim):
            changes = uses_axis[:, axis].copy()
            worth_own_piece = changes[code[:, 1]].sum() < 0.9 * len(code)
            spans.append(add_piece(changes) if worth_own_piece else whole)
        return Program(
            code=np.concatenate(pieces).astype(np.uint32),
            spans=np.array([*spans, whole], np.uint32),
            initial_registers=np.array(self.values * 2),
        )
