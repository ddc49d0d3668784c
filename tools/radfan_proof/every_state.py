"""A drive that takes each preset through every state and every fault that it has."""

from collections.abc import Iterable
from functools import cache
from random import Random

from radfan_tools.config.ecus import find_ecu
from radfan_tools.config.heap import LONGEST_PACKED_BYTES
from radfan_tools.config.load import load, load_source
from radfan_tools.config.placing import choose_spi_pins, pins_for
from radfan_tools.logs.drive import Drive, Moment
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.source import Source
from radfan_tools.schema.wires import PulseInput, ThermistorInput, Wire

Step = tuple[float, dict[str, Value]]  # These values hold for this many seconds.

_SENSORS = {
    "coolant_c": 80,
    "fuel_c": 50,
    "ac_pressure_kpa": 1000,
    "battery_v": 13.8,
    "logic_temp_c": 80,
    "power_temp_c": 80,
    "fan_current_a": 15,
    "fan2_current_a": 15,
    "fan_rpm": 2000,
    "fan2_rpm": 2000,
    "oil_c": 90,
    "speed_kmh": 0,
}
# Over CAN, "open" and "short" are only silence. These are what an ECU sends for a dead sensor.
_IMPOSSIBLE = {"coolant_c": (200, -40), "ac_pressure_kpa": (-200, 6000), "battery_v": (0,)}


def _sweep(name: str, values: Iterable[float], seconds_each: float) -> list[Step]:
    return [(seconds_each, {name: value}) for value in values]


# fmt: off
_CAR: list[Step] = [
    (2, {"ignition": 1, "engine_running": 0, "battery_v": 12.4, "cranking": 0, "ac": 0,
         "fans_on": 0, "ac_trinary": 0, "bonnet_open": 0, "fans_off": 0, "button": 0,
         "blower": 0, "after_run_trigger": 0, "feedback_main": 0, "feedback_aux": 0}),
    (2, {"cranking": 1}),
    (5, {"cranking": 0, "engine_running": 1, "battery_v": 13.8}),
    *_sweep("coolant_c", range(90, 120, 3), 4),
    (3, {"cranking": 1}),
    (6, {"cranking": 0}),
    *_sweep("coolant_c", range(112, 80, -4), 4),
    (2, {"ac": 1, "blower": 1}),
    *_sweep("ac_pressure_kpa", (1800, 2500, 3300, 2000, 100, 1000), 6),
    (12, {"speed_kmh": 100}),
    (6, {"ac_trinary": 1}),
    (3, {"ac_trinary": 0, "fans_on": 1}),
    (3, {"fans_on": 0, "oil_c": 120}),
    (3, {"oil_c": 90, "speed_kmh": 0}),
    (2, {"fans_off": 1}), (4, {"fans_off": 0, "button": 1}), (2, {"button": 0}),
    (11, {"button": 1}), (2, {"button": 0}), (1, {"button": 1}), (2, {"button": 0}),
    (4, {"feedback_main": 1}),
    (4, {"feedback_main": 0, "feedback_aux": 1}),
    (12, {"feedback_aux": 0, "ac": 0}),
    (36, {"cranking": 1, "coolant_c": 104}),
    (16, {"cranking": 0, "ignition": 0}),
    (1, {"ignition": 1, "coolant_c": 112, "fuel_c": 75}),
    (20, {"ignition": 0, "engine_running": 0, "battery_v": 12.4}),
    (2, {"bonnet_open": 1}),
    (8, {"battery_v": 11, "bonnet_open": 0}),
    (2, {"ignition": 1, "battery_v": 12.6, "coolant_c": 80, "fuel_c": 50}),
    (2, {"ignition": 0}),
    (610, {"after_run_trigger": 1}),
    (70, {"ignition": 1, "after_run_trigger": 0, "ac": 1, "battery_v": 11}),
    (610, {"engine_running": 1, "battery_v": 13.8, "coolant_c": 38}),
    (6, {"engine_running": 0, "battery_v": 12.6, "coolant_c": 80}),
    *_sweep("coolant_c", [60, 80] * 10, 0.8),
    *_sweep("coolant_c", [*range(50, 110, 6), *range(110, 74, -6)] * 2, 1),
    *_sweep("cranking", [1, 0] * 8, 0.1),
    (1, {"battery_v": 13.8, "engine_running": 1}),
    *_sweep("ignition", [0, 1] * 4, 0.2),
    (40, {"coolant_c": 110, "fan_current_a": 0, "fan2_rpm": 0}),
    (10, {"fan_current_a": 45, "fan2_rpm": 2000}),
    (40, {"coolant_c": 80, "fan_current_a": 15}),
    (2, {"ignition": 1, "engine_running": 1, "battery_v": 13.8, "after_run_trigger": 0, "ac": 1}),
]
_MODULE: list[Step] = [
    (1, {"ignition": 1, "command_pct": 6}),
    *_sweep("command_pct", (30, 50, 90, 6, 0, 100, 80), 4),
    (4, {"power_temp_c": 142}),
    (4, {"power_temp_c": 146}),
    (4, {"power_temp_c": 100}),
    (125, {"logic_temp_c": 136}),
    (4, {"logic_temp_c": 100}),
    (2, {"ignition": 0}),
    (2, {"ignition": 1}),
]
# fmt: on


