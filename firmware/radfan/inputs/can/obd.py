"""Asks the car for OBD-II readings. Nothing else in the firmware sends on a bus."""

from micropython import const

from radfan.core.readings import LIVE
from radfan.hal.pins import input_pin
from radfan.inputs.can.mcp2515 import Mcp2515, prepare
from radfan.inputs.can.message import Message
from radfan.inputs.can.replies import Replies
from radfan.inputs.can.signal import Signal, SwitchSignal

_KEY_ON_FOR_MS = const(550)  # A bus that wakes with the key has then shown its rate.
_LISTEN_MS = const(250)
_LISTEN_AT_A_NEW_RATE_MS = const(1200)
_GAP_MS = const(150)  # That is every other sample. A reply takes 50 ms at most.
_OUT_OF_STEP_MS = const(100)
_SLOW_GAP_MS = const(750)  # Each form and both PIDs then come round in 6 s.
_SLOWS_AFTER_MS = const(6000)  # Without an answer, as is the next.
_GIVES_UP_AFTER_MS = const(120_000)  # Only on a switched feed, which may in truth be always live.
_COOLANT = const(0x05)
_COOLANTS = const(0x67)  # Some cars give only this PID.
_LONGEST_BACK_OFF_MS = const(8000)
_EARNED_BACK_MS = const(500)  # By each request that the bus takes.
_GIVES_WAY_MS = const(3000)
_PENDING_MS = const(5000)
_MOST_MISSES = const(5)  # Of a reading that the car has never given.
_NOBODY = const(0xFFFF)
_ENGINE = const(0x7E8)
_LONG = const(0x800)  # Added to the address of a responder that uses 29 bits.
_FAILED = const(0x18)  # In TXB0CTRL: an error, or it is still waiting for the bus.
_OUTBID = const(0x20)

# The forms of a request: to every ECU at 0x7DF and 0x18DB33F1, and to the engine at 0x7E0 and
# 0x18DA10F1. Asked alone, the engine cannot be crowded out of the chip's two buffers.
_FORMS = (b"\xfb\xe0\0\0", b"\xc6\xcb\x33\xf1", b"\xfc\0\0\0", b"\xc6\xca\x10\xf1")
_DIRECT = const(2)
_LOAD = b"\x40"
_SERVICE_01 = b"\x08\x02\x01\0\x55\x55\x55\x55\x55"
_FIRST_BYTES = [0xFB, 0xFC, 0xFD, 0xC6]
_DIAGNOSIS = const(0)  # In place of a responder: it is part of someone else's exchange.


def _responder(frame: bytearray) -> int | None:
    """None if the frame has nothing to do with diagnosis."""
    first, second = frame[1], frame[2]
    if first == 0xC6:
        if second & 0xEA != 0xCA:
            return None
        return _LONG | frame[4] if frame[3] == 0xF1 and not second & 1 else _DIAGNOSIS
    identifier = first << 3 | second >> 5
    if second & 0x18 or identifier < 0x7DF:
        return None
    return identifier if identifier >= _ENGINE else _DIAGNOSIS


def _is_the_engine(responder: int) -> bool:
    return responder == _ENGINE or _LONG <= responder <= _LONG | 0x10


def _may_be_the_engine(responder: int) -> bool:
    """A C8 Corvette's is at 0x11, where another car may have something else."""
    return responder == _LONG | 0x11 or _is_the_engine(responder)


