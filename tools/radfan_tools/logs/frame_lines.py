"""Captures with a frame on each line, of kinds that python-can does not read."""

import re
from collections.abc import Iterable, Iterator

Frame = tuple[float, int, bytes]  # Seconds, its key, and its data.

_DATA = r"(?P<data>(?: [0-9A-F]{2,3}\b)*)"
_KINDS = {
    "BUSMASTER": r"(?P<time>[\d:]{9,}) [RT]x \d+ (?P<id>\w+) (?P<width>[sx]) (?P<length>\d)"
    + _DATA,
    "CRTD": r"(?P<time>\d+\.\d+) \d?[RT](?P<width>11|29) (?P<id>[0-9A-F]+)" + _DATA,
    "CarBus": r"(?P<time>\d+\.\d+) \d \w{8} (?P<id>[0-9A-F]{3,8}) (?P<length>[0-8])\b" + _DATA,
    "CANHacker": r"(?P<time>\d\d\.\d{3}) (?P<id>[0-9A-F]{3}|[0-9A-F]{8}) (?P<length>[0-8])\b"
    + _DATA,
}
_CANHACKER_WRAPS_S = 60
# An identifier and then bytes, of which one at least is plainly no decimal reading.
_LOOKS_LIKE = re.compile(
    r"(?i)(?=.*\b(0x)?(0\d|[A-F]\d|\d[A-F]|[A-F]{2})\b).*\b(0x)?[0-9A-F]{3,8}h?\b"
    r".*?([ ,;|]+(0x)?[0-9A-F]{2}\b){6}|.*\b[0-9A-F]{3,8}[#,; ]+(\d[,; ]+)?(0x)?[0-9A-F]{16}\b"
)


def _seconds(text: str) -> float:
    if ":" not in text:
        return float(text)
    hours, minutes, seconds, fraction = text.split(":")
    return 3600 * int(hours) + 60 * int(minutes) + float(f"{seconds}.{fraction}")


def _frames(kind: str, start: list[str], lines: Iterable[str]) -> Iterator[Frame]:
    base = 10 if "***DEC***\n" in start else 16
    are_gaps, last_s, shift_s = "***RELATIVE MODE***\n" in start, 0.0, 0.0
    for found in filter(None, map(re.compile(_KINDS[kind], re.I).match, lines)):
        parts, identifier = found.groupdict(), int(found["id"], base)
        cells = found["data"].split()
        length = int(parts.get("length", len(cells)))
        time_s = _seconds(found["time"]) + (last_s if are_gaps else shift_s)
        if kind == "CANHacker" and last_s - time_s > _CANHACKER_WRAPS_S / 2:
            shift_s, time_s = shift_s + _CANHACKER_WRAPS_S, time_s + _CANHACKER_WRAPS_S
        last_s = time_s
        width = parts.get("width", "29" if len(found["id"]) == 8 else "11").lower()
        if length <= min(len(cells), 8):  # Or else it is a remote request, or CAN FD.
            data = bytes(int(cell, base) for cell in cells[:length])
            yield time_s, identifier | (width in ("x", "29") or identifier > 0x7FF) << 29, data


def frames_in(start: list[str], lines: Iterable[str]) -> Iterator[Frame]:
    """`start` is the first of the lines. Raises ValueError for a capture of an unknown kind."""
    for kind, pattern in _KINDS.items():
        if any(re.match(pattern, line, re.I) for line in start):
            return _frames(kind, start, lines)
    if 2 * sum(bool(_LOOKS_LIKE.match(line[:200])) for line in start) > len(start):
        raise ValueError("it looks like a CAN capture, but of a kind that radfan does not know")
    return iter(())
