"""Any density p is a Boltzmann distribution: f = -ln p at T = 1."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from sa_engine.errors import InputError
from sa_engine.formulas.expression import Apply, Op
from sa_engine.landscapes import Landscape, formula
from sa_engine.sampling.exact import Mesh, boltzmann

_WIDENING = 4  # box widths added on each side when looking for what the box cuts off


def density(text: str, bounds: Any = (-10, 10)) -> Landscape:
    """The landscape -ln p of an unnormalised density. Where p is 0 it is a wall."""
    p = formula(text, bounds)
    if p.dim > 2:
        raise InputError(f"A density can have one or two variables, not {p.dim}.")
    points = Mesh(p, []).nodes().reshape(-1, p.dim)
    values = np.nan_to_num(p.energies(points))
    if values.min() < 0:
        names, worst = p.reading.axis_names, points[values.argmin()]
        place = ", ".join(f"{name} = {x:.3g}" for name, x in zip(names, worst, strict=True))
        raise InputError(
            f"A density cannot be negative, but this is {values.min():.3g} at {place}. "
            "Change the formula or the box."
        )
    if values.max() == 0:
        raise InputError("This density is zero everywhere in the box. Move or widen the box.")
    reading = replace(
        p.reading,
        expression=Apply(Op.NEGATE, (Apply(Op.LOG, (p.reading.expression,)),)),
        latex=rf"-\ln\left({p.reading.latex}\right)",
        text=f"-ln({p.reading.text})",
    )
    return Landscape(reading, p.bounds)


def share_cut_off(f: Landscape) -> float:
    """The share of exp(-f) that lies outside the box, judged on a box nine times as wide."""
    margins = _WIDENING * f.sides
    wider = tuple((low - m, high + m) for (low, high), m in zip(f.bounds, margins, strict=True))
    inside = boltzmann(f, 1.0)
    peak = inside.mesh.nodes().reshape(-1, f.dim)[inside.mesh.energies[:-1].argmin()]
    whole = boltzmann(replace(f, bounds=wider), 1.0, hints=[peak])
    return -math.expm1(min(0.0, inside.log_z - whole.log_z))
