"""The user's own files, packed so that a board can carry them and hand them back."""

import base64
import json
import zlib
from typing import NamedTuple


class Source(NamedTuple):
    text: str
    board_text: str | None = None  # A board file of the user's own.

    def pack(self) -> str:
        return base64.b64encode(zlib.compress(json.dumps(self).encode(), 9)).decode()

    @classmethod
    def unpack(cls, packed: str) -> "Source":
        return cls(*json.loads(zlib.decompress(base64.b64decode(packed))))
