"""Can each sensor, as wired, measure the values that the settings depend on?"""

from collections.abc import Iterator
from dataclasses import replace

from radfan_tools.config.placing import circuit_keys
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.channels import (
    BatteryChannel,
    Channel,
    ThermistorChannel,
    TransducerChannel,
    channel_for,
)
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.wires import AnalogueInput, CurrentInput, ThermistorInput
from radfan_tools.words import Key, Message, joined

_ONE_DEGREE_DC = 10
NOISE_MV = 1.5  # About two steps of either chip's ADC.
CHARGING_MV = 15_000  # The most that a healthy 12 V alternator gives, on a cold day.


def resistor_remedy(installation: AnyInstallation, name: str, scale: int | None = None) -> str:
    """The resistors that suit the battery's input, or a thermistor's."""
    wire = installation.wired_inputs[name]
    curve = wire.curve() if isinstance(wire, ThermistorInput) else None
    keys = circuit_keys(type(wire), wire.pin, installation.board, curve)
    if not (curve or installation.terminal(wire)):  # This divider suits every chip.
        top = "100k" if (scale or installation.battery_scale) == 1 else "220k"
        keys = {"top": top, "bottom": "15k"}
    fitted = [Message('{} to "{}"', Key(f"inputs.{name}.{k}"), v) for k, v in keys.items() if v]
    if not fitted:
        return Message("Fit no resistor, and delete {}", Key(f"inputs.{name}.series"))
    return Message("Fit and set {}", joined(" and ", fitted))


def range_problems(installation: AnyInstallation) -> Iterator[Problem]:
    for name, channel in installation.channels.items():
        problems = _channel_problems(installation, name, channel)
        if first := next(problems, None):
            yield first


def _on_the_best_chip(installation: AnyInstallation, name: str) -> Channel:
    """What only some chips of a kind can measure gets a warning, not an error."""
    mcu, wire = installation.board.mcu, installation.wired_inputs[name]
    assert isinstance(wire, AnalogueInput)
    if name in installation.ads_inputs or installation.terminal(wire):
        return installation.channels[name]
    top_mv = mcu.adc_span_uv[1] // 1000 - mcu.adc_error_mv if mcu.adc_span_uv else 0
    best = replace(mcu, adc_high_mv=max(mcu.adc_high_mv, top_mv), adc_error_mv=0)
    return channel_for(wire, best, installation.settings.sensors.supply)


def _channel_problems(
    installation: AnyInstallation, name: str, channel: Channel
) -> Iterator[Problem]:
    low, high = channel.measurable()
    remedy: str = Message("Change the resistors of {}", Key(f"inputs.{name}"))
    if getattr(installation.inputs[name], "ecu_supply", None):
        remedy = Message("Change top and bottom of {}", Key(f"inputs.{name}"))
        if channel.unplugged_mv > installation.settings.sensors.supply:
            yield Problem(f"inputs.{name}", Message("the pin would get over 3.3 V. {}.", remedy))
    elif isinstance(channel, BatteryChannel):
        # A file may give 24 V figures one by one, and leave battery.system alone.
        figures = installation.preset.thresholds(installation.settings, name)
        scale = 2 if any(value_mv > CHARGING_MV for _, value_mv in figures) else 1
        remedy = resistor_remedy(installation, name, scale)
    elif isinstance(channel, ThermistorChannel):
        remedy = resistor_remedy(installation, name)
    elif isinstance(installation.inputs[name], CurrentInput):
        remedy = Message("Fit a larger sensor and set {}", Key(f"inputs.{name}.points"))
    thresholds = list(installation.preset.thresholds(installation.settings, name))
    lowest, highest = _on_the_best_chip(installation, name).measurable()
    for key, value in thresholds:
        if not low < value < high:
            words = "{} can only measure {} to {}. {}, or change this value."
            message = Message(words, Key(f"inputs.{name}"), *map(channel.show, (low, high)), remedy)
            yield Problem(key, message, warning=lowest < value < highest)
    if isinstance(channel, ThermistorChannel):
        for _, value in thresholds:
            if channel.pin_mv(value) - channel.pin_mv(value + _ONE_DEGREE_DC) < NOISE_MV:
                words = "near {}, a degree is lost in the ADC's noise. {}."
                message = Message(words, channel.show(value), remedy)
                yield Problem(f"inputs.{name}.pullup", message, warning=True)
    if isinstance(channel, TransducerChannel) and channel.unplugged_mv <= channel.open_mv:
        yield Problem(
            f"inputs.{name}",
            "a cut wire would read as a high value, not as a fault. "
            "Use larger divider resistors, or lower open_above.",
            warning=True,
        )
