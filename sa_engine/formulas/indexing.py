"""Subscripts, slices and ranges. Whatever the spelling, the tree counts from 1."""

from sa_engine.formulas import functions
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.parser import NOTHING, unwrapped
from sa_engine.formulas.scope import CountsFromZero, Scope
from sa_engine.formulas.tree import (
    Node,
    choice,
    combine,
    element,
    length_of,
    literal,
    number,
    shifted,
    span,
    vector_sources,
)


def resolve_range(node: Node, scope: Scope) -> Node:
    """first:last and first:step:last, with both ends included."""
    if len(node.children) > 3 or any(part is NOTHING for part in node.children):
        raise refusal("Cannot read the colon", node.position, "A range is written 1:n.")
    if scope.language.name == "r":
        for part in node.children:
            if part.kind == "sum" or (part.kind == "term" and len(part.children) > 1):
                advice = "R reads 1:n-1 as (1:n)-1. Write that, or 1:(n-1)."
                raise refusal("Cannot tell where the range ends", node.position, advice)
    first, *step, last = (scope.resolve(part) for part in node.children)
    return span(first, last, *step)


def resolve_index(node: Node, scope: Scope) -> Node:
    owner, *indices = node.children
    if len(indices) == 2 and _is_everything(indices[0]):  # v(:, 1), where each row is a point
        del indices[0]
    if len(indices) != 1:
        raise refusal("Only one index is allowed", indices[1].position, "Matrices are not read.")
    index = unwrapped(indices[0])
    if special := _not_an_element(owner, index, scope):
        return special
    vector = scope.resolve(owner)
    if vector.contains("running"):
        raise refusal(
            "A vector changes inside a loop", owner.position, "Change it before the loop."
        )
    if not vector_sources(vector) and not (
        scope.has_head and vector.kind == "axis" and index.kind == "number"
    ):
        advice = "For a product write *, and for a power x^2. Use x, y, z or x1, x2, not both."
        raise refusal("A single number has an index", index.position, advice)
    scope.use_as_vector(vector)
    inner = scope.child()
    if scope.language.name == "matlab" or not scope.language.is_code:
        inner.values["end"] = length_of(vector)
    if _is_everything(index):
        return vector
    if node.value == "[" and (picked := _square_bracket_index(vector, index, inner)):
        return element(vector, picked)
    picked = inner.resolve(index)
    if picked.contains("point", "axis") and not picked.contains("reduce"):
        advice = "In code, brackets after a name pick an element. For a product, write *."
        raise refusal("An index cannot depend on the variables", index.position, advice)
    is_label = vector.kind == "point" and index.kind == "number"
    if node.value == "[" and (not is_label if scope.language.is_code else literal(picked) is None):
        scope.context.has_computed_index = True
    if literal(picked) == 0 and scope.context.first_index == 1:
        raise CountsFromZero
    return element(vector, shifted(picked, 1) if scope.context.first_index == 0 else picked)


def _is_everything(index: Node) -> bool:
    return index.kind == "colons" and all(part is NOTHING for part in index.children)


def _not_an_element(owner: Node, index: Node, scope: Scope) -> Node | None:
    """A subscript may also choose a norm, or use a definition such as w_i."""
    if owner.kind == "name" and f"{owner.value}_" in scope.functions:
        return scope.functions[f"{owner.value}_"]([scope.resolve(index)], {}, owner.position, scope)
    if owner.kind == "bars" and owner.value == "‖":
        vector = scope.resolve(owner.children[0])
        return functions.norm(vector, scope.resolve(index), scope)
    return None


def _square_bracket_index(vector: Node, index: Node, scope: Scope) -> Node | None:
    """Slices and negative indices, on which Python and R disagree."""
    is_negative = index.kind == "term" and index.value == (("", True),)
    language, length = scope.language.name, length_of(vector)
    if not is_negative and (index.kind != "colons" or language == "r"):
        return None
    if language == "r":
        dropped = scope.resolve(index.children[0])
        if literal(dropped) == 1:
            return span(number(2), length)
        if dropped == length:
            return span(number(1), shifted(length, -1))
        raise refusal("Only the first or last element can be dropped", index.position)
    if language != "python" and not (index.kind == "colons" and literal(index.children[0]) == 0):
        advice = "Python and R read it differently. Write x_n for the last one, x(2:n) for a run."
        raise refusal("Cannot tell what the index means", index.position, advice)
    if scope.context.first_index == 1:
        raise CountsFromZero
    if is_negative:
        return shifted(_from_either_end(index, length, scope), 1)
    if len(index.children) > 3:
        raise refusal("The slice has too many colons", index.position)
    start, stop, stride = (*index.children, NOTHING)[:3]
    step = number(1) if stride is NOTHING else scope.resolve(stride)
    if literal(step) == -1 and start is NOTHING and stop is NOTHING:
        return span(length, number(1), step)
    if step.kind != "number":
        raise refusal("The step of a slice must be a positive number", stride.position)
    first = number(0) if start is NOTHING else _from_either_end(start, length, scope)
    last = length if stop is NOTHING else _from_either_end(stop, length, scope)
    return Node("range", "slice", (shifted(first, 1), last, step), vector.position)


def _from_either_end(index: Node, length: Node, scope: Scope) -> Node:
    value = scope.resolve(index)
    if value.kind != "negate":
        return value
    offset = literal(value)
    from_end = shifted(length, offset) if offset else combine("add", length, value, value="++")
    return choice(combine("compare", value, number(0), value="<"), from_end, value)  # -0 is 0
