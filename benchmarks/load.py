"""A lecture hall on loopback, speaking Streamlit's websocket protocol: python -m benchmarks.load

Add --soak for ten minutes of 60 viewers. The peer is one viewer alone on the same server.
"""

import argparse
import asyncio
import random
import time
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from sa_view.settings.links import PATHS
from tests.browser.harness import Server

LARGEST_MAP = "experiment=map&cells=24&cell_runs=180"  # just under the limit
STOPS_DRAGGED_OVER = 5
CHANGED = {"playground": "t0", "sampling": "temperature", "compare": "budget", "salesman": "t0"}


class Round(NamedTuple):
    students: int
    seconds: float = 45
    map_makers: int = 0
    dragging: bool = False
    pages: tuple[str, ...] = ("playground",)


ROUNDS = {
    "60 viewers": Round(60),
    "60, and 5 with the largest maps": Round(60, map_makers=5),
    "60, dragging": Round(60, dragging=True),
    "60, spread over four pages": Round(60, pages=tuple(CHANGED)),
    "60 on the held chain": Round(60, pages=("sampling",)),
    "200 viewers": Round(200, 60),
    "200, dragging": Round(200, 60, dragging=True),
}


def _new_value(id: str) -> str:
    return repr(random.randrange(2000, 20_000) if id == "budget" else random.uniform(1, 100))


class Viewer:
    def __init__(self, socket: ClientConnection, page: str, query: str) -> None:
        self.socket, self.page, self.query = socket, page, query
        self.page_hash = self.box = self.picture = ""
        self.box_fragment = self.polling = ""
        self.errors = 0

    async def rerun(self, typed: str = "", polled: str = "") -> float:
        """Seconds until the page has been sent whole."""
        message = BackMsg()
        request = message.rerun_script
        request.query_string, request.page_name = self.query, PATHS[self.page]
        request.page_script_hash = self.page_hash
        if typed:
            request.widget_states.widgets.add(id=self.box, string_value=typed)
        request.fragment_id = self.box_fragment if typed else polled
        start = time.perf_counter()
        await self.socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv(decode=False))
            self._read(reply)
            if (
                reply.HasField("script_finished")
                and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN
            ):
                return time.perf_counter() - start

    def _read(self, reply: ForwardMsg) -> None:
        element = reply.delta.new_element
        if reply.HasField("navigation"):
            self.page_hash, self.polling = reply.navigation.page_script_hash, ""
        elif reply.HasField("page_info_changed"):
            self.query = reply.page_info_changed.query_string
        elif element.text_input.id.endswith(f"-{CHANGED[self.page]}.typed"):
            self.box = element.text_input.id
            self.box_fragment = reply.delta.fragment_id
        elif 0 < reply.auto_rerun.interval < 1:
            self.polling = reply.auto_rerun.fragment_id
        elif element.bidi_component.id.endswith("-player"):
            self.picture = element.bidi_component.bytes[:80].hex()
        elif element.HasField("exception") or element.alert.format == element.alert.ERROR:
            self.errors += 1


class Hall:
    def __init__(self, server: Server, plan: Round) -> None:
        self.port, self.plan = server.port, plan
        self.dragged_pictures = 0
        self.address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
        self.end = time.monotonic() + plan.seconds
        self.openings: list[float] = []
        self.answers: list[float] = []
        self.errors = 0

    def _connect(self) -> connect:
        return connect(
            self.address,
            max_size=None,
            compression=None,
            proxy=None,
            open_timeout=60,
            ping_interval=None,
        )

    async def _drag(self, query: str) -> None:
        """Asks for pictures as the player does while a slider is held, until the server is busy."""
        for _ in range(STOPS_DRAGGED_OVER):
            link = urlencode(dict(parse_qsl(query)) | {"t0": _new_value("t0")})
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            writer.write(f"GET /anneal-scenes/playground/t0?{link} HTTP/1.0\r\n\r\n".encode())
            status = (await reader.read()).split(maxsplit=2)[1]
            writer.close()
            self.errors += status not in (b"200", b"202")
            if status != b"200":
                return
            self.dragged_pictures += 1
            await asyncio.sleep(0.08)

    async def student(self, number: int) -> None:
        """All open their link at once. Every fourth has a formula of their own."""
        rng = random.Random(number)
        page = rng.choice(self.plan.pages)
        has_formula = number % 4 == 3 and page != "salesman"
        link = {"formula": f"x^2/{number + 9}+sin(3x)*cos(y)"} if has_formula else {}
        async with self._connect() as socket:
            viewer = Viewer(socket, page, urlencode(link))
            self.openings.append(await viewer.rerun())
            while time.monotonic() + (pause := rng.uniform(2, 5)) < self.end:
                drag = [self._drag(viewer.query)] if self.plan.dragging else []
                await asyncio.gather(asyncio.sleep(pause), *drag)
                value, before = _new_value(CHANGED[page]), viewer.picture
                self.answers.append(await viewer.rerun(value))
                shown = dict(parse_qsl(viewer.query))
                own = (link | {CHANGED[page]: value}).items() <= shown.items()
                self.errors += viewer.picture == before or not own
            self.errors += viewer.errors

    async def map_maker(self) -> None:
        async with self._connect() as socket:
            while time.monotonic() < self.end:
                viewer = Viewer(socket, "compare", f"{LARGEST_MAP}&seed={random.randrange(10**9)}")
                await viewer.rerun()
                while viewer.polling and time.monotonic() < self.end:  # as the browser does
                    await asyncio.sleep(0.25)
                    await viewer.rerun(polled=viewer.polling)
                self.errors += viewer.errors


async def lecture(server: Server, plan: Round) -> tuple[Hall, list[float]]:
    hall, sizes = Hall(server, plan), []

    async def weigh() -> None:
        main = psutil.Process(server.process.pid)
        while time.monotonic() < hall.end:
            sizes.append(sum(each.memory_info().rss for each in (main, *main.children())) / 1e6)
            await asyncio.sleep(1)

    students = map(hall.student, range(plan.students))
    map_makers = (hall.map_maker() for _ in range(plan.map_makers))
    await asyncio.wait_for(asyncio.gather(weigh(), *students, *map_makers), plan.seconds + 120)
    return hall, sizes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--soak", action="store_true")
    rounds = {"60 for ten minutes": Round(60, 600)} if parser.parse_args().soak else ROUNDS
    with Server() as server:
        asyncio.run(lecture(server, Round(4, 8, map_makers=1)))  # loads the compiled engine
        alone = np.median(asyncio.run(lecture(server, Round(1, 15)))[0].answers)
        print(f"one viewer: {1000 * alone:.0f} ms")
        for name, plan in rounds.items():
            hall, sizes = asyncio.run(lecture(server, plan))
            median, p95 = np.quantile(hall.answers, [0.5, 0.95])
            memory = " ".join(f"{max(part):.0f}" for part in np.array_split(sizes, 5))
            print(
                f"{name}: all open in {max(hall.openings):.1f} s; {len(hall.answers)} moves, "
                f"median {1e3 * median:.0f} ms, p95 {1e3 * p95:.0f} ms ({p95 / alone:.1f} × alone);"
                f" {hall.dragged_pictures} pictures while dragging; {hall.errors} errors; "
                f"MB over time: {memory}"
            )
        print(f"tracebacks in the server's log: {server.log.count('Traceback')}")


if __name__ == "__main__":
    main()
