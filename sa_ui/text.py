"""Keeping users' text as text."""

import re


def as_text(text: str) -> str:
    """For anywhere that Streamlit reads Markdown: no links, images, maths or colours come of it."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    # Addresses, :names: and arrows are found after escapes are undone. An invisible joiner breaks
    # them up.
    return re.sub(r"(\\[:@]|(?i:www))(?=\S)|\\[-<>~](?=\\[-=>])", "\\g<0>\N{WORD JOINER}", escaped)


def pointing_at(text: str, position: int) -> str:
    """The line that holds the position, with a caret under it."""
    start = max(text.rfind("\n", 0, position) + 1, position - 50)
    line = text[start : position + 40].split("\n")[0].replace("\t", " ")
    return f"{line}\n{' ' * (position - start)}^"
