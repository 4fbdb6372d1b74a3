"""Spins as a kind of problem: a ferromagnet, a glass, or the maximum cut of a graph."""

from collections.abc import Hashable
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.core.randomness import MAX_SEED
from sa_engine.methods.timetable import Timetable
from sa_engine.runs.chain import Result
from sa_engine.spins.graphs import MAX_NODES, MAX_ROWS
from sa_engine.spins.lattices import MAX_SIDE, MIN_SIDE
from sa_engine.spins.onsager import onsager
from sa_engine.tables.writing import as_csv
from sa_view.cache import cached
from sa_view.kinds.kind import Download, Ending, ExactCurves, Kind
from sa_view.kinds.picture import Picture
from sa_view.kinds.spins import words
from sa_view.kinds.spins.graph_picture import GraphPicture
from sa_view.kinds.spins.lattice_picture import LatticePicture
from sa_view.setting_types import (
    Choice,
    File,
    Number,
    Upload,
    Values,
    even_stops,
    fixed_stops,
    rounded,
    when,
)

_SIDES = (4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 192, 256)
_MODELS = {"ferromagnet": "Ferromagnet", "glass": "Spin glass", "graph": "Maximum cut of a graph"}
_ON_LATTICE = when("model", "ferromagnet", "glass")
# A dodecahedron: two rings of ten nodes, joined by spokes.
_EXAMPLE = Upload(
    "\n".join(
        f"{a + 1} {b + 1}"
        for node in range(10)
        for a, b in ((node, (node + 1) % 10), (node, 10 + node), (10 + node, 10 + (node + 2) % 10))
    ).encode()
)

_lattice = cached(sa.lattice)


@cached
def _max_cut(upload: Upload) -> sa.MaxCut:
    return sa.MaxCut(sa.parse_graph(upload.content))


class SpinsKind(Kind[sa.Spins]):
    id, label = "spins", "Spins"
    problem_type, picture_type = sa.Spins, GraphPicture
    folded, folded_label = ("field", "bonds_seed"), "Field and bonds"
    has_heat_treatments = True
    step_limit = 500_000_000

    # fmt: off
    problem_settings = (
        Choice("model", "Model", "In a ferromagnet, every spin wants to match its neighbours. In a "
               "glass, half the bonds want opposite spins.", "ferromagnet", options=_MODELS,
               shared=True),
        Number("lattice", "Spins along a side", "The lattice is square, and its opposite edges "
               "are joined.", 32, low=MIN_SIDE, high=MAX_SIDE, whole=True,
               stops=fixed_stops(*_SIDES), applies=_ON_LATTICE, shared=True),
        Number("field", "Field h", "A magnet outside. Above 0 it favours spin up.", 0.0, low=-100,
               high=100, stops=fixed_stops(*even_stops(-2, 2, 0.05)), applies=_ON_LATTICE,
               shared=True),
        Number("bonds_seed", "Bonds' seed", "Another number gives another glass.", 1, low=0,
               high=MAX_SEED, whole=True, applies=when("model", "glass"), shared=True),
        File("graph", "Your graph", "Gset's format, or two nodes and perhaps a weight on each "
             f"line. Up to {MAX_NODES:,} nodes and {MAX_ROWS:,} edges.", None,
             example="Ada, Bo, 2\nBo, Cy, 1\nCy, Ada, 0.5", applies=when("model", "graph"),
             shared=True),
    )
    # fmt: on

    def build(self, settings: Values) -> sa.Spins:
        if settings.model == "graph":
            return _max_cut(settings.graph or _EXAMPLE)
        glass = settings.model == "glass"
        return _lattice(settings.lattice, glass, settings.field, settings.bonds_seed)

    def source(self, spins: sa.Spins, settings: Values) -> str:
        if isinstance(spins, sa.Lattice):
            return f"sa.lattice({spins.side}, {spins.glass}, {spins.field!r}, seed={spins.seed})"
        pairs, couplings = (part.tolist() for part in spins.bonds)
        bonds = dict(zip(map(tuple, pairs), couplings, strict=True))
        return f"sa.Spins({bonds!r}, fields=[0] * {spins.size}, offset={spins.offset!r})"

    def variant(self, settings: Values) -> Hashable:
        return settings.model

    def suggest(self, spins: sa.Spins, variant: Hashable) -> dict[str, Any]:
        schedule = super().suggest(spins, variant)
        # Random search would draw a whole lattice at each of millions of steps.
        rivals = {"c_method": "restarts", "held": rounded(schedule["t0"] / 2)}
        if isinstance(spins, sa.Lattice) and not (spins.glass or spins.field):
            schedule |= {"freezing_hot": 3.6, "freezing_cold": 1.4}  # close round the sharp peak
        return schedule | rivals | {"margin": 0.0, "runs": 30, "cells": 6, "cell_runs": 4}

    def picture(self, spins: sa.Spins, settings: Values) -> Picture[Any]:
        if isinstance(spins, sa.Lattice):
            return LatticePicture(spins, settings)
        return GraphPicture(spins, settings)

    def title(self, spins: sa.Spins, settings: Values) -> str:
        return words.title(spins, "Example graph" if spins is _max_cut(_EXAMPLE) else "Graph")

    def invitation(self, settings: Values) -> str:
        return words.INVITATIONS[settings.model]

    def move_name(self, proposal: None) -> str:
        return "one spin flips"

    def hint(self, spins: sa.Spins, settings: Values) -> str:
        return words.hint(spins)

    def schedule_notes(self, spins: sa.Spins, schedule: Timetable) -> tuple[str, ...]:
        return words.too_large_to_order(spins, schedule)

    def energy_parts(self, spins: sa.Spins) -> tuple[int, str]:
        return (spins.size, "spin") if isinstance(spins, sa.Lattice) else (1, "")

    def exact_curves(self, spins: sa.Spins, temperatures: np.ndarray) -> ExactCurves | None:
        if not isinstance(spins, sa.Lattice) or spins.glass or spins.field:
            return None
        return ExactCurves("Onsager's infinite lattice", *onsager(temperatures))

    def ending(self, spins: sa.Spins, result: Result, settings: Values) -> Ending:
        if isinstance(spins, sa.Lattice):
            return words.lattice_ending(spins, result)
        if isinstance(spins, sa.MaxCut):
            return words.cut_ending(spins, result)
        return super().ending(spins, result, settings)

    def downloads(self, spins: sa.Spins, result: Result) -> list[Download]:
        if isinstance(spins, sa.MaxCut):
            sides = zip(spins.graph.names, np.where(result.best_x > 0, "A", "B"), strict=True)
            rows: list[Any] = [("node", "side"), *sides]
            return [Download("Best cut as CSV", "cut.csv", lambda: as_csv(rows))]
        grid = result.best_x.reshape(-1, spins.side if isinstance(spins, sa.Lattice) else 1)
        return [Download("Best spins as CSV", "spins.csv", lambda: as_csv(grid.tolist()))]
