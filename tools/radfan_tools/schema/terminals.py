"""What a ready-made board has built in behind its screw terminals, as its board file says it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from pydantic import PositiveFloat

from radfan_tools.schema.settings import Problem, Section

# By kind: the figures that a board file must give for it.
_FIGURES = {
    "input": ("on_volts", "off_volts"),
    "analogue": ("top_ohms", "bottom_ohms"),
    "contact": ("amps",),
    "solid-state": ("amps",),
}


class Terminals(Section):
    """Several that are alike."""

    kind: Literal[*_FIGURES]  # type: ignore[valid-type]
    names: list[str]  # As they are printed.
    pins: list[int]
    commons: list[str]  # The other side of each one's circuit, or one that they all share.
    active: Literal["high", "low"] = "high"
    volts: PositiveFloat  # The most that it takes.
    amps: PositiveFloat | None = None
    on_volts: PositiveFloat | None = None  # An input is surely on from here up,
    off_volts: PositiveFloat | None = None  # and surely off from here down.
    top_ohms: PositiveFloat | None = None
    bottom_ohms: PositiveFloat | None = None
    offset_volts: float = 0  # What its pin reads with nothing on the terminal.

    @property
    def ratio(self) -> float:
        """Of an analogue input's divider."""
        return (self.bottom_ohms or 0) / self.load_ohms

    @property
    def load_ohms(self) -> float:
        return (self.top_ohms or 0) + (self.bottom_ohms or 0)

    def each(self) -> Iterator["Terminal"]:
        commons = self.commons * len(self.pins) if len(self.commons) == 1 else self.commons
        for name, pin, common in zip(self.names, self.pins, commons, strict=False):
            yield Terminal(name, pin, common, self)

    def problems(self) -> Iterator[Problem]:
        if len(self.names) != len(self.pins) or len(self.commons) not in (1, len(self.pins)):
            yield Problem("", "give each pin a name, and give one common or one for each pin.")
        for key in _FIGURES[self.kind]:
            if getattr(self, key) is None:
                yield Problem("", f'terminals of the kind "{self.kind}" need {key}. Add it.')
        if self.on_volts and self.off_volts and self.on_volts <= self.off_volts:
            yield Problem("", "on_volts must be above off_volts.")


class Terminal(NamedTuple):
    name: str
    pin: int
    common: str
    alike: Terminals


class PlugIn(Section):
    """A module that needs no soldering."""

    title: str
    pins: list[int]  # SCK, SI, SO and CS for CAN. SDA and SCL for an ADS1115.
    crystal_mhz: int = 16
