"""What the words on a lesson's charts mean. Any lesson gets those that its own charts use."""

import json
import re
import struct
from typing import Any, NamedTuple

from sa_view.scenes.view import PackedView


class Term(NamedTuple):
    name: str
    pattern: str  # how charts write it
    meaning: str


# fmt: off
TERMS = (
    Term("Energy", r"energy|energies",
         "The number that the search tries to make small. On a landscape it is the height, f."),
    Term("Landscape", r"landscape|^(f|x\d?|y)$",
         "The energy f at each place x, drawn as the height of the ground."),
    Term("Step", r"steps?", "One proposed move, whether or not it is taken."),
    Term("Gaussian steps", r"gaussian",
         "Moves whose lengths follow a bell curve. The number is its standard deviation."),
    Term("Walker", r"walkers?|current",
         "Where the search is now. At each step it proposes a move, and takes it or stays."),
    Term("Best", r"best",
         "The lowest energy that a run has seen so far. The walker may have left that place."),
    Term("Minimum", r"minimum|minima|optimum",
         "The lowest point of all. A dip that is not the lowest is a local minimum."),
    Term("Temperature T", r"temperatures?|hot|cold|cooling to|T [=≈]|final T|^T$",
         "How readily the walker climbs. A rise of about T is often taken, and one of 5 T seldom."),
    Term("Epoch", r"epochs?", "A stretch of steps at one temperature."),
    Term("L growth", r"L growth", "How many times longer each epoch is than the one before."),
    Term("Accepted, rejected", r"accepted|rejected|taken|refused",
         "Whether a proposed move was taken. After a rejected one, the walker stays where it was."),
    Term("Acceptance rate", r"acceptance rate|overall|uphill only",
         "The share of proposed moves that are taken: in each epoch, overall since the start, or "
         "of the uphill moves only."),
    Term("Rise, α and u", r"rise|α|acceptance rule",
         "A move that raises the energy by some rise has the chance α = exp(−rise / T). It is "
         "taken if u, a random number between 0 and 1, is below α."),
    Term("Reach", r"reach", "How far a proposed move typically goes."),
    Term("Log scale", r"log scale", "Equal distances along the axis are equal factors, as from 1 "
         "to 10 and from 10 to 100."),
    Term("Annealing", r"annealing", "A search that starts hot, and cools."),
    Term("Greedy descent", r"greedy", "A search that never goes uphill."),
    Term("Random search", r"random search", "Trying points at random, and keeping the best."),
    Term("Evaluation", r"evaluations?",
         "Working out the energy once. Counting these compares methods by the work that they do."),
    Term("Budget", r"budget", "How many evaluations each method is allowed."),
    Term("Success rate", r"success\w*|succeed|fail",
         "The share of runs that came near enough to the minimum. Each run has its own seed."),
    Term("95% interval", r"95% intervals?",
         "The true values that fit these runs. Such intervals hold the truth 95 times in 100."),
    Term("Median, middle half", r"median|middle half",
         "Half of the runs do better than the median. The middle half leaves out the best quarter "
         "and the worst."),
    Term("Chain, sample", r"chains?|samples?|draws",
         "A chain is one walker's path. Each step on it is a sample, even if the walker stayed."),
    Term("Exact, target", r"exact|target",
         "The shares of time that a correct walker settles to: in proportion to exp(−energy / T). "
         "They are calculated, and not sampled."),
    Term("Density", r"density|histogram|spends its time|share of time",
         "How thickly the samples lie at each place. The bars that count them are a histogram."),
    Term("Gap to target", r"gap to (the )?target",
         "How far the samples so far are from the exact shares. 0 is a perfect match."),
    Term("Independent draws", r"independent",
         "Samples that owe nothing to one another. A chain's do, so it usually needs more."),
    Term("Verdict", r"verdict",
         "Whether the samples can be trusted. Chains are sound if they agree with each other and "
         "the target, not mixed if they disagree, and off target if they agree on something else."),
    Term("Burn-in", r"burn-in|counted from here",
         "The first steps, which are not counted because they still depend on the start."),
    Term("Autocorrelation, lag", r"autocorrelation|lag",
         "How alike two samples are that lie a number of steps (the lag) apart. 1 is the same, "
         "and 0 is unrelated."),
    Term("Effective sample size", r"effective samples?",
         "How many independent draws the chain's samples are worth."),
    Term("R-hat", r"r-hat",
         "Compares chains from different starts. Near 1 they agree, and above 1.01 they do not "
         "yet."),
    Term("Standard error", r"standard error",
         "How far an estimate typically strays from the truth by chance."),
    Term("Crowd", r"crowd", "Many walkers, each on its own run, all cooling together."),
    Term("Equilibrium", r"equilibrium|falls out",
         "How the crowd would be spread if T were held for ever. A crowd that cools too fast "
         "falls out of it."),
    Term("Well", r"wells?", "A dip in the landscape, with all the ground that drains into it."),
    Term("Transition matrix P(i, j)", r"transition|P\(i|from i|to j",
         "The chance that a walker in state i is in state j one step later."),
    Term("Flow", r"flows?|(anti)?clockwise",
         "The share of all steps that go from state i to state j: the share of time π(i) in i, "
         "times P(i, j). Detailed balance means that each flow equals its reverse."),
    Term("Spin", r"spins?", "One atom's tiny magnet, which points up or down."),
    Term("Ferromagnet", r"ferromagnet",
         "A lattice of spins whose energy is lowest when all point the same way, as in iron."),
    Term("Spin glass", r"spin glass",
         "A lattice in which half the bonds want opposite spins, so that no state satisfies all."),
    Term("Bond", r"bonds?",
         "The link between two neighbouring spins. One that is unsatisfied adds energy. In a "
         "ferromagnet that is when the two differ."),
    Term("Magnetisation", r"magnetisation",
         "The mean of the spins, with up as 1 and down as −1. It is near 0 when they are mixed."),
    Term("Specific heat", r"specific heat",
         "How steeply the mean energy falls as T falls. It is also the energy's variance over T²."),
    Term("Onsager's curve", r"onsager's",
         "The exact result for a ferromagnet with no edges, which Lars Onsager found in 1944."),
    Term("Too short to judge", r"too short",
         "At these temperatures the runs did not settle in time, so their means are unreliable."),
    Term("Parameter", r"parameters?|range|^(?-i:[a-c])$",
         "A number in the model that the fit chooses, within a range."),
    Term("Fit", r"^the fit$", "The model's curve, with parameters that bring it near the data."),
    Term("Residual", r"residuals?|fit leaves|y − fit",
         "A measurement, less the curve's value there."),
    Term("Sum of squares", r"sum of squares",
         "All the residuals, squared and added up. It is the energy of a fit."),
    Term("Learned steps", r"learned", "Moves whose size and direction adapt to the landscape."),
    Term("95% band", r"95%( band)?$",
         "Where the true curve, or a parameter, probably lies. New readings scatter more widely."),
    Term("Posterior", r"posterior",
         "How likely each set of parameters is, given the measurements. The samples follow it."),
    Term("Tour", r"tours?", "A round trip through every city. Its energy is its length."),
)
# fmt: on

_LABEL_KEYS = ("title", "name", "label", "text", "facts")  # in a packed scene's header


def chart_labels(ready: PackedView) -> set[str]:
    """The titles, legends and readouts of a view. A cached run has them only in packed form."""
    labels = {text for figure in ready.view.figures for text in (figure.label, figure.remark)}

    def collect(node: dict[str, Any]) -> None:
        labels.update(node[key] for key in _LABEL_KEYS if isinstance(node.get(key), str))

    for scene in filter(None, (ready.scene, ready.more)):
        (length,) = struct.unpack_from("<I", scene.data)
        json.loads(scene.data[8 : 8 + length], object_hook=collect)
    if report := ready.view.report:
        labels.update(report.table[0], report.paragraphs)
    if ready.view.scene.decision is not None:
        labels.add("The acceptance rule")  # whose words the player supplies
    return labels - {""}


def terms_in(text: str) -> list[Term]:
    flags = re.IGNORECASE | re.MULTILINE
    return [term for term in TERMS if re.search(rf"(?<!\w)({term.pattern})(?!\w)", text, flags)]


def terms_of(ready: PackedView) -> list[Term]:
    """The terms that this view's charts use."""
    return terms_in("\n".join(chart_labels(ready)))
