"""Says in plain words what an installation will do."""

from collections.abc import Iterator

from radfan_tools.config import can_bus
from radfan_tools.config.ecus import find_ecu
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.channels import Channel, TransducerChannel
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.wires import SwitchInput, ThermistorInput, pin_name
from radfan_tools.words import Message, Remedy

_CALIBRATE = Message(
    "To remove most of that, run {} with this board, and put the sensor in water at two "
    "temperatures.",
    Remedy.CALIBRATE,
)
_TRIM_DIVIDER = Message(
    "Compare {} with a meter. If it reads 3 % low, write the divider's top resistor as 3 % more "
    'than its marking, such as top = "103k".',
    Remedy.STATUS,
)
_NEEDS_16_MHZ = "Its bus needs an MCP2515 module with a 16 MHz crystal. Many have 8 MHz."
_AC_FROM_THE_ECU = (
    "If your A/C does not go through the ECU, the fans will not run for it. Then move ac from "
    "[can_inputs] to a pin."
)
_ERROR_EXAMPLES = (
    ("coolant_c", 1000, _CALIBRATE),
    ("ac_pressure_kpa", 2000, "Allow for that in its thresholds."),
    ("battery_v", 12_600, _TRIM_DIVIDER),
)


def explain(installation: AnyInstallation, verbose: bool = True) -> dict[str, list[str]]:
    """Sentences under headings. `verbose` adds CAN identifiers, and what is unconfirmed."""
    preset = installation.preset
    sections = {
        "What the fans will do": list(preset.describe(installation)),
        "What the sensors can measure": [
            *(_sensor(installation, *named) for named in installation.channels.items()),
            *_adc_error(installation),
        ],
        **_ecu(installation, verbose),
        "CAN": list(can_bus.describe(installation, verbose)),
        "Before you wire it": list(wiring_cautions(installation)),
    }
    return {heading: lines for heading, lines in sections.items() if lines}


def _ecu(installation: AnyInstallation, verbose: bool) -> dict[str, list[str]]:
    if not (installation.can_inputs and (name := installation.settings.can.ecu)):
        return {}
    ecu, can = find_ecu(name), installation.settings.can
    return {
        f"Your ECU: {ecu.title}": [
            f"Taken from it: {', '.join(installation.can_inputs)}.",
            *ecu.setup,
            *([_NEEDS_16_MHZ] if can.bitrate > 500 and not installation.board.can else []),
            *([_AC_FROM_THE_ECU] if "ac" in installation.can_inputs else []),
            *ecu.limits,
            *(f"Unconfirmed: {fact}" for fact in ecu.unconfirmed if verbose),
        ]
    }


def _sensor(installation: AnyInstallation, name: str, channel: Channel) -> str:
    wire = installation.wired_inputs[name]
    low, high = channel.measurable()
    place = installation.board.built_in(wire.pin) or f"pin {pin_name(wire.pin)}"
    title = f"{SIGNALS[name].title}, {place}"
    words = [f"{title}: {channel.show(low)} to {channel.show(high)}."]
    if isinstance(wire, ThermistorInput) and wire.sensor:
        sensor = THERMISTORS[wire.sensor]
        at_room = f"{sensor.curve.ohms(20):.0f} ohm at {units.degrees(20)}."
        words += [f"{sensor.title}: {at_room}", units.anew(sensor.caution)]
    if getattr(wire, "ecu_supply", None):
        words.append("The ECU pulls it up, so it cannot be read with the key off.")
    if channel.warm_mv is not None and name == "coolant_c":
        limit = units.show_time(installation.settings.sensors.cold_limit)
        words.append(
            "Colder than that reads the same as a cut wire, and has failed after a jump "
            f"from warm, or after {limit} of running."
        )
    elif channel.warm_mv is not None:
        words.append(
            "On this pin a cut wire reads as cold, and raises no fault."
            + ("" if installation.board.ready_made else " An ADS1115 would see it.")
        )
    return " ".join(filter(None, words))


def _adc_error(installation: AnyInstallation) -> Iterator[str]:
    mcu = installation.board.mcu
    for name, value, remedy in _ERROR_EXAMPLES if mcu.adc_error_mv else ():
        if (channel := installation.channels.get(name)) and name not in installation.ads_inputs:
            value *= installation.battery_scale if name == "battery_v" else 1
            errors_mv = (-mcu.adc_error_mv, mcu.adc_error_mv)
            ends = sorted(channel.value(channel.pin_mv(value) + error) for error in errors_mv)
            step = 100 if name == "battery_v" else 10
            low, high = (channel.show(round(end / step) * step) for end in ends)
            words = "An {} can be {} mV out, so {} may read as anything from {} to {}. {}"
            yield Message(
                words, mcu.title, mcu.adc_error_mv, channel.show(value), low, high, remedy
            )


def wiring_cautions(installation: AnyInstallation) -> Iterator[str]:
    yield from installation.preset.cautions(installation)
    board = installation.board
    for name, wire in installation.inputs.items():
        if isinstance(wire, SwitchInput) and installation.needs_pull_resistor(wire):
            rail = "3.3 V" if wire.active == "low" else "ground"
            yield (
                f"Pin {wire.pin} ({name}) has no pull resistor that works: "
                f"fit {board.mcu.pull_resistor} from it to {rail}."
            )
    for name, channel in installation.channels.items():
        if isinstance(channel, TransducerChannel):
            yield f"Fit 4.7k from the signal of {name} to 5 V, so that a cut wire is seen."
    if installation.can_inputs and not board.can:
        yield (
            "Many MCP2515 modules run on 5 V, and would put that on a pin: use a 3.3 V one, or "
            "shift the level of SO. On a car's own bus, take its 120 ohm terminator out."
        )
    if installation.ads_inputs and not board.ads1115:
        yield (
            "Feed the ADS1115 with 3.3 V, never 5 V, and join its A3 to that same 3.3 V. If it "
            "stops answering, its sensors have failed, and P060B says why."
        )
    if any(map(installation.has_relay_module, installation.outputs)):
        yield (
            'Many relay modules switch on with a low level. If yours does, set active = "low" on '
            "its outputs, and fit 4.7k from each pin to 3.3 V, to hold it off in a reset."
        )
    yield from board.notes
