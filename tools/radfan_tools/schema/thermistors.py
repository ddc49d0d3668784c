"""Resistance curves of temperature sensors."""

import math
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass

from radfan_tools.schema.units import degrees, degrees_apart
from radfan_tools.words import Message

_KELVIN = 273.15


def _line_through(xs: Sequence[float], ys: Sequence[float], x: float) -> float:
    i = min(max(bisect(xs, x), 1), len(xs) - 1)
    return ys[i - 1] + (ys[i] - ys[i - 1]) * (x - xs[i - 1]) / (xs[i] - xs[i - 1])


class Curve:
    """Passes through every point. 1/T is a straight line in ln R between and beyond them."""

    def __init__(self, ohms_at_c: dict[float, float]) -> None:
        points = sorted(ohms_at_c.items(), reverse=True)
        self._inverse_k = [1 / (celsius + _KELVIN) for celsius, _ in points]
        self._log_ohms = [math.log(ohms) for _, ohms in points]

    @classmethod
    def from_beta(cls, ohms_at_25c: float, beta: float) -> "Curve":
        at_100c = ohms_at_25c * math.exp(beta * (1 / (100 + _KELVIN) - 1 / (25 + _KELVIN)))
        return cls({25: ohms_at_25c, 100: at_100c})

    def ohms(self, celsius: float) -> float:
        log_ohms = _line_through(self._inverse_k, self._log_ohms, 1 / (celsius + _KELVIN))
        return math.exp(min(log_ohms, 50))

    def celsius(self, ohms: float) -> float:
        inverse_k = _line_through(self._log_ohms, self._inverse_k, math.log(ohms))
        return 1 / max(inverse_k, 1e-3) - _KELVIN


@dataclass(frozen=True)
class Thermistor:
    title: str
    curve: Curve
    caution: str = ""


# fmt: off
THERMISTORS = {
    "gm": Thermistor(
        "GM coolant sensor",
        Curve({-40: 100700, 30: 2238, 40: 1459, 80: 332, 90: 241, 100: 177, 110: 133, 120: 100}),
        Message("Its points from {} up are unconfirmed; published curves read lower by {} at most.",
                degrees(80), degrees_apart(3)),
    ),
    "bosch": Thermistor(
        "Bosch 2.5k",
        Curve({-40: 45313, -20: 15462, 0: 5896, 20: 2500, 40: 1175, 60: 596, 70: 436, 80: 323,
               90: 243, 100: 187, 110: 144, 120: 113, 130: 89}),
    ),
    "ford": Thermistor(
        "Ford EEC-IV coolant sensor",
        Curve({10: 58750, 20: 37300, 40: 16150, 60: 7700, 70: 5370, 80: 3840, 90: 2800,
               100: 2070, 110: 1550, 120: 1180}),
    ),
    "honda": Thermistor(
        "Honda 37870-PJ7-003",
        Curve({21: 2430, 38: 1310, 63: 540, 81: 315, 89: 254, 93: 220, 100: 180}),
        Message("Measured from one sensor; another published table reads lower by {} when hot.",
                degrees_apart(5)),
    ),
    "landrover": Thermistor(
        "Land Rover ERR2081 type",
        Curve.from_beta(2012, 3502),
        "Its match to the older Lucas coolant and fuel sensors is unconfirmed.",
    ),
    "vdo": Thermistor(
        "VDO 120 °C sender",
        Curve({0: 1743, 20: 677, 40: 291, 60: 134, 80: 70.1, 90: 51.2, 100: 38.5, 110: 29.1,
               120: 22.4}),
    ),
    "10k": Thermistor("10k thermistor, beta 3950", Curve.from_beta(10_000, 3950)),
    "10k-3435": Thermistor("10k thermistor, beta 3435", Curve.from_beta(10_000, 3435)),
}
# fmt: on
