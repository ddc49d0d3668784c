"""What is particular to the RP2040."""

from machine import ADC, WDT_RESET, Pin, mem32, reset_cause
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

# Watchdog scratch registers. These addresses are big integers, so they are built once.
_BACKUP_ADDRESSES = (0x4005800C, 0x40058010, 0x40058014, 0x40058018)
_SDK_SCRATCH_ADDRESS = 0x4005801C
_WATCHDOG_ARMED_MARK = 0x6AB73121


def adc_reader(gpio: int) -> "Callable[[], int]":
    """Readings are 65535ths of the ADC's reference."""
    # ADC(channel) would leave the pad's pull-down loading the divider.
    return ADC(Pin(gpio)).read_u16


def on_both_edges(pin: Pin, handler: "Callable[[Pin], None]") -> None:
    pin.irq(handler, Pin.IRQ_RISING | Pin.IRQ_FALLING, hard=True)


def board_led() -> Pin | None:
    """The one pin that is safe to drive without a configuration."""
    try:
        return Pin("LED", Pin.OUT, value=0)
    except ValueError:
        return None


def watchdog_expired() -> bool:
    """Call before arming the watchdog, which overwrites the evidence."""
    # machine.reset() also reports WDT_RESET, but it clears the mark.
    return reset_cause() == WDT_RESET and mem32[_SDK_SCRATCH_ADDRESS] == _WATCHDOG_ARMED_MARK


def load_backup() -> list[int]:
    return [mem32[address] for address in _BACKUP_ADDRESSES]


def store_backup(index: int, word: int) -> None:
    mem32[_BACKUP_ADDRESSES[index]] = word
