"""How the car is judged: a broken ignition wire, a flat battery, and a key that is off."""

import pytest

from host_tests.support import (
    CAN_COOLANT,
    ENGINE,
    FULL,
    GM,
    HOLD,
    HONDA,
    LAMP,
    LR,
    MODULE,
    NO_RECORDER,
    OFF,
    OIL,
    ONE_PWM,
    PRESSURE,
    PWM,
    RELAY,
    SHARED,
    SPI_PINS,
    TWO_FANS,
    UNPACED,
    ExactBoard,
    ask,
    at,
    on_can,
    restart,
    running,
    started,
)
from radfan_proof.fake_board import FakeBoard
from radfan_tools.errors import UserError

FLAT_SOON, ENDS_SOON = "guess.battery_delay=5s", "broken_ignition.lasts=20s"
TRINARY, DASHBOARD = "inputs.ac_trinary.pin=8", "inputs.fans_on.pin=7"
SIGNS = [{"battery_v": 14, "engine_running": 0}, {"battery_v": 12.3, "engine_running": 1}]


def keyless(*settings, **inputs):
    """The engine has shown from boot, and the wire has just been taken to be broken."""
    hot = {"ignition": 0, "battery_v": 14, "coolant_c": 105}
    car = ExactBoard(RELAY, ENDS_SOON, *UNPACED, *settings, **hot | inputs)
    car.wait(11)
    return car


