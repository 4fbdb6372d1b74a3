"""A server on loopback and a headless browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parents[2]
_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for_port(port: int, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.02)
    raise TimeoutError(f"Nothing listened on port {port}.")


class Server:
    """The app in `folder`, as `streamlit run app.py` or another command starts it."""

    def __init__(
        self, command: Sequence[str] = (), environment: Mapping[str, str] = {}, folder: Path = ROOT
    ) -> None:
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        usual = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true"]
        self._command = (
            [*command, f"--port={self.port}"] if command else [*usual, f"--server.port={self.port}"]
        )
        self._data = tempfile.TemporaryDirectory()  # never the user's own rooms
        own = {"PYTHONPATH": str(folder), "ANNEAL_LAB_DATA": self._data.name}
        self._environment = {**os.environ, **own, **environment}
        self._folder = folder
        self._log = tempfile.TemporaryFile("a+")  # noqa: SIM115 (it lives as long as the server)

    def start(self) -> None:
        self.process = subprocess.Popen(
            self._command,
            cwd=self._folder,
            env=self._environment,
            stdout=self._log,
            stderr=self._log,
        )
        wait_for_port(self.port)

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    @property
    def log(self) -> str:
        self._log.seek(0)
        return self._log.read()

    def __enter__(self) -> "Server":
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._data.cleanup()


def chromium_path() -> str | None:
    return os.environ.get("ANNEAL_LAB_BROWSER") or next(
        filter(None, map(shutil.which, _BROWSERS)), None
    )


@contextmanager
def chromium() -> Iterator[Browser]:
    flags = [
        "--disable-background-networking",
        "--disable-component-update",
        "--enable-unsafe-swiftshader",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=flags)


def open_player(page: Page, url: str) -> None:
    page.goto(url)
    page.wait_for_selector(".al-player[data-scenes]", timeout=120_000)


def watch_traffic(page: Page) -> list[str]:
    """A list that grows by the address of each request and message that the page sends."""
    sent: list[str] = []
    page.on("request", lambda request: sent.append(request.url))
    page.on("websocket", lambda ws: ws.on("framesent", lambda _: sent.append(ws.url)))
    return sent


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The quickest of a few tries, after one to warm up."""
    work()
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
