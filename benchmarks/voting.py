"""A class in a room: simulated phones, and the lecturer's screen in a real browser.

These are the voting and challenge rounds of `python -m benchmarks.load`.
"""

import asyncio
import csv
import io
import random
import re
import time
from collections.abc import Awaitable, Callable
from typing import NamedTuple
from urllib.parse import urlencode

import numpy as np
from playwright.async_api import Page, async_playwright

from tests.browser.harness import Server, chromium_path

_ASK_EVERY = 1.5  # seconds, as sa_view/rooms/static/follow.js does
_PATIENCE = 300_000  # milliseconds


class Class(NamedTuple):
    students: int
    seconds: float  # over which their votes are spread
    competing: bool = False  # whether they go on to a challenge


class Phone:
    """It opens a connection for each request, which costs the server more than a real one does."""

    def __init__(self, port: int, path: str, number: int) -> None:
        self.port, self.path, self.number = port, path, number
        self.cookie = self.screen = ""

    async def request(self, query: str = "", /, **form: object) -> str:
        body = urlencode(form)
        accept = "*/*" if self.cookie else "text/html"
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        writer.write(
            f"{'POST' if form else 'GET'} {self.path}{query} HTTP/1.0\r\nAccept: {accept}\r\n"
            f"Cookie: {self.cookie}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        answer = (await reader.read()).decode()
        writer.close()
        if cookie := re.search(r"set-cookie: (anneal_browser=\w+)", answer):
            self.cookie = cookie[1]
        if screen := re.search(r'<main data-screen="([\w-]+)"', answer):
            self.screen = screen[1]
        return answer

    async def join(self) -> None:
        await self.request()
        await self.request(nickname=f"Student {self.number}")

    async def follow(self) -> None:
        await asyncio.sleep(random.uniform(0, _ASK_EVERY))
        while True:
            await self.request(f"?showing={self.screen}")
            await asyncio.sleep(_ASK_EVERY)

    async def send(self, delay: float, expected: str, **form: object) -> float:
        """Answer the question on screen. Returns the seconds until the page says so."""
        await asyncio.sleep(delay)
        start = time.perf_counter()
        answer = await self.request(question=self.screen.split("-")[1], **form)
        return time.perf_counter() - start if expected in answer else np.nan


async def _seconds(waiting: Awaitable[object]) -> float:
    start = time.perf_counter()
    await waiting
    return time.perf_counter() - start


async def _all_reach(phones: list[Phone], screen: str) -> None:
    while not all(re.fullmatch(screen, phone.screen) for phone in phones):
        await asyncio.sleep(0.02)


async def _press(page: Page, *names: str) -> None:
    for name in names:
        await (
            page.get_by_role("button", name=name)
            .or_(page.get_by_role("tab", name=name))
            .first.click()
        )


async def _shows(page: Page, text: str) -> None:
    """Playwright's own waiting looks too seldom to time with."""
    script = "text => document.body.textContent.includes(text)"
    await page.wait_for_function(script, arg=text, polling=30)


async def _vote(page: Page, phones: list[Phone], seconds: float) -> dict[str, float]:
    start, count = time.perf_counter(), len(phones)
    votes = (p.send(seconds * p.number / count, "Your vote", choice=p.number % 3) for p in phones)
    waits = await asyncio.gather(*votes)
    last = time.perf_counter() - start
    tally = await _seconds(_shows(page, f"{count} of {count} voted"))
    await _press(page, "Reveal the votes")
    reached = await _seconds(_all_reach(phones, r"poll-\d+-\d+"))
    shown = map(int, await page.locator(".room-count").all_inner_texts())
    cast = np.bincount([phone.number % 3 for phone in phones])
    return {
        "last vote in, s": last,
        "a vote's p95, ms": 1e3 * float(np.quantile(waits, 0.95)),
        "tally after that, s": tally,
        "bars on phones, s": reached,
        "votes lost": sum(abs(a - b) for a, b in zip(shown, cast, strict=True)),
    }


async def _compete(page: Page, phones: list[Phone], seconds: float) -> dict[str, float]:
    """The worst case: everyone submits a different schedule just before the reveal."""
    await _press(page, "Room", "Challenge", "Start the Rastrigin challenge")
    await _all_reach(phones, r"challenge-\d+")

    async def everyone(action: str, expected: str) -> list[float]:
        def send(phone: Phone) -> Awaitable[float]:
            tuning = {"t0": random.uniform(1, 100), "decay": 0.95, "growth": 1}
            delay = seconds * phone.number / len(phones)
            return phone.send(delay, expected, action=action, **tuning)

        return await asyncio.gather(*map(send, phones))

    tries = await everyone("try", "Your tries")
    await everyone("submit", "Submitted")
    await _press(page, "Reveal the table")
    table = await _seconds(_shows(page, f"{len(phones)} entered"))
    await _press(page, "Room", "Results")
    async with page.expect_download() as download:
        await page.get_by_role("link", name="Download the results").click()
    text = (await (await download.value).path()).read_text(encoding="utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    return {
        "a try's p95, ms": 1e3 * float(np.quantile(tries, 0.95)),
        "table scored, s": table,
        "rows lost": 2 * len(phones) - sum(bool(row["answer"] or row["success"]) for row in rows),
    }


async def _cost(cpu: Callable[[], float], request: Callable[[], Awaitable[object]]) -> float:
    before = cpu()
    await asyncio.gather(*(request() for _ in range(400)))
    return 1e3 * (cpu() - before) / 400


async def hold_class(server: Server, plan: Class, cpu: Callable[[], float]) -> dict[str, float]:
    """`cpu` gives the seconds of CPU that the server has used so far."""
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium_path())
        page = await browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(_PATIENCE)
        await page.goto(f"{server.url}/lessons?lesson=cooling&present=1")
        await _press(page, "Room", "Open a room")
        link = await page.get_by_role("dialog").locator("pre").inner_text()
        await page.keyboard.press("Escape")
        assert link.startswith(f"{server.url}/join/"), link
        path = link.strip().removeprefix(server.url)
        phones = [Phone(server.port, path, number) for number in range(plan.students)]
        figures = {"all joined, s": await _seconds(asyncio.gather(*map(Phone.join, phones)))}

        # Streamlit's health check is the least that this server can spend on any request.
        one, bare = phones[0], Phone(server.port, "/_stcore/health", 0)
        figures["CPU a health check, ms"] = await _cost(cpu, bare.request)
        figures["CPU a look, ms"] = await _cost(cpu, lambda: one.request(f"?showing={one.screen}"))

        following = asyncio.gather(*map(Phone.follow, phones))
        before = cpu()
        figures |= await _vote(page, phones, plan.seconds)
        if plan.competing:
            figures |= await _compete(page, phones, plan.seconds)
        figures["CPU since joining, s"] = cpu() - before
        following.cancel()
        await asyncio.gather(following, return_exceptions=True)
    return figures
