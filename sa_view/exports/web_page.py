"""One HTML file that plays offline, with the same player as the app."""

import base64
import json
from dataclasses import replace
from html import escape
from pathlib import Path
from urllib.parse import quote

from sa_view.player.files import LOGO, PLAYER_FILES, PLOTLY_FILE
from sa_view.player.packing import pack_scene
from sa_view.player.scene import Scene
from sa_view.scenes.view import View

_THINNED = (
    " This file holds {frames:,} of the run's {steps:,} steps, and stepping goes from one of those "
    "to the next."
)


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


def offline_page(title: str, content: str, data: object, files: dict[str, Path], main: str) -> str:
    """A page that holds all its code, since one on disk cannot import modules from files.

    Args:
        title: Plain text.
        content: The page's own HTML.
        data: What its scripts read, as JSON in the element #data.
        files: The modules and style sheets, by name. Each module gets a data address.
        main: The name of the module to run.
    """
    modules, styles = {}, ""
    for name, path in files.items():
        if name.endswith(".js"):
            source = path.read_bytes().replace(b'from "./', b'from "')
            modules[name] = f"data:text/javascript;base64,{_base64(source)}"
        else:
            styles += path.read_text(encoding="utf-8")
    data_json = json.dumps(data).replace("<", "\\u003c")
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<link rel="icon" href="data:image/svg+xml,{quote(LOGO)}">
<style>{styles}</style>
{content}
<script type="application/json" id="data">{data_json}</script>
<script type="importmap">{json.dumps({"imports": modules})}</script>
<script type="module">import "{main}";</script>
</html>
"""


def offline_scene(view: View) -> Scene:
    """The view's scene for a page with no server, which cannot fetch the steps between frames."""
    scene, note = view.scene, ""
    if scene.frames and len(scene.frames["step"]) <= scene.frames["step"][-1]:
        steps = scene.frames["step"]
        note = _THINNED.format(frames=int((steps > 0).sum()), steps=int(steps[-1]))
    return replace(
        scene, rough={}, facts=view.facts, hint=scene.hint + note, ending=scene.ending + note
    )


def web_page(views: dict[str, View], opening: int = 0) -> str:
    """`views` has one entry, or a few that a slider moves between, by label.

    `opening` is the place among them of the one that the page opens on.
    """
    first = list(views.values())[opening]
    runs = [
        {"label": label, "scene": _base64(pack_scene(offline_scene(view)))}
        for label, view in views.items()
    ]
    formula = first.recording.setup.problem.formula_text if first.recording else ""
    content = f"""<style>
:root {{ color-scheme: light dark; }}
body {{ margin: 10px 16px 0; font: 15px system-ui, sans-serif; }}
body {{ background: light-dark(#fff, #10151d); }}
header {{ display: flex; flex-wrap: wrap; align-items: center; gap: 4px 16px; margin-bottom: 8px; }}
h1 {{ margin: 0; font-size: 1.2em; }}
</style>
<header>
<h1>{escape(first.title)}</h1><code>{escape(formula)}</code>
<input id="run" type="range" max="{len(runs) - 1}" value="{opening}" autocomplete="off"
  aria-labelledby="label"{" hidden" if len(runs) == 1 else ""}>
<span id="label"></span>
</header>
<script>{PLOTLY_FILE.read_text(encoding="utf-8")}</script>"""
    return offline_page(f"{first.title} · Anneal Lab", content, runs, PLAYER_FILES, "in-file.js")
