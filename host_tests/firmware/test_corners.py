"""Where two rules meet, or a rule meets a reset."""

import pytest

from host_tests.support import (
    AFTER_RUN,
    CAN_IGNITION,
    ENGINE,
    GM,
    LR,
    MODULE,
    PWM,
    RELAY,
    SPI_PINS,
    TWO_FANS,
    TWO_SPEED,
    ExactBoard,
    ask,
    at,
    restart,
    running,
)
from radfan_proof.fake_board import FakeBoard

HOLD, WAKE = "outputs.power_hold.pin=21", "outputs.fan_wake.pin=22"


def test_cranking_at_boot_is_believed_and_the_first_reason_is_starting_up():
    car = FakeBoard(RELAY, coolant_c=112, cranking=1)
    car.wait(5)
    assert (car.outputs, car.faults) == ([0], [])
    car = FakeBoard(RELAY, coolant_c=112)
    for seconds in (0, 0.2):
        car.wait(seconds)
        assert car.reasons == ["starting up"]


@pytest.mark.parametrize("earlier_starts", [0, 1])
def test_five_starts_in_a_row_are_still_a_hand_on_the_key(earlier_starts):
    car = FakeBoard(RELAY, cranking=earlier_starts)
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
    car, runs = FakeBoard(RELAY, AFTER_RUN, ignition=0, coolant_c=112), []
    car.wait(2)
    for _ in range(3):
        runs += car.outputs
        restart(car, 2, "power_cycle")
    assert runs == [1, 1, 0]


def test_a_reset_does_not_pass_for_the_key():
    car = FakeBoard(RELAY, AFTER_RUN, "after_run.power_on_runs=0", ignition=0, coolant_c=80)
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
    car = ExactBoard(RELAY, "stuck_ignition.drop_ac_after=30s", ac=1)
    assert car.hold(32, battery_v=battery_v) == [runs]


def test_a_failed_sensor_is_not_blamed_for_a_cap_that_it_does_not_lower():
    car = ExactBoard(MODULE, "motor.failed_sensor_speed=75", command_pct=90, logic_temp_c="open")
    car.hold(5, power_temp_c=140)
    assert (car["motor_pct"], car.reasons) == (750, ["power stage hot: derated"])


def test_the_lamp_lights_steadily_for_its_self_test_from_boot():
    car = FakeBoard(RELAY, "outputs.warning_lamp.pin=21", "inputs.ignition=none")
    car.wait(5)
    (on_s, _), (off_s, _) = car.changes("warning_lamp")
    assert off_s - on_s == at(1, 0.11)


def test_each_run_after_a_power_on_is_counted_in_flash_first():
    car = FakeBoard(RELAY, AFTER_RUN, "after_run.power_on_runs=3", ignition=0, coolant_c=112)
    runs = []
    for _ in range(4):
        car.wait(3)
        runs += car.outputs
        car.wait(0.2, cranking=1)
        car.set(cranking=0)
    assert runs == [1, 1, 1, 0]


@pytest.mark.parametrize(("quiet_s", "loose"), [(10, True), (10.1, False)])
def test_chatter_is_forgotten_after_ten_quiet_seconds(quiet_s, loose):
    car = FakeBoard(RELAY)
    car.wait(1)
    for _ in range(6):
        car.wait(0.2, cranking=0)
        car.wait(0.2, cranking=1)
    car.wait(quiet_s - 0.05, cranking=0)
    assert car.faults == ["P0615"] * loose


PARKS, FLAT_SOON = "stuck_ignition.drop_ac_after=30s", "guess.battery_delay=5s"
UNPACED = ("timing.rest=0s", "timing.minimum_run=0s")


def test_a_flat_battery_is_the_reason_only_for_a_guess_and_frees_no_request():
    car = running(RELAY, PARKS, FLAT_SOON, battery_v=11, ac=1)
    car.wait(20)
    assert (car.outputs, car.reasons) == ([0], ["parked with ignition on"])


