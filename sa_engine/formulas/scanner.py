"""Cuts text into tokens. Each keeps its position in the text as typed."""

import re
import unicodedata
from typing import NamedTuple

from sa_engine.formulas.limits import refusal
from sa_engine.formulas.vocabulary import GREEK, MODULES


class Token(NamedTuple):
    kind: str  # a terminal of the grammar, or the punctuation itself
    text: str
    position: int


# The same characters mean different things in different languages. The first match wins.
_LANGUAGE_CLUES = (
    ("latex", r"\\(?!n\b)[a-zA-Z]{2}"),
    ("python", r"\b(def|lambda|import)\s|\b(np|numpy|math)\.|\b(range|len|zip|enumerate)\("),
    ("javascript", r"\bMath\.|=>|\b(const|var)\s|\.length\b|\bfunction\s+\w+\s*\([^()]*\)\s*\{"),
    ("r", r"\A(?=[^?]*\Z)(?s:.*?)(\w *<- |<-\s*function)|\bfunction\s*\(|\bifelse\(|%%\s*\w"),
    ("matlab", r"@\s*\(|\.[*^]|\./|\bfunction\s|\bnumel\b|\bend\b"),
    ("r", r"\blength\(|\[-\s*[nd]\]"),
    ("python", r"\*\*|\[\s*:|:\s*\]"),
)
_COMMENTS = {
    "matlab": r"[%#].*|\.\.\..*\n",
    "javascript": r"//.*|/\*(?s:.*?)\*/",
    "python": r'''"""(?s:.*?)"""|\'\'\'(?s:.*?)\'\'\'|\#.*|(?m:^[ \t]*(import|from|@\w+)\b.*)''',
}
_FONT = r"\\(?:text\w*|math[a-z]+|operatorname\*?|boldsymbol|bm|vec|mbox)"
# Text that carries no meaning. Groups named keep... survive; the rest becomes spaces.
_DECORATION = re.compile(
    rf"""```\w*|[`$]|</?math[^>]*>|(?m:^[ ]*>>>?)|(?m:^[ ]*(?://|%(?![ ]*[\d(])).*)
    |\(\*(?s:.*?)\*\)|\.\.\.[ \t]*\r?\n|(?<!\\)\\[ \t]*\r?\n
    |(?<![\^_])\{{\s*{_FONT}\s*\{{(?P<keep_word>\s*[A-Za-z]+\s*)\}}\s*\}}
    |{_FONT}\s*\{{(?P<keep_text>[^{{}}]*)\}}
    |\\(?:label|tag)\s*\{{[^{{}}]*\}}|\\(?:begin|end)\s*\{{(?![dr]?cases)[a-z]+\*?\}}
    |\\(?:left|right)\s*\.|(?P<keep_row>\\\\)(?:\[\d+[a-z]{{2}}\])?|\\[,;:!\ ()\[\]]
    |\b(?:{"|".join(MODULES)})\.(?=[A-Za-z])
    |(?<=\w)_(?:List|Real|\?Num\w+)?(?=\s*[,\]])
    |[\u200b-\u200d\u2060-\u2062\ufeff]""",
    re.VERBOSE,
)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸᶻᵈᵏʲᵗ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ᵢⱼₖₙ"
_TOKEN = re.compile(
    rf"""(?P<newline>\n|\\\\)|(?P<space>\s)
    |(?P<NUMBER>(?:[0-9]+(?:_[0-9]{{3}})*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<WORD>[A-Za-z][A-Za-z0-9_]*)
    |(?P<superscript>[{_SUPERSCRIPTS}]+)|(?P<subscript>[{_SUBSCRIPTS}]+)
    |(?P<cases>\\(?:begin|end)\s*\{{[dr]?cases\*?\}})
    |(?P<bar>\\(?:left|right)\s*(?:\||\\\||\\[lr]?[vV]ert))
    |(?P<symbol>\\[A-Za-z]+|\\.|\.\.\.?|\.?\*\*|\.[*/^]|[=!]==?|[<>~:+*/-]=|=>|->|&&|%%|//|\+\+(?=\s*\))|.)""",
    re.VERBOSE,
)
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
    ("COMPARE", "!="): r"!= !== ~= ≠ \ne \neq",
    ("=", "="): r"= := ≔ \coloneqq \equiv \triangleq",
    ("=>", "=>"): r"=> -> ↦ \mapsto",
    ("WORD", "and"): r"&& ∧ \land \wedge",
    ("WORD", "or"): r"∨ \lor \vee",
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
    **{("UPDATE", mark): mark for mark in ("+=", "-=", "*=", "/=", "++")},
    **{(mark, mark): mark for mark in "_,;.?!&'\""},
}
_SYMBOLS = {
    spelling: meaning
    for meaning, spellings in _SYMBOL_SPELLINGS.items()
    for spelling in spellings.split()
} | {letter: ("WORD", name) for letter, name in GREEK.items()}
_LAYOUT = re.compile(
    rf"\\(left|right|[bB]igg?[lrm]?|(display|text)style|(no)?limits|q?quad|nonumber|rm)|{_FONT}|~"
)


