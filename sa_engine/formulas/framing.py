"""Separates typed maths from what frames it: a leading min, ranges and an equation number."""

import re
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from sa_engine.formulas.brackets import (
    OPENERS,
    check_brackets,
    closing,
    find_outside_brackets,
    outside_brackets,
)
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.scanner import Token, made_up, spaced_out
from sa_engine.formulas.vocabulary import COUNTERS, FUNCTIONS, KEYWORDS

# These patterns run over the tokens' texts, each followed by one space.
_GOAL = re.compile(
    r"(?:\w+ \^ (?:\{ )?\* (?:\} )?= )?(?P<arg>arg ?)?(?P<goal>min|max)(?P<verb>imi[sz]e)? (?!= )",
    re.IGNORECASE,
)
_SEPARATOR = r"(?:[,;\n]|\\\\|quad|s\.t\.|for(?: all)?|forall|on|over|and|(?:where|with)(?! \())"
_SEPARATORS = re.compile(rf"(?:{_SEPARATOR} (?:: )?)+")
_WIDE_SPACE = re.compile(r"(  |\t|\\[;, ] ?)\Z")
_RANGE_START = re.compile(r"(- )?[\w.]+ ([<>]=?|in) ")
_NEGATIVE_LIMIT = re.compile(r"[-−][\d.]+ *[<>≤≥]=? *[^\W\d]")
_NAME = r"[A-Za-z]\w* (?:_ \w+ |(?:_ )?\{ \w+ \} )?"
_NAMES = rf"(?:\( )?(?P<names>{_NAME}(?:, {_NAME}){{0,99}})(?:\) )?"
_LIMIT = r"(?:(?:[\d.][\d.e+-]*|[-+*/^{}]|pi|e|frac) )+"
_INTERVAL = rf"[\[(] ({_LIMIT})[,;] ({_LIMIT})[\])] "
_POWER = r"(?:\^ (?:\{ )?(?P<dim>\w+) (?:\} )?)?"
_CLAUSES = [
    re.compile(rf"(?P<bracket>\( )?{pattern}(?(bracket)\) )(?:\. )?(?=$|{_SEPARATOR} )")
    for pattern in (
        rf"(?:{_NAMES}in |(?<=on )|(?<=over ))(?P<box>{_INTERVAL}(?:[*x] {_INTERVAL})*){_POWER}",
        rf"(?P<low>{_LIMIT})<=? {_NAMES}<=? (?P<high>{_LIMIT})",
        rf"(?P<high>{_LIMIT})>=? {_NAMES}>=? (?P<low>{_LIMIT})",
        rf"{_NAMES}from (?P<low>{_LIMIT})to (?P<high>{_LIMIT})",
        rf"{_NAMES}in R {_POWER}",
        r"i = 1 (?:, 2 )?(?:, )?\.\.\.? (?:, )?(?P<dim>\w+) ",
        r"(?<=all )i ",
        r"(?:(?<=quad )|(?<=[,\n] ))\( (?:[\d.]+ )+\) ",  # an equation number
    )
]


class Range(NamedTuple):
    variable: str | int | None  # a name, the number of an axis, or None for every axis
    low: list[Token]
    high: list[Token]


@dataclass
class Frame:
    tokens: list[Token] = field(default_factory=list)  # the function and its definitions
    goal: str | None = None
    variables: tuple[str, ...] = ()  # named under the min or max
    ranges: list[Range] = field(default_factory=list)
    dim: int | None = None  # from a power such as [0, 1]^3
    constraint_at: int | None = None  # if there is one, `tokens` has it as a wall


