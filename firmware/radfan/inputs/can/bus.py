"""Hands each frame to its signals, and notices when they stop."""

from micropython import const

from radfan.core.car_state import CarState
from radfan.core.faults import Faults
from radfan.core.hooks import Hooks
from radfan.core.readings import ASLEEP, DEAF, LIVE, LOST, WAITING, Readings
from radfan.core.timing import NOT_HELD, held
from radfan.hal.clock import Clock
from radfan.inputs.can.mcp2515 import Mcp2515
from radfan.inputs.can.signal import Flag, Signal, SwitchSignal

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.inputs.can.obd import Obd

_OVERDUE_MS = const(100)
_LONGEST_SAMPLE_MS = const(150)
_PATIENCE_WITH_A_SCAN_TOOL = const(2)  # It asks for many things in turn.
_DRAIN_FOR_MS = const(10_000)
_LOOSE_KEY_MS = const(2000)  # The key may be off this briefly because its wire is loose.
_UNASKED_MS = const(900)  # With the key off, only a scan tool's steady asking keeps a reading.


class CanBus:
    def __init__(
        self, spec: dict, readings: Readings, car: CarState, faults: Faults, hooks: Hooks
    ) -> None:
        self._car = car
        self._fault = faults.add("U0100")
        self._chip = Mcp2515(spec)
        self.signals: dict[str, Signal] = {}  # By reading.
        self._others: list[Signal] = []  # All that time out, but for ignition.
        for one in spec["signals"]:
            signal = SwitchSignal(one, readings) if one["switch"] else Signal(one)
            self.signals[one["reading"]] = self._add(signal, one)
            if one["flag"]:
                signal.flag = Flag(one["flag"])
                self._add(signal.flag, one["flag"])
        self._ignition = self.signals.get("ignition")
        if self._ignition:
            self._others.remove(self._ignition)
        self.obd: Obd | None = None
        if spec["obd"]:
            from radfan.inputs.can import obd

            self.obd = obd.Obd(spec["obd"], self._chip, self._others)
        self._not_due_ms = _LOOSE_KEY_MS
        self._drain_ms = self._dither = 0
        hooks.polls.append(self._poll)
        hooks.samples.append(self._sample)
        hooks.spare_time.append(self._drain)

    def _add(self, signal: Signal, spec: dict) -> Signal:
        self._chip.listen_for(spec["first_bytes"], signal.decode)
        self._others.append(signal)
        return signal

    def _poll(self) -> bool:
        chip = self._chip
        if chip.alive:
            chip.receive()
        moved, chip.moved = chip.moved, False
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
        # At a steady pace, the same frame of each burst would be lost every time.
        pauses = self._dither >> 3 & 7
        while so_far_ms() < length_ms:
            receive()
            for _ in range(3, pauses):
                self._chip.pause()
            receive()
        return True

    def _timed_out(self, signal: Signal, elapsed_ms: int) -> bool:
        if signal.heard:
            signal.heard = False
            signal.silent_ms = 0
            return False
        overflowed = self._chip.overflowed
        if signal.silent_ms < signal.timeout_ms:
            # While frames are being lost, a slow message needs more tries than its time-out gives.
            patience = signal.patience if overflowed else 1
            obd = None if signal.pid is None else self.obd
            if obd and obd.giving_way_ms > 0:
                patience = _PATIENCE_WITH_A_SCAN_TOOL
            signal.silent_ms += elapsed_ms // patience
            # Nothing more will be asked, and an old answer would show an engine that still runs.
            if obd and obd.key_off_ms >= _LOOSE_KEY_MS and signal.silent_ms >= _UNASKED_MS:
                signal.silent_ms = signal.timeout_ms
        if overflowed and signal.silent_ms * signal.patience >= _OVERDUE_MS:
            self._drain_ms = _DRAIN_FOR_MS
        return signal.silent_ms >= signal.timeout_ms

    def _sample(self, elapsed_ms: int) -> None:
        self._chip.check()
        if self.obd:
            self.obd.sample(elapsed_ms)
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
                signal.fall_silent(LOST if due and not signal.optional else ASLEEP)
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
        return ignition.silent_ms >= ignition.timeout_ms // 2


def _wait_again(signal: Signal) -> None:
    signal.awaited = True
    signal.silent_ms = min(signal.silent_ms, 0)
    if signal.silence != LIVE:
        signal.fall_silent(WAITING)
