"""A board's status, for a terminal."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from radfan_tools.commands.common import words
from radfan_tools.protocol.status import OBD_STATES, Status, show_value
from radfan_tools.schema.fault_codes import describe_fault
from radfan_tools.schema.units import clock

_ARRIVING = {True: "arriving over CAN", False: "not arriving over CAN", None: ""}
_IN_MINIMAL_MODE = (
    "It has kept crashing, so it takes the engine as hot. Unplug USB, turn the key off for 10 s, "
    "and turn it on again. If this comes back, flash it again."
)


def render_status(status: Status, fahrenheit: bool) -> RenderableType:
    lines: list[RenderableType] = [
        Text(f"radfan {status['version']}: {status['preset']} on {status['board']}\n", "bold")
    ]
    if status["mode"] != "normal":
        remedy = _IN_MINIMAL_MODE if status["mode"] == "minimal mode" else "Flash it again."
        lines.append(Text(f"Not in normal control: {status['mode']}. {remedy}", "bold red"))
    fans = Table.grid(padding=(0, 2))
    for name, fan in status["fans"].items():
        speed = Text(fan["speed"], "bold green" if fan["level"] else "")
        fans.add_row(Text(name.capitalize()), speed, Text(fan["reason"]))
    lines.append(fans)
    for title, left_s in (
        ("After-run", status["after_run_left_s"]),
        ("Heat-soak watch", status["heat_soak_left_s"]),
    ):
        if left_s is not None:
            lines.append(Text(f"{title}: {clock(round(left_s * 1000))[:-2]} left"))
    if status["overridden"]:
        lines.append(Text("A bench override is in force.", "yellow"))
    if status["obd"]:
        lines.append(Text(OBD_STATES.get(status["obd"], "")))
    inputs = Table.grid(padding=(0, 2))
    for name, value in status["inputs"].items():
        sensor = status["sensors"].get(name)
        inputs.add_row(
            name,
            Text(show_value(name, value, fahrenheit), "red" if value is None else "bold"),
            f"{sensor['pin_v']:.3f} V at the pin"
            if sensor
            else _ARRIVING[status["arriving"].get(name)],
            f"{sensor['ohms']:.0f} ohm" if sensor and sensor.get("ohms") else "",
        )
    lines += [Text(), inputs, Text()]
    lines += [Text(describe_fault(code), "bold red") for code in status["faults"]]
    lines += [] if status["faults"] else [Text("No active faults.")]
    lines += [Text(f"Warning: {words(warning)}", "yellow") for warning in status["warnings"]]
    return Group(*lines)
