"""Each timer, set a millisecond below, at and above a time that falls on a decision."""

import pytest

from host_tests.support import (
    AFTER_RUN,
    CAN_COOLANT,
    ENGINE,
    GM,
    HOLD,
    HONDA,
    LAMP,
    LR,
    MODULE,
    PWM,
    RELAY,
    SERIES,
    SHARED,
    SPI_PINS,
    at,
    firmware,
    running,
    shift_passes,
)
from radfan_proof.fake_board import FakeBoard

HOT = {"coolant_c": 112}
SHORTED_AT_KEY_ON = {"ignition": 1, "coolant_c": "short"}
JAMMABLE, JAMMED = (RELAY, "inputs.fan_current_a.pin=28"), {"fan_current_a": 45}
# A setting, its value in ms, the car, and its drive. The last change of an output is timed.
TIMERS = [
    ("timing.minimum_run", 2000, (RELAY,), [(1, {}), (0.5, {"ac": 1}), (3, {"ac": 0})]),
    (
        "timing.rest",
        2000,
        (RELAY, "timing.minimum_run=0s"),
        [(1, {"ac": 1}), (0.5, {"ac": 0}), (3, {"ac": 1})],
    ),
    ("timing.stagger", 1000, (HONDA,), [(1, {}), (2, {"ac": 1})]),
    (
        "timing.dead_time",
        190,
        (GM, "timing.minimum_run=0s"),
        [(1, {"ac": 1}), (2, {"coolant_c": 103})],
    ),
    ("timing.step", 1000, (GM,), [(4, HOT)]),
    ("timing.step", 1000, (SERIES,), [(2, HOT)]),
    (
        "cranking.delay",
        1000,
        (RELAY, "timing.rest=0s"),
        [(1, {"cranking": 1, "ac": 1}), (2, {"cranking": 0})],
    ),
    ("broken_ignition.delay", 3000, (RELAY,), [(5, HOT | {"ignition": 0, "battery_v": 14})]),
    (
        "broken_ignition.lasts",
        20_000,
        (RELAY, "broken_ignition.delay=2s"),
        [(3, HOT | {"ignition": 0, "battery_v": 14}), (22, {"battery_v": 13.2})],
    ),
    ("sensors.cold_limit", 60_000, (RELAY,), [(63, {})]),
    ("after_run.duration", 10_000, (RELAY, AFTER_RUN), [(1, HOT), (12, {"ignition": 0})]),
    (
        "after_run.battery_delay",
        2000,
        (RELAY, AFTER_RUN),
        [(1, HOT), (4, {"ignition": 0, "battery_v": 11})],
    ),
    (
        "guess.battery_delay",
        5000,
        (RELAY, "timing.minimum_run=0s"),
        [(7, {"coolant_c": "short", "battery_v": 11})],
    ),
    (
        "cranking.wait_limit",
        10_040,
        (RELAY, ENGINE, "cranking.wait_for_engine=true"),
        [(1, {"ignition": 0, "engine_running": 0, "ac": 1}), (11, {"ignition": 1})],
    ),
    ("ac.run_on", 1000, (RELAY, "timing.minimum_run=0s"), [(1, {"ac": 1}), (2, {"ac": 0})]),
    ("sensors.fail_after", 1000, (RELAY,), [(1, {}), (2, {"coolant_c": "short"})]),
    (
        "sensors.trust_after",
        1000,
        (RELAY, "timing.minimum_run=0s"),
        [(2, {"coolant_c": "short"}), (2, {"coolant_c": 80})],
    ),
    ("can.timeout", 1000, (RELAY, *SPI_PINS, *CAN_COOLANT), [(5, {}), (2, {"coolant_c": "open"})]),
    ("sensors.fail_after", 1000, (RELAY,), [(3, {"coolant_c": "short"})]),
    ("sensors.fail_after", 1000, (RELAY, SHARED), [(1, {"ignition": 0}), (3, SHORTED_AT_KEY_ON)]),
    (
        "can_inputs.coolant_c.timeout",
        6000,
        (RELAY, *SPI_PINS, *CAN_COOLANT),
        [(7, {"ignition": 0, "coolant_c": "open"}), (8, {"ignition": 1})],
    ),
    ("fan_check.confirm", 1000, JAMMABLE, [(4, HOT | {"fan_current_a": 15}), (3, JAMMED)]),
    ("fan_check.retry_every", 10_000, JAMMABLE, [(15, {"coolant_c": 104} | JAMMED)]),
    ("timing.feedback", 1000, (PWM,), [(2, {"ac": 1}), (4, {"feedback_main": 1})]),
    ("idle_up.lead", 500, (RELAY, "outputs.idle_up.pin=21"), [(1, {}), (1, {"ac": 1})]),
    ("compressor.delay", 1000, (GM, "outputs.compressor_permit.pin=21"), [(2, {})]),
    ("motor.feedback_delay", 2000, (MODULE,), [(4, {"logic_temp_c": 140})]),
]


