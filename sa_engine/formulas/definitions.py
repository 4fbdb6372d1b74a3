"""Follows a formula's statements symbolically, substituting each definition where it is used."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from sa_engine.core.errors import InputError
from sa_engine.formulas import loops
from sa_engine.formulas.aliasing import update_in_place
from sa_engine.formulas.functions import bind
from sa_engine.formulas.heads import Head
from sa_engine.formulas.limits import EXAMPLE, MAX_DIM, refusal
from sa_engine.formulas.scope import Scope
from sa_engine.formulas.statements import Statement
from sa_engine.formulas.tree import Node, combine, element, literal, number, truth, vector_sources
from sa_engine.formulas.vocabulary import AXES

_LOOP_ADVICE = "A loop may only add to a total or multiply a product, as in total += x[i]**2."
_CHANGED_BY_LOOP = Node("unset", _LOOP_ADVICE)
_NOT_GIVEN = Node("unset", "It is an argument that nothing supplies: give it a value in the head.")


def resolve_formula(statements: list[Statement], scope: Scope, variables: Sequence[str]) -> Node:
    """The formula's tree. `variables` stand in for a head if the text has none."""
    main = _main_function(statements)
    if main is None or main.head is None:
        if variables and not scope.has_head:
            declare_variables(variables, scope, 0)
        tree = _value_of(statements, scope, 0)
        if scope.functions and not tree.contains("point", "axis"):
            advice = "Paste only the function, without the lines that call it."
            raise refusal("The function is only used at one point", statements[-1].position, advice)
        return tree
    _run([statement for statement in statements if statement is not main], scope)
    supplied = _supplied_inside(main, scope)
    names = [name for name in main.head.parameters if name not in supplied]
    used = [name for name in names if name in _words(main.body)]
    if scope.language.is_code and len(used) == 1 < len(names) and not scope.has_head:
        tree = _run_main(main, main.head, used, scope)  # cost(v, extra), if v is a vector
        if scope.context.point_is_vector:
            return tree
    return _run_main(main, main.head, names, scope)


def _run_main(main: Statement, head: Head, variables: list[str], scope: Scope) -> Node:
    if scope.language.is_code:
        scope = scope.child()  # helpers do not see its local names
    if not (scope.has_head and {*variables} <= {*scope.context.axis_names}):
        declare_variables(variables, scope, main.position)
    _fill_in_arguments(head, variables, scope, scope, main.position)
    return _value_of(main.body, scope, main.position)


