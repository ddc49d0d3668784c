"""The settings that every car has, whatever its fans."""

from typing import ClassVar

from radfan_tools.config import units
from radfan_tools.config.installation import Settings
from radfan_tools.config.schema import (
    BATTERY,
    COOLANT,
    Range,
    Section,
    section,
    setting,
    time_between,
)
from radfan_tools.presets import extras
from radfan_tools.presets.fan_check import FanCheck

FUEL = Range(units.TEMPERATURE, "20 C", "120 C")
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


class BrokenIgnition(Section):
    delay: int = setting(
        "10 s",
        "An engine that runs this long with ignition reading off is cooled anyway",
        time_between("2 s", "1 min"),
    )
    charging_above: int = setting("13.5 V", "Above this the alternator is charging", BATTERY)
    charging_ends_below: int = setting("13 V", "Below this it has stopped", BATTERY)

    rising: ClassVar = (("charging_ends_below", "charging_above"),)


class StuckIgnition(Section):
    drop_ac_after: int = setting(
        "30 min",
        "With ignition on but nothing charging for this long, only coolant runs the fans",
        time_between("30 s", "4 h"),
    )
    drop_all_after: int = setting(
        "15 min",
        "...and nothing does, if engine_running has also been off this long",
        time_between("30 s", "4 h"),
    )


class AfterRun(Section):
    enabled: bool = setting(False, "Run on after key-off if the engine is hot", shown=True)
    coolant_above: int = setting("110 C", "Starts if coolant is above this", COOLANT, shown=True)
    fuel_above: int = setting("70 C", "...and fuel is above this, if it has a sensor", FUEL)
    duration: int = setting("10 min", "Runs this long", AFTER_RUN_TIME, shown=True)
    window: int = setting(
        "10 min", "Heat soak is watched for this long", time_between("0 s", "60 min")
    )
    trigger_grace: int = setting(
        "2 s", "A trigger this soon before key-off counts", time_between("0 s", "10 s")
    )
    battery_below: int = setting("11.5 V", "A battery below this ends it", BATTERY)
    battery_delay: int = setting("5 s", "...after this long", time_between("1 s", "1 min"))
    power_on_runs: int = setting(2, "Runs allowed after a power-on, until ignition is next on")


class VehicleSettings(Settings):
    overheat: Overheat = section()
    timing: Timing = section()
    cranking: Cranking = section()
    broken_ignition: BrokenIgnition = section()
    stuck_ignition: StuckIgnition = section()
    after_run: AfterRun = section()
    fan_check: FanCheck = section()
    oil: extras.Oil = section()
    road_speed: extras.RoadSpeed = section()
    idle_up: extras.IdleUp = section()
    compressor: extras.Compressor = section()
