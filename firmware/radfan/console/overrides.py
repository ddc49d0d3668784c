"""Bench overrides: false readings, and forced speeds that take their place in the order."""

from micropython import const

from radfan.core.job import Job
from radfan.core.readings import LIVE, LOST, Reading, Readings
from radfan.storage.backup import Countdown

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.outputs.base import Output
    from radfan.runtime.controller import Controller
    from radfan.supervisor.fan import Fan

_FAULTS_LINGER_MS = const(500)
_LARGEST = const(32767)


class Overrides(Job):
    """They expire unless renewed, and end as soon as the real engine needs its fans."""

    def __init__(self, controller: "Controller", limits: list, expires_ms: int) -> None:
        """`limits` pairs a reading with the real value at which every override ends."""
        self._controller = controller
        self._expires_ms = expires_ms
        self._readings = controller.readings
        self._limits = [(getattr(controller.readings, name), limit) for name, limit in limits]
        self._false: dict[str, Reading | bool] = {}  # The injected readings, by name.
        self._seen = Readings()  # What the rules are shown: those, and else the real ones.
        self._duties: list[tuple[Fan, Output, int]] = []
        self._countdown = Countdown(controller.health.memory)
        self._left_ms = 0
        self.active = False
        controller.scheduler.add(self)

    def _really_in_use(self) -> bool:
        """While overrides are in force the car's state is a false one, so it cannot be asked."""
        return self._readings.ignition or self._readings.engine_running is True

    def _objection(self) -> str | None:
        """What is really wrong with the engine."""
        for reading, limit in self._limits:
            if reading.value is not None and reading.value >= limit:
                return "it is overheating: no override until it has cooled"
        readings = self._readings
        in_use = self._really_in_use()
        if in_use and readings.coolant_dc.failed:
            return "the coolant sensor has failed: no override until it is mended"
        closed = readings.coolant_switch or readings.signals["coolant_switch"] == LOST
        if closed and (in_use or self._controller.car.engine_shows):
            return "the coolant switch is closed: no override until it has opened"
        return None

    def _begin(self) -> None:
        if not self.active and self._controller.car.overheating:
            raise ValueError("it is overheating: no override until it has cooled")
        if objection := self._objection():
            raise ValueError(objection)
        if not self.active:
            self.active = True
            self._false, self._duties = {}, []
            self._countdown = Countdown(self._controller.health.memory)
            self._show()  # Its first call may allocate.
            self._controller.bench = self._readings_to_go_by
        self._left_ms = self._expires_ms

    def renew(self) -> bool:
        if self.active and self._left_ms > 0:
            self._left_ms = self._expires_ms
        return self._left_ms > 0

    def release(self) -> None:
        self._left_ms = 0

    def _fan(self, name: str) -> "Fan":
        for fan in self._controller.fans:
            if fan.name == name:
                return fan
        raise ValueError("no such fan: see status")

    def _force(self, fan: "Fan", level: int, has_raw_duty: bool = False) -> None:
        self._begin()
        self._duties = [held for held in self._duties if held[0] is not fan]
        if not has_raw_duty:  # Between two duties, a moment of off would restart the fan.
            self._controller.outputs[fan.name].hold_duty(None)
        fan.force(level, has_raw_duty)

    def force(self, name: str, level: int | None) -> None:
        fan = self._fan(name)
        if level is None or not 0 <= level <= fan.strategy.full_level:
            raise ValueError(f"the level must be 0 to {fan.strategy.full_level}")
        self._force(fan, level)

    def _signal(self, name: str) -> "Output":
        output = self._controller.outputs[self._fan(name).name]
        if not output.takes_duty:
            raise ValueError("that is not a PWM fan module")
        return output

    def frequency(self, name: str, frequency_hz: int | None) -> None:
        output = self._signal(name)
        if frequency_hz is None or not 10 <= frequency_hz <= 50_000:
            raise ValueError("the frequency must be 10 to 50000")
        self._begin()
        output.hold_frequency(frequency_hz)

    def duty(self, name: str, duty_permille: int | None) -> None:
        fan, output = self._fan(name), self._signal(name)
        if duty_permille is None or not 0 <= duty_permille <= 1000:
            raise ValueError("the duty must be 0 to 1000")
        self._force(fan, 0, True)
        self._duties.append((fan, output, duty_permille))

    def inject(self, name: str, value: int | None) -> None:
        names = self._controller.reading_names
        if name not in names:
            raise ValueError("no such reading: see status")
        target = getattr(self._readings, name)
        false: Reading | bool
        if isinstance(target, Reading) and (value is None or -_LARGEST <= value <= _LARGEST):
            false = Reading()
            false.value, false.wired, false.failed = value, True, value is None
        elif value in (0, 1):
            false = value == 1
        else:
            raise ValueError("that value is out of range")
        self._begin()
        self._false[name] = false

    def _readings_to_go_by(self, elapsed_ms: int) -> Readings:
        """Before each decision. It runs inside a pass, so it must not allocate."""
        self._controller.faults.false_for_ms = _FAULTS_LINGER_MS
        self._countdown.pass_time(elapsed_ms)
        self._left_ms -= elapsed_ms
        if self._left_ms <= 0 or self._objection():
            self._end()
            return self._readings
        self._show()
        return self._seen

    def _show(self) -> None:
        real, seen = self._readings, self._seen
        seen.settled = real.settled
        seen.really_in_use = self._really_in_use()
        for name in self._controller.reading_names:
            is_false = name in self._false and not (name == "cranking" and real.cranking)
            setattr(seen, name, self._false[name] if is_false else getattr(real, name))
            if name in real.signals:
                seen.signals[name] = LIVE if is_false else real.signals[name]

    def after_decision(self, elapsed_ms: int) -> None:
        for fan, output, duty_permille in self._duties if self.active else ():
            output.hold_duty(duty_permille if fan.on_bench else None)

    def _end(self) -> None:
        controller = self._controller
        self.active = False
        self._left_ms = 0
        controller.bench = None
        for fan in controller.fans:
            fan.force(None)
            controller.outputs[fan.name].hold_duty(None)
            controller.outputs[fan.name].hold_frequency(None)
        # The real car takes over, as it was when the overrides began.
        controller.supervisor.recall(self._readings, 0)
