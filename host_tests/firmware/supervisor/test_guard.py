"""No wait, loose wire or override leaves an engine in need without fans for over 10 s in all."""

import pytest

from host_tests.support import (
    CAN_COOLANT,
    CHIP_BOARDS,
    ENGINE,
    FULL,
    GM,
    HONDA,
    LR,
    PWM,
    RELAY,
    SERIES,
    SHARED,
    SPI_PINS,
    UNPACED,
    VEHICLES,
    ExactBoard,
    ask,
    at,
    keep,
    most_uncooled_s,
    on_can,
    pulse,
    restart,
    running,
    started,
)
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.fake_board import FakeBoard

SWITCH, NO_SENSOR = "inputs.coolant_switch.pin=9", "inputs.coolant_c=none"
CURRENT, LONG_DELAY = "inputs.fan_current_a.pin=28", "cranking.delay=12s"
NEEDS = [
    ((), {"coolant_c": 120}, "overheat"),
    ((), {"coolant_c": "open"}, "coolant sensor failed"),
    ((NO_SENSOR, SWITCH), {"coolant_switch": 1}, "coolant switch closed"),
    ((NO_SENSOR, *on_can("coolant_switch")), {"coolant_switch": "open"}, "coolant sensor failed"),
]


def times(car, since_s):
    return [time_s for time_s, _ in car.changes("fan_relay", since_s)]


class TestAtFiveSecondsItOverrides:
    @pytest.mark.parametrize(("wiring", "need", "reason"), NEEDS)
    def test_cranking_which_is_then_a_fault(self, wiring, need, reason):
        car = running(LR, *wiring, **need)
        car.wait(5, cranking=1)
        assert (car.outputs, "P0615" in car.faults) == ([0], False)
        car.wait(0.05)
        assert (car.outputs, car.reasons, "P0615" in car.faults) == ([1], [reason], True)

    @pytest.mark.parametrize("preset", VEHICLES)
    def test_with_full_speed_by_the_circuits_own_steps(self, preset):
        car = running(preset, coolant_c=120)
        car.wait(8, cranking=1)
        assert (car.outputs, most_uncooled_s(car, 10)) == (FULL[preset], at(5, 0.1))
        assert preset != GM or five_relay_breach(car.pin_log, car.now_ms) is None

    @pytest.mark.parametrize(("coolant_c", "off_s"), [(115, 5), ("open", 5), (114.8, 12.1)])
    def test_the_delay_after_cranking_each_time(self, coolant_c, off_s):
        car = running(RELAY, LONG_DELAY, coolant_c=coolant_c)
        for _ in range(2):
            pulse(car, "cranking", 0.1, 19.9)
        assert times(car, 15) == at([15, 15 + off_s, 35, 35 + off_s], 0.05)
        assert "P0615" not in car.faults

    def test_but_not_for_a_closed_switch_beside_a_good_sensor(self):
        car = running(LR, SWITCH, coolant_switch=1, coolant_c=100)
        car.wait(12, cranking=1)
        assert car.outputs == [0]

    @pytest.mark.parametrize("coolant_c", [125, "open"])
    def test_a_jams_rest_though_the_jam_stops_the_fan_again(self, coolant_c):
        quick = ("fan_check.spin_up=1s", "fan_check.confirm=0.5s")
        car = FakeBoard(RELAY, CURRENT, *quick, coolant_c=coolant_c, fan_current_a=45)
        car.wait(30)
        on_s, off_s, again_s = times(car, 5)[:3]
        assert (off_s - on_s, again_s - off_s) == (at(2, 0.11), at(5, 0.11))

    def test_a_jams_rest_for_good_if_the_fan_now_turns(self):
        car = FakeBoard(RELAY, CURRENT, coolant_c=120, fan_current_a=45)
        car.wait(4)
        car.wait(5, fan_current_a=0)
        car.wait(30, fan_current_a=15)
        assert (times(car, 1), car.faults) == (at([3.9, 8.9], 0.11), ["P0217"])

    def test_the_rest_of_a_fan_that_seems_still(self):
        car = FakeBoard(RELAY, "inputs.fan_rpm.pin=9", "fan_check.short_rest=8s", coolant_c=118)
        car.wait(50)
        off_s, on_s = times(car, 1)
        assert on_s - off_s == at(5, 0.11)

    @pytest.mark.parametrize("wiring", [(), (SHARED,), (*SPI_PINS, *CAN_COOLANT)])
    def test_the_wait_for_a_broken_ignition_wire(self, wiring):
        car = running(RELAY, *wiring, coolant_c=120, battery_v=14)
        car.wait(0.5, cranking=1)
        car.wait(6, cranking=0, ignition=0)
        assert (times(car, 15), car.faults) == (at([15, 20], 0.05), ["P0217", "P2534"])

    @pytest.mark.parametrize(("engine_running", "off_s"), [(1, [15, 20]), (0, [15])])
    def test_that_wait_for_a_failed_sensor_only_with_engine_running(self, engine_running, off_s):
        car = running(RELAY, ENGINE, coolant_c="open", engine_running=engine_running, battery_v=14)
        car.wait(12, ignition=0)
        assert times(car, 15) == at(off_s, 0.05)

    def test_a_bench_override_where_the_key_reads_off(self):
        car = started(RELAY, ignition=0, coolant_c=100, battery_v=14)
        ask(car, "force fan 0")
        car.set(coolant_c=120)
        keep(car, 6)
        assert (car.outputs, most_uncooled_s(car, 3.6) < 5.6) == ([1], True)


