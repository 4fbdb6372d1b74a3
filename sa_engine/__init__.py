"""Simulated annealing and the Metropolis sampler. Start reading at metropolis.py."""

from sa_engine.arrays.problem import ArrayProblem
from sa_engine.boards.queens import Queens, queens
from sa_engine.core.compiled import inline
from sa_engine.core.errors import InputError
from sa_engine.core.problem import Problem, TemperatureScale
from sa_engine.core.randomness import below, normal, shuffle, uniform
from sa_engine.core.state import StopReason
from sa_engine.custom.problems import Custom
from sa_engine.experiments.comparison import compare
from sa_engine.experiments.dual_annealing import DualAnnealing
from sa_engine.experiments.freezing import freezing
from sa_engine.experiments.heat_curves import Freezing
from sa_engine.experiments.parameter_map import parameter_map
from sa_engine.experiments.success import Success
from sa_engine.fits.fit import Fit, fit
from sa_engine.fits.measurements import read_measurements
from sa_engine.fits.posterior import Posterior, posterior
from sa_engine.landscapes.building import formula, landscape
from sa_engine.landscapes.landscape import Landscape
from sa_engine.landscapes.learned import Learned
from sa_engine.landscapes.proposals import Cauchy, FixedStep, Gaussian, Lopsided, Uniform
from sa_engine.methods.budget import fit_length
from sa_engine.methods.reheating import Reheating
from sa_engine.methods.rivals import (
    FixedTemperature,
    Greedy,
    GreedyRestarts,
    RandomSearch,
    Tempering,
)
from sa_engine.methods.schedule import Schedule, own_schedule
from sa_engine.rosters.roster import Nurse, Roster, RosterWeights, roster
from sa_engine.runs.acceptance import acceptance_schedule
from sa_engine.runs.many import Runs, run_many
from sa_engine.runs.minimize import minimize
from sa_engine.runs.single import anneal, run
from sa_engine.runs.suggest import suggest_fixed_steps, suggest_proposal, suggest_schedule
from sa_engine.runs.trace import Step, Trace
from sa_engine.sampling.chains import dispersed_chains
from sa_engine.sampling.density import density
from sa_engine.sampling.exact import boltzmann
from sa_engine.sampling.mixing import (
    UnreliableChain,
    autocorrelation_time,
    effective_sample_size,
    r_hat,
)
from sa_engine.sampling.verdict import judge
from sa_engine.spins.cuts import MaxCut, read_graph
from sa_engine.spins.graphs import Graph, parse_graph
from sa_engine.spins.lattices import Lattice, lattice
from sa_engine.spins.model import Spins
from sa_engine.tours.baselines import greedy_two_opt, nearest_neighbour_tour
from sa_engine.tours.cities import Cities
from sa_engine.tours.distances import Metric
from sa_engine.tours.files import parse_cities, read_cities
from sa_engine.tours.layouts import make_cities
from sa_engine.tours.moves import TourMove

__all__ = [
    "ArrayProblem",
    "Cauchy",
    "Cities",
    "Custom",
    "DualAnnealing",
    "Fit",
    "FixedStep",
    "FixedTemperature",
    "Freezing",
    "Gaussian",
    "Graph",
    "Greedy",
    "GreedyRestarts",
    "InputError",
    "Landscape",
    "Lattice",
    "Learned",
    "Lopsided",
    "MaxCut",
    "Metric",
    "Nurse",
    "Posterior",
    "Problem",
    "Queens",
    "RandomSearch",
    "Reheating",
    "Roster",
    "RosterWeights",
    "Runs",
    "Schedule",
    "Spins",
    "Step",
    "StopReason",
    "Success",
    "TemperatureScale",
    "Tempering",
    "TourMove",
    "Trace",
    "Uniform",
    "UnreliableChain",
    "acceptance_schedule",
    "anneal",
    "autocorrelation_time",
    "below",
    "boltzmann",
    "compare",
    "density",
    "dispersed_chains",
    "effective_sample_size",
    "fit",
    "fit_length",
    "formula",
    "freezing",
    "greedy_two_opt",
    "inline",
    "judge",
    "landscape",
    "lattice",
    "make_cities",
    "minimize",
    "nearest_neighbour_tour",
    "normal",
    "own_schedule",
    "parameter_map",
    "parse_cities",
    "parse_graph",
    "posterior",
    "queens",
    "r_hat",
    "read_cities",
    "read_graph",
    "read_measurements",
    "roster",
    "run",
    "run_many",
    "shuffle",
    "suggest_fixed_steps",
    "suggest_proposal",
    "suggest_schedule",
    "uniform",
]
