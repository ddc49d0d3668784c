"""A board's recordings, over the console. Control goes on meanwhile."""

from base64 import b64decode

from radfan.storage.drive_names import PIECE_BYTES, RINGS
from radfan_tools.errors import UserError
from radfan_tools.history.archive import Archive
from radfan_tools.protocol.console import Console, Refused
from radfan_tools.words import Message, Remedy

_SAVES_WITHIN_S = 10
_LARGEST_FILE_BYTES = max(most_bytes for _, most_bytes in RINGS.values())


def open_archive(console: Console) -> Archive:
    try:
        reply = console.ask("history", _SAVES_WITHIN_S)
    except Refused:
        words = "This board's firmware has no recorder. {}"
        raise UserError(Message(words, Remedy.UPDATE)) from None

    def read(name: str, offset: int) -> bytes:
        for _ in range(2):
            try:
                return b64decode(console.ask(f"recorded {name} {offset}")["data"])
            except (Refused, ValueError):
                continue
        return bytes(PIECE_BYTES) if offset < _LARGEST_FILE_BYTES else b""  # So only it is lost.

    layout = reply["layout"] and reply["layout"].encode()
    return Archive(reply["files"], read, layout, reply.get("short_of_room", False))
