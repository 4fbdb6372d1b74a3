"""Function calls. Many are rewritten here in terms of the few that the evaluator has."""

from collections.abc import Callable

from sa_engine.formulas import definitions, loops, meaning
from sa_engine.formulas import vocabulary as known
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.parser import COMMA_ADVICE, NOTHING, unwrapped
from sa_engine.formulas.scope import Scope
from sa_engine.formulas.tree import (
    Node,
    call,
    combine,
    element,
    length_of,
    literal,
    number,
    shifted,
    span,
    subtract,
    vector_sources,
)

_INVERTIBLE = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_HARMLESS_KEYWORDS = ("axis", "dtype", "dim")
_POSITIONAL_KEYWORDS = ("base", "ord", "by")


def _divide(top: Node, bottom: Node) -> Node:
    return combine("divide", top, bottom)


def _square(value: Node) -> Node:
    return combine("power", value, number(2))


def _truncate(value: Node) -> Node:
    return combine("multiply", call("sign", value), call("floor", call("abs", value)))


def truncated_remainder(top: Node, bottom: Node) -> Node:
    """The remainder of C and JavaScript, which takes the sign of the dividend."""
    size = call("mod", call("abs", top), call("abs", bottom))
    return combine("multiply", call("sign", top), size)


def factorial(value: Node) -> Node:
    return call("gamma", shifted(value, 1))


def root(value: Node, degree: Node) -> Node:
    if literal(degree) in (2, 3):
        return call("sqrt" if literal(degree) == 2 else "cbrt", value)
    exponent = _divide(number(1), degree)
    if (literal(degree) or 0) % 2 == 1:  # an odd root of a negative number is real
        size = combine("power", call("abs", value), exponent)
        return combine("multiply", call("sign", value), size)
    return combine("power", value, exponent)


def _reduce(name: str, vector: Node, scope: Scope) -> Node:
    return combine("reduce", scope.use_as_vector(vector), value=name)


def dot(left: Node, right: Node, scope: Scope) -> Node:
    return _reduce("sum", combine("multiply", left, right), scope)


def norm(vector: Node, order: Node, scope: Scope) -> Node:
    if literal(order) == 2:
        return _reduce("norm", vector, scope)
    if order.contains("point", "axis"):
        raise refusal("The order of a norm must be a number", order.position, "Write norm([x, y]).")
    if literal(order) == 1:
        return _reduce("sum", call("abs", vector), scope)
    total = _reduce("sum", combine("power", call("abs", vector), order), scope)
    return combine("power", total, _divide(number(1), order))


def _differences(vector: Node) -> Node:
    length = length_of(vector)
    later, earlier = span(number(2), length), span(number(1), shifted(length, -1))
    return subtract(element(vector, later), element(vector, earlier))


def _linspace(first: Node, last: Node, count: Node) -> Node:
    fractions = _divide(span(number(0), shifted(count, -1)), shifted(count, -1))
    return combine("add", first, combine("multiply", subtract(last, first), fractions), value="++")


def _python_range(*limits: Node) -> Node:
    first, stop, *step = limits if len(limits) > 1 else (number(0), *limits)
    for node in (part for limit in limits for part in limit.walk()):
        if node.kind == "number" and not node.value.is_integer():
            raise refusal("A range takes whole numbers", node.position, "Scale it afterwards.")
    counts_down = bool(step) and step[0].kind == "negate"
    return span(first, shifted(stop, 1 if counts_down else -1), *step)


_PI = Node("constant", "pi")
# name: the numbers of arguments it takes, and what it stands for
_REWRITES: dict[str, tuple[tuple[int, ...], Callable[..., Node]]] = {
    "log2": ((1,), lambda value: call("log", value, number(2))),
    "log10": ((1,), lambda value: call("log", value, number(10))),
    "log1p": ((1,), lambda value: call("ln", combine("add", number(1), value, value="++"))),
    "expm1": ((1,), lambda value: subtract(call("exp", value), number(1))),
    "exp2": ((1,), lambda value: combine("power", number(2), value)),
    "erfc": ((1,), lambda value: subtract(number(1), call("erf", value))),
    "pow": ((2,), lambda base, exponent: combine("power", base, exponent)),
    "square": ((1,), _square),
    "hypot": (
        (2, 3, 4),
        lambda *sides: call("sqrt", combine("add", *map(_square, sides), value="+" * len(sides))),
    ),
    "root": ((2,), root),
    "trunc": ((1,), _truncate),
    "fmod": ((2,), truncated_remainder),
    "factorial": ((1,), factorial),
    "clip": ((3,), lambda value, low, high: call("min", call("max", value, low), high)),
    "heaviside": ((1,), lambda value: combine("compare", value, number(0), value=">=")),
    "radians": ((1,), lambda value: _divide(combine("multiply", value, _PI), number(180))),
    "where": ((3,), lambda *parts: combine("where", *parts)),
    "array": ((1,), lambda value: value),
    "diff": ((1,), _differences),
    "range": ((1, 2, 3), _python_range),
    "linspace": ((3,), _linspace),
    "seq": ((2, 3), span),
    "seq_len": ((1,), lambda last: span(number(1), last)),
    "seq_along": ((1,), lambda vector: span(number(1), length_of(vector))),
}


