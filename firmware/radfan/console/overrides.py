"""Bench overrides. They wrap the decision, so the outputs still enforce the circuit's rules."""

from micropython import const

from radfan.core import reasons
from radfan.core.readings import Reading
from radfan.parts import attribute
from radfan.runtime.controller import Controller
from radfan.supervisor.fan import Fan

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_EXPIRES_MS = const(8000)
_STAGGER_MS = const(1000)
_LARGEST = const(32767)
_BENCH = const("bench override")
# These outrank a forced speed.
_PROTECTING = (reasons.CRANKING, reasons.OVERHEAT, reasons.LOGIC_HOT, reasons.POWER_HOT)


class _Swap:
    """One attribute, which has a false value only while the supervisor is looking."""

    def __init__(self, owner: object, name: str, value: object) -> None:
        self.owner = owner
        self.name = attribute(owner, name)
        self._value = value

    def swap(self) -> None:
        other = getattr(self.owner, self.name)
        setattr(self.owner, self.name, self._value)
        self._value = other


class _Forced:
    def __init__(self, fan: Fan, level: int, pin: "Any" = None, duty_permille: int = 0) -> None:
        self.fan = fan
        self.level = level
        self.pin = pin
        self.duty_permille = duty_permille
        self.running = fan.level > 0


class Overrides:
    def __init__(self, controller: Controller, limits: list) -> None:
        """`limits` pairs a reading with the real value at which every override ends."""
        self._controller = controller
        self._supervisor = controller.supervisor
        self._after_run = getattr(self._supervisor, "after_run", None)
        self._is_car = hasattr(self._supervisor, "fans_powered")  # Otherwise it is a fan module.
        self._limits = [(getattr(controller.readings, name), limit) for name, limit in limits]
        self._swaps: list[_Swap] = []
        self._forced: list[_Forced] = []
        self._left_ms = self._lasted_ms = self._stagger_ms = self._saved_after_run = 0
        self._real_decide = controller.scheduler.decide
        self._real_remember = controller.scheduler.remember
        self.active = False

    def _really_hot(self) -> bool:
        for reading, limit in self._limits:
            if reading.value is not None and reading.value >= limit:
                return True
        return False

    def _begin(self) -> None:
        if self._really_hot() or (not self.active and self._supervisor.overheat.active):
            raise ValueError("it is overheating: no override until it has cooled")
        if not self.active:
            self.active = self._controller.history.paused = True
            self._swaps, self._forced = [], []
            self._lasted_ms = 0
            self._saved_after_run = self._after_run.save() if self._after_run else 0
            self._controller.scheduler.decide = self._decide
            self._controller.scheduler.remember = lambda: None  # A reset ends every override.
        self._left_ms = _EXPIRES_MS

    def renew(self) -> bool:
        if self.active and self._left_ms > 0:
            self._left_ms = _EXPIRES_MS
        return self._left_ms > 0

    def release(self) -> None:
        self._left_ms = 0

    def tick(self, elapsed_ms: int) -> None:
        if self._left_ms > 0:
            self._left_ms -= elapsed_ms

    def _fan(self, name: str) -> Fan:
        for fan in self._controller.fans:
            if fan.name == name:
                return fan
        raise ValueError("no such fan: see status")

    def _replace(self, forced: _Forced) -> None:
        self._begin()
        if any(old.pin and old.fan is forced.fan for old in self._forced):
            self._controller.outputs[forced.fan.name].release()
        self._forced = [old for old in self._forced if old.fan is not forced.fan] + [forced]

    def force(self, name: str, level: int | None) -> None:
        fan = self._fan(name)
        if level is None or not 0 <= level <= fan.strategy.full_level:
            raise ValueError(f"the level must be 0 to {fan.strategy.full_level}")
        self._replace(_Forced(fan, level))

    def duty(self, name: str, duty_permille: int | None) -> None:
        fan = self._fan(name)
        pin = getattr(self._controller.outputs[name], "pwm_pin", None)
        if not (pin and self._is_car):
            raise ValueError("that is not a PWM fan module")
        if duty_permille is None or not 0 <= duty_permille <= 1000:
            raise ValueError("the duty must be 0 to 1000")
        self._replace(_Forced(fan, 0, pin, duty_permille))

    def inject(self, name: str, value: int | None) -> None:
        readings = self._controller.readings
        if name not in self._controller.history.reading_names:
            raise ValueError("no such reading: see status")
        target = getattr(readings, name)
        if isinstance(target, Reading) and (value is None or -_LARGEST <= value <= _LARGEST):
            swaps = [_Swap(target, "value", value), _Swap(target, "failed", value is None)]
        elif value in (0, 1):
            swaps = [_Swap(readings, name, value == 1)]
        else:
            raise ValueError("that value is out of range")
        self._begin()
        replaced = [(swap.owner, swap.name) for swap in swaps]
        self._swaps = [s for s in self._swaps if (s.owner, s.name) not in replaced] + swaps

    def _decide(self, outputs_busy: bool, elapsed_ms: int) -> None:
        """This runs inside a pass, so it must not allocate."""
        self._lasted_ms = min(self._lasted_ms + elapsed_ms, 1 << 29)
        if self._left_ms <= 0 or self._really_hot():
            self._end()
            self._real_decide(outputs_busy, 0)
            return
        really_cranking = self._controller.readings.cranking
        for swap in self._swaps:
            if not (really_cranking and swap.name == "cranking"):
                swap.swap()
        self._real_decide(outputs_busy, elapsed_ms)
        for swap in self._swaps:
            if not (really_cranking and swap.name == "cranking"):
                swap.swap()
        self._stagger_ms = max(self._stagger_ms - elapsed_ms, 0)
        for forced in self._forced:
            self._apply(forced)

    def _apply(self, forced: _Forced) -> None:
        fan = forced.fan
        if fan.reason in _PROTECTING or fan.strategy.blocked_reason or fan.paused:
            if forced.pin and not fan.level:
                self._controller.outputs[fan.name].release()
            forced.running = fan.level > 0
            return
        if forced.level and not forced.running:
            if self._stagger_ms:
                fan.level = 0
                return
            self._stagger_ms = _STAGGER_MS
        forced.running = forced.level > 0
        fan.level = forced.level if self._is_car else min(forced.level, self._supervisor.ceiling)
        fan.reason = _BENCH
        if self._is_car:
            self._supervisor.fans_powered = True
        if forced.pin:
            forced.pin.set(forced.duty_permille)

    def _end(self) -> None:
        controller = self._controller
        self.active = controller.history.paused = False
        self._left_ms = 0
        controller.scheduler.decide = self._real_decide
        controller.scheduler.remember = self._real_remember
        if self._after_run:
            self._after_run.restore(self._saved_after_run, self._lasted_ms)
        for forced in self._forced:
            if forced.pin:
                controller.outputs[forced.fan.name].release()
        # The real demand takes over now, with no minimum run or rest time left to serve.
        for fan in controller.fans:
            fan.level = fan.rest_left_ms = 0
