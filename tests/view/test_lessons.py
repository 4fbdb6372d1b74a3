"""The lesson format, and every claim that the built-in lessons make, over many seeds."""

import math
from dataclasses import replace

import numpy as np
import pytest
from statistics_harness import matches, samples_target

import sa_engine as sa
from sa_view.lessons.library import BUILT_IN, available_lessons
from sa_view.lessons.reading import read_lesson
from sa_view.scenes.catalogue import view_for
from sa_view.scenes.sampling.sampler import sampler_setup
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
    assert list(lessons)[8:] == ["first", "mine", "later", "own-greedy"] and complaint.startswith(
        "broken.txt: Line 1"
    )
