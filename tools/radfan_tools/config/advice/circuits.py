"""Sensor circuits that harm the pin or the battery, or take a healthy car for a broken wire."""

from collections.abc import Callable, Iterator

from radfan_tools.config.advice.figures import warning
from radfan_tools.config.advice.reach import input_key, span
from radfan_tools.config.range_checks import CHARGING_MV, resistor_remedy
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.channels import NOMINAL_MV, best_pullup_mohm
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.wires import (
    BatteryInput,
    CurrentInput,
    DividerInput,
    PressureInput,
    SpeedInput,
    TachometerInput,
    ThermistorInput,
    TransducerInput,
    Wire,
)
from radfan_tools.words import Message

_PIN_LIMIT_MV = 3300
_TRANSDUCER_MV = 5000
_MOST_DRAIN_MA = 5
_MOST_SOURCE_MOHM = 200_000_000  # A microamp of leakage is then 0.2 V at the pin.
_LEAST_PULLUP_MOHM = 100_000
_COOL_ENGINE_DC = 400  # A pin may saturate below this: an engine is past it within minutes.
# What each kind of input meets in a healthy car, in the unit of its settings.
_HEALTHY: dict[type[Wire], tuple[Callable[[float], str], dict[str, int]]] = {
    BatteryInput: (
        units.show_voltage,
        {"a charging battery": CHARGING_MV, "a cranking engine": 9000},
    ),
    PressureInput: (units.show_pressure, {"a cold system": 300, "a working A/C": 2000}),
    CurrentInput: (units.show_current, {"a fan that is off": 0}),
    TachometerInput: ("{:g} rpm".format, {"a fan that is off": 0}),
    SpeedInput: (units.show_road_speed, {"a car at rest": 0}),
    ThermistorInput: (units.show_temperature, {"a cool engine": 50}),
}


def circuit_warnings(installation: AnyInstallation) -> Iterator[Problem]:
    """The worst for each input, since one change of parts often mends them all."""
    for name in installation.inputs:
        messages = (m for check in (_parts, _blind_spots) for m in check(installation, name))
        if message := next(messages, None):
            yield warning(input_key(installation, name), "{}", message)


def _parts(installation: AnyInstallation, name: str) -> Iterator[str]:
    wire = installation.inputs[name]
    if isinstance(wire, ThermistorInput) and not wire.ecu_supply:
        best_mohm = best_pullup_mohm(wire.curve(), installation.converter(name))
        if wire.pullup < min(_LEAST_PULLUP_MOHM, best_mohm):
            words = "so small a pullup heats the sensor and drags the 3.3 V rail down. {}."
            yield Message(words, _widen(installation, name))
    fed = installation.is_fed_by_the_battery(name)
    if fed and installation.channels[name].unplugged_mv * CHARGING_MV / NOMINAL_MV > _PIN_LIMIT_MV:
        words = "a cold sensor takes the terminal over its range. {}."
        yield Message(words, _widen(installation, name))
    if not isinstance(wire, DividerInput):
        return
    if isinstance(wire, TransducerInput):
        source, most_mv, remedy = "the sensor", _TRANSDUCER_MV, "Fit and set 47k for both."
    else:
        source, most_mv = "a charging battery", CHARGING_MV * installation.battery_scale
        remedy = Message("{}.", resistor_remedy(installation, name))
    if (pin_mv := most_mv * wire.ratio) > _PIN_LIMIT_MV:
        words = "with this top and bottom, {} can put {} on the pin, which takes 3.3 V at most. {}"
        yield Message(words, source, units.show_voltage(pin_mv), remedy)
    if wire.top * wire.ratio > _MOST_SOURCE_MOHM:
        words = "top and bottom are so large that the pin's own leakage spoils the reading. {}"
        yield Message(words, remedy)
    drain_ma = 1000 * most_mv / (wire.top + wire.bottom)
    if name == "battery_v" and drain_ma > _MOST_DRAIN_MA:
        words = "top and bottom draw up to {} mA, even from a parked car. {}"
        yield Message(words, round(drain_ma), remedy)


def _blind_spots(installation: AnyInstallation, name: str) -> Iterator[str]:
    """A reading outside an input's span counts as a failed sensor."""
    kind = SIGNALS[name].wire
    if kind not in _HEALTHY or not (ends := span(installation, name)):
        return
    show, states = _HEALTHY[kind]
    if kind is ThermistorInput and name in installation.channels:
        states = {"a cool engine": _COOL_ENGINE_DC}
    scale = installation.battery_scale if kind is BatteryInput else 1
    for state, value in states.items():
        if not ends.low <= value * scale <= ends.high:
            words = "this only reads {} to {}, so {} would look like a failed sensor. {}."
            yield Message(words, *map(show, ends), state, _widen(installation, name))


def _widen(installation: AnyInstallation, name: str) -> str:
    wire = installation.inputs[name]
    if isinstance(wire, ThermistorInput):
        shared = "Use a larger top, or a smaller bottom"
        return shared if wire.ecu_supply else resistor_remedy(installation, name)
    if isinstance(wire, TransducerInput):
        return "Check its points, top, bottom, short_below and open_above"
    if isinstance(wire, DividerInput):
        return resistor_remedy(installation, name)
    return "Check its scale, offset, min and max"
