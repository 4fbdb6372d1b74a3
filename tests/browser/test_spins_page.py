"""Spins, a pasted graph, and where a lattice freezes."""

from playwright.sync_api import expect


def test_a_ferromagnet_orders_is_quenched_held_and_measured(open_app):
    app = open_app("/problems?lattice=24&freezing_steps=3000")
    app.go_to(123_456)
    expect(app.verdict).to_contain_text("so it")
    app.key("End")
    for switch, words in (
        (None, "Ordered: one domain"),
        ("Quench", "Frozen into domains"),
        ("Hold T", "Too warm, or cooled too fast"),
        ("Where it freezes", "too short to judge"),
    ):
        if switch:
            app.click_text(switch)
        expect(app.status).to_contain_text(words)
    expect(app.player).to_contain_text("Onsager")
    assert (app.link["freezing"], app.link["cooling"]) == ("1", "constant")


def test_a_pasted_graph_is_mended_and_cut(open_app):
    app = open_app("/problems?model=graph")
    app.key("End")
    expect(app.status).to_contain_text("Best cut: 24")
    box = app.page.get_by_role("textbox", name="Or paste")
    box.fill("a b 2\nb b 1")
    box.blur()
    expect(app.messages).to_contain_text("Line 2: this edge joins a node to itself")
    with app.new_picture():
        box.fill("a b 2\nb c 1\nc a 0.5")
        box.blur()
    app.key("End")
    expect(app.status).to_contain_text("Best cut: 3")
