"""A coolant sensor that the battery feeds, as on a ready-made board."""

import pytest

from host_tests.support import IRIV, RELAY, started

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
