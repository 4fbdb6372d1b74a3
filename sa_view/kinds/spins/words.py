"""What is said of spins, and of a run on them."""

import numpy as np

import sa_engine as sa
from sa_engine.core.percent import percent
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.chain import Result
from sa_engine.spins.onsager import CRITICAL_TEMPERATURE
from sa_view.kinds.kind import Ending
from sa_view.kinds.spins.lattice_picture import magnetisation, unsatisfied_share
from sa_view.setting_types import rounded
from sa_view.words import counted, number

INVITATIONS = {
    "ferromagnet": "**The metal that annealing is named after.** Cooled slowly, its spins line up. "
    "**Quench** it, and it freezes into domains.",
    "glass": "**A glass cannot satisfy every bond,** since half of them want opposite spins. "
    "Slow cooling breaks fewer than a **Quench** does.",
    "graph": "**Split the nodes in two, to cut as much weight as you can.** "
    "A node's spin is its side.",
}
_ORDERED = 0.9  # the magnetisation of a single domain, with a few stray spins


def title(spins: sa.Spins, graph_name: str) -> str:
    if not isinstance(spins, sa.Lattice):
        edges = counted(len(spins.bonds.pairs), "edge")
        return f"{graph_name}: {counted(spins.size, 'node')}, {edges}"
    field = f", field {number(spins.field)}" if spins.field else ""
    return f"{spins.side} × {spins.side} {'spin glass' if spins.glass else 'ferromagnet'}{field}"


def hint(spins: sa.Spins) -> str:
    if not isinstance(spins, sa.Lattice):
        return "A move sends one node to the other side."
    if spins.glass:
        return "The lines thin out, but some must stay."
    if spins.field:
        return f"The field pulls the spins {'up' if spins.field > 0 else 'down'}."
    return f"Order sets in below T = {CRITICAL_TEMPERATURE:.2f}."


def sweeps_to_order(lattice: sa.Lattice) -> float:
    """Roughly how many steps for each spin it takes for half of all runs to end in one domain.

    Domains grow as the square root of time, until they span the lattice or the field takes over.
    """
    return 0.2 * (lattice.side / max(1, lattice.side * abs(lattice.field))) ** 2


def too_large_to_order(spins: sa.Spins, schedule: Timetable) -> tuple[str, ...]:
    if not isinstance(spins, sa.Lattice) or spins.glass:
        return ()
    needed = rounded(sweeps_to_order(spins) * spins.size)
    if schedule.total_steps >= needed or schedule.final_temperature > CRITICAL_TEMPERATURE:
        return ()
    return (
        f"This lattice is too large to order in {schedule.total_steps:,} steps, so expect domains. "
        f"It needs {needed:,.0f} or more: cool for longer, or take fewer spins.",
    )


def lattice_ending(lattice: sa.Lattice, result: Result) -> Ending:
    mean_spin = magnetisation(result.x)
    unsatisfied = unsatisfied_share(lattice, np.array(result.energy), mean_spin)
    best = result.best_energy
    details = (
        f"It ended with magnetisation {number(float(mean_spin), 2)} and "
        f"{percent(float(unsatisfied))} of bonds unsatisfied."
    )
    values = {"best energy": repr(best), "best energy a spin": repr(best / lattice.size)}
    if lattice.glass:
        headline = f"Best energy {number(best, 6)}, or {number(best / lattice.size, 4)} a spin"
        return Ending(headline, details, values)
    if abs(mean_spin) >= _ORDERED and mean_spin * lattice.field >= 0:
        return Ending("Ordered: one domain", details, values, solved=True)
    if abs(mean_spin) >= _ORDERED:
        return Ending("Ordered, but against the field", details, values, solved=False)
    # Frozen domains have walls and little else. Heat leaves lone spins, which take time to go.
    grid = result.x.reshape(lattice.side, lattice.side)
    around = sum(np.roll(grid, shift, axis) for shift in (-1, 1) for axis in (0, 1))
    if np.mean(grid * around < 0) > 0.012:
        return Ending("Too warm, or cooled too fast", details, values)
    return Ending("Frozen into domains", details, values, solved=False)


def cut_ending(problem: sa.MaxCut, result: Result) -> Ending:
    _, edges, weights = problem.graph
    is_cut = result.best_x[edges[:, 0]] != result.best_x[edges[:, 1]]
    cut, filled = float(weights[is_cut].sum()), int((result.best_x > 0).sum())
    details = (
        f"It cuts {is_cut.sum():,} of {len(edges):,} edges, between sides of {filled:,} and "
        f"{problem.size - filled:,} nodes. A random split averages {number(weights.sum() / 2, 6)}."
    )
    return Ending(f"Best cut: {number(cut, 6)}", details, {"cut": repr(cut)})
