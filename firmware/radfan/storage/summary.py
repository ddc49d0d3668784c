"""A drive's summary is a list of numbers. These are their places, which never change."""

from radfan.storage import frames

NUMBER = 0
LAYOUT = 1  # Names the list of channels that it was recorded with.
TUNING = 2  # Names the fans' settings. Only drives with the same can be compared.
FILE = 3  # Its recording begins here, or later.
OFFSET = 4
TICKS = 5
KEY_IS_ON = 6
KEY_S = 7
RESETS = 8
BENCH = 9  # 1 if it had a bench override.
START_DC = 10
PEAK_DC = 11
FAN_S = 12  # With the key on.
STARTS = 13
WARM_UP_S = 14  # Until the coolant reached WARM_DC, if it did.
# From then, or from when it should have: the time, and the coolant's sum over its seconds.
RUNNING_S = 15
RUNNING_DC = 16
# With the car at rest and the A/C off: the fans' runs at their first level, and how far
# the coolant fell in them.
PULL_S = 17
PULL_DC = 18
# And once they had settled into their work there: their rests, and how far it rose in those.
REST_S = 19
REST_DC = 20
# All of that settled time, and two sums over its seconds.
STANDING_S = 21
STANDING_PERMILLE = 22
STANDING_DC = 23
# The fans' lowest steady level, the time at it, and a sum for each of MOTOR_READINGS.
MOTOR_LEVEL = 24
MOTOR_S = 25
MOTOR_SUMS = 26
CODES = 30  # Its first fault codes, as numbers. 0 is none.
LENGTH = 34

MOTOR_READINGS = ("fan_current_da", "fan2_current_da", "fan_rpm", "fan2_rpm")
NO_DC = -1000
WARM_DC = 700
TICK_MS = 50
CODE_LETTERS = "PCBU"


def blank(number: int, layout: int, tuning: int) -> list[int]:
    summary = [number, layout, tuning] + [0] * (LENGTH - 3)
    summary[START_DC] = summary[PEAK_DC] = NO_DC
    return summary


def add_code(summary: list[int], code: str) -> None:
    """One that is not of the usual form, or for which there is no room, is left out."""
    try:
        number = CODE_LETTERS.index(code[:1]) << 16 | int(code[1:5], 16)
        if number not in summary[CODES:]:
            summary[CODES + summary[CODES:].index(0)] = number
    except ValueError:
        pass


def codes(summary: list[int]) -> list[str]:
    return [f"{CODE_LETTERS[n >> 16]}{n & 0xFFFF:04X}" for n in summary[CODES:LENGTH] if n]


def pack(summary: list[int]) -> bytes:
    return frames.pack(frames.SUMMARY, frames.to_bytes([frames.fold(n) for n in summary]))


def find(data: bytes) -> list[list[int]]:
    return [
        [frames.unfold(number) for number in frames.to_numbers(body)]
        for kind, body in frames.find(data)
        if kind == frames.SUMMARY
    ]