class TestABrokenIgnitionWire:
    @pytest.mark.parametrize("sign", SIGNS)
    def test_is_believed_once_the_engine_has_shown_for_ten_seconds(self, sign):
        car = started(RELAY, ENGINE, **sign)
        car.wait(11, ignition=0, coolant_c=105)
        assert (car.changes("fan_relay"), car.faults) == ([(13.02, 1)], ["P2534"])
        car.wait(11, coolant_c=80)
        assert (car.outputs, car.faults) == ([0], [])

    @pytest.mark.parametrize(("battery_v", "runs"), [(13.499, 0), (13.5, 0), (13.501, 1)])
    def test_the_voltage_that_shows_the_engine(self, battery_v, runs):
        car = ExactBoard(RELAY, ignition=0, coolant_c=105)
        assert car.hold(11, battery_v=battery_v) == [runs]

    @pytest.mark.parametrize("between", [{"ignition": 1}, {"engine_running": 0}])
    def test_those_ten_seconds_must_be_in_a_row(self, between):
        car = started(RELAY, ENGINE, ignition=0, engine_running=1, battery_v=13.2)
        car.wait(5)
        car.wait(2, **between)
        car.wait(11, ignition=0, engine_running=1, coolant_c=105)
        assert car.changes("fan_relay") == [(20.02, 1)]

    def test_a_reset_does_not_start_them_again(self):
        car = started(RELAY, battery_v=14)
        car.wait(6, ignition=0, coolant_c=105)
        restart(car, 5)
        assert car.changes("fan_relay") == [(at(13, 0.3), 1)]

    @pytest.mark.parametrize("heat", [{"coolant_c": 105}, {"oil_c": 120}])
    def test_fans_that_ran_for_measured_heat_go_on_through_them(self, heat):
        car = started(RELAY, OIL, battery_v=14, **heat)
        car.wait(9.9, ignition=0)
        assert car.faults == []
        car.wait(0.2)
        assert (car.changes("fan_relay", 1), car.faults) == ([], ["P2534"])

    def test_but_no_other_fan_starts_and_the_modules_stay_awake(self):
        car = started(TWO_FANS, battery_v=14, coolant_c=97)
        car.wait(5, ignition=0, coolant_c=105)
        assert car.outputs == [1, 0]
        car = started(ONE_PWM, "outputs.fan_wake.pin=22", battery_v=14, coolant_c=110)
        car.wait(5, ignition=0)
        assert car.outputs == [900, 1]

    def test_but_they_stop_as_soon_as_the_engine_does_not_show(self):
        car = started(RELAY, battery_v=14, coolant_c=105)
        car.wait(2, ignition=0)
        car.wait(1, battery_v=13.4)
        assert car.changes("fan_relay", 1) == [(at(5.3, 0.1), 0)]

    @pytest.mark.parametrize(
        ("inputs", "runs"),
        [
            ({"coolant_c": "open", "engine_running": 1}, 1),
            ({"coolant_c": "open"}, 0),
            ({"oil_c": "short", "engine_running": 1}, 1),
            ({"oil_c": "short"}, 0),
            ({"oil_c": 120}, 1),
            ({"ac_trinary": 1, "engine_running": 1}, 0),
            ({"fans_on": 1, "engine_running": 1}, 0),
            ({"ac": 1, "engine_running": 1}, 0),
        ],
    )
    def test_only_heat_cools_and_a_guess_needs_engine_running(self, inputs, runs):
        car = keyless(OIL, ENGINE, TRINARY, DASHBOARD, **{"coolant_c": 80} | inputs)
        assert (car.outputs, "P2534" in car.faults) == ([runs], runs)

    @pytest.mark.parametrize(
        ("preset", "wiring", "inputs"),
        [
            (GM, (), {"ac": 1, "ac_pressure_kpa": "open"}),
            (RELAY, on_can("ac"), {"ac": "open"}),
            (LR, on_can("blower"), {"ac": 1, "blower": "open"}),
        ],
    )
    def test_the_acs_lost_inputs_are_such_guesses(self, preset, wiring, inputs):
        car = running(preset, ENGINE, *wiring, ignition=0, engine_running=1, **inputs)
        assert car.outputs == FULL[preset]

    @pytest.mark.parametrize("demand", [{"ac": 1}, {"oil_c": "short"}])
    def test_a_fan_that_ran_for_anything_else_stops_with_the_key(self, demand):
        car = started(RELAY, OIL, ENGINE, engine_running=1, **demand)
        car.wait(9, ignition=0)
        assert car.changes("fan_relay", 2) == [(3.02, 0)]

    def test_it_ends_ten_minutes_after_the_engine_last_showed(self):
        car = running(RELAY, ignition=0, coolant_c=105, battery_v=14)
        car.wait(602, battery_v=13.2)
        assert (car.changes("fan_relay", 15), car.faults) == ([(at(615.3, 0.15), 0)], [])

    def test_each_sign_of_the_engine_starts_that_time_again(self):
        car = keyless()
        car.wait(18, battery_v=13.2)
        car.wait(1, battery_v=14)
        car.wait(21, battery_v=13.2)
        assert car.changes("fan_relay", 11) == [(at(50.3, 0.15), 0)]

    @pytest.mark.parametrize("event", ["reset", "hang"])
    def test_a_reset_neither_ends_it_nor_stretches_it(self, event):
        car = keyless()
        car.wait(10, battery_v=13.2)
        restart(car, 12, event)
        assert car.changes("fan_relay", 11)[1:] == [(at(23, 1.5), 1), (at(31, 0.7), 0)]

    @pytest.mark.parametrize(
        ("inputs", "battery_v", "runs"),
        [
            ({}, 13, 1),
            ({}, 12.999, 0),
            ({"engine_running": 1}, 12, 1),
            ({"coolant_c": 120}, 12, 1),
        ],
    )
    def test_it_ends_at_once_at_a_resting_voltage_outside_an_overheat(
        self, inputs, battery_v, runs
    ):
        assert keyless(ENGINE, **inputs).hold(2, battery_v=battery_v) == [runs]

    @pytest.mark.parametrize("inputs", [{"coolant_c": 120, "battery_v": 11}, {"battery_v": "open"}])
    def test_an_overheat_or_a_lost_battery_reading_keeps_it_only_for_its_time(self, inputs):
        car = keyless(coolant_c=inputs.get("coolant_c", 105))
        car.wait(23, **inputs)
        assert car.changes("fan_relay", 11) == [(at(31.7, 0.6), 0)]

    def test_once_ended_it_takes_ten_seconds_again(self):
        car = keyless()
        car.wait(1, battery_v=12.5)
        car.wait(11, battery_v=14)
        assert car.changes("fan_relay", 12) == [(at(22.3, 0.15), 1)]

    def test_its_fault_ends_with_the_key_even_after_an_override(self):
        car = keyless()
        for line in ("inject ac 1", "release"):
            ask(car, line, 0.3)
        assert car.faults == ["P2534"]
        car.wait(0.1, ignition=1)
        assert car.faults == []

    def test_the_lamp_shows_it_with_no_self_test(self):
        car = running(RELAY, LAMP, ignition=0, coolant_c=100, battery_v=14)
        ons = [time_s for time_s, on in car.changes("warning_lamp") if on]
        assert [round(time_s - ons[0], 1) for time_s in ons] == [0, 0.6, 1.2, 1.8, 2.4]
        assert ons[0] == at(car.changes("fan_relay")[0][0], 0.2)

    def test_hondas_condenser_relay_needs_the_key(self):
        car = running(HONDA, ignition=0, engine_running=1, coolant_c="open")
        assert (car.outputs, car.faults) == ([1, 0], ["P0118", "P2534"])
        assert car.reasons == ["coolant sensor failed", "ignition off"]

    def test_the_board_and_the_fan_modules_stay_on_for_it_and_no_longer(self):
        car = started(ONE_PWM, HOLD, "outputs.fan_wake.pin=22", "inputs.coolant_c=none")
        car.wait(9, ignition=0, battery_v=13.6)
        assert car.outputs == [60, 0, 1]
        car.wait(2)
        assert car.outputs == [60, 1, 1]
        car.wait(10, battery_v=12.9)
        assert not car.powered


