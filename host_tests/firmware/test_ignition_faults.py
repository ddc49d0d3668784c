"""Ignition and cranking inputs that stick or chatter."""

import pytest

from host_tests.support import GM, HONDA, LR, MEDIUM, at, running
from radfan_proof.fake_board import FakeBoard

QUICK = ("stuck_ignition.drop_ac_after=40s",)
PARKED = {"battery_v": 12.4, "engine_running": 0, "ac": 1}


def test_with_the_real_times_the_ac_goes_after_30_minutes_and_coolant_stays():
    car = FakeBoard(LR, battery_v=12.4, ac=1, blower=1)
    car.wait(1810)
    assert car.changes("fan_relay", 1) == [(at(1800.1, 0.15), 0)]
    assert (car.faults, car.reasons) == (["P2535"], ["parked with ignition on"])
    car.wait(10, coolant_c=105)
    assert (car.outputs, car.reasons) == ([1], ["coolant hot"])
    car.wait(10, coolant_c="open")
    assert car.outputs == [1]


@pytest.mark.parametrize(
    "sign",
    [
        {"engine_running": 1},
        {"battery_v": 13.1},
        {"battery_v": "open"},
        {"cranking": 1},
        {"ignition": 0},
    ],
)
def test_any_sign_of_life_or_any_doubt_starts_the_wait_again(sign):
    car = FakeBoard(HONDA, *QUICK, **PARKED)
    car.wait(70)
    car.wait(2, **sign)
    car.wait(39, **PARKED, cranking=0, ignition=1)
    assert (car["radiator_relay"], car.faults) == (1, [])
    car.wait(8)
    assert car["radiator_relay"] == 0


@pytest.mark.parametrize("sign", [{"engine_running": 1}, {"battery_v": 14}])
def test_a_running_engine_never_loses_its_ac_fan(sign):
    car = FakeBoard(HONDA, *QUICK, **PARKED | sign)
    car.wait(200)
    assert (car.changes("radiator_relay", 1), car.faults) == ([], [])


def test_the_wait_survives_a_reset():
    car = FakeBoard(GM, *QUICK, battery_v=12.4, ac=1)
    car.wait(30)
    car.event("reset")
    car.wait(20)
    assert car.changes("low", 32) == [(at(42.4, 0.2), 0)]
    car.event("reset")
    car.wait(5)
    assert (car.changes("low", 45), car.faults) == ([], ["P2535"])


def chatter(car, name, times, on=1):
    for _ in range(times):
        car.wait(0.2, **{name: on})
        car.wait(0.2, **{name: 1 - on})


def test_a_loose_cranking_wire_is_ignored_until_it_has_been_quiet():
    car = running(LR, coolant_c=116)
    chatter(car, "cranking", 5)
    assert (car.outputs, car.faults) == ([0], ["P0217"])
    chatter(car, "cranking", 8)
    assert (car.outputs, car.faults) == ([1], ["P0217", "P0615"])
    car.event("reset")
    chatter(car, "cranking", 3)
    car.wait(9.5)
    assert (car.outputs, car.faults) == ([1], ["P0217", "P0615"])
    car.wait(0.6)
    car.wait(0.05, cranking=1)
    assert (car.outputs, car.faults) == ([0], ["P0217"])


def test_a_loose_ignition_wire_does_not_stop_a_charging_engine_being_cooled():
    car = running(GM, coolant_c=104, battery_v=14)
    chatter(car, "ignition", 30, on=0)
    assert (car.changes("mid", 15), car.outputs) == ([(15.02, 0), (at(20.1, 0.1), 1)], MEDIUM)
    car.wait(10.2)
    car.wait(0.05, ignition=0)
    assert car.outputs == [0, 0, 0]


def test_two_drops_of_ignition_each_get_the_full_wait():
    car = running(GM, coolant_c=104, battery_v=14)
    car.wait(8, ignition=0)
    car.wait(1, ignition=1)
    car.wait(9.9, ignition=0)
    assert car.outputs == [0, 0, 0]


def test_a_running_engine_with_no_ignition_and_no_coolant_reading_is_cooled():
    car = running(HONDA, ignition=0, engine_running=1, coolant_c="open")
    assert (car.outputs, car.faults) == ([1, 0], ["P0118", "P2534"])


def test_drops_long_ago_on_a_cool_engine_do_not_make_a_wire_loose():
    car = running(LR, "timing.rest=0s", battery_v=14)
    for _ in range(2):
        car.wait(0.2, ignition=0)
        car.wait(0.2, ignition=1)
    car.wait(11, coolant_c=105)
    car.wait(2, ignition=0)
    assert car.outputs == [0]
