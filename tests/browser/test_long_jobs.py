"""A heavy job lasts as long as its tab is open and its settings stand."""

from playwright.sync_api import expect

LARGEST_MAP = "/compare?experiment=map&cells=24&cell_runs=150"  # most of a minute
CROWD = "/sampling?view=crowd&walkers=3000&seed=4321"
# A hidden tab's timers fire as seldom as once a minute. Here the progress bar's can be held up.
HOLD_TIMERS = """
const repeat = setInterval;
window.setInterval = (tick, delay) => repeat(() => window.isHidden || tick(), delay);
"""


def test_a_job_outlasts_a_hidden_tab_but_not_a_closed_one_or_new_settings(open_app, server):
    first = open_app(LARGEST_MAP)
    second = open_app("/_stcore/health", player=False)
    second.page.add_init_script(HOLD_TIMERS)
    second.page.goto(server.url + LARGEST_MAP + "&seed=2")
    expect(second.page.get_by_text("with 1 ahead of you")).to_be_visible()
    second.page.evaluate("window.isHidden = true")
    second.page.wait_for_timeout(500)
    sent = len(second.requests)
    second.page.wait_for_timeout(3500)
    assert not [url for url in second.requests[sent:] if url.startswith("ws")]

    third = open_app(CROWD, player=False)
    expect(third.page.get_by_text("with 2 ahead of you")).to_be_visible()
    first.type("Seed", "3")  # its new map joins the end of the queue
    expect(third.page.get_by_text("with 1 ahead of you")).to_be_visible(timeout=10_000)
    second.page.goto("about:blank")
    expect(third.player).to_be_visible(timeout=20_000)
