"""Measured heat always cools. A guess cools for as long as the evidence and the battery allow."""

import pytest

from host_tests.support import (
    AFTER_RUN,
    CAN_COOLANT,
    CAN_IGNITION,
    ENGINE,
    FULL,
    GM,
    HIGH,
    HOLD,
    HONDA,
    LAMP,
    LR,
    MODULE,
    OFF,
    ONE_PWM,
    PWM,
    RELAY,
    SHARED,
    SPI_PINS,
    ExactBoard,
    at,
    restart,
    running,
)
from radfan_proof.fake_board import FakeBoard

PARKS = "stuck_ignition.drop_ac_after=30s"
OIL = 'inputs.oil_c={pin=28, sensor="gm", pullup="470"}'
PRESSURE = "inputs.ac_pressure_kpa.pin=28"
FLAT_SOON = "guess.battery_delay=5s"
QUICK = ("guess.window=12s", "guess.lasts=26s")


def on_can(name):
    return (*SPI_PINS, f"can_inputs.{name}={{id=9, start=0}}")


class TestWithTheKeyLeftOn:
    @pytest.mark.parametrize(
        ("preset", "wiring", "inputs", "reason"),
        [
            (HONDA, (), {"coolant_c": 100, "engine_running": 0}, "coolant hot"),
            (HONDA, (), {"coolant_c": 120, "engine_running": 0}, "overheat"),
            (HONDA, (), {"coolant_c": "open", "engine_running": 0}, "coolant sensor failed"),
            (HONDA, (), {"ac": 1, "ac_pressure_kpa": 1750, "engine_running": 0}, "A/C on"),
            (LR, ("inputs.coolant_switch.pin=9",), {"coolant_switch": 1}, "coolant switch closed"),
            (RELAY, (OIL,), {"oil_c": 120}, "oil hot"),
            (RELAY, (OIL,), {"oil_c": "short"}, "oil sensor failed"),
            (RELAY, ("inputs.fans_on.pin=9",), {"fans_on": 1}, "dashboard switch"),
            (RELAY, ("inputs.ac_trinary.pin=9",), {"ac_trinary": 1}, "A/C pressure high"),
            (GM, (), {"ac": 1, "ac_pressure_kpa": 1750}, "A/C pressure high"),
            (GM, (), {"ac": 1, "ac_pressure_kpa": "open"}, "pressure sensor failed"),
            (PWM, (), {"ac": 1, "ac_pressure_kpa": 1650}, "A/C pressure high"),
            (RELAY, ("inputs.ac=none", *on_can("ac")), {"ac": "open"}, "A/C on"),
            (LR, ("inputs.blower=none", *on_can("blower")), {"ac": 1, "blower": "open"}, "A/C on"),
        ],
    )
    def test_all_but_the_plain_ac_request_stays(self, preset, wiring, inputs, reason):
        car = FakeBoard(preset, PARKS, *wiring, battery_v=12.4, **inputs)
        car.wait(32)
        assert ("P2535" in car.faults, car.reasons[0]) == (True, reason)
        assert car.outputs != OFF[preset]
        assert car.history[-1][0] < 5000

    def test_high_pressure_has_its_own_band_where_it_sets_no_speed(self):
        car = ExactBoard(RELAY, PARKS, PRESSURE, battery_v=12.4, ac=1)
        car.wait(20)
        pressures = (1700, 1701, 1400, 1399)
        assert [car.hold(12, ac_pressure_kpa=kpa)[0] for kpa in pressures] == [0, 1, 1, 0]

    @pytest.mark.parametrize(("battery_v", "faults"), [(12.7, []), (12.699, ["P2535"])])
    def test_an_alternator_that_holds_a_low_voltage_is_no_fault(self, battery_v, faults):
        car = ExactBoard(RELAY, PARKS)
        car.hold(32, battery_v=battery_v)
        assert (car.reasons, car.faults) == (["parked with ignition on"], faults)
        car.hold(2, battery_v=12.8)
        assert car.faults == faults


