"""The last resort: full speed with the ignition, using almost none of the code that has failed.

The host works out the plan, which is the order in which this circuit's pins may go on. With no
configuration there is no plan, and the pins are left undriven.
"""

import micropython
from micropython import const

from radfan.core import reasons
from radfan.hal import chip
from radfan.hal.clock import Clock
from radfan.hal.pins import OutputPin, input_pin
from radfan.hal.pwm import PwmPin
from radfan.runtime.health import Health

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_PASS_MS = const(20)
_STEP_MS = const(1000)
_DEAD_MS = const(300)  # Before the first step: a relay may only just have opened.
_CRANKING_LIMIT_MS = const(30_000)
_CRANKING_FORGOTTEN_MS = const(10_000)
_RETRY_AFTER_OFF_MS = const(10_000)
_NO_PLAN: dict = {"steps": [], "switches": {}, "guards": [], "lamp": None, "power": []}


class _Switch:
    def __init__(self, spec: dict) -> None:
        self._read = input_pin(spec).value
        self._off_level: int = spec["active_low"]
        self._previous = self.on = self._read() != self._off_level

    def poll(self) -> None:
        now = self._read() != self._off_level
        if now == self._previous:
            self.on = now
        self._previous = now


class _Step:
    def __init__(self, spec: dict) -> None:
        self.needs: list[str] | None = spec["needs"]  # With None, it stays off.
        self._values = spec.get("duties_permille", (False, True))
        self._pin: Any = (
            PwmPin(spec, self._values[0]) if "duties_permille" in spec else OutputPin(spec)
        )

    def set(self, on: bool) -> None:
        self._pin.set(self._values[on])


class _Guard:
    """A thermal stop. It starts latched, since the one that it replaces may have been."""

    def __init__(self, spec: dict) -> None:
        self._read_raw = chip.port.adc_reader(spec["pin"])
        self._short_raw, self._stop_raw, self._resume_raw = spec["raw"]
        self._stopped = True

    def allows(self) -> bool:
        try:
            raw = self._read_raw()
        except OSError:
            raw = -1
        if raw <= self._short_raw or raw > self._resume_raw:
            self._stopped = False  # The plan's speed is one that is safe with no sensor.
        elif raw <= self._stop_raw:
            self._stopped = True
        return not self._stopped


class MinimalMode:
    def __init__(self, config: dict | None, health: Health, feed: "Callable[[], None]") -> None:
        plan = config["minimal"] if config else _NO_PLAN
        # Built last to first, which is the safe order for turning them off.
        self._steps = [_Step(spec) for spec in reversed(plan["steps"])][::-1]
        self._switches = {name: _Switch(spec) for name, spec in plan["switches"].items()}
        self._guards = [_Guard(spec) for spec in plan["guards"]]
        self._with_ignition = [OutputPin(spec) for spec in plan["power"]]
        if plan["lamp"]:
            self._with_ignition.append(OutputPin(plan["lamp"]))
        self._led = None if config else chip.port.board_led()
        self.health = health
        self._feed = feed
        self.steps_wanted = self._steps_on = 0
        self._since_step_ms = _STEP_MS - _DEAD_MS
        self._cranking_ms = self._quiet_ms = self._off_ms = self._up_ms = 0
        self.faults = health.faults
        self.scheduler = self
        self.reason = reasons.MINIMAL_MODE if config else reasons.NO_CONFIGURATION

    def _is_on(self, name: str, if_unwired: bool) -> bool:
        return self._switches[name].on if name in self._switches else if_unwired

    def _steps_allowed(self, elapsed_ms: int) -> int:
        cranking = self._is_on("cranking", False)
        self._quiet_ms = 0 if cranking else min(self._quiet_ms + elapsed_ms, _CRANKING_FORGOTTEN_MS)
        if self._quiet_ms == _CRANKING_FORGOTTEN_MS:
            self._cranking_ms = 0
        elif self._cranking_ms < _CRANKING_LIMIT_MS and (cranking or self._cranking_ms):
            self._cranking_ms += elapsed_ms
        allowed = not cranking or self._cranking_ms >= _CRANKING_LIMIT_MS
        for guard in self._guards:
            allowed = guard.allows() and allowed
        count = 0
        for step in self._steps:
            allowed = allowed and step.needs is not None
            for name in step.needs or ():
                allowed = allowed and self._is_on(name, True)
            count += allowed
        return count

    def run_pass(self, elapsed_ms: int) -> None:
        for name in self._switches:
            self._switches[name].poll()
        allowed = self.steps_wanted = self._steps_allowed(elapsed_ms)
        self._since_step_ms = min(self._since_step_ms + elapsed_ms, _STEP_MS)
        while self._steps_on > allowed:
            self._steps_on -= 1
            self._steps[self._steps_on].set(False)
            self._since_step_ms = 0
        if self._steps_on < allowed and self._since_step_ms == _STEP_MS:
            self._steps[self._steps_on].set(True)
            self._steps_on += 1
            self._since_step_ms = 0

        ignition = self._is_on("ignition", True)
        for pin in self._with_ignition:
            pin.set(ignition)
        if ignition and self._off_ms == _RETRY_AFTER_OFF_MS:
            # A new drive is the safest time to give the full firmware another chance.
            self.health.forgive(for_good=False)
            chip.restart()
        self._off_ms = 0 if ignition else min(self._off_ms + elapsed_ms, _RETRY_AFTER_OFF_MS)

    def release(self) -> None:
        for step in reversed(self._steps):
            step.set(False)

    def _record_faults(self) -> None:
        try:
            from radfan.storage import fault_log

            log = fault_log.load()
            # Only new codes, since a board that keeps restarting must not wear its flash out.
            new_codes = [code for code in self.faults.active_codes() if code not in log["faults"]]
            for code in new_codes:
                fault_log.count_fault(log["faults"], code, 1, {})
            if new_codes:
                fault_log.store(log)
        except Exception:
            pass  # This may be the very code that is broken, and cooling matters more.

    def run_forever(self) -> None:
        clock = Clock()
        console = None
        recorded = False
        while True:
            elapsed_ms = clock.lap_ms()
            self.run_pass(elapsed_ms)
            self._feed()
            self._up_ms = (self._up_ms + elapsed_ms) & 0xFFFFF
            if self._led:
                self._led.value(self._up_ms >> 7 & 1)
            if self._since_step_ms == _STEP_MS:  # Not in a relay sequence.
                self.health.interrupted = self.health.interrupted and self._up_ms < 60_000
                if console:
                    console(True)
                elif self._up_ms > 3 * _STEP_MS or not self._steps:
                    console = _console(self)  # It may be what hangs, so the fans go first.
                if not recorded and self._up_ms > 5 * _STEP_MS:
                    recorded = True
                    self._record_faults()
            clock.finish_lap(_PASS_MS)


def _console(controller: MinimalMode) -> "Callable[[bool], None]":
    try:
        from radfan.console.loader import Doorbell

        return Doorbell(controller).chore
    except Exception:
        micropython.kbd_intr(3)  # There must be some way in, to replace the firmware.
        return lambda may_write: None
