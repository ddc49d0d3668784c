"""Turns an installation into the integers and tables that the board reads."""

from radfan_tools.can import bus
from radfan_tools.config.installation import AnyInstallation
from radfan_tools.config.signals import SIGNALS, is_switch
from radfan_tools.config.wiring import PulseInput, Spec, SwitchInput
from radfan_tools.fault_codes import FAULTS

_MINIMAL_MODE_SWITCHES = ("ignition", "cranking", "engine_running")
_POWER_OUTPUTS = ("power_hold", "fan_wake")


def compile_config(installation: AnyInstallation) -> Spec:
    preset = installation.preset
    fans = preset.fans(installation)
    switches = {
        name: _switch(installation, name, wire)
        for name, wire in installation.inputs.items()
        if isinstance(wire, SwitchInput)
    }
    extras = {
        slot.name: installation.output_spec(slot.name)
        for slot in preset.outputs
        if not slot.fan and slot.name in installation.outputs
    }
    for fan in fans:
        fan["extras"] = preset.extras(installation)
    jobs = bus.jobs(installation) + preset.jobs(installation)
    for name, wire in installation.inputs.items():
        if isinstance(wire, PulseInput):
            counter = {"reading": SIGNALS[name].reading, "scale": round(1000 / wire.pulses_hz(1))}
            counter |= installation.input_pin_spec(name, "up")
            jobs.append({"type": "inputs.tachometer:Tachometer"} | counter)
    if "warning_lamp" in extras:
        blinks = {code: fault.blinks for code, fault in FAULTS.items()}
        jobs.append({"type": "features.lamp:Lamp", "output": "warning_lamp", "blinks": blinks})
    return {
        "preset": preset.name,
        "readings": [SIGNALS[name].reading for name in installation.inputs],
        "measured": [SIGNALS[name].reading for name in installation.inputs if not is_switch(name)],
        "switches": list(switches.values()),
        "sensors": [_sensor(installation, name) for name in installation.channels],
        "outputs": [[fan["name"], fan.pop("output")] for fan in fans]
        + [*map(list, extras.items())],
        "fans": fans,
        "signals": {s.name: s.follows for s in preset.outputs if s.follows and s.name in extras},
        "supervisor": preset.supervisor(installation),
        "jobs": jobs,
        "minimal": {
            "steps": preset.minimal_steps(installation),
            "guards": preset.minimal_guards(installation),
            "switches": {n: switches[n] for n in _MINIMAL_MODE_SWITCHES if n in switches},
            "power": [extras[name] for name in _POWER_OUTPUTS if name in extras],
            "lamp": extras.get("warning_lamp"),
        },
    }


def _switch(installation: AnyInstallation, name: str, wire: SwitchInput) -> Spec:
    # The pull holds the input off, so a cut wire reads as off.
    return {
        "reading": SIGNALS[name].reading,
        "active_low": wire.active == "low",
    } | installation.input_pin_spec(name, "up" if wire.active == "low" else "down")


def _sensor(installation: AnyInstallation, name: str) -> Spec:
    signal = SIGNALS[name]
    sensors = installation.settings.sensors
    wire = installation.wired_inputs[name]
    shared = getattr(wire, "ecu_supply", None)
    return {
        "type": "inputs.shared_sensor:SharedSensor" if shared else "inputs.sensor:AnalogueSensor",
        "reading": signal.reading,
        "pin": wire.pin,
        "short_code": signal.codes[0],
        "open_code": signal.codes[1],
        "smoothing": installation.preset.smoothing,
        "fail_after_ms": sensors.fail_after,
        "trust_after_ms": sensors.trust_after,
        "cold_limit_ms": sensors.cold_limit,
    } | installation.channels[name].spec()
