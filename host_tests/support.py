"""Names and helpers that many tests share."""

import json
from itertools import pairwise
from pathlib import Path

import pytest

from radfan.storage import record
from radfan_proof.fake_board import FakeBoard
from radfan_proof.faults.setups import READY_MADE, cooling_presets
from radfan_proof.search.explore import idle_board
from radfan_tools.config.boards import board_names
from radfan_tools.config.load import load
from radfan_tools.config.pack import config_files
from radfan_tools.fake.chip import InjectedCrash
from radfan_tools.presets import all_presets
from radfan_tools.schema.inputs import SIGNALS

ROOT = Path(__file__).parents[1]
LR, GM, PWM, MODULE, HONDA = "landrover-v8", "gm-five-relay", "jlr-pwm", "jlr-module", "honda-l4"
FACTORY = [LR, GM, PWM, MODULE, HONDA]
PRESETS, TESTER = list(cooling_presets()), "fan-tester"
VEHICLES = [name for name, preset in all_presets().items() if "coolant_c" in preset.inputs]
CHIP_BOARDS = ["board=pico", "board=esp32-devkit", "board=waveshare-esp32s3-relay-6ch"]
IRIV, WAVESHARE, AUTOMATION = READY_MADE
BARE_BOARDS = [name for name in board_names() if name not in READY_MADE]
AFTER_RUN = "after_run.enabled=true"
NO_RECORDER = "recorder.enabled=false"  # For a test that counts or times the other writes.

RELAY, TWO_FANS, TWO_SPEED = "single-relay", "two-fans", "two-speed"
SERIES, ONE_PWM, LR_TIMER = "series-parallel", "single-pwm", "landrover-timer"
FULL = {LR: [1], GM: [1, 1, 1], PWM: [900, 900], HONDA: [1, 1], MODULE: [1000, 0], LR_TIMER: [1]}
FULL |= {RELAY: [1], TWO_FANS: [1, 1], TWO_SPEED: [0, 1], SERIES: [1, 1], ONE_PWM: [900]}
OFF = {name: [60 if name.endswith("pwm") else 0] * len(full) for name, full in FULL.items()}
LOW, MEDIUM, HIGH = [1, 0, 0], [0, 1, 0], [1, 1, 1]


SPI_PINS = ("can.sck.pin=18", "can.mosi.pin=19", "can.miso.pin=16", "can.cs.pin=17")
CAN_COOLANT = (
    "inputs.coolant_c=none",
    'can_inputs.coolant_c={id=8, start=0, length=16, scale=0.1, offset=-60, unit="C"}',
)
SHARED = 'inputs.coolant_c={pin=26, sensor="gm", pullup="2.49k", ecu_supply="5 V"}'
ENGINE, LAMP = "inputs.engine_running.pin=9", "outputs.warning_lamp.pin=20"
HOLD, PERMIT = "outputs.power_hold.pin=21", "outputs.compressor_permit.pin=22"
OIL, PRESSURE = 'inputs.oil_c={pin=28, sensor="gm", pullup="470"}', "inputs.ac_pressure_kpa.pin=28"
UNPACED = ("timing.minimum_run=0s", "timing.rest=0s")


def on_can(switch):
    unwired = [f"inputs.{switch}=none"] if switch in ("ignition", "ac", "blower") else []
    return (*SPI_PINS, *unwired, f"can_inputs.{switch}={{id=9, start=0}}")


def started(preset, *overrides, **inputs):
    car = FakeBoard(preset, *overrides, **inputs)
    car.wait(3)
    return car


def running(preset, *overrides, **inputs):
    """A car that has had time to act on its inputs, and to get past its minimum run time."""
    car = FakeBoard(preset, *overrides, **inputs)
    car.wait(15)
    return car


def broken(preset, *settings, hang=False, **inputs):
    """A car whose firmware fails while it loads, at every boot."""
    car = FakeBoard(preset, *settings, **inputs)
    break_firmware(car, hang)
    car.wait(15)
    return car


def break_firmware(car, hang=False):
    """From the next boot on, only minimal mode can be built."""

    def sabotage(module):
        if module.__name__ == "radfan.runtime.assembly":
            sound = module.Controller

            def build(config, settings, mode, *others):
                if mode == "normal":
                    car.chip.run_for(10_000_000 * hang)
                    raise InjectedCrash
                return sound(config, settings, mode, *others)

            module.Controller = build

    car.source.on_load = sabotage


