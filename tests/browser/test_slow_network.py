"""A viewer who acts again before the answer to their last action has reached them."""

import os
import random
import re
import sys

import pytest
from harness import Server, open_player
from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


class SlowLine:
    """Holds back what the server sends."""

    def __init__(self, page):
        self.page, self.held = page, None
        page.route_web_socket("**/stream", self._connect)

    def _connect(self, socket):
        self.socket = socket
        socket.connect_to_server().on_message(
            lambda message: socket.send(message) if self.held is None else self.held.append(message)
        )

    def _is_answered(self, since):
        replies = map(ForwardMsg.FromString, self.held[since:])
        return any(
            it.HasField("script_finished") and it.script_finished != it.FINISHED_EARLY_FOR_RERUN
            for it in replies
        )

    def blindly(self, *actions):
        """The server answers each action in turn, and the viewer sees nothing until the end."""
        self.held = []
        for action in actions:
            since = len(self.held)
            action()
            for _ in range(1000):
                if self._is_answered(since):
                    break
                self.page.wait_for_timeout(20)
            assert self._is_answered(since)
        late, self.held = self.held, None
        for message in late:
            self.socket.send(message)


@pytest.fixture
def open_slowly(visit, server):
    def open_slowly(path):
        app = visit("about:blank", player=False)
        line = SlowLine(app.page)
        open_player(app.page, server.url + path)
        return app, line.blindly

    return open_slowly


def nudge(app, number):
    app.page.get_by_role("slider").nth(number).press("ArrowRight")


def expect_t0(app, text):
    expect(app.page.locator(".st-key-slider-t0").get_by_role("textbox")).to_have_value(text)
    expect(app.page).to_have_url(re.compile(f"[?&]t0={text}&"))


def test_a_second_change_never_undoes_the_first(open_slowly):
    app, blindly = open_slowly("/?t0=10&decay=0.9")
    blindly(lambda: nudge(app, 0), lambda: nudge(app, 0), lambda: nudge(app, 1))
    expect(app.page).to_have_url(re.compile("decay=0.91"))
    expect_t0(app, "15")

    label = app.page.get_by_role("slider").first.get_attribute("aria-label")
    app.type(label, "10")  # the old value again, and this time it is meant
    expect_t0(app, "10")

    app.type(label, "10.5")  # between the slider's usual stops
    expect_t0(app, "10.5")
    blindly(lambda: app.press("Textbook"), lambda: app.type("Seed", "7"))
    expect(app.page).to_have_url(re.compile("seed=7"))
    expect_t0(app, "100")

    blindly(lambda: app.type(label, "3"), lambda: app.click_text("Picture"))  # sends the old link
    expect(app.page.get_by_role("switch").last).to_be_attached()
    expect_t0(app, "3")


def test_going_back_to_the_first_value_counts_while_the_browser_is_behind(open_slowly):
    app, blindly = open_slowly("/?t0=10")
    label = app.page.get_by_role("slider").first.get_attribute("aria-label")
    blindly(
        lambda: nudge(app, 0),
        lambda: app.type(label, "30"),
        lambda: app.type(label, "10"),
        lambda: app.type("Seed", "7"),
    )
    expect(app.page).to_have_url(re.compile("seed=7"))
    expect_t0(app, "10")
    expect(app.page.get_by_role("textbox", name="Seed")).to_be_enabled()


def test_widgets_that_have_left_the_page_do_no_harm(open_slowly):
    app, blindly = open_slowly("/lessons?lesson=growth&stage=1")

    def show(label):
        app.page.get_by_role("radio", name=label, exact=True).click()

    blindly(lambda: app.press("What happened?"), lambda: show("T0 = a million"))
    expect(app.page).to_have_url(re.compile("stage=2&part=1"))

    app.press("Back to the experiment")
    expect(app.page.get_by_role("button", name="What happened?")).to_be_visible()

    def slide_and_go_on():
        nudge(app, 0)
        app.page.wait_for_timeout(400)  # a slider reports a moment after its key
        show("T0 = 100")

    blindly(lambda: app.press("What happened?"), slide_and_go_on)
    expect(app.page).to_have_url(re.compile("stage=2&part=0"))


def test_the_back_button_undoes_changes_however_quickly_it_is_pressed(open_slowly):
    app, blindly = open_slowly("/?t0=10")
    for text in ("12", "15"):
        nudge(app, 0)
        expect_t0(app, text)
    blindly(app.page.go_back, app.page.go_back)
    expect_t0(app, "10")


def test_a_rerun_that_overtakes_a_progress_bar_leaves_the_page_whole(visit):
    # A busy server is slow to send, and Streamlit drops what is unsent when a rerun starts.
    program = "import streamlit.runtime.runtime as it; it.MESSAGE_FLUSH_INTERVAL_SECS = 1; "
    program += "from sa_ui.command import main; main()"
    with Server([sys.executable, "-c", program, "--no-browser"]) as server:
        app = visit(f"{server.url}/compare?experiment=race&cells=20")
        table = app.page.get_by_text("Table", exact=True)
        table.wait_for()
        app.click_text("Parameter map")
        table.dispatch_event("click")
        expect(app.page.get_by_test_id("stDataFrame")).to_be_attached()
        expect(app.player).to_contain_text("cells tie at 100%")


@pytest.mark.parametrize("seed", range(int(os.environ.get("ANNEAL_LAB_RANDOM_DRIVES", 1))))
def test_random_entries_on_a_lagging_line_all_stay(open_slowly, seed):
    """Set ANNEAL_LAB_RANDOM_DRIVES to search for longer."""
    app, blindly = open_slowly("/?landscape=double_well&length=5")
    labels = {"t0": "Start temperature T0", "decay": "Decay", "growth": "L growth", "seed": "Seed"}
    options = {"t0": [1, 3, 7], "decay": [0.5, 0.7], "growth": [0.9, 1], "seed": [2, 3, 4]}
    rng, entered = random.Random(seed), {}

    def enter():
        id = rng.choice(list(labels))
        shown = app.page.get_by_role("textbox", name=labels[id], exact=True).input_value()
        entered[id] = rng.choice([text for text in map(str, options[id]) if text != shown])
        app.type(labels[id], entered[id])

    def fold():
        app.click_text(rng.choice(["Picture", "Cooling and stopping"]))

    for _ in range(4):
        blindly(enter, *rng.sample([enter, enter, fold], rng.randint(1, 3)))
        for id, text in entered.items():
            expect(app.page).to_have_url(re.compile(f"[?&]{id}={text}&"))
            expect(app.page.get_by_role("textbox", name=labels[id], exact=True)).to_have_value(text)
