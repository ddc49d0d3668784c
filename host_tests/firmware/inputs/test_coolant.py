"""A coolant reading that cannot be true, on each chip's ADC and over CAN."""

import pytest

from host_tests.support import (
    CAN_COOLANT,
    CHIP_BOARDS,
    LR,
    MODULE,
    RELAY,
    SPI_PINS,
    ExactBoard,
    ask,
    at,
    restart,
    running,
    started,
)
from radfan_proof.fake_board import FakeBoard

PICO, OVER_CAN = (), (*SPI_PINS, *CAN_COOLANT)
CLASSIC = (CHIP_BOARDS[1], "inputs.coolant_c.pullup=1k")  # Its ADC saturates at 24 °C.
SOON, ENGINE = "sensors.cold_limit=1min", "inputs.engine_running.pin=13"
NO_SIGN = "inputs.battery_v=none"
each_source = pytest.mark.parametrize(
    "source", [PICO, CLASSIC, OVER_CAN], ids=["pico", "esp32", "can"]
)
# A Pico's ADC sees an open sensor as such, so no value in its range is a dead sensor's.
each_dead_value = pytest.mark.parametrize(
    ("source", "dead"), [(CLASSIC, "open"), (OVER_CAN, 0), (OVER_CAN, -40)]
)


class TestAFallFromWarm:
    @pytest.mark.parametrize(
        ("source", "before_c", "after_c", "dead"),
        [
            (OVER_CAN, 104, 0, True),
            (OVER_CAN, 60.1, -40, True),
            (OVER_CAN, 60, 0, False),
            (OVER_CAN, 104, 0.1, False),
            (CLASSIC, 90, "open", True),
            (CLASSIC, 25, "open", False),
            (PICO, 104, 0, False),
        ],
    )
    def test_to_a_dead_sensors_value_has_failed(self, source, before_c, after_c, dead):
        car = started(RELAY, *source, "timing.minimum_run=0s", coolant_c=before_c)
        car.wait(2, coolant_c=after_c)
        assert (car.outputs, car.faults) == ([dead], ["P0118"] * dead)

    def test_is_none_if_it_cooled_overnight_in_minimal_mode(self):
        car = started(RELAY, *OVER_CAN, coolant_c=90)
        for _ in range(3):
            car.event("crash")
            car.wait(1)
        assert car.controller().mode == "minimal mode"
        car.wait(15, ignition=0, coolant_c=-5)
        car.wait(5, ignition=1)
        assert (car.controller().mode, car.outputs, car.faults) == ("normal", [0], [])

    @each_dead_value
    def test_is_remembered_through_a_reset_and_the_key_until_the_reading_moves(self, source, dead):
        car = started(RELAY, *source, coolant_c=90)
        car.wait(2, coolant_c=dead)
        restart(car, 3)
        assert (car.outputs, car.faults) == ([1], ["P0118"])
        car.wait(3, ignition=0)
        car.wait(2.5, ignition=1)
        assert (car.outputs, car.faults) == ([1], ["P0118"])
        car.wait(6, coolant_c=25)
        car.wait(2, coolant_c=dead)
        assert car.faults == []

    @each_dead_value
    def test_is_seen_across_a_reset(self, source, dead):
        car = started(RELAY, *source, coolant_c=90)
        car.set(coolant_c=dead)
        restart(car, 4)
        assert car.faults == ["P0118"]

    def test_and_through_a_time_out(self):
        car = started(RELAY, *OVER_CAN, coolant_c=90)
        car.wait(2, coolant_c=0)
        car.wait(2, coolant_c="open")
        assert car.faults == ["U0100"]
        car.wait(2.5, coolant_c=0)
        assert car.faults == ["P0118"]

    @pytest.mark.parametrize(
        ("source", "between"),
        [
            (OVER_CAN, {"coolant_c": "open"}),
            (OVER_CAN, {"ignition": 0}),
            (CLASSIC, {"ignition": 0}),
        ],
    )
    def test_may_be_real_after_a_time_out_or_a_key_off(self, source, between):
        car = started(RELAY, *source, coolant_c=90)
        car.wait(3)
        car.wait(2, **between)
        car.wait(1, coolant_c=-5)
        car.wait(3, ignition=1)
        assert car.faults == []

    @pytest.mark.parametrize("source", [CLASSIC, OVER_CAN])
    def test_is_real_if_it_comes_by_steps(self, source):
        car = started(RELAY, *source, coolant_c=70)
        for celsius in range(70, -10, -2):
            car.wait(0.5, coolant_c=celsius)
        assert (car.changes("fan_relay"), car.faults) == ([], [])

    def test_a_shared_sensor_on_an_esp32_may_be_cold_after_a_warm_drive(self):
        shared = '{pin=34, sensor="gm", pullup="1k", ecu_supply="5 V", top="56k", bottom="100k"}'
        car = started(RELAY, CHIP_BOARDS[1], f"inputs.coolant_c={shared}", coolant_c=90)
        car.wait(2, ignition=0)
        car.wait(3, ignition=1, coolant_c=0)
        assert (len(car.pin_log), car.faults) == (1, [])
        car.wait(1, coolant_c=90)
        car.wait(2, coolant_c="open")
        assert car.faults == ["P0118"]