def guess_language(text: str) -> str:
    code = re.sub(r"(?m)#.*|^ *%.*", "", text)
    return next((name for name, clue in _LANGUAGE_CLUES if re.search(clue, code)), "plain")


def scan(text: str, language: str) -> list[Token]:
    text = "".join(map(_plain_character, text)) if not text.isascii() else text
    text = re.sub(_COMMENTS.get(language, "#.*"), _blank, text)
    return _tokens(_DECORATION.sub(_blank, text), 0)


def _plain_character(character: str) -> str:
    """Italic, bold and full-width characters become plain ones, one for one."""
    if character not in _SUPERSCRIPTS + _SUBSCRIPTS:
        is_script = unicodedata.decomposition(character).startswith(("<super>", "<sub>"))
        plain = unicodedata.normalize("NFKC", character)
        if len(plain) == 1 and not is_script:
            character = plain
    return character.translate(_LOOKALIKES)


def _blank(match: re.Match[str]) -> str:
    if match.lastgroup is None:
        return " " * len(match[0])
    indent = match.start(match.lastgroup) - match.start()
    return (" " * indent + match[match.lastgroup]).ljust(len(match[0]))


def _tokens(text: str, offset: int) -> list[Token]:
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        kind, spelling, position = match.lastgroup, match[0], offset + match.start()
        if kind in ("NUMBER", "WORD", "newline"):
            tokens.append(Token(kind, spelling, position))
        elif kind in ("superscript", "subscript"):
            mark = "^" if kind == "superscript" else "_"
            plain = unicodedata.normalize("NFKC", spelling).translate(_LOOKALIKES)
            tokens += [Token(mark, mark, position), Token("OPEN", "{", position)]
            tokens += [*_tokens(plain, position), Token(")", "}", position)]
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
        kind, text = _SYMBOLS[spelling]
        return [Token(kind, text, position)]
    if spelling[0] == "\\" and spelling[1:].isalpha() and spelling.isascii():
        if spelling in ("\\int", "\\lim", "\\partial", "\\over", "\\pm", "\\xi"):
            raise refusal(f"{spelling} cannot be used", position)
        return [Token("WORD", spelling[1:], position)]
    if spelling in "½⅓⅔¼¾⅕⅙⅛":
        top, bottom = unicodedata.normalize("NFKC", spelling).split("⁄")
        parts = (("frac", "frac"), ("NUMBER", top), ("NUMBER", bottom))
        return [Token(kind, text, position) for kind, text in parts]
    advice = "Angles are in radians." if spelling == "°" else "Remove it, or retype that part."
    raise refusal(f"The character {spelling!r} is not part of a formula", position, advice)
