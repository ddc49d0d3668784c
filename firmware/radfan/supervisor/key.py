"""Whether the key is on, also while the ignition signal is silent."""

from micropython import const

from radfan.core.readings import DEAF, LIVE, WAITING, Readings
from radfan.core.timing import FOREVER_MS, NOT_HELD, held
from radfan.storage import backup
from radfan.storage.backup import Backup

# What is known of ignition. Two bits of backup memory hold this.
_OFF = const(0)
_ON = const(1)
_LAST_ON = const(2)  # It read on, and then went silent.
_DEAF = const(3)  # The receiver died while it read on.

_ENDS_EARLY_MS = const(2000)  # A reading lags the battery, and a guess must end inside its time.


class Key:
    """A silent bus is a sleeping one, unless something shows that the engine runs.

    A charger raises the voltage as an alternator does. So voltage counts only if it rises inside
    a window, which opens when an engine could have been running or starting. After ignition has
    read off, the voltage must first fall, as it does when an engine stops or starts.
    """

    def __init__(self, spec: dict, readings: Readings) -> None:
        self._readings = readings
        self._charging_above_mv: int = spec["charging_above_mv"]
        self._dip_below_mv: int = spec["dip_below_mv"]
        self._proof_ms: int = spec["proof_ms"]
        self._window_ms: int = spec["window_ms"]
        self._lasts_ms: int = spec["lasts_ms"] - _ENDS_EARLY_MS
        self.on = self.last_on = False  # The second: it read on when it was last heard.

    def recall(self, state: int, memory: Backup, downtime_ms: int, power_on: bool) -> None:
        window_ms = memory.get(backup.WINDOW) * backup.WINDOW_STEP_MS - downtime_ms
        self._window_left_ms = self._window_ms if power_on else window_ms
        self._guess_left_ms = memory.get(backup.GUESS) * backup.GUESS_STEP_MS - downtime_ms
        # After a long pause, the drive that was under way may well be over.
        self.state = _LAST_ON if state == _ON and window_ms <= 0 else state
        # It is on, and that is no guess from the engine or the battery.
        self.certain = self.state == _ON or self.state == _DEAF
        self._must_fall = state == _OFF and not power_on
        # A reset in the middle of a drive brings no new wait.
        self._charging_ms = FOREVER_MS if self.certain else NOT_HELD
        self._running_ms = FOREVER_MS

    def remember(self, memory: Backup) -> None:
        memory.put(backup.WINDOW, max(self._window_left_ms, 0) // backup.WINDOW_STEP_MS)
        memory.put(backup.GUESS, max(self._guess_left_ms, 0) // backup.GUESS_STEP_MS)

    def update(self, elapsed_ms: int) -> None:
        readings = self._readings
        signal = readings.signals["ignition"]
        if signal != LIVE:
            self._go_by_evidence(signal, elapsed_ms)
            return
        on = self.on = self.certain = self.last_on = readings.ignition
        self._must_fall = not on
        self.state = _ON if on else _OFF
        self._guess_left_ms = 0
        self._charging_ms = self._running_ms = NOT_HELD
        if on:
            self._window_left_ms = self._window_ms
        else:
            self._run_window(elapsed_ms)

    def _run_window(self, elapsed_ms: int) -> None:
        battery_mv = self._readings.battery_mv.value
        dip = battery_mv is not None and battery_mv < self._dip_below_mv
        if battery_mv is not None and battery_mv <= self._charging_above_mv:
            self._must_fall = False
        if dip or self.state == _DEAF:
            self._window_left_ms = self._window_ms
        elif self._window_left_ms > 0:
            self._window_left_ms -= elapsed_ms

    def _go_by_evidence(self, signal: int, elapsed_ms: int) -> None:
        if signal != WAITING and (self.state == _ON or self.state == _DEAF):
            self.state = _DEAF if signal == DEAF else _LAST_ON
        self._run_window(elapsed_ms)

        readings = self._readings
        battery = readings.battery_mv
        charging = battery.value is not None and battery.value > self._charging_above_mv
        if self._guess_left_ms > 0:
            # The fans pull the voltage down, so it has to show only now and then.
            self._guess_left_ms = self._lasts_ms if charging else self._guess_left_ms - elapsed_ms
            self._window_left_ms = self._window_ms
            self._charging_ms = NOT_HELD
        elif not battery.pending:
            may_begin = self._window_left_ms > 0 and not self._must_fall
            in_time = may_begin or self._charging_ms != NOT_HELD
            self._charging_ms = held(self._charging_ms, charging and in_time, elapsed_ms)
            if self._charging_ms >= self._proof_ms:
                self._guess_left_ms = self._lasts_ms
        self._running_ms = held(self._running_ms, readings.engine_running is True, elapsed_ms)

        self.certain = self.state == _ON or self.state == _DEAF
        self.last_on = self.state != _OFF
        self.on = self.certain or self._guess_left_ms > 0 or self._running_ms >= self._proof_ms
