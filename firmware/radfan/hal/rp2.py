"""What is particular to the RP2040 and RP2350."""

import sys

from machine import ADC, WDT_RESET, Pin, mem32, reset_cause
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

RESTART_MS = 300  # From a reset to main.py. An estimate: no board has been timed.
_MACHINE: str = sys.implementation._machine  # Such as "Raspberry Pi Pico W with RP2040".
# The watchdog's scratch registers. On another chip these addresses belong to something else.
_SCRATCH = 0x4005800C if "RP2040" in _MACHINE else 0x400D800C if "RP2350" in _MACHINE else 0
# They are big integers, so they are built once. The fifth is the SDK's.
_ADDRESSES = [_SCRATCH + 4 * index for index in range(5)] if _SCRATCH else []
_WATCHDOG_ARMED_MARK = 0x6AB73121


def adc_reader(gpio: int) -> "Callable[[], int]":
    """Readings are 65535ths of the ADC's reference."""
    # ADC(channel) would leave the pad's pull-down loading the divider.
    return ADC(Pin(gpio)).read_u16


def on_both_edges(pin: Pin, handler: "Callable[[Pin], None]") -> None:
    pin.irq(handler, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)


def board_led() -> Pin | None:
    """The one pin that is safe to drive without a configuration."""
    if " W " in _MACHINE:
        return None  # Its LED is on the radio, which is slow to load.
    try:
        return Pin("LED", Pin.OUT, value=0)
    except ValueError:
        return None


def watchdog_expired() -> bool:
    """Call before arming the watchdog, which overwrites the evidence."""
    # machine.reset() also reports WDT_RESET, but it clears the mark.
    if not _ADDRESSES or reset_cause() != WDT_RESET:
        return False
    return mem32[_ADDRESSES[4]] == _WATCHDOG_ARMED_MARK


def load_backup() -> list[int]:
    """A chip that is not known remembers nothing through a reset."""
    return [mem32[address] for address in _ADDRESSES[:4]] or [0] * 4


def store_backup(index: int, word: int) -> None:
    if _ADDRESSES:
        mem32[_ADDRESSES[index]] = word
