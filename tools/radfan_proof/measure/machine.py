"""A `machine` and `time` whose calls are C calls, as on a board, and never allocate.

The full fake is strict but slow and allocates, so it would drown what is being measured. Here
every register is the position of a BytesIO: `tell` reads it and `seek` writes it.
"""

import io
import struct
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TICKS_MASK = (1 << 30) - 1

levels = [io.BytesIO() for _ in range(52)]  # By GPIO: a level, a raw reading or a duty.
pins: "list[list[Any]]" = [[] for _ in levels]  # Each board's Pin, by GPIO.
clock_ms, clock_us, _spare = io.BytesIO(), io.BytesIO(), io.BytesIO()


class _Pin:
    def __init__(self, gpio: int) -> None:
        self.gpio = gpio
        self.read, self.write = levels[gpio].tell, levels[gpio].seek
        self.value: Any = self.read
        self.handler: Callable[[_Pin], None] | None = None
        self.edges = 0

    def irq(
        self, handler: "Callable[[_Pin], None] | None", edge: int = 3, hard: bool = False
    ) -> None:
        self.handler = handler
        self.edges = edge


class _Pins:
    """A chip's Pin objects are in ROM, so these are made before the heap is measured."""

    IN, OUT, PULL_UP, PULL_DOWN, IRQ_RISING, IRQ_FALLING = 0, 1, 1, 2, 1, 2

    def __call__(self, gpio: int, mode: int = 0, pull: int | None = None, value: int = 0) -> _Pin:
        pins[gpio].append(pins[gpio].pop(0))  # Each board in turn gets its own.
        pin: _Pin = pins[gpio][-1]
        if mode == self.OUT:
            pin.value = pin.write
            pin.write(value)
        return pin


Pin = _Pins()


class ADC:
    ATTN_11DB = 3

    def __init__(self, pin: _Pin, atten: int = 3) -> None:
        self.read_u16 = self.read_uv = levels[pin.gpio].tell


class PWM:
    def __init__(self, pin: _Pin, freq: int, duty_u16: int) -> None:
        self.duty_u16 = levels[pin.gpio].seek
        self.duty_u16(duty_u16)


CAN_PLACE = 100  # A script's "GPIO" from here up is a byte of `can_frames`.
can_frames = [bytearray(14) for _ in range(6)]


class SPI:
    """An MCP2515 whose buffers are always full. Being Python, it costs more than on a board."""

    def __init__(self, bus: int, baudrate: int, sck: _Pin, mosi: _Pin, miso: _Pin) -> None:
        self._turn, self._control = 0, 0x87

    def write_readinto(self, out: bytes, into: bytearray) -> None:
        if out[0] == 3:
            if out[1] == 0x0E:
                into[2], into[3] = self._control & 0xE0, self._control
            else:
                into[2], into[3] = 3, 0xC0
        elif out[0] & 0xF0 == 0x90:
            self._turn = (self._turn + 1) % 6
            struct.pack_into("14s", into, 0, can_frames[self._turn])
        elif out[0] == 0xC0:
            self._control = 0x87
        elif out[0] == 2 and out[1] == 0x0F:
            self._control = out[2]


ADS_PLACE = 49  # A script's "GPIO" from here up is an ADS1115's input, in its counts.


class SoftI2C:
    """An ADS1115 that is always done. While its first input is at 0 V, it is missing."""

    def __init__(self, scl: _Pin, sda: _Pin, freq: int, timeout: int) -> None:
        self._high = self._low = 0
        self._missing = OSError(19)

    def writeto(self, address: int, data: bytes) -> None:
        self._high, self._low = data[1], data[2]

    def readfrom_mem_into(self, address: int, register: int, into: bytearray) -> None:
        channel = self._high >> 4 & 3
        if not levels[ADS_PLACE].tell():
            raise self._missing
        counts = 26_400 if channel == 3 else levels[ADS_PLACE + channel].tell()
        into[0] = self._high if register else counts >> 8
        into[1] = self._low if register else counts & 255


class WDT:
    def __init__(self, timeout: int) -> None:
        self.feed = _spare.tell


class Timer:
    """Only a pause starts one."""


class RTC:
    def memory(self, content: object = None) -> bytes:
        return b""


PWRON_RESET, WDT_RESET = 1, 3
mem32 = {0x4005800C + 4 * i: 0 for i in range(8)}


def power_cycle(boards: int) -> None:
    for address in mem32:
        mem32[address] = 0
    for gpio in range(len(pins)):
        pins[gpio] = [_Pin(gpio) for _ in range(boards)]


class Restarted(Exception):  # noqa: N818
    pass


def reset() -> None:
    raise Restarted


def reset_cause() -> int:
    return PWRON_RESET


def _ticks_diff(later: int, earlier: int) -> int:
    difference = (later - earlier) & TICKS_MASK
    return difference - TICKS_MASK - 1 if difference >> 29 else difference


class Time:
    def __init__(self) -> None:
        self.ticks_ms, self.ticks_us, self.sleep_ms = clock_ms.tell, clock_us.tell, _spare.seek
        # A 32-bit build wraps as a board does.
        own_diff: Any = getattr(time, "ticks_diff")  # noqa: B009 - CPython's stubs lack it.
        self.ticks_diff = own_diff if own_diff(0, TICKS_MASK) == 1 else _ticks_diff


class Sys:
    class implementation:  # noqa: N801
        _machine = "Raspberry Pi Pico with RP2040"

    def __init__(self, platform: str) -> None:
        self.platform = platform
        self.modules = sys.modules
        self.path = sys.path
        self.stdin = sys.stdin
        self.print_exception = getattr(sys, "print_exception")  # noqa: B009


class Select:
    """A silent console. The host's own `poll` is a system call, which a board does not pay for."""

    POLLIN = 1

    def __init__(self) -> None:
        self.ipoll = {0: ()}.get

    def poll(self) -> "Select":
        return self

    def register(self, stream: object, events: int) -> None:
        pass
