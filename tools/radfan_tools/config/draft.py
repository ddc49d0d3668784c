"""A file that is being edited, and so need not be valid."""

import json
import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

import tomlkit

from radfan_tools.config.boards import find_board, is_board_name, parse_board
from radfan_tools.config.document import UNNAMED, Document, as_overrides, parse_override
from radfan_tools.config.ecus import ecu_names, find_ecu
from radfan_tools.config.edit import edit_text
from radfan_tools.config.first_file import AFTER_RUN_BRINGS, HOLD_RELAY, usual
from radfan_tools.config.load import preset_of
from radfan_tools.config.placing import (
    I2C_JOBS,
    NoPin,
    as_toml,
    assign_pins,
    choices,
    choose_spi_pins,
    circuit_keys,
    jobs_of,
    new_entry,
)
from radfan_tools.errors import UserError
from radfan_tools.schema import units
from radfan_tools.schema.board import Board
from radfan_tools.schema.can.settings import SPI_KEYS, SpiInput, SpiOutput
from radfan_tools.schema.source import Source
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.wires import ADS_PINS, SwitchInput, SwitchOutput, Wire, ads_pin, pin_name

_NUMBER = r"[-+]?[\d.,]+"
_AFTER_RUN_ON = ("after_run.enabled", True)
_HOLD = "outputs.power_hold"
BUS_JOBS = {f"can.{k}": SpiInput if k == "miso" else SpiOutput for k in SPI_KEYS} | I2C_JOBS


