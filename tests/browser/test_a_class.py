"""A lecturer and three students, behind nginx with two replicas."""

import csv
import io
import re
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import segno
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from proxy import behind_nginx, needs_nginx

PHONE = {"size": (360, 740), "has_touch": True, "is_mobile": True, "player": False}
MARKUP, FORMULA = "<img src=x> **b**", "=1+1"


def sent_to(replica, root):
    """A browser's state, with a cookie that makes nginx choose this replica."""
    for viewer in map(str, range(100)):
        request = Request(f"{root}/_stcore/health", headers={"Cookie": f"anneal_viewer={viewer}"})
        with build_opener(ProxyHandler({})).open(request) as response:
            if response.headers["X-Replica"].endswith(f":{replica.port}"):
                cookie = {"name": "anneal_viewer", "value": viewer, "domain": "127.0.0.1"}
                return {"cookies": [cookie | {"path": "/anneal"}]}
    raise AssertionError("nginx never chose this replica")


def room_dialog(lecturer, tab=None):
    lecturer.page.locator(".st-key-toolbar").get_by_role("button", name="Room").click()
    if tab:
        lecturer.page.get_by_role("tab", name=tab).click()
    return lecturer.page.get_by_role("dialog")


def open_room(lecturer, root):
    """The students' link, which is all that its QR code holds."""
    dialog = room_dialog(lecturer)
    lecturer.press("Open a room")
    link = dialog.locator("pre").inner_text().strip()
    assert re.fullmatch(f"{re.escape(root)}/join/[A-Z]{{6}}", link)
    drawn = segno.make(link, error="l", boost_error=False).png_data_uri(scale=8)
    expect(dialog.get_by_alt_text("QR code")).to_have_attribute("src", drawn)
    close_dialog(lecturer)
    return link


def close_dialog(lecturer):
    lecturer.page.keyboard.press("Escape")
    expect(lecturer.page.get_by_role("dialog")).to_have_count(0)


def sees(app, text):
    expect(app.page.locator("body")).to_contain_text(text)


def join(student, nickname):
    student.type("Your nickname", nickname)
    sees(student, f"{nickname} in room")


def vote(student, letter):
    student.page.locator(".option").nth("ABC".index(letter)).tap()
    sees(student, f"Your vote for {letter} is in")


def has_counts(app, counts):
    expect(app.page.locator(".room-count")).to_have_text(list(map(str, counts)))


def suits_a_phone(student):
    assert student.page.evaluate("document.documentElement.scrollWidth") <= PHONE["size"][0]
    assert [issue["id"] for issue in Axe().run(student.page).response["violations"]] == []