class TestAReadingThatNeverWarms:
    def stuck(self, source):
        car = FakeBoard(RELAY, *source, SOON, coolant_c=20)
        car.wait(63)
        assert (car.outputs, car.faults) == ([1], ["P0125"])
        return car

    @each_source
    @pytest.mark.grid(3)
    def test_with_the_real_times_has_failed_after_ten_minutes(self, source):
        car = FakeBoard(RELAY, *source, coolant_c=20)
        car.wait(603)
        assert (car.changes("fan_relay"), car.faults) == ([(at(601.4, 0.3), 1)], ["P0125"])
        assert car.reasons == ["coolant sensor failed"]

    @pytest.mark.parametrize(
        ("first_c", "then_c", "failed"),
        [(39.9, 39.9, True), (40, 40, False), (20, 22.9, True), (20, 23, False), (20, 10, True)],
    )
    @pytest.mark.parametrize("source", [PICO, OVER_CAN], ids=["pico", "can"])
    def test_is_below_40_and_has_risen_less_than_3(self, source, first_c, then_c, failed):
        car = ExactBoard(RELAY, *source, SOON, coolant_c=first_c)
        for seconds, celsius in ((30, first_c), (29, then_c)):
            car.wait(seconds, coolant_c=celsius) if source else car.hold(seconds, coolant_c=celsius)
        car.wait(4)
        assert car.faults == ["P0125"] * failed

    @each_source
    def test_a_slow_warm_up_is_no_fault(self, source):
        car = FakeBoard(RELAY, *source, SOON)
        for celsius in (26, 30, 34):
            car.wait(55, coolant_c=celsius)
        assert (car.changes("fan_relay"), car.faults) == ([], [])

    @each_source
    def test_stays_failed_through_resets_and_key_cycles_until_it_is_warm(self, source):
        car = self.stuck(source)
        car.wait(3, ignition=0)
        restart(car, 3)
        car.wait(8, ignition=1, coolant_c=38)
        assert (car.outputs, car.faults) == ([1], ["P0125"])
        car.wait(12, coolant_c=42)
        assert (car.outputs, car.faults) == ([0], [])

    @pytest.mark.parametrize(("celsius", "failed"), [(40, True), (40.1, False)])
    def test_warm_is_above_40(self, celsius, failed):
        car = self.stuck(OVER_CAN)
        car.wait(6, coolant_c=celsius)
        assert car.faults == ["P0125"] * failed

    @each_source
    def test_its_count_starts_again_at_key_on(self, source):
        car = FakeBoard(RELAY, *source, SOON, coolant_c=20, battery_v=14)
        car.wait(50)
        car.wait(3, ignition=0)
        car.wait(63, ignition=1)
        assert car.changes("fan_relay") == [(at(114.1, 0.2), 1)]

    @pytest.mark.parametrize(
        ("wiring", "pause"),
        [
            ((), {"battery_v": 13.4}),
            ((ENGINE,), {"engine_running": 0}),  # A hybrid, which charges all the same.
            ((ENGINE, NO_SIGN), {"engine_running": 0}),
        ],
    )
    @each_source
    def test_its_count_waits_while_the_engine_does_not_show(self, source, wiring, pause):
        car = FakeBoard(RELAY, *source, *wiring, SOON, coolant_c=20)
        car.wait(30)
        before = {name: car.inputs[name] for name in pause}
        car.wait(10, **pause)
        car.wait(33, **before)
        assert car.changes("fan_relay") == [(at(71.4, 0.3), 1)]

    def test_and_for_a_minute_after_each_console_command(self):
        car = started(RELAY, SOON, coolant_c=20)
        ask(car, "status", 20)
        ask(car, "status", 120)
        assert car.changes("fan_relay") == [(at(141.4, 0.3), 1)]

    def test_a_car_on_a_charger_is_not_counted(self):
        car = FakeBoard(RELAY, SOON, coolant_c=20, ignition=0, battery_v=14.4)
        car.wait(70)
        assert car.faults == []

    @pytest.mark.parametrize("ignition", [0, 1])
    @pytest.mark.parametrize(
        ("source", "celsius", "dead"),
        [
            (CLASSIC, "open", True),
            (CLASSIC, 25, False),
            (OVER_CAN, 0, True),
            (OVER_CAN, 0.1, False),
            (PICO, -30, False),
        ],
    )
    def test_with_nothing_to_show_the_engine_the_key_counts_for_a_dead_value(
        self, source, celsius, dead, ignition
    ):
        car = FakeBoard(RELAY, *source, NO_SIGN, SOON, coolant_c=celsius, ignition=0)
        car.wait(1)
        car.wait(63, ignition=ignition)
        assert (car.outputs, car.faults) == ([dead * ignition], ["P0125"] * dead * ignition)


