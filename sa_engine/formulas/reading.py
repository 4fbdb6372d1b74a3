"""Reads a formula as people write it. The text is parsed, never executed.

text -> scanner -> framing -> statements -> words -> parser -> meaning -> one tree
the tree -> expansion (to evaluate), typesetting (to show) and spelling (to store)
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sa_engine.core.errors import InputError, require_count
from sa_engine.formulas import vocabulary as known
from sa_engine.formulas.brackets import flatten_layout
from sa_engine.formulas.definitions import adopt_variables, all_within, coordinate, resolve_formula
from sa_engine.formulas.expansion import expand
from sa_engine.formulas.expression import Constant, Expression
from sa_engine.formulas.framing import Frame, read_frame
from sa_engine.formulas.languages import PLAIN, Language, guess_language
from sa_engine.formulas.limits import EXAMPLE, MAX_DIM, MAX_LENGTH, TOO_DEEP, refusal
from sa_engine.formulas.meaning import resolve
from sa_engine.formulas.scanner import Token, scan
from sa_engine.formulas.scope import Context, CountsFromZero, Scope
from sa_engine.formulas.spelling import spell
from sa_engine.formulas.statements import Statement, read_statements
from sa_engine.formulas.tree import Node
from sa_engine.formulas.typesetting import typeset
from sa_engine.formulas.words import Names, counters_introduced, read_word

__all__ = ["MAX_DIM", "Reading", "free_names", "read_formula"]

DEFAULT_DIM = 2
# A variable with one of these names would not read back.
_RESERVED = {*known.KEYWORDS, "where", "with", "on", "over", "end", "function", "min", "max"}

Ranges = tuple[tuple[float, float] | None, ...]


@dataclass(frozen=True)
class Reading:
    """A formula as it was understood."""

    expression: Expression
    dim: int
    any_dim: bool  # a vector form, or one that uses n: the caller chooses the dimension
    latex: str  # the right-hand side, for KaTeX
    text: str  # a plain spelling that reads back to the same expression
    axis_names: tuple[str, ...]  # the text's own, in the order of its head
    goal: str | None = None  # "min" or "max", if the text begins with one
    ranges: Ranges = ()  # for each axis, the (low, high) that the text gives it, or None


@dataclass(frozen=True)
class _Source:
    language: Language
    frame: Frame
    statements: list[Statement]


def read_formula(text: str, dim: int | None = None, names: Sequence[str] | None = None) -> Reading:
    """Read `text`, or raise an InputError that says what to change.

    `dim` is the number of dimensions; without it, the formula decides. `names` are the variables
    to read it in, one for each axis and in order. They also fix the dimension.
    """
    if dim is not None:
        dim = require_count("The dimension", dim, at_most=MAX_DIM)
    names = () if names is None else _checked_names(names, dim)
    try:
        source = _source(text)
        dim, stated = len(names) or dim, source.frame.dim
        if stated is not None and not (1 <= stated <= MAX_DIM and dim in (None, stated)):
            allowed = dim or f"1 to {MAX_DIM}"
            raise InputError(f"The formula's range has {stated} dimensions, not {allowed}.", 0)
        reading = _read_with_either_first_index(source, dim or stated, names)
    except RecursionError:  # long chains of statements, which no bracket limit sees
        raise refusal(TOO_DEEP, 0) from None
    if source.frame.constraint_at is not None:
        wall = _with_frame(reading)
        advice = f"Write it as a wall, which no step crosses: {wall}"
        raise refusal("There is a constraint", source.frame.constraint_at, advice)
    return reading


def free_names(text: str) -> tuple[str, ...]:
    """The names that `text` uses without giving them a value, in order of appearance."""
    source = _source(text)
    statements = list(all_within(source.statements))
    heads = [statement.head for statement in statements if statement.head]
    bound = {name for statement in statements for name in statement.names}
    bound |= {name for head in heads for name in head.defaults}
    bound |= {name for head in heads[:-1] for name in head.parameters} - {*known.AXES}
    names = Names(source.language, bound, {"x"}, set(), {head.name for head in heads}, ())
    found = []
    for tokens in (statement.tokens for statement in statements):
        counters = counters_introduced(tokens)
        for token, following in zip(tokens, [*(t.text for t in tokens[1:]), ""], strict=False):
            try:
                pieces = read_word(token, following, names) if token.kind == "WORD" else []
            except InputError:  # a name of its own, unless it is the ax of ax + b
                _refuse_if_called(token, text)
                letters = token.text if re.fullmatch(r"\wx", token.text) else [token.text]
                pieces = [token._replace(kind="NAME", text=name) for name in letters]
            words = [piece.text for piece in pieces if piece.kind == "NAME"]
            is_one_name = words and re.fullmatch(r"[A-Za-z]\d*", token.text)
            found += [w for w in ([token.text] if is_one_name else words) if w not in counters]
    constants = {*known.CONSTANTS}
    if "d" in found and not re.search(r"\be\s*(\^|\*\*)", text):  # a, b, c, d, e
        constants.remove("e")
    return tuple(name for name in dict.fromkeys(found) if name not in bound | constants)


def _refuse_if_called(word: Token, text: str) -> None:
    """As a parameter, the sinn of sinn(x) would silently make a straight line of a wave."""
    touches_bracket = text.startswith(f"{word.text}(", word.position)
    is_a_word = re.fullmatch(r"[A-Za-z]{3,}", word.text) and word.text not in known.GREEK.values()
    if touches_bracket and is_a_word:
        advice = f"Check its spelling. If it is a parameter, write {word.text[:30]}*(...)."
        raise refusal(f"There is no function {word.text[:30]}; it is used", word.position, advice)


def _checked_names(names: Sequence[str], dim: int | None) -> tuple[str, ...]:
    is_list = isinstance(names, tuple | list) and 1 <= len(names) <= MAX_DIM
    if not (is_list and all(map(_is_name, names)) and len(set(names)) == len(names)):
        raise InputError(f"names must be different names, such as ('mu', 's'), not {names!r}.")
    if dim not in (None, len(names)):
        raise InputError(f"There are {len(names)} names, but the dimension is {dim}.")
    return tuple(names)


def _is_name(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,29}", name))


def _source(text: str) -> _Source:
    if not isinstance(text, str):
        raise InputError(f"A formula must be text, such as '{EXAMPLE}'.")
    if len(text) > MAX_LENGTH:
        advice = f"The limit is {MAX_LENGTH:,} characters."
        raise refusal("The formula is too long: it is cut off", MAX_LENGTH, advice)
    language = guess_language(text)
    tokens = flatten_layout(scan(text, language), language)
    frame = Frame(tokens) if language.is_code else read_frame(tokens, text)
    statements = read_statements(frame.tokens, text, language)
    if not statements:
        raise InputError(f"Type a formula, for example {EXAMPLE}.", 0)
    return _Source(language, frame, statements)


def _with_frame(reading: Reading) -> str:
    named = zip(reading.axis_names, reading.ranges, strict=True)
    ranges = [f"{pair[0]:.12g} <= {name} <= {pair[1]:.12g}" for name, pair in named if pair]
    return ", ".join([f"{reading.goal or ''} {reading.text}".strip(), *ranges])


def _read_with_either_first_index(
    source: _Source, dim: int | None, names: tuple[str, ...]
) -> Reading:
    from_one = None
    try:
        context = Context(resolve, first_index=1)
        from_one = _read(source, context, dim, names)
        # Python and JavaScript count from 0 although index 0 may never come up. Only x[1], x[2]
        # that label every coordinate are left to count from 1.
        clues = (from_one.any_dim, context.has_computed_index)
        has_spare_axis = context.point_is_vector and from_one.dim > context.least_dim
        from_zero = (any(clues) or has_spare_axis) if source.language.is_code else all(clues)
        if not (from_zero and source.language.name in ("python", "javascript")):
            return from_one
    except CountsFromZero:
        pass
    try:
        return _read(source, Context(resolve, first_index=0), dim, names)
    except CountsFromZero as signal:
        error = refusal("An index is out of range", signal.args[0], "It comes before the first.")
    except InputError as refused:
        error = refused
    if from_one is None or source.language.is_code:
        raise error
    return from_one


def _read(source: _Source, context: Context, dim: int | None, given: tuple[str, ...]) -> Reading:
    scope, frame = Scope(context, source.language), source.frame
    if given:
        adopt_variables(given, scope)
    was_vector = context.point_is_vector
    tree = resolve_formula(source.statements, scope, frame.variables)
    is_vector = context.point_is_vector
    if is_vector and not was_vector and context.assumed_one_number:
        context.work = 0
        return _read(source, context, dim, given)
    axes = [node for node in tree.walk() if node.kind == "axis"]
    if is_vector and axes and not given:
        advice = "Use x, y, z or x1, x2, ..., not both. If superscripts were lost, write x^2."
        raise refusal("x is used as a vector, beside another variable", axes[0].position, advice)
    for node in context.needs_numbers:
        if context.is_vector(node):
            advice = "Write max(x) for its largest element, or maximum(x, 0) to compare each one."
            raise refusal("A vector shares min or max with another value", node.position, advice)
    if frame.variables and not is_vector and {*frame.variables} != {*context.axis_names}:
        advice = "Name the same variables in both places."
        raise refusal(f"The head disagrees with what is under {frame.goal}", 0, advice)
    any_dim = tree.contains("dimension") or (is_vector and _uses_whole_point(tree))
    if any_dim and context.fixes_n_at is not None:
        advice = "In a vector form n is the dimension: set that instead, or use another letter."
        raise refusal("n is given a value", context.fixes_n_at, advice)
    least = max([context.least_dim, *(node.value + 1 for node in axes)])
    if any_dim and not is_vector and max(least, len(given)) == 1:
        advice = "They are the dimension of a vector form. Give it a value with ... where n = 3."
        position = next(node.position for node in tree.walk() if node.kind == "dimension")
        raise refusal("n or d has no value", position, advice)
    if any_dim and dim is None:
        expression, dim = _expand_smallest(tree, max(least, DEFAULT_DIM), is_vector)
    else:
        expression, used = expand(tree, dim if any_dim and dim else MAX_DIM, is_vector)
        least = max(least, used)
        if least > (dim or MAX_DIM):
            advice = f"It needs a dimension of at least {least}, not {dim or MAX_DIM}."
            position = max(axes, key=lambda node: node.value).position if axes else 0
            raise refusal("The formula uses too many variables; see", position, advice)
        dim = dim or least
    has_head, context.least_dim = context.least_dim > 1, least
    tree, axis_names, stem = _named(tree, context, dim, given)
    names = (stem,) if stem else axis_names
    head = ", ".join(axis_names[:least] if has_head and not any_dim else names[:least])
    needs_head = not given and (has_head or names[0] not in ("x", "x1") or "x" in names[1:])
    return Reading(
        expression,
        dim,
        any_dim and not given and frame.dim is None,
        typeset(tree, names, bool(stem)),
        (f"f({head}) = " if needs_head else "") + spell(tree, names),
        axis_names,
        frame.goal,
        _ranges(frame, scope, dim),
    )


def _ranges(frame: Frame, scope: Scope, dim: int) -> Ranges:
    found: dict[int, tuple[float, float]] = {}
    plain = Scope(scope.context, PLAIN)
    for variable, *limits in frame.ranges:
        position = limits[0][0].position
        values = (expand(plain.resolve_tokens(part, position), 1, False) for part in limits)
        low, high = (value.value if isinstance(value, Constant) else 0.0 for value, _ in values)
        if isinstance(variable, str):
            node = scope.read(variable, position)
            is_whole = node.kind == "point" and scope.context.point_is_vector
            axis = {"point": 0, "axis": node.value}.get(node.kind, coordinate(node))
            variable = None if is_whole else dim if axis is None else axis
        for axis in range(dim) if variable is None else [variable]:
            if axis >= dim or not low < high or found.setdefault(axis, (low, high)) != (low, high):
                advice = "Give each variable of the formula one range, from low to high."
                raise refusal("Cannot use the range", position, advice)
    return tuple(map(found.get, range(dim)))


def _uses_whole_point(node: Node) -> bool:
    """False when x only appears as x1, x2 or in a sum with fixed limits."""
    if node.kind == "element" and node.children[0].kind == "point":
        return _uses_whole_point(node.children[1])
    return node.kind == "point" or any(map(_uses_whole_point, node.children))


def _expand_smallest(tree: Node, dim: int, is_vector: bool) -> tuple[Expression, int]:
    """Expand for `dim`, or for the dimension that x5, or a list of five weights, calls for."""
    dim = min(max([dim, *((coordinate(node) or 0) + 1 for node in tree.walk())]), MAX_DIM)
    try:
        return expand(tree, dim, is_vector)[0], dim
    except InputError:
        dim = next((len(node.children) for node in tree.walk() if node.kind == "list"), dim)
        return expand(tree, min(dim, MAX_DIM), is_vector)[0], min(dim, MAX_DIM)


def _named(
    tree: Node, context: Context, dim: int, given: tuple[str, ...]
) -> tuple[Node, tuple[str, ...], str]:
    """The tree to show, the names of its axes, and the point's name if it is shown as a vector."""
    taken = {*re.findall(r"[A-Za-z]\w*", spell(tree, ["_"] * MAX_DIM)), *_RESERVED}

    def usable(names: Sequence[str]) -> tuple[str, ...]:
        names = tuple(re.sub(r"_(?=\d+$)", "", name.replace(".", "_")) for name in names[:dim])
        is_usable = all(_is_name(name) and name not in taken for name in names)
        return names if is_usable and len(set(names)) == len(names) else ()

    own = context.axis_names
    if not context.point_is_vector:
        own = known.AXES if own == known.AXES[: len(own)] else own
        names = given or usable(own)
        return tree, names if len(names) == dim else _numbered("x", dim), ""
    names = given or usable([context.coordinate_names.get(axis, "") for axis in range(dim)])
    on_axes = tree.rewritten(lambda n: n if coordinate(n) is None else Node("axis", coordinate(n)))
    if names and not on_axes.contains("point", "dimension"):
        return on_axes, names, ""
    stem = own[0] if own and own[0].isalpha() and usable(own) and not given else "x"
    return tree, given or _numbered(stem, dim), stem


def _numbered(stem: str, dim: int) -> tuple[str, ...]:
    return tuple(f"{stem}{axis + 1}" for axis in range(dim))
