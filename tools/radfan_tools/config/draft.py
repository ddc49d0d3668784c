"""A file that is being edited, and so need not be valid."""

import json
import re
from collections.abc import Iterable
from typing import Any

from radfan_tools.config.boards import find_board, is_board_name, parse_board
from radfan_tools.config.can_edit import choose_spi_pins
from radfan_tools.config.document import Document, parse_override
from radfan_tools.config.edit import edit_text
from radfan_tools.config.pin_checks import pins_for
from radfan_tools.config.template import FORMAT, assign_pins, new_entry
from radfan_tools.errors import UserError, suggest
from radfan_tools.presets import all_presets
from radfan_tools.schema import units
from radfan_tools.schema.ads1115 import I2C_KEYS, I2cLine
from radfan_tools.schema.board import Board
from radfan_tools.schema.can.settings import SPI_KEYS
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.source import Source
from radfan_tools.schema.wires import ADS_PINS, AnalogueInput, SwitchOutput, Wire, ads_pin, pin_name

_NUMBER = r"[-+]?[\d.,]+"


class Draft:
    """The constructor raises UserError unless the file can be read, with its preset and board."""

    def __init__(self, source: Source, name: str) -> None:
        self.source = source
        document = Document(source.text, name)
        document.require_format(FORMAT)
        self.units = document.units
        preset = str(document.data.get("preset", "")).strip().lower()
        if preset not in all_presets():
            wrong = "there is no such preset" if preset else "this is missing from its top"
            raise UserError(f"{name}: preset: {wrong}. {suggest(preset, all_presets())}")
        self.preset = all_presets()[preset]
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
        kinds: dict[str, type[Wire]] = {f"outputs.{s.name}": s.entry for s in self.preset.outputs}
        return kinds | {f"inputs.{name}": SIGNALS[name].wire for name in self.preset.all_inputs}

    def pins(self) -> dict[str, int]:
        """By key, for those that have one."""
        buses = [*(f"can.{key}" for key in SPI_KEYS), *(f"ads1115.{key}" for key in I2C_KEYS)]
        pins = {}
        for key in (*self.kinds(), *buses):
            written = str(self.written(f"{key}.pin"))
            if number := re.search(r"\d+$", written):
                pins[key] = ads_pin(written) or int(number[0])
        return pins

    def _with_an_ads1115(self, *changes: str) -> Source:
        lacking = {
            f"ads1115.{key}": I2cLine for key in I2C_KEYS if not self.written(f"ads1115.{key}")
        }
        pins = assign_pins(self.preset.name, self.board, dict(lacking), self.pins().values())
        return self._with(*changes, *(f"{key}.pin={pin}" for key, pin in pins.items()))

    def _with(self, *changes: str, board: Board | None = None) -> Source:
        try:
            text = edit_text(self.source.text, changes, board or self.board)
            return self.source._replace(text=text)
        except TypeError:  # A table has been given a plain value.
            raise UserError("Put the file's errors right as text first.") from None

    def typed(self, key: str, text: str, shown: Iterable[str]) -> Source:
        """A bare number takes the first unit in `shown`. No text removes the key."""
        text = " ".join(text.split()).removesuffix("°")
        if not text or text.lower() == "none":
            return self.source if self.written(key) is None else self._with(f"{key}=none")
        if (
            key.endswith(".pin")
            and (pin := ads_pin(text) or (text.isdecimal() and int(text))) in ADS_PINS
        ):
            return self._with_an_ads1115(f'{key}="{pin_name(pin)}"')
        units_shown = (re.fullmatch(rf"{_NUMBER}( ?[^\d\s.,\[].*)", each) for each in shown)
        unit = next(filter(None, units_shown), None)
        if unit and re.fullmatch(_NUMBER, text) and unit[1] != "k":
            text += unit[1]
        value = parse_override(f"{key}={text}")[1]
        if not isinstance(value, bool | int | float | list | str):
            text = json.dumps(text)  # Such as a date, which is no setting's value.
        return self._with(f"{key}={text}")

    def wired(self, key: str) -> Source:
        """With this input or output on the best pin that is free, and no longer on CAN."""
        kind = self.kinds()[key]
        taken = self.pins().values()
        free = [pin for pin in self.pins_for(kind) if pin not in taken]
        pin = (
            free[0] if free else assign_pins(self.preset.name, self.board, {key: kind}, taken)[key]
        )
        entry = new_entry(kind, pin, self.preset, self.board, key.partition(".")[2])
        changes = [f"{key}={entry}"]
        if self.written(f"can_{key}"):
            changes.append(f"can_{key}=none")
        return (self._with_an_ads1115 if pin in ADS_PINS else self._with)(*changes)

    def pins_for(self, kind: type[Wire]) -> list[int]:
        """Best first. An ADS1115's come last, since one must be bought."""
        may_add = issubclass(kind, AnalogueInput) and self.preset.in_a_car
        return pins_for(kind, self.board) + list(ADS_PINS) * may_add

    def on_board(self, name: str) -> Source:
        """A pin that suits that board stays, since its wire may be made already."""
        board, pins, kinds = find_board(name), self.pins(), self.kinds()
        spi = {key: pins[f"can.{key}"] for key in SPI_KEYS if f"can.{key}" in pins}
        if spi and (board.chip != self.board.chip or not set(spi.values()) <= set(board.digital)):
            spi = choose_spi_pins(board, set())
        kinds |= {f"ads1115.{key}": I2cLine for key in I2C_KEYS}
        jobs = {key: kind for key, kind in kinds.items() if pins.get(key) not in (None, *ADS_PINS)}
        kept = {
            key: pins[key]
            for key, kind in jobs.items()
            if pins[key] in pins_for(kind, board)
            and pins[key] not in (*spi.values(), *board.mcu.strapping)
            and not (
                issubclass(kind, SwitchOutput) and board.relays and pins[key] not in board.relays
            )
        }
        others = {key: kind for key, kind in jobs.items() if key not in kept}
        try:
            taken = [*spi.values(), *kept.values()]
            moved = kept | assign_pins(self.preset.name, board, others, taken)
        except UserError:  # Those that stayed may have the only pins that another can use.
            moved = assign_pins(self.preset.name, board, jobs, spi.values())
        changes = [
            f"board={json.dumps(name)}",
            *(f"can.{key}.pin={pin}" for key, pin in spi.items()),
        ]
        for key, pin in moved.items():
            changes.append(f"{key}.pin={pin}")
            if issubclass(jobs[key], SwitchOutput) and pin in board.relays:
                changes.append(f"{key}.active={board.relay_active}")
        return self._with(*changes, board=board)._replace(board_text=None)

    def shown(self, value: object) -> str:
        with units.shown_in(self.units):
            value = units.as_written(value)
        if value is None or isinstance(value, str):
            return value or ""
        return json.dumps(value, ensure_ascii=False, default=str)
