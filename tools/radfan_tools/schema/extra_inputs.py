"""The inputs that any car can add. Each is off until it is wired. See docs/extending.md."""

from typing import ClassVar

from radfan.core import reasons
from radfan_tools.schema import units
from radfan_tools.schema.input_record import TEMP, Input, Sensor, Switch
from radfan_tools.schema.rule import Need, Rule
from radfan_tools.schema.settings import COOLANT, Range, Section, named_fan, setting
from radfan_tools.schema.units import show_road_speed, show_temperature
from radfan_tools.schema.wires import SpeedInput, SwitchInput, ThermistorInput

_OIL = Range(units.TEMPERATURE, "40 C", "160 C")

_ROAD = Range(units.ROAD_SPEED, "20 km/h", "250 km/h")
_WADING = (
    "The wading switch stops them at once, for 10 min at most, and the lamp or buzzer says so. "
    "An overheat or a failed coolant sensor starts them again after 5 s. It cannot stop the "
    "backup, or the car's own fan control: either can still start a fan in the water."
)


class Oil(Section):
    on_above: int = setting("115 C", "With an oil sensor: full speed above this", _OIL)
    off_below: int = setting("108 C", "...until below this", _OIL)

    rising: ClassVar = (("off_below", "on_above"),)


class RoadSpeed(Section):
    cut_above: int = setting("80 km/h", "With a road speed: no fans above this", _ROAD)
    return_below: int = setting("70 km/h", "...until below this", _ROAD)
    hot_above: int = setting("105 C", "Coolant above this runs them anyway", COOLANT)
    hot_ends_below: int = setting("100 C", "...until below this", COOLANT)

    rising: ClassVar = (("return_below", "cut_above"), ("hot_ends_below", "hot_above"))


def _oil_says(oil: Oil) -> str:
    fan = f" for the {name} fan" if (name := named_fan(oil)) else ""
    return (
        f"Full speed{fan} when the oil is above {show_temperature(oil.on_above)}, until it is "
        f"below {show_temperature(oil.off_below)}, or if its sensor fails."
    )


def _road_speed_says(road: RoadSpeed) -> str:
    return (
        f"Off above {show_road_speed(road.cut_above)}, until below "
        f"{show_road_speed(road.return_below)}; but not with coolant above "
        f"{show_temperature(road.hot_above)}, a high A/C pressure or any fault."
    )


# In the order of their trace columns, so a new one goes last.
EXTRA_INPUTS: tuple[Input, ...] = (
    Sensor(
        "oil_c",
        ThermistorInput,
        "Oil or gearbox temperature",
        "oil_dc",
        per_unit=10,
        codes=("P0197", "P0198"),
        label="oil",
        chart="engine",
        explains=(reasons.OIL,),
        log_names=(f"(engine)?oil{TEMP}|eot|öltemp(eratur)?|температурамасла",),
        absent=20,
        simulated_as="oil_c",
        rule=Rule(
            table=("oil", Oil),
            part=lambda oil: {
                "type": "strategies.extras.oil:Oil",
                "oil_dc": [[oil.on_above, oil.off_below]],
                "fan": named_fan(oil),
            },
            says=_oil_says,
            needs=None,
        ),
    ),
    Sensor(
        "speed_kmh",
        SpeedInput,
        "Road speed",
        "speed_kmh",
        per_unit=1,
        codes=(),
        label="road speed",
        chart="road speed",
        explains=(reasons.ROAD_SPEED,),
        log_names=(
            "(vehicle|veh|road|ground|obd)?speed(sensor)?|vss1?|mph|kph|kmh",
            "(fahrzeug)?geschwindigkeit|vitesse(du)?(véhicule)?|velocidade?|velocità|snelheid",
            "скорость(автомобиля)?|gpsspeed|speedgps|wheelspeed|velocity",
        ),
        absent=0,
        simulated_as="speed_kmh",
        rule=Rule(table=("road_speed", RoadSpeed), part=None, says=_road_speed_says, needs=None),
    ),
    Switch(
        "fans_on",
        SwitchInput,
        "Dashboard switch: fans on",
        "fans_on",
        brings="ground",
        if_lost=False,
        if_asleep=False,
        heat_reason=None,
        log_names=(),
        absent=0,
        simulated_as=None,
        rule=Rule(
            table=None,
            part=lambda _: {"type": "strategies.extras.switch:Dashboard"},
            says=lambda _: "Full speed while ignition and the dashboard switch are on.",
            needs=None,
        ),
    ),
    Switch(
        "ac_trinary",
        SwitchInput,
        "Trinary A/C switch: its fan contact is closed",
        "ac_trinary",
        brings="ground",
        if_lost=False,
        if_asleep=False,
        heat_reason=reasons.AC_PRESSURE,
        log_names=(),
        absent=0,
        simulated_as="ac_trinary",
        rule=Rule(
            table=None,
            part=lambda _: {"type": "strategies.extras.switch:Trinary"},
            says=lambda _: "Full speed while ignition and the trinary's fan contact are on.",
            needs=None,
        ),
    ),
    Switch(
        "bonnet_open",
        SwitchInput,
        "Bonnet open",
        "bonnet_open",
        brings="ground",
        if_lost=True,
        if_asleep=True,
        heat_reason=None,
        log_names=(),
        absent=0,
        simulated_as=None,
        rule=Rule(
            table=None,
            part=None,
            says=lambda _: "With the key off, never while the bonnet is open.",
            needs=Need("ignition", "this acts only with the key off. Wire inputs.ignition.", False),
        ),
    ),
    Switch(
        "fans_off",
        SwitchInput,
        "Wading switch: fans off",
        "fans_off",
        brings="ground",
        if_lost=False,
        if_asleep=False,
        heat_reason=None,
        log_names=(),
        absent=0,
        simulated_as=None,
        rule=Rule(table=None, part=None, says=lambda _: _WADING, needs=None),
    ),
    Switch(
        "button",
        SwitchInput,
        "Button: tests and adjusts the fans",
        "button",
        brings="ground",
        if_lost=False,
        if_asleep=False,
        heat_reason=None,
        log_names=(),
        absent=0,
        simulated_as=None,
        rule=Rule(table=None, part=None, says=None, needs=None),
    ),
)
