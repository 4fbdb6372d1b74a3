"""Settings for a problem that was made in Python, so that the app's scenes can show it."""

import copy
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from sa_engine.core.problem import Problem
from sa_engine.methods.timetable import Timetable
from sa_view.kinds.kind import Kind
from sa_view.kinds.python.kind import PYTHON_KINDS
from sa_view.settings.catalogue import KINDS
from sa_view.settings.suggestions import TEXTBOOK, UNMEASURED
from sa_view.settings.values import Settings


def kind_of(problem: Problem) -> Kind:
    """The entry that is nearest to its class."""
    by_type = {kind.problem_type: kind for kind in (*PYTHON_KINDS, *KINDS.values())}
    return next(by_type[cls] for cls in type(problem).__mro__ if cls in by_type)


class GivenSettings(Settings):
    """Their kind builds this problem, whatever they say.

    Args:
        problem: The problem to show.
        schedule: Gives the scale of temperatures, if measuring it would call a user's code.
        resolution: The calls along each axis from which to draw a Python function.
        entered: Values of settings, by id.
    """

    def __init__(
        self,
        problem: Problem,
        schedule: Timetable | None,
        resolution: int | None = None,
        **entered: Any,
    ) -> None:
        kind: Any = copy.copy(kind_of(problem))
        kind.build = lambda settings: problem
        kind.notes = lambda problem, settings: ()  # they are about the page's controls
        super().__init__(
            kind.settings_of(problem) | entered,
            _scale_of(schedule),
        )
        self.kind, self.resolution = kind, resolution

    @cached_property
    def suggested(self) -> Mapping[str, Any]:
        return self._fallback if self.kind.build(self).runs_python else super().suggested


def _scale_of(schedule: Timetable | None) -> dict[str, Any]:
    temperatures = schedule.first_block.temperatures if schedule else np.empty(0)
    usable = temperatures[(temperatures > 0) & (temperatures < np.inf)]
    hot, cold = (float(usable.max()), float(usable.min())) if len(usable) else (1.0, 0.01)
    cooling = {"t0": hot, "temperature": hot, "decay": cold / hot, "epochs": 2}
    return {**UNMEASURED, **TEXTBOOK, **cooling}
