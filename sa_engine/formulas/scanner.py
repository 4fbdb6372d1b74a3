"""Cuts text into tokens. Each keeps its position in the text as typed."""

import re
import unicodedata
from typing import NamedTuple

from sa_engine.formulas.languages import Language
from sa_engine.formulas.limits import refusal
from sa_engine.formulas.vocabulary import GREEK, MODULES


class Token(NamedTuple):
    kind: str  # a terminal of the grammar, or the punctuation itself
    text: str
    position: int


# In these patterns, groups named keep... survive and the rest becomes spaces.
# Text in quotes shrinks to one mark, so that a # or % in it starts no comment.
_QUOTED = r"""["'](?P<keep_number>[-+]?(?i:inf|nan))["']
    |(?<![\w)\].'])f?(?P<keep_mark>["'])(?:\\.|[^\\\n])*?(?P=keep_mark)"""
_COMMENTS = {
    "matlab": rf"(?ms:^\s*%\{{.*?%\}})|{_QUOTED}|[%\#].*|\.\.\..*\n",
    "javascript": rf"{_QUOTED}|`[^`\n]+\$[^`\n]+`|//.*|/\*(?s:.*?)\*/",
    "r": rf"{_QUOTED}|\#.*|\b(?P<keep_whole>\d+)L\b",
    "python": rf"""r?(?P<quotes>"{{3}}|'{{3}})(?s:.*?)(?P=quotes)|{_QUOTED}|\#.*
    |(?m:^[ \t]*(import|from(?!.*\bas\b)|@\w+)\b.*)|(?ms:^if[ ]__name__.*)""",
}
_PASTING = r"```\w*|`|(?m:^[ ]*>>>?)|(?:\.\.\.|(?<!\\)\\)[ \t]*\r?\n"
_PASTING += r"|[\u200b-\u200d\u2060-\u2062\ufeff]"
_FONT = r"\\(?:text\w*|math[a-z]+|operatorname\*?|boldsymbol|bm|vec|mbox)"
# A number in brackets that stands well apart at the end of a line.
_EQUATION_NUMBER = (
    r"(?<=[\w)}|])(?<!sin|cos|tan|exp|log|qrt)(?<!ln)(?:[ ]{2,}|\t+)\(\d+(?:\.\d+)*\)\s*\Z"
)
_DECORATION = re.compile(
    rf"""{_PASTING}|{_EQUATION_NUMBER}|\$|</?math[^>]*>|\(\*(?s:.*?)\*\)
    |(?m:^[ ]*(?://|%(?![ ]*[\d(])).*)
    |(?<![\^_])\{{\s*{_FONT}\s*\{{(?P<keep_word>\s*[A-Za-z]+\s*)\}}\s*\}}
    |{_FONT}\s*\{{(?P<keep_text>[^{{}}]*)\}}
    |\\(?:label|tag)\s*\{{[^{{}}]*\}}|\\(?:begin|end)\s*\{{(?![dr]?cases)[a-z]+\*?\}}
    |\\(?:left|right)\s*\.|(?P<keep_row>\\\\)(?:\[\d+[a-z]{{2}}\])?|\\[,;:!\ ()\[\]]
    |\{{(?P<keep_comma>,)\}}|\bthe\s+(?:function|interval|domain|range|square|box)\b
    |(?<=\w)_(?:List|Real|\?Num\w+)?(?=\s*[,\]])""",
    re.VERBOSE,
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸᶻᵈᵏʲᵗ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₙ"
_WORDS = {
    "maths": r"(?:arg)?m(?:in|ax)(?=_(?:\W|[a-z]\b))|[A-Za-z][A-Za-z0-9_]*",
    "code": r"[A-Za-z_][A-Za-z0-9_]*",
    "r": r"[A-Za-z][A-Za-z0-9_.]*",
}
_TOKEN = rf"""(?P<newline>\n|\\\\)|(?P<space>\s)|(?P<gap>\\(?:q?quad|hfill|eqno))
    |(?P<constraint>(?i:subject\s+to|such\s+that|s\.\s?t\b\.?))
    |(?P<NUMBER>(?:[0-9]+(?:_[0-9]{{3}})*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<WORD>{MODULES}(?:[a-z][a-z0-9_]*\.(?:log)?(?:p[dm]f|cdf)\b|WORDS))
    |(?P<superscript>[{_SUPERSCRIPTS}]+)|(?P<subscript>[{_SUBSCRIPTS}]+)
    |(?P<cases>\\(?:begin|end)\s*\{{[dr]?cases\*?\}})
    |(?P<bar>\\(?:left|right)\s*(?:\||\\\||\\[lr]?[vV]ert))
    |(?P<symbol>\\[A-Za-z]+|\\.|\.\.\.?|\*\*=|\.?\*\*|\.[*/^]|[=!]==?|<>|[<>~:+*/-]=|=>|->|&&|%%|//|\+\+(?=\s*\))|.)"""
_TOKENS = {
    kind: re.compile(_TOKEN.replace("WORDS", words), re.VERBOSE) for kind, words in _WORDS.items()
}
_LOOKALIKES = str.maketrans("−–—‐‑‒﹣∗⁄∕∣ˆ’′", "-------*//|^''")

# (kind, text): its spellings
_SYMBOL_SPELLINGS = {
    ("SIGN", "+"): "+",
    ("SIGN", "-"): "-",
    ("TIMES", "*"): r"* .* × · ⋅ • ∙ \cdot \times \ast",
    ("TIMES", "/"): r"/ ./ ÷ \div",
    ("TIMES", "%"): r"% \bmod \mod",
    ("TIMES", "%%"): "%%",
    ("TIMES", "//"): "//",
    ("TIMES", "@"): "@",
    ("^", "^"): "^ ** .^ .**",
    ("COMPARE", "<"): r"< \lt",
    ("COMPARE", ">"): r"> \gt",
    ("COMPARE", "<="): r"<= ≤ ⩽ \le \leq \leqslant",
    ("COMPARE", ">="): r">= ≥ ⩾ \ge \geq \geqslant",
    ("COMPARE", "=="): "== ===",
    ("COMPARE", "!="): r"!= !== ~= <> ≠ \ne \neq",
    ("=", "="): r"= := ≔ \coloneqq \equiv \triangleq ∝ \propto",
    ("=>", "=>"): r"=> -> ↦ \mapsto",
    ("WORD", "and"): r"&& ∧ \land \wedge",
    ("WORD", "or"): r"∨ \lor \vee",
    ("WORD", "in"): "∈",
    ("WORD", "forall"): "∀",
    ("WORD", "inf"): "∞",
    ("binom", "binom"): r"\binom \dbinom \tbinom",
    ("OPEN", "("): "(",
    ("OPEN", "["): r"[ \lbrack",
    ("OPEN", "{"): r"{ \{ \lbrace",
    (")", ")"): ")",
    (")", "]"): r"] \rbrack",
    (")", "}"): r"} \} \rbrace",
    ("BAR", "⌊"): r"⌊ \lfloor",
    ("BAR", "⌈"): r"⌈ \lceil",
    ("BAR", "|"): r"\lvert",
    ("BAR", "‖"): r"\lVert",
    (")", "⌋"): r"⌋ \rfloor",
    (")", "⌉"): r"⌉ \rceil",
    (")", "|"): r"\rvert",
    (")", "‖"): r"\rVert",
    ("|", "|"): r"| \vert \mid",
    ("|", "‖"): r"‖ ∥ \| \Vert",
    ("BIG", "sum"): r"Σ ∑ \sum",
    ("BIG", "prod"): r"Π ∏ \prod",
    ("frac", "frac"): r"\frac \dfrac \tfrac \cfrac",
    ("FUNCTION", "sqrt"): r"√ \sqrt",
    ("FUNCTION", "cbrt"): "∛",
    ("...", "..."): r"... … ⋯ \dots \ldots \cdots \dotsc",
    ("COLON", ":"): ":",
    ("COLON", ".."): "..",
    **{("UPDATE", mark): mark for mark in ("+=", "-=", "*=", "/=", "**=", "++")},
    **{(mark, mark): mark for mark in "_,;.?!&'\""},
}
_SYMBOLS = {
    spelling: meaning
    for meaning, spellings in _SYMBOL_SPELLINGS.items()
    for spelling in spellings.split()
} | {letter: ("WORD", name) for letter, name in GREEK.items()}
_LAYOUT = re.compile(
    rf"\\(left|right|[bB]igg?[lrm]?|(display|text)style|(no)?limits|nonumber|rm)|{_FONT}|\\[,;!]|~"
)


def scan(text: str, language: Language) -> list[Token]:
    """The tokens of `text`, without its comments and layout."""
    text = "".join(map(_plain_character, text)) if not text.isascii() else text
    text = re.sub(_COMMENTS.get(language.name, r"\#.*"), _blank, text, flags=re.VERBOSE)
    text = re.sub(_PASTING if language.is_code else _DECORATION, _blank, text)
    if language.name not in ("plain", "latex") and (mark := re.search(r"~(?!=)|\\(?![,; ])", text)):
        advice = "Write the opposite comparison." if mark[0] == "~" else ""
        raise refusal(f"{mark[0]} is not read in code", mark.start(), advice)
    words = "r" if language.name == "r" else "code" if language.is_code else "maths"
    tokens = _tokens(text, 0, words)
    return tokens if language.is_code else _with_numbered_names(tokens)


def made_up(position: int, *parts: tuple[str, str] | list[Token]) -> list[Token]:
    """Join real tokens with (kind, text) pairs that the text only implies."""
    lists = (part if isinstance(part, list) else [Token(*part, position)] for part in parts)
    return [token for tokens in lists for token in tokens]


def spaced_out(tokens: list[Token]) -> str:
    """The tokens' texts, each followed by one space, for a pattern to match."""
    return "".join(f"{token.text} " for token in tokens)


def _with_numbered_names(tokens: list[Token]) -> list[Token]:
    """In typed maths a_1, a_{1} and a₁ are all the name a1."""
    joined, index = [], 0
    while index < len(tokens):
        token = tokens[index]
        ahead = spaced_out(tokens[index : index + 5])
        match = re.match(r"(\w+?) ?_ ?(?:\{ (\d+) \}|(\d+)) ", ahead)
        if match and token.kind == "WORD" and not re.search("(log|ln|sum|prod)$", match[1].lower()):
            token = token._replace(text=match[1] + (match[2] or match[3]))
            index += match[0].count(" ") - 1
        joined.append(token)
        index += 1
    return joined


def _plain_character(character: str) -> str:
    """Italic, bold and full-width characters become plain ones, one for one."""
    if character not in _SUPERSCRIPTS + _SUBSCRIPTS:
        is_script = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
        plain = unicodedata.normalize("NFKC", character)
        if len(plain) == 1 and not is_script:
            character = plain
    return character.translate(_LOOKALIKES)


def _blank(match: re.Match[str]) -> str:
    if not match.lastgroup or not match.lastgroup.startswith("keep"):
        return " " * len(match[0])
    indent = match.start(match.lastgroup) - match.start()
    return (" " * indent + match[match.lastgroup]).ljust(len(match[0]))


def _tokens(text: str, offset: int, words: str = "maths") -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKENS[words].finditer(text):
        kind, spelling, position = match.lastgroup, match[0], offset + match.start()
        if kind in ("NUMBER", "WORD", "newline"):
            tokens.append(Token(kind, spelling, position))
        elif kind in ("superscript", "subscript"):
            mark = "^" if kind == "superscript" else "_"
            plain = unicodedata.normalize("NFKC", spelling).translate(_LOOKALIKES)
            script = _tokens(plain, position)
            tokens += made_up(position, (mark, mark), ("OPEN", "{"), script, (")", "}"))
        elif kind in ("gap", "constraint"):
            tokens.append(Token(kind, "quad" if kind == "gap" else "s.t.", position))
        elif kind == "cases":
            tokens.append(Token("cases", "begin" if "begin" in spelling else "end", position))
        elif kind == "bar":
            bar = "‖" if spelling.endswith(("\\|", "Vert")) else "|"
            tokens.append(Token("BAR" if "left" in spelling else ")", bar, position))
        elif kind == "symbol" and not _LAYOUT.fullmatch(spelling):
            tokens += _symbol(spelling, position)
    return tokens


def _symbol(spelling: str, position: int) -> list[Token]:
    if spelling in _SYMBOLS:
        return made_up(position, _SYMBOLS[spelling])
    if spelling[0] == "\\" and spelling[1:].isalpha() and spelling.isascii():
        if spelling in ("\\int", "\\lim", "\\partial", "\\over", "\\pm", "\\xi"):
            raise refusal(f"{spelling} cannot be used", position)
        return [Token("WORD", spelling[1:], position)]
    if spelling in "½⅓⅔¼¾⅕⅙⅛":
        top, bottom = unicodedata.normalize("NFKC", spelling).split("⁄")
        return made_up(position, ("frac", "frac"), ("NUMBER", top), ("NUMBER", bottom))
    advice = "Angles are in radians." if spelling == "°" else "Remove it, or retype that part."
    raise refusal(f"The character {spelling!r} is not part of a formula", position, advice)