def all_within(statements: list[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        yield from all_within(statement.body + statement.otherwise)


def _words(statements: list[Statement]) -> set[str]:
    return {token.text for statement in all_within(statements) for token in statement.tokens}


def _assigned(statements: list[Statement]) -> list[str]:
    return list(dict.fromkeys(name for inner in all_within(statements) for name in inner.names))


def _supplied_inside(function: Statement, scope: Scope) -> set[str]:
    """The arguments that have a default: in the head, after `where`, or under `if nargin < 2`."""
    setters = function.body
    if scope.language.is_code:
        tests = {"nargin", "isempty", "missing"}
        setters = [s for s in setters if s.kind == "if" and tests & {t.text for t in s.tokens}]
    return {*_assigned(setters), *(function.head.defaults if function.head else ())}


def _main_function(statements: list[Statement]) -> Statement | None:
    """The function that nothing else calls, unless a bare expression is the formula."""
    uncalled = [
        statement
        for statement in statements
        if statement.head
        and statement.head.name.endswith("()")
        and statement.head.name[:-2] not in _words([o for o in statements if o is not statement])
    ]
    if not uncalled and statements[-1].head and statements[-1].head.name.endswith("_"):
        return statements[-1]  # T_k = 1/k
    extra = uncalled[1:] or [other for other in statements if other.kind in ("result", "return")]
    if uncalled and extra:
        raise refusal("A second formula starts", extra[0].position, "Give one at a time.")
    return uncalled[0] if uncalled else None


def declare_variables(names: Sequence[str], scope: Scope, position: int) -> None:
    """Make `names` the axes. A single name is the point, which may turn out to be a vector."""
    context, point = scope.context, Node("point", position=position)
    scope.has_head = True
    if not 1 <= len(names) <= MAX_DIM:
        raise refusal(f"A function takes 1 to {MAX_DIM} variables; see the head", position)
    numbered = re.fullmatch(r"([A-Za-z]+)([01])", names[0])
    if numbered and not scope.language.is_code:
        stem, first = numbered[1], int(numbered[2])
        in_order = list(names) == [f"{stem}{first + offset}" for offset in range(len(names))]
        if "..." in names or (in_order and first == 1):  # f(x1, x2) and f(x1, ..., xn)
            scope.values[stem], context.point_is_vector, context.axis_names = point, True, (stem,)
            count = names[-1].removeprefix(stem).lstrip("_")
            context.least_dim = int(count) + 1 - first if count.isdigit() and count[3:] == "" else 1
            if len(count) == 1 and count.isalpha():
                scope.values[count] = Node("dimension", position=position)
            return
    if "..." in names:
        raise refusal("Cannot read the head", position, "Write f(x_1, ..., x_n) = ...")
    context.axis_names, context.least_dim = tuple(names), len(names)
    for axis, name in enumerate(names):
        scope.values[name] = Node("axis", axis, (), position) if len(names) > 1 else point


def adopt_variables(names: Sequence[str], scope: Scope) -> None:
    """Make the caller's `names` the axes. x, y, z and x1, x2, ... work too, unless they clash."""
    axes, point = [Node("axis", axis) for axis in range(len(names))], Node("point")
    scope.has_head, scope.context.axis_names = True, tuple(names)
    if all(name == AXES[axis % 3] for axis, name in enumerate(names) if name in AXES):
        scope.values.update(zip(AXES, axes, strict=False))
    if "x" in names[1:]:
        scope.values.update((f"x{axis.value + 1}", axis) for axis in axes)
    stem = names[0].removesuffix("1")
    if list(names) == [f"{stem}{axis + 1}" for axis in range(len(names))]:
        scope.values[stem] = point
    if stem not in scope.values or scope.values[stem] is not point or scope.language.is_code:
        scope.values.update(zip(names, axes, strict=True))
    if "x" not in names[1:]:
        scope.values["x"] = point


def _fill_in_arguments(
    head: Head, given: Sequence[str], scope: Scope, defaults_in: Scope, position: int
) -> None:
    if scope.language.name == "matlab":
        scope.values["nargin"] = number(len(given))
    for name in head.parameters:
        if name in head.defaults and name not in given:
            try:
                scope.values[name] = defaults_in.resolve_tokens(head.defaults[name], position)
            except InputError as error:  # such as None, which only matters if it is used
                scope.values[name] = Node("unset", f"Its default cannot be read. {error}")
        elif name not in given and name != "...":
            scope.values[name] = _NOT_GIVEN


def _call_function(
    function: Statement,
    head: Head,
    around: Scope,
    at_definition: Scope,
    arguments: list[Node],
    named: dict[str, Node],
    position: int,
    scope: Scope,
) -> Node:
    optional = _supplied_inside(function, scope)
    given = bind(head.name, head.parameters, optional, arguments, named, position)
    inner = scope.child()
    # A function sees later changes to the names around it, except in MATLAB.
    inner.values = (at_definition if scope.language == ("matlab", True) else around).values | given
    inner.callers_values += tuple(scope.values.values())
    del inner.functions[head.name]  # which rules out recursion
    defaults_in = at_definition if scope.language == ("python", True) else inner
    _fill_in_arguments(head, list(given), inner, defaults_in, position)
    return _value_of(function.body, inner, function.position)


def _value_of(statements: list[Statement], scope: Scope, position: int) -> Node:
    last = statements[-1] if statements else None
    if last and last.kind == "assign" and len(last.names) == 1:  # y = x^2
        name = last.names[0]
        is_variable = name == "x" or name in scope.context.axis_names
        is_new = name not in (*scope.values, *_assigned(statements[:-1]))
        if not scope.language.is_code and (is_variable or (is_new and name in _words([last]))):
            advice = "Give a function to minimise, such as f(x, y) = ..."
            raise refusal("This is an equation, not a function,", last.position, advice)
        statements = [*statements[:-1], replace(last, kind="result")]
    value = _run(statements, scope)
    if value is None:
        advice = f"End with the value to minimise, such as {EXAMPLE}, or return it in every case."
        raise refusal("No value comes out of the formula", position, advice)
    return value


def _run(statements: list[Statement], scope: Scope) -> Node | None:
    """Carry the statements out on `scope`, and return their result if they have one."""
    for index, statement in enumerate(statements):
        if head := statement.head:
            snapshot = scope.child()
            scope.functions[head.name] = partial(_call_function, statement, head, scope, snapshot)
            scope.values.pop(head.name.removesuffix("()"), None)
            continue
        if nested := [inner for inner in all_within([statement]) if inner.head]:
            advice = "Define it before the if or the loop."
            raise refusal("A function is defined inside a block", nested[0].position, advice)
        written, rest = scope.parse(statement.tokens, statement.position), statements[index + 1 :]
        if statement.kind == "for":
            _run_loop(statement, written, scope)
            continue
        value = scope.resolve(written)
        if statement.kind == "assign":
            _assign(statement, value, scope)
        elif statement.kind == "result" and rest:
            advice = "Join the parts with an operator, and put definitions first."
            raise refusal("A second formula starts", rest[0].position, advice)
        elif statement.kind != "if":
            return value
        elif (holds := truth(value)) is not None:
            return _run((statement.body if holds else statement.otherwise) + rest, scope)
        elif any(inner.kind in ("result", "return") for inner in all_within([statement])):
            outcomes = []
            for branch in (statement.body, statement.otherwise):
                with _undone_afterwards(scope):
                    outcomes.append(_value_of(branch + rest, scope, statement.position))
            return combine("where", value, *outcomes)
        else:
            _run_both_branches(statement, value, scope)
    return None


@contextmanager
def _undone_afterwards(scope: Scope) -> Iterator[None]:
    """A block changes the scope itself and not a copy, because inner functions look at it."""
    before = dict(scope.values)
    yield
    scope.values.clear()
    scope.values.update(before)


def _assign(statement: Statement, value: Node, scope: Scope) -> None:
    names, context = statement.names, scope.context
    if statement.is_update:
        update_in_place(names[0], statement.position, scope)
    if len(names) == 1:
        parts: Sequence[Node] = [value]
        if names[0] == "n" and value.kind == "number" and not scope.language.is_code:
            context.fixes_n_at = statement.position
    elif value.kind == "list" and len(value.children) == len(names):
        parts = value.children
    elif value.kind != "list" and (vector_sources(value) or value.kind == "axis"):  # x, y = v
        if vector_sources(scope.use_as_vector(value)) == {"point"}:
            context.least_dim = max(context.least_dim, len(names))
        parts = [element(value, number(index + 1)) for index in range(len(names))]
        context.has_computed_index = True
    else:
        raise refusal("The names and values do not pair up", statement.position)
    for name, part in zip(names, parts, strict=True):
        scope.values[name] = part
        if (axis := coordinate(part)) is not None:
            context.coordinate_names.setdefault(axis, name)


def coordinate(node: Node) -> int | None:
    """The axis that a node such as x_2 stands for, counting from 0."""
    if node.kind == "element" and node.children[0].kind == "point":
        index = literal(node.children[1])
        return int(index) - 1 if index and index >= 1 and index.is_integer() else None
    return None


def _run_both_branches(statement: Statement, condition: Node, scope: Scope) -> None:
    outcomes = []
    for branch in (statement.body, statement.otherwise):
        with _undone_afterwards(scope):
            _run(branch, scope)
            outcomes.append(dict(scope.values))
    for name in _assigned([statement]):
        values = [outcome.get(name, Node("constant", "nan")) for outcome in outcomes]
        scope.values[name] = combine("where", condition, *values)
    for outcome in reversed(outcomes):
        scope.values |= {name: value for name, value in outcome.items() if value.kind == "unset"}


def _run_loop(statement: Statement, source: Node, scope: Scope) -> None:
    """Turn `for ...: total += term` into total + sum(term). Other names lose their values."""
    for part in all_within(statement.body):
        if part.is_update:
            update_in_place(part.names[0], part.position, scope)
    inner, counter, values = loops.enter_loop(statement.names, source, scope)
    changed = [name for name in _assigned(statement.body) if name not in statement.names]
    before = {name: scope.values.get(name, _CHANGED_BY_LOOP) for name in changed}
    totals = [name for name in changed if before[name].kind != "unset"]
    scope.values.update(inner.values | before)
    scope.values.update((name, Node("running", name, (), statement.position)) for name in totals)
    if any(part.kind in ("result", "return") for part in all_within(statement.body)):
        raise refusal("Cannot read the loop", statement.position, _LOOP_ADVICE)
    _run(statement.body, replace(inner, values=scope.values))
    after = dict(scope.values)
    scope.values.update(dict.fromkeys([*changed, *statement.names], _CHANGED_BY_LOOP))
    for name in totals:
        for operation, kind in (("prod", "multiply"), ("sum", "add")):
            step = _step(after[name], name, kind, loops.IDENTITY[operation])
            if step is not None and not step.contains("running"):
                total = loops.loop(operation, counter, values, step)
                if before[name] != number(loops.IDENTITY[operation]):
                    signs = "++" if kind == "add" else None
                    total = combine(kind, before[name], total, value=signs)
                scope.values[name] = total


def _step(node: Node, name: str, kind: str, identity: int) -> Node | None:
    """What one pass of a loop adds to (or multiplies into) the running value `name`."""
    if node.kind == "running":
        return number(identity) if node.value == name else None
    if node.kind == "where":
        if_true, if_false = (_step(part, name, kind, identity) for part in node.children[1:])
        return if_true and if_false and combine("where", node.children[0], if_true, if_false)
    if node.kind != kind:
        return None
    for index, part in enumerate(node.children):
        step = _step(part, name, kind, identity)
        if step is None or (kind == "add" and node.value[index] == "-"):
            continue
        parts = [*node.children[:index], step, *node.children[index + 1 :]]
        signs = node.value
        if part.kind == "running" and (kind == "multiply" or signs[1] == "+" or index):
            del parts[index]
            signs = signs and signs[:index] + signs[index + 1 :]
        return parts[0] if len(parts) == 1 else combine(kind, *parts, value=signs)
    return None
