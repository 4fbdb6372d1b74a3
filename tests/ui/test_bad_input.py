"""Seeded random and extreme values in every link parameter and widget. Nothing may crash."""

import random
import re
import tracemalloc
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from sa_engine import InputError
from sa_view.scenes.catalogue import work_for
from sa_view.scenes.stand_in import stand_in_for
from sa_view.setting_types import Choice, Flag, Formula, Upload
from sa_view.settings.catalogue import SETTINGS, kinds_on, page_ids
from sa_view.settings.links import PATHS, link_parameters, read_link

NUMBERS = [
    "0",
    "1",
    "2",
    "3",
    "7",
    "0.5",
    "-1",
    "100",
    "1e-300",
    "5e-324",
    "1e-9",
    "1e6",
    "1e150",
    "1e305",
]
JUNK = ["", " ", "nan", "inf", "1e999", "-", "1,5", "-2,3", "１", "<b>x</b>", "\x00", "9" * 400]
FORMULAS = [
    "7", "1/x", "tan(x)", "ln(x)", "sqrt(x y)", "exp(x^2 + y^2)", "exp(exp(x))", "1e308 sin(x)",
    "1e308 sin(x y)", "1e-310 x", "1e15 + x", "floor(x) + floor(y)", "sqrt(-1 - x^2)",
    "-1/(x^2 + y^2)", "1.79e308 if x > 0 else x^2", "sum(x^2)", "x + y + z", "x^x", "(x",
    "9^9^9^9", "sqrt(1e-4 - x^2)",
]  # fmt: skip
QUICK = {
    "samples": "600",
    "burn_in": "10",
    "walkers": "20",
    "runs": "4",
    "cells": "3",
    "cell_runs": "2",
    "budget": "300",
    "length": "4",
    "count": "9",
}
CODE_NAMES = re.compile(r"\b(None|t0|[a-z]+_[a-z_]+)\b")  # messages use the labels on screen


@pytest.fixture(autouse=True)
def memory_cap():
    """pyproject.toml caps the time."""
    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 500e6


def random_text(rng, id):
    setting = SETTINGS[id]
    if rng.random() < 0.1:
        return rng.choice(JUNK)
    if isinstance(setting, Choice | Flag):
        return rng.choice(list(getattr(setting, "options", "01")))
    return rng.choice(FORMULAS if isinstance(setting, Formula) else NUMBERS)


def random_link(rng, page):
    kinds = kinds_on(page)
    problem = (kinds[0] if page == "compare" and rng.random() < 0.6 else rng.choice(kinds)).id
    ids = page_ids(page, problem)
    link = {id: text for id, text in QUICK.items() if id in ids}
    leading = [
        id
        for id in ("formula", "view", "experiment", "density")
        if id in ids and rng.random() < 0.7
    ]
    common = [id for id in ids if id[:2] not in ("b_", "c_", "d_")]
    link |= {
        id: random_text(rng, id) for id in leading + rng.sample(common, 3) + rng.sample(ids, 1)
    }
    return link | ({"problem": problem} if "problem" in ids else {})


@pytest.mark.parametrize("page", PATHS)
def test_any_link_gives_a_view_or_a_message(page):
    shown = 0
    for seed in range(150):
        link = random_link(random.Random(seed), page)
        print(link)  # shown only when it fails
        settings, _ = read_link(page, link)
        written = link_parameters(page, settings)
        assert link_parameters(page, read_link(page, written)[0]) == written
        try:
            work = work_for(page, settings)
            if work.experiment.cost < 3e6:
                packet = work.ready().scene.data
                shown += 1
                header = packet[8 : 8 + int.from_bytes(packet[:4], "little")]
                assert b"NaN" not in header and b"Infinity" not in header  # JSON has neither
        except InputError as error:
            assert len(str(error)) > 15
            assert error.position is not None or not CODE_NAMES.search(str(error))
    assert shown > 50


@pytest.mark.parametrize("page", PATHS)
def test_any_text_in_any_widget_loses_no_other_setting(page, monkeypatch):
    monkeypatch.setattr("sa_ui.controls.toolbar.buttons", lambda: None)  # it links to other pages
    monkeypatch.setattr("sa_ui.stage.mount", lambda *_, **__: None)
    monkeypatch.setattr("sa_view.scenes.catalogue.WORK_LIMIT", 8e6)
    rng = random.Random(1)
    app = AppTest.from_file(Path(__file__).parents[2] / "pages" / f"{page}.py", default_timeout=60)
    app.query_params.update(seed="4242")
    for _ in range(40):
        for section in app.expander:
            app.session_state[
                f"fold-{section.label[0].lower() if ': ' in section.label else section.label}"
            ] = True
        app.run()
        widget = rng.choice(
            [*app.text_input, *app.text_input, *app.text_area, *app.selectbox, *app.toggle]
        )
        id = widget.key.removesuffix(".typed")
        if id not in SETTINGS or id == "seed":
            continue
        if widget.type.startswith("text"):
            widget.set_value(random_text(rng, id))
        else:
            widget.set_value(rng.choice(list(getattr(SETTINGS[id], "options", [True, False]))))
        app.run()
        assert not app.exception, (id, widget.value)
        assert app.session_state["session"].settings.seed == 4242


UPLOADS = [
    "name;x;y\nA;0;0\nB;3,5;0\nC;3;4\nD;1;9\nE;7;7\n",
    "lat,lon\n59.9,10.7\n48.9,2.35\n41.9,12.5\n40.4,-3.7\n",
    "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW\n"
    "EDGE_WEIGHT_SECTION\n3 4 2 7 4 6\n",
]


def test_any_upload_gives_a_tour_or_a_message():
    rng, shown = random.Random(1), 0
    for _ in range(300):
        text = rng.choice(UPLOADS)
        number = rng.choice(list(re.finditer(r"\d+", text)))
        text = text[: number.start()] + rng.choice(NUMBERS + JUNK) + text[number.end() :]
        print(repr(text))  # shown only when it fails
        try:
            work_for(
                "salesman",
                read_link("salesman", {})[0].but(cities="file", file=Upload(text.encode())),
            ).ready()
            shown += 1
        except InputError as error:
            assert len(str(error)) > 15
    assert 50 < shown < 300


@pytest.mark.parametrize(
    ("page", "link", "used"),
    [
        ("playground", {"formula": "sinn(x)"}, "Formula = x^2"),
        ("playground", {"formula": "x^2", "low": "20"}, "From = -10"),
        ("playground", {"formula": "ln(x)", "start": "-1"}, "Start = none"),
        ("playground", {"landscape": "rosenbrock", "dim": "1"}, "Dimensions = 2"),
        ("sampling", {"burn_in": "400000"}, "Burn-in = 200"),
        ("salesman", {"points": "1,2,3"}, "Cities = Random"),
    ],
)
def test_a_link_that_cannot_run_gets_a_stand_in_that_keeps_the_rest(page, link, used):
    settings, _ = read_link(page, link | {"t0": "37.5"})
    stand_in, words = stand_in_for(page, settings, None)
    assert used in " ".join(words.split()) and stand_in.t0 == 37.5