def resolve_call(function: Node, group: Node, scope: Scope) -> Node:
    name, (below, above) = function.value, function.children
    exponent = None if above is NOTHING else meaning.resolve(above, scope)
    if exponent and literal(exponent) == -1:
        if name not in _INVERTIBLE:
            advice = f"For the reciprocal, write 1/{name}(x)."
            raise refusal(f"Cannot tell what {name}^-1 means", function.position, advice)
        name, exponent = f"a{name}", None
    if below is NOTHING:
        value = _call(name, group, function.position, scope)
    elif name == "log" and len(group.children) == 1:
        value = call("log", meaning.resolve(group, scope), meaning.resolve(below, scope))
    elif name in known.EXTREMES and unwrapped(below).kind == "name":  # max_i |x_i|
        indices = loops.every_index(function.position, scope)
        terms = loops.over_counter("list", unwrapped(below).value, indices, group, scope)
        value = _reduce(name, terms, scope)
    else:
        raise refusal(f"{name} cannot take a subscript", function.position)
    return combine("power", value, exponent) if exponent else value


def call_defined(name: str, arguments: list[Node], position: int, scope: Scope) -> Node:
    return definitions.call_function(scope.functions[name], arguments, position, scope)


def _call(name: str, group: Node, position: int, scope: Scope) -> Node:
    written = [
        part.children[0] if part.kind == "keyword" and part.value in _POSITIONAL_KEYWORDS else part
        for part in group.children
        if not (part.kind == "keyword" and part.value in _HARMLESS_KEYWORDS)
    ]
    if not written:
        raise refusal(f"{name} needs an argument", position)
    if name not in scope.functions and (looped := _loop(name, written, scope)):
        return looped
    arguments = [meaning.resolve(part, scope) for part in written]
    if name in scope.functions:
        return call_defined(name, arguments, position, scope)
    # Mathematica, known by its square brackets, orders some arguments the other way round.
    if group.value == "[" and name in ("log", "atan") and len(arguments) == 2:
        return call("log" if name == "log" else "atan2", *reversed(arguments))
    if group.value == "[" and name == "range":
        return span(*arguments[:3]) if arguments[1:] else span(number(1), arguments[0])
    if group.value == "[" and name in known.REDUCTIONS - set(known.EXTREMES) and arguments[1:]:
        arguments = [combine("list", *arguments)]
    return _built_in(name, arguments, position, scope)


def _loop(name: str, written: list[Node], scope: Scope) -> Node | None:
    """A sum or product whose argument has a counter, which must be bound before resolving it."""
    operation = "list" if name == "table" else name
    if operation not in ("sum", "prod", "list"):
        return None
    body = unwrapped(written[0])
    if len(written) > 1:
        return loops.resolve_iterators(operation, written[0], written[1:], scope)
    if body.kind == "generator":
        return loops.resolve_generator(body, operation, scope)
    binds_counters = body.contains("generator", "keyword") or _has_iterator(body)
    if not binds_counters and (counter := loops.unbound_counter([body], scope)):
        indices = loops.every_index(body.position, scope)
        return loops.over_counter(operation, counter, indices, body, scope)
    return None


def _has_iterator(body: Node) -> bool:
    calls = (node.children for node in body.walk() if node.kind == "call")
    return any(f.value in ("sum", "prod", "table") and group.children[1:] for f, group in calls)


def _built_in(name: str, arguments: list[Node], position: int, scope: Scope) -> Node:
    def require(*counts: int) -> None:
        if len(arguments) not in counts:
            wanted = " or ".join(map(str, counts))
            problem = f"{name} takes {wanted} argument{'s' * (counts != (1,))} but has"
            advice = COMMA_ADVICE if len(arguments) > max(counts) else ""
            raise refusal(f"{problem} {len(arguments)}", position, advice)

    first = arguments[0]
    if name in _REWRITES:
        counts, rewrite = _REWRITES[name]
        require(*counts)
        if name in ("diff", "seq_along"):
            scope.use_as_vector(first)
        return rewrite(*arguments)
    if name in known.UNARY or name in known.BINARY:
        require(1 if name in known.UNARY else 2)
        return call(name, *arguments)
    if name in known.RECIPROCALS:
        require(1)
        return _divide(number(1), call(known.RECIPROCALS[name], first))
    if name in known.EXTREMES and len(arguments) > 1:
        return call(name, *arguments)
    match name:
        case "log":
            require(1, 2)
            if len(arguments) == 2 and not first.contains("point", "axis"):
                advice = "Write log_2(x), or ln(a)/ln(b). " + COMMA_ADVICE
                raise refusal("Cannot tell which argument of log is the base", position, advice)
            return call("log" if len(arguments) == 2 else "ln", *arguments)
        case "norm":
            require(1, 2)
            return norm(first, arguments[1] if len(arguments) == 2 else number(2), scope)
        case "dot":
            require(2)
            return dot(first, arguments[1], scope)
        case "c":
            return first if len(arguments) == 1 else combine("list", *arguments)
        case "cases":
            return _cases(arguments, position)
        case "piecewise":
            require(1, 2)
            if first.kind != "list":
                raise refusal("Cannot read the pieces", position, "Write where(x < 0, a, b).")
            rows = first.children if vector_sources(first.children[0]) == {"list"} else (first,)
            pairs = [part for row in rows for part in row.children]
            return _cases([*pairs, arguments[1] if arguments[1:] else number(0)], position)
    if name not in known.REDUCTIONS:
        raise refusal(f"{name} can only be used in a loop", position)
    require(1)
    if name == "length":
        return length_of(scope.use_as_vector(first))
    return _reduce(name, first, scope)


def _cases(parts: list[Node], position: int) -> Node:
    """value, condition, value, condition, ..., and perhaps a last value for all other cases."""
    result = parts.pop() if len(parts) % 2 else Node("constant", "nan")
    while parts:
        condition, value = parts.pop(), parts.pop()
        if condition.kind not in ("compare", "logic") and literal(condition) != 1:
            advice = "Each case needs a value and then a condition, such as x < 0."
            raise refusal("Cannot read the cases", position, advice)
        result = combine("where", condition, value, result)
    return result
