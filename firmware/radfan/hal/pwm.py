"""A PWM output."""

from machine import PWM, Pin


class PwmPin:
    """Duties are the share of time that the far side of the driver transistor is high."""

    def __init__(self, spec: dict, duty_permille: int) -> None:
        self._invert_mask = 0xFFFF if spec["inverted"] else 0
        duty_u16 = (duty_permille * 65535 // 1000) ^ self._invert_mask
        # Without both arguments an ESP32 would start at 5 kHz and 50 %.
        self._pwm = PWM(Pin(spec["pin"]), freq=spec["frequency_hz"], duty_u16=duty_u16)

    def set(self, duty_permille: int) -> None:
        # Out of range, an ESP32 raises and an RP2040 gives an arbitrary duty.
        if not 0 <= duty_permille <= 1000:
            duty_permille = 0 if duty_permille < 0 else 1000
        self._pwm.duty_u16((duty_permille * 65535 // 1000) ^ self._invert_mask)
