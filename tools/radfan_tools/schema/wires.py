"""The entries under [inputs] and [outputs]: a pin, and the circuit that is on it."""

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, ClassVar, Literal

from pydantic import field_validator, model_validator

from radfan_tools.errors import suggest
from radfan_tools.schema import units
from radfan_tools.schema.fan_profiles import (
    DEFAULT_PROFILE,
    FAN_PROFILES,
    KEYS,
    UNCHOSEN,
    FanProfile,
)
from radfan_tools.schema.settings import (
    DUTY,
    REFRIGERANT,
    RESISTOR,
    Neighbour,
    Problem,
    Range,
    Section,
    setting,
)
from radfan_tools.schema.thermistors import THERMISTORS, Curve
from radfan_tools.words import Message, Remedy

Spec = dict[str, Any]  # A piece of the compiled configuration.

ADS_PINS = range(1000, 1003)  # An ADS1115's inputs, numbered clear of any chip's own.

_POINT_TEMPERATURE = Range(units.TEMPERATURE, "-60 C", "250 C")
_ECU_SUPPLY = Range(units.VOLTAGE, "2.5 V", "5.5 V")
_SIGNAL = Range(units.VOLTAGE, "0 V", "5 V")


def ads_pin(written: str) -> int | None:
    found = re.fullmatch(r"(?i)A(?:IN)? ?([0-2])", written.strip())
    return ADS_PINS[int(found[1])] if found else None


def pin_name(pin: int) -> str:
    """As a file has it."""
    return f"A{ADS_PINS.index(pin)}" if pin in ADS_PINS else str(pin)


def parse_pairs(
    value: object, first: Range, second: Range, example: list[list[str]]
) -> list[tuple[int, int]]:
    pairs = value if isinstance(value, list) else []
    if len(pairs) < 2 or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        such = json.dumps(units.as_written(example))
        raise ValueError(f"this must be two or more pairs, such as {such}.")
    return sorted((first.parse(a), second.parse(b)) for a, b in pairs)


class Wire(Section):
    pin: int = setting(..., "GPIO number, or A0 to A2 on an ADS1115")

    @field_validator("pin", mode="before")
    @classmethod
    def _drop_prefix(cls, value: object) -> object:
        if isinstance(value, str) and re.fullmatch(r"(?i)\s*A(IN)? ?3\s*", value):
            raise ValueError("the ADS1115's A3 measures the 3.3 V rail. Use A0, A1 or A2.")
        if isinstance(value, str) and (pin := ads_pin(value)):
            return pin
        return re.sub(r"(?i)^(gpio|gp|io) ?", "", value) if isinstance(value, str) else value


class SwitchInput(Wire):
    active: Literal["low", "high"] = setting("low", "The pin's level when the input is on")
    switches_to: Literal["usual", "battery", "ground"] = setting(
        "usual", "What the car's wire is joined to when it is on. This changes only the circuit"
    )


class FeedbackInput(Wire):
    """Reads a fan's PWM wire through a diode."""


class CommandInput(Wire):
    inverted: bool = setting(False, "The pin is high while the wire is low")


class AnalogueInput(Wire):
    pass


