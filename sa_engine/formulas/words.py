"""Decides what each word is, given the names in scope: `xsin2y` is x, sin, 2 and y."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace
from difflib import get_close_matches

from sa_engine.core.errors import InputError
from sa_engine.formulas import vocabulary as known
from sa_engine.formulas.brackets import closing, pair_bars
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.scanner import Token

_BUILT_IN_VALUES = {*known.CONSTANTS, *known.AXES, *known.DIMENSION_NAMES, *known.COUNTERS, "end"}
# These turn up in any English word, so a run-together word may hold only one of them.
_WEAK_LETTERS = {"n", "e", *known.COUNTERS}
_METHODS = {"sum", "prod", "mean", "min", "max", "dot", "cumsum", "size", "length", "shape"}
_LONGEST_RUN = 40


@dataclass(frozen=True)
class Names:
    """The names that the formula has defined so far."""

    values: Set[str]
    vectors: Set[str]
    counters: Set[str]
    functions: Set[str]
    stems: Set[str]  # names without their trailing digits


def plain_name(word: str) -> str:
    """a_1 and a1 are the same name."""
    return re.sub(r"_(?=\d+$)", "", word)


def classify(tokens: list[Token], names: Names) -> list[Token]:
    """Turn scanned tokens into the terminals of the grammar."""
    counters = _counters_introduced(tokens)
    names = replace(names, values=names.values | counters, counters=names.counters | counters)
    classified: list[Token] = []
    open_questions = 0
    for index, token in enumerate(tokens):
        following = tokens[index + 1].text if index + 1 < len(tokens) else ""
        before = [earlier.kind for earlier in classified[-2:]]
        if token.kind == "WORD" and before[-1:] == ["."]:
            if token.text not in _METHODS:
                advice = "Attributes are not part of a formula. To multiply, write *."
                if token.text in ("reduce", "map", "forEach"):
                    advice = "Write a for loop, or a sum such as sum(x^2)."
                raise refusal(f"Cannot read .{token.text[:30]}", token.position, advice)
            classified.append(token._replace(kind="METHOD"))
        elif token.kind == "WORD":
            classified += _word(token, following, names)
        elif token.kind == "NUMBER" and before[-1:] == ["frac"] and token.text[:2].isdigit():
            parts = filter(None, (token.text[0], token.text[1:2], token.text[2:]))  # \frac12
            classified += [token._replace(text=part) for part in parts]
        elif token.text == "sqrt" and following == "[":
            classified.append(token._replace(kind="root"))
        elif token.text == ":" and open_questions:
            open_questions -= 1
            classified.append(token._replace(kind="otherwise"))
        elif token.kind != "newline":
            open_questions += token.kind == "?"
            classified.append(token)
    return _mark_indexing(pair_bars(classified), names)


def _counters_introduced(tokens: list[Token]) -> set[str]:
    """Names bound inside the expression: `for a, b in`, `{m=1}` and `{m, 1, 5}`."""
    counters = set()
    is_target = False
    for index, token in enumerate(tokens[:-1]):
        is_target = token.text == "for" or (is_target and token.text != "in")
        starts_iterator = index > 1 and tokens[index - 2].text + tokens[index - 1].text == ",{"
        following = tokens[index + 1].text
        is_bound = is_target or following == "=" or (starts_iterator and following == ",")
        if token.kind == "WORD" and is_bound and token.text != "for":
            counters.add(plain_name(token.text))
    return counters


def _word(token: Token, following: str, names: Names) -> list[Token]:
    word, lower, position = plain_name(token.text), token.text.lower(), token.position
    is_called = following in ("(", "[")
    if word in known.KEYWORDS:
        return [Token(word, word, position)]
    if word in names.functions:
        return [Token("FUNCTION", word, position)]
    # Code often has both: sum <- sum(x^2).
    if word in names.values and not (following == "(" and word in known.REDUCTIONS):
        return [Token("NAME", word, position)]
    if word.removesuffix("_") in names.stems and (word.endswith("_") or following == "_"):
        return _subscripted(Token("NAME", word.removesuffix("_"), position), word.endswith("_"))
    if lower in ("sum_", "prod_") or (lower in ("sum", "prod") and not is_called):
        return _subscripted(Token("BIG", lower.rstrip("_"), position), lower.endswith("_"))
    if lower == "if" and is_called:
        return [Token("FUNCTION", "where", position)]
    if lower in known.WRITTEN_BARE or (lower in known.FUNCTIONS and (is_called or word[1:])):
        return [Token("FUNCTION", known.FUNCTIONS[lower], position)]
    if lower in _BUILT_IN_VALUES:
        return [Token("NAME", lower, position)]
    if word == "True":
        return [Token("NUMBER", "1", position)]
    pieces = _pieces(token, names) if len(word) <= _LONGEST_RUN else None
    if pieces is None or lower in known.ADVICE:
        raise unknown_name(token.text, position, names.values)
    if is_called and [piece.kind for piece in pieces[-2:]] == ["FUNCTION", "NUMBER"]:
        name, digits = pieces[-2].text, pieces[-1].text
        advice = f"Write {name}(x)^{digits} for a power, or {name}({digits}x)."
        raise refusal(f"Cannot tell what {word} means", position, advice)
    return pieces


def _subscripted(token: Token, has_subscript: bool) -> list[Token]:
    return [token, Token("_", "_", token.position)] if has_subscript else [token]


def _pieces(token: Token, names: Names) -> list[Token] | None:
    """Split a run-together word, longest piece first, or return None if it is not one."""
    word, start, weak_letters = token.text, 0, 0
    pieces: list[Token] = []
    while start < len(word):
        piece = _longest_piece(word[start:], names)
        if piece is None:
            return None
        kind, text, length = piece
        position = token.position + start
        last = pieces[-1] if pieces else Token("", "", 0)
        is_index = kind == "NUMBER" or text in names.counters or text in (*known.COUNTERS, "n")
        if last.kind == "NAME" and last.text in names.vectors and is_index:
            pieces.append(Token("_", "_", position))  # x1 and xi
        elif text in (*_WEAK_LETTERS, "d") and text not in names.values and last.kind != "_":
            weak_letters += 1
            if weak_letters > 1 or last.kind == "FUNCTION" or text == "d":
                return None
        elif last.text in ("log2", "log10"):
            return None  # log2x may be log(2x)
        pieces.append(Token(kind, text, position))
        start += length
    return pieces


def _longest_piece(rest: str, names: Names) -> tuple[str, str, int] | None:
    if rest[0] == "_":
        return "_", "_", 1
    if digits := re.match(r"\d+", rest):
        return "NUMBER", digits[0], len(digits[0])
    for length in range(len(rest), 0, -1):
        piece, lower = rest[:length], rest[:length].lower()
        if plain_name(piece) in names.values:
            return "NAME", plain_name(piece), length
        if lower in known.WRITTEN_BARE:
            return "FUNCTION", known.FUNCTIONS[lower], length
        if lower in ("sum", "prod") and rest[length : length + 1] == "_":
            return "BIG", lower, length
        if lower in ("pi", "d", *known.AXES, *_WEAK_LETTERS):
            return "NAME", lower, length
    return None


def unknown_name(word: str, position: int, defined: Set[str] = frozenset()) -> InputError:
    word = word[:30]
    candidates = [*known.FUNCTIONS, *defined, "pi"]
    close = get_close_matches(word.lower(), candidates, n=1, cutoff=0.75)
    if word.lower() in known.ADVICE:
        advice = known.ADVICE[word.lower()]
    elif close and len(word) > 2:
        advice = f"Did you mean {close[0]}?"
    else:
        advice = (
            "The variables are x, y, z or x1, x2, ... Name others in a head such as"
            " f(u, v) = ..., and give a parameter its value with ... where a = 2."
        )
    return refusal(f"Unknown name {word}", position, advice)


def _mark_indexing(tokens: list[Token], names: Names) -> list[Token]:
    """Tell x(1) and x[i + 1], which pick a coordinate, from the product x(1 - x)."""
    for index in range(1, len(tokens)):
        before, token = tokens[index - 1], tokens[index]
        if token.kind != "OPEN" or token.text == "{":
            continue
        is_script = index > 1 and tokens[index - 2].kind == "_"
        if before.kind == "NAME" and before.text in names.vectors and not is_script:
            is_index = _is_index(tokens[index + 1 : closing(tokens, index)], token.text, names)
        elif before.kind in (")", "METHOD") and token.text == "[":
            inside = tokens[index + 1 : closing(tokens, index)]
            is_whole_number = len(inside) == 1 and inside[0].text.isdigit()
            is_index = is_whole_number or any(part.kind == "COLON" for part in inside)
        else:
            is_index = False
        if is_index:
            tokens[index] = token._replace(kind="INDEX")
    return tokens


def _is_index(inside: list[Token], bracket: str, names: Names) -> bool:
    if any(token.kind == "COLON" or token.text == "length" for token in inside):
        return True
    allowed = {*names.counters, *known.COUNTERS, *known.DIMENSION_NAMES, "end"}
    if bracket == "[":
        allowed |= names.values - names.vectors
    elif len(inside) > 1 and not any(token.kind == "NAME" for token in inside):
        return False  # nobody writes x(1 + 2) for the third coordinate
    for token in inside:
        is_fraction = token.kind == "NUMBER" and not token.text.isdigit()
        is_variable = token.kind == "NAME" and token.text not in allowed
        if is_fraction or is_variable or token.kind in ("FUNCTION", "frac") or token.text == "/":
            return False
    return True