def mend_firmware(car):
    car.source.on_load = lambda module: None


def pulse(car, name, first_s, then_s, level=1):
    car.wait(first_s, **{name: level})
    car.wait(then_s, **{name: 1 - level})


def most_uncooled_s(car, since_s=0):
    """The longest that the pins ran no fan, in all. Only a run of 2 s starts the count again."""
    at_rest = OFF[car.installation.preset.name]
    since_ms, total_ms, run_ms, most_ms = 1000 * since_s, 0, 0, 0
    for (start_ms, outputs), (end_ms, _) in pairwise([*car.pin_log, (car.now_ms, None)]):
        lasted_ms = max(end_ms, since_ms) - max(start_ms, since_ms)
        # The wire of a PWM fan that is left steady, as in a reset, is no command to run.
        if any(off < level < 1000 for off, level in zip(at_rest, outputs, strict=False)):
            run_ms += lasted_ms
            total_ms = 0 if run_ms >= 2000 else total_ms
        else:
            run_ms, total_ms = 0, total_ms + lasted_ms
        most_ms = max(most_ms, total_ms)
    return most_ms / 1000


def firmware(place):
    """A name in the firmware, for a figure that a pass is too coarse to show at the pins."""
    module, name = place.split(":")
    return getattr(idle_board(RELAY).source.load(f"radfan.{module}"), name)


def calls(owner, name):
    """A list that gains an item at each later call."""
    seen, method = [], getattr(owner, name)
    setattr(owner, name, lambda *arguments: seen.append(arguments) or method(*arguments))
    return seen


def restart(car, seconds, event="reset"):
    car.event(event)
    car.wait(seconds)


def reconfigure(car, preset, *settings):
    """As `radfan set` does, but without the restart."""
    car.flash.files.update(config_files(load(preset, settings)))


def ask(car, line, seconds=0.6):
    usb = car.chip.usb
    usb.received_by_host.clear()
    usb.send(line.encode() + b"\r\n")
    car.wait(seconds)
    verdict, _, body = usb.received_by_host.decode().strip().partition(" ")
    return json.loads(body) if verdict == "ok" else f"{verdict} {body}"


def keep(car, seconds):
    for _ in range(seconds):
        ask(car, "keep", 1)


def between(table, index):
    whole = int(index)
    return table[whole] + (table[whole + 1] - table[whole]) * (index - whole)


class ExactBoard(FakeBoard):
    """Its ADC has no steps, so a reading can be put exactly on a threshold."""

    def __init__(self, *arguments, **inputs):
        super().__init__(*arguments, **inputs)
        machine = self.modules["machine"]
        raw_per_uv = self.raw_per_uv = self.installation.board.mcu.raw_per_mv(3300) / 1000

        class IdealAdc(machine.ADC):
            def read_u16(self):
                return min(round(self._pin_uv() * raw_per_uv), 65535)

        machine.ADC = IdealAdc

    def hold(self, seconds=15, **inputs):
        """Returns the outputs after these exact readings."""
        self.set(**inputs)
        for name, value in inputs.items():
            target = round(value * SIGNALS[name].per_unit)
            pad = self.chip.pads[self.installation.wired_inputs[name].pin]
            table = self.installation.channels[name].spec()["table"]
            ideal_raw = round(pad.wired_uv * self.raw_per_uv)
            raw = min(
                range(ideal_raw - 50, ideal_raw + 50),
                key=lambda raw: abs(between(table, raw / 256) - target),
            )
            pad.wired_uv = round(raw / self.raw_per_uv)
        self.wait(seconds)
        for name, value in inputs.items():
            signal = SIGNALS[name]
            assert self.reading(signal.reading) == round(value * signal.per_unit)
        return self.outputs


def stored(car):
    """The fault memory, as it is in flash."""
    return record.unpack("radfan-log 1", car.flash.files.get("radfan.log", b""))


def at(time_s, within_s=0.025):
    return pytest.approx(time_s, abs=within_s)


def shift_passes(car, by_ms):
    """The next pass, and so all that follow it, comes this much later."""
    sleep_us = car.chip.sleep_us

    def once(duration_us):
        car.chip.sleep_us = sleep_us
        sleep_us(duration_us + 1000 * by_ms)

    car.chip.sleep_us = once