@pytest.mark.parametrize(
    ("wiring", "inputs"),
    [
        (("timing.rest=1min", "timing.minimum_run=0s"), {"ac": 0}),
        (("outputs.idle_up.pin=21", "idle_up.lead=2s", "timing.minimum_run=0s"), {"ac": 0}),
        ((ENGINE, "cranking.wait_for_engine=true"), {"engine_running": 0, "ignition": 0}),
    ],
    ids=["rest", "idle-up", "engine"],
)
def test_an_overheat_does_not_even_begin_a_lesser_wait(wiring, inputs):
    car = running(RELAY, *wiring, ac=1)
    car.wait(3, **inputs)
    car.wait(0.5, ignition=1, coolant_c=120)
    assert times(car, 15) == at([15, 18.3], 0.1)


class TestItsCount:
    def test_adds_up_pulses_that_leave_no_time_to_cool(self):
        car = running(RELAY, coolant_c=120)
        for _ in range(4):
            pulse(car, "cranking", 1, 3)
        assert times(car, 15) == at([15, 18, 19, 21], 0.05)

    @pytest.mark.parametrize(("run_s", "off_s"), [(1.98, 2), (2, 5)])
    def test_is_cleared_by_a_run_of_two_seconds(self, run_s, off_s):
        car = running(RELAY, coolant_c=120)
        pulse(car, "cranking", 1, 2 + run_s)
        car.wait(6, cranking=1)
        assert times(car, 19) == at([18.02 + run_s, 18.02 + run_s + off_s], 0.001)

    @pytest.mark.parametrize(("cool_s", "on_s"), [(1.5, 21.5), (2.5, 25.8)])
    def test_or_by_two_seconds_of_no_need(self, cool_s, on_s):
        car = running(RELAY, coolant_c=120)
        car.wait(3, cranking=1)
        car.wait(cool_s, coolant_c=100)
        car.wait(8, coolant_c=120)
        assert times(car, 16) == [at(on_s, 0.15)]

    def test_does_not_hold_an_old_wait_against_an_overheat_that_has_just_begun(self):
        car = running(RELAY, "cranking.delay=30s", coolant_c=110)
        pulse(car, "cranking", 0.1, 9.9)
        car.wait(6, coolant_c=120)
        assert times(car, 16) == [at(30.3, 0.1)]

    @pytest.mark.parametrize(("battery_v", "on_s"), [(11.499, 45.1), (11.5, 20), ("open", 20)])
    def test_leaves_out_a_starter_that_really_turns_up_to_its_own_limit(self, battery_v, on_s):
        car = ExactBoard(RELAY, coolant_c=120, battery_v=battery_v)
        car.wait(15) if battery_v == "open" else car.hold(battery_v=battery_v)
        car.wait(31, cranking=1)
        assert times(car, 16) == [at(on_s, 0.05)]

    def test_goes_on_from_where_it_was_once_that_starter_stops(self):
        car = running(RELAY, LONG_DELAY, coolant_c=120, battery_v=10)
        pulse(car, "cranking", 0.1, 3)
        pulse(car, "cranking", 8, 3)
        assert times(car, 16) == [at(28.2, 0.11)]

    @pytest.mark.parametrize("board", CHIP_BOARDS[:2])
    @pytest.mark.parametrize("event", ["reset", "crash", "hang"])
    @pytest.mark.parametrize("after_s", [1, 3, 4.9])
    @pytest.mark.parametrize("coolant_c", [120, "short"])
    def test_outlasts_a_reset_and_counts_the_boot(self, coolant_c, after_s, event, board):
        car = running(RELAY, board, coolant_c=coolant_c)
        car.wait(after_s, cranking=1)
        restart(car, 9, event)
        boot_s = car.chip.reset_us / 1e6 - 15 + car.restart_us / 1e6
        assert car.outputs == [1]
        assert most_uncooled_s(car, 10) < max(5, boot_s + 0.5)

    def test_does_not_outlast_a_power_cut(self):
        car = running(RELAY, coolant_c=120)
        car.wait(4, cranking=1)
        restart(car, 6, "power_cycle")
        assert times(car, 16) == [at(23.6, 0.11)]

    def test_a_flickering_key_does_not_clear_it(self):
        car = running(RELAY, coolant_c=120, battery_v=12.6)
        car.set(cranking=1)
        for _ in range(20):
            pulse(car, "ignition", 0.3, 0.2, level=0)
        assert times(car, 16) == [at(20.3, 0.11)]

    @pytest.mark.parametrize(("key_on_s", "on_s"), [(0, 4.3), (2.9, 7.9)])
    def test_runs_while_the_first_reading_is_awaited_with_the_key_on(self, key_on_s, on_s):
        inputs = {"coolant_c": "open", "cranking": 1, "ignition": not key_on_s, "battery_v": 12.6}
        car = FakeBoard(RELAY, "sensors.fail_after=3s", **inputs)
        car.wait(key_on_s)
        car.wait(6, ignition=1)
        assert times(car, 0) == [at(on_s, 0.09)]

    def test_an_overheat_that_went_to_sleep_is_not_cooled_on_a_charger(self):
        car = started(RELAY, *SPI_PINS, *CAN_COOLANT, coolant_c=120, battery_v=12.6)
        car.wait(3, ignition=0, coolant_c="open")
        car.wait(17, battery_v=14.4)
        assert times(car, 1) == [3.02]

    def test_a_parked_car_is_not_counted(self):
        car = running(RELAY, coolant_c=120, ignition=0, battery_v=12.6)
        car.wait(6, ignition=1, cranking=1)
        assert times(car, 0) == [at(20.02)]


