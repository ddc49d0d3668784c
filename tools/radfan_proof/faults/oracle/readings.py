"""What a board must, and may, make of each input's wire."""

from collections.abc import Callable

from radfan_proof.faults.maybe import ALWAYS, NEVER, Maybe, exactly, perhaps
from radfan_proof.faults.oracle.board import ROUND_MS, SLACK_MS, STARTS_MS, TIMEOUT_MS, Board
from radfan_proof.faults.spans import held, latch, rises, union, within
from radfan_proof.faults.transcript import SILENT

_SWITCH_MS, _BREAK_MS = 60, 500  # To see a switch move, and a sensor break.
_FRAME_MS, _BURST_MS = 140, 320  # More for a broadcast; and where a burst can overfill the chip.
_WAKES_MS, _RECOVERS_MS = 5000, 2000  # An ECU's time, from key-on and from cranking.
_DIP_V, _HOLD_MS = 10.6, 4000
# By the end of an input's name: how far out a reading may be, how late, and what is plausible.
_TOLERANCES = {"c": 0.5, "v": 0.06, "kpa": 10, "kmh": 4, "a": 0.3, "rpm": 70}
_LAGS_MS = {"kmh": 1200, "rpm": 1200, "logic_temp_c": 400, "power_temp_c": 400}
_PLAUSIBLE = {"c": (-45, 185), "v": (4, 32.7), "kpa": (-101, 5000)}
_MINIMAL = ("ignition", "cranking", "engine_running", "battery_v", "logic_temp_c", "power_temp_c")


def _ecus_time(board: Board, watched: Maybe) -> tuple[Maybe, Maybe]:
    """When an ECU may still be waking; and when its silence is put down to the starter."""
    unsettled = within(board.away & ~within(board.unpowered, 2100) | board.benched, _WAKES_MS)
    key_off = held(~watched.possibly & ~board.down, SLACK_MS) | board.unpowered
    waking = Maybe(
        held(board.key_wire, SLACK_MS) & within(key_off, _WAKES_MS - 2 * SLACK_MS) & ~unsettled,
        within(~watched.surely | board.down, _WAKES_MS + 2 * SLACK_MS),
    )
    wire = board.run.closed("cranking")
    believed = "cranking" in board.file.wired and not board.run.shows("P0615")
    surely = within(held(wire & ~board.down, SLACK_MS), _RECOVERS_MS - 2 * SLACK_MS) & ~unsettled
    late_ms = 2 * SLACK_MS + (board.file["can.timeout"] if "cranking" in board.file.on_can else 0)
    return waking, Maybe(surely if believed else 0, within(wire, _RECOVERS_MS + late_ms))


class Input:
    """Taken as a switch. Silence on CAN is a fault only while it is `watched`."""

    def __init__(self, board: Board, name: str, watched: Maybe) -> None:
        file, troubles = board.file, board.run.troubles
        self.board, self.name, self.wire = board, name, board.run.wires[name]
        self.exists, self.on_can = name in file.inputs, name in file.on_can
        left_out = board.minimal if self.on_can or name not in _MINIMAL else 0
        self.present = ~left_out if self.exists else 0
        self.quiet = self.wire.equals(SILENT) | ~self.present
        self.late_ms, self.hushed, self.silent, self.lost = 0, NEVER, NEVER, NEVER
        self.awaited = within(board.away, _WAKES_MS)  # It may not have been read yet.
        if self.on_can:
            frames = {one[k] for one in file.on_can.values() for k in one.keys() & {"id", "mask"}}
            self.late_ms, unasked = _BURST_MS if len(frames) > 2 else _FRAME_MS, 0
            upset = within(troubles["no frames"] | self.quiet, 400)  # The first frames may be lost.
            timeout_ms = longest_ms = file["can.timeout"]
            if "pid" in file.on_can[name]:
                upset, unasked = board.obd_may_pause, ~board.obd_asks.possibly
                self.late_ms, timeout_ms = ROUND_MS, TIMEOUT_MS
                longest_ms = timeout_ms * (2 if troubles["scan tool"] else 1)
                self.quiet |= unasked & ~troubles["scan tool"]
            wakes = rises(board.key_wire) | board.run.closed("cranking") | board.forgets.possibly
            self.awaited = within(wakes, _WAKES_MS + STARTS_MS + longest_ms)
            self.hushed = board.sees(self.quiet, self.late_ms)
            self.hushed |= perhaps(upset | board.blinded | board.booting)
            listens = ~held(board.stalled, SLACK_MS)  # A time-out counts only time spent listening.
            self.silent = board.timer(self.hushed.sure_only(listens), longest_ms)
            self.silent |= perhaps(self.hushed)
            if not file.on_can[name].get("optional"):
                missed = (self.hushed & watched).sure_only(listens)
                waking, cranking = _ecus_time(board, watched)
                late = missed.lasted(timeout_ms - self.late_ms, SLACK_MS) | missed & unasked
                excused = waking.surely | cranking.surely & ~held(self.hushed.possibly, 25_000)
                self.lost = perhaps(latch(late.possibly & ~excused, ~late.possibly))
                lost = board.timer(missed.sure_only(~cranking.possibly), longest_ms).surely
                self.lost |= exactly(lost & ~waking.possibly).doubted(board.blinded) & self.present
        self.closed = self.wire.where(bool) & ~self.quiet
        on, off = (self.sees(s & ~self.quiet, _SWITCH_MS) for s in (self.closed, ~self.closed))
        heard = ~self.silent & self.present
        self.on, self.off = on.until(off) & heard, off.until(on) & heard

    def sees(self, mask: int, lag_ms: int) -> Maybe:
        return self.board.sees(mask, lag_ms + self.late_ms).sure_only(~self.hushed.possibly)


