"""Pins, PWM, resets and the watchdog, on each port's fake."""

import pytest

from host_tests.support import CHIP_BOARDS, GM, HIGH, LR, PWM, at, running
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.fake_board import FakeBoard

pytestmark = pytest.mark.parametrize("board", CHIP_BOARDS)


def pad_of(car, name):
    return car.chip.pads[(car.installation.outputs | car.installation.inputs)[name].pin]


@pytest.mark.parametrize(("active", "on_level"), [("high", 1), ("low", 0)])
def test_a_relay_of_either_polarity(board, active, on_level):
    car = running(LR, board, f"outputs.fan_relay.active={active}")
    assert (pad_of(car, "fan_relay").latch, len(car.pin_log)) == (1 - on_level, 1)
    car.wait(1, coolant_c=105)
    assert pad_of(car, "fan_relay").latch == on_level


@pytest.mark.parametrize(("active", "pull"), [("high", 0), ("low", 1)])
def test_a_switch_of_either_polarity_is_pulled_to_off(board, active, pull):
    car = running(LR, board, f"inputs.ac.active={active}", blower=1)
    assert (pad_of(car, "ac").pull, car.outputs) == (pull, [0])
    car.wait(0.05, ac=1)
    assert car.outputs == [1]


def test_a_chattering_switch_does_not_hold_up_another(board):
    car = running(LR, board, coolant_c=105)
    car.set(cranking=1)
    for level in (1, 0, 1):
        car.wait(0.016, ac=level)
    assert car.outputs == [0]


@pytest.mark.parametrize(
    ("driver", "off_u16", "full_u16"), [("direct", 3932, 58981), ("inverting", 61603, 6554)]
)
def test_pwm_at_the_pin(board, driver, off_u16, full_u16):
    car = running(PWM, board, f"outputs.main.driver={driver}", "outputs.aux.frequency=100Hz")
    main = pad_of(car, "main")
    assert (main.pwm_hz, main.pwm_u16, pad_of(car, "aux").pwm_hz) == (140, off_u16, 100)
    car.wait(3, coolant_c=110)
    assert main.pwm_u16 == full_u16


@pytest.mark.parametrize(("event", "down_s"), [("hang", 2.5), ("crash", 0)])
def test_a_hang_or_a_crash_restarts_and_leaves_a_fault_until_the_next_key_cycle(
    board, event, down_s
):
    car = running(LR, board, coolant_c=105)
    car.event(event)
    car.wait(5)
    back_s = 15.3 + down_s + car.restart_us / 1e6
    assert car.changes("fan_relay", 1) == [(at(15 + down_s), 0), (at(back_s, 0.1), 1)]
    car.event("reset")
    car.wait(2)
    car.wait(1, ignition=0)
    assert car.faults == ["P0606"]
    car.wait(1, ignition=1)
    assert car.faults == []


@pytest.mark.parametrize("event", ["reset", "power_cycle"])
def test_a_requested_reset_leaves_no_fault(board, event):
    car = running(LR, board)
    car.event(event)
    car.wait(5)
    assert (car.faults, car.reasons) == ([], ["no demand"])


@pytest.mark.parametrize("event", ["reset", "power_cycle", "crash"])
@pytest.mark.parametrize("after_s", [0.6, 2.4, 4])
def test_five_relays_keep_their_rules_through_a_reset(board, event, after_s):
    car = FakeBoard(GM, board, coolant_c=110)
    car.wait(after_s)
    car.event(event)
    car.wait(5)
    assert (five_relay_breach(car.pin_log, car.now_ms), car.outputs) == (None, HIGH)
