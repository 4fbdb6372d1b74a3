"""A model and measurements as a problem: a state is the parameters, in a box of their ranges."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError, as_numbers, require_number
from sa_engine.core.halt import new_halt
from sa_engine.core.problem import Probe, TemperatureScale
from sa_engine.fits.measurements import LARGEST_VALUE
from sa_engine.fits.models import names_in
from sa_engine.fits.ranges import guess_ranges
from sa_engine.fits.squares import new_sum_of_squares, sum_of_squares
from sa_engine.formulas.columns import column_count, evaluate_points, new_columns
from sa_engine.formulas.evaluator import Program
from sa_engine.formulas.program import column_cost, compile_program
from sa_engine.formulas.reading import Reading, read_formula
from sa_engine.landscapes.box import Bounds, BoxProblem
from sa_engine.landscapes.learned import Learned
from sa_engine.landscapes.starts import find_defined_point
from sa_engine.landscapes.walker import PointWalker, new_point_walker
from sa_engine.tables import MAX_ROWS

# Rows times the model's operations, so that one step stays under a tenth of a second.
MAX_WORK = 2e7

Parameters = ArrayLike | Mapping[str, float]  # in the order of a fit's names, or by name


@dataclass(frozen=True, eq=False)
class Fit(BoxProblem):
    """Call it on parameters, in the order of `names`, for the sum of squared residuals."""

    reading: Reading = field(repr=False)  # of the parameters, then x
    x: np.ndarray
    y: np.ndarray
    bounds: Bounds
    noise: float | None = None  # the standard deviation of a measurement, where it is known
    x_name: str = "x"
    y_name: str = "y"

    def __repr__(self) -> str:
        return f"<Fit of {self.reading.text} to {len(self.x):,} rows>"

    @property
    def formula_text(self) -> str:
        return self.reading.text

    @property
    def names(self) -> tuple[str, ...]:
        return self.reading.axis_names[:-1]

    @property
    def degrees_of_freedom(self) -> int:
        return len(self.x) - self.dim

    @cached_property
    def model(self) -> Program:
        return compile_program(self.reading.expression, self.dim + 1)

    def __call__(self, parameters: Parameters) -> float:
        return float(self.energies(self.point(parameters, "The parameters")[None])[0])

    def energies(self, points: np.ndarray) -> np.ndarray:
        squares = new_sum_of_squares(self.model, self.x, self.y, self.dim)
        return np.array([sum_of_squares(squares, row) for row in np.array(points, np.float64)])

    def point(self, value: Any, name: str) -> np.ndarray:
        if isinstance(value, Mapping) and set(value) == set(self.names):
            value = [value[parameter] for parameter in self.names]
        return super().point(value, name)

    def named(self, parameters: Parameters) -> dict[str, float]:
        """The parameters by name."""
        return dict(zip(self.names, self.point(parameters, "The parameters").tolist(), strict=True))

    def predict(self, parameters: Parameters, x: ArrayLike | None = None) -> np.ndarray:
        """The model's values.

        Args:
            parameters: In the order of `names`, or a dict by name.
            x: Where to work them out. By default, at the measurements.
        """
        at = self.x if x is None else as_numbers(x)
        return self.curves(self.point(parameters, "The parameters")[None], at.ravel())[0]

    def residuals(self, parameters: Parameters) -> np.ndarray:
        """Each measurement less the model's value there."""
        return self.y - self.predict(parameters)

    def curves(self, points: np.ndarray, x: np.ndarray) -> np.ndarray:
        """The model at each x, with a row for each row of parameters."""
        inputs = np.empty((len(points), len(x), self.dim + 1))
        inputs[..., :-1], inputs[..., -1] = points[:, None], x
        rows, values = inputs.reshape(-1, self.dim + 1), np.empty(inputs.shape[:2])
        evaluate_points(self.model, new_columns(self.model), rows, values.ravel(), new_halt())
        return values

    @cached_property
    def spread(self) -> float:
        """The sum of squares of a level line through the mean: what there is to explain."""
        return float(np.sum((self.y - self.y.mean()) ** 2) or np.sum(self.y**2)) or 1.0

    @property
    def exact(self) -> float:
        """A sum of squares this small is rounding error."""
        return 1e-18 * self.spread + 1e-28 * float(self.y @ self.y)

    def default_proposal(self) -> Learned:
        # A model's parameters differ in size and trade off against each other.
        return Learned()

    def temperature_scale(self, probe: Probe) -> TemperatureScale:
        # Random parameters can miss by any amount, so the data are the better guide.
        return TemperatureScale(self.spread / 2, 1e-12, 0.92, steps=6000 + 3000 * self.dim)

    @cached_property
    def row_cost(self) -> float:
        """The work of the model at one x, in the units of `step_cost`."""
        return 0.005 + column_cost(self.model, min(len(self.x), column_count(self.model)))

    def step_cost(self, proposal: Any) -> float:
        return 2 + self.dim / 4 + len(self.x) * self.row_cost

    @property
    def table_bytes(self) -> int:
        return self.x.nbytes + self.y.nbytes

    def walker(self, proposal: Any, start: Any) -> PointWalker:
        squares = new_sum_of_squares(self.model, self.x, self.y, self.dim)
        return new_point_walker(self, squares, proposal, start)