class Obd:
    """The chip only listens, except while the car is in use and the last request did no harm."""

    def __init__(
        self, spec: dict, chip: Mcp2515, messages: list[Message], by_reading: dict[str, Signal]
    ) -> None:
        self._chip = chip
        # The pin itself, so that no bench override or guess can stand for the key.
        key = spec["ignition"]
        self._read_key = input_pin(key).value if key else None
        self._key_off_level: int = key["active_low"] if key else 0
        engine = by_reading.get("engine_running")
        self._engine = engine if isinstance(engine, SwitchSignal) and engine.pid else None
        self._replies = Replies(self._take)
        self._messages = [message for message in messages if message.pid is not None]
        self._pids: list[int] = spec["pids"]  # The first is asked for until it is answered.
        self._misses = [0] * len(self._pids)  # Or -1, once it has been answered.
        rates, listen, talk = prepare(spec["rates"]), prepare(spec["listen"]), prepare(spec["talk"])
        self._listening = [[rate] + listen for rate in rates]
        self._talking = [[rate] + talk for rate in rates]
        self._requests = [bytearray(_LOAD + form + _SERVICE_01) for form in _FORMS]
        self._rate = self._form = self.giving_way_ms = 0
        self._known_rate = 0  # The last at which a frame came, or else the configured one.
        self._was_in_use = False
        self._forget()
        self._listen(_KEY_ON_FOR_MS)
        chip.listen_for(_FIRST_BYTES, self._hear)

    def _forget(self) -> None:
        """Each key cycle starts afresh."""
        self._responder, self._first_pid = _NOBODY, self._pids[0]
        self._turn = self._unanswered_ms = self._back_off_ms = 0
        self._wait_ms = _KEY_ON_FOR_MS
        self._sent = self._moves_on = self._form_failed = False
        for turn in range(len(self._misses)):
            self._misses[turn] = 0

    def state(self) -> str:
        """For the console."""
        if not self._in_use():
            return "key off"
        if self.giving_way_ms > 0:
            return "giving way"
        if self._has_given_up():
            return "given up"
        return "asking" if self._talks else "listening"

    def _in_use(self) -> bool:
        """The key is on, or else the answers say that the engine runs: its wire may have broken."""
        if not self._read_key or self._read_key() != self._key_off_level:
            return True
        engine = self._engine
        return bool(engine and engine.silence == LIVE and engine.on)

    def _has_given_up(self) -> bool:
        return not self._read_key and self._unanswered_ms >= _GIVES_UP_AFTER_MS

    def _listen(self, for_ms: int) -> None:
        self._talks = self._sent = False
        self._listen_ms = for_ms
        self._chip.set_up(self._listening[self._rate])

    def sample(self, elapsed_ms: int) -> None:
        chip = self._chip
        saw_frame, saw_error = chip.saw_frame, chip.saw_error
        chip.saw_frame = chip.saw_error = False
        in_use = self._in_use()
        if self._wait_ms > 0:
            self._wait_ms -= elapsed_ms
        if self.giving_way_ms > 0:
            self.giving_way_ms -= elapsed_ms
        elif self._unanswered_ms < _GIVES_UP_AFTER_MS:
            self._unanswered_ms += elapsed_ms
        if not (in_use or self._was_in_use):  # One sample may be a spike on the key's wire.
            self._forget()
        self._was_in_use = in_use
        wanted = in_use and not self._has_given_up()
        if self._talks and not wanted:
            self._listen(_LISTEN_MS)
        if not chip.alive:
            return
        free = wanted and self._wait_ms <= 0 and self.giving_way_ms <= 0
        if self._talks:
            if not self._backs_off(saw_error) and free:
                self._ask()
        elif self._knows_the_rate(saw_frame, saw_error, elapsed_ms) and free:
            self._talks = True
            chip.set_up(self._talking[self._rate])

    def _knows_the_rate(self, saw_frame: bool, saw_error: bool, elapsed_ms: int) -> bool:
        """At a wrong rate, every frame is an error. A silent bus proves nothing either way."""
        if saw_error:
            if not saw_frame:
                self._rate = (self._rate + 1) % len(self._listening)
                self._listen(_LISTEN_AT_A_NEW_RATE_MS)
            return False
        if saw_frame:
            self._known_rate = self._rate
            if self._listen_ms > _LISTEN_MS:
                self._listen_ms = _LISTEN_MS
        if self._listen_ms > 0:
            self._listen_ms -= elapsed_ms
            return False
        if self._known_rate != self._rate:
            self._rate = self._known_rate  # It left that for one damaged frame.
            self._listen(_LISTEN_AT_A_NEW_RATE_MS)
            return False
        return True

    def _backs_off(self, saw_error: bool) -> bool:
        outcome = self._chip.outcome() if self._sent else 0
        if saw_error or outcome & _FAILED:
            self._back_off_ms = min(2 * self._back_off_ms or 250, _LONGEST_BACK_OFF_MS)
            self._wait_ms = self._back_off_ms
            self._listen(_LISTEN_MS)
            return True
        if self._sent and not outcome & _OUTBID:  # If it was outbid, it is simply asked again.
            self._back_off_ms = max(self._back_off_ms - _EARNED_BACK_MS, 0)
            if self._turn:
                self._moves_on = True
                self._misses[self._turn] += self._misses[self._turn] >= 0
            else:
                self._form_failed = not (self._moves_on and _is_the_engine(self._responder))
            if self._chip.overflowed:  # A scan tool that keeps in step with it is never heard.
                self._wait_ms += _OUT_OF_STEP_MS
        self._sent = False
        return False

    def _ask(self) -> None:
        while self._moves_on:
            self._turn = (self._turn + 1) % len(self._pids)
            self._moves_on = self._misses[self._turn] >= _MOST_MISSES
        if self._form_failed and not self._turn:
            self._form_failed = False
            self._form = (
                (self._form + 1) % 4 if self._responder == _NOBODY else self._form ^ _DIRECT
            )
            first_form = not self._form & (3 if self._responder == _NOBODY else _DIRECT)
            if first_form and self._pids[0] == _COOLANT and not _is_the_engine(self._responder):
                self._first_pid ^= _COOLANT ^ _COOLANTS
        request = self._requests[self._form]
        request[8] = self._pids[self._turn] if self._turn else self._first_pid
        self._chip.send(request)
        self._sent = True
        # A bus that has only now begun to take requests may be a car that has just woken.
        is_new = self._unanswered_ms < _SLOWS_AFTER_MS or self._back_off_ms
        self._wait_ms = _GAP_MS if is_new else _SLOW_GAP_MS

    def _hear(self, frame: bytearray) -> bool:
        responder = _responder(frame)
        if responder is None:
            return False
        refused = frame[7] == 0x7F and frame[8] == 1
        if responder == _DIAGNOSIS or frame[6] > 7 or not (frame[7] == 0x41 or refused):
            self.giving_way_ms = _GIVES_WAY_MS
        elif refused and frame[9] == 0x78 and self._believes(responder):
            self._wait_ms = _PENDING_MS  # The answer is still to come, so the request is open.
        return responder != _DIAGNOSIS and self._replies.hear(frame, responder)

    def _believes(self, responder: int) -> bool:
        chosen = self._responder
        return responder == chosen or (chosen == _NOBODY and _may_be_the_engine(responder))

    def _take(self, frame: bytearray, responder: int) -> bool:
        # In a scan tool's exchange the engine's reply may be crowded out, and cannot be asked for.
        if self.giving_way_ms > 0 and not _may_be_the_engine(responder):
            return False
        pid = given = frame[8]
        if pid == _COOLANTS and pid not in self._pids and frame[5] > 4 and frame[9] & 1:
            pid = frame[8] = _COOLANT  # Its first sensor's.
            frame[9] = frame[10]
        # A gearbox may give the coolant too. The engine has the lowest address.
        if pid == self._pids[0] and responder < self._responder:
            self._responder, self._form = responder, self._form & _DIRECT | (responder >= _LONG)
            self._first_pid = given
        if pid not in self._pids or not self._believes(responder):
            return False
        turn = self._pids.index(pid)
        self._misses[turn] = -1
        if turn == self._turn and self._wait_ms > _GAP_MS:
            self._wait_ms = _GAP_MS
        if not turn:
            self._unanswered_ms = self._back_off_ms = 0
            self._moves_on = self._moves_on or not self._turn
        moved = False
        for message in self._messages:
            moved = (message.pid == pid and message.hear(frame)) or moved
        return moved
