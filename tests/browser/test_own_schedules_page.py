from playwright.sync_api import expect


def test_a_formula_is_mended_and_then_reheating_takes_over(open_app):
    app = open_app("/?landscape=rosenbrock&epochs=10&length=30&growth=1")
    app.click_text("Cooling and stopping")
    app.choose("Cooling", "Your own formula in k")
    app.type("T in epoch k", "8 / k")
    expect(app.messages).to_contain_text("T in epoch k must be finite")
    app.type("T in epoch k", "8 / (1 + k)")
    expect(app.page.get_by_text("300 steps · final T 0.8")).to_be_visible()
    expect(app.page.get_by_text("Start temperature T0")).to_have_count(0)

    app.choose("Cooling", "Reheating in growing cycles")
    expect(app.page.get_by_text("reheating in cycles · learned steps")).to_be_visible(
        timeout=60_000
    )
    expect(app.player).to_contain_text("step shape")
    assert "It found the deepest well" in app.ending()
    assert (app.link["cooling"], app.link["proposal"]) == ("cycles", "learned")
