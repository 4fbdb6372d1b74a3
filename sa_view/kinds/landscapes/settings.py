"""The settings of a landscape and of the steps on it."""

from sa_engine.formulas.reading import MAX_DIM
from sa_engine.landscapes.gallery import GALLERY
from sa_engine.landscapes.learned import FIRST_WIDTH
from sa_engine.landscapes.proposals import PROPOSALS
from sa_view.kinds.landscapes.building import as_stated, has_any_dim
from sa_view.setting_types import (
    Choice,
    Flag,
    Formula,
    Number,
    Numbers,
    Values,
    rounded,
    stops_around,
    when,
)

_typed = when("landscape", "custom")


def _has_more_axes(settings: Values) -> bool:
    return settings.suggested["dim"] > 2


def reheats(settings: Values) -> bool:
    return settings.cooling == "cycles" or settings.method == "reheating"


def _is_set_by_hand(settings: Values) -> bool:
    return settings.proposal != "learned"


def _suggested_proposal(settings: Values) -> str:
    return "learned" if reheats(settings) else settings.suggested.get("proposal", "gaussian")


def _suggested_width(settings: Values) -> float:
    if _is_set_by_hand(settings):
        return settings.suggested.get("width", 0.25)
    return rounded(FIRST_WIDTH * settings.suggested["side"])


# fmt: off
PROBLEM = (
    Choice("landscape", "Landscape", "The function to minimise. Its value is called the energy.",
           "ackley", shared=True, options={"custom": "Your own formula"}
           | {id: entry.title for id, entry in GALLERY.items()}),
    Formula("formula", "Formula", "Type maths, or paste code or LaTeX. For more dimensions, use y "
            "and z, or x1, x2, x3, or sum(x^2).",
            "x^2 + 4 sin(2x)", applies=_typed, shared=True),
    Numbers("low", "From", "The lower edge, of all axes or each.", (-10.0,), applies=_typed,
            shared=True, suggest=as_stated("formula", "low", (-10.0,))),
    Numbers("high", "To", "The upper edge, of all axes or each.", (10.0,), applies=_typed,
            shared=True, suggest=as_stated("formula", "high", (10.0,))),
    Flag("maximise", "Maximise", "Look for the highest point: the energy is −f.", False,
         applies=_typed, shared=True, suggest=as_stated("formula", "maximise", False)),
    Number("dim", "Dimensions", "How many coordinates a point has.", 2, low=1, high=MAX_DIM,
           whole=True, applies=has_any_dim),
    Number("minimum", "Known best value", "The lowest value of f, or the highest if you maximise. "
           "Runs are then judged against it.", None, optional=True, applies=_typed,
           belongs_to=("formula", "maximise", "dim")),
)

RUN = (
    Numbers("start", "Start", "The walker's first coordinates. If empty, the seed picks them.", ()),
)

MOVES = (
    Number("width", "Step width", "How far a proposed move reaches, in the units of x.", 0.25,
           above=0, high=1e155, stops=stops_around("side", 2000, 1), suggest=_suggested_width),
    Choice("proposal", "Step shape", "Cauchy steps are mostly short, with rare long jumps. Learned "
           "steps begin at the Step width, and stretch to lie along the valley.", "gaussian",
           options={id: id.title() for id in PROPOSALS} | {"learned": "Learned from the valley"},
           suggest=_suggested_proposal),
    Flag("one_at_a_time", "One coordinate at a time", "Each step moves along one random axis.",
         False, applies=_is_set_by_hand),
    Choice("scaling", "Width over the run", "Narrower steps suit a colder walker.", "fixed",
           options={"fixed": "Fixed", "temperature": "Shrinks with √T", "adaptive": "Adapts"},
           applies=lambda s: _is_set_by_hand(s) and not reheats(s)),
    Flag("fit_box", "Fit steps to the box", "Shorter sides of the box get narrower steps.", False,
         applies=_is_set_by_hand),
)

PICTURE = (
    Flag("surface", "3-D surface", "Draw a 2-D landscape as a surface that you can turn.", False,
         shared=True),
    Number("across", "Axis across", "The coordinate drawn from left to right.", 1, low=1,
           high=MAX_DIM, whole=True, applies=_has_more_axes),
    Number("up", "Axis up", "The coordinate drawn from bottom to top.", 2, low=1, high=MAX_DIM,
           whole=True, applies=_has_more_axes),
)
# fmt: on
