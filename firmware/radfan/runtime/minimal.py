"""The last resort: full speed while a guess may cool, with little of the code that has failed.

The host works out the plan, which is the order in which this circuit's pins may go on. With no
configuration there is no plan, and the pins are left undriven.
"""

import micropython
from micropython import const

from radfan.core import reasons
from radfan.hal import chip
from radfan.hal.clock import Clock
from radfan.hal.pins import OutputPin
from radfan.hal.pwm import PwmPin
from radfan.outputs.base import Output
from radfan.runtime.control import Control
from radfan.runtime.health import Health
from radfan.runtime.minimal_car import MinimalCar
from radfan.storage.config import Config

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

_PASS_MS = const(20)
_STEP_MS = const(1000)
_DEAD_MS = const(300)  # Before the first step: a relay may only just have opened.
_RETRY_AFTER_OFF_MS = const(10_000)


class _Line(Output):
    """One pin, which is off or on. For a PWM pin those are two duties."""

    def __init__(self, spec: dict) -> None:
        self.needs: list[str] | None = spec.get("needs")  # With None, it stays off.
        self._safe_on = bool(spec.get("safe_on"))
        self._duties_permille: list[int] = spec.get("duties_permille", [])
        self._pwm = PwmPin(spec, self._duties_permille[0]) if self._duties_permille else None
        self._relay = None if self._pwm else OutputPin(spec)

    def set(self, on: bool) -> None:
        if self._pwm:
            self._pwm.set(self._duties_permille[on])
        elif self._relay:  # pragma: no branch - it has one or the other.
            self._relay.set(on)

    def release(self) -> None:
        self.set(self._safe_on)


class MinimalMode(Control):
    def __init__(
        self,
        config: Config,
        settings: dict | None,
        health: Health,
        outputs: list[Output],
        feed: "Callable[[], None]",
    ) -> None:
        mode = reasons.MINIMAL_MODE if settings else reasons.NO_CONFIGURATION
        super().__init__(config, health, outputs, mode)
        plan = settings["minimal"] if settings else {"steps": [], "others": {}}
        # Built last to first, which is the safe order for turning them off.
        self._steps = [_Line(spec) for spec in reversed(plan["steps"])][::-1]
        self._others = {name: _Line(spec) for name, spec in plan["others"].items()}
        outputs += self._steps + list(self._others.values())
        self._car = MinimalCar(settings, health) if settings else None
        self._led = None if settings else chip.port.board_led()
        self._feed = feed
        self._steps_wanted = self._steps_on = 0
        self._since_step_ms = _STEP_MS - _DEAD_MS
        self._off_ms = self._up_ms = 0

    def is_cooling(self) -> bool:
        return self._steps_wanted > 0

    def _run_pass(self, car: MinimalCar, elapsed_ms: int) -> None:
        car.update(elapsed_ms)
        wanted = 0
        for step in self._steps if car.may_cool else ():
            if step.needs is None or ("engine_running" in step.needs and not car.engine_fed):
                break
            wanted += 1
        self._step_towards(wanted)

        for name, on in (
            ("power_hold", car.board_needed),
            ("fan_wake", car.in_use),
            ("warning_lamp", car.in_use),
        ):
            if name in self._others:
                self._others[name].set(on)
        if car.key_on and self._off_ms == _RETRY_AFTER_OFF_MS:
            # A new drive is the safest time to give the full firmware another chance.
            self.health.forgive(for_good=False)
            self.stop()
            chip.restart()
        self._off_ms = 0 if car.in_use else min(self._off_ms + elapsed_ms, _RETRY_AFTER_OFF_MS)

    def _step_towards(self, wanted: int) -> None:
        self._steps_wanted = wanted
        while self._steps_on > wanted:
            self._steps_on -= 1
            self._steps[self._steps_on].set(False)
            self._since_step_ms = 0
        if self._steps_on < wanted and self._since_step_ms == _STEP_MS:
            self._steps[self._steps_on].set(True)
            self._steps_on += 1
            self._since_step_ms = 0

    def _record_faults(self) -> None:
        try:
            from radfan.storage.fault_log import FaultLog

            log = FaultLog()
            # Only new codes, since a board that keeps restarting must not wear its flash out.
            new_codes = [code for code in self.faults.active_codes() if code not in log.faults]
            for code in new_codes:
                log.count(code, {})
            if new_codes:
                log.store()
        except Exception:
            pass  # This may be the very code that is broken, and cooling matters more.

    def run_forever(self) -> None:
        clock = Clock()
        console = None
        recorded = False
        while True:
            elapsed_ms = clock.lap_ms()
            self._since_step_ms = min(self._since_step_ms + elapsed_ms, _STEP_MS)
            if self._car:
                self._run_pass(self._car, elapsed_ms)
            self._feed()
            self._up_ms = (self._up_ms + elapsed_ms) & 0xFFFFF
            if self._led:
                self._led.value(self._up_ms >> 7 & 1)
            if self._since_step_ms == _STEP_MS:  # Not in a relay sequence.
                if self._up_ms >= 60_000:
                    self.health.forget_interrupt()
                if console:
                    console(True)
                elif self._up_ms > 3 * _STEP_MS or not self._steps:
                    console = _console(self)  # It may be what hangs, so the fans go first.
                if not recorded and self._up_ms > 5 * _STEP_MS:
                    recorded = True
                    self._record_faults()
            clock.finish_lap(_PASS_MS)


def _console(control: Control) -> "Callable[[bool], None]":
    try:
        from radfan.console.loader import ConsoleLoader

        return ConsoleLoader(control).chore
    except Exception:
        micropython.kbd_intr(3)  # There must be some way in, to replace the firmware.
        return lambda may_write: None
