"""Pairs up brackets and absolute bars, and turns LaTeX layout into plain tokens."""

from collections.abc import Iterator
from itertools import pairwise

from sa_engine.core.errors import InputError
from sa_engine.formulas.languages import Language
from sa_engine.formulas.limits import MAX_NESTING, TOO_DEEP, refusal
from sa_engine.formulas.scanner import Token

OPENERS = ("OPEN", "BAR", "INDEX")
_CLOSER = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉", "|": "|", "‖": "‖"}
_ENDS_A_VALUE = ("NUMBER", "NAME", "WORD", ")", "!")
_BAR_ADVICE = "Write abs(...) instead of bars."


def check_brackets(tokens: list[Token]) -> None:
    opened: list[Token] = []
    for token in tokens:
        if token.kind in OPENERS:
            opened.append(token)
            if len(opened) > MAX_NESTING:
                raise refusal(TOO_DEEP, token.position, f"The limit is {MAX_NESTING} brackets.")
        elif token.kind == ")":
            if not opened:
                raise refusal(f"Nothing opens the {token.text}", token.position)
            opener = opened.pop()
            if _CLOSER[opener.text] != token.text:
                advice = f"It does not match the {opener.text} at position {opener.position + 1}."
                raise refusal(f"Unexpected {token.text}", token.position, advice)
    if opened:
        opener = opened[-1]
        problem = f"The bracket opened at position {opener.position + 1} is not closed."
        raise InputError(f"{problem} Add {_CLOSER[opener.text]} where it ends.", opener.position)


def closing(tokens: list[Token], start: int) -> int:
    """The index of the bracket that closes the one at `start`."""
    depth = 0
    for index in range(start, len(tokens)):
        depth += (tokens[index].kind in OPENERS) - (tokens[index].kind == ")")
        if depth == 0:
            return index
    raise refusal("A bracket is not closed; it opens", tokens[start].position)


def outside_brackets(tokens: list[Token]) -> Iterator[int]:
    """The index of each token that no bracket encloses, and of each outermost opening bracket."""
    index = 0
    while index < len(tokens):
        yield index
        index = closing(tokens, index) + 1 if tokens[index].kind in OPENERS else index + 1


def find_outside_brackets(tokens: list[Token], *texts: str) -> int | None:
    return next((index for index in outside_brackets(tokens) if tokens[index].text in texts), None)


def split_outside_brackets(tokens: list[Token], separator: str) -> list[list[Token]]:
    parts = []
    while (index := find_outside_brackets(tokens, separator)) is not None:
        parts.append(tokens[:index])
        tokens = tokens[index + 1 :]
    return [*parts, tokens]


def pair_bars(tokens: list[Token]) -> list[Token]:
    """Decide which bars open and which close. After a value, a bar closes if it can."""
    paired: list[Token] = []
    opened: list[Token] = []
    has_compared = has_closed = False
    for index, token in enumerate(tokens):
        has_compared |= token.kind == "COMPARE"
        if token.kind == "|":
            follows = tokens[index + 1] if index + 1 < len(tokens) else token
            after_value = bool(paired) and paired[-1].kind in _ENDS_A_VALUE
            if paired and paired[-1] == Token("or", "|", token.position - 1):
                continue  # the second half of ||
            if after_value and opened and opened[-1].text == token.text:
                token, has_closed = token._replace(kind=")"), True
            elif after_value and has_compared and _joins_conditions(tokens, index):
                token = token._replace(kind="or")
            elif after_value and has_closed and follows.kind == "SIGN":
                # |2|x| - 1| could be abs(2) x abs(-1).
                raise refusal("The bars can be paired in two ways", token.position, _BAR_ADVICE)
            else:
                token = token._replace(kind="BAR")
        if token.kind in OPENERS:
            opened.append(token)
        elif token.kind == ")" and opened and _CLOSER[opened[-1].text] == token.text:
            opened.pop()
        elif token.kind == ")":
            break
        paired.append(token)
    if opened:
        raise refusal("Nothing closes the bar", opened[-1].position, _BAR_ADVICE)
    check_brackets(paired)
    return paired


def _joins_conditions(tokens: list[Token], index: int) -> bool:
    """True for the bar in `x < 0 || y < 0` and in `(x < 0) | (y < 0)`."""
    rest = tokens[index + 1 :]
    if rest and rest[0].kind == "|":
        return any(token.kind == "COMPARE" for token in rest)
    if rest and rest[0].kind == "OPEN" and tokens[index - 1].text == ")":
        return any(token.kind == "COMPARE" for token in rest[: closing(rest, 0)])
    return False


def flatten_layout(tokens: list[Token], language: Language) -> list[Token]:
    """Write a cases block as cases(value, condition, ...), and drop alignment marks."""
    flat: list[Token] = []
    open_cases = 0
    for token in tokens:
        position = token.position
        if token.kind == "cases" and token.text == "begin":
            open_cases += 1
            flat += [Token("FUNCTION", "cases", position), Token("OPEN", "(", position)]
        elif token.kind == "cases":
            open_cases -= 1
            while flat and flat[-1].kind in (",", "."):
                flat.pop()
            flat.append(Token(")", ")", position))
        elif open_cases and token.text in ("&", "\\\\", ",", ";", "if", "for", "when"):
            if flat and flat[-1].kind != ",":
                flat.append(Token(",", ",", position))
        elif open_cases and token.kind == "=":
            flat.append(Token("COMPARE", "==", position))
        elif open_cases and token.text in ("otherwise", "else", "elsewhere", "\n", "quad"):
            continue
        elif token.kind == "&":
            if language.name != "latex":
                flat.append(Token("WORD", "and", position))
        elif token.text == "}" and language.name == "latex" and flat and flat[-1].text == "{":
            flat.pop()
        else:
            flat.append(token)
    return _with_commas(flat) if language == ("matlab", True) else _without_wrapping(flat)


def _with_commas(tokens: list[Token]) -> list[Token]:
    """Inside MATLAB's square brackets a space separates items: [a -b] is [a, -b]."""
    spaced = [b.position > a.position + len(a.text) for a, b in pairwise(tokens)]
    result, opened = tokens[:1], [""]
    for index, (before, token) in enumerate(pairwise(tokens)):
        opened = [*opened, before.text] if before.kind == "OPEN" else opened
        opened = opened[:-1] if before.kind == ")" else opened
        is_sign = token.kind == "SIGN" and spaced[index + 1 : index + 2] == [False]
        starts = is_sign or token.kind in ("NUMBER", "WORD", "OPEN")
        if opened[-1:] == ["["] and spaced[index] and starts and before.kind in _ENDS_A_VALUE:
            result.append(Token(",", ",", token.position))
        result.append(token)
    return result


def _without_wrapping(tokens: list[Token]) -> list[Token]:
    """Drop final punctuation and the braces that Wikipedia puts around a whole formula."""
    while tokens:
        if tokens[-1].kind in (".", ",", ";", "newline"):
            tokens.pop()
        elif tokens[0].kind == "newline":
            tokens = tokens[1:]
        elif tokens[0].text == "{":
            end = closing(tokens, 0)
            if end < len(tokens) - 1 and tokens[end + 1].text not in ("where", "with", ",", "quad"):
                break
            tokens = tokens[1:end] + tokens[end + 1 :]
        else:
            break
    return tokens
