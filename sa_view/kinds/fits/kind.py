"""Fitting a curve as a kind of problem."""

from collections.abc import Hashable
from typing import Any

import sa_engine as sa
from sa_engine.fits.files import parameters_as_csv, residuals_as_csv
from sa_engine.landscapes.proposals import Proposal
from sa_engine.runs.chain import Result
from sa_view.kinds.fits import settings as declared
from sa_view.kinds.fits.answer import Answer, answer_for
from sa_view.kinds.fits.building import example_of, fit_of, measurements_of, upload_of
from sa_view.kinds.fits.picture import FitPicture
from sa_view.kinds.fits.report import in_words, to_match
from sa_view.kinds.kind import Download, Ending, Kind, schedule_values
from sa_view.setting_types import Upload, Values, number_text
from sa_view.words import counted, number

_NAMED_IN_WORDS = 4  # parameters; the values to copy hold them all
# Local steps, with which greedy descent stays at the nearest frequency that half fits.
_WAVE: dict[str, Any] = {"t0": 60.0, "decay": 0.9, "length": 2000.0, "growth": 0.97, "epochs": 60}
_WAVE |= {"fit_steps": "local", "fit_width": 0.025}


class Fits(Kind[sa.Fit]):
    id, label = "fit", "Fit"
    problem_type, picture_type = sa.Fit, FitPicture
    problem_settings, run_settings, move_settings = declared.PROBLEM, declared.RUN, declared.MOVES
    folded, folded_label = ("noise", "first_guess"), "Noise and first guess"
    step_limit = 5_000_000
    states_in_csv = True

    def build(self, settings: Values) -> sa.Fit:
        return fit_of(settings)

    def source(self, fit: sa.Fit, settings: Values) -> str:
        bounds = dict(zip(fit.names, fit.bounds, strict=True))
        arguments = [repr(settings.curve), f"x={fit.x.tolist()!r}", f"y={fit.y.tolist()!r}"]
        arguments += [f"bounds={bounds!r}", f"noise={fit.noise!r}", f"x_name={fit.x_name!r}"]
        return "sa.fit(\n" + "".join(f"    {argument},\n" for argument in arguments) + ")"

    def settings_of(self, fit: sa.Fit) -> dict[str, Any]:
        return {"data": "file", "table": Upload(b"")}

    def variant(self, settings: Values) -> Hashable:
        """Temperatures are in the units of y, squared, so each table keeps its own."""
        return settings.data, hash(upload_of(settings))

    def proposal(self, settings: Values) -> Proposal:
        if settings.fit_steps == "learned":
            return sa.Learned()
        width = settings.fit_width * float(self.build(settings).sides.max())
        return sa.Gaussian(width, scaling="temperature", fit_box=True)

    def start(self, settings: Values) -> tuple[float, ...] | None:
        guess = settings.first_guess
        return guess if _is_inside(self.build(settings), guess) else None

    def suggest(self, fit: sa.Fit, variant: Hashable) -> dict[str, Any]:
        values = schedule_values(sa.suggest_schedule(fit))
        if isinstance(variant, tuple) and variant[0] == "wave" and fit.names == ("a", "b", "c"):
            values |= _WAVE
        return values | {"measure": "percent", "runs": 40, "cell_runs": 10, "cells": 8}

    def title(self, fit: sa.Fit, settings: Values) -> str:
        if upload := upload_of(settings):
            return f"{upload.name or 'Your table'}: {counted(len(fit.x), 'row')}"
        return f"{example_of(settings).title}, made up"

    def invitation(self, settings: Values) -> str:
        if settings.data != "wave":
            return ""  # its place goes to the model, as it was read
        return (
            "**Fit a curve:** hot, it thrashes, and cold, it settles. Drag **T0** to 0 to trap it, "
            "or choose **Your own table**."
        )

    def equation(self, fit: sa.Fit) -> str:
        return f"y = {fit.reading.latex}"

    def move_name(self, proposal: Proposal) -> str:
        return "learned steps" if isinstance(proposal, sa.Learned) else "local steps"

    def hint(self, fit: sa.Fit, settings: Values) -> str:
        return "Scroll down for the best fit in full."

    def notes(self, fit: sa.Fit, settings: Values) -> tuple[str, ...]:
        notes = [measurements_of(settings).gap_report]
        if settings.data == "file" and not settings.table:
            notes.append("These are made-up measurements, until you upload or paste your own.")
        if settings.first_guess and not _is_inside(fit, settings.first_guess):
            notes.append(
                f"First guess needs a value inside the range of each of {', '.join(fit.names)}, "
                "so for now the seed picks the start."
            )
        return tuple(filter(None, notes))

    def ending(self, fit: sa.Fit, result: Result, settings: Values) -> Ending:
        answer = answer_for(fit, result)
        values = {name: number_text(value) for name, value in fit.named(result.best_x).items()}
        values["sum of squares"] = number_text(result.best_energy)
        if answer.excess > 0.5:
            details = (
                f"Its best sum of squares is {number(result.best_energy, 4)}, at "
                f"{in_words(fit, result.best_x, _NAMED_IN_WORDS)}. A longer search reaches "
                f"{number(answer.lowest, 4)}."
            )
            return Ending("It missed the best fit", details, values, solved=False)
        for name, ends in answer.intervals.items():
            values[f"{name}, 95% interval"] = " to ".join(map(number_text, ends))
        return Ending("It found the best fit known", _found(fit, answer), values, solved=True)

    def downloads(self, fit: sa.Fit, result: Result) -> list[Download]:
        def parameters() -> str:
            answer = answer_for(fit, result)
            return parameters_as_csv(fit, answer.best, answer.posterior)

        def residuals() -> str:
            return residuals_as_csv(fit, answer_for(fit, result).best)

        return [
            Download("Parameters as CSV", "parameters.csv", parameters),
            Download("Residuals as CSV", "residuals.csv", residuals),
        ]


def _is_inside(fit: sa.Fit, point: tuple[float, ...]) -> bool:
    ends = zip(point, fit.bounds, strict=False)
    return len(point) == fit.dim and all(low <= value <= high for value, (low, high) in ends)


def _found(fit: sa.Fit, answer: Answer) -> str:
    intervals = answer.intervals
    if not (intervals and answer.posterior):
        return (
            f"{in_words(fit, answer.best, _NAMED_IN_WORDS)}. See below for why it has no intervals."
        )
    parts = [
        f"{name} = {to_match(value, ends)} ({to_match(ends[0], ends)} to {to_match(ends[1], ends)})"
        for (name, ends), value in zip(intervals.items(), answer.best, strict=True)
    ]
    more = ", …" if fit.dim > _NAMED_IN_WORDS else ""
    caution = " Read the caution below." if answer.posterior.doubts else ""
    return f"With 95% intervals: {', '.join(parts[:_NAMED_IN_WORDS])}{more}.{caution}"
