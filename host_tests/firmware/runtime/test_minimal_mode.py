"""The same controller with less loaded, for a board that keeps failing."""

import pytest

from host_tests.support import (
    AFTER_RUN,
    CAN_COOLANT,
    CHIP_BOARDS,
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
    ONE_PWM,
    PERMIT,
    PRESETS,
    RELAY,
    SPI_PINS,
    VEHICLES,
    ask,
    at,
    break_firmware,
    broken,
    mend_firmware,
    most_uncooled_s,
    pulse,
    restart,
    running,
    started,
    stored,
)
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.fake_board import FakeBoard
from radfan_tools.fake.chip import InjectedCrash

each_chip = pytest.mark.parametrize("board", CHIP_BOARDS[:2])


def breaks_down(car, seconds=4):
    break_firmware(car)
    restart(car, seconds)
    assert car.reasons == ["minimal mode"]
    return car


class TestGettingThere:
    @each_chip
    @pytest.mark.parametrize("hang", [False, True])
    @pytest.mark.parametrize("preset", VEHICLES)
    def test_a_boot_that_always_fails_leaves_under_ten_seconds_uncooled(self, preset, hang, board):
        car = FakeBoard(preset, board, coolant_c=120)
        car.wait(4)
        break_firmware(car, hang)
        restart(car, 14, "hang" if hang else "crash")
        assert (car.outputs, car.reasons) == (FULL[preset], ["minimal mode"])
        assert most_uncooled_s(car, 4) < 10
        assert preset != GM or five_relay_breach(car.pin_log, car.now_ms, transit_ms=4000) is None

    @each_chip
    @pytest.mark.parametrize("event", ["hang", "crash"])
    @pytest.mark.parametrize("up_s", [0.05, 0.5, 1.5, 3])
    @pytest.mark.parametrize("cranking", [0, 1])
    def test_and_so_does_firmware_that_fails_soon_after(self, cranking, up_s, event, board):
        car = running(RELAY, board, coolant_c="short")
        car.set(cranking=cranking)
        for _ in range(3):
            before = car.controller()
            if before.mode == "normal":
                car.event(event)
                while car.controller() in (before, None) and car.now_ms < 60_000:
                    car.wait(0.05)
                car.wait(up_s)
        car.wait(6)
        assert (car.outputs, car.reasons) == ([1], ["minimal mode"])
        assert most_uncooled_s(car, 15) < 10

    @pytest.mark.parametrize(
        ("gaps_s", "reason"),
        [
            ((5, 5), "no demand"),
            ((5, 5, 5), "minimal mode"),
            ((5, 60, 5), "minimal mode"),
            ((5, 61, 5), "no demand"),
            ((5, 61, 5, 5), "minimal mode"),
            ((5, 121, 5, 5), "no demand"),
            ((125, 5, 5), "no demand"),
            ((125, 5, 5, 5), "minimal mode"),
            ((5, 119, 5, 5), "minimal mode"),
        ],
    )
    def test_it_takes_three_failures_and_one_is_forgiven_each_minute(self, gaps_s, reason):
        car = running(RELAY, NO_RECORDER)
        for gap_s in gaps_s:
            restart(car, gap_s, "crash")
        assert car.reasons == [reason]

    @pytest.mark.parametrize(("held_s", "reason"), [(4.3, "overheat"), (4.4, "minimal mode")])
    def test_or_one_when_the_guard_has_no_time_for_another(self, held_s, reason):
        car = running(RELAY, coolant_c=120)
        car.wait(held_s, cranking=1)
        restart(car, 2, "crash")
        assert car.reasons == [reason]

    def test_resets_that_are_asked_for_do_not_count(self):
        car = running(RELAY, coolant_c=120)
        for _ in range(12):
            restart(car, 0.5)
        car.wait(2)
        assert (car.reasons, car.faults) == (["overheat"], ["P0217"])

    def test_a_failure_before_the_watchdog_is_armed_is_tried_again(self):
        car = FakeBoard(LR, coolant_c=105)
        errors = [InjectedCrash()]

        def fail_once(module):
            if errors and module.__name__ == "radfan.runtime.health":
                raise errors.pop()

        car.source.on_load = fail_once
        car.wait(2)
        assert (errors, car.outputs) == ([], [1])

    def test_a_slot_on_trial_is_rolled_back_instead(self):
        car = broken(RELAY)
        files = car.flash.files
        files |= {path.replace("_a/", "_b/"): files[path] for path in files if "_a/" in path}
        files["radfan.slot"] = b"radfan_a radfan_b"
        mend_firmware(car)
        restart(car, 3)
        assert (files["radfan.slot"], car.reasons, car.faults) == (b"radfan_b", ["no demand"], [])


