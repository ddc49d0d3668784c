"""An optional part that raises is dropped with no reset. If the core raises, the board restarts."""

import pytest

from host_tests.support import (
    CAN_COOLANT,
    GM,
    HOLD,
    LAMP,
    LR,
    MODULE,
    ONE_PWM,
    PERMIT,
    PWM,
    RELAY,
    SPI_PINS,
    ask,
    at,
    on_can,
    stored,
)
from radfan_proof.every_state import on_an_ads1115
from radfan_proof.fake_board import FakeBoard
from radfan_tools.fake.chip import InjectedCrash

CURRENT = "inputs.fan_current_a.pin=28"
# A part, the call in which it raises, and a car that has it.
READ_THE_COOLANT = [
    ("inputs.coolant:CoolantSensor", "sample", (RELAY,)),
    ("inputs.adc:Adc", "read", (RELAY, "inputs.battery_v=none")),
    ("inputs.can.bus:CanBus", "poll", (RELAY, *SPI_PINS, *CAN_COOLANT)),
    ("inputs.can.bus:CanBus", "sample", (RELAY, *SPI_PINS, *CAN_COOLANT)),
    ("inputs.can.bus:CanBus", "use_spare_time", (RELAY, *SPI_PINS, *CAN_COOLANT)),
    ("inputs.converter:Converter", "poll", (RELAY, *on_an_ads1115())),
]
OTHERS = [
    ("inputs.tachometer:Tachometer", "read", (RELAY, "inputs.speed_kmh.pin=9")),
    ("features.lamp:Lamp", "sample", (RELAY, LAMP)),
    ("features.compressor:CompressorPermit", "sample", (GM, PERMIT)),
    ("features.fan_check:FanCheck", "sample", (RELAY, CURRENT)),
    ("features.feedback:Feedback", "sample", (PWM,)),
    ("features.plausibility:Plausibility", "sample", (RELAY,)),
    ("features.fault_memory:FaultMemory", "sample", (RELAY,)),
    ("features.fault_memory:FaultMemory", "chore", (RELAY,)),
    ("features.recorder.recorder:Recorder", "chore", (RELAY,)),
    ("console.line:LineConsole", "chore", (RELAY,)),
]
CORE = [
    ("inputs.switches:Switches", "poll", (RELAY,)),
    ("supervisor.judge:Judge", "update", (RELAY,)),
    ("supervisor.judge:Judge", "remember", (RELAY,)),
    ("strategies.staged:Staged", "update", (RELAY,)),
    ("outputs.relay:Relay", "drive", (RELAY,)),
    ("features.follower:Follower", "after_decision", (ONE_PWM, "outputs.fan_wake.pin=22")),
    ("features.follower:Follower", "after_decision", (RELAY, "outputs.idle_up.pin=21")),
    ("features.power_hold:PowerHold", "sample", (RELAY, HOLD)),
]


class Buggy(FakeBoard):
    """One method of one class raises, for as many calls as `raises` says."""

    def __init__(self, part, method, setup, error=InjectedCrash, raises=0, **inputs):
        super().__init__(*setup, **inputs)
        self.raises = raises
        module_name, class_name = part.split(":")

        def sabotage(module):
            if module.__name__ != f"radfan.{module_name}":
                return
            owner = getattr(module, class_name)
            sound = getattr(owner, method)

            def buggy(*arguments):
                if self.raises:
                    self.raises -= 1
                    raise error
                return sound(*arguments)

            setattr(owner, method, buggy)

        self.source.on_load = sabotage

    def raise_after(self, seconds, **inputs):
        self.wait(seconds, **inputs)
        self.raises = 99
        self.wait(0.2)
        return self


def dropped(part, method, setup, when):
    car = Buggy(part, "__init__" if when == "built" else method, setup, coolant_c=80)
    car.raises = 99 if when == "built" else 0
    car.chip.usb.send(b"\r" * 9)
    car.wait(0.5)
    car.chip.usb.send(b"\r")
    car.raise_after(2).wait(1)
    assert (car.faults, car.chip.reset_us, car.raises < 99) == (["P0606"], 0, when == "running")
    return car


