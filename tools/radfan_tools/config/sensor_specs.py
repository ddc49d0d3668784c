"""Every measured input as the board's one set of checks takes it: a source, limits and codes."""

import base64
import struct

from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.ads1115 import is_ratiometric
from radfan_tools.schema.can.signals import LIMITS
from radfan_tools.schema.channels import NOMINAL_MV
from radfan_tools.schema.column_units import kind_of
from radfan_tools.schema.inputs import SIGNALS, is_switch
from radfan_tools.schema.wires import ADS_PINS, CommandInput, PulseInput, Spec

_NO_LIMITS = [-(1 << 29), 1 << 29]
# ECUs send 0 °C or -40 °C for a dead sensor.
_ECU_COLD_DC, _ECU_WARM_DC = 0, 600
_CRANKING_MV = 10_500


def sensor_specs(installation: AnyInstallation) -> list[Spec]:
    """ADC pins come first. They have a sample at once, while a pulse or a frame must be awaited."""
    names = [name for name in installation.inputs if not is_switch(name)]
    names.sort(key=lambda name: name not in installation.channels)
    return [_spec(installation, name) for name in names]


def converter_spec(installation: AnyInstallation) -> Spec | None:
    if not (wires := installation.ads_inputs):
        return None
    return installation.ads_spec() | {
        "type": "inputs.converter:Converter",
        "reads": {SIGNALS[name].reading: None for name in wires},
        "inputs": [
            [SIGNALS[name].reading, ADS_PINS.index(wire.pin), is_ratiometric(wire)]
            for name, wire in wires.items()
        ],
        "fail_after_ms": installation.settings.sensors.fail_after,
    }


def _spec(installation: AnyInstallation, name: str) -> Spec:
    sensors, reading = installation.settings.sensors, SIGNALS[name].reading
    spec: Spec = {
        "type": "inputs.sensor:Sensor",
        "reading": reading,
        "reads": {reading: None},
        "source": None,
        "limits_raw": _NO_LIMITS,
        "codes": [],  # For too low, too high and an open circuit.
        "saturates": False,
        "sleeps": False,
        "smoothing": 0,
        "fail_after_ms": sensors.fail_after,
        "trust_after_ms": sensors.trust_after,
    }
    if name in installation.can_inputs:
        spec |= _over_can(name)
    elif name in installation.channels:
        spec |= _on_adc(installation, name)
    else:
        spec["source"] = _pulse_source(installation, name)
    return spec | _coolant(installation) if name == "coolant_c" else spec


def _coolant(installation: AnyInstallation) -> Spec:
    dead_dc: int | None
    dead_dc = warm_dc = _NO_LIMITS[0]  # On most pins, a dead sensor is simply out of range.
    if not (channel := installation.channels.get("coolant_c")):
        dead_dc, warm_dc = _ECU_COLD_DC, _ECU_WARM_DC
    elif channel.warm_mv is not None:
        dead_dc = floor_dc(installation, "coolant_c")
        warm_dc = round(channel.value(channel.warm_mv))
    return {
        "type": "inputs.coolant:CoolantSensor",
        "dead_dc": dead_dc,
        "warm_dc": warm_dc,
        "cold_limit_ms": installation.settings.sensors.cold_limit,
        "engine_can_show": bool(installation.inputs.keys() & {"battery_v", "engine_running"}),
    }


def _on_adc(installation: AnyInstallation, name: str) -> Spec:
    channel, wire = installation.channels[name], installation.wired_inputs[name]
    shared = bool(getattr(wire, "ecu_supply", None))
    short_code, open_code = SIGNALS[name].codes
    limits_raw = [channel.raw(channel.short_mv), channel.raw(channel.open_mv)]
    fed = installation.is_fed_by_the_battery(name)
    return {
        "source": {
            "type": "inputs.adc:Adc",
            "pin": wire.pin,
            "ads1115": name in installation.ads_inputs,
            "ecu_powered": shared,
            "table": packed_table(channel.spec()["table"]),
        }
        | (_share_of_battery(installation) | {"good_raw": limits_raw} if fed else {}),
        "limits_raw": limits_raw,
        "codes": [short_code, open_code, open_code],
        "saturates": channel.warm_mv is not None,
        "sleeps": shared,
        "smoothing": installation.preset.smoothing,
    }


def _share_of_battery(installation: AnyInstallation) -> Spec:
    battery = installation.channels["battery_v"]
    return {
        "type": "inputs.ratio:RatioAdc",
        "battery_pin": installation.wired_inputs["battery_v"].pin,
        "nominal_raw": battery.raw(battery.pin_mv(NOMINAL_MV)),
        "dip_raw": [battery.raw(battery.short_mv), battery.raw(battery.pin_mv(_CRANKING_MV))],
    }


def packed_table(table: list[int]) -> str:
    """As a list, it would take a board three times the heap while it boots."""
    return base64.b64encode(struct.pack(f"<{len(table)}h", *table)).decode()


def floor_dc(installation: AnyInstallation, name: str) -> int | None:
    """Exactly what the board reads where this input's ADC saturates, if it does."""
    channel = installation.channels.get(name)
    if not channel or channel.warm_mv is None:
        return None
    raw = channel.raw(channel.open_mv)
    below, above = channel.spec()["table"][raw >> 8 : (raw >> 8) + 2]
    return int(below + (((above - below) * (raw & 255) + 128) >> 8))


def _over_can(name: str) -> Spec:
    kind = kind_of(name)
    spec: Spec = {"sleeps": True}
    if kind in LIMITS:
        short_code, open_code = SIGNALS[name].codes
        # A shorted thermistor reads hot, and a shorted transducer low.
        ends = [open_code, short_code] if kind == "c" else [short_code, open_code]
        spec |= {"limits_raw": LIMITS[kind], "codes": [*ends, open_code]}
    return spec


def _pulse_source(installation: AnyInstallation, name: str) -> Spec:
    wire = installation.wired_inputs[name]
    if isinstance(wire, CommandInput):
        spec = {"type": "inputs.command:Command", "inverted": wire.inverted}
        return spec | installation.input_pin_spec(name, "none")
    assert isinstance(wire, PulseInput)
    counter = {"type": "inputs.tachometer:Tachometer", "scale": round(1000 / wire.pulses_hz(1))}
    return counter | installation.input_pin_spec(name, "up")
