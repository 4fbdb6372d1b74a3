"""A proposal that learns the shape of the valley, and the walker that makes its moves."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple

import numpy as np

from sa_engine.core.compiled import copy_into, inline_methods
from sa_engine.core.errors import InputError, as_numbers, require_number
from sa_engine.core.randomness import below, normal, uniform
from sa_engine.core.walker import ANYWHERE, OUTSIDE, WALKER_METHODS
from sa_engine.landscapes.ellipsoid import ACCEPTANCE, SCALE, Ellipsoids, new_ellipsoids
from sa_engine.landscapes.proposals import HIGH, LOW, WIDTH, Proposal
from sa_engine.landscapes.walker import PointWalker

LARGEST_GROUP = 40  # of coordinates. The work in a step grows as the square of this.
FIRST_WIDTH = 0.15  # of each side of the box, unless a width is given
_SHORTEST_JUMP = 0.02  # of the side
_WARM_JUMPS = 0.8  # their share of the steps while a reheated walker cools
_ANCESTORS = 5  # a step is very bad if it is above the energy of this many moves ago


@dataclass(frozen=True)
class Learned(Proposal):
    """Gaussian steps that stretch and turn to lie along the valley, mixed with long jumps.

    Each step is symmetric, but a proposal that keeps changing does not sample exp(-E/T). So at a
    held temperature it learns only during the burn-in.

    Args:
        width: The first steps' standard deviation. By default it is 0.15 of each side of the box.
        adapt_until: The last step that it learns from. By default it never stops, except at a held
            temperature, where it stops after a tenth of the run.
        covariance: A matrix for the first steps, in place of `width`.
        jumps: The share of steps that move one coordinate far, to try another valley.
        drawn_axes: The two coordinates whose ellipse a picture shows. It does not affect the run.
    """

    width: float | None = None  # type: ignore[assignment]
    _: KW_ONLY
    covariance: Any = None
    jumps: float = 0.3
    drawn_axes: tuple[int, int] = (0, 1)

    shape = -1  # its own walker picks the neighbours

    def __post_init__(self) -> None:
        if self.width is not None:
            require_number("width", self.width, above=0)
        if self.adapt_until is not None:
            require_number("adapt_until", self.adapt_until, at_least=0)
        require_number("jumps", self.jumps, at_least=0, at_most=1)
        if self.one_at_a_time or self.scaling != "fixed":
            raise InputError("Learned steps shape themselves. Leave out one_at_a_time and scaling.")
        if self.covariance is not None:
            rows = _checked_covariance(self.covariance).tolist()
            object.__setattr__(self, "covariance", tuple(map(tuple, rows)))

    def widths(self, bounds: np.ndarray) -> np.ndarray:
        if self.covariance is not None:
            if len(self.covariance) != len(bounds):
                raise InputError(f"covariance needs a row for each of the {len(bounds)} axes.")
            return np.sqrt(np.diag(self.covariance))
        if self.width is None:
            return FIRST_WIDTH * (bounds[:, HIGH] - bounds[:, LOW])
        return super().widths(bounds)

    def cost(self, dim: int) -> float:
        """The work that it adds to a step, in the units of `step_cost`."""
        return 2 + dim / 20 + min(dim, LARGEST_GROUP) ** 2 / 20

    def learning_walker(self, walker: PointWalker, until: int) -> "LearningWalker":
        """A walker that makes this proposal's moves with `walker`, and learns for `until` steps."""
        dim, widths = len(walker.x), walker.axes[:, WIDTH]
        groups = math.ceil(dim / LARGEST_GROUP)
        size = math.ceil(dim / groups)
        firsts = np.minimum(size * np.arange(groups), dim - size)  # the last two may overlap
        factors = np.tile(np.eye(size), (groups, 1, 1))
        if self.covariance is not None:
            correlation = np.array(self.covariance) / widths / widths[:, None]
            factors = np.linalg.cholesky([correlation[i : i + size, i : i + size] for i in firsts])
        sides = walker.axes[:, HIGH] - walker.axes[:, LOW]
        return LearningWalker(
            point=walker,
            move=walker.move,
            shapes=new_ellipsoids(factors),
            first_shapes=new_ellipsoids(factors),
            firsts=firsts,
            notes=np.zeros(1, _NOTES),
            ancestors=np.zeros(_ANCESTORS),
            until=until,
            jumps=float(self.jumps),
            largest_scale=float(np.max(sides / widths)),
            drawn_axes=np.clip(self.drawn_axes, 0, dim - 1),
        )


def _checked_covariance(value: Any) -> np.ndarray:
    matrix = as_numbers(value)
    if matrix.shape == (len(matrix),) * 2 and np.isfinite(matrix).all():
        with np.errstate(all="ignore"):
            widths = np.sqrt(np.diag(matrix))
            correlation = matrix / widths / widths[:, None]
        if np.allclose(correlation, correlation.T) and np.linalg.eigvalsh(correlation)[0] > 1e-15:
            return matrix
    raise InputError("covariance must be a symmetric, positive definite matrix.")


_NOTES = np.dtype(
    [
        ("steps", np.int64),
        ("jumps", np.float64),  # their share of the steps at present
        # The last proposal.
        ("group", np.int64),  # the coordinates that it moved, or -1 if it has nothing to teach
        ("wall", np.int64),  # the one in the group that left the box, or -1
        ("energy", np.float64),
        ("accepted", np.int64),
    ]
)


