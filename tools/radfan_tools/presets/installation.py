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
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import CURRENT, VOLTAGE, System
from radfan_tools.schema.wires import (
    ADS_PINS,
    AnalogueInput,
    FanSignalOutput,
    Spec,
    SwitchInput,
    Wire,
)
from radfan_tools.words import Key, Message, Remedy

if TYPE_CHECKING:
    from radfan_tools.presets.base import Preset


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
        Range(CURRENT, "0.2 A", "42 A"),
        shown=True,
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
        return {name: wire for name, wire in self.settings.inputs if wire}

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
        return {name: wire for name, wire in self.settings.outputs if wire}

    @cached_property
    def channels(self) -> dict[str, Channel]:
        return {
            name: channel_for(wire, self.converter(name), self.settings.sensors.supply)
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
        if "frequency_hz" in spec:
            periods = self.board.mcu.pwm_settles_in_periods
            spec["settle_ms"] = math.ceil(1000 * periods / spec["frequency_hz"])
        return spec | {"name": name}

    def input_pin_spec(self, name: str, pull: str) -> Spec:
        if name in self.can_inputs:
            return {}
        pin = self.wired_inputs[name].pin
        return {"pin": pin, "pull": "none" if pin in self.board.mcu.input_only else pull}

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
