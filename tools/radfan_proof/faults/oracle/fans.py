"""Each fan's level, read from its pins; and what the circuits allow."""

import math
from itertools import pairwise

from radfan_proof.faults.oracle.board import Board
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.recording import Recording
from radfan_proof.faults.spans import TICK_MS, Track, falls, held, later, rises, span, union, within

FULL_PERMILLE = 1000
MINIMAL_STEP_MS = 1000
_ANY = ((0, 0), (1, 0), (0, 1), (1, 1))
# The patterns that each relay preset's fan outputs may ever show, in the order of its outputs.
PATTERNS: dict[str, set[tuple[int, ...]]] = {
    "landrover-v8": {(0,), (1,)},
    "landrover-timer": {(0,), (1,)},
    "single-relay": {(0,), (1,)},
    "honda-l4": set(_ANY),
    "two-fans": set(_ANY),
    "two-speed": {(0, 0), (1, 0), (0, 1)},
    "series-parallel": {(0, 0), (1, 0), (1, 1)},
    "gm-five-relay": {(0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 0), (1, 1, 1)},
}
_LEVELS = {(1,): 1, (1, 0): 1, (0, 1): 2, (1, 1): 2} | {
    (1, 0, 0): 1,
    (0, 1, 0): 2,
    (1, 1, 0): 2,
    (1, 1, 1): 3,
}
_TRANSIT_MS = 1500
_PASS_MS = 30
_NO_SIGNAL = -1


class Fan:
    """Its level is a relay stage, or a speed in thousandths."""

    def __init__(self, recording: Recording, name: str) -> None:
        installation = recording.installation
        self.name = name
        self.lines = [slot.name for slot in installation.preset.outputs if slot.fan == name]
        self._wire = installation.outputs[self.lines[0]]
        self.is_pwm = hasattr(self._wire, "frequency")
        self.full = FULL_PERMILLE if self.is_pwm else len(self.lines)
        self.tolerance = 8 if self.is_pwm else 0
        # How long after a decision the chip may keep the old duty on the pin.
        period_ms = 1000 / self._wire.frequency if self.is_pwm else 0
        self._waits_ms = math.ceil(period_ms * recording.pwm_waits_for_period)
        self.settles_ms = math.ceil(period_ms * installation.board.mcu.pwm_settles_in_periods)
        self.lag_ms = self._waits_ms + self.settles_ms
        timing = getattr(installation.settings, "timing", None)
        self.dead_ms: int = getattr(timing, "dead_time", 0)
        self.step_ms: int = getattr(timing, "step", 0)
        self.patterns = Track(
            (time_ms, tuple(pins[line] for line in self.lines)) for time_ms, pins in recording.pins
        )
        self.level = Track(self._levels())
        self.running = self.at_least(1)
        ahead_ms = self.lag_ms + TICK_MS * self.is_pwm
        self.meant_to_run = later(held(self.running, ahead_ms), -ahead_ms)
        self.starts, self.stops = rises(self.running), falls(self.running)
        self.pins_off = self.patterns.where(lambda pattern: self._level(pattern) == 0)
        self.changing = self.pins_off & self.running
        stages = [self.running] if self.is_pwm else [self.at_least(n + 1) for n in range(self.full)]
        self.step_ups, self.step_downs = union(map(rises, stages)), union(map(falls, stages))

    def _level(self, pattern: tuple[int, ...]) -> int:
        if not self.is_pwm:
            return _LEVELS.get(pattern, 0)
        wire, duty = self._wire, pattern[0]
        if not hasattr(wire, "off_duty"):
            return duty
        duty = duty if wire.polarity == "high" else FULL_PERMILLE - duty
        if duty == wire.off_duty:
            return 0
        speed = round(FULL_PERMILLE * (duty - wire.min_duty) / (wire.max_duty - wire.min_duty))
        return max(speed, 1) if 0 <= speed <= FULL_PERMILLE else _NO_SIGNAL

    def _levels(self) -> list[tuple[int, int]]:
        """The dead time between two speeds is part of the change, and no stop."""
        final = {time_ms: self._level(pattern) for time_ms, pattern in self.patterns.changes}
        levels = list(final.items())
        for i in range(1, len(levels) - 1 if self.dead_ms else 0):
            (_, before), (time_ms, level), (next_ms, after) = levels[i - 1 : i + 2]
            changeover = min(before, after) > 0 and next_ms - time_ms >= self.dead_ms
            if not level and changeover and next_ms - time_ms <= self.dead_ms + 150:
                levels[i] = time_ms, 1
        return levels

    def once_on_the_pin(self, decided: int) -> int:
        """From when a decision must show. A chip settles only after another change."""
        changes = union(span(time_ms, time_ms + TICK_MS) for time_ms, _ in self.patterns.changes)
        steady = ~within(changes, self.lag_ms)
        return held(decided, self.lag_ms) | held(decided, self._waits_ms) & steady

    def at_least(self, level: int) -> int:
        return self.level.where(lambda value: value >= max(level - self.tolerance, 1))

    def above(self, level: int) -> int:
        return self.level.where(lambda value: value > level + self.tolerance * bool(level))


