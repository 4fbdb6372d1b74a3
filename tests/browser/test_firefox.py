"""Every page plays in Firefox. Playwright needs a build of its own, so this uses WebDriver BiDi."""

import json
import os
import shutil
import subprocess
import time

import harness
import pytest
from websockets.sync.client import connect

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")
PAGES = ["/", "/?surface=1", "/sampling", "/compare", "/salesman", "/problems"]
# The step on show and the main chart's moving marks, once Plotly has drawn its part too.
FRAME = """document.querySelector(".al-player .js-plotly-plot") && JSON.stringify([
  document.querySelector(".al-place input").value,
  document.querySelector(".al-marks").toDataURL().length,
])"""


class Firefox:
    def __init__(self, socket):
        self.socket, self.errors = socket, []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": 1, "method": method, "params": parameters}))
        while (message := json.loads(self.socket.recv(120)))["type"] == "event":
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def frames(self, url):
        """What the player shows, looked at again and again for up to two minutes."""
        self.send("browsingContext.navigate", context=self.tab, url=url, wait="complete")
        deadline, target = time.monotonic() + 120, {"context": self.tab}
        while time.monotonic() < deadline:
            answer = self.send(
                "script.evaluate", expression=FRAME, target=target, awaitPromise=False
            )
            if frame := answer["result"].get("value"):
                yield json.loads(frame)
            time.sleep(0.1)


@pytest.fixture
def firefox(tmp_path):
    if FIREFOX is None and not os.environ.get("CI"):
        pytest.skip("Firefox is not on PATH")
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    port = harness.free_port()
    flags = ["--headless", "--no-remote", f"--remote-debugging-port={port}", "--profile", tmp_path]
    with subprocess.Popen([FIREFOX, *flags], stderr=subprocess.DEVNULL) as process:
        try:
            harness.wait_for_port(port)
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None, open_timeout=60) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_every_page_plays(firefox, server):
    for path in [*PAGES, "/lessons?lesson=greedy&stage=1"]:
        frames = firefox.frames(server.url + path)
        first_step, first_marks = next(frames)
        assert any(step != first_step and marks != first_marks for step, marks in frames), path
    assert firefox.errors == []
