"""A room's rules, its storage, and its challenge."""

import csv
import io
import random
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from statistics_harness import rate_matches

import sa_engine as sa
from sa_engine import InputError
from sa_engine.experiments.success import Rate
from sa_engine.runs.chain import new_halt
from sa_view.lessons.library import available_lessons
from sa_view.lessons.place import CHECKING, EXPERIMENTING, PREDICTING
from sa_view.rooms import limits
from sa_view.rooms.challenge import CHALLENGES, Tuning, new_challenge
from sa_view.rooms.database import database_path, erase_expired
from sa_view.rooms.lecturer import Lecturer
from sa_view.rooms.polls import Poll, poll_at
from sa_view.rooms.results import leaders, places, results_csv, scoring, verdict
from sa_view.rooms.room import Entry, find_room
from sa_view.rooms.student import clean_nickname, enter, join, vote
from sa_view.settings.links import read_link
from sa_view.settings.setups import setup_of

LECTURER = Lecturer("the lecturer's secret")
POLL = Poll("A lesson", "Which?", ("This", "That", "Neither"), (1,), ("No.", "Yes.", ""))
QUENCH, SLOW = Tuning(0.01, 0.5, 1), Tuning(10, 0.96, 1)


@pytest.fixture
def code():
    """A room with three students, whose browsers are named like them."""
    code = LECTURER.open_room().code
    for name in "abc":
        join(code, name, name.upper())
    return code


def ask(code, content):
    LECTURER.ask(code, content)
    return find_room(code).current_question()


def done(task):
    return task.run(new_halt(), lambda share: None)


def score_all(code):
    while task := scoring(find_room(code)):
        done(task)


def table_of(code):
    text = results_csv(find_room(code)).removeprefix("\ufeff")
    return list(csv.DictReader(io.StringIO(text)))


def test_nothing_is_written_until_a_room_is_opened(data_folder):
    assert find_room("BCDFGH") is None and LECTURER.rooms() == []
    erase_expired()
    for refused in (lambda: join("BCDFGH", "a", "A"), lambda: LECTURER.close("BCDFGH")):
        with pytest.raises(InputError):
            refused()
    assert not data_folder.exists()
    room = LECTURER.open_room()
    assert database_path().parent == data_folder and database_path().exists()
    assert LECTURER.open_room() == room == find_room(f" {room.code[:3].lower()} {room.code[3:]}")


def test_one_browser_has_one_vote_which_it_can_change_until_it_is_revealed(code):
    question = ask(code, POLL)
    join(code, "a", "A second name")
    for browser, choice in (("a", 0), ("b", 0), ("a", 2), ("a", 1)):
        vote(code, browser, question.id, choice)
    for browser, choice, cause in (("a", 3, "answers"), ("a", -1, "answers"), ("d", 0, "Join")):
        with pytest.raises(InputError, match=cause):
            vote(code, browser, question.id, choice)
    LECTURER.reveal(code, question.id)
    with pytest.raises(InputError, match="had ended"):
        vote(code, "a", question.id, 0)
    assert sorted(question.votes().values()) == [0, 1]

    LECTURER.reveal(code, question.id, False)
    vote(code, "c", question.id, 2)
    ask(code, POLL._replace(text="Another?"))
    with pytest.raises(InputError, match="moved on"):
        vote(code, "a", question.id, 0)
    assert sorted(ask(code, POLL).votes().values()) == [0, 1, 2]
    LECTURER.close(code)
    with pytest.raises(InputError, match="closed"):
        vote(code, "a", question.id, 0)


def test_votes_at_the_same_moment_are_all_counted(code):
    question = ask(code, POLL)

    def attend(number):
        join(code, f"browser {number}", f"Student {number}")
        vote(code, f"browser {number}", question.id, 0)
        vote(code, f"browser {number}", question.id, number % 3)

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(attend, range(150)))
    assert np.bincount(list(question.votes().values())).tolist() == [50, 50, 50]


def test_only_the_browser_that_opened_a_room_can_change_it(code):
    question, before = ask(code, POLL), find_room(code)
    vote(code, "a", question.id, 0)
    student, other = before.students()[0].id, Lecturer("a")
    own_room = other.open_room().code
    for change in (
        lambda: other.ask(code, None),
        lambda: other.reveal(code, question.id),
        lambda: other.remove(code, student),
        lambda: other.close(code),
        lambda: other.delete(code),
    ):
        with pytest.raises(InputError, match="did not open"):
            change()
    other.reveal(own_room, question.id)
    other.remove(own_room, student)
    assert find_room(code) == before and before.current_question() == question
    assert question.votes() == {student: 0} and len(before.students()) == 3
    with pytest.raises(InputError, match="cookie"):
        Lecturer("").open_room()


def test_every_lesson_asks_its_prediction_and_then_its_closing_question(code):
    for lesson in available_lessons()[0].values():
        prediction, closing_question = poll_at(lesson, PREDICTING), poll_at(lesson, CHECKING)
        assert ask(code, prediction) == ask(code, poll_at(lesson, EXPERIMENTING))
        assert ask(code, prediction).content == prediction and not prediction.right
        stored = ask(code, closing_question).content
        right = [answer.text for answer in lesson.answers if answer.right]
        assert stored == closing_question and [stored.options[i] for i in stored.right] == right


