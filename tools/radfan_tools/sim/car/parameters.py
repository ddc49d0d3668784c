"""The [car] table of a scenario. The defaults are our guess at a large petrol V8."""

from typing import ClassVar

from radfan_tools.schema import units
from radfan_tools.schema.settings import COOLANT, DUTY, Range, Section, setting
from radfan_tools.schema.units import degrees_apart
from radfan_tools.words import Message

_HEAT = Range(units.POWER, "0.5 kW", "400 kW")
_CAPACITY = Range(units.HEAT_CAPACITY, "5 kJ/K", "500 kJ/K")
_CONDUCTANCE = Range(units.CONDUCTANCE, "20 W/K", "5000 W/K")


class CarParameters(Section):
    idle_heat: int = setting("11 kW", "Heat into the engine at idle", _HEAT)
    full_load_heat: int = setting("110 kW", "...and at full load", _HEAT)
    metal: int = setting("90 kJ/K", "Heat capacity of the hot metal", _CAPACITY)
    coolant: int = setting("75 kJ/K", "...and of the coolant and the cooler metal", _CAPACITY)
    metal_to_coolant: int = setting("800 W/K", "With the pump turning", _CONDUCTANCE)
    thermostat: int = setting(
        "85 C",
        Message("Starts to open; hotter by {}, it is fully open", degrees_apart(10)),
        COOLANT,
    )
    radiator: int = setting("560 W/K", "In a standing car, with all fans at full", _CONDUCTANCE)
    condenser: int = setting("330 W/K", "Likewise", _CONDUCTANCE)
    ac_heat: int = setting("6 kW", "What the A/C puts into the condenser", _HEAT)
    ram_air: int = setting(
        "45 km/h",
        "The road speed that moves as much air as the fans",
        Range(units.ROAD_SPEED, "5 km/h", "300 km/h"),
    )
    fan_current: int | None = setting(
        None,
        "Of one fan, in place of your wiring.fan_current",
        Range(units.CURRENT, "1 A", "100 A"),
    )
    fan_resistor: int | None = setting(
        None,
        "In series with a fan, if it is not a third of the fan's own resistance",
        Range(units.RESISTANCE, "0.01 ohm", "10 ohm"),
    )
    battery: int = setting("70 Ah", "Its capacity", Range(units.CHARGE, "2 Ah", "1000 Ah"))
    battery_charge: int = setting("90 %", "At the start", DUTY)
    battery_resistance: int = setting(
        "0.012 ohm", "With its cables", Range(units.RESISTANCE, "0.002 ohm", "0.06 ohm")
    )

    rising: ClassVar = (("idle_heat", "full_load_heat"),)
