"""The PWM signals that makers' fans are said to take. None has been tried on a fan."""

from typing import NamedTuple


class FanProfile(NamedTuple):
    title: str
    frequency: str
    polarity: str  # The level of the wire that the duties measure.
    off_duty: str
    min_duty: str
    max_duty: str
    unconfirmed: str
    no_signal: str  # What the fan does if the board dies.


UNCHOSEN = "unchosen"  # Such a file can be simulated, but no board may run it.
DEFAULT_PROFILE = "landrover"
KEYS = ("frequency", "polarity", "off_duty", "min_duty", "max_duty")
_FULL, _STOPS = "runs at full", "stops"

# fmt: off
FAN_PROFILES = {
    "gm": FanProfile("GM, as the Corvette C6", "128 Hz", "low", "0 %", "10 %", "90 %",
                     "frequency, and all of it for brushless fans", _STOPS),
    "ford": FanProfile("Ford Fusion, Crown Victoria", "100 Hz", "low", "3 %", "30 %", "90 %",
                       "frequency", _STOPS),
    "landrover": FanProfile("Land Rover and Jaguar", "140 Hz", "high", "6 %", "10 %", "90 %",
                            "frequency, polarity and duties", _FULL),
    "mercedes": FanProfile("Mercedes", "10 Hz", "high", "10 %", "20 %", "90 %",
                           "frequency and polarity", _FULL),
    "bmw": FanProfile("BMW, E46 era", "100 Hz", "high", "5 %", "10 %", "90 %",
                      "polarity, which one owner measured reversed", _STOPS),
    "toyota": FanProfile("Toyota and Lexus", "100 Hz", "high", "5 %", "20 %", "90 %",
                         "frequency, polarity and duties", _FULL),
    "4-wire": FanProfile("4-wire computer fan", "25 kHz", "high", "0 %", "30 %", "100 %",
                         "lowest duty, and whether it stops at all", _FULL),
}
# fmt: on
