"""A PWM output."""

from machine import PWM, Pin


class PwmPin:
    """Duties are the share of time that the far side of the driver transistor is high."""

    def __init__(self, spec: dict, duty_permille: int) -> None:
        self._inverted: bool = spec["inverted"]
        # Without both arguments an ESP32 would start at 5 kHz and 50 %.
        self._pwm = PWM(
            Pin(spec["pin"]), freq=spec["frequency_hz"], duty_u16=self._to_u16(duty_permille)
        )

    def set(self, duty_permille: int) -> None:
        self._pwm.duty_u16(self._to_u16(duty_permille))

    def _to_u16(self, duty_permille: int) -> int:
        # Out of range, an ESP32 raises and an RP2040 gives an arbitrary duty.
        duty_u16 = min(max(duty_permille, 0), 1000) * 65535 // 1000
        return 65535 - duty_u16 if self._inverted else duty_u16
