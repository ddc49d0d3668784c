"""The inputs that any car can add. Each is off until it is wired. See docs/extending.md."""

from typing import ClassVar

from radfan_tools.schema import units
from radfan_tools.schema.settings import COOLANT, Range, Section, setting

_OIL = Range(units.TEMPERATURE, "40 C", "160 C")

_ROAD = Range(units.ROAD_SPEED, "20 km/h", "250 km/h")


class Oil(Section):
    on_above: int = setting("115 C", "With oil_c wired: full speed above this", _OIL)
    off_below: int = setting("108 C", "...until below this", _OIL)

    rising: ClassVar = (("off_below", "on_above"),)


class RoadSpeed(Section):
    cut_above: int = setting("80 km/h", "With speed_kmh wired: no fans above this", _ROAD)
    return_below: int = setting("70 km/h", "...until below this", _ROAD)
    hot_above: int = setting("105 C", "Coolant above this runs them anyway", COOLANT)
    hot_ends_below: int = setting("100 C", "...until below this", COOLANT)

    rising: ClassVar = (("return_below", "cut_above"), ("hot_ends_below", "hot_above"))
