"""`make bench-app`: the built page's speed, in headless Chromium."""

import io
import time
from collections.abc import Callable, Iterator
from statistics import median

from playwright.sync_api import Page, expect, sync_playwright

from radfan_proof.browser import PAGE, WIDE, launch_options
from radfan_proof.figures import Figure, report
from radfan_tools import api

_PRESET = "gm-five-relay"
_RUNS = 20
_WATCH_FREEZES = """() => {
    window.longest_ms = 0;
    new PerformanceObserver((list) => {
        for (const task of list.getEntries()) longest_ms = Math.max(longest_ms, task.duration);
    }).observe({ type: "longtask" });
}"""
_PYTHONS_HEAP = """[
    self.python._module.HEAP8.length,
    self.python.runPython("import gc; gc.collect(); len(gc.get_objects())"),
]"""
_TIME_AN_EDIT = """async ([typed, awaited]) => {
    const input = document.getElementById("coolant.low_on_above");
    input.value = typed;
    const start = performance.now();
    input.dispatchEvent(new Event("input"));
    while (!document.querySelector(".outlook").textContent.includes(awaited)) {
        await new Promise(requestAnimationFrame);
    }
    return performance.now() - start;
}"""


def _seconds(job: Callable[[], object]) -> float:
    start_s = time.monotonic()
    job()
    return time.monotonic() - start_s


def _press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()


def _go(page: Page, screen: str) -> None:
    page.get_by_role("navigation").get_by_role("link", name=screen).click()


def _start(page: Page) -> Iterator[Figure]:
    page.goto(PAGE.as_uri())
    page.get_by_role("navigation").wait_for()
    file = {"name": "fans.toml", "mimeType": "text/plain", "buffer": api.init(_PRESET).encode()}
    page.locator("header input").set_input_files(file)  # type: ignore[arg-type]
    page.locator(".outlook").wait_for()
    starts_ms, paints_ms = [], []
    for _ in range(3):
        page.goto("about:blank")
        page.goto(PAGE.as_uri(), wait_until="commit")
        ready = "() => document.querySelector('.outlook') && performance.now()"
        starts_ms.append(page.wait_for_function(ready).json_value())
        paints_ms.append(
            page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime")
        )
    yield Figure("Something to read, ms", median(paints_ms), 500)
    yield Figure("A usable form, ms", median(starts_ms), 5000)


def _run(page: Page, length: str) -> float:
    page.get_by_label("Length").fill(length)

    def run() -> None:
        _press(page, "Run")
        page.wait_for_function("() => !document.querySelector('progress')")

    seconds = _seconds(run)
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_label("Result")).to_contain_text("Peak coolant")
    return seconds


def _memory(page: Page) -> tuple[float, int, float]:
    """The MB of Python's heaps, the objects in them, and the MB of the page's own."""
    heaps = [worker.evaluate(_PYTHONS_HEAP) for worker in page.workers]
    python_bytes, objects = map(sum, zip(*heaps, strict=True))
    session = page.context.new_cdp_session(page)
    session.send("HeapProfiler.collectGarbage")
    return python_bytes / 1e6, objects, session.send("Runtime.getHeapUsage")["usedSize"] / 1e6


def _use(page: Page) -> Iterator[Figure]:
    page.evaluate(_WATCH_FREEZES)
    edits_ms = [page.evaluate(_TIME_AN_EDIT, [f"9{n}.5", f"above 9{n}.5 °C"]) for n in range(3, 10)]
    yield Figure("From the last key to the checked edit, at worst, ms", max(edits_ms), 300)

    _go(page, "Simulate")
    page.get_by_label("Drive").select_option("traffic-jam")
    _run(page, "1 min")
    text = api.edit(api.init(_PRESET), {"coolant.low_on_above": "99.5 C"})

    def on_cpython() -> None:
        api.chart(api.simulate(text, "traffic-jam", duration="1 h", trace=io.StringIO()))

    # In turns, so that a change in the machine's load falls on both.
    pairs_s = [(_run(page, "1 h"), _seconds(on_cpython)) for _ in range(5)]
    yield Figure("A simulated hour, with its chart, ms", 1000 * median(ours for ours, _ in pairs_s))
    yield Figure("The same, in % of CPython's time", 100 * median(a / b for a, b in pairs_s), 200)

    used = []
    for _ in range(2 * _RUNS + 1):
        _run(page, "2 min")
        used.append(_memory(page))
    python_mb, objects, page_mb = zip(*used, strict=True)
    yield Figure(f"Python's growth in {2 * _RUNS} runs, MB", python_mb[-1] - python_mb[0], 0)
    yield Figure(
        f"Its objects, in the last {_RUNS}, %", 100 * (objects[-1] / objects[_RUNS] - 1), 0.1
    )
    # At first this grows with the browser's compiled code.
    yield Figure(f"The page's own, in the first {_RUNS}, MB", page_mb[_RUNS] - page_mb[0])
    yield Figure(f"And in the next {_RUNS}, MB", page_mb[-1] - page_mb[_RUNS], 1)

    _go(page, "Wiring")
    page.get_by_role("button", name="Print").wait_for()
    _go(page, "Install")
    _press(page, "Use the demo board")
    _press(page, "Install")
    expect(page.get_by_text("Installed.")).to_be_visible(timeout=60_000)
    for screen in ("Watch", "Bench test", "Set up"):
        _go(page, screen)
        page.wait_for_timeout(2000)
    yield Figure("The longest freeze, on any screen, ms", page.evaluate("longest_ms"), 300)


def main() -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(**launch_options(playwright)).new_page(viewport=WIDE)
        page.set_default_timeout(120_000)
        size = Figure("The file, MB", PAGE.stat().st_size / 1e6, 25)
        report(("Start", lambda: [size, *_start(page)]), ("Use", lambda: _use(page)))


if __name__ == "__main__":
    main()
