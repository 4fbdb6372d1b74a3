"""A typed model: which of its names stands for x, and which are parameters."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sa_engine.core.errors import InputError
from sa_engine.formulas.reading import free_names

MAX_PARAMETERS = 20
EXAMPLE = "a exp(-b x) + c"


class ModelNames(NamedTuple):
    parameters: tuple[str, ...]  # in order of appearance
    variable: str


def names_in(model: str, x_name: str = "x", parameters: Sequence[str] = ()) -> ModelNames:
    """The variable is x. In a model with no x, it is the first word of `x_name`, or else t.

    Args:
        model: The formula.
        x_name: The heading of the column of x, such as "V (mV)".
        parameters: Names that are known not to be the variable.
    """
    if isinstance(model, str) and not model.strip():
        raise InputError(f"Type a model, for example {EXAMPLE}.")
    names = free_names(model)
    candidates = ("x", *re.findall(r"\w+", x_name)[:1], "t", "X")
    variable = next((c for c in candidates if c in names and c not in parameters), "x")
    others = tuple(name for name in names if name != variable)
    if not others:
        raise InputError(f"The model has no parameters to fit. Name some, as in {EXAMPLE}.")
    if len(others) > MAX_PARAMETERS:
        raise InputError(
            f"The model has {len(others)} parameters, and the limit is {MAX_PARAMETERS}."
        )
    if variable not in names and len(others) > 1:
        raise InputError(
            f"The model does not use x, so it is unclear which of {', '.join(others)} the "
            f"measurements vary. Call that one x, as in {EXAMPLE}."
        )
    return ModelNames(others, variable)
