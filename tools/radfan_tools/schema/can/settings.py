"""The [can] table, and the entries under [can_inputs]."""

from collections.abc import Iterator
from typing import Literal

from pydantic import FiniteFloat, field_validator

from radfan_tools.schema import units
from radfan_tools.schema.settings import Problem, Range, Section, setting, time_between
from radfan_tools.schema.wires import Wire

_MOST_BITS = 30  # A board's small integers hold no more.
_LONG_ID_FLAG = 1 << 29
SPI_KEYS = ("sck", "mosi", "miso", "cs")


class SpiOutput(Wire):
    pass


class SpiInput(Wire):
    pass


class CanSettings(Section):
    bitrate: int = setting(
        "500 kbit/s",
        "The speed of the bus",
        Range(units.BITRATE, "125 kbit/s", "1000 kbit/s"),
        shown=True,
    )
    crystal: int = setting(
        "8 MHz",
        "As printed on the MCP2515 module's crystal",
        Range(units.FREQUENCY, "8 MHz", "16 MHz"),
        shown=True,
    )
    acknowledge: bool = setting(
        False, "True only if the ECU and this board are alone on the bus", shown=True
    )
    timeout: int = setting(
        "1 s", "A signal that is silent this long has failed", time_between("0.5 s", "5 s")
    )
    sck: SpiOutput | None = setting(None, "The MCP2515's clock, as { pin = 18 }")
    mosi: SpiOutput | None = setting(None, "Its SI")
    miso: SpiInput | None = setting(None, "Its SO")
    cs: SpiOutput | None = setting(None, "Its chip select")

    @property
    def wires(self) -> dict[str, Wire]:
        return {key: wire for key in SPI_KEYS if (wire := getattr(self, key))}


class CanInput(Section):
    """As a DBC file describes a signal."""

    id: int = setting(..., "The message's identifier")
    extended: bool = setting(False, "True for 29 bits. An identifier over 0x7FF implies it")
    start: int = setting(..., "The lowest bit if little-endian, else the highest")
    length: int = setting(1, "In bits")
    byte_order: Literal["little", "big"] = setting("little", "little (Intel) or big (Motorola)")
    signed: bool = setting(False, "Two's complement")
    scale: FiniteFloat = setting(1, "The value is raw times scale, plus offset")
    offset: FiniteFloat = setting(0, "See scale")
    unit: str | None = setting(None, "Of that value")
    min: FiniteFloat | None = setting(None, "A lower value counts as silence")
    max: FiniteFloat | None = setting(None, "...and so does a higher one")
    on_above: FiniteFloat = setting(0, "A switch is on above this value")
    on_below: FiniteFloat | None = setting(None, "...and below this one")
    inverted: bool = setting(False, "True if it is off there instead")
    period: int | None = setting(None, "How often it is sent", time_between("1 ms", "60 min"))

    @field_validator("id", mode="before")
    @classmethod
    def _read_hex(cls, value: object) -> object:
        try:
            return int(value, 0) if isinstance(value, str) else value
        except ValueError:
            raise ValueError("this must be a number, such as 0x1A0.") from None

    @property
    def key(self) -> int:
        return self.id | _LONG_ID_FLAG * (self.extended or self.id > 0x7FF)

    def bits(self) -> list[int]:
        """Their places in the frame, most significant first."""
        if self.byte_order == "little":
            return list(range(self.start, self.start + self.length))[::-1]
        return [place ^ 7 for place in range(self.start ^ 7, (self.start ^ 7) + self.length)]

    def problems(self) -> Iterator[Problem]:
        if not 0 <= self.id < _LONG_ID_FLAG:
            yield Problem("id", "this is out of range. Use 0 to 0x1FFFFFFF.")
        if not 1 <= self.length <= _MOST_BITS:
            yield Problem("length", f"radfan reads signals of 1 to {_MOST_BITS} bits.")
        elif not all(0 <= place < 64 for place in self.bits()):
            yield Problem("start", "the signal does not fit in 8 bytes. CAN FD is not supported.")
        if not self.scale:
            yield Problem("scale", "this cannot be 0.")
