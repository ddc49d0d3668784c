"""Analogue inputs, on each chip's own ADC."""

import math
import random
import statistics

import pytest
from hypothesis import given
from hypothesis import strategies as st

from host_tests.support import (
    CAN_COOLANT,
    CHIP_BOARDS,
    GM,
    LR,
    RELAY,
    SHARED,
    SPI_PINS,
    ExactBoard,
    ask,
    at,
    between,
    running,
)
from radfan.inputs.median import Median
from radfan_proof.fake_board import FakeBoard
from radfan_tools.config.load import load
from radfan_tools.schema import units
from radfan_tools.schema.channels import best_pullup_mohm
from radfan_tools.schema.thermistors import THERMISTORS

CLASSIC = "board=esp32-devkit"


@pytest.mark.parametrize(
    ("samples", "medians"),
    [
        ([7, 5, 6, 99, 99], [None, None, 6, 6, 7]),
        ([5, 8, 6, 9, 9], [None, None, None, None, 8]),
        ([99, 99, 5, 5, 5], [None, None, None, None, 5]),
    ],
)
def test_at_boot_three_samples_that_agree_are_enough(samples, medians):
    median = Median(3)
    median.clear()  # A CAN signal is silent at first.
    assert [median.add(sample) for sample in samples] == medians
    median.clear()
    assert [median.add(5) for _ in range(5)] == [None] * 4 + [5]


@pytest.mark.parametrize("start_ms", range(0, 240, 20))
def test_a_spike_during_boot_starts_no_fan(start_ms):
    car = FakeBoard(LR, coolant_c=60)
    car.wait(start_ms / 1000)
    car.wait(0.1, coolant_c=130)
    car.wait(2, coolant_c=60)
    assert (car.history, car.faults) == ([(0, [0])], [])


@given(st.lists(st.integers(-1, 9), min_size=5, max_size=20))
def test_the_median_is_the_median(samples):
    median = Median(0)
    expected = [None] * 4 + [
        statistics.median(samples[i - 5 : i]) for i in range(5, len(samples) + 1)
    ]
    assert [median.add(sample) for sample in samples] == expected


@pytest.mark.parametrize("board", CHIP_BOARDS)
@pytest.mark.parametrize("sensor", THERMISTORS)
def test_temperature_is_within_half_a_degree_two_seconds_after_a_step(board, sensor):
    pullup = best_pullup_mohm(THERMISTORS[sensor].curve, load(LR, [board]).board.mcu)
    wiring = (f"inputs.coolant_c.sensor={sensor}", f"inputs.coolant_c.pullup={pullup // 1000}")
    car = FakeBoard(LR, board, *wiring)
    for celsius in (70, 150, 149, 143, 100.3, 97, 110, 111, 125.5, 131, 84.7, 150):
        car.wait(2, coolant_c=celsius)
        assert car.reading("coolant_dc") / 10 == at(celsius, 0.5), units.show_resistance(pullup)


@pytest.mark.parametrize(
    ("board", "pin_uv", "celsius"),
    # A Bosch sensor is 187 ohm at 100 °C and 323 at 80 °C. Under 1k from 3.3 V that gives:
    [(board, *point) for board in CHIP_BOARDS for point in ((519_882, 100), (805_669, 80))],
)
def test_a_hand_calculated_voltage_reads_right(board, pin_uv, celsius):
    car = FakeBoard(LR, board, "inputs.coolant_c.sensor=bosch", "inputs.coolant_c.pullup=1k")
    car.apply(["microvolts", car.installation.inputs["coolant_c"].pin, pin_uv])
    car.wait(1)
    assert car.reading("coolant_dc") / 10 == at(celsius, 0.11)


@pytest.mark.parametrize("board", CHIP_BOARDS)
def test_pressure_and_battery_read_right(board):
    car = FakeBoard(GM, board)
    for kpa, volts in ((0, 9), (196, 11.5), (1700, 12.6), (1750, 13.5), (3140, 14.4), (3440, 16)):
        car.wait(2, ac_pressure_kpa=kpa, battery_v=volts)
        assert car.reading("ac_pressure_kpa") == at(kpa, 4)
        assert car.reading("battery_mv") == at(volts * 1000, 12)


@pytest.mark.parametrize("board", CHIP_BOARDS)
@pytest.mark.parametrize(
    ("preset", "name", "good", "codes"),
    [
        (LR, "coolant_c", 80, ("P0117", "P0118")),
        (LR, "fuel_c", 60, ("P0182", "P0183")),
        (GM, "ac_pressure_kpa", 1000, ("P0532", "P0533")),
    ],
)
def test_a_sensor_fails_after_one_second_and_is_trusted_after_five(
    board, preset, name, good, codes
):
    car = running(preset, board, **{name: good})
    for broken, code in zip(("short", "open"), codes, strict=True):
        car.wait(0.85, **{name: broken})
        car.wait(1, **{name: good})
        assert car.faults == []
        car.wait(1.5, **{name: broken})
        assert car.faults == [code]
        car.wait(3, **{name: good})
        car.wait(0.5, **{name: broken})  # Good readings count only in a row.
        car.wait(5, **{name: good})
        assert car.faults == [code]
        car.wait(0.5)
        assert car.faults == []


