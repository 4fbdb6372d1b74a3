"""What the sampling page claims."""

import re

import numpy as np
import pytest
from scipy import stats

import sa_engine as sa
from sa_engine.runs.chain import new_halt
from sa_view.scenes.catalogue import view_for, work_for
from sa_view.scenes.view import HEAVY
from sa_view.settings.links import read_link
from sa_view.settings.sampling import QUENCH, SLOW_COOLING, crowd_preset


def settings_of(**link):
    return read_link("sampling", {id: str(value) for id, value in link.items()})[0]


def view(**link):
    return view_for("sampling", settings_of(**link))


@pytest.mark.parametrize(
    ("link", "finding"),
    [
        ({"temperature": 1, "chain_width": 0.7, "seed": 3}, "Not mixed"),
        ({"view": "rules", "temperature": 1}, "Off target"),
        ({"view": "rules", "drift": 0.001}, "Biased"),
        ({"view": "rules", "rule": "unreachable"}, "Not mixed"),
        ({"view": "rules", "drift": 0}, "Sound"),
        ({"view": "rules", "rule": "hastings"}, "Sound"),
        ({"view": "density"}, "Sound"),
    ],
)
def test_every_number_and_sentence_follows_the_verdict(link, finding):
    shown, sound = view(**link), finding == "Sound"
    verdict, size, _, mean = shown.figures
    assert verdict.value == finding and finding.lower() in shown.facts
    assert (size.value != "cannot tell") == ("±" in mean.value) == sound
    assert ("independent samples" in shown.scene.ending) == sound


def test_the_sweep_gives_each_width_the_pages_own_verdict():
    line = view(temperature=1, seed=3, sweep=1).more.charts[1].layers[0]
    assert np.isnan(line.y[line.x < 1]).all() and 2 < line.x[np.nanargmax(line.y)] < 8
    for width, size in zip(line.x[4:8], line.y[4:8], strict=True):
        verdict = view(temperature=1, seed=3, chain_width=width).figures[0]
        assert (verdict.value == "Sound") == np.isfinite(size)


def test_the_exact_mean_is_within_the_box_and_only_given_where_it_exists():
    def mean(g):
        return view(view="density", density="exp(-x^2/2)", g=g).figures[-1]

    assert "exact mean within the box is 1." in mean("x^2").remark
    assert mean("1/x").value == "does not exist"
    assert "variance is infinite" in mean("1/sqrt(abs(x))").remark
    assert mean("sinn(x)").value == "no value"


def cooled(pace, **link):
    settings = settings_of(view="crowd", **link)
    return view_for("sampling", settings.but(**crowd_preset(settings, pace)))


def test_cooling_slowly_keeps_up_and_a_quench_does_not():
    for seed in range(10):
        slow, quench = (cooled(pace, seed=seed, walkers=300) for pace in (SLOW_COOLING, QUENCH))
        assert (slow.figures[0].value, quench.figures[0].value) == ("Kept up", "Fell behind")
    ends = slow.table[-1]["temperature"], quench.table[-1]["temperature"]
    assert ends[0] == pytest.approx(ends[1], rel=0.1)


@pytest.mark.parametrize("name", ["rastrigin", "schwefel", "three_cosines", "wave_packet"])
def test_cooling_slowly_ends_far_nearer_equilibrium_on_other_landscapes(name):
    slow, quench = (
        row["crowd_mean_energy"] - row["exact_mean_energy"]
        for row in (
            cooled(p, landscape=name, walkers=100).table[-1] for p in (SLOW_COOLING, QUENCH)
        )
    )
    assert abs(slow) < quench / 3


def test_a_small_crowd_in_equilibrium_is_not_said_to_fall_behind():
    held = {"view": "crowd", "walkers": 10, "t0": 1, "decay": 1, "epochs": 2, "length": 1000}
    verdicts = [view(width=3, seed=seed, **held).figures[0].value for seed in range(60)]
    assert verdicts.count("Kept up") >= 59


def test_a_crowd_says_what_it_really_ran():
    flattened = view(view="crowd", landscape="sphere", dim=5, walkers=10, epochs=3)
    assert "5-D landscape in 2-D" in flattened.warnings[0]
    stopped = view(view="crowd", walkers=20, target=1000)
    assert "· 1 steps · final T 10 ·" in stopped.facts and len(stopped.table) == 1
    assert not stopped.scene.charts[0].marks[0].glide  # or it would pass through the hill
    assert re.search(r"\d to [\d,]+ steps", view(view="crowd", walkers=20, patience=2).facts)


@pytest.mark.parametrize(
    ("drift", "words"),
    [(0, "equally often. The flows balance"), (0.4, "66% of"), (-1, "16% of"), (3, "not balance")],
)
def test_the_ring_follows_lean(drift, words):
    assert words in view(view="rules", drift=drift, samples=500).more.ending


def test_steps_of_one_length_have_the_width_that_was_asked_for():
    recording = view(view="rules", rule="unreachable", chain_width=1.5, samples=500).recording
    assert set(np.abs(np.diff(recording.window(1).rows.x[:, 0])).round(9)) == {0, 1.5}


def test_the_hastings_ratio_is_the_one_in_the_decision():
    shown = view(view="rules", rule="hastings", landscape="camel", samples=2000)
    window = shown.recording.window(1000)
    for frames in (shown.scene.frames, shown.columns(shown.recording, window)):
        alpha = frames["hastings_ratio"] * np.exp(-frames["rise"] / frames["temperature"])
        np.testing.assert_allclose(np.minimum(1, alpha), frames["alpha"], atol=1e-9)
    width, jumps = (
        shown.recording.setup.proposal.width,
        window.rows.proposed[1:] - window.rows.x[:-1],
    )
    q = stats.norm(0.4 * width, width).pdf
    np.testing.assert_allclose(frames["hastings_ratio"][1:], (q(-jumps) / q(jumps)).prod(axis=1))
    assert "hastings_ratio" not in view(view="rules", samples=500).scene.frames


LONG = r"\sum_{k=1}^{600}\sin(k*x)^2/k^2"


@pytest.mark.parametrize(
    "link",
    [
        {"g": LONG},
        {"formula": LONG},
        {"view": "density", "density": LONG},
        {"view": "crowd", "formula": LONG, "walkers": 10},
    ],
)
def test_every_evaluation_is_priced_and_halting_stops_them(link, monkeypatch):
    settings, spent, energies = settings_of(samples=1000, **link), [], sa.Landscape.energies
    assert settings.suggested

    def counted(f, points, given_halt=None):
        cost = f.energies_cost(np.size(points) / f.dim)
        halt[0] |= sum(spent) + cost > allowed
        values = energies(f, points, given_halt)
        spent.append(cost)
        return values

    def work():
        spent.clear()
        for tasks in experiment.stages(halt):
            for task in tasks:
                task()

    monkeypatch.setattr(sa.Landscape, "energies", counted)
    halt, allowed = new_halt(), np.inf
    experiment = work_for("sampling", settings).experiment
    assert not spent and experiment.cost > HEAVY
    work()
    assert sum(spent) < experiment.cost
    allowed = 1000
    with pytest.raises(sa.InputError, match="stopped"):
        work()
    assert sum(spent) < 1e5


def test_a_held_walker_is_drawn_with_its_proposals_and_no_best_point():
    marks = view(samples=500).scene.charts[1].marks
    assert [type(mark).__name__ for mark in marks] == ["Reach", "Attempts", "Dot"]


def test_messages_use_the_labels_on_screen():
    with pytest.raises(sa.InputError, match="Lower Burn-in or raise Steps"):
        view(burn_in=400_000)
