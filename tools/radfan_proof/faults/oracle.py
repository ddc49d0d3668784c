"""Judges a run from the car's true state and the board's pins. It never asks the firmware."""

from dataclasses import dataclass

from radfan_proof.car import Car
from radfan_proof.circuit_rules import TRANSIT_MS, five_relay_breach

UNCOOLED_LIMIT_MS = 10_000
TWITCHING_LIMIT_MS = 15_000  # The same, where a run of under 2 s does not count as cooling.
HOT_C = 110  # Above every preset's highest on point.
_COOLING_COUNTS_AFTER_MS = 2000
_FORBIDDEN = {"two-speed": [1, 1], "series-parallel": [0, 1]}
_HANG_MS = 3000
_REACTION_MS = 600


@dataclass
class Truth:
    """What the car is really doing, whatever its wires say."""

    key_on: bool = True
    cranking: bool = False
    coolant_c: float = 80
    module_c: float = 80
    ac: bool = False


class Oracle:
    def __init__(self, car: Car) -> None:
        self._car = car
        self._preset = car.installation.preset.name
        self._pwm = self._preset.endswith("pwm")
        self._lines = sum(bool(slot.fan) for slot in car.installation.preset.outputs)
        self._seen = 0
        self._at_ms = self._still_ms = self._uncooled_ms = self._cooled_ms = self._wrong_ms = 0
        self._truth = Truth()
        self.worst_uncooled_ms = self.parked_run_ms = 0
        self.breach: str | None = None

    def _blowing(self, outputs: list[int]) -> bool:
        pins = dict(zip(self._car.columns, outputs, strict=True))
        if self._pwm:
            # Off is 3 to 10 %. A module with power and no signal runs at full.
            powered = self._truth.key_on or pins["fan_wake"]
            return bool(powered) and not all(30 <= duty <= 100 for duty in outputs[: self._lines])
        return any(outputs[: self._lines])

    def blowing_now(self) -> bool:
        return self._blowing(self._car.outputs)

    def watch(self, truth: Truth, excused: bool, module_sensors_good: bool) -> None:
        """Call after each stretch of time in which the truth did not change."""
        self._truth = truth
        history = self._car.history
        while True:
            last = self._seen == len(history) - 1
            until_ms = self._car.now_ms if last else history[self._seen + 1][0]
            self._span(history[self._seen][1], until_ms - self._at_ms, excused, module_sensors_good)
            self._at_ms = until_ms
            if last:
                return
            self._seen += 1

    def _span(self, outputs: list[int], span_ms: int, excused: bool, sensors_good: bool) -> None:
        truth = self._truth
        blowing = self._blowing(outputs)
        if blowing and not truth.key_on:
            self.parked_run_ms += span_ms
        self._cooled_ms = self._cooled_ms + span_ms if blowing else 0
        needed = truth.key_on and truth.coolant_c >= HOT_C and not excused
        if not needed or self._cooled_ms >= _COOLING_COUNTS_AFTER_MS:
            self._uncooled_ms = 0
        elif not blowing:
            self._uncooled_ms += span_ms
            self.worst_uncooled_ms = max(self.worst_uncooled_ms, self._uncooled_ms)
        self._still_ms = self._still_ms + span_ms if needed and not blowing else 0
        if self._still_ms > UNCOOLED_LIMIT_MS or self._uncooled_ms > TWITCHING_LIMIT_MS:
            self._fail("a hot engine was left uncooled")

        fans = outputs[: self._lines]
        if self._pwm and not all(duty in (60, 1000) or 100 <= duty <= 900 for duty in fans):
            self._fail(f"duties {fans} are outside the fan's profile")
        if fans == _FORBIDDEN.get(self._preset):
            self._fail(f"pattern {fans}")
        wires = self._car.inputs
        wrong = self._preset == "honda-l4" and outputs[1]
        wrong = wrong and not (wires["ignition"] and wires["engine_running"])
        wrong = wrong or (blowing and truth.module_c >= 146 and sensors_good)
        self._wrong_ms = self._wrong_ms + span_ms if wrong else 0
        if self._wrong_ms > _REACTION_MS + _HANG_MS * self._car.hangs:
            self._fail(f"outputs {outputs} are forbidden now")

    def finish(self, parked_limit_ms: int) -> None:
        car = self._car
        if self.parked_run_ms > parked_limit_ms:
            self._fail(f"the fans ran for {self.parked_run_ms} ms while parked")
        if self.blowing_now():
            self._fail("the fans are still running in the parked car")
        if self._preset == "two-speed":  # Its windings need the same gap as series and parallel.
            history = [(time_ms, [*outputs[:2], 0]) for time_ms, outputs in car.history]
            if breach := five_relay_breach(history, car.now_ms):
                self._fail(breach)
        if self._preset == "gm-five-relay":
            transit_ms = TRANSIT_MS + _HANG_MS * bool(car.hangs)
            if breach := five_relay_breach(car.history, car.now_ms, transit_ms):
                self._fail(breach)

    def _fail(self, what: str) -> None:
        self.breach = self.breach or f"{what} (at {self._car.now_ms / 1000} s)"