@pytest.mark.parametrize("pressure", [1800, "open"])
def test_a_run_on_keeps_its_kind_in_a_parked_car(pressure):
    car = FakeBoard(GM, PARKS, "ac.run_on=10s", ac=1, ac_pressure_kpa=pressure, battery_v=12.4)
    car.wait(32)
    before = car.outputs
    car.wait(5, ac=0)
    assert car.outputs == before != [0, 0, 0]


def test_a_running_engine_earns_a_guess_before_its_silent_ignition_counts_as_on():
    waits = ("broken_ignition.delay=2s", "guess.charging_for=8s")
    car = running(RELAY, *SPI_PINS, *CAN_IGNITION, ENGINE, *waits, *UNPACED, coolant_c="open")
    car.wait(4, ignition="open", engine_running=1)
    assert car.reasons == ["coolant sensor failed"]


def test_a_reset_does_not_let_a_charger_pass_for_a_start():
    car = running(RELAY, *SPI_PINS, *CAN_IGNITION, coolant_c="open", battery_v=14)
    car.wait(1, ignition=0)
    car.set(ignition="open")
    restart(car, 10)
    assert car.outputs == [0]


@pytest.mark.parametrize(("battery_v", "runs"), [(13.5, 0), (13.501, 1)])
def test_the_voltage_that_shows_a_drive(battery_v, runs):
    car = ExactBoard(RELAY, *SPI_PINS, *CAN_IGNITION, *UNPACED, ac=1)
    car.hold(2, battery_v=battery_v)
    car.wait(8, ignition="open")
    assert car.outputs == [runs]


def test_a_broken_wire_is_still_a_loose_one_after_a_reset():
    car = running(RELAY, *UNPACED, coolant_c=105, ignition=0, battery_v=14)
    restart(car, 2)
    car.wait(1, battery_v=12.5)
    car.wait(1, battery_v=14)
    assert car.changes("fan_relay")[-1] == (at(18.3, 0.2), 1)


def test_the_board_stays_on_through_cranking_that_cuts_its_ignition_feed():
    car = running(RELAY, HOLD, "inputs.coolant_c=none", battery_v=12)
    car.wait(8, ignition=0, cranking=1)
    assert car.changes("power_hold", 1) == []


def test_the_fan_modules_stay_awake_for_heat_while_ignition_is_silent():
    wiring = (*SPI_PINS, *CAN_IGNITION, WAKE)
    car = running(PWM, *wiring, coolant_c=104, battery_v=12.4)
    car.wait(3, ignition="open")
    assert (car["fan_wake"], car.reasons[0]) == (1, "coolant hot")


@pytest.mark.parametrize("fan", ["first", "second"])
def test_idle_up_leads_either_fan_and_ends_with_it(fan):
    car = running(TWO_FANS, "outputs.idle_up.pin=21", f"ac.fan={fan}", *UNPACED)
    car.wait(2, ac=1)
    car.wait(2, ac=0)
    (raised_s, _), (dropped_s, _) = car.changes("idle_up")
    assert car.changes(f"{fan}_relay") == [(at(raised_s + 0.5, 0.001), 1), (dropped_s, 0)]
    assert raised_s == at(15.02)


def test_a_fault_that_does_not_last_is_not_confirmed():
    car = running(RELAY, "inputs.fan_current_a.pin=28", coolant_c=104, fan_current_a=15)
    car.wait(1, fan_current_a=45)
    car.wait(0.5, fan_current_a=15)
    assert (car.faults, len(car.changes("fan_relay"))) == ([], 1)


def test_a_coolant_switch_asks_for_the_one_speed_that_there_is():
    car = running(LR, "inputs.coolant_switch.pin=9", coolant_switch=1)
    assert ask(car, "status")["fans"] == {"fans": [1, "coolant switch closed"]}


