"""What a preset says of an output, and one record for each output that is not a fan's."""

from dataclasses import dataclass
from typing import ClassVar

from radfan_tools.schema.settings import (
    REFRIGERANT,
    Section,
    setting,
    time_between,
)
from radfan_tools.schema.wires import PwmOutput, Spec, SwitchOutput


class IdleUp(Section):
    lead: int = setting("0.5 s", "Its output leads a start by this", time_between("0.1 s", "3 s"))


class PressureWindow(Section):
    cut_below: int = setting("196 kPa", "Not permitted below this", REFRIGERANT)
    return_above: int = setting("225 kPa", "...until above this", REFRIGERANT)
    cut_above: int = setting("3140 kPa", "Not permitted above this", REFRIGERANT)
    return_below: int = setting("2550 kPa", "...until below this", REFRIGERANT)

    rising: ClassVar = (("cut_below", "return_above", "return_below", "cut_above"),)

    def spec(self) -> Spec:
        return {
            "low_pressure_kpa": [self.cut_below, self.return_above],
            "high_pressure_kpa": [self.cut_above, self.return_below],
        }


class Compressor(PressureWindow):
    delay: int = setting(
        "5 s", "All must be well for this long first", time_between("1 s", "2 min")
    )


@dataclass(frozen=True)
class OutputSlot:
    name: str  # Its key under [outputs].
    title: str
    wire: type[SwitchOutput] | type[PwmOutput] = SwitchOutput
    fan: str | None = None  # The fan that it drives.
    required: bool = True
    wired: bool = True  # By `radfan init`.
    column_suffix: str = ""
    follows: str | None = None  # The flag of the supervisor that it copies.
    coil_feed: str = "coil feed"

    @property
    def column(self) -> str:
        return self.name + self.column_suffix
