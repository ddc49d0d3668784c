"""Boards that have their supply, their inputs and their terminals built in."""

import re

import pytest

from host_tests.support import (
    AUTOMATION,
    GM,
    IRIV,
    LR,
    LR_TIMER,
    ONE_PWM,
    RELAY,
    TESTER,
    TWO_FANS,
    WAVESHARE,
    pulse,
    started,
)
from radfan_proof.fake_board import load_setup
from radfan_proof.faults.setups import READY_MADE
from radfan_proof.spice.joints import loose_ends
from radfan_tools import api
from radfan_tools.config.boards import find_board
from radfan_tools.diagram.circuits import circuits
from radfan_tools.diagram.netlist import Netlist
from radfan_tools.errors import UserError
from radfan_tools.files import BOARDS_DIR
from radfan_tools.protocol.board_files import Identity
from radfan_tools.protocol.install import check_board

OWN_SENSOR, TIMER = f"{RELAY} --board {IRIV}", f"{LR_TIMER} --board {IRIV}"
OBD = f"{TWO_FANS} --board {WAVESHARE} --ecu obd2"


def sheet(reference, *settings):
    return api.wiring(load_setup(reference, settings))


@pytest.mark.parametrize(
    ("reference", "work"),
    [
        (OWN_SENSOR, (0, 4, 5)),
        (f"{OWN_SENSOR} --with ac", (0, 4, 6)),
        (f"{RELAY} --board {AUTOMATION}", (0, 4, 6)),  # One of them is the lamp's.
        (TIMER, (0, 2, 5)),
        (OBD, (0, 1, 6)),
        (f"{RELAY} --board {WAVESHARE} --ecu holley --backup ecu", (0, 1, 5)),
    ],
)
def test_the_work_that_a_build_takes(reference, work):
    drawn = sheet(reference)
    assert drawn.work == work
    assert drawn.html.index("no solder joints") < drawn.html.index("If the board dies")
    assert ("cannot see inside" in drawn.html, "stripboard" in drawn.html) == (True, False)
    assert list(loose_ends(Netlist(circuits(load_setup(reference))))) == []


@pytest.mark.parametrize(
    ("reference", "settings", "words"),
    [
        (f"{RELAY} --board {WAVESHARE}", [], f"{IRIV}. can take it"),
        (f"{OWN_SENSOR} --ecu obd2", [], f"no CAN. The .*{WAVESHARE}. can"),
        (f"{ONE_PWM} --board {IRIV}", [], "on a board such as pico"),
        (f"{LR_TIMER} --board {AUTOMATION}", [], f"{IRIV} takes either kind"),
        (f"{GM} --board {IRIV} --without ac_pressure_kpa", [], "too near this terminal's 0.5 A"),
        (OWN_SENSOR, ["inputs.engine_running.pin=1"], "no terminal for this"),
        (OWN_SENSOR, ["inputs.battery_v=none"], "wire inputs.battery_v too"),
        (OWN_SENSOR, ["inputs.battery_v.top=100k"], "no such resistor"),
        (OWN_SENSOR, ["battery.system=24V"], "this board takes 30 V"),
        (OWN_SENSOR, ["inputs.ac.pin=12"], "this pin is terminal DO0"),
        (OWN_SENSOR, ["outputs.fan_relay.normally_closed=true"], "soldered box"),
        (TIMER, ["inputs.after_run_trigger.pin=1"], "shares the common S/S0..4"),
        (TIMER, ["outputs.power_hold.pin=13"], "no terminal for this"),
        (TIMER, ["wiring.hold_relay=none"], "would flatten a parked battery"),
        (TIMER, ["wiring.hold_relay=11min"], "Set the relay and this to 12 min or more"),
        (f"{OWN_SENSOR} --with after_run", ["after_run.window=10min"], "until 20 min after"),
        (f"{LR} --board pico", ["wiring.hold_relay=15min"], "for a ready-made board"),
        (f"{GM} --backup factory", [], "one relay to each output"),
        (f"{LR_TIMER} --backup ecu", [], "no choice of backup"),
        (f"{RELAY} --board pico", ["wiring.fan_current=80A"], "its own maker's harness"),
    ],
)
def test_what_a_board_cannot_do_is_refused_with_a_way_forward(reference, settings, words):
    with pytest.raises(UserError, match=words):
        load_setup(reference, settings)


@pytest.mark.parametrize("key", ["inputs.coolant_c.pin", "inputs.battery_v.pin"])
@pytest.mark.parametrize("pin", [2, 14])
def test_a_sensor_on_a_terminal_of_another_kind_is_refused(key, pin):
    right = "pin = 26" if "coolant" in key else "pin = 27"
    draft = api.init(RELAY, "cytron-iriv").replace(right, f"pin = {pin}")
    (error,) = [problem for problem in api.check(draft).problems if not problem.warning]
    assert (error.key, f"{right[-2:]} (terminal AN" in error.message) == (key, True)


