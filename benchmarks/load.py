"""A lecture hall on loopback, speaking Streamlit's websocket protocol: python -m benchmarks.load

With `--against FOLDER`, each round also runs on that checkout, and the figures come as ratios.
The rounds in a room run only on this one.
"""

import argparse
import asyncio
import random
import time
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.voting import Class, hold_class
from sa_view.precompile import precompile
from tests.browser.harness import ROOT, Server

LARGEST_MAP = "experiment=map&cells=24&cell_runs=180"  # just under the limit
STOPS_DRAGGED_OVER = 5
PAUSES = (2, 5)  # the fewest and most seconds between one viewer's changes
CROWD_PAUSE = 15  # seconds between the changes that a whole room makes at once


class Page(NamedTuple):
    path: str
    changed: str  # the setting that its viewers keep changing
    link: tuple[tuple[str, str], ...] = ()


PLAYGROUND, SALESMAN = Page("", "t0"), Page("salesman", "t0")
HELD_CHAIN, RACE = Page("sampling", "temperature"), Page("compare", "budget")
CROWD = Page("sampling", "t0", (("view", "crowd"),))


class Round(NamedTuple):
    students: int
    seconds: float = 45
    map_makers: int = 0
    dragging: bool = False
    pages: tuple[Page, ...] = (PLAYGROUND,)
    choices: int = 0  # if any, all change the setting at once, each to one of this many values


ROUNDS: dict[str, Round | Class] = {
    "alone": Round(1, 20),
    "60": Round(60),
    "60+maps": Round(60, map_makers=5),
    "60-dragging": Round(60, dragging=True),
    "60-four-pages": Round(60, pages=(PLAYGROUND, HELD_CHAIN, RACE, SALESMAN)),
    "60-held-chain": Round(60, pages=(HELD_CHAIN,)),
    "60-crowd-same": Round(60, pages=(CROWD,), choices=1),
    "60-crowd-varied": Round(60, pages=(CROWD,), choices=12),
    "200": Round(200, 60),
    "200-dragging": Round(200, 60, dragging=True),
    "300": Round(300, 60),
    "400": Round(400, 60),
    "200-voting": Class(200, 4),
    "200-voting-at-once": Class(200, 0),
    "200-challenge": Class(200, 4, competing=True),
}


def new_value(id: str) -> str:
    return repr(random.randrange(2000, 20_000) if id == "budget" else random.uniform(1, 100))


def own_formula(number: int) -> dict[str, str]:
    """Every fourth viewer's link has one."""
    return {"formula": f"x^2/{number + 9}+sin(3x)*cos(y)"} if number % 4 == 3 else {}


def connect_to(server: Server) -> connect:
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(
        address, max_size=None, compression=None, proxy=None, open_timeout=60, ping_interval=None
    )


class Viewer:
    def __init__(self, socket: ClientConnection, page: Page, query: str) -> None:
        self.socket, self.page, self.query = socket, page, query
        self.page_hash = self.box = self.picture = ""
        self.box_fragment = self.polling = ""
        self.polling_interval = 0.0
        self.errors = self.received = 0

    async def ask(self, typed: str = "") -> float:
        """Opens the page, or types a value. Returns the seconds until the picture is finished."""
        start = time.perf_counter()
        await self._rerun(typed=typed)
        while self.polling:  # as the browser does while there is a progress bar
            await asyncio.sleep(self.polling_interval)
            await self._rerun(polled=self.polling)
        return time.perf_counter() - start

    async def _rerun(self, typed: str = "", polled: str = "") -> None:
        message = BackMsg()
        request = message.rerun_script
        request.query_string, request.page_name = self.query, self.page.path
        request.page_script_hash = self.page_hash
        if typed:
            request.widget_states.widgets.add(id=self.box, string_value=typed)
        request.fragment_id = self.box_fragment if typed else polled
        await self.socket.send(message.SerializeToString())
        while True:
            data = await self.socket.recv(decode=False)
            self.received += len(data)
            reply = ForwardMsg.FromString(data)
            self._read(reply)
            if (
                reply.HasField("script_finished")
                and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN
            ):
                return

    def _read(self, reply: ForwardMsg) -> None:
        element = reply.delta.new_element
        if reply.HasField("navigation"):
            self.page_hash, self.polling = reply.navigation.page_script_hash, ""
        elif reply.HasField("page_info_changed"):
            self.query = reply.page_info_changed.query_string
        elif element.text_input.id.endswith(f"-{self.page.changed}.typed"):
            self.box = element.text_input.id
            self.box_fragment = reply.delta.fragment_id
        elif 0 < reply.auto_rerun.interval < 1:
            self.polling = reply.auto_rerun.fragment_id
            self.polling_interval = reply.auto_rerun.interval
        elif element.bidi_component.id.endswith("-player"):
            self.picture = element.bidi_component.bytes[:80].hex()
        elif element.HasField("exception") or element.alert.format == element.alert.ERROR:
            self.errors += 1


