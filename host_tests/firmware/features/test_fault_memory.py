"""Fault memory."""

import pytest

from host_tests.support import GM, LR, NO_RECORDER, RELAY, at, running, stored
from radfan_proof.fake_board import FakeBoard
from radfan_tools.fake.chip import POWER_ON, Reset


def break_and_mend(car):
    car.wait(2, coolant_c="open")
    car.wait(6, coolant_c=80)


def test_a_fault_is_stored_with_its_first_readings_and_counted_across_power_cuts():
    car = running(LR, coolant_c=80, fuel_c=45, ac=1)
    break_and_mend(car)
    car.event("power_cycle")
    car.wait(1, fuel_c=60, ac=0)
    break_and_mend(car)
    break_and_mend(car)
    car.wait(60)
    entry = stored(car)["faults"]["P0118"]
    readings = entry["readings"]
    assert (entry["count"], readings["fuel_dc"], readings["ac"]) == (3, at(450, 1), 1)
    assert readings["coolant_dc"] is None


def test_a_crash_counts_once_however_many_resets_follow():
    car = running(LR)
    for event in ("crash", "reset", "reset", "hang", "reset"):
        car.event(event)
        car.wait(70)
    assert stored(car)["faults"]["P0606"]["count"] == 2


def test_totals_are_saved_at_key_off_and_add_up_over_drives():
    car = FakeBoard(GM)
    for coolant_c in (110, 97):
        car.wait(100, ignition=1, coolant_c=coolant_c)
        car.wait(5, ignition=0)
        car.event("power_cycle")
    log = stored(car)
    assert (log["peak_coolant_dc"], log["fan_s"]["fans"]) == (at(1100, 1), at(198, 1))
    assert log["relay_cycles"] == {"low": 2, "mid": 1, "high": 1}


def test_totals_are_saved_every_ten_minutes_for_a_board_that_dies_with_the_key():
    car = FakeBoard(LR, coolant_c=105)
    car.wait(601)
    assert stored(car)["fan_s"] == {"fans": 599}


def test_a_parked_car_writes_nothing():
    car = running(LR, ignition=0)
    car.wait(660)  # The watch for heat soak is recorded.
    commits = car.flash.commits
    car.wait(1300)
    assert car.flash.commits == commits


@pytest.mark.parametrize("full", [False, True])
def test_a_fault_that_keeps_coming_back_is_tried_once_a_minute(full):
    car = running(LR, NO_RECORDER, coolant_c=80)
    writes = []
    car.flash.full = full
    car.flash.before_change = lambda: writes.append(car.now_ms)
    for _ in range(30):
        break_and_mend(car)
    assert len(set(writes)) == 4


def test_a_reset_loop_writes_nothing_after_the_first_time():
    car = running(LR, NO_RECORDER, coolant_c="open")
    commits = car.flash.commits
    for _ in range(20):
        car.event("power_cycle")
        car.wait(12)
    assert car.flash.commits == commits


@pytest.mark.parametrize("changes_before_the_cut", range(3))
def test_a_power_cut_in_a_write_loses_only_that_write(changes_before_the_cut):
    car = running(LR, coolant_c="open")
    changes = iter(range(99))

    def cut():
        if next(changes) == changes_before_the_cut:
            raise Reset(POWER_ON)

    car.flash.before_change = cut
    car.wait(3.5, fuel_c="open")
    assert list(stored(car)["faults"]) == ["P0118"]
    car.wait(10)
    assert set(stored(car)["faults"]) == {"P0118", "P0183"}


@pytest.mark.parametrize("content", [b"", b"radfan-log 1 00000000\n{}", bytes(range(256))])
def test_a_corrupt_store_starts_again(content):
    car = FakeBoard(LR, coolant_c=116)
    car.flash.files["radfan.log"] = content
    car.wait(5)
    assert (car.outputs, list(stored(car)["faults"])) == ([1], ["P0217"])


def test_a_full_store_does_not_stop_control_and_catches_up_later():
    car = FakeBoard(LR, coolant_c=116)
    car.flash.full = True
    car.wait(15)
    assert (car.outputs, car.faults, stored(car)) == ([1], ["P0217"], None)
    car.flash.full = False
    car.wait(60, ignition=0)
    assert list(stored(car)["faults"]) == ["P0217"]


def test_no_write_starts_inside_a_relay_sequence():
    car = running(GM, coolant_c=80)
    patterns = []

    def slow():
        patterns.append(car.outputs)
        car.chip.run_for(400_000)

    car.flash.before_change = slow
    car.wait(8, coolant_c=116)
    assert patterns == [[1, 1, 1]] * 3


def test_the_time_since_the_last_write_stops_short_of_overflow():
    memory = running(RELAY, "inputs.coolant_c=none", ignition=0).controller().fault_memory
    for _ in range(9):
        memory.sample(1 << 27)
    assert memory._since_write_ms < 1 << 29


def test_a_peak_or_a_run_alone_is_saved_once_the_key_is_off_and_the_fans_have_stopped():
    for inputs, total in (
        ({"coolant_c": 80}, "peak_coolant_dc"),
        ({"coolant_c": -5, "ac": 1}, "fan_s"),
    ):
        car = FakeBoard(RELAY, NO_RECORDER, "inputs.battery_v=none", **inputs)
        car.wait(61)
        assert stored(car) is None
        car.wait(0.5, ignition=0)
        assert stored(car)[total] in (800, {"fan": 60})