class TestAFlatBattery:
    def flat(self, *settings, preset=RELAY, **inputs):
        car = FakeBoard(preset, FLAT_SOON, *settings, battery_v=11.3, **inputs)
        car.wait(13)
        return car

    @pytest.mark.parametrize("demand", [{"coolant_c": "open"}, {"ac": 1}])
    def test_takes_a_minute_and_neither_its_recovery_nor_a_reset_restarts_the_fans(self, demand):
        car = FakeBoard(RELAY, battery_v=11.3, **demand)
        car.wait(61)
        car.wait(8, battery_v=12.4)
        restart(car, 3)
        assert car.changes("fan_relay", 2) == [(at(60.2, 0.1), 0)]
        assert (car.reasons, "P2535" in car.faults) == (["battery low"], True)

    @pytest.mark.parametrize(("battery_v", "runs"), [(11.501, 1), (11.5, 1), (11.499, 0)])
    def test_its_threshold(self, battery_v, runs):
        assert ExactBoard(RELAY, FLAT_SOON, ac=1).hold(13, battery_v=battery_v) == [runs]

    def test_its_time_must_be_in_a_row_and_outlasts_a_reset(self):
        car = FakeBoard(RELAY, "guess.battery_delay=10s", *UNPACED, ac=1, battery_v=11.3)
        car.wait(9)
        car.wait(1, battery_v=12)
        car.wait(5, battery_v=11.3)
        restart(car, 7)
        assert car.changes("fan_relay", 16) == [(at(20.3, 0.5), 0)]

    @pytest.mark.parametrize(
        ("preset", "wiring", "inputs", "reason"),
        [
            (RELAY, (), {"coolant_c": 100}, "coolant hot"),
            (RELAY, (), {"coolant_c": 120}, "overheat"),
            (HONDA, (), {"ac": 1, "ac_pressure_kpa": 1750, "engine_running": 0}, "A/C on"),
            (LR, ("inputs.coolant_switch.pin=9",), {"coolant_switch": 1}, "coolant switch closed"),
            (RELAY, (OIL,), {"oil_c": 120}, "oil hot"),
            (RELAY, (DASHBOARD,), {"fans_on": 1}, "dashboard switch"),
            (RELAY, (TRINARY,), {"ac_trinary": 1}, "A/C pressure high"),
            (GM, (), {"ac": 1, "ac_pressure_kpa": 1750}, "A/C pressure high"),
            (PWM, (), {"ac": 1, "ac_pressure_kpa": 1650}, "A/C pressure high"),
        ],
    )
    def test_never_ends_measured_heat(self, preset, wiring, inputs, reason):
        car = self.flat(*wiring, preset=preset, **inputs)
        assert ("P2535" in car.faults, car.reasons[0]) == (True, reason)
        assert (car.outputs != OFF[preset], car.pin_log[-1][0] < 5000) == (True, True)

    @pytest.mark.parametrize(
        ("preset", "wiring", "inputs"),
        [
            (RELAY, (OIL,), {"oil_c": "short"}),
            (GM, (), {"ac": 1, "ac_pressure_kpa": "open"}),
            (RELAY, on_can("ac"), {"ac": "open"}),
            (LR, on_can("blower"), {"ac": 1, "blower": "open"}),
            (LR, on_can("coolant_switch"), {"coolant_switch": "open"}),
            (LR, on_can("ac_trinary"), {"ac_trinary": "open"}),
        ],
    )
    def test_ends_every_guess(self, preset, wiring, inputs):
        car = self.flat(*wiring, *UNPACED, preset=preset, **inputs)
        assert (car.pin_log[-1], car.reasons) == ((at(5300, 150), OFF[preset]), ["battery low"])

    def test_ends_a_failed_coolant_sensors_guess_whatever_the_guard_has_counted(self):
        car = self.flat(*UNPACED, coolant_c="open")
        assert car.changes("fan_relay", 2) == [(at(5.2, 0.1), 0)]

    def test_high_pressure_has_its_own_band_where_it_sets_no_speed(self):
        car = ExactBoard(RELAY, FLAT_SOON, PRESSURE, battery_v=11.3, ac=1)
        pressures = (1700, 1701, 1400, 1399)
        assert [car.hold(12, ac_pressure_kpa=kpa)[0] for kpa in pressures] == [0, 1, 1, 0]

    def test_a_run_on_for_high_pressure_is_still_measured(self):
        car = self.flat("ac.run_on=10s", preset=GM, ac=1, ac_pressure_kpa=1800)
        car.wait(5, ac=0)
        assert car.outputs == [0, 1, 0]

    @pytest.mark.parametrize("sign", [{"ignition": 0}, {"cranking": 1}, {"engine_running": 1}])
    def test_is_forgotten_at_a_key_cycle_or_a_sign_of_the_engine(self, sign):
        car = self.flat(ENGINE, ac=1, engine_running=0)
        car.wait(1, **sign)
        car.wait(4, ignition=1, cranking=0, engine_running=0)
        assert (car.outputs, car.faults) == ([1], [])

    @pytest.mark.parametrize(("battery_v", "runs"), [(12.999, 0), (13, 1), (14, 1)])
    def test_or_at_charging(self, battery_v, runs):
        car = ExactBoard(RELAY, FLAT_SOON, *UNPACED, ac=1, battery_v=11.3)
        car.wait(6)
        assert car.hold(2, battery_v=battery_v) == [runs]

    def test_is_not_blamed_where_nothing_was_asked_for(self):
        assert self.flat(coolant_c=80).reasons == ["no demand"]

    @pytest.mark.parametrize("inputs", [{"battery_v": "open"}, {"engine_running": 1}])
    def test_needs_a_battery_reading_and_no_sign_of_the_engine(self, inputs):
        inputs = {"battery_v": 11.3, "engine_running": 0} | inputs
        car = running(RELAY, FLAT_SOON, ENGINE, ac=1, **inputs)
        assert (car.outputs, "P2535" in car.faults) == ([1], False)


