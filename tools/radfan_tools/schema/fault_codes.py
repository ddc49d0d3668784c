"""What each fault code means, what to check, and how the warning lamp shows it."""

from collections.abc import Iterator
from typing import NamedTuple

from radfan_tools.schema.column_units import kind_of
from radfan_tools.schema.inputs import SENSORS


class FaultCode(NamedTuple):
    blinks: int  # The fewer, the more urgent. 1 is a fast flash that never pauses.
    title: str
    check: str


_HOT, _FAN, _COOLANT, _SENSOR, _WIRING, _BATTERY, _CONTROLLER = range(1, 8)

_SHORT = "Look for a signal wire chafed to ground, then measure the sensor."
_OPEN = "Check the plug, both wires and the sensor's ground, then measure the sensor."
_BREAKS = (("shorted", _SHORT), ("open", _OPEN))
_LOOSE = (
    "Wiggle the plug and the sensor's ground while you watch the reading. Check the coolant level."
)
_FEEDBACK = "Check that fan for a jam or overheating, then its fuse, supply and PWM wire."

# fmt: off
# A sensor's two codes need no row here, unless they want words of their own.
_TABLE = {
    "P0116": (_COOLANT, "coolant reading swings implausibly", _LOOSE),
    "P0117": (_COOLANT, "coolant sensor shorted", _SHORT),
    "P0118": (_COOLANT, "coolant sensor open", _OPEN),
    "P0119": (_COOLANT, "coolant reading keeps jumping", _LOOSE),
    "P0125": (_COOLANT, "coolant never warms up",
              "Compare the reading with a thermometer. Check the sensor's name, its plug, the "
              "coolant level and the thermostat."),
    "P0217": (_HOT, "engine overheating", "Check the coolant, thermostat, radiator and fans."),
    "P0480": (_FAN, "main fan reports a fault", _FEEDBACK),
    "P0481": (_FAN, "auxiliary fan reports a fault", _FEEDBACK),
    "P0483": (_FAN, "a fan is not turning", "Check its fuse, relay, plug and speed sensor."),
    "P0484": (_FAN, "a fan is jammed", "Disconnect the battery, then try to turn it by hand."),
    "P0485": (_SENSOR, "fan current cannot be read", "Check the current sensor's three wires."),
    "P0495": (_FAN, "a fan runs when it should be off", "Replace its relay: it may be welded."),
    "P0560": (_SENSOR, "battery voltage cannot be read", "Check the wire and both resistors."),
    "P0562": (_BATTERY, "battery too low for after-run", "Charge and test the battery."),
    "P0601": (_CONTROLLER, "configuration damaged", "Put the firmware on the board again."),
    "P0606": (_CONTROLLER, "controller hung or crashed", "Check its supply and its ground."),
    "P060B": (_COOLANT, "the ADS1115 does not answer",
              "Check its 3.3 V, its ground, SDA and SCL, and the wire from its A3 to 3.3 V."),
    "P0615": (_WIRING, "cranking signal stuck on",
              "Check that its wire is live only while the starter turns."),
    "P0634": (_HOT, "fan module too hot: motor stopped", "Check for a jam or blocked airflow."),
    "P2534": (_WIRING, "engine runs but ignition reads off", "Check that input's wire and fuse."),
    "P2535": (_WIRING, "battery flat with ignition on",
              "Charge it, and test the alternator. If the key was out, look for a back-feed "
              "into the ignition input."),
    "U0100": (_WIRING, "a CAN signal is missing",
              "Check the MCP2515's supply and wires, both CAN wires, can.bitrate and can.crystal."),
}
# fmt: on


def _sensor_faults() -> Iterator[tuple[str, tuple[int, str, str]]]:
    for name, sensor in SENSORS.items():
        subject = f"{sensor.label}{' temperature' if kind_of(name) == 'c' else ''} sensor"
        for code, (state, check) in zip(sensor.codes, _BREAKS, strict=False):
            yield code, (_SENSOR, f"{subject} {state}", check)


FAULTS = {code: FaultCode(*row) for code, row in sorted((dict(_sensor_faults()) | _TABLE).items())}


def describe_fault(code: str) -> str:
    return f"{code} {FAULTS[code].title}" if code in FAULTS else code
