"""The format of every file that the firmware reads: `KIND VERSION CRC32`, a line end, then JSON."""

import io
import json
from binascii import crc32

SLOT_FILE = "radfan.slot"
CONFIG_FILE = "radfan.cfg"
SHIFT_FILE = "radfan.shift"
CONFIG_KIND = "radfan-config 1"
CONFIG_LAYOUT = 5  # Of its compiled part, which only the firmware in the same slot reads.


def header(kind: str, crc: int) -> bytes:
    return f"{kind} {crc:08x}\n".encode()


def as_json(content: object) -> bytes:
    return json.dumps(content, separators=(",", ":")).encode()


def pack(kind: str, content: dict) -> bytes:
    body = as_json(content)
    return header(kind, crc32(body)) + body


def is_intact(kind: str, stored: bytes) -> bool:
    return stored.startswith(header(kind, crc32(memoryview(stored)[stored.find(b"\n") + 1 :])))


def unpack(kind: str, stored: bytes) -> dict | None:
    """The content, or None if it is damaged or of another kind or version."""
    if not is_intact(kind, stored):
        return None
    stream = io.BytesIO(stored)  # A slice would be a copy, for which the heap may have no room.
    stream.readline()
    content: dict = json.load(stream)
    return content
