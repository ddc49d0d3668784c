"""Current sensors and tachometers."""

import pytest

from host_tests.support import AFTER_RUN, GM, HIGH, HONDA, LR, PWM, RELAY, ExactBoard, at, running
from radfan_proof.fake_board import FakeBoard

S3 = "board=waveshare-esp32s3-relay-6ch"
CURRENT, CURRENT2 = "inputs.fan_current_a.pin=9", "inputs.fan2_current_a.pin=10"
TACH, TACH2 = "inputs.fan_rpm.pin=7", "inputs.fan2_rpm.pin=8"


def started(preset, *wiring, coolant_c=101, **inputs):
    """Just after the fans have been told to start."""
    car = FakeBoard(preset, S3, *wiring, coolant_c=coolant_c)
    car.wait(0.5)
    car.set(**inputs)
    return car


def test_inrush_is_not_a_jam():
    car = started(LR, CURRENT, fan_current_a=50)
    car.wait(2.5)
    car.wait(60, fan_current_a=15)
    assert (car.faults, len(car.changes("fan_relay"))) == ([], 1)


def test_each_gm_relay_is_allowed_its_own_inrush():
    car = started(GM, CURRENT, coolant_c=97, fan_current_a=8)
    car.wait(15)
    car.wait(5, coolant_c=110, fan_current_a=50)
    car.wait(10, fan_current_a=30)
    assert (car.faults, car.outputs) == ([], HIGH)


@pytest.mark.parametrize(("coolant_c", "rest_s"), [(101, 30), (116, 5)])
def test_a_jam_is_retried_at_spaced_times_until_it_clears(coolant_c, rest_s):
    car = started(LR, CURRENT, coolant_c=coolant_c, fan_current_a=45)
    car.wait(4)
    assert ("P0484" in car.faults, car.reasons) == (True, ["fan not turning: waiting to retry"])
    car.wait(2, fan_current_a=0)
    car.wait(rest_s - 2.5)
    car.wait(2, fan_current_a=45)
    car.wait(10, fan_current_a=15)
    times = [time_s for time_s, _ in car.changes("fan_relay")]
    assert times == [at(0.3, 0.1), at(3.9, 0.2), at(3.9 + rest_s, 0.3)]
    assert "P0484" not in car.faults


@pytest.mark.parametrize("wiring", [CURRENT, TACH])
def test_a_fan_that_seems_still_is_left_mostly_on_since_the_sensor_may_be_wrong(wiring):
    car = started(LR, wiring)
    car.wait(3)
    assert car.faults == []
    car.wait(72)
    assert car.faults == ["P0483"]
    first_s, *later_s = (time_s for time_s, _ in car.changes("fan_relay"))
    assert [time_s - first_s for time_s in later_s] == at([30.1, 35.1, 65.2, 70.2], 0.1)


def test_the_other_fan_runs_at_full_meanwhile():
    car = started(PWM, TACH, TACH2, coolant_c=99, fan2_rpm=1500)
    car.wait(10)
    assert (car.outputs, car.faults) == ([900, 900], ["P0483"])
    assert car.reasons == ["fan not turning: trying at full", "other fan failed"]
    car.wait(4, fan_rpm=1500)
    assert (car.outputs, car.faults) == ([at(600, 5)] * 2, [])


def test_the_other_fan_covers_in_an_after_run_too():
    hot = "after_run.enabled=true", "after_run.speed=50%"
    car = started(PWM, TACH, TACH2, *hot, coolant_c=112, fan2_rpm=1500)
    car.wait(10, ignition=0, battery_v=12.6)
    assert (car.outputs[1], car.reasons[1]) == (900, "other fan failed")


def test_no_fan_starts_to_cover_while_the_key_is_in_doubt():
    car = started("two-fans", CURRENT, coolant_c=97, fan_current_a=15, battery_v=14.2)
    car.wait(15)
    car.wait(9, ignition=0, fan_current_a=45)
    assert ("P0484" in car.faults, car.changes("second_relay")) == (True, [])
    car.wait(3)
    assert (car.outputs, car.reasons[1]) == ([0, 1], "other fan failed")


