"""The chip's time, watchdog, interrupts and resets."""

from .pad import FALLING, PPM, RISING, Pad
from .usb import Usb

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

NEVER_US = 1 << 60

POWER_ON = "power-on"
REQUESTED = "requested"
WATCHDOG = "watchdog"


class Reset(BaseException):
    """Unwinds the firmware. Like a real reset, `except Exception` cannot stop it."""

    def __init__(self, cause: str) -> None:
        self.cause = cause


class InjectedCrash(Exception):  # noqa: N818
    """An exception that the firmware was given on purpose."""


class World:
    """Everything outside the chip."""

    next_us = NEVER_US

    def act(self) -> None:
        """Called when the time reaches `next_us`, which it must then move on."""

    def on_output(self) -> None:
        """The firmware has changed what a pad drives."""

    def on_sleep(self) -> None:
        """The firmware has finished a pass."""


class Chip:
    def __init__(self, spec: "dict[str, Any]", world: World) -> None:
        self.spec = spec
        self.port: str = spec["port"]
        self.world = world
        self.pads = {gpio: Pad(gpio) for gpio in spec["pins"]}
        self.now_us = 0
        # An ESP32 may or may not hold its outputs through a requested reset.
        self.keeps_outputs = self.port == "esp32"
        self.interrupting: list[Pad] = []
        self.usb = Usb(self)
        self.spi_pins: list[int] = []  # Clock, out, in and select.
        self.spi_device: Any = None
        self.power_fails_us: int = NEVER_US
        self.reset(POWER_ON)

    def reset(self, cause: str) -> None:
        self.reset_cause = cause
        self.reset_us = self.now_us
        self.watchdog_us = 0
        self.power_fails_us = NEVER_US if cause == POWER_ON else self.power_fails_us
        self.watchdog_due_us = NEVER_US
        self.hung = self.crashing = False
        self.stop_timer()
        self.interrupting.clear()
        self.usb.reset()
        if cause == POWER_ON:
            self.scratch = [0] * 8
            self.rtc_memory = b""
        elif cause == REQUESTED:
            self.scratch[4] = 0
        for pad in self.pads.values():
            if pad.mode == "out" and cause == REQUESTED and self.keeps_outputs:
                continue
            pad.reset(0 if self.port == "rp2" else None)
        self.world.on_output()

    def wire(self, gpio: int, level: int | None, wave_hz: int = 0, high_ppm: int = 0) -> None:
        """Put a level on a pad, or let it float; or, given a frequency, a square wave."""
        pad = self.pads[gpio]
        before = pad.level(self.now_us)
        if wave_hz and not 0 < high_ppm < PPM:
            level, wave_hz = high_ppm // PPM, 0
        pad.wired_level, pad.wave_hz, pad.wave_high_ppm = level, wave_hz, high_ppm
        if pad.level(self.now_us) != before:
            self._edge(pad)

    def start_timer(self, period_us: int, callback: "Callable[[], None]") -> None:
        self._timer_period_us, self._on_timer = period_us, callback
        self._timer_due_us: int = self.now_us + period_us

    def stop_timer(self) -> None:
        self._timer_due_us = NEVER_US

    def feed_watchdog(self) -> None:
        self.watchdog_due_us = self.now_us + self.watchdog_us

    def sleep_us(self, duration_us: int) -> None:
        self.world.on_sleep()
        self.run_for(duration_us)
        while self.hung:
            self.run_for(1_000_000)
        if self.crashing:
            self.crashing = False
            raise InjectedCrash

    def run_for(self, duration_us: int) -> None:
        end_us = self.now_us + duration_us
        world = self.world
        while True:
            until_us = min(
                end_us, world.next_us, self.watchdog_due_us, self.power_fails_us, self._timer_due_us
            )
            if self.interrupting:
                self._interrupt_until(until_us)
            self.now_us = until_us
            if until_us == world.next_us:
                world.act()
            elif until_us == self.watchdog_due_us:
                raise Reset(WATCHDOG)
            elif until_us == self.power_fails_us:
                raise Reset(POWER_ON)
            elif until_us == self._timer_due_us:
                self._timer_due_us += self._timer_period_us
                self._on_timer()
            else:
                return

    def _interrupt_until(self, until_us: int) -> None:
        # Pad by pad: each sees its own edges in order, and their handlers share nothing.
        start_us = self.now_us
        for pad in tuple(self.interrupting):
            edge_us = start_us
            while pad.wave_hz and pad.handler:
                edge_us = pad.next_edge_us(edge_us)
                if edge_us > until_us:
                    break
                self.now_us = edge_us
                if pad.triggers == RISING | FALLING:  # The busiest path of a simulation.
                    pad.handler()
                else:
                    self._edge(pad)

    def _edge(self, pad: Pad) -> None:
        if pad.handler and pad.triggers & (RISING if pad.level(self.now_us) else FALLING):
            pad.handler()
