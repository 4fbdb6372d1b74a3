"""The entries of a Python function, of a `Custom` problem, and of any problem that has none."""

import reprlib
from typing import Any, TypeVar

import sa_engine as sa
from sa_engine.custom.problems import Function, name_of
from sa_engine.runs.chain import Result
from sa_view.kinds.kind import Ending, Kind
from sa_view.kinds.landscapes.ending import landscape_ending
from sa_view.kinds.landscapes.kind import Landscapes
from sa_view.kinds.picture import Picture
from sa_view.kinds.python.functions import FunctionPicture
from sa_view.kinds.python.states import GridOfValues, NoPicture, PathOfPoints, ScatterOfPoints
from sa_view.setting_types import Values

P = TypeVar("P", bound=sa.Problem)


class AnyProblem(Kind[P]):
    """It gets the charts that every run has."""

    id, label = "python", "Your problem"
    problem_type: Any = sa.Problem
    picture_type: Any = NoPicture

    def build(self, settings: Values) -> P:
        raise NotImplementedError

    def source(self, problem: P, settings: Values) -> str:
        raise NotImplementedError


class Functions(AnyProblem[Function]):
    problem_type, picture_type = Function, FunctionPicture

    def title(self, f: Function, settings: Values) -> str:
        return f"Minimising {name_of(f.function)}"

    def move_name(self, proposal: Any) -> str:
        return Landscapes().move_name(proposal)

    def ending(self, f: Function, result: Result, settings: Values) -> Ending:
        return landscape_ending(f, result, basin=0, margin=settings.suggested["t0"] / 1e4)


class Customs(AnyProblem[sa.Custom]):
    problem_type = sa.Custom

    def picture(self, problem: sa.Custom, settings: Values) -> Picture[sa.Custom]:
        for draw, picture in (
            (problem.grid, GridOfValues),
            (problem.points, ScatterOfPoints),
            (problem.path, PathOfPoints),
        ):
            if draw is not None:
                return picture(problem, settings, draw)
        return NoPicture(problem, settings)

    def title(self, problem: sa.Custom, settings: Values) -> str:
        return f"Minimising {name_of(problem.energy)}"

    def ending(self, problem: sa.Custom, result: Result, settings: Values) -> Ending:
        ending = super().ending(problem, result, settings)
        short = reprlib.Repr()
        short.maxlist = short.maxtuple = short.maxdict = 100
        short.maxstring = short.maxother = 1000
        return ending._replace(values={**ending.values, "best state": short.repr(result.best_x)})


PYTHON_KINDS: tuple[Kind, ...] = (Functions(), Customs(), AnyProblem())
