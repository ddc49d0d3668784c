"""One button: a press tests the fans, a hold sets where they start, and a long hold undoes that."""

from micropython import const

from radfan.core import demand, reasons
from radfan.core.demand import Demand
from radfan.core.job import Job
from radfan.core.readings import LIVE
from radfan.core.timing import NOT_HELD, held
from radfan.features.kit import Kit
from radfan.hal import flash
from radfan.storage import record

_KIND = const("radfan-shift 1")
_TEST_MS = const(60_000)
_SETS_MS = const(3000)
_UNDOES_MS = const(10_000)
_STUCK_MS = const(30_000)
_WARM_DC = const(400)  # On a colder engine, a hold is only a test that was pressed too long.


class Button(Job):
    """It acts when it is let go, so one that sticks does nothing."""

    has_constant_chores = True  # A shift is stored before it can start a relay sequence.

    def __init__(self, spec: dict, kit: Kit) -> None:
        self._kit = kit
        # A shift belongs to the coolant settings that it was made with.
        self._points_dc: list[int] = spec["points_dc"]
        self._first_on_dc: int = spec["first_on_dc"]
        self._least_dc, self._most_dc = spec["limits_dc"]
        self._held_ms = _STUCK_MS  # A hold whose start was not seen is of unknown length.
        self.test_left_ms = self._shift_dc = self._blinks = 0
        self._stored_dc: int | None = 0
        if stored := record.unpack(_KIND, flash.read(record.SHIFT_FILE)):
            ours = stored["points_dc"] == self._points_dc
            self._stored_dc = stored["shift_dc"] if ours else None
        self._move_to(self._stored_dc or 0)
        self._tests = [(Demand(demand.DASHBOARD), fan) for fan in kit.fans]
        for test, fan in self._tests:
            test.reason = reasons.BUTTON
            fan.demands.append(test)

    def drop(self) -> None:
        for test, fan in self._tests:
            test.level = 0
            fan.strategy.shift_coolant(0)

    def _test_for(self, left_ms: int) -> None:
        self.test_left_ms = left_ms
        for test, fan in self._tests:
            test.level = fan.strategy.full_level if left_ms > 0 else 0

    def _move_to(self, shift_dc: int) -> None:
        self._shift_dc = min(max(shift_dc, self._least_dc), self._most_dc)
        for fan in self._kit.fans:
            fan.strategy.shift_coolant(self._shift_dc)

    def after_decision(self, elapsed_ms: int) -> None:
        readings, key_on = self._kit.readings, self._kit.car.key_on
        if self.test_left_ms > 0:
            self._test_for(self.test_left_ms - elapsed_ms if key_on else 0)
        held_ms = self._held_ms
        self._held_ms = min(held(held_ms, readings.button, elapsed_ms), _STUCK_MS)
        if readings.signals["button"] != LIVE:
            self._held_ms = _STUCK_MS
        elif key_on and NOT_HELD < held_ms < _STUCK_MS and not readings.button:
            self._act(held_ms + elapsed_ms, readings.coolant_dc.value)

    def _act(self, held_ms: int, coolant_dc: int | None) -> None:
        if held_ms < _SETS_MS:
            self._test_for(_TEST_MS)
            self._blinks = 1
        elif held_ms >= _UNDOES_MS:
            self._move_to(0)
            self._blinks = 3
        elif coolant_dc is not None and coolant_dc >= _WARM_DC:
            self._move_to(coolant_dc - 1 - self._first_on_dc)  # Fans start above their point.
            self._blinks = 2

    def chore(self, may_write: bool) -> None:
        if may_write and self._shift_dc != self._stored_dc:
            content = {"points_dc": self._points_dc, "shift_dc": self._shift_dc}
            if not self._shift_dc:
                flash.remove(record.SHIFT_FILE)  # Even a full flash can do that.
            elif not flash.write(record.SHIFT_FILE, record.pack(_KIND, content)):
                self._move_to(self._stored_dc or 0)  # It would be lost without a word.
                self._blinks = 0
            self._stored_dc = self._shift_dc
        if self._blinks:
            self._kit.confirm_blinks, self._blinks = self._blinks, 0