def test_a_module_takes_a_forced_speed_but_no_raw_duty():
    car = running(MODULE)
    assert "not a PWM fan module" in ask(car, "duty motor 500")
    ask(car, "force motor 200")
    assert (car["motor_pct"], car.reasons) == (200, ["bench override"])


def test_forcing_a_running_pwm_fan_does_not_stop_it_first():
    car = running(PWM, coolant_c=106)
    ask(car, "force main 1000")
    assert car.changes("main_duty_pct", 15) == []


def test_the_lamps_self_test_is_never_short_of_a_second():
    car = running(RELAY, "outputs.warning_lamp.pin=21", ignition=0)
    car.wait(2, ignition=1)
    (on_s, _), (off_s, _) = car.changes("warning_lamp")
    assert off_s - on_s == at(1, 0.001)


@pytest.mark.parametrize(("battery_v", "runs"), [(13, 1), (12.999, 0)])
def test_the_voltage_to_which_fans_may_pull_a_car_with_a_broken_wire(battery_v, runs):
    car = ExactBoard(RELAY, coolant_c=105, ignition=0, battery_v=14)
    car.wait(12)
    assert car.hold(2, battery_v=battery_v) == [runs]


def test_idle_up_lasts_through_the_minimum_run():
    car = running(RELAY, "outputs.idle_up.pin=21")
    car.wait(1, ac=1)
    car.wait(11, ac=0)
    assert car.changes("idle_up")[1:] == car.changes("fan_relay")[1:] == [(at(25.6, 0.15), 0)]


def test_a_quiet_bus_is_not_drained_even_just_after_boot():
    car, sleeps = FakeBoard(RELAY, *SPI_PINS, *CAN_IGNITION), []
    sleep_us = car.chip.sleep_us
    car.chip.sleep_us = lambda duration_us: sleeps.append(duration_us) or sleep_us(duration_us)
    car.wait(0.99)
    assert len(sleeps) == 50


@pytest.mark.parametrize("preset", [GM, TWO_SPEED])
def test_a_dead_time_has_ten_milliseconds_to_spare(preset):
    car = running(preset, "timing.dead_time=200ms", ac=1)
    car.wait(2, coolant_c=105)
    (opened_ms, _), (closed_ms, _) = car.history[-2:]
    assert closed_ms - opened_ms == 220


def test_a_fan_that_coasts_after_an_after_run_is_not_taken_to_be_running_on():
    wiring = (
        "inputs.fan_rpm.pin=9",
        AFTER_RUN,
        "after_run.duration=15s",
        "fan_check.spin_down=10s",
    )
    car = running(RELAY, *wiring, coolant_c=112, fan_rpm=2000)
    car.wait(23, ignition=0)
    assert (car.outputs, car.faults) == ([0], [])
    car.wait(5)
    assert car.faults == ["P0495"]


def test_a_bench_override_may_end_on_a_low_battery():
    car = running(RELAY, battery_v=11)
    ask(car, "force fan 1")
    ask(car, "release")
    assert (car.outputs, car.faults) == ([0], [])


def test_a_module_that_stands_still_has_proved_its_boot_as_soon_as_any_board():
    car = FakeBoard(MODULE)
    for _ in range(3):
        car.wait(3.5)
        car.event("crash")
    car.wait(2)
    assert car.reasons == ["no demand"]


def test_a_backup_word_that_fails_its_check_is_not_believed():
    car = running(RELAY)
    car.chip.scratch[0] = 0x3E1 << 6  # As if it had crashed 31 times, but with no check.
    restart(car, 2)
    assert (car.reasons, car.faults) == (["no demand"], [])


def test_a_reset_in_a_second_try_at_the_starter_still_believes_it():
    car = running(RELAY, coolant_c=100)
    for cranking in (1, 0, 1):
        car.wait(0.5, cranking=cranking)
    restart(car, 3)
    assert (car.outputs, car.faults) == ([0], [])
