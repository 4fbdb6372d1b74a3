"""Links to lessons, and the links inside them."""

from pathlib import Path
from urllib.parse import parse_qsl, quote

import numpy as np
import pytest

import sa_engine as sa
from sa_engine.core.halt import new_halt
from sa_view.lessons.library import BUILT_IN, available_lessons
from sa_view.lessons.loaded import LoadedLessons, fits_in_link
from sa_view.lessons.place import Place, read_place
from sa_view.lessons.reading import read_lesson, reading_task
from sa_view.lessons.thumbnails import thumbnail_task
from sa_view.lessons.varying import controls_in_link, read_controls, varied
from sa_view.scenes.catalogue import view_for, view_key
from sa_view.scenes.preview import preview_work
from sa_view.scenes.view import HEAVY
from sa_view.settings.catalogue import SETTINGS

SHORT = """format: 1
title: t
predict: p
guess: g
explain: e
check: c
right: r
wrong: w
"""


def lesson_with(lines):
    return read_lesson((SHORT + lines).encode())


@pytest.mark.parametrize(
    ("link", "changes"),
    [
        ("/salesman?count=12", {"count": 80}),
        ("/?landscape=ackley", {"landscape": "rastrigin"}),
        ("/?landscape=ackley&t0=3", {"landscape": "sphere", "t0": 3.0}),
        ("/?landscape=ackley&t0=3", {"dim": 5, "decay": 0.5}),
        ("/?max_steps=100", {"max_steps": None}),
        ("/problems?problem=spins", {"lattice": 8}),
    ],
)
def test_a_lessons_link_gives_the_run_on_screen(link, changes):
    lesson = lesson_with(f"show: {link}\ncontrols: {', '.join(changes)}")
    (shown,) = lesson.demonstrations
    on_screen = varied(shown, changes)
    entries, notices = read_controls(shown, controls_in_link(shown, lesson.controls, on_screen))
    linked = view_key(shown.page, entries.settings(on_screen.problem))
    assert linked == view_key(shown.page, on_screen) != view_key(shown.page, shown.settings)
    assert not notices


@pytest.mark.parametrize(
    ("query", "changes"),
    [
        ("lesson=greedy&stage=1&part=1&guess=2&seed=4&present=0", {"seed": 4}),
        ("lesson=cooling&stage=1&part=1&guess=2&length=50&present=1", {"length": 50}),
        ("lesson=width&stage=1&part=1&guess=2&chain_width=7&present=0", {"chain_width": 7}),
        ("lesson=growth&stage=1&part=1&guess=2&a_growth=0.9&present=0", {"a_growth": 0.9}),
    ],
)
def test_links_from_the_first_release_open_the_same_place_and_run(query, changes):
    link = dict(parse_qsl(query))
    lesson = available_lessons()[0][link["lesson"]]
    assert read_place(link["lesson"], lesson, link) == (Place(link["lesson"], 1, 1, 2), [])
    shown = lesson.demonstrations[1]
    settings = read_controls(shown, link)[0].settings("landscape")
    assert view_key(shown.page, settings) == view_key(shown.page, shown.settings.but(**changes))


def test_no_setting_shares_a_name_with_the_rest_of_a_lessons_link():
    assert not SETTINGS.keys() & {*vars(Place("")), "text", "loaded", "step", "verdict"}


def test_a_loaded_lesson_reaches_students_whether_or_not_it_fits_in_its_link():
    noise = np.random.default_rng(1).bytes(4000).hex()
    for extra, fits in (("", True), (f"\n# {noise}", False)):
        content = (BUILT_IN / "4-cooling.lesson").read_bytes() + extra.encode()
        teacher, student = LoadedLessons(read_lesson), LoadedLessons(read_lesson)
        id = teacher.add("cooling", content, taken={"cooling"})
        assert id == "own-cooling" and fits_in_link(teacher[id]) == fits
        assert student.follow({"lesson": id} | teacher.parameters_for(id), {"cooling"}) == id
        assert student[id].content == content


def test_a_link_that_was_cut_short_says_so():
    loaded = LoadedLessons(read_lesson)
    text = loaded.parameters_for(loaded.add("mine", f"{SHORT}show: /".encode(), ()))["text"]
    with pytest.raises(sa.InputError, match="cut short"):
        LoadedLessons(read_lesson).follow({"text": text[:-9]}, ())


def test_an_indented_key_starts_an_entry_but_an_indented_summary_is_text():
    lesson = lesson_with("show: /\nintro: In\n  summary: no\n  wrong: an answer")
    assert lesson.intro == "In summary: no" and lesson.answers[-1].text == "an answer"


def test_a_lessons_links_are_priced_before_they_are_read_and_can_be_stopped():
    links = (rf"\sum_{{k=1}}^{{{terms}}}\sin(k*x)" for terms in range(20_000, 19_950, -1))
    task = reading_task((SHORT + "".join(f"show: /?formula={quote(f)}\n" for f in links)).encode())
    assert reading_task(f"{SHORT}show: /".encode()).cost < HEAVY < task.cost / 100

    def stop_before_the_first_link(share):
        if share >= 8 / 58:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        task.run(np.zeros(1, bool), stop_before_the_first_link)
    with pytest.raises(sa.InputError, match=r"Line 9: .*limit is"):
        lesson_with("show: /compare?experiment=map&cells=40&cell_runs=10000")


def test_a_lesson_whose_run_fails_still_gets_a_picture_for_its_card():
    lesson = lesson_with("show: /?formula=sqrt(x)&start=-1")
    with pytest.raises(sa.InputError, match="undefined at the start"):
        view_for("playground", lesson.demonstrations[0].settings)
    assert thumbnail_task(lesson).run(new_halt(), lambda share: None).startswith("data:image/")


def test_a_file_that_cannot_be_opened_gets_a_complaint_and_the_rest_stay(tmp_path, monkeypatch):
    (tmp_path / "gone.lesson").symlink_to(tmp_path / "nowhere")
    monkeypatch.setattr(Path, "is_file", lambda path: True)  # it goes after the folder is listed
    monkeypatch.setenv("ANNEAL_LAB_LESSONS", str(tmp_path))
    lessons, complaints = available_lessons()
    assert "greedy" in lessons and complaints == ["gone.lesson: No such file or directory"]


def test_the_board_beside_a_prediction_is_the_same_every_time():
    shown = lesson_with("show: /problems?problem=queens&queens=20").demonstrations[0]
    assert len({preview_work(shown.page, shown.settings).ready().scene for _ in range(2)}) == 1