class Hall:
    def __init__(self, server: Server, plan: Round) -> None:
        self.server, self.plan = server, plan
        self.dragged_pictures = 0
        self.start = time.monotonic()
        self.end = self.start + plan.seconds
        self.seed = random.randrange(10**9)  # so that no round finds another's views in the cache
        self.openings: list[float] = []
        self.answers: list[float] = []
        self.errors = 0

    async def _drag(self, query: str) -> None:
        """Asks for pictures as the player does while a slider is held, until the server is busy."""
        for _ in range(STOPS_DRAGGED_OVER):
            link = urlencode(dict(parse_qsl(query)) | {"t0": new_value("t0")})
            reader, writer = await asyncio.open_connection("127.0.0.1", self.server.port)
            writer.write(f"GET /anneal-scenes/playground/t0?{link} HTTP/1.0\r\n\r\n".encode())
            status = (await reader.read()).split(maxsplit=2)[1]
            writer.close()
            self.errors += status not in (b"200", b"202")
            if status != b"200":
                return
            self.dragged_pictures += 1
            await asyncio.sleep(0.08)

    def _next_change(self, page: Page, rng: random.Random) -> tuple[float, str]:
        """How long to wait, and what to type then."""
        if not self.plan.choices:
            return rng.uniform(*PAUSES), new_value(page.changed)
        past, since = divmod(time.monotonic() - self.start, CROWD_PAUSE)
        return CROWD_PAUSE - since, repr(past + 1.5 + rng.randrange(self.plan.choices) / 32)

    async def student(self, number: int) -> None:
        """All open their link at once."""
        rng = random.Random(number)
        page = rng.choice(self.plan.pages)
        link = dict(page.link, seed=str(self.seed))
        if page not in (SALESMAN, CROWD):
            link |= own_formula(number)
        async with connect_to(self.server) as socket:
            viewer = Viewer(socket, page, urlencode(link))
            self.openings.append(await viewer.ask())
            while True:
                pause, value = self._next_change(page, rng)
                if time.monotonic() + pause > self.end - 0.1:
                    break
                drag = [self._drag(viewer.query)] if self.plan.dragging else []
                await asyncio.gather(asyncio.sleep(pause), *drag)
                before = viewer.picture
                self.answers.append(await viewer.ask(value))
                shown = dict(parse_qsl(viewer.query))
                own = (link | {page.changed: value}).items() <= shown.items()
                self.errors += viewer.picture == before or not own
            self.errors += viewer.errors

    async def map_maker(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(self.plan.seconds), connect_to(self.server) as socket:
                while True:
                    viewer = Viewer(socket, RACE, f"{LARGEST_MAP}&seed={random.randrange(10**9)}")
                    await viewer.ask()
                    self.errors += viewer.errors


def _processes(server: Server) -> list[psutil.Process]:
    main = psutil.Process(server.process.pid)
    return [main, *main.children()]


def cpu_seconds(server: Server) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in _processes(server))


def memory_bytes(server: Server) -> int:
    return sum(process.memory_info().rss for process in _processes(server))


async def lecture(server: Server, plan: Round) -> dict[str, float]:
    hall, sizes, cpu_before = Hall(server, plan), [], cpu_seconds(server)

    async def weigh() -> None:
        while time.monotonic() < hall.end:
            sizes.append(memory_bytes(server))
            await asyncio.sleep(1)

    students = map(hall.student, range(plan.students))
    map_makers = (hall.map_maker() for _ in range(plan.map_makers))
    await asyncio.wait_for(asyncio.gather(weigh(), *students, *map_makers), plan.seconds + 120)
    answers = hall.answers or [np.nan]
    return {
        "all open, s": max(hall.openings),
        "median, ms": 1e3 * float(np.median(answers)),
        "p95, ms": 1e3 * float(np.quantile(answers, 0.95)),
        "CPU an answer, ms": 1e3
        * (cpu_seconds(server) - cpu_before)
        / len(answers + hall.openings),
        "answers": len(hall.answers),
        "dragged pictures": hall.dragged_pictures,
        "peak MB": max(sizes) / 1e6,
        "errors": hall.errors,
    }


def checkouts(against: Path | None) -> list[Path]:
    return [ROOT] if against is None else [ROOT, against.resolve()]


def start_servers(stack: ExitStack, against: Path | None) -> list[Server]:
    """This checkout's server and then the other's, if there is one, with their engines loaded."""
    precompile()
    servers = [stack.enter_context(Server(folder=folder)) for folder in checkouts(against)]
    for server in servers:
        asyncio.run(lecture(server, Round(4, 6, map_makers=1, pages=(PLAYGROUND, HELD_CHAIN))))
    return servers


def report(name: str, ours: dict[str, float], theirs: dict[str, float] | None = None) -> None:
    print(name)
    for figure, value in ours.items():
        line = f"  {figure:24}{value:9.4g}"
        if theirs is not None:
            other = theirs[figure]
            line += f"  against {other:7.4g}" + (f"  = {value / other:.2f} ×" if other else "")
        print(line, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rounds", nargs="*", default=ROUNDS, help=f"some of: {', '.join(ROUNDS)}")
    parser.add_argument("--against", type=Path, help="another checkout, such as the last release")
    parser.add_argument("--seconds", type=float, help="for each round; 600 shows any leak")
    options = parser.parse_args()
    with ExitStack() as stack:
        servers = start_servers(stack, options.against)
        for name in options.rounds:
            plan = ROUNDS[name]._replace(seconds=options.seconds or ROUNDS[name].seconds)
            if isinstance(plan, Class):
                cpu = partial(cpu_seconds, servers[0])
                report(name, asyncio.run(hold_class(servers[0], plan, cpu)))
            else:
                report(name, *(asyncio.run(lecture(server, plan)) for server in servers))
        print("tracebacks in the logs:", *(server.log.count("Traceback") for server in servers))


if __name__ == "__main__":
    main()