class TestNoOtherTemperatureIsJudgedSo:
    @pytest.mark.parametrize("board", CHIP_BOARDS[:2])
    def test_fuel(self, board):
        car = running(LR, board, SOON, coolant_c=90, fuel_c=70)
        car.wait(70, fuel_c=5)
        assert car.faults == []

    def test_a_fan_module(self):
        car = running(MODULE, CHIP_BOARDS[1], SOON, command_pct=90, logic_temp_c=90)
        car.wait(70, logic_temp_c=5, power_temp_c=5)
        assert (car["motor_pct"], car.faults) == (1000, [])

    def test_oil_over_can(self):
        entry = 'can_inputs.oil_c={id=9, start=0, length=8, offset=-40, unit="C"}'
        car = running(RELAY, *SPI_PINS, entry, SOON, coolant_c=80, oil_c=90)
        car.wait(70, oil_c=0)
        assert (car.outputs, car.faults) == ([0], [])


@each_dead_value
@pytest.mark.parametrize("start", [{"cranking": 1}, {"battery_v": 10}, {}])
def test_a_sensor_that_was_dead_at_the_start_is_found_behind_a_low_alternator(source, dead, start):
    car = FakeBoard(RELAY, *source, SOON, coolant_c=dead, battery_v=12.4)
    car.wait(2)
    car.wait(1, **start)
    car.wait(63, cranking=0, battery_v=12.8)
    assert (car.outputs, car.faults) == (([1], ["P0125"]) if start else ([0], []))


@each_dead_value
@pytest.mark.parametrize("pause", ["reset", "update begin"])
def test_a_dead_sensor_is_not_forgotten_in_a_restart_with_the_key_off(source, dead, pause):
    car = started(RELAY, *source, coolant_c=90)
    car.wait(2, coolant_c=dead)
    car.wait(3, ignition=0)
    ask(car, pause, 12)
    car.wait(3, ignition=1)
    assert (car.outputs, car.faults) == ([1], ["P0118"])


def test_a_flat_battery_is_no_start():
    car = FakeBoard(RELAY, *CLASSIC, "sensors.cold_limit=2min", coolant_c=10, battery_v=11.3)
    car.wait(130)
    assert car.faults == ["P2535"]


@pytest.mark.parametrize(("line", "faults"), [("reset", ["P0125"]), ("update begin", [])])
def test_new_settings_give_a_reading_that_never_warmed_another_try(line, faults):
    car = FakeBoard(RELAY, SOON, coolant_c=20)
    car.wait(65)
    ask(car, line, 12)
    assert car.faults == faults


def test_an_engine_that_cooled_with_the_key_on_may_warm_up_slowly():
    car = FakeBoard(RELAY, "sensors.cold_limit=60 s", coolant_c=45, battery_v=12.5)
    car.wait(2)
    for coolant_c in range(10, 40, 2):
        car.wait(10, coolant_c=coolant_c, battery_v=14.2)
        assert car.faults == []
    assert car.changes("fan_relay") == []
