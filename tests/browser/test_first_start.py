"""What a viewer sees while Numba compiles."""

import sys

from harness import Server
from playwright.sync_api import expect

# The app, with queens that seem to be compiling until a file appears.
STILL_COMPILING = """
import sys, time
from pathlib import Path
from numba.core import event
from sa_ui.command import main
from sa_view.settings.catalogue import KINDS

gate, picture = Path(sys.argv.pop(1)), KINDS["queens"].picture

def slow_picture(kind, *arguments):
    with event.trigger_event("numba:compile"):
        while not gate.exists():
            time.sleep(0.05)
    return picture(*arguments)

type(KINDS["queens"]).picture = slow_picture
main()
"""


def test_a_page_says_that_it_is_compiling_and_others_go_on(visit, tmp_path):
    gate = tmp_path / "gate"
    with Server([sys.executable, "-c", STILL_COMPILING, str(gate), "--no-browser"]) as server:
        waiting = visit(f"{server.url}/problems?problem=queens", player=False)
        expect(waiting.page.get_by_text("Compiling the engine for this")).to_be_visible()
        expect(visit(server.url).player).to_be_visible()
        gate.touch()
        expect(waiting.player).to_be_visible()
    assert "Traceback" not in server.log
