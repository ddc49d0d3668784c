"""One test for each way in which the page could mislead, at each width."""

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from host_tests.support import GM, IRIV, RELAY, ROOT, WAVESHARE
from radfan_proof.browser import SIZES
from radfan_tools import api

LOG = "time_s,coolant_c\n0,97\n20,open\n30,97\n"
SMALLEST_TEXT_PX = """sheet => Math.min(...[...sheet.shadowRoot.querySelectorAll("svg text")].map(
    text => parseFloat(getComputedStyle(text).fontSize)
        * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)))"""


@pytest.fixture(params=SIZES, ids=lambda size: size["width"])
def app(unopened, request):
    unopened.page.set_viewport_size(request.param)
    return unopened.open()


def pages(app):
    return len(re.findall(rb"/Type\s*/Page\b", app.page.pdf(format="A4")))


def test_charts_and_sheets_can_be_read_printed_and_saved(app):
    app.load(api.init(GM))
    app.drop("drive.csv", LOG)
    plot = app.page.locator(".nsewdrag").first
    assert plot.bounding_box()["width"] > 0.7 * app.page.viewport_size["width"]
    expect(app.result.get_by_role("heading")).to_be_in_viewport()
    saved = app.saved_by("Save this page")
    assert all(part in saved for part in ("Peak coolant", "Temperature, °C", "When each fan"))

    app.go("Wiring")
    sheet = app.page.get_by_label("The wiring sheet")
    expect(sheet).to_contain_text("Shopping list")
    assert sheet.evaluate(SMALLEST_TEXT_PX) >= 7
    assert pages(app) > 6
    app.load(api.init(RELAY, IRIV), "ready.toml")
    app.go("Wiring")
    expect(sheet).to_contain_text("no solder joints")
    assert 2 <= pages(app) <= 4


def test_a_double_click_answers_one_question_only(app):
    car = app.demo(api.init(RELAY, without="battery_v"), "Bench test")
    app.press("Start the test")
    app.button("Yes").click()
    for _ in range(4):  # Each would be in time for a double click.
        app.page.wait_for_timeout(100)
        app.page.evaluate("document.querySelector('.question + .buttons button')?.click()")
    app.sees("The fans will now run.")
    app.press("No")
    expect(app.result.get_by_role("heading")).to_be_in_viewport()

    app.go("Watch")
    car.get_by_label("Wire of coolant_c").select_option("open")
    app.sees("P0118")
    app.page.get_by_text("Stored faults", exact=True).click()
    app.button("Clear stored faults").dblclick()
    app.press("No")
    expect(app.page.locator("tbody")).to_contain_text("P0118")


def test_nothing_hidden_changes_a_figure(app):
    text = api.init(RELAY)
    app.load(text)
    app.drop("a.csv", "Time,Water\n0,185\n5,185\n")
    app.page.locator("summary", has_text="Columns and units").click()
    expect(app.page.get_by_role("progressbar")).to_have_count(0)
    app.page.get_by_label("Unit of coolant_c").fill("F")
    app.press("Replay a.csv again")
    expect(app.result).to_contain_text("a.csv, coolant_c in F")
    app.drop("b.csv", "Time,Water\n0,97\n5,97\n")
    expect(app.result).to_contain_text("Peak coolant97 °C")

    app.go("Watch")
    app.press("Use the demo board")
    app.page.get_by_text("Change a setting on the board").click()
    app.type("coolant.on_above", "99")
    expect(app.page.get_by_text("The board does not have your changes yet")).to_be_in_viewport()
    app.press("Throw my changes away")
    expect(app.field("coolant.on_above")).to_have_value("95 C")

    app.go("Set up")
    app.page.get_by_text("The file, as text").click()
    app.page.get_by_label("The file", exact=True).fill(f"{text}[oops")
    app.page.reload()
    expect(app.page.get_by_label("The file", exact=True)).to_have_value(f"{text}[oops")
    for screen in ("Simulate", "Wiring", "Install"):
        app.go(screen)
        app.sees("cannot be used as it is")


def test_a_result_keeps_its_caveats_and_goes_with_its_cause(app):
    car = app.demo(api.init(RELAY, with_="button", units="us"), "Bench test")
    app.press("Start the test", "No")
    app.sees("INCOMPLETE")
    app.go("Install")
    app.press("Install")
    app.sees("Installed.")
    app.go("Bench test")
    expect(app.result).to_have_count(0)

    app.go("Watch")
    app.sees("Fans on: 203 °F")
    app.sees("185.0 °F")
    app.page.wait_for_timeout(1000)
    car.get_by_label("Wire of coolant_c").select_option("open")
    app.sees("P0118")
    car.get_by_label("Wire of coolant_c").select_option("")
    line = app.page.get_by_role("img", name="Coolant temperature, lately").locator(".line")
    expect(line).to_have_attribute("d", re.compile("M.*M"))

    app.go("Simulate")
    app.press("Pin this set-up")
    app.drop("drive.csv", LOG)
    expect(app.result).to_contain_text("A: car.tomlB: The set-up that you pinned")
    expect(app.result).to_contain_text("The temperatures are the log's")
    app.press("Pin this set-up")
    expect(app.result).to_have_count(0)


