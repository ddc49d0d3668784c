"""Copies signals from a DBC file into a configuration, which then no longer needs that file."""

import logging
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import tomlkit

from radfan_tools.config.document import normal_key
from radfan_tools.errors import UserError, suggest
from radfan_tools.files import read_text
from radfan_tools.presets.base import AnyPreset
from radfan_tools.schema.column_units import UNITS, find_unit, kind_of
from radfan_tools.schema.inputs import is_switch

_LIMIT_MB = 20
_RUNNING_RPM = 400
_NOT_A_VALUE = re.compile(r"(?i)sna|invalid|error|fault|fail|not.?av|unav|unknown|init|reserved")


class Dbc:
    def __init__(self, path: Path) -> None:
        import cantools  # It is slow to load.

        self._path = path
        logging.getLogger("cantools").setLevel(logging.ERROR)
        text = read_text(path, _LIMIT_MB)
        try:
            database: Any = cantools.database.load_string(text, "dbc", strict=False)
        except Exception as error:  # Its parser's errors share no other base.
            cause = str(error).splitlines()[0][:200]
            raise UserError(f"{path} cannot be read as a DBC file: {cause}") from None
        self._signals = {
            f"{message.name}.{signal.name}": (message, signal)
            for message in database.messages
            for signal in message.signals
        }

    def listing(self, containing: str) -> Iterator[tuple[str, str, str]]:
        for name, (message, signal) in self._signals.items():
            if containing.lower() in name.lower():
                yield name, f"0x{message.frame_id:X}", signal.unit or ""

    def _find(self, reference: str) -> tuple[Any, Any]:
        wanted = reference.strip().lower()
        names = [n for n in self._signals if wanted in (n.lower(), n.lower().partition(".")[2])]
        names = [reference] if reference in names else names
        if len(names) != 1:
            remedy = (
                f"It could be: {', '.join(names)}." if names else suggest(reference, self._signals)
            )
            raise UserError(f'{self._path} has no one signal "{reference}". {remedy[:600]}')
        message, signal = self._signals[names[0]]
        for unsupported, what in (
            (signal.is_float, "a floating-point signal"),
            (signal.multiplexer_ids, "multiplexed"),
            (message.length > 8 or message.is_fd, "in a CAN FD message"),
            (signal.length > 30, "over 30 bits long"),
        ):
            if unsupported:
                raise UserError(f"{names[0]} is {what}, which radfan cannot read. Choose another.")
        return message, signal

    def entry(
        self, name: str, reference: str, unit: str | None, warn: Callable[[str], None]
    ) -> str:
        """As an inline table."""
        message, signal = self._find(reference)
        keys: dict[str, object] = {"extended": True} if message.is_extended_frame else {}
        keys |= {"start": signal.start, "length": signal.length}
        keys |= {"byte_order": "big"} if signal.byte_order == "big_endian" else {}
        keys |= {"signed": True} if signal.is_signed else {}
        keys |= {"scale": signal.scale} if signal.scale != 1 else {}
        keys |= {"offset": signal.offset} if signal.offset else {}
        if not is_switch(name):
            keys["unit"] = _unit(name, reference, unit or signal.unit, warn)
            keys |= _limits(signal)
        elif name == "engine_running" and (
            find_unit("rpm", signal.unit or "") or signal.length > 8
        ):
            keys["on_above"] = _RUNNING_RPM
        elif signal.length > 1:
            warn(f"{reference} has several values. Any above 0 is taken as on: see docs/can.md.")
        keys |= {"period": f"{message.cycle_time} ms"} if message.cycle_time else {}
        pairs = (f"{key} = {tomlkit.item(value).as_string()}" for key, value in keys.items())
        return f"{{ id = 0x{message.frame_id:X}, {', '.join(pairs)} }}"

    def entries(
        self, preset: AnyPreset, signals: list[str], units: list[str], warn: Callable[[str], None]
    ) -> dict[str, str]:
        """By input, from INPUT=MESSAGE.SIGNAL and INPUT=UNIT as a user writes them."""
        given = parse_assignments(preset, units)
        return {
            name: self.entry(name, reference, given.get(name), warn)
            for name, reference in parse_assignments(preset, signals).items()
        }


def _unit(name: str, reference: str, stated: str | None, warn: Callable[[str], None]) -> str:
    kind = kind_of(name)
    if not (stated or "").strip():
        assumed = next(iter(UNITS[kind]))
        warn(f"{reference} has no unit. It is taken as {assumed}: if not, add --unit {name}=UNIT.")
        return assumed
    if not (unit := find_unit(kind, stated or "")):
        raise UserError(
            f'{reference} is in "{stated}", and {name} takes {", ".join(UNITS[kind])}. '
            f"Choose another signal, or add --unit {name}=UNIT."
        )
    return unit


def _limits(signal: Any) -> dict[str, float]:
    """A DBC's own min and max are too often wrong. Its named values at either end are not."""
    unreal = {raw for raw, text in (signal.choices or {}).items() if _NOT_A_VALUE.search(str(text))}
    low = -signal.is_signed << signal.length - 1
    ends = {"min": (low, 1), "max": (low + (1 << signal.length) - 1, -1)}
    limits = {}
    for key, (raw, step) in ends.items():
        if raw in unreal:
            while raw in unreal:
                raw += step
            key = key if signal.scale > 0 else "max" if key == "min" else "min"
            limits[key] = round((raw - step / 2) * signal.scale + signal.offset, 9)
    return limits


def parse_assignments(preset: AnyPreset, entries: list[str]) -> dict[str, str]:
    assignments = {}
    for entry in entries:
        name, _, text = entry.partition("=")
        if not text.strip():
            raise UserError(f'"{entry}" must name an input first, such as coolant_c=ENGINE.Temp.')
        if (name := normal_key(name)) not in preset.all_inputs:
            raise UserError(
                f'{preset.name} has no input "{name}". {suggest(name, preset.all_inputs)}'
            )
        assignments[name] = text.strip()
    return assignments
