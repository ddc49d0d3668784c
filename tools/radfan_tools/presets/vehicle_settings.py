"""The settings that every car has, whatever its fans."""

from typing import Any, ClassVar

from pydantic import field_validator

from radfan_tools.presets.fan_check import FanCheck, with_jam_limit
from radfan_tools.presets.installation import Settings
from radfan_tools.schema import units
from radfan_tools.schema.extra_inputs import Oil, RoadSpeed
from radfan_tools.schema.outputs import Compressor, IdleUp
from radfan_tools.schema.settings import (
    BATTERY,
    COOLANT,
    REFRIGERANT,
    Range,
    Section,
    about,
    section,
    section_type,
    setting,
    time_between,
)

FUEL = Range(units.TEMPERATURE, "20 C", "120 C")

_CAR_MV = 12_000
AFTER_RUN_TIME = time_between("10 s", "60 min")


class Overheat(Section):
    starts_at: int = setting("115 C", "Full speed and a fault from here up", COOLANT)
    ends_below: int = setting("110 C", "Overheat ends below this", COOLANT)

    rising: ClassVar = (("ends_below", "starts_at"),)


class Timing(Section):
    minimum_run: int = setting(
        "10 s", "No stop or step down this soon after a start", time_between("0 s", "5 min")
    )
    rest: int = setting("5 s", "A stopped fan rests this long", time_between("0 s", "1 min"))


class StaggeredTiming(Timing):
    stagger: int = setting("1 s", "The fans start this far apart", time_between("0.1 s", "5 s"))


class Cranking(Section):
    delay: int = setting("2 s", "Fans return this long after it", time_between("0 s", "30 s"))
    limit: int = setting("30 s", "Longer than this is a fault", time_between("5 s", "2 min"))
    wait_for_engine: bool = setting(
        False, "With an engine-running input: after key-on, the fans wait until the engine runs"
    )
    wait_limit: int = setting("60 s", "...but no longer than this", time_between("10 s", "5 min"))


class Ac(Section):
    run_on: int = setting(
        "0 s",
        "The fans keep cooling this long after the A/C goes off, for a cycling clutch",
        time_between("0 s", "2 min"),
    )
    high_pressure_above: int = setting(
        "1700 kPa",
        "With one-speed fans: above this they keep running for the A/C, even at speed",
        REFRIGERANT,
    )
    high_pressure_ends_below: int = setting("1400 kPa", "...until below this", REFRIGERANT)

    rising: ClassVar = (("high_pressure_ends_below", "high_pressure_above"),)


class Battery(Section):
    system: int = setting(
        "12 V",
        '"24 V" doubles every battery voltage that you have not set',
        Range(units.VOLTAGE, "0 V", "1000 V"),
    )

    @field_validator("system")
    @classmethod
    def _twelve_or_twenty_four(cls, system_mv: int) -> int:
        if system_mv not in (_CAR_MV, 2 * _CAR_MV):
            raise ValueError('this must be "12 V" or "24 V".')
        return system_mv

    @property
    def scale(self) -> int:
        return self.system // _CAR_MV


class Guess(Section):
    """For cooling that rests on missing information, such as a failed sensor or a silent bus."""

    battery_below: int = setting(
        "11.5 V", "Below this the battery is flat, or the starter is really turning", BATTERY
    )
    battery_delay: int = setting(
        "1 min",
        "Flat for this long, it no longer runs the fans for a failed sensor or the A/C switch",
        time_between("5 s", "10 min"),
    )


class BrokenIgnition(Section):
    delay: int = setting(
        "10 s",
        "An engine that runs this long with ignition reading off is cooled anyway",
        time_between("2 s", "1 min"),
    )
    charging_above: int = setting("13.5 V", "Above this the alternator is charging", BATTERY)
    charging_ends_below: int = setting("13 V", "Below this it has stopped", BATTERY)
    lasts: int = setting(
        "10 min",
        "Cooling with ignition off ends this long after the last sign of a running engine",
        time_between("20 s", "15 min"),
    )

    rising: ClassVar = (("charging_ends_below", "charging_above"),)


class AfterRun(Section):
    enabled: bool = setting(False, "Run on after key-off if the engine is hot", shown=True)
    coolant_above: int = setting("110 C", "Starts if coolant is above this", COOLANT, shown=True)
    fuel_above: int = setting("70 C", "...and fuel is above this, if it has a sensor", FUEL)
    duration: int = setting("10 min", "Runs this long", AFTER_RUN_TIME, shown=True)
    stop_below: int | None = setting(None, "...or until the coolant is below this", COOLANT)
    window: int = setting(
        "10 min", "Heat soak is watched for this long", time_between("0 s", "60 min")
    )
    trigger_grace: int = setting(
        "2 s", "A trigger this soon before key-off counts", time_between("0 s", "10 s")
    )
    battery_below: int = setting("11.5 V", "A battery below this ends it", BATTERY)
    battery_delay: int = setting("5 s", "...after this long", time_between("1 s", "1 min"))
    power_on_runs: int = setting(2, "Runs allowed after a power-on, until ignition is next on")

    rising: ClassVar = (("stop_below", "coolant_above"),)


class VehicleSettings(Settings):
    overheat: Overheat = section()
    timing: Timing = section()
    cranking: Cranking = section()
    ac: Ac = section()
    battery: Battery = section()
    guess: Guess = section()
    broken_ignition: BrokenIgnition = section()
    after_run: AfterRun = section()
    fan_check: FanCheck = section()
    # A user's own preset may extend these. Any later extra's table comes from its record alone.
    oil: Oil = section()
    road_speed: RoadSpeed = section()
    idle_up: IdleUp = section()
    compressor: Compressor = section()

    @classmethod
    def with_implied(cls, given: dict[str, Any]) -> dict[str, Any]:
        given = with_jam_limit(given)
        try:
            scale = Battery.model_validate(given["battery"]).scale
        except (KeyError, TypeError, ValueError):
            return given  # Whatever is wrong is reported under its own key.
        if scale == 1:
            return given
        tables = {name: section_type(field) for name, field in cls.model_fields.items()}
        return given | {
            name: defaults | given.get(name, {})
            for name, table in tables.items()
            if table and isinstance(given.get(name, {}), dict)
            if (defaults := _battery_defaults(table, scale))
        }


def _battery_defaults(table: type[Section], scale: int) -> dict[str, str]:
    return {
        name: units.show_voltage(scale * BATTERY.parse(field.default))
        for name, field in table.model_fields.items()
        if (details := about(field)) and details.range is BATTERY
    }
