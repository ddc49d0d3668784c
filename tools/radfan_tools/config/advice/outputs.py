"""Outputs that are set against the relay, the fan or the motor that is on them."""

from collections.abc import Iterator

from radfan_tools.config.advice.figures import warning
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.wires import FanSignalOutput, PwmOutput, SwitchOutput
from radfan_tools.words import Message, Remedy

_STEADY_PERMILLE = (0, 1000)
_LOWEST_MOTOR_HZ = 20


def output_warnings(installation: AnyInstallation) -> Iterator[Problem]:
    board = installation.board
    for name, wire in installation.outputs.items():
        key = f"outputs.{name}"
        if isinstance(wire, SwitchOutput):
            if (level := board.active_level(wire.pin)) and wire.active != level:
                words = (
                    "{} is on when its pin is {}, so it would be on whenever it should be off. "
                    'Set active = "{}".'
                )
                yield warning(f"{key}.active", words, board.built_in(wire.pin), level, level)
        elif isinstance(wire, FanSignalOutput):
            yield from (problem.under(key) for problem in _signal_warnings(name, wire))
        elif isinstance(wire, PwmOutput) and wire.frequency < _LOWEST_MOTOR_HZ:
            message = "a motor jerks at every pulse this slow. Use the default, 20 kHz."
            yield warning(f"{key}.frequency", message)


def _signal_warnings(fan: str, wire: FanSignalOutput) -> Iterator[Problem]:
    """A duty of 0 % or 100 % is a steady line, which most fans take for a lost signal."""
    profile = wire.fan
    if wire.frequency != units.FREQUENCY.parse(profile.frequency):
        return  # A fan of the user's own, of which the profile says nothing.
    name = "max_duty" if profile.no_signal == "stops" else "off_duty"
    duty_permille, usual = getattr(wire, name), getattr(profile, name)
    if duty_permille in _STEADY_PERMILLE and duty_permille != units.PERCENT.parse(usual):
        yield warning(
            name,
            'this is a steady line, and with no signal a "{}" fan {}. Use {}, or find '
            "yours with {}.",
            *(wire.profile, profile.no_signal, usual, Message(Remedy.SWEEP, fan)),
        )