def test_the_timer_runs_its_ten_minutes_and_the_relay_then_cuts_it_off():
    car = started(TIMER)
    assert car.chip.pads[0].pull is None
    car.wait(1, ignition=0)
    pulse(car, "after_run_trigger", 0.2, 890)
    (on_s, _), (off_s, _) = car.changes("fan_relay")
    assert (off_s - on_s, car.powered) == (pytest.approx(600, abs=1), True)
    car.wait(10)
    assert not car.powered


def test_a_switch_that_is_added_by_hand_has_its_terminals_polarity():
    assert started(OWN_SENSOR, "inputs.ac.pin=1", ac=1).chip.pads[1].wired_level == 1


def test_the_upper_relays_of_an_rp2350b():
    car = started(OBD, "outputs.first_relay.pin=31", coolant_c=97)
    car.wait(5)
    assert (car.chip.pads[31].latch, car.faults) == (1, [])


def test_the_automations_offset_is_taken_off():
    car = started(f"{RELAY} --board {AUTOMATION}", battery_v=12.6, coolant_c=100)
    assert car.chip.pads[26].wired_uv == pytest.approx(865_500, abs=1000)
    assert (car.reading("battery_mv"), car["fan_relay"]) == (pytest.approx(12_600, abs=20), 1)


@pytest.mark.parametrize(("reference", "build"), [(OWN_SENSOR, "CYTRON"), (OBD, "WAVESHARE")])
def test_a_picos_micropython_is_refused(reference, build):
    class Board:
        def identity(self):
            return Identity("rp2350", (1, 29, 0), pico_image=pico_image)

    pico_image = False
    assert check_board(Board(), load_setup(reference)) == []
    pico_image = True
    with pytest.raises(UserError, match=f"download/{build}_"):
        check_board(Board(), load_setup(reference))


@pytest.mark.parametrize("boards", [("pico", IRIV), (IRIV, "esp32-devkit"), (IRIV, AUTOMATION)])
def test_a_file_moves_to_and_from_such_a_board(boards):
    first, second = (api.init(RELAY, board, with_="ac,after_run") for board in boards)
    moved = api.move_to(first, boards[1])
    assert api.check(moved).problems == []
    assert api.work(moved) == api.work(second)


def test_another_such_board_needs_no_code():
    text = (BOARDS_DIR / f"{IRIV}.toml").read_text().replace("DO", "OUT").replace("22000", "20000")
    source = api.Source(api.init(RELAY, "mine.toml", board_text=text), text)
    assert "OUT0" in api.wiring(source).html
    with pytest.raises(UserError, match='"solid-state" need amps'):
        api.init(RELAY, "mine.toml", board_text=text.replace("amps = 0.5", ""))


@pytest.mark.parametrize(
    ("reference", "has", "lacks"),
    [
        (f"{RELAY} --board sb-pico-relay", ["Pico H", "cut its 5 V wire"], []),
        (f"{RELAY} --board lilygo-t-relay-4", ["T-U2T", "Converter to 12 V"], ["cut its"]),
        (f"{RELAY} --board waveshare-esp32s3-relay-6ch", ["Surge"], ["Converter"]),
        (OBD, ["OBD-II plug", "Pico-CAN-B", "Surge", "Temperature switch"], ["Diode"]),
        (
            f"{OWN_SENSOR} --backup factory",
            ["Fuse, 0.5 A"],
            ["Automotive relay", "Temperature switch"],
        ),
        (f"{OWN_SENSOR} --backup ecu", ["Automotive relay"], ["Temperature switch"]),
        (f"{TESTER} --board pico", ["Tachometer"], ["Surge", "Sealed", "Pololu", "1000 µF"]),
    ],
)
def test_the_list_has_all_that_is_needed_and_no_more(reference, has, lacks):
    parts = " | ".join(sheet(reference).parts)
    assert [part for part in (*has, *lacks) if part in parts] == has


def test_a_large_fan_gets_its_sizes():
    parts = " ".join(sheet(OWN_SENSOR, "wiring.fan_current=55A").parts)
    assert all(size in parts for size in ("Fuse, 80 A", "16 mm²", "150 A"))


def test_each_borrowed_image_is_named():
    builds = [find_board(name).micropython_build for name in (IRIV, WAVESHARE, AUTOMATION)]
    assert builds == ["CYTRON_MOTION_2350_PRO", "WAVESHARE_RP2350B_CORE", "RPI_PICO_W"]


@pytest.mark.parametrize("board", READY_MADE)
@pytest.mark.parametrize("preset", ["landrover-v8", "landrover-timer", "two-fans", "single-pwm"])
@pytest.mark.parametrize("wishes", [{}, {"ecu": "obd2", "with_": "ac"}])
@pytest.mark.grid(3)
def test_every_way_out_that_a_refusal_names_works(preset, board, wishes):
    try:
        api.init(preset, board, **wishes)
    except api.UserError as error:
        for other in re.findall(r"\((\S+)\) can take it", str(error)):
            assert api.check(api.init(preset, other, **wishes)).valid
        for names in re.findall(r'without="(.*)"', str(error)):
            assert api.check(api.init(preset, board, without=names, **wishes)).valid


def test_a_sheet_that_has_the_fuses_out_ends_with_them_back_in():
    assert "Fit the fans&#x27; fuses" in api.wiring(api.init("landrover-timer", IRIV)).html