@pytest.mark.parametrize("when", ["built", "running"])
class TestAnOptionalPart:
    @pytest.mark.parametrize(("part", "method", "setup"), READ_THE_COOLANT)
    def test_leaves_what_it_read_failed(self, part, method, setup, when):
        car = dropped(part, method, setup, when)
        car.wait(12)
        assert (car.outputs, car.reasons) == ([1], ["coolant sensor failed"])
        assert ask(car, "status")["readings"]["coolant_dc"] is None

    @pytest.mark.parametrize(("part", "method", "setup"), OTHERS)
    def test_leaves_control_as_it_was(self, part, method, setup, when):
        car = dropped(part, method, setup, when)
        assert car.reasons[0] == "no demand"
        car.wait(1, coolant_c=100)
        assert (car.reasons[0], car.chip.reset_us) == ("coolant hot", 0)


@pytest.mark.parametrize("held_s", [1, 4])
def test_a_button_that_is_dropped_leaves_no_test_run_and_no_shift(held_s):
    car = Buggy("features.button:Button", "after_decision", (RELAY, "inputs.button.pin=13"))
    car.wait(15, coolant_c=88)
    car.wait(held_s, button=1)
    car.wait(12, button=0, coolant_c=89)
    assert car.outputs == [1]
    assert (car.raise_after(1).outputs, car.faults) == ([0], ["P0606"])


def test_a_switch_on_a_bus_that_was_dropped_is_lost():
    car = Buggy("inputs.can.bus:CanBus", "poll", (RELAY, *on_can("ac")), ac=0).raise_after(3)
    assert (car.outputs, car.reasons) == ([1], ["A/C on"])
    assert "arriving" not in ask(car, "status")


def test_a_converter_that_cannot_be_built_leaves_the_other_sensors_at_work():
    setup = (RELAY, *on_an_ads1115()[:3])  # Only the coolant is on it.
    car = Buggy("inputs.converter:Converter", "__init__", setup, raises=1)
    car.wait(1)
    assert car.reading("battery_mv") == at(13_800, 20)


def test_one_sensor_takes_no_other_with_it():
    car = Buggy("inputs.command:Command", "read", (MODULE,), command_pct=30).raise_after(3)
    car.wait(2)
    assert (car["motor_pct"], car.reasons) == (1000, ["no valid command"])
    car.wait(0.5, logic_temp_c=140)
    assert car["motor_pct"] == 0


def test_a_sensors_own_fault_goes_with_it():
    car = Buggy("inputs.coolant:CoolantSensor", "sample", (RELAY,), coolant_c="open")
    assert (car.raise_after(3).faults, car.changes("fan_relay", 2)) == (["P0606"], [])


@pytest.mark.parametrize(
    ("part", "setup", "seconds"),
    [("lamp:Lamp", (RELAY, LAMP), 0.5), ("compressor:CompressorPermit", (GM, PERMIT), 6)],
)
def test_its_output_goes_to_its_safe_state(part, setup, seconds):
    car = Buggy(f"features.{part}", "sample", setup).raise_after(seconds)
    assert car.changes(car.columns[-1])[1:] == [(at(seconds, 0.11), 0)]


def test_a_fan_check_leaves_no_fan_resting():
    car = Buggy("features.fan_check:FanCheck", "sample", (RELAY, CURRENT), fan_current_a=45)
    car.raise_after(10, coolant_c=105)
    assert (car.changes("fan_relay", 5), car.reasons) == ([(at(10.1, 0.1), 1)], ["coolant hot"])
    car = Buggy("features.fan_check:FanCheck", "sample", (GM, "inputs.fan_rpm.pin=20"))
    assert car.raise_after(2, coolant_c=97).reasons == ["coolant hot"]


def test_the_fault_memory_does_not_keep_the_board_on():
    car = Buggy(
        "features.fault_memory:FaultMemory", "chore", (RELAY, HOLD, "recorder.enabled=false")
    )
    car.raise_after(2, coolant_c="open").wait(10, ignition=0)
    assert not car.powered


@pytest.mark.parametrize("method", ["__init__", "chore"])
def test_with_no_console_ctrl_c_is_the_way_in(method):
    car = Buggy("console.line:LineConsole", method, (RELAY,), raises=99)
    car.wait(1)
    assert car.chip.usb.interrupt_char == -1
    ask(car, "hello")
    assert car.chip.usb.interrupt_char == 3
    assert car.raises == 98  # It is tried only once.


