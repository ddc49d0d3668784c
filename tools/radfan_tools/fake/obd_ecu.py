"""An ECU that answers OBD-II's service 01."""

_EVERYONE = (0x7DF, 1 << 29 | 0x18DB33F1)


def put_bits(data: bytearray, bits: "list[list[int]]") -> None:
    for place, level in bits:
        data[place >> 3] = data[place >> 3] & ~(1 << place % 8) | level << place % 8


class ObdEcu:
    def __init__(self, key: int = 0x7E8, delay_us: int = 6000) -> None:
        """`key` is that of its replies, and gives its width."""
        self.key, self.delay_us = key, delay_us
        self.replies: dict[int, bytes] = {}  # By PID.
        self.coolant_as_0x67 = False

    @property
    def awake(self) -> bool:
        return bool(self.replies)

    def set_reading(self, pid: int, bits: "list[list[int]] | None") -> None:
        """The bits are all of the reply but its length. With none, this PID goes unanswered."""
        moved = pid == 5 and self.coolant_as_0x67
        for stale in (pid, 0x67) if moved else (pid,):
            self.replies.pop(stale, None)
        if bits:
            data = bytearray(b"\xcc" * 8)
            put_bits(data, bits)
            data[0] = max(bits)[0] // 8
            if moved:
                pid, data[:6] = 0x67, bytes((5, 0x41, 0x67, 1, data[3], 0))
            self.replies[pid] = bytes(data)

    def long_reply(self, pids: list[int]) -> list[bytes]:
        """The frames that answer a request for several. It makes up 0x10 and 0x11."""
        made_up = {0x10: b"\x10\x05\x05", 0x11: b"\x11\x05"}
        body = b"\x41"
        for pid in pids:
            reply = self.replies.get(pid)
            body += reply[2 : 1 + reply[0]] if reply else made_up.get(pid, b"")
        if len(body) < 8:
            return [bytes([len(body)]) + body]
        rest = [bytes([0x21 + i // 7]) + body[6 + i : 13 + i] for i in range(0, len(body) - 6, 7)]
        return [bytes([0x10, len(body)]) + body[:6]] + rest

    def answer(self, key: int, data: bytes) -> "tuple[int, bytes] | None":
        own = 0x38DA00F1 | (self.key & 255) << 8 if self.key >> 29 else self.key - 8
        asked = key in (own, _EVERYONE[self.key >> 29]) and data[:2] == b"\x02\x01"
        return (self.key, self.replies[data[2]]) if asked and data[2] in self.replies else None
