"""A reading means the same however it arrives, and an ECU's 0 °C may be a dead sensor."""

import pytest

from host_tests.support import (
    AFTER_RUN,
    CAN_COOLANT,
    ENGINE,
    GM,
    LR,
    RELAY,
    SPI_PINS,
    ask,
    at,
    restart,
)
from radfan_proof.fake_board import FakeBoard

COLD_LIMIT = "sensors.cold_limit=1min"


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
    assert (len(car.history), car.faults) == (1, [])


def test_a_signal_that_is_silent_has_no_reading():
    car = with_ecu("can_inputs.fans_on={id=9, start=0}", fans_on=0)
    assert ask(car, "status")["readings"]["fans_on"] == 0
    car.wait(2, fans_on="open", coolant_c="open")
    readings = ask(car, "status")["readings"]
    assert (readings["fans_on"], readings["coolant_dc"]) == (None, None)


def test_a_failed_signal_stays_failed_until_it_has_a_reading_again():
    car = with_ecu("timing.minimum_run=0s", coolant_c=100)
    car.wait(2, coolant_c="open")
    car.wait(2, coolant_c=100)
    assert len(car.changes("fan_relay")) == 1


@pytest.mark.parametrize(
    ("before_c", "after_c", "dead"),
    [(104, 0, True), (60.1, -40, True), (60, 0, False), (104, 0.1, False)],
)
def test_a_fall_from_warm_to_freezing_is_a_dead_sensor(before_c, after_c, dead):
    car = with_ecu("timing.minimum_run=0s", coolant_c=before_c)
    car.wait(2, coolant_c=after_c)
    assert (car.outputs, car.faults) == ([dead], ["P0118"] * dead)


def test_the_same_goes_for_oil():
    entry = 'can_inputs.oil_c={id=9, start=0, length=8, offset=-40, unit="C"}'
    car = with_ecu(entry, COLD_LIMIT, coolant_c=80, oil_c=-5)
    car.wait(62)
    assert car.faults == []
    car.wait(1, oil_c=90)
    car.wait(2, oil_c=-40)
    assert (car.outputs, car.faults) == ([1], ["P0198"])


def test_a_dead_sensor_is_remembered_through_a_reset_a_time_out_and_the_key():
    car = with_ecu(coolant_c=90)
    car.wait(2, coolant_c=0)
    restart(car, 3)
    assert (car.outputs, car.faults) == ([1], ["P0118"])
    for away in ({"coolant_c": "open"}, {"ignition": 0}):
        car.wait(2, **away)
        assert "P0118" not in car.faults
        car.wait(2.5, coolant_c=0, ignition=1)
        assert (car.outputs, car.faults) == ([1], ["P0118"])
    car.wait(6, coolant_c=30)
    car.wait(2, coolant_c=0)
    assert car.faults == []


@pytest.mark.parametrize("between", [{"coolant_c": "open"}, {"ignition": 0}])
def test_a_time_out_or_a_key_off_may_hide_a_real_cooling_down(between):
    car = with_ecu(coolant_c=90)
    car.wait(2, **between)
    car.wait(1, coolant_c=-5)
    car.wait(3, ignition=1)
    assert car.faults == []


@pytest.mark.parametrize("wiring", [(), (ENGINE,)])
def test_a_running_engine_does_not_stay_frozen(wiring):
    car = with_ecu(COLD_LIMIT, *wiring, coolant_c=0)
    car.wait(61)
    assert (car.changes("fan_relay"), car.faults) == ([(at(61.35, 0.15), 1)], ["P0118"])


@pytest.mark.parametrize(
    "excuse",
    [{"coolant_c": -9}, {"coolant_c": 5}, {"engine_running": 0}, {"ignition": 0}],
    ids=str,
)
def test_a_freezing_morning_is_no_fault(excuse):
    car = with_ecu(COLD_LIMIT, ENGINE, coolant_c=-10)
    car.wait(50)
    car.wait(1, **excuse)
    car.wait(12, ignition=1, coolant_c=-10)
    assert (car.changes("fan_relay"), car.faults) == ([], [])


def test_a_shared_sensor_on_an_esp32_may_be_cold_after_a_warm_drive():
    shared = '{pin=34, sensor="gm", pullup="1k", ecu_supply="5 V", top="56k", bottom="100k"}'
    car = FakeBoard(RELAY, "board=esp32-devkit", f"inputs.coolant_c={shared}", coolant_c=90)
    car.wait(2)
    car.wait(2, ignition=0)
    car.wait(3, ignition=1, coolant_c=0)
    assert (len(car.history), car.faults) == (1, [])
    car.wait(1, coolant_c=90)
    car.wait(2, coolant_c="open")
    assert car.faults == ["P0118"]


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
