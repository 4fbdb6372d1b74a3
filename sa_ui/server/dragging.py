"""The scene for a slider's value while it is still being dragged.

Streamlit reports a slider only when it is let go, so until then the player asks here. The answer
is a pure function of the link, and the cache has it ready when Streamlit does report.
"""

import asyncio

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from sa_engine.core.errors import InputError
from sa_ui.server import turns
from sa_ui.server.assets import UNCOMPRESSED
from sa_view.cache import views
from sa_view.scenes.catalogue import view_key, work_for
from sa_view.scenes.view import HEAVY
from sa_view.settings.editing import RESHAPING
from sa_view.settings.links import PATHS, read_link

_ASK_AGAIN_LATER, _WAIT_FOR_RELEASE = 202, 204
_one_at_a_time = asyncio.Lock()  # a room full of dragging must not crowd out everything else


async def serve_scene(request: Request) -> Response:
    page = request.path_params["page"]
    if page not in PATHS or request.path_params["slider"] in RESHAPING:
        return Response(status_code=_WAIT_FOR_RELEASE)
    if turns.is_crowded() or _one_at_a_time.locked():
        return Response(status_code=_ASK_AGAIN_LATER)
    async with _one_at_a_time:
        return await run_in_threadpool(_scene, page, dict(request.query_params))


def _scene(page: str, link: dict[str, str]) -> Response:
    try:
        settings, notices = read_link(page, link)
        work = work_for(page, settings)
        if notices or work.experiment.cost > HEAVY / 2:
            return Response(status_code=_WAIT_FOR_RELEASE)
        scene = views.once(view_key(page, settings), work.ready).scene
    except InputError:
        return Response(status_code=_WAIT_FOR_RELEASE)
    return Response(scene.data, headers={"X-Scene": scene.id, **UNCOMPRESSED})
