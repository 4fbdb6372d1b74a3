"""Parses the tokens of one expression into a tree that still mirrors the spelling."""

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import lark

from sa_engine.formulas.limits import refusal
from sa_engine.formulas.scanner import Token
from sa_engine.formulas.tree import Node, combine

NOTHING = Node("nothing")  # an optional part that was left out
COMMA_ADVICE = "For a decimal, write 0.5 and not 0,5; write thousands without commas."
_ADVICE = {
    ",": "A formula has one value. Write a range as 0 <= x <= 1, or x in [0, 1].",
    "=": "Give a function to minimise, not an equation. To compare, write ==.",
    "...": "Write the terms out, or use a sum such as sum(x^2).",
    "'": "Transposes and derivatives are not read. For x'*x, write sum(x.^2).",
    '"': "Text is not part of a formula.",
    "=>": "Functions inside a formula are not read. Write a sum such as sum(x^2).",
    "in": "Write a range after a comma, with numbers as its limits: x^2, x in [0, 1].",
    ";": "Separate arguments, and the items of a vector, with commas. Matrices are not read.",
    "s.t.": "Write the constraint as a wall: where(x > 0, x^2, inf).",
    "for": "Put the generator in brackets: sum(t**2 for t in x).",
}


def _at(token: lark.Token) -> int:
    return token.start_pos or 0


@lark.v_args(inline=True)
class _Builder(lark.Transformer[lark.Token, Node]):
    """One method for each rule of the grammar that needs more than its children."""

    def __default__(self, data: str, children: list[Any], meta: Any) -> Any:
        if data.startswith("_"):  # Lark's own helper rules for repetition
            return lark.Tree(data, children)
        return combine(str(data), *(child or NOTHING for child in children))

    def number(self, token: lark.Token) -> Node:
        if math.isinf(float(token)):
            raise refusal("The number is too large", _at(token), "The largest is about 1e308.")
        return Node("number", float(token), (), _at(token))

    def name(self, token: lark.Token) -> Node:
        return Node("name", str(token), (), _at(token))

    def comparison(self, *parts: Any) -> Node:
        return combine("comparison", *parts[::2], value=tuple(map(str, parts[1::2])))

    def sum(self, *parts: Any) -> Node:
        return combine("sum", *parts[::2], value="+" + "".join(parts[1::2]))

    def colons(self, *parts: Node | lark.Token) -> Node:
        limits = [NOTHING]
        for part in parts:
            if isinstance(part, Node):
                limits[-1] = part
            else:
                limits.append(NOTHING)
        colon = next(part for part in parts if not isinstance(part, Node))
        return Node("colons", None, tuple(limits), _at(colon))

    def term(self, *parts: Node | lark.Token) -> Node:
        """Its value holds, for each factor, the operator before it and whether it is negated."""
        joints, factors, operator, is_negated = [], [], "", False
        for part in parts:
            if isinstance(part, Node):
                joints.append((operator, is_negated))
                factors.append(part)
                operator, is_negated = "", False
            elif part.type == "SIGN":
                is_negated ^= part == "-"
            else:
                operator = str(part)
        if joints == [("", False)] and factors[0].kind != "big":
            return factors[0]
        return combine("term", *factors, value=tuple(joints))

    def power(self, base: Node, exponent: Node) -> Node:
        if exponent.kind == "subscript" and exponent.children[0].kind in ("number", "group"):
            exponent, index = exponent.children  # x^2_i
            base = combine("subscript", base, index)
        return combine("power", base, exponent)

    def signed(self, sign: lark.Token, operand: Node) -> Node:
        return combine("signed", operand) if sign == "-" else operand

    def index(self, vector: Node, bracket: lark.Token, arguments: Node) -> Node:
        return combine("index", vector, *arguments.children, value=str(bracket))

    def method(self, owner: Node, name: lark.Token, group: Node = NOTHING) -> Node:
        return Node("method", str(name), (owner, *group.children), _at(name))

    def bars(self, bar: lark.Token, inside: Node) -> Node:
        if bar == "|" and inside.kind == "bars" and inside.value == "|":
            return Node("bars", "‖", inside.children, _at(bar))
        return Node("bars", str(bar), (inside,), _at(bar))

    def function(self, name: lark.Token, below: Node | None, above: Node | None) -> Node:
        """Its kind is "function", or "big" for a sum or product sign."""
        return Node(name.type.lower(), str(name), (below or NOTHING, above or NOTHING), _at(name))

    big = function

    def group(self, bracket: lark.Token, arguments: Node = NOTHING) -> Node:
        return Node("group", str(bracket), arguments.children, _at(bracket))

    def comprehension(self, bracket: lark.Token, body: Node, *clauses: Node) -> Node:
        return Node("group", str(bracket), (combine("generator", body, *clauses),), _at(bracket))

    def keyword(self, name: lark.Token, value: Node) -> Node:
        return Node("keyword", str(name), (value,), _at(name))


@cache
def _parser() -> tuple[lark.Lark, dict[str, str]]:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    parser = lark.Lark(grammar, parser="lalr", lexer="basic", transformer=_Builder())
    return parser, {terminal.pattern.value: terminal.name for terminal in parser.terminals}


def parse(tokens: list[Token]) -> Node:
    parser, terminal_names = _parser()
    state = parser.parse_interactive("")
    for index, token in enumerate(tokens):
        terminal = terminal_names.get(token.kind, token.kind)
        try:
            state.feed_token(lark.Token(terminal, token.text, token.position))
        except lark.UnexpectedToken:
            advice = _ADVICE.get(token.text, "Check for a missing value or operator before it.")
            near = tokens[index - 1 : index + 2]
            if [part.kind for part in near] == ["NUMBER", ",", "NUMBER"]:
                before = token.position - near[0].position - len(near[0].text)
                is_even = near[2].position - token.position - 1 == before  # 0,5 but not 0, 5
                advice = COMMA_ADVICE if is_even else advice
            raise refusal(f"Unexpected {token.text[:30]}", token.position, advice) from None
    try:
        tree: Node = state.feed_eof()
    except lark.UnexpectedToken:
        advice = "Something is missing after it."
        if sum((token.kind in ("if", "?")) for token in tokens):
            advice = "A condition needs both values: x^2 if x < 0 else x."
        last = tokens[-1]
        raise refusal(f"The formula stops after {last.text}", last.position, advice) from None
    return tree


def splits_a_number(parts: Sequence[Node]) -> bool:
    """True for the two parts of (0,5) or (1,5x), where the comma is probably a decimal point."""
    if len(parts) != 2 or parts[0].kind != "number":
        return False
    is_tight = parts[1].position == parts[0].position + len(f"{parts[0].value:g},")
    return is_tight and next(n for n in parts[1].walk() if not n.children).kind == "number"


def unwrapped(node: Node) -> Node:
    """The node without the brackets around it."""
    while node.kind == "group" and len(node.children) == 1:
        node = node.children[0]
    return node


def free_names(node: Node) -> set[str]:
    """The names a parsed tree uses, apart from the counters of the sum signs inside it."""
    if node.kind == "name":
        return {node.value}
    names: set[str] = set()
    for child in reversed(node.children):
        if child.kind == "big":
            below = unwrapped(child.children[0])
            if below.kind in ("keyword", "name"):
                names.discard(below.value)
            else:
                names -= {"i", "j", "k"}
            names |= set().union(*map(free_names, (*below.children, child.children[1])))
        else:
            names |= free_names(child)
    return names
