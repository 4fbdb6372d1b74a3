"""Function calls. Many are rewritten here in terms of the few that the evaluator has."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from sa_engine.formulas import loops
from sa_engine.formulas import vocabulary as known
from sa_engine.formulas.languages import PLAIN
from sa_engine.formulas.library import DEFINITIONS
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.parser import COMMA_ADVICE, NOTHING, free_names, splits_a_number, unwrapped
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
_POSITIONAL_KEYWORDS = ("ord", "by")
_POOLS_EXTREMES = (("python", True), ("r", True))  # their max(v, 0) is not element by element
_ALONG_A_ROW = ("sum", "prod", "mean", "length", "cumsum")  # MATLAB's sum(x, 2) and size(x, 2)


def _divide(top: Node, bottom: Node) -> Node:
    return combine("divide", top, bottom)


def _hypotenuse(*sides: Node) -> Node:
    squares = (combine("power", side, number(2)) for side in sides)
    return call("sqrt", combine("add", *squares, value="+" * len(sides)))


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


def norm(vector: Node, order: Node, scope: Scope) -> Node:
    if literal(order) == 2:
        return _reduce("norm", vector, scope)
    if order.contains("point", "axis"):
        raise refusal("The order of a norm must be a number", order.position, "Write norm([x, y]).")
    if (order.kind, order.value) == ("constant", "inf"):
        return _reduce("max", call("abs", vector), scope)
    if literal(order) == 0 or order.contains("constant"):
        raise refusal("Cannot read the order of the norm", order.position, "Write 1, 2 or inf.")
    if literal(order) == 1:
        return _reduce("sum", call("abs", vector), scope)
    total = _reduce("sum", combine("power", call("abs", vector), order), scope)
    return combine("power", total, _divide(number(1), order))


def _differences(vector: Node) -> Node:
    length = length_of(vector)
    later, earlier = span(number(2), length), span(number(1), shifted(length, -1))
    return subtract(element(vector, later), element(vector, earlier))


def _copy(items: Node, is_python_list: bool = False) -> Node:
    return replace(items, copy_key=object(), is_python_list=is_python_list)


def _python_range(*limits: Node) -> Node:
    first, stop = limits[:2] if limits[1:] else (number(0), limits[0])
    step = limits[2] if limits[2:] else number(1)
    for node in (part for limit in limits for part in limit.walk()):
        if node.kind == "number" and not node.value.is_integer():
            raise refusal("A range takes whole numbers", node.position, "Scale it afterwards.")
    if (stride := literal(step)) is None:
        return span(first, subtract(stop, call("sign", step)), step)
    return span(first, shifted(stop, 1 if stride < 0 else -1), step)


# name: the numbers of arguments it takes, and what it stands for
_REWRITES: dict[str, tuple[tuple[int, ...], Callable[..., Node]]] = {
    "hypot": ((2, 3, 4), _hypotenuse),
    "root": ((2,), root),
    "factorial": ((1,), factorial),
    "choose": ((2,), lambda *pair: call("choose", *pair)),
    "where": ((3,), lambda *parts: combine("where", *parts)),
    "array": ((1,), _copy),
    "asarray": ((1,), lambda items: _copy(items) if items.is_python_list else items),
    "tuple": ((1,), partial(_copy, is_python_list=True)),
    "diff": ((1,), _differences),
    "range": ((1, 2, 3), _python_range),
    "seq": ((2, 3), span),
}


def resolve_call(function: Node, group: Node, scope: Scope) -> Node:
    name, (below, above) = function.value, function.children
    exponent = None if above is NOTHING else scope.resolve(above)
    if exponent and literal(exponent) == -1:
        if name not in _INVERTIBLE:
            advice = f"For the reciprocal, write 1/{name}(x)."
            raise refusal(f"Cannot tell what {name}^-1 means", function.position, advice)
        name, exponent = f"a{name}", None
    counter = unwrapped(below).value  # the i of max_i |x_i|
    if below is NOTHING:
        value = call_by_name(name, group, function.position, scope)
    elif name == "log" and len(group.children) == 1:
        value = call("log", scope.resolve(group), scope.resolve(below))
    elif name in known.EXTREMES and counter in free_names(group) - {*known.AXES, *scope.values}:
        indices = loops.every_index(function.position, scope)
        terms = loops.over_counter("list", counter, indices, group, scope)
        value = _reduce(name, terms, scope)
    else:
        advice = "A goal such as min_x comes first of all." if name in known.EXTREMES else ""
        raise refusal(f"{name} cannot take this subscript", function.position, advice)
    return combine("power", value, exponent) if exponent else value


def bind(
    name: str,
    parameters: Sequence[str],
    optional: Collection[str],
    arguments: list[Node],
    named: dict[str, Node],
    position: int,
) -> dict[str, Node]:
    """Pair a call's arguments with `parameters`. Named ones are paired first, as in R."""
    free = [parameter for parameter in parameters if parameter not in named]
    strange = [keyword for keyword in named if keyword not in parameters]
    missing = [parameter for parameter in free[len(arguments) :] if parameter not in optional]
    if strange or missing or len(arguments) > len(free):
        problem = f"lacks {missing[0]}" if missing else "has too many arguments"
        problem = f"has no argument {strange[0]}" if strange else problem
        raise refusal(f"{name} {problem}", position, f"It takes {', '.join(parameters)}.")
    return named | dict(zip(free, arguments, strict=False))


