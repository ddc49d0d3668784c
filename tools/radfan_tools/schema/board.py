"""A board: which of a chip's pins it brings out, and which drive its relays."""

import re
from collections.abc import Iterator
from typing import Literal

from radfan_tools.schema.chips import CHIPS, ChipRecord
from radfan_tools.schema.headers import HEADERS
from radfan_tools.schema.settings import Problem, Section
from radfan_tools.schema.wires import ADS_PINS, pin_name


class Board(Section):
    title: str = "your board"
    chip: Literal[*CHIPS]  # type: ignore[valid-type]
    micropython: str = ""  # The build's name at micropython.org, if it is not the chip's usual one.
    relays: list[int] = []
    relay_active: Literal["high", "low"] = "high"
    analogue: list[int] = []
    digital: list[int] = []  # In the order that `radfan init` hands them out.
    taken: dict[int, str] = {}
    notes: list[str] = []
    header: Literal["none", *HEADERS] = "none"  # type: ignore[valid-type]
    supply_leg: str = "5V"  # Where its power goes in, as that is marked.
    supply_volts: int = 5
    flash_mb: int = 0  # Its flash chip, if that is smaller than a Pico of its kind has.
    heap_kb: int = 0  # What its MicroPython has free, if that is not as usual for the chip.

    @property
    def mcu(self) -> ChipRecord:
        return CHIPS[self.chip]

    @property
    def free_heap_kb(self) -> int:
        return self.heap_kb or self.mcu.heap_kb

    @property
    def micropython_build(self) -> str:
        return self.micropython.upper() or self.mcu.micropython

    def leg_name(self, marked: str) -> str:
        """`marked` is a GPIO's number, or what is printed beside any other leg."""
        header = HEADERS.get(self.header)
        if number := header.leg_number(marked) if header else None:
            return f"{'GPIO ' if marked.isdigit() else ''}{marked}, leg {number}"
        return f"GPIO {marked}, leg IO{marked}" if marked.isdigit() else marked

    def place(self, gpio: int) -> str:
        """Its number alone could be taken for a leg's."""
        if gpio in ADS_PINS:
            return f"the ADS1115's {pin_name(gpio)}"
        if gpio in self.relays:
            return f"GPIO {gpio}, board relay {self.relays.index(gpio) + 1}"
        return self.leg_name(str(gpio))

    def problems(self) -> Iterator[Problem]:
        mcu = self.mcu
        if not re.fullmatch(r"[A-Z0-9_]+", self.micropython_build):
            yield Problem("micropython", "this must be a build's name, such as RPI_PICO_W.")
        if self.supply_volts not in (5, 12):
            yield Problem("supply_volts", "this must be 5 or 12.")
        if self.heap_kb < 0:
            yield Problem("heap_kb", "this must be what gc.mem_free() shows, in KB.")
        seen = set(self.taken)
        for key in ("relays", "analogue", "digital"):
            for pin in getattr(self, key):
                if pin not in mcu.pins:
                    wrong = f"the {mcu.title} has no pin {pin}"
                elif pin in mcu.reserved:
                    wrong = f"pin {pin} belongs to {mcu.reserved[pin]}"
                elif pin in seen:
                    wrong = f"pin {pin} is listed twice"
                elif key == "analogue" and pin not in mcu.adc_pins:
                    wrong = f"pin {pin} has no usable ADC"
                elif key == "relays" and pin in mcu.input_only:
                    wrong = f"pin {pin} can only be an input"
                else:
                    seen.add(pin)
                    continue
                yield Problem(key, f"{wrong}. Take it out of this list.")
