"""Holds the price of work against what it really costs, on seeded random links of every page.

    python -m benchmarks.prices [--links 100] [--seed 1] [--cap 3] [LINK ...]

Each link runs in a process of its own, so this needs Linux. It exits with 1 if any is underpriced.
"""

import argparse
import math
import multiprocessing
import random
import resource
import sys
import time
from multiprocessing.connection import Connection
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

import sa_engine as sa
from sa_view.precompile import precompile
from sa_view.scenes.catalogue import work_for
from sa_view.scenes.view import PackedView
from sa_view.setting_types import Choice, Flag, Formula, Number
from sa_view.settings.catalogue import SETTINGS, page_ids
from sa_view.settings.links import PATHS, read_link

# A link is underpriced when it takes over FACTOR times its price, plus what any view may take.
FACTOR, FREE_SECONDS, FREE_BYTES = 3, 0.5, 60e6
FORMULAS = (
    "x^2 + 4 sin(2x)",
    "exp(-x^2)",
    "sum(x^2 - 10 cos(2 pi x))",
    "-sqrt(100 - sum(x^2))",
    r"\sum_{k=1}^{200}\sin(k*x)\cos(k*y)/k",
    r"2+\sum_{k=1}^{5000}\sin(k*x)/k^2",
)


class Bill(NamedTuple):
    outcome: str  # ran, refused, over the cap, or killed
    pricing_seconds: float = 0  # to read the link and price it, which nothing can cancel
    priced_seconds: float = 0
    seconds: float = 0
    priced_bytes: float = 0
    bytes: float = 0

    @property
    def faults(self) -> list[str]:
        checks = {
            "killed": self.outcome == "killed",
            "slow to price": self.pricing_seconds > 2 * FREE_SECONDS,
            "time": self.seconds > FACTOR * self.priced_seconds + FREE_SECONDS,
            "memory": self.bytes > 1.5 * self.priced_bytes + FREE_BYTES,
        }
        return [name for name, failed in checks.items() if failed]


def random_link(rng: random.Random, page: str) -> str:
    """Sizes are drawn evenly on a logarithmic scale, so that many are extreme."""
    problems = SETTINGS["problem"]
    assert isinstance(problems, Choice)
    given = {"problem": rng.choice(list(problems.options))}
    problem = read_link(page, given)[0].problem
    ids = page_ids(page, problem)
    given = {"problem": problem} if "problem" in ids else {}
    for id in ids:
        setting = SETTINGS[id]
        if id in given or rng.random() > (0.8 if id in ("experiment", "view", "count") else 0.3):
            continue
        match setting:
            case Choice():
                given[id] = rng.choice(list(setting.options))
            case Flag():
                given[id] = rng.choice("01")
            case Formula():
                given[id] = rng.choice(FORMULAS)
            case Number() if setting.whole or id == "length":
                low, high = max(setting.low, 1), min(setting.high, 1e6)
                given[id] = str(round(math.exp(rng.uniform(math.log(low), math.log(high)))))
    if "growth" in ids and "epochs" in given:
        given["growth"] = "1"  # or nearly every such run would be endless
    return f"/{PATHS[page]}?{urlencode(given).replace('+', '%C2%A0')}"


def peak_bytes() -> int:
    return 1024 * resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def bill_for(link: str, steps_a_second: float, cap: float) -> Bill:
    address = urlsplit(link)
    page = next(page for page, path in PATHS.items() if path == address.path.strip("/"))
    began, held = time.process_time(), peak_bytes()
    try:
        work = work_for(page, read_link(page, dict(parse_qsl(address.query)))[0])
        priced_at, price = time.process_time(), work.experiment.cost / steps_a_second
        if price > cap:
            return Bill("over the cap", priced_at - began, price)
        PackedView(work.run())
    except sa.InputError:
        return Bill("refused", time.process_time() - began, bytes=peak_bytes() - held)
    seconds, memory = time.process_time() - priced_at, peak_bytes() - held
    return Bill("ran", priced_at - began, price, seconds, work.experiment.memory, memory)


def bill_in_own_process(link: str, steps_a_second: float, cap: float) -> Bill:
    def child(pipe: Connection) -> None:
        limit = math.ceil(2 * FACTOR * cap)
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
        resource.setrlimit(resource.RLIMIT_DATA, (3 * 2**30, 3 * 2**30))
        pipe.send(bill_for(link, steps_a_second, cap))

    receiving, sending = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.get_context("fork").Process(target=child, args=(sending,))
    process.start()
    process.join()
    return receiving.recv() if receiving.poll() else Bill("killed")


def measured_steps_a_second() -> float:
    """This machine's speed at the simple step that prices are counted in."""
    f, method, proposal = sa.landscape("ackley"), sa.FixedTemperature(4_000_000), sa.Gaussian(0.2)
    began = time.process_time()
    sa.run_many(f, method, proposal=proposal, runs=1, seed=1, workers=1)
    return method.steps * f.step_cost(proposal) / (time.process_time() - began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("link", nargs="*", help="links to measure, in place of random ones")
    parser.add_argument("--links", type=int, default=100, help="how many random links")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cap", type=float, default=3, help="skip links priced over these seconds")
    parser.add_argument("--page", choices=PATHS, action="append", help="only these pages")
    options = parser.parse_args()

    # Compile and import everything first, so that no link pays for that.
    precompile()
    with_scipy = "/compare?experiment=many&runs=2&scipy=1&budget=10"
    for link in (with_scipy, *(f"/{path}" for path in PATHS.values())):
        bill_for(link, 1, math.inf)
    speed = measured_steps_a_second()
    rng, pages = random.Random(options.seed), options.page or list(PATHS)
    links = options.link or [random_link(rng, pages[i % len(pages)]) for i in range(options.links)]

    print(f"{speed / 1e6:.1f} million simple steps a second")
    print("outcome       to price  priced s  took s  priced MB  took MB")
    faulty = 0
    for link in links:
        bill = bill_in_own_process(link, speed, options.cap)
        faulty += bool(bill.faults)
        verdict = f"UNDERPRICED ({', '.join(bill.faults)}) {link}" if bill.faults else link[:60]
        print(
            f"{bill.outcome:<13} {bill.pricing_seconds:8.2f} {bill.priced_seconds:9.2f} "
            f"{bill.seconds:7.2f} {bill.priced_bytes / 1e6:10.0f} {bill.bytes / 1e6:8.0f} ",
            verdict,
            flush=True,
        )
    print(f"{faulty} of {len(links)} links are underpriced.")
    sys.exit(bool(faulty))


if __name__ == "__main__":
    main()
