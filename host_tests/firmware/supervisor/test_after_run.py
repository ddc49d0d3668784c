import pytest

from host_tests.support import (
    AFTER_RUN,
    CHIP_BOARDS,
    GM,
    HONDA,
    LOW,
    LR,
    PWM,
    RELAY,
    at,
    restart,
    running,
    started,
)
from radfan_proof.fake_board import FakeBoard

HOT = {"coolant_c": 112, "fuel_c": 75}
COLD = {"coolant_c": 80, "fuel_c": 40}
SHORT = ("after_run.duration=20s", "after_run.window=30s")


def parked(*overrides, **inputs):
    """The key went off at 15 s, and it is now 16 s."""
    car = running(LR, *SHORT, *overrides, **inputs)
    car.wait(1, ignition=0)
    return car


def trigger(car):
    car.wait(0.05, after_run_trigger=1)
    car.set(after_run_trigger=0)


def test_lasts_ten_minutes_without_a_gap_however_fast_the_engine_cools():
    car = running(LR, **HOT)
    car.wait(5, ignition=0)
    car.wait(5, **COLD)
    assert car.reasons == ["after-run"]
    car.wait(600)
    assert car.changes("fan_relay", 1) == [(615.02, 0)]
    assert car.reasons == ["after-run over"]


@pytest.mark.parametrize(
    ("preset", "speed", "outputs"),
    [
        (GM, "low", [1, 0, 0]),
        (GM, "medium", [0, 1, 0]),
        (GM, "high", [1, 1, 1]),
        (PWM, "75 %", [700, 700]),
        (HONDA, None, [1, 0]),
    ],
)
def test_one_setting_turns_it_on_elsewhere(preset, speed, outputs):
    settings = [AFTER_RUN] + ([f"after_run.speed={speed}"] if speed else [])
    car = running(preset, *settings, coolant_c=112)
    car.wait(30, ignition=0)
    assert car.outputs == outputs


def test_fan_wake_keeps_the_modules_powered_until_the_end():
    car = running(PWM, AFTER_RUN, *SHORT, "outputs.fan_wake.pin=20", coolant_c=112)
    car.wait(30, ignition=0)
    assert car.changes("fan_wake") == [(at(0.1), 1), (at(35.02, 0.1), 0)]


@pytest.mark.parametrize(("heats_at_s", "outputs"), [(29.5, [1]), (30, [0])])
def test_heat_soak_counts_inside_its_window(heats_at_s, outputs):
    car = parked(**COLD)
    car.wait(heats_at_s - 1)
    car.wait(2, **HOT)
    assert car.outputs == outputs


def test_a_window_of_zero_checks_once():
    assert parked("after_run.window=0s", **HOT).outputs == [1]
    car = running(LR, "after_run.window=0s", **COLD)
    car.wait(0.1, **HOT)
    car.wait(5, ignition=0)
    assert car.outputs == [0]


def test_a_window_of_zero_waits_for_the_sensors_at_power_on():
    assert running(LR, "after_run.window=0s", ignition=0, **HOT).outputs == [1]


@pytest.mark.parametrize("switch", ["ignition", "cranking"])
def test_runs_once_until_ignition_or_cranking_begins_a_new_cycle(switch):
    car = parked(**HOT)
    car.wait(25)
    trigger(car)
    car.wait(5)
    assert car.outputs == [0]
    car.wait(1, **{switch: 1})
    car.wait(3, **{switch: 0})
    assert (car.outputs, car.reasons) == ([1], ["after-run"])


def test_ignition_ends_it_at_once_and_it_skips_the_rest():
    car = parked(**COLD)
    trigger(car)
    car.wait(1)
    car.wait(0.05, ignition=1)
    assert car.outputs == [0]
    trigger(car)
    car.wait(0.05, ignition=0)
    assert car.outputs == [1]


def test_the_trigger_works_after_the_window_and_is_not_extended():
    car = parked(**COLD)
    car.wait(44)
    trigger(car)
    car.wait(10)
    car.wait(30, after_run_trigger=1)
    assert car.changes("fan_relay") == [(60.02, 1), (at(80.07, 0.06), 0)]


@pytest.mark.parametrize(("key_off_after_s", "outputs"), [(2, [1]), (2.02, [0])])
def test_a_trigger_just_before_key_off_counts(key_off_after_s, outputs):
    car = running(LR)
    car.wait(0.1, after_run_trigger=1)
    car.wait(key_off_after_s, after_run_trigger=0)
    assert car.outputs == [0]
    car.wait(1, ignition=0)
    assert car.outputs == outputs


def test_it_can_replace_the_factory_timer_module():
    unwired = ("cranking", "coolant_c", "fuel_c", "battery_v", "ac", "blower")
    car = parked(*(f"inputs.{name}=none" for name in unwired))
    trigger(car)
    car.wait(30)
    assert car.changes("fan_relay") == [(16.02, 1), (at(36.07, 0.06), 0)]


