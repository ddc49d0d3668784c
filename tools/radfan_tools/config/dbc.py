"""Copies signals from a DBC file into a configuration, which then no longer needs that file."""

import logging
import re
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit

from radfan_tools.config.can_bus import TRIES_IN_A_TIMEOUT
from radfan_tools.config.dbc_lines import DbcLines, MessageLines, SignalLine
from radfan_tools.config.document import normal_key
from radfan_tools.config.retired import NO_IGNITION_ON_CAN
from radfan_tools.errors import UserError, suggest
from radfan_tools.files import read_text
from radfan_tools.presets.base import AnyPreset
from radfan_tools.schema.can.settings import ALL_BITS
from radfan_tools.schema.column_units import UNITS, find_unit, kind_of
from radfan_tools.schema.inputs import is_switch
from radfan_tools.words import Message, Remedy

LIMIT_MB = 20
_RUNNING_RPM = 400
_NOT_A_VALUE = re.compile(r"(?i)sna|invalid|error|fault|fail|not.?av|unav|unknown|init|reserved")
_USUAL_TIMEOUT_MS, _LONGEST_TIMEOUT_MS = 1000, 60_000
_J1939_SLOWEST_MS = 1000  # Of what fans need, for a file that gives no period.
_J1939_LAST_BYTE = 0xFA  # A top byte above this means an error, or no reading.
_FD_FORMATS = ("14", "15", "StandardCAN_FD", "ExtendedCAN_FD")


def _toml(keys: dict[str, object]) -> str:
    def written(key: str, value: object) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(_toml, value))}]"
        return f"0x{value:X}" if key in ("id", "mask") else str(tomlkit.item(value).as_string())

    return "{ " + ", ".join(f"{key} = {written(key, value)}" for key, value in keys.items()) + " }"


def _place(signal: Any) -> dict[str, object]:
    big = {"byte_order": "big"} if signal.byte_order == "big_endian" else {}
    return {"start": signal.start, "length": signal.length} | big


