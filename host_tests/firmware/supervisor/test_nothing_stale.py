"""Remembered timers, pauses, and what the pins do when control is given up."""

import pytest

from host_tests.support import (
    AFTER_RUN,
    CAN_COOLANT,
    CHIP_BOARDS,
    GM,
    HOLD,
    LAMP,
    LOW,
    NO_RECORDER,
    PERMIT,
    RELAY,
    SHARED,
    SPI_PINS,
    ask,
    at,
    reconfigure,
    restart,
    running,
)
from radfan_proof.fake_board import FakeBoard

TIMER = (AFTER_RUN, "after_run.duration=30s")


def in_after_run(*settings):
    """It began at 2 s, and the engine has since gone cold."""
    car = FakeBoard(RELAY, *TIMER, *settings, coolant_c=112)
    car.wait(2)
    car.wait(1, ignition=0)
    car.wait(1, coolant_c=40)
    return car


@pytest.mark.parametrize("change", ["after_run.enabled=false", "after_run.duration=10s"])
def test_a_timer_belongs_to_the_configuration_that_set_it(change):
    car = in_after_run()
    for settings in ((*TIMER, change), TIMER):
        reconfigure(car, RELAY, *settings)
        restart(car, 2)
    assert car.changes("fan_relay", 3) == [(4, 0)]


@pytest.mark.parametrize("change", ["timing.rest=6s", "after_run.duration=40s"])
def test_a_change_of_settings_grants_no_second_run(change):
    car = in_after_run()
    car.wait(30, coolant_c=112)
    reconfigure(car, RELAY, *TIMER, change)
    restart(car, 3)
    assert (car.changes("fan_relay", 33), car.reasons) == ([], ["after-run over"])


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("line", ["service begin", "update begin"])
def test_a_timer_counts_the_time_of_a_pause(line, board):
    car = in_after_run(board)
    ask(car, line, 7)
    reconfigure(car, RELAY, *TIMER, board, "coolant.on_above=97C")
    restart(car, 24)
    boot_s = car.restart_us / 1e6
    assert car.changes("fan_relay", 5) == [(at(11.1 + boot_s, 0.1), 1), (at(32, boot_s + 0.3), 0)]


@pytest.mark.parametrize("line", ["release", "reset"])
def test_a_timer_counts_the_time_of_an_override(line):
    car = in_after_run()
    ask(car, "force fan 0", 7)
    ask(car, line, 24)
    assert car.changes("fan_relay", 5) == [(at(11.3, 0.3), 1), (at(32, 0.3), 0)]


def test_a_timer_can_run_out_in_a_pause():
    car = in_after_run()
    ask(car, "service begin", 40)
    restart(car, 3)
    assert (car.changes("fan_relay", 5), car.reasons) == ([], ["after-run over"])


def test_a_long_pause_outdates_what_was_read_with_the_key_on():
    car = FakeBoard(RELAY, *TIMER, *SPI_PINS, *CAN_COOLANT, coolant_c=112)
    car.wait(2)
    ask(car, "service begin")
    car.wait(12, ignition=0, coolant_c="open")
    restart(car, 8)
    assert car.changes("fan_relay", 3) == []


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("key_at_first", [0, 1])
def test_a_service_pause_ends_at_the_next_key_on(board, key_at_first):
    car = FakeBoard(RELAY, board, ignition=key_at_first, coolant_c=100)
    car.wait(1)
    ask(car, "service begin", 5)
    car.wait(5, ignition=0)
    car.wait(0.015, ignition=1)
    car.wait(1, ignition=0)
    assert (car.outputs, car.controller()) == ([0], None)
    car.wait(1.2, ignition=1)
    assert (car.outputs, car.faults) == ([1], [])


@pytest.mark.parametrize(
    ("settings", "before", "after", "runs"),
    [
        (("guess.battery_delay=5s",), {"coolant_c": "open", "battery_v": 11}, {}, 1),
        ((*SPI_PINS, *CAN_COOLANT), {"coolant_c": 85}, {"coolant_c": -5}, 0),
        ((CHIP_BOARDS[1],), {"coolant_c": 85}, {"coolant_c": "open"}, 0),
    ],
)
def test_the_key_on_that_ends_a_pause_is_a_new_key_cycle(settings, before, after, runs):
    car = FakeBoard(RELAY, *settings, **before)
    car.wait(33)
    assert car.outputs == [0]
    ask(car, "service begin", 1)
    car.wait(1, ignition=0, **after)
    car.wait(4, ignition=1)
    assert car.outputs == [runs]


@pytest.mark.parametrize(
    ("ignition", "coolant_c", "ends"), [(1, 115.2, True), (1, 114.8, False), (0, 120, False)]
)
def test_an_overheat_with_the_key_on_ends_a_service_pause(ignition, coolant_c, ends):
    car = running(RELAY, ignition=ignition, coolant_c=100)
    ask(car, "service begin", 2)
    car.wait(2, coolant_c=coolant_c)
    assert (car.outputs, car.controller() is not None) == ([ends], ends)


@pytest.mark.parametrize("own", [None, b"import webrepl\r\nwebrepl.start()"])
def test_the_users_boot_file_is_left_as_it_was(own):
    car = running(RELAY)
    car.flash.files.update({"boot.py": own} if own else {})
    ask(car, "service begin", 1)
    assert car.flash.files["boot.py"].endswith(b"pause ends.\n" + (own or b""))
    restart(car, 1)
    assert car.flash.files.get("boot.py") == own


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("line", ["\x03", "update begin", "service begin", "reset", "crash"])
def test_every_output_is_safe_once_control_is_given_up(line, board):
    pins = ("warning_lamp", "power_hold", "idle_up", "compressor_permit")
    wiring = (f"outputs.{name}.pin={pin}" for name, pin in zip(pins, (13, 16, 17, 4), strict=True))
    moved = ("inputs.ac.pin=15",) if board == CHIP_BOARDS[0] else ()
    car = running(GM, board, NO_RECORDER, *moved, *wiring, coolant_c="short")
    assert car.outputs[:3] + car.outputs[4:] == [1] * 6
    if line == "crash":
        car.event(line)
    else:
        car.chip.usb.send(line.encode() + b"\r")
    car.wait(0.25)
    assert car.outputs[:4] + car.outputs[5:] == [0] * 6
    if line in ("\x03", "update begin"):
        assert car["power_hold"] == 1


def test_a_service_pause_holds_the_boards_supply():
    car = running(RELAY, HOLD, LAMP, PERMIT)
    ask(car, "service begin", 1)
    car.wait(10, ignition=0)
    assert (car.powered, car.outputs) == (True, [0, 0, 1, 0])


def test_a_frame_that_waited_in_an_unreachable_can_chip_is_not_believed():
    car = running(RELAY, *SPI_PINS, *CAN_COOLANT, "timing.minimum_run=0s", coolant_c=70)
    car.can.catch_up(car.chip.now_us + 100_000)  # A frame arrives, and is never read.
    car.can.stuck_at = 0
    car.wait(3, coolant_c="open")
    car.can.stuck_at = None
    car.wait(5)
    assert [level for _, level in car.changes("fan_relay")] == [1]


def test_a_sensor_that_wakes_is_not_smoothed_with_its_reading_from_before():
    car = running(GM, SHARED, coolant_c=103.5)
    car.wait(6, ignition=0)
    car.wait(3, ignition=1, coolant_c=101.5)
    assert car.outputs == LOW
