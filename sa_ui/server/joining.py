"""The students' side of a room. It is plain pages and forms, so 200 phones cost little.

Nothing here can reveal, advance or close. A lecturer does that in their own Streamlit session.
"""

from anyio import CapacityLimiter, to_thread
from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response

from sa_engine.core.errors import InputError
from sa_ui.server import scheduler
from sa_ui.server.cookie import browser_secret
from sa_view.rooms import student
from sa_view.rooms.challenge import Challenge, Practice, Tuning
from sa_view.rooms.database import StorageError
from sa_view.rooms.limits import DAYS_KEPT
from sa_view.rooms.pages import Visit, student_page
from sa_view.rooms.room import find_room

_LONGEST_FORM = 4096  # bytes
_TRIES_SHOWN = 6
_UNCHANGED = 204
_UNCACHED = {"Cache-Control": "no-store"}
_practising = CapacityLimiter(2)  # threads, so that a rush of tries leaves the rest for votes


async def serve_room(request: Request) -> Response:
    code, browser = request.path_params.get("code", ""), browser_secret(request.cookies)
    try:
        if request.method != "POST":
            return await to_thread.run_sync(_look, request, code, browser)
        if int(request.headers.get("content-length", _LONGEST_FORM)) >= _LONGEST_FORM:
            return PlainTextResponse("That form is too long.", 413)
        form = QueryParams(await request.body())
        limiter = _practising if form.get("action") == "try" else None
        return await to_thread.run_sync(_answer, code, browser, form, limiter=limiter)
    except StorageError as error:
        return PlainTextResponse(str(error), 503)


def _page(visit: Visit, status: int = 200) -> Response:
    return HTMLResponse(student_page(visit), status, _UNCACHED)


def _look(request: Request, code: str, browser: str) -> Response:
    typed = request.query_params.get("code")
    code = (code if typed is None else typed)[:40]
    room = find_room(code)
    if room is None and code:
        message = f"There is no room with that code. Check it: a room lasts {DAYS_KEPT} days."
        return _page(Visit(None, browser, message, {"code": code}), 404)
    if room is not None and typed is not None:  # relative, so that it holds under any prefix
        folder = "join" if request.url.path.endswith("/join") else "."
        return RedirectResponse(f"{folder}/{room.code}", 303)
    visit = Visit(room, browser)
    if request.query_params.get("showing") == visit.screen:
        return Response(status_code=_UNCHANGED, headers=_UNCACHED)
    return _page(visit)


def _answer(code: str, browser: str, form: QueryParams) -> Response:
    """Do what a form asks, and show the page as it then is."""
    typed = dict(form)
    question, message, status = _whole(typed.get("question")), "", 200
    tunings = _earlier_tries(form)
    try:
        if "choice" in typed:
            student.vote(code, browser, question, _whole(typed["choice"]))
        elif typed.get("action") == "submit":
            student.enter(code, browser, question, Tuning.read(typed))
            message = "Your schedule was entered."
        elif typed.get("action") == "try":
            tunings.insert(0, Tuning.read(typed))
        else:
            student.join(code, browser, typed.get("nickname", ""))
    except InputError as error:
        message, status = str(error), 422
    visit = Visit(find_room(code), browser, message, typed)
    if challenge := visit.open_challenge(question):
        tunings = list(dict.fromkeys(tunings))[:_TRIES_SHOWN]
        visit.tries = [(tuning, _practise(challenge, tuning)) for tuning in tunings]
        visit.message = message if status != 200 else ""  # the form itself shows an entry
    return _page(visit, status)


def _whole(text: str | None) -> int:
    """-1, which is no question or choice, if it is not a whole number."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else -1


def _earlier_tries(form: QueryParams) -> list[Tuning]:
    """They travel in the form, so the server keeps none."""
    try:
        numbers = (tried.split() for tried in form.getlist("tried"))
        return [Tuning.read(dict(zip(Tuning._fields, three, strict=False))) for three in numbers]
    except InputError:
        return []


def _practise(challenge: Challenge, tuning: Tuning) -> Practice:
    key = ("practice", challenge.link, tuning)
    return scheduler.result(scheduler.submit(key, lambda: challenge.practice(tuning)))
