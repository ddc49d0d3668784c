"""A board with no hardware: the real firmware on the fake chip, in real time, in this process."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from radfan_tools.api.common import Config, load_changed
from radfan_tools.errors import UserError, suggest
from radfan_tools.logs.drive import absent_value
from radfan_tools.presets import fan_check
from radfan_tools.presets.fans import FanReader, fan_names, speed_name, stage_names, wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.dashboard import FanView, Gauge, gauge
from radfan_tools.schema.column_units import own_unit, usual_span
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SENSORS
from radfan_tools.schema.units import convert, shown_in
from radfan_tools.sim.demo_rig import DemoRig
from radfan_tools.sim.loose_fans import DEFECTS, KINDS, fan_named
from radfan_tools.sim.season import TROUBLES, add_season

# What each position of the key puts on these inputs.
_KEY_INPUTS = ("ignition", "cranking", "engine_running")
_KEYS = {"off": (0, 0, 0), "on": (1, 0, 0), "start": (1, 1, 0), "running": (1, 0, 1)}
_WARM = {"coolant_c": 85, "blower": 1}
_FULL_SPEED = {"a": 18, "rpm": 2400}
_LOOSE_FANS = [f"{kind} {defect}" for kind in KINDS for defect in DEFECTS if defect != "deaf"]
_SEASON_SEED = 1
_LONGEST_SLICE_S = 1  # A process that was held up does not make up the time.

Damage = Literal["open", "short"]


@dataclass(frozen=True)
class DemoControl:
    gauge: Gauge  # What is really there, whatever its wire's damage.
    damage: Damage | None
    damages: tuple[Damage, ...]  # Those that it can have.
    follows: bool  # The key or the fans set it.


@dataclass(frozen=True)
class DemoView:
    key: str
    keys: list[str]
    controls: list[DemoControl]
    fans: list[FanView]  # From the pins. They have no reasons.
    outputs: dict[str, bool]  # The others, by title.
    loose_fans: list[str]  # For a fan tester: what `fit_fan` takes.
    loose_fan: str
    seasons: list[str]  # For a car: what `drive_for_a_season` takes.


class DemoBoard:
    """Give it to `Board` as its stream. It runs whenever it is read, or `view` is called."""

    def __init__(self, config: Config, clock: Callable[[], float] = time.monotonic) -> None:
        self._key, self._clock, self._ran_s = "running", clock, clock()
        self._given: dict[str, float] = dict(_WARM)
        self._damage: dict[str, Damage] = {}
        self._fans: list[FanView] = []
        self._loose_fan = _LOOSE_FANS[0]
        self._rig = DemoRig(load_changed(config, {}, None), self._on_the_wires)

    def _truth(self, installation: AnyInstallation, name: str) -> float:
        keyed = dict(zip(_KEY_INPUTS, _KEYS[self._key], strict=True))
        for number, names in enumerate(fan_check.MOTORS):
            if name in names:
                share = self._fans[min(number, len(self._fans) - 1)].share if self._fans else 0
                return share * _FULL_SPEED[name.rpartition("_")[2]]
        usual = absent_value(name, keyed["engine_running"], installation.battery_scale)
        return keyed.get(name, self._given.get(name, float(usual)))

    def _on_the_wires(self, installation: AnyInstallation) -> dict[str, Value]:
        values: dict[str, Value] = {n: self._truth(installation, n) for n in installation.inputs}
        for name, damage in self._damage.items():
            if name in values:
                values[name] = damage if name in SENSORS or name in installation.can_inputs else 0
        return values

    def _catch_up(self) -> None:
        now_s = self._clock()
        self._rig.run_for(round(1e6 * min(now_s - self._ran_s, _LONGEST_SLICE_S)))
        self._ran_s = now_s
        installation, outputs = self._rig.installation, self._rig.rig.outputs
        stages, self._fans = stage_names(installation), []
        if fan := self._rig.rig.loose_fan:
            words = f"{100 * fan.speed:.0f} %, {fan.amps:.1f} A" if fan.speed or fan.amps else "off"
            self._fans = [FanView("fan", words, min(fan.speed, 1), "")]
            return
        for name in fan_names(installation):
            level = FanReader(installation, name).level(outputs)
            speed = "changing" if level is None else speed_name(installation, level)
            self._fans.append(
                FanView(name, speed, (level or 0) / (len(stages) - 1 if stages else 1000), "")
            )

    def read(self, size: int, /) -> bytes:
        self._catch_up()
        return self._rig.take_output(size)

    def write(self, data: bytes, /) -> None:
        self._rig.type(data)

    def turn_key(self, position: str) -> None:
        if position not in _KEYS:
            raise UserError(f'The key has no position "{position}". {suggest(position, _KEYS)}')
        self._key = position
        self._given.pop("battery_v", None)

    def _require(self, name: str) -> None:
        if name not in (inputs := self._rig.installation.inputs):
            raise UserError(f'"{name}" is not wired. {suggest(name, inputs)}')

    def set(self, name: str, value: float) -> None:
        """In the unit of its gauge."""
        self._require(name)
        if name in SENSORS:
            with shown_in(self._rig.installation.units):
                zero, one = (convert(x, own_unit(name))[0] for x in (0, 1))
            low, high = usual_span(name, self._rig.installation.battery_scale)
            value = min(max((value - zero) / (one - zero), low), high)
        self._given[name] = value

    def damage(self, name: str, how: Damage | None) -> None:
        """Cut or short an input's wire. None mends it."""
        self._require(name)
        self._damage.pop(name, None)
        self._damage |= {name: how} if how else {}

    def fit_fan(self, words: str) -> None:
        """For a fan tester: another fan, as `radfan virtual --fan` names it. The board restarts."""
        self._rig.fan, self._loose_fan = fan_named(words), words
        self._rig.reset()

    def drive_for_a_season(self, trouble: str) -> None:
        """Made-up summaries follow its own drives, and have no recordings. The board restarts."""
        add_season(self._rig.files, self._rig.installation, trouble, _SEASON_SEED)
        self._rig.reset()

    def view(self) -> DemoView:
        self._catch_up()
        installation, outputs = self._rig.installation, self._rig.rig.outputs
        in_a_car = installation.preset.in_a_car
        with shown_in(installation.units):
            controls = [
                DemoControl(
                    gauge(installation, name, self._truth(installation, name)),
                    self._damage.get(name),
                    ("open", "short") if name in SENSORS else ("open",),
                    name in (*_KEY_INPUTS, *fan_check.INPUTS),
                )
                for name in installation.inputs
                if in_a_car
            ]
        slots = zip(wired_outputs(installation), outputs, strict=True)
        others = {slot.title: bool(level) for slot, level in slots if not slot.fan}
        return DemoView(
            self._key,
            list(_KEYS) if in_a_car else [],
            controls,
            self._fans,
            others,
            [] if in_a_car else list(_LOOSE_FANS),
            self._loose_fan,
            list(TROUBLES) if "coolant_c" in installation.inputs else [],
        )