def test_a_fan_that_already_covers_goes_on_while_the_key_is_in_doubt():
    car = started(PWM, TACH, TACH2, coolant_c=99, fan2_rpm=1500, battery_v=14.2)
    car.wait(10)
    car.wait(5, ignition=0)
    assert (car.outputs[1], car.reasons[1]) == (900, "other fan failed")


def test_honda_covers_with_the_condenser_fan_only_where_its_circuit_allows():
    car = started(HONDA, CURRENT, fan_current_a=45, engine_running=0)
    car.wait(6)
    assert car.outputs == [0, 0]
    car.wait(1, engine_running=1)
    assert car.outputs == [0, 1]


def test_gm_leaves_series_so_that_the_good_fan_runs_and_never_rests_it():
    car = started(GM, CURRENT, CURRENT2, coolant_c=97, fan_current_a=0, fan2_current_a=18)
    car.wait(100)
    assert (car.outputs, car.faults, len(car.changes("high"))) == (HIGH, ["P0483"], 1)


def test_a_slow_pwm_fan_is_not_judged_by_its_small_current():
    car = started(PWM, CURRENT, coolant_c=93, fan_current_a=0.4)
    car.wait(20)
    assert car.faults == []


def test_a_fan_that_ram_air_unloads_is_not_a_fault():
    car = started(LR, CURRENT, TACH, fan_current_a=0, fan_rpm=2400)
    car.wait(40)
    assert (car.faults, car.reading("fan_rpm")) == ([], at(2400, 60))


def test_current_with_the_relay_open_is_a_welded_relay():
    car = running(LR, S3, CURRENT, fan_current_a=15)
    assert (car.faults, car.outputs) == (["P0495"], [0])
    car.wait(2.5, fan_current_a=0)
    assert car.faults == []


def test_speed_with_the_relay_open_is_windmilling_unless_the_car_is_parked():
    car = FakeBoard(LR, S3, TACH, fan_rpm=1500)
    car.wait(60)
    car.wait(30, ignition=0)
    assert car.faults == []
    car.wait(3)
    assert car.faults == ["P0495"]


@pytest.mark.parametrize(
    ("preset", "wiring", "said", "unsaid"),
    [
        (RELAY, [CURRENT], "over 35 A is jammed", "Only one fan"),
        (GM, [TACH], "The other needs fan2_current_a or fan2_rpm", "is jammed"),
        (PWM, [CURRENT2], "The other needs fan_current_a or fan_rpm", "tachometer alone"),
        (LR, [CURRENT, CURRENT2], "left on while the other turns", "left to cool"),
        (PWM, [CURRENT, TACH2], "tachometer alone cannot tell a jam", "Only one fan"),
    ],
)
def test_check_says_what_is_watched(radfan, preset, wiring, said, unsaid):
    text = " ".join(radfan("check", preset, *(f"--set={one}" for one in (S3, *wiring))).out.split())
    assert (said in text, unsaid in text) == (True, False)


def test_a_failed_current_sensor_drops_out():
    car = started(LR, CURRENT, fan_current_a="open")
    car.wait(60)
    assert (car.faults, len(car.changes("fan_relay"))) == (["P0485"], 1)


@pytest.mark.parametrize(
    ("coolant_c", "amps", "faults"),
    [
        (101, 35, []),
        (101, 35.1, ["P0484"]),
        (101, 1, []),
        (101, 0.9, ["P0483"]),
        (80, 0.9, []),
        (80, 1, ["P0495"]),
    ],
)
def test_the_thresholds_of_current(coolant_c, amps, faults):
    car = ExactBoard(RELAY, "inputs.fan_current_a.pin=28", coolant_c=coolant_c)
    car.hold(4.5, fan_current_a=amps)
    assert car.faults == faults