class Sensor(Input):
    def __init__(self, board: Board, name: str, watched: Maybe, untrue: Maybe = NEVER) -> None:
        super().__init__(board, name, watched)
        file, troubles, kind = board.file, board.run.troubles, name.rpartition("_")[2]
        self.tolerance = _TOLERANCES[kind] * (4 if troubles[f"noise {name}"] else 1)
        self.tolerance *= file.volt_scale if kind == "v" else 1
        self._lag_ms = _LAGS_MS.get(name) or _LAGS_MS.get(kind, 1000)
        low, high = _PLAUSIBLE.get(kind, (-1000, 100_000))
        numbers = {v: m for v, m in self.wire.masks.items() if not isinstance(v, str)}
        under = union(mask for value, mask in numbers.items() if value < low)
        over = union(mask for value, mask in numbers.items() if value > high)
        short, opened = (over, under) if kind == "c" else (under, over)
        short = (short | self.wire.equals("short") | troubles[f"adc dead {name}"]) & ~self.quiet
        opened = (opened | self.wire.equals("open")) & ~short & ~self.quiet
        self.broken_wire, self._true = short | opened, ~untrue.possibly
        self.values = {v: m & ~self.quiet & ~self.broken_wire for v, m in numbers.items()}
        erratic = within(troubles[f"adc error {name}"], _BREAK_MS) | board.blinded
        # A message's last word stands until its time-out.
        stands = self.quiet & ~self.silent.surely & ~board.dark
        was_short, was_open = (perhaps(latch(mask, ~mask & ~stands)) for mask in (short, opened))
        self.short = self.sees(short, _BREAK_MS).doubted(erratic) | was_short
        self.open = self.sees(opened, _BREAK_MS).sure_only(~erratic) | was_open

        # A sensor that the battery feeds may be held at the start of a dip.
        fed = kind == "c" and "series" in file.wired.get("battery_v", {})
        dip = board.run.wires["battery_v"].where(lambda v: not isinstance(v, str) and v < _DIP_V)
        self._held = dip & within(~dip | board.away, _HOLD_MS + SLACK_MS) if fed else 0

        self.sleeps = self.on_can or "ecu_supply" in file.wired.get(name, {})
        self.unread = self.hushed.possibly if self.on_can else ~watched.surely & -self.sleeps
        if kind == "kmh" and not self.on_can:  # Pulses are lost in a write to flash.
            self.unread = within(board.stalled, self._lag_ms)
        bad, watched = self.short | self.open | untrue, watched if self.sleeps else ALWAYS
        lasted_bad = board.timer(bad, file["sensors.fail_after"])
        mended = board.timer((~bad).sure_only(~self.hushed.possibly), file["sensors.trust_after"])
        mended |= board.timer(~watched & (bad | self.silent), SLACK_MS) | board.dark
        mended |= perhaps(~watched | self.hushed | board.away)
        shows_bad = (bad & watched).sure_only(~self.hushed.possibly)
        broken = board.timer(shows_bad, file["sensors.fail_after"]).doubted(board.blinded)
        self.broken = broken.until(mended) & self.present
        self.failed = self.broken | self.lost | perhaps(within(self.lost.possibly, _BREAK_MS))
        gone = self.failed | self.silent | lasted_bad | perhaps(bad | board.away | self.unread)
        self.known = (~gone).sure_only(~within(gone.possibly, _BREAK_MS)) & self.present

    def shows(self, test: Callable[[float], bool]) -> int:
        return union(mask for value, mask in self.values.items() if test(value))

    def reads_above(self, limit: float, exact: bool = False) -> Maybe:
        """By its last good sample, give or take the reading's error."""
        error, good = 0 if exact else self.tolerance, union(self.values.values())
        over = self.shows(lambda value: value > limit + error)
        under = self.shows(lambda value: value < limit - error)
        seen_over, seen_under = (
            self.sees(mask & ~self._held, self._lag_ms).surely for mask in (over, under)
        )
        return Maybe(latch(seen_over, good & ~over), latch(good & ~under, seen_under & self._true))

    def above(self, limit: float, exact: bool = False) -> Maybe:
        return self.reads_above(limit, exact) & self.known

    def below(self, limit: float) -> Maybe:
        return ~self.reads_above(limit) & self.known

    def band(self, table: str, on_above: str = "on_above", off_below: str = "off_below") -> Maybe:
        file = self.board.file
        return self.hysteresis(*(self.above(file[f"{table}.{k}"]) for k in (on_above, off_below)))

    def hysteresis(self, starts: Maybe, lasts: Maybe) -> Maybe:
        """An injected reading may leave it either way."""
        injected = self.board.injected if self.name == "coolant_c" else 0
        return starts.doubted(injected).until((~lasts | self.board.unpowered).doubted(injected))
