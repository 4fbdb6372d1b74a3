"""Keys after each kind of control, a presenter's clicker, taps and swipes."""

import re

from playwright.sync_api import expect

PHONE = {"size": (390, 844), "has_touch": True, "is_mobile": True}


def drag(app, label, pixels):
    thumb = app.page.get_by_role("slider", name=label).bounding_box()
    app.page.mouse.move(thumb["x"], thumb["y"])
    app.page.mouse.down()
    app.page.mouse.move(thumb["x"] + pixels, thumb["y"])
    app.page.mouse.up()


def assert_keys_drive_the_player(app):
    """With the focus wherever the last action left it."""
    press, link = app.page.keyboard.press, app.link
    press("End")
    expect(app.status).to_have_class(re.compile("al-ended"))
    last = app.step
    for key in ("ArrowLeft", "ArrowLeft"):
        press(key)
    assert app.step in (last - 1, last - 2)
    press("Home")
    press(" ")
    expect(app.player.get_by_role("button", name="Play")).to_be_visible()
    assert app.step < last / 2 and app.link == link


def test_after_any_control_is_clicked_the_keys_play_and_the_keyboard_keeps_its_own(open_app):
    app = open_app("/?length=5&growth=1")
    drag(app, "Start temperature", -30)
    expect(app.page).not_to_have_url(re.compile("t0=10&"))
    assert_keys_drive_the_player(app)

    with app.new_picture():
        app.press("New run")
    expect(app.page).not_to_have_url(re.compile("seed=1(&|$)"))
    assert_keys_drive_the_player(app)

    app.player.get_by_label("Place in the run").click()
    assert_keys_drive_the_player(app)

    app.press("3-D")
    expect(app.page).to_have_url(re.compile("surface=1"))
    assert_keys_drive_the_player(app)

    ground = app.player.locator(".al-backdrop").first
    before, step = ground.evaluate("canvas => canvas.toDataURL()"), app.step
    app.player.get_by_role("application").press("ArrowRight")
    app.page.wait_for_function(
        "([canvas, before]) => canvas.toDataURL() !== before", arg=[ground.element_handle(), before]
    )
    with app.new_picture():
        app.page.get_by_role("slider", name="Decay").press("ArrowLeft")
    assert app.step == step

    with app.new_picture():
        app.choose("Landscape", "Rastrigin")
    app.page.keyboard.press(" ")
    expect(app.player.get_by_role("button", name="Play")).to_be_visible()
    expect(app.page.get_by_role("listbox")).to_have_count(0)


def test_the_clicker_drives_the_show_whatever_has_the_focus(open_app):
    app = open_app(
        "/?length=5&growth=1&present=1&step=9", permissions=["clipboard-read", "clipboard-write"]
    )
    app.click_text("Settings")
    speed = app.player.get_by_label("Speed")
    controls = (
        app.page.get_by_role("slider", name="Start temperature"),
        app.page.get_by_role("textbox", name="Decay"),
        app.page.get_by_role("combobox", name="Landscape"),
        speed,
    )
    link = app.link
    for step, control in enumerate(controls, 10):
        control.press("PageDown")
        control.press("PageDown")
        assert app.step == step
    assert (app.link, speed.input_value()) == (link, "1")

    app.key("PageDown")
    app.player.get_by_role("button", name="Copy link").dispatch_event("click")
    app.page.goto(app.page.evaluate("navigator.clipboard.readText()"))
    expect(app.verdict).to_contain_text("Will it move?")
    assert app.step == 14


def swipe(app, x, y, right, down):
    touch = app.page.context.new_cdp_session(app.page)
    for part in range(9):
        point = {"x": x + right * part / 8, "y": y + down * part / 8}
        kind = "touchMove" if part else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_tap_counts_once_and_a_swipe_scrolls_past_sliders(open_app):
    app = open_app("/salesman?points=0,0,30,0,30,40", **PHONE)
    expect(app.player.locator(".js-plotly-plot").first).to_be_visible()
    with app.new_picture():
        app.player.locator(".al-stage").first.tap()
    expect(app.player).to_contain_text("4 cities")

    app.page.get_by_test_id("stExpandSidebarButton").tap()
    slider = app.page.get_by_role("slider", name="Start temperature")
    thumb, sheet = slider.locator("../.."), app.page.get_by_test_id("stSidebarContent")
    value = slider.get_attribute("aria-valuetext")
    for beside_thumb in (70, 0):
        thumb.evaluate("thumb => thumb.scrollIntoView({block: 'center'})")
        thumb.hover()  # waits until it is still
        box, scrolled = thumb.bounding_box(), sheet.evaluate("sheet => sheet.scrollTop")
        swipe(app, box["x"] + 12 + beside_thumb, box["y"] + 12, 6, -60)
        assert sheet.evaluate("sheet => sheet.scrollTop") > scrolled
        assert slider.get_attribute("aria-valuetext") == value
    thumb.hover()
    box = thumb.bounding_box()
    assert box["width"] >= 24
    swipe(app, box["x"] + 12, box["y"] + 12, 60, 0)
    expect(slider).not_to_have_attribute("aria-valuetext", value)
    expect(app.player).to_contain_text("4 cities")
