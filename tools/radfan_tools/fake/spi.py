"""`machine.SPI`, with whatever is wired to it."""

from .chip import Chip
from .gpio import Pin

# The calls around a transfer take most of this. Only a loop that polls needs the time to pass.
_TRANSFER_US = 90
_LONGEST_SKIP_US = 700


class Spi:
    chip: Chip

    def __init__(self, bus: int, baudrate: int, *, sck: Pin, mosi: Pin, miso: Pin) -> None:
        if self.chip.port == "rp2":
            for pin, place in ((miso, 0), (sck, 2), (mosi, 3)):
                if pin.pad.gpio % 4 != place or pin.pad.gpio // 8 % 2 != bus:
                    raise ValueError("bad pin")
        elif bus not in (1, 2):
            raise ValueError("no such SPI bus")
        self._pins = [sck.pad.gpio, mosi.pad.gpio, miso.pad.gpio]
        self._selections = self._ended_us = -1
        self._idle_polls = 0

    def write_readinto(self, out: bytes, into: bytearray) -> None:
        chip = self.chip
        if len(out) != len(into):
            raise ValueError("buffers must be the same length")
        now_us = chip.now_us
        if now_us != self._ended_us:
            self._idle_polls = 0
        elif self._idle_polls > 3:  # A loop that is waiting for a frame need not be run so often.
            now_us = max(now_us, chip.spi_device.wire.next_due_us(now_us + _LONGEST_SKIP_US))
        self._ended_us = now_us + _TRANSFER_US
        chip.run_for(self._ended_us - chip.now_us)
        select = chip.pads[chip.spi_pins[3]]
        if (
            self._pins == chip.spi_pins[:3]
            and not select.latch
            and select.falls != self._selections
        ):
            self._selections = select.falls
            chip.spi_device.transfer(chip.now_us, out, into)
            self._idle_polls = 0 if any(into) else self._idle_polls + 1
        else:
            into[:] = bytes(len(into))
