"""Settles what juxtaposition means: implicit products, `sin 2x`, and the reach of a sum sign."""

from itertools import pairwise
from typing import NamedTuple

from sa_engine.formulas import functions, loops
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.parser import free_names, unwrapped
from sa_engine.formulas.scope import Scope
from sa_engine.formulas.tree import Node, call, combine, vector_sources


class Factor(NamedTuple):
    operator: str  # "" when it merely stands next to the factor before
    is_negated: bool
    node: Node


def _factors(term: Node) -> list[Factor]:
    if term.kind != "term":
        return [Factor("", False, term)]
    pairs = zip(term.value, term.children, strict=True)
    return [Factor(operator, is_negated, node) for (operator, is_negated), node in pairs]


def _term(factors: list[Factor]) -> Node:
    joints = [(factor.operator, factor.is_negated) for factor in factors]
    return combine("term", *(factor.node for factor in factors), value=tuple(joints))


def _base(node: Node) -> Node:
    while node.kind in ("power", "factorial"):
        node = node.children[0]
    return node


def resolve_sum(node: Node, scope: Scope) -> Node:
    signs, terms = node.value, list(node.children)
    for index, term in enumerate(terms):
        if term.kind != "term" or not any(child.kind == "big" for child in term.children):
            continue
        if widened := _widen_sum_sign(term, signs[index + 1 :], terms[index + 1 :], scope):
            signs, terms = signs[: index + 1], [*terms[:index], widened]
            break
    resolved = [scope.resolve(term) for term in terms]
    return resolved[0] if len(resolved) == 1 else _arithmetic("add", resolved, signs)


def _arithmetic(kind: str, parts: list[Node], signs: str | None = None) -> Node:
    lists = [part for part in parts if part.is_python_list]
    others = (part for part in parts if not part.is_python_list)
    if lists and not any(vector_sources(part) or part.contains("point", "axis") for part in others):
        advice = "For arithmetic on its items, write np.array([...])."
        raise refusal("Python would join or repeat the list", lists[0].position, advice)
    return combine(kind, *parts, value=signs)


def _widen_sum_sign(term: Node, signs: str, later: list[Node], scope: Scope) -> Node | None:
    """In `Σ x_i^2 - x_i`, the second term can only be inside the sum, because it uses i."""
    factors = _factors(term)
    start = next(index for index, factor in enumerate(factors) if factor.node.kind == "big")
    big = factors[start].node
    counter = loops.counter_of(big, term.children[start + 1 :], scope)
    uses_counter = [counter in free_names(other) for other in later]
    if counter in scope.values or not any(uses_counter) or start == len(factors) - 1:
        return None
    if not uses_counter[-1] or big.value != "sum":
        advice = "Put brackets around everything that belongs to it."
        raise refusal(f"Cannot tell where the {big.value} ends; it starts", big.position, advice)
    body = combine("sum", _term(factors[start + 1 :]), *later, value="+" + signs)
    return _term([*factors[: start + 1], Factor("", False, combine("group", body, value="("))])


def resolve_term(node: Node, scope: Scope) -> Node:
    factors = _factors(node)
    for before, factor in pairwise(factors):
        _check_neighbours(before.node, factor)
    _check_label(factors, scope)
    _check_denominators(factors, scope)
    product: list[Node] = []
    while factors:
        first = factors[0]
        value, factors = _next_value(factors, scope)
        if first.is_negated:
            value = combine("negate", value)
        if first.operator in ("", "*"):
            product.append(value)
            continue
        if first.operator == "%%" and len(product) > 1:
            raise refusal("R takes %% before *", first.node.position, "Add brackets.")
        product = [_operate(first.operator, _multiplied(product), value, scope)]
    return _multiplied(product)


def _multiplied(factors: list[Node]) -> Node:
    return factors[0] if len(factors) == 1 else _arithmetic("multiply", factors)


def _operate(operator: str, left: Node, right: Node, scope: Scope) -> Node:
    if operator == "/":
        return combine("divide", left, right)
    if operator == "//":
        return call("floor", combine("divide", left, right))
    if operator == "@":
        return functions.from_library("dot", [left, right], {}, left.position, scope)
    if scope.language.name == "javascript":
        return functions.from_library("fmod", [left, right], {}, left.position, scope)
    return call("mod", left, right)


def _check_neighbours(left: Node, factor: Factor) -> None:
    right = factor.node
    if left.kind == "power":
        _check_end_of_power(left, factor)
    if factor.operator or left.kind in ("function", "big"):
        return
    is_exponential = right.kind == "power" and unwrapped(right.children[1]).kind != "number"
    if _base(right).kind == "number" and (left.kind == "number" or not is_exponential):
        advice = "For a power write x^2 (superscripts get lost in pasting); for a product, x*2."
        raise refusal("A number follows a value with no operator", right.position, advice)
    kinds = [left.kind, right.kind, *(unwrapped(part).kind for part in right.children)]
    if kinds == ["number", "fraction", "number", "number"]:
        advice = "Put + or * between the number and the fraction."
        raise refusal("This may be a mixed number", left.position, advice)