class TestItsRun:
    def overriding(self, *settings, preset=RELAY, **inputs):
        """It started the fans at 20 s, in the delay after cranking. It is now 21 s."""
        car = running(preset, "cranking.delay=30s", *settings, **{"coolant_c": 120} | inputs)
        pulse(car, "cranking", 0.1, 5.9)
        return car

    @pytest.mark.parametrize(("setting", "run_s"), [("10s", 10), ("4s", 4), ("0s", 2)])
    def test_lasts_the_minimum_time_and_at_least_two_seconds(self, setting, run_s):
        car = self.overriding(f"timing.minimum_run={setting}")
        car.wait(11)
        assert times(car, 16)[:2] == at([20.02, 20.02 + run_s], 0.001)

    def test_overrides_a_new_start(self):
        car = self.overriding()
        car.wait(3)
        car.wait(12, cranking=1)
        assert (times(car, 21), car.faults) == ([], ["P0217", "P0615"])

    def test_is_over_once_a_jam_has_stopped_it(self):
        car = FakeBoard(RELAY, CURRENT, coolant_c=120, fan_current_a=45)
        car.wait(13.5)
        car.wait(1, cranking=1)
        assert (len(times(car, 0)), "P0615" in car.faults) == (4, False)

    def test_ends_with_the_key_in_a_car_that_has_stopped(self):
        car = self.overriding(battery_v=12.6)
        car.wait(20, ignition=0)
        assert times(car, 21) == [21.02]

    def test_yields_to_what_the_circuit_allows(self):
        assert self.overriding(preset=HONDA, engine_running=0).outputs == [1, 0]

    @pytest.mark.parametrize("coolant_c", [120, "open"])
    @pytest.mark.parametrize(("ignition", "runs"), [(1, 1), (0, 0)])
    def test_yields_to_an_open_bonnet_only_with_the_key_off(self, ignition, runs, coolant_c):
        car = self.overriding("inputs.bonnet_open.pin=9", bonnet_open=1, coolant_c=coolant_c)
        car.wait(3, ignition=ignition, battery_v=14)
        assert car.outputs == [runs]


@pytest.mark.parametrize(
    ("bonnet", "coolant_c", "runs"), [("open", 125, 1), ("open", 110, 0), (1, 125, 0)]
)
def test_a_bonnet_whose_signal_sleeps_does_not_block_an_overheat(bonnet, coolant_c, runs):
    inputs = {"ignition": 0, "battery_v": 14, "coolant_c": coolant_c, "bonnet_open": bonnet}
    assert running(RELAY, *on_can("bonnet_open"), **inputs).outputs == [runs]


