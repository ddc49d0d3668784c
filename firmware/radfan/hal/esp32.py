"""What is particular to the ESP32 and ESP32-S3."""

from array import array

from machine import ADC, PWRON_RESET, RTC, WDT_RESET, Pin, reset_cause
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

RESTART_MS = 650  # From a reset to main.py. It checks its whole image first.
_rtc = RTC()
_backup = array("I", bytes(16))


def adc_reader(gpio: int) -> "Callable[[], int]":
    """Readings are in steps of 64 µV."""
    # Raw counts are neither linear nor ratiometric here; read_uv applies the chip's calibration.
    read_uv = ADC(Pin(gpio), atten=ADC.ATTN_11DB).read_uv
    return lambda: read_uv() >> 6


def on_both_edges(pin: Pin, handler: "Callable[[Pin], None]") -> None:
    pin.irq(handler, Pin.IRQ_RISING | Pin.IRQ_FALLING)


def board_led() -> Pin | None:
    return None  # Whichever pin has it on one board drives a relay on another.


def watchdog_expired() -> bool:
    return reset_cause() == WDT_RESET


def load_backup() -> list[int]:
    stored = _rtc.memory()
    # RTC memory can outlive a brown-out, which must still count as a power-on.
    if reset_cause() != PWRON_RESET and len(stored) == 16:
        _backup[:] = array("I", stored)
    _rtc.memory(_backup)  # Or the next reset would bring it back.
    return list(_backup)


def store_backup(index: int, word: int) -> None:
    _backup[index] = word
    _rtc.memory(_backup)
