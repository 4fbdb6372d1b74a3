"""Writes a formula's tree out for one dimension, as plain arithmetic on coordinates."""

import math
import operator
from collections.abc import Callable, Sequence
from itertools import accumulate

from sa_engine.core.errors import InputError
from sa_engine.formulas.expression import Apply, Constant, Coordinate, Expression, Op
from sa_engine.formulas.limits import MAX_DEPTH, MAX_DIM, MAX_WRITTEN_OUT, TOO_DEEP, refusal
from sa_engine.formulas.scope import CountsFromZero
from sa_engine.formulas.tree import Node
from sa_engine.formulas.vocabulary import BINARY, EXTREMES, UNARY

# Known numbers stay floats, so that indices and the limits of sums can be worked out.
Scalar = float | Coordinate | Apply
Value = Scalar | list[Scalar]

_CONSTANTS = {"pi": math.pi, "e": math.e, "nan": math.nan, "inf": math.inf}
_OPS = UNARY | BINARY | EXTREMES
_OPS |= {"negate": Op.NEGATE, "divide": Op.DIVIDE, "power": Op.POWER, "multiply": Op.MULTIPLY}
_OPS |= {"<": Op.LESS, "<=": Op.LESS_EQUAL, "==": Op.EQUAL, "!=": Op.NOT_EQUAL}
_OPS |= {"and": Op.AND, "or": Op.OR}
_FOLDS: dict[Op, Callable[..., float]] = {
    Op.ADD: lambda *terms: sum(terms),
    Op.MULTIPLY: lambda *factors: math.prod(factors),
    Op.SUBTRACT: operator.sub,
    Op.NEGATE: operator.neg,
    Op.DIVIDE: operator.truediv,
    Op.POWER: math.pow,
    Op.MOD: operator.mod,
    Op.FLOOR: math.floor,
    Op.CEIL: math.ceil,
    Op.ABS: abs,
    Op.SIGN: lambda value: value and value / abs(value),
    Op.MIN: lambda *values: math.nan if any(map(math.isnan, values)) else min(values),
    Op.MAX: lambda *values: math.nan if any(map(math.isnan, values)) else max(values),
    Op.LESS: operator.lt,
    Op.LESS_EQUAL: operator.le,
    Op.EQUAL: operator.eq,
    Op.NOT_EQUAL: operator.ne,
    Op.AND: lambda left, right: bool(left and right),
    Op.OR: lambda left, right: bool(left or right),
}


def expand(tree: Node, dim: int, point_is_vector: bool) -> tuple[Expression, int]:
    """The expression, and the number of axes up to the highest that it uses."""
    value = _Expander(dim, point_is_vector).value(tree)
    if isinstance(value, list):
        advice = "Add it up with sum(...). Use x alone or x1, x2, ..., not both; x^2 is a power."
        raise refusal("The result is a vector and not one number; see", tree.position, advice)
    expression = _expression(value)
    return expression, _check_size(expression)


def _too_large(position: int) -> InputError:
    advice = f"The limit is {MAX_WRITTEN_OUT:,} parts: use fewer terms or dimensions."
    return refusal("The formula is too large once written out; see", position, advice)


def _check_size(expression: Expression) -> int:
    """Shared parts count each time they are used. Returns the number of axes."""
    level, size, axes = [expression], 0, 0
    for _ in range(2 * MAX_DEPTH):
        below: list[Expression] = []
        for part in level:
            if isinstance(part, Apply):
                below += part.arguments
                if size + len(below) > MAX_WRITTEN_OUT:
                    raise _too_large(0)
            elif isinstance(part, Coordinate) and part.axis >= axes:
                axes = part.axis + 1
        if not below:
            return axes
        level, size = below, size + len(below)
    raise refusal(TOO_DEEP, 0)


def _expression(value: Scalar) -> Expression:
    return Constant(value) if isinstance(value, float) else value


