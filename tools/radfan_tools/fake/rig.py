"""A board on a bench: it boots `main.py`, takes stimuli, and boots again after every reset."""

from .ads1115 import Ads1115
from .can_wire import CanWire
from .chip import POWER_ON, REQUESTED, Chip, InjectedCrash, Reset, World
from .loose_fan import LooseFan
from .mcp2515 import Mcp2515
from .modules import fake_modules
from .pad import PPM, Pad
from .signal_wires import SignalWires
from .supply import HeldSupply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

# From a reset to main.py, which here takes no time. Both are estimates.
_RESTART_US = {"rp2": 300_000, "esp32": 650_000}


class Finished(BaseException):
    """Ends a run."""


class Firmware:
    """How one runtime loads and runs the board's files."""

    def boot(self, chip: Chip, modules: "dict[str, Any]") -> None:
        """Run `main.py`, with none of its modules left over from an earlier boot."""
        raise NotImplementedError

    def module(self, name: str) -> "Any":
        """A module of the running firmware, or None if it has not been imported."""
        raise NotImplementedError


class Rig(World):
    def __init__(self, spec: "dict[str, Any]", firmware: Firmware) -> None:
        self.firmware = firmware
        self._ready = self._up = False
        self.chip = Chip(spec["chip"], self)
        self.restart_us = _RESTART_US[self.chip.port]
        self.signal_wires = SignalWires(spec, self.chip)
        self.modules = fake_modules(self.chip)
        self.supply = HeldSupply(spec["supply"], self.chip) if spec["supply"] else None
        if can := spec["can"]:
            self.can = Mcp2515(can["crystal_hz"], CanWire(can["bitrate_kbps"]))
            self.chip.spi_pins, self.chip.spi_device = can["pins"], self.can
        self._pads: dict[int, Pad] = dict(self.chip.pads)
        self._shares: dict[int, tuple[int, int]] = {}
        if ads := spec.get("ads1115"):
            self.ads = Ads1115(ads["address"], spec["chip"]["supply_uv"])
            self.chip.i2c_pins, self.chip.i2c_device = [ads["sda"], ads["scl"]], self.ads
            for channel, pin in enumerate(ads["pins"]):
                self._pads[pin] = self.ads.inputs[channel]
        self.powered = True
        self.outputs = self.signal_wires.outputs()
        self.signal_wires.update_senses()
        bench = spec.get("bench")
        self.loose_fan = LooseFan(bench, self.chip, self.signal_wires) if bench else None
        self._ready = True

    def controller(self) -> "Any":
        """The firmware's controller, or None while it is not running."""
        boot = self.firmware.module("radfan.boot") if self._up else None
        return getattr(boot, "controller", None)

    def own_errors(self) -> "list[BaseException]":
        """What the firmware has raised by itself, whether it then restarted or dropped a part."""
        errors: list[BaseException] = self.modules["machine"].own_errors
        controller = self.controller()
        for error in controller.health.errors if controller else ():
            if not isinstance(error, InjectedCrash) and error not in errors:
                errors.append(error)
        return errors

    def pad(self, pin: int) -> Pad:
        """The chip's, or an ADS1115's."""
        return self._pads[pin]

    def apply(self, stimulus: "Sequence[Any]") -> None:
        kind = stimulus[0]
        if kind == "level":
            self.chip.wire(stimulus[1], stimulus[2])
            self.update_supply()
        elif kind == "pulses":
            self.chip.wire(stimulus[1], None, stimulus[2], PPM // 2)
        elif kind == "key" and self.supply:
            self.supply.key_on = bool(stimulus[1])
            self.update_supply()
        elif kind in ("microvolts", "share"):
            self._apply_to_an_adc(stimulus)
        elif kind == "command":
            self.signal_wires.command(stimulus[1], stimulus[2], stimulus[3])
        elif kind == "hold_low":
            self.signal_wires.hold_low(stimulus[1], stimulus[2])
        elif kind in ("can_frame", "can_signal", "obd_reading"):
            self._apply_to_the_bus(stimulus)
        elif kind == "hang":
            self.chip.hung = True
        elif kind == "crash":
            self.chip.crashing = True
        elif kind == "reset":
            raise Reset(REQUESTED)
        elif kind == "power_cycle":
            raise Reset(POWER_ON)
        else:
            raise ValueError("unknown stimulus " + kind)

    def _apply_to_an_adc(self, stimulus: "Sequence[Any]") -> None:
        """A sensor that the battery feeds has a share, in millionths, of the battery's own pin."""
        if stimulus[0] == "share":
            self._shares[stimulus[1]] = stimulus[2], stimulus[3]
        else:
            self.pad(stimulus[1]).wired_uv = stimulus[2]
        for pin, (share_ppm, battery_pin) in self._shares.items():
            self.pad(pin).wired_uv = self.pad(battery_pin).wired_uv * share_ppm // PPM

    def _apply_to_the_bus(self, stimulus: "Sequence[Any]") -> None:
        now_us, wire = self.chip.now_us, self.can.wire
        self.can.catch_up(now_us)
        if stimulus[0] == "can_frame":
            wire.send(stimulus[1], stimulus[2], bytes(stimulus[3]))
        elif stimulus[0] == "obd_reading":
            wire.ecus[0].set_reading(stimulus[1], stimulus[2])
        else:
            _, key, period_us, name, bits = stimulus[:5]
            stream = stimulus[5] if len(stimulus) > 5 else key
            wire.repeat(now_us, key, period_us, stream)
            wire.set_signal(stream, name, bits)

    def on_output(self) -> None:
        if self._ready:
            outputs = self.signal_wires.outputs()
            if outputs != self.outputs:
                self.outputs = outputs
                self.signal_wires.update_senses()
                self.update_supply()
                self.on_outputs_changed()

    def update_supply(self) -> None:
        if self.supply and self.powered:
            self.supply.update(self.outputs)

    def on_outputs_changed(self) -> None:
        """Called after every pin write that a load would notice."""

    def _idle(self) -> None:
        """Until a reset."""
        while True:
            self.chip.run_for(1_000_000)

    def run(self) -> None:
        """Until `act` raises Finished."""
        delay_us = 0
        while True:
            try:
                while not self.powered:
                    self.powered = self.supply is None or self.supply.switched_on()
                    self.chip.run_for(0 if self.powered else 20_000)
                if not self.signal_wires.relays_fed:
                    self.signal_wires.relays_fed = True
                    self.on_output()
                if delay_us:
                    self.chip.run_for(delay_us)
                if not self.chip.can_start():
                    self._idle()
                self._up = True
                self.update_supply()
                self.firmware.boot(self.chip, self.modules)
                self.chip.usb.interrupt_char = 3
                # main.py has ended, so a board would now sit at its REPL.
                self._up = False
                self._idle()
            except Reset as reset:
                self.own_errors()  # The next boot will have forgotten them.
                self._up = False
                self.powered = self.powered and not (reset.cause == POWER_ON and self.supply)
                self.signal_wires.relays_fed = self.powered
                self.chip.reset(reset.cause)
                if self.chip.spi_device and reset.cause == POWER_ON:
                    self.can.reset(self.chip.now_us)
                if self.chip.i2c_device and reset.cause == POWER_ON:
                    self.ads.reset()
                delay_us = self.restart_us
            except Finished:
                return
