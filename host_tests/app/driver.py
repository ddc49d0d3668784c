"""Uses the page as a person does."""

import os
from pathlib import Path

from playwright.sync_api import expect

from radfan_proof.browser import PAGE, SIZES


class App:
    def __init__(self, page, folder):
        self.page, self.folder, self.complaints = page, folder, []
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: self.complaints.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.complaints.append(line.text))
        page.context.on("request", self._watch)
        self.address = PAGE.as_uri()

    def _watch(self, request):
        if not request.url.startswith(("data:", "blob:", self.address)):
            self.complaints.append(f"a request for {request.url}")

    def open(self):
        self.page.goto(self.address)
        self.page.get_by_role("navigation").wait_for()
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, *names):
        for name in names:
            self.button(name).click()

    def answer(self, *starts):
        for start in starts:
            self.page.get_by_role("button", name=start).first.click()

    def drop(self, name, text):
        make = """([text, name]) => {
            const dropped = new DataTransfer();
            dropped.items.add(new File([text], name));
            return dropped;
        }"""
        dropped = {"dataTransfer": self.page.evaluate_handle(make, [text, name])}
        self.page.locator("footer").dispatch_event("drop", dropped)

    def demo(self, text, screen):
        self.load(text)
        self.go(screen)
        self.press("Use the demo board")
        return self.page.get_by_role("complementary", name="The demo")

    def go(self, screen):
        self.page.get_by_role("navigation").get_by_role("link", name=screen).click()

    def sees(self, words):
        expect(self.page.get_by_text(words).first).to_be_visible()

    def lacks(self, words):
        expect(self.page.get_by_text(words)).to_have_count(0)

    @property
    def result(self):
        return self.page.get_by_label("Result")

    def field(self, key):
        return self.page.locator(f"[id='{key}']")

    def type(self, key, text):
        self.field(key).fill(text)
        self.field(key).press("Enter")

    def pick(self, button, *files):
        """Each file is a name and its content."""
        for name, content in files:
            (self.folder / name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        with self.page.expect_file_chooser() as chooser:
            self.press(button)
        chooser.value.set_files([self.folder / name for name, _ in files])

    def load(self, text, name="car.toml"):
        self.pick("Open", (name, text))
        expect(self.page.locator(".file-name")).to_have_text(name)

    def saved_by(self, button):
        with self.page.expect_download() as download:
            self.press(button)
        return Path(download.value.path()).read_bytes().decode()

    def fits_every_width(self, name):
        """With RADFAN_SCREENSHOTS set to a folder, it keeps a picture of each."""
        for size in SIZES:
            self.page.set_viewport_size(size)
            self.page.wait_for_function("() => document.documentElement.scrollWidth <= innerWidth")
            if folder := os.environ.get("RADFAN_SCREENSHOTS"):
                self.page.wait_for_timeout(500)
                path = Path(folder, f"{name}-{size['width']}.png")
                self.page.screenshot(path=path, full_page=name != "pins")
