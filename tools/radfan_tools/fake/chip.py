"""The chip's time, watchdog, interrupts and resets."""

from .hardships import Hardships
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

# For a spec that leaves them out.
_USUAL_FACTS: "dict[str, Any]" = {
    "machine": "Raspberry Pi Pico with RP2040",
    "scratch_address": 0x4005800C,
    "pull_down_works": True,
    "boot_levels": [],
    "pwm_timers": 8,
    "pwm_settles_in_periods": 0,
}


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
        self.spec = spec = _USUAL_FACTS | spec
        self.hardships = Hardships()
        self.port: str = spec["port"]
        self.world = world
        self.pads = {gpio: Pad(gpio) for gpio in spec["pins"]}
        self.now_us = 0
        # An ESP32 may or may not hold its outputs through a requested reset.
        self.keeps_outputs = self.port == "esp32"
        self.interrupting: list[Pad] = []
        self.interrupts_run = 0
        self._alarms: dict[object, tuple[int, Callable[[], None]]] = {}
        self._alarm_us = NEVER_US
        self.rtc_memory = b""  # It can outlive a dip in the supply, so nothing here clears it.
        self.usb = Usb(self)
        self.spi_pins: list[int] = []  # Clock, out, in and select.
        self.spi_device: Any = None
        self.i2c_pins: list[int] = []  # Data and clock.
        self.i2c_device: Any = None
        self.power_fails_us: int = NEVER_US
        self.reset(POWER_ON)

    def reset(self, cause: str) -> None:
        self.reset_cause = cause
        self.reset_us = self.now_us
        self.watchdog_us = 0
        self.power_fails_us = NEVER_US if cause == POWER_ON else self.power_fails_us
        self.watchdog_due_us = NEVER_US
        self.hung = self.crashing = self.crashed = False
        self.stop_timer()
        self.interrupting.clear()
        self.usb.reset()
        if cause == POWER_ON:
            self.scratch = [0] * 8
        elif cause == REQUESTED:
            self.scratch[4] = 0
        kept = self.keeps_outputs and cause == REQUESTED
        all_kept = self.hardships.pins_outlive_watchdog and cause != POWER_ON
        pulls = dict(self.spec["boot_levels"])
        for pad in self.pads.values():
            if not ((pad.mode == "out" and kept) or (pad.mode in ("out", "pwm") and all_kept)):
                pad.reset(0 if self.port == "rp2" else pulls.get(pad.gpio))
                self.set_alarm(pad, 0, None)  # A pin that is kept still gets its next duty.
        self.world.on_output()

    def can_start(self) -> bool:
        """With a strapping pin held at the wrong level, it waits in its ROM instead."""
        return all(
            self.pads[gpio].wired_level in (None, level) for gpio, level in self.spec["boot_levels"]
        )

    def wire(self, gpio: int, level: int | None, wave_hz: int = 0, high_ppm: int = 0) -> None:
        """Put a level on a pad, or let it float; or, given a frequency, a square wave."""
        pad = self.pads[gpio]
        before = pad.level(self.now_us)
        if wave_hz and not 0 < high_ppm < PPM:
            level, wave_hz = high_ppm // PPM, 0
        pad.stuck_high = bool(before and pad.mode == "in" and not self.spec["pull_down_works"])
        pad.wired_level, pad.wave_hz, pad.wave_high_ppm = level, wave_hz, high_ppm
        if pad.level(self.now_us) != before:
            self._edge(pad)

    def set_alarm(self, key: object, due_us: int, action: "Callable[[], None] | None") -> None:
        """It replaces any alarm with this key. With no action, it only cancels that one."""
        self._alarms.pop(key, None)
        if action:
            self._alarms[key] = (due_us, action)
        self._alarm_us = min([NEVER_US] + [alarm[0] for alarm in self._alarms.values()])

    def start_timer(self, period_us: int, callback: "Callable[[], None]") -> None:
        def ring() -> None:
            self.start_timer(period_us, callback)
            callback()

        self.set_alarm("timer", self.now_us + period_us, ring)

    def stop_timer(self) -> None:
        self.set_alarm("timer", 0, None)

    def work(self, duration_us: int) -> None:
        """The program runs for this long, and for as much longer as interrupts take from it."""
        while duration_us:
            before = self.interrupts_run
            self.run_for(duration_us)
            duration_us = (self.interrupts_run - before) * self.hardships.handler_us

    def stall(self, duration_us: int) -> None:
        """With interrupts off. Of the edges on a pin meanwhile, only one is seen."""
        waiting, self.interrupting = self.interrupting, []
        self.run_for(duration_us)
        self.interrupting = waiting
        for pad in tuple(waiting):
            if pad.wave_hz and pad.handler:
                pad.handler()

    def use_flash(self, read_bytes: int | None) -> None:
        """None is a write."""
        hardships = self.hardships
        if read_bytes is None and hardships.flash_write_us:
            self.stall(hardships.flash_write_us)
        elif read_bytes is not None:
            self.work(hardships.flash_read_us * (1 + read_bytes // 1024))

    def feed_watchdog(self) -> None:
        self.watchdog_due_us = self.now_us + self.watchdog_us
        self.crashed = False  # It may only have dropped a part.

    def sleep_us(self, duration_us: int) -> None:
        self.world.on_sleep()
        self.run_for(duration_us)
        self.fail_if_due()

    def fail_if_due(self) -> None:
        while self.hung:
            self.run_for(1_000_000)
        if self.crashing:
            self.crashing, self.crashed = False, True
            raise InjectedCrash

    def run_for(self, duration_us: int) -> None:
        end_us = self.now_us + duration_us
        world = self.world
        while True:
            until_us = min(
                end_us, world.next_us, self.watchdog_due_us, self.power_fails_us, self._alarm_us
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
            elif until_us == self._alarm_us:
                self._ring_alarm()
            else:
                return

    def _ring_alarm(self) -> None:
        for key, (due_us, action) in self._alarms.items():
            if due_us == self.now_us:
                self.set_alarm(key, 0, None)
                action()
                return

    def _interrupt_until(self, until_us: int) -> None:
        # Pad by pad: each sees its own edges in order, and their handlers share nothing.
        start_us, late_us = self.now_us, self.hardships.handler_late_us
        for pad in tuple(self.interrupting):
            edge_us = start_us
            while pad.wave_hz and pad.handler:
                edge_us = pad.next_edge_us(edge_us)
                if edge_us > until_us:
                    break
                self.now_us = edge_us
                # Both edges are the busiest path of a simulation.
                if pad.triggers == RISING | FALLING or self._triggers(pad):
                    if late_us:
                        self.now_us += self.interrupts_run**3 // 7 % late_us
                    self.interrupts_run += 1
                    pad.handler()

    def _triggers(self, pad: Pad) -> bool:
        return bool(pad.triggers & (RISING if pad.level(self.now_us) else FALLING))

    def _edge(self, pad: Pad) -> None:
        if pad.handler and self._triggers(pad):
            pad.handler()
