"""A reading means the same however it arrives."""

import pytest

from host_tests.support import (
    AFTER_RUN,
    CAN_COOLANT,
    GM,
    LR,
    RELAY,
    SPI_PINS,
    ask,
    restart,
)
from radfan_proof.fake_board import FakeBoard


def with_ecu(*settings, **inputs):
    car = FakeBoard(RELAY, *SPI_PINS, *CAN_COOLANT, *settings, **inputs)
    car.wait(2)
    return car


def send_raw(car, raw, seconds):
    for _ in range(round(seconds * 10)):
        car.can.wire.send(car.chip.now_us, 9, raw.to_bytes(2, "little", signed=True))
        car.wait(0.1)


@pytest.mark.parametrize(
    ("preset", "name", "keys", "good", "bad", "code"),
    [
        (RELAY, "coolant_c", 'unit="C"', 185, 186, "P0117"),
        (RELAY, "coolant_c", 'unit="C"', 80, 215, "P0117"),
        (RELAY, "coolant_c", 'unit="C"', -45, -46, "P0118"),
        (RELAY, "coolant_c", 'unit="C"', 80, -3000, "P0118"),
        (RELAY, "coolant_c", 'unit="C", scale=-1', -80, -3000, "P0117"),
        (RELAY, "battery_v", "scale=0.001", 4001, 4000, "P0560"),
        (GM, "ac_pressure_kpa", 'unit="kPa"', 5000, 5001, "P0533"),
        (GM, "ac_pressure_kpa", 'unit="kPa"', -101, -102, "P0532"),
    ],
)
def test_the_range_checks_and_codes_of_a_pin_apply(preset, name, keys, good, bad, code):
    entry = f"can_inputs.{name}={{id=9, start=0, length=16, signed=true, {keys}}}"
    car = FakeBoard(preset, *SPI_PINS, f"inputs.{name}=none", entry, **{name: "open"})
    send_raw(car, good, 2)
    send_raw(car, bad, 1)
    assert code not in car.faults
    send_raw(car, bad, 0.5)
    send_raw(car, good, 5)
    assert car.faults == [code]
    send_raw(car, good, 0.5)
    assert code not in car.faults


def test_one_wild_frame_switches_nothing():
    car = with_ecu(coolant_c=85)
    car.wait(0.1, coolant_c=150)
    car.wait(2, coolant_c=85)
    assert (len(car.pin_log), car.faults) == (1, [])


def test_a_signal_that_is_silent_has_no_reading():
    car = with_ecu("can_inputs.fans_on={id=9, start=0}", fans_on=0)
    assert ask(car, "status")["readings"]["fans_on"] == 0
    car.wait(2, fans_on="open", coolant_c="open")
    readings = ask(car, "status")["readings"]
    assert (readings["fans_on"], readings["coolant_dc"]) == (None, None)


def test_a_failed_signal_stays_failed_until_it_has_a_reading_again():
    car = with_ecu("timing.minimum_run=0s", coolant_c=100)
    car.wait(5)
    car.wait(2, coolant_c="open")
    car.wait(2, coolant_c=100)
    assert len(car.changes("fan_relay")) == 1


class TestAfterRun:
    def test_does_not_take_a_reading_from_the_drive_before(self):
        car = with_ecu(AFTER_RUN, coolant_c=112)
        car.wait(2, ignition=0, coolant_c="open")
        car.wait(0.3, ignition=1)
        car.wait(2, ignition=0)
        assert car.outputs == [0]

    def test_takes_the_last_reading_through_a_reset(self):
        car = with_ecu(AFTER_RUN, coolant_c=112)
        car.set(ignition=0, coolant_c="open")
        restart(car, 3)
        assert (car.outputs, car.reasons) == ([1], ["after-run"])

    def test_waits_for_a_sensor_that_has_yet_to_speak(self):
        car = FakeBoard(LR, *SPI_PINS, *CAN_COOLANT, ignition=0, fuel_c=80, coolant_c="open")
        car.wait(0.9)
        car.wait(3, coolant_c=80)
        assert car.changes("fan_relay") == []