class TestAFlatBattery:
    def flat(self, *settings, **inputs):
        car = FakeBoard(
            RELAY, FLAT_SOON, *settings, battery_v=11.3, **inputs or {"coolant_c": "open"}
        )
        car.wait(13)
        return car

    def test_ends_a_guess_after_a_minute_and_the_recovery_does_not_restart_it(self):
        car = FakeBoard(RELAY, coolant_c="open", battery_v=11.3)
        car.wait(61)
        car.wait(8, battery_v=12.4)
        restart(car, 3)
        assert car.changes("fan_relay", 2) == [(at(60.3, 0.1), 0)]
        assert car.reasons == ["battery low"]

    @pytest.mark.parametrize(("battery_v", "runs"), [(11.5, 1), (11.499, 0)])
    def test_its_threshold(self, battery_v, runs):
        car = ExactBoard(RELAY, FLAT_SOON, coolant_c="open")
        assert car.hold(13, battery_v=battery_v) == [runs]

    @pytest.mark.parametrize(
        "sign", [{"battery_v": 13.1}, {"ignition": 0}, {"cranking": 1}, {"engine_running": 1}]
    )
    def test_is_forgotten_at_a_key_cycle_or_a_sign_of_the_engine(self, sign):
        car = self.flat(ENGINE, coolant_c="open", engine_running=0)
        assert car.outputs == [0]
        car.wait(1, **sign)
        car.wait(4, battery_v=11.3, ignition=1, cranking=0, engine_running=0)
        assert car.outputs == [1]

    def test_ends_the_other_guesses_but_no_reading_or_request(self):
        car = self.flat(OIL, oil_c="short")
        assert (car.outputs, car.reasons) == ([0], ["battery low"])
        for demand in ({"coolant_c": 100}, {"coolant_c": 80, "ac": 1}):
            car.wait(12, **demand)
            assert car.outputs == [1]

    def test_is_not_blamed_where_nothing_was_guessed(self):
        assert self.flat(coolant_c=80).reasons == ["no demand"]

    def test_needs_a_battery_reading(self):
        car = FakeBoard(RELAY, FLAT_SOON, coolant_c="open", battery_v="open")
        car.wait(14)
        assert car.outputs == [1]


@pytest.mark.parametrize(
    ("name", "reason"),
    [("coolant_switch", "coolant switch closed"), ("ac_trinary", "A/C pressure high")],
)
def test_a_lost_switch_that_measures_heat_is_a_guess(name, reason):
    car = FakeBoard(LR, FLAT_SOON, *on_can(name))
    car.wait(3)
    assert car.outputs == [0]
    car.wait(2, **{name: "open"})
    assert (car.outputs, car.reasons, car.faults) == ([1], [reason], ["U0100"])
    car.wait(11, battery_v=11)
    assert (car.outputs, car.reasons) == ([0], ["battery low"])


@pytest.mark.parametrize(
    ("inputs", "runs"),
    [
        ({"oil_c": "short", "engine_running": 1}, 1),
        ({"oil_c": "short", "battery_v": 14}, 0),
        ({"ac_trinary": 1, "battery_v": 14}, 0),
        ({"ac": 1, "engine_running": 1}, 0),
    ],
)
def test_with_ignition_reading_off_a_guess_needs_engine_running(inputs, runs):
    car = FakeBoard(RELAY, OIL, ENGINE, "inputs.ac_trinary.pin=8", ignition=0, **inputs)
    car.wait(11)
    assert car.outputs == [runs]


def test_a_shared_sensor_on_a_charger_is_no_fault_and_the_lamp_stays_dark():
    car = running(RELAY, SHARED, LAMP, ignition=0, coolant_c="short", battery_v=14.4)
    assert (len(car.history), car.faults, stored_codes(car)) == (1, [], [])


def test_a_resting_lithium_battery_keeps_neither_the_board_nor_the_fan_modules_on():
    car = running(ONE_PWM, HOLD, "outputs.fan_wake.pin=22", "inputs.coolant_c=none")
    car.wait(15, ignition=0, battery_v=13.6)
    assert car.outputs == [60, 1, 1]
    car.wait(10, battery_v=13.3)
    assert not car.powered


