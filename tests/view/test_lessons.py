"""The lesson format, and every claim that the built-in lessons make, over many seeds."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from statistics_harness import matches, rate_matches, samples_target

import sa_engine as sa
from sa_engine.fits.examples import EXAMPLES
from sa_view.lessons.library import BUILT_IN, available_lessons
from sa_view.lessons.reading import read_lesson
from sa_view.lessons.terms import chart_labels, terms_in
from sa_view.scenes.catalogue import view_for
from sa_view.scenes.sampling.sampler import sampler_setup
from sa_view.scenes.view import PackedView
from sa_view.settings.setups import setup_of

TEXT = (BUILT_IN / "2-decision.lesson").read_text(encoding="utf-8")


def settings_of(lesson, part=0, **changes):
    """With a seed other than the one that students see."""
    return available_lessons()[0][lesson].demonstrations[part].settings.but(seed=2027, **changes)


def rates(lesson, part, runs=500, **changes):
    return view_for("compare", settings_of(lesson, part, runs=runs, **changes)).table


def runs_of(setup, count, **options):
    return sa.run_many(
        setup.problem, setup.schedule, proposal=setup.proposal, runs=count, seed=5, **options
    )


def long_chain(lesson, part=0, **changes):
    setup = sampler_setup(settings_of(lesson, part, **changes))
    schedule = sa.FixedTemperature(1_000_000, setup.schedule.t0)
    return setup.problem, sa.run(setup.problem, schedule, proposal=setup.proposal, seed=5)


def test_greedy_descent_gets_stuck_even_with_ten_times_the_steps():
    annealing, greedy = rates("greedy", 1)
    assert annealing["success_low"] > 0.9 and greedy["success_high"] < 0.1
    assert rates("greedy", 1, 60, budget=116_140)[1]["success_high"] < 0.5


def test_uphill_by_four_is_taken_two_times_in_three_at_ten_and_rarely_at_one():
    for t0, chance in ((10, 0.67), (1, 0.018)):
        setup = setup_of(settings_of("decision", t0=t0, epochs=100_000))
        trace = sa.run(setup.problem, setup.schedule, proposal=setup.proposal, seed=5)
        about_four = np.abs(trace.proposed_energy[1:] - trace.energy[:-1] - 4) < 0.1
        assert matches(trace.accepted[1:][about_four], chance)


def test_the_deeper_wells_share_and_the_cold_walker_that_cannot_cross():
    for temperature, share in ((10, 0.583), (1, 0.976)):
        f, trace = long_chain("temperature", temperature=temperature)
        assert matches(trace.x[:, 0] < 0, share)
    assert round(f(2.114559) - f.minimum, 1) == 3.7
    cold = sa.run_many(
        f, sa.FixedTemperature(10_000, 1), proposal=sa.Gaussian(0.25), start=[2], runs=200, seed=5
    )
    assert (cold.x > 0).mean() > 0.8


def test_a_quench_strands_walkers_and_the_logarithmic_schedule_is_too_slow():
    quench, slow = (
        (runs_of(setup_of(settings_of("cooling", part)), 2000).x > 0).mean() for part in (0, 1)
    )
    assert 1 / 3 + 0.04 < quench < 0.6 and slow < 1 / 6 - 0.02
    setup = setup_of(settings_of("cooling", 2))
    assert setup.schedule.t0 >= setup.problem(0) - setup.problem(2.114559)
    assert setup.schedule.total_steps == 15_000 and setup.schedule.final_temperature > 1
    assert setup.schedule.t0 / math.log1p(1e15) > 0.3


def test_growth_hurts_from_a_hundred_and_helps_from_a_million():
    growing, equal = rates("growth", 0, 1500)
    assert growing["success_high"] < 0.4 and equal["success_low"] > 0.75
    growing, equal = rates("growth", 1)
    assert growing["success_low"] > equal["success_high"]


def test_the_middle_width_mixes_ten_times_better():
    narrow, middle, wide = (long_chain("width", part)[1] for part in range(3))
    assert narrow.accepted.mean() > 0.95 and wide.accepted.mean() < 0.03
    assert matches(middle.accepted, 0.4423)
    slow, quick, stuck = (
        sa.autocorrelation_time(trace.x[:, 0]) for trace in (narrow, middle, wide)
    )
    assert min(slow, stuck) > 10 * quick


def test_only_the_corrected_proposal_gets_the_histogram_right():
    for part, right in enumerate([False, True, False]):
        f, trace = long_chain("mcmc", part)
        assert samples_target(f, 4, trace.x) == right
    f, level = long_chain("mcmc", drift=0)
    assert samples_target(f, 4, level.x)
    setup = sampler_setup(settings_of("mcmc", 0))
    setup = replace(setup, schedule=sa.FixedTemperature(20_000, 4))
    assert sa.r_hat(runs_of(setup, 8, snapshots=np.arange(500, 20_000)).snapshots.x[..., 0]) < 1.01


def test_simple_rivals_win_where_the_lesson_says_and_lose_in_ten_dimensions():
    annealing, greedy, blind = rates("wrong-tool", 0)
    assert blind["success_low"] > max(annealing["success_high"], greedy["success_high"])
    annealing, greedy, _ = rates("wrong-tool", 1)
    assert greedy["success_low"] > annealing["success_high"]
    annealing, greedy, blind = rates("wrong-tool", 2, 100)
    assert greedy["success_high"] < 0.1
    assert annealing["success_low"] > 0.9 and blind["best_q25"] > 3


def test_a_quench_orders_two_magnets_in_three_and_warming_frees_the_stripes():
    quench, slow = (setup_of(settings_of("metal", part)) for part in (0, 1))
    lattice, runs = quench.problem, runs_of(quench, 200)
    ordered = runs.energy == lattice.minimum
    assert rate_matches(ordered, 2 / 3) and not rate_matches(ordered, 0.9)
    assert (np.abs(runs.x[ordered].mean(axis=1)) == 1).all()
    # A few have diagonal stripes. Two straight walls break 2 * 32 bonds, at 2 each.
    straight = runs.energy == lattice.minimum + 128
    assert straight.sum() > 0.7 * (~ordered).sum()
    stripes = runs.x[straight][0]
    assert runs_of(quench, 3, start=stripes).accepted.sum() == 0
    assert rate_matches(runs_of(slow, 40, start=stripes).energy == lattice.minimum, 0.95)
    annealing, greedy = rates("metal", 2, 200)
    assert annealing["success_low"] > 0.9 and greedy["success_low"] < 2 / 3 < greedy["success_high"]


def test_a_magnet_freezes_near_onsagers_temperature_and_orders_best_just_below():
    settings = settings_of("freezing")
    temperatures = np.geomspace(settings.freezing_hot, settings.freezing_cold, 24)
    curves = sa.freezing(setup_of(settings).problem, temperatures, steps=300_000, seed=5)
    steepest = np.argmax(np.gradient(curves.energy, temperatures))
    assert temperatures[[steepest, curves.specific_heat.argmax()]] == pytest.approx(2.3, abs=0.12)
    fast = runs_of(setup_of(settings_of("freezing", 1)), 50)
    assert fast.energy.mean() > 0.9 * curves.energy[-1]  # energies are negative
    hot, just_below, cold = rates("freezing", 2, 200)
    assert hot["success"] == 0 and just_below["success_low"] > 0.9
    assert cold["success_low"] < 2 / 3 < cold["success_high"]


def test_twice_the_noise_doubles_an_interval_that_a_cold_walker_misses():
    usual, noisier = (setup_of(settings_of("fit", noise=noise)) for noise in (2, 4))
    for seed in range(5):
        narrow, wide = (sa.posterior(setup.problem, seed=seed) for setup in (usual, noisier))
        assert 1.7 < np.ptp(wide.intervals()["b"]) / np.ptp(narrow.intervals()["b"]) < 2.4
        assert wide.best == pytest.approx(narrow.best, rel=1e-3)
    spread = narrow.samples[:, 1].std()
    assert runs_of(usual, 20).x[:, 1].std() < spread / 100
    held = runs_of(setup_of(settings_of("fit", 1)), 200, start=narrow.best)
    assert held.x[:, 1].std() == pytest.approx(spread, rel=0.25)


def test_the_drinks_intervals_hold_its_true_rate_95_times_in_100():
    drink, rng = EXAMPLES["cooling"], np.random.default_rng(1)
    assert (drink.truth["b"], drink.noise) == (0.06, 2)
    curve, held = setup_of(settings_of("fit")).problem.predict(drink.truth), []
    for _ in range(60):
        readings = rng.normal(curve, drink.noise)
        fit = sa.fit(drink.model, drink.x, readings, drink.bounds, noise=drink.noise)
        low, high = sa.posterior(fit).intervals()["b"]
        held.append(low < 0.06 < high)
    assert rate_matches(held, 0.95) and not rate_matches(held, 0.68)


# Numbers, the letters of methods and states, and words that need no definition.
PLAIN = r"[\d.]+|[A-F]|minutes|measurements|now|this run|Mean of x|x over time|.* made up"


@pytest.mark.parametrize("lesson", available_lessons()[0])
def test_every_label_on_a_lessons_charts_has_a_term_that_defines_it(lesson):
    small = {"runs": 2, "walkers": 50, "samples": 2000, "freezing_steps": 2000}
    for shown in available_lessons()[0][lesson].demonstrations:
        labels = chart_labels(PackedView(view_for(shown.page, shown.settings.but(**small))))
        assert len(labels) > 5
        assert not [it for it in labels if not terms_in(it) and not re.fullmatch(PLAIN, it)]


@pytest.mark.parametrize(
    "saved",
    [
        TEXT.replace("\n", "\r\n").encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.replace("title:", "\n\nTITLE :").replace("\n  ", "\n\t").encode(),
    ],
    ids=["Windows", "UTF-16", "loose"],
)
def test_a_lesson_reads_the_same_however_it_was_saved(saved):
    clean, lesson = read_lesson(TEXT.encode()), read_lesson(saved)
    assert replace(lesson, demonstrations=[]) == replace(clean, demonstrations=[])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("format: 1", "format: 2", "reads format 1"),
        ("explain:", "explian:", "Did you mean “explain:”"),
        ("controls: t0", "controls: heat", "no setting “heat”"),
        ("t0=10", "t0=-4", "T0 must be"),
        ("show: /?", "show: /nowhere?", "no page"),
        ("landscape=double_well", "formula=sinn(x)", "sinn"),
        ("guess: Never: it is worse", "because: why", "straight after"),
        ("check:", "title:", "twice"),
    ],
)
def test_an_error_names_its_line(old, new, words):
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    with pytest.raises(sa.InputError, match=f"^Line {line}: .*{words}"):
        read_lesson(TEXT.replace(old, new, 1).encode())


def test_a_damaged_file_only_ever_gets_a_message():
    rng, refused = np.random.default_rng(1), 0
    for _ in range(200):
        damaged = np.frombuffer(TEXT.encode(), np.uint8)[: rng.integers(1, 2 * len(TEXT))].copy()
        damaged[rng.integers(len(damaged), size=5)] = rng.integers(128, size=5)
        try:
            assert read_lesson(damaged.tobytes()).answers
        except sa.InputError:
            refused += 1
    assert 50 < refused < 200


def test_a_folder_of_lessons_joins_the_list(tmp_path, monkeypatch):
    (tmp_path / "01-first.lesson").write_text(TEXT, encoding="utf-8")
    (tmp_path / "10-later.lesson").write_text(TEXT, encoding="utf-8")
    (tmp_path / "2-mine.lesson").write_text(TEXT, encoding="utf-8")
    (tmp_path / "greedy.LESSON").write_text(TEXT, encoding="utf-8")
    (tmp_path / "broken.txt").write_text("hello")
    monkeypatch.setenv("ANNEAL_LAB_LESSONS", str(tmp_path))
    lessons, (complaint,) = available_lessons()
    assert list(lessons)[-4:] == ["first", "mine", "later", "own-greedy"] and complaint.startswith(
        "broken.txt: Line 1"
    )
