from typing import Any

from sa_view.kinds.landscapes.building import box_of, landscape_of, reading_of  # noqa: F401


def problem_of(settings: Any) -> Any:
    return settings.kind.build(settings)
