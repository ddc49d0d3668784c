"""Every key of a preset's file, as data, from which a form or a table can be made."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal, get_args, get_origin

from radfan_tools.presets.base import AnyPreset
from radfan_tools.schema import units
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.settings import Origin, Section, about
from radfan_tools.words import Message


@dataclass(frozen=True)
class Setting:
    key: str  # As `edit` takes it, such as "coolant.on_above" or "inputs.ac.pin".
    meaning: Message  # Of two facts: its input's or output's title, if any, and its own words.
    default: object  # As it would be written in the file. None if it has none.
    origin: Origin
    limits: tuple[str, str] | None  # For a quantity. Both ends are allowed.
    choices: tuple[str, ...]
    usual: bool  # It is one of the few that `init` writes out.


def settings_of(prefix: str, table: type[Section], subject: str = "") -> Iterator[Setting]:
    for name, field in table.model_fields.items():
        if details := about(field):
            default = None if field.is_required() else field.default
            yield Setting(
                f"{prefix}.{name}",
                Message("{}{}", subject, units.anew(field.description or "")),
                units.as_written(default),
                details.origin,
                details.range.shown_ends() if details.range else None,
                get_args(field.annotation) if get_origin(field.annotation) is Literal else (),
                details.shown,
            )


def all_settings(preset: AnyPreset) -> list[Setting]:
    """Its tables, then the keys of each input and output that it can have."""
    tables = [(name, table, "") for name, table in preset.tables.items()]
    for signal in (SIGNALS[name] for name in preset.all_inputs):
        tables.append((f"inputs.{signal.name}", signal.wire, f"{signal.title}: "))
    tables += [(f"outputs.{slot.name}", slot.entry, f"{slot.title}: ") for slot in preset.outputs]
    unwritten = {f"{table}.{key}" for table, keys in preset.unwritten.items() for key in keys}
    found = (setting for table in tables for setting in settings_of(*table))
    return [replace(s, usual=False) if s.key in unwritten else s for s in found]