@needs_nginx
def test_a_class_is_counted_exactly_through_a_reload_and_a_restart(visit, tmp_path):
    with behind_nginx("anneal", tmp_path) as (port, replicas):
        root = f"http://127.0.0.1:{port}/anneal"
        first, second = (sent_to(replica, root) for replica in replicas)
        lecturer = visit(f"{root}/lessons?lesson=decision&present=1", storage_state=first)
        assert not (tmp_path / "data").exists()
        link = open_room(lecturer, root)
        students = one, two, three = [
            visit(link, storage_state=state, color_scheme=scheme, **PHONE)
            for state, scheme in ((first, "light"), (second, "dark"), (second, "light"))
        ]
        for student, nickname in zip(students, (MARKUP, FORMULA, "Zoë"), strict=True):
            join(student, nickname)
        assert all(url.startswith(link) for url in one.requests)  # no player, and no Streamlit

        # The prediction. One changes their mind, and reloads lose nothing.
        sees(lecturer, "0 of 3 voted")
        for student, letter in ((one, "A"), (two, "C"), (one, "B")):
            vote(student, letter)
        suits_a_phone(two)
        sees(lecturer, "2 of 3 voted")
        for app in (lecturer, one):
            app.page.reload()
        sees(one, "Your vote for B is in")
        sees(lecturer, "2 of 3 voted")
        has_counts(lecturer, [])

        # Both replicas restart. A vote that did not arrive is not passed off as counted.
        for replica in replicas:
            replica.stop()
        three.page.locator(".option").nth(1).tap()
        expect(three.page.get_by_text("That did not reach the server")).to_be_visible()
        for replica in replicas:
            replica.start()
        expect(lecturer.page.get_by_role("button", name="Reveal the votes")).to_be_enabled()
        expect(one.page.get_by_text("cannot be reached")).to_be_hidden()
        vote(three, "B")
        sees(lecturer, "3 of 3 voted")
        lecturer.press("Reveal the votes")
        for app in (lecturer, *students):
            has_counts(app, [0, 2, 1])

        # The address on the projector gives a student an ordinary lesson, and moves nothing.
        copied = three.page.context.new_page()
        copied.goto(lecturer.page.url)
        expect(copied.get_by_role("radio")).to_have_count(3)
        expect(copied.get_by_role("button", name=re.compile("Reveal|reopen"))).to_have_count(0)
        copied.close()

        # The closing question comes to the phones by itself.
        lecturer.press("Run the experiment")
        lecturer.press("What happened?")
        for student, letter in zip(students, "AAC", strict=True):
            sees(student, "Closing question")
            vote(student, letter)
        sees(lecturer, "3 of 3 voted")
        lecturer.press("Reveal the votes")
        has_counts(lecturer, [2, 0, 1])

        # A challenge. One student is still typing when it is revealed.
        room_dialog(lecturer, "Challenge")
        lecturer.press("Start the Rastrigin challenge")
        for student, t0, decay in ((one, "10", "0,96"), (two, "0.01", "0.5"), (three, "5", "0.8")):
            student.page.get_by_label("T0").fill(t0)
            student.page.get_by_label("Decay").fill(decay)
            student.press("Submit")
            sees(student, "Submitted")
        two.press("Try it")
        sees(two, "Your tries")
        suits_a_phone(two)
        sees(lecturer, "3 of 3 submitted")
        three.page.get_by_label("Decay").fill("0.9")
        lecturer.press("Reveal the table")
        expect(three.page.get_by_text("has moved on")).to_be_visible()
        expect(three.page.get_by_label("Decay")).to_have_value("0.9")
        for app in (lecturer, one):
            expect(app.page.locator(".room-table bdi")).to_have_text([MARKUP, "Zoë", FORMULA])
            sees(app, f"{MARKUP} wins, by more than luck can explain")
        suits_a_phone(one)
        lecturer.press("Race the leaders")
        expect(lecturer.page.locator("[data-chart=lane0]")).to_contain_text(f"A: {MARKUP}")
        assert not lecturer.page.locator("img[src=x]").count()

        # A nickname is removed, and the results are what everyone did.
        room_dialog(lecturer, "Students")
        lecturer.choose("Nickname", "Zoë")
        lecturer.press("Remove")
        three.page.get_by_role("link", name="Catch up").click()
        sees(three, "The lecturer removed your nickname")
        expect(lecturer.page.locator("[data-chart=lane2]")).to_have_count(0)
        lecturer.page.get_by_role("tab", name="Results").click()
        lecturer.press("Close the room")
        lecturer.press("Close it now")
        sees(two, "This room is closed")
        sees(lecturer, "is closed. It will be deleted within 7 days")
        text = lecturer.download("Download the results", "link").decode("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(text)))
        assert [(row["nickname"], row["type"], row["decay"]) for row in rows] == [
            (nickname, type, decay if type == "challenge" else "")
            for nickname, decay in ((MARKUP, "0.96"), (f"'{FORMULA}", "0.5"))
            for type in ("prediction", "closing question", "challenge")
        ]
        assert all("Traceback" not in replica.log for replica in replicas)


def test_a_room_follows_a_loaded_lesson_and_the_tab_that_moved_last(server, visit):
    lecturer = visit(f"{server.url}/lessons", player=False)
    student = visit(open_room(lecturer, server.url), **PHONE)
    student.page.get_by_label("Your nickname").fill("Half a na")
    lecturer.press("Load your own")
    stored = Path(__file__).parents[1] / "stored" / "format-1.lesson"
    lecturer.page.locator("input[type=file]").set_input_files(stored)
    sees(lecturer, "0 of 0 voted")
    student.page.wait_for_event("response", lambda response: "showing=join" in response.url)
    student.press("Join")
    sees(student, "Half a na in room")
    question = student.page.locator("h1").inner_text()
    sees(lecturer, question)
    vote(student, "A")

    other_tab = lecturer.page.context.new_page()
    other_tab.goto(f"{server.url}/lessons?lesson=greedy")
    sees(student, "Why greedy descent gets stuck")
    lecturer.press("Bring it here")
    sees(student, "Your vote for A is in")
    sees(lecturer, "1 of 1 voted")
