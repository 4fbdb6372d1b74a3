"""An engineer brings a file of measurements."""

import csv
import io

import pytest
from playwright.sync_api import expect

TABLE = "Run 7\nt;load;volts\n0;1;5,02\n1;1;3,01\n2;2;\n3;2;1,13\n4;3;0,66\n5;3;0,42\n6;4;0,24\n"


def test_a_file_is_fitted_and_its_ranges_outlast_a_typo(open_app):
    app = open_app("/problems?problem=fit")
    report = app.page.locator(".st-key-report")
    expect(report).to_contain_text("Verdict: Sound")
    app.key("ArrowRight", "ArrowRight", "End")
    expect(app.status).to_contain_text("It found the best fit")

    with app.new_picture():
        app.choose("Measurements", "Your own table")
    file = {"name": "cell.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    with app.new_picture():
        app.page.locator("input[type=file]").set_input_files(file)
    with app.new_picture():
        app.choose("Column for y", "volts")
    expect(app.messages).to_contain_text("1 row lacks t or volts, and is left out: line 5.")
    with app.new_picture():
        app.type("b to", "0.9")
    app.type("Model: y =", "a exp(-b t")
    expect(app.messages.first).to_contain_text("position")
    with app.new_picture():
        app.type("Model: y =", "V0 exp(-b t)")
    expect(app.page.get_by_role("textbox", name="b to")).to_have_value("0.9")
    expect(report).to_contain_text("V0")

    rows = list(csv.reader(io.StringIO(app.download("Parameters as CSV").decode("utf-8-sig"))))
    name, value, low, high = rows[2]
    assert name == "b" and float(low) < float(value) < float(high)
    assert float(value) == pytest.approx(0.5, abs=0.01)
