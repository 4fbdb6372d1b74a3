import re

import pytest
from playwright.sync_api import expect

from sa_view.lessons.library import BUILT_IN, available_lessons

DECISION = (BUILT_IN / "2-decision.lesson").read_text(encoding="utf-8")


def load(app, files, button="Load your own"):
    app.press(button)
    app.page.locator("input[type=file]").set_input_files(
        [
            {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
            for name, text in files.items()
        ]
    )


def shared_link(app):
    app.press("Share")
    return app.page.get_by_test_id("stCode").first.inner_text().strip()


def test_every_lesson_can_be_walked_to_its_end(open_app):
    app = open_app("/lessons", player=False)
    lessons = list(available_lessons()[0].values())
    expect(app.page.locator(".st-key-lesson-cards img")).to_have_count(
        len(lessons), timeout=120_000
    )
    app.press(lessons[0].title)
    for lesson in lessons:
        app.click_text(lesson.guesses[0])
        app.press("Run the experiment")
        expect(app.page.get_by_role("button", name="Terms")).to_be_visible()
        expect(app.player.locator(".js-plotly-plot").first).to_be_visible()
        for shown in lesson.demonstrations[1:]:
            with app.new_picture():
                app.page.get_by_role("radio", name=shown.label, exact=True).click()
        app.press("What happened?")
        for right, reply in ((False, "Not quite."), (True, "Right.")):
            app.click_text(next(answer.text for answer in lesson.answers if answer.right == right))
            expect(app.page.locator(".st-key-lesson").get_by_test_id("stAlert")).to_contain_text(
                reply
            )
        if lesson is not lessons[-1]:
            app.press("Next lesson")
    expect(app.page.get_by_text("That was the last lesson.")).to_be_visible()
    app.press("Finish")
    expect(app.page.locator(".st-key-lesson-cards")).to_be_visible()


def test_the_algorithms_lines_light_up_in_turn(open_app):
    app = open_app("/lessons?lesson=decision&stage=1&step=7")
    for words in ("neighbour", "uniform", "exp", "so it", "best"):
        app.key("ArrowRight")
        expect(app.player.locator("[aria-current=step]")).to_contain_text(words)
    assert app.step == 8


def test_a_lecturers_own_lesson_stays_text(open_app):
    app = open_app("/lessons", player=False)
    own = DECISION.replace("One Metropolis decision", "Mine").replace(
        "intro:", "intro: **<i>x</i>** ![a](//example.com/a) www.example.com $x$ a -> b -- c"
    )
    load(app, {"mine.lesson": own, "broken.lesson": "format: 1\ntitel: x"})
    expect(app.messages).to_contain_text("Line 2")
    expect(app.page.get_by_role("combobox", name="Lesson")).to_have_value(re.compile(r"\d\. Mine"))
    intro = app.page.get_by_text("**<i>x</i>** ![a](//example.com/a)")
    expect(intro).to_contain_text("$x$")
    assert "a -> b -- c" in intro.inner_text().replace("\N{WORD JOINER}", "")
    expect(intro.locator("*")).to_have_count(0)
    for page, words in (("Salesman", "50 cities"), ("Lessons", "<i>x</i>")):
        app.page.get_by_role("link", name=page, exact=True).click()
        expect(app.page.get_by_test_id("stMain")).to_contain_text(words)


def test_a_shared_lesson_starts_at_its_start(open_app):
    app = open_app("/lessons?lesson=greedy&stage=2&guess=1&answer=1&seed=9")
    assert shared_link(app).endswith("/lessons?lesson=greedy")
    app = open_app("/lessons?lesson=greedy")
    app.press("Present")
    expect(app.page.get_by_role("button", name="Leave")).to_be_visible()
    assert shared_link(app).endswith("/lessons?lesson=greedy")


def test_a_loaded_lesson_can_be_edited_reloaded_and_shared(open_app, visit):
    two = DECISION.replace("controls:", "show: /salesman?count=12\nlabel: Tour\ncontrols: count")
    app = open_app("/lessons", player=False)
    load(app, {"mine.lesson": two})
    app.click_text("About 2 times in 3")
    app.press("Run the experiment")
    app.page.get_by_role("radio", name="Tour").click()
    expect(app.player).to_contain_text("12 cities")

    edited = DECISION.replace("double_well", "sphere").replace("&start=2", "")
    load(app, {"mine.lesson": edited.replace("T is 10", "Edited")}, "Load it again")
    expect(app.page.get_by_text("Edited, and the move")).to_be_visible()
    app.click_text("About 2 times in 3")
    app.press("Run the experiment")
    expect(app.player).to_contain_text("Sphere")
    app.page.reload()
    expect(app.player).to_contain_text("Sphere")

    student = visit(shared_link(app))
    expect(student.page.get_by_text("Edited, and the move")).to_be_visible()
    expect(student.page.get_by_role("button", name="Run the experiment")).to_be_disabled()


@pytest.mark.parametrize("path", ["/?landscape=double_well", "/lessons?lesson=decision&stage=1"])
def test_a_link_copied_before_the_verdict_opens_before_it(open_app, visit, path):
    app = open_app(f"{path}&step=7", permissions=["clipboard-read", "clipboard-write"])
    app.key("ArrowRight")
    expect(app.verdict).to_contain_text("Will it move?")
    app.press("Copy link")
    student = visit(app.page.evaluate("navigator.clipboard.readText()"))
    student.page.reload()
    expect(student.verdict).to_contain_text("Will it move?")
    assert student.step == 8


def test_a_lesson_gives_no_outcome_away(open_app):
    app = open_app("/lessons?lesson=width&stage=1&part=1&guess=0")
    expect(app.facts).to_be_hidden()
    app.key("End")
    expect(app.facts).to_contain_text("verdict: sound")
    expect(app.facts).to_be_visible()
    with app.new_picture():
        app.page.get_by_role("radio", name="Wide", exact=True).click()
    assert app.step < 10_000
    expect(app.facts).to_be_hidden()


# The words and buttons that lie off the screen, or are cut by a box round them.
CUT_OFF = """() => [...document.querySelectorAll(
  ".st-key-presented :is(p, button, .al-panels *)")].filter((node) => {
  const box = node.getBoundingClientRect();
  if (!node.checkVisibility() || node.closest(".al-unseen") || !box.height) return false;
  const panel = node.parentElement.closest(".al-panels > *")?.getBoundingClientRect();
  const [right, bottom] = panel ? [panel.right, panel.bottom] : [innerWidth, innerHeight];
  return box.right > right + 1 || box.bottom > Math.min(bottom, innerHeight) + 1;
}).map((node) => node.textContent)"""


@pytest.mark.parametrize(
    ("place", "words"),
    [
        ("lesson=decision&stage=1&guess=2&step=7", "so it moves"),
        ("lesson=mcmc&stage=0", "Make your prediction"),
        ("lesson=cooling&stage=2&guess=1&answer=2", "Right."),
    ],
)
def test_a_presented_lesson_fits_a_projector(open_app, place, words):
    app = open_app(f"/lessons?{place}&present=1", player=False)
    expect(app.page.get_by_test_id("stMain")).to_contain_text(words)
    expect(app.page.get_by_role("button", name="Share")).to_be_visible()
    for width in (1366, 1024):
        app.page.set_viewport_size({"width": width, "height": 768})
        app.page.wait_for_function(f"!({CUT_OFF})().length")
    app.page.set_viewport_size({"width": 1024, "height": 200})
    assert app.page.evaluate(CUT_OFF)
