"""A damaged configuration, and a crash that repeats."""

from itertools import pairwise

import pytest

from host_tests.support import (
    CHIP_BOARDS,
    FULL,
    GM,
    HONDA,
    LR,
    MODULE,
    OFF,
    PRESETS,
    VEHICLES,
    ask,
    at,
    break_firmware,
    broken,
    running,
    stored,
)
from radfan import record
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.fake_board import FakeBoard
from radfan_tools.fake.chip import InjectedCrash

DAMAGE = [
    lambda content: content[:-9],
    lambda content: content.replace(b"1000", b"1200"),
    lambda content: content.replace(b"config 1", b"config 2"),
    lambda content: b"",
    lambda content: record.pack(record.CONFIG_KIND, {"preset": "compiled by release 0.1"}),
]


def spoil(car, damage):
    name = "radfan_a/radfan.cfg"
    car.flash.files[name] = damage(car.flash.files[name])


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("damage", DAMAGE)
def test_with_no_good_configuration_the_pins_stay_undriven_and_it_says_so(board, damage):
    car = FakeBoard(LR, board, coolant_c=105)
    spoil(car, damage)
    led = set()
    for _ in range(60):
        car.wait(0.1)
        led.add(car.chip.pads[25].driven_high_ppm())
    driven = {gpio for gpio, pad in car.chip.pads.items() if pad.mode != "off"}
    assert (driven, len(led)) == (({25}, 2) if board == "board=pico" else (set(), 1))
    assert (car.reasons, list(stored(car)["faults"])) == (["no valid configuration"], ["P0601"])
    assert car.chip.reset_us == 0


@pytest.mark.parametrize("damage", DAMAGE)
def test_it_falls_back_to_the_last_good_configuration(damage):
    car = running(LR, coolant_c=105)
    spoil(car, damage)
    for _ in range(2):
        car.event("power_cycle")
        car.wait(15)
        assert (car.outputs, car.reasons, car.faults) == ([1], ["coolant hot"], ["P0601"])


@pytest.mark.parametrize("board", CHIP_BOARDS[:2])
@pytest.mark.parametrize("hang", [False, True])
@pytest.mark.parametrize("preset", VEHICLES)
def test_minimal_mode_cools_with_the_ignition_and_keeps_the_circuits_rules(preset, hang, board):
    car = broken(preset, board, hang=hang)
    assert (car.outputs, car.reasons, car.faults) == (FULL[preset], ["minimal mode"], ["P0606"])
    for switch in ({"cranking": 1}, {"ignition": 0}):
        car.wait(0.05, **switch)
        assert car.outputs == OFF[preset]
        car.wait(4.2, cranking=0, ignition=1)
        assert car.outputs == FULL[preset]
    assert car.chip.reset_us < 6e6
    assert "P0606" in stored(car)["faults"]
    assert preset != GM or five_relay_breach(car.history, car.now_ms) is None


def test_minimal_mode_ignores_stuck_cranking_and_minds_the_honda_condenser():
    car = broken(HONDA, cranking=1, engine_running=0)
    assert car.outputs == [0, 0]
    car.wait(20)
    assert car.outputs == [1, 0]


def test_minimal_mode_lights_the_lamp_and_holds_power_only_with_the_ignition():
    car = broken(LR, "outputs.warning_lamp.pin=20", "outputs.power_hold.pin=21")
    assert car.outputs == [1, 1, 1]
    car.wait(5, ignition=0)
    assert not car.powered


def test_a_module_in_minimal_mode_runs_at_half_speed_within_its_thermal_stops():
    car = broken(MODULE)
    speeds = []
    for celsius in (134, 136, 125, 119):
        car.wait(1.1, logic_temp_c=celsius)
        speeds.append(car["motor_pct"])
    assert speeds == [500, 0, 0, 500]


def test_a_failure_before_the_watchdog_is_armed_is_tried_again():
    car = FakeBoard(LR, coolant_c=105)
    errors = [InjectedCrash()]

    def fail_once(module):
        if errors and module.__name__ == "radfan.runtime.health":
            raise errors.pop()

    car.source.on_load = fail_once
    car.wait(2)
    assert (errors, car.outputs) == ([], [1])


