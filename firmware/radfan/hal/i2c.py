"""An I2C bus, in software: an ESP32's own can hang for half a second, whatever its time-out."""

from machine import Pin, SoftI2C

_TIMEOUT_US = 200  # For a clock line that is held low.


def i2c_bus(spec: dict) -> SoftI2C:
    scl, sda = Pin(spec["scl"], Pin.IN, Pin.PULL_UP), Pin(spec["sda"], Pin.IN, Pin.PULL_UP)
    return SoftI2C(scl=scl, sda=sda, freq=100_000, timeout=_TIMEOUT_US)
