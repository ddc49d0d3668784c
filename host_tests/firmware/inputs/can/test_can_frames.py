"""What the driver makes of odd frames and odd registers, and what frames cost."""

from collections import Counter
from itertools import pairwise

import pytest

from host_tests.support import CAN_COOLANT, RELAY, SPI_PINS, at, calls, firmware, on_can
from radfan.core.readings import WAITING
from radfan_proof.fake_board import FakeBoard
from radfan_tools.schema.can.registers import identifier_bytes

LONG = 1 << 29
SPEED = "can_inputs.speed_kmh={id=9, start=2, length=8, unit='km/h'}"
CANSTAT, CANINTF, EFLG, BUFFER = 0x0E, 0x2C, 0x2D, 0x61


def listening(*settings, **inputs):
    car = FakeBoard(
        RELAY, *SPI_PINS, "timing.minimum_run=0s", "timing.rest=0s", *settings, **inputs
    )
    car.wait(1)
    return car


def repeat(car, key, data, seconds=1):
    for _ in range(round(10 * seconds)):
        car.can.wire.send(car.chip.now_us, key, bytes(data))
        car.wait(0.1)


@pytest.mark.parametrize(
    ("data", "speed_kmh"),
    [([0b11, 0xFC], 0), ([0xFF, 0xFF], 255), ([0b1011, 0xF5], 66), ([0xFF], None)],
)
def test_a_signal_is_its_own_bits_and_needs_them_all(data, speed_kmh):
    car = listening(SPEED, speed_kmh="open")
    repeat(car, 9, data)
    assert car.reading("speed_kmh") == speed_kmh


@pytest.mark.parametrize(
    ("key", "low_bits", "length_byte", "heard"),
    [
        (9, 0x01, 1, 1),
        (9, 0x10, 1, 0),
        (0x12345 | LONG, 0, 1, 1),
        (0x12345 | LONG, 0, 0x41, 0),
    ],
    ids=["short", "short request", "long", "long request"],
)
def test_a_request_for_a_frame_is_not_the_frame(key, low_bits, length_byte, heard):
    car = listening(f"can_inputs.fans_on={{id={key & ~LONG}, start=0}}", fans_on="open")
    header = bytearray(identifier_bytes(key))
    header[1] |= low_bits
    car.can.registers[BUFFER : BUFFER + 6] = header + bytes([length_byte, 1])
    car.can.registers[CANINTF] |= 1
    car.wait(0.1)
    assert car.outputs == [heard]


def test_a_chip_that_has_not_taken_up_its_mode_is_set_up_again():
    car = listening(*CAN_COOLANT)
    car.can.registers[CANSTAT] = 0x80
    car.wait(3)
    assert (car.faults, car.changes("fan_relay")) == ([], [])


def test_a_dead_chip_whose_output_looks_like_its_mode_is_still_dead():
    car = listening(*CAN_COOLANT)
    car.can.stuck_at = 0x60
    car.wait(5)
    assert car.reasons == ["coolant sensor failed"]


def test_only_a_switch_that_moves_brings_a_decision_forward():
    unavailable = "can_inputs.oil_c={id=9, start=0, length=16, max=150, unit='C'}"
    car = listening("can_inputs.fans_on={id=7, start=0}", *CAN_COOLANT, unavailable)
    decisions = calls(car.controller().supervisor, "update")
    for data in ([1], [200, 0]):
        repeat(car, 9, data)
    assert [elapsed_ms for *_, elapsed_ms in decisions] == [100] * 20


@pytest.mark.parametrize("after_ms", range(0, 100, 20))
def test_a_switch_acts_at_once_even_beside_one_that_has_not_moved(after_ms):
    switches = ("can_inputs.fans_on={id=9, start=0}", "can_inputs.ac_trinary={id=9, start=1}")
    car = listening(*switches, fans_on="open", ac_trinary="open")
    repeat(car, 9, [0], 0.2)
    car.wait(after_ms / 1000)
    sent_s = car.now_ms / 1000
    repeat(car, 9, [1], 0.2)
    assert 0 < car.changes("fan_relay", sent_s)[0][0] - sent_s < 0.065


