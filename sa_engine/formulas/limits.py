"""How large a formula may be, and how a refusal names its place in the text."""

from sa_engine.core.errors import InputError

MAX_DIM = 100
MAX_LENGTH = 10_000  # characters
MAX_NESTING = 40  # brackets inside brackets
MAX_DEPTH = 150  # operations inside operations
MAX_TREE_SIZE = 20_000  # nodes, once definitions are substituted
MAX_WRITTEN_OUT = 200_000  # nodes, once sums and vectors are written out

EXAMPLE = "x^2 + 4 sin(2x)"
TOO_DEEP = "The formula is nested too deeply"


def refusal(problem: str, position: int, advice: str = "") -> InputError:
    """An error that says what is wrong, where (counting from 1), and what to write instead."""
    return InputError(f"{problem} at position {position + 1}. {advice}".strip(), position)
