"""A file as a form: every field that it can have, with its present value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from radfan_tools.config.draft import BUS_JOBS, Draft
from radfan_tools.config.pin_checks import BUS_CHIPS
from radfan_tools.config.placing import titles_of
from radfan_tools.config.reference import Setting, all_settings, settings_of
from radfan_tools.schema.can.settings import CanInput
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.headers import HEADERS
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.settings import Origin
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.wires import ADS_PINS, pin_name

_TITLES = {
    "ac": "A/C",
    "can": "CAN",
    "ads1115": "ADS1115",
    "after_run": "After-run",
    "wiring": "Your fans",
}
_LISTS: dict[str, Mapping[str, Any]] = {"sensor": THERMISTORS, "profile": FAN_PROFILES}
# Of an input's or output's keys, those that say which part the user has.
_USUAL_KEYS = ("sensor", "pullup", "profile")
_NESTED = {"when", "dead"}  # A CAN input's keys that only the text can show.
_IN_HEX = ("id", "mask", "pid", "address")
_OBD_KEYS = ("pid", "optional")


@dataclass(frozen=True)
class Field:
    key: str
    meaning: str
    value: str  # As it would be typed, in the file's units. A switch is "true" or "false".
    default: str
    origin: Origin  # Of the default.
    limits: tuple[str, str] | None
    choices: dict[str, str]  # Their titles, by value.
    is_switch: bool
    usual: bool


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    fields: list[Field]


@dataclass(frozen=True)
class Connection(Table):
    """An input or an output. It has no fields unless it is wired."""

    wired: bool
    required: bool
    pin: int | None
    pins: list[int]  # Those that could do its job.


class BoardLeg(NamedTuple):
    label: str
    gpio: int | None


@dataclass(frozen=True)
class Form:
    preset_title: str
    board: str
    board_title: str
    units: str
    ecu: str  # The one whose signals it reads, or nothing.
    tables: list[Table]
    connections: list[Connection]
    legs: tuple[list[BoardLeg], list[BoardLeg]]  # Down the left, and down the right.
    legs_in_order: bool  # Otherwise their places on the board are not known.
    used_by: dict[int, list[str]]  # The keys that have each pin.
    ads_legs: list[BoardLeg]  # Of an ADS1115, if one is fitted.


def _fields(draft: Draft, settings: Iterable[Setting], subject: str = "") -> list[Field]:
    fields = []
    for setting in settings:
        name, value = setting.key.rpartition(".")[2], draft.written(setting.key, implied=True)
        implied = value if draft.written(setting.key) is None else None
        default = draft.shown(setting.default if implied is None else implied)
        choices = {choice: choice for choice in setting.choices}
        choices |= {key: item.title for key, item in _LISTS.get(name, {}).items()}
        shown = default if value is None else draft.shown(value)
        if name in _IN_HEX:
            default, shown = (f"0x{int(n):X}" if n.isdecimal() else n for n in (default, shown))
        is_switch = isinstance(setting.default, bool)
        field = Field(
            setting.key,
            setting.meaning.facts[-1],  # Without its subject, which heads the table.
            shown.lower() if choices or is_switch else shown,
            default,
            setting.origin,
            setting.limits,
            choices,
            is_switch,
            setting.usual or (name in _USUAL_KEYS and bool(subject)),
        )
        if name not in ("pin", "ecu") and not isinstance(value, dict):
            fields.append(field)
    return fields


def _legs(draft: Draft) -> tuple[list[BoardLeg], list[BoardLeg]]:
    board, header = draft.board, HEADERS.get(draft.board.header)

    def leg(mark: str) -> BoardLeg:
        return (
            BoardLeg(board.place(int(mark)), int(mark)) if mark.isdigit() else BoardLeg(mark, None)
        )

    if header:
        return [*map(leg, header.left)], [*map(leg, header.right)]
    pins = (*board.relays, *board.by_pin, *board.fittings, *sorted(board.analogue + board.digital))
    legs = [leg(str(pin)) for pin in pins]
    return legs[: (len(legs) + 1) // 2], legs[(len(legs) + 1) // 2 :]


def form_of(draft: Draft) -> Form:
    preset, pins = draft.preset, draft.pins()
    by_table: dict[str, list[Setting]] = {}
    for setting in all_settings(preset):
        by_table.setdefault(setting.key.rpartition(".")[0], []).append(setting)
    on_can = [name for name in preset.all_inputs if draft.written(f"can_inputs.{name}")]
    tables = [
        Table(name, _title(name), _fields(draft, by_table.get(name, ())))
        for name in preset.tables
        if {"can": on_can, "ads1115": set(pins.values()) & set(ADS_PINS)}.get(name, True)
    ]
    for name in on_can:
        key = f"can_inputs.{name}"
        shown = settings_of(key, CanInput)
        hidden = (
            set(CanInput.model_fields) - set(_OBD_KEYS) if draft.written(f"{key}.pid") else _NESTED
        )
        fields = _fields(draft, (s for s in shown if s.key.rpartition(".")[2] not in hidden))
        tables.append(Table(key, f"{SIGNALS[name].title}, over CAN", fields))

    titles = titles_of(preset)
    required = {f"outputs.{slot.name}" for slot in preset.outputs if slot.required}
    connections = []
    for key in draft.kinds():
        wired = draft.written(key) is not None
        if wired or key == "inputs.ignition" or key.removeprefix("inputs.") not in on_can:
            fields = _fields(draft, by_table[key], titles[key]) if wired else []
            usable = draft.pins_for(key)
            connections.append(
                Connection(key, titles[key], fields, wired, key in required, pins.get(key), usable)
            )
    for key in BUS_JOBS if not draft.board.ready_made else ():
        table, _, line = key.partition(".")
        if any(one.key == table for one in tables):
            title = f"The {BUS_CHIPS[table]}'s {line.upper()}"
            connections.append(
                Connection(key, title, [], True, True, pins.get(key), draft.pins_for(key))
            )
    return Form(
        preset.title,
        draft.board_name,
        draft.board.title,
        draft.units,
        draft.ecu(),
        tables,
        connections,
        _legs(draft),
        draft.board.header in HEADERS,
        {pin: [key for key in pins if pins[key] == pin] for pin in pins.values()},
        [BoardLeg(f"ADS1115 {pin_name(pin)}", pin) for pin in ADS_PINS],
    )


def _title(table: str) -> str:
    return _TITLES.get(table) or table.replace("_", " ").capitalize().replace("Ac ", "A/C ")
