"""`machine.Pin`, `ADC` and `PWM`, with each port's own limits and traps."""

from .chip import Chip
from .pad import FALLING, RISING, Pad

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_UNCHANGED = -1
_RP2_PULL_DOWN_LOAD_PPM = 20_000  # About 50k across a 1k divider.
_ESP32_LOW_ATTENUATION_UV = 950_000
_RADIO_LOADS_US = 3_000_000  # A Pico W's LED hangs on its radio. A guess, on the slow side.


class Pin:
    IN, OUT = 0, 1
    PULL_UP, PULL_DOWN = 1, 2
    IRQ_RISING, IRQ_FALLING = RISING, FALLING

    chip: Chip

    def __init__(
        self,
        gpio: "Any",
        mode: int | None = None,
        pull: int | None = _UNCHANGED,
        *,
        value: int | None = None,
    ) -> None:
        chip = self.chip
        if gpio == "LED" and chip.port == "rp2":
            if " W " in chip.spec["machine"]:
                chip.run_for(_RADIO_LOADS_US)
            gpio = 25
        if gpio not in chip.pads:
            raise ValueError("invalid pin")
        pad = self.pad = chip.pads[gpio]
        if mode is None:
            return
        input_only = gpio in chip.spec["input_only"]
        if mode == self.OUT and input_only:
            raise ValueError("pin can only be input")
        if not input_only and (pull != _UNCHANGED or chip.port == "rp2"):
            pad.pull = 1 if pull == self.PULL_UP else 0 if pull == self.PULL_DOWN else None
        if value is not None:
            pad.latch = 1 if value else 0
        pad.mode = "out" if mode == self.OUT else "in"
        chip.world.on_output()

    def value(self, level: object = None) -> int | None:
        pad = self.pad
        if level is None:
            return pad.level(self.chip.now_us)
        pad.falls += pad.latch and not level
        pad.latch = 1 if level else 0
        if pad.gpio not in self.chip.spi_pins:
            self.chip.world.on_output()
        return None

    def irq(
        self, handler: "Callable[[Pin], None] | None", trigger: int = RISING | FALLING, **more: bool
    ) -> None:
        pad, interrupting = self.pad, self.chip.interrupting
        if more and (self.chip.port != "rp2" or list(more) != ["hard"]):
            raise TypeError("extra keyword arguments given")
        if pad in interrupting:
            interrupting.remove(pad)
        pad.drop_interrupt()
        if handler:
            pad.handler = lambda: handler(self)
            pad.triggers = trigger
            interrupting.append(pad)


class _Adc:
    chip: Chip

    def __init__(self, gpio: int) -> None:
        if gpio not in self.chip.spec["adc_pins"]:
            raise ValueError("invalid pin")
        self._pad = self.chip.pads[gpio]

    def _pin_uv(self) -> int:
        pad = self._pad
        return pad.adc_fault(pad.wired_uv) if pad.adc_fault else pad.wired_uv


class Rp2Adc(_Adc):
    """Twelve bits, as a share of the supply. It has no `read_uv`."""

    def __init__(self, source: "Pin | int") -> None:
        first = self.chip.spec["adc_pins"][0]
        super().__init__(source.pad.gpio if isinstance(source, Pin) else first + source)
        if isinstance(source, Pin):  # A channel number does not set up the pad.
            self._pad.mode, self._pad.pull = "adc", None

    def read_u16(self) -> int:
        pin_uv = self._pin_uv()
        if self._pad.pull == 0:
            pin_uv -= pin_uv * _RP2_PULL_DOWN_LOAD_PPM // 1_000_000
        supply_uv: int = self.chip.spec["supply_uv"]
        counts = max(0, min((pin_uv * 4096 + supply_uv // 2) // supply_uv, 4095))
        return counts << 4 | counts >> 8


class Esp32Adc(_Adc):
    """Whole millivolts, clipped at both ends. Its raw counts are uncalibrated, so are left out."""

    ATTN_0DB, ATTN_11DB = 0, 3

    def __init__(self, source: Pin, *, atten: int = 3) -> None:
        super().__init__(source.pad.gpio)
        self._pad.mode = "adc"
        self._floor_uv, self._top_uv = self.chip.spec["adc_span_uv"]
        self._top_uv = self.chip.hardships.adc_top_uv or self._top_uv
        if atten != self.ATTN_11DB:
            self._top_uv = _ESP32_LOW_ATTENUATION_UV

    def read_uv(self) -> int:
        read_uv = self._pin_uv() + self.chip.hardships.adc_error_uv
        clipped_uv: int = max(self._floor_uv, min(read_uv, self._top_uv))
        return (clipped_uv + 500) // 1000 * 1000


class Pwm:
    chip: Chip

    def __init__(self, pin: Pin, *, freq: int | None = None, duty_u16: int | None = None) -> None:
        chip = self.chip
        pad = self._pad = pin.pad
        if pad.gpio in chip.spec["input_only"]:
            raise ValueError("invalid pin")
        if chip.port == "esp32":
            freq = 5000 if freq is None else freq
            duty_u16 = 32768 if duty_u16 is None else duty_u16
        if freq is not None and freq < chip.spec["lowest_pwm_hz"]:
            raise ValueError("freq too small")
        others = [other for other in chip.pads.values() if other.mode == "pwm" and other is not pad]
        if len({freq} | {other.pwm_hz for other in others}) > chip.spec["pwm_timers"]:
            raise RuntimeError("out of PWM timers")
        pad.mode = "pwm"
        for other in self._sharing(2):
            other.pwm_hz = freq or 0
        self._written_us = chip.now_us
        self._apply(self._checked(duty_u16 or 0))

    def _checked(self, duty: int) -> int:
        if 0 <= duty <= 65535:
            return duty
        if self.chip.port == "esp32":
            raise ValueError("duty_u16 must be from 0 to 65535")
        return 65535 if duty > 0 else duty * 7919 & 65535

    def freq(self, frequency_hz: int) -> None:
        if frequency_hz < self.chip.spec["lowest_pwm_hz"]:
            raise ValueError("freq too small")
        for pad in self._sharing(2):
            pad.pwm_hz = frequency_hz

    def duty_u16(self, duty: int) -> None:
        chip, duty = self.chip, self._checked(duty)
        period_us = 1_000_000 // (self._pad.pwm_hz or 1)
        early_us = self._written_us + period_us - chip.now_us
        if early_us > 0 and chip.spec["pwm_settles_in_periods"]:
            if not chip.hardships.pwm_spins:
                return
            chip.stall(early_us)
        self._written_us = chip.now_us
        if chip.hardships.pwm_waits_for_period:
            due_us = chip.now_us + period_us - chip.now_us % period_us
            chip.set_alarm(self._pad, due_us, lambda: self._apply(duty))
        else:
            self._apply(duty)

    def _apply(self, duty: int) -> None:
        for pad in self._sharing(1):
            pad.pwm_u16 = duty
            self.chip.world.on_output()

    def _sharing(self, channels: int) -> list[Pad]:
        """On an RP2040, pins 16 apart share a duty, and pairs of channels a frequency."""
        own = self._pad
        if self.chip.port != "rp2":
            return [own]
        group = _channel(own) // channels
        return [
            pad
            for pad in self.chip.pads.values()
            if pad.mode == "pwm" and _channel(pad) // channels == group
        ]


def _channel(pad: Pad) -> int:
    """An RP2350B's upper pins have eight channels of their own."""
    return pad.gpio % 16 if pad.gpio < 32 else 16 + pad.gpio % 8
