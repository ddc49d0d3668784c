"""The firmware on the fake chip, run a slice at a time with no thread and no second stack."""

from collections.abc import Callable

from radfan.storage import record
from radfan_tools.config.load import BOARDS_FILE, load_source
from radfan_tools.config.pack import config_files
from radfan_tools.fake.chip import POWER_ON, Reset
from radfan_tools.fake.repl import Repl
from radfan_tools.fake.rig import Rig
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.source import Source
from radfan_tools.sim.demo_repl import repl_for
from radfan_tools.sim.electrics import rig_spec, stimulus
from radfan_tools.sim.loose_fans import fan_named, stand_spec
from radfan_tools.sim.on_cpython import SourceFirmware


class DemoRig:
    """It is wired as the configuration in its flash says. `values` gives what is on each input."""

    def __init__(
        self, installation: AnyInstallation, values: Callable[[AnyInstallation], dict[str, Value]]
    ) -> None:
        self._values = values
        self._firmware = SourceFirmware(config_files(installation))
        self._firmware.say = lambda line: self.rig.chip.usb.say(f"{line}\n")
        self._typed = b""
        self._said = bytearray()
        self._until_us = 0
        self.fan = fan_named("healthy")  # For a tester's bench.
        self._wire(installation)

    def _wire(self, installation: AnyInstallation) -> None:
        self.installation = installation
        bench = stand_spec(installation, self.fan)
        self.rig = Rig(rig_spec(installation) | {"supply": None, "bench": bench}, self._firmware)
        self.rig.chip.usb.received_by_host = self._said
        self._applied: dict[str, Value] = {}
        self._repl: Repl | None = None
        self._step: Callable[[], bool] | None = None
        self._until_us = 0

    def _feed_console(self) -> None:
        usb = self.rig.chip.usb
        while self._typed and usb.has_space():
            usb.send(self._typed[:1])
            self._typed = self._typed[1:]

    @property
    def files(self) -> dict[str, bytes]:
        return self._firmware.flash.files

    def type(self, data: bytes) -> None:
        self._typed += data

    def take_output(self, size: int) -> bytes:
        data = bytes(self._said[:size])
        del self._said[:size]
        return data

    def run_for(self, duration_us: int) -> None:
        self._until_us += duration_us
        values = {} if self.rig.loose_fan else self._values(self.installation)
        for name, value in values.items():
            if self._applied.get(name) != value:
                self._applied[name] = value
                self.rig.apply(stimulus(self.installation, name, value))
        try:
            self._at_repl(self._repl) if self._repl else self._in_control()
        except Reset as reset:
            self.reset(reset.cause)

    def _in_control(self) -> None:
        chip = self.rig.chip
        while chip.now_us < self._until_us:
            self._step = self._step or self._firmware.stepper(chip, self.rig.modules)
            self._feed_console()
            if not self._step():
                self._repl = repl_for(chip, self.rig.modules, self._firmware.flash)
                return

    def _at_repl(self, repl: Repl) -> None:
        chip = self.rig.chip
        typed, self._typed = chip.usb.incoming + self._typed, b""
        chip.usb.incoming = b""
        for byte in typed:
            if not repl.take(byte):
                repl.prompt()
        chip.run_for(max(self._until_us - chip.now_us, 0))

    def reset(self, cause: str = POWER_ON) -> None:
        old, files = self.rig.chip, self._firmware.flash.files
        old.reset(cause)
        slot = (files.get(record.SLOT_FILE, b"").split() or [b"radfan_a"])[0].decode()
        config = record.unpack(record.CONFIG_KIND, files.get(f"{slot}/{record.CONFIG_FILE}", b""))
        source = Source.unpack(config["console"]["source"]) if config else self.installation.source
        same = source == self.installation.source
        self._wire(self.installation if same else load_source(source, BOARDS_FILE))
        chip = self.rig.chip
        chip.reset_cause, chip.scratch, chip.rtc_memory = cause, old.scratch, old.rtc_memory
        self._typed = b""
