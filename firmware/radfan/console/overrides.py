"""Bench overrides: false readings, and forced speeds that take their place in the order."""

from micropython import const

from radfan.core.readings import LIVE, LOST, Reading, Readings
from radfan.storage.backup import Countdowns

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.outputs.base import Output
    from radfan.runtime.controller import Controller
    from radfan.supervisor.fan import Fan

_FAULTS_LINGER_MS = const(500)
_LARGEST = const(32767)


class _Injection:
    """A false reading. `swap` exchanges it with the real one, so twice puts all back."""

    def swap(self) -> None:
        raise NotImplementedError


class _Value(_Injection):
    def __init__(self, reading: Reading, value: int | None) -> None:
        self._reading = reading
        self._value = value
        self._failed = value is None
        self._pending = False

    def swap(self) -> None:
        reading = self._reading
        reading.value, self._value = self._value, reading.value
        reading.failed, self._failed = self._failed, reading.failed
        reading.pending, self._pending = self._pending, reading.pending


class _Switch(_Injection):
    def __init__(self, readings: Readings, name: str, on: bool) -> None:
        self._readings = readings
        self._name = name
        self._on = on
        self._signal = LIVE

    def swap(self) -> None:
        readings, name = self._readings, self._name
        real = getattr(readings, name)
        setattr(readings, name, self._on)
        self._on = real
        readings.signals[name], self._signal = self._signal, readings.signals[name]


class Overrides:
    """They expire unless renewed, and end as soon as the real engine needs its fans."""

    def __init__(self, controller: "Controller", limits: list, expires_ms: int) -> None:
        """`limits` pairs a reading with the real value at which every override ends."""
        self._controller = controller
        self._expires_ms = expires_ms
        self._readings = controller.readings
        self._limits = [(getattr(controller.readings, name), limit) for name, limit in limits]
        self._injections: dict[str, _Injection] = {}
        self._duties: list[tuple[Fan, Output, int]] = []
        self._countdowns = Countdowns(controller.health.memory)
        self._left_ms = 0
        self._was_in_use = False
        self.active = False

    def _really_in_use(self) -> bool:
        """While overrides are in force the car's state is a false one, so it cannot be asked."""
        readings = self._readings
        return self._was_in_use or readings.ignition or readings.engine_running is True

    def _objection(self) -> str | None:
        """What is really wrong with the engine. The readings must be the real ones."""
        for reading, limit in self._limits:
            if reading.value is not None and reading.value >= limit:
                return "it is overheating: no override until it has cooled"
        readings = self._readings
        if self._really_in_use():
            if readings.coolant_dc.failed:
                return "the coolant sensor has failed: no override until it is mended"
            if readings.coolant_switch or readings.signals["coolant_switch"] == LOST:
                return "the coolant switch is closed: no override until it has opened"
        return None

    def _begin(self) -> None:
        car = self._controller.car
        if not self.active:
            self._was_in_use = car.in_use
            if car.overheating:
                raise ValueError("it is overheating: no override until it has cooled")
        objection = self._objection()
        if objection:
            raise ValueError(objection)
        if not self.active:
            self.active = True
            self._injections, self._duties = {}, []
            self._countdowns = Countdowns(self._controller.health.memory)
            self._controller.decide_through(self)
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
        injection: _Injection
        if isinstance(target, Reading) and (value is None or -_LARGEST <= value <= _LARGEST):
            injection = _Value(target, value)
        elif value in (0, 1):
            injection = _Switch(self._readings, names[names.index(name)], value == 1)
        else:
            raise ValueError("that value is out of range")
        self._begin()
        self._injections[name] = injection

    def decide(self, outputs_busy: bool, elapsed_ms: int) -> None:
        """This runs inside a pass, so it must not allocate."""
        controller = self._controller
        controller.history.ignore_faults(_FAULTS_LINGER_MS)
        self._countdowns.pass_time(elapsed_ms)
        self._left_ms -= elapsed_ms
        if self._left_ms <= 0 or self._objection():
            self._end()
            controller.supervisor.update(outputs_busy, 0)
            return
        really_cranking = self._readings.cranking
        self._readings.really_in_use = self._really_in_use()
        self._swap(really_cranking)
        controller.supervisor.update(outputs_busy, elapsed_ms)
        self._swap(really_cranking)
        for fan, output, duty_permille in self._duties:
            output.hold_duty(duty_permille if fan.on_bench else None)

    def _swap(self, really_cranking: bool) -> None:
        for name in self._injections:
            if not (really_cranking and name == "cranking"):
                self._injections[name].swap()

    def _end(self) -> None:
        controller = self._controller
        self.active = self._readings.really_in_use = False
        self._left_ms = 0
        controller.decide_through(None)
        for fan in controller.fans:
            fan.force(None)
            controller.outputs[fan.name].hold_duty(None)
            controller.outputs[fan.name].hold_frequency(None)
        # The real car takes over, as it was when the overrides began.
        controller.supervisor.recall(0, False)
