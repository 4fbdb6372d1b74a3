"""The settings of a fit and of the steps on it."""

from sa_engine.fits.examples import EXAMPLES
from sa_engine.fits.measurements import LARGEST_VALUE
from sa_engine.tables import MAX_ROWS
from sa_view.kinds.fits.building import example_of, headings, ranges_in_use, x_in_use, y_in_use
from sa_view.setting_types import (
    Choice,
    File,
    Formula,
    Number,
    Numbers,
    Pick,
    Ranges,
    Values,
    fixed_stops,
    log_stops,
    when,
)


def _has_columns(settings: Values) -> bool:
    return bool(headings(settings))


# fmt: off
PROBLEM = (
    Choice("data", "Measurements", "Made-up ones, or a table that you upload or paste.", "wave",
           shared=True, options={id: f"{example.title} (made up)" for id, example in
                                 EXAMPLES.items()} | {"file": "Your own table"}),
    File("table", "Your table", f"CSV, text or .xlsx, with up to {MAX_ROWS:,} rows.", None,
         example="minutes, temperature\n0, 86.2\n3, 75.9", applies=when("data", "file"),
         shared=True),
    Pick("x_column", "Column for x", "What was varied, such as the time.", "", among=headings,
         in_use=x_in_use, applies=_has_columns, shared=True),
    Pick("y_column", "Column for y", "What was measured.", "", among=headings, in_use=y_in_use,
         applies=_has_columns, shared=True),
    Formula("curve", "Model: y =", "A formula in x. Its other names are the parameters to fit.",
            "", suggest=lambda s: example_of(s).model, shared=True, belongs_to=("data",)),
    Ranges("ranges", "Range of each parameter", "The fit stays inside these. They are guessed "
           "from the data until you enter your own. Empty a box to go back to the guess.", (),
           in_use=ranges_in_use, shared=True, belongs_to=("data",)),
    Number("noise", "Noise σ", "The standard deviation of one measurement, in the units of y. If "
           "empty, it is estimated from the residuals.", None, low=1 / LARGEST_VALUE,
           high=LARGEST_VALUE, optional=True, if_empty="estimated", shared=True,
           belongs_to=("data",)),
)

RUN = (
    Numbers("first_guess", "First guess", "A value for each parameter, in the order of the "
            "ranges. If empty, the seed picks them.", ()),
)

MOVES = (
    Choice("fit_steps", "Steps", "Learned steps follow a narrow valley, and sometimes jump right "
           "across a range. Local ones only try nearby curves, and shrink as T falls.", "learned",
           options={"learned": "Learned", "local": "Local"}),
    Number("fit_width", "Step width", "As a share of each parameter's range.", 0.03, above=0,
           high=1, stops=fixed_stops(*log_stops(0.001, 1)), applies=when("fit_steps", "local")),
)
# fmt: on
