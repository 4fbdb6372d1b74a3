"""Maximum cut: split a graph's nodes in two, so that the most weight joins the two sides."""

from os import PathLike

import numpy as np

from sa_engine.spins.graphs import Graph, parse_graph
from sa_engine.spins.model import Bonds, Spins
from sa_engine.tables import read_file


class MaxCut(Spins):
    """A node's spin says which side it is on, and the energy is minus the weight that is cut."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        # An edge adds w (1 - s_i s_j) / 2 to the cut.
        bonds = Bonds(graph.edges, -graph.weights / 2)
        super().__init__(bonds, np.zeros(len(graph.names)), -graph.weights.sum() / 2)


def read_graph(path: str | PathLike[str]) -> MaxCut:
    """The maximum cut of the graph in a file, as spins. The energy is minus the cut.

    Args:
        path: A file in Gset's format, or any list of edges, with or without weights.
    """
    return MaxCut(parse_graph(read_file(path)))
