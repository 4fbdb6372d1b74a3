"""How a point picks its neighbour.

A new proposal is a shape number, a class, an entry in `PROPOSALS` and a branch of `shaped_jump`.
"""

from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np

from sa_engine.core.compiled import copy_into, inline, unsigned
from sa_engine.core.errors import InputError, require_number
from sa_engine.core.randomness import below, normal, uniform
from sa_engine.core.walker import ANYWHERE

GAUSSIAN, UNIFORM, CAUCHY, FIXED_STEP = range(4)
SCALINGS = ("fixed", "temperature", "adaptive")

LOW, HIGH, WIDTH = range(3)  # the columns of `axes`, which has a row per coordinate


@dataclass(frozen=True)
class Proposal:
    """A random jump of about `width`, in the units of x."""

    width: float
    _: KW_ONLY
    one_at_a_time: bool = False  # move one coordinate, picked at random
    # "temperature" multiplies the width by sqrt(T / first T); "adaptive" tunes it between epochs.
    scaling: str = "fixed"
    adapt_until: int | None = None  # the last step of burn-in; None adapts throughout
    fit_box: bool = False  # the width is for the longest side; shorter ones get their share

    shape: ClassVar[int]

    def __post_init__(self) -> None:
        require_number("width", self.width, above=0)
        if self.scaling not in SCALINGS:
            raise InputError(f"scaling must be one of {', '.join(SCALINGS)}, not {self.scaling!r}.")
        if self.adapt_until is not None:
            require_number("adapt_until", self.adapt_until, at_least=0)

    def widths(self, bounds: np.ndarray) -> np.ndarray:
        sides = bounds[:, HIGH] - bounds[:, LOW]
        return self.width * (sides / sides.max() if self.fit_box else np.ones(len(sides)))

    def lean(self) -> tuple[float, bool]:
        """The mean jump, in widths, and whether Hastings' correction allows for it."""
        return 0.0, False


class Gaussian(Proposal):
    """`width` is the standard deviation."""

    shape = GAUSSIAN


class Uniform(Proposal):
    """`width` is the half-width."""

    shape = UNIFORM


class Cauchy(Proposal):
    """`width` is the scale: half the jumps are shorter, and a few are far longer."""

    shape = CAUCHY


PROPOSALS: dict[str, type[Proposal]] = {"gaussian": Gaussian, "uniform": Uniform, "cauchy": Cauchy}


@dataclass(frozen=True)
class Lopsided(Gaussian):
    """Breaks symmetry on purpose: jumps lean `drift` widths towards larger x."""

    drift: float = 0.5
    hastings: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        require_number("drift", self.drift)

    def lean(self) -> tuple[float, bool]:
        return float(self.drift), bool(self.hastings)


class FixedStep(Proposal):
    """Breaks irreducibility on purpose: every jump is exactly `width`, left or right."""

    shape = FIXED_STEP


@inline
def draw_jump(stream: np.ndarray, shape: int) -> float:
    """A jump along one axis, in step widths."""
    if shape == GAUSSIAN:
        return normal(stream)
    return shaped_jump(2 * uniform(stream) - 1, shape)


@inline
def shaped_jump(centred: float, shape: int) -> float:
    """A jump of any shape but the Gaussian, from a number that is uniform between -1 and 1."""
    if shape == UNIFORM:
        return centred
    if shape == CAUCHY:  # tan is quicker when it has no sign to guess
        return np.copysign(np.tan(np.pi / 2 * abs(centred)), centred)
    if shape == FIXED_STEP:
        return 1.0 if centred >= 0 else -1.0
    return np.nan


@inline
def pick_neighbour(
    x: np.ndarray,
    trial: np.ndarray,
    move: np.ndarray,
    axes: np.ndarray,
    stream: np.ndarray,
    shape: int,
    one_at_a_time: bool,
    drift: float,
    reach: float,
) -> bool:
    """Put a neighbour of x in `trial` and say whether it is inside the box.

    `move[0]` gets the one axis in which the two differ, or len(x) for all of them.
    """
    dim = unsigned(len(x))
    if reach == ANYWHERE:
        pick_anywhere(trial, move, axes, stream)
        return True
    if one_at_a_time:
        if move[0] < dim:
            trial[move[0]] = x[move[0]]
        else:
            copy_into(trial, x)
        axis = unsigned(below(stream, len(x)))
        move[0] = axis
        return _shift(x, trial, axes, axis, reach * (draw_jump(stream, shape) + drift))
    move[0], inside = dim, True
    for axis in range(dim):
        inside &= _shift(x, trial, axes, axis, reach * (draw_jump(stream, shape) + drift))
    return inside


@inline
def _shift(x: np.ndarray, trial: np.ndarray, axes: np.ndarray, axis: int, widths: float) -> bool:
    trial[axis], inside = shifted(x[axis], axes, axis, widths)
    return inside


@inline
def shifted(coordinate: float, axes: np.ndarray, axis: int, widths: float) -> tuple[float, bool]:
    """A coordinate moved by that many step widths, and whether it is still inside the box."""
    moved = coordinate + axes[axis, WIDTH] * widths
    return moved, (axes[axis, LOW] <= moved) & (moved <= axes[axis, HIGH])


@inline
def pick_anywhere(
    trial: np.ndarray, move: np.ndarray, axes: np.ndarray, stream: np.ndarray
) -> None:
    move[0] = len(trial)
    for axis in range(len(trial)):
        trial[axis] = draw_coordinate(stream, axes, axis)


@inline
def draw_coordinate(stream: np.ndarray, axes: np.ndarray, axis: int) -> float:
    return axes[axis, LOW] + uniform(stream) * (axes[axis, HIGH] - axes[axis, LOW])
