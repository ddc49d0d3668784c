"""A coolant sensor that the battery feeds, as on a ready-made board."""

import pytest

from host_tests.support import IRIV, RELAY, started
from radfan_proof.fake_board import FakeBoard

OWN_SENSOR = f"{RELAY} --board {IRIV}"


@pytest.mark.parametrize("parts", ['"gm", pullup="2.2k", across="4.7k"', '"ford", pullup="22k"'])
def test_a_sensor_that_the_battery_feeds_is_within_a_degree(parts):
    car = started(OWN_SENSOR, f"inputs.coolant_c={{pin=26, sensor={parts}}}")
    for battery_v in (11, 12.6, 15):
        for coolant_c in range(70, 131, 10):
            car.wait(2, battery_v=battery_v, coolant_c=coolant_c)
            assert car.reading("coolant_dc") == pytest.approx(10 * coolant_c, abs=10)


def test_that_reading_is_held_through_cranking_but_not_for_ever():
    car = started(OWN_SENSOR, coolant_c=80)
    car.wait(3.8, battery_v=9, coolant_c=110)
    assert (car.reading("coolant_dc"), car["fan_relay"]) == (pytest.approx(800, abs=5), 0)
    car.wait(1)
    assert car["fan_relay"] == 1


@pytest.mark.parametrize("battery_v", [9, 14])
@pytest.mark.parametrize(
    ("broken", "code"),
    [
        ({"coolant_c": "open"}, "P0118"),
        ({"coolant_c": "short"}, "P0117"),
        ({"battery_v": "open"}, "P0117"),
    ],
)
def test_any_wire_of_that_sensor_that_breaks_runs_the_fan(broken, code, battery_v):
    car = started(OWN_SENSOR, coolant_c=80)
    car.wait(0.5, battery_v=battery_v)
    car.wait(2, **broken)
    assert (car["fan_relay"], code in car.faults) == (1, True)


def test_a_cold_morning_is_no_fault():
    assert started(OWN_SENSOR, coolant_c=-30, battery_v=15).faults == []


def test_each_cranking_gets_its_own_hold():
    car = started(OWN_SENSOR, coolant_c=80)
    for _ in range(3):
        car.wait(3.8, battery_v=9, coolant_c=110)
        car.wait(1, battery_v=13, coolant_c=80)
    assert car.changes("fan_relay") == []


def test_a_boot_on_a_weak_battery_has_nothing_to_hold():
    car = FakeBoard(OWN_SENSOR, battery_v=10, coolant_c=110)
    car.wait(1)
    assert car.reading("coolant_dc") == pytest.approx(1100, abs=15)


@pytest.mark.parametrize(
    "broken", [{"coolant_c": "open"}, {"coolant_c": "short"}, {"battery_v": "open"}]
)
def test_nor_is_anything_held_from_before_a_wire_broke(broken):
    car = started(OWN_SENSOR, coolant_c=80)
    car.wait(0.2, **{"battery_v": 10} | broken)
    car.wait(2, battery_v=10, coolant_c=110)
    assert car.reading("coolant_dc") == pytest.approx(1100, abs=15)


def test_an_adc_that_raises_is_a_failed_sensor():
    def fail(_):
        raise OSError(116)

    car = started(OWN_SENSOR, coolant_c=80)
    car.chip.pads[car.installation.inputs["coolant_c"].pin].adc_fault = fail
    car.wait(2)
    assert (car["fan_relay"], car.faults) == (1, ["P0117"])
