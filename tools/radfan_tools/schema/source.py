"""The user's own files, packed so that a board can carry them and hand them back."""

import base64
import json
import zlib
from typing import NamedTuple

from radfan_tools.errors import UserError

_LIMIT_BYTES = 8000


class Source(NamedTuple):
    text: str
    board_text: str | None = None  # A board file of the user's own.

    def pack(self) -> str:
        packed = base64.b64encode(zlib.compress(json.dumps(self).encode(), 9)).decode()
        if len(packed) > _LIMIT_BYTES:
            raise UserError("The file is too long for the board to keep. Shorten its comments.")
        return packed

    @classmethod
    def unpack(cls, packed: str) -> "Source":
        return cls(*json.loads(zlib.decompress(base64.b64decode(packed))))
