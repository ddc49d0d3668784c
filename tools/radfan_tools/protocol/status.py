"""What the board reports, in the units of the trace columns, and in words."""

from collections.abc import Iterator
from statistics import median
from typing import NotRequired, TypedDict

from radfan_tools.presets.fans import fan_names, speed_name
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.shift import shift_of
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.polarity import polarity_warnings
from radfan_tools.schema import units
from radfan_tools.schema.channels import ThermistorChannel
from radfan_tools.schema.column_units import own_unit
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.wires import FeedbackInput, SwitchInput

OBD_STATES = {
    "key off": "The key is off, so the board is not asking the car.",
    "listening": "The board is listening to the bus, before it asks the car.",
    "asking": "The board is asking the car.",
    "giving way": "A scan tool is at work, so the board only listens to the answers.",
    "given up": "The car did not answer for 2 minutes. The board asks again at the next key-on.",
}


class FanStatus(TypedDict):
    level: int  # A relay stage, or a speed in thousandths.
    speed: str
    reason: str


class SensorStatus(TypedDict):
    pin_v: float
    ohms: NotRequired[float | None]  # For a thermistor. None if it is out of range.


class Status(TypedDict):
    """What `radfan status --json` prints. Inputs are in their trace columns' units."""

    preset: str
    board: str
    version: str
    mode: str
    inputs: dict[str, float | None]
    sensors: dict[str, SensorStatus]
    fans: dict[str, FanStatus]
    after_run_left_s: float | None
    heat_soak_left_s: float | None
    overridden: bool
    shift_c: float  # By which the button has moved the coolant's on and off points.
    arriving: dict[str, bool]  # For each input on CAN.
    obd: str | None  # A key of OBD_STATES, if the board asks the car.
    faults: list[str]
    warnings: list[str]


def in_column_units(readings: dict[str, int | None]) -> dict[str, float | None]:
    return {
        name: value if value is None or signal.per_unit == 1 else value / signal.per_unit
        for name, signal in SIGNALS.items()
        if signal.reading in readings
        for value in [readings[signal.reading]]
    }


def read_status(console: Console, installation: AnyInstallation) -> Status:
    reply = console.ask("status")
    inputs = in_column_units(reply.get("readings", {}))
    fans, shift_dc = reply.get("fans", {}), reply.get("shift_dc", 0)
    shifted = [shift_of(installation, shift_dc).words] if shift_dc else []
    return {
        "preset": installation.preset.name,
        "board": installation.settings.board,
        "version": console.hello["radfan"]["version"],
        "mode": reply.get("mode", "normal"),
        "inputs": {name: inputs[name] for name in installation.inputs if name in inputs},
        "sensors": dict(_electrical(installation, reply.get("raw", []))),
        "fans": {
            name: {"level": level, "speed": speed_name(installation, level), "reason": reason}
            for name in fan_names(installation)
            if name in fans
            for level, reason in [fans[name]]
        },
        "after_run_left_s": _seconds(reply.get("after_run_ms")),
        "heat_soak_left_s": _seconds(reply.get("watching_ms")),
        "overridden": reply.get("overridden", False),
        "shift_c": shift_dc / 10,
        "arriving": {
            name: SIGNALS[name].reading in reply["arriving"]
            if "arriving" in reply
            else inputs.get(name) is not None  # Release 0.1 and minimal mode do not say.
            for name in installation.can_inputs
        },
        "obd": reply.get("obd"),
        "faults": reply["faults"],
        "warnings": [*shifted, *polarity_warnings(installation, console.hello)],
    }


def _seconds(time_ms: int | None) -> float | None:
    return None if time_ms is None else max(time_ms, 0) / 1000


def _electrical(
    installation: AnyInstallation, raws: list[int | None]
) -> Iterator[tuple[str, SensorStatus]]:
    for (name, channel), raw in zip(installation.channels.items(), raws, strict=False):
        if raw is not None and raw >= 0:
            pin_mv = channel.mv(raw)
            entry: SensorStatus = {"pin_v": round(pin_mv / 1000, 3)}
            if isinstance(channel, ThermistorChannel):
                readable = channel.short_mv < pin_mv < channel.open_mv
                entry["ohms"] = round(channel.ohms(pin_mv), 1) if readable else None
            yield name, entry


def measure_ohms(console: Console, installation: AnyInstallation, name: str) -> float | None:
    """A thermistor's resistance, as the median of three. None if any is out of range."""
    statuses = (read_status(console, installation)["sensors"].get(name) for _ in range(3))
    samples = [ohms for sensor in statuses if sensor and (ohms := sensor.get("ohms"))]
    return median(samples) if len(samples) == 3 else None


def show_value(name: str, value: float | None, fahrenheit: bool = False) -> str:
    if value is None:
        return "no reading"
    if SIGNALS[name].wire in (SwitchInput, FeedbackInput):
        on, off = ("on", "off") if SIGNALS[name].wire is SwitchInput else ("held low", "normal")
        return on if value else off
    with units.shown_in(units.System.US if fahrenheit else units.shown_system()):
        degrees = units.convert(value, "°C")
    if own_unit(name) == "°C":
        return "{:.1f} {}".format(*degrees)
    if own_unit(name) == "kPa":
        return units.show_pressure(value)
    number, unit = units.convert(value, own_unit(name))
    return f"{round(number, 2 if unit == own_unit(name) else 0):g} {unit}"
