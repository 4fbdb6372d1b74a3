"""What a viewer entered stays until they change it, and each problem keeps its own."""

import random

import pytest

from sa_engine.landscapes.gallery import GALLERY
from sa_view.kinds.landscapes.building import own_copy
from sa_view.scenes.catalogue import view_for
from sa_view.setting_types import Upload
from sa_view.settings.entries import SUGGESTED, Entries
from sa_view.settings.links import link_parameters, read_link


def after(*edits, problem="landscape", entries=None):
    entries = entries or Entries()
    for edit in edits:
        entries.enter(problem, edit)
    return entries.settings(problem)


def reloaded(settings, page="playground"):
    entries = Entries()
    entries.follow(page, read_link(page, link_parameters(page, settings))[0])
    return entries


TYPED = {"landscape": "custom", "formula": "x^2 + y^2", "start": (3.0, 4.0)}


@pytest.mark.parametrize(
    "edits",
    [
        [{"low": (-5.0,)}, {"high": (20.0,)}],
        [{"formula": "x^2 + x^2"}, {"formula": "x^2 + y^4"}],
        [{"formula": "sum(x^2)"}, {"dim": 5}, {"dim": 2}],
        [{"high": (1.0,)}, {"high": (9.0,)}],
        [{"landscape": "ackley"}, {"landscape": "custom"}],
    ],
)
def test_a_start_is_used_whenever_it_fits(edits):
    settings = after(TYPED, *edits)
    assert view_for("playground", settings).recording.start.tolist() == [3, 4]


@pytest.mark.parametrize(
    ("edit", "why"), [({"high": (1.0,)}, "outside the box"), ({"formula": "x^2"}, "1-D")]
)
def test_the_page_says_when_a_start_cannot_be_used(edit, why):
    settings = after(TYPED, edit)
    (note,) = view_for("playground", settings).warnings
    assert settings.start == (3, 4) and note.startswith("Start (3, 4)") and why in note


def test_editing_a_gallery_formula_keeps_what_was_entered():
    entries = Entries()
    gallery = after({"start": (1.0, 2.0), "t0": 3.0}, entries=entries)
    own = after(own_copy(gallery), entries=entries)
    assert own.key(("formula", "start", "t0")) == (GALLERY["ackley"].formula, (1, 2), 3)


def test_a_new_formula_keeps_what_was_entered_and_suggests_the_rest_again():
    entries = Entries()
    before = after(TYPED, {"decay": 0.5}, entries=entries)
    assert after({"formula": "1e6 x^"}, entries=entries).t0 == before.t0  # the sliders hold still
    for kept in (entries, reloaded(before)):
        scaled = after({"formula": "1e6 (x^2 + y^2)"}, entries=kept)
        assert (scaled.decay, scaled.t0) == (0.5, pytest.approx(1e6 * before.t0))


def test_a_typed_value_that_equals_the_suggestion_stays():
    t0 = after(TYPED).t0
    typed_in_link = Entries()
    link = {"formula": "x^2+y^2", "t0": str(t0)}
    typed_in_link.follow("playground", read_link("playground", link)[0])
    for entries in (reloaded(after(TYPED, {"t0": t0})), typed_in_link):
        assert after({"formula": "1e6 x^2"}, entries=entries).t0 == t0


def test_a_known_optimum_belongs_to_its_file():
    one, other = (Upload(f"0,0\n0,{side}\n{side},0".encode()) for side in (3, 4))
    entries, tours = Entries(), {"problem": "cities"}
    after({"cities": "file", "file": one}, {"optimum": 10.0}, entries=entries, **tours)
    assert after({"file": other}, entries=entries, **tours).optimum is None
    assert after({"file": Upload(one.content, "again")}, entries=entries, **tours).optimum == 10


def test_a_margin_belongs_to_its_unit():
    entries = Entries()
    assert after({"within": 0.25}, {"measure": "percent"}, entries=entries).within == 2
    assert after({"measure": "energy"}, entries=entries).within == 0.25


CHOICES = {
    "landscape": ["custom", "custom", "ackley", "rastrigin", "double_well"],
    "formula": ["x^2", "x^2 + y^2", "sum(x^2)", "1e6 x^", "sin(x) + 100"],
    "low": [(-10.0,), (0.5,), (20.0,)],
    "seed": [1, 2],
    "dim": [1, 2, 5],
    "start": [(), (1.0,), (1.0, 2.0)],
    "t0": [10.0, 3.0, SUGGESTED],  # 10 is also what the gallery suggests
    "decay": [0.88, 0.5, SUGGESTED],
    "width": [0.15, 2.0, SUGGESTED],
    "patience": [None, 5],
}


@pytest.mark.parametrize("seed", range(8))
def test_a_random_walk_over_edits_follows_the_rule(seed):
    rng, entries = random.Random(seed), Entries()
    shared, own = {"landscape": "ackley"}, {name: {} for name in CHOICES["landscape"]}
    for _ in range(80):
        id = rng.choice(list(CHOICES))
        value = rng.choice(CHOICES[id])
        entries.enter("landscape", {id: value})
        is_shared = id in ("landscape", "formula", "low", "seed")
        (shared if is_shared else own[shared["landscape"]])[id] = value
        settings = entries.settings("landscape")
        if rng.random() < 0.3:  # the Back button, or a visit to another page, reads a link
            page = rng.choice(["playground", "sampling", "compare"])
            entries.follow(page, read_link(page, link_parameters(page, settings))[0])
            settings = entries.settings("landscape")
        entered = shared | own[shared["landscape"]]
        for id in CHOICES:
            if entered.get(id, SUGGESTED) is not SUGGESTED:
                assert settings[id] == entered[id], id
            elif id in ("t0", "decay", "width"):
                assert id not in settings.entered
