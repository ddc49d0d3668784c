"""Minimum run and rest times, staggered starts and ramps."""

from itertools import pairwise

import pytest

from host_tests.support import (
    GM,
    HIGH,
    HONDA,
    LOW,
    LR,
    MEDIUM,
    PWM,
    RELAY,
    TWO_FANS,
    TWO_SPEED,
    UNPACED,
    at,
    pulse,
    running,
    started,
)
from radfan_proof.fake_board import FakeBoard


def test_runs_ten_seconds_then_rests_five():
    car = running(LR, blower=1)
    car.wait(1, ac=1)
    car.wait(10, ac=0)
    car.wait(1, ac=1)
    assert car.reasons == ["resting"]
    car.wait(4)
    car.wait(1, ac=0)
    assert car.reasons == ["minimum run time"]
    assert car.changes("fan_relay") == [(at(15.02), 1), (at(25.07, 0.06), 0), (at(30.1, 0.1), 1)]


def test_the_times_are_exact_when_nothing_else_happens():
    car = running(LR, blower=1)
    car.wait(1, ac=1)
    car.wait(10, ac=0)
    car.wait(6, ac=1)
    assert car.changes("fan_relay") == [(15.02, 1), (25.02, 0), (30.02, 1)]


@pytest.mark.parametrize("coolant_c", [116, "open"])
def test_overheat_and_a_failed_sensor_skip_the_rest(coolant_c):
    car = running(LR, ac=1, blower=1, coolant_c=80)
    car.wait(0.1, ac=0)
    assert car.outputs == [0]
    car.wait(1.6, coolant_c=coolant_c)
    assert car.outputs == [1]


def test_a_step_down_waits_ten_seconds_from_the_last_relay_of_a_step_up():
    car = running(GM, ac=1)
    car.wait(3, coolant_c=110)
    assert car.outputs == HIGH
    car.wait(13, coolant_c=80)
    (closed_s, _), (opened_s, _) = car.changes("high")
    assert 10 <= opened_s - closed_s <= 10.1
    assert car.outputs == LOW
    car.wait(0.05, ac=0)  # A step down starts no new wait.
    assert car.outputs == [0, 0, 0]


def test_a_step_down_needs_no_rest():
    car = running(GM, coolant_c=103)
    car.wait(1, coolant_c=95)
    car.wait(1, coolant_c=103)
    assert car.outputs == MEDIUM


def test_the_condenser_fan_starts_a_second_after_the_radiator_fan():
    car = running(HONDA)
    car.wait(0.5, ac=1)
    assert car.reasons == ["A/C on", "waiting for the other fan"]
    car.wait(1)
    car.wait(12, ac=0)
    assert car.changes("radiator_relay") == [(15.02, 1), (26.02, 0)]
    assert car.changes("condenser_relay") == [(16.02, 1), (26.02, 0)]


def test_a_stalled_engine_drops_the_condenser_fan_which_then_rests():
    car = FakeBoard(HONDA, coolant_c=100, engine_running=1)
    car.wait(3)
    car.wait(1, engine_running=0)
    assert car.reasons == ["coolant hot", "engine not running"]
    car.wait(6, engine_running=1)
    assert car.changes("condenser_relay", 2) == [(3.02, 0), (8.02, 1)]
    assert len(car.changes("radiator_relay")) == 1


def test_pwm_speed_rises_50_points_a_second_and_falls_at_once():
    car = running(PWM, ac_pressure_kpa=3000)
    car.wait(3, ac=1)
    ramp = car.changes("main_duty_pct", 1)
    assert (ramp[0], ramp[-1]) == ((15.02, 100), (17.02, 900))
    assert {(round(t1 - t0, 3), d1 - d0) for (t0, d0), (t1, d1) in pairwise(ramp)} == {(0.02, 8)}
    car.wait(0.4, ac_pressure_kpa=1000)
    assert car.outputs == [420, 420]


def test_a_pwm_fan_runs_ten_seconds_from_its_start_not_from_its_last_rise():
    car = running(PWM)
    car.wait(5, ac=1)
    car.wait(1, ac_pressure_kpa=2000)
    car.wait(6, ac=0)
    assert car.changes("main_duty_pct")[-1] == (at(25.06, 0.045), 60)


def test_a_pwm_fan_that_is_stopped_in_the_first_moment_of_its_ramp_does_stop():
    car = running(PWM)
    car.wait(0.02, ac=1)
    car.wait(1, cranking=1)
    assert [duty for _, duty in car.changes("main_duty_pct", 1)] == [100, 60]


def test_a_demand_that_keeps_dropping_does_not_wait_for_idle_up_for_ever():
    wiring = ("outputs.idle_up.pin=21", "inputs.bonnet_open.pin=9", "idle_up.lead=1s")
    car = running(RELAY, *wiring, bonnet_open=1)
    for _ in range(8):
        car.wait(0.7, ignition=1, coolant_c=112)
        car.wait(0.3, ignition=0)
    assert car.changes("fan_relay")[0] == (at(17, 0.1), 1)


@pytest.mark.parametrize("fan", ["first", "second"])
def test_idle_up_leads_either_fan_and_ends_with_it(fan):
    car = running(TWO_FANS, "outputs.idle_up.pin=21", f"ac.fan={fan}", *UNPACED)
    car.wait(2, ac=1)
    car.wait(2, ac=0)
    (raised_s, _), (dropped_s, _) = car.changes("idle_up")
    assert car.changes(f"{fan}_relay") == [(at(raised_s + 0.5, 0.001), 1), (dropped_s, 0)]
    assert raised_s == at(15.02)


def test_idle_up_lasts_through_the_minimum_run():
    car = running(RELAY, "outputs.idle_up.pin=21")
    car.wait(1, ac=1)
    car.wait(11, ac=0)
    assert car.changes("idle_up")[1:] == car.changes("fan_relay")[1:] == [(at(25.6, 0.15), 0)]


@pytest.mark.parametrize("preset", [GM, TWO_SPEED])
def test_a_dead_time_has_ten_milliseconds_to_spare(preset):
    car = running(preset, "timing.dead_time=200ms", ac=1)
    car.wait(2, coolant_c=105)
    (opened_ms, _), (closed_ms, _) = car.pin_log[-2:]
    assert closed_ms - opened_ms == 220


def test_a_motor_that_has_stopped_again_holds_no_other_back():
    car = started(HONDA, "cranking.delay=0s", *UNPACED)
    car.wait(0.2, ac=1)
    pulse(car, "cranking", 0.2, 0.2)
    assert car.outputs == [1, 0]


def test_there_is_no_idle_up_with_no_fan_to_start():
    car = started(RELAY, "outputs.idle_up.pin=21", "idle_up.lead=1s", ac=0)
    car.wait(2, ac=1)
    assert car.changes("fan_relay") == [(4.02, 1)]