def test_the_console_does_without_the_recorder_and_the_fault_memory():
    car = Buggy("features.recorder.recorder:Recorder", "chore", (LR,)).raise_after(1)
    assert ask(car, "history")["layout"] is None
    car = Buggy("features.fault_memory:FaultMemory", "sample", (LR,)).raise_after(
        5, coolant_c="open"
    )
    assert "P0118" in ask(car, "faults")
    assert (ask(car, "reset"), car.chip.reset_us > 0) == ({}, True)


def test_its_fault_is_stored_and_cannot_be_cleared_while_the_part_is_missing():
    car = Buggy("features.lamp:Lamp", "sample", (RELAY, LAMP)).raise_after(1)
    ask(car, "clear", 4)
    assert (car.faults, list(stored(car)["faults"])) == (["P0606"], ["P0606"])
    assert b"InjectedCrash" in car.flash.files["radfan.error"]


@pytest.mark.parametrize(("off_s", "whole"), [(9.8, False), (10.2, True)])
def test_the_next_drive_tries_it_again(off_s, whole):
    car = Buggy("inputs.coolant:CoolantSensor", "sample", (RELAY,)).raise_after(1)
    car.raises = 0
    car.wait(off_s, ignition=0)
    car.wait(2, ignition=1)
    assert (car.outputs, car.faults) == ([not whole], ["P0606"] * (not whole))


def test_no_room_for_a_part_drops_it_but_no_room_in_a_locked_pass_restarts_the_board():
    car = Buggy("features.lamp:Lamp", "__init__", (RELAY, LAMP), MemoryError, raises=1)
    car.allow_own_errors = True
    car.wait(1)
    assert (car.faults, car.chip.reset_us) == (["P0606"], 0)
    car = Buggy("features.lamp:Lamp", "sample", (RELAY, LAMP), MemoryError)
    car.allow_own_errors = True
    car.raise_after(1).wait(3)  # The heap is not locked again, so the second time is real.
    assert (car.chip.reset_us, car.raises, car.reasons) == (at(1.05e6, 6e4), 97, ["no demand"])


@pytest.mark.parametrize("method", ["__init__", "sample"])
def test_a_slot_on_trial_is_rolled_back_instead(method):
    car = Buggy("features.lamp:Lamp", method, (RELAY, LAMP), raises=1)
    files = car.flash.files
    files |= {path.replace("_a/", "_b/"): files[path] for path in files if "_a/" in path}
    files["radfan.slot"] = b"radfan_a radfan_b"
    car.wait(6)
    assert (files["radfan.slot"], ask(car, "hello")["radfan"]["slot"]) == (b"radfan_b", "radfan_b")


@pytest.mark.parametrize(("part", "method", "setup"), CORE)
def test_the_core_restarts_the_board_at_once(part, method, setup):
    car = Buggy(part, method, setup, coolant_c=100)
    car.wait(3)
    car.raises = 1
    car.wait(3)
    assert (car.chip.reset_us, car.faults) == (at(3.05e6, 6e4), ["P0606"])
    assert car.reasons == ["coolant hot"]


def fail(*arguments):
    raise InjectedCrash


def test_a_sensor_that_raises_in_a_service_pause_does_not_hide_key_on():
    car = FakeBoard(RELAY, ignition=0, coolant_c=104)
    car.wait(3)
    car.chip.usb.send(b"service begin\n")
    car.wait(3)
    assert car.controller() is None

    car.source.module("radfan.inputs.coolant").CoolantSensor.sample = fail
    car.wait(1)
    car.wait(3, ignition=1)
    assert car["fan_relay"] == 1


def test_a_sensor_that_cannot_be_built_does_not_end_a_service_pause():
    def spoil(module):
        if module.__name__ == "radfan.inputs.coolant":
            module.CoolantSensor.__init__ = fail

    car = FakeBoard(RELAY)
    car.source.on_load = spoil
    car.wait(4)
    ask(car, "service begin", 6)
    assert (car.controller(), car["fan_relay"]) == (None, 0)


def test_a_fault_memory_that_raises_does_not_block_an_update():
    car = FakeBoard(RELAY)
    car.wait(3)
    car.source.module("radfan.features.fault_memory").FaultMemory.save_faults = fail
    car.chip.usb.send(b"update begin\n")
    car.wait(2)
    assert car.controller() is None
