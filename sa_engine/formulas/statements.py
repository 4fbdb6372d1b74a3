"""Finds the statements around the expressions: heads, assignments, loops and returns.

Expressions stay as tokens here, because what a word means depends on the names defined before it.
"""

import re
from dataclasses import dataclass, field

from sa_engine.formulas.brackets import (
    OPENERS,
    check_brackets,
    closing,
    find_outside_brackets,
    split_outside_brackets,
)
from sa_engine.formulas.heads import Head, assigned_names, read_head
from sa_engine.formulas.languages import Language
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.scanner import Token, made_up

_JOINS_LINES = ("SIGN", "TIMES", "^", "=", "=>", "?", "COMPARE", "UPDATE")
_UPDATES = {f"{mark}=": ("SIGN" if mark in "+-" else "TIMES", mark) for mark in "+-*/"}
_UPDATES["**="] = ("^", "^")
_INTRODUCES_DEFINITIONS = ("where", "with")
_MATLAB_ENDS = ("end", "endif", "endfor", "endfunction")
# Statements that leave the value alone, and those that leave it undefined.
_ASIDE = re.compile(r"""(f?printf?|disp|cat|stopifnot|console \. log) \(|assert (?!=)|pass |["']""")
_FAILURE = re.compile(r"(raise|throw) \w|(error|stop) \(")


@dataclass
class Statement:
    kind: str  # "define", "assign", "return", "result" (a bare value), "for" or "if"
    position: int
    tokens: list[Token] = field(default_factory=list)  # the value, iterable or condition
    names: tuple[str, ...] = ()  # what is assigned, defined or counted
    is_update: bool = False  # an assignment such as y += 1
    head: Head | None = None
    body: list["Statement"] = field(default_factory=list)
    otherwise: list["Statement"] = field(default_factory=list)


def read_statements(tokens: list[Token], text: str, language: Language) -> list[Statement]:
    check_brackets(tokens)
    statements = _Reader(tokens, text, language).all_statements()
    kinds = [statement.kind for statement in statements]
    if kinds[:1] == ["result"] and set(kinds[1:]) == {"assign"} and not language.is_code:
        return _with_definitions(statements[:1], statements[1:])  # a x^2, a = 2
    return statements


