"""The recorder's format, version 1: frames that each check themselves, holding whole numbers.

docs/history.md describes it.
"""

from binascii import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# A frame's kind. The upper four bits are the format's version.
LAYOUT = 0x11
STRETCH = 0x12
SUMMARY = 0x13

EVENTS = ("", "power_cycle", "reset", "hang", "crash")  # What started the board.
CODES_IN_A_CHANNEL = 24
_MARK = b"\xd7"


def pack(kind: int, body: bytes) -> bytes:
    start = _MARK + bytes([kind]) + len(body).to_bytes(2, "big") + body
    return start + crc32(start).to_bytes(4, "big")


def find(data: bytes) -> "Iterator[tuple[int, bytes]]":
    """The kind and body of each whole frame. Whatever lies between them is passed over."""
    at = data.find(_MARK)
    while at >= 0:
        end = at + 4 + int.from_bytes(data[at + 2 : at + 4], "big")
        if end + 4 <= len(data) and data[end : end + 4] == crc32(data[at:end]).to_bytes(4, "big"):
            yield data[at + 1], data[at + 4 : end]
            at = end + 3
        at = data.find(_MARK, at + 1)


def put_number(buffer: bytearray, at: int, number: int) -> int:
    """One that is not negative, seven bits to a byte, lowest first. Returns where it ends."""
    while number > 127:
        buffer[at] = number & 127 | 128
        number >>= 7
        at += 1
    buffer[at] = number
    return at + 1


def fold(number: int) -> int:
    """0, -1, 1, -2 become 0, 1, 2, 3, so that a small number of either sign is short."""
    return number << 1 if number >= 0 else ~number << 1 | 1


def unfold(folded: int) -> int:
    return ~(folded >> 1) if folded & 1 else folded >> 1


def to_bytes(numbers: list[int]) -> bytes:
    buffer, at = bytearray(5 * len(numbers)), 0
    for number in numbers:
        at = put_number(buffer, at, number)
    return bytes(buffer[:at])


def to_numbers(body: bytes) -> list[int]:
    numbers = []
    number = shift = 0
    for byte in body:
        number |= (byte & 127) << shift
        shift += 7
        if byte < 128:
            numbers.append(number)
            number = shift = 0
    return numbers
