"""`make emulate UF2=...`: the combined image on an emulated RP2040, judged from its pins."""

import json
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from rp2040py.boards import BoardSpec
from rp2040py.device.base_device import BaseDevice
from rp2040py.gpio_pin import GPIOPinState

from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.figures import Figure, report
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.host.bundle import bundle_files
from radfan_tools.host.uf2 import combine
from radfan_tools.logs.drive import absent_value
from radfan_tools.schema.input_record import Value
from radfan_tools.sim.electrics import stimulus

_NEVER_MS = float("inf")
_OFF, _HIGH = (0, 0, 0), (1, 1, 1)


class EmulatedPico:
    def __init__(self, base: Path, preset: str, **inputs: Value) -> None:
        self._installation = load(preset)
        with tempfile.TemporaryDirectory() as folder:
            image = Path(folder, "radfan.uf2")
            image.write_bytes(combine(base, bundle_files(self._installation)))
            self._device: Any = BaseDevice(board=BoardSpec(image=image))
        self._mcu = self._device.mcu
        self._mcu.leave_reset()
        self._pins = [self._mcu.gpio[wire.pin] for wire in self._installation.outputs.values()]
        self._received = bytearray()
        self._device.cdc.on_serial_data = self._received.extend
        self.history = [(0, self.outputs)]
        for pin in self._pins:
            pin.add_listener(lambda *_: self._note_outputs())
        self._inputs = {name: absent_value(name, 1) for name in self._installation.inputs}
        self.set(**inputs)

    @property
    def now_ms(self) -> int:
        return int(self._device.simulator.clock.micros // 1000)

    @property
    def outputs(self) -> tuple[int, ...]:
        return tuple(int(pin.value == GPIOPinState.HIGH) for pin in self._pins)

    def _note_outputs(self) -> None:
        if self.outputs != self.history[-1][1]:
            self.history.append((self.now_ms, self.outputs))

    def set(self, **inputs: Value) -> None:
        self._inputs |= inputs
        for name, value in self._inputs.items():
            change: Any = stimulus(self._installation, name, value)
            kind, pin, level = change
            if kind == "level":
                self._mcu.gpio[pin].set_input_value(level != 0)  # Open, it is pulled up.
            else:
                self._mcu.adc.channel_values[pin - 26] = min(round(level * 4096 / 3.3e6), 4095)

    def _step(self) -> None:
        simulator = self._device.simulator
        simulator.stopped = False
        simulator._execute_batch()  # Its public way in runs on a thread, against the wall clock.
        self._note_outputs()

    def wait(self, duration_ms: int) -> None:
        end_ms = self.now_ms + duration_ms
        while self.now_ms < end_ms:
            self._step()

    def time_to_ms(self, outputs: tuple[int, ...], **inputs: Value) -> float:
        """Set these inputs, and see how long the pins take to get there."""
        self.set(**inputs)
        start_ms = self.now_ms
        while self.outputs != outputs and self.now_ms < start_ms + 10_000:
            self._step()
        return self.history[-1][0] - start_ms if self.outputs == outputs else _NEVER_MS

    def type(self, data: bytes) -> None:
        for byte in data:
            self._device.cdc.send_serial_byte(byte)

    def ask(self, command: str) -> Any:
        self._received.clear()
        self.type(f"\r{command}\r".encode())
        end_ms = self.now_ms + 5000
        while not self._received.endswith(b"}\r\n"):
            if self.now_ms > end_ms:
                raise UserError(f"No answer to {command}: {bytes(self._received)!r}")
            self._step()
        return json.loads(self._received.rpartition(b"ok ")[2])


def _pass_time(pico: EmulatedPico) -> Iterator[Figure]:
    timing = pico.ask("timing")
    yield Figure("Mean pass, µs", timing["mean_us"])
    yield Figure("Worst pass, µs", timing["worst_us"], 20_000)


def _five_relays(base: Path) -> Iterator[Figure]:
    pico = EmulatedPico(base, "gm-five-relay", coolant_c=97)
    yield Figure("Power-on to low speed, ms", pico.time_to_ms((1, 0, 0)), 2000)
    pico.ask("timing")
    error_dc = abs(pico.ask("status")["readings"]["coolant_dc"] - 970)
    yield Figure("Error of the coolant reading, °C", error_dc / 10, 0.5)
    yield Figure(
        "A cut sensor wire to high speed, ms", pico.time_to_ms(_HIGH, coolant_c="open"), 4500
    )
    yield Figure("Cranking to fans off, ms", pico.time_to_ms(_OFF, cranking=1), 50)
    yield Figure("...and back to high speed, ms", pico.time_to_ms(_HIGH, cranking=0), 4500, 4000)
    yield from _pass_time(pico)
    pico.type(b"\x03")
    yield Figure("Ctrl-C to the watchdog's reset, ms", pico.time_to_ms(_OFF), 3000)
    pico.set()
    yield Figure("...and on to high speed again, ms", pico.time_to_ms(_HIGH), 5000)
    yield Figure("Faults that outlived it in flash", "P0118" in pico.ask("faults"), at_least=1)
    breach = five_relay_breach(pico.history, pico.now_ms)
    yield Figure("Breaches of the relay rules", breach is not None, 0)


def _after_run(base: Path) -> Iterator[Figure]:
    pico = EmulatedPico(base, "landrover-v8", coolant_c=112, fuel_c=75)
    yield Figure("Power-on to fans on, ms", pico.time_to_ms((1,)), 2000)
    pico.ask("timing")
    pico.set(ignition=0, battery_v=12.6)
    pico.wait(1000)
    yield Figure("Relay changes up to a second after key-off", len(pico.history) - 1, 1)
    yield from _pass_time(pico)
    ends_ms = pico.ask("status")["after_run_ms"] + pico.now_ms
    pico.type(b"reset\r")
    pico.time_to_ms((0,))
    yield Figure("A reset to after-run resumed, ms", pico.time_to_ms((1,), coolant_c=60), 2000)
    pico.ask("hello")
    moved_ms = abs(pico.ask("status")["after_run_ms"] + pico.now_ms - ends_ms)
    yield Figure("How far that moved its end, ms", moved_ms, 5000)


if __name__ == "__main__":
    image = Path(sys.argv[1])
    if not image.is_file():
        sys.exit(f"There is no file {image}.")
    report(
        ("gm-five-relay on an emulated Pico", partial(_five_relays, image)),
        ("landrover-v8 on an emulated Pico", partial(_after_run, image)),
    )