class ThermistorInput(AnalogueInput):
    """The sensor goes from the pin to ground, and the pull-up from the pin to its supply."""

    pullup: int = setting(
        ..., "The resistor from the pin to 3.3 V, or from a board's terminal to 12 V", RESISTOR
    )
    across: int | None = setting(None, "On a board's terminal: a resistor across it", RESISTOR)
    sensor: str | None = setting(None, Message("Which sensor you have, {}", Remedy.LIST))
    points: list[tuple[int, int]] | None = setting(None, "Your own temperatures and resistances")
    beta: int | None = setting(None, "Your own sensor's beta")
    resistance_at_25c: int | None = setting(None, "Your own sensor's resistance", RESISTOR)

    ecu_supply: int | None = setting(
        None, "For a sensor shared with an ECU: what the ECU's pullup goes to", _ECU_SUPPLY
    )
    top: int = setting("100k", "For a shared sensor: the resistor from it to the pin", RESISTOR)
    bottom: int = setting("100k", "...and from the pin to ground", RESISTOR)

    @field_validator("sensor")
    @classmethod
    def _known_sensor(cls, name: str | None) -> str | None:
        if name is not None:
            name = name.lower().replace(" ", "").replace("land-rover", "landrover")
            if name not in THERMISTORS:
                raise ValueError(f"there is no such sensor. {suggest(name, THERMISTORS)}")
        return name

    @field_validator("points", mode="before")
    @classmethod
    def _falling_points(cls, value: object) -> object:
        if value is None:
            return None
        example = [["20 C", "2.5k"], ["100 C", "187 ohm"]]
        points = parse_pairs(value, _POINT_TEMPERATURE, RESISTOR, example)
        for (cold_dc, cold_mohm), (hot_dc, hot_mohm) in pairwise(points):
            if hot_dc == cold_dc or hot_mohm >= cold_mohm:
                words = "resistance must fall as temperature rises. Check the points at {} and {}."
                raise ValueError(Message(words, *map(units.degrees, (cold_dc / 10, hot_dc / 10))))
        return points

    def problems(self) -> Iterator[Problem]:
        if [self.sensor, self.points, self.beta].count(None) != 2:
            yield Problem("", "this needs exactly one of sensor, points and beta.")
        elif (self.beta is None) != (self.resistance_at_25c is None):
            yield Problem("beta", "beta and resistance_at_25c go together. Give both or neither.")
        elif self.beta is not None and not 1000 <= self.beta <= 8000:
            yield Problem("beta", "this is out of range. Use 1000 to 8000.")
        elif self.ecu_supply is None and self.model_fields_set & {"top", "bottom"}:
            yield Problem(
                "", "top and bottom are for a shared sensor. Add ecu_supply, or drop them."
            )

    def curve(self) -> Curve:
        if self.points:
            return Curve({dc / 10: mohm / 1000 for dc, mohm in self.points})
        if self.beta and self.resistance_at_25c:
            return Curve.from_beta(self.resistance_at_25c / 1000, self.beta)
        return THERMISTORS[self.sensor or ""].curve


class DividerInput(AnalogueInput):
    top: int = setting("100k", "The resistor from the signal to the pin", RESISTOR)
    bottom: int = setting("15k", "The resistor from the pin to ground", RESISTOR)

    @property
    def ratio(self) -> float:
        return self.bottom / (self.top + self.bottom)


class BatteryInput(DividerInput):
    series: int | None = setting(
        None, "On a board's terminal, in place of those: the resistor on the way to it", RESISTOR
    )


class TransducerInput(DividerInput):
    """A 5 V sensor whose signal is a straight line. A 4.7k pull-up makes a cut wire read high."""

    top: int = setting("47k", "The resistor from the signal to the pin", RESISTOR)
    bottom: int = setting("47k", "The resistor from the pin to ground", RESISTOR)
    points: list[tuple[int, int]]
    short_below: int = setting("0.25 V", "A lower signal is a short", _SIGNAL)
    open_above: int = setting("4.65 V", "A higher signal is an open circuit", _SIGNAL)

    measures: ClassVar[Range]
    rising: ClassVar = (("short_below", "open_above"),)

    @field_validator("points", mode="before")
    @classmethod
    def _rising_line(cls, value: object) -> object:
        example = cls.model_fields["points"].default
        points = parse_pairs(value, _SIGNAL, cls.measures, example)
        if len(points) > 2 or points[1][0] - points[0][0] < 500 or points[1][1] <= points[0][1]:
            such = json.dumps(example)
            raise ValueError(f"give two rising points, 0.5 V or more apart, such as {such}.")
        return points


class PressureInput(TransducerInput):
    points: list[tuple[int, int]] = setting(
        [["0.5 V", "0 psi"], ["4.5 V", "500 psi"]], "Two points on the transducer's line"
    )
    measures: ClassVar = REFRIGERANT


class CurrentInput(TransducerInput):
    points: list[tuple[int, int]] = setting(
        [["2.5 V", "0 A"], ["4.5 V", "50 A"]], "Two points on the sensor's line"
    )
    measures: ClassVar = Range(units.CURRENT, "-500 A", "500 A")


class PulseInput(Wire):
    def pulses_hz(self, value: float) -> float:
        raise NotImplementedError


class TachometerInput(PulseInput):
    pulses_per_turn: int = setting(2, "Pulses for each turn of the fan")

    def pulses_hz(self, value: float) -> float:
        return value * self.pulses_per_turn / 60

    def problems(self) -> Iterator[Problem]:
        if not 1 <= self.pulses_per_turn <= 12:
            yield Problem("pulses_per_turn", "this is out of range. Use 1 to 12.")


