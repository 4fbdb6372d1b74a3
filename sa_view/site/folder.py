"""Writes the site to a folder, for `anneal-lab --export-site`."""

import re
from pathlib import Path

from tqdm import tqdm

from sa_engine.core.errors import InputError
from sa_engine.runs.chain import new_halt
from sa_view.lessons.library import available_lessons
from sa_view.site.building import FILES_FOLDER, GENERATOR, Site


def earlier_files(folder: Path) -> set[str]:
    """The paths that an earlier export to this `folder` wrote, besides index.html.

    Raises an `InputError` if exporting there would replace a file of the user's.
    """
    index = folder / "index.html"
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    if not index.exists():
        return set()
    page = index.read_text("utf-8", "replace")
    if GENERATOR not in page:
        raise InputError(f"{index} is not from Anneal Lab, so it was left. Name another folder.")
    return set(re.findall(rf"{FILES_FOLDER}/[0-9a-f]{{16}}\.js", page))


def write_site(files: dict[str, bytes], folder: Path) -> None:
    """Write `files`, by path, in place of an earlier export. All else in the `folder` stays."""
    outdated = earlier_files(folder) - files.keys()
    (folder / FILES_FOLDER).mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        (folder / path).write_bytes(content)
    for path in outdated:
        (folder / path).unlink(missing_ok=True)


def export_site(folder: Path) -> str:
    """Write every available lesson to `folder`. Returns a sentence that says what was written."""
    lessons, complaints = available_lessons()
    if complaints:
        raise InputError("\n".join(["Nothing was written. Put these right first:", *complaints]))
    # If the folder will not do, say so before the wait.
    earlier_files(folder)
    folder.mkdir(parents=True, exist_ok=True)
    style = "Computing the runs {percentage:3.0f}% {bar}"
    with tqdm(total=1, bar_format=style, leave=False, disable=None) as bar:
        files = Site(lessons).build(new_halt(), lambda share: bar.update(share - bar.n))
    write_site(files, folder)
    size = f"{sum(map(len, files.values())) / 1e6:.0f} MB"
    return f"Wrote {len(lessons)} lessons and a playground ({size}). Open {folder / 'index.html'}"
