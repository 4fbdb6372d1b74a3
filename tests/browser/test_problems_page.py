"""Queens, the roster, and a kind from outside the packages."""

import csv
import io
import sys

import harness
from playwright.sync_api import expect


def test_queens_stop_at_a_solution_and_each_problem_keeps_its_own_settings(open_app):
    app = open_app("/problems?problem=queens")
    app.key("End")
    expect(app.player).to_contain_text("No queen attacks another")
    with app.new_picture():
        app.type("Start temperature T0", "0.7")
    with app.new_picture():
        app.click_text("Roster")
    expect(app.page.get_by_role("textbox", name="Start temperature T0")).to_have_value("2.5")
    with app.new_picture():
        app.click_text("Queens")
    with app.new_picture():
        app.type("Number of queens", "1000")
    expect(app.page.get_by_role("textbox", name="Start temperature T0")).to_have_value("0.7")
    expect(app.player).to_contain_text("1,000 queens")


def test_a_roster_follows_its_weights_and_its_table_and_can_be_downloaded(open_app):
    app = open_app("/problems?problem=roster&nurses=4&weeks=1")
    with app.new_picture():
        app.type("Weight: days off", "100")
    app.click_text("Nurses and days")
    table = app.page.get_by_test_id("stDataFrame")
    table.scroll_into_view_if_needed()
    cell_editor = app.page.locator("#portal textarea, #portal input")
    with app.new_picture():
        table.click(position={"x": 30, "y": 52})
        app.page.keyboard.press("Enter")
        cell_editor.fill("Zoë")
        cell_editor.press("Enter")
    expect(app.player).to_contain_text("Zoë")
    app.press("Export")
    rows = list(csv.reader(io.StringIO(app.download("Best roster as CSV").decode("utf-8-sig"))))
    assert [row[0] for row in rows[:3]] == ["Nurse", "Zoë", "Nurse 2"] and len(rows[1]) == 8


def test_the_sudoku_example_plays_and_races(visit):
    with harness.Server([sys.executable, "examples/sudoku.py", "--no-browser"]) as server:
        app = visit(f"{server.url}/problems?problem=sudoku")
        app.key("End")
        expect(app.player).to_contain_text("Solved")
        race = visit(f"{server.url}/compare?problem=sudoku")
        expect(race.player).to_contain_text("Greedy")
    assert "Traceback" not in server.log