class SpeedInput(PulseInput):
    pulses_per_km: int = setting(2486, "4000 a mile is 2486")

    def pulses_hz(self, value: float) -> float:
        return value * self.pulses_per_km / 3600

    def problems(self) -> Iterator[Problem]:
        if not 1000 <= self.pulses_per_km <= 10_000:
            yield Problem("pulses_per_km", "this is out of range. Use 1000 to 10000.")


class SwitchOutput(Wire):
    active: Literal["high", "low"] = setting("high", "The pin's level when the output is on")

    def spec(self) -> Spec:
        return {"type": "outputs.relay:Relay", "pin": self.pin, "active_low": self.active == "low"}


class FanRelayOutput(SwitchOutput):
    normally_closed: bool = setting(
        False, "The board's relay pulls in to stop the fan, so that a dead board runs it"
    )

    def spec(self) -> Spec:
        return super().spec() | {"active_low": (self.active == "low") != self.normally_closed}


class LampOutput(SwitchOutput):
    drives: Literal["relay", "led"] = setting(
        "relay", "A 12 V lamp through a relay, or a plain LED. This changes only the circuit"
    )


class PwmOutput(Wire):
    driver: Literal["inverting", "direct"] = setting(
        "direct", "inverting: a high pin pulls the wire low, as one transistor to ground does"
    )
    frequency: int = setting("20 kHz", "PWM frequency", Range(units.FREQUENCY, "1 Hz", "50 kHz"))

    def spec(self) -> Spec:
        return {
            "type": "outputs.pwm_fan:PwmFan",
            "pin": self.pin,
            "inverted": self.driver == "inverting",
            "frequency_hz": self.frequency,
            "off_permille": 0,
            "min_permille": 0,
            "max_permille": 1000,
        }


class FanSignalOutput(PwmOutput):
    """A profile gives the keys that are left out."""

    driver: Literal["inverting", "direct"] = setting(
        "inverting", "inverting: a high pin pulls the wire low, as one transistor to ground does"
    )
    profile: str = setting(DEFAULT_PROFILE, Message("Which signal your fan takes, {}", Remedy.LIST))
    frequency: int = setting(..., "PWM frequency", Range(units.FREQUENCY, "1 Hz", "50 kHz"))
    polarity: Literal["high", "low"] = setting(..., "The level of the wire that duties measure")
    off_duty: int = setting(..., "The duty that stops the fan", DUTY)
    min_duty: int = setting(..., "The duty for the lowest speed", DUTY)
    max_duty: int = setting(..., "The duty for full speed", DUTY)

    @model_validator(mode="before")
    @classmethod
    def _fill_from_profile(cls, given: object) -> object:
        if not isinstance(given, dict):
            return given
        name = re.sub("[ _]", "", str(given.get("profile", DEFAULT_PROFILE)).lower())
        name = {"land-rover": "landrover", "4wire": "4-wire"}.get(name, name)
        if name not in (*FAN_PROFILES, UNCHOSEN):
            raise ValueError(f'there is no profile "{name}". {suggest(name, FAN_PROFILES)}')
        fan = FAN_PROFILES.get(name, FAN_PROFILES[DEFAULT_PROFILE])
        return {key: getattr(fan, key) for key in KEYS} | given | {"profile": name}

    @property
    def fan(self) -> FanProfile:
        """One that is unchosen is simulated as the default."""
        return FAN_PROFILES.get(self.profile, FAN_PROFILES[DEFAULT_PROFILE])

    def problems(self) -> Iterator[Problem]:
        if self.min_duty == self.max_duty:
            yield Problem("max_duty", Message("this must differ from {}.", Neighbour("min_duty")))
        elif self.min_duty < self.off_duty <= self.max_duty or (
            self.max_duty <= self.off_duty < self.min_duty
        ):
            words = "this would run the fan, as it lies between {} and {}. Move it outside them."
            yield Problem("off_duty", Message(words, Neighbour("min_duty"), Neighbour("max_duty")))

    def spec(self) -> Spec:
        duties = {"off": self.off_duty, "min": self.min_duty, "max": self.max_duty}
        return (
            super().spec()
            | {"takes_duty": True}
            | {
                f"{name}_permille": duty if self.polarity == "high" else 1000 - duty
                for name, duty in duties.items()
            }
        )
