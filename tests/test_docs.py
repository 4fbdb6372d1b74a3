"""The examples in the manual run, and the assertions in them hold."""

import re
from pathlib import Path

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
