"""The [can] table, and the entries under [can_inputs]."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, FiniteFloat, model_validator

from radfan_tools.schema import units
from radfan_tools.schema.can import obd
from radfan_tools.schema.settings import Problem, Range, Section, setting, time_between
from radfan_tools.schema.wires import Wire
from radfan_tools.words import Message, Remedy

_MOST_BITS = 30  # A board's small integers hold no more.
_FLOAT_BITS = 32
LONG_ID = 1 << 29  # A message's key is its identifier, with this added if that has 29 bits.
ALL_BITS = LONG_ID - 1
_OUT_OF_RANGE = "this is out of range. Use 0 to 0x1FFFFFFF."
SPI_KEYS = ("sck", "mosi", "miso", "cs")


class SpiOutput(Wire):
    pass


class SpiInput(Wire):
    pass


class CanSettings(Section):
    ecu: str | None = setting(None, Message("The ECU whose signals these are, {}", Remedy.LIST))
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
        False, "The ECU may be alone on its bus. Never say so of a car's own bus", shown=True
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


def _hex(value: object) -> object:
    try:
        return int(value, 0) if isinstance(value, str) else value
    except ValueError:
        raise ValueError("this must be a number, such as 0x1A0.") from None


Hex = Annotated[int, BeforeValidator(_hex)]


class Bits(Section):
    start: int = setting(..., "The lowest bit if little-endian, else the highest")
    length: int = setting(1, "In bits")
    byte_order: Literal["little", "big"] = setting("little", "little (Intel) or big (Motorola)")

    def bits(self) -> list[int]:
        """Their places in the frame, most significant first."""
        if self.byte_order == "little":
            return list(range(self.start, self.start + self.length))[::-1]
        return [place ^ 7 for place in range(self.start ^ 7, (self.start ^ 7) + self.length)]

    def levels(self, raw: int) -> list[list[int]]:
        """The place and level of each bit."""
        return [[place, raw >> i & 1] for i, place in enumerate(reversed(self.bits()))]

    def _place_problems(
        self, values: Iterable[int] = (), longest: int = _MOST_BITS
    ) -> Iterator[Problem]:
        if not 1 <= self.length <= longest:
            yield Problem("length", f"radfan reads signals of 1 to {_MOST_BITS} bits.")
        elif not all(0 <= place < 64 for place in self.bits()):
            yield Problem("start", "the signal does not fit in 8 bytes. CAN FD is not supported.")
        elif not all(0 <= value < 1 << self.length for value in values):
            yield Problem("length", "this is too few bits for its value.")


class Page(Bits):
    """A multiplexer: the signal is only in the frames that have this value here."""

    value: Hex = setting(..., "The value that those bits must have")

    def problems(self) -> Iterator[Problem]:
        return self._place_problems([self.value])


class DeadFlag(Bits):
    id: Hex | None = setting(None, "If it is in another message than the signal")
    values: tuple[Hex, ...] = setting((1,), "The values that say so")

    def problems(self) -> Iterator[Problem]:
        yield from self._place_problems(self.values)
        if not 0 <= (self.id or 0) <= ALL_BITS:
            yield Problem("id", _OUT_OF_RANGE)


class CanInput(Bits):
    """As a DBC file describes a signal."""

    id: Hex = setting(..., "The message's identifier")
    extended: bool = setting(False, "True for 29 bits. An identifier over 0x7FF implies it")
    mask: Hex = setting(ALL_BITS, "The bits of the identifier that must match")
    pid: Hex | None = setting(None, "In place of id: an OBD-II reading to ask for")
    when: tuple[Page, ...] = setting((), "For a multiplexed signal: which frames have it")
    signed: bool = setting(False, "Two's complement")
    is_float: bool = setting(False, "True for a 32-bit floating-point number")
    scale: FiniteFloat = setting(1, "The value is raw times scale, plus offset")
    offset: FiniteFloat = setting(0, "See scale")
    unit: str | None = setting(None, "Of that value")
    min: FiniteFloat | None = setting(None, "A lower value counts as silence")
    max: FiniteFloat | None = setting(None, "...and so does a higher one")
    on_above: FiniteFloat = setting(0, "A switch is on above this value")
    on_below: FiniteFloat | None = setting(None, "...and below this one")
    inverted: bool = setting(False, "True if it is off there instead")
    dead: DeadFlag | None = setting(None, "Where the ECU says that this sensor is dead")
    optional: bool = setting(False, "True if its silence is no fault: it then counts as not wired")
    period: int | None = setting(None, "How often it is sent", time_between("1 ms", "60 min"))
    timeout: int | None = setting(None, "In place of can.timeout", time_between("0.5 s", "60 s"))

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        if isinstance(given.get("when"), dict):
            given = given | {"when": [given["when"]]}
        if isinstance(pid := _hex(given.get("pid")), int):
            return obd.implied(pid) | given
        return given

    @property
    def key(self) -> int:
        return self.id | LONG_ID * (self.extended or self.id > 0x7FF)

    @property
    def key_mask(self) -> int:
        return LONG_ID | self.mask

    @property
    def message(self) -> str:
        """Where it comes from, in words."""
        if self.pid is not None:
            return f"OBD-II PID 0x{self.pid:02X}"
        pages = "".join(f", page {page.value}" for page in self.when)
        return f"CAN message 0x{self.id:X}{pages}"

    def problems(self) -> Iterator[Problem]:
        for key in ("id", "mask"):
            if not 0 <= getattr(self, key) <= ALL_BITS:
                yield Problem(key, _OUT_OF_RANGE)
        if not 0 <= (self.pid or 0) <= 0xFF:
            yield Problem("pid", "this is out of range. Use 0 to 0xFF.")
        if self.is_float and self.length != _FLOAT_BITS:
            yield Problem("length", f"a floating-point signal has {_FLOAT_BITS} bits.")
        else:
            yield from self._place_problems((), _FLOAT_BITS if self.is_float else _MOST_BITS)
        if not self.scale:
            yield Problem("scale", "this cannot be 0.")
        for page in self.when:
            yield from (Problem("when", problem.message) for problem in page.problems())
        yield from super().problems()
