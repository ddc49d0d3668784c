"""Finds and opens the board's serial port."""

import errno
import os
import platform
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Self

import serial
from mpremote.transport import TransportError
from mpremote.transport_serial import SerialTransport
from serial.tools.list_ports import comports

from radfan_tools.errors import UserError
from radfan_tools.protocol.stream import Disconnected, NoBoard

# Raspberry Pi, Espressif, MicroPython, and the usual serial bridges: Silicon Labs, WCH, FTDI.
_VENDORS = (0x2E8A, 0x303A, 0xF055, 0x10C4, 0x1A86, 0x0403)
_BYTE_TIMEOUT_S = 3
_COM_PORT = re.compile(r"[ (]*(?:COM *)?(\d+)[ :)]*", re.IGNORECASE)
NO_PORT = (
    "No board was found. Plug it in with a USB cable that carries data, or name its port with "
    "--port."
)


def likely_ports() -> set[str]:
    return {port.device for port in comports() if port.vid in _VENDORS}


def find_port(taken: Collection[str] = ()) -> str:
    ports = sorted(likely_ports().difference(taken))
    if not ports:
        raise NoBoard(f"{NO_PORT} A new Pico has no port until `radfan flash` has set it up.")
    if len(ports) > 1:
        raise UserError(f"Several boards are plugged in ({', '.join(ports)}). Choose with --port.")
    return str(ports[0])


def port_name(typed: str) -> str:
    number = _COM_PORT.fullmatch(typed) if platform.system() == "Windows" else None
    return f"COM{number[1]}" if number else typed


def open_port(device: str | None) -> SerialTransport:
    device = port_name(device or find_port())
    if "://" in device:
        raise UserError(f"{device} is not a serial port. Give one such as /dev/ttyACM0 or COM3.")
    try:
        return SerialTransport(device, timeout=_BYTE_TIMEOUT_S)
    except TransportError:
        raise _why_not(device) from None


def _why_not(device: str) -> UserError:
    """mpremote does not pass on the cause, so ask again."""
    try:
        serial.Serial(device, exclusive=True).close()
    except OSError as error:
        if error.errno in (errno.EACCES, errno.EPERM) and os.name != "nt":
            return UserError(
                f"You have no permission to use {device}. Add yourself to its group, usually with "
                "`sudo usermod -aG dialout $USER`, then log in again."
            )
        if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
            return UserError(
                f"{device} is in use. Close Thonny, radfan monitor or whatever else has it open."
            )
        if os.path.exists(device) and error.errno not in (errno.ENXIO, errno.ENODEV, errno.EIO):
            return UserError(f"{device} is not a serial port. Check the name given to --port.")
    return NoBoard(f"There is no board on {device}. Check the cable and the port's name.")


class SerialPort:
    """A board's port as a stream. With no device, that of the one board that is plugged in."""

    def __init__(self, device: str | None) -> None:
        self._device = device
        self._transport = open_port(device)

    def reopen(self) -> Self:
        self.close()
        self._transport = open_port(self._device)
        return self

    def read(self, size: int, /) -> bytes:
        port = self._transport.serial
        if not port.is_open:
            raise Disconnected
        return bytes(port.read(min(size, port.in_waiting)))

    def write(self, data: bytes, /) -> None:
        port = self._transport.serial
        if port.write_timeout is None:  # A blank ESP32-S3 reads nothing, and so blocks for ever.
            port.write_timeout = _BYTE_TIMEOUT_S
        try:
            port.write(data)
        except serial.SerialTimeoutException:
            port.reset_output_buffer()  # The answer that never comes then says what is wrong.

    def close(self) -> None:
        if self._transport.serial.is_open:
            with suppress(OSError):
                self._transport.close()
            self._transport.serial.close()
