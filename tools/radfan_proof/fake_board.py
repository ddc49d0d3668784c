"""A booted board that can be stepped: set inputs, let time pass, look at the pins."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from greenlet import getcurrent, greenlet

from radfan_tools.api.building import init
from radfan_tools.config.load import load, load_source
from radfan_tools.config.pack import config_files
from radfan_tools.fake.chip import NEVER_US
from radfan_tools.fake.rig import Rig
from radfan_tools.logs.drive import absent_value
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.source import Source
from radfan_tools.sim.electrics import rig_spec, stimulus
from radfan_tools.sim.on_cpython import SourceFirmware


def load_setup(reference: str, overrides: Sequence[str] = ()) -> AnyInstallation:
    """A preset's name, which may have options for `init`, as in "two-fans --board pico".

    With "--bare", the overrides give the whole file.
    """
    preset, *words = reference.split()
    if not words:
        return load(preset, overrides)
    text = f'format = 1\npreset = "{preset}"\n'
    if words != ["--bare"]:
        names = (word.removeprefix("--") + "_" * (word == "--with") for word in words[::2])
        options: dict[str, Any] = dict(zip(names, words[1::2], strict=True))
        text = init(preset, **options)
    return load_source(Source(text), preset, overrides)


@lru_cache(maxsize=256)
def prepare(preset: str, overrides: tuple[str, ...]) -> tuple[AnyInstallation, dict[str, bytes]]:
    installation = load_setup(preset, overrides)
    return installation, config_files(installation)


class FakeBoard(Rig):
    """The real `main.py` runs in a greenlet, which hands back when the time asked for is up."""

    def __init__(self, preset: str, *overrides: str, **inputs: Value) -> None:
        self.installation, files = prepare(preset, overrides)
        self.source = SourceFirmware(dict(files))
        self.flash = self.source.flash
        super().__init__(rig_spec(self.installation), self.source)
        self.columns = [slot.column for slot in wired_outputs(self.installation)]
        self.pin_log = [(0, self.outputs)]  # Time in ms and the outputs, at every change.
        self.inputs: dict[str, Value] = {}
        self.allow_own_errors = False
        self._given: dict[str, Value] = {}
        self._events: list[Callable[[], None]] = []
        self._board = greenlet(self.run)
        self._caller = getcurrent()
        self.set(**inputs)

    @property
    def now_ms(self) -> int:
        return self.chip.now_us // 1000

    def set(self, **inputs: Value) -> None:
        """An input that has never been set acts as an absent column of a replay file does."""
        if unwired := inputs.keys() - self.installation.inputs.keys():
            raise KeyError(f"not wired: {unwired}")
        self._given |= inputs
        ignition = self._given.get("ignition", 1)
        for name in self.installation.inputs:
            value = self._given.get(
                name, absent_value(name, ignition, self.installation.battery_scale)
            )
            if value != self.inputs.get(name):
                self.inputs[name] = value
                self.apply(stimulus(self.installation, name, value))

    def event(self, name: str) -> None:
        self._events.append(lambda: self.apply([name]))

    def wait(self, seconds: float, **inputs: Value) -> None:
        """Set these inputs, then let the firmware run."""
        if inputs:
            self.set(**inputs)
        self._until_us = self.chip.now_us + round(seconds * 1e6)
        self.next_us = self.chip.now_us if self._events else self._until_us
        self._caller = getcurrent()
        self._board.switch()
        errors = self.own_errors()
        if errors and not self.allow_own_errors:
            raise errors[0]

    def act(self) -> None:
        if not self._events:
            self.next_us = NEVER_US
            self._caller.switch()
            return
        event = self._events.pop(0)
        if not self._events:
            self.next_us = self._until_us
        event()

    def on_outputs_changed(self) -> None:
        self.pin_log.append((self.now_ms, self.outputs))

    def close(self) -> None:
        self._board.throw()

    def __getitem__(self, column: str) -> int:
        return self.outputs[self.columns.index(column)]

    def changes(self, column: str, since_s: float = 0) -> list[tuple[float, int]]:
        """When, in seconds, this output changed, and to what."""
        i = self.columns.index(column)
        return [
            (time_ms / 1000, outputs[i])
            for (_, before), (time_ms, outputs) in zip(self.pin_log, self.pin_log[1:], strict=False)
            if outputs[i] != before[i] and time_ms >= since_s * 1000
        ]

    @property
    def faults(self) -> list[str]:
        controller = self.controller()
        return controller.faults.active_codes() if controller else []

    @property
    def reasons(self) -> list[str]:
        controller = self.controller()
        if controller.mode != "normal":
            return [controller.mode]
        return [fan.reason for fan in controller.fans]

    def reading(self, name: str) -> Any:
        return getattr(self.controller().readings, name).value
