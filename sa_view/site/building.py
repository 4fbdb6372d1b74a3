"""All the files of the site, as one priced task, and as a zip."""

import hashlib
import io
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from sa_engine.core.errors import InputError
from sa_view.exports.files import File
from sa_view.exports.web_page import offline_page
from sa_view.lessons.library import INVITATION
from sa_view.lessons.reading import Lesson
from sa_view.lessons.thumbnails import thumbnail_task
from sa_view.player.files import LOGO, PLAYER_FILES, PLOTLY_FILE, scripts_and_styles
from sa_view.scenes.catalogue import work_for
from sa_view.scenes.preview import preview_work
from sa_view.scenes.view import WORK_LIMIT
from sa_view.site.contents import Contents
from sa_view.site.runs import run_script
from sa_view.tasks import PricedTask, Report

GENERATOR = '<meta name="generator" content="Anneal Lab">'
FILES_FOLDER = "anneal-lab-files"
_SITE_FILES = PLAYER_FILES | scripts_and_styles(Path(__file__).parent / "static")
_PACKING_COST = 1e6  # for each run, in simple steps
# What a shared server makes for one viewer. The command has no such limits.
_MOST_RUNS, _MOST_COST = 600, 4 * WORK_LIMIT
_CONTENT = f"""{GENERATOR}
<header><nav aria-label="Pages">
{LOGO}<strong>Anneal Lab</strong><a href="#">Lessons</a><a href="#playground">Playground</a>
</nav></header>
<main><noscript>These lessons need JavaScript.</noscript></main>"""


class Site:
    """The site for these `lessons`, by id. Its runs are chosen now, and computed by `build`."""

    def __init__(self, lessons: dict[str, Lesson], most_runs: float = np.inf) -> None:
        contents = Contents()
        self.runs = contents.runs
        self.course: dict[str, Any] = {"invitation": INVITATION, "lessons": []}
        for id, lesson in lessons.items():
            self.course["lessons"].append(contents.lesson(id, lesson))
            if len(self.runs) > most_runs:
                raise InputError(_too_much(f"more than {most_runs} runs"))
        self.course["playground"] = contents.playground()
        self._works = [
            (preview_work if run.is_preview else work_for)(run.page, run.settings)
            for run in self.runs
        ]
        self._thumbnails = {id: thumbnail_task(lesson) for id, lesson in lessons.items()}
        self.cost = sum(_PACKING_COST + work.experiment.cost for work in self._works)
        self.cost += sum(task.cost for task in self._thumbnails.values())

    def build(self, halt: np.ndarray, report: Report) -> dict[str, bytes]:
        """Every file, by its path. `halt` and `report` are those of a `PricedTask`."""
        files: dict[str, bytes] = {}

        def add_script(content: bytes) -> str:
            """Named by its content, so that a browser never keeps an old run for a new page."""
            path = f"{FILES_FOLDER}/{hashlib.sha256(content).hexdigest()[:16]}.js"
            files[path] = content
            return path

        paths, done = [], 0.0
        for run, work in zip(self.runs, self._works, strict=True):
            report(done / self.cost)
            try:
                paths.append(add_script(run_script(work.run(halt), run.step)))
            except InputError as error:
                raise InputError(f"{run.title}: {error}") from None
            done += _PACKING_COST + work.experiment.cost
        pictures = {id: task.run(halt, report) for id, task in self._thumbnails.items()}
        made = {"runs": paths, "pictures": pictures, "plotly": add_script(PLOTLY_FILE.read_bytes())}
        index = offline_page("Anneal Lab", _CONTENT, self.course | made, _SITE_FILES, "site.js")
        return files | {"index.html": index.encode()}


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