def test_the_form_changes_nothing_silently(app):
    sensor = {"inputs.coolant_c.sensor": "bosch", "inputs.coolant_c.pullup": "330 ohm"}
    app.load(api.edit(api.init(RELAY, units="us"), sensor))
    app.page.get_by_label("Units").select_option("metric")
    expect(app.field("coolant.on_above")).to_have_value("95 C")
    app.type("coolant.on_above", "85")
    expect(app.field("coolant.on_above-about")).to_contain_text("must be below “Coolant: on above”")
    app.type("coolant.on_above", "97")
    expect(app.field("coolant.on_above")).to_have_value("97 C")

    app.type("inputs.coolant_c.pullup", "100k")
    expect(app.field("inputs.coolant_c.pullup-about")).to_contain_text("temperature: pullup” to")
    app.press("Undo")

    for ticked in (False, True):
        app.field("inputs.coolant_c").click()
        expect(app.field("inputs.coolant_c")).to_be_checked(checked=ticked)
    expect(app.field("inputs.coolant_c.pullup")).to_have_value("330 ohm")

    app.page.locator("summary", has_text="Readings from an ECU").click()
    ecu = app.page.get_by_role("combobox", name="ECU", exact=True)
    ecu.select_option("haltech")
    expect(app.page.get_by_role("button", name="Pin for sck")).to_be_visible()
    app.sees(re.compile("bitrate: 1000 kbit/s"))
    ecu.select_option("obd2")
    app.sees("A/C switched on, over CAN: taken off.")
    app.page.get_by_role("combobox", name=re.compile("^Board")).select_option("esp32-devkit")
    app.sees("The MCP2515's SCK: GPIO")
    ecu.select_option("")
    expect(app.field("inputs.coolant_c.sensor")).to_have_value("bosch")
    saved = app.saved_by("Save")
    assert (api.check(saved).valid, "[can" in saved) == (True, False)


def test_choose_remembers_and_ends_on_the_least_work(app):
    app.answer("A car's own", "Another car", "Plain motors", "One fan, with one speed", "OBD-II")
    app.sees("What else is to be wired?")
    app.page.reload()
    app.page.get_by_label("An oil or gearbox").check()
    app.answer("That is all", "The car's own fan relay", "°C", "Yes")
    app.sees("The first is the least work")
    app.page.locator(".answers button").first.click()
    app.sees("What is wired, and where")
    assert app.saved_by("Save") == api.init(
        RELAY, WAVESHARE, ecu="obd2", with_="oil_c", backup="factory"
    )
    app.page.go_back()
    app.go("Choose")
    app.sees("The first is the least work")


def test_a_change_on_the_board_joins_the_users_other_edits(unopened):
    app = unopened.open()
    car = app.demo(api.init(RELAY, with_="button"), "Watch")
    app.sees("No active faults")
    app.go("Set up")
    app.type("wiring.fan_current", "25")
    app.go("Watch")
    car.get_by_role("slider", name="Coolant temperature").fill("70")
    for wait_ms in (4500, 0):
        car.get_by_role("button", name="Button: tests").click()
        app.page.wait_for_timeout(wait_ms)
    app.sees("Fans on: 85 °C")
    app.fits_every_width("shift")
    app.press("Write it into the set-up")
    app.sees("So does your set-up.")
    assert all(part in app.saved_by("Save") for part in ('"85 C"', '"80 C"', '"25 A"'))


def test_a_set_up_is_saved_beside_its_board_file_and_two_are_not_opened_at_once(unopened):
    app, board = unopened.open(), (ROOT / "boards/pico.toml").read_text()
    text = api.init(RELAY, "boards/mine.toml", board_text=board)
    app.pick("Open", ("a.toml", text), ("b.toml", text))
    app.sees("are both set-ups")
    app.pick("Open", ("a.toml", text), ("mine.toml", board))
    app.sees("What is wired, and where")
    with app.page.expect_download(lambda one: one.suggested_filename == "mine.toml") as saved:
        assert 'board = "mine.toml"' in app.saved_by("Save")
    assert Path(saved.value.path()).read_text() == board