class TestGettingBack:
    @pytest.mark.parametrize("preset", PRESETS)
    def test_the_next_drive_tries_the_full_firmware_again(self, preset):
        car = broken(preset)
        mend_firmware(car)
        car.wait(11, ignition=0)
        car.wait(3, ignition=1)
        assert (set(car.reasons), car.faults) == ({"no demand"}, [])

    @pytest.mark.parametrize(
        ("line", "reason"), [("hello", "minimal mode"), ("clear", "no demand")]
    )
    def test_clearing_the_faults_forgives_failures_and_a_key_cycle_does_not(self, line, reason):
        car = started(RELAY, NO_RECORDER)
        for _ in range(2):
            restart(car, 3, "crash")
        pulse(car, "ignition", 1, 1, level=0)
        restart(car, 3)
        assert car.faults == []
        ask(car, line)
        for _ in range(1 + (line == "clear")):
            restart(car, 3, "crash")
        assert car.reasons == [reason]

    def test_that_try_is_the_only_one(self):
        car = broken(RELAY)
        car.wait(11, ignition=0)
        car.wait(2, ignition=1)
        assert (car.reasons, car.changes("fan_relay")[-1]) == (["minimal mode"], (at(26.7, 0.2), 1))

    @pytest.mark.parametrize(("off_s", "reason"), [(9.9, "minimal mode"), (10, "no demand")])
    def test_a_stop_of_ten_seconds_is_a_new_drive(self, off_s, reason):
        car = broken(RELAY)
        mend_firmware(car)
        car.wait(off_s, ignition=0)
        car.wait(2, ignition=1)
        assert car.reasons == [reason]

    def test_neither_time_nor_a_reset_nor_a_short_stop_ends_it(self):
        car = broken(RELAY)
        mend_firmware(car)
        for _ in range(2):
            car.wait(6, ignition=0)
            car.wait(35, ignition=1)
        restart(car, 2)
        assert (car.reasons, car.faults) == (["minimal mode"], ["P0606"])


@pytest.mark.parametrize("preset", VEHICLES)
def test_it_cools_with_the_key_and_keeps_the_circuits_rules(preset):
    car = broken(preset)
    assert (car.outputs, car.reasons, car.faults) == (FULL[preset], ["minimal mode"], ["P0606"])
    for switch in ({"cranking": 1}, {"ignition": 0}):
        car.wait(0.05, **switch)
        assert car.outputs == OFF[preset]
        car.wait(4.2, cranking=0, ignition=1)
        assert car.outputs == FULL[preset]
    assert preset != GM or five_relay_breach(car.pin_log, car.now_ms) is None


def test_it_loads_nothing_optional():
    car = FakeBoard(LR, *SPI_PINS, *CAN_COOLANT, LAMP)
    loaded = " ".join(breaks_down(car).modules["sys"].modules)
    for word in ("can", "coolant", "recorder", "lamp", "after_run", "landrover", "plausibility"):
        assert word not in loaded


def test_its_guard_overrides_stuck_cranking_and_minds_hondas_condenser():
    car = broken(HONDA, cranking=1, engine_running=0)
    assert (car.outputs, car.faults) == ([1, 0], ["P0606", "P0615"])
    assert most_uncooled_s(car) < 5


@pytest.mark.parametrize(("battery_v", "runs"), [(11.52, 1), (11.48, 0), ("open", 1)])
def test_it_ends_on_a_flat_battery(battery_v, runs):
    assert broken(RELAY, "guess.battery_delay=5s", battery_v=battery_v).outputs == [runs]


def test_with_ignition_reading_off_it_needs_engine_running():
    assert broken(RELAY, ENGINE, ignition=0, battery_v=14).outputs == [0]
    car = broken(HONDA, LAMP, ignition=0, engine_running=1)
    assert (car.outputs, car.chip.reset_us < 1e6) == ([1, 0, 1], True)


def test_it_lights_the_lamp_and_holds_power_only_with_the_key():
    car = broken(LR, LAMP, HOLD, coolant_c=112, fuel_c=80)
    assert (car.outputs, car.changes("warning_lamp", 2)) == ([1, 1, 1], [])
    car.wait(0.05, ignition=0)
    assert car.outputs == [0, 0, 1]
    car.wait(70)
    assert not car.powered


def test_its_other_outputs():
    car = running(ONE_PWM, "outputs.fan_wake.pin=16", "outputs.idle_up.pin=17")
    assert breaks_down(car).outputs == [900, 1, 1]
    car.wait(0.1, ignition=0)
    assert car.outputs == [60, 0, 0]
    car = broken(RELAY, HOLD, PERMIT)
    assert car.outputs == [1, 1, 0]
    ask(car, "update begin")
    assert car.outputs == [0, 1, 0]