def last_change_ms(key, value_ms, car, drive):
    car = FakeBoard(*car, f"{key}={value_ms}ms")
    for seconds, inputs in drive:
        car.wait(seconds, **inputs)
    return car.pin_log[-1][0]


@pytest.mark.parametrize(("key", "value_ms", "car", "drive"), TIMERS, ids=[t[0] for t in TIMERS])
def test_a_wait_is_over_when_its_time_is_reached(key, value_ms, car, drive):
    settings = (value_ms + 99, value_ms + 100, value_ms + 101)
    below, at, above = (last_change_ms(key, ms, car, drive) for ms in settings)
    assert below == at < above <= at + 100


def test_cranking_is_stuck_only_beyond_its_limit():
    car, drive = (RELAY, "cranking.delay=0s"), [(1, HOT), (7, {"cranking": 1})]
    below, at, above = (
        last_change_ms("cranking.limit", ms, car, drive) for ms in (5099, 5100, 5101)
    )
    assert below < at == above


def test_the_heat_soak_window_includes_its_last_moment():
    def starts(window_ms):
        car = FakeBoard(LR, f"after_run.window={window_ms}ms", coolant_c=80, fuel_c=80)
        car.wait(1)
        car.wait(2, ignition=0)
        car.wait(1, coolant_c=112)
        return car.pin_log[-1][0] if car.outputs == [1] else None

    after_key_off_ms = starts(5000) - 1020
    assert [bool(starts(after_key_off_ms - early_ms)) for early_ms in (100, 99)] == [False, True]


@pytest.mark.parametrize(("shift_ms", "later_ms"), [(0, 0), (-1, 99)])
class TestAFixedWaitIsOverWhenItsTimeIsReached:
    """With the passes a millisecond early, it takes one more round."""

    def test_for_the_board_to_let_its_supply_go(self, shift_ms, later_ms):
        car = running(RELAY, HOLD, "inputs.coolant_c=none")
        car.wait(1, ignition=0, battery_v=12.6)
        shift_passes(car, shift_ms)
        car.wait(6)
        assert car.changes("power_hold", 1)[0][0] == at(20.14 + later_ms / 1000, 0.045)

    def test_for_a_blink(self, shift_ms, later_ms):
        car = FakeBoard(RELAY, LAMP, coolant_c="open")
        while len(car.changes("warning_lamp")) < 3:
            car.wait(0.1)
        shift_passes(car, shift_ms)
        car.wait(0.5)
        (lit_s, _), (dark_s, _) = car.changes("warning_lamp")[2:4]
        assert dark_s - lit_s == at(0.3 + later_ms / 1000, 0.0001)


def test_a_timer_stops_short_of_overflow():
    held, forever_ms = firmware("core.timing:held"), firmware("core.timing:FOREVER_MS")
    assert (held(forever_ms - 1, True, 1), held(forever_ms, True, 9)) == (forever_ms, forever_ms)
