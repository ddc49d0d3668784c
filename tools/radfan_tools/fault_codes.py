"""What each fault code means, and what to check."""

_SHORT = "Look for a signal wire chafed to ground, then measure the sensor."
_OPEN = "Check the plug, both wires and the sensor's ground, then measure the sensor."
_FEEDBACK = "Check that fan for a jam or overheating, then its fuse, supply and PWM wire."

FAULTS = {
    "P0117": ("coolant sensor shorted", _SHORT),
    "P0118": ("coolant sensor open", _OPEN),
    "P0182": ("fuel temperature sensor shorted", _SHORT),
    "P0183": ("fuel temperature sensor open", _OPEN),
    "P0217": ("engine overheating", "Check the coolant level, thermostat, radiator and fans."),
    "P0480": ("main fan reports a fault", _FEEDBACK),
    "P0481": ("auxiliary fan reports a fault", _FEEDBACK),
    "P0532": ("A/C pressure sensor shorted", _SHORT),
    "P0533": ("A/C pressure sensor open", _OPEN),
    "P0560": ("battery voltage cannot be read", "Check the wire and both divider resistors."),
    "P0562": ("battery too low for after-run", "Charge and test the battery."),
    "P0606": ("controller hung or crashed, and restarted", "Check its supply and its ground."),
    "P0615": ("cranking signal stuck on", "Check that the input is on the starter's wire."),
    "P0634": ("fan module too hot: motor stopped", "Check the fan for a jam or blocked airflow."),
    "P0668": ("logic temperature sensor shorted", _SHORT),
    "P0669": ("logic temperature sensor open", _OPEN),
    "P06AD": ("power stage temperature sensor shorted", _SHORT),
    "P06AE": ("power stage temperature sensor open", _OPEN),
    "P2534": ("engine runs but ignition reads off", "Check the ignition input's wire and fuse."),
}


def describe_fault(code: str) -> str:
    return f"{code} {FAULTS[code][0]}" if code in FAULTS else code
