"""A CAN bus: frames from other nodes, one after another, each for as long as its bits take."""

_STAGGER_US = 37_000  # Between the first frames of different messages.
_PART_BITS = (47, 67)  # All but the data, by the length of the identifier. Stuffing is left out.


class CanWire:
    """It is worked out only when someone looks. A key is an identifier, plus bit 29 if long."""

    def __init__(self, bitrate_kbps: int) -> None:
        self.bitrate_kbps = bitrate_kbps
        self.cut = False
        self._waiting: list[tuple[int, int, bytes]] = []
        self._repeating: dict[int, list[int]] = {}  # By key: when it is next due, and its period.
        self._data: dict[int, bytearray] = {}
        self._silenced: dict[str, int] = {}
        self._free_us = 0

    def send(self, time_us: int, key: int, data: bytes) -> None:
        self._waiting.append((time_us, key, data))

    def repeat(self, now_us: int, key: int, period_us: int) -> None:
        if key not in self._repeating:
            self._repeating[key] = [
                now_us + _STAGGER_US * len(self._repeating) % period_us,
                period_us,
            ]
            self._data[key] = bytearray(8)
        elif key in self._silenced.values():
            self._repeating[key][0] = now_us

    def set_signal(self, key: int, name: str, bits: "list[list[int]] | None") -> None:
        """With no bits, the whole message stops."""
        self._silenced[name] = -1 if bits else key
        data = self._data[key]
        for place, level in bits or ():
            data[place >> 3] = data[place >> 3] & ~(1 << place % 8) | level << place % 8

    def next_due_us(self, latest_us: int) -> int:
        for key, (due_us, _) in self._repeating.items():
            if due_us < latest_us and key not in self._silenced.values():
                latest_us = due_us
        return min(self._waiting[0][0], latest_us) if self._waiting else latest_us

    def next_frame(self, now_us: int) -> "tuple[int, bytes] | None":
        """The next that has ended by now."""
        while True:
            due_us, key = self._waiting[0][:2] if self._waiting else (now_us + 1, -1)
            queued = True
            for other, (other_due_us, _) in self._repeating.items():
                if (other_due_us, other) < (due_us, key) and other not in self._silenced.values():
                    due_us, key, queued = other_due_us, other, False
            if due_us > now_us:
                return None
            data = self._waiting[0][2] if queued else bytes(self._data[key])
            bits = _PART_BITS[key >> 29] + 8 * len(data)
            end_us = max(due_us, self._free_us) + bits * 1000 // self.bitrate_kbps
            if end_us > now_us:
                return None
            if queued:
                self._waiting.pop(0)
            else:
                timing = self._repeating[key]
                timing[0] = max(due_us + timing[1], end_us)
            if not self.cut:
                self._free_us = end_us
                return key, data
