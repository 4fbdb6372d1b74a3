"""The examples in the manual run, and the assertions in them hold."""

import re
from pathlib import Path

import numpy as np
import pytest

import sa_engine as sa

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
}
EXAMPLES = {
    path.name: re.findall(r"```python\n(.*?)```", text, re.S) for path, text in PAGES.items()
}


@pytest.mark.parametrize("page", [page for page in EXAMPLES if EXAMPLES[page]])
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"sa": sa}
    for example in EXAMPLES[page]:
        exec(example, names)


def test_our_side_of_the_table_of_translations_runs_and_finds_the_minimum():
    def flip(spins, site):
        spins[site] *= -1

    def propose(spins, rng):
        site = rng.randrange(len(spins))
        return site, -2 * spins[site]

    names = {
        "sa": sa,
        "np": np,
        "f": lambda x: np.sum((x - 1) ** 2),
        "box": [(-5, 5)] * 2,
        "x0": [0, 0],
        "energy": sum,
        "move": lambda spins, rng: flip(spins, rng.randrange(len(spins))),
        "propose": propose,
        "apply": flip,
        "state": [1] * 6,
    }
    table = PAGES[ROOT / "docs/minimize.md"].partition("| There | Here |")[2]
    calls = re.findall(r"`([^`]+)` \|$", table, re.M)
    assert len(calls) == table.count("\n|") - 1
    for call in calls:
        if call.startswith("sa.minimize"):
            assert eval(call, names).fun < 1e-12
        else:
            exec(call, names)
    assert (names["best"], names["lowest"]) == ([-1] * 6, -6)
