"""A formula with its box: the kind of problem that the playground draws."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError, as_numbers
from sa_engine.core.halt import checked_halt, require_not_halted
from sa_engine.formulas.columns import column_count, evaluate_points, new_columns
from sa_engine.formulas.evaluator import Program
from sa_engine.formulas.expression import Apply, Op
from sa_engine.formulas.program import column_cost, compile_program, span_costs
from sa_engine.formulas.reading import Reading
from sa_engine.landscapes.block import PointBlock, new_point_block, point_block_speedup
from sa_engine.landscapes.box import Bounds, BoxProblem
from sa_engine.landscapes.walker import PointWalker, new_point_walker


@dataclass(frozen=True, eq=False)
class Landscape(BoxProblem):
    """Call it on a point for the energy, which is minus the formula when maximising."""

    reading: Reading = field(repr=False)
    bounds: Bounds
    maximise: bool = False
    minima: tuple[tuple[float, ...], ...] = ()  # the global ones, where they are known
    best_value: float | None = None  # of the formula, where that is known and its place is not

    def __post_init__(self) -> None:
        if len(self.bounds) < self.reading.dim:
            raise InputError(f"bounds needs a pair for each of the {self.reading.dim} variables.")

    def __repr__(self) -> str:
        return f"<Landscape {self.reading.text} in {self.dim}-D>"

    @cached_property
    def program(self) -> Program:
        expression = self.reading.expression
        energy = Apply(Op.NEGATE, (expression,)) if self.maximise else expression
        return compile_program(energy, self.dim)

    @property
    def formula_text(self) -> str:
        return self.reading.text

    @property
    def axis_names(self) -> tuple[str, ...]:
        return self.reading.axis_names

    @cached_property
    def minimum(self) -> float | None:
        stated = None if self.best_value is None else self.sign * self.best_value
        return min(map(self, self.minima), default=stated)

    def __call__(self, x: Any) -> float:
        return float(self.energies(self.point(x, "The point")))

    def energies(self, points: ArrayLike, halt: np.ndarray | None = None) -> np.ndarray:
        """The energy at many points.

        Args:
            points: Any array whose last axis holds the coordinates.
            halt: A flag that another thread can set, to end the work with an `InputError`.
        """
        points, halt = as_numbers(points), checked_halt(halt)
        if points.shape[-1:] != (self.dim,):
            raise InputError(f"Each point needs {self.dim} coordinate(s), along the last axis.")
        rows = points.reshape(-1, self.dim)
        if not rows.flags["CARRAY"]:  # another layout would need another compile
            rows = rows.copy()
        values = np.empty(len(rows))
        evaluate_points(self.program, new_columns(self.program, len(rows)), rows, values, halt)
        require_not_halted(halt)
        return values.reshape(points.shape[:-1])

    @cached_property
    def _evaluation_costs(self) -> tuple[float, float]:
        """Of the whole formula, and on average of the part that one coordinate affects."""
        costs = span_costs(self.program)
        return float(costs[-1]), float(costs[:-1].mean())

    def energies_cost(self, count: float) -> float:
        """The work in `energies` at that many points, in the units of `step_cost`."""
        width = max(1, min(int(count), column_count(self.program)))
        return count * (0.02 + self.dim / 100 + column_cost(self.program, width))

    def step_cost(self, proposal: Any) -> float:
        whole, one_axis = self._evaluation_costs
        if getattr(proposal, "one_at_a_time", False):
            return 0.5 + one_axis
        return 0.3 + self.dim / 8 + whole

    def redraw_cost(self) -> float:
        return self.step_cost(None)

    @property
    def table_bytes(self) -> int:
        return sum(array.nbytes for array in self.program)

    def walker(self, proposal: Any, start: Any) -> PointWalker:
        return new_point_walker(self, self.program, proposal, start)

    def block_speedup(self, proposal: Any, runs: int) -> float:
        return point_block_speedup(self.program, proposal, self.step_cost(proposal), runs)

    def block(self, proposal: Any, runs: int) -> PointBlock:
        return new_point_block(self.program, self.axes_for(proposal), proposal, runs)
