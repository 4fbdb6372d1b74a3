from typing import Any

from sa_view.words import number, point, power_of_ten  # noqa: F401


def problem_title(settings: Any, problem: Any) -> str:
    return settings.kind.title(problem, settings)


def equation(f: Any) -> str:
    from sa_view.kinds import BUILT_IN_KINDS

    return next(kind for kind in BUILT_IN_KINDS if isinstance(f, kind.problem_type)).equation(f)
