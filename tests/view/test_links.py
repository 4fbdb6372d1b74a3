"""Links hold every setting, repeat their run, and survive bad values."""

import json
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

import numpy as np
import pytest

from sa_view.kinds.landscapes.building import landscape_of
from sa_view.lessons.reading import read_lesson
from sa_view.scenes.catalogue import view_for
from sa_view.settings.links import PATHS, link_parameters, read_link
from sa_view.settings.suggestions import suggested_values

STORED = Path(__file__).parents[1] / "stored"


def follow(link):
    parts = urlsplit(link)
    page = parts.path.strip("/") or "playground"
    return page, *read_link(page, dict(parse_qsl(parts.query)))


@pytest.mark.parametrize(
    "stored",
    json.loads((STORED / "links.json").read_text(encoding="utf-8")),
    ids=lambda stored: stored["about"],
)
def test_stored_links_still_give_their_run(stored):
    page, settings, notices = follow(stored["link"])
    assert notices == []
    assert (
        dict(parse_qsl(urlsplit(stored["link"]).query)).items()
        <= link_parameters(page, settings).items()
    )
    view = view_for(page, settings)
    if view.recording:
        assert view.recording.result.accepted == stored["accepted"]
        assert view.recording.result.best_energy == pytest.approx(stored["best_energy"], rel=1e-9)
    else:
        for name, value in stored["last_row"].items():
            assert view.table[-1][name] == (value if name == "method" else pytest.approx(value))


def test_a_stored_lesson_still_opens_whole():
    lesson = read_lesson((STORED / "format-1.lesson").read_bytes())
    assert lesson.intro == "Two lines make one paragraph.\n\nA blank line starts another."
    assert [(shown.label, shown.page) for shown in lesson.demonstrations] == [
        ("Cold", "playground"),
        ("Experiment 2", "salesman"),
    ]
    assert lesson.demonstrations[0].settings.key(("landscape", "t0", "width")) == (
        "rastrigin",
        0.1,
        0.2,
    )
    assert (lesson.controls, lesson.task, lesson.guesses) == (
        ("t0", "width"),
        "Slide T0.",
        ["Yes", "No"],
    )
    assert lesson.answers == [("Heat", True, "It allows uphill moves."), ("Luck", False, "")]


@pytest.mark.parametrize("page", PATHS)
@pytest.mark.parametrize("query", ["", "formula=3%20sin(x)%20%2B%20y^2"])
def test_retuning_the_defaults_never_changes_a_written_link(page, query, monkeypatch):
    _, settings, _ = follow(f"/{PATHS[page]}?{query * (page != 'salesman')}")
    written, before = link_parameters(page, settings), view_for(page, settings)

    def retuned(*problem):
        return {
            id: 0.9 * value if isinstance(value, float) else value
            for id, value in suggested_values(*problem).items()
        }

    monkeypatch.setattr("sa_view.settings.values.suggested_values", retuned)
    _, reopened, notices = follow(f"/{PATHS[page]}?{urlencode(written)}")
    del written["entered"]  # values that are no longer the suggested ones now count as entered
    assert notices == [] and written.items() <= link_parameters(page, reopened).items()
    np.testing.assert_equal(view_for(page, reopened).scene.frames, before.scene.frames)


@pytest.mark.parametrize(
    ("typed", "value", "told"),
    [
        ("x^2+y^2", 13, True),
        ("x^2%20+%20y^2", 13, True),
        ("x^2+3", 7, True),
        ("x^2%2By^2", 13, False),
        ("x^2+%2B+3+y", 13, False),
        ("x^2%20-%20y", 1, False),
        ("x%20*%20y", 6, False),
        ("x^2+-+3+y", -5, True),
        ("x^2%C2%A0y^2", 36, False),
        ("x^2%C2%A0%2B%C2%A0x+y", 9, True),
    ],
)
def test_a_plus_typed_in_a_link_is_never_silently_a_product(typed, value, told):
    _, settings, notices = follow(f"/?formula={typed}")
    f = landscape_of(settings)
    assert (f([2, 3][: f.dim]), bool(notices)) == (value, told)


@pytest.mark.parametrize(
    "bad", ["decay=7", "epochs=0", "epochs=2.5", "width=nan", "seed=-1", "length=1,5", "cooling=x"]
)
def test_a_bad_value_is_named_and_the_others_are_kept(bad):
    _, settings, (notice,) = follow(f"/?landscape=Rastrigin&t0=1e+3&{bad}")
    name = bad.split("=")[0]
    assert (
        bad in notice and f"Using {link_parameters('playground', settings)[name]} instead" in notice
    )
    assert (settings.landscape, settings.t0) == ("rastrigin", 1000)
