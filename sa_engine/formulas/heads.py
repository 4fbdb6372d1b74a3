"""Recognises the head of a function, such as `f(x, y) =`, `def f(x):` or `(x, y) =>`."""

import re
from dataclasses import dataclass

from sa_engine.formulas.brackets import closing, split_outside_brackets
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.scanner import Token, spaced_out
from sa_engine.formulas.vocabulary import REDUCTIONS, WRITTEN_BARE

_LONGEST_HEAD = 800  # tokens: room for 100 subscripted parameters
_WORD = r"[A-Za-z_][\w.]*"
_LIST = r"\( (?P<parameters>(?:[^()]|\([^()]*\))*)\) "
_NAMED = rf"(?:(?P<name>{_WORD}) = )?"
# Patterns over the tokens' texts, each followed by one space, and whether a block may follow.
_HEADS = [
    (re.compile(pattern), has_block)
    for pattern, has_block in (
        (rf"def (?P<name>{_WORD}) {_LIST}(?:=> [^:]*)?(?=: )", True),
        (rf"function (?:\[ )?(?P<output>{_WORD}) (?:[\w, ]*\] )?= (?P<name>{_WORD}) {_LIST}", True),
        (rf"function (?P<name>{_WORD}) {_LIST}", True),
        (rf"{_NAMED}function {_LIST}", True),
        (rf"{_NAMED}lambda (?P<parameters>[^:]*): ", False),
        (rf"{_NAMED}@ {_LIST}", False),
        (rf"{_NAMED}{_LIST}=> ", True),
        (rf"(?:(?P<name>{_WORD}) [=:] )?(?P<parameters>{_WORD} )=> ", True),
    )
]
# In code these would assign to an element.
_SUBSCRIPT = r"(?:_ \w+ |(?:_ )?\{ [\w ]+\} )?"
_MATHS_HEADS = [
    (re.compile(rf"(?:{_WORD} = )?(?P<name>{_WORD}) {_SUBSCRIPT}{_LIST}= "), False),
    (re.compile(rf"(?P<name>{_WORD}) \[ (?P<parameters>[^][]*)\] = "), False),
]
_INDEXED = re.compile(r"(?P<name>[A-Za-z]+) ?_(?P<brace> \{)? ?(?P<counter>[ijk]) (?(brace)\} )= ")


@dataclass(frozen=True)
class Head:
    name: str  # "g()", or "w_" for w_i = ...
    parameters: tuple[str, ...]  # "..." stands for an ellipsis
    defaults: dict[str, list[Token]]
    length: int  # in tokens
    has_block: bool = False
    output: str = ""  # MATLAB names the variable that holds the result


def read_head(tokens: list[Token], is_code: bool) -> Head | None:
    """The head that `tokens` start with, if there is one."""
    tokens = tokens[:_LONGEST_HEAD]
    spelled = spaced_out(tokens)
    for pattern, has_block in _HEADS if is_code else _HEADS + _MATHS_HEADS:
        if not (match := pattern.match(spelled)):
            continue
        name = match["name"] or ""
        if name.lower() in WRITTEN_BARE | REDUCTIONS and not is_code:
            return None  # sin(x) = 1 is an equation
        first, last = (spelled.count(" ", 0, end) for end in match.span("parameters"))
        parameters, defaults = [], {}
        for part in split_outside_brackets(_without_list(tokens[first:last]), ","):
            if is_code and part and part[0].text in ("*", "^", "...", "self", "varargin", "/"):
                continue  # *args and the like, which receive nothing
            declaration, *default = split_outside_brackets(part, "=")
            names = _parameter_names(split_outside_brackets(declaration, ":")[0])
            if not names:
                return None
            parameters += names
            if default:
                defaults[names[0]] = default[0]
        if len(set(parameters)) < len(parameters):
            raise refusal("A variable is named twice in the head", tokens[first].position)
        output = match.groupdict().get("output") or ""
        length = match[0].count(" ")
        return Head(f"{name}()", tuple(parameters), defaults, length, has_block, output)
    match = _INDEXED.match(spelled)  # w_i = 1 + x_i / 4
    if match and match["name"] != "x" and not is_code:
        return Head(match["name"] + "_", (match["counter"],), {}, match[0].count(" "))
    return None


def _without_list(tokens: list[Token]) -> list[Token]:
    """([x, y]) => and f[{x_, y_}] name the coordinates just as (x, y) does."""
    is_list = len(tokens) > 2 and tokens[0].kind == "OPEN" and closing(tokens, 0) == len(tokens) - 1
    return tokens[1:-1] if is_list else tokens


def _parameter_names(tokens: list[Token]) -> list[str]:
    if any(token.kind == "..." for token in tokens):  # also x_1 \cdots x_n, without commas
        parts = split_outside_brackets(tokens, "...")
        return [*assigned_names(parts[0]), "...", *assigned_names(parts[-1])]
    return list(assigned_names(tokens))


def assigned_names(tokens: list[Token]) -> tuple[str, ...]:
    """The names in `a`, `a_{1}`, `a, b` or `i, (a, b)`; none if it is anything else."""
    if not tokens or (tokens[0].kind == "WORD" and tokens[1:2] and tokens[1].text in ("(", "[")):
        return ()
    spelled = " ".join(token.text for token in tokens if token.kind not in ("OPEN", ")"))
    names = [re.sub(r" ?_ ", "_", part) for part in spelled.split(" , ")]
    return tuple(names) if all(re.fullmatch(_WORD, name) for name in names) else ()