def read_frame(tokens: list[Token], text: str) -> Frame:
    """Take the frame off the tokens of `text`. Whatever is not understood stays in them."""
    frame = Frame()
    tokens = _take_goal(tokens[1:] if tokens and tokens[0].kind == "=" else tokens, text, frame)
    tokens = _with_wide_spaces(tokens, text)
    spelled = spaced_out(tokens)
    offsets = [0, *accumulate(len(token.text) + 1 for token in tokens)]
    conditions: list[list[Token]] = []
    index, in_tail, is_constrained = 0, False, False
    kept, function_end = frame.tokens, 0
    while index < len(tokens):
        between = _SEPARATORS.match(spelled, offsets[index])
        start = index + (between[0].count(" ") if between else 0)
        marks = {token.text for token in tokens[index:start]}
        end = _clause_end(tokens, start, spelled, offsets)
        clause, position = tokens[start:end], tokens[index].position
        is_constrained = "s.t." in marks or (is_constrained and not marks & {"where", "with"})
        may_be_tail = bool(kept) and (in_tail or marks != {"and"})
        follows_function = may_be_tail and (in_tail or bool(marks - {"\n", ";"}))
        if may_be_tail and (length := _take_range(tokens, spelled, offsets[start], frame)):
            in_tail, end = True, start + length
        elif clause and (is_constrained or (follows_function and _is_condition(clause))):
            in_tail, function_end = True, function_end or len(kept)
            frame.constraint_at = frame.constraint_at or position
            conditions.append(clause)
        elif in_tail and clause:
            has_where = any(token.text in ("where", "with") for token in kept)
            kept += made_up(position, (",", ",") if has_where else ("WORD", "where"), clause)
        elif marks == {"quad"} and kept and clause and _would_multiply(kept[-1], clause[0]):
            kept += made_up(position, (";", ";"), clause)
        else:
            kept += tokens[index:end]
        if marks & {"where", "with"} and not in_tail:
            function_end = function_end or len(kept) - (end - index)
        index = end
    _refuse_joined_range(kept, text)
    if conditions:
        frame.tokens = _behind_wall(kept, function_end, conditions, frame.goal)
    frame.tokens = [token for token in frame.tokens if token.kind != "gap"]
    return frame


def _with_wide_spaces(tokens: list[Token], text: str) -> list[Token]:
    """A wide space sets a range apart as \\quad does, so `x^2   x > 0` holds no product."""
    spaced = tokens[:1]
    for index, token in enumerate(tokens[1:], start=1):
        is_apart = _WIDE_SPACE.search(text, max(0, token.position - 3), token.position)
        if is_apart and _RANGE_START.match(spaced_out(tokens[index : index + 4])):
            before = spaced[-1]
            if before.kind in ("NUMBER", "WORD", ")") and before.text not in KEYWORDS:
                spaced.append(Token("gap", "quad", token.position))
        spaced.append(token)
    return spaced


def _refuse_joined_range(tokens: list[Token], text: str) -> None:
    """After a single space, `x^2 x > 0` may give x^2 a range, or compare the product x^3 with 0."""
    check_brackets(tokens)
    if find_outside_brackets(tokens, "if", "?") is not None:
        return
    range_start, has_compared = None, False
    for index in outside_brackets(tokens):
        token = tokens[index]
        if token.kind in ("=", ",", ";", "newline"):
            range_start, has_compared = None, False
        elif token.kind == "COMPARE" and range_start and not has_compared:
            advice = (
                "Put a comma before a range, as in x^2, x > 0."
                " If the comparison is the function, put it in brackets."
            )
            raise refusal("Cannot tell where the formula ends", range_start.position, advice)
        elif index > 0 and _may_start_range(tokens[index - 1], token, text):
            range_start = token
        has_compared |= token.kind == "COMPARE"


def _may_start_range(before: Token, token: Token, text: str) -> bool:
    is_spaced = re.search(r"[\s~]", text[before.position : token.position])
    needs_argument = before.text in KEYWORDS or (before.text[1:] and before.text in FUNCTIONS)
    starts_value = _would_multiply(before, token) or _NEGATIVE_LIMIT.match(text, token.position)
    return bool(is_spaced and starts_value and not needs_argument)


def _clause_end(tokens: list[Token], start: int, spelled: str, offsets: list[int]) -> int:
    depth = 0
    for index in range(start, len(tokens)):
        if depth <= 0 and _SEPARATORS.match(spelled, offsets[index]):
            return index
        depth += (tokens[index].kind in OPENERS) - (tokens[index].kind == ")")
    return len(tokens)


def _would_multiply(left: Token, right: Token) -> bool:
    ends = left.kind in ("NUMBER", "WORD", ")", "|", "!") and left.text not in ("if", "else")
    operators = ("SIGN", "TIMES", "COMPARE", "=", ".")
    return ends and right.kind not in operators and right.text not in ("if", "else")


def _is_condition(clause: list[Token]) -> bool:
    compares = any(token.kind == "COMPARE" for token in clause)
    return compares and find_outside_brackets(clause, "if", "else", "?", "=") is None


