"""What the driver makes of odd frames and odd registers, and what frames cost."""

from collections import Counter
from itertools import pairwise

import pytest

from host_tests.support import CAN_COOLANT, CAN_IGNITION, RELAY, SPI_PINS, at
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


def calls(owner, name):
    """A list that gains an item at each later call."""
    seen, method = [], getattr(owner, name)
    setattr(owner, name, lambda *arguments: seen.append(arguments) or method(*arguments))
    return seen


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
    car = listening(*CAN_IGNITION, *CAN_COOLANT, battery_v=12.4)
    car.can.stuck_at = 0x60
    car.wait(3)
    assert car.reasons == ["coolant sensor failed"]


def test_only_a_switch_that_moves_brings_a_decision_forward():
    unavailable = "can_inputs.oil_c={id=9, start=0, length=16, max=150, unit='C'}"
    car = listening(*CAN_IGNITION, *CAN_COOLANT, unavailable)
    decisions = calls(car.controller().supervisor, "update")
    for data in ([1], [200, 0]):
        repeat(car, 9, data)
    assert len(decisions) == 20


@pytest.mark.parametrize("after_ms", range(0, 100, 20))
def test_a_switch_acts_at_once_even_beside_one_that_has_not_moved(after_ms):
    switches = ("can_inputs.fans_on={id=9, start=0}", "can_inputs.ac_trinary={id=9, start=1}")
    car = listening(*switches, fans_on="open", ac_trinary="open")
    repeat(car, 9, [0], 0.2)
    car.wait(after_ms / 1000)
    sent_s = car.now_ms / 1000
    repeat(car, 9, [1], 0.2)
    assert 0 < car.changes("fan_relay", sent_s)[0][0] - sent_s < 0.065


def test_ignition_alone_can_be_the_signal_that_is_missing():
    car = listening(*CAN_IGNITION, battery_v=14)
    car.wait(8, ignition="open")
    assert car.faults == ["U0100"]


@pytest.mark.parametrize(("lead_s", "fault"), [(0.7, False), (0.8, True)])
def test_a_signal_may_stop_half_a_time_out_before_ignition_does(lead_s, fault):
    car = listening(*CAN_IGNITION, *CAN_COOLANT, "can.timeout=1.2s", battery_v=12.4)
    car.wait(0.09)
    car.wait(lead_s, coolant_c="open")
    car.wait(3, ignition="open")
    assert bool(car.changes("fan_relay")) == fault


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
