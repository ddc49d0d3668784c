"""What a board can know from each wire or CAN signal, and by when."""

from collections.abc import Callable
from typing import Any

from radfan_proof.faults.oracle.board import SLACK_MS, Board
from radfan_proof.faults.oracle.obd import Asking
from radfan_proof.faults.recording import SILENT
from radfan_proof.faults.spans import (
    ALWAYS,
    NEVER,
    Maybe,
    exactly,
    held,
    in_all,
    latch,
    later,
    perhaps,
    rises,
    union,
    within,
)

_SWITCH_MS = 60
_FRAME_MS = 140  # A period of the bus, and the wait for the board to read it.
_ROUND_MS = 1100  # For the board to ask for each OBD-II reading in turn.
_UNASKED_MS = 2000  # From key-off until what was asked for is forgotten.
_BREAK_MS = 500  # For a break to get through a filter against wild readings.
# By the end of an input's name: how far out a reading may be, and how late.
_TOLERANCES = {"c": 0.5, "v": 0.06, "kpa": 10, "kmh": 4, "a": 0.3, "rpm": 70}
_LAGS_MS = {"kmh": 1200, "rpm": 1200}
_LAG_MS = 1000
_MODULE_LAG_MS = 400
_NOISY = 4  # Times the tolerance.
_PLAUSIBLE = {"c": (-45, 185), "v": (4, 32.7), "kpa": (-101, 5000)}
_LONGEST_TIMEOUT_MS = 6000
_DEAD_C, _WARM_C = 0, 60
_ON_IF_LOST = ("ac", "blower", "coolant_switch", "ac_trinary", "bonnet_open")


class Source:
    """One input. Where it is not wired, nothing is ever known of it."""

    def __init__(self, board: Board, name: str) -> None:
        recording = board.recording
        installation = recording.installation
        self.board, self.name, self.settings = board, name, installation.settings
        self.exists, self.on_can = name in installation.inputs, name in installation.can_inputs
        self.track = recording.wires[name]
        entry = installation.can_inputs.get(name)
        self.asked_for = name in installation.obd_inputs
        self.optional = bool(entry and entry.optional)
        self.timeout_ms = (entry and entry.timeout) or self.settings.can.timeout
        self.extra_lag_ms = _ROUND_MS if self.asked_for else _FRAME_MS * self.on_can
        self.quiet = self._upset = 0
        self.hushed = NEVER  # No frames come, as far as the board can know.
        self.silent = NEVER  # ...and none has for longer than the time-out.
        if self.on_can:
            troubles = recording.troubles
            self._upset = within(troubles["flooded bus"] | troubles["mcp2515 reset"], 400)
            self.quiet = self.track.where(lambda value: value == SILENT) | board.minimal
            if self.asked_for:
                asking = Asking(board)
                self.quiet |= ~asking.key_on & ~asking.scan_tool
                self._upset |= asking.may_pause & ~self.quiet
            self.hushed = self.noticed(self.quiet, 0) | perhaps(self._upset)
            unheard = board.power_cut.until(~self.hushed)
            self.silent = self._timed_out(self.hushed) | exactly(board.minimal)
            if self.asked_for:
                parked = board.timer(board.noticed(~asking.key_on, _SWITCH_MS), _UNASKED_MS)
                self.silent |= parked & self.hushed & ~perhaps(within(asking.scan_tool, 3000))
            self.silent = (self.silent | perhaps(unheard.possibly)).until(~self.hushed)

    def _timed_out(self, hushed: Maybe) -> Maybe:
        """An answer may be a round old when the silence begins. A scan tool doubles the wait."""
        if not self.asked_for:
            return self.board.timer(hushed, self.timeout_ms)
        longest_ms = self.timeout_ms * (2 if self.board.recording.troubles["scan tool"] else 1)
        earliest = self.board.timer(hushed, self.timeout_ms - _ROUND_MS)
        return Maybe(self.board.timer(hushed, longest_ms).surely, earliest.possibly)

    def noticed(self, mask: int, lag_ms: int) -> Maybe:
        seen = self.board.noticed(mask, lag_ms + self.extra_lag_ms)
        if not self._upset:
            return seen
        late = latch(seen.possibly, ~seen.possibly & ~self._upset)
        return Maybe(seen.surely & ~self._upset, late)

    def lost(self, in_use: Maybe) -> Maybe:
        """Silent while the car is in use. An ECU gets the time-out in which to wake."""
        if not self.on_can or self.optional:
            return NEVER
        waited = self._timed_out(self.hushed & in_use)
        return Maybe(waited.surely, (self.silent & in_use).possibly)


