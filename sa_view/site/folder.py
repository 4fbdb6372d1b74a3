"""Writes the site to a folder, for `anneal-lab --export-site`."""

from pathlib import Path

from tqdm import tqdm

from sa_engine.core.errors import InputError
from sa_engine.runs.chain import new_halt
from sa_view.lessons.library import available_lessons
from sa_view.site.building import GENERATOR, RUNS_FOLDER, Site


def write_site(files: dict[str, bytes], folder: Path) -> None:
    """Write `files`, by path, and remove the runs that an earlier export left in the `folder`."""
    (folder / RUNS_FOLDER).mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (folder / path).write_bytes(content)
    for run in (folder / RUNS_FOLDER).glob("*.js"):
        if f"{RUNS_FOLDER}/{run.name}" not in files:
            run.unlink()


def export_site(folder: Path) -> str:
    """Write every available lesson to `folder`. Returns a sentence that says what was written."""
    index = folder / "index.html"
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    if index.exists() and GENERATOR.encode() not in index.read_bytes():
        raise InputError(f"{index} is not from Anneal Lab, so it was left. Name another folder.")
    lessons, complaints = available_lessons()
    if complaints:
        raise InputError("\n".join(["Nothing was written. Put these right first:", *complaints]))
    folder.mkdir(parents=True, exist_ok=True)  # if it cannot be made, say so before the wait
    style = "Computing the runs {percentage:3.0f}% {bar}"
    with tqdm(total=1, bar_format=style, leave=False, disable=None) as bar:
        files = Site(lessons).build(new_halt(), lambda share: bar.update(share - bar.n))
    write_site(files, folder)
    megabytes = sum(map(len, files.values())) / 1e6
    return f"Wrote {len(lessons)} lessons and a playground ({megabytes:.0f} MB). Open {index}"
