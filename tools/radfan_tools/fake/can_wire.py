"""A CAN bus: frames from other nodes, one after another, each for as long as its bits take."""

from .obd_ecu import ObdEcu, put_bits

_STAGGER_US = 37_000  # Between the first frames of different messages.
_ASLEEP_AFTER_US = 500_000
_PART_BITS = (47, 67)  # All but the data, by the length of the identifier. Stuffing is left out.


class CanWire:
    """It is worked out only when someone looks. A key is an identifier, plus bit 29 if long."""

    def __init__(self, bitrate_kbps: int) -> None:
        self.bitrate_kbps = bitrate_kbps
        self.cut = False
        self.ecus = [ObdEcu()]  # Those that answer requests.
        self.outbid_every = 0  # If set, one try to send in so many loses to another frame.
        self._tries = 0
        self._waiting: list[tuple[int, int, bytes]] = []
        # These are by stream. That is a key, or a negative number for one page of a message.
        self._repeating: dict[int, list[int]] = {}  # When it is next due, its period and its key.
        self._data: dict[int, bytearray] = {}
        self._silenced: dict[str, int | None] = {}
        self._free_us = 0

    def send(self, time_us: int, key: int, data: bytes) -> None:
        place = len(self._waiting)
        while place and self._waiting[place - 1][0] > time_us:
            place -= 1
        self._waiting.insert(place, (time_us, key, data))

    def outbids(self, now_us: int) -> bool:
        self._tries += 1
        return bool(self.outbid_every) and not self._tries % self.outbid_every

    def take(self, now_us: int, key: int, data: bytes) -> bool:
        """A frame from the board. False if no node is awake to acknowledge it."""
        if self.cut:
            return False
        for ecu in self.ecus:
            if reply := ecu.answer(key, data):
                self.send(now_us + ecu.delay_us, *reply)
        has_traffic = self._free_us and now_us - self._free_us < _ASLEEP_AFTER_US
        return bool(has_traffic) or any(ecu.awake for ecu in self.ecus)

    def repeat(self, now_us: int, key: int, period_us: int, stream: int | None = None) -> None:
        stream = key if stream is None else stream
        if stream not in self._repeating:
            due_us = now_us + _STAGGER_US * len(self._repeating) % period_us
            self._repeating[stream] = [due_us, period_us, key]
            self._data[stream] = bytearray(8)
        elif stream in self._silenced.values():
            self._repeating[stream][0] = now_us

    def set_signal(self, key: int, name: str, bits: "list[list[int]] | None") -> None:
        """`key` is its stream's. With no bits, the whole message stops."""
        self._silenced[name] = None if bits else key
        put_bits(self._data[key], bits or [])

    def next_due_us(self, latest_us: int) -> int:
        for stream, (due_us, _, _) in self._repeating.items():
            if due_us < latest_us and stream not in self._silenced.values():
                latest_us = due_us
        return min(self._waiting[0][0], latest_us) if self._waiting else latest_us

    def next_frame(self, now_us: int) -> "tuple[int, bytes] | None":
        """The next that has ended by now."""
        while True:
            due_us, key = self._waiting[0][:2] if self._waiting else (now_us + 1, -1)
            stream = None
            for other, (other_due_us, _, its_key) in self._repeating.items():
                if (other_due_us, its_key) < (due_us, key) and other not in self._silenced.values():
                    due_us, key, stream = other_due_us, its_key, other
            if due_us > now_us:
                return None
            data = self._waiting[0][2] if stream is None else bytes(self._data[stream])
            bits = _PART_BITS[key >> 29] + 8 * len(data)
            end_us = max(due_us, self._free_us) + bits * 1000 // self.bitrate_kbps
            if end_us > now_us:
                return None
            if stream is None:
                self._waiting.pop(0)
            else:
                timing = self._repeating[stream]
                timing[0] = max(due_us + timing[1], end_us)
            if not self.cut:
                self._free_us = end_us
                return key, data
