"""Installed from a wheel, restarted under a viewer, and behind nginx."""

import re
import subprocess
import sys
import zipfile
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode

import psutil
import pytest
from harness import ROOT, Server
from playwright.sync_api import expect
from proxy import COMMAND, behind_nginx, needs_nginx

from sa_engine.formulas.limits import MAX_LENGTH

LONGEST_ADDRESS = 65_535  # uvicorn's parser, as docs/hosting.md says


def status_of(port, path):
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path)
        return connection.getresponse().status


def set_decay_once_reconnected(app):
    """Typed once, as soon after the controls wake as a person could."""
    box = app.page.get_by_role("textbox", name="Decay", exact=True)
    expect(box).to_be_enabled()
    app.page.wait_for_timeout(700)
    app.type("Decay", "0.7")
    expect(app.page).to_have_url(re.compile("decay=0.7&"))


def test_the_wheel_serves_every_page_on_loopback_and_survives_a_restart(visit, tmp_path):
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    installed = tmp_path / "installed"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    assert {path.name for path in installed.iterdir() if "dist-info" not in path.name} == {
        "sa_engine",
        "sa_ui",
        "sa_view",
    }

    with Server(COMMAND, {"PYTHONPATH": str(installed)}, tmp_path) as server:
        # The server's very first request is a deep link.
        app = visit(f"{server.url}/salesman?count=17")
        assert f"Anneal Lab is at {server.url}/" in server.log
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
        pages = {
            "Why it is MCMC": "Gap to target",
            "Compare": "B: Greedy",
            "Lessons": "Why greedy descent gets stuck",
            "Playground": "Acceptance",
        }
        for name, words in pages.items():
            app.page.get_by_role("link", name=name).click()
            expect(app.page.get_by_test_id("stMain")).to_contain_text(words)
        # Only the wheel's own settings make the body text this size.
        assert app.page.evaluate("getComputedStyle(document.documentElement).fontSize") == "15px"

        with app.new_picture():
            app.type("Start temperature T0", "37.5")
        with app.new_picture():  # unlike a slider, this reruns the whole page
            app.type("Seed", "7")
        app.player.get_by_label("Speed").select_option("0.25")
        server.stop()
        step = app.step
        app.page.wait_for_timeout(1000)
        assert app.step > step
        server.start()
        set_decay_once_reconnected(app)
        assert (app.link["t0"], app.link["seed"]) == ("37.5", "7")
        assert app.step > step


@needs_nginx
@pytest.mark.parametrize("prefix", ["anneal", "playground"])  # as shipped, and named like a page
def test_two_replicas_behind_nginx_under_a_prefix(prefix, visit, tmp_path):
    with behind_nginx(prefix, tmp_path) as (port, replicas):
        # The longest formula, spaced out so that its link is nearly as long as one can be.
        formula = "x^2" + "\N{NO-BREAK SPACE}" * (MAX_LENGTH - 7) + "+y^2"
        address = f"http://127.0.0.1:{port}/{prefix}?{urlencode({'formula': formula})}"
        assert 60_000 < len(address) < LONGEST_ADDRESS
        long = visit(address)
        expect(long.player).to_contain_text("Acceptance rate")
        assert long.link["formula"] == formula and not long.messages.count()
        long.page.goto("about:blank")
        for target in (port, replicas[0].port):  # nginx refuses nothing that the app would take
            assert status_of(target, f"/{prefix}/?a=".ljust(LONGEST_ADDRESS, "x")) == 200
            assert status_of(target, f"/{prefix}/?a=".ljust(LONGEST_ADDRESS + 1, "x")) == 400

        app = visit(f"http://127.0.0.1:{port}/{prefix}/salesman?count=9&seed=77")
        app.choose("Cities", "Your own file")
        upload = {"name": "three.csv", "mimeType": "text/csv", "buffer": b"0,0\n3,0\n3,4\n"}
        app.page.locator("input[type=file]").set_input_files(upload)
        expect(app.page.get_by_text("three: 3 cities", exact=True)).to_be_visible()
        app.press("Export")
        assert b"TOUR_SECTION" in app.download("Best tour as TSPLIB")
        assert app.download("steps as CSV", "link").startswith(b'"step"')
        app.page.keyboard.press("Escape")
        app.page.get_by_role("link", name="Playground").click()
        expect(app.player).to_contain_text("Acceptance rate")
        app.press("Export")
        assert app.download("steps as CSV", "link").startswith(b'"step"')
        app.page.keyboard.press("Escape")
        with app.new_picture():
            app.type("Start temperature T0", "37.5")

        def connections(replica):
            return len(psutil.Process(replica.process.pid).net_connections())

        max(replicas, key=connections).stop()
        set_decay_once_reconnected(app)
        expect(app.page).to_have_url(re.compile(rf"/{prefix}/?\?.*t0=37.5&decay=0.7"))