@pytest.mark.parametrize(
    ("settings", "amps", "faults"),
    [([], 45, []), ([], 45.1, ["P0484"]), (["fan_check.jammed_above=35A"], 35.1, ["P0484"])],
)
def test_a_large_fan_raises_the_limit_for_a_jam_unless_that_is_set(settings, amps, faults):
    wiring = "inputs.fan_current_a.pin=28", "wiring.fan_current=30A"
    car = ExactBoard(RELAY, *wiring, *settings, coolant_c=101)
    car.hold(4.5, fan_current_a=amps)
    assert car.faults == faults


def test_a_sensor_that_is_too_small_to_see_a_large_fan_jam_is_refused(radfan):
    large = "check", RELAY, "--set=wiring.fan_current=40A"
    assert "Warning" not in radfan(*large).err
    sensed = *large, "--set=inputs.fan_current_a.pin=28"
    assert "Fit a larger sensor" in radfan(*sensed).err
    points = '--set=inputs.fan_current_a.points=[["2.5 V", "0 A"], ["4.5 V", "100 A"]]'
    assert "over 60 A is jammed" in " ".join(radfan(*sensed, points).out.split())


@pytest.mark.parametrize(
    ("ignition", "rpm", "faults"),
    [(1, 240, []), (1, 180, ["P0483"]), (0, 180, []), (0, 240, ["P0495"])],
)
def test_the_threshold_of_speed(ignition, rpm, faults):
    settings = ("fan_check.turning_above=240rpm", "fan_check.spin_down=5s")
    car = FakeBoard(RELAY, TACH, *settings, coolant_c=101, ignition=ignition, fan_rpm=rpm)
    car.wait(7)
    assert car.faults == faults


@pytest.mark.parametrize(
    ("key", "inputs"),
    [
        ("spin_up", {"coolant_c": 101}),
        ("spin_up", {"fan_rpm": 900, "ignition": 0, "spin_down": 5000}),
        ("spin_down", {"fan_rpm": 900, "ignition": 0}),
        ("confirm", {"coolant_c": 101}),
    ],
)
def test_a_wait_is_over_when_its_time_is_reached(key, inputs):
    def fault_ms(value_ms):
        given = {name: value for name, value in inputs.items() if name != "spin_down"}
        settings = [f"fan_check.spin_down={inputs.get('spin_down', 30_000)}ms"]
        car = FakeBoard(RELAY, TACH, *settings, f"fan_check.{key}={value_ms}ms", **given)
        while not car.faults and car.now_ms < 12_000:
            car.wait(0.1)
        return car.now_ms

    below, on, above = (fault_ms(ms) for ms in (5999, 6000, 6001))
    assert below == on == above - 100


def test_a_fault_that_does_not_last_is_not_confirmed():
    car = running(RELAY, "inputs.fan_current_a.pin=28", coolant_c=104, fan_current_a=15)
    car.wait(1, fan_current_a=45)
    car.wait(0.5, fan_current_a=15)
    assert (car.faults, len(car.changes("fan_relay"))) == ([], 1)


def test_a_fan_that_coasts_after_an_after_run_is_not_taken_to_be_running_on():
    wiring = (
        "inputs.fan_rpm.pin=9",
        AFTER_RUN,
        "after_run.duration=15s",
        "fan_check.spin_down=10s",
    )
    car = running(RELAY, *wiring, coolant_c=112, fan_rpm=2000)
    car.wait(23, ignition=0)
    assert (car.outputs, car.faults) == ([0], [])
    car.wait(5)
    assert car.faults == ["P0495"]


def test_a_fan_that_is_at_full_anyway_keeps_its_own_reason():
    car = started(LR, TACH)
    car.wait(4)
    assert (car.faults, car.reasons) == (["P0483"], ["coolant hot"])


def test_a_jam_that_clears_once_the_guard_has_cut_its_rest_short_is_not_rested_again():
    car = started(LR, CURRENT, coolant_c=116, fan_current_a=45)
    car.wait(8)
    car.wait(1.3, fan_current_a=15)
    assert (car.outputs, car.controller().fans[0].resting_from_jam) == ([1], False)