@pytest.mark.parametrize("board", CHIP_BOARDS)
def test_a_cold_morning_is_not_an_open_sensor(board):
    car = FakeBoard(LR, board, ignition=0, coolant_c=-30, fuel_c=-30)
    car.wait(700)
    car.wait(300, ignition=1)
    assert (car.faults, car.changes("fan_relay")) == ([], [])


def test_where_the_adc_saturates_ten_minutes_of_cold_is_an_open_sensor():
    car = FakeBoard(LR, CLASSIC, coolant_c="open")
    car.wait(599)
    assert (car.outputs, car.reading("coolant_dc")) == ([0], at(160, 10))
    car.wait(4)
    assert (car.outputs, car.faults) == ([1], ["P0118"])
    car.wait(6, coolant_c=20)
    assert car.faults == []


def test_where_the_adc_saturates_cooling_down_slowly_is_not_an_open_sensor():
    car = running(LR, CLASSIC, ignition=0, coolant_c=60)
    for celsius in range(60, -10, -2):
        car.wait(0.5, coolant_c=celsius)
    assert car.faults == []


def test_where_the_adc_saturates_an_open_sensor_is_remembered_through_a_reset():
    car = running(LR, CLASSIC, coolant_c=90)
    car.wait(2, coolant_c="open")
    car.event("reset")
    car.wait(2.3)
    assert (car.outputs, car.faults) == ([1], ["P0118"])


def test_an_adc_that_raises_is_a_failed_sensor():
    def fail(_):
        raise OSError(116)

    car = running(LR, CLASSIC, coolant_c=80)
    car.chip.pads[car.installation.inputs["coolant_c"].pin].adc_fault = fail
    car.wait(2)
    assert (car.outputs, car.faults) == ([1], ["P0117"])


def test_noise_is_smoothed():
    noise = random.Random(1)
    car = running(LR, coolant_c=98)
    pad = car.chip.pads[car.installation.inputs["coolant_c"].pin]
    pad.adc_fault = lambda pin_uv: pin_uv + round(noise.gauss(0, 10_000))  # About 0.9 °C.
    readings = []
    for _ in range(600):
        car.wait(0.1)
        readings.append(car.reading("coolant_dc") / 10)
    assert statistics.stdev(readings) < 0.4
    assert statistics.mean(readings) == at(98, 0.15)
    assert car.changes("fan_relay") == []


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("step_raw", "smoothed"), [(1, True), (511, True), (512, False)])
def test_a_small_step_is_followed_by_quarters_and_a_large_one_at_once(sign, step_raw, smoothed):
    car = ExactBoard(LR, "inputs.battery_v.top=220k")  # A raw step is then most of a millivolt.
    pad = car.chip.pads[car.installation.inputs["battery_v"].pin]
    table, seen = car.installation.channels["battery_v"].spec()["table"], []
    for raw, seconds in ((16_000, 1), (16_000 + sign * step_raw, 0.3), (None, 3)):
        pad.wired_uv = round(raw / car.raw_per_uv) if raw else pad.wired_uv
        car.wait(seconds)
        seen.append(car.reading("battery_mv"))
    first_raw = 16_000 + sign * (math.ceil(step_raw / 4) if smoothed else step_raw)
    raws = (16_000, first_raw, 16_000 + sign * step_raw)
    assert seen == [round(between(table, raw / 256)) for raw in raws]


def test_a_first_reading_near_the_bottom_of_the_adc_is_not_smoothed():
    car, seen = FakeBoard(RELAY, "inputs.coolant_c.pullup=10k", coolant_c=114), []
    for coolant_c in [114] * 15 + ["open"] * 20 + [114] * 70:
        car.wait(0.1, coolant_c=coolant_c)
        seen.append(car.reading("coolant_dc"))
    assert set(seen) == {None, seen[-1]}


def test_a_sensor_that_sleeps_has_no_raw_reading():
    car = running(RELAY, SHARED)
    car.wait(1, ignition=0)
    assert ask(car, "status")["raw"][0] is None


def test_a_bad_reading_with_the_key_off_does_not_start_the_fans_at_key_on():
    car = running(RELAY, *SPI_PINS, *CAN_COOLANT, ignition=0, coolant_c=195)
    car.wait(2, ignition=1, coolant_c=80)
    assert car.changes("fan_relay") == []