class Switch(Source):
    def __init__(self, board: Board, name: str) -> None:
        super().__init__(board, name)
        self.closed = self.track.where(lambda value: value and value != SILENT) & ~self.quiet
        opened = ~self.closed & ~self.quiet
        forgotten = board.power_cut if self.on_can else NEVER
        self.last_on = self.noticed(self.closed, _SWITCH_MS).until(
            self.noticed(opened, _SWITCH_MS) | forgotten
        )
        # What was last heard during a bench override is forgotten with it.
        benched = latch(board.benched, ~self.quiet & ~board.benched) & self.quiet
        self.last_on = self.last_on.open_during(benched if name == "ignition" else 0)
        # After a reset, a signal that has stopped is not heard again.
        unheard = latch(board.restarting, ~self.quiet) if self.on_can and name != "ignition" else 0
        self.on = self.last_on & ~self.silent & ~perhaps(unheard)
        self.off = ~self.last_on & ~self.silent & ~perhaps(unheard) if self.exists else NEVER

    def assumed(self, in_use: Maybe) -> Maybe:
        """On, or lost and taken to be on."""
        if self.name not in _ON_IF_LOST or not self.on_can:
            return self.on
        lost = self.silent if self.name == "bonnet_open" else self.lost(in_use)
        # It does not matter when one gives way to the other.
        either = (
            self.last_on
            & in_use
            & exactly(held(in_use.surely & ~self.board.down, _LONGEST_TIMEOUT_MS))
        )
        unheard = perhaps(latch(self.board.restarting, ~self.quiet) & in_use.possibly)
        return self.on | lost | either | (unheard if self.name == "bonnet_open" else NEVER)