class _Reader:
    def __init__(self, tokens: list[Token], text: str, language: Language) -> None:
        self.rest = tokens
        self.text = text
        self.language = language
        has_block = language.is_code and bool(re.search(r"\b(def|function)\b", text))
        self.lines_end_statements = has_block and language.name in ("python", "r", "matlab")
        self.stops: tuple[str, ...] = ()  # inside R's if, an else ends the statement
        self.output = ""  # what a bare return gives in MATLAB

    def peek(self) -> str:
        return self.rest[0].text if self.rest else ""

    def take(self, count: int) -> list[Token]:
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def skip_separators(self) -> None:
        while self.rest and self.rest[0].kind in ("newline", ";", ","):
            self.take(1)

    def column(self) -> int:
        position = self.rest[0].position
        return position - self.text.rfind("\n", 0, position)

    def statements(self, deeper_than: int = 0) -> list[Statement]:
        found: list[Statement] = []
        while True:
            self.skip_separators()
            ends = self.peek() in ("", "else", "elseif", "elif") or self.at_end()
            if ends or self.column() <= deeper_than:
                return found
            if self.at_definitions(0) and found:
                self.take(1)
                if self.peek() == ":":
                    self.take(1)
                return _with_definitions(found, self.statements())
            found += self.statement()

    def at_end(self) -> bool:
        return self.language.name == "matlab" and self.peek() in _MATLAB_ENDS

    def skip_end(self) -> None:
        if self.at_end():
            self.take(1)

    def at_definitions(self, index: int) -> bool:
        following = self.rest[index + 1 : index + 2]
        introduces = bool(following) and following[0].kind in ("WORD", "COLON", "newline")
        return self.rest[index].text in _INTRODUCES_DEFINITIONS and introduces

    def starts_assignment(self, index: int) -> bool:
        upcoming = self.rest[index : index + 16]
        equals = next((at for at, token in enumerate(upcoming) if token.kind == "="), None)
        if equals is None:
            return False
        left = upcoming[:equals]
        head = read_head(upcoming[: equals + 1], self.language.is_code)
        return len(assigned_names(left)) == 1 or head is not None

    def line(self, *stops: str) -> list[Token]:
        """Take the rest of a statement, which runs on over a line break beside an operator."""
        index = 0
        while index < len(self.rest):
            token = self.rest[index]
            if token.kind == ";" or token.text in stops or self.at_definitions(index):
                break
            if token.text in (",", "and") and self.ends_at(index):
                if token.text == "and":
                    self.rest = self.rest[:index] + self.rest[index + 1 :]
                break
            if token.kind == "newline" and not self.continues_over(index):
                break
            index = closing(self.rest, index) + 1 if token.kind in OPENERS else index + 1
        return [token for token in self.take(index) if token.kind != "newline"]

    def ends_at(self, index: int) -> bool:
        """Whether a comma, or the word and, separates statements. In a, b = 1, 2 it does not."""
        following = self.rest[index + 1 : index + 2]
        if following and (following[0].kind == "newline" or self.at_definitions(index + 1)):
            return self.rest[index].kind == ","
        return self.starts_assignment(index + 1) and not assigned_names(self.rest[:index])

    def continues_over(self, index: int) -> bool:
        following = next((t for t in self.rest[index:] if t.kind != "newline"), None)
        if following is None or index == 0:
            return following is not None
        if self.rest[index - 1].kind in _JOINS_LINES:
            return True
        if following.kind in _JOINS_LINES and self.lines_end_statements:
            if self.language.name == "r":  # its last line is its value, and may be -sum(x)
                return False
            advice = "The code would not join it to the line above. Put brackets around both."
            raise refusal("A line starts with an operator", following.position, advice)
        if following.kind in _JOINS_LINES:
            return True
        if self.language.name == "latex":
            return not self.starts_assignment(self.rest.index(following, index))
        return following.kind == "COLON"

    def statement(self) -> list[Statement]:
        """The next statement, or nothing if it has no bearing on the value."""
        column, position = self.column(), self.rest[0].position
        while re.match(r"(const|[lL]et|var|export) [\w\[]", self.upcoming()):
            self.take(1)
        self.respell_arrow_assignment()
        if head := read_head(self.rest, self.language.is_code):
            self.take(head.length)
            self.output = head.output or self.output
            body = self.body(column) if head.has_block else [self.returned(position)]
            if head.output:
                body.append(self.returned(position, head.output))
            if head.has_block:
                self.skip_end()
            return [Statement("define", position, head=head, body=body)]
        if self.peek() in ("for", "if"):
            return [self.loop(column) if self.peek() == "for" else self.conditional(column)]
        if self.peek() == "return":
            self.take(1)
            return [self.returned(position, self.output)]
        if self.language.is_code and _FAILURE.match(self.upcoming()):
            self.line()
            return [self.returned(position, "nan")]
        if self.language.is_code and _ASIDE.match(self.upcoming()):
            self.line()
            return []
        return [self.assignment_or_result(position)]

    def upcoming(self) -> str:
        return " ".join(token.text for token in self.rest[:4])

    def respell_arrow_assignment(self) -> None:
        """R's `a <- b`. Anywhere but at the start of a statement, x<-1 is a comparison."""
        texts = [token.text for token in self.rest[1:3]]
        if self.language.name == "r" and texts == ["<", "-"]:
            self.rest = [self.rest[0], Token("=", "=", self.rest[1].position), *self.rest[3:]]

    def returned(self, position: int, name: str = "") -> Statement:
        """A return of `name`, or else of the rest of the line."""
        value = made_up(position, ("WORD", name)) if name else self.line(*self.stops)
        return Statement("return", position, value)

    def assignment_or_result(self, position: int) -> Statement:
        tokens = self.line(*self.stops)
        if not tokens:
            raise refusal("Something is missing", position)
        split = find_outside_brackets(tokens, "=", *_UPDATES)
        if split is None:
            return Statement("result", position, tokens)
        left, sign, value = tokens[:split], tokens[split], tokens[split + 1 :]
        names = assigned_names(left)
        if not names and self.language.is_code:
            advice = "Only whole names can be assigned, not elements. Add each term to a total."
            raise refusal("Cannot read the assignment", position, advice)
        if not names and any(token.kind in ("|", ";") for token in left[2:-2]):
            advice = "List only the variables, as in p(t) = ..., and give other values with where."
            raise refusal("Cannot read the head", position, advice)
        if not names:
            advice = "Give a function to minimise. To solve a = b, minimise (a - b)^2."
            raise refusal("This is an equation, not a function: there is =", sign.position, advice)
        if sign.kind == "UPDATE":
            operator = _UPDATES[sign.text]
            value = made_up(sign.position, left, operator, ("OPEN", "("), value, (")", ")"))
        elif len(names) > 1:
            value = made_up(sign.position, ("OPEN", "("), value, (")", ")"))
        return Statement("assign", position, value, names, is_update=sign.kind == "UPDATE")

    def body(self, column: int) -> list[Statement]:
        """A block in braces, under an indent, or up to `end`; or else a single statement."""
        if self.language.name == "python" and self.peek() == ":":
            self.take(1)
            if self.peek() == "\n":
                return self.statements(deeper_than=column)
            end = find_outside_brackets(self.rest, "\n") or len(self.rest)
            return _Reader(self.take(end), self.text, self.language).all_statements()
        if self.language.name == "matlab":
            return self.statements()
        self.skip_separators()
        if self.peek() == "{":
            inside = self.take(closing(self.rest, 0) + 1)[1:-1]
            return _Reader(inside, self.text, self.language).all_statements()
        return self.statement() if self.rest else []

    def all_statements(self) -> list[Statement]:
        found = self.statements()
        if self.rest:
            raise refusal(f"Unexpected {self.peek()}", self.rest[0].position)
        return found

    def header(self) -> list[Token]:
        """What follows `for` or `if`, up to its block."""
        self.take(1)
        if self.language.name not in ("python", "matlab") and self.peek() == "(":
            return self.take(closing(self.rest, 0) + 1)[1:-1]
        return self.line(":" if self.language.name == "python" else ",")

    def loop(self, column: int) -> Statement:
        position = self.rest[0].position
        header = [token for token in self.header() if token.text not in ("let", "const", "var")]
        parts = split_outside_brackets(header, ";")
        over = "of" if self.language.name == "javascript" else "in"  # its `in` gives indices
        split = find_outside_brackets(parts[0], over, "=")
        names = assigned_names(header[:split]) if split else ()
        if not split or not names:
            raise refusal("Cannot read the loop", position, "Write for i in range(n): ...")
        source = header[split + 1 :]
        if len(parts) > 1:
            source = _counted_range(parts[0][split + 1 :], parts[1:], names[0], position)
        loop = Statement("for", position, source, names, body=self.body(column))
        self.skip_end()
        return loop

    def conditional(self, column: int) -> Statement:
        position, outer_stops = self.rest[0].position, self.stops
        branch = Statement("if", position, self.header())
        self.stops = ("else",) if self.language.name == "r" else ()
        branch.body = self.body(column)
        self.stops = outer_stops
        self.skip_separators()
        belongs_here = bool(self.rest) and (
            self.language.name != "python" or self.column() == column
        )
        if belongs_here and self.peek() in ("elif", "elseif"):
            branch.otherwise = [self.conditional(column)]
            return branch
        if belongs_here and self.peek() == "else":
            self.take(1)
            branch.otherwise = self.body(column)
        self.skip_end()
        return branch


def _counted_range(
    first: list[Token], clauses: list[list[Token]], counter: str, position: int
) -> list[Token]:
    """The values of `for (i = first; i < limit; i++)`, as first:last."""
    test, update = clauses[0], "".join(token.text for token in clauses[-1])
    start = [token.text for token in test[:2]]
    counts_up = update in (f"{counter}++", f"{counter}+=1", f"++{counter}")
    if start not in ([counter, "<"], [counter, "<="]) or not counts_up:
        raise refusal("Cannot read the loop", position, "Write for (let i = 0; i < n; i++).")
    last = made_up(position, test[2:], ("SIGN", "-"), ("NUMBER", "1" if start[1] == "<" else "0"))
    return made_up(position, first, ("COLON", ":"), last)


def _with_definitions(main: list[Statement], definitions: list[Statement]) -> list[Statement]:
    """Move what follows `where` ahead of the formula that uses it."""
    for definition in definitions:
        if definition.kind not in ("assign", "define"):
            advice = "After where, write values such as a = 2, or ranges such as 0 <= x <= 1."
            raise refusal("Cannot read the definition", definition.position, advice)
    if main[-1].kind == "define":
        main[-1].body[:0] = definitions
        return main
    return [*main[:-1], *definitions, main[-1]]