def test_a_low_battery_ends_it_for_this_key_cycle():
    car = parked(**HOT)
    car.wait(4.5, battery_v=11)
    car.wait(1, battery_v=12.4)
    assert car.outputs == [1]
    car.wait(6, battery_v=11)
    assert car.changes("fan_relay", 1) == [(at(26.8, 0.11), 0)]
    car.event("reset")
    car.wait(5, battery_v=12.4)
    assert (car.outputs, car.faults, car.reasons) == ([0], ["P0562"], ["battery low"])
    car.wait(1, ignition=1, battery_v=11)
    assert car.faults == []
    car.wait(4, ignition=0)
    assert car.outputs == [1]


def test_it_does_not_start_on_a_battery_that_is_already_low():
    car = parked(battery_v=11, **COLD)
    car.wait(6)
    assert car.faults == []
    car.wait(2, **HOT)
    assert (car.changes("fan_relay"), car.faults) == ([], ["P0562"])


def test_a_broken_battery_wire_does_not_end_it():
    car = parked(**HOT)
    car.wait(10, battery_v="open")
    assert (car.outputs, car.faults) == ([1], ["P0560"])


@pytest.mark.parametrize(
    ("coolant_c", "fuel_c", "outputs"),
    [
        ("open", 75, [1]),
        ("open", 65, [0]),
        (112, "short", [1]),
        (105, "open", [0]),
        ("short", "open", [0]),
    ],
)
def test_a_sensor_that_failed_before_key_off_is_left_out(coolant_c, fuel_c, outputs):
    assert parked(coolant_c=coolant_c, fuel_c=fuel_c).outputs == outputs


def test_a_sensor_that_failed_on_the_last_drive_does_not_keep_an_older_verdict():
    car = parked(**COLD)
    car.wait(5, ignition=1, coolant_c=112, fuel_c="open")
    car.wait(3, ignition=0)  # So short a stop has made the key one that flickers.
    assert car.outputs == [1]


@pytest.mark.parametrize("broken", ["open", "short"])
@pytest.mark.parametrize("cool", ["coolant_c", "fuel_c"])
def test_a_sensor_that_fails_after_key_off_starts_nothing_even_after_a_reset(cool, broken):
    car = parked(**HOT | {cool: 60})
    car.wait(3, **{cool: broken})
    car.event("reset")
    car.wait(10)
    assert [change for change in car.changes("fan_relay", 15) if change[1]] == []


@pytest.mark.parametrize("hot", ["coolant_c", "fuel_c"])
def test_a_hot_verdict_survives_a_failure_and_a_reset(hot):
    car = parked(**COLD | {hot: HOT[hot]})
    car.wait(3, **{hot: "open"})
    car.event("reset")
    car.wait(3, **HOT | {hot: "open"})
    assert car.outputs == [1]


@pytest.mark.parametrize("board", CHIP_BOARDS)
@pytest.mark.parametrize("event", ["reset", "hang", "crash"])
def test_it_resumes_after_resets_and_ends_on_time(board, event):
    car = running(LR, board, "after_run.duration=60s", **HOT)
    car.wait(1, ignition=0)
    for each in (event, "reset", "reset", event, "reset"):  # A third failure is minimal mode.
        car.event(each)
        car.wait(7)
        assert car.outputs == [1]
    car.wait(35)
    assert car.changes("fan_relay")[-1] == (at(75, 0.6), 0)
    car.event("reset")
    car.wait(10)
    assert car.changes("fan_relay", 76) == []


def test_a_reset_does_not_reopen_the_window():
    car = parked(**COLD)
    car.wait(20)
    car.event("reset")
    car.wait(10)
    car.wait(5, **HOT)
    assert car.outputs == [0]


def power_on_starts_a_run(car):
    car.event("power_cycle")
    car.wait(2)
    return car.outputs == [1]


@pytest.mark.parametrize("board", CHIP_BOARDS)
def test_power_on_gives_two_runs_until_ignition_is_next_on(board):
    car = parked(board, **HOT)
    assert [power_on_starts_a_run(car) for _ in range(4)] == [True, True, False, False]
    assert car.reasons == ["after-run refused after power cuts"]
    car.wait(1, cranking=1)
    car.wait(3, cranking=0)
    assert car.outputs == [0]
    car.wait(1, ignition=1)
    car.wait(1, ignition=0)
    assert [power_on_starts_a_run(car) for _ in range(3)] == [True, True, False]


def test_a_power_on_that_starts_nothing_is_not_counted():
    car = parked(**COLD)
    assert [power_on_starts_a_run(car) for _ in range(3)] == [False] * 3
    car.set(**HOT)
    assert power_on_starts_a_run(car)


def test_a_power_on_run_is_counted_before_the_fan_starts():
    car = FakeBoard(LR, ignition=0, **HOT)
    relay_at_writes = []
    car.flash.before_change = lambda: relay_at_writes.append(car["fan_relay"])
    car.wait(2)
    assert (set(relay_at_writes), car.outputs) == ({0}, [1])


