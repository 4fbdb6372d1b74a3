"""Sums and products over a counter: sum signs, generators and Mathematica's iterators."""

from collections.abc import Sequence

from sa_engine.formulas.limits import refusal
from sa_engine.formulas.parser import NOTHING, free_names, unwrapped
from sa_engine.formulas.scope import Scope
from sa_engine.formulas.tree import (
    Node,
    combine,
    element,
    length_of,
    number,
    shifted,
    span,
    vector_sources,
)
from sa_engine.formulas.vocabulary import COUNTERS

IDENTITY = {"sum": 0, "prod": 1}
_EXAMPLE = "Write sum_{i=1}^{n} (...)."


def loop(operation: str, counter: Node, values: Node, body: Node) -> Node:
    return Node("loop", (operation, counter.value), (values, body), counter.position)


def unbound_counter(nodes: Sequence[Node], scope: Scope) -> str | None:
    """The i of `sum(x_i^2)`, which nothing declares."""
    names = set() if scope.language.is_code else set().union(*map(free_names, nodes))
    return next((name for name in COUNTERS if name in names and name not in scope.values), None)


def counter_of(big: Node, body: Sequence[Node], scope: Scope) -> str | None:
    below = unwrapped(big.children[0])
    return below.value if below.kind in ("keyword", "name") else unbound_counter(body, scope)


def over_counter(operation: str, name: str, values: Node, body: Node, scope: Scope) -> Node:
    inner, counter = scope.with_counter(name, body.position)
    return loop(operation, counter, values, inner.resolve(body))


def every_index(position: int, scope: Scope) -> Node:
    first = scope.context.first_index
    return span(number(first), shifted(Node("dimension", position=position), first - 1))


def resolve_big(big: Node, body: Node, scope: Scope) -> Node:
    below, above = unwrapped(big.children[0]), big.children[1]
    name = counter_of(big, [body], scope)
    has_limit = above is not NOTHING or below.kind == "number"
    if below.kind not in ("keyword", "name", "number", "nothing") or (name is None and has_limit):
        raise refusal(f"Cannot read the limits of the {big.value}", big.position, _EXAMPLE)
    if name is None:
        return combine("reduce", scope.use_as_vector(scope.resolve(body)), value=big.value)
    if below.kind in ("keyword", "number"):
        first = scope.resolve(below.children[0] if below.children else below)
        if above is NOTHING and first.kind != "range":
            raise refusal(f"The {big.value} has no upper limit", big.position, _EXAMPLE)
        values = first if above is NOTHING else span(first, scope.resolve(above))
    elif above is NOTHING:
        values = every_index(big.position, scope)
    else:
        values = span(number(1), scope.resolve(above))
    return over_counter(big.value, name, values, body, scope)


def resolve_iterators(operation: str, body: Node, iterators: Sequence[Node], scope: Scope) -> Node:
    """Sum[body, {i, 1, n}, {j, i}], and sum(body, i, 1, n) or sum(body, i = 1..n)."""
    first = iterators[0]
    if first.kind == "name":
        parts, later = tuple(iterators), iterators[:0]
    else:
        parts, later = first.children, iterators[1:]
    if first.kind == "keyword" and parts[0].kind == "colons":
        name, values = first.value, scope.resolve(parts[0])
    elif first.kind in ("group", "name") and 2 <= len(parts) <= 4 and parts[0].kind == "name":
        name, limits = parts[0].value, [scope.resolve(part) for part in parts[1:]]
        values = span(*limits) if len(limits) > 1 else span(number(1), limits[0])
    else:
        name = ""
    if name in ("", "x", "y", "z"):
        advice = f"Write {operation}(x^2) over the coordinates, or {operation}([a, b])."
        raise refusal(f"{operation} takes one argument, but has another", first.position, advice)
    inner, counter = scope.with_counter(name, body.position)
    term = resolve_iterators(operation, body, later, inner) if later else inner.resolve(body)
    return loop(operation, counter, values, term)


def resolve_generator(generator: Node, operation: str, scope: Scope) -> Node:
    body, clause, *later = generator.children
    targets, source, condition = clause.children
    if operation == "list" and (later or condition is not NOTHING):
        advice = "Only sum(...) and prod(...) take a filter or a second for."
        raise refusal("Cannot read the generator", clause.position, advice)
    names = [node.value for node in targets.walk() if node.kind == "name"]
    inner, counter, values = enter_loop(names, source, scope)
    if later:
        term = resolve_generator(combine("generator", body, *later), operation, inner)
    else:
        term = inner.resolve(body)
    if condition is not NOTHING:
        term = combine("where", inner.resolve(condition), term, number(IDENTITY[operation]))
    return loop(operation, counter, values, term)


def enter_loop(names: Sequence[str], source: Node, scope: Scope) -> tuple[Scope, Node, Node]:
    """Bind `names` for `for names in source`. Returns the inner scope, its counter and range."""
    columns = _columns(source, scope)
    if len(columns) != len(names):
        advice = f"It names {len(names)} and receives {len(columns)}."
        raise refusal("The loop has the wrong number of variables", source.position, advice)
    inner, counter = scope.with_counter(names[0], source.position)
    if len(columns) == 1 and columns[0].kind == "range":
        return inner, counter, columns[0]
    lengths: list[Node] = []
    for name, column in zip(names, columns, strict=True):
        if column.kind == "enumeration":
            start = column.children[0]
            inner.values[name] = shifted(combine("add", counter, start, value="++"), -1)
            continue
        if not vector_sources(scope.use_as_vector(column)):
            raise refusal("A loop runs over a single number", column.position)
        inner.values[name] = element(column, counter)
        if length_of(column) not in lengths:
            lengths.append(length_of(column))
    shortest = lengths[0] if len(lengths) == 1 else combine("call", *lengths, value="min")
    return inner, counter, span(number(1), shortest)


def _columns(source: Node, scope: Scope) -> list[Node]:
    """The vectors that zip(...) and enumerate(...) walk through side by side."""
    name = source.children[0].value if source.kind == "call" else ""
    arguments = source.children[1].children if name else ()
    if name == "zip" and arguments:
        return [column for argument in arguments for column in _columns(argument, scope)]
    if name == "enumerate" and 1 <= len(arguments) <= 2:
        start = arguments[1] if len(arguments) == 2 else number(0)
        start = start.children[0] if start.kind == "keyword" else start
        counts = combine("enumeration", scope.resolve(start))
        return [counts, *_columns(arguments[0], scope)]
    return [scope.resolve(source)]
