"""One device on a hardware SPI bus."""

from machine import SPI, Pin

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def spi_device(spec: dict) -> "Callable[[bytes | bytearray, bytearray], None]":
    """A function that sends one buffer while it fills another of the same length."""
    select = Pin(spec["cs"], Pin.OUT, value=1).value
    sck, mosi, miso = Pin(spec["sck"]), Pin(spec["mosi"]), Pin(spec["miso"])
    exchange = SPI(spec["bus"], 4_000_000, sck=sck, mosi=mosi, miso=miso).write_readinto

    def transfer(out: "bytes | bytearray", into: bytearray) -> None:
        select(0)
        exchange(out, into)
        select(1)

    return transfer
