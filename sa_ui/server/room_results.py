"""A room's results as a file, for its lecturer.

It has a route of its own so that any replica can serve it. Streamlit's downloads are in the memory
of one, and after a restart a proxy may send the request to another.
"""

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from sa_engine.core.errors import InputError
from sa_ui.server import scheduler
from sa_ui.server.cookie import browser_secret
from sa_view.rooms.lecturer import Lecturer
from sa_view.rooms.results import results_csv, scoring


def serve_results(request: Request) -> Response:
    try:
        room = Lecturer(browser_secret(request.cookies)).own_room(request.path_params["code"])
        while task := scoring(room):
            scheduler.result(scheduler.submit(None, lambda: task))
        table = results_csv(room)
    except InputError as error:
        return PlainTextResponse(str(error), 404)
    attachment = f'attachment; filename="room-{room.code}.csv"'
    headers = {"Content-Disposition": attachment, "Cache-Control": "no-store"}
    return Response(table, headers=headers, media_type="text/csv")
