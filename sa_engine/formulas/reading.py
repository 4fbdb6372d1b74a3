"""Reads a formula as people write it. The text is parsed, never executed.

text -> scanner -> statements -> words -> parser -> meaning -> one tree
the tree -> expansion (to evaluate), typesetting (to show) and spelling (to store)
"""

import re
from dataclasses import dataclass

from sa_engine.core.errors import InputError, require_count
from sa_engine.formulas import vocabulary as known
from sa_engine.formulas.brackets import flatten_layout
from sa_engine.formulas.definitions import resolve_formula
from sa_engine.formulas.expansion import expand
from sa_engine.formulas.expression import Expression
from sa_engine.formulas.limits import EXAMPLE, MAX_DIM, MAX_LENGTH, TOO_DEEP, refusal
from sa_engine.formulas.scanner import guess_language, scan
from sa_engine.formulas.scope import Context, CountsFromZero
from sa_engine.formulas.spelling import spell
from sa_engine.formulas.statements import Statement, read_statements
from sa_engine.formulas.tree import Node
from sa_engine.formulas.typesetting import typeset

__all__ = ["MAX_DIM", "Reading", "read_formula"]

DEFAULT_DIM = 2
_RESERVED = {*known.CONSTANTS, *known.DIMENSION_NAMES, *known.KEYWORDS, *known.FUNCTIONS}


@dataclass(frozen=True)
class Reading:
    """A formula as it was understood."""

    expression: Expression
    dim: int
    any_dim: bool  # a vector form, or one that uses n: the caller chooses the dimension
    latex: str  # the right-hand side, for KaTeX
    text: str  # a plain spelling that reads back to the same expression
    axis_names: tuple[str, ...]


def read_formula(text: str, dim: int | None = None) -> Reading:
    """Read `text` for `dim` dimensions, or raise an InputError that says what to change."""
    if not isinstance(text, str):
        raise InputError(f"A formula must be text, such as '{EXAMPLE}'.")
    if dim is not None:
        dim = require_count("The dimension", dim, at_most=MAX_DIM)
    if len(text) > MAX_LENGTH:
        advice = f"The limit is {MAX_LENGTH:,} characters."
        raise refusal("The formula is too long: it is cut off", MAX_LENGTH, advice)
    language = guess_language(text)
    try:
        statements = read_statements(flatten_layout(scan(text, language), language), text, language)
        if not statements:
            raise InputError(f"Type a formula, for example {EXAMPLE}.", 0)
        return _read_with_either_first_index(statements, language, dim)
    except RecursionError:  # long chains of statements, which no bracket limit sees
        raise refusal(TOO_DEEP, 0) from None


def _read_with_either_first_index(
    statements: list[Statement], language: str, dim: int | None
) -> Reading:
    from_one = None
    try:
        context = Context(language, first_index=1)
        from_one = _read(statements, context, dim)
        # In code, x[i] for i in range(1, n) counts from 0 although index 0 never comes up.
        is_code = language in ("python", "javascript")
        if not (is_code and from_one.any_dim and context.has_computed_index):
            return from_one
    except CountsFromZero:
        pass
    try:
        return _read(statements, Context(language, first_index=0), dim)
    except CountsFromZero as signal:
        error = refusal("An index is out of range", signal.args[0], "It comes before the first.")
    except InputError as refused:
        error = refused
    if from_one is None:
        raise error
    return from_one


def _read(statements: list[Statement], context: Context, dim: int | None) -> Reading:
    tree = resolve_formula(statements, context)
    is_vector = context.point_is_vector
    axes = [node for node in tree.walk() if node.kind == "axis"]
    if is_vector and axes:
        advice = "Use x, y, z or x1, x2, ..., not both. If superscripts were lost, write x^2."
        raise refusal("x is used as a vector, beside another variable", axes[0].position, advice)
    any_dim = tree.contains("dimension") or (is_vector and _uses_whole_point(tree))
    if any_dim and context.fixes_n_at is not None:
        advice = "In a vector form n is the dimension: set that instead, or use another letter."
        raise refusal("n is given a value", context.fixes_n_at, advice)
    least = max([context.least_dim, *(node.value + 1 for node in axes)])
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
    axis_names = _axis_names(context, dim)
    names = ("x",) if is_vector else axis_names
    return Reading(
        expression,
        dim,
        any_dim,
        typeset(tree, names, is_vector),
        _head(context, axis_names[:least]) + spell(tree, names),
        axis_names,
    )


def _uses_whole_point(node: Node) -> bool:
    """False when x only appears as x1, x2 or in a sum with fixed limits."""
    if node.kind == "element" and node.children[0].kind == "point":
        return _uses_whole_point(node.children[1])
    return node.kind == "point" or any(map(_uses_whole_point, node.children))


def _expand_smallest(tree: Node, dim: int, is_vector: bool) -> tuple[Expression, int]:
    """Expand for `dim`, or for the higher dimension that a term such as x5 calls for."""
    written = (node.children for node in tree.walk() if node.kind == "element")
    numbers = [
        index.value for owner, index in written if (owner.kind, index.kind) == ("point", "number")
    ]
    dim = int(min(max([dim, *numbers]), MAX_DIM))
    return expand(tree, dim, is_vector)[0], dim


def _axis_names(context: Context, dim: int) -> tuple[str, ...]:
    names = context.axis_names or known.AXES
    if names == known.AXES[: len(names)]:
        names = known.AXES
    is_usable = all(
        re.fullmatch(r"[A-Za-z]{1,12}[0-9]{0,3}", name) and name.lower() not in _RESERVED
        for name in names
    )
    if context.point_is_vector or dim > len(names) or not is_usable:
        return tuple(f"x{axis + 1}" for axis in range(dim))
    return names[:dim]


def _head(context: Context, names: tuple[str, ...]) -> str:
    """A head is only spelled out when the right-hand side would not say as much."""
    is_default = names == known.AXES[: len(names)] or names[0] == "x1"
    return "" if is_default and context.least_dim == 1 else f"f({', '.join(names)}) = "
