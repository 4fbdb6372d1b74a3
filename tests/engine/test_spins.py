"""Spins against enumeration, and cuts against D-Wave's annealer."""

import itertools

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.metropolis import accepts, alpha_of
from tests.statistics_harness import matches

COUPLINGS = {(0, 1): 0.7, (2, 1): -1.3, (0, 3): 0.1, (3, 2): 2.0, (1, 0): 0.2}
FIELDS = [0.3, 0, -0.5, 0, 1.1]
TANGLE = sa.Spins(COUPLINGS, FIELDS, offset=4)


def test_the_energy_is_as_documented():
    for s in itertools.product((-1, 1), repeat=5):
        bonds = sum(coupling * s[i] * s[j] for (i, j), coupling in COUPLINGS.items())
        assert TANGLE(s) == pytest.approx(4 - bonds - np.dot(FIELDS, s))
    assert sa.Spins({}, {2: 1.5})([1, 1, -1]) == 1.5
    assert sa.Spins({(0, 1): 1}, 0.5)([1, 1]) == -2
    assert sa.lattice(4, field=-0.5).minimum == sa.lattice(4, field=0.5)([1] * 16) == -40


def test_a_glass_is_fixed_by_its_seed():
    first, again, other = (sa.lattice(32, True, seed=seed).bonds.couplings for seed in (1, 1, 2))
    assert set(first) == {-1, 1} and abs(first.mean()) < 0.1
    assert (first == again).all() and 0.4 < (first == other).mean() < 0.6


@pytest.mark.parametrize(
    ("temperature", "energy", "heat", "magnetisation"),
    [(2, -1.755380, 0.605533, 0.918943), (3, -1.017070, 0.603135, 0.601291)],
)
@pytest.mark.parametrize("sampler", ["right", "drops rejected steps"])
def test_a_held_lattice_matches_enumeration(temperature, energy, heat, magnetisation, sampler):
    trace = sa.run(sa.lattice(4), sa.FixedTemperature(10**7, temperature), seed=1, every=50)
    kept = slice(None) if sampler == "right" else trace.accepted
    energies, spins = trace.energy[kept] / 16, trace.x[kept]
    found = [
        matches(energies, energy),
        matches(16 * (energies - energy) ** 2 / temperature**2, heat),
        matches(np.abs(spins.mean(axis=1)), magnetisation),
    ]
    assert all(found) if sampler == "right" else not any(found[::2])


@pytest.mark.parametrize("problem", [TANGLE, sa.lattice(2, True), sa.lattice(16, True, 0.3)])
def test_after_a_million_moves_the_running_energy_is_still_true(problem):
    result = sa.run(problem, sa.FixedTemperature(10**6, 2), seed=1, every=10**6).result
    assert result.energy == pytest.approx(problem(result.x), abs=1e-7)
    assert result.best_energy == pytest.approx(problem(result.best_x), abs=1e-7)


def test_annealing_orders_the_ferromagnet_and_beats_greedy_descent_on_the_glass():
    def ends(problem):
        schedule = sa.suggest_schedule(problem)
        methods = schedule, sa.Greedy(schedule.total_steps)
        return [sa.run_many(problem, method, runs=20, seed=1).best_energy for method in methods]

    annealed, quenched = ends(sa.lattice(16))
    assert np.mean(annealed == -512) >= 0.9 > np.mean(quenched == -512)
    annealed, quenched = ends(sa.lattice(glass=True))
    assert np.mean(annealed[:, None] < quenched) > 0.85


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_suggested_settings_find_the_largest_cut_of_a_small_graph(scale):
    rng, pairs = np.random.default_rng(1), np.array(list(itertools.combinations(range(12), 2)))
    weights = scale * rng.normal(size=len(pairs))
    problem = sa.MaxCut(sa.Graph(tuple("abcdefghijkl"), pairs, weights))
    sides = np.array(list(itertools.product((-1, 1), repeat=12)))
    cuts = (sides[:, pairs[:, 0]] != sides[:, pairs[:, 1]]) @ weights
    assert problem(sides[1234]) == pytest.approx(-cuts[1234])
    runs = sa.run_many(problem, sa.suggest_schedule(problem), runs=10, seed=1)
    assert -runs.best_energy == pytest.approx(cuts.max())


@pytest.mark.parametrize(("name", "dwave"), [("G1", 11618), ("G14", 3050), ("G32", 1395)])
def test_cuts_of_gset_are_as_large_as_dwaves(name, dwave, outside_data):
    graph = sa.read_graph(outside_data / "gset" / f"{name}.txt")
    runs = sa.run_many(graph, sa.suggest_schedule(graph, 5000 * graph.size), runs=9, seed=1)
    assert -np.median(runs.best_energy) >= 0.997 * dwave


def test_spins_that_feel_nothing_still_run():
    free = sa.Spins({(0, 1): 0})
    assert sa.run(free, sa.suggest_schedule(free, 100), seed=1).result.best_energy == 0


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: sa.lattice(257), "side must be at most 256"),
        (lambda: sa.lattice(8, "no"), "glass must be True or False"),
        (lambda: sa.lattice(field=np.nan), "field must be a finite number"),
        (lambda: sa.Spins({}), "no spins"),
        (lambda: sa.Spins([[0, 1], [1, 0]]), "pairs of sites"),
        (lambda: sa.Spins({("a", "b"): 1}), "pairs of sites"),
        (lambda: sa.Spins({(0, -1): 1}), "whole numbers from 0"),
        (lambda: sa.Spins({(0, 10**9): 1}), "whole numbers from 0"),
        (lambda: sa.Spins({(3, 3): 1}), "site 3 to itself"),
        (lambda: sa.Spins({(0, 1): np.inf}), "couplings must be one finite number"),
        (lambda: sa.Spins({(0, 2): 1}, [1, 1]), "each of the 3 sites"),
        (lambda: sa.Spins({(0, 1): 1}, {"a": 1}), "single sites"),
        (lambda: sa.lattice(2)([0, 1, 1, 1]), "only -1 and 1"),
        (lambda: sa.read_graph("no such graph.txt"), "Cannot read"),
    ],
)
def test_bad_input_is_refused_by_name(make, cause):
    with pytest.raises(sa.InputError, match=cause):
        make()


def test_the_short_cuts_decide_as_exp_would():
    rng = np.random.default_rng(1)
    exponents = [*(-(10 ** rng.uniform(-9, 3, 3000))).tolist(), 0.0, 5.0, 1e300, -1e300, -np.inf]
    for exponent in exponents:
        alpha = alpha_of(exponent)
        for threshold in (0.0, rng.random(), alpha * (1 - 1e-15), alpha * (1 + 1e-12)):
            assert threshold >= 1 or accepts(threshold, exponent) == (threshold < alpha)
