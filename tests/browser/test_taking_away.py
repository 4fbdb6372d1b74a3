import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from sa_view.exports.web_page import web_page
from sa_view.scenes.catalogue import view_for
from sa_view.settings.links import read_link


def test_the_exported_page_plays_from_disk_with_the_network_off(open_app, visit, tmp_path):
    app = open_app("/?landscape=double_well&growth=0.8&length=400")
    ending = app.ending()
    steps = app.step
    app.press("Export")
    assert len(app.download("steps as CSV", "link").splitlines()) == steps + 1
    app.press("Make PNG charts")
    expect(app.page.get_by_role("button", name="Download anneal-lab.png")).to_be_visible()
    app.choose("With a slider for", "L growth")  # at the end of its slider, and not the middle
    app.press("Make the HTML file")
    (tmp_path / "run.html").write_bytes(app.download("Download anneal-lab-growth.html"))
    assert Image.open(io.BytesIO(app.download("Download anneal-lab.png"))).size == (1920, 1080)

    offline = visit((tmp_path / "run.html").as_uri(), offline=True)
    expect(offline.step_box).not_to_have_value("0")
    assert offline.ending() == ending
    offline.page.locator("#run").fill("1")
    expect(offline.page.locator("#label")).to_contain_text("L growth = 0.82")
    assert offline.status.inner_text() != ending
    assert not [url for url in offline.requests if url.startswith("http")]


@pytest.mark.parametrize(
    ("page", "link"),
    [
        ("playground", {"length": "4000"}),
        ("sampling", {"view": "crowd"}),
        ("compare", {}),
        ("salesman", {}),
    ],
)
def test_a_long_export_steps_through_its_frames_and_says_so(visit, tmp_path, page, link):
    view = view_for(page, read_link(page, link)[0])
    (tmp_path / "run.html").write_text(web_page({"</script><b>": view}), encoding="utf-8")
    offline = visit((tmp_path / "run.html").as_uri(), offline=True)
    expect(offline.page.locator("#label")).to_contain_text("</script><b>")
    offline.key("End")
    expect(offline.status).to_contain_text("This file holds")
    offline.key("ArrowLeft")
    assert offline.step == view.scene.frames["step"][-2]