def test_a_crowded_out_signal_has_the_time_between_passes_for_ten_seconds():
    car = FakeBoard(RELAY, *SPI_PINS, *CAN_COOLANT)
    sleeps = calls(car.chip, "sleep_us")
    car.wait(1)
    assert len(sleeps) == at(50, 1)
    car.wait(0.3, coolant_c="open")
    scheduler = car.controller().scheduler
    starts_ms, run_pass = [], scheduler.run_pass
    scheduler.run_pass = lambda: starts_ms.append(car.now_ms) or run_pass()
    car.can.registers[EFLG] |= 0x40
    car.wait(0.2, coolant_c="open")
    sleeps.clear()
    car.wait(9.7)
    assert sleeps == []
    # Its laps are uneven, so that no message can keep falling inside a pass.
    laps = Counter(later - earlier for earlier, later in pairwise(starts_ms[-257:]))
    assert min(laps[length_ms] for length_ms in (17, 18, 19, 20)) > 35
    assert (starts_ms[-1] - starts_ms[-257]) / 256 == at(18.7, 0.1)
    car.wait(1)
    assert len(sleeps) == at(42, 5)


def test_a_quiet_bus_is_not_drained_even_just_after_boot():
    car, sleeps = FakeBoard(RELAY, *SPI_PINS, *CAN_COOLANT), []
    sleep_us = car.chip.sleep_us
    car.chip.sleep_us = lambda duration_us: sleeps.append(duration_us) or sleep_us(duration_us)
    car.wait(0.99)
    assert len(sleeps) == 50


@pytest.mark.parametrize("exponent", [0, 115, 116, 117, 127, 138, 139, 140, 144, 145, 254])
def test_a_float_is_read_in_1024ths_as_far_as_they_fit(exponent):
    exact = int(1.75 * 2.0 ** (exponent - 127) * 1024)
    assert firmware("inputs.can.signal:_fixed_point")(exponent << 22 | 3 << 20) == min(
        exact, 1 << 28
    )


def test_a_switch_that_is_yet_to_speak_is_off_and_one_that_repeats_itself_is_no_news():
    car = FakeBoard(RELAY, *on_can("fans_on"), fans_on="open", ignition=0)
    car.wait(0.1)
    readings = car.controller().readings
    assert (readings.fans_on, readings.signals["fans_on"]) == (False, WAITING)
    car.wait(0.5)
    repeat(car, 9, [0], 0.2)
    assert readings.snapshot(["fans_on"]) == {"fans_on": 0}
    decisions = calls(car.controller().supervisor, "update")
    for _ in range(10):
        car.can.wire.send(car.chip.now_us, 9, bytes(1))
        car.wait(0.07)
    assert {elapsed_ms for *_, elapsed_ms in decisions} == {100}


@pytest.mark.parametrize(("timeout", "fails_s"), [("1 s", 5.1), ("7 s", 7.4)])
def test_from_power_on_a_signal_has_five_seconds_or_its_time_out(timeout, fails_s):
    car = FakeBoard(RELAY, *on_can("ac"), f"can_inputs.ac.timeout={timeout}", ac="open")
    car.wait(8)
    assert car.changes("fan_relay") == [(at(fails_s, 0.1), 1)]


def test_a_slow_signal_is_overdue_sooner_since_each_of_its_frames_counts_for_more():
    slow = 'can_inputs.fans_on={id=9, start=0, period="300 ms"}'
    car = listening(slow, fans_on="open")
    repeat(car, 9, [0], 0.2)
    for _ in range(3):
        car.can.registers[EFLG] |= 0x40
        car.wait(0.1)
    sleeps = calls(car.chip, "sleep_us")
    car.wait(0.2)
    assert sleeps == []


def test_at_key_on_a_sleeping_signal_is_awaited_and_a_live_one_stands():
    car = listening(
        *CAN_COOLANT, *on_can("fans_on")[4:], ignition=0, coolant_c="open", fans_on="open"
    )
    car.wait(1)
    repeat(car, 9, [1], 0.2)
    car.wait(0.5, ignition=1)
    assert (car.controller().readings.coolant_dc.pending, car.outputs) == (True, [1])