class Draft:
    """The constructor raises UserError unless the file can be read, with its preset and board."""

    def __init__(self, source: Source, name: str) -> None:
        self.source = source
        document = Document(source.text, name)
        self.units = document.units
        self.preset = preset_of(document)
        self._given = document.data
        self._implied = self.preset.model.with_implied(document.data)
        self.board_name = str(document.data.get("board", "")).strip()
        if is_board_name(self.board_name):
            self.board, self.board_name = find_board(self.board_name), self.board_name.lower()
        elif source.board_text:
            self.board = parse_board(source.board_text, self.board_name)
        else:
            raise UserError(
                f'{name}: board: "{self.board_name}" is not one of radfan\'s boards. If it is a '
                "file of your own, open the two files together."
            )

    def written(self, key: str, implied: bool = False) -> Any:
        """None if it is not. With `implied`, also a default that another setting has changed."""
        value: Any = self._implied if implied else self._given
        for part in key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        return value

    def kinds(self) -> dict[str, type[Wire]]:
        """Every input and output that it could have, by key."""
        return jobs_of(self.preset)

    def pins(self) -> dict[str, int]:
        """By key, for those that have one."""
        pins = {}
        for key in (*self.kinds(), *BUS_JOBS):
            written = str(self.written(f"{key}.pin"))
            if number := re.search(r"\d{1,9}$", written):
                pins[key] = ads_pin(written) or int(number[0])
        return pins

    def _with_an_ads1115(self, *changes: str) -> Source:
        lacking = {key: kind for key, kind in I2C_JOBS.items() if not self.written(key)}
        pins = assign_pins(self.preset, self.board, lacking, self.pins().values())
        return self._with(*changes, *(f"{key}.pin={pin}" for key, pin in pins.items()))

    def _with(self, *changes: str, board: Board | None = None) -> Source:
        try:
            text = edit_text(self.source.text, changes, board or self.board)
            return self.source._replace(text=text)
        except TypeError:  # A table has been given a plain value.
            raise UserError("Put the file's errors right as text first.") from None

    def typed(self, key: str, text: str, shown: Iterable[str]) -> Source:
        """A bare number takes the first unit in `shown`. No text removes the key."""
        changed = self._typed(key, text, shown)
        if self.pins().get(key.removesuffix(".pin")) in ADS_PINS and self.written("ads1115"):
            draft = self._again(changed)
            if set(ADS_PINS).isdisjoint(draft.pins().values()):
                return draft._with("ads1115=none")
        return changed

    def _typed(self, key: str, text: str, shown: Iterable[str]) -> Source:
        text = " ".join(text.split()).removesuffix("°")
        if not text or text.lower() == "none":
            return self.source if self.written(key) is None else self._with(f"{key}=none")
        if (
            key.endswith(".pin")
            and (pin := ads_pin(text) or (text.isdecimal() and int(text[:9]))) in ADS_PINS
        ):
            return self._with_an_ads1115(f'{key}="{pin_name(pin)}"')
        units_shown = (re.fullmatch(rf"{_NUMBER}( ?[^\d\s.,\[].*)", each) for each in shown)
        unit = next(filter(None, units_shown), None)
        if unit and re.fullmatch(_NUMBER, text) and unit[1] != "k":
            text += unit[1]
        value = parse_override(f"{key}={text}")[1]
        if not isinstance(value, bool | int | float | list | str):
            text = json.dumps(text)  # Such as a date, which is no setting's value.
        changed = self._with(f"{key}={text}")
        return self._again(changed)._with_after_run() if (key, value) == _AFTER_RUN_ON else changed

    def _again(self, source: Source) -> "Draft":
        return Draft(source, UNNAMED)

    def _with_after_run(self) -> Source:
        """With the wires that keep it from flattening the battery."""
        draft = self
        for key in self.kinds():
            if key.partition(".")[2] in AFTER_RUN_BRINGS and draft.written(key) is None:
                with suppress(NoPin):  # `check` then says what is missing.
                    draft = self._again(draft.wired(key))
        if not self.board.ready_made:
            return draft.source
        return draft._with(*(f'{k}="{v}"' for k, v in HOLD_RELAY.items() if not self.written(k)))

    def wired(self, key: str, before: "Draft | None" = None) -> Source:
        """With this input or output on the best pin that is free, and no longer on CAN.

        If it was wired `before`, it gets its parts back, and its pin if it can.
        """
        kind, taken = self.kinds()[key], self.pins().values()
        pin = assign_pins(self.preset, self.board, {key: kind}, taken)[key]
        entry = new_entry(kind, pin, self.preset, self.board, key.partition(".")[2])
        if before and before.board != self.board:
            with suppress(UserError):  # What does not fit this board starts afresh.
                before = self._again(before.on_board(self.board_name))
        if before and before.board == self.board and key in before.pins():
            pin = pin if before.pins()[key] in taken else before.pins()[key]
            table = tomlkit.inline_table()
            table.update(before.written(key) | {"pin": pin_name(pin) if pin in ADS_PINS else pin})
            entry = table.as_string()
        changes = [f"{key}={entry}"]
        if self.written(f"can_{key}"):
            changes.append(f"can_{key}=none")
        return (self._with_an_ads1115 if pin in ADS_PINS else self._with)(*changes)

    def pins_for(self, key: str) -> list[int]:
        """Best first."""
        return choices(self.preset, self.board, key, (self.kinds() | BUS_JOBS)[key])

    def ecu(self) -> str:
        """The one that the file names, if it still reads any of its signals."""
        name = str(self.written("can.ecu")).strip().lower()
        signals = find_ecu(name).signals if name in ecu_names() else {}
        return name if any(self.written(f"can_inputs.{one}") for one in signals) else ""

    def without_ecu(self, before: "Draft | None") -> Source:
        """What the preset usually has goes back on a pin, as it was `before`."""
        names = [n for n in find_ecu(self.ecu()).signals if self.written(f"can_inputs.{n}")]
        others = self.written("can_inputs").keys() - {*names}
        gone = ["can.ecu", *(f"can_inputs.{n}" for n in names)] if others else ["can", "can_inputs"]
        draft = self._again(self._with(*(f"{key}=none" for key in gone)))
        for name in usual(self.preset):
            draft = self._again(draft.wired(f"inputs.{name}", before)) if name in names else draft
        return draft.source

    def following(self, new: "Draft", keys: Iterable[str]) -> Source:
        """With these keys as that file has them."""
        values = {key: new.written(key) for key in keys}
        return self._with(*as_overrides({k: v for k, v in values.items() if v != self.written(k)}))

    def on_board(self, name: str) -> Source:
        """A pin that suits that board stays, since its wire may be made already."""
        board, pins = find_board(name), self.pins()
        spi = {key: pins[f"can.{key}"] for key in SPI_KEYS if f"can.{key}" in pins}
        if spi and (board.chip != self.board.chip or not set(spi.values()) <= set(board.digital)):
            spi = choose_spi_pins(board, ())
        jobs = {key: kind for key, kind in self.kinds().items() if key in pins}
        changes = [f"board={json.dumps(name)}", *(f"can.{k}.pin={pin}" for k, pin in spi.items())]
        if board.ready_made and _HOLD in jobs:
            del jobs[_HOLD]
            changes += [f"{_HOLD}=none", *(f'{key}="{v}"' for key, v in HOLD_RELAY.items())]
        elif not board.ready_made and self.written("wiring.hold_relay"):
            changes.append("wiring.hold_relay=none")
            jobs[_HOLD] = SwitchOutput
        kept = {k: pins[k] for k in (*jobs, *I2C_JOBS) if self._stays(k, board, spi.values())}
        if not I2C_JOBS.keys() <= kept.keys():
            kept = {k: pin for k, pin in kept.items() if pin not in ADS_PINS and k not in I2C_JOBS}
        others = {key: kind for key, kind in jobs.items() if key not in kept}
        try:
            moved = kept | assign_pins(self.preset, board, others, [*spi.values(), *kept.values()])
        except NoPin:  # Those that stayed may have the only pins that another can use.
            moved = assign_pins(self.preset, board, jobs, spi.values())
        for key, pin in moved.items():
            changes.append(f"{key}.pin={as_toml(pin_name(pin) if pin in ADS_PINS else pin)}")
            changes += self._new_circuit(key, pin, board) if key in pins and key in jobs else []
        if self.written("ads1115") and not I2C_JOBS.keys() <= moved.keys():
            changes.append("ads1115=none")
        return self._with(*changes, board=board)._replace(board_text=None)

    def _stays(self, key: str, board: Board, taken: Collection[int]) -> bool:
        pin, kind = self.pins().get(key), (self.kinds() | I2C_JOBS)[key]
        suited = choices(self.preset, board, key, kind)
        if pin not in suited or pin in (*taken, *board.mcu.strapping):
            return False
        return bool(board.built_in(pin)) or not board.built_in(suited[0])

    def _new_circuit(self, key: str, pin: int, board: Board) -> list[str]:
        """The keys that must change, where one of the boards has part of the circuit built in."""
        old_pin, kind = self.pins()[key], self.kinds()[key]
        if not (board.built_in(pin) or self.board.built_in(old_pin)):
            return []
        sensor = THERMISTORS.get(str(self.written(f"{key}.sensor")).lower())
        keys = circuit_keys(kind, pin, board, sensor.curve if sensor else None)
        if issubclass(kind, SwitchInput | SwitchOutput):
            keys.setdefault("active", kind.model_fields["active"].default)
        return [
            f"{key}.{name}={'none' if value is None else as_toml(value)}"
            for name, value in keys.items()
            if value is not None or self.written(f"{key}.{name}") is not None
        ]

    def shown(self, value: object) -> str:
        with units.shown_in(self.units):
            value = units.as_written(value) if self.units == "us" else units.in_metric(value)
        if value is None or isinstance(value, str):
            return value or ""
        return json.dumps(value, ensure_ascii=False, default=str)
