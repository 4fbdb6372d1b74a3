"""Any density p is a Boltzmann distribution: f = -ln p at T = 1."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError
from sa_engine.formulas.expression import Apply, Constant, Expression, Op
from sa_engine.landscapes.building import formula
from sa_engine.landscapes.landscape import Landscape
from sa_engine.sampling.exact import Boltzmann, Mesh, mesh_cost, values_cost

_CHECKED_POINTS = {1: 20_000, 2: 300}  # along each axis
_WIDENING = 4  # box widths added on each side when looking for what the box cuts off


def density(text: str, bounds: Any = None) -> Landscape:
    """The landscape -ln p of an unnormalised density. Where p is 0 it is a wall.

    Args:
        text: The formula of p, in one or two variables.
        bounds: The box, as (low, high) or one such pair for each axis. By default it is the
            range that the text gives, or else (-10, 10).
    """
    p = formula(text, bounds)
    f = minus_log(p)
    require_density(p, f)
    return f


def minus_log(p: Landscape) -> Landscape:
    """The landscape -ln p, which is undefined where p is negative."""
    if p.dim > 2:
        raise InputError(f"A density can have one or two variables, not {p.dim}.")
    if p.reading.goal:
        raise InputError(f"A density is sampled, not optimised. Take {p.reading.goal} out of it.")
    is_negative = Apply(Op.LESS, (p.reading.expression, Constant(0.0)))
    energy = Apply(Op.NEGATE, (_log_size(p.reading.expression),))
    reading = replace(
        p.reading,
        expression=Apply(Op.WHERE, (is_negative, Constant(math.nan), energy)),
        latex=rf"-\ln\left({p.reading.latex}\right)",
        text=f"-ln({p.reading.text})",
    )
    return Landscape(reading, p.bounds)


def checking_cost(f: Landscape) -> float:
    """The most work, in simple steps, of `require_density` and `share_cut_off` together."""
    return values_cost(f, 2 * _CHECKED_POINTS[f.dim] ** f.dim) + mesh_cost(f)


def _log_size(node: Expression) -> Expression:
    """ln |node|, taken factor by factor: x^150 exp(-x) overflows, but its logarithm does not."""
    match node:
        case Apply(Op.MULTIPLY, factors):
            return Apply(Op.ADD, tuple(map(_log_size, factors)))
        case Apply(Op.DIVIDE, parts):
            return Apply(Op.SUBTRACT, tuple(map(_log_size, parts)))
        case Apply(Op.EXP, (exponent,)):
            return exponent
        case Apply(Op.POWER, (base, Constant(power))) if float(power).is_integer():
            return Apply(Op.MULTIPLY, (Constant(power), _log_size(base)))
        case Apply(Op.POWER, (base, exponent)):
            return Apply(Op.MULTIPLY, (exponent, Apply(Op.LOG, (base,))))
    return Apply(Op.LOG, (Apply(Op.ABS, (node,)),))


def require_density(p: Landscape, f: Landscape, halt: np.ndarray | None = None) -> None:
    """Refuse a p that is negative, overflows or vanishes. f is -ln p."""
    shares = (np.arange(_CHECKED_POINTS[p.dim]) + 0.5) / _CHECKED_POINTS[p.dim]
    axes = [low + shares * (high - low) for low, high in p.bounds]
    points = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, p.dim)

    def place(row: Any) -> str:
        named = zip(p.reading.axis_names, points[row], strict=True)
        return ", ".join(f"{name} = {x:.3g}" for name, x in named)

    values, energies = np.nan_to_num(p.energies(points, halt)), f.energies(points, halt)
    if values.min() < 0:
        raise InputError(
            f"A density cannot be negative, but this is {values.min():.3g} at "
            f"{place(values.argmin())}. Change the formula or the box."
        )
    if np.isneginf(energies).mean() > 0.01:  # more than a pole
        raise InputError(
            f"This density overflows at {place(np.isneginf(energies).argmax())}. "
            "Write it as exp(...) of its logarithm, or shrink the box."
        )
    if not np.isfinite(energies).any():
        raise InputError(
            "This density is zero, or too small for a computer, everywhere in the box. "
            "Move the box, or write it as exp(...) of its logarithm."
        )


def share_cut_off(inside: Boltzmann, halt: np.ndarray | None = None) -> float:
    """The share of a density that lies outside its box, judged on a box nine times as wide."""
    f = inside.mesh.f
    peak = inside.mesh.nodes().reshape(-1, f.dim)[inside.mesh.energies[:-1].argmin()]

    def widened(axis: int, edge: float, outwards: int) -> float:
        far = peak.copy()
        far[axis] = edge + outwards * _WIDENING * f.sides[axis]
        # exp(-x) from 0, or a beta density to 1, is meant to end there.
        is_support = edge == 0 or f.bounds[axis] == (0, 1)
        return edge if is_support and f(far) <= f(peak) else float(far[axis])

    wider = tuple(
        (widened(axis, low, -1), widened(axis, high, 1))
        for axis, (low, high) in enumerate(f.bounds)
    )
    whole = Boltzmann(Mesh(replace(f, bounds=wider), [1.0], [peak], halt), 1.0)
    return -math.expm1(min(0.0, inside.log_z - whole.log_z))
