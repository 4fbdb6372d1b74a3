"""Doing in the app what a viewer does."""

from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from harness import open_player, watch_traffic
from playwright.sync_api import expect

FOLDS = {"Epochs and steps": ("Epochs", "Epoch length L", "Step width", "Step shape", "Move")}


class App:
    def __init__(self, browser, url, player, size=(1366, 768), **options):
        viewport = {"width": size[0], "height": size[1]}
        self.page = browser.new_context(viewport=viewport, **options).new_page()
        self.faults, self.requests = [], watch_traffic(self.page)
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.player = self.page.locator(".al-player").first
        self.verdict = self.player.locator(".al-verdict")
        self.facts = self.player.locator(".al-facts")
        self.status = self.player.locator(".al-status")
        self.step_box = self.player.get_by_label("Go to step")
        self.messages = self.page.get_by_test_id("stAlert")
        if player:
            open_player(self.page, url)
        else:
            self.page.goto(url)

    def close(self):
        tracebacks = self.page.get_by_test_id("stException").all_inner_texts()
        self.page.context.close()
        hosts = {urlsplit(url).hostname for url in self.requests if url.startswith(("http", "ws"))}
        trouble = [*tracebacks, *self.faults, *(hosts - {"127.0.0.1"})]
        assert not trouble, trouble

    @property
    def step(self):
        return int(self.step_box.input_value().replace(",", ""))

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def key(self, *keys):
        self.page.evaluate("document.activeElement.blur()")
        for key in keys:
            self.page.keyboard.press(key)

    def unfold(self, label):
        """Opens the section of a single run's controls that holds this one, if it is shut."""
        title = next((title for title, labels in FOLDS.items() if label in labels), None)
        section = self.page.locator("details:not([open]) > summary", has_text=title or "\0")
        if title and section.count():
            section.click()

    def type(self, label, text):
        box = self.page.get_by_role("textbox", name=label, exact=True)
        self.unfold(label)
        box.fill(text)
        box.press("Enter")

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.hover()  # scrolling shuts a list, so that has to be over before it opens
        box.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")
        box.click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def click_text(self, text):
        self.page.get_by_text(text, exact=True).first.click()

    def go_to(self, step):
        self.type("Go to step", str(step))
        expect(self.step_box).to_have_value(f"{step:,}")

    def ending(self):
        self.key("End")
        return self.status.inner_text()

    def ending_details(self):
        self.key("End")
        self.status.get_by_text("Details", exact=True).click()
        return self.status.inner_text()

    def click_chart(self, chart, across, down):
        area = self.page.locator(f"[data-chart={chart}] .nsewdrag").bounding_box()
        self.page.mouse.click(area["x"] + across * area["width"], area["y"] + down * area["height"])

    def download(self, name, role="button"):
        with self.page.expect_download(timeout=60_000) as download:
            self.page.get_by_role(role, name=name).last.click()
        return Path(download.value.path()).read_bytes()

    @contextmanager
    def new_picture(self):
        before = self.player.get_attribute("data-scenes")
        yield
        expect(self.player).not_to_have_attribute("data-scenes", before)
