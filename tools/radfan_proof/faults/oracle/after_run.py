"""When after-run must run, and when it may."""

from typing import NamedTuple

from radfan_proof.faults.oracle.board import CONTROL_MS, SLACK_MS
from radfan_proof.faults.oracle.readings import Sensor
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.spans import (
    Maybe,
    exactly,
    held,
    latch,
    perhaps,
    span,
    stretches,
    union,
    within,
)

_LENGTH_SLACK_MS, _AFTER_RESET_SLACK_MS = 1000, 5000
_CHECK_MS = 500  # With no window, the one check comes this soon after key-off.
_REFILL_MS = 4000  # The write that clears the count of runs may wait for the relays.
_FLASH_TROUBLES = ("full flash", "corrupt flash", "cut in a write")


class Course(NamedTuple):
    hot: Maybe  # Enough to start it.
    watching: Maybe
    running: Maybe
    battery_ended: Maybe


class AfterRun:
    def __init__(self, state: State) -> None:
        self._state, board = state, state.board
        self._settings = state.settings.after_run
        # What happens during a bench override is forgotten when it ends, as in a reset.
        self._away = board.down | state.overridden
        self._key_on = (state.key.really_on | state.starter.cranking) & ~perhaps(state.overridden)
        # A timer belongs to the configuration that set it.
        self._forgets = board.power_cut | exactly(board.reconfigured)
        self._new_cycle = self._key_on | self._forgets | perhaps(board.minimal)
        self._active = ~self._key_on & exactly(board.after_run & ~board.minimal)

        coolant = self._verdicts(state.coolant, self._settings.coolant_above)
        fuel = self._verdicts(state.sensor("fuel_c"), self._settings.fuel_above)
        self._hot = (coolant[0] | fuel[0]) & ~(coolant[1] | fuel[1])
        self._watching = self._active & self._window()
        steady = Maybe(held(self._hot.surely, SLACK_MS), self._hot.possibly)
        self._due = (self._watching & steady) | (self._active & self._triggered())
        self._due &= ~perhaps(self._away)

    def _verdicts(self, sensor: Sensor, limit_dc: int) -> tuple[Maybe, Maybe]:
        """Hot, and against. With the key off, one that fails or sleeps keeps its last reading."""
        # A new cycle forgets the last one's readings, even those of a sensor that still sleeps.
        forgets = within(~self._key_on.possibly, SLACK_MS) if sensor.sleeps else -1
        unread = self._state.board.restarting | (~sensor.known).possibly & forgets
        left_out = ((sensor.failed | perhaps(unread)) & self._key_on) | self._forgets
        above, below = sensor.above(limit_dc / 10), sensor.below(limit_dc / 10)
        waited_for = perhaps(sensor.pending.possibly)
        if sensor.sleeps:  # Only until the bus has had its time to wake.
            waking_ms = self._state.settings.can.timeout + _CHECK_MS if sensor.on_can else 0
            waited_for &= exactly(within(self._away, waking_ms))
        return above.until(below | left_out), below.until(above | left_out) | waited_for

    def _window(self) -> Maybe:
        away, key_on, window_ms = (
            self._away,
            self._key_on.surely & ~self._away,
            self._settings.window,
        )
        surely = within(key_on | self._forgets.surely, max(window_ms - _LENGTH_SLACK_MS, 0))
        surely |= within(key_on, _CHECK_MS) & held(self._hot.surely, _CHECK_MS)
        began, was_away = self._new_cycle.possibly, latch(away, key_on)
        possibly = within(began, window_ms + _LENGTH_SLACK_MS)
        possibly |= within(began, window_ms + _AFTER_RESET_SLACK_MS + CONTROL_MS) & was_away
        # A board that was away when the window closed still makes its one check.
        possibly = latch(possibly, ~possibly & ~within(away, CONTROL_MS + _LENGTH_SLACK_MS))
        return Maybe(surely, possibly)

    def _triggered(self) -> Maybe:
        trigger = self._state.switch("after_run_trigger").on & ~perhaps(self._away)
        grace_ms = self._settings.trigger_grace
        lately = trigger.lingers(grace_ms, 2 * SLACK_MS) & ~perhaps(within(self._away, grace_ms))
        return trigger | lately

    def _allowed(self, seen: int) -> Maybe:
        """After a power-on, only so many runs start until ignition is next on."""
        key, recording = self._state.key, self._state.board.recording
        key_on = Maybe(key.reads_on.surely & ~self._away, key.on.possibly)
        key_seen, refilled = key_on.until(self._forgets), held(key_on.surely, _REFILL_MS)
        flash_trouble = union(recording.troubles[kind] for kind in _FLASH_TROUBLES)
        most_used = self._due.possibly & ~key_seen.surely
        surely = self._within_ration(self._new_cycle.possibly, most_used, refilled)
        least_used, may_refill = seen & ~key_seen.possibly, key_on.possibly | flash_trouble
        possibly = self._within_ration(self._new_cycle.surely, least_used, may_refill)
        possibly |= latch(flash_trouble, self._new_cycle.surely)  # The count may be lost.
        return key_seen | Maybe(surely & ~flash_trouble, possibly)

    def _within_ration(self, new_cycle: int, used: int, refilled: int) -> int:
        """The cycles that begin with a run to spare."""
        spare = runs = counted_to_ms = 0
        for start_ms, end_ms in stretches(~new_cycle, self._state.board.recording.end_ms):
            runs = 0 if span(counted_to_ms, start_ms) & refilled else runs
            spare |= span(start_ms, end_ms) if runs < self._settings.power_on_runs else 0
            runs += bool(span(start_ms, end_ms) & used)
            counted_to_ms = start_ms
        return spare

    def course(self, seen: int = 0) -> Course:
        """`seen` is when a fan ran that nothing else explains, which settles a start in doubt."""
        state, settings, new_cycle = self._state, self._settings, self._new_cycle
        started = (self._due & self._allowed(seen)).until(new_cycle)
        started |= exactly(latch(seen & ~self._away & started.possibly, new_cycle.possibly))
        was_away = exactly(latch(self._away & started.possibly, new_cycle.surely))
        over = started.lasted(settings.duration, _LENGTH_SLACK_MS) & ~was_away
        over |= started.lasted(settings.duration, _AFTER_RESET_SLACK_MS) & was_away

        low = state.key.battery.below(settings.battery_below / 1000) & ~self._key_on
        asked = Maybe(started.surely, self._due.until(new_cycle).possibly)
        flat = state.board.car_timer(low, settings.battery_delay) & asked & ~over
        battery_ended = flat.until(new_cycle) & self._active
        running = started & ~over & ~battery_ended & self._active
        return Course(self._hot, self._watching & ~asked, running, battery_ended)
