"""An installation as electricity: what is on each pin, and what a value does to it."""

import heapq
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
from typing import Any

from radfan_tools.fake.supply import HOLD_UP_US
from radfan_tools.logs.drive import Drive, Stimulus, absent_value, first_values
from radfan_tools.presets.fans import fan_names, wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.can.signals import CanSignal
from radfan_tools.schema.channels import NOMINAL_MV
from radfan_tools.schema.chips import ChipRecord
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.wires import (
    ADS_PINS,
    CommandInput,
    FanRelayOutput,
    FanSignalOutput,
    FeedbackInput,
    PulseInput,
    PwmOutput,
    Spec,
    SwitchInput,
    SwitchOutput,
)

_USUAL_PERIOD_MS = 100
_can_signal = cache(CanSignal)


def bare_rig_spec(mcu: ChipRecord, supply_mv: int = 3300) -> Spec:
    """A chip with nothing wired to it."""
    chip = {
        "port": mcu.port,
        "pins": sorted(mcu.pins - mcu.reserved.keys()),
        "input_only": sorted(mcu.input_only),
        "adc_pins": sorted(mcu.adc_pins),
        "adc_span_uv": mcu.adc_span_uv,
        "supply_uv": supply_mv * 1000,
        "lowest_pwm_hz": mcu.lowest_pwm_hz,
        "machine": f"Virtual board with {mcu.family.upper()}",
        "scratch_address": mcu.scratch_address,
        "pull_down_works": mcu.pull_down_works,
        "boot_levels": list(mcu.boot_levels.items()),
        "pwm_timers": mcu.pwm_timers,
        "pwm_settles_in_periods": mcu.pwm_settles_in_periods,
    }
    return {"chip": chip, "outputs": [], "senses": [], "supply": None, "can": None}


def rig_spec(installation: AnyInstallation) -> Spec:
    inputs = installation.inputs
    index = {slot.name: i for i, slot in enumerate(wired_outputs(installation))}
    board = installation.board
    bare = bare_rig_spec(board.mcu, installation.settings.sensors.supply)
    if board.micropython_build.endswith("_W"):
        bare["chip"]["machine"] = f"Virtual Pico W with {board.mcu.family.upper()}"
    return bare | {
        "outputs": [_output(installation.outputs[name], board.buzzer) for name in index],
        "senses": [
            {
                "pin": wire.pin,
                "driver": index.get(name.removeprefix("feedback_")),
                "grounder": index.get("feedback"),
                "inverted": isinstance(wire, CommandInput) and wire.inverted,
            }
            for name, wire in inputs.items()
            if isinstance(wire, FeedbackInput | CommandInput)
        ],
        "supply": _supply(installation, index),
        "can": _can(installation),
        "ads1115": installation.ads_inputs and installation.ads_spec() | {"pins": list(ADS_PINS)},
        "readings": [SIGNALS[name].reading for name in inputs],
        "switches": [name for name in inputs if SIGNALS[name].wire is SwitchInput],
        "fan_count": len(fan_names(installation)),
    }


def car_spec(installation: AnyInstallation) -> Spec:
    """As `rig_spec`, in a car. With no ignition input, the board's feed goes off with the key."""
    switched = {"supply": {"hold_up_us": 0}} if installation.key_is_the_feed else {}
    return rig_spec(installation) | switched


def _can(installation: AnyInstallation) -> Spec | None:
    can = installation.settings.can
    if not installation.can_inputs:
        return None
    pins = [wire.pin for wire in can.wires.values()]
    return {"pins": pins, "crystal_hz": can.crystal, "bitrate_kbps": can.bitrate}


def _supply(installation: AnyInstallation, output_index: dict[str, int]) -> Spec | None:
    ignition = installation.inputs.get("ignition")
    if not (installation.held and isinstance(ignition, SwitchInput)):
        return None
    relay_ms = installation.settings.wiring.hold_relay
    return {
        "output": output_index.get("power_hold"),
        "hold_up_us": 1000 * relay_ms if relay_ms else HOLD_UP_US,
        "ignition_pin": ignition.pin,
        "ignition_level": int(ignition.active == "high"),
    }


