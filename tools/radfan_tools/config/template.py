"""The file that `radfan init` writes."""

from collections.abc import Collection
from typing import Any

import tomlkit
from pydantic.fields import FieldInfo

from radfan_tools.config.comments import meaning, origin, relay_note
from radfan_tools.config.pin_checks import pins_for
from radfan_tools.errors import UserError
from radfan_tools.presets.base import AnyPreset
from radfan_tools.schema import units
from radfan_tools.schema.board import Board
from radfan_tools.schema.channels import best_pullup_mohm
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.settings import Section, about
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.wires import (
    ADS_PINS,
    AnalogueInput,
    SwitchOutput,
    ThermistorInput,
    Wire,
    pin_name,
)

FORMAT = 1

# Written out beside the pin, because they describe parts that the user fits.
_WIRE_KEYS = ("active", "driver", "profile", "frequency", "top", "bottom")


def render_template(
    preset: AnyPreset,
    board_reference: str,
    board: Board,
    without: Collection[str] = (),
    taken: Collection[int] = (),
    system: units.System = units.System.METRIC,
) -> str:
    """`board_reference` is a board's name, or the path to its file from this one."""
    inputs = [name for name in preset.inputs if name not in without]
    jobs: dict[str, type[Wire]] = {out.name: out.wire for out in preset.outputs if out.wired}
    jobs |= {name: SIGNALS[name].wire for name in inputs}
    pins = assign_pins(preset.name, board, jobs, taken)
    lines = [
        f"# radfan: {preset.title}.",
        "# After any change, run `radfan check` on this file. Units: C or F; kPa, psi or bar;",
        f"# s or min. `radfan list {preset.name}` shows every setting.",
        f"format = {FORMAT}",
        f"preset = {_toml(preset.name)}",
        f"board = {_toml(board_reference)}",
    ]
    if system is not units.System.METRIC:  # Release 0.1 can still read a file without this line.
        lines.append(f'units = "{system}"  # What radfan shows figures in: "us" or "metric"')
    with units.shown_in(system):
        for name, table in preset.tables.items():
            shown = aligned_settings(table, omit=preset.unwritten.get(name, ()))
            if name != "can" and shown:
                lines += ["", f"[{name}]", *shown]
    lines += [
        "",
        "# Delete the line of anything that you have not wired. Pins are GPIO numbers.",
        "# Never join a pin straight to the car: `radfan wiring` draws the circuit for each one.",
        '# Add switches_to = "ground" or "battery" to a switch that differs from that drawing.',
        "[inputs]",
    ]
    for name in inputs:
        signal = SIGNALS[name]
        entry = new_entry(signal.wire, pins[name], preset, board, name)
        lines += [f"{name} = {entry}  # {signal.title}"]
    lines += ["", "[outputs]"]
    for output in preset.outputs:
        if output.wired:
            pin = pins[output.name]
            entry = new_entry(output.wire, pin, preset, board, output.name)
            lines += [f"{output.name} = {entry}  # {output.title}{relay_note(board, pin)}"]
    return "\n".join(lines) + "\n"


def _toml(value: Any) -> str:
    return str(tomlkit.item(value).as_string())


def _default(field: FieldInfo) -> str:
    unset = field.is_required() or field.default in (None, {})
    return "..." if unset else _toml(units.as_written(field.default))


def aligned_settings(
    table: type[Section], everything: bool = False, omit: Collection[str] = ()
) -> list[str]:
    """A table's defaults as TOML, in the units to show, each with its meaning."""
    comments = {
        f"{name} = {_default(field)}": meaning(field) + origin(field)
        for name, field in table.model_fields.items()
        if (details := about(field)) and (everything or details.shown) and name not in omit
    }
    width = max(map(len, comments), default=0)
    return [f"{entry:{width}}  # {comment}" for entry, comment in comments.items()]


def assign_pins(
    preset_name: str, board: Board, jobs: dict[str, type[Wire]], taken: Collection[int]
) -> dict[str, int]:
    pins: dict[str, int] = {}
    # Analogue jobs have the fewest pins to choose from, so they go first.
    for name, kind in sorted(jobs.items(), key=lambda job: not issubclass(job[1], AnalogueInput)):
        free = [pin for pin in pins_for(kind, board) if pin not in (*taken, *pins.values())]
        if not free:
            raise UserError(
                f'This board has no pin left for "{name}" of {preset_name}. '
                "List more pins in its board file, or choose another board."
            )
        pins[name] = free[0]
    return pins


def new_entry(kind: type[Wire], pin: int, preset: AnyPreset, board: Board, name: str = "") -> str:
    """As TOML."""
    fields = kind.model_fields
    keys = () if issubclass(kind, ThermistorInput) else _WIRE_KEYS
    entry = {"pin": pin_name(pin) if pin in ADS_PINS else pin} | {
        key: fields[key].default for key in keys if key in fields and not fields[key].is_required()
    }
    if issubclass(kind, SwitchOutput) and pin in board.relays:
        entry["active"] = board.relay_active
    if issubclass(kind, ThermistorInput):
        pullup_mohm = best_pullup_mohm(THERMISTORS[preset.sensor].curve, board.mcu)
        entry |= {"sensor": preset.sensor, "pullup": units.show_resistance(pullup_mohm)}
    if "points" in fields and fields["points"].default:
        entry["points"] = fields["points"].default
    entry |= preset.entries.get(name, {})
    return "{ " + ", ".join(f"{key} = {_toml(value)}" for key, value in entry.items()) + " }"
