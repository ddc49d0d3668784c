"""Every measured input as the board's one set of checks takes it: a source, limits and codes."""

from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.can.signals import LIMITS
from radfan_tools.schema.column_units import kind_of
from radfan_tools.schema.inputs import SIGNALS, is_switch
from radfan_tools.schema.wires import ADS_PINS, CommandInput, PulseInput, Spec

_NO_LIMITS = [-(1 << 29), 1 << 29]
# ECUs send 0 °C or -40 °C for a dead sensor.
_ECU_COLD_DC, _ECU_WARM_DC = 0, 600


def sensor_specs(installation: AnyInstallation) -> list[Spec]:
    """ADC pins come first and then temperatures, which is the order of their backup bits."""
    others = [n for n in installation.inputs if not (is_switch(n) or n in installation.channels)]
    others.sort(key=lambda name: kind_of(name) != "c")
    return [_spec(installation, name) for name in (*installation.channels, *others)]


def converter_spec(installation: AnyInstallation) -> Spec | None:
    if not (wires := installation.ads_inputs):
        return None
    return installation.ads_spec() | {
        "type": "inputs.converter:Converter",
        "channels": [ADS_PINS.index(wire.pin) for wire in wires.values()],
        "fail_after_ms": installation.settings.sensors.fail_after,
    }


def _spec(installation: AnyInstallation, name: str) -> Spec:
    sensors = installation.settings.sensors
    spec: Spec = {
        "reading": SIGNALS[name].reading,
        "source": None,
        "limits_raw": _NO_LIMITS,
        "codes": [],  # For too low, too high and falsely cold.
        "false_cold": None,
        "saturates": False,
        "sleeps": False,
        "smoothing": 0,
        "fail_after_ms": sensors.fail_after,
        "trust_after_ms": sensors.trust_after,
    }
    if name in installation.can_inputs:
        return spec | _over_can(installation, name)
    if name in installation.channels:
        return spec | _on_adc(installation, name)
    return spec | {"source": _pulse_source(installation, name)}


def _on_adc(installation: AnyInstallation, name: str) -> Spec:
    channel, limits = installation.channels[name], installation.adc_limits(name)
    shared = bool(getattr(installation.inputs[name], "ecu_supply", None))
    short_code, open_code = SIGNALS[name].codes
    source = {"type": "inputs.adc:Adc", "pin": limits["pin"], "ecu_powered": shared}
    table = channel.spec()["table"]
    spec: Spec = {
        "source": source | {"table": table, "ads1115": limits["ads1115"]},
        "limits_raw": limits["limits_raw"],
        "codes": [short_code, open_code, open_code],
        "sleeps": shared,
        "smoothing": installation.preset.smoothing,
    }
    if channel.warm_mv is not None:
        spec["saturates"] = True
        spec["false_cold"] = {
            "cold_dc": _table_value(table, limits["limits_raw"][1]),
            "warm_dc": round(channel.value(channel.warm_mv)),
            "limit_ms": installation.settings.sensors.cold_limit,
            "needs_engine": False,
        }
    return spec


def _table_value(table: list[int], raw: int) -> int:
    """Exactly what the board makes of this raw number."""
    below, above = table[raw >> 8 : (raw >> 8) + 2]
    return below + (((above - below) * (raw & 255) + 128) >> 8)


def _over_can(installation: AnyInstallation, name: str) -> Spec:
    kind = kind_of(name)
    spec: Spec = {"sleeps": True}
    if kind in LIMITS:
        short_code, open_code = SIGNALS[name].codes
        # A shorted thermistor reads hot, and a shorted transducer low.
        ends = [open_code, short_code] if kind == "c" else [short_code, open_code]
        spec |= {"limits_raw": LIMITS[kind], "codes": [*ends, open_code]}
    if kind == "c":
        spec["false_cold"] = {
            "cold_dc": _ECU_COLD_DC,
            "warm_dc": _ECU_WARM_DC,
            # Fuel or a gearbox can stay frozen through a long idle.
            "limit_ms": installation.settings.sensors.cold_limit if name == "coolant_c" else None,
            "needs_engine": True,
        }
    return spec


def _pulse_source(installation: AnyInstallation, name: str) -> Spec:
    wire = installation.wired_inputs[name]
    if isinstance(wire, CommandInput):
        spec = {"type": "inputs.command:Command", "inverted": wire.inverted}
        return spec | installation.input_pin_spec(name, "none")
    assert isinstance(wire, PulseInput)
    counter = {"type": "inputs.tachometer:Tachometer", "scale": round(1000 / wire.pulses_hz(1))}
    return counter | installation.input_pin_spec(name, "up")
