"""One installation: a preset on a board, with its wiring and settings."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from radfan_tools.errors import UserError
from radfan_tools.schema.ads1115 import Ads1115Settings, converter_for
from radfan_tools.schema.board import Board
from radfan_tools.schema.can.settings import CanInput, CanSettings
from radfan_tools.schema.channels import Channel, channel_for
from radfan_tools.schema.chips import Chip
from radfan_tools.schema.fan_profiles import FAN_PROFILES, UNCHOSEN
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.settings import Range, Section, section, setting, time_between
from radfan_tools.schema.sizes import MOST_A
from radfan_tools.schema.source import Source
from radfan_tools.schema.terminals import Terminals
from radfan_tools.schema.units import CURRENT, VOLTAGE, System
from radfan_tools.schema.wires import (
    ADS_PINS,
    AnalogueInput,
    BatteryInput,
    FanSignalOutput,
    Spec,
    SwitchInput,
    SwitchOutput,
    ThermistorInput,
    Wire,
)
from radfan_tools.words import Key, Message, Remedy

if TYPE_CHECKING:
    from radfan_tools.presets.base import Preset


_LARGER_FANS = (
    "For two motors in one shroud, give one motor's current, and use a preset with a relay for "
    "each. One larger motor needs its own maker's harness: let radfan switch only that relay's "
    'coil, with wiring.backup = "factory".'
)
_BUZZER = {
    "type": "outputs.pwm_fan:PwmFan",  # These buzzers are silent on a steady level.
    "inverted": False,
    "frequency_hz": 2000,
    "off_permille": 0,
    "min_permille": 500,
    "max_permille": 500,
    "ramp_permille_per_s": 1000,
}


class Sensors(Section):
    fail_after: int = setting(
        "1 s", "Open or shorted this long, a sensor has failed", time_between("0.3 s", "5 s")
    )
    trust_after: int = setting(
        "5 s", "Good this long, it is trusted again", time_between("1 s", "5 min")
    )
    cold_limit: int = setting(
        "10 min",
        "Coolant that has not begun to warm after this long running has failed",
        time_between("1 min", "60 min"),
    )
    supply: int = setting(
        "3.3 V", "The board's 3.3 V rail, as measured", Range(VOLTAGE, "3.15 V", "3.6 V")
    )


class WiringSettings(Section):
    fan_current: int = setting(
        "18 A",
        "What your larger fan draws at full speed. It sizes the fuses, relays and wire",
        Range(CURRENT, "0.2 A", f"{MOST_A} A", _LARGER_FANS),
        shown=True,
    )
    backup: Literal["switch", "factory", "ecu"] = setting(
        "switch",
        "What runs the fans if the board dies: a temperature switch, the car's own fan relay "
        "and its control, or the ECU's fan output",
    )
    hold_relay: int | None = setting(
        None,
        "A delay-off relay feeds the board for this long after key-off",
        time_between("1 min", "120 min"),
    )


class RecorderSettings(Section):
    enabled: bool = setting(True, Message("The board records each drive, for {}", Remedy.HISTORY))


class Settings(Section):
    """A preset adds its own tables, and replaces those of inputs and outputs with its own."""

    preset: str
    board: str
    units: Literal["metric", "us"] = "metric"
    inputs: Section = section()
    outputs: Section = section()
    can_inputs: Section = section()
    sensors: Sensors = section()
    can: CanSettings = section()
    ads1115: Ads1115Settings = section()
    wiring: WiringSettings = section()
    recorder: RecorderSettings = section()


SettingsT = TypeVar("SettingsT", bound=Settings)


@dataclass
class Installation(Generic[SettingsT]):
    preset: "Preset[SettingsT]"
    board: Board
    settings: SettingsT
    source: Source
    warnings: list[str] = field(default_factory=list)
    units: System = System.METRIC  # To show it in: the file's choice, unless that was overridden.
    refusal: str | None = None  # Why no board may run it, though it can be shown and edited.

    def require_runnable(self) -> None:
        if self.refusal:
            raise UserError(self.refusal)

    @property
    def unchosen_signal(self) -> Message | None:
        for name, wire in self.outputs.items():
            if isinstance(wire, FanSignalOutput) and wire.profile == UNCHOSEN:
                words = (
                    "Say which signal your fan takes: set {} to one of {}. With a wrong one, a fan "
                    "can stop when the engine is hottest. Until then it can only be simulated."
                )
                return Message(words, Key(f"outputs.{name}.profile"), ", ".join(FAN_PROFILES))
        return None

    def require_installable(self) -> None:
        self.require_runnable()
        if message := self.unchosen_signal:
            raise UserError(message)

    @cached_property
    def inputs(self) -> dict[str, Wire | CanInput]:
        """Only what it has, in the preset's order."""
        given = self.wired_inputs | self.can_inputs
        return {name: given[name] for name in self.preset.all_inputs if name in given}

    @cached_property
    def wired_inputs(self) -> dict[str, Wire]:
        return {name: self._as_fitted(wire) for name, wire in self.settings.inputs if wire}

    def _as_fitted(self, wire: Wire) -> Wire:
        """With what the file leaves to the board's own circuit."""
        terminal, own = self.terminal(wire), dict[str, object]()
        if isinstance(wire, BatteryInput) and terminal and terminal.kind == "analogue":
            own["top"] = round(1000 * (terminal.top_ohms or 0)) + (wire.series or 0)
            own["bottom"] = round(1000 * (terminal.bottom_ohms or 0))
        elif terminal and isinstance(wire, SwitchInput | SwitchOutput):
            own = {} if "active" in wire.model_fields_set else {"active": terminal.active}
        return wire.model_copy(update=own) if own else wire

    def terminal(self, wire: Wire) -> Terminals | None:
        """What a ready-made board has behind this wire's terminal."""
        return self.board.behind(wire.pin, isinstance(wire, AnalogueInput))

    @property
    def after_run(self) -> bool:
        enabled = getattr(getattr(self.settings, "after_run", None), "enabled", False)
        return bool(enabled) and "ignition" in self.inputs

    @property
    def held(self) -> bool:
        """Ignition switches the board on, and something keeps it on for a time after that."""
        return "power_hold" in self.outputs or self.settings.wiring.hold_relay is not None

    @property
    def permanent(self) -> bool:
        """Otherwise the board's only feed goes off with the key."""
        return self.after_run or self.held

    @property
    def key_is_the_feed(self) -> bool:
        return "ignition" in self.preset.all_inputs and "ignition" not in self.inputs

    @property
    def heeded(self) -> list[str]:
        """What a drive or a scenario can give that has an effect."""
        return [*self.inputs, "ignition"] if self.key_is_the_feed else [*self.inputs]

    @property
    def keeps_factory_control(self) -> bool:
        """The board only shares the coils of the car's own relays."""
        return bool(self.preset.factory_socket) or self.settings.wiring.backup == "factory"

    def has_relay_module(self, name: str) -> bool:
        """Does this output need a relay that the board lacks?"""
        wire = self.outputs[name]
        if not isinstance(wire, SwitchOutput) or self.board.built_in(wire.pin):
            return False
        direct = name == "power_hold" and wire.active == "high"
        return not (direct or name == "feedback" or getattr(wire, "drives", "") == "led")

    @cached_property
    def can_inputs(self) -> dict[str, CanInput]:
        return {name: entry for name, entry in self.settings.can_inputs if entry}

    @cached_property
    def obd_inputs(self) -> dict[str, CanInput]:
        """Those of its CAN inputs that the board must ask for."""
        return {name: entry for name, entry in self.can_inputs.items() if entry.pid is not None}

    @cached_property
    def battery_scale(self) -> int:
        """2 in a 24 V car, else 1."""
        return int(getattr(getattr(self.settings, "battery", None), "scale", 1))

    def place(self, name: str) -> str:
        """Where an input comes from, in words."""
        entry = self.inputs[name]
        if isinstance(entry, CanInput):
            return entry.message
        return self.board.place(entry.pin)

    @cached_property
    def outputs(self) -> dict[str, Any]:
        return {name: self._as_fitted(wire) for name, wire in self.settings.outputs if wire}

    @cached_property
    def channels(self) -> dict[str, Channel]:
        supply_mv = self.settings.sensors.supply
        return {
            name: channel_for(wire, self.converter(name), supply_mv, self.terminal(wire))
            for name, wire in self.inputs.items()
            if isinstance(wire, AnalogueInput)
        }

    @cached_property
    def ads_inputs(self) -> dict[str, Wire]:
        return {name: wire for name, wire in self.wired_inputs.items() if wire.pin in ADS_PINS}

    @cached_property
    def bus_wires(self) -> dict[str, Wire]:
        """By key: the pins of the MCP2515 and the ADS1115, for those that are in use."""
        used = {"can": self.can_inputs, "ads1115": self.ads_inputs}
        return {
            f"{table}.{key}": wire
            for table in filter(used.get, used)
            for key, wire in getattr(self.settings, table).wires.items()
        }

    def converter(self, name: str) -> Chip:
        """What measures this analogue input."""
        return converter_for(self.ads_inputs[name]) if name in self.ads_inputs else self.board.mcu

    def ads_spec(self) -> Spec:
        ads = self.settings.ads1115
        return {"address": ads.address} | {key: wire.pin for key, wire in ads.wires.items()}

    def output_spec(self, name: str) -> Spec:
        spec: Spec = self.outputs[name].spec()
        if spec["pin"] == self.board.buzzer:
            spec = _BUZZER | {"pin": spec["pin"]}
        if "frequency_hz" in spec:
            periods = self.board.mcu.pwm_settles_in_periods
            spec["settle_ms"] = math.ceil(1000 * periods / spec["frequency_hz"])
        return spec | {"name": name}

    def input_pin_spec(self, name: str, pull: str) -> Spec:
        if name in self.can_inputs:
            return {}
        pin = self.wired_inputs[name].pin
        pulled = pin not in self.board.mcu.input_only and pin not in self.board.by_pin
        return {"pin": pin, "pull": pull if pulled else "none"}

    def needs_pull_resistor(self, wire: SwitchInput) -> bool:
        return not self.board.built_in(wire.pin) and self.board.mcu.lacks_pull(
            wire.pin, wire.active
        )

    def is_fed_by_the_battery(self, name: str) -> bool:
        """Such a sensor is read as a share of battery_v."""
        wire = self.wired_inputs.get(name)
        return isinstance(wire, ThermistorInput) and self.terminal(wire) is not None

    def switch_spec(self, name: str) -> Spec:
        wire = self.wired_inputs[name]
        assert isinstance(wire, SwitchInput)
        # The pull holds the input off, so a cut wire reads as off.
        pin = self.input_pin_spec(name, "up" if wire.active == "low" else "down")
        return {"reading": SIGNALS[name].reading, "active_low": wire.active == "low"} | pin

    def without_inputs(self, names: Iterable[str]) -> "Installation[SettingsT]":
        gone = dict.fromkeys(names)
        tables = {
            t: getattr(self.settings, t).model_copy(update=gone) for t in ("inputs", "can_inputs")
        }
        return replace(self, settings=self.settings.model_copy(update=tables))


AnyInstallation = Installation[Any]
