"""What races, many runs and maps share."""

from collections.abc import Iterable
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.core.problem import Problem
from sa_engine.experiments.verdict import Findings
from sa_view.player.scales import padded
from sa_view.player.scene import Axis, Outcome, Scene
from sa_view.scenes.view import View
from sa_view.settings.values import Settings

_THUMBNAIL_EVALUATIONS = 81 * 81


def thumbnail_cost(problem: Problem) -> float:
    return _THUMBNAIL_EVALUATIONS * problem.step_cost(None)


def success_of(settings: Settings) -> sa.Success:
    return sa.Success(settings.within, settings.measure, settings.judge)


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def outcome_of(findings: Findings, definition: str, *advice: str) -> Outcome:
    noise = "Noise is what luck alone could explain." if "noise" in findings.detail else ""
    detail = sentences(findings.detail, noise, definition)
    return Outcome(findings.headline.removesuffix("."), detail, sentences(findings.heat, *advice))


def best_axis(problem: Problem, curves: Iterable[np.ndarray]) -> Axis:
    """For curves that fall towards the minimum."""
    ends = [end for curve in curves for end in (curve[0], curve[-1])]
    if problem.minimum is not None:
        ends.append(problem.minimum)
    return Axis("", *padded(min(ends), max(ends)))


def comparison_view(
    settings: Settings, scene: Scene, facts: str, warnings: tuple[str, ...], **more: Any
) -> View:
    """A scene under its problem's own title and notes."""
    kind = settings.kind
    problem = kind.build(settings)
    title, notes = kind.title(problem, settings), kind.notes(problem, settings)
    return View(scene, title, kind.equation(problem), facts, notes + warnings, **more)
