"""Reading weighted graphs."""

import numpy as np
import pytest

from sa_engine.core.errors import InputError
from sa_engine.spins.graphs import MAX_NODES, MAX_ROWS, parse_graph

EDGES = [[0, 1], [0, 2], [1, 2], [2, 3], [1, 3]]
WEIGHTS = [1, -1, 2.5, 1, 3]
WEIGHTED = "1 2 1\n1 3 -1\n2 3 2.5\n3 4 1\n2 4 3\n"
PLAIN = "1 2\n1 3\n2 3\n3 4\n2 4\n"


def listed(names, separator=" ", weighted=True):
    rows = (
        [names[a], names[b], str(weight)][: 2 + weighted]
        for (a, b), weight in zip(EDGES, WEIGHTS, strict=True)
    )
    return "\n".join(map(separator.join, rows))


TOWNS = ("New York", "Köln", "Rome", "Oslo")


@pytest.mark.parametrize(
    ("content", "names"),
    [
        (WEIGHTED, "1234"),
        ("4 5\n" + WEIGHTED, "1234"),
        ("6 5\n" + WEIGHTED, "123456"),
        ("4\n" + WEIGHTED, "1234"),
        ("% a remark\n# another\nMy graph\n4 5 \n" + WEIGHTED, "1234"),
        (("4 5 \n" + WEIGHTED).replace(" ", ","), "1234"),
        (WEIGHTED.replace(" ", ";").replace(".", ",").encode("utf-16"), "1234"),
        (WEIGHTED + "2 1 1\n3 2 2.5", "1234"),
        ("u v w\n" + WEIGHTED, "1234"),
        ("4 5\n" + listed("0123"), "0123"),
        (listed(["10", "20", "30", "400"]), ["10", "20", "30", "400"]),
        (listed("ABCD"), "ABCD"),
        (listed(["node1", "node2", "node3", "node4"]), ["node1", "node2", "node3", "node4"]),
        ("Source,Target,Weight\n" + listed(TOWNS, ","), TOWNS),
        ("weight,id,to,from\n1,7,B,A\n-1,8,C,A\n2.5,9,C,B\n1,10,D,C\n3,11,D,B", "ABCD"),
        (",a,b,c\n0,1,2,1\n1,1,3,-1\n2,2,3,2.5\n3,3,4,1\n4,2,4,3", "1234"),
        ("[(1, 2, 1), (1, 3, -1), (2, 3, 2.5), (3, 4, 1), (2, 4, 3)]", "1234"),
    ],
)
def test_a_weighted_graph_saved_another_way(content, names):
    graph = parse_graph(content)
    assert graph.names == tuple(names)
    assert (graph.edges.tolist(), graph.weights.tolist()) == (EDGES, WEIGHTS)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        "from to\n" + PLAIN,
        "# FromNodeId\tToNodeId\n" + PLAIN.replace(" ", "\t"),
        listed("0123", ",", weighted=False),
        listed("ABCD", weighted=False),
        listed(TOWNS, ", ", weighted=False),
        "source,target\n" + listed(TOWNS, ",", weighted=False),
        "node1;node2\n" + listed(TOWNS, ";", weighted=False),
    ],
)
def test_edges_without_weights_weigh_one(content):
    graph = parse_graph(content)
    assert (len(graph.names), graph.edges.tolist(), graph.weights.tolist()) == (4, EDGES, [1] * 5)


def test_counts_above_edges_without_weights():
    graph = parse_graph("4 6\n" + PLAIN + "1 4")
    assert (len(graph.names), len(graph.edges)) == (4, 6)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no edges"),
        ("from,to\n", "no edges"),
        ("4 6\n" + WEIGHTED, "Line 1 announces 6 edges, but 5 follow"),
        ("3 5\n" + WEIGHTED, "Line 1 announces 3 nodes"),
        ("4 5\n" + PLAIN, "Line 1 could be an edge"),
        (WEIGHTED + "1 4", "Line 6: the weight is missing"),
        (WEIGHTED + "1 4 heavy", "Line 6: the weight must be a number"),
        (WEIGHTED + "1 4 1e13", "Line 6.*limit"),
        (WEIGHTED + "1 4.5 1", "Line 6: '4.5' is not a node's number"),
        (WEIGHTED + "4 4 1", "Line 6.*to itself"),
        (WEIGHTED + "1 2 1", "Line 6.*already on line 1"),
        (WEIGHTED + "2 1 7", "Line 6.*already on line 1"),
        ("Ash Elm\nElm Oak 1\nOak Ash 2", "Line 1: the weight is missing"),
        ("Ash,Elm,\nElm,Oak,1\nOak,Ash,2", "Line 1: the weight is missing"),
        ("from to\n1 2 5\n2 3 5\n3 1 5", "two headings for three columns"),
        ("Rome,Oslo\nOslo,Bern\nBern,ROME", "'Rome' and 'ROME' the same node"),
        (PLAIN + "1 4 2", "Line 6 has 3 cells"),
        ("A,B\nC,\nB,C", "Line 2: a node is missing"),
        ("0 1 1\n1 0 1\n1 1 0", "which columns"),
        ("1 2 3 4\n2 3 4 5", "which columns"),
        (f"{MAX_NODES + 1} 5\n" + WEIGHTED, "limit of 100,000"),
    ],
)
def test_a_doubtful_graph_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        parse_graph(content)


def test_too_many_edges():
    with pytest.raises(InputError, match="limit of 200,000 rows"):
        parse_graph("1,2\n" * (MAX_ROWS + 1))


def test_gset(outside_data):
    paths = list((outside_data / "gset").glob("G*.txt"))
    assert paths
    for path in paths:
        graph, rows = parse_graph(path.read_bytes()), np.loadtxt(path, skiprows=1)
        assert len(graph.names) == int(path.read_text().split()[0])
        np.testing.assert_array_equal(graph.edges + 1, rows[:, :2])
        np.testing.assert_array_equal(graph.weights, rows[:, 2])