def test_nicknames_are_tidied_and_told_apart(code):
    assert clean_nickname("  Zoe\u0308 \t\u202eX\x00\n") == "Zoë X"
    assert clean_nickname("👩‍🔬") == "👩‍🔬"
    refused = {
        " ": "Type",
        "\u200d\u0301": "Type",
        "x" * 25: "24",
        "a": "taken",
        "Ａ\u200d": "taken",
    }
    for typed, cause in refused.items():
        with pytest.raises(InputError, match=cause):
            join(code, "d", typed)


def test_a_removed_nickname_takes_its_answers_with_it_and_cannot_return(code):
    poll = ask(code, POLL)
    vote(code, "a", poll.id, 0)
    challenge = ask(code, new_challenge("Rastrigin"))
    enter(code, "a", challenge.id, SLOW)
    LECTURER.remove(code, find_room(code).student("a").id)
    assert poll.votes() == {} and challenge.entries() == []
    with pytest.raises(InputError, match="Join"):
        enter(code, "a", challenge.id, SLOW)
    with pytest.raises(InputError, match="taken"):
        join(code, "a", "A")
    join(code, "a", "Polite")
    assert find_room(code).student("a").nickname == "Polite"
    assert [row["nickname"] for row in table_of(code)] == ["B", "C", "Polite"]


def test_a_nickname_stays_text_in_a_spreadsheet(code):
    for name in ("=1+1", "@SUM(A1)", 'a,"b"'):
        join(code, name, name)
    assert [row["nickname"] for row in table_of(code)][3:] == ["'=1+1", "'@SUM(A1)", 'a,"b"']


def test_limits_are_refused_by_name(code, monkeypatch):
    for name, value in {"MOST_ROOMS": 1, "MOST_STUDENTS": 3, "MOST_QUESTIONS": 1}.items():
        monkeypatch.setattr(limits, name, value)
    ask(code, POLL)
    refused = {
        "already holds 1": Lecturer("another").open_room,
        "holds 3 students": lambda: join(code, "d", "D"),
        "at most 1 q": lambda: ask(code, POLL._replace(text="Another?")),
        "20,000 characters": lambda: ask(code, POLL._replace(text="?" * 20_000)),
    }
    for cause, change in refused.items():
        with pytest.raises(InputError, match=cause):
            change()


def test_an_expired_room_is_gone_and_leaves_no_trace(code, data_folder, monkeypatch):
    def stored():
        return b"".join(path.read_bytes() for path in data_folder.iterdir())

    join(code, "a student's secret", "Memorable")
    vote(code, "a", ask(code, POLL).id, 1)
    assert b"Memorable" in stored() and b"'s secret" not in stored()
    end = time.time() + limits.DAYS_KEPT * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: end - 60)
    erase_expired()
    assert find_room(code)
    monkeypatch.setattr(time, "time", lambda: end)
    assert find_room(code) is None and LECTURER.rooms() == []
    erase_expired()
    assert not any(word in stored() for word in (b"Memorable", b"Neither", code.encode()))


@pytest.mark.parametrize("fault", ["newer version", "not a database", "File exists"])
def test_a_file_that_cannot_be_used_is_reported(fault, data_folder):
    if fault == "File exists":
        data_folder.write_text("a file, where the folder should be")
    else:
        data_folder.mkdir()
        database_path().write_text("some text " * 50 if fault == "not a database" else "")
    if fault == "newer version":
        with closing(sqlite3.connect(database_path())) as database:
            database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match=fault):
        LECTURER.open_room()


def test_a_stored_room_opens_whole_and_scores_as_it_did(data_folder):
    data_folder.mkdir()
    with closing(sqlite3.connect(database_path())) as database:
        stored = Path(__file__).parents[1] / "stored" / "rooms-1.sql"
        database.executescript(stored.read_text(encoding="utf-8"))
    room = LECTURER.current_room()
    assert (
        room.code == "BCDFGH" and room.student("b").nickname == "Zoë" and room.student("c").removed
    )
    assert [question.revealed for question in room.questions()] == [True, False]
    scored, unscored = room.current_question().entries()
    assert unscored.rate is None and unscored.tuning == scored.tuning
    score_all(room.code)
    assert [entry.rate for entry in room.current_question().entries()] == [scored.rate] * 2
    rows = [
        (row["nickname"], row["answer"], row["right"], row["t0"]) for row in table_of(room.code)
    ]
    assert rows == [
        ("A", "That", "1", ""),
        ("A", "", "", "10.0"),
        ("Zoë", "This", "0", ""),
        ("Zoë", "", "", "10.0"),
    ]