def fit(
    model: str,
    x: ArrayLike,
    y: ArrayLike,
    bounds: Mapping[str, tuple[float, float]] | None = None,
    *,
    noise: float | None = None,
    x_name: str = "x",
    y_name: str = "y",
) -> Fit:
    """The problem of fitting a model by least squares. Give it to `minimize` or `posterior`.

    Args:
        model: A formula in x, such as "a exp(-b x) + c". Its other names are the parameters.
        x: Where the measurements were made.
        y: What was measured.
        bounds: A (low, high) for each parameter, by name. A point is in this order. Without it,
            the ranges are guessed from the data, and the order is that of the formula.
        noise: The standard deviation of a measurement. Without it, `posterior` estimates it.
        x_name: The heading of x. A model with no x can call it by its first word, or t.
        y_name: The heading of y.
    """
    if noise is not None:
        noise = require_number("noise", noise, at_least=1 / LARGEST_VALUE, at_most=LARGEST_VALUE)
    x, y = _checked_data(x, y)
    if not isinstance(bounds, Mapping | None):
        raise InputError(f"bounds must name each parameter, as in {{'a': (0, 5)}}, not {bounds!r}.")
    names, variable = names_in(model, x_name, tuple(bounds or ()))
    if bounds is None:
        bounds = guessed_bounds(model, x, y, x_name)
    if missing := [name for name in names if name not in bounds]:
        raise InputError(f"bounds has no range for {', '.join(missing)}.")
    if unused := [str(name) for name in bounds if name not in names]:
        raise InputError(
            f"bounds names {', '.join(unused)}, but the model's parameters are {', '.join(names)}."
        )
    if len(x) < len(names):
        raise InputError(f"{len(names)} parameters need at least as many rows, not {len(x)}.")
    ranges = tuple(_checked_range(name, pair) for name, pair in bounds.items())
    reading = read_formula(model, names=(*bounds, variable))
    problem = Fit(reading, x, y, ranges, noise, x_name, y_name)
    first, end, _ = problem.model.spans[-1].tolist()
    if len(x) * (end - first) > MAX_WORK:
        raise InputError(
            f"A model of {end - first:,} operations can take at most "
            f"{MAX_WORK // (end - first):,.0f} rows, not {len(x):,}."
        )
    _require_defined(problem)
    return problem


def guessed_bounds(
    model: str, x: np.ndarray, y: np.ndarray, x_name: str = "x"
) -> dict[str, tuple[float, float]]:
    """A range for each parameter, from its units and the size of the data."""
    names, variable = names_in(model, x_name)
    expression = read_formula(model, names=(*names, variable)).expression
    return dict(zip(names, guess_ranges(expression, len(names), x, y), strict=True))


def _checked_data(x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    columns = {"x": as_numbers(x), "y": as_numbers(y)}
    for name, values in columns.items():
        if values.ndim != 1 or not len(values):
            raise InputError(f"{name} must be one column of numbers.")
        if len(values) > MAX_ROWS:
            raise InputError(f"{name} has {len(values):,} rows, and the limit is {MAX_ROWS:,}.")
        bad = np.flatnonzero(~(np.abs(values) <= LARGEST_VALUE))
        if len(bad):
            raise InputError(
                f"{name} has {len(bad):,} value(s) that are missing or past ±{LARGEST_VALUE:g}. "
                f"The first is {name}[{bad[0]}] = {values[bad[0]]:g}. Leave those rows out."
            )
    x, y = columns.values()
    if len(x) != len(y):
        raise InputError(f"x has {len(x):,} values, but y has {len(y):,}.")
    return x.copy(), y.copy()


def _checked_range(name: str, pair: object) -> tuple[float, float]:
    ends = as_numbers(pair)
    if ends.shape != (2,) or not np.abs(ends).max() <= LARGEST_VALUE:
        raise InputError(f"The range of {name} must be two finite numbers, not {pair!r}.")
    low, high = ends.tolist()
    if low >= high:
        raise InputError(f"The range of {name} must go upwards, not from {low:g} to {high:g}.")
    return low, high


def _require_defined(problem: Fit) -> None:
    """Name a row that no parameters can reach, as x = 0 is for a log(x)."""
    box = np.array(problem.bounds)
    undefined = problem.x[~np.isfinite(problem.predict(box[:, 0] + 0.618 * problem.sides))]
    for at in np.sort(undefined)[[0, -1]] if len(undefined) else ():

        def values(points: np.ndarray, at: float = at) -> np.ndarray:
            return problem.curves(points, np.array([at]))[:, 0]

        if find_defined_point(values, box, attempts=5000) is None:
            raise InputError(
                f"The model is undefined at {problem.reading.axis_names[-1]} = {at:g} for all the "
                "parameters that were tried. Change the model or the ranges, or leave that row out."
            )
