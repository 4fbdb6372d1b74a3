"""Tables written as lists: [(0, 0), (3, 4)], {"A": [0, 0]}, [{"x": 0, "y": 0}] or [0 0; 3 4].

They are rewritten as the lines of an ordinary table. Nothing is evaluated.
"""

import re
from collections.abc import Iterator

from sa_engine.core.errors import InputError

MAX_ITEMS = 300_000
STRING = r"""(?:"[^"\n]{0,200}+"|'[^'\n]{0,200}+')"""
# An innermost pair of brackets, with the name that may stand before it.
ITEM = re.compile(
    rf"(?:(?P<key>{STRING}|\b\w{{1,40}}+(?=:))\s{{0,40}}+[:,]\s{{0,40}}+"
    r"|^(?P<label>\w[\w .'-]{0,80}+)[:=,]? ?)?"
    rf"[(\[{{](?P<inside>(?:{STRING}|[^()\[\]{{}}])*+)[)\]}}]",
    re.MULTILINE,
)
FIELD = re.compile(rf"""["']?(?P<key>\w[\w ]{{0,40}}+)["']?\s*+:\s*+(?P<value>{STRING}|[^,]*+)""")
OPENING = re.compile(
    r"^ *+(\w++ *+(=|<-) *+)?([\w.]++(?=\())?(?=[(\[{]\s*+[(\[{\"'])", re.MULTILINE
)
COMMENT = re.compile(r"(?<=[,)\]]) ++# .*")
PUNCTUATION = " \t\n,;()[]{}"


def is_list(text: str) -> bool:
    """True if the text ends with brackets round some numbers, and they are not a row's note."""
    end = COMMENT.sub("", text[-1000:]).rstrip(" \t\n,;")
    if not end.endswith((")", "]", "}")):
        return False
    last = ITEM.fullmatch(end.rpartition("\n")[2].strip())
    is_point = last is not None and len(re.findall(r"[\d.]+", last["inside"])) > 1
    return is_point or bool(re.match(r"\s*+(\w++ *+(=|<-) *+)?[\w.]*+[(\[{]", text))


def list_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each item as a line of a table, with the line of `text` on which it starts."""
    if sum(map(text.count, "([{")) > MAX_ITEMS:
        raise InputError(f"The list is past the limit of {MAX_ITEMS:,} items.")
    text = OPENING.sub("", COMMENT.sub("", text))
    line, position = 1, 0
    keys: list[str] = []
    for item in ITEM.finditer(text):
        yield from _other_lines(text[position : item.start()], line)
        line += text.count("\n", position, item.start())
        name, inside = item["key"] or item["label"], item["inside"]
        if position == 0 and not ITEM.search(text, item.end()):  # one list, as MATLAB writes it
            for number, part in enumerate(inside.split("\n"), start=line):
                yield from ((number, _as_cells(row)) for row in part.split(";"))
        else:
            if FIELD.match(inside.lstrip()):
                fields = {field["key"]: field["value"] for field in FIELD.finditer(inside)}
                if not keys:
                    keys = list(fields)
                    yield line, ",".join(["name", *keys] if name else keys)
                inside = ",".join(fields.get(key, "") for key in keys)
            yield line, _as_cells(f"{name}, {inside}" if name else inside)
        line += item[0].count("\n")
        position = item.end()
    yield from _other_lines(text[position:], line)


def _other_lines(between: str, first: int) -> Iterator[tuple[int, str]]:
    """What stands between the items is kept, to be read as a header or refused."""
    for line, content in enumerate(between.split("\n"), start=first):
        if content := content.strip(PUNCTUATION):
            yield line, content


def _as_cells(inside: str) -> str:
    """One line, with the double quotation marks that tables use."""
    return re.sub(STRING, lambda text: '"' + text[0][1:-1] + '"', " ".join(inside.split()))
