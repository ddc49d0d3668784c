"""What `init` writes."""

import io

import pytest

from host_tests.support import (
    AUTOMATION,
    BARE_BOARDS,
    GM,
    HONDA,
    IRIV,
    LR,
    LR_TIMER,
    ONE_PWM,
    PRESETS,
    RELAY,
    SERIES,
    TWO_FANS,
    TWO_SPEED,
    VEHICLES,
    WAVESHARE,
    pulse,
    started,
)
from radfan_proof.fake_board import load_setup
from radfan_tools import api
from radfan_tools.config.ecus import ecu_names
from radfan_tools.config.first_file import possible
from radfan_tools.config.load import load
from radfan_tools.presets import find_preset


def wires(reference):
    installation = load_setup(reference)
    return {*installation.wired_inputs, *installation.outputs}


def said(reference):
    sections = api.check(load_setup(reference).source).explanation.values()
    return " ".join(line for lines in sections for line in lines)


@pytest.mark.parametrize("preset", [RELAY, TWO_FANS, TWO_SPEED, SERIES, ONE_PWM])
def test_an_aftermarket_fan_starts_from_the_coolant_and_the_battery(preset):
    installation = load_setup(f"{preset} --board pico")
    assert list(installation.inputs) == ["coolant_c", "battery_v"]
    assert (installation.settings.ac.run_on, installation.warnings) == (15_000, [])
    assert list(load(preset).inputs) == ["ignition", "cranking", "coolant_c", "battery_v", "ac"]


@pytest.mark.parametrize("preset", [LR, GM, HONDA])
def test_a_factory_system_has_its_manuals_inputs(preset):
    assert list(load_setup(f"{preset} --board pico").inputs) == list(load(preset).inputs)


@pytest.mark.parametrize("preset", [*VEHICLES, LR_TIMER])
def test_every_car_has_a_lamp_that_shows_that_it_works(preset):
    car = started(f"{preset} --board pico")
    assert [level for _, level in car.changes("warning_lamp")] == [1, 0]


@pytest.mark.parametrize("board", ["waveshare-pico-relay-b", "waveshare-esp32s3-relay-6ch", IRIV])
def test_a_boards_own_buzzer_gets_a_tone(board):
    car = started(f"{RELAY} --board {board}")
    pad = car.chip.pads[car.installation.board.buzzer]
    assert [level for _, level in car.changes("warning_lamp")] == [1, 0]
    assert (pad.mode, pad.pwm_hz, pad.pwm_u16) == ("pwm", 2000, 0)


def test_a_pwm_fan_cannot_share_the_buzzers_channel():
    text = api.init(ONE_PWM, "waveshare-pico-relay-b", profile="gm")
    (problem,) = api.check(text.replace("main = { pin = 10", "main = { pin = 22")).problems
    assert "same PWM channel as pin 6" in problem.message


@pytest.mark.parametrize(
    "reference",
    [f"{LR_TIMER} --board pico", f"{RELAY} --with after_run", f"{GM} --with after_run_trigger"],
)
def test_after_run_brings_what_spares_the_battery(reference):
    assert {"ignition", "power_hold", "battery_v"} <= wires(reference)
    assert load_setup(reference).after_run


def test_the_timer_switches_itself_off_and_stops_for_a_weak_battery():
    car = started(f"{LR_TIMER} --board pico")
    car.wait(1, ignition=0)
    pulse(car, "after_run_trigger", 0.2, 5)
    assert car["fan_relay"] == 1
    car.wait(90, battery_v=11)
    assert (car["fan_relay"], car.powered) == (0, False)


def test_turning_after_run_on_in_a_form_brings_them_too():
    for board, hold in (("pico", "power_hold = {"), (IRIV, 'hold_relay = "15 min"')):
        source = api.type_into(api.init(RELAY, board), "after_run.enabled", "true")
        assert (api.check(source).problems, hold in source.text) == ([], True)


def test_leaving_out_the_ignition_leaves_out_what_needs_it():
    gone = wires(f"{LR} --board pico") - wires(f"{LR} --without ignition")
    assert gone == {"ignition", "power_hold", "fuel_c", "after_run_trigger"}
    assert load_setup(f"{LR} --without ignition").warnings == []


@pytest.mark.parametrize(
    ("preset", "name"), [(p, name) for p in PRESETS for name in possible(find_preset(p))]
)
@pytest.mark.grid(9)
def test_any_wire_can_be_added(preset, name):
    installation = load_setup(f"{preset} --with {name}")
    assert (
        installation.after_run if name == "after_run" else name in wires(f"{preset} --with {name}")
    )


