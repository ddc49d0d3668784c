"""A board: which of a chip's pins it brings out, and what it has built in."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from radfan_tools.schema.chips import CHIPS, ChipRecord
from radfan_tools.schema.headers import HEADERS
from radfan_tools.schema.settings import Problem, Section
from radfan_tools.schema.terminals import PlugIn, Terminal, Terminals
from radfan_tools.schema.wires import ADS_PINS, pin_name

_FITTINGS = {"buzzer": "high", "led": "high", "button": "low"}  # With the level that is on.
_PLUG_INS = {"can": 4, "ads1115": 2}  # With the number of their pins.
_OUTPUTS = ("relays", "contact", "solid-state", "buzzer", "led")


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
    needs: list[str] = []  # What must be bought with it.
    header: Literal["none", *HEADERS] = "none"  # type: ignore[valid-type]
    supply_leg: str = "5V"  # Where its power goes in, as that is marked.
    ground_leg: str = "GND"
    supply_volts: int = 5
    supply_range: tuple[float, float] | None = None  # In volts.
    surge_volts: float = 0  # What its supply takes for a moment, if that is more.
    drain_ma: float = 0  # From 12 V, if it is known.
    flash_mb: int = 0  # Its flash chip, if that is smaller than a Pico of its kind has.
    heap_kb: int = 0  # What its MicroPython has free, if that is not as usual for the chip.
    buzzer: int | None = None
    led: int | None = None
    button: int | None = None
    terminals: list[Terminals] = []
    can: PlugIn | None = None
    ads1115: PlugIn | None = None

    @property
    def ready_made(self) -> bool:
        """It is wired with a screwdriver alone, so it can do only what its terminals can."""
        return bool(self.terminals)

    @cached_property
    def by_pin(self) -> dict[int, Terminal]:
        return {one.pin: one for alike in self.terminals for one in alike.each()}

    def behind(self, pin: int, measures: bool) -> Terminals | None:
        """The circuit at this pin's terminal. For a wire that it `measures`, only a divider."""
        found = self.by_pin.get(pin)
        return found.alike if found and (found.alike.kind == "analogue" or not measures) else None

    @cached_property
    def fittings(self) -> dict[int, str]:
        """Its buzzer, LED and button, by pin."""
        return {pin: name for name in _FITTINGS if (pin := getattr(self, name)) is not None}

    @property
    def most_volts(self) -> float:
        usual = 5.5 if self.supply_volts == 5 else 24
        return max(self.supply_range[1] if self.supply_range else usual, self.surge_volts)

    def active_level(self, pin: int) -> str | None:
        """The level that is on, where the board's own circuit settles that."""
        if pin in self.by_pin:
            return self.by_pin[pin].alike.active
        return (
            self.relay_active if pin in self.relays else _FITTINGS.get(self.fittings.get(pin, ""))
        )

    def built_in(self, pin: int) -> str:
        """What the board has on this pin, if anything."""
        if pin in self.by_pin:
            return f"terminal {self.by_pin[pin].name}"
        if pin in self.fittings:
            return f"the board's {self.fittings[pin].replace('led', 'LED')}"
        return f"board relay {self.relays.index(pin) + 1}" if pin in self.relays else ""

    @property
    def mcu(self) -> ChipRecord:
        return CHIPS[self.chip]

    @property
    def free_heap_kb(self) -> int:
        return self.heap_kb or self.mcu.heap_kb

    @property
    def micropython_build(self) -> str:
        return self.micropython.upper() or self.mcu.micropython

    @property
    def refuses_pico_images(self) -> bool:
        """They lack the upper pins, and on a smaller flash their files wrap on to the program."""
        small = 0 < self.flash_mb < (2 if self.chip == "rp2040" else 4)
        return self.mcu.takes_uf2 and (small or self.mcu.family != self.chip)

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
            return f"GPIO {gpio}, {self.built_in(gpio)}"
        return self.built_in(gpio) or self.leg_name(str(gpio))

    def problems(self) -> Iterator[Problem]:
        mcu = self.mcu
        if not re.fullmatch(r"[A-Z0-9_]+", self.micropython_build):
            yield Problem("micropython", "this must be a build's name, such as RPI_PICO_W.")
        if self.supply_volts not in (5, 12):
            yield Problem("supply_volts", "this must be 5 or 12.")
        if self.heap_kb < 0:
            yield Problem("heap_kb", "this must be what gc.mem_free() shows, in KB.")
        yield from self._ready_made_problems()
        seen = set(self.taken)
        for key, use, pins in self._pin_lists():
            for pin in pins:
                if pin not in mcu.pins:
                    wrong = f"the {mcu.title} has no pin {pin}"
                elif pin in mcu.reserved:
                    wrong = f"pin {pin} belongs to {mcu.reserved[pin]}"
                elif pin in seen:
                    wrong = f"pin {pin} is listed twice"
                elif use == "analogue" and pin not in mcu.adc_pins:
                    wrong = f"pin {pin} has no usable ADC"
                elif use in _OUTPUTS and pin in mcu.input_only:
                    wrong = f"pin {pin} can only be an input"
                else:
                    seen.add(pin)
                    continue
                yield Problem(key, f"{wrong}. Take it out of this list.")

    def _pin_lists(self) -> Iterator[tuple[str, str, list[int]]]:
        """Each list's key, what its pins are for, and the pins."""
        for key in ("relays", "analogue", "digital"):
            yield key, key, getattr(self, key)
        yield from (
            (key, key, [pin]) for key in _FITTINGS if (pin := getattr(self, key)) is not None
        )
        yield from (("terminals", alike.kind, alike.pins) for alike in self.terminals)
        yield from ((key, key, one.pins) for key in _PLUG_INS if (one := getattr(self, key)))

    def _ready_made_problems(self) -> Iterator[Problem]:
        for alike in self.terminals:
            yield from (problem.under("terminals") for problem in alike.problems())
        names = [one.name for one in self.by_pin.values()]
        if len({*names, self.supply_leg, self.ground_leg}) < len(names) + 2:
            yield Problem("terminals", "two terminals have one name. Tell them apart.")
        if self.ready_made and (self.relays or self.analogue or self.digital):
            message = "a board with these lists no bare pins. Delete relays, analogue and digital."
            yield Problem("terminals", message)
        if self.ready_made and not (self.supply_range and self.supply_volts == 12):
            message = "a board with terminals takes the car's supply. Give supply_range, as [7, 36]"
            yield Problem("supply_range", f"{message}, and supply_volts = 12.")
        for key, count in _PLUG_INS.items():
            if (one := getattr(self, key)) and not (self.ready_made and len(one.pins) == count):
                yield Problem(key, f"this is for a board with terminals, and needs {count} pins.")
