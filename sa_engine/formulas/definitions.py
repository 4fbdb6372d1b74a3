"""Follows a formula's statements symbolically, substituting each definition where it is used."""

import re
from dataclasses import replace

from sa_engine.formulas import loops, meaning
from sa_engine.formulas.heads import Head
from sa_engine.formulas.limits import EXAMPLE, MAX_DIM, refusal
from sa_engine.formulas.scope import Context, Scope
from sa_engine.formulas.statements import Statement
from sa_engine.formulas.tree import Node, combine, element, number

_LOOP_ADVICE = "A loop may only add to a total or multiply a product, as in total += x[i]**2."


def resolve_formula(statements: list[Statement], context: Context) -> Node:
    scope = Scope(context)
    main = _main_function(statements)
    if main is None:
        return _value_of(statements, scope, 0)
    _run([statement for statement in statements if statement is not main], scope)
    assert main.head is not None
    scope.has_head = True
    _declare_variables(main.head, scope, main.position)
    _assign_defaults(main.head, scope, main.position)
    return _value_of(main.body, scope, main.position)


def _words(statements: list[Statement]) -> set[str]:
    words = {token.text for statement in statements for token in statement.tokens}
    return words.union(*(_words(inner.body + inner.otherwise) for inner in statements))


def _main_function(statements: list[Statement]) -> Statement | None:
    """The function that nothing else calls, unless a bare expression is the formula."""
    if not any(statement.kind == "define" for statement in statements):
        return None
    uncalled = [
        statement
        for statement in statements
        if statement.head
        and not statement.head.name.endswith("_")
        and statement.head.name not in _words([o for o in statements if o is not statement])
    ]
    extra = uncalled[1:] or [other for other in statements if other.kind == "result"]
    if uncalled and extra:
        raise refusal("A second formula starts", extra[0].position, "Give one at a time.")
    return uncalled[0] if uncalled else None


def _declare_variables(head: Head, scope: Scope, position: int) -> None:
    names = [name for name in head.parameters if name not in head.defaults]
    context, point = scope.context, Node("point", position=position)
    if not 1 <= len(names) <= MAX_DIM:
        raise refusal(f"A function takes 1 to {MAX_DIM} variables; see the head", position)
    numbered = re.fullmatch(r"([A-Za-z]+)([01])", names[0])
    if numbered:
        stem, first = numbered[1], int(numbered[2])
        in_order = names == [f"{stem}{first + offset}" for offset in range(len(names))]
        if "..." in names or (in_order and first == 1):  # f(x1, x2) and f(x1, ..., xn)
            scope.values[stem], context.point_is_vector = point, True
            count = names[-1].removeprefix(stem)
            context.least_dim = int(count) + 1 - first if count.isdigit() and count[3:] == "" else 1
            if len(count) == 1 and count.isalpha():
                scope.values[count] = Node("dimension", position=position)
            return
    if "..." in names:
        raise refusal("Cannot read the head", position, "Write f(x_1, ..., x_n) = ...")
    context.axis_names, context.least_dim = tuple(names), len(names)
    for axis, name in enumerate(names):
        scope.values[name] = Node("axis", axis, (), position) if len(names) > 1 else point


def _assign_defaults(head: Head, scope: Scope, position: int, given: int = 0) -> None:
    for name in head.parameters[given:]:
        if name in head.defaults:
            default = meaning.parsed(head.defaults[name], scope, position)
            scope.values[name] = meaning.resolve(default, scope)


def call_function(function: Statement, arguments: list[Node], position: int, scope: Scope) -> Node:
    head = function.head
    assert head is not None
    if not len(head.parameters) - len(head.defaults) <= len(arguments) <= len(head.parameters):
        raise refusal(f"{head.name} is given the wrong number of arguments", position)
    inner = scope.child()
    inner.values = function.captured | dict(zip(head.parameters, arguments, strict=False))
    del inner.functions[head.name]  # which rules out recursion
    _assign_defaults(head, inner, position, len(arguments))
    return _value_of(function.body, inner, function.position)


def _value_of(statements: list[Statement], scope: Scope, position: int) -> Node:
    last = statements[-1] if statements else None
    if last and last.kind == "assign" and len(last.names) == 1:  # y = x^2
        _run(statements[:-1], scope)
        name = last.names[0]
        is_variable = name == "x" or name in scope.context.axis_names
        if is_variable or (name not in scope.values and name in _words([last])):
            advice = "Give a function to minimise, such as f(x, y) = ..."
            raise refusal("This is an equation, not a function,", last.position, advice)
        statements = [replace(last, kind="result")]
    value = _run(statements, scope)
    if value is None:
        advice = f"End with the value to minimise, such as {EXAMPLE}, or return it in every case."
        raise refusal("No value comes out of the formula", position, advice)
    return value