@pytest.mark.parametrize("preset", PRESETS)
def test_the_next_drive_tries_the_full_firmware_again(preset):
    car = broken(preset)
    car.source.on_load = lambda module: None
    car.wait(11, ignition=0)
    car.wait(3, ignition=1)
    assert set(car.reasons) == {"no demand"}


@pytest.mark.parametrize(("gap_s", "reason"), [(5, "minimal mode"), (70, "no demand")])
def test_crashes_that_come_later_end_in_minimal_mode_only_if_they_are_frequent(gap_s, reason):
    car = running(LR)
    for _ in range(8):
        car.event("crash")
        car.wait(gap_s)
    assert car.reasons == [reason]


def test_only_a_board_with_no_configuration_blinks_and_its_console_is_there_at_once():
    assert broken(LR).chip.pads[25].mode == "off"
    car, levels = FakeBoard(LR), []
    spoil(car, DAMAGE[0])
    car.wait(0.8)
    assert ask(car, "status", 0.3)["mode"] == "no valid configuration"
    for _ in range(128):
        car.wait(0.02)
        levels.append(car.chip.pads[25].latch)
    assert sum(before != after for before, after in pairwise(levels)) == at(20, 1)


def test_minimal_mode_starts_the_fans_before_it_loads_the_console():
    car = FakeBoard(LR, ignition=0)
    break_firmware(car)
    car.wait(2)
    assert (ask(car, "status", 1), car.reasons) == (" ", ["minimal mode"])
    car.wait(2)
    assert b"minimal mode" in car.chip.usb.received_by_host


def test_minimal_mode_tries_only_once_to_store_its_fault():
    car, tries = FakeBoard(LR), []
    break_firmware(car)
    car.flash.full, car.flash.before_change = True, lambda: tries.append(1)
    car.wait(10)
    assert len(tries) == 1


def test_if_the_console_is_broken_too_ctrl_c_is_the_way_in():
    def sabotage(module):
        if module.__name__ == "radfan.console.loader":
            raise InjectedCrash

    car = FakeBoard(LR)
    car.source.on_load = sabotage
    car.wait(6)
    assert (car.outputs, car.chip.usb.interrupt_char) == ([1], 3)


@pytest.mark.parametrize(("ignition", "waits"), [(1, True), (0, False)])
def test_a_second_ctrl_c_waits_while_minimal_mode_cools(ignition, waits):
    car = broken(LR, ignition=ignition)
    car.chip.usb.send(b"\x03")
    car.wait(7)
    car.chip.usb.send(b"\x03")
    car.wait(1)
    assert (car.controller() is not None) == waits


def test_minimal_mode_goes_on_if_the_fault_memory_is_what_is_broken():
    def sabotage(module):
        if module.__name__ == "radfan.storage.fault_log":
            raise InjectedCrash

    car = FakeBoard(LR)
    car.source.on_load = sabotage
    car.wait(8)
    assert (car.outputs, stored(car), car.chip.reset_us < 1e6) == ([1], None, True)


def test_minimal_mode_forgets_a_ctrl_c_after_a_minute():
    car = broken(LR)
    car.chip.usb.send(b"\x03")
    car.wait(62)
    assert car.controller().health.interrupted
    car.wait(2)
    assert not car.controller().health.interrupted


def test_a_configuration_that_is_damaged_after_boot_does_not_become_the_last_good_one():
    car = FakeBoard(LR)
    car.wait(1)
    spoil(car, DAMAGE[0])
    car.wait(5)
    assert "radfan_a/radfan.good" not in car.flash.files


def test_the_bare_wires_can_take_over_in_the_middle_of_cranking():
    def sabotage(module):
        if module.__name__ == "radfan.supervisor.judge":
            raise InjectedCrash

    car = FakeBoard(LR, cranking=1)
    car.source.on_load = sabotage
    car.wait(5)
    assert (car.outputs, car.reasons) == ([0], ["minimal mode"])
    car.wait(1, cranking=0)
    assert car.outputs == [1]