class Sensor(Source):
    def __init__(
        self, board: Board, name: str, in_use: Maybe, bus_in_use: Maybe, powered: Maybe = ALWAYS
    ) -> None:
        """One that sleeps with the key can fail only `in_use`. A shared one needs `powered`."""
        super().__init__(board, name)
        installation, troubles = board.recording.installation, board.recording.troubles
        self._kind = name.rpartition("_")[2]
        self.tolerance = _TOLERANCES[self._kind] * (_NOISY if troubles[f"noise {name}"] else 1)
        self.tolerance *= 2 if self._kind == "v" and self.settings.battery.system == 24_000 else 1
        self._lag_ms = _MODULE_LAG_MS if "temp" in name else _LAGS_MS.get(self._kind, _LAG_MS)
        self._channel: Any = installation.channels.get(name)
        self.saturates = getattr(self._channel, "warm_mv", None) is not None
        self.shared = shared = bool(getattr(installation.inputs.get(name), "ecu_supply", None))
        self.sleeps = shared or self.on_can
        self._awake = powered if shared else ALWAYS
        self._erratic = within(troubles[f"adc error {name}"], _BREAK_MS)
        self.values = {v: m for v, m in self.track.masks.items() if not isinstance(v, str)}
        self.unplugged = self.track.where(lambda value: value == "open")
        short, self._open = self._breaks(in_use)
        self.values = {v: mask & ~short & ~self.quiet for v, mask in self.values.items()}
        self._short = self.noticed(short, _BREAK_MS) | perhaps(self._erratic)
        bad = (self._short | self._open) & self._awake
        may_fail = in_use if self.sleeps else ALWAYS
        times = self.settings.sensors
        broken = board.timer(bad & may_fail, times.fail_after)
        mended = board.timer(~bad & ~self.hushed, times.trust_after)
        mended |= perhaps((~bad).lasted(times.trust_after, SLACK_MS).possibly)
        self.broken = broken.until(mended | ~may_fail | board.reset | self.silent)
        # With the key off, one that reads well again may still serve out its time.
        asleep = ~may_fail & (bad | self.silent | ~self._awake)
        self.broken |= perhaps(broken.until(mended | asleep | board.reset).possibly)
        # Minimal mode goes by the present samples alone.
        self.broken &= ~perhaps(board.minimal & ~bad.surely)
        self.broken |= perhaps(board.minimal & bad.possibly)
        missing = self.lost(bus_in_use)
        missing |= perhaps(within(missing.possibly, _BREAK_MS) & may_fail.possibly)
        self.failed = self.broken | missing
        gone = self.broken | self.silent | ~self._awake | board.reset
        if self.sleeps:  # Then a bad reading is no fault, but it is no reading either.
            gone |= perhaps((bad & ~in_use).possibly) | board.timer(bad, times.fail_after)
        self.known = self._reads(lambda value: True, 0, _BREAK_MS + 100).until(gone)
        self.known &= ~perhaps(board.down | within(gone.possibly, _BREAK_MS + 100))
        self.pending = ~self.known & ~self.failed if self.exists else NEVER
        self._above: dict[tuple[float, float], Maybe] = {}

    def wire_shows(self, test: Callable[[float], bool]) -> int:
        return union(mask for value, mask in self.values.items() if test(value))

    def _breaks(self, in_use: Maybe) -> tuple[int, Maybe]:
        """When it is shorted, and when it must or may count as open."""
        short = self.track.where(lambda value: value == "short")
        short |= self.board.recording.troubles[f"adc dead {self.name}"]
        opened = self.unplugged & ~short
        if self.on_can and self._kind in _PLAUSIBLE:
            low, high = _PLAUSIBLE[self._kind]
            under, over = self.wire_shows(lambda v: v < low), self.wire_shows(lambda v: v > high)
            short, opened = (over, under) if self._kind == "c" else (under, over)
            self.values = {v: mask for v, mask in self.values.items() if low <= v <= high}
        is_open = self.noticed(opened & ~self.quiet, _BREAK_MS)
        if self.on_can and self.name in ("coolant_c", "fuel_c", "oil_c"):
            is_open |= self._dead_at_the_ecu(in_use)
        elif self.saturates:
            is_open = self._open_or_cold(opened, in_use)
        return short & ~self.quiet, is_open

    def _dead_at_the_ecu(self, in_use: Maybe) -> Maybe:
        cold = self.wire_shows(lambda value: value <= _DEAD_C)
        if not cold:
            return NEVER
        warm, timeout_ms = self.wire_shows(lambda value: value > _WARM_C), self.timeout_ms
        heard_warm = self.noticed(warm, _BREAK_MS) & in_use & ~perhaps(self.board.down)
        # A value that is out of range does not replace the last good one.
        last_warm = latch(warm, self.wire_shows(lambda value: value <= _WARM_C) | self.quiet)
        fell = Maybe(
            rises(cold) & later(heard_warm.surely, 10),
            cold & within(last_warm, timeout_ms + SLACK_MS + self.extra_lag_ms),
        )
        if self.name == "coolant_c":
            stopped = Switch(self.board, "engine_running").off
            unchanged = union(
                held(mask, 10) for value, mask in self.values.items() if value <= _DEAD_C
            )
            running = self.noticed(unchanged, _BREAK_MS) & in_use & ~stopped
            limit_ms = self.settings.sensors.cold_limit
            enough = in_all(running.possibly, limit_ms - 1000, self.board.recording.end_ms)
            fell |= Maybe(self.board.timer(running, limit_ms, 1000).surely, enough & cold)
        recovered = self.noticed(~cold & ~self.quiet, _BREAK_MS)
        doubt = ~in_use.surely | self.board.down | self.quiet | self._upset
        sure = held(latch(fell.surely, ~cold | doubt), _BREAK_MS + self.extra_lag_ms)
        return Maybe(sure, fell.until(recovered | self.board.power_cut).possibly)

    def _open_or_cold(self, opened: int, in_use: Maybe) -> Maybe:
        """Where the ADC saturates, a cold sensor reads as an open one does."""
        channel, board = self._channel, self.board
        top_c, warm_c = (channel.value(mv) / 10 for mv in (channel.open_mv, channel.warm_mv))
        saturated = opened | self.wire_shows(lambda value: value <= top_c)
        self.values[top_c] = self.values.get(top_c, 0) | opened
        warm = self.noticed(self.wire_shows(lambda value: value > warm_c) & ~saturated, _BREAK_MS)
        # While it sleeps with the key, the engine may really cool.
        forgets = board.power_cut | perhaps(~in_use.surely if self.sleeps else 0)
        was_warm = (warm & ~perhaps(board.down | self._erratic) & self._awake).until(forgets)
        was_warm &= ~perhaps(self.wire_shows(lambda value: top_c < value <= warm_c))
        seen, limit_ms = self.noticed(saturated, _BREAK_MS), self.settings.sensors.cold_limit
        enough = in_all((seen & in_use).possibly, limit_ms - 1000, board.recording.end_ms)
        return seen & (was_warm | Maybe(board.timer(seen & in_use, limit_ms, 1000).surely, enough))

    def _reads(self, test: Callable[[float], bool], margin: float, lag_ms: int) -> Maybe:
        """The latest good sample passes this test, give or take the margin."""
        surely = self.wire_shows(lambda value: test(value - margin) and test(value + margin))
        possibly = self.wire_shows(lambda value: test(value - margin) or test(value + margin))
        good = ~self._open & self._awake & ~perhaps(self._erratic)
        seen = Maybe(self.noticed(surely, lag_ms).surely, self.noticed(possibly, lag_ms).possibly)
        return seen & good

    def above(self, limit: float, margin: float | None = None) -> Maybe:
        """It has a good reading, above this."""
        margin = self.tolerance if margin is None else margin
        if (limit, margin) not in self._above:
            self._above[limit, margin] = self.last_above(limit, ~self.known, margin) & self.known
        return self._above[limit, margin]

    def last_above(self, limit: float, forgets: Maybe, margin: float | None = None) -> Maybe:
        margin = self.tolerance if margin is None else margin
        over = self._reads(lambda value: value > limit, margin, self._lag_ms)
        return over.until(self._reads(lambda value: value <= limit, margin, self._lag_ms) | forgets)

    def reaches(self, value: float) -> Maybe:
        """Its wire shows this or more, with no allowance for the reading's error."""
        return self.above(value - 0.001, 0)

    def below(self, limit: float) -> Maybe:
        return self.known & ~self.above(limit)

    def band(self, on_above: float, off_below: float, forgets: Maybe = NEVER) -> Maybe:
        # An injected reading may leave it either way.
        injected = perhaps(self.board.injecting if self.name == "coolant_c" else 0)
        return (self.above(on_above) | injected).until(
            (~self.above(off_below) & ~injected) | forgets | injected
        )

    def fault(self, is_short: bool) -> Maybe:
        """The code is that of the latest break."""
        this, other = (self._short, self._open) if is_short else (self._open, self._short)
        settling_ms = self.settings.sensors.fail_after + SLACK_MS
        latest = Maybe(this.lasted(settling_ms, 0).surely, this.possibly)
        # An ADC's errors look like a short, whatever is on the wire.
        replaced = Maybe(held(other.surely & ~self._erratic, settling_ms), other.possibly)
        return self.broken & latest.until(replaced)