class _Expander:
    def __init__(self, dim: int, point_is_vector: bool) -> None:
        self.dim = dim
        self.coordinates: list[Scalar] = [Coordinate(axis) for axis in range(dim)]
        self.point: Value = self.coordinates if point_is_vector else Coordinate(0)
        self.counters: dict[str, Scalar] = {}
        self.work = 0
        self.position = 0
        self.letters_in: dict[int, list[str]] = {}
        self.remembered: dict[tuple[object, ...], Value] = {}

    def spend(self, amount: float) -> None:
        if not self.work + amount <= MAX_WRITTEN_OUT:
            raise _too_large(self.position)
        self.work += int(amount)

    def value(self, node: Node) -> Value:
        kind = node.kind
        self.work += 1
        if kind == "number":
            return float(node.value)
        if kind == "counter":
            return self.counters[node.value]
        if kind == "element":
            return self.element(node)
        if not node.children:
            return self.leaf(node)
        if kind in ("loop", "reduce"):
            return self.remember(node)
        if kind == "where":
            return self.choice(node)
        parts = [self.value(child) for child in node.children]
        self.position = node.position
        if kind == "add":
            return self.add(node.value, parts)
        if kind == "list":
            return [self.scalar(part) for part in parts]
        if kind == "range":
            return self.range(parts, is_slice=node.value == "slice")
        name = node.value or kind
        if name == "log":
            return self.apply(Op.DIVIDE, [self.apply(Op.LOG, [part]) for part in parts])
        if name == "choose":
            return self.binomial(*parts)
        if name in (">", ">="):
            return self.apply(_OPS[name.replace(">", "<")], parts[::-1])
        return self.apply(_OPS[name], parts)

    def leaf(self, node: Node) -> Value:
        match node.kind:
            case "point":
                return self.point
            case "axis":
                return Coordinate(node.value)
            case "dimension":
                return float(self.dim)
            case "constant":
                return _CONSTANTS[node.value]
        raise refusal("Cannot read the loop", node.position)

    def remember(self, node: Node) -> Value:
        """Write a vector or a sum out once, however often an enclosing sum comes back to it."""
        if id(node) not in self.letters_in:
            self.spend(node.size)
            letters = {part.value for part in node.walk() if part.kind == "counter"}
            self.letters_in[id(node)] = sorted(letters)
        key = (id(node), *map(self.counters.get, self.letters_in[id(node)]))
        if key not in self.remembered:
            write_out = {"loop": self.loop, "reduce": self.reduce}.get(node.kind, self.value)
            self.remembered[key] = write_out(node)
        return self.remembered[key]

    def scalar(self, value: Value) -> Scalar:
        if isinstance(value, list):
            advice = "Matrices are not read. Use x alone or x1, x2, ..., not both."
            raise refusal("A vector stands where a number is needed", self.position, advice)
        return value

    def apply(self, op: Op, parts: Sequence[Value]) -> Value:
        """Apply an operation, element by element if any part is a vector."""
        if list not in map(type, parts):
            return self.apply_once(op, parts)  # type: ignore[arg-type]
        lengths = sorted({len(part) for part in parts if isinstance(part, list)})
        if len(lengths) > 1 and self.dim == lengths[0] == 1:  # the mu of sum((data - mu)^2)
            return self.apply(op, [p[0] if isinstance(p, list) and not p[1:] else p for p in parts])
        if len(lengths) > 1:
            problem = f"Vectors of lengths {lengths[0]} and {lengths[-1]} are combined"
            advice = "Check the slices, and Dimensions: it is 1 if the variable is one number."
            raise refusal(problem, self.position, advice)
        self.spend(lengths[0] * len(parts))
        columns = [part if isinstance(part, list) else [part] * lengths[0] for part in parts]
        return [self.apply_once(op, row) for row in zip(*columns, strict=True)]

    def apply_once(self, op: Op, parts: Sequence[Scalar]) -> Scalar:
        is_chain = op is Op.ADD or op is Op.MULTIPLY
        arguments: list[Expression] = []
        is_known = True
        for part in parts:
            if isinstance(part, float):
                arguments.append(Constant(part))
                continue
            is_known = False
            if is_chain and isinstance(part, Apply) and part.op is op:
                self.spend(len(part.arguments) // 8)
                arguments += part.arguments
            else:
                arguments.append(part)
        if is_known and op in _FOLDS:
            try:
                return float(_FOLDS[op](*parts))
            except OverflowError:
                advice = "The largest is about 1e308."
                raise refusal("A number grows too large", self.position, advice) from None
            except (ValueError, ZeroDivisionError):
                pass  # the evaluator gives NaN or infinity
        return Apply(op, tuple(arguments))

    def add(self, signs: str, terms: list[Value]) -> Value:
        if signs == "+-":
            return self.apply(Op.SUBTRACT, terms)
        signed = zip(signs, terms, strict=True)
        terms = [term if sign == "+" else self.apply(Op.NEGATE, [term]) for sign, term in signed]
        return self.apply(Op.ADD, terms)

    def binomial(self, total: Value, chosen: Value) -> Value:
        """By logarithms, which do not overflow. It is 0 beyond the ends of a whole `total`."""
        parts = total, chosen, self.apply(Op.SUBTRACT, [total, chosen])
        logs = [self.apply(Op.LOG_GAMMA, [self.apply(Op.ADD, [part, 1.0])]) for part in parts]
        is_inside = self.apply(Op.LESS, [-1.0, self.apply(Op.MIN, parts)])
        whole = self.apply(Op.FLOOR, [self.apply(Op.ABS, [total])])
        outside = self.apply(Op.WHERE, [self.apply(Op.EQUAL, [total, whole]), 0.0, math.nan])
        inside = self.apply(Op.EXP, [self.add("+--", logs)])
        return self.apply(Op.WHERE, [is_inside, inside, outside])

    def choice(self, node: Node) -> Value:
        condition = self.value(node.children[0])
        if isinstance(condition, float):  # the other branch may index out of range
            return self.value(node.children[1 if condition else 2])
        return self.apply(Op.WHERE, [condition, *map(self.value, node.children[1:])])

    def range(self, limits: list[Value], is_slice: bool) -> list[Scalar]:
        first, last, step = limits
        if not (isinstance(first, float) and isinstance(last, float) and isinstance(step, float)):
            advice = "They may use numbers, n and other counters, but not the variables."
            raise refusal("Cannot work out the limits", self.position, advice)
        if is_slice and last < 0:
            advice = "Python then counts it from the end. If you mean that, begin it with a minus."
            raise refusal("The end of a slice is below 0", self.position, advice)
        if step == 0 or not math.isfinite(last - first):
            raise refusal("The sum or range never ends", self.position, "Give it finite limits.")
        steps = (last - first) / step + 1e-10  # so that 0:0.1:0.3 reaches 0.3
        if steps < 0:
            return []
        self.spend(steps)
        return [first + index * step for index in range(int(steps) + 1)]

    def element(self, node: Node) -> Value:
        owner, index = node.children
        vector = self.point if owner.kind == "point" else self.remember(owner)
        picked = self.value(index)
        self.position = node.position
        if not isinstance(vector, list):
            raise refusal("A single number has an index", node.position)
        if isinstance(picked, list):
            self.spend(len(picked))
            return [self.pick(vector, one) for one in picked]
        return self.pick(vector, picked)

    def pick(self, vector: list[Scalar], index: Scalar) -> Scalar:
        if not isinstance(index, float) or not index.is_integer():
            raise refusal("An index must be a whole number", self.position)
        if index == 0:
            raise CountsFromZero(self.position)
        if 1 <= index <= len(vector):
            return vector[int(index) - 1]
        advice = f"It asks for element {index:g} of {len(vector)}."
        if vector is self.coordinates:
            advice += f" Check the limits and the dimension, which is at most {MAX_DIM}."
        raise refusal("An index is out of range", self.position, advice)

    def loop(self, node: Node) -> Value:
        (operation, letter), (counted, body) = node.value, node.children
        values, outer = self.value(counted), self.counters
        terms: list[Scalar] = []
        for value in values if isinstance(values, list) else [values]:
            self.counters = outer | {letter: value}
            terms.append(self.scalar(self.value(body)))
            self.spend(0)
        self.counters = outer
        return terms if operation == "list" else self.total(operation, terms)

    def total(self, name: str, terms: list[Scalar]) -> Scalar:
        if len(terms) == 1:
            return terms[0]
        if not terms and name in EXTREMES:
            raise refusal(f"{name} is given nothing", self.position, "Raise the dimension.")
        return self.apply_once({"sum": Op.ADD, "prod": Op.MULTIPLY, **EXTREMES}[name], terms)

    def reduce(self, node: Node) -> Value:
        value = self.value(node.children[0])
        terms = value if isinstance(value, list) else [value]
        self.position = node.position
        self.spend(len(terms))
        match node.value:
            case "length":
                return float(len(terms))
            case "mean":
                return self.apply_once(Op.DIVIDE, [self.total("sum", terms), float(len(terms))])
            case "norm":
                squares = [self.apply_once(Op.POWER, [term, 2.0]) for term in terms]
                return self.apply_once(Op.SQRT, [self.total("sum", squares)])
            case "cumsum":
                return list(accumulate(terms, lambda *pair: self.apply_once(Op.ADD, pair)))
        return self.total(node.value, terms)