def _check_label(factors: list[Factor], scope: Scope) -> None:
    """In `sin(2x) (1.2)` the last bracket may number the equation and not scale it."""
    *before, last = factors
    if not before or last.operator or before[-1].node.kind in ("big", "function"):
        return
    is_bracketed_number = last.node.kind == "group" and unwrapped(last.node).kind == "number"
    if is_bracketed_number and not _is_constant(_term(before), scope):
        advice = "If it numbers the equation, remove it. For a product, write *."
        raise refusal("A number in brackets follows the formula", last.node.position, advice)


def _check_denominators(factors: list[Factor], scope: Scope) -> None:
    """1/2 x is x/2, but books write x^2/2 sigma^2 for a division by 2 sigma^2."""
    for top, bottom, after in zip(factors, factors[1:], factors[2:], strict=False):
        if bottom.operator != "/" or after.operator:
            continue
        is_named = _base(after.node).kind == "name" and not _is_exponential(after.node)
        if is_named and _is_constant(after.node, scope) and not _is_constant(top.node, scope):
            advice = "Put brackets around it, or write * before what is not part of it."
            raise refusal("Cannot tell where the denominator ends", after.node.position, advice)


def _check_end_of_power(power: Node, following: Factor) -> None:
    """x^1/2 and e^2x follow the rules of precedence, but hardly ever mean what those say."""
    base, exponent = power.children
    exponent = exponent.children[0] if exponent.kind == "signed" else exponent
    if exponent.kind not in ("number", "name"):
        return
    problem, right = "Cannot tell where the power ends", following.node
    is_fraction = following.operator == "/" and right.kind == "number"
    if is_fraction and exponent.value == 1 and base.kind != "number":
        raise refusal(problem, exponent.position, "For a fractional power, write x^(1/2).")
    width = len(exponent.value if exponent.kind == "name" else f"{exponent.value:g}")
    touches = right.position == exponent.position + width
    if _is_exponential(power) and touches and _base(right).kind == "name":
        raise refusal(problem, exponent.position, "Write e^(2x), or e^2 * x.")


def _is_exponential(node: Node) -> bool:
    return node.kind == "power" and (node.children[0].kind, node.children[0].value) == ("name", "e")


def _next_value(factors: list[Factor], scope: Scope) -> tuple[Node, list[Factor]]:
    """Resolve the first factor, with as many of the others as belong to it."""
    node, rest = factors[0].node, factors[1:]
    if node.kind not in ("function", "big"):
        return scope.resolve(node), rest
    if not rest or rest[0].operator:
        raise refusal(f"{node.value} needs an argument", node.position, "Write it in brackets.")
    if node.kind == "big":
        count = _reach_of_sum_sign(node, rest, scope)
        return loops.resolve_big(node, _term(rest[:count]), scope), rest[count:]
    count = _reach_of_function(node, rest, scope)
    argument = combine("group", _term(rest[:count]), value="(")
    return functions.resolve_call(node, argument, scope), rest[count:]


def _reach_of_sum_sign(big: Node, rest: list[Factor], scope: Scope) -> int:
    counter = loops.counter_of(big, tuple(factor.node for factor in rest), scope)
    for index, factor in enumerate(rest[1:], start=1):
        starts_another = factor.node.kind == "big" and rest[index - 1].node.kind != "big"
        if starts_another and counter not in free_names(_term(rest[index:])):
            rest = rest[:index]
            break
    if big.value == "prod" and len(rest) > 1 and counter not in free_names(rest[-1].node):
        advice = "Put brackets around what is multiplied, and other factors in front."
        raise refusal("Cannot tell where the product ends; it starts", big.position, advice)
    return len(rest)


def _reach_of_function(function: Node, rest: list[Factor], scope: Scope) -> int:
    """`sin 2 pi x cos y`: an argument without brackets runs up to the next function or operator."""
    name = function.value
    unclear = refusal(
        f"Cannot tell where the argument of {name} ends; it starts",
        rest[0].node.position,
        f"Put it in brackets: {name}(...).",
    )
    if rest[0].node.kind in ("function", "big"):  # ln ln x
        if len(rest) != 2:
            raise unclear
        return 2
    count, has_variable = 0, False
    for factor in rest:
        kind = _base(factor.node).kind
        starts_function = kind in ("function", "call", "big", "root")
        if count and (factor.operator or starts_function or _is_exponential(factor.node)):
            break
        if has_variable and kind in ("group", "fraction", "bars"):
            raise unclear
        has_variable |= not _is_constant(factor.node, scope)
        count += 1
    if name in ("sqrt", "cbrt") and count > 1:
        raise unclear
    if count < len(rest) and name not in ("sqrt", "cbrt"):
        following = rest[count]
        divides_by_constant = following.operator == "/" and _is_constant(following.node, scope)
        if not has_variable or divides_by_constant:  # cos 2*x and sin x/2
            raise unclear
    return count


def _is_constant(node: Node, scope: Scope) -> bool:
    if node.kind == "function":
        return False
    for name in free_names(node):
        value = scope.values.get(name)
        if name in ("x", "y", "z") if value is None else value.contains("point", "axis"):
            return False
    return True
