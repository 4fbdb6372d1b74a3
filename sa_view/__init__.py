"""Settings in, pictures and files out. It needs no Streamlit, and importing it loads nothing."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from sa_engine.methods.timetable import Timetable
    from sa_view.notebook.widget import NotebookPlayer


def show(
    subject: Any,
    schedule: "Timetable | None" = None,
    *,
    proposal: Any = None,
    start: Any = None,
    seed: int | None = None,
    bounds: "ArrayLike | None" = None,
    resolution: int | None = None,
    height: int = 540,
) -> "NotebookPlayer":
    """The app's player, for a notebook. Make it a cell's last line, or pass it to `display`.

    Args:
        subject: A problem or a Python function to run, or a trace, a comparison or a map.
        schedule: A `Schedule` or a rival method. By default one is suggested for the problem.
        proposal: How a neighbour is picked. The default is the problem's own.
        start: The first state. By default the run draws one.
        seed: A whole number that makes the run repeatable. The default is 1.
        bounds: The box, if `subject` is a Python function.
        resolution: Draw a Python function from this many calls along each axis, however slow it
            is. By default a slow one is estimated from the points that the run tried.
        height: Of the charts, in pixels.
    """
    if find_spec("anywidget") is None:
        raise ModuleNotFoundError(
            'show needs the notebook extra. In the source folder, run: pip install ".[notebook]"',
            name="anywidget",
        )
    from sa_view.notebook.showing import player_for

    run_options = {"proposal": proposal, "start": start, "seed": seed, "bounds": bounds}
    return player_for(subject, schedule, run_options, resolution, height)
