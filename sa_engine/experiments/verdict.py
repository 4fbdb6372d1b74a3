"""What a comparison found, in words."""

from typing import NamedTuple


class Findings(NamedTuple):
    """Sentences, of which the last two may be empty."""

    headline: str  # what did best
    detail: str = ""  # whether chance could explain it
    heat: str = ""  # where runs failed because they had not finished cooling

    def __str__(self) -> str:
        return " ".join(filter(None, self))


NOTHING_SUCCEEDED = "Compare their best energies, or ask for less."