def from_library(
    name: str, arguments: list[Node], named: dict[str, Node], position: int, scope: Scope
) -> Node:
    """Call a function that `library` defines by a formula."""
    signature, text = DEFINITIONS[name]
    parameters = dict(part.partition("=")[::2] for part in signature.split())
    values = {key: number(float(default)) for key, default in parameters.items() if default}
    values |= bind(name, list(parameters), values, arguments, named, position)
    value = replace(scope, language=PLAIN, values=values, functions={}).read(text, position)
    return value.rewritten(_without_defaults) if "loc" in values else value


def _without_defaults(node: Node) -> Node:
    """Leave out the - 0, / 1 and - ln(1) that a density's default location and scale bring."""
    if node.kind == "divide" and node.children[1] == number(1):
        return node.children[0]
    if node.kind == "add" and node.children[-1] in (number(0), call("ln", number(1))):
        terms = node.children[:-1]
        return combine("add", *terms, value=node.value[:-1]) if terms[1:] else terms[0]
    return node


def call_by_name(name: str, group: Node, position: int, scope: Scope) -> Node:
    written = [part for part in group.children if part.kind != "keyword"]
    keywords = {part.value: part.children[0] for part in group.children if part.kind == "keyword"}
    if name not in scope.functions:
        keywords = {key: part for key, part in keywords.items() if key not in _HARMLESS_KEYWORDS}
    if name in known.UNARY and splits_a_number(written):
        raise refusal("A comma splits the number", written[0].position, COMMA_ADVICE)
    if name in scope.functions or name in DEFINITIONS:
        named = {key: scope.resolve(part) for key, part in keywords.items()}
        function = scope.functions.get(name) or partial(from_library, name)
        return function([scope.resolve(part) for part in written], named, position, scope)
    if not written:
        raise refusal(f"{name} needs an argument", position)
    if name == "log" and list(keywords) == ["base"] and len(written) == 1:
        return call("log", scope.resolve(written[0]), scope.resolve(keywords["base"]))
    if name == "isempty" and written[0].kind == "name" and written[0].value in scope.values:
        return number(scope.values[written[0].value].kind == "unset")
    for key, part in keywords.items():
        written.append(part if key in _POSITIONAL_KEYWORDS else combine("keyword", part, value=key))
    asks_dimension = name in _ALONG_A_ROW and scope.language.name == "matlab" and written[1:]
    if asks_dimension and literal(written.pop()) != 2:
        advice = f"A point is one row. Write {'numel' if name == 'length' else name}(x)."
        raise refusal("Only dimension 2 of a matrix can be asked for", position, advice)
    if looped := _loop(name, written, scope):
        return looped
    arguments = [scope.resolve(part) for part in written]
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
            raise refusal(f"{problem} {len(arguments)}", position)

    first = arguments[0]
    if name in _REWRITES:
        counts, rewrite = _REWRITES[name]
        require(*counts)
        if name == "diff":
            scope.use_as_vector(first)
        return rewrite(*arguments)
    if name in known.UNARY or name in known.BINARY:
        require(1 if name in known.UNARY else 2)
        return call(name, *arguments)
    if name in known.EXTREMES and arguments[1:] and scope.language in _POOLS_EXTREMES:
        scope.context.needs_numbers += arguments
    if name in ("amin", "amax") and arguments[1:]:
        advice = f"To compare two values, write np.{name[1:]}imum."
        raise refusal(f"The second argument of np.{name[1:]} is an axis", position, advice)
    name = {"minimum": "min", "maximum": "max", "amin": "min", "amax": "max"}.get(name, name)
    if name in known.EXTREMES and arguments[1:]:
        return call(name, *arguments)
    match name:
        case "log":
            require(1, 2)
            if arguments[1:] and not (first.contains("point", "axis") or scope.language.is_code):
                advice = "Write log_2(x), or ln(a)/ln(b)."
                raise refusal("Cannot tell which argument of log is the base", position, advice)
            return call("log" if len(arguments) == 2 else "ln", *arguments)
        case "norm":
            require(1, 2)
            return norm(first, arguments[1] if len(arguments) == 2 else number(2), scope)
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
        raise refusal(f"{name} cannot be used here", position)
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