def _take_goal(tokens: list[Token], text: str, frame: Frame) -> list[Token]:
    """The tokens after a leading min or max, unless that is the function min(a, b) or max_i."""
    if [token.text for token in tokens[:2]] == ["underset", "{"]:  # \underset{x}{\min}
        end = closing(tokens, 1) + 1
        last = closing(tokens, end) + 1 if tokens[end:] else end
        goal = [token for token in tokens[end:last] if token.kind == "WORD"]
        tokens = made_up(tokens[0].position, goal, ("_", "_"), tokens[1:end], tokens[last:])
    if not (match := _GOAL.match(spaced_out(tokens[:12]))):
        return tokens
    word, *rest = tokens[match[0].count(" ") - 1 :]
    if rest[1:] and rest[0].kind == "_":
        end = closing(rest, 1) + 1
        below, rest = rest[2 : end - 1] if end > 2 else rest[1:2], rest[end:]
        if any(token.text in COUNTERS for token in below):
            return tokens
        spelled = spaced_out(below)
        named = re.search(rf"(?:^|[<>]=? ){_NAMES}(?=$|in |[<>])", spelled)
        if not named or (
            named[0] != spelled and _take_range(below, spelled, 0, frame) < len(below)
        ):
            advice = "Name the variables, as in min_{x, y}, and write ranges after the formula."
            raise refusal(f"Cannot read what is under {word.text}", word.position, advice)
        frame.variables = tuple(_names(named["names"]))
    elif rest and rest[0].kind == "OPEN" and not (match["arg"] or match["verb"]):
        end = closing(rest, 0)
        is_spaced = re.match(r"\\?\w+\s", text[word.position :])
        if not is_spaced or find_outside_brackets(rest[1:end], ",", "for") is not None:
            return tokens
        if end == len(rest) - 1:
            advice = f"Write {word.text}_x (...) for the goal, or {word.text}(...) of a vector."
            raise refusal(f"Cannot tell what {word.text} means", word.position, advice)
    frame.goal = match["goal"].lower()
    while rest and rest[0].text in (":", "quad", "\n"):
        rest = rest[1:]
    return rest


def _names(spelled: str) -> list[str]:
    """x_i stands for all of x."""
    return [re.sub(r"[ {}]|_[ {]*[ijk]\b", "", name) for name in spelled.split(",")]


def _take_range(tokens: list[Token], spelled: str, offset: int, frame: Frame) -> int:
    """Note a range that starts at `offset` in `spelled`, and return its length in tokens."""
    match = next(filter(None, (clause.match(spelled, offset) for clause in _CLAUSES)), None)
    if match is None:
        return 0
    parts = match.groupdict()
    spans = [(match.span("low"), match.span("high"))] if parts.get("low") else []
    if parts.get("box"):
        intervals = re.compile(_INTERVAL).finditer(spelled, *match.span("box"))
        spans = [(interval.span(1), interval.span(2)) for interval in intervals]
    names: list[str | int | None] = [*_names(parts["names"])] if parts.get("names") else []
    if (parts.get("dim") or "").isdigit():
        frame.dim = int(parts["dim"][:9])
    if len(spans) > 1 and len(names) != len(spans):
        names, frame.dim = [*range(len(spans))], len(spans)
    elif not names or parts.get("dim"):
        names = [None]
    for name, limits in zip(names, spans * len(names), strict=False):
        low, high = (tokens[spelled.count(" ", 0, a) : spelled.count(" ", 0, b)] for a, b in limits)
        frame.ranges.append(Range(name, low, high))
    return match[0].count(" ")


def _behind_wall(
    tokens: list[Token], end: int, conditions: list[list[Token]], goal: str | None
) -> list[Token]:
    """Put the function, which stops at `end`, inside where(conditions, function, inf)."""
    joined: list[Token] = []
    comparison: list[Token] = []
    for clause in reversed(conditions):
        position = clause[0].position
        if find_outside_brackets(clause, "=", "==") is not None:
            advice = (
                "A random step never meets it exactly. Solve it for one variable,"
                " or add a penalty such as 1000 (x + y - 1)^2."
            )
            raise refusal("An equality cannot be a constraint", position, advice)
        clause = [token for token in clause if token.kind != "."]
        if len(clause) == 1:  # the x of x, y >= 0
            clause += comparison
        comparison = clause[1:]
        joined = made_up(position, ("WORD", "and"), clause, joined)
    start = 0
    while (equals := find_outside_brackets(tokens[start:end], "=")) is not None:
        start += equals + 1
    wall = {"min": [("WORD", "inf")], "max": [("SIGN", "-"), ("WORD", "inf")]}
    comma, outside = (",", ","), wall.get(goal or "", [("WORD", "nan")])
    call = ("FUNCTION", "where"), ("OPEN", "("), joined[1:], comma, tokens[start:end], comma
    return made_up(position, tokens[:start], *call, *outside, (")", ")"), tokens[end:])
