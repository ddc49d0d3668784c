"""Each fan's level, read from its pins: a relay stage, or a speed in thousandths."""

import math

from radfan_proof.faults.oracle.user_file import DEFAULTS
from radfan_proof.faults.spans import Track, falls, rises, union
from radfan_proof.faults.transcript import Transcript

FULL, NO_SIGNAL = 1000, -1
# The only patterns that a fan with several relays may show, and the stage that each gives.
PATTERNS: dict[str, dict[tuple[int, ...], int]] = {
    "two-speed": {(0, 0): 0, (1, 0): 1, (0, 1): 2},
    "series-parallel": {(0, 0): 0, (1, 0): 1, (1, 1): 2},
    "gm-five-relay": {(0, 0, 0): 0, (1, 0, 0): 1, (0, 1, 0): 2, (1, 1, 0): 2, (1, 1, 1): 3},
}


class Fan:
    def __init__(self, run: Transcript, name: str, lines: list[str]) -> None:
        file = run.file
        self.name, self.wire = name, file.outputs[lines[0]]
        self.is_pwm = "driver" in self.wire
        self.full = FULL if self.is_pwm else len(lines)
        self.quiet: int = file[f"{name}_fan.max_speed"] if self.is_pwm else self.full
        # Its coolant points: on and off for each of its levels, and a PWM fan's curve.
        stages = [f"coolant.{stage}_" for stage in file.stages] or ["coolant."]
        tables = [f"{name}_fan."] if self.is_pwm else stages[name == "second" :][: self.full]
        self.bands = [(file[f"{table}on_above"], file[f"{table}off_below"]) for table in tables]
        start = self.bands[0][0], file[f"{name}_fan.start_speed"]
        self.curve = file[f"{name}_fan.curve"] or [start, (file[f"{name}_fan.full_at"], FULL)]
        self._stages = PATTERNS.get(file.preset, {(0,): 0, (1,): 1})
        self._profile = DEFAULTS["profile"].get(self.wire.get("profile"))
        self._tolerance = 8 if self.is_pwm else 0
        # A chip may keep the old duty on its pin for some periods.
        self.lag_ms = math.ceil(1000 * run.pwm_periods / self._profile[0]) if self._profile else 0
        self.is_slow = self.lag_ms > 20  # Its pin can miss what one pass asks.
        self._ramp: int = file["motor.ramp" if file.is_module else "timing.ramp"]
        self._step_ms: int = file["timing.step"]
        self.patterns = Track((t, tuple(pins[line] for line in lines)) for t, pins in run.pins)
        levels = list({t: self.level_of(pattern) for t, pattern in self.patterns.changes}.items())
        self.closings = union(rises(run.on(line)) for line in lines)
        self.pins_off = Track(levels).where(lambda level: level == 0)
        dead_ms = file["timing.dead_time"]
        for i in range(1, len(levels) - 1 if dead_ms else 0):  # A change of speed is no stop.
            (_, before), (time_ms, level), (next_ms, after) = levels[i - 1 : i + 2]
            if before and after and not level and dead_ms <= next_ms - time_ms <= dead_ms + 150:
                levels[i] = time_ms, 1
        self.level = Track(levels)
        self.running = self.at_least(1)
        self.starts, self.stops = rises(self.running), falls(self.running)
        steps = [self.at_least(n + 1) for n in range(len(self.bands))]
        self.step_ups, self.step_downs = union(map(rises, steps)), union(map(falls, steps))

    def level_of(self, pattern: tuple[int, ...]) -> int:
        if not self._profile:
            return pattern[0] if self.is_pwm else self._stages.get(pattern, NO_SIGNAL)
        _, counts_low, off_pct, least_pct, full_pct = self._profile
        duty_pct = (FULL - pattern[0] if counts_low else pattern[0]) / 10
        speed = round(FULL * (duty_pct - least_pct) / (full_pct - least_pct))
        if duty_pct == off_pct:
            return 0
        return max(speed, 1) if 0 <= speed <= FULL else NO_SIGNAL

    def climb_ms(self, level: int) -> int:
        ramp_ms = 1000 * level // self._ramp + self.lag_ms
        return ramp_ms if self.is_pwm else (level - 1) * self._step_ms

    def at_least(self, level: int) -> int:
        return self.level.where(lambda value: value >= max(level - self._tolerance, 1))

    def above(self, level: int) -> int:
        limit = level + self._tolerance if level else 0
        return self.level.where(lambda value: value > limit) & ~self.pins_off
