"""Tells which language a text is in, since the same characters mean different things in each."""

import re
from typing import NamedTuple

from sa_engine.formulas.limits import refusal


class Language(NamedTuple):
    name: str  # "plain", "latex", "python", "javascript", "r" or "matlab"
    is_code: bool  # a function in a programming language, where nothing is run together


PLAIN = Language("plain", is_code=False)

# The first match wins, so the surest clues come first.
_CLUES = (
    ("python", r"\bdef\s+\w+\s*\("),
    ("matlab", r"\bfunction\s[\w\s,\[\]]*="),
    ("r", r"<-\s*function"),
    ("latex", r"\\(?!n\b)[a-zA-Z]{2}"),
    ("python", r"\blambda\s[^:]*:|\bimport\s|\b(np|numpy|math)\.|\b(range|len|zip|enumerate)\("),
    ("javascript", r"\bMath\.|=>|\b(const|var)\s|\.length\b|\bfunction\s+\w+\s*\([^()]*\)\s*\{"),
    ("r", r"\A(?=[^?]*\Z)(?s:.*?)\w *<- |\bfunction\s*\(|\bifelse\(|%%\s*\w"),
    ("matlab", r"@\s*\(|\.[*^]|\./|\bnumel\b|\bend\b"),
    ("r", r"\blength\(|\[-\s*[nd]\]|\bc\([^()]*[,:](?!.*\)\s*=)"),
    ("python", r"\*\*|\[\s*:|:\s*\]"),
)
_CODE_HEAD = r"\bdef\s|\blambda\s[^:]*:|(?<!the )\bfunction\b|(^|=)\s*@\s*\(|=>"
_AS_MATHS = "Write it as maths, such as f(x) = x1^2 + sum(abs(x)), or in Python, MATLAB or R."
# clue, what was recognised, what to write
_NOT_READ = (
    (
        r"^\s*function\s+\w+!?\(.*\)(?!.*[{=])(?!\s*\{)|\w::[A-Z]|[a-z]\.\(",
        "Julia, which is not read,",
        _AS_MATHS,
    ),
    (r"\b(double|float|int)[\s*&]+\w+\s*[(=\[;]", "C or Java, which is not read,", _AS_MATHS),
    (
        r"\A\s*=.*\bLOG\([^,]*$",
        "a spreadsheet, where LOG has base 10,",
        "Write LOG10(x), or LN(x) for the natural logarithm.",
    ),
    (
        r"\A\s*=(.*[(,*/])?\s*-\s*([\w.]+|\w*\([^()]*\))\s*\^|\A\s*=.*(%|\^[\w.]+\^|\b(INT|ATAN2)\()",
        "a spreadsheet, where -x^2, a^b^c, %, INT and ATAN2 differ from maths,",
        "Take the = away to have it read as maths.",
    ),
    (
        r"\A\s*(\d+\.|\(\d+\))[ \t]+[A-Za-z]",
        "an exercise's number",
        "Remove it, or write * after it.",
    ),
)


def guess_language(text: str) -> Language:
    """The language of `text`. One that is recognised but not read is refused by name."""
    code = re.sub(r"(?m)#.*|^ *%.*", _spaces, text)
    name = next((name for name, clue in _CLUES if re.search(clue, code)), "plain")
    if not re.search(_CLUES[0][1], code) and name != "latex":
        bare = re.sub(r"""((?<!\d)%|//).*|/\*(?s:.*?)\*/|".*"|'.*'""", _spaces, code)
        for clue, recognised, advice in _NOT_READ:
            if found := re.search(clue, bare, re.MULTILINE):
                raise refusal(f"This looks like {recognised}", found.start(), advice)
    has_head = re.search(_CODE_HEAD, code, re.MULTILINE)
    return Language(name, is_code=name not in ("plain", "latex") and bool(has_head))


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])
