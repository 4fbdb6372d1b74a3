"""The students' pages, without a browser."""

import csv
import random
import re

import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from sa_ui.server import routes, startup
from sa_ui.server.cookie import COOKIE
from sa_view.rooms.challenge import Tuning, new_challenge
from sa_view.rooms.lecturer import Lecturer
from sa_view.rooms.polls import Poll
from sa_view.rooms.room import find_room
from sa_view.rooms.student import enter

LECTURER = Lecturer("5" * 48)
POLL = Poll("<i>Title", "<i>Which?", ("<i>This", "That"), (1,), ("<i>A reason", "Another reason"))


@pytest.fixture
def client(monkeypatch):
    monkeypatch.setattr(startup.engine_ready, "is_set", lambda: True)
    app = Starlette(routes=routes.ROUTES, middleware=routes.MIDDLEWARE)
    with TestClient(app, headers={"Accept": "text/html"}) as client:
        yield client


@pytest.fixture
def code(client):
    """A room that the client has joined."""
    code = LECTURER.open_room().code
    client.get(f"/join/{code}")
    assert "You are in" in client.post(f"/join/{code}", data={"nickname": "<i>Me"}).text
    return code


def ask(code, content):
    LECTURER.ask(code, content)
    return find_room(code).question_id


def screen_of(response):
    return re.search(r'<main data-screen="([\w-]+)"', response.text)[1]


@pytest.mark.parametrize("path", ["/join", "/join/", "/a/b/join", "/a/join/WRONG"])
def test_a_typed_code_leads_to_its_room_under_any_prefix(client, code, path):
    found = client.get(path, params={"code": f" {code.lower()}"})
    assert found.url.path == f"{path.partition('/join')[0]}/join/{code}"
    assert screen_of(found) == "wait" and "modulepreload" not in found.text
    missing = client.get(path, params={"code": '"><i>'})
    assert missing.status_code == 404 and "no room" in missing.text and "<i>" not in missing.text


def test_the_cookie_is_hidden_from_scripts_and_is_kept(client, code):
    secret, response = client.cookies[COOKIE], client.get(f"/join/{code}")
    assert re.match(f"{COOKIE}={secret};.*HttpOnly; SameSite=Lax", response.headers["set-cookie"])
    assert secret not in response.text
    client.cookies.clear()
    response = client.post(f"/join/{code}", data={"nickname": "Other"})
    assert "Allow cookies" in response.text and "set-cookie" not in response.headers


def test_a_page_gives_nothing_away_before_the_reveal_and_text_stays_text(client, code):
    question = ask(code, POLL)
    voted = client.post(f"/join/{code}", data={"question": question, "choice": 0})
    assert "Your vote for A is in" in voted.text
    assert not re.search("reason|Right|<i>", voted.text.partition("<body>")[2])
    showing = {"showing": screen_of(voted)}
    assert client.get(f"/join/{code}", params=showing).status_code == 204
    LECTURER.reveal(code, question)
    revealed = client.get(f"/join/{code}", params=showing).text
    assert "Not quite.</strong> &lt;i&gt;A reason" in revealed
    assert not re.search("<i>(Title|Which|This|Me)", revealed)


def test_a_typo_loses_nothing_and_the_hidden_seed_stays_hidden(client, code):
    challenge = new_challenge("Salesman")
    form = {"question": ask(code, challenge), "t0": "7,5", "decay": "95", "growth": "1"}
    form |= {"action": "try", "tried": ["3 0.9 1"]}
    refused = client.post(f"/join/{code}", data=form).text
    assert "Decay must be at most 1" in refused and 'value="7,5"' in refused
    assert refused.count('name="tried"') == 1
    tried = client.post(f"/join/{code}", data=form | {"decay": "0.95"}).text
    assert tried.count('name="tried"') == 2 and str(challenge.seed) not in tried
    ask(code, POLL)
    late = client.post(f"/join/{code}", data=form | {"decay": "0.95", "action": "submit"}).text
    assert "was entered" in late and "Which?" in late
    assert find_room(code).questions()[0].entries()[0].tuning == (7.5, 0.95, 1)


def test_no_form_breaks_a_page_or_does_what_only_the_lecturer_may(client, code):
    rng = random.Random(1)
    values = ["", "0", "1", "2", "-1", "²", "٣", "9" * 30, "nan", "\x00", "try", "submit", "reveal"]
    names = ["question", "choice", "action", "t0", "decay", "growth", "tried", "nickname", "close"]
    for content in (POLL, new_challenge("Rastrigin")):
        ask(code, content)
        before = find_room(code)
        for _ in range(100):
            form = {name: rng.choice(values) for name in rng.sample(names, rng.randrange(9))}
            assert client.post(f"/join/{code}", data=form).status_code in (200, 422)
        assert find_room(code) == before and not before.current_question().revealed
    assert client.post(f"/join/{code}", data={"nickname": "x" * 5000}).status_code == 413


def test_only_the_lecturer_gets_the_results_and_every_entry_is_scored_first(client, code):
    enter(code, client.cookies[COOKIE], ask(code, new_challenge("Rastrigin")), Tuning())
    address = f"/prefix/anneal-rooms/{code}.csv"
    refused = client.get(address)
    assert refused.status_code == 404 and "Me" not in refused.text
    results = client.get(address, headers={"Cookie": f"{COOKIE}={LECTURER.browser}"})
    (row,) = csv.DictReader(results.content.decode("utf-8-sig").splitlines())
    assert (row["nickname"], row["runs"]) == ("<i>Me", "1000") and 0.1 < float(row["success"]) < 0.3