@inline_methods(*WALKER_METHODS, "jump", "stride", "learn", "widen")
class LearningWalker(NamedTuple):
    """Picks the neighbours. The walker inside it holds the points and finds their energies."""

    point: PointWalker
    move: np.ndarray
    shapes: Ellipsoids  # in units of the first steps' widths
    first_shapes: Ellipsoids
    firsts: np.ndarray  # each group's first coordinate
    notes: np.ndarray
    ancestors: np.ndarray  # the energies after the last few moves, oldest first
    until: int  # the last step that it learns from
    jumps: float
    largest_scale: float  # at which steps are as wide as the box
    drawn_axes: np.ndarray

    def restart(self, seed: int) -> float:
        now, first = self.shapes, self.first_shapes
        for group in range(len(self.firsts)):
            copy_into(now.running[group], first.running[group])
            copy_into(now.path[group], first.path[group])
            for row in range(len(now.z)):
                copy_into(now.factor[group, row], first.factor[group, row])
                copy_into(now.inverse[group, row], first.inverse[group, row])
        self.notes[0].steps, self.notes[0].jumps = 0, self.jumps
        self.widen()
        return self.point.restart(seed)

    def propose(self, reach: float) -> float:
        notes = self.notes[0]
        if notes.group >= 0 and notes.steps <= self.until:
            self.learn()
        notes.steps += 1
        notes.group = notes.wall = -1
        notes.accepted = False
        if reach == ANYWHERE:
            self.widen()
            notes.energy = self.point.propose(reach)
        else:
            copy_into(self.point.trial, self.point.x)
            inside = self.jump() if uniform(self.point.stream) < notes.jumps else self.stride()
            notes.energy = self.point.trial_energy() if inside else OUTSIDE
        return notes.energy

    def jump(self) -> bool:
        """Move one coordinate, by anything from a fiftieth of the box to all of it."""
        point = self.point
        axis = below(point.stream, len(point.x))
        low, high = point.axes[axis, LOW], point.axes[axis, HIGH]
        width = (high - low) * _SHORTEST_JUMP ** uniform(point.stream)
        point.trial[axis] += width * normal(point.stream)
        point.move[0] = axis
        return low <= point.trial[axis] <= high

    def stride(self) -> bool:
        """Move a group of coordinates, by a step of the learned shape."""
        point, shapes, notes = self.point, self.shapes, self.notes[0]
        group = notes.group = below(point.stream, len(self.firsts))
        shapes.draw(group, point.stream)
        for place in range(len(shapes.step)):
            axis = self.firsts[group] + place
            width = shapes.running[group, SCALE] * point.axes[axis, WIDTH]
            point.trial[axis] += width * shapes.step[place]
            if not point.axes[axis, LOW] <= point.trial[axis] <= point.axes[axis, HIGH]:
                notes.wall = place
        point.move[0] = len(point.x)
        return notes.wall < 0

    def learn(self) -> None:
        """From how the last stride fared."""
        shapes, notes = self.shapes, self.notes[0]
        pace = 1 - notes.steps / (self.until + 1)  # so that what it keeps is an average, not a whim
        if notes.wall >= 0:
            shapes.avoid_wall(notes.group, notes.wall, pace)
        else:
            shapes.resize(notes.group, notes.accepted, pace)
            if notes.accepted:
                shapes.lengthen(notes.group, pace)
            elif not notes.energy <= self.ancestors[0]:  # or undefined
                shapes.shorten(notes.group, pace)
        running = shapes.running[notes.group]
        running[SCALE] = min(max(running[SCALE], 1e-200), self.largest_scale)

    def widen(self) -> None:
        """In a new place, go back to wide steps. The shape stays, as valleys are often alike."""
        self.notes[0].group = -1
        self.ancestors[:] = math.inf
        if self.notes[0].steps <= self.until:
            for group in range(len(self.firsts)):
                self.shapes.running[group, SCALE] = 1.0

    def set_warm(self, warm: bool) -> None:
        self.notes[0].jumps = _WARM_JUMPS if warm and self.jumps else self.jumps
        if warm:
            self.widen()

    def is_narrowing(self) -> bool:
        running, accepted = self.shapes.running, 0.0
        for group in range(len(running)):
            accepted += running[group, ACCEPTANCE] / len(running)
        return accepted < 0.05 and running[0, SCALE] > 1e-30 and self.notes[0].steps <= self.until

    def accept(self) -> None:
        self.point.accept()
        self.notes[0].accepted = True
        copy_into(self.ancestors, self.ancestors[1:])
        self.ancestors[-1] = self.notes[0].energy

    def write_spread(self, rows: np.ndarray, row: int) -> None:
        size = len(self.shapes.z)
        for entry in range(3):
            one, other = self.drawn_axes[entry // 2], self.drawn_axes[(entry + 1) // 2]
            group, total = one // size, 0.0
            first, factor = self.firsts[group], self.shapes.factor[group]
            if other // size == group:
                for column in range(size):
                    total += factor[one - first, column] * factor[other - first, column]
            rows[row, entry] = total * self.shapes.running[group, SCALE] ** 2

    def memory(self) -> tuple[np.ndarray, ...]:
        return *self.point.memory(), *self.shapes, self.notes, self.ancestors

    # The rest is the inner walker's.

    def draw_threshold(self) -> float:
        return self.point.draw_threshold()

    def log_hastings(self, reach: float) -> float:
        return 0.0

    def keep_best(self) -> None:
        self.point.keep_best()

    def write_proposed(self, rows: np.ndarray, row: int) -> None:
        self.point.write_proposed(rows, row)

    def write_current(self, rows: np.ndarray, row: int) -> None:
        self.point.write_current(rows, row)

    def write_best(self, rows: np.ndarray, row: int) -> None:
        self.point.write_best(rows, row)

    def new_rows(self, count: int) -> np.ndarray:
        return self.point.new_rows(count)

    def new_slots(self, count: int) -> np.ndarray:
        return self.point.new_slots(count)

    def load(self, slots: np.ndarray, slot: int) -> None:
        self.point.load(slots, slot)
