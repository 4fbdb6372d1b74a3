"""A formula with its box: the kind of problem that the playground draws."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from sa_engine.box import Bounds, BoxProblem, axes_in, checked_bounds
from sa_engine.errors import InputError, require_count
from sa_engine.formulas.evaluator import Program, evaluate_points
from sa_engine.formulas.expression import Apply, Op
from sa_engine.formulas.program import compile_program
from sa_engine.formulas.reading import MAX_DIM, Reading, read_formula
from sa_engine.gallery import GALLERY
from sa_engine.point_walker import PointWalker, new_point_walker


@dataclass(frozen=True, eq=False)
class Landscape(BoxProblem):
    """Call it on a point for the energy, which is minus the formula when maximising."""

    reading: Reading = field(repr=False)
    bounds: Bounds
    maximise: bool = False
    minima: tuple[tuple[float, ...], ...] = ()  # the global ones, where they are known

    def __repr__(self) -> str:
        return f"<Landscape {self.reading.text} in {self.dim}-D>"

    @cached_property
    def program(self) -> Program:
        expression = self.reading.expression
        energy = Apply(Op.NEGATE, (expression,)) if self.maximise else expression
        return compile_program(energy, self.dim)

    @property
    def sign(self) -> int:
        """The formula's value is this times the energy."""
        return -1 if self.maximise else 1

    @cached_property
    def minimum(self) -> float | None:
        return min(map(self, self.minima), default=None)

    def __call__(self, x: Any) -> float:
        return float(self.energies(self.point(x, "The point")))

    def energies(self, points: np.ndarray) -> np.ndarray:
        """The energy at many points, whose coordinates run along the last axis."""
        points = np.asarray(points, np.float64)
        if points.shape[-1:] != (self.dim,):
            raise InputError(f"Each point needs {self.dim} coordinate(s), along the last axis.")
        rows = points.reshape(-1, self.dim)
        if not rows.flags["CARRAY"]:  # another layout would need another compile
            rows = rows.copy()
        values = np.empty(len(rows))
        evaluate_points(self.program, self.program.initial_registers.copy(), rows, values)
        return values.reshape(points.shape[:-1])

    def step_cost(self, proposal: Any) -> float:
        spans = self.program.spans.astype(np.int64)
        instructions = spans[:, 1] - spans[:, 0]
        if getattr(proposal, "one_at_a_time", False):
            return 0.5 + instructions[:-1].mean() / 20
        return 0.3 + self.dim / 10 + instructions[-1] / 20

    def walker(self, proposal: Any, start: Any) -> PointWalker:
        return new_point_walker(self, self.program, proposal, start)


def formula(
    text: str, bounds: Any = (-10, 10), dim: int | None = None, *, maximise: bool = False
) -> Landscape:
    """Read typed maths. The text is parsed against a whitelist and never executed."""
    if not isinstance(text, str):
        raise InputError(f"A formula is text, such as 'x^2 + y^2', not {text!r}.")
    if dim is not None:
        dim = require_count("dim", dim, at_most=MAX_DIM)
    reading = read_formula(text, dim)
    axes = axes_in(bounds) or 1
    if dim is None and axes > 1 and (reading.any_dim or axes > reading.dim):
        reading = read_formula(text, axes)
    return Landscape(reading, checked_bounds(bounds, reading.dim), bool(maximise))


def landscape(name: str, dim: int | None = None, bounds: Any = None) -> Landscape:
    """A built-in landscape from the gallery."""
    entry = GALLERY.get(str(name).lower().replace("-", "_").replace(" ", "_"))
    if entry is None:
        raise InputError(f"There is no landscape {name!r}. Choose from {', '.join(GALLERY)}.")
    dim = entry.dims[0] if entry.fixed and dim is None else dim
    if dim is not None and require_count("dim", dim) not in entry.dims:
        allowed = entry.dims[0] if entry.fixed else f"{entry.dims[0]} to {entry.dims[-1]}"
        raise InputError(f"dim must be {allowed} for {entry.title}, not {dim}.")
    usual = formula(entry.formula, entry.box, dim or (None if bounds is None else axes_in(bounds)))
    minima = entry.minima_in(usual.dim)
    if bounds is None:
        return replace(usual, minima=minima)
    box = checked_bounds(bounds, usual.dim)
    (low, high), (usual_low, usual_high) = np.transpose(box), np.transpose(usual.bounds)
    if (low < usual_low).any() or (high > usual_high).any():
        minima = minima if entry.lowest_anywhere else ()
    inside = tuple(point for point in minima if np.all((low <= point) & (point <= high)))
    return replace(usual, bounds=box, minima=inside)