def stored_codes(car):
    return list(car.controller().history.up_to_date().faults)


def test_the_lamp_shows_a_broken_ignition_wire_with_no_self_test():
    car = running(RELAY, LAMP, ignition=0, coolant_c=100, battery_v=14)
    ons = [time_s for time_s, on in car.changes("warning_lamp") if on]
    assert [round(time_s - ons[0], 1) for time_s in ons] == [0, 0.6, 1.2, 1.8, 2.4]
    assert ons[0] == at(car.changes("fan_relay")[0][0], 0.2)


class TestASilentBus:
    """Ignition and coolant are on CAN, and the bus stops at 3 s."""

    def silent(self, *settings, preset=RELAY, last_ignition=1, battery_v, **inputs):
        wiring = (*SPI_PINS, *CAN_IGNITION, *CAN_COOLANT, *QUICK)
        car = ExactBoard(preset, *wiring, *settings, battery_v=14.2, **{"coolant_c": 85} | inputs)
        car.wait(2.7)
        car.wait(0.3, ignition=last_ignition)
        car.can.wire.cut = True
        car.hold(0.5, battery_v=battery_v) if battery_v == 14.2 else car.set(battery_v=battery_v)
        return car

    def test_on_the_road_is_cooled_after_five_seconds_of_charging(self):
        car = self.silent(battery_v=14.2)
        car.wait(40)
        assert car.changes("fan_relay") == [(at(9.2, 0.15), 1)]
        assert (car.faults, car.reasons) == (["U0100"], ["coolant sensor failed"])

    def test_the_guess_outlasts_a_sagging_voltage_and_comes_back_if_that_recovers(self):
        car = self.silent(battery_v=14.2)
        car.wait(6.5)
        car.wait(30, battery_v=12.9)
        assert (car.changes("fan_relay", 10), car.faults) == ([(at(34.2, 0.15), 0)], [])
        car.wait(6, battery_v=14)
        assert car.changes("fan_relay", 35) == [(at(45.5, 0.15), 1)]

    @pytest.mark.parametrize(("battery_v", "runs"), [(13.25, 0), (13.5, 0), (13.501, 1)])
    def test_what_counts_as_charging(self, battery_v, runs):
        car = self.silent(LAMP, battery_v=12.6)
        assert car.hold(10, battery_v=battery_v)[0] == runs
        assert runs or (car.changes("warning_lamp", 2), stored_codes(car)) == ([], [])

    @pytest.mark.parametrize(("last_ignition", "window_ends_s"), [(0, 14.8), (1, 16)])
    @pytest.mark.parametrize(("late_s", "runs"), [(-0.8, 1), (0.1, 0)])
    def test_a_charger_starts_nothing_after_the_window(
        self, last_ignition, window_ends_s, late_s, runs
    ):
        car = self.silent(last_ignition=last_ignition, battery_v=12.6)
        car.wait(window_ends_s + late_s - 3)
        car.wait(13, battery_v=14.4)
        assert (car.outputs, car.faults) == ([runs], ["U0100"] * runs)

    @pytest.mark.parametrize("event", [None, "reset"])
    @pytest.mark.parametrize(("least_v", "runs"), [(13.501, 0), (13.5, 1)])
    def test_after_ignition_read_off_the_voltage_must_first_fall(self, least_v, runs, event):
        car = self.silent("guess.window=1min", last_ignition=0, battery_v=13.6)
        car.wait(2)
        if event:
            car.event(event)
        car.hold(3, battery_v=least_v)
        car.wait(7, battery_v=13.7)
        assert car.outputs == [runs]

    @pytest.mark.parametrize(("dip_v", "runs"), [(10.5, 0), (10.499, 1)])
    def test_a_dip_opens_the_window(self, dip_v, runs):
        car = self.silent(battery_v=12.6)
        car.wait(14)
        car.hold(1, battery_v=dip_v)
        car.wait(6, battery_v=14.2)
        assert car.outputs == [runs]

    @pytest.mark.parametrize(("event", "runs"), [("power_cycle", 1), ("reset", 0), ("hang", 0)])
    def test_only_a_power_on_opens_the_window(self, event, runs):
        car = self.silent(battery_v=12.6)
        car.wait(14)
        car.wait(1, battery_v=14.4)
        restart(car, 10, event)
        assert car.outputs == [runs]

    def test_the_window_outlasts_a_reset(self):
        car = self.silent(battery_v=12.6)
        car.wait(2)
        restart(car, 2)
        car.wait(6, battery_v=14.2)
        assert car.outputs == [1]

    def test_a_reset_neither_ends_a_guess_nor_stretches_it(self):
        car = self.silent(battery_v=14.2)
        car.wait(6.5)
        car.wait(2, battery_v=12.9)
        restart(car, 24)
        assert car.changes("fan_relay", 12.1) == [(at(13.7, 0.2), 1), (at(28, 0.2), 0)]

    def test_a_reset_as_the_bus_dies_brings_no_wait(self):
        car = self.silent(battery_v=14.2)
        restart(car, 2.2)
        assert car.outputs == [1]

    def test_engine_running_is_evidence_for_as_long_as_it_is_on(self):
        car = self.silent(ENGINE, battery_v=12.4, engine_running=1)
        car.wait(17)
        restart(car, 3)
        assert car.changes("fan_relay") == [(at(9.2, 0.15), 1), (20, 0), (at(21.7, 0.2), 1)]
        car.wait(9, engine_running=0)
        assert car.outputs == [0]

    def test_the_bus_coming_back_ends_a_guess(self):
        car = self.silent(battery_v=14.2)
        car.wait(7)
        car.can.wire.cut = False
        car.wait(0.3, ignition=0, battery_v=12.6)
        car.can.wire.cut = True
        car.wait(8)
        assert (car.changes("fan_relay", 10), car.faults) == ([(at(10.55, 0.1), 0)], [])

    def test_after_run_takes_the_last_reading_and_runs_without_a_gap(self):
        car = self.silent(AFTER_RUN, "after_run.duration=10s", battery_v=12.6, coolant_c=113)
        car.wait(13)
        assert car.changes("fan_relay", 1) == [(at(14, 0.15), 0)]

    def test_the_board_holds_its_supply_while_evidence_gathers(self):
        settings = (HOLD, "guess.charging_for=8s", "broken_ignition.delay=2s", "can.timeout=0.5s")
        car = self.silent(*settings, "inputs.ac=none", battery_v=14.2)
        car.wait(12)
        assert car.changes("power_hold", 1) == []

    def test_fan_modules_are_woken_for_a_guess(self):
        car = self.silent("outputs.fan_wake.pin=22", preset=ONE_PWM, battery_v=14.2)
        car.wait(3)
        assert car.outputs == [60, 0]
        car.wait(6)
        assert car.outputs == [900, 1]


