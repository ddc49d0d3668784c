"""The `machine`, `time`, `sys` and `micropython` modules that the firmware imports."""

import sys

from .ads1115 import SoftI2c
from .chip import POWER_ON, REQUESTED, WATCHDOG, Chip, InjectedCrash, Reset
from .gpio import Esp32Adc, Pin, Pwm, Rp2Adc
from .spi import Spi
from .usb import Select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TICKS_MASK = (1 << 30) - 1
_TICKS_HALF = 1 << 29
_WRAP_AFTER_US = 3_000_000  # Both tick counters wrap this soon after every reset.
_RP2_LONGEST_WATCHDOG_MS = 8388
_RP2_WATCHDOG_ARMED_MARK = 0x6AB73121


class Time:
    def __init__(self, chip: Chip) -> None:
        self._chip = chip

    def ticks_us(self) -> int:
        return self._chip.now_us - self._chip.reset_us - _WRAP_AFTER_US & _TICKS_MASK

    def ticks_ms(self) -> int:
        return (self._chip.now_us - self._chip.reset_us - _WRAP_AFTER_US) // 1000 & _TICKS_MASK

    @staticmethod
    def ticks_diff(later: int, earlier: int) -> int:
        return (later - earlier + _TICKS_HALF & _TICKS_MASK) - _TICKS_HALF

    def sleep_ms(self, duration_ms: int) -> None:
        self._chip.sleep_us(max(duration_ms, 0) * 1000)

    def sleep(self, duration_s: float) -> None:
        self.sleep_ms(int(duration_s * 1000))


class Wdt:
    chip: Chip

    def __init__(self, *, timeout: int = 5000) -> None:
        if self.chip.port == "rp2":
            if timeout > _RP2_LONGEST_WATCHDOG_MS:
                raise ValueError("timeout exceeds 8388")
            self.chip.scratch[4] = _RP2_WATCHDOG_ARMED_MARK
        self.chip.watchdog_us = timeout * 1000
        self.chip.feed_watchdog()

    def feed(self) -> None:
        self.chip.work(self.chip.hardships.pass_us)  # Every pass ends here.
        self.chip.feed_watchdog()
        self.chip.fail_if_due()  # On a busy bus it never sleeps.


class Timer:
    """One periodic timer. An RP2040 has only virtual ones, and an ESP32 only numbered ones."""

    PERIODIC = 1

    chip: Chip

    def __init__(self, number: int) -> None:
        if number != (-1 if self.chip.port == "rp2" else 0):
            raise ValueError("no such timer")

    def init(self, *, period: int, mode: int, callback: "Any") -> None:
        self.chip.start_timer(period * 1000, lambda: callback(self))

    def deinit(self) -> None:
        self.chip.stop_timer()


class Rtc:
    chip: Chip

    def memory(self, content: "Any" = None) -> bytes | None:
        if content is None:
            return self.chip.rtc_memory
        self.chip.rtc_memory = bytes(content)
        return None


class _Scratch:
    def __init__(self, chip: Chip) -> None:
        self._chip = chip

    def _index(self, address: int) -> int:
        first: int = self._chip.spec["scratch_address"]
        index, misaligned = divmod(address - first, 4)
        if misaligned or not 0 <= index < 8:
            raise ValueError("only the watchdog's scratch registers are modelled")
        return index

    def __getitem__(self, address: int) -> int:
        return self._chip.scratch[self._index(address)]

    def __setitem__(self, address: int, word: int) -> None:
        self._chip.scratch[self._index(address)] = word


class Machine:
    """It has only what this port has, so using the other port's names fails as on a board."""

    PWRON_RESET = 1
    WDT_RESET = 3

    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self.Pin = self._bound(Pin)
        self.PWM = self._bound(Pwm)
        self.SPI = self._bound(Spi)
        self.SoftI2C = self._bound(SoftI2c)
        self.Timer = self._bound(Timer)
        self.WDT = self._bound(Wdt)
        if chip.port == "rp2":
            self.ADC = self._bound(Rp2Adc)
            self.mem32 = _Scratch(chip)
        else:
            self.ADC = self._bound(Esp32Adc)
            self.RTC = self._bound(Rtc)
            self.HARD_RESET = 2
        # What the firmware was handling when it asked for a reset, unless it was put there.
        self.own_errors: list[BaseException] = []

    def _bound(self, base: type) -> "Any":
        return type(base.__name__, (base,), {"chip": self._chip})

    def reset(self) -> None:
        error = sys.exc_info()[1]
        if isinstance(error, Exception) and not isinstance(error, InjectedCrash):
            self.own_errors.append(error)
        raise Reset(REQUESTED)

    def reset_cause(self) -> int:
        cause = self._chip.reset_cause
        if cause == POWER_ON:
            return self.PWRON_RESET
        return self.WDT_RESET if cause == WATCHDOG or self._chip.port == "rp2" else self.HARD_RESET


class _Implementation:
    def __init__(self, machine: str) -> None:
        self._machine = machine

    def __getattr__(self, name: str) -> "Any":
        return getattr(sys.implementation, name)


class Sys:
    def __init__(self, chip: Chip) -> None:
        self.implementation = _Implementation(chip.spec["machine"])
        self.platform = chip.port
        self.modules = sys.modules
        self.path = sys.path
        self.stdin = self.stdout = chip.usb

    def __getattr__(self, name: str) -> "Any":
        return getattr(sys, name)


class MicroPython:
    """The heap is never locked, because the fake itself allocates."""

    def __init__(self, chip: Chip) -> None:
        self._chip = chip

    def const(self, value: object) -> object:
        return value

    def kbd_intr(self, character: int) -> None:
        self._chip.usb.interrupt_char = character

    def heap_lock(self) -> None:
        pass

    heap_unlock = heap_lock


def fake_modules(chip: Chip) -> "dict[str, Any]":
    return {
        "machine": Machine(chip),
        "time": Time(chip),
        "sys": Sys(chip),
        "micropython": MicroPython(chip),
        "select": Select(),
    }
