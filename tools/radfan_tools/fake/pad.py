"""One GPIO pad: what the firmware has made of it, and what the wiring puts on it."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

PPM = 1_000_000
RISING = 1
FALLING = 2


class Pad:
    def __init__(self, gpio: int) -> None:
        self.gpio = gpio
        # The wiring's side. With no level and no wave, the pad floats.
        self.wired_level: int | None = None
        self.wave_hz = 0
        self.wave_high_ppm = 0
        self.wired_uv = 0
        self.falls = 0
        self.stuck_high = False  # Its own pull-down cannot bring it back: an RP2350's erratum E9.
        self.adc_fault: Callable[[int], int] | None = None  # Alters a reading, or raises.
        self.reset(None)

    def reset(self, pull: int | None) -> None:
        self.mode = "off"  # Or "in", "out", "pwm", "adc".
        self.pull = pull  # The level that it pulls to.
        self.latch = 1  # Unknown after a reset, so the worse case for an active-high relay.
        self.pwm_hz = 0
        self.pwm_u16 = 0
        self.drop_interrupt()

    def drop_interrupt(self) -> None:
        self.handler: Callable[[], None] | None = None
        self.triggers = 0

    def level(self, now_us: int) -> int:
        if self.mode == "out":
            return self.latch
        if self.wave_hz:
            return 1 if now_us * self.wave_hz % PPM < self.wave_high_ppm else 0
        if self.wired_level is not None:
            return self.wired_level
        if self.pull is not None:
            return self.pull or int(self.stuck_high)
        return now_us // 70_000 & 1  # A floating input picks up noise.

    def next_edge_us(self, now_us: int) -> int:
        phase_ppm = now_us * self.wave_hz % PPM
        to_go_ppm = (self.wave_high_ppm if phase_ppm < self.wave_high_ppm else PPM) - phase_ppm
        return now_us + (to_go_ppm + self.wave_hz - 1) // self.wave_hz

    def driven_high_ppm(self) -> int | None:
        """The share of time that the chip drives it high, or None if it is not driven."""
        if self.mode == "pwm":
            return self.pwm_u16 * PPM // 65535
        return self.latch * PPM if self.mode == "out" else None
