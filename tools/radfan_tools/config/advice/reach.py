"""What each input can report, and the thresholds that lie outside that."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from radfan_tools.config.advice.figures import Figure, warning
from radfan_tools.config.range_checks import NOISE_MV
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.can.signals import CanSignal
from radfan_tools.schema.inputs import SENSORS
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.wires import PulseInput
from radfan_tools.words import Key, Message

_PULSE_STEP_HZ = 2  # The firmware counts pulses for half a second.


class Span(NamedTuple):
    low: float
    high: float


def input_key(installation: AnyInstallation, name: str) -> str:
    return f"can_inputs.{name}" if name in installation.can_inputs else f"inputs.{name}"


def span(installation: AnyInstallation, name: str) -> Span | None:
    """In the unit of its settings. None for an input that has no ends."""
    if channel := installation.channels.get(name):
        return Span(*channel.measurable())
    if entry := installation.can_inputs.get(name):
        spec = CanSignal(name, entry).spec()
        times, plus, over = spec["conversion"]
        ends = ((raw * times + plus) // over * SENSORS[name].setting_steps for raw in spec["valid"])
        return Span(*sorted(ends))
    return None


def jitter(installation: AnyInstallation, name: str, value: float) -> float:
    """How far a steady reading near this value can move, in the unit of its settings."""
    if channel := installation.channels.get(name):
        pin_mv = channel.pin_mv(value)
        return abs(channel.value(pin_mv + NOISE_MV) - channel.value(pin_mv - NOISE_MV))
    step = 0.0
    if entry := installation.can_inputs.get(name):
        times, _, over = CanSignal(name, entry).spec()["conversion"]
        step = abs(times / over)
    elif isinstance(wire := installation.inputs[name], PulseInput):
        step = _PULSE_STEP_HZ / wire.pulses_hz(1)
    return step * SENSORS[name].setting_steps


def unreached(
    installation: AnyInstallation, figures: list[Figure], names: Iterable[str]
) -> Iterator[tuple[str, Figure, Message]]:
    """Each input that can never cross a figure, that figure, and what the input does give."""
    for name in names:
        compared = [figure for figure in figures if name in figure.inputs]
        if compared and (ends := span(installation, name)):
            for figure in (one for one in compared if not ends.low < one.value < ends.high):
                shown = map(figure.show, (*ends, figure.value))
                yield name, figure, Message("only gives {} to {}, so it never crosses {}", *shown)


def reach_warnings(installation: AnyInstallation, figures: list[Figure]) -> Iterator[Problem]:
    """For CAN signals, and for the figures that `range_problems` does not refuse on a pin."""
    for name, figure, gives in unreached(installation, figures, installation.inputs):
        parts = "scale, offset, min and max" if name in installation.can_inputs else "resistors"
        key = Key(input_key(installation, name))
        yield warning(figure.key, "{} {}. Check its {}, or change this value.", key, gives, parts)
