import csv
import gzip
import io
import re
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from playwright.sync_api import expect
from test_lessons_page import load

from sa_engine.runs.chain import new_halt
from sa_view.lessons.library import available_lessons
from sa_view.lessons.reading import read_lesson
from sa_view.site.building import Site
from sa_view.site.folder import write_site

OWN = """format: 1
title: =Köln </script><b>mine</b>
predict: Will it?
guess: Yes, "surely"
guess: No
show: /?formula=x^2&low=-1&high=1&t0=1&epochs=5&step=3&verdict=0
controls: formula, t0, cooling
explain: It did.
check: Why?
wrong: Luck
wrong: Magic
right: Heat
"""


def slide(app, slider, place):
    if slider.input_value() != str(place):
        before = app.page.locator(".stage").get_attribute("data-run")
        slider.fill(str(place))
        expect(app.page.locator(".stage")).not_to_have_attribute("data-run", before)


def try_every_experiment(app, labels):
    for number, label in enumerate(labels):
        if number:
            before = app.page.locator(".stage").get_attribute("data-run")
            app.page.get_by_role("radio", name=label, exact=True).check()
            expect(app.page.locator(".stage")).not_to_have_attribute("data-run", before)
        expect(app.player.locator("canvas").first).to_be_visible()
        for slider in app.page.locator(".sliders input").all():
            slide(app, slider, 0)
            slide(app, slider, slider.get_attribute("max"))


def answer(app, text):
    app.page.get_by_role("radio", name=text, exact=True).check()
    app.press("Check my answer")
    return app.page.locator(".words").get_by_role("status")


def test_every_lesson_of_the_apps_zip_can_be_done_from_disk_offline(open_app, visit, tmp_path):
    teacher = open_app("/lessons", player=False)
    teacher.page.locator(".st-key-lesson-cards").wait_for(timeout=120_000)  # it may be compiling
    load(teacher, {"mine.lesson": OWN})
    teacher.page.get_by_role("button", name=re.compile("All$")).click()
    teacher.press("As a static site")
    teacher.press("Make the zip")
    expect(teacher.page.get_by_role("button", name="Download")).to_be_visible(timeout=280_000)
    zipfile.ZipFile(io.BytesIO(teacher.download("Download"))).extractall(tmp_path)
    assert sum(path.stat().st_size for path in tmp_path.rglob("*")) < 50e6

    app = visit((tmp_path / "index.html").as_uri(), player=False, offline=True)
    lessons = [*available_lessons()[0].values(), read_lesson(OWN.encode())]
    app.page.get_by_role("link", name=lessons[0].title).click()
    for lesson in lessons:
        expect(app.page.get_by_role("heading", level=1)).to_contain_text(lesson.title)
        expect(app.player).to_contain_text("Make your prediction")
        expect(app.page.get_by_role("button", name="Run the experiment")).to_be_disabled()
        app.page.get_by_role("radio", name=lesson.guesses[0], exact=True).check()
        app.press("Run the experiment")
        expect(app.player).not_to_contain_text("Make your prediction")
        expect(app.page.get_by_text("Terms on the charts")).to_be_visible()
        try_every_experiment(app, [shown.label for shown in lesson.demonstrations])
        if lesson is lessons[0]:
            expect(app.player.locator(".js-plotly-plot").first).to_be_visible()
            files = {
                Path(url2pathname(urlsplit(url).path)) for url in app.requests if "file:" in url
            }
            assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) < 2.5e6
        app.press("What happened?")
        expect(app.page.locator(".words")).to_contain_text(lesson.explain.split("\n")[0])
        for right, reply in ((False, "Not quite."), (True, "Right.")):
            text = next(it.text for it in lesson.answers if it.right == right)
            expect(answer(app, text)).to_contain_text(reply)
        app.press("Finish" if lesson is lessons[-1] else "Next lesson")

    app.page.reload()
    expect(app.page.get_by_text(f"You have done {len(lessons)} of {len(lessons)}.")).to_be_visible()
    app.page.get_by_label("Your name").fill("Zoë")
    rows = list(csv.reader(io.StringIO(app.download("Download my answers").decode("utf-8-sig"))))
    assert len(rows) == 1 + len(lessons)
    assert rows[-1] == [
        "Zoë",
        f"'{lessons[-1].title}",
        'Yes, "surely"',
        "Luck",
        "no",
        "Heat",
        "yes",
    ]

    app.page.get_by_role("link", name="Playground").click()
    expect(app.player).to_contain_text("Rastrigin")
    expect(app.page.get_by_text("Typed formulas")).to_be_visible()
    expect(app.page.locator(".sliders input")).to_have_count(3)
    try_every_experiment(app, ["Rastrigin", "Ackley"])
    assert not [url for url in app.requests if not url.startswith(("file:", "data:", "blob:"))]


@pytest.fixture
def hosted(tmp_path):
    """The address of a one-lesson site, deep inside a plain web server."""
    files = Site({"mine": read_lesson(OWN.encode())}).build(new_halt(), lambda share: None)
    write_site(files, tmp_path / "a course" / "week-3")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/a%20course/week-3/"
        server.shutdown()


def test_under_any_path_one_slider_moves_at_a_time_and_progress_is_kept(hosted, visit):
    app = visit(f"{hosted}#lesson=mine")
    app.click_text("No")
    app.press("Run the experiment")
    expect(app.verdict).to_contain_text("Will it move?")
    formula, t0, cooling = app.page.locator(".slider").all()
    expect(formula).to_contain_text("x^2Fixed here")
    slide(app, t0.locator("input"), 0)
    expect(t0.locator("output")).to_have_text("0")
    slide(app, cooling.locator("input"), 1)
    expect(t0.locator("output")).to_have_text("1")

    app.press("What happened?")
    app.page.get_by_role("radio", name="Luck").focus()
    for key in ("ArrowDown", "ArrowDown", "Tab", "Enter"):
        app.page.keyboard.press(key)
    app.page.reload()
    expect(app.page.locator(".words")).to_contain_text("You said: No.")
    app.press("Finish")
    assert app.download("Download my answers").endswith(b'"No","Heat","yes","Heat","yes"\r\n')
    app.page.once("dialog", lambda dialog: dialog.accept())
    app.press("Start again")
    expect(app.page.get_by_text("You have done 0 of 1.")).to_be_visible()
