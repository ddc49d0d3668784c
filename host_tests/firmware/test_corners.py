"""Where two rules meet, or a rule meets a reset."""

import pytest

from host_tests.support import AFTER_RUN, LR, MODULE, PWM, RELAY, ExactCar, at, restart, running
from radfan_proof.car import Car

HOLD, WAKE = "outputs.power_hold.pin=21", "outputs.fan_wake.pin=22"


def test_cranking_at_boot_is_believed_and_the_first_reason_is_starting_up():
    car = Car(RELAY, coolant_c=112, cranking=1)
    car.wait(5)
    assert (car.outputs, car.faults) == ([0], [])
    car = Car(RELAY, coolant_c=112)
    for seconds in (0, 0.2):
        car.wait(seconds)
        assert car.reasons == ["starting up"]


@pytest.mark.parametrize("earlier_starts", [0, 1])
def test_five_starts_in_a_row_are_still_a_hand_on_the_key(earlier_starts):
    car = Car(RELAY, cranking=earlier_starts)
    car.wait(0.5 * earlier_starts)
    car.wait(0.1 + 11 * earlier_starts, cranking=0)
    for _ in range(5):
        car.wait(0.2, cranking=1)
        assert car.faults == []
        car.wait(0.2, cranking=0)
    car.wait(0.2, cranking=1)
    assert car.faults == ["P0615"]


def test_cranking_alone_does_not_wake_the_fan_modules():
    car = running(PWM, WAKE, AFTER_RUN, ignition=0)
    car.wait(1, cranking=1)
    assert car["fan_wake"] == 0


def test_a_board_that_has_never_seen_the_key_has_two_runs():
    car, runs = Car(RELAY, AFTER_RUN, ignition=0, coolant_c=112), []
    car.wait(2)
    for _ in range(3):
        runs += car.outputs
        restart(car, 2, "power_cycle")
    assert runs == [1, 1, 0]


def test_a_reset_does_not_pass_for_the_key():
    car = Car(RELAY, AFTER_RUN, "after_run.power_on_runs=0", ignition=0, coolant_c=80)
    car.wait(2)
    restart(car, 2)
    car.wait(2, coolant_c=112)
    assert car.reasons == ["after-run refused after power cuts"]


@pytest.mark.parametrize(("fuel_c", "coolant_c", "runs"), [(50, 112, 0), (80, 112, 1), (80, 80, 0)])
def test_a_failed_sensors_verdict_outlasts_a_reset(fuel_c, coolant_c, runs):
    car = running(LR, coolant_c=80, fuel_c=fuel_c)
    car.wait(2, ignition=0)
    car.wait(2, fuel_c="open")
    restart(car, 3)
    car.wait(2, coolant_c=coolant_c)
    assert car.outputs == [runs]


def test_a_reset_does_not_stretch_a_run_that_was_about_to_end():
    car = running(RELAY, AFTER_RUN, "after_run.duration=10s", coolant_c=112)
    car.wait(9.9, ignition=0)
    restart(car, 2)
    assert car.history[-1] == (at(24_900), [0])


def test_an_ignition_that_came_back_is_trusted_again_even_after_a_reset():
    car = running(RELAY, coolant_c=100, ignition=0, battery_v=14)
    car.wait(1, ignition=1)
    car.set(ignition=0)
    restart(car, 5)
    assert car.outputs == [0]


def test_after_run_skips_the_rest_time_while_the_ignition_wire_is_in_doubt():
    car = running(LR, "timing.rest=30s", "timing.minimum_run=0s", coolant_c=101, battery_v=14)
    car.wait(12, ignition=0, coolant_c=80)
    car.wait(0.2, after_run_trigger=1)
    assert (car.outputs, car.reasons) == ([1], ["after-run"])


def test_the_board_lets_its_supply_go_five_seconds_after_the_key():
    car = running(RELAY, HOLD, "inputs.coolant_c=none")
    car.wait(7, ignition=0, battery_v=12.6)
    assert car.changes("power_hold", 1) == [(at(20.2, 0.05), 0)]


@pytest.mark.parametrize(("battery_v", "runs"), [(13, 1), (12.999, 0)])
def test_the_voltage_that_counts_as_charging(battery_v, runs):
    car = ExactCar(RELAY, "stuck_ignition.drop_ac_after=30s", ac=1)
    assert car.hold(32, battery_v=battery_v) == [runs]


def test_a_failed_sensor_is_not_blamed_for_a_cap_that_it_does_not_lower():
    car = ExactCar(MODULE, "motor.failed_sensor_speed=75", command_pct=90, logic_temp_c="open")
    car.hold(5, power_temp_c=140)
    assert (car["motor_pct"], car.reasons) == (750, ["power stage hot: derated"])


def test_the_lamp_lights_steadily_for_its_self_test_from_boot():
    car = Car(RELAY, "outputs.warning_lamp.pin=21", "inputs.ignition=none")
    car.wait(5)
    (on_s, _), (off_s, _) = car.changes("warning_lamp")
    assert off_s - on_s == at(1, 0.11)


def test_each_run_after_a_power_on_is_counted_in_flash_first():
    car = Car(RELAY, AFTER_RUN, "after_run.power_on_runs=3", ignition=0, coolant_c=112)
    runs = []
    for _ in range(4):
        car.wait(3)
        runs += car.outputs
        car.wait(0.2, cranking=1)
        car.set(cranking=0)
    assert runs == [1, 1, 1, 0]


@pytest.mark.parametrize(("quiet_s", "loose"), [(10, True), (10.1, False)])
def test_chatter_is_forgotten_after_ten_quiet_seconds(quiet_s, loose):
    car = Car(RELAY)
    car.wait(1)
    for _ in range(6):
        car.wait(0.2, cranking=0)
        car.wait(0.2, cranking=1)
    car.wait(quiet_s - 0.05, cranking=0)
    assert car.faults == ["P0615"] * loose
