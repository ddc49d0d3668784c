"""Keeps the readings that come over CAN up to date, and notices when they stop."""

from micropython import const

from radfan.hal.clock import Clock
from radfan.inputs.can.mcp2515 import Mcp2515, Message
from radfan.inputs.can.signal import Signal
from radfan.runtime.controller import Controller

_OVERDUE_MS = const(100)
_DRAIN_FOR_MS = const(10_000)


class CanBus:
    def __init__(self, spec: dict, controller: Controller) -> None:
        self._readings = controller.readings
        self._supervisor = controller.supervisor
        self._fault = controller.faults.add("U0100")
        self._timeout_ms: int = spec["timeout_ms"]
        self._charging_mv: list[int] = spec["charging_mv"]
        self._ignition: Signal | None = None
        self._signals: list[Signal] = []
        self._messages: list[tuple[Message, list[Signal]]] = []
        by_key = {}
        for key, signal_specs in spec["messages"]:
            by_key[key] = Message()
            self._messages.append((by_key[key], [self._add(one) for one in signal_specs]))
        self._chip = Mcp2515(spec, by_key)
        self._was_on = False
        self._drain_ms = self._dither = 0
        self._controller = controller
        controller.quick_jobs.append(self._poll)
        controller.finish_lap = self._finish_lap

    def _add(self, spec: dict) -> Signal:
        signal = Signal(spec, self._readings)
        if spec["reading"] == "ignition":
            self._ignition = signal
        else:
            self._signals.append(signal)
        return signal

    def _poll(self, elapsed_ms: int) -> None:
        if self._chip.alive:
            self._chip.receive()
        for message, signals in self._messages:
            if message.fresh:
                message.fresh = False
                for signal in signals:
                    if signal.decode(message.frame):
                        self._controller.scheduler.decide_next()

    def _finish_lap(self, clock: Clock, length_ms: int) -> None:
        """While a busy bus is crowding a signal out, the time between passes goes on reading it.

        The filters cannot be relied on for that: the data sheet has them off in listen-only mode.
        """
        if self._drain_ms > 0 and self._chip.alive:
            # Laps of uneven length keep a message from falling inside the pass every time.
            self._dither = (self._dither * 5 + 3) & 255
            length_ms -= self._dither >> 6
            receive, so_far_ms = self._chip.receive, clock.so_far_ms
            while so_far_ms() < length_ms:
                receive()
                receive()
        else:
            clock.finish_lap(length_ms)

    def _is_silent(self, signal: Signal, elapsed_ms: int) -> bool:
        if signal.heard:
            signal.heard = False
            signal.silent_ms = 0
            return False
        if signal.silent_ms < self._timeout_ms:
            signal.silent_ms += elapsed_ms
        if self._chip.overflowed and signal.silent_ms >= _OVERDUE_MS:
            self._drain_ms = _DRAIN_FOR_MS
        return signal.silent_ms >= self._timeout_ms

    def sample(self, elapsed_ms: int) -> None:
        self._chip.check()
        if self._drain_ms > 0:
            self._drain_ms -= elapsed_ms
        lost = doubtful = False
        on = self._supervisor.engine_on
        if self._ignition:
            lost = self._is_silent(self._ignition, elapsed_ms)
            if lost:
                self._ignition.publish(self._seems_on(), False)
            on = self._readings.ignition
            # A bus that is going to sleep is no fault, whichever signal is the first to stop.
            doubtful = not lost and self._ignition.silent_ms >= self._timeout_ms // 2
        for signal in self._signals:
            if on and not self._was_on:
                signal.silent_ms = 0  # The ECU needs time to wake.
            if self._is_silent(signal, elapsed_ms) and not doubtful:
                signal.publish(signal.if_lost if on else signal.if_asleep, on)
                lost = True
        self._was_on = on
        self._fault.active = lost and on

    def _seems_on(self) -> bool:
        """Silence means off, unless the board is deaf or the alternator says otherwise."""
        battery_mv = self._readings.battery_mv.value or 0
        return not self._chip.alive or battery_mv > self._charging_mv[self._readings.ignition]