def _run(statements: list[Statement], scope: Scope) -> Node | None:
    """Carry the statements out on `scope`, and return their result if they have one."""
    for index, statement in enumerate(statements):
        if statement.head:
            scope.functions[statement.head.name] = replace(statement, captured=scope.values)
            continue
        written = meaning.parsed(statement.tokens, scope, statement.position)
        if statement.kind == "for":
            _run_loop(statement, written, scope)
            continue
        value = meaning.resolve(written, scope)
        if statement.kind == "assign":
            _assign(statement, value, scope)
        elif statement.kind == "result":
            if index + 1 < len(statements):
                advice = "Join the parts with an operator, and put definitions first."
                raise refusal("A second formula starts", statements[index + 1].position, advice)
            return value
        elif _has_result([statement]):
            rest = statements[index + 1 :]
            outcomes = [
                _value_of(
                    branch if _always_returns(branch) else branch + rest,
                    scope.child(),
                    statement.position,
                )
                for branch in (statement.body, statement.otherwise)
            ]
            return combine("where", value, *outcomes)
        else:
            _run_both_branches(statement, value, scope)
    return None


def _has_result(statements: list[Statement]) -> bool:
    return any(
        inner.kind == "result" or (inner.kind == "if" and _has_result(inner.body + inner.otherwise))
        for inner in statements
    )


def _always_returns(statements: list[Statement]) -> bool:
    if statements and statements[-1].kind == "if":
        return _always_returns(statements[-1].body) and _always_returns(statements[-1].otherwise)
    return bool(statements) and statements[-1].kind == "result"


def _assign(statement: Statement, value: Node, scope: Scope) -> None:
    names = statement.names
    if len(names) == 1:
        scope.values[names[0]] = value
        if names[0] == "n" and value.kind == "number":
            scope.context.fixes_n_at = statement.position
    elif value.kind == "list" and len(value.children) == len(names):
        scope.values.update(zip(names, value.children, strict=True))
    elif value.kind == "point":  # x, y = v
        scope.use_as_vector(value)
        scope.context.least_dim = max(scope.context.least_dim, len(names))
        for index, name in enumerate(names, start=1):
            scope.values[name] = element(value, number(index))
    else:
        raise refusal("The names and values do not pair up", statement.position)


def _run_both_branches(statement: Statement, condition: Node, scope: Scope) -> None:
    if_true, if_false = scope.child(), scope.child()
    _run(statement.body, if_true)
    _run(statement.otherwise, if_false)
    for name, value in if_true.values.items():
        other = if_false.values.get(name)
        if other is not None and other is not value:
            scope.values[name] = combine("where", condition, value, other)


def _assigned(statements: list[Statement]) -> list[str]:
    return [
        name
        for inner in statements
        for name in (*inner.names, *_assigned(inner.body + inner.otherwise))
    ]


def _run_loop(statement: Statement, source: Node, scope: Scope) -> None:
    """Turn `for ...: total += term` into total + sum(term)."""
    inner, counter, values = loops.enter_loop(statement.names, source, scope)
    changed = [name for name in dict.fromkeys(_assigned(statement.body)) if name in scope.values]
    for name in changed:
        if name not in statement.names:
            inner.values[name] = Node("running", name, (), statement.position)
    if _run(statement.body, inner) is not None:
        raise refusal("Cannot read the loop", statement.position, _LOOP_ADVICE)
    for name in changed:
        before, after = scope.values.pop(name), inner.values.get(name)
        if after is None or not after.contains("running"):
            continue  # only a temporary
        for operation, kind in (("sum", "add"), ("prod", "multiply")):
            step = _step(after, name, kind, loops.IDENTITY[operation])
            if step is not None and not step.contains("running"):
                total = loops.loop(operation, counter, values, step)
                if before != number(loops.IDENTITY[operation]):
                    total = combine(kind, before, total, value="++" if kind == "add" else None)
                scope.values[name] = total
                break
        else:
            raise refusal("Cannot read the loop", statement.position, _LOOP_ADVICE)
    for name in statement.names:
        scope.values.pop(name, None)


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
