"""Minimising with nothing to tune, in the conventions of scipy.optimize."""

import inspect
import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sa_engine.core.errors import InputError, require_count
from sa_engine.core.problem import Problem
from sa_engine.core.randomness import MAX_SEED, checked_seed
from sa_engine.core.state import INTERRUPTED, RUNNING, TARGET, count_evaluations
from sa_engine.custom.problems import Function, as_problem
from sa_engine.landscapes.box import BoxProblem, axes_in
from sa_engine.landscapes.building import formula
from sa_engine.landscapes.learned import Learned
from sa_engine.methods.reheating import Cycles, Reheating
from sa_engine.runs.chain import Chain, Setup
from sa_engine.runs.single import STEP_LIMIT

if TYPE_CHECKING:
    from scipy.optimize import Bounds, OptimizeResult

Callback = Callable[..., bool | None]

_ENDLESS = Reheating(2**53)  # the budget is in evaluations, and a step outside the box costs none
_WORK_BETWEEN_LOOKS = 2**20  # Python sees Ctrl-C only between calls of compiled code


def minimize(
    f: Callable[..., Any] | BoxProblem | str,
    bounds: "ArrayLike | Bounds | None" = None,
    args: Any = (),
    x0: ArrayLike | None = None,
    maxfun: int = 20_000,
    seed: int | np.random.Generator | np.random.RandomState | None = None,
    callback: Callback | None = None,
    *,
    rng: int | np.random.Generator | None = None,
) -> "OptimizeResult":
    """Look for the lowest value of f in a box, by `Reheating` with `Learned` steps.

    It never calls f outside the box, and passes over points where f is NaN or infinite. Ctrl-C
    ends the search and returns the best so far.

    Args:
        f: A function `f(x, *args)` of a NumPy array; or a formula, landscape or fit.
        bounds: A (low, high) pair for each axis, or SciPy's `Bounds`. A formula, landscape or fit
            has its own.
        args: More arguments for f.
        x0: The first point. By default it is drawn at random.
        maxfun: How many times f is evaluated, unless the search is stopped sooner.
        seed: A whole number or a NumPy generator, to make the search repeatable.
        callback: Called at the start and at each new best, as `callback(x)`, `callback(x, fun)`,
            `callback(x, fun, context)` or `callback(intermediate_result)`. To stop the search, it
            returns True or raises `StopIteration`.
        rng: SciPy's newer name for `seed`.

    Returns:
        SciPy's `OptimizeResult`: the best point `x` and its value `fun`, the evaluations `nfev`,
        the reheatings `nit`, and a `message`. `success` says that `fun` had stopped falling and
        nothing cut the search short. No method can promise that it is the global minimum.
    """
    if seed is not None and rng is not None:
        raise InputError("seed and rng are two names for one thing. Give only one.")
    maxfun = require_count("maxfun", maxfun, at_most=STEP_LIMIT)
    problem = _box_problem(f, bounds, args if isinstance(args, tuple) else (args,), x0)
    return search(problem, maxfun, _seed_of(rng if seed is None else seed), x0, callback)


def search(
    problem: BoxProblem,
    maxfun: int,
    seed: int,
    x0: ArrayLike | None = None,
    callback: Callback | None = None,
    halt: np.ndarray | None = None,
) -> "OptimizeResult":
    """`minimize`, once its arguments are in order. Another thread can set `halt` to end it."""
    wants_to_stop = None if callback is None else _as_scipy_calls(callback)
    chain, spent_on_start = _started(problem, maxfun, seed, x0, halt)
    state, told = chain.state, math.inf
    block = math.ceil(_WORK_BETWEEN_LOOKS / chain.setup.step_cost)

    def spent() -> int:
        return spent_on_start + count_evaluations(int(state.step), int(state.outside)) - 1

    try:
        while chain.running:
            if wants_to_stop and state.best_energy < told:
                told = state.best_energy
                if wants_to_stop(_best_of(chain, spent())):
                    return _ended(chain, spent(), "The callback stopped the search")
                chain.plan = chain.plan._replace(target=math.nextafter(told, -math.inf))
            if spent() == maxfun:
                return _ended(chain, maxfun, None)
            # A step evaluates f at most once, so this cannot overshoot.
            chain.advance(state.step + min(maxfun - spent(), block))
            if state.stop == TARGET:  # which here is any new best
                state.stop = RUNNING
    except KeyboardInterrupt:
        state.stop = INTERRUPTED
    return _ended(chain, spent(), "The search was interrupted")


