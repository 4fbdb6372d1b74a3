"""Spins on any graph. A node's spin is its side, and an edge between the two sides is cut."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

import sa_engine as sa
from sa_engine.runs.recording import Frames, Recording
from sa_view.cache import cached
from sa_view.kinds.columns import with_start
from sa_view.kinds.picture import Picture, States
from sa_view.kinds.spins.lattice_picture import frames_for
from sa_view.kinds.spins.layout import layout
from sa_view.player.scene import (
    Axis,
    Chart,
    Columns,
    Line,
    Mark,
    Names,
    Network,
    Points,
    Readout,
    Segments,
)
from sa_view.setting_types import Values

MOST_EDGES = 800  # that are drawn
_MOST_NODES = 2000
_MOST_NAMES = 60


class Drawing(NamedTuple):
    """A large graph is drawn in part."""

    points: np.ndarray  # of every node
    nodes: np.ndarray  # those that are drawn
    edges: np.ndarray  # those that are drawn, as places in `nodes`


@cached
def _drawing(spins: sa.Spins) -> Drawing:
    pairs, rng = spins.bonds.pairs, np.random.default_rng(0)
    edges = pairs[np.sort(rng.permutation(len(pairs))[:MOST_EDGES])]
    nodes = np.arange(spins.size) if spins.size <= _MOST_NODES else np.unique(edges)
    return Drawing(layout(spins.size, pairs), nodes, np.searchsorted(nodes, edges))


class GraphPicture(Picture[sa.Spins]):
    key = "Filled nodes are on one side, and hollow ones on the other. A coloured edge is cut."

    def __init__(self, spins: sa.Spins, settings: Values) -> None:
        super().__init__(spins, settings)
        self.frames = frames_for(10 * spins.size)
        self.cost = self.frames * spins.size / 8
        self.names = spins.graph.names if isinstance(spins, sa.MaxCut) else ()
        if self.names:
            self.energy_title, self.readouts = "Energy: minus the cut", (Readout("cut", "cut"),)

    def backdrop(self) -> Chart:
        points, nodes, edges = _drawing(self.problem)
        x, y = points[nodes].T
        ends = np.column_stack([edges, np.full(len(edges), -1)]).ravel()  # NaN lifts the pen
        lines = Line(np.append(x, np.nan)[ends], np.append(y, np.nan)[ends], 1, colour="muted")
        return replace(self.thumbnail(), layers=(lines, Points(x, y, size=5)))

    def thumbnail(self) -> Chart:
        axis = Axis("", -1.1, 1.1, ticks={})
        return Chart("graph", "", axis, axis, square=True)

    def marks(self, suffix: str = "") -> tuple[Mark, ...]:
        points, nodes, edges = _drawing(self.problem)
        x, y = points[nodes].T
        return (Network(x, y, edges.ravel(), f"sides{suffix}", heat=f"temperature{suffix}"),)

    def columns(self, current: States, best: States) -> Columns:
        sides = current.x.take(_drawing(self.problem).nodes, axis=1) > 0
        return {"sides": sides.view(np.uint8), "cut": -current.energy}

    def run_charts(self, recording: Recording) -> tuple[Chart, ...]:
        edges = len(self.problem.bonds.pairs)
        part = f" (only {MOST_EDGES} edges are drawn)" if edges > MOST_EDGES else ""
        network = replace(self.marks()[0], name=f"cut edge{part}")
        marks: tuple[Mark, ...] = network, Segments("proposal", boxes=True, colour="accepted")
        if 0 < len(self.names) <= _MOST_NAMES:
            x, y = _drawing(self.problem).points.T
            marks += (Names(x + 0.02, y, self.names),)
        return (replace(self.thumbnail(), marks=marks),)

    def run_columns(self, recording: Recording, frames: Frames) -> Columns:
        moved = _drawing(self.problem).points[frames.rows.move[:, 0]]
        boxes = with_start(frames, np.full(4, np.nan), np.hstack([moved - 0.05, moved + 0.05]))
        return super().run_columns(recording, frames) | {"proposal": boxes}
