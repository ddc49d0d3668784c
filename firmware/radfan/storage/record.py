"""The format of every file that the firmware reads: `KIND VERSION CRC32`, a line end, then JSON."""

import json
from binascii import crc32

SLOT_FILE = "radfan.slot"
CONFIG_FILE = "radfan.cfg"
CONFIG_KIND = "radfan-config 1"
CONFIG_LAYOUT = 3  # Of its compiled part, which only the firmware in the same slot reads.


def _header(kind: str, body: bytes) -> bytes:
    return f"{kind} {crc32(body):08x}\n".encode()


def pack(kind: str, content: dict) -> bytes:
    body = json.dumps(content, separators=(",", ":")).encode()
    return _header(kind, body) + body


def is_intact(kind: str, stored: bytes) -> bool:
    return stored.startswith(_header(kind, stored[stored.find(b"\n") + 1 :]))


def unpack(kind: str, stored: bytes) -> dict | None:
    """The content, or None if it is damaged or of another kind or version."""
    return json.loads(stored[stored.find(b"\n") :]) if is_intact(kind, stored) else None
