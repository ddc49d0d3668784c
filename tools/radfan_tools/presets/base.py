"""What a preset declares: its wires and settings, how they compile, and how to say them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Generic

from pydantic import create_model

from radfan_tools.presets.choosing import Way
from radfan_tools.presets.circuit import Branch, FactorySocket
from radfan_tools.presets.installation import Installation, SettingsT
from radfan_tools.presets.patterns import Pattern
from radfan_tools.schema.can.settings import CanInput
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.outputs import OUTPUTS, OutputSlot
from radfan_tools.schema.settings import Problem, Section, section, section_type
from radfan_tools.schema.wires import Spec


class Preset(ABC, Generic[SettingsT]):
    name: str
    title: str
    found_by: tuple[Way, ...] = ()  # The answers that lead to it. They are not inherited.
    settings: type[SettingsT]
    sensor: str  # The thermistor that `radfan init` assumes.
    inputs: tuple[str, ...]  # Its usual ones, which its name stands for in place of a file.
    first_inputs: tuple[str, ...] = ()  # Those that `radfan init` wires, if they are fewer.
    first_settings: dict[str, object] = {}  # By key: what it writes in place of a default.
    spare_inputs: tuple[str, ...] = ()
    outputs: tuple[OutputSlot, ...]
    # Which fan outputs may be on together: a 0 or a 1 for each, in the order of `outputs`.
    patterns: tuple[Pattern, ...] | None = None
    # For a fan on several lines: the name of each speed, by which of them are on.
    speed_names: dict[tuple[int, ...], str] = {}
    circuit: tuple[Branch, ...] = ()  # For relay fans.
    backup_output: str | None = None  # Without `patterns`: the one that a backup switch closes.
    # Where the car has a wire, by input or output, or by "battery" or "ground" for the board's.
    factory_wires: dict[str, str] = {}
    factory_socket: FactorySocket | None = None
    extra_tables: dict[str, type[Section]] = {}  # Beside those of `settings`.
    entries: dict[str, dict[str, object]] = {}  # By wire: what `init` writes beside its pin.
    unwritten: dict[str, tuple[str, ...]] = {}  # By table: usual keys that `init` leaves out.
    in_a_car = True  # Otherwise it is a tool for the bench, and cools nothing.
    lease_ms = 8000  # A bench override lasts this long, unless it is renewed.
    smoothing = 2  # Each sample moves a reading by 1 / 2**smoothing of the difference.

    @property
    def all_inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.inputs + self.spare_inputs))

    @property
    def tables(self) -> dict[str, type[Section]]:
        """Its tables of settings, its own before the shared ones."""
        fields = self.settings.model_fields
        names = dict.fromkeys([*self.settings.__annotations__, *fields])
        own = {
            name: table
            for name in names
            if (table := section_type(fields[name])) and not name.endswith(("inputs", "outputs"))
        }
        return own | {name: t for name, t in self.extra_tables.items() if name not in fields}

    @cached_property
    def model(self) -> type[SettingsT]:
        inputs: dict[str, Any] = {
            name: (SIGNALS[name].wire | None, None) for name in self.all_inputs
        }
        can_inputs: dict[str, Any] = dict.fromkeys(self.all_inputs, (CanInput | None, None))
        outputs: dict[str, Any] = {slot.name: (slot.entry | None, None) for slot in self.outputs}
        tables: dict[str, Any] = {
            name: (table, section())
            for name, table in self.tables.items()
            if name not in self.settings.model_fields
        }
        return create_model(
            self.settings.__name__,
            __base__=self.settings,
            inputs=(create_model("Inputs", __base__=Section, **inputs), section()),
            can_inputs=(create_model("CanInputs", __base__=Section, **can_inputs), section()),
            outputs=(create_model("Outputs", __base__=Section, **outputs), section()),
            **tables,
        )

    @abstractmethod
    def fans(self, installation: Installation[SettingsT]) -> list[Spec]:
        """One `fan_spec` for each fan that is commanded separately."""

    @abstractmethod
    def supervisor(self, installation: Installation[SettingsT]) -> Spec: ...

    @abstractmethod
    def jobs(self, installation: Installation[SettingsT]) -> list[Spec]:
        """The optional parts that run ten times a second."""

    @abstractmethod
    def overheat_limits(self, settings: SettingsT) -> list[tuple[str, int]]:
        """Readings, and the real values at which every bench override ends."""

    def extras(self, installation: Installation[SettingsT]) -> list[Spec]:
        """What wraps each fan's strategy, innermost first."""
        return []

    def probe(self, installation: Installation[SettingsT]) -> Spec | None:
        """Only a fan tester has one."""
        return None

    def wired_circuit(self, installation: Installation[SettingsT]) -> list[Branch]:
        wired = installation.outputs
        return [b for b in self.circuit if all(contact.output in wired for contact in b.contacts)]

    @abstractmethod
    def thresholds(self, settings: SettingsT, input_name: str) -> Iterator[tuple[str, int]]:
        """The keys and values that this analogue input has to be able to measure."""

    @abstractmethod
    def problems(self, installation: Installation[SettingsT]) -> Iterator[Problem]: ...

    @abstractmethod
    def describe(self, installation: Installation[SettingsT]) -> Iterator[str]:
        """What the fans will do."""

    @abstractmethod
    def cautions(self, installation: Installation[SettingsT]) -> Iterator[str]:
        """What the wiring must provide."""


AnyPreset = Preset[Any]


def fan_spec(name: str, strategy: Spec, output: Spec, after_run_level: int = 0) -> Spec:
    return {
        "name": name,
        "strategy": strategy,
        "output": output,
        "after_run_level": after_run_level,
    }


WARNING_LAMP = OUTPUTS["warning_lamp"].slot