def test_it_forgets_an_after_run():
    car = running(RELAY, AFTER_RUN, coolant_c=112)
    car.wait(1, ignition=0)
    breaks_down(car).set(coolant_c=40)
    mend_firmware(car)
    ask(car, "update begin")
    restart(car, 2)
    assert (car.changes("fan_relay", 16.1), car.reasons) == ([], ["ignition off"])


def test_it_stores_its_fault_once():
    car = broken(RELAY)
    commits = car.flash.commits
    restart(car, 7)
    assert (stored(car)["faults"]["P0606"]["count"], car.flash.commits) == (1, commits)


def test_the_fans_come_before_the_console_which_takes_no_override():
    car = FakeBoard(RELAY)
    break_firmware(car)
    car.wait(1)
    assert (ask(car, "hello", 1.8), car.outputs) == (" ", [1])
    car.wait(0.8)
    assert b"minimal mode" in car.chip.usb.received_by_host
    assert ask(car, "force fan 0") == "error minimal mode"


@pytest.mark.parametrize(("power_c", "motor"), [(100, 1000), (140, 750), ("open", 500)])
def test_a_module_runs_at_full_speed_under_its_usual_ceilings(power_c, motor):
    assert broken(MODULE, power_temp_c=power_c)["motor_pct"] == at(motor, 10)


@pytest.mark.parametrize(
    ("name", "stop_c", "resume_c"), [("logic_temp_c", 135, 120), ("power_temp_c", 145, 135)]
)
class TestAModulesThermalStops:
    def test_act_as_usual(self, name, stop_c, resume_c):
        car, runs = broken(MODULE), []
        for celsius in (stop_c - 0.5, stop_c + 0.5, resume_c + 0.5, resume_c - 0.5):
            car.wait(0.5, **{name: celsius})
            runs.append(car["motor_pct"] > 0)
        assert runs == [True, False, False, True]

    @pytest.mark.parametrize(  # An ESP32 takes an open sensor for a cold one.
        ("board", "failure"), [(CHIP_BOARDS[0], "open"), *((b, "short") for b in CHIP_BOARDS[:2])]
    )
    def test_outlast_their_sensor_and_a_reset(self, name, stop_c, resume_c, failure, board):
        car = FakeBoard(MODULE, board, command_pct=50, **{name: stop_c + 5})
        car.wait(1)
        car.set(**{name: failure})
        restart(breaks_down(car), 3)
        assert car.changes("motor_pct") == []

    @pytest.mark.parametrize(("over_c", "motor"), [(5, 0), (-50, 500)])
    def test_stand_when_their_sensor_is_on_can(self, name, stop_c, resume_c, over_c, motor):
        moved = f"inputs.{name}=none", f'can_inputs.{name}={{id=9, start=0, length=8, unit="C"}}'
        car = FakeBoard(MODULE, *SPI_PINS, *moved, **{name: stop_c + over_c})
        assert any(f"can_inputs.{name}" in warning for warning in car.installation.warnings)
        car.wait(2)
        assert breaks_down(car)["motor_pct"] == motor


def test_the_fans_come_before_a_fault_memory_that_hangs():
    def sabotage(module):
        if module.__name__ == "radfan.storage.fault_log":
            module.FaultLog.__init__ = lambda self: car.chip.run_for(10_000_000)

    car = FakeBoard(RELAY, coolant_c=120)
    car.source.on_load = sabotage
    car.wait(30)
    starts_s = [time_s for time_s, on in car.changes("fan_relay") if on]
    assert starts_s[0] < 8
    assert len(starts_s) >= 4


def test_a_core_that_crashes_in_it_too_leaves_a_way_in_and_goes_on_trying():
    def sabotage(module):
        if module.__name__ == "radfan.supervisor.pacer":
            module.Pacer.update = lambda *arguments: 1 / 0

    car = FakeBoard(RELAY, coolant_c=120)
    car.source.on_load, car.allow_own_errors = sabotage, True
    car.wait(6)
    at_the_repl = []
    for _ in range(20):
        car.wait(0.5)
        at_the_repl.append(car.chip.usb.interrupt_char == 3 and car.outputs == [0])
    assert sum(at_the_repl) > 15
    mend_firmware(car)
    car.wait(4)
    assert (car.outputs, car.reasons) == ([1], ["minimal mode"])


def test_crashes_that_are_a_minute_apart_never_slow_its_restart():
    car = broken(RELAY)
    for _ in range(7):
        car.wait(62)
        restart(car, 1, "crash")
        assert (car.outputs, car.reasons) == ([1], ["minimal mode"])
