"""No rest, delay, retry, loose wire or override keeps the fans off an engine that needs them."""

import pytest

from host_tests.support import (
    CAN_COOLANT,
    CAN_IGNITION,
    ENGINE,
    GM,
    HIGH,
    HONDA,
    LR,
    ONE_PWM,
    PWM,
    RELAY,
    SHARED,
    SPI_PINS,
    ask,
    at,
    break_firmware,
    keep,
    restart,
    running,
)
from radfan_proof.fake_board import FakeBoard

LONG_DELAY = "cranking.delay=15s"
SWITCH = "inputs.coolant_switch.pin=9"


def started(preset, *settings, **inputs):
    car = FakeBoard(preset, *settings, **inputs)
    car.wait(3)
    return car


def pulse(car, name, on_s, off_s, level=1):
    car.wait(on_s, **{name: level})
    car.wait(off_s, **{name: 1 - level})


class TestCranking:
    @pytest.mark.parametrize(("coolant_c", "off_s"), [(120, 6), ("open", 6), (110, 15.1)])
    def test_a_long_delay_is_cut_short_each_time(self, coolant_c, off_s):
        car = started(RELAY, LONG_DELAY, coolant_c=coolant_c)
        for _ in range(2):
            pulse(car, "cranking", 0.1, 19.9)
        times = [time_s for time_s, _ in car.changes("fan_relay", 2)]
        assert times == at([3, 3 + off_s, 23, 23 + off_s], 0.13)
        assert "P0615" not in car.faults

    def test_pulses_that_leave_no_time_to_cool_are_a_loose_wire(self):
        car = started(RELAY, coolant_c=120)
        for _ in range(4):
            pulse(car, "cranking", 1.5, 2.5)
        offs = [time_s for time_s, on in car.changes("fan_relay") if not on]
        assert (offs, car.faults) == (at([3, 7], 0.05), ["P0217", "P0615"])

    @pytest.mark.parametrize(("on_s", "believed"), [(2.9, False), (3.1, True)])
    def test_a_long_pulse_is_a_real_starter(self, on_s, believed):
        car = started(RELAY, coolant_c=120)
        for _ in range(2):
            pulse(car, "cranking", on_s, 1)
        car.wait(1, cranking=1)
        assert car.outputs == [not believed]

    @pytest.mark.parametrize(
        ("coolant_c", "pulses", "runs"), [(120, 2, 1), (120, 1, 0), (110, 2, 0)]
    )
    def test_a_reset_does_not_give_a_loose_wire_its_time_again(self, coolant_c, pulses, runs):
        car = started(RELAY, coolant_c=coolant_c)
        for _ in range(pulses):
            pulse(car, "cranking", 0.5, 0.5)
        car.set(cranking=1)
        restart(car, 1.5)
        assert car.outputs == [runs]

    def test_an_old_wait_is_not_held_against_the_next_start(self):
        car = started(RELAY, "cranking.delay=20s", coolant_c=110)
        pulse(car, "cranking", 0.1, 10)
        car.wait(12, coolant_c=120)
        car.wait(0.1, cranking=1)
        assert (car.outputs, car.faults) == ([0], ["P0217"])


class TestIgnition:
    SLOW = "broken_ignition.delay=30s"

    @pytest.mark.parametrize("wiring", [(), (SHARED,)])
    @pytest.mark.parametrize(("coolant_c", "off_s"), [(120, 9.4), (110, 30)])
    def test_the_wait_for_a_broken_wire_is_cut_short(self, wiring, coolant_c, off_s):
        car = started(RELAY, self.SLOW, *wiring, coolant_c=coolant_c, battery_v=14)
        car.wait(31, ignition=0)
        reading_s = 0.5 * len(wiring)  # A shared sensor has to be read afresh.
        assert car.changes("fan_relay", 2) == [(3.02, 0), (at(3 + off_s + reading_s, 0.11), 1)]

    def test_a_sensor_that_fails_is_no_longer_an_overheat(self):
        car = started(RELAY, self.SLOW, ENGINE, coolant_c=120, engine_running=1)
        car.wait(2, coolant_c="open")
        car.wait(12, ignition=0)
        assert car.outputs == [0]

    def test_its_fault_ends_with_the_key_even_after_an_override(self):
        car = started(RELAY, "broken_ignition.delay=4s", coolant_c=100, ignition=0, battery_v=14)
        for line in ("inject ac 1", "release"):
            ask(car, line, 0.3)
        car.wait(5)
        assert car.faults == ["P2534"]
        car.wait(0.1, ignition=1)
        assert car.faults == []

    def test_a_short_return_does_not_start_that_wait_again(self):
        car = started(RELAY, coolant_c=120, battery_v=14)
        pulse(car, "ignition", 8, 1, level=0)
        car.wait(2, ignition=0)
        assert car.changes("fan_relay")[-1] == (at(13.4, 0.15), 1)

    @pytest.mark.parametrize(
        ("coolant_c", "drops", "runs"), [(120, 3, 1), (120, 2, 0), (110, 3, 0)]
    )
    def test_a_loose_wire_needs_no_sign_of_the_engine(self, coolant_c, drops, runs):
        car = started(ONE_PWM, coolant_c=coolant_c, battery_v=12.8)
        for _ in range(drops - 1):
            pulse(car, "ignition", 0.2, 0.2, level=0)
        car.wait(9.9, ignition=0)
        assert car.outputs == [900 if runs else 60]
        car.wait(0.4)
        assert car.outputs == [60]

    @pytest.mark.parametrize("closed", [0, 1])
    def test_nor_does_it_with_the_coolant_switch_closed(self, closed):
        car = started(LR, "inputs.coolant_switch.pin=21", coolant_switch=closed, battery_v=12.8)
        for _ in range(2):
            pulse(car, "ignition", 0.2, 0.2, level=0)
        car.wait(9.9, ignition=0)
        assert car.outputs == [closed]


