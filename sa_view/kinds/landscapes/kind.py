"""Landscapes as a kind of problem."""

import math
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

import sa_engine as sa
from sa_engine.formulas.typesetting import typeset_name
from sa_engine.formulas.vocabulary import AXES
from sa_engine.landscapes.gallery import GALLERY
from sa_engine.landscapes.proposals import PROPOSALS, Proposal
from sa_engine.runs.chain import Result
from sa_view.kinds.kind import Click, Ending, Kind
from sa_view.kinds.landscapes import settings as declared
from sa_view.kinds.landscapes.building import landscape_of, reading_of
from sa_view.kinds.landscapes.ending import landscape_ending
from sa_view.kinds.landscapes.picture import LandscapePicture, drawn_axes
from sa_view.kinds.landscapes.suggestions import suggest_for
from sa_view.setting_types import Values, number_text
from sa_view.words import number


class Landscapes(Kind[sa.Landscape]):
    id, label, page = "landscape", "Landscape", "playground"
    problem_type, picture_type = sa.Landscape, LandscapePicture[sa.Landscape]
    problem_settings, run_settings = declared.PROBLEM, declared.RUN
    move_settings, picture_settings = declared.MOVES, declared.PICTURE
    folded, folded_label = ("dim", "start", "maximise", "minimum"), "Start, dimensions and formula"
    step_limit = 5_000_000
    states_in_csv = True

    def build(self, settings: Values) -> sa.Landscape:
        return landscape_of(settings)

    def source(self, f: sa.Landscape, settings: Values) -> str:
        if settings.landscape != "custom":
            return f"sa.landscape({settings.landscape!r}, dim={f.dim})"
        bounds = f.bounds[0] if len(set(f.bounds)) == 1 else list(f.bounds)
        options = ", maximise=True" if f.maximise else ""
        options += "" if settings.minimum is None else f", minimum={settings.minimum!r}"
        return f"sa.formula({settings.formula!r}, bounds={bounds!r}, dim={f.dim}{options})"

    def settings_of(self, f: sa.Landscape) -> dict[str, Any]:
        for name, entry in GALLERY.items():
            in_its_box = set(f.bounds) == set(map(tuple, np.reshape(entry.box, (-1, 2))))
            if f.minima and in_its_box and f.reading.text == reading_of(entry.formula).text:
                return {"landscape": name}
        return {"landscape": "custom"}

    def variant(self, settings: Values) -> Hashable:
        return settings.landscape

    def proposal(self, settings: Values) -> Proposal:
        if settings.proposal == "learned":
            axes = drawn_axes(self.build(settings), settings)
            return sa.Learned(settings.width, fit_box=True, drawn_axes=axes)
        options = {id: settings[id] for id in ("one_at_a_time", "fit_box")}
        options["scaling"] = "fixed" if declared.reheats(settings) else settings.scaling
        return PROPOSALS[settings.proposal](settings.width, **options)

    def start(self, settings: Values) -> tuple[float, ...] | None:
        fits = settings.start and not _why_start_is_unused(self.build(settings), settings.start)
        return settings.start if fits else None

    def energy_of(self, value: float, settings: Values) -> float:
        return self.build(settings).sign * value

    def suggest(self, f: sa.Landscape, variant: Hashable) -> dict[str, Any]:
        return suggest_for(f, GALLERY.get(str(variant)))

    def implied_by(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"landscape": "custom"} if "formula" in given else {}

    def click(self, click: Click, settings: Values, start: np.ndarray) -> dict[str, Any]:
        f, start = self.build(settings), start.copy()  # coordinates that are not drawn stay
        axes = drawn_axes(f, settings)[: f.dim]
        for axis, value, pixel in zip(axes, click[:2], click[2:], strict=False):
            start[axis] = round(value, -math.floor(math.log10(abs(pixel))))  # no false precision
        start = np.clip(start, *np.transpose(f.bounds))
        if not math.isfinite(f(start)):
            raise sa.InputError("The function is undefined where you clicked.")
        return {"start": tuple(start.tolist())}

    def title(self, f: sa.Landscape, settings: Values) -> str:
        entry = GALLERY.get(settings.landscape)
        return entry.title if entry else "Formula"

    def invitation(self, settings: Values) -> str:
        if settings.landscape == "custom":
            return ""  # its place goes to the formula, as it was read
        return (
            "**Simulated annealing** hunts for the lowest point: hot, it climbs out of traps, and "
            "cold, it settles. Drag **T0** to the left and watch it get stuck."
        )

    def equation(self, f: sa.Landscape) -> str:
        names = [*map(typeset_name, f.reading.axis_names)]
        arguments = ", ".join(names if f.dim <= 4 else [names[0], r"\dots", names[-1]])
        return rf"f({arguments}) = {f.reading.latex}"

    def state_names(self, f: sa.Landscape) -> tuple[str, ...]:
        names = f.reading.axis_names
        is_usual = names in (AXES[: f.dim], tuple(f"x{axis + 1}" for axis in range(f.dim)))
        return () if is_usual else names

    def move_name(self, proposal: Proposal) -> str:
        if isinstance(proposal, sa.Learned):
            return "learned steps"
        scaling = {"temperature": ", shrinking with √T", "adaptive": ", adapting"}
        name = f"{type(proposal).__name__} steps of {number(proposal.width)}"
        name += scaling.get(proposal.scaling, "")
        name += ", fitted to the box" if proposal.fit_box else ""
        return f"{name}, one coordinate at a time" if proposal.one_at_a_time else name

    def hint(self, f: sa.Landscape, settings: Values) -> str:
        if settings.proposal == "learned" and f.dim > 1:
            return "The ellipse is the learned shape of its steps, enlarged when they are tiny."
        entry = GALLERY.get(settings.landscape)
        if entry and entry.control and f.dim <= 3:  # Rosenbrock grows a trap in 4-D
            return f"{entry.teaches} It is a control: with no traps, annealing gains nothing here."
        return entry.teaches if entry else ""

    def notes(self, f: sa.Landscape, settings: Values) -> tuple[str, ...]:
        notes = []
        if settings.start and (why := _why_start_is_unused(f, settings.start)):
            start = ", ".join(map(number_text, settings.start))
            notes.append(f"Start ({start}) {why}, so for now the seed picks the start.")
        if f.dim > 2 and drawn_axes(f, settings) != (settings.across - 1, settings.up - 1):
            notes.append(
                f"Axis across and Axis up must be two different axes from 1 to {f.dim}, "
                "so for now the first two are drawn."
            )
        return tuple(notes)

    def ending(self, f: sa.Landscape, result: Result, settings: Values) -> Ending:
        return landscape_ending(
            f, result, settings.suggested["basin"], settings.suggested["margin"]
        )


def _why_start_is_unused(f: sa.Landscape, start: tuple[float, ...]) -> str:
    """Empty if it fits. One that does not is kept, and is used again when it does."""
    if len(start) != f.dim:
        return f"is not a point in {f.dim}-D"
    if not all(low <= x <= high for x, (low, high) in zip(start, f.bounds, strict=True)):
        return "is outside the box"
    return ""
