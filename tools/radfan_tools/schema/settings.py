"""How settings are declared. Each one's default, limits, meaning and origin stand in one place."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, ClassVar, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator
from pydantic.fields import FieldInfo

from radfan_tools.errors import suggest
from radfan_tools.schema import units
from radfan_tools.schema.units import Unit
from radfan_tools.words import Key, Message

Origin = Literal["factory", "ours", "unconfirmed"]


@dataclass(frozen=True)
class Problem:
    key: str
    message: str  # What is wrong, then what to do.
    warning: bool = False

    @property
    def facts(self) -> list[object]:
        """The quantities, keys and remedies in its message."""
        return list(self.message.all_facts()) if isinstance(self.message, Message) else []

    @property
    def keys(self) -> list[str]:
        """Its own, and any other that it speaks of."""
        return [self.key, *(self.in_full(fact) for fact in self.facts if isinstance(fact, Key))]

    def in_full(self, key: Key) -> Key:
        table = self.key.rpartition(".")[0]
        return Key(f"{table}.{key}") if table and isinstance(key, Neighbour) else Key(key)

    def under(self, prefix: str) -> "Problem":
        return Problem(f"{prefix}.{self.key}".strip("."), self.message, self.warning)


class Neighbour(Key):
    """A key in the same table as a problem's own. It is shown with its value."""


@dataclass(frozen=True)
class Range:
    unit: Unit
    low: str
    high: str
    beyond: str = ""  # The way forward for a value that is really higher.

    def parse(self, written: object) -> int:
        value = self.unit.parse(written)
        if not self.unit.parse(self.low) <= value <= self.unit.parse(self.high):
            words = "this is out of range. Use {} to {}.".format(*self.shown_ends())
            raise ValueError(f"{words} {self.beyond}" if value > 0 and self.beyond else words)
        return value

    def shown_ends(self) -> tuple[str, str]:
        """In the units to show. Both are allowed."""
        return units.as_written(self.low, math.ceil), units.as_written(self.high, math.floor)


@dataclass(frozen=True)
class About:
    range: Range | None
    origin: Origin
    shown: bool  # Written out by `radfan init`.


COOLANT = Range(units.TEMPERATURE, "30 C", "140 C")
REFRIGERANT = Range(units.PRESSURE, "0 kPa", "5000 kPa")
SPEED = Range(units.PERCENT, "1 %", "100 %")
DUTY = Range(units.PERCENT, "0 %", "100 %")
BATTERY = Range(units.VOLTAGE, "8 V", "30 V")
RESISTOR = Range(units.RESISTANCE, "1 ohm", "10000k")


def time_between(low: str, high: str) -> Range:
    return Range(units.TIME, low, high)


def setting(
    default: object,
    meaning: str,
    allowed: Range | None = None,
    origin: Origin = "ours",
    shown: bool = False,
) -> Any:
    """A quantity's default is written as a user would; its field holds the board's integer."""
    field: Any = Field(default=default, description=meaning)
    field.metadata.append(About(allowed, origin, shown))
    return field


def about(field: FieldInfo) -> About | None:
    return next((item for item in field.metadata if isinstance(item, About)), None)


def is_default(field: FieldInfo, value: object, scale: int = 1) -> bool:
    """A quantity is given as the board has it. A file in US units has its defaults rounded."""
    details = about(field)
    if not (details and details.range and isinstance(field.default, str)):
        return bool(value == field.default)
    with units.shown_in(units.System.US):
        defaults = field.default, units.as_written(field.default)
    return any(value == scale * details.range.unit.parse(each) for each in defaults)


def section_type(field: FieldInfo) -> "type[Section] | None":
    for option in (field.annotation, *get_args(field.annotation)):
        if get_origin(option) is None and isinstance(option, type) and issubclass(option, Section):
            return option
    return None


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", validate_default=True, frozen=True, defer_build=True)

    # Runs of keys whose values must rise strictly.
    rising: ClassVar[tuple[tuple[str, ...], ...]] = ()

    @field_validator("*", mode="before")
    @classmethod
    def _read(cls, value: object, info: ValidationInfo) -> object:
        field = cls.model_fields[info.field_name or ""]
        details = about(field)
        if details and details.range and value is not None:
            return details.range.parse(value)
        if get_origin(field.annotation) is Literal:
            word, choices = str(value).strip().lower(), get_args(field.annotation)
            if word not in choices:
                raise ValueError(f"this is not one of the choices. {suggest(word, choices)}")
            return word
        if field.annotation is int and isinstance(value, bool):
            raise ValueError("this must be a whole number.")
        return value

    @classmethod
    def with_implied(cls, given: dict[str, Any]) -> dict[str, Any]:
        """What the user wrote, with any default that their other settings change."""
        return given

    def problems(self) -> Iterator[Problem]:
        """Whatever is wrong between settings that are each valid alone."""
        for keys in self.rising:
            for lower, higher in pairwise(keys):
                if getattr(self, lower) is None or getattr(self, lower) < getattr(self, higher):
                    continue
                # Blame the one that the user wrote.
                key, side, other = lower, "below", higher
                if lower not in self.model_fields_set:
                    key, side, other = higher, "above", lower
                yield Problem(
                    key, Message("this must be {} {}. Change one of them.", side, Neighbour(other))
                )
        for name, value in self:
            if isinstance(value, Section):
                yield from (problem.under(name) for problem in value.problems())

    def quantities(self, unit: Unit) -> Iterator[tuple[str, int]]:
        for name, field in type(self).model_fields.items():
            details = about(field)
            measured = details and details.range and details.range.unit is unit
            if measured and (value := getattr(self, name)) is not None:
                yield name, value


def named_fan(table: Section) -> str | None:
    """The one fan that this table's demand is for, if it is not for all."""
    fan = getattr(table, "fan", "both")
    return None if fan == "both" else fan


def section() -> Any:
    """A table that may be left out, in which case all its settings have their defaults."""
    return Field(default={})
