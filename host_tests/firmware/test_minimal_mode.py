"""Minimal mode is a guess, so it goes by the same evidence as any other."""

import pytest

from host_tests.support import (
    CAN_IGNITION,
    CHIP_BOARDS,
    ENGINE,
    GM,
    HIGH,
    HOLD,
    HONDA,
    LAMP,
    MODULE,
    ONE_PWM,
    PERMIT,
    RELAY,
    SPI_PINS,
    ExactBoard,
    ask,
    at,
    break_firmware,
    broken,
    restart,
    running,
    stored,
)
from radfan_proof.fake_board import FakeBoard
from radfan_tools.fake.chip import InjectedCrash

ON_CAN = (*SPI_PINS, *CAN_IGNITION, "guess.window=10s", "guess.lasts=26s")


def breaks_down(car, seconds=2):
    break_firmware(car)
    restart(car, seconds)
    assert set(car.reasons) == {"minimal mode"}
    return car


def test_its_steps_are_a_second_apart_after_a_gap_for_the_relays():
    car = broken(GM)
    assert [outputs for _, outputs in car.history] == [[0, 0, 0], [0, 1, 0], [1, 1, 0], HIGH]
    assert [time_ms for time_ms, _ in car.history[1:]] == [900, 1900, 2900]
    car.wait(0.1, ignition=0)
    car.wait(1, ignition=1)
    assert car.changes("mid", 15) == [(15.02, 0), (16.02, 1)]


def test_it_keeps_the_delay_after_cranking():
    car = broken(RELAY)
    car.wait(1, cranking=1)
    car.wait(3, cranking=0)
    assert car.changes("fan_relay", 15) == [(15.02, 0), (18.02, 1)]


def test_it_cuts_a_long_delay_short_since_the_engine_may_be_overheating():
    car = broken(RELAY, "cranking.delay=20s")
    car.wait(1, cranking=1)
    car.wait(7, cranking=0)
    assert car.changes("fan_relay", 16) == [(at(21.02), 1)]


@pytest.mark.parametrize("phase_ms", [0, 7, 14])
def test_it_ignores_a_15_ms_pulse(phase_ms):
    car = broken(RELAY)
    car.wait(phase_ms / 1000)
    car.wait(0.015, ignition=0)
    car.wait(1, ignition=1)
    assert car.changes("fan_relay") == [(0.9, 1)]


@pytest.mark.parametrize(("battery_v", "runs"), [(11.52, 1), (11.48, 0), ("open", 1)])
def test_it_ends_on_a_flat_battery(battery_v, runs):
    assert broken(RELAY, "guess.battery_delay=5s", battery_v=battery_v).outputs == [runs]


def test_with_ignition_reading_off_it_needs_engine_running():
    assert broken(RELAY, ENGINE, ignition=0, battery_v=14).outputs == [0]
    car = broken(HONDA, LAMP, ignition=0, engine_running=1)
    assert (car.outputs, car.chip.reset_us < 1e6) == ([1, 0, 1], True)


def test_its_other_outputs():
    car = running(
        ONE_PWM, CHIP_BOARDS[1], "outputs.fan_wake.pin=16", "outputs.idle_up.pin=17", ac=1
    )
    assert breaks_down(car).outputs == [900, 1, 0]
    car.wait(0.1, ignition=0)
    assert car.outputs == [60, 0, 0]
    car = broken(RELAY, HOLD, PERMIT)
    ask(car, "update begin")
    assert car.outputs == [0, 1, 0]


@pytest.mark.parametrize(("off_s", "reason"), [(9.9, "minimal mode"), (10.1, "no demand")])
def test_a_stop_of_ten_seconds_is_a_new_drive(off_s, reason):
    car = broken(RELAY)
    car.source.on_load = lambda module: None
    car.wait(off_s, ignition=0)
    car.wait(2, ignition=1)
    assert (car.reasons, car.faults) == ([reason], ["P0606"])


def test_it_stores_its_fault_once():
    car = broken(RELAY)
    commits = car.flash.commits
    restart(car, 7)
    assert (stored(car)["faults"], car.flash.commits) == (
        {"P0606": {"count": 1, "readings": {}}},
        commits,
    )


def test_the_fans_come_before_the_console_and_the_fault_memory():
    car = FakeBoard(GM)
    break_firmware(car)
    car.wait(1)
    assert ask(car, "hello", 2.8) == " "
    assert car.outputs == HIGH
    car.wait(0.7)
    assert (b"minimal mode" in car.chip.usb.received_by_host, stored(car)) == (True, None)
    car.wait(1.2)
    assert list(stored(car)["faults"]) == ["P0606"]


def with_a_broken_judge(method, *arguments, **inputs):
    def fail(*arguments):
        raise InjectedCrash

    def sabotage(module):
        if module.__name__ == "radfan.supervisor.judge":
            setattr(module.Judge, method, fail)

    car = FakeBoard(*arguments, **inputs)
    car.source.on_load = sabotage
    car.wait(3)
    return car


def test_bare_wires_take_charging_for_an_ignition_that_is_on_can():
    car = with_a_broken_judge("update", RELAY, *ON_CAN, battery_v=13.05)
    assert car.outputs == [1]
    car.wait(1, battery_v=12.95)
    assert car.outputs == [0]


