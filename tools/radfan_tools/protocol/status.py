"""What the board reports, in the units of the trace columns, and in words."""

from collections.abc import Iterator
from typing import Any

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from radfan_tools.presets.fans import fan_names, speed_name
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.polarity import polarity_warnings
from radfan_tools.schema import units
from radfan_tools.schema.channels import ThermistorChannel
from radfan_tools.schema.column_units import own_unit
from radfan_tools.schema.fault_codes import describe_fault
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.units import clock
from radfan_tools.schema.wires import FeedbackInput, SwitchInput

Status = dict[str, Any]


def in_column_units(readings: dict[str, int | None]) -> dict[str, float | None]:
    return {
        name: value if value is None or signal.per_unit == 1 else value / signal.per_unit
        for name, signal in SIGNALS.items()
        if signal.reading in readings
        for value in [readings[signal.reading]]
    }


def read_status(console: Console, installation: AnyInstallation) -> Status:
    """This is what `radfan status --json` prints."""
    reply = console.ask("status")
    inputs = in_column_units(reply.get("readings", {}))
    fans = reply.get("fans", {})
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
        "faults": reply["faults"],
        "warnings": list(polarity_warnings(installation, console.hello)),
    }


def _seconds(time_ms: int | None) -> float | None:
    return None if time_ms is None else max(time_ms, 0) / 1000


def _electrical(
    installation: AnyInstallation, raws: list[int | None]
) -> Iterator[tuple[str, Status]]:
    for (name, channel), raw in zip(installation.channels.items(), raws, strict=False):
        if raw is not None and raw >= 0:
            pin_mv = channel.mv(raw)
            entry: Status = {"pin_v": round(pin_mv / 1000, 3)}
            if isinstance(channel, ThermistorChannel):
                readable = channel.short_mv < pin_mv < channel.open_mv
                entry["ohms"] = round(channel.ohms(pin_mv), 1) if readable else None
            yield name, entry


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


def render_status(status: Status, fahrenheit: bool) -> RenderableType:
    lines: list[RenderableType] = [
        Text(f"radfan {status['version']}: {status['preset']} on {status['board']}\n", "bold")
    ]
    if status["mode"] != "normal":
        lines.append(Text(f"Not in normal control: {status['mode']}. Flash it again.", "bold red"))
    fans = Table.grid(padding=(0, 2))
    for name, fan in status["fans"].items():
        speed = Text(fan["speed"], "bold green" if fan["level"] else "")
        fans.add_row(Text(name.capitalize()), speed, Text(fan["reason"]))
    lines.append(fans)
    for key, title in (("after_run_left_s", "After-run"), ("heat_soak_left_s", "Heat-soak watch")):
        if status[key] is not None:
            lines.append(Text(f"{title}: {clock(round(status[key] * 1000))[:-2]} left"))
    if status["overridden"]:
        lines.append(Text("A bench override is in force.", "yellow"))
    inputs = Table.grid(padding=(0, 2))
    for name, value in status["inputs"].items():
        sensor = status["sensors"].get(name, {})
        inputs.add_row(
            name,
            Text(show_value(name, value, fahrenheit), "red" if value is None else "bold"),
            f"{sensor['pin_v']:.3f} V at the pin" if sensor else "",
            f"{sensor['ohms']:.0f} ohm" if sensor.get("ohms") else "",
        )
    lines += [Text(), inputs, Text()]
    lines += [Text(describe_fault(code), "bold red") for code in status["faults"]]
    lines += [] if status["faults"] else [Text("No active faults.")]
    lines += [Text(f"Warning: {warning}", "yellow") for warning in status["warnings"]]
    return Group(*lines)
