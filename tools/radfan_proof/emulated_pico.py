"""A Pico on rp2040py, with the real MicroPython that the user names."""

import json
import tempfile
from pathlib import Path
from typing import Any

from rp2040py.boards import BoardSpec
from rp2040py.device.base_device import BaseDevice
from rp2040py.gpio_pin import GPIOPinState
from rp2040py.peripherals import ssi

from radfan_tools.errors import UserError
from radfan_tools.host.uf2 import combine
from radfan_tools.logs.drive import absent_value
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.connection import Connection
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.wires import PwmOutput
from radfan_tools.sim.electrics import stimulus

NEVER_MS = float("inf")
# The emulator's flash takes no time. These are typical of a Pico's.
_FLASH_NS = {ssi.CMD_SECTOR_ERASE: 45_000_000, ssi.CMD_PAGE_PROGRAM: 400_000}
_USB_PACKET_US = 50


class EmulatedPico:
    """It starts with these files. It is also the byte stream to its own console."""

    def __init__(
        self, base: Path, installation: AnyInstallation, files: dict[str, bytes], **inputs: Value
    ) -> None:
        self._installation = installation
        with tempfile.TemporaryDirectory() as folder:
            image = Path(folder, "radfan.uf2")
            image.write_bytes(combine(base, files))
            self._device: Any = BaseDevice(board=BoardSpec(image=image))
        self._mcu: Any = self._device.mcu
        self._simulator: Any = self._device.simulator
        self._mcu.leave_reset()
        self._alarm = self._simulator.clock.create_alarm(self._stop)
        self._wires = [installation.outputs[slot.name] for slot in wired_outputs(installation)]
        self._received, self._unsent = bytearray(), bytearray()
        self._device.cdc.on_serial_data = self._received.extend
        self._slow_the_flash()
        self._send_only_data()
        self.pin_log = [(0, self.outputs)]
        for wire in self._wires:
            self._mcu.gpio[wire.pin].add_listener(lambda *_: self._note_outputs())
        self._inputs = {name: absent_value(name, 1) for name in installation.wired_inputs}
        self.set(**inputs)

    def _slow_the_flash(self) -> None:
        flash = self._mcu.ssi
        apply = flash._apply_command
        self._at_write: dict[str, Value] = {}

        def slowly() -> None:
            command = next(iter(flash._tx_buffer), 0)
            if self._at_write and command in self._awaited:
                self.set(**self._at_write)
                self._at_write, self._write_ms = {}, self.now_ms
            self._simulator.clock.tick(_FLASH_NS.get(command, 0))
            apply()

        flash._apply_command = slowly

    def _send_only_data(self) -> None:
        """As it comes, the emulator sends empty packets without pause, which doubles a pass."""
        usb, cdc = self._device.cdc.usb, self._device.cdc
        on_read, on_reset = usb.on_endpoint_read, usb.on_reset
        self._wanted: tuple[int, int] | None = None

        def read(endpoint: int, size: int) -> None:
            if endpoint == cdc._out_endpoint:
                self._wanted = endpoint, size
                self._send()
            else:
                on_read(endpoint, size)

        def reset() -> None:
            self._wanted = None
            on_reset()

        usb.on_endpoint_read, usb.on_reset = read, reset

    def _send(self) -> None:
        if self._wanted and self._unsent:
            (endpoint, size), self._wanted = self._wanted, None
            self._device.cdc.usb.endpoint_read_done(endpoint, self._unsent[:size], _USB_PACKET_US)
            del self._unsent[:size]

    @property
    def now_ms(self) -> int:
        return int(self._simulator.clock.micros // 1000)

    @property
    def outputs(self) -> tuple[int, ...]:
        """1 for a relay that is closed, or a PWM fan that is told to run."""
        return tuple(map(self._is_on, self._wires))

    def _is_on(self, wire: Any) -> int:
        if not isinstance(wire, PwmOutput):
            return int(self._mcu.gpio[wire.pin].value == GPIOPinState.HIGH)
        channel, spec = self._mcu.pwm.channels[wire.pin // 2 % 8], wire.spec()
        high_permille = 1000 * (channel.cc >> 16 * (wire.pin % 2) & 0xFFFF) / (channel.top + 1)
        duty_permille = 1000 - high_permille if spec["inverted"] else high_permille
        return int(channel.csr & 1 and abs(duty_permille - spec["off_permille"]) > 2)

    def _note_outputs(self) -> None:
        if self.outputs != self.pin_log[-1][1]:
            self.pin_log.append((self.now_ms, self.outputs))

    def set(self, **inputs: Value) -> None:
        self._inputs |= inputs
        for name, value in self._inputs.items():
            change: Any = stimulus(self._installation, name, value)
            kind, pin, *_, level = change
            if kind == "microvolts":
                self._mcu.adc.channel_values[pin - 26] = min(round(level * 4096 / 3.3e6), 4095)
            else:  # Open, a wire is pulled up.
                self._mcu.gpio[pin].set_input_value(kind != "level" or level != 0)

    def _stop(self) -> None:
        self._simulator.stopped = True

    def wait(self, duration_ms: float) -> None:
        simulator = self._simulator
        end_us = simulator.clock.micros + 1000 * duration_ms
        while (left_us := end_us - simulator.clock.micros) > 0:
            self._alarm.schedule(1000 * left_us + 1)
            simulator.stopped = False
            simulator._execute_batch()  # Its public way in runs against the wall clock.
            self._note_outputs()

    def time_to_ms(self, outputs: tuple[int, ...], **inputs: Value) -> float:
        """Set these inputs, and see how long the first pins take to get there."""
        self.set(**inputs)
        start_ms = self.now_ms
        while self.outputs[: len(outputs)] != outputs:
            if self.now_ms > start_ms + 10_000:
                return NEVER_MS
            self.wait(1)
        return self.now_ms - start_ms

    def time_from_write_ms(self, outputs: tuple[int, ...], erases: bool, **inputs: Value) -> float:
        """The same, with the inputs set just as the next write to flash, or erase, begins."""
        self._at_write, self._awaited = inputs, {ssi.CMD_SECTOR_ERASE} if erases else {*_FLASH_NS}
        missed = self.time_to_ms(outputs) == NEVER_MS or self._at_write
        return NEVER_MS if missed else self.now_ms - self._write_ms

    def write(self, data: bytes, /) -> None:
        self._unsent += data
        self._send()

    def read(self, size: int, /) -> bytes:
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def ask(self, command: str) -> Any:
        self._received.clear()
        self.write(f"\r{command}\r".encode())
        end_ms = self.now_ms + 5000
        while not self._received.endswith(b"}\r\n"):
            if self.now_ms > end_ms:
                raise UserError(f"No answer to {command}: {bytes(self._received)!r}")
            self.wait(5)
        return json.loads(self._received.rpartition(b"ok ")[2])

    def monotonic(self) -> float:
        return self.now_ms / 1000

    def sleep(self, duration_s: float, /) -> None:
        self.wait(1000 * duration_s)

    def connected(self) -> Connection:
        """The host tool, on the chip's time."""
        return Connection(lambda: self, lambda: None, self)