def test_bare_wires_take_a_running_engine_for_it_too():
    wired = "inputs.engine_running.pin=9"
    car = with_a_broken_judge("update", RELAY, *ON_CAN, wired, battery_v=12.4, engine_running=1)
    assert car.outputs == [1]
    car.wait(1, engine_running=0)
    assert car.outputs == [0]


def test_bare_wires_ignore_stuck_cranking():
    car = with_a_broken_judge("update", RELAY, "cranking.limit=5s")
    car.wait(6, cranking=1)
    assert car.changes("fan_relay", 2) == [(3.02, 0), (8.04, 1)]


@pytest.mark.parametrize("method", ["__init__", "update"])
def test_if_the_judge_is_what_is_broken_the_bare_wires_decide(method):
    car = with_a_broken_judge(method, HONDA, HOLD, LAMP)
    assert (car.outputs, car.reasons) == ([1, 1, 1, 1], ["minimal mode"])
    car.wait(0.05, cranking=1)
    assert car.outputs == [0, 0, 1, 1]
    car.wait(2, cranking=0, ignition=0)
    assert car.outputs == [0, 0, 0, 0]


class TestIgnitionOnCan:
    def test_a_parked_car_stays_still_on_a_charger_until_the_starter_dips_the_battery(self):
        car = FakeBoard(RELAY, *ON_CAN, ignition=0)
        car.wait(11)
        car.set(battery_v=14.4)
        breaks_down(car, 12)
        car.wait(0.1, battery_v=9)  # A glitch is no dip.
        car.wait(7, battery_v=14.4)
        assert car.changes("fan_relay") == []
        car.wait(1, battery_v=9.5)
        car.wait(8, battery_v=14.2)
        assert (car.outputs, car.reasons) == ([1], ["minimal mode"])

    def test_a_drive_is_cooled_at_once_and_until_the_guess_runs_out(self):
        car = breaks_down(running(RELAY, *ON_CAN, battery_v=14.2))
        assert car.outputs == [1]
        car.wait(27, battery_v=12.6)
        assert car.changes("fan_relay", 17) == [(at(41.25, 0.1), 0)]

    def test_a_power_on_opens_the_window(self):
        assert broken(RELAY, *ON_CAN, battery_v=14.2).changes("fan_relay") == [(at(6, 0.1), 1)]

    @pytest.mark.parametrize("wiring", [(), ("inputs.battery_v=none",)])
    def test_with_no_battery_reading_it_cools(self, wiring):
        inputs = {} if wiring else {"battery_v": "open"}
        assert broken(RELAY, *ON_CAN, *wiring, ignition=0, **inputs).outputs == [1]


@pytest.mark.parametrize(
    ("name", "stop_c", "resume_c"), [("logic_temp_c", 135, 120), ("power_temp_c", 145, 135)]
)
class TestThermalStops:
    def test_their_thresholds(self, name, stop_c, resume_c):
        car, speeds = ExactBoard(MODULE), []
        breaks_down(car)
        for celsius in (stop_c - 0.2, stop_c + 0.2, resume_c + 0.2, resume_c - 0.2):
            car.wait(1.5, **{name: celsius})
            speeds.append(car["motor_pct"])
        assert speeds == [500, 0, 0, 500]

    @pytest.mark.parametrize("board", CHIP_BOARDS[:2])
    @pytest.mark.parametrize("failure", ["open", "short"])
    def test_outlast_their_sensor_and_a_reset(self, name, stop_c, resume_c, failure, board):
        car = FakeBoard(MODULE, board, command_pct=50, **{name: stop_c + 5})
        car.wait(1)
        car.set(**{name: failure})
        restart(breaks_down(car, 3), 3)
        assert car.changes("motor_pct") == []

    def test_stand_when_their_sensor_is_on_can(self, name, stop_c, resume_c):
        moved = f"inputs.{name}=none", f'can_inputs.{name}={{id=9, start=0, length=8, unit="C"}}'
        car = FakeBoard(MODULE, *SPI_PINS, *moved, command_pct=50, **{name: stop_c + 5})
        assert any(f"can_inputs.{name}" in warning for warning in car.installation.warnings)
        car.wait(2)
        assert breaks_down(car, 4).changes("motor_pct") == []

    def test_act_within_half_a_second_and_before_the_first_start(self, name, stop_c, resume_c):
        assert broken(MODULE, **{name: stop_c + 5}).changes("motor_pct") == []
        car = broken(MODULE)
        car.wait(0.1, **{name: stop_c + 5})  # A glitch.
        car.wait(1, **{name: 80})
        assert car.changes("motor_pct", 2) == []
        car.wait(0.5, **{name: stop_c + 5})
        assert car["motor_pct"] == 0

    def test_a_failed_sensor_is_no_stop(self, name, stop_c, resume_c):
        def fail(_):
            raise OSError(116)

        car = broken(MODULE)
        car.chip.pads[car.installation.inputs[name].pin].adc_fault = fail
        car.wait(2)
        assert (car["motor_pct"], car.chip.reset_us < 1e6) == (500, True)


def test_it_keeps_the_boards_own_supply_on_when_it_gives_control_up():
    car = broken(RELAY, HOLD)
    ask(car, "update begin")
    assert (car["fan_relay"], car["power_hold"]) == (0, 1)