def every_state_drive(installation: AnyInstallation, longest_step_s: float = 3600) -> Drive:
    """Cutting the steps short leaves out the long waits, and whatever happens at their ends."""
    steps: list[Step] = [(1, dict(_SENSORS))]
    steps += _MODULE if "command_pct" in installation.inputs else _CAR
    for name in (*installation.channels, *sorted(installation.can_inputs.keys() & _SENSORS)):
        steps += [(3, {name: "open"}), (3, {name: "short"}), (7, {name: _SENSORS[name]})]
        if name in installation.can_inputs:
            for value in _IMPOSSIBLE.get(name, ()):
                steps += [(3, {name: value}), (7, {name: _SENSORS[name]})]
    moments, time_ms = [], 0
    for seconds, values in [*steps, (0, {})]:
        moments.append(Moment(time_ms, values))
        time_ms += round(min(seconds, longest_step_s) * 1000)
    return Drive(moments)


def everything_wired(preset: str) -> tuple[str, ...]:
    """Settings that wire every option that fits, on an ESP32-S3 for its many analogue pins."""
    settings: tuple[str, ...] = ("board=waveshare-esp32s3-relay-6ch", "outputs.warning_lamp.pin=45")
    if preset == "jlr-module":
        return settings
    settings += ("after_run.enabled=true", "outputs.power_hold.pin=46")
    settings += ("inputs.fan_current_a.pin=7", "inputs.fan2_rpm.pin=8")
    settings += ("inputs.engine_running.pin=9",)
    return (*settings, "outputs.fan_wake.pin=42") if preset.endswith("pwm") else settings


def extras_wired() -> tuple[str, ...]:
    """For a preset that has few inputs of its own, on an ESP32 DevKit."""
    pins = {
        "speed_kmh": 23,
        "fans_on": 13,
        "ac_trinary": 4,
        "bonnet_open": 14,
        "engine_running": 22,
    }
    return (
        "board=esp32-devkit",
        "after_run.enabled=true",
        'inputs.oil_c={pin=32, sensor="gm", pullup="470"}',
        'inputs.coolant_c={pin=34, sensor="gm", pullup="1k", ecu_supply="5 V"}',
        "inputs.ac_pressure_kpa.pin=33",
        "outputs.idle_up.pin=16",
        "outputs.compressor_permit.pin=17",
        *(f"inputs.{name}.pin={pin}" for name, pin in pins.items()),
    )


# Made up for the tests: they are no maker's.
CAN_SIGNALS = {
    "coolant_c": '{id=0x100, start=0, length=8, offset=-40, unit="C", period="100 ms"}',
    "ac": '{id=0x200, start=13, period="100 ms"}',
    "engine_running": '{id=0x300, start=7, length=16, byte_order="big", scale=0.25, on_above=400}',
    "speed_kmh": '{id=0x400, start=4, length=15, scale=0.01, unit="mph", period="20 ms"}',
    "ac_pressure_kpa": '{id=0x1234567, start=16, length=14, signed=true, scale=0.01, unit="bar"}',
    "battery_v": '{id=0x1234568, start=23, length=12, byte_order="big", signed=true, scale=0.02}',
}