def test_names_as_people_type_them(ok):
    ok("init", RELAY, "--with", "A/C, AC-Trinary", "--with", "inputs.fans_on;outputs.idle_up")
    assert {"ac", "ac_trinary", "fans_on"} <= load("fans.toml").inputs.keys()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--with", "trinary"], 'Did you mean "ac_trinary"?'),
        (["--with", "ac", "--without", "ac"], "both asked for and left out"),
        (["--without", "fan_relay"], "cannot do without fan_relay"),
        (["--with", "power_hold", "--without", "ignition"], "power_hold needs ignition"),
        (["--without", "coolant_c"], "nothing here could ever start a fan"),
        (["--backup", "luck"], "Choose from: switch, factory, ecu"),
    ],
)
def test_what_cannot_be_is_refused(radfan, options, words):
    assert words in radfan("init", RELAY, *options).err


@pytest.mark.parametrize(
    "board", [name for name in BARE_BOARDS if "esp32" in name or "lily" in name]
)
def test_an_esp32_reads_its_temperatures_through_an_ads1115(board):
    car = started(f"{LR} --board {board}", coolant_c=-20)
    assert list(car.installation.ads_inputs) == ["coolant_c", "fuel_c"]
    assert car.reading("coolant_dc") == pytest.approx(-200, abs=5)


def test_a_pico_gets_an_ads1115_only_when_its_pins_run_out():
    assert list(load_setup(f"{LR} --with oil_c").ads_inputs) == ["oil_c"]
    assert not load_setup(f"{RELAY} --with oil_c").ads_inputs


def test_a_cycling_clutch_starts_the_fan_once():
    car = started(f"{RELAY} --with ac")
    for _ in range(5):
        pulse(car, "ac", 18, 12)
    assert [level for _, level in car.changes("fan_relay")] == [1]


def test_on_a_switched_feed_the_key_switches_the_board_off():
    trace = io.StringIO()
    drive = "time_s,ignition,coolant_c\n0,1,105\n10,0,\n20,1,\n30,,\n"
    run = api.replay(api.init(RELAY), drive, trace=trace)
    assert (run.starts, run.notes) == ({"fan": 2}, [])
    assert "\n15.000,,,0,0,board switched off,\n" in trace.getvalue()
    assert "board switched off" in " ".join(api.simulate(api.init(RELAY), "heat-soak").timeline)


def test_obd_takes_the_oil_only_when_asked_and_needs_no_wire():
    assert wires(f"{RELAY} --ecu obd2") == {"fan_relay", "warning_lamp"}
    assert "oil_c" not in load_setup(f"{RELAY} --ecu obd2").inputs
    assert "oil_c" not in api.with_ecu(api.init(RELAY), "obd2").text
    assert "oil_c" in load_setup(f"{RELAY} --ecu obd2 --with oil_c").can_inputs


def test_asking_for_what_the_ecu_gives_is_asking_for_a_wire():
    assert "ac" in load_setup(f"{RELAY} --ecu haltech").can_inputs
    assert "ac" in wires(f"{RELAY} --ecu haltech --with ac")
    assert "ac" not in load_setup(f"{RELAY} --ecu haltech --without ac").inputs


@pytest.mark.parametrize("ecu", ecu_names())
def test_the_crystal_is_the_sheets_and_only_a_cars_own_bus_is_not_acknowledged(ecu):
    installation = load_setup(f"{RELAY} --ecu {ecu}")
    can, own_bus = installation.settings.can, ecu in ("obd2", "bmw-e46", "gm-e38", "j1939")
    assert (can.crystal, can.acknowledge, installation.warnings) == (16_000_000, not own_bus, [])


def test_check_promises_only_what_the_wiring_can_do():
    survives, modules = "If ignition reads off", 'set active = "low"'
    assert survives in said(f"{GM} --with after_run")
    assert survives not in said(f"{GM} --board pico")
    assert modules in said(f"{LR} --board pico")
    for board in ("waveshare-pico-relay-b", "lilygo-t-relay-4", IRIV, AUTOMATION):
        assert modules not in said(f"{RELAY} --board {board} --with after_run")


def test_init_names_the_build_with_the_least_work(ok):
    assert f"With --board {IRIV} it is no solder joints" in ok("init", RELAY).out
    assert f"--board {WAVESHARE}" in ok("init", RELAY, "--force", "--ecu", "obd2").out
    assert "With --board" not in ok("init", ONE_PWM, "--force").out
