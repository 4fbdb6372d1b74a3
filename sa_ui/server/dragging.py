"""The scene for a slider's value while it is still being dragged.

Streamlit reports a slider only when it is let go, so until then the player asks here. The answer
is a pure function of the link, and the cache has it ready when Streamlit does report.
"""

from starlette.requests import Request
from starlette.responses import Response

from sa_engine.core.errors import InputError
from sa_ui.server import scheduler
from sa_ui.server.assets import UNCOMPRESSED
from sa_view.scenes.catalogue import view_key, view_task
from sa_view.scenes.view import HEAVY
from sa_view.settings.catalogue import reshapes_problem
from sa_view.settings.links import PATHS, read_link

_ASK_AGAIN_LATER, _WAIT_FOR_RELEASE = 202, 204


def serve_scene(request: Request) -> Response:
    page = request.path_params["page"]
    if page not in PATHS or reshapes_problem(request.path_params["slider"]):
        return Response(status_code=_WAIT_FOR_RELEASE)
    if scheduler.is_busy():  # a room full of dragging must not crowd out everything else
        return Response(status_code=_ASK_AGAIN_LATER)
    with scheduler.one_at_a_time():
        try:
            settings, notices = read_link(page, request.query_params)
            task = view_task(page, settings)
            if notices or task.cost > HEAVY:
                return Response(status_code=_WAIT_FOR_RELEASE)
            scene = scheduler.result(scheduler.submit(view_key(page, settings), lambda: task)).scene
        except InputError:
            return Response(status_code=_WAIT_FOR_RELEASE)
    return Response(scene.data, headers={"X-Scene": scene.id, **UNCOMPRESSED})