class Dbc:
    def __init__(self, path: Path, text: str | None = None) -> None:
        """Given `text`, the file is not read, and `path` only names it in messages."""
        self._path = path
        text = read_text(path, LIMIT_MB) if text is None else text
        self._lines = DbcLines(text)
        self._signals: dict[str, tuple[MessageLines, SignalLine]] = {}
        for message in self._lines.messages:
            for signal in message.signals:
                name, copies = f"{message.name}.{signal.name}", count(2)
                while (known := self._signals.get(name)) and (
                    (known[0].number, known[1]) != (message.number, signal)
                ):
                    name = f"{message.name}.{signal.name}#{next(copies)}"
                self._signals[name] = message, signal
        if not (self._signals or re.search(r"(?m)^\s*(VERSION|BU_|BO_|CM_)\b", text)):
            raise UserError(
                f"{path} cannot be read as a DBC file: it has no message (BO_) with a signal (SG_)."
            )

    def listing(self, containing: str) -> Iterator[tuple[str, str, str]]:
        for name, (message, signal) in self._signals.items():
            if containing.lower() in name.lower():
                yield name, f"0x{message.identifier:X}", signal.unit

    def _find(self, reference: str) -> str:
        wanted = reference.strip().lower().removesuffix("#1")
        names = [
            name
            for name in self._signals
            for own in [name.lower() if "#" in reference else name.lower().partition("#")[0]]
            if wanted in (own, own.partition(".")[2])
        ]
        if reference in names and f"{reference}#2" not in names:
            return reference
        if len(names) != 1:
            names = [f"{name}#1" if f"{name}#2" in names else name for name in names]
            remedy = (
                f"It could be: {', '.join(names)}." if names else suggest(reference, self._signals)
            )
            if not names and reference.rpartition(".")[2].strip() in self._lines.orphans:
                remedy = "It is there, but the BO_ line above it is damaged."
            raise UserError(f'{self._path} has no one signal "{reference}". {remedy[:600]}')
        return names[0]

    def _parse(self, name: str) -> tuple[Any, list[object]]:
        """The signal as cantools reads it, and the pages that it is in."""
        import cantools  # It is slow to load.

        logging.getLogger("cantools").setLevel(logging.ERROR)
        message, line = self._signals[name]
        if message.length > 8 or self._lines.attribute(message, "VFrameFormat") in _FD_FORMATS:
            raise UserError(
                f"{name} is in a CAN FD message, which radfan cannot read. Choose another."
            )
        try:
            text = self._lines.alone(message, line)
            database: Any = cantools.database.load_string(text, "dbc", False, sort_signals=None)
        except Exception:  # Its parser's errors share no other base.
            raise UserError(
                f"{self._path}: a line about {name} is damaged. Its SG_ line should look like: "
                'SG_ Temp : 0|8@1+ (1,-40) [-40|215] "degC" ECU'
            ) from None
        signal, *others = database.messages[0].signals
        switches, pages, paged = {other.name: other for other in others}, list[object](), signal
        while paged.multiplexer_ids and (switch := switches.pop(paged.multiplexer_signal, None)):
            pages.append(_place(switch) | {"value": min(paged.multiplexer_ids)})
            paged = switch
        for unsupported, what in (
            (
                line.page.startswith("m") and not pages,
                "multiplexed, but its multiplexer is missing",
            ),
            (pages and paged.multiplexer_ids, "multiplexed, but its multiplexer is missing"),
            (message.identifier > ALL_BITS, "in no real message"),
            (signal.length > 30 and not (signal.is_float and signal.length == 32), "too long"),
        ):
            if unsupported:
                raise UserError(f"{name} is {what}, so radfan cannot read it. Choose another.")
        return signal, pages

    def _j1939_mask(self, message: MessageLines) -> int | None:
        """Without the priority and the addresses. None if it is not J1939, or those matter."""
        group = message.identifier >> 16 & 0x3FF
        said = [self._lines.attribute(message, name) for name in ("ProtocolType", "VFrameFormat")]
        if not (message.extended and ("J1939" in "".join(said).upper() or 0xF0 <= group < 0xFF)):
            return None
        mask = 0x03FFFF00 if group & 0xFF >= 0xF0 else 0x03FF0000
        twins = (
            m for m in self._lines.messages if m.extended and m.identifier != message.identifier
        )
        return None if any((m.number ^ message.number) & mask == 0 for m in twins) else mask

    def _times(self, message: MessageLines, is_j1939: bool) -> dict[str, object]:
        stated = re.match(r"\d{1,7}", self._lines.attribute(message, "GenMsgCycleTime"))
        period_ms = int(stated[0]) if stated else 0
        timeout_ms = TRIES_IN_A_TIMEOUT * (period_ms or _J1939_SLOWEST_MS * is_j1939)
        keys: dict[str, object] = {"period": f"{period_ms} ms"} if period_ms else {}
        if timeout_ms > _USUAL_TIMEOUT_MS:
            keys["timeout"] = f"{min(timeout_ms, _LONGEST_TIMEOUT_MS) / 1000:g} s"
        return keys

    def entry(
        self, name: str, reference: str, unit: str | None, warn: Callable[[str], None]
    ) -> str:
        """As an inline table."""
        full_name = self._find(reference)
        (message, line), (signal, pages) = self._signals[full_name], self._parse(full_name)
        mask = self._j1939_mask(message)
        keys: dict[str, object] = {"id": message.identifier}
        optional = {
            "extended": message.extended,
            "mask": mask,
            **_place(signal),
            "when": pages,
            "signed": signal.is_signed and not signal.is_float,
            "is_float": signal.is_float,
            "scale": signal.scale != 1 and signal.scale,
            "offset": signal.offset,
        }
        keys |= {key: value for key, value in optional.items() if value or key == "start"}
        if not signal.scale:
            raise UserError(f"{full_name} has a scale of 0, so it says nothing. Choose another.")
        if not is_switch(name):
            keys["unit"] = _unit(name, reference, unit or line.unit, warn)
            keys |= _limits(signal)
        elif name == "engine_running" and (find_unit("rpm", line.unit) or signal.length > 8):
            keys["on_above"] = _RUNNING_RPM
        elif signal.length > 1 and not (mask and signal.length == 2):
            warn(f"{reference} has several values. Any above 0 is taken as on: see docs/dbc.md.")
        if mask and (most := _j1939_most(signal)):
            keys["max"] = most
        return _toml(keys | self._times(message, bool(mask)))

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
    kind, remedy = kind_of(name), Message(Remedy.SIGNAL_UNIT, name)
    if not (stated or "").strip():
        assumed = next(iter(UNITS[kind]))
        warn(Message("{} has no unit. It is taken as {}: if not, {}.", reference, assumed, remedy))
        return assumed
    if not (unit := find_unit(kind, stated or "")):
        words = '{} is in "{}", and {} takes {}. Choose another signal, or {}.'
        raise UserError(Message(words, reference, stated, name, ", ".join(UNITS[kind]), remedy))
    return unit


def _j1939_most(signal: Any) -> float | None:
    """Just above its last real value. Another sender of the message fills it with ones."""
    if signal.is_signed or signal.scale < 0 or not (signal.length == 2 or signal.length % 8 == 0):
        return None
    raws = 2 if signal.length == 2 else _J1939_LAST_BYTE + 1 << signal.length - 8
    return float(round((raws - 0.5) * signal.scale + signal.offset, 9))


def _limits(signal: Any) -> dict[str, float]:
    """A DBC's own min and max are too often wrong. Its named values at either end are not."""
    unreal = {raw for raw, text in (signal.choices or {}).items() if _NOT_A_VALUE.search(str(text))}
    low = -signal.is_signed << signal.length - 1
    ends = {"min": (low, 1), "max": (low + (1 << signal.length) - 1, -1)}
    limits: dict[str, float] = {}
    if signal.is_float:
        return limits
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
        if name == "ignition":
            raise UserError(
                f'"{entry}": {NO_IGNITION_ON_CAN} Wire it to a pin, or give the board a switched '
                "feed."
            )
        assignments[name] = text.strip()
    return assignments
