"""Where to draw a graph's nodes, so that distance on the page follows distance along the edges."""

import numpy as np

from sa_engine.tours.matrices import classical_scaling

_MOST_REFINED = 500  # nodes, since refining takes a table of all their distances
_LANDMARKS = 40
_ROUNDS = 60


def layout(count: int, edges: np.ndarray) -> np.ndarray:
    """A point for each of `count` nodes, within 1 of the origin on each axis."""
    rng = np.random.default_rng(0)
    if count <= _MOST_REFINED:
        hops = _hops(count, edges, np.arange(count))
        points = _refined(classical_scaling(hops) + rng.normal(0, 0.1, (count, 2)), hops)
    else:
        hops = _hops(count, edges, rng.choice(count, _LANDMARKS, replace=False))
        # The jitter parts nodes that are equally far from every landmark.
        points = _from_landmarks(hops) + rng.normal(0, 0.15, (count, 2))
    points -= (points.min(axis=0) + points.max(axis=0)) / 2
    return points / (np.abs(points).max() or 1)


def _hops(count: int, edges: np.ndarray, sources: np.ndarray) -> np.ndarray:
    """The fewest edges from each source to each node. Parts that are not joined lie just beyond."""
    from scipy.sparse import coo_array, csgraph  # slow to import, and only needed here

    graph = coo_array((np.ones(len(edges)), edges.T.astype(np.int32)), (count, count)).tocsr()
    hops = csgraph.dijkstra(graph, directed=False, indices=sources, unweighted=True)
    return np.minimum(hops, hops[np.isfinite(hops)].max() + 1)


def _refined(points: np.ndarray, hops: np.ndarray) -> np.ndarray:
    """Stress majorisation: each node moves to the mean of where the others would have it."""
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)
    places = points @ [1, 1j]
    for _ in range(_ROUNDS if len(hops) > 1 else 0):
        wanted = places + hops * np.sign(places[:, None] - places)
        places = 0.2 * places + 0.8 * (weights * wanted).sum(axis=1) / weights.sum(axis=1)
    return np.column_stack([places.real, places.imag])


def _from_landmarks(hops: np.ndarray) -> np.ndarray:
    """The two principal components of the nodes' distances to the landmarks."""
    centred = hops - hops.mean(axis=1, keepdims=True)
    centred -= centred.mean(axis=0)
    axes = np.linalg.eigh(centred @ centred.T)[1][:, -2:]
    points = centred.T @ axes
    return points / np.maximum(points.std(axis=0), 1e-9) * hops.mean() / 2
