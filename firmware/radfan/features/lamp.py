"""A warning lamp or buzzer that blinks the most urgent active fault."""

from micropython import const

from radfan.core.job import Job
from radfan.features.kit import Kit

_SELF_TEST_MS = const(1000)
_BLINK_MS = const(600)
_PAUSE_MS = const(2400)
_ALARM_BLINK_MS = const(200)
_CONFIRM_BLINK_MS = const(400)
_CHIRP_EVERY_MS = const(4000)
_ALARM = const(1)  # It never pauses.
_NO_FAULT = const(99)


def _blinks_for(code: str, codes: list[str]) -> int:
    """`codes` has those with one blink, those with two, and so on."""
    return 1 + [code in some for some in codes].index(True)


class Lamp(Job):
    """It must be built after every part that has a fault."""

    def __init__(self, spec: dict, kit: Kit) -> None:
        self._output = kit.outputs[spec["output"]]
        self._kit = kit
        self._car = kit.car
        self._faults = kit.faults
        self._counts = bytes([_blinks_for(fault.code, spec["codes"]) for fault in kit.faults.all])
        self._blinks = 0  # In the pattern now showing; 0 during the self-test.
        self._most_urgent = _NO_FAULT  # The blinks for that, of the faults that are active.
        self._shown_ms = self._changes_seen = self._confirm_ms = self._waded_ms = 0
        self._is_a_buzzer = not self._output.relays  # The board's own, which takes a tone.

    def drop(self) -> None:
        self._output.release()

    def sample(self, elapsed_ms: int) -> None:
        car = self._car
        if self._faults.changes != self._changes_seen:
            self._find_most_urgent()
        on = False
        if car.in_use or car.cooling_without_key:
            if self._blinks == 0 and not car.in_use:
                self._blinks = _NO_FAULT  # The self-test is for a driver, not for a charger.
            on = self._show(self._most_urgent, elapsed_ms)
        else:
            # Dark and silent while parked, and ready to show that it works at key-on.
            self._blinks = self._shown_ms = 0
        if car.wading and car.fans_powered and (self._blinks == _NO_FAULT or not car.in_use):
            self._waded_ms = (self._waded_ms + elapsed_ms) % _CHIRP_EVERY_MS
            on = not self._is_a_buzzer or self._waded_ms <= _ALARM_BLINK_MS
        if blinks := self._kit.confirm_blinks:
            self._kit.confirm_blinks = 0
            self._confirm_ms = blinks * _CONFIRM_BLINK_MS + _CONFIRM_BLINK_MS // 2
        if self._confirm_ms > 0:  # It begins and ends dark, to stand out from a fault's blinks.
            on = (self._confirm_ms - 1) % _CONFIRM_BLINK_MS >= _CONFIRM_BLINK_MS // 2
            self._confirm_ms -= elapsed_ms
        self._output.drive(on, elapsed_ms)

    def _find_most_urgent(self) -> None:
        self._changes_seen = self._faults.changes
        self._most_urgent = _NO_FAULT
        for fault in self._faults.reviewed:  # pragma: no branch - a None always ends it.
            if fault is None:
                return
            self._most_urgent = min(self._most_urgent, self._counts[fault.place])

    def _show(self, blinks: int, elapsed_ms: int) -> bool:
        shown_ms = self._shown_ms + elapsed_ms
        if self._blinks == 0:
            length_ms = _SELF_TEST_MS + _PAUSE_MS
        elif self._blinks == _ALARM:
            length_ms = 2 * _ALARM_BLINK_MS
        elif self._blinks == _NO_FAULT:
            length_ms = 0
        else:
            length_ms = self._blinks * _BLINK_MS + _PAUSE_MS
        # A count is finished before the next begins, so that it cannot be misread.
        if shown_ms >= length_ms or blinks == _ALARM != self._blinks:
            self._blinks = blinks
            shown_ms = 0
        self._shown_ms = shown_ms
        if self._blinks == 0:
            return shown_ms <= _SELF_TEST_MS
        if self._blinks == _ALARM:
            return shown_ms < _ALARM_BLINK_MS
        counting = self._blinks != _NO_FAULT and shown_ms < self._blinks * _BLINK_MS
        return counting and shown_ms % _BLINK_MS < _BLINK_MS // 2
