"""Hands each frame to its signals, and notices when they stop."""

from micropython import const

from radfan.core.car_state import CarState
from radfan.core.faults import Faults
from radfan.core.hooks import Hooks
from radfan.core.readings import ASLEEP, DEAF, LIVE, LOST, WAITING, Readings
from radfan.core.timing import NOT_HELD, held
from radfan.hal.clock import Clock
from radfan.inputs.can.mcp2515 import Mcp2515, Message
from radfan.inputs.can.signal import Signal, SwitchSignal

_OVERDUE_MS = const(100)
_LONGEST_SAMPLE_MS = const(150)
_DRAIN_FOR_MS = const(10_000)
_LOOSE_KEY_MS = const(2000)  # The key may be off this briefly because its wire is loose.


class CanBus:
    def __init__(
        self, spec: dict, readings: Readings, car: CarState, faults: Faults, hooks: Hooks
    ) -> None:
        self._car = car
        self._fault = faults.add("U0100")
        self._timeout_ms: int = spec["timeout_ms"]
        self.signals: dict[str, Signal] = {}  # By reading.
        self._messages: list[tuple[Message, list[Signal]]] = []
        by_key = {}
        for key, signal_specs in spec["messages"]:
            by_key[key] = Message()
            self._messages.append((by_key[key], [self._add(one, readings) for one in signal_specs]))
        self._ignition = self.signals.get("ignition")
        self._others = [one for one in self.signals.values() if one is not self._ignition]
        self._chip = Mcp2515(spec, by_key)
        self._not_due_ms = _LOOSE_KEY_MS
        self._drain_ms = self._dither = 0
        hooks.polls.append(self._poll)
        hooks.samples.append(self._sample)
        hooks.spare_time.append(self._drain)

    def _add(self, spec: dict, readings: Readings) -> Signal:
        signal = SwitchSignal(spec, readings) if spec["switch"] else Signal(spec)
        self.signals[spec["reading"]] = signal
        return signal

    def _poll(self) -> bool:
        moved = False
        if self._chip.alive:
            self._chip.receive()
        for message, signals in self._messages:
            if message.fresh:
                message.fresh = False
                for signal in signals:
                    moved = signal.decode(message.frame) or moved
        return moved

    def _drain(self, clock: Clock, length_ms: int) -> bool:
        """While a busy bus is crowding a signal out, the time between passes goes on reading it.

        The filters cannot be relied on for that: the data sheet has them off in listen-only mode.
        """
        if self._drain_ms <= 0 or not self._chip.alive:
            return False
        # Laps of uneven length keep a message from falling inside the pass every time.
        self._dither = (self._dither * 5 + 3) & 255
        length_ms -= self._dither >> 6
        receive, so_far_ms = self._chip.receive, clock.so_far_ms
        while so_far_ms() < length_ms:
            receive()
            receive()
        return True

    def _timed_out(self, signal: Signal, elapsed_ms: int) -> bool:
        if signal.heard:
            signal.heard = False
            signal.silent_ms = 0
            return False
        if signal.silent_ms < self._timeout_ms:
            # While frames are being lost, a slow message needs more tries than its time-out gives.
            signal.silent_ms += elapsed_ms // (signal.patience if self._chip.overflowed else 1)
        if self._chip.overflowed and signal.silent_ms * signal.patience >= _OVERDUE_MS:
            self._drain_ms = _DRAIN_FOR_MS
        return signal.silent_ms >= self._timeout_ms

    def _sample(self, elapsed_ms: int) -> None:
        self._chip.check()
        # Time that the board spent loading or writing is not time that it spent listening.
        elapsed_ms = min(elapsed_ms, _LONGEST_SAMPLE_MS)
        if self._drain_ms > 0:
            self._drain_ms -= elapsed_ms
        ignition = self._ignition
        in_doubt = ignition is not None and self._watch_ignition(ignition, elapsed_ms)
        lost = ignition is not None and ignition.silence >= LOST
        due = self._car.sensors_due
        waking = due and self._not_due_ms != NOT_HELD and not lost
        rested = self._not_due_ms >= _LOOSE_KEY_MS
        self._not_due_ms = held(self._not_due_ms, not due, elapsed_ms)
        for signal in self._others:
            if signal.heard:  # As nearly always, so it is worth saving the calls.
                signal.heard = False
                signal.silent_ms = 0
                continue
            # The ECU needs time to wake, but a loose key must not renew that for ever.
            if waking and (rested or not signal.awaited):
                _wait_again(signal)
            if self._timed_out(signal, elapsed_ms) and not in_doubt:
                signal.fall_silent(LOST if due else ASLEEP)
            lost = lost or signal.silence == LOST
        self._fault.active = lost and due and (self._fault.active or not in_doubt)

    def _watch_ignition(self, ignition: Signal, elapsed_ms: int) -> bool:
        """True while it is going silent, and the supervisor has yet to say what that means.

        A bus that is going to sleep is no fault, whichever signal is the first to stop.
        """
        alive, before = self._chip.alive, ignition.silence
        if alive and before == DEAF:
            _wait_again(ignition)
        if self._timed_out(ignition, elapsed_ms):
            ignition.fall_silent(LOST if alive else DEAF)
            return before < LOST
        return ignition.silent_ms >= self._timeout_ms // 2


def _wait_again(signal: Signal) -> None:
    signal.awaited = True
    signal.silent_ms = min(signal.silent_ms, 0)
    if signal.silence != LIVE:
        signal.fall_silent(WAITING)