class TestAWiredSensorWithIgnitionOnCan:
    WIRING = (*SPI_PINS, *CAN_IGNITION, *QUICK)

    @pytest.mark.parametrize("last_ignition", [0, 1])
    @pytest.mark.parametrize(
        ("wiring", "inputs", "measured"),
        [
            ((), {"coolant_c": 110}, True),
            ((SHARED,), {"coolant_c": 110}, True),
            ((), {"ac": 1, "ac_pressure_kpa": 2500}, True),
            (("inputs.ac_pressure_kpa=none", OIL), {"oil_c": 120}, True),
            ((), {"coolant_c": "open"}, False),
            (("inputs.fans_on.pin=9",), {"fans_on": 1}, False),
        ],
    )
    def test_measured_heat_cools_if_it_last_read_on(self, wiring, inputs, measured, last_ignition):
        car = FakeBoard(GM, *self.WIRING, *wiring, battery_v=12.4, **inputs)
        car.wait(1)
        car.wait(0.3, ignition=last_ignition)
        car.can.wire.cut = True
        car.wait(2)
        restart(car, 5)
        assert car.outputs == (HIGH if measured and last_ignition else OFF[GM])
        assert "U0100" not in car.faults

    @pytest.mark.parametrize(
        ("bonnet", "coolant_c", "runs"), [("open", 125, 1), ("open", 110, 0), (1, 125, 0)]
    )
    def test_only_a_bonnet_that_is_seen_open_blocks_an_overheat(self, bonnet, coolant_c, runs):
        entry = "can_inputs.bonnet_open={id=9, start=0}"
        car = FakeBoard(RELAY, *self.WIRING, entry, battery_v=12.8, coolant_c=coolant_c)
        car.wait(2)
        car.wait(3, ignition="open", bonnet_open=bonnet)
        assert car.outputs == [runs]

    def test_a_chip_that_dies_with_ignition_on_leaves_it_on_until_it_is_back(self):
        car = FakeBoard(RELAY, *self.WIRING, battery_v=12.4, ac=1)
        car.wait(2)
        car.can.stuck_at = 0
        car.wait(14)
        restart(car, 4)
        assert (car.outputs, car.faults) == ([1], ["U0100"])
        car.can.stuck_at = None
        car.wait(3)
        assert (car.changes("fan_relay", 18), car.faults) == ([], [])

    def test_a_chip_that_comes_back_to_a_sleeping_bus_opens_the_window(self):
        car = FakeBoard(RELAY, *self.WIRING, battery_v=12.4, ac=1)
        car.wait(2)
        car.can.stuck_at = 0
        car.wait(14, ignition="open")
        car.can.stuck_at = None
        car.wait(2)
        assert (car.outputs, car.faults) == ([0], [])
        car.wait(6, battery_v=14)
        assert car.outputs == [1]

    @pytest.mark.parametrize("last_ignition", [0, 1])
    def test_a_chip_that_dies_in_a_parked_car_starts_nothing(self, last_ignition):
        car = FakeBoard(RELAY, *self.WIRING, battery_v=12.4, ignition=last_ignition, ac=1)
        car.wait(1)
        car.wait(2, ignition="open")
        car.can.stuck_at = 0
        car.wait(12)
        assert (car.outputs, car.faults) == ([0], [])

    def test_a_crash_stays_on_record_until_the_next_key_cycle(self):
        car = running(RELAY, *self.WIRING)
        restart(car, 4, "crash")
        assert car.faults == ["P0606"]
        car.wait(1, ignition=0)
        car.wait(1, ignition=1)
        assert car.faults == []

    def test_hondas_condenser_goes_by_the_same_judgement(self):
        car = FakeBoard(HONDA, *self.WIRING, coolant_c=100, battery_v=12.4, engine_running=1)
        car.wait(3)
        car.can.wire.cut = True
        car.wait(3)
        assert (car.outputs, car.reasons[1]) == ([1, 0], "ignition off")
        car.wait(4)
        assert car.outputs == FULL[HONDA]

    def test_a_fan_module_obeys_a_valid_command_but_not_a_steady_line(self):
        car = FakeBoard(MODULE, *SPI_PINS, *CAN_IGNITION, command_pct=50)
        car.wait(2)
        car.wait(3, ignition="open")
        assert car["motor_pct"] == 500
        car.wait(1, command_pct=100)
        assert (car["motor_pct"], car.reasons) == (0, ["ignition off"])

    @pytest.mark.parametrize("name", ["logic_temp_c", "power_temp_c"])
    def test_a_fan_module_is_capped_while_a_temperature_sleeps(self, name):
        moved = f"inputs.{name}=none", f'can_inputs.{name}={{id=9, start=0, length=8, unit="C"}}'
        car = FakeBoard(MODULE, *SPI_PINS, *CAN_IGNITION, *moved, command_pct=90)
        car.wait(3)
        assert car["motor_pct"] == 1000
        car.can.wire.cut = True
        car.wait(2)
        assert car["motor_pct"] == 500
