"""Choosing, the form, files and the wiring sheet."""

import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from playwright.sync_api import expect

from host_tests.app.driver import App
from host_tests.support import GM, LR
from radfan_proof.browser import PAGE
from radfan_tools import api


def test_plain_answers_by_keyboard_give_the_file_that_init_writes(app):
    app.fits_every_width("choose")
    for answer in (
        "A car's own",
        "A Land Rover or",
        "Only the timer",
        "°F",
        "Yes",
        "LilyGo T-Relay (4",
    ):
        button = app.page.get_by_role("button", name=answer)
        button.wait_for()
        for _ in range(20):
            if button.evaluate("button => button === document.activeElement"):
                break
            app.page.keyboard.press("Tab")
        app.page.keyboard.press("Enter")
    app.sees("Minutes of after-run")
    assert app.saved_by("Save") == api.init("landrover-timer", "lilygo-t-relay-4", "us")


def test_the_form(app):
    app.load(api.init(LR, units="us").replace("[coolant]", "# My own note\n[coolant]"))
    outlook = app.page.get_by_role("complementary", name="What the fans will do")
    about = app.field("coolant.on_above-about")
    expect(about).to_contain_text("The factory's figure.")
    app.fits_every_width("setup")

    app.type("coolant.on_above", "208")
    expect(outlook).to_contain_text("above 208 °F")
    expect(app.field("coolant.on_above")).to_have_value("208 F")
    expect(about).to_contain_text("the factory's figure is 212 F")

    app.type("coolant.on_above", "900 F")
    expect(about).to_contain_text("out of range. Use 86 F to 284 F")
    expect(outlook).to_contain_text("out of date")
    app.go("Simulate")
    app.sees("Put it right")
    app.press("Undo")
    app.go("Set up")

    app.field("inputs.fuel_c").click()
    expect(app.field("inputs.fuel_c")).not_to_be_checked()
    app.press("Show the extras that you can add")
    app.field("outputs.idle_up").click()
    app.page.get_by_role("button", name="Pin for coolant_c").click()
    expect(app.button("GPIO 9, leg 12")).to_be_disabled()
    app.fits_every_width("pins")
    app.press("GPIO 27, leg 32")
    app.sees("GPIO 27, leg 32")

    text = app.saved_by("Save")
    assert api.check(text).valid
    assert all(
        part in text for part in ("# My own note", '"208 F"', "idle_up =", "pin = 27, sensor")
    )
    assert "fuel_c =" not in text

    app.page.reload()
    expect(app.field("coolant.on_above")).to_have_value("208 F")
    assert app.saved_by("Save") == text


def test_a_change_straight_after_undo_is_made_to_what_undo_brings_back(app):
    app.load(api.init(LR))
    app.field("inputs.fuel_c").click()
    expect(app.field("inputs.fuel_c")).not_to_be_checked()
    both = [app.button("Undo").element_handle(), app.field("inputs.blower").element_handle()]
    app.page.evaluate("both => both.forEach(one => one.click())", both)
    expect(app.field("inputs.blower")).not_to_be_checked()
    assert app.saved_by("Save") == api.edit(api.init(LR), {"inputs.blower": None})


def test_a_problem_in_a_folded_setting_unfolds_it(app):
    app.load(api.init(GM) + '\n[overheat]\nstarts_at = "hot"\n[nonsense]\na = 1\n')
    expect(app.field("overheat.starts_at")).to_have_attribute("aria-invalid", "true")
    app.sees("nonsense: there is no such setting")


def test_bad_files_lose_no_work(app):
    text = api.init(GM)
    app.load(text)
    for content, words in (
        ("preset = “gm”", "straight quotes"),
        ('preset = "gm-five"', 'Did you mean "gm-five-relay"'),
        (text.replace('"pico"', '"mine.toml"'), "open the two files together"),
        (b"\x89PNG\0\0\0", "not a text file"),
        ("#" * 2**21, "larger than 1 MB"),
        ("", "preset: this is missing"),
    ):
        app.pick("Open", ("bad.toml", content))
        expect(app.page.get_by_role("alert")).to_contain_text(words)
    assert app.saved_by("Save") == text

    app.load(api.init(LR).replace("\n", "\r\n").encode("utf-16"), "windows.toml")
    app.sees("Land Rover V8")
    app.press("Undo")
    app.sees("GM two fans")
    app.press("Redo")
    app.sees("Land Rover V8")


def test_a_users_text_stays_text_and_the_sheet_prints(app):
    hostile = "<img src=x onerror=alert(1)>"
    board = (
        f'title = "{hostile}"\nchip = "rp2040"\nanalogue = [26, 27, 28]\ndigital = [1,2,3,4,5,6]'
    )
    text = api.init(LR, "mine.toml", board_text=board, without="warning_lamp,power_hold")
    app.pick("Open", ("mine.toml", board), ("car.toml", text))
    expect(app.page.get_by_role("combobox", name=re.compile("^Board"))).to_contain_text(hostile)
    app.go("Wiring")
    sheet = app.page.get_by_label("The wiring sheet")
    expect(sheet.locator("h1")).to_contain_text(hostile)
    app.fits_every_width("wiring")
    assert not app.page.locator("img").count() + sheet.locator("img").count()

    app.page.evaluate("() => { window.print = () => { window.printed = true } }")
    app.press("Print")
    assert app.page.evaluate("window.printed")
    lists = lambda html: html.partition("Shopping list</h2>")[2]  # noqa: E731
    assert (
        lists(app.saved_by("Save the sheet"))
        == lists(api.wiring(api.Source(text, board)).html)
        != ""
    )


