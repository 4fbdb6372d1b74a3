"""The sampling page's first screen."""

from playwright.sync_api import expect


def test_the_verdict_is_in_sight_beside_the_picture_and_follows_the_buttons(open_app):
    app = open_app("/sampling?walkers=300")
    figures = app.page.locator(".st-key-figures")
    expect(figures).to_contain_text("Sound")
    expect(figures).to_be_in_viewport(ratio=1)
    expect(app.page.locator("[data-chart=marginal0]")).to_be_in_viewport(ratio=1)
    app.click_text("Cool a crowd")
    for button, verdict in (("Cool slowly", "Kept up"), ("Quench", "Fell behind")):
        expect(app.player).to_contain_text("Mean energy")
        app.press(button)
        expect(figures).to_contain_text(verdict)
    expect(app.player).to_contain_text("60 steps")