def test_nor_the_guards_run_for_a_coolant_switch():
    inputs = {"ignition": 0, "battery_v": 14, "coolant_switch": 1, "bonnet_open": "open"}
    car = running(LR, NO_SENSOR, SWITCH, *on_can("bonnet_open"), **inputs)
    assert car.changes("fan_relay")[0] == (at(4.4, 0.2), 1)


class TestABenchOverride:
    @pytest.mark.parametrize("line", ["force fans 0", "inject ignition 0", "inject coolant_dc 200"])
    @pytest.mark.parametrize(
        ("need", "refusal"),
        [
            ({"coolant_c": "open"}, "the coolant sensor has failed"),
            ({"coolant_switch": 1}, "the coolant switch is closed"),
        ],
    )
    def test_yields_at_once_and_is_then_refused(self, line, need, refusal):
        car = started(LR, SWITCH)
        assert ask(car, line) == {}
        car.set(**need)
        keep(car, 2)
        assert car.outputs == [1]
        assert refusal in ask(car, line)

    @pytest.mark.parametrize(
        ("wiring", "coolant_c"),
        [((SHARED,), 125), *(((*SPI_PINS, *CAN_COOLANT), dead) for dead in ("open", -40))],
    )
    def test_does_not_put_the_real_sensor_to_sleep(self, wiring, coolant_c):
        car = started(RELAY, *wiring, coolant_c=90, battery_v=12.8)
        ask(car, "inject ignition 0", 1)
        car.wait(2.5, coolant_c=coolant_c)
        assert car.outputs == [1]

    def test_yields_where_only_engine_running_shows_the_need(self):
        car = started(RELAY, ENGINE, ignition=0, engine_running=1, coolant_c="open")
        assert "has failed" in ask(car, "force fan 0")

    @pytest.mark.parametrize("need", [{"coolant_c": "open"}, {"coolant_switch": 1}])
    def test_is_taken_with_the_key_off_until_the_key_is_pretended(self, need):
        car = started(LR, SWITCH, ignition=0, **need)
        for level in (1, 0):
            ask(car, f"force fans {level}")
            assert (car.outputs, car.reasons) == ([level], ["bench override"])
        ask(car, "inject ignition 1", 5)
        assert car.outputs == [1]

    def test_wakes_a_fans_module_and_is_no_broken_ignition(self):
        car = running(PWM, "outputs.fan_wake.pin=22", ignition=0)
        ask(car, "duty main 500")
        assert car.outputs == [500, 60, 1]
        car.wait(0.1, cranking=1)
        assert car.outputs == [60, 60, 0]
        car = running(RELAY, *UNPACED, ignition=0, battery_v=14)
        ask(car, "force fan 1")
        assert (car.outputs, car.faults) == ([1], [])


@pytest.mark.parametrize(("cranking_v", "runs"), [(9.8, 0), (12.4, 1)])
def test_a_closed_switch_waits_for_a_hard_start_and_not_for_a_loose_wire(cranking_v, runs):
    wiring = ("inputs.coolant_c=none", "inputs.coolant_switch.pin=9")
    car = FakeBoard(LR, *wiring, coolant_switch=1, cranking=1, battery_v=cranking_v)
    for _ in range(5):
        car.wait(1.5, cranking=1, battery_v=cranking_v)
        car.wait(1.9, cranking=0, battery_v=12.4)
    assert (car.outputs, car.faults) == ([runs], ["P0615"] if runs else [])


def test_the_bench_cannot_hide_a_closed_switch_behind_a_broken_ignition_wire():
    car = FakeBoard(LR, "inputs.coolant_switch.pin=9", ignition=0, battery_v=14.2)
    car.wait(12)
    assert ask(car, "inject coolant_switch 0") == {}
    car.wait(0.3, coolant_switch=1)
    assert (car.outputs, car.reasons) == ([1], ["coolant switch closed"])


def test_a_closed_switch_does_not_wait_out_a_long_delay_once_the_engine_runs():
    wiring = ("inputs.coolant_c=none", "inputs.coolant_switch.pin=9", "cranking.delay=30s")
    car = FakeBoard(LR, *wiring, coolant_switch=1, cranking=1, battery_v=9.8)
    car.wait(2)
    car.wait(6, cranking=0, battery_v=14)
    assert car.outputs == [1]


def test_a_low_speed_counts_as_cooling():
    car = started(SERIES, coolant_c=96)
    (output,) = car.controller().outputs.values()
    assert (car.outputs, output.on) == ([1, 0], True)
