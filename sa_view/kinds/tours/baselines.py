"""The lengths of simple tours, for annealing to beat."""

import numpy as np

import sa_engine as sa
from sa_engine.tours.baselines import nearest_neighbour_cost, two_opt_cost
from sa_view.cache import shared

MOST_FOR_TWO_OPT = 5000  # its passes take time as the square of the cities


def baselines(cities: sa.Cities, halt: np.ndarray | None = None) -> dict[str, float]:
    def measure() -> dict[str, float]:
        nearest = sa.nearest_neighbour_tour(cities, halt)
        lengths = {"nearest neighbour": cities(nearest)}
        if len(cities) <= MOST_FOR_TWO_OPT:
            lengths["greedy 2-opt"] = cities(sa.greedy_two_opt(cities, nearest, halt))
        return lengths

    return shared.once((baselines, cities), measure)


def baselines_cost(cities: sa.Cities) -> float:
    improving = two_opt_cost(cities) if len(cities) <= MOST_FOR_TWO_OPT else 0
    return nearest_neighbour_cost(cities) + improving
