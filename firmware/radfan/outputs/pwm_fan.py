"""A speed as a PWM duty, for a fan module or a motor's power stage."""

from radfan.hal.pwm import PwmPin
from radfan.outputs.base import Output


class PwmFan(Output):
    """Off is a duty too: many fans run at full on a steady line."""

    def __init__(self, spec: dict) -> None:
        self._off_permille: int = spec["off_permille"]
        self._min_permille: int = spec["min_permille"]
        self._span_permille: int = spec["max_permille"] - spec["min_permille"]
        self._ramp_permille_per_s: int = spec["ramp_permille_per_s"]
        self.takes_duty = spec.get("takes_duty", False)  # A motor's own power stage does not.
        self._pin = PwmPin(spec, self._off_permille)
        self._speed_ppm = 0  # Finer than a level, so that a slow ramp is not rounded away.
        self._duty_permille = self._off_permille
        self._ramping = self.busy = self.on = False

    def drive(self, level: int, elapsed_ms: int) -> None:
        target_ppm = level * 1000
        speed_ppm = self._speed_ppm
        if speed_ppm != target_ppm or self._ramping:
            # Time from before the rise was asked for does not count towards it.
            if self._ramping:
                speed_ppm += self._ramp_permille_per_s * elapsed_ms
            self._ramping = speed_ppm < target_ppm
            self._speed_ppm = speed_ppm = min(speed_ppm, target_ppm)
            running = self._min_permille + self._span_permille * (speed_ppm // 1000) // 1000
            self._put(running if level else self._off_permille)
        elif self.busy:
            self._put(self._duty_permille)

    def _put(self, duty_permille: int) -> None:
        self._duty_permille = duty_permille
        taken = self._pin.offer(duty_permille)
        self.busy = self._ramping or not taken
        if taken:
            self.on = duty_permille != self._off_permille

    def release(self) -> None:
        self._speed_ppm = 0
        self._ramping = self.busy = False
        self._pin.retune(None)
        self._pin.set(self._off_permille)

    def hold_duty(self, duty_permille: int | None) -> None:
        if duty_permille is not None:
            self._put(duty_permille)
        elif not (self._speed_ppm or self._ramping):
            self._put(self._off_permille)

    def hold_frequency(self, frequency_hz: int | None) -> None:
        self._pin.retune(frequency_hz)
        self._put(self._duty_permille)