def test_with_the_real_times_a_low_alternator_or_a_hybrid_keeps_the_acs_fan():
    car = FakeBoard(HONDA, ac=1, coolant_c=88, battery_v=12.3, engine_running=0)
    car.wait(1900)
    assert (car.changes("radiator_relay", 1), car["radiator_relay"], car.faults) == ([], 1, [])


@pytest.mark.parametrize(
    ("name", "reason"),
    [("coolant_switch", "coolant switch closed"), ("ac_trinary", "A/C pressure high")],
)
def test_a_lost_switch_that_measures_heat_may_be_closed(name, reason):
    car = running(LR, *on_can(name))
    assert car.outputs == [0]
    car.wait(2, **{name: "open"})
    assert (car.outputs, car.reasons, car.faults) == ([1], [reason], ["U0100"])


class TestTheKey:
    def test_on_a_switched_feed_it_is_on_while_the_board_has_power(self):
        car = started(RELAY, "inputs.ignition=none", ac=1, battery_v=12.4)
        assert (car.outputs, car.faults) == ([1], [])

    def test_never_comes_over_can(self):
        with pytest.raises(UserError, match="ignition"):
            FakeBoard(RELAY, *on_can("ignition"))

    @pytest.mark.parametrize("battery_v", [11, 12.6, 13.3, 14.4])
    @pytest.mark.parametrize(
        ("wiring", "asleep"),
        [
            ((SHARED,), {"coolant_c": "short"}),
            ((*SPI_PINS, *CAN_COOLANT), {"coolant_c": "open"}),
            ((*SPI_PINS, *CAN_COOLANT), {"coolant_c": -50}),
            (on_can("ac"), {"ac": "open"}),
        ],
    )
    def test_when_off_what_sleeps_is_no_fault_and_the_lamp_is_dark(self, wiring, asleep, battery_v):
        car = started(RELAY, LAMP, *wiring, coolant_c=90)
        car.wait(15, ignition=0, battery_v=battery_v, **asleep)
        assert (car.pin_log[-1][0] < 3000, car.outputs, car.faults) == (True, [0, 0], [])
        assert list(ask(car, "faults")) == ["totals"]

    def test_a_fan_module_needs_it_whatever_its_command(self):
        car = running(MODULE, ignition=0, command_pct=100)
        assert (car.changes("motor_pct"), car.reasons) == ([], ["ignition off"])

    def test_a_crash_stays_on_record_until_its_next_cycle(self):
        car = started(RELAY)
        restart(car, 4, "crash")
        car.wait(1, ignition=0)
        assert car.faults == ["P0606"]
        car.wait(1, ignition=1)
        assert car.faults == []


