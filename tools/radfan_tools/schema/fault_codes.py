"""What each fault code means, what to check, and how the warning lamp shows it."""

from typing import NamedTuple


class FaultCode(NamedTuple):
    blinks: int  # The fewer, the more urgent. 1 is a fast flash that never pauses.
    title: str
    check: str


_HOT, _FAN, _COOLANT, _SENSOR, _WIRING, _BATTERY, _CONTROLLER = range(1, 8)

_SHORT = "Look for a signal wire chafed to ground, then measure the sensor."
_OPEN = "Check the plug, both wires and the sensor's ground, then measure the sensor."
_LOOSE = (
    "Wiggle the plug and the sensor's ground while you watch the reading. Check the coolant level."
)
_FEEDBACK = "Check that fan for a jam or overheating, then its fuse, supply and PWM wire."

# fmt: off
_TABLE = {
    "P0116": (_COOLANT, "coolant reading swings implausibly", _LOOSE),
    "P0117": (_COOLANT, "coolant sensor shorted", _SHORT),
    "P0118": (_COOLANT, "coolant sensor open", _OPEN),
    "P0119": (_COOLANT, "coolant reading keeps jumping", _LOOSE),
    "P0182": (_SENSOR, "fuel temperature sensor shorted", _SHORT),
    "P0183": (_SENSOR, "fuel temperature sensor open", _OPEN),
    "P0197": (_SENSOR, "oil temperature sensor shorted", _SHORT),
    "P0198": (_SENSOR, "oil temperature sensor open", _OPEN),
    "P0217": (_HOT, "engine overheating", "Check the coolant, thermostat, radiator and fans."),
    "P0480": (_FAN, "main fan reports a fault", _FEEDBACK),
    "P0481": (_FAN, "auxiliary fan reports a fault", _FEEDBACK),
    "P0483": (_FAN, "a fan is not turning", "Check its fuse, relay, plug and speed sensor."),
    "P0484": (_FAN, "a fan is jammed", "Disconnect the battery, then try to turn it by hand."),
    "P0485": (_SENSOR, "fan current cannot be read", "Check the current sensor's three wires."),
    "P0495": (_FAN, "a fan runs when it should be off", "Replace its relay: it may be welded."),
    "P0532": (_SENSOR, "A/C pressure sensor shorted", _SHORT),
    "P0533": (_SENSOR, "A/C pressure sensor open", _OPEN),
    "P0560": (_SENSOR, "battery voltage cannot be read", "Check the wire and both resistors."),
    "P0562": (_BATTERY, "battery too low for after-run", "Charge and test the battery."),
    "P0601": (_CONTROLLER, "configuration damaged", "Put the firmware on the board again."),
    "P0606": (_CONTROLLER, "controller hung or crashed", "Check its supply and its ground."),
    "P0615": (_WIRING, "cranking signal stuck or loose", "Check the wire from the starter."),
    "P0634": (_HOT, "fan module too hot: motor stopped", "Check for a jam or blocked airflow."),
    "P0668": (_SENSOR, "logic temperature sensor shorted", _SHORT),
    "P0669": (_SENSOR, "logic temperature sensor open", _OPEN),
    "P06AD": (_SENSOR, "power stage temperature sensor shorted", _SHORT),
    "P06AE": (_SENSOR, "power stage temperature sensor open", _OPEN),
    "P2534": (_WIRING, "engine runs but ignition reads off", "Check that input's wire and fuse."),
    "P2535": (_WIRING, "ignition reads on, but nothing is charging",
              "If the key was out, look for a back-feed into that input. If not, test the "
              "alternator."),
    "U0100": (_WIRING, "a CAN signal is missing",
              "Check the MCP2515's supply and wires, both CAN wires, can.bitrate and can.crystal."),
}
# fmt: on
FAULTS = {code: FaultCode(*entry) for code, entry in _TABLE.items()}


def describe_fault(code: str) -> str:
    return f"{code} {FAULTS[code].title}" if code in FAULTS else code