def test_a_schedule_is_read_as_phones_type_it():
    assert Tuning.read({"t0": " 2,5", "decay": ",95", "growth": "1,025"}) == (2.5, 0.95, 1.025)
    refused = {"1,500": "1500 or 1.5", "": "needs a number", "-1": "at least 0", "1,2,3": "number"}
    for text, cause in refused.items():
        with pytest.raises(InputError, match=f"T0.*{cause}"):
            Tuning.read({"t0": text, "decay": "0.9", "growth": "1"})
    assert Tuning.read({"t0": "1,5000", "decay": "1", "growth": "1"}).t0 == 1.5


@pytest.mark.parametrize("title", CHALLENGES)
def test_any_schedule_spends_exactly_the_budget_and_its_link_gives_that_schedule(title):
    challenge, rng = new_challenge(title), random.Random(1)
    for _ in range(25):
        t0, decay = rng.choice([0, 1e-300, 3, 1e305]), rng.choice([5e-324, 0.5, 0.99, 1])
        tuning = Tuning(t0, decay, rng.choice([5e-324, 0.01, 0.8, 1, 1.3, 1000]))
        experiment = challenge.experiment(tuning, 2, 1)
        (setup,) = experiment.setups.values()
        assert setup.schedule.total_steps == challenge.settings.budget
        query = dict(parse_qsl(challenge.link_to_watch(tuning).partition("?")[2]))
        settings, notices = read_link(challenge.settings.kind.page, query)
        assert not notices and setup_of(settings).schedule == setup.schedule
        assert experiment.run().standings[""].runs.steps.tolist() == [challenge.settings.budget] * 2


@pytest.mark.parametrize("title", CHALLENGES)
def test_a_challenge_rewards_tuning(title):
    challenge = new_challenge(title)
    good = {"Rastrigin": SLOW, "Salesman": Tuning(5, 0.97, 1)}[title]
    best, *poor = (done(challenge.practice(t)) for t in (good, QUENCH, Tuning(), Tuning(999, 1, 1)))
    assert best.rate.value < 0.9 and all(best.rate.clearly_above(other.rate) for other in poor)
    assert best.last_temperature == pytest.approx(good.t0 * good.decay**49)


def test_entries_are_scored_on_hidden_seeds_at_the_engines_own_rate(code):
    challenge = new_challenge("Rastrigin")
    assert challenge.seed != new_challenge("Rastrigin").seed
    question = ask(code, challenge._replace(seed=7))
    for browser, tuning in (("a", SLOW), ("b", SLOW), ("c", SLOW)):
        enter(code, browser, question.id, tuning)
    under_way = scoring(find_room(code))
    assert under_way.cost == challenge.experiment(SLOW, 1000, 7).cost  # once for all three
    enter(code, "a", question.id, QUENCH)
    done(under_way)
    assert [entry.rate is None for entry in question.entries()] == [False, False, True]
    score_all(code)
    entries = question.entries()
    assert [entry.nickname for entry in entries] == ["B", "C", "A"] and places(entries) == [1, 1, 3]
    assert verdict(entries) == "2 entries share first place."
    assert [entry.nickname for entry in leaders(entries)] == ["B", "A"]

    schedule = sa.Schedule(t0=10, decay=0.96, length=60, growth=1, epochs=50)
    problem, steps = sa.landscape("rastrigin"), sa.Gaussian(0.3)
    passed = sa.run_many(problem, schedule, proposal=steps, runs=1000, seed=3).best_energy <= 0.5
    assert rate_matches(passed, entries[0].rate.value, 1000)
    assert not rate_matches(passed, entries[2].rate.value, 1000)
    assert float(table_of(code)[1]["success"]) == entries[0].rate.value
    LECTURER.reveal(code, question.id)
    with pytest.raises(InputError, match="had ended"):
        enter(code, "a", question.id, SLOW)


@pytest.mark.parametrize("students", [2, 10, 200])
def test_a_winner_is_seldom_named_by_luck_and_a_clear_one_is_named(students):
    rng = np.random.default_rng(students)

    def share_named(chances):
        named = []
        for _ in range(400):
            scores = sorted(rng.binomial(1000, chances).tolist(), reverse=True)[:3]
            entries = [Entry(0, "X", SLOW, Rate(score, 1000)) for score in scores]
            named.append("wins" in verdict(entries))
        return np.mean(named)

    assert share_named([0.6] * students) < 0.05 + 3 * np.sqrt(0.05 * 0.95 / 400)
    assert share_named([0.75] + [0.6] * (students - 1)) > 0.95


def test_the_leaders_race_under_their_nicknames_with_their_own_schedules():
    challenge = new_challenge("Rastrigin")
    racers = [("<b>x</b>", SLOW), ("y: z", QUENCH), ("w", SLOW), ("v", Tuning())]
    view = challenge.race(racers, 1).run()
    titles = [chart.title for chart in view.scene.charts[:4]]
    assert titles == ["A: <b>x</b>", "B: y: z", "C: w", "D: v"]
    (setup,) = challenge.experiment(QUENCH, 1, 1).setups.values()
    alone = sa.run(setup.problem, setup.schedule, proposal=setup.proposal, seed=1)
    assert view.table[1]["best_energy"] == alone.best_energy[-1]