def wired_fans(recording: Recording) -> list[Fan]:
    installation = recording.installation
    slots = [slot for slot in installation.preset.outputs if slot.name in installation.outputs]
    return [Fan(recording, name) for name in dict.fromkeys(s.fan for s in slots if s.fan)]


def judge_circuit(verdict: Verdict, board: Board, fans: list[Fan]) -> None:
    """These hold in every mode, and between any two pin writes."""
    recording = board.recording
    preset = recording.installation.preset
    if preset.name not in PATTERNS:
        for fan in fans:
            stray = fan.level.where(lambda level: level == _NO_SIGNAL)
            verdict.require("a duty is in the fan's profile", ~board.undriven, ~stray | board.hung)
        return
    lines = [slot.name for slot in preset.outputs if slot.fan]
    for time_ms, pins in recording.pins:
        pattern = tuple(pins.get(line, 0) for line in lines)
        allowed = pattern in PATTERNS[preset.name]
        verdict.require_at("only allowed relay patterns", time_ms, allowed, str(pattern))
    fan = fans[0]
    opened_ms, moved_ms = [-fan.dead_ms] * 2, 0
    for (_, was), (time_ms, now) in pairwise(fan.patterns.changes if len(fan.lines) > 1 else []):
        minimal = bool(span(time_ms, time_ms + 10) & board.minimal)
        for line in (0, 1):
            if was[line] > now[line]:
                opened_ms[line] = time_ms
            elif fan.dead_ms and was[line] < now[line] and (line or not now[1]):
                gap_ms = time_ms - opened_ms[1 - line] if not now[1 - line] else 0
                verdict.require_at("dead time between speeds", time_ms, gap_ms >= fan.dead_ms)
        if sum(now) > max(sum(was), 1):
            spaced = (
                time_ms - moved_ms
                >= (min(fan.step_ms, MINIMAL_STEP_MS) if minimal else fan.step_ms) - _PASS_MS
            )
            verdict.require_at("relays close a step apart", time_ms, spaced)
        moved_ms = time_ms if sum(now) > sum(was) else moved_ms
    transit = fan.patterns.where(lambda pattern: pattern == (1, 1, 0))
    verdict.require(
        "low with mid only in passing", transit, ~held(transit & ~board.hung, _TRANSIT_MS)
    )


def judge_ramp(verdict: Verdict, board: Board, fan: Fan, permille_per_s: int) -> None:
    excused = within(board.undriven, 20) | board.minimal
    limit, was, was_ms = 0.0, 0, 0
    for time_ms, level in fan.level.changes:
        # A speed that had been steady has no time saved up, beyond one decision's worth.
        limit = min(limit, was + (100 + fan.lag_ms) * permille_per_s / 1000)
        gap_ms = time_ms - was_ms
        stalled = bool(span(was_ms, time_ms) & board.stalled)
        limit += permille_per_s * (gap_ms if stalled else min(gap_ms, 120 + fan.lag_ms)) / 1000
        if level > was and not span(time_ms, time_ms + 10) & excused:
            verdict.require_at("speed rises no faster than the ramp", time_ms, level <= limit + 12)
        else:
            limit = max(level, 0)
        was, was_ms = level, time_ms
