"""What went wrong with a run, judged from its own numbers. These are rules of thumb."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from sa_engine.core.percent import percent
from sa_engine.landscapes.box import BoxProblem
from sa_engine.landscapes.learned import Learned
from sa_engine.methods.schedule import COOLINGS
from sa_engine.runs.recording import Recording


class Symptom(StrEnum):
    FROZE_EARLY = "Froze too early"
    STILL_HOT = "Still hot at the end"
    TOO_NARROW = "Steps too narrow"
    TOO_WIDE = "Steps too wide"


class Finding(NamedTuple):
    evidence: str
    remedy: str


def _quantile(values: np.ndarray, share: float) -> float:
    """From a few hundred of the values, which is plenty for a rule of thumb."""
    ordered = np.sort(values[:: 1 + len(values) // 500])
    return float(ordered[int(share * (len(ordered) - 1))])


def diagnose(recording: Recording) -> dict[Symptom, Finding]:
    """Each symptom found, with the evidence and what to try."""
    frames, result = recording.frames, recording.result
    rows, totals = frames.rows, frames.rows.states
    if result.steps < 200 or result.stop_reason == "target" or not recording.setup.schedule.planned:
        return {}
    # Where epochs grow, the first twentieth of the steps can already be past most of the cooling.
    first_epochs = frames.step[np.searchsorted(frames.time, 0.05 * frames.time[-1])]
    early = totals[np.searchsorted(frames.step, min(max(first_epochs, 200), 0.05 * result.steps))]
    late_from = min(int(np.searchsorted(frames.step, 0.9 * result.steps)), len(totals) - 2)

    def late(name: str) -> int:
        return int(totals[name][-1] - totals[name][late_from])

    late_rate = late("accepted") / late("step")
    late_uphill_rate = late("uphill_accepted") / max(1, late("uphill"))
    found = {}

    problem = recording.setup.problem
    if isinstance(problem, BoxProblem) and not isinstance(recording.setup.proposal, Learned):
        covered = float(np.max(np.ptp(rows.x.T.copy(), axis=1) / problem.sides))
        widths = recording.setup.proposal.widths(np.array(problem.bounds))
        reach = float(np.max(widths / problem.sides) * _quantile(totals["reach"], 0.5))
        if result.outside > 0.4 * result.steps and reach > 0.1:  # not just a well by the wall
            found[Symptom.TOO_WIDE] = Finding(
                f"{percent(result.outside / result.steps)} of proposals fell outside the box.",
                "Narrow the steps.",
            )
        elif result.accepted > 0.7 * result.steps and covered < 0.25:
            found[Symptom.TOO_NARROW] = Finding(
                f"{percent(result.accepted / result.steps)} were accepted, yet the walker saw only "
                f"{percent(covered)} of the box's width.",
                "Widen the steps.",
            )
        elif late_uphill_rate < 0.02 and covered < 0.02 and result.accepted > 0.3 * result.steps:
            found[Symptom.TOO_NARROW] = Finding(
                "The walker was still creeping downhill.", "Widen the steps."
            )
    if found:
        return found

    if early["uphill"] and early["uphill_accepted"] < 0.02 * early["uphill"]:
        found[Symptom.FROZE_EARLY] = Finding(
            f"even at first it took only {percent(early['uphill_accepted'] / early['uphill'])} "
            "of uphill moves, so it is close to greedy descent.",
            "Raise T0, or cool more slowly.",
        )
    elif result.accepted and totals["accepted"][len(totals) // 3] > 0.995 * result.accepted:
        found[Symptom.FROZE_EARLY] = Finding(
            "it hardly moved after the first third.", "Cool more slowly."
        )

    excess = float(_quantile(rows.energy[late_from:], 0.5) / 2 - result.best_energy / 2)
    whole_fall = _quantile(rows.energy, 0.9) / 2 - result.best_energy / 2
    cooling = COOLINGS[getattr(recording.setup.schedule, "cooling", "constant")]
    lively = min(late_uphill_rate, late_rate) > 0.05 and excess > 0.1 * whole_fall
    # Steps that adapt keep a trapped walker lively too, but far higher than its heat explains.
    far_above = excess / 100 > rows.temperature[late_from] * problem.freedom()
    held = cooling is COOLINGS["constant"] or recording.setup.schedule.holds_temperature
    if lively and not (held or far_above):
        remedy = "Lower the decay or T0, or add epochs." if "decay" in cooling.uses else "Lower T0."
        found[Symptom.STILL_HOT] = Finding(
            f"it was still taking {percent(late_uphill_rate)} of uphill moves.", remedy
        )
    return found
