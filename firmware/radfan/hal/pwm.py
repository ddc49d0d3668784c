"""A PWM output."""

from time import sleep_ms, ticks_diff, ticks_ms

from machine import PWM, Pin


class PwmPin:
    """Duties are the share of time that the far side of the driver transistor is high."""

    def __init__(self, spec: dict, duty_permille: int) -> None:
        self._invert_mask = 0xFFFF if spec["inverted"] else 0
        # A classic ESP32 loses a duty that comes too soon after the last, or spins on it.
        self._settle_ms: int = spec["settle_ms"]
        self._own_settle_ms = self._settle_ms
        self._own_hz = self._hz = spec["frequency_hz"]
        self._duty_permille = duty_permille
        # Without both arguments an ESP32 would start at 5 kHz and 50 %.
        self._pwm = PWM(Pin(spec["pin"]), freq=spec["frequency_hz"], duty_u16=self._duty_u16())
        self._written = ticks_ms()

    def _duty_u16(self) -> int:
        # Out of range, an ESP32 raises and an RP2040 gives an arbitrary duty.
        return (max(0, min(self._duty_permille, 1000)) * 65535 // 1000) ^ self._invert_mask

    def retune(self, frequency_hz: int | None) -> None:
        """None is its own again. The duty must then be offered afresh."""
        hz = frequency_hz or self._own_hz
        if hz != self._hz:
            self._pwm.freq(hz)
            self._settle_ms = -(-self._own_settle_ms * self._own_hz // hz)
            self._hz, self._duty_permille, self._written = hz, -1, ticks_ms()

    def offer(self, duty_permille: int) -> bool:
        """False, with nothing changed, if the chip cannot take it yet."""
        if duty_permille != self._duty_permille:
            now = ticks_ms()
            if 0 <= ticks_diff(now, self._written) < self._settle_ms:
                return False
            self._duty_permille, self._written = duty_permille, now
            self._pwm.duty_u16(self._duty_u16())
        return True

    def set(self, duty_permille: int) -> None:
        """It waits until the chip can take it, which is at most two periods."""
        self._duty_permille = -1  # An exception may have come between noting a duty and writing it.
        while not self.offer(duty_permille):
            sleep_ms(1)
