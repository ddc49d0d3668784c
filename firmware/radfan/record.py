"""The format of every file that the firmware reads: `KIND VERSION CRC32`, a line end, then JSON."""

import json
from binascii import crc32

CONFIG_FILE = "radfan.cfg"
CONFIG_KIND = "radfan-config 1"


def _header(kind: str, body: bytes) -> bytes:
    return f"{kind} {crc32(body):08x}\n".encode()


def pack(kind: str, content: dict) -> bytes:
    body = json.dumps(content, separators=(",", ":")).encode()
    return _header(kind, body) + body


def unpack(kind: str, stored: bytes) -> dict | None:
    """The content, or None if it is damaged or of another kind or version."""
    body = stored[stored.find(b"\n") + 1 :]
    return json.loads(body) if stored.startswith(_header(kind, body)) else None