def over_can(preset: str, board: str, names: Iterable[str] = CAN_SIGNALS) -> tuple[str, ...]:
    """Settings that move these inputs on to the bus."""
    wired = load(preset, [f"board={board}"])
    kept = [wire for name, wire in wired.wired_inputs.items() if name not in names]
    pins = choose_spi_pins(wired.board, {wire.pin for wire in (*kept, *wired.outputs.values())})
    return (
        f"board={board}",
        *(f"can.{key}.pin={pin}" for key, pin in pins.items()),
        *(f"inputs.{name}=none" for name in names if name in wired.inputs),
        *(f"can_inputs.{name}={CAN_SIGNALS[name]}" for name in names),
    )


@cache
def from_ecu(name: str, preset: str = "single-relay") -> tuple[str, ...]:
    """On a Pico, much as `radfan init --ecu` writes it."""
    ecu, inputs = find_ecu(name), load(preset).inputs
    return (
        *over_can(preset, "pico", ()),
        f"can.bitrate={ecu.bitrate}",
        "can.crystal=16MHz",
        *(f"inputs.{name}=none" for name in ecu.signals if name in inputs),
        *(f"can_inputs.{name}={entry}" for name, entry in ecu.signals.items()),
    )


def on_an_ads1115(sda: int = 20, scl: int = 21) -> tuple[str, ...]:
    """A thermistor, a divider and a transducer."""
    names = ("coolant_c", "battery_v", "ac_pressure_kpa")
    pins = (f"inputs.{name}.pin=A{channel}" for channel, name in enumerate(names))
    return (f"ads1115.sda.pin={sda}", f"ads1115.scl.pin={scl}", *pins)


def every_extra_and_can(preset: str) -> tuple[str, ...]:
    """A car with every input and output that its preset takes, and six CAN messages."""
    settings = [*over_can(preset, "esp32-devkit"), "after_run.enabled=true", "ac.run_on=5s"]
    settings.append("cranking.wait_for_engine=true")
    switches = ("after_run_trigger", "fans_on", "ac_trinary", "bonnet_open", "fans_off", "button")
    settings += [f"can_inputs.{name}={{id=0x200, start={i}}}" for i, name in enumerate(switches)]
    car = load(preset, settings)
    taken = {
        wire.pin
        for wires in (car.wired_inputs, car.outputs, car.settings.can.wires)
        for wire in wires.values()
    }
    spare: dict[str, type[Wire]] = {
        f"inputs.{name}": SIGNALS[name].wire
        for name in car.preset.all_inputs
        if name not in car.inputs
    }
    spare |= {f"outputs.{s.name}": s.wire for s in car.preset.outputs if s.name not in car.outputs}
    # Analogue inputs and outputs have the fewest pins to choose from.
    for key, kind in sorted(spare.items(), key=lambda item: issubclass(item[1], PulseInput)):
        pin = next(pin for pin in pins_for(kind, car.board) if pin not in taken)
        taken.add(pin)
        parts = ', sensor="gm", pullup="470"' if kind is ThermistorInput else ""
        settings.append(f"{key}={{pin={pin}{parts}}}")
    return tuple(settings)


def largest_set_up() -> AnyInstallation:
    """Every extra, CAN, OBD-II and an ADS1115, in a file with as many comments as a board keeps."""
    settings = (
        *every_extra_and_can("jlr-pwm"),
        *("can_inputs.coolant_c=none", "can_inputs.coolant_c={pid=0x05}"),
        *("inputs.fan_rpm=none", "can_inputs.fan_rpm={id=0x400, start=32, length=12}"),
        *("inputs.fan2_rpm=none", "can_inputs.fan2_rpm={id=0x400, start=48, length=12}"),
        *("ads1115.sda.pin=5", "ads1115.scl.pin=15", "inputs.fuel_c.pin=A0"),
    )
    text, rng = load("jlr-pwm", settings).source.text, Random(0)
    while (
        len(Source(longer := f"{text}# {rng.getrandbits(128):x}\n").pack()) <= LONGEST_PACKED_BYTES
    ):
        text = longer
    return load_source(Source(text), "largest")