def _output(wire: object, buzzer: int | None) -> Spec:
    if isinstance(wire, PwmOutput):
        # A fan module pulls its own wire up.
        undriven = 1000 if isinstance(wire, FanSignalOutput) else 0
        inverted = wire.driver == "inverting"
        return {"pin": wire.pin, "pwm": True, "inverted": inverted, "undriven": undriven}
    assert isinstance(wire, SwitchOutput)
    closed = isinstance(wire, FanRelayOutput) and wire.normally_closed
    inverted = (wire.active == "low") != closed
    spec = {"pin": wire.pin, "pwm": False, "inverted": inverted, "undriven": int(closed)}
    return spec | {"tone": wire.pin == buzzer}


def stimulus(installation: AnyInstallation, name: str, value: Value) -> Stimulus:
    if entry := installation.can_inputs.get(name):
        bits = None if isinstance(value, str) else _can_signal(name, entry).encode(value)
        if entry.pid is not None:
            return ("obd_reading", entry.pid, bits)
        messages = [other.message for other in installation.can_inputs.values()]
        stream = -1 - messages.index(entry.message) if entry.when else entry.key
        period_us = 1000 * (entry.period or _USUAL_PERIOD_MS)
        return ("can_signal", entry.key, period_us, name, bits, stream)
    wire = installation.wired_inputs[name]
    if isinstance(wire, SwitchInput):
        on_level = int(wire.active == "high")
        # An open contact floats, unless a resistor or the board's own circuit holds the pin.
        is_held = installation.needs_pull_resistor(wire) or installation.terminal(wire)
        off_level = 1 - on_level if is_held else None
        return ("level", wire.pin, on_level if value and value != "open" else off_level)
    if isinstance(wire, FeedbackInput):
        return ("hold_low", wire.pin, bool(value) and value != "open")
    if isinstance(wire, PulseInput):
        return ("pulses", wire.pin, 0 if isinstance(value, str) else round(wire.pulses_hz(value)))
    if isinstance(wire, CommandInput):
        duty_pct = {"open": 100, "short": 0}[value] if isinstance(value, str) else value
        frequency_hz = installation.settings.command.frequency
        return ("command", wire.pin, frequency_hz, round(duty_pct * 10_000))
    channel = installation.channels[name]
    if isinstance(value, str):
        pin_mv = channel.unplugged_mv if value == "open" else 0
    else:
        pin_mv = channel.pin_mv(value * SIGNALS[name].per_unit)
    if installation.is_fed_by_the_battery(name):
        nominal_mv = installation.channels["battery_v"].pin_mv(NOMINAL_MV)
        battery_pin = installation.wired_inputs["battery_v"].pin
        return ("share", wire.pin, round(1e6 * pin_mv / nominal_mv), battery_pin)
    return ("microvolts", wire.pin, round(pin_mv * 1000))


def stimuli(installation: AnyInstallation, drive: Drive) -> Iterator[Stimulus]:
    frames: Iterable[Any] = drive.capture() if drive.capture else ()
    frames = takewhile(lambda frame: frame[0] < drive.duration_ms, frames)
    own: Iterable[Any] = _from_moments(installation, drive)
    return iter(heapq.merge(frames, own, key=lambda stimulus: stimulus[0]))


def _from_moments(installation: AnyInstallation, drive: Drive) -> Iterator[Stimulus]:
    given = first_values(drive.moments)
    applied: dict[str, Value] = {}
    for moment in drive.moments:
        given |= moment.values
        ignition = given.get("ignition", 1)
        if installation.key_is_the_feed and applied.get("ignition", 1) != ignition:
            applied["ignition"] = ignition
            yield (moment.time_ms, "key", int(ignition == 1))
        for name in installation.wired_inputs if drive.capture else installation.inputs:
            value = given.get(name, absent_value(name, ignition, installation.battery_scale))
            if applied.get(name) != value:
                applied[name] = value
                yield (moment.time_ms, *stimulus(installation, name, value))
        if moment.event:
            yield (moment.time_ms, moment.event)
    yield (drive.duration_ms, "end")
