"""The scene for a slider's value while it is still being dragged.

Streamlit reports a slider only when it is let go, so until then the player asks here. The answer
is a pure function of the link, and the cache usually has it when Streamlit does report.
"""

import threading

from starlette.requests import Request
from starlette.responses import Response

from sa_engine.errors import InputError
from sa_ui import turns
from sa_ui.cache import views
from sa_ui.scenes.catalogue import view_key, work_for
from sa_ui.scenes.view import HEAVY, Ready
from sa_ui.settings.editing import RESHAPING
from sa_ui.settings.links import PATHS, read_link

_turn = threading.Semaphore(1)  # a room full of dragging must not crowd out everything else


def serve_scene(request: Request) -> Response:
    """204 means: wait for the slider to be let go. 202 means: busy, so ask again later."""
    page, link = request.path_params["page"], dict(request.query_params)
    if page not in PATHS or request.path_params["slider"] in RESHAPING:
        return Response(status_code=204)
    if turns.in_line() > 1 or not _turn.acquire(timeout=0.02):
        return Response(status_code=202)
    try:
        settings, notices = read_link(page, link)
        work = work_for(page, settings)
        if notices or work.experiment.cost > HEAVY / 2:
            return Response(status_code=204)
        key = view_key(page, settings)
        if work.player_only and views.recall(key) is None:
            scene = Ready.of(work.player_only()).scene
        else:
            scene = views.once(key, work.ready).scene
    except InputError:
        return Response(status_code=204)
    finally:
        _turn.release()
    # "identity" keeps the server from compressing it, which would take longer than making it.
    return Response(scene.data, headers={"X-Scene": scene.id, "Content-Encoding": "identity"})
