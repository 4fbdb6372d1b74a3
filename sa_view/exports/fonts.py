"""Fonts that between them have every letter of a picture's text."""

from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

_USUAL = "DejaVu Sans"


@cache
def _installed() -> dict[str, str]:
    """Each family's file, plain faces first. Matplotlib's own list misses newly installed fonts."""
    manager = font_manager.fontManager
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        try:
            manager.addfont(path)
        except (RuntimeError, NotImplementedError):  # such as a bitmap font of emoji
            continue
    fonts = sorted(manager.ttflist, key=lambda font: ("Sans" not in font.name, font.name))
    return {
        font.name: font.fname
        for font in fonts
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
    }


def _lacking(path: str, letters: set[str]) -> set[str]:
    font = FT2Font(path)
    return {letter for letter in letters if not font.get_char_index(ord(letter))}


def families_for(text: str) -> list[str]:
    """The usual font, then any installed ones that are needed for the letters it lacks."""
    families = [_USUAL]
    missing = _lacking(font_manager.findfont(_USUAL), set("".join(text.split())))
    for name, path in _installed().items() if missing else ():
        if (still_missing := _lacking(path, missing)) != missing:
            families.append(name)
            missing = still_missing
    return families
