"""The built-in landscapes, as data. To add one, add an entry."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import numpy as np

Point = tuple[float, ...]
ANY_DIM = range(1, 101)


@dataclass(frozen=True)
class Entry:
    title: str
    formula: str
    box: Any
    teaches: str
    # The global minima: points, or for any dimension a function from the axis to its coordinate.
    minima: tuple[Point, ...] | Callable[[int], float]
    # Measured settings for the landscape's usual dimension. Others get suggested ones.
    defaults: Mapping[str, float] = field(default_factory=dict)
    dims: range = ANY_DIM
    basin: float = 0.5  # a point this near a global minimum, on every axis, is in its basin
    control: bool = False  # no traps, so annealing gains nothing over greedy descent
    lowest_anywhere: bool = True  # false if a wider box holds lower points

    @property
    def fixed(self) -> bool:
        return len(self.dims) == 1

    def minima_in(self, dim: int) -> tuple[Point, ...]:
        if callable(self.minima):
            return (tuple(self.minima(axis) for axis in range(dim)),)
        return self.minima


@cache
def _michalewicz_minimum(axis: int) -> float:
    """The function is a sum of one term per axis, so each coordinate is found on its own."""
    low, high = 0.0, math.pi
    for points in (20_001, 1001, 1001):
        x, spacing = np.linspace(low, high, points, retstep=True)
        best = x[np.argmax(np.sin(x) * np.sin((axis + 1) * x**2 / math.pi) ** 20)]
        low, high = best - spacing, best + spacing
    return float(best)


def _schedule(t0: float, decay: float, length: int, growth: float, width: float) -> dict:
    return {
        "t0": t0,
        "decay": decay,
        "length": length,
        "growth": growth,
        "epochs": 50,
        "width": width,
    }


ONE_D, TWO_D = range(1, 2), range(2, 3)

GALLERY = {
    "ackley": Entry(
        "Ackley",
        "-20 exp(-0.2 sqrt(sum(x^2)/n)) - exp(sum(cos(2 pi x))/n) + 20 + e",
        (-5, 5),
        "A funnel lined with dimples: a little heat shakes the walker down it.",
        lambda axis: 0.0,
        _schedule(10, 0.88, 40, 1.06, 0.15),
    ),
    "rastrigin": Entry(
        "Rastrigin",
        "10 n + sum(x^2 - 10 cos(2 pi x))",
        (-5.12, 5.12),
        "An egg box of nearly equal wells: the step width decides everything.",
        lambda axis: 0.0,
        _schedule(10, 0.94, 225, 1.02, 0.25),
    ),
    "double_well": Entry(
        "Double well",
        "x^4/2 + x^3/6 - 5 x^2 + 20",
        (-4, 4),
        "One ridge between a deep and a shallow well: the simplest trap.",
        ((-2.364559,),),
        _schedule(10, 0.93, 225, 1.02, 0.7),
        ONE_D,
        basin=2.0,
    ),
    "schwefel": Entry(
        "Schwefel",
        "418.9828873 n - sum(x sin(sqrt(abs(x))))",
        (-500, 500),
        "The best well is in a corner, far from the second best.",
        lambda axis: 420.9687463,
        _schedule(500, 0.94, 225, 1.02, 80),
        basin=100,
        lowest_anywhere=False,
    ),
    "griewank": Entry(
        "Griewank",
        r"1 + sum(x^2)/4000 - \prod_{i=1}^{n} cos(x_i / sqrt(i))",
        (-30, 30),
        "Ripples on a very shallow bowl: many wells differ by a hair.",
        lambda axis: 0.0,
        _schedule(0.5, 0.92, 400, 1.0, 1.2),
        basin=1.5,
    ),
    "eggholder": Entry(
        "Eggholder",
        "-(y + 47) sin(sqrt(abs(x/2 + y + 47))) - x sin(sqrt(abs(x - y - 47)))",
        (-512, 512),
        "Rugged, with no funnel, and the minimum is on the edge of the box.",
        ((512.0, 404.2318051),),
        _schedule(300, 0.93, 225, 1.02, 120),
        TWO_D,
        basin=25,
        lowest_anywhere=False,
    ),
    "michalewicz": Entry(
        "Michalewicz",
        r"-\sum_{i=1}^{n} sin(x_i) sin(i x_i^2 / pi)^20",
        (0, math.pi),
        "Narrow valleys in a plateau that gives no hint where they are.",
        _michalewicz_minimum,
        _schedule(1, 0.9, 100, 1.03, 0.12),
        basin=0.3,
        lowest_anywhere=False,
    ),
    "easom": Entry(
        "Easom",
        "-cos(x) cos(y) exp(-((x - pi)^2 + (y - pi)^2))",
        (-10, 10),
        "A needle in a flat field: only wandering can find it.",
        ((math.pi, math.pi),),
        _schedule(0.5, 0.92, 225, 1.02, 0.3),
        TWO_D,
        basin=1.0,
    ),
    "camel": Entry(
        "Six-hump camel",
        "(4 - 2.1 x^2 + x^4/3) x^2 + x y + (4 y^2 - 4) y^2",
        ((-2, 2), (-1.2, 1.2)),
        "Six wells, and two of them tie for the best.",
        ((0.0898420, -0.7126564), (-0.0898420, 0.7126564)),
        _schedule(3, 0.88, 40, 1.06, 0.1),
        TWO_D,
    ),
    "deceptive": Entry(
        "Deceptive funnel",
        "min(1 + ((x + 2)^2 + (y + 2)^2)/10, 15 ((x - 3.5)^2 + (y - 3.5)^2))",
        (-5, 5),
        "A wide funnel leads away from a narrow, deeper well. Cooling follows the funnel.",
        ((3.5, 3.5),),
        _schedule(10, 0.9, 225, 1.02, 0.5),
        TWO_D,
    ),
    "wavy_bowl": Entry(
        "Wavy bowl",
        "x^2 + 4 sin(2x)",
        (-10, 10),
        "A few ledges on the way down a bowl.",
        ((-0.697733,),),
        _schedule(30, 0.88, 40, 1.06, 0.25),
        ONE_D,
        basin=1.2,
    ),
    "three_cosines": Entry(
        "Three cosines",
        "cos(x) + cos(sqrt(2) x) + cos(sqrt(3) x)",
        (0, 50),
        "Wells that never repeat, with no slope towards the best.",
        ((15.959508,),),
        _schedule(2, 0.94, 225, 1.02, 0.9),
        ONE_D,
        basin=1.5,
        lowest_anywhere=False,
    ),
    "wave_packet": Entry(
        "Wave packet",
        "exp(-(x - 1)^2) sin(8x)",
        (-2, 4),
        "Two wells nearly tie, so even slow cooling often picks the second.",
        ((1.363130,),),
        _schedule(1, 0.92, 225, 1.02, 0.15),
        ONE_D,
        basin=0.35,
    ),
    "wild": Entry(
        "Wild curve",
        "10 sin(0.3x) sin(1.3x^2) + 0.00001 x^4 + 0.2x + 80",
        (-50, 50),
        "Hundreds of needle-thin wells on a slow swell.",
        ((-15.815151,),),
        _schedule(10, 0.92, 225, 1.02, 2),
        ONE_D,
        basin=1.0,
    ),
    "sphere": Entry(
        "Sphere",
        "sum(x^2)",
        (-5, 5),
        "One smooth bowl.",
        lambda axis: 0.0,
        _schedule(10, 0.85, 40, 1.06, 0.25),
        control=True,
    ),
    "rosenbrock": Entry(
        "Rosenbrock",
        r"\sum_{i=1}^{n-1} (100 (x_{i+1} - x_i^2)^2 + (1 - x_i)^2)",
        (-2, 2),
        "A curved valley: easy to enter, slow to follow.",
        lambda axis: 1.0,
        _schedule(100, 0.8, 40, 1.06, 0.08),
        range(2, 101),
        control=True,
    ),
    "himmelblau": Entry(
        "Himmelblau",
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        (-5, 5),
        "Four wells, all equally deep: any will do.",
        ((3.0, 2.0), (-2.8051181, 3.1313125), (-3.7793103, -3.2831860), (3.5844283, -1.8481265)),
        _schedule(200, 0.82, 40, 1.06, 0.2),
        TWO_D,
        control=True,
    ),
}