def test_it_opens_from_a_static_host(unopened):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *words):
            pass

    with HTTPServer(("127.0.0.1", 0), partial(Quiet, directory=PAGE.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        unopened.address = f"http://127.0.0.1:{server.server_port}/{PAGE.name}"
        unopened.open().sees("What are you working on?")
        server.shutdown()


def test_text_that_cannot_be_read_and_another_tabs_work_are_kept(app):
    text = api.init(GM)
    app.load(text)
    app.page.get_by_text("The file, as text").click()
    app.page.get_by_label("The file", exact=True).fill(f"{text}# My notes\n[oops")
    app.go("Wiring")
    app.sees("cannot be used as it is")

    other = App(app.page.context.new_page(), app.folder).open()
    other.load(api.init(LR), "other.toml")

    app.page.reload()
    app.go("Set up")
    app.sees("cannot read: [oops")
    app.page.get_by_label("The file", exact=True).fill(f"{text}# My notes\n")
    app.press("Use this text")
    app.sees("GM two fans")
    assert app.saved_by("Save").endswith("# My notes\n")
    app.press("Undo", "Undo")
    expect(app.page.locator(".file-name")).to_have_text("other.toml")


def test_an_ecu_from_the_questions_and_a_signal_from_a_dbc_file(app):
    app.answer("A car's own", "A GM car", "Haltech Elite", "That is all", "°C", "Yes", "ESP32 Dev")
    app.sees("Your ECU: Haltech")
    assert app.saved_by("Save") == api.init(GM, "esp32-devkit", ecu="haltech")

    app.page.locator("summary", has_text="Readings from an ECU").click()
    dbc = 'BO_ 291 MOTOR: 8 ECU\n SG_ Water : 0|8@1+ (1,-40) [0|0] "" ECU\nCM_ SG_ 291 "x";\n'
    app.pick("Open a DBC file", ("car.dbc", dbc.encode("utf-16")))
    app.press("Use this signal")
    app.sees("has no unit")
    app.fits_every_width("dbc")
    assert "coolant_c = { id = 0x123" in app.saved_by("Save")


def test_an_input_can_go_on_an_ads1115(app):
    app.load(api.init(LR))
    app.page.get_by_role("button", name="Pin for coolant_c").click()
    app.fits_every_width("ads")
    app.press("ADS1115 A1")
    expect(app.page.get_by_role("button", name="coolant_c: ADS1115 A1")).to_be_visible()
    assert 'pin = "A1"' in app.saved_by("Save")


def test_an_older_file_opens_and_its_ignition_moves_from_can_to_a_pin(app):
    text = api.edit(api.init(GM, ecu="haltech"), {"inputs.ignition": None})
    app.load(text + 'ignition = { id = 7, start = 0 }\n[guess]\nlasts = "5 min"\n')
    app.sees("ignition cannot come over CAN")
    app.sees("this setting is retired")

    app.page.get_by_text("Readings from an ECU, over CAN").click()
    app.pick(
        "Open a DBC file", ("car.dbc", 'BO_ 7 BODY: 8 X\n SG_ Key : 0|1@1+ (1,0) [0|1] "" X\n')
    )
    options = app.page.get_by_role("combobox", name="Input").locator("option")
    expect(options.filter(has_text="Coolant temperature")).to_have_count(1)
    expect(options.filter(has_text="Ignition")).to_have_count(0)

    app.press("Show the extras that you can add")
    app.field("inputs.ignition").click()
    expect(app.field("inputs.ignition")).to_be_checked()
    saved = app.saved_by("Save")
    assert api.check(saved).valid
    assert 'lasts = "5 min"' in saved


def test_an_aftermarket_pwm_fans_signal_is_asked_for_and_tested_once_installed(app):
    titles = api.catalogue()
    app.answer("Fans that I am", "They have speed modules", "Two fans", titles.fan_profiles["gm"])
    app.answer("From a sensor", "That is all", "°C", "No, or")
    app.sees("someone must solder it")
    app.answer(f"{titles.boards['pico']}:")
    app.sees("What is wired, and where")
    assert app.saved_by("Save") == api.init("jlr-pwm", profile="gm")

    app.go("Install")
    app.press("Use the demo board", "Install")
    app.sees("The fans will now run.")
    app.press(*["Yes"] * 7)
    app.sees("Bench test: ✓ PASS")
    for screen, words in (("Install", "already has these"), ("Watch", "No active faults")):
        app.go(screen)
        app.sees(words)
        app.lacks("not confirmed")
