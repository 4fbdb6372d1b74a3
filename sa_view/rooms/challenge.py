"""A challenge: the problem and the budget are fixed, and each student tunes a schedule."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import parse_qsl

import numpy as np

import sa_engine as sa
from sa_engine.core.errors import InputError
from sa_engine.core.randomness import MAX_SEED
from sa_engine.experiments.comparison import ComparisonExperiment
from sa_engine.experiments.success import Rate
from sa_engine.methods.schedule import COOLINGS
from sa_engine.runs.chain import Setup
from sa_engine.tables.numbers import DECIMAL_OR_GROUPED, TYPOGRAPHY
from sa_view.cache import cached
from sa_view.scenes.compare.common import success_of
from sa_view.scenes.compare.race import race_work
from sa_view.scenes.preview import preview_work
from sa_view.scenes.view import View, Work
from sa_view.settings.catalogue import PER_METHOD, SETTINGS, ids
from sa_view.settings.comparing import LETTERS
from sa_view.settings.links import PATHS, link_query, read_link
from sa_view.settings.setups import planned_schedule_of, schedule_of
from sa_view.settings.values import Settings
from sa_view.tasks import PricedTask, Report

_SCORED_RUNS = 1000
_PRACTICE_RUNS, _PRACTICE_SEED = 200, 1
_LONGEST_NUMBER = 40  # characters


class Tuning(NamedTuple):
    """What a student chooses. The fields are ids of settings."""

    t0: float = 100.0
    decay: float = 0.7
    growth: float = 1.0

    @classmethod
    def read(cls, typed: Mapping[str, str]) -> "Tuning":
        return cls(*(_read_number(id, typed.get(id, "")) for id in cls._fields))

    def texts(self) -> dict[str, str]:
        return {id: SETTINGS[id].format(value) or "" for id, value in self._asdict().items()}


def _read_number(id: str, text: str) -> float:
    """Many phones' keypads have a decimal comma, and no point."""
    setting, text = SETTINGS[id], text.translate(TYPOGRAPHY).strip()
    if len(text) > _LONGEST_NUMBER:
        raise InputError(f"{setting.label} can have at most {_LONGEST_NUMBER} characters.")
    if id == "t0" and "," in text and DECIMAL_OR_GROUPED.fullmatch(text):  # the others are near 1
        whole, decimal = text.replace(",", ""), text.replace(",", ".")
        raise InputError(
            f"{setting.label}: {text} could mean {whole} or {decimal}. Write {whole} or {text}0."
        )
    return setting.parse(re.sub(r"^([^,.]*),(?=[^,.]*$)", r"\1.", text))


class Practice(NamedTuple):
    rate: Rate
    last_temperature: float


@cached
def _settings_in(link: str) -> Settings:
    return read_link("compare", dict(parse_qsl(link)))[0]


class Challenge(NamedTuple):
    """Rooms store these fields by name."""

    title: str
    text: str  # the goal
    link: str  # of the Compare page, with every setting. Students tune its method A.
    seed: int  # from which the hidden seeds are drawn. It never leaves the server.
    runs: int = _SCORED_RUNS

    @property
    def label(self) -> str:
        return "Challenge"

    @property
    def settings(self) -> Settings:
        return _settings_in(self.link)

    def preview(self) -> Work:
        """Drawing the problem, with nothing running on it."""
        work = preview_work("compare", self.settings)
        return work._replace(present=lambda view: replace(view, scene=replace(view.scene, hint="")))

    def _single_run(self, tuning: Tuning) -> Settings:
        """Its epochs are stretched or shortened to spend exactly the budget."""
        own = self.settings.of_method("a").but(**tuning._asdict(), l_formula="")
        if own.cooling not in COOLINGS:  # the others would ignore the tuning
            own = own.but(cooling="geometric")
        fitted = sa.fit_length(planned_schedule_of(own, "A challenge"), own.budget)
        return own.but(length=fitted.length, max_steps=fitted.max_steps)

    def link_to_watch(self, tuning: Tuning) -> str:
        """One run of this schedule in the app, relative to the app's address."""
        page = self.settings.kind.page
        return f"{PATHS[page]}?{link_query(page, self._single_run(tuning))}"

    def experiment(self, tuning: Tuning, runs: int, seed: int) -> ComparisonExperiment:
        """Every tuning gets the same runs' seeds from one `seed`."""
        own = self._single_run(tuning)
        kind = own.kind
        setup = Setup(kind.build(own), schedule_of(own), kind.proposal(own), kind.start(own))
        return ComparisonExperiment({"": setup}, runs, success_of(own), seed, states=0)

    def practice(self, tuning: Tuning) -> PricedTask:
        """Gives a `Practice`, from seeds that are the same for everyone and are no secret."""
        experiment = self.experiment(tuning, _PRACTICE_RUNS, _PRACTICE_SEED)

        def run(halt: np.ndarray, report: Report) -> Practice:
            rate = experiment.run(1, halt=halt, report=report).standings[""].rate
            return Practice(rate, tuning.t0 * tuning.decay ** (self.settings.a_epochs - 1))

        return PricedTask(experiment.cost, run)

    def race(self, racers: Sequence[tuple[str, Tuning]], seed: int) -> Work:
        """One run of each nickname's tuning, side by side, from a `seed` that is not hidden."""
        fixed = self.settings.of_method("a")
        changes, names = dict[str, object](), []
        for letter, (nickname, tuning) in zip(LETTERS, racers, strict=False):
            own = {id: fixed[id] for id in ids(PER_METHOD)} | tuning._asdict()
            changes |= {f"{letter}_{id}": value for id, value in own.items()}
            names.append(f"{letter.upper()}: {nickname}")
        settings = self.settings.but(**changes, experiment="race", methods=len(names), seed=seed)
        work = race_work(settings, names)

        def present(raced: View) -> View:
            view = work.present(raced)
            assert view.scene.outcome is not None
            outcome = view.scene.outcome._replace(advice=_ABOUT_A_RACE)
            ending = f"{outcome.headline}. {outcome.detail} {outcome.advice}"
            return replace(view, scene=replace(view.scene, outcome=outcome, ending=ending))

        return work._replace(present=present)


_ABOUT_A_RACE = "One race proves nothing. The table is from many runs."

# In each, greedy descent does badly, so does staying hot, and no schedule always succeeds.
CHALLENGES = {
    "Rastrigin": (
        "Find the deepest of about a hundred wells, in 3,000 steps. A run succeeds if its best "
        "energy is within 0.5 of the minimum.",
        "landscape=rastrigin&budget=3000&a_width=0.3&measure=energy&within=0.5",
    ),
    "Salesman": (
        "Find a short tour of 25 cities, in 2,000 steps. A run succeeds if its best tour is within "
        "2% of the shortest known.",
        "problem=cities&count=25&budget=2000&measure=percent&within=2",
    ),
}


def new_challenge(title: str) -> Challenge:
    """One of the `CHALLENGES`, with hidden seeds of its own."""
    goal, link = CHALLENGES[title]
    settings = _settings_in(f"{link}&experiment=many&methods=2&a_epochs=50")
    return Challenge(title, goal, link_query("compare", settings), secrets.randbelow(MAX_SEED))
