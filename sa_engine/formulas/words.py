"""Decides what each word is, given the names in scope: `xsin2y` is x, sin, 2 and y."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace
from difflib import get_close_matches

from sa_engine.core.errors import InputError
from sa_engine.formulas import vocabulary as known
from sa_engine.formulas.brackets import closing, pair_bars
from sa_engine.formulas.languages import Language
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.scanner import Token

_BUILT_IN_VALUES = {*known.CONSTANTS, *known.AXES, *known.DIMENSION_NAMES, *known.COUNTERS, "end"}
# These turn up in any English word, so a run-together word may hold only one of them.
_WEAK_LETTERS = {"n", "e", *known.COUNTERS}
_METHODS = {*known.REDUCTIONS - {"norm"}, "dot", "copy", "size", "shape"}
_LONGEST_RUN = 40


@dataclass(frozen=True)
class Names:
    """The names that the formula has defined so far."""

    language: Language
    values: Set[str]
    vectors: Set[str]
    counters: Set[str]
    functions: Set[str]
    variables: tuple[str, ...]


def classify(tokens: list[Token], names: Names) -> list[Token]:
    """Turn scanned tokens into the terminals of the grammar."""
    counters = counters_introduced(tokens)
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
                if token.text.endswith(("pdf", "pmf")):
                    advice = "Give the parameters after the point: norm.pdf(x, 0, 1)."
                raise refusal(f"Cannot read .{token.text[:30]}", token.position, advice)
            classified.append(token._replace(kind="METHOD"))
        elif token.kind == "WORD":
            classified += read_word(token, following, names)
        elif token.text == ")" and [part.text for part in classified[-2:]] == ["pi", "("]:
            classified.pop()  # a spreadsheet's PI()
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


def counters_introduced(tokens: list[Token]) -> set[str]:
    """Names bound inside the expression: `for a, b in`, `{m=1}` and `{m, 1, 5}`."""
    counters = set()
    is_target = False
    for index, token in enumerate(tokens[:-1]):
        is_target = token.text == "for" or (is_target and token.text != "in")
        starts_iterator = index > 1 and tokens[index - 2].text + tokens[index - 1].text == ",{"
        following = tokens[index + 1].text
        is_given = following == "=" and not (token.text[1:] and token.text in known.FUNCTIONS)
        is_bound = is_target or is_given or (starts_iterator and following == ",")
        if token.kind == "WORD" and is_bound and token.text != "for":
            counters.add(token.text)
    return counters


def read_word(token: Token, following: str, names: Names) -> list[Token]:
    """The terminals for one word. What the text defines comes before what is built in."""
    word, position = token.text, token.position
    lower = re.sub(f"^{known.MODULES}", "", word).lower()
    if lower in known.EXTREMES and word.startswith("n"):  # np.max, whose second argument is an axis
        lower = f"a{lower}"
    is_called = following in ("(", "[")
    # R keeps functions apart from values, and so does typed maths in sum = sum(x^2).
    if names.language.name == "r":
        names_function = lower in known.FUNCTIONS or f"{word}()" in names.functions
    else:
        names_function = word in known.REDUCTIONS and not names.language.is_code
    if following == "=" or (word in names.values and not (following == "(" and names_function)):
        return [Token("NAME", word, position)]
    if word in known.KEYWORDS:
        return [Token(word, word, position)]
    if f"{word}()" in names.functions:
        return [Token("FUNCTION", f"{word}()", position)]
    if lower in ("sum_", "prod_") or (lower in ("sum", "prod") and not is_called):
        below = [Token("_", "_", position)] if lower.endswith("_") else []
        return [Token("BIG", lower.rstrip("_"), position), *below]
    if lower == "if" and is_called:
        return [Token("FUNCTION", "where", position)]
    may_be_bare = lower in known.WRITTEN_BARE or word == "Gamma" or lower in known.REDUCTIONS
    is_type = known.FUNCTIONS.get(lower) in ("array", "asarray", "tuple")  # dtype=float
    is_called = is_called and (lower != "c" or (word, names.language.name) == ("c", "r"))
    if lower in known.FUNCTIONS and (is_called or may_be_bare or is_type):
        return [Token("FUNCTION", known.FUNCTIONS[lower], position)]
    if lower in _BUILT_IN_VALUES:  # np.pi is not a pi that the code has defined
        is_distinct = lower in names.values and (names.language.is_code or "." in word)
        return [Token("NAME", word if is_distinct else lower, position)]
    if names.language.name == "r":
        lower = {"T": "true", "F": "false"}.get(word, lower)
    if lower in known.TRUTHS:
        return [Token("NUMBER", known.TRUTHS[lower], position)]
    may_split = len(word) <= _LONGEST_RUN and not names.language.is_code
    pieces = _pieces(token, names) if may_split else None
    if pieces is None or lower in known.ADVICE:
        raise unknown_name(word, position, names, is_called)
    if is_called and [piece.kind for piece in pieces[-2:]] == ["FUNCTION", "NUMBER"]:
        name, digits = pieces[-2].text, pieces[-1].text
        advice = f"Write {name}(x)^{digits} for a power, or {name}({digits}x)."
        raise refusal(f"Cannot tell what {word} means", position, advice)
    return pieces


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
        if last.kind == "NAME" and (kind == "NUMBER" or (last.text in names.vectors and is_index)):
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
        if (name := re.sub(r"_(?=\d+$)", "", piece)) in names.values:
            return "NAME", name, length
        if lower in known.WRITTEN_BARE:
            return "FUNCTION", known.FUNCTIONS[lower], length
        if lower in ("sum", "prod") and rest[length : length + 1] == "_":
            return "BIG", lower, length
        if lower in ("pi", "d", *known.AXES, *_WEAK_LETTERS):
            return "NAME", lower, length
    return None


def unknown_name(word: str, position: int, names: Names, is_called: bool = False) -> InputError:
    """A refusal with the advice that fits how the word is used."""
    word, lower = word[:30], word.rpartition(".")[2].lower()
    functions = [*known.FUNCTIONS, *(name.removesuffix("()") for name in names.functions)]
    close = get_close_matches(lower, functions if is_called else [*names.values], n=1, cutoff=0.8)
    if lower in known.ADVICE:
        advice = known.ADVICE[lower]
    elif re.fullmatch(r"[A-Z]{1,2}\d+", word) and not names.language.is_code:
        advice = "It looks like a spreadsheet cell. Write x and y for the cells that vary."
    elif close and len(word) > 2 and close[0][0].lower() == lower[0]:
        advice = f"Did you mean {close[0]}?"
    elif is_called and (word[1:] or names.language.is_code):
        advice = "No such function is built in. Define it first, without recursion."
    elif names.language.is_code:
        advice = "The code gives it no value. Assign it one, or make it an argument."
    elif names.variables:
        advice = f"The variables are {', '.join(names.variables[:9])}. Give any other name its"
        advice += " value with ... where a = 2."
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
        is_name = before.kind == "NAME" and not (index > 1 and tokens[index - 2].kind == "_")
        inside = tokens[index + 1 : closing(tokens, index)]
        is_whole_number = len(inside) == 1 and inside[0].text.isdigit()
        picks_from_value = before.kind in (")", "METHOD") and token.text == "["
        if names.language.is_code:  # where brackets never imply a product
            is_index = is_name or picks_from_value
        elif is_name and before.text in names.vectors:
            is_index = _is_index(inside, token.text, names)
        elif is_name:
            is_index = is_whole_number and before.text not in known.CONSTANTS
        else:
            is_slice = any(part.kind == "COLON" for part in inside)
            is_index = picks_from_value and (is_whole_number or is_slice)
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
