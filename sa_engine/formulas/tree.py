"""The node type of a formula's tree, and the index arithmetic done on it.

The parser's nodes mirror the spelling (see grammar.lark). `meaning` turns them into the kinds
below, which no longer depend on a language; expansion and typesetting both read those.

    kind       value                  children
    number     a float
    constant   "pi", "e", "nan" or "inf"
    dimension
    point      (the variable x: a vector if it is indexed or summed, else the first axis)
    axis       its number, from 0
    counter    its letter
    add        a sign for each term   terms
    multiply                          factors
    negate, divide, power             operands
    compare    "<", "==", ...         left, right
    logic      "and" or "or"          left, right
    where                             condition, value if true, value if false
    call       a function's name      arguments
    reduce     "sum", "norm", ...     a vector
    list                              items
    range      "slice", if Python's   first, last (included), step
    element                           a vector, an index from 1 or a vector of them
    loop       (operation, letter)    range, body; the operation is "sum", "prod" or "list"

Two more kinds never reach a finished tree. "unset" is a name with no usable value, and holds the
reason. "running" is a total part-way through a loop.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from operator import eq, ge, gt, is_, le, lt, ne
from typing import Any

from sa_engine.formulas.limits import MAX_DEPTH, MAX_TREE_SIZE, TOO_DEEP, refusal

_COMPARISONS = {"<": lt, "<=": le, ">": gt, ">=": ge, "==": eq, "!=": ne}


@dataclass(slots=True)
class Node:
    kind: str
    value: Any = None
    children: tuple["Node", ...] = ()
    position: int = field(default=0, compare=False)
    copy_key: object = field(default=None, compare=False)  # tells np.array(x) from x itself
    is_python_list: bool = field(default=False, compare=False)  # which + joins and * repeats
    size: int = field(default=1, compare=False, init=False)
    depth: int = field(default=1, compare=False, init=False)

    def __post_init__(self) -> None:
        # Checked as the tree grows, so that nothing that walks it can hang or overflow the stack.
        for child in self.children:
            self.size += child.size
            self.depth = max(self.depth, child.depth + 1)
        if self.depth > MAX_DEPTH:
            raise refusal(TOO_DEEP, self.position, f"The limit is {MAX_DEPTH} operations deep.")
        if self.size > MAX_TREE_SIZE:
            advice = f"The limit is {MAX_TREE_SIZE:,} parts, with its definitions filled in."
            raise refusal("The formula grows too large", self.position, advice)

    def walk(self) -> Iterator["Node"]:
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))

    def contains(self, *kinds: str) -> bool:
        return any(node.kind in kinds for node in self.walk())

    def rewritten(self, rule: Callable[["Node"], "Node"]) -> "Node":
        """The tree with `rule` applied to every node, from the leaves up."""
        children = tuple(child.rewritten(rule) for child in self.children)
        is_same = all(map(is_, children, self.children))
        return rule(self if is_same else Node(self.kind, self.value, children, self.position))


def number(value: float) -> Node:
    return Node("number", float(value)) if not value < 0 else combine("negate", number(-value))


def combine(kind: str, *children: Node, value: Any = None) -> Node:
    return Node(kind, value, children, children[0].position)


def call(name: str, *arguments: Node) -> Node:
    return combine("call", *arguments, value=name)


def subtract(left: Node, right: Node) -> Node:
    return combine("add", left, right, value="+-")


def span(first: Node, last: Node, step: Node | None = None) -> Node:
    return combine("range", first, last, step or number(1))


def literal(node: Node) -> float | None:
    """The value of a plain number, with or without a minus sign."""
    if node.kind == "negate" and node.children[0].kind == "number":
        return -float(node.children[0].value)
    return node.value if node.kind == "number" else None


def truth(condition: Node) -> bool | None:
    """Whether a condition holds, if plain numbers settle that."""
    if condition.kind == "logic":
        sides, decisive = list(map(truth, condition.children)), condition.value == "or"
        return decisive if decisive in sides else None if None in sides else not decisive
    if condition.kind == "compare":
        left, right = map(literal, condition.children)
        return None if left is None or right is None else _COMPARISONS[condition.value](left, right)
    return None if literal(condition) is None else bool(literal(condition))


def choice(condition: Node, if_true: Node, if_false: Node) -> Node:
    if (holds := truth(condition)) is not None:
        return if_true if holds else if_false
    return combine("where", condition, if_true, if_false)


def shifted(node: Node, offset: float) -> Node:
    """node + offset, tidied so that indices read i + 2 and not i + 1 + 1."""
    if (value := literal(node)) is not None:
        moved = number(value + offset)
        moved.position = node.position
        return moved
    signs, terms = (node.value, node.children) if node.kind == "add" else ("+", (node,))
    if terms[-1].kind == "number":
        offset += terms[-1].value if signs[-1] == "+" else -terms[-1].value
        signs, terms = signs[:-1], terms[:-1]
    if offset:
        signs, terms = signs + ("+" if offset > 0 else "-"), (*terms, number(abs(offset)))
    return terms[0] if len(terms) == 1 else combine("add", *terms, value=signs)


def vector_sources(node: Node) -> set[str]:
    """The kinds of node that make this one a vector; empty for a single number."""
    if node.kind in ("point", "list", "range"):
        return {node.kind}
    if node.kind == "loop":
        return {"list"} if node.value[0] == "list" else set()
    if node.kind == "reduce":
        return vector_sources(node.children[0]) if node.value == "cumsum" else set()
    parts = node.children[1:] if node.kind == "element" else node.children
    return set().union(*map(vector_sources, parts))


def _first_of_unit_range(node: Node) -> float | None:
    is_unit_range = node.kind == "range" and literal(node.children[2]) == 1
    return literal(node.children[0]) if is_unit_range else None


def length_of(vector: Node) -> Node:
    if vector.kind == "point":
        return Node("dimension", position=vector.position)
    if vector.kind == "list":
        return number(len(vector.children))
    if vector.kind == "element" and vector.children[1].kind == "range":
        return length_of(vector.children[1])
    if (first := _first_of_unit_range(vector)) is not None:
        return shifted(vector.children[1], 1 - first)
    return combine("reduce", vector, value="length")


def element(vector: Node, index: Node) -> Node:
    """vector[index]. An element of a slice is taken straight from the sliced vector."""
    if vector.kind == "element":
        first = _first_of_unit_range(vector.children[1])
        if first is not None and index.kind == "counter":
            return element(vector.children[0], shifted(index, first - 1))
    is_python_list = vector.is_python_list and index.kind == "range"
    return Node("element", None, (vector, index), vector.position, is_python_list=is_python_list)
