"""All the files of the site, as one priced task, and as a zip."""

import hashlib
import io
import json
import zipfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from sa_engine.core.errors import InputError
from sa_view.exports.files import File
from sa_view.exports.web_page import import_map
from sa_view.lessons.library import INVITATION
from sa_view.lessons.reading import Lesson
from sa_view.lessons.thumbnails import thumbnail_task
from sa_view.player.files import LOGO, PLAYER_FILES, PLOTLY_FILE, scripts_and_styles
from sa_view.scenes.catalogue import work_for
from sa_view.scenes.preview import preview_work
from sa_view.scenes.view import WORK_LIMIT
from sa_view.site.contents import Contents, Run
from sa_view.site.runs import run_script
from sa_view.tasks import PricedTask, Report

GENERATOR = '<meta name="generator" content="Anneal Lab">'
FILES_FOLDER = "anneal-lab-files"
_SITE_FILES = PLAYER_FILES | scripts_and_styles(Path(__file__).parent / "static")
_PACKING_COST = 1e6  # for each run, in simple steps
# What a shared server makes for one viewer. The command has no such limits.
_MOST_RUNS, _MOST_COST = 600, 4 * WORK_LIMIT


def _index_page(course: dict[str, Any]) -> str:
    """Scripts and styles are inside it, since a page on disk cannot import modules from files."""
    styles = "".join(_SITE_FILES[name].read_text("utf-8") for name in ("player.css", "site.css"))
    course_json = json.dumps(course).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
{GENERATOR}
<title>Anneal Lab</title>
<link rel="icon" href="data:image/svg+xml,{quote(LOGO)}">
<style>{styles}</style>
<header><nav aria-label="Pages">
{LOGO}<strong>Anneal Lab</strong><a href="#">Lessons</a><a href="#playground">Playground</a>
</nav></header>
<main><noscript>These lessons need JavaScript.</noscript></main>
<script type="application/json" id="course">{course_json}</script>
<script type="importmap">{import_map(_SITE_FILES)}</script>
<script type="module">import "site.js";</script>
</html>
"""


class Site:
    """The site for these `lessons`, by id. Its runs are chosen now, and computed by `build`."""

    def __init__(self, lessons: dict[str, Lesson], most_runs: float = np.inf) -> None:
        self.lessons, self._contents = lessons, Contents()
        self.course: dict[str, Any] = {"invitation": INVITATION, "lessons": []}
        self._owners: list[str] = []  # the title of the lesson that each run is for
        for id, lesson in lessons.items():
            self.course["lessons"].append(self._contents.lesson(id, lesson))
            self._owners += [lesson.title] * (len(self.runs) - len(self._owners))
            if len(self.runs) > most_runs:
                raise InputError(_too_much(f"more than {most_runs} runs"))
        self.course["playground"] = self._contents.playground()
        self._owners += ["Playground"] * (len(self.runs) - len(self._owners))
        self._works = [
            (preview_work if run.is_preview else work_for)(run.page, run.settings)
            for run in self.runs
        ]
        self._thumbnails = {id: thumbnail_task(lesson) for id, lesson in lessons.items()}
        self.cost = sum(_PACKING_COST + work.experiment.cost for work in self._works)
        self.cost += sum(task.cost for task in self._thumbnails.values())

    @property
    def runs(self) -> list[Run]:
        return self._contents.runs

    def build(self, halt: np.ndarray, report: Report) -> dict[str, bytes]:
        """Every file, by its path. `halt` and `report` are those of a `PricedTask`."""
        files: dict[str, bytes] = {}

        def add_script(content: bytes) -> str:
            """Named by its content, so that a browser never keeps an old run for a new page."""
            path = f"{FILES_FOLDER}/{hashlib.sha256(content).hexdigest()[:16]}.js"
            files[path] = content
            return path

        paths, done = [], 0.0
        for run, work, owner in zip(self.runs, self._works, self._owners, strict=True):
            report(done / self.cost)
            try:
                paths.append(add_script(run_script(work.run(halt), run.step)))
            except InputError as error:
                raise InputError(f"{owner}: {error}") from None
            done += _PACKING_COST + work.experiment.cost
        pictures = {id: task.run(halt, report) for id, task in self._thumbnails.items()}
        made = {"runs": paths, "pictures": pictures, "plotly": add_script(PLOTLY_FILE.read_bytes())}
        return files | {"index.html": _index_page(self.course | made).encode()}


def _too_much(what: str) -> str:
    return f"This course needs {what}. Use anneal-lab --export-site FOLDER, which has no limit."


def zip_file(lessons: dict[str, Lesson]) -> File:
    """The site for these `lessons`, by id, for a server to make."""

    def plan() -> PricedTask:
        site = Site(lessons, _MOST_RUNS)
        if site.cost > _MOST_COST:
            raise InputError(_too_much("more work than this server does for one viewer"))

        def run(halt: np.ndarray, report: Report) -> bytes:
            file = io.BytesIO()
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                for path, content in site.build(halt, report).items():
                    archive.writestr(path, content)
            return file.getvalue()

        return PricedTask(site.cost, run)

    return File("anneal-lab-course.zip", tuple((id, it.digest) for id, it in lessons.items()), plan)