@pytest.mark.parametrize("coolant_c", [125, "open"])
def test_a_jams_rest_is_cut_short(coolant_c):
    car = FakeBoard(RELAY, "inputs.fan_current_a.pin=28", coolant_c=105, fan_current_a=40)
    car.wait(5)
    car.wait(6, coolant_c=coolant_c, fan_current_a=0)
    (off_s, _), (on_s, _) = car.changes("fan_relay", 1)
    assert on_s - off_s == at(5, 0.11)


@pytest.mark.parametrize("line", ["force fans 0", "inject ignition 0", "inject coolant_dc 200"])
@pytest.mark.parametrize(
    ("need", "refusal"),
    [
        ({"coolant_c": "open"}, "the coolant sensor has failed"),
        ({"coolant_switch": 1}, "the coolant switch is closed"),
    ],
)
def test_an_override_yields_and_is_then_refused(line, need, refusal):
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
def test_a_false_key_off_does_not_put_the_real_sensor_to_sleep(wiring, coolant_c):
    car = started(RELAY, *wiring, coolant_c=90, battery_v=12.8)
    ask(car, "inject ignition 0", 1)
    car.wait(2.5, coolant_c=coolant_c)
    assert car.outputs == [1]


def test_an_override_yields_while_the_key_is_on_by_a_guess():
    car = FakeBoard(RELAY, *SPI_PINS, *CAN_IGNITION, *CAN_COOLANT, battery_v=14.2)
    car.can.wire.cut = True
    car.wait(7)
    assert "has failed" in ask(car, "force fan 0")


@pytest.mark.parametrize("need", [{"coolant_c": "open"}, {"coolant_switch": 1}])
def test_on_a_bench_with_the_key_off_a_fan_can_be_forced_until_the_key_is_pretended(need):
    car = started(LR, SWITCH, ignition=0, **need)
    for level in (1, 0):
        ask(car, f"force fans {level}")
        assert (car.outputs, car.reasons) == ([level], ["bench override"])
    ask(car, "inject ignition 1", 5)
    assert car.outputs == [1]


def test_a_forced_fan_has_its_module_woken_and_is_no_broken_ignition():
    car = running(PWM, "outputs.fan_wake.pin=22", ignition=0)
    ask(car, "duty main 500")
    assert car.outputs == [500, 60, 1]
    car.wait(0.1, cranking=1)
    assert car.outputs == [60, 60, 0]
    car = running(RELAY, ignition=0, battery_v=14)
    ask(car, "force fan 1")
    assert (car.outputs, car.faults) == ([1], [])


@pytest.mark.parametrize("slow", ["fuel_c", "battery_v"])
def test_boot_does_not_wait_for_a_sensor_that_the_demand_does_not_need(slow):
    car = FakeBoard(LR, "sensors.fail_after=5s", coolant_c=105, **{slow: "open"})
    car.wait(0.6)
    assert car.outputs == [1]


def test_hondas_ac_does_need_its_pressure():
    car = FakeBoard(HONDA, "sensors.fail_after=3s", ac=1, ac_pressure_kpa="open")
    car.wait(4)
    assert car.changes("radiator_relay") == [(at(3.2, 0.1), 1)]


def test_a_hang_while_loading_gets_no_second_try():
    car = running(GM, coolant_c=112)
    break_firmware(car, hang=True)
    restart(car, 6)
    assert (car.outputs, car.reasons) == (HIGH, ["minimal mode"])


@pytest.mark.parametrize(("after_s", "reason"), [(0.8, "minimal mode"), (1.2, "no demand")])
def test_nor_does_a_hang_in_the_first_second(after_s, reason):
    car = FakeBoard(RELAY)
    car.wait(after_s)
    restart(car, 4, "hang")
    assert car.reasons == [reason]