def test_a_full_filesystem_refuses_only_the_runs_that_it_cannot_count():
    car = running(LR, **HOT)
    car.flash.full = True
    car.event("reset")
    car.wait(2, ignition=0)
    assert car.outputs == [1]
    assert not power_on_starts_a_run(car)


def test_with_a_broken_ignition_wire_the_higher_of_coolant_and_after_run_wins():
    car = running(GM, AFTER_RUN, "after_run.speed=medium", "after_run.duration=50s", coolant_c=112)
    car.wait(15, ignition=0, battery_v=14)
    assert (car.outputs, car.faults) == ([1, 1, 1], ["P2534"])
    car.wait(12, coolant_c=100)
    assert (car.outputs, car.reasons) == ([0, 1, 0], ["coolant hot"])
    car.wait(5, coolant_c=80)
    assert (car.outputs, car.reasons, car.faults) == ([0, 1, 0], ["after-run"], [])
    car.wait(20)
    assert car.outputs == [0, 0, 0]


@pytest.mark.parametrize(("slow", "other"), [("coolant_c", "fuel_c"), ("fuel_c", "coolant_c")])
def test_at_power_on_it_waits_for_either_sensor(slow, other):
    car = FakeBoard(LR, ignition=0, **{slow: "open", other: HOT[other]})
    car.wait(0.9)
    car.wait(2, **{slow: COLD[slow]})
    assert car.changes("fan_relay") == []


def test_a_reset_does_not_pass_for_the_key():
    car = FakeBoard(RELAY, AFTER_RUN, "after_run.power_on_runs=0", ignition=0, coolant_c=80)
    car.wait(2)
    restart(car, 2)
    car.wait(2, coolant_c=112)
    assert car.reasons == ["after-run refused after power cuts"]


@pytest.mark.parametrize(("fuel_c", "coolant_c", "runs"), [(50, 112, 0), (80, 112, 1), (80, 80, 0)])
def test_a_failed_sensors_verdict_outlasts_a_reset(fuel_c, coolant_c, runs):
    car = running(LR, coolant_c=80, fuel_c=fuel_c)
    car.wait(2, ignition=0)
    car.wait(2, fuel_c="open")
    restart(car, 3)
    car.wait(2, coolant_c=coolant_c)
    assert car.outputs == [runs]


def test_a_reset_does_not_stretch_a_run_that_was_about_to_end():
    car = running(RELAY, AFTER_RUN, "after_run.duration=10s", coolant_c=112)
    car.wait(9.9, ignition=0)
    restart(car, 2)
    assert car.pin_log[-1] == (at(24_900), [0])


def test_after_run_skips_the_rest_time_while_the_ignition_wire_is_in_doubt():
    car = running(LR, "timing.rest=30s", "timing.minimum_run=0s", coolant_c=101, battery_v=14)
    car.wait(12, ignition=0, coolant_c=80)
    car.wait(0.2, after_run_trigger=1)
    assert (car.outputs, car.reasons) == ([1], ["after-run"])


def test_each_run_after_a_power_on_is_counted_in_flash_first():
    car = FakeBoard(RELAY, AFTER_RUN, "after_run.power_on_runs=3", ignition=0, coolant_c=112)
    runs = []
    for _ in range(4):
        car.wait(3)
        runs += car.outputs
        car.wait(0.2, cranking=1)
        car.set(cranking=0)
    assert runs == [1, 1, 1, 0]


def test_the_fan_modules_stay_awake_while_an_open_bonnet_holds_it_up():
    wiring = ("outputs.fan_wake.pin=20", "inputs.bonnet_open.pin=21")
    car = started(PWM, AFTER_RUN, *wiring, coolant_c=112, bonnet_open=1)
    car.wait(2, ignition=0)
    assert car.outputs == [60, 60, 1]


@pytest.mark.parametrize(
    ("in_the_drive", "parked", "runs"),
    [("open", "open", 1), (50, 50, 0), (50, "open", 0), (80, "open", 1)],
)
def test_a_fuel_wire_that_an_esp32_cannot_see_is_cut_counts_as_failed(in_the_drive, parked, runs):
    car = FakeBoard(LR, "board=esp32-devkit", coolant_c=90, fuel_c=50)
    car.wait(2)
    car.wait(2, fuel_c=in_the_drive)
    car.wait(2, ignition=0)
    car.wait(2, fuel_c=parked)
    car.wait(2, coolant_c=112)
    assert (car.outputs, car.faults) == ([runs], [])


def test_a_battery_that_the_fans_pull_below_charging_does_not_chatter_after_run():
    car = FakeBoard(GM, AFTER_RUN, "timing.dead_time=600 ms", coolant_c=112, battery_v=14.2)
    car.wait(15)
    car.set(ignition=0)
    for _ in range(200):
        car.wait(0.1, battery_v=13.3 if any(car.outputs) else 13.65)
    assert car.outputs == LOW
    assert [level for _, level in car.changes("mid", since_s=15)] == [0]