def test_a_guess_and_a_charger_do_not_cut_short_the_wait_after_key_off():
    car = FakeBoard(LR, coolant_c="open", cranking=1, battery_v=13.8)
    car.wait(5.5)
    assert car.outputs == [1]  # By the guard, whose count has not yet cleared.
    car.wait(0.2, ignition=0)
    assert car.outputs == [0]


def test_a_second_fan_does_not_start_while_the_engine_is_in_doubt():
    car = running(TWO_FANS, "inputs.battery_v.pin=28", coolant_c=98, battery_v=13.8)
    car.wait(0.2, ignition=0)
    car.wait(9, coolant_c=105)
    assert car.outputs == [1, 0]
    car.wait(2)
    assert car.outputs == [1, 1]


def test_boots_that_never_read_the_battery_do_not_wrap_the_time_without_a_key():
    car = FakeBoard(
        LR, "broken_ignition.lasts=15min", NO_RECORDER, ignition=0, coolant_c=105, battery_v=13.8
    )
    car.wait(12)
    car.wait(895, battery_v=13.2)
    assert car.outputs == [1]
    for _ in range(135):
        last = car.controller()
        car.event("reset")
        while car.controller() in (last, None):
            car.wait(0.02)
        car.wait(0.14)
    car.wait(3)
    assert car.outputs == [0]