@pytest.mark.parametrize(("ran_s", "reason"), [(2, "minimal mode"), (3, "coolant sensor failed")])
def test_crashes_that_let_the_fans_only_twitch_count_as_early(ran_s, reason):
    car = FakeBoard(RELAY, coolant_c="open")
    car.wait(0.3)
    for _ in range(3):
        car.wait(1.6 + ran_s)
        car.event("crash")
    car.wait(3)
    assert car.reasons == [reason]


def test_only_a_write_touches_the_flash_once_control_is_in_force():
    car = running(LR, coolant_c=80)
    ask(car, "hello")
    reads, read = [], car.source.flash.open
    car.source._builtins["open"] = lambda path, mode: (reads.append(mode), read(path, mode))[1]
    car.wait(5, coolant_c="open")
    assert "P0118" in ask(car, "faults", 1)
    ask(car, "hello")
    assert reads == ["wb"]


def test_a_demand_that_keeps_dropping_does_not_wait_for_idle_up_for_ever():
    wiring = ("outputs.idle_up.pin=21", "inputs.bonnet_open.pin=9", "idle_up.lead=1s")
    car = running(RELAY, *wiring, bonnet_open=1)
    for _ in range(8):
        car.wait(0.7, ignition=1, coolant_c=112)
        car.wait(0.3, ignition=0)
    assert car.changes("fan_relay")[0] == (at(20.5, 0.6), 1)


@pytest.mark.parametrize(("coolant_c", "run_s"), [(120, 5), (112, 0.4)])
def test_fans_that_drag_the_voltage_down_still_cool_an_overheat_with_no_ignition(coolant_c, run_s):
    car = FakeBoard(RELAY, ignition=0, coolant_c=coolant_c, battery_v=13.8)
    while car.outputs == [0] and car.now_ms < 12_000:
        car.wait(0.1)
    car.wait(6, battery_v=12.85)
    (on_s, _), (off_s, _) = car.changes("fan_relay")
    assert off_s - on_s == at(run_s, 0.15)


@pytest.mark.parametrize(("cooled_s", "wait_s"), [(1.5, 8.9), (4, 9.4)])
def test_a_wire_that_breaks_as_an_overheat_begins_is_doubted_sooner(cooled_s, wait_s):
    car = running(RELAY, battery_v=14)
    car.wait(cooled_s, coolant_c=120)
    car.wait(12, ignition=0)
    _, (off_s, _), (on_s, _) = car.changes("fan_relay")
    assert on_s - off_s == at(wait_s, 0.11)


@pytest.mark.parametrize("event", ["reset", "power_cycle"])
def test_a_restart_does_not_begin_the_wait_for_a_broken_wire_again_in_an_overheat(event):
    car = running(RELAY, battery_v=14, coolant_c=120)
    car.wait(6, ignition=0)
    restart(car, 2, event)
    assert car.changes("fan_relay")[-1] == (at(22.05, 0.15), 1)


def test_a_jammed_fans_rest_counts_against_the_patience_with_cranking_pulses():
    car = running(RELAY, "inputs.fan_current_a.pin=28", coolant_c=120, fan_current_a=15)
    car.wait(3, fan_current_a=45)
    car.wait(2, fan_current_a=0)
    for _ in range(4):
        car.wait(0.1, cranking=1)
        car.wait(1.8, cranking=0)
    (off_s, _), (on_s, _) = car.changes("fan_relay", 15)[:2]
    assert on_s - off_s == at(6, 0.2)


@pytest.mark.parametrize(("off_s", "cools"), [(0.3, True), (1.9, True), (2.3, False)])
def test_a_loose_key_does_not_give_a_dead_ecu_new_time_to_wake(off_s, cools):
    car = running(RELAY, *SPI_PINS, *CAN_COOLANT, "can.timeout=2s", ignition=0, coolant_c="open")
    for _ in range(6):
        car.wait(0.7, ignition=1)
        car.wait(off_s, ignition=0)
    assert bool(car.changes("fan_relay")) == cools


def test_an_ecu_that_woke_last_time_gets_its_time_at_every_quick_key_on():
    car = running(RELAY, *SPI_PINS, *CAN_COOLANT, ignition=0, coolant_c="open")
    for _ in range(4):
        car.wait(0.6, ignition=1)
        car.wait(0.6, coolant_c=80)
        car.wait(1.5, ignition=0, coolant_c="open")
    assert car.changes("fan_relay") == []


def test_a_first_start_is_believed_however_long_a_stalled_fan_has_rested():
    stalled = ("inputs.fan_rpm.pin=9", "fan_check.short_rest=8s")
    car = FakeBoard(RELAY, *stalled, coolant_c=118, fan_rpm=0)
    car.wait(37)
    car.wait(5, cranking=1)
    assert (car.changes("fan_relay", 31), "P0615" in car.faults) == ([], False)
