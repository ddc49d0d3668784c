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
# With the car at rest and the A/C off: the fans' runs, and how far the coolant fell in them.
PULL_S = 15
PULL_DC = 16
# And once they had settled into their work there: the time, and two sums over its seconds.
STANDING_S = 17
STANDING_PERMILLE = 18
STANDING_DC = 19
# The fans' lowest steady level, the time at it, and a sum for each of MOTOR_READINGS.
MOTOR_LEVEL = 20
MOTOR_S = 21
MOTOR_SUMS = 22
CODES = 26  # Its first fault codes, as numbers. 0 is none.
LENGTH = 30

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
