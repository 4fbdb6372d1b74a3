"""The lengths of simple tours, for annealing to beat."""

import sa_engine as sa
from sa_view.cache import cached

MOST_FOR_TWO_OPT = 5000  # its passes take time as the square of the cities


@cached
def baselines(cities: sa.Cities) -> dict[str, float]:
    nearest = sa.nearest_neighbour_tour(cities)
    lengths = {"nearest neighbour": cities(nearest)}
    if len(cities) <= MOST_FOR_TWO_OPT:
        lengths["greedy 2-opt"] = cities(sa.greedy_two_opt(cities, nearest))
    return lengths


def baselines_cost(cities: sa.Cities) -> float:
    return min(len(cities), 20_000) ** 2
