"""Turns an installation into the integers and tables that the board reads."""

from radfan_tools.config.installation import AnyInstallation
from radfan_tools.config.signals import SIGNALS
from radfan_tools.config.wiring import Spec, SwitchInput


def compile_config(installation: AnyInstallation) -> Spec:
    return {
        "preset": installation.preset.name,
        "switches": [
            _switch(installation, name, wire)
            for name, wire in installation.inputs.items()
            if isinstance(wire, SwitchInput)
        ],
        "sensors": [_sensor(installation, name) for name in installation.channels],
        "command": None,
        "signals": [],
    } | installation.preset.compile(installation)


def _switch(installation: AnyInstallation, name: str, wire: SwitchInput) -> Spec:
    # The pull holds the input off, so a cut wire reads as off.
    pull = "up" if wire.active == "low" else "down"
    return {
        "reading": SIGNALS[name].reading,
        "pin": wire.pin,
        "active_low": wire.active == "low",
        "pull": "none" if wire.pin in installation.board.mcu.input_only else pull,
    }


def _sensor(installation: AnyInstallation, name: str) -> Spec:
    signal = SIGNALS[name]
    sensors = installation.settings.sensors
    return {
        "type": "inputs.analogue:AnalogueSensor",
        "reading": signal.reading,
        "pin": installation.inputs[name].pin,
        "short_code": signal.codes[0],
        "open_code": signal.codes[1],
        "smoothing": installation.preset.smoothing,
        "fail_after_ms": sensors.fail_after,
        "trust_after_ms": sensors.trust_after,
        "cold_limit_ms": sensors.cold_limit,
    } | installation.channels[name].spec()