def _box_problem(f: Any, bounds: Any, args: tuple[Any, ...], x0: Any) -> BoxProblem:
    if hasattr(bounds, "lb"):  # SciPy's Bounds, in which one number stands for every axis
        bounds = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
        bounds = bounds[0] if len(bounds) == 1 else bounds
    if args and isinstance(f, str | Problem):
        raise InputError("args goes with a Python function. A formula, landscape or fit has none.")
    if isinstance(f, str):
        dim = None if x0 is None or (bounds is not None and axes_in(bounds)) else np.size(x0)
        return formula(f, bounds, dim)
    problem = as_problem(f, bounds, x0)
    if not isinstance(problem, BoxProblem):
        raise InputError("minimize needs a function in a box. Use run for other problems.")
    return Function(lambda x: f(x, *args), problem.bounds) if args else problem


def _seed_of(seed: Any) -> int:
    if isinstance(seed, np.random.Generator | np.random.RandomState):
        return int(seed.random() * MAX_SEED)
    return checked_seed(seed)


def _started(
    problem: BoxProblem, maxfun: int, seed: int, x0: ArrayLike | None, halt: np.ndarray | None
) -> tuple[Chain, int]:
    """A chain at its start, and the calls of a Python function that it took to find one."""
    start = None if x0 is None else problem.checked_start(x0, "x0")
    if not isinstance(problem, Function):
        return Chain(Setup(problem, _ENDLESS, Learned(), start), seed, halt), 1
    function, calls = problem.function, 0

    def counted(x: np.ndarray) -> float:
        nonlocal calls
        if calls == maxfun:
            raise InputError(
                f"f was NaN or infinite at all {maxfun:,} points that maxfun allows. "
                "Check the function and its bounds, or give an x0."
            )
        calls += 1
        return function(x)

    setup = Setup(replace(problem, function=counted), _ENDLESS, Learned(), start)
    return Chain(setup, seed, halt), calls


def _as_scipy_calls(callback: Callback) -> Callable[["OptimizeResult"], bool]:
    """SciPy's optimisers call back in several forms, which their parameters tell apart."""
    if not callable(callback):
        raise InputError(f"callback must be a function, not {callback!r}.")
    try:
        parameters = dict(inspect.signature(callback).parameters)
    except ValueError:  # some built-ins have no signature
        parameters = {}
    positional = [each for each in parameters.values() if each.kind <= each.POSITIONAL_OR_KEYWORD]
    count = max(1, sum(each.default is each.empty for each in positional))

    def wants_to_stop(best: "OptimizeResult") -> bool:
        try:
            if "intermediate_result" in parameters:
                return bool(callback(intermediate_result=best))
            return bool(callback(*(best.x, best.fun, 0)[:count]))  # context 0: found by annealing
        except StopIteration:
            return True

    return wants_to_stop


def _best_of(chain: Chain, evaluations: int) -> "OptimizeResult":
    from scipy.optimize import OptimizeResult

    assert isinstance(chain.steering, Cycles)
    result, cycles = chain.result(), int(chain.steering.progress[0].cycle)
    return OptimizeResult(x=result.best_x, fun=result.best_energy, nfev=evaluations, nit=cycles)


def _ended(chain: Chain, evaluations: int, cut_short: str | None) -> "OptimizeResult":
    assert isinstance(chain.steering, Cycles)
    best = _best_of(chain, evaluations)
    if cut_short:
        status, message = 2, f"{cut_short} after {evaluations:,} evaluations."
    else:
        settled = best.fun >= chain.steering.progress[0].settled
        status, message = 0 if settled else 1, f"All {evaluations:,} evaluations were used. "
        message += (
            "The best value had stopped falling, which does not prove that it is the lowest."
            if settled
            else "The best value had not settled, so raise maxfun."
        )
    best.update(success=status == 0, status=status, message=message)
    return best
