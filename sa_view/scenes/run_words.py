"""What is said of any single run, whatever its problem."""

import numpy as np

from sa_engine.core.state import StopReason
from sa_engine.methods.schedule import Schedule
from sa_engine.methods.timetable import Timetable, count_text
from sa_engine.runs.chain import Setup
from sa_engine.runs.diagnosis import diagnose
from sa_engine.runs.recording import Recording
from sa_view.settings.values import Settings
from sa_view.words import number, power_of_ten


def run_facts(settings: Settings, setup: Setup, steps: int) -> str:
    """The steps and temperature that a run reached, which a stop rule can cut short."""
    epochs = setup.schedule.all_epochs
    reached = epochs.temperatures[np.searchsorted(epochs.ends, steps)]
    facts = [f"{steps:,} steps", f"final T {number(reached)}"]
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


def what_to_try(recording: Recording, solved: bool | None) -> str:
    """One thing: the remedy for what the run's numbers say went wrong, or else an experiment."""
    for symptom, remedy in diagnose(recording).items():
        return f"{symptom}: {remedy}"
    if solved:
        return "Try T0 = 0. That is greedy descent, which never goes uphill."
    if solved is None:
        return "Press New run. If another seed ends in the same place, that is a good sign."
    return "Try cooling more slowly, with longer epochs, or press New run for another seed."
