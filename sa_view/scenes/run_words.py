"""What is said of any single run, whatever its problem."""

import numpy as np

from sa_engine.core.state import StopReason
from sa_engine.methods.schedule import COOLINGS, Schedule
from sa_engine.methods.timetable import Timetable, count_text
from sa_engine.runs.chain import Setup
from sa_engine.runs.diagnosis import Symptom, diagnose
from sa_engine.runs.recording import Recording
from sa_view.settings.values import Settings
from sa_view.words import number, power_of_ten

# For the coolings that have no T0 and decay to change.
_REMEDIES = {
    ("chances", Symptom.FROZE_EARLY): "Raise the two chances.",
    ("chances", Symptom.STILL_HOT): "Lower the Chance at the end.",
    ("formula", Symptom.FROZE_EARLY): "Start hotter, or let your formula fall more slowly.",
    ("formula", Symptom.STILL_HOT): "Let your formula fall further.",
}


def run_facts(settings: Settings, setup: Setup, steps: int) -> str:
    """The steps and temperature that a run reached, which a stop rule can cut short."""
    epochs = setup.schedule.all_epochs
    reached = epochs.temperatures[np.searchsorted(epochs.ends, steps)]
    cooled = f"final T {number(reached)}"
    if settings.cooling == "chances":  # the sidebar does not show what they come to
        cooled = f"T from {number(epochs.temperatures[0])} to {number(reached)}"
    facts = [f"{steps:,} steps", cooled if setup.schedule.planned else "reheating in cycles"]
    return " · ".join(filter(None, [*facts, settings.kind.move_name(setup.proposal)]))


def schedule_warnings(asked: Timetable, setup: Setup) -> tuple[str, ...]:
    played, warnings = setup.schedule, []
    if played.total_steps < asked.total_steps:
        warnings.append(
            f"This schedule has {count_text(asked.total_steps)} steps. The page plays up to its "
            f"limit of {played.total_steps:,}, which falls in epoch "
            f"{len(played.all_epochs.ends) - 1:,} of {len(asked.all_epochs.ends):,}. "
            "Lower the epochs or the growth."
        )
    if isinstance(asked, Schedule) and asked.cooling == "logarithmic" and asked.t0 > 0:
        last = asked.t0 * asked.decay ** (asked.epochs - 1)
        warnings.append(
            f"Geometric cooling by {asked.decay:g} reaches T = {number(last)} in these "
            f"{asked.epochs:,} epochs. Logarithmic cooling would need "
            f"{power_of_ten(asked.log10_steps_for_logarithmic())} steps to get there."
        )
    return tuple(warnings)


def why_it_stopped(asked: Timetable, recording: Recording) -> str:
    result = recording.result
    reason = result.stop_reason.explanation
    cut_by_page = recording.setup.schedule.max_steps != asked.max_steps
    if result.stop_reason == StopReason.MAX_STEPS and cut_by_page:
        reason = "it reached the page's step limit"
    words = f"It stopped after {result.steps:,} steps because {reason}."
    if result.undefined:
        words += f" {result.undefined:,} proposals were rejected where f is undefined."
    return words


def what_to_try(recording: Recording, solved: bool | None, cooling: str) -> str:
    """One thing: the remedy for what the run's numbers say went wrong, or else an experiment."""
    for symptom, (evidence, remedy) in diagnose(recording).items():
        return f"{symptom}: {evidence} {_REMEDIES.get((cooling, symptom), remedy)}"
    if solved is None:
        return "Press New run. If another seed ends in the same place, that is a good sign."
    if not recording.setup.schedule.planned:
        return "Try fewer Steps in all." if solved else "Try more Steps in all, or press New run."
    if solved and cooling in COOLINGS:
        return "Try T0 = 0. That is greedy descent, which never goes uphill."
    if solved:
        return "Try shorter epochs, to see how quickly it can be cooled."
    return "Try cooling more slowly, with longer epochs, or press New run for another seed."
