"""A configuration's text, once its wires and their pins have been chosen."""

from collections.abc import Collection, Mapping

from pydantic.fields import FieldInfo

from radfan_tools.config.comments import meaning, origin, place_note
from radfan_tools.config.placing import I2C_JOBS, as_toml, jobs_of, new_entry
from radfan_tools.presets.base import AnyPreset
from radfan_tools.schema import units
from radfan_tools.schema.board import Board
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.settings import Section, about

FORMAT = 1


def render_template(
    preset: AnyPreset,
    board_reference: str,
    board: Board,
    pins: Mapping[str, int],
    settings: Mapping[str, object] = {},
    system: units.System = units.System.METRIC,
) -> str:
    """`board_reference` is a board's name, or the path to its file from this one.

    `pins` and `settings` are by key. A setting that is None is left out.
    """
    lines = [
        f"# radfan: {preset.title}.",
        "# After any change, run `radfan check` on this file. Units: C or F; kPa, psi or bar;",
        f"# s or min. `radfan list {preset.name}` shows every setting.",
        f"format = {FORMAT}",
        f"preset = {as_toml(preset.name)}",
        f"board = {as_toml(board_reference)}",
    ]
    if system is not units.System.METRIC:  # Release 0.1 can still read a file without this line.
        lines.append(f'units = "{system}"  # What radfan shows figures in: "us" or "metric"')
    with units.shown_in(system):
        for name, table in preset.tables.items():
            own = {key: settings[f"{name}.{key}"] for key in _keys_in(name, settings)}
            shown = aligned_settings(table, omit=preset.unwritten.get(name, ()), values=own)
            if name != "can" and shown:
                lines += ["", f"[{name}]", *shown]
    lines += [
        "",
        "# Delete the line of anything that you have not wired. Pins are GPIO numbers.",
        "# Never join a pin straight to the car: `radfan wiring` draws the circuit for each one.",
        '# Add switches_to = "ground" or "battery" to a switch that differs from that drawing.',
    ]
    titles = {f"inputs.{name}": SIGNALS[name].title for name in preset.all_inputs}
    titles |= {f"outputs.{slot.name}": slot.title for slot in preset.outputs}
    for table_name, gap in (("inputs", []), ("outputs", [""])):
        lines += [*gap, f"[{table_name}]"]
        for name in _keys_in(table_name, titles):
            if (pin := pins.get(key := f"{table_name}.{name}")) is not None:
                entry = new_entry(jobs_of(preset)[key], pin, preset, board, name)
                lines.append(f"{name} = {entry}  # {titles[key]}{place_note(board, pin)}")
    if I2C_JOBS.keys() <= pins.keys():
        lines += ["", "# A module that measures the inputs on A0, A1 and A2.", "[ads1115]"]
        lines += [f"{key.partition('.')[2]} = {{ pin = {pins[key]} }}" for key in I2C_JOBS]
    return "\n".join(lines) + "\n"


def _keys_in(table: str, keys: Collection[str]) -> list[str]:
    return [key.partition(".")[2] for key in keys if key.startswith(f"{table}.")]


def _default(field: FieldInfo) -> str:
    unset = field.is_required() or field.default in (None, {})
    return "..." if unset else as_toml(units.as_written(field.default))


def aligned_settings(
    table: type[Section],
    everything: bool = False,
    omit: Collection[str] = (),
    values: Mapping[str, object] = {},
) -> list[str]:
    """As TOML, in the units to show, each with its meaning. `values` outrank the defaults."""
    comments = {}
    for name, field in table.model_fields.items():
        if values.get(name) is not None:
            comments[f"{name} = {as_toml(values[name])}"] = meaning(field)
        elif (it := about(field)) and (everything or it.shown) and name not in (*omit, *values):
            comments[f"{name} = {_default(field)}"] = meaning(field) + origin(field)
    width = max(map(len, comments), default=0)
    return [f"{entry:{width}}  # {comment}" for entry, comment in comments.items()]
