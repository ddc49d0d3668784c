"""Every board screen, with no hardware."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from host_tests.support import GM, RELAY
from radfan_tools import api

# As Safari is. The second part reaches the worker, which is handed its program as text.
PLAIN_BROWSER = """
delete Navigator.prototype.serial;
const post = Worker.prototype.postMessage;
const without = `delete WebAssembly.Suspending;
  delete WebAssembly.promising; delete Uint8Array.fromBase64;`;
Worker.prototype.postMessage = function (message) {
  post.call(this, typeof message === "string" ? without + message : message);
};
"""


def test_watching_breaking_and_tuning(app):
    car = app.demo(api.init(GM, units="us"), "Watch")
    fans = app.page.get_by_role("region", name="Fans")
    expect(fans).to_contain_text("No demand")
    car.get_by_role("slider", name="Coolant temperature").fill("218")
    expect(fans).to_contain_text("Fans: mediumCoolant hot")
    expect(car.locator(".turning")).to_have_count(1)
    expect(app.page.locator("[data-input=coolant_c] .reading")).to_contain_text("21")

    car.get_by_label("Wire of coolant_c").select_option("open")
    expect(fans).to_contain_text("P0118: coolant sensor open. Check the plug")
    expect(car).to_contain_text("Fans: high")
    app.fits_every_width("watch")
    car.get_by_label("Wire of coolant_c").select_option("")
    car.get_by_role("button", name="Start").click()
    expect(fans).to_contain_text("Fans: off")
    car.get_by_role("button", name="Running").click()
    expect(fans).to_contain_text("No active faults")

    fans.get_by_text("Stored faults").click()
    expect(fans.locator("tbody")).to_contain_text("P0118")
    app.press("Clear stored faults", "Yes")
    app.sees("None is stored.")

    app.page.get_by_text("Change a setting on the board").click()
    app.type("coolant.medium_on_above", "222")
    app.press("Apply to the board")
    app.sees("The board has the change. So does your set-up.")
    expect(fans).to_contain_text("Fans: low")
    assert '"222 F"' in app.saved_by("Save")


@pytest.mark.parametrize("plain", [False, True])
def test_installing_shows_what_will_change(unopened, plain):
    if plain:
        unopened.page.add_init_script(PLAIN_BROWSER)
    app, old = unopened.open(), api.init(RELAY)
    app.go("Install")
    expect(app.page.get_by_text("This browser cannot talk to a USB board")).to_have_count(
        int(plain)
    )
    app.demo(old, "Install")
    app.sees("The board already has these settings.")
    app.load(api.edit(old, {"coolant.on_above": "99 C"}), "new.toml")
    app.go("Install")
    expect(app.page.locator("tbody tr")).to_have_text(["Coolant: on above95 C99 C"])
    app.fits_every_width("install")
    app.press("Install")
    app.sees("Installed. The board is controlling.")
    app.sees("The board already has these settings.")


def test_the_guided_test_and_its_printed_result(app):
    car = app.demo(api.init(RELAY, with_="ac", without="battery_v"), "Bench test")
    app.press("Start the test", "Yes")
    app.sees("It reads 85.0 °C")
    app.press("Yes")
    for state, shown in (("ON", "on"), ("OFF", "off")):
        app.sees(f"read ac {state}.")
        car.get_by_role("button", name="A/C switched on").click()
        expect(car).to_contain_text(f"A/C switched on: {shown}")
        app.press("Yes")
    app.sees("The fans will now run.")
    app.press("Yes")
    app.sees("It should run.")
    expect(car).to_contain_text("Fan: on")
    app.fits_every_width("bench")
    app.press("Yes")
    app.sees("It should come to a stop.")
    app.press("No")
    app.sees("Bench test: ✕ FAIL")
    expect(app.page.locator("tbody td:first-child")).to_have_text([*["✓ PASS"] * 3, "✕ FAIL"])
    app.page.emulate_media(media="print")
    app.sees("look for a welded relay")
    expect(app.page.get_by_role("navigation")).to_be_hidden()
    expect(car).to_be_hidden()


def test_a_test_that_cannot_begin_has_no_result(app):
    app.go("Bench test")
    app.press("Use the demo board", "Start the test", "Yes", "Skip", "Stop")
    app.sees("INCOMPLETE")
    refuse = """from radfan_tools import api
def refuse(board): raise api.UserError("It is not controlling.")
api.Board.guided_test = refuse"""
    app.page.workers[0].evaluate("code => self.python.runPython(code)", refuse)
    app.press("Start the test")
    app.sees("It is not controlling.")
    app.page.wait_for_timeout(1000)
    expect(app.result).to_have_count(0)


def test_a_fan_is_tested_saved_and_compared(app):
    app.go("Fan test")
    app.press("Use the demo board")
    bench = app.page.get_by_role("complementary", name="The demo bench")

    def run(fan):
        bench.get_by_label("The fan on the bench").select_option(fan)
        app.sees("✓ Connected.")
        expect(app.result).to_have_count(0)
        app.press("Test the fan", "No")
        app.sees("Is it clamped down")
        app.press("Yes")

    app.page.get_by_label("Job or part number").fill("=7")
    run("plain healthy")
    app.sees("Fan test: ✓ PASS. The fan is healthy.")
    assert ",'=7,PASS," in app.saved_by("Save the log of all your fans")
    app.fits_every_width("fan-test")
    good = app.saved_by("Save the result")
    with app.page.expect_download() as download:
        app.pick("Write it into my car's file", ("car.toml", api.init(RELAY)))
    amps = api.fan_result(good).running_a
    assert f'fan_current = "{amps:g} A"' in Path(download.value.path()).read_text()

    app.pick("Compare with a good fan's result", ("good.json", good))
    run("plain drags")
    app.sees("Fan test: ✕ FAIL. The fan drags.")
    expect(app.page.get_by_text("Write it into my car's file")).to_be_hidden()
    expect(app.page.get_by_role("columnheader", name="The good fan")).to_be_visible()

    run("plain healthy")
    expect(bench).to_contain_text("fan's power relay: on")
    app.press("Stop")
    expect(bench).to_contain_text("fan's power relay: off")


def test_the_history_shows_a_drive_and_warns_of_a_drift(app):
    car = app.demo(api.init(RELAY), "History")
    app.sees("too few drives")
    car.get_by_role("slider", name="Coolant temperature").fill("104")
    expect(car).to_contain_text("Fan: on")
    car.get_by_label("Wire of coolant_c").select_option("open")
    app.page.wait_for_timeout(2000)
    app.press("Read again")
    app.sees("Drive 1: P0118")
    app.press("Show 1")
    expect(app.result).to_contain_text("1 start")
    assert ",coolant hot," in app.saved_by("Save the trace")

    app.press("Clogging radiator")
    app.sees("Look for leaves and dirt")
    app.page.get_by_text("Charts, drive by drive").click()
    app.fits_every_width("history")
    assert "Look for leaves and dirt" in app.saved_by("Save this page")
    app.sees("Whether a fan is tiring: cannot tell.")
    expect(app.page.get_by_role("button", name="Show 11")).to_have_count(0)
    app.page.get_by_role("button", name="List all").click()
    app.press("Show 1")
    expect(app.result).to_contain_text("The dotted lines are the settings that it has now")
