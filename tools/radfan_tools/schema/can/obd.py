"""The facts of OBD-II's service 01."""

from typing import Any

REPLY = 0x41
COOLANT_PIDS = (0x05, 0x67)  # The board takes the second for the first.
MOST_PIDS = 8  # At five requests a second, each then comes round in under 2 s.
RATES_KBPS = (500, 250)
# As keys with their masks. The long one takes in requests too.
REPLIES = {0x7E8: 0x3FFFFFF8, 0x38DA0000: 0x3FFE0000}
REQUESTS = {0x7DF: 0x3FFFFFFF, 0x7E0: 0x3FFFFFF8}

_TEMPERATURE = {"offset": -40, "unit": "C"}
_TWO_BYTES = {"length": 16}
_READINGS: dict[int, dict[str, Any]] = {
    0x05: _TEMPERATURE,
    0x0C: _TWO_BYTES | {"scale": 0.25, "unit": "rpm"},
    0x0D: {"unit": "km/h"},
    0x42: _TWO_BYTES | {"scale": 0.001, "unit": "V"},
    0x5C: _TEMPERATURE,
    0x67: _TEMPERATURE | {"start": 39, "when": [{"start": 24, "value": 1}]},
}


def implied(pid: int) -> dict[str, Any]:
    """The keys that an entry with this PID may leave out. A reply's value starts in byte 3."""
    first_byte = {"id": 0x7E8, "start": 31, "length": 8, "byte_order": "big", "timeout": "4 s"}
    return first_byte | _READINGS.get(pid, {})


def is_to_a_tester(key: int) -> bool:
    return key >> 3 == 0x7E8 >> 3 or key >> 8 == 0x38DAF1
