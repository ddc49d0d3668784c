"""Installing and bench-testing on the virtual board, which is real MicroPython."""

import ctypes.util
import os
import time
import tty
from pathlib import Path

import pytest
from playwright.sync_api import expect

from host_tests.app.driver import App
from host_tests.app.usb import StandIn, real_port_environment
from host_tests.support import RELAY
from radfan_proof.browser import WIDE, launch_options
from radfan_tools import api

TEXT = api.init(RELAY, with_="ignition,cranking,ac", without="warning_lamp")


def reaches(app, board, relay, within_s=20):
    """The page must go on running meanwhile."""
    deadline = time.monotonic() + within_s
    while board.set().get("fan_relay") != relay and time.monotonic() < deadline:
        app.page.wait_for_timeout(50)
    return board.set().get("fan_relay") == relay


def install(app):
    app.load(TEXT)
    app.go("Install")
    app.press("Connect to a board")
    app.sees("radfan is not answering")
    app.press("Install")
    app.sees("Installed. The board is controlling.")


def run_by_hand(app, board):
    app.go("Bench test")
    app.press("On")
    assert reaches(app, board, 1)


def test_through_chromiums_own_web_serial(playwright, board, tmp_path):
    if not ctypes.util.find_library("umockdev-preload"):
        pytest.skip("this needs Debian's umockdev")
    environment = real_port_environment(tmp_path, board.link, "file:///*")
    with playwright.chromium.launch_persistent_context(
        tmp_path / "profile", env=environment, viewport=WIDE, **launch_options(playwright)
    ) as context:
        app = App(context.new_page(), tmp_path)
        # Only the dialog that chooses a port is stood in for, since nothing can click in it.
        choose = "navigator.serial.requestPort = async () => (await navigator.serial.getPorts())[0]"
        app.page.add_init_script(choose)
        install(app.open())
        app.go("Bench test")
        app.press("Start the test", "Yes")
        for name in ("ignition", "cranking"):
            for state, level in (("ON", 1), ("OFF", 0)):
                app.sees(f"read {name} {state}.")
                board.set(f"{name}={level}")
                app.press("Yes")
        for question, answer in (
            ("Coolant temp", "Yes"),
            ("Battery volt", "Yes"),
            ("read ac", "Skip"),
            ("leads clear?", "Yes"),
        ):
            expect(app.page.locator(".question")).to_contain_text(question)
            app.press(answer)
        app.sees("It should run.")
        assert board.set() == {"fan_relay": 1}
        app.press("Stop")
        assert reaches(app, board, 0, within_s=3)
        app.sees("INCOMPLETE")
        expect(app.page.get_by_role("cell", name="PASS")).to_have_count(4)

        run_by_hand(app, board)
        app.page.close()
        time.sleep(3)  # Left alone, the board would take 8 s to let go.
        assert board.set() == {"fan_relay": 0}
        assert app.complaints == []


def test_overrides_end_when_the_user_leaves_or_the_cable_is_pulled(unopened, board):
    cable = StandIn(unopened.page, board.link, board)
    app = unopened.open()
    install(app)
    assert app.page.evaluate("[window.terminalReady, window.wouldReset]") == [True, False]
    closings = app.page.evaluate("(window.garbles = true) && window.closings")
    app.page.wait_for_function("!window.garbles")
    app.page.wait_for_timeout(1500)
    assert app.page.evaluate("window.closings") == closings

    run_by_hand(app, board)
    assert not reaches(app, board, 0, within_s=10)  # Longer than the board waits unasked.
    app.go("Watch")
    assert reaches(app, board, 0, within_s=3)

    run_by_hand(app, board)
    app.page.evaluate("""() => {
        Object.defineProperty(document, "hidden", { value: true, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
        delete document.hidden;
    }""")
    assert reaches(app, board, 0, within_s=3)

    run_by_hand(app, board)
    cable.pull()
    app.sees("Looking for the board.")
    assert reaches(app, board, 0)
    cable.plugged = True
    app.sees("✓ Connected.")
    app.sees("The board is in charge of the fans.")
    assert board.set() == {"fan_relay": 0}

    app.go("Watch")
    board.set("reset", "coolant_c=99")
    expect(app.page.get_by_role("region", name="Fans")).to_contain_text("Fan: onCoolant hot")


def test_a_cable_pulled_in_an_install_leaves_the_old_settings(unopened, board):
    with board.stream() as stream:
        api.Board(stream).install(TEXT)
    cable = StandIn(unopened.page, board.link, board)
    app = unopened.open()
    app.load(api.edit(TEXT, {"coolant.on_above": "99 C"}))
    app.go("Install")
    app.press("Connect to a board")
    app.sees("The board has other settings.")
    cable.pull_after = cable.sent + 3000
    with app.page.expect_download() as kept:
        app.press("Install")
    assert Path(kept.value.path()).read_text() == TEXT
    expect(app.page.get_by_role("alert")).to_contain_text("Check the USB cable")
    cable.plugged = True
    expect(app.page.locator("tbody tr").first).to_have_text("Coolant: on above95 C99 C")
    app.press("Open the board's settings")
    expect(app.field("coolant.on_above")).to_have_value("95 C")


def test_a_main_py_of_the_users_own_is_replaced_only_when_they_say(unopened, board, tmp_path):
    (tmp_path / "main.py").write_text("pass\n")
    board.mpremote("cp", tmp_path / "main.py", ":main.py")
    StandIn(unopened.page, board.link, board)
    app = unopened.open()
    app.load(TEXT)
    app.go("Install")
    app.press("Connect to a board", "Install", "Replace it, and keep a copy on the board")
    app.sees("Your own main.py is now main_backup.py")


def test_a_silent_port_leads_to_micropython(unopened):
    far_end, port = os.openpty()
    tty.setraw(port)
    cable = StandIn(unopened.page, os.ttyname(port))
    app = unopened.open()
    app.load(api.init(RELAY, "esp32-devkit"))
    app.go("Install")
    app.press("Connect to a board", "Install")
    app.sees("There is no MicroPython on this board.")
    app.sees("Set Flash Address to 0x1000")
    app.fits_every_width("blank")
    cable.pull()
    app.sees("Looking for the board.")
    cable.plugged = True
    app.sees("radfan is not answering")
    app.press("Disconnect")
    expect(app.page.get_by_role("alert")).to_have_count(0)
    os.close(far_end)
