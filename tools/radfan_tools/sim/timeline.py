"""Boils a trace down to what a person wants to know: when each fan changed, and why."""

from collections.abc import Callable
from dataclasses import dataclass

from radfan.core import reasons
from radfan_tools.fake.tracer import RESTARTING, UNPOWERED
from radfan_tools.presets.fans import FanReader, fan_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.column_units import own_unit
from radfan_tools.schema.fault_codes import describe_fault
from radfan_tools.schema.inputs import SENSORS
from radfan_tools.schema.units import clock, convert
from radfan_tools.sim.trace import Row

_KEY_SWITCHES = ("ignition", "cranking")
# A speed that lasts less than this is a relay sequence or a ramp, not news.
_SETTLE_MS = 1300
_NOTABLE_SPEED_PCT = 10
_FOUND_AGAIN_MS = 3000  # After a restart, a fault that is still there takes time to come back.
_QUIET_WHEN_OFF = (reasons.STARTING, reasons.NO_DEMAND, reasons.IGNITION_OFF, reasons.STAGGER)

Speed = str | int  # A name, or a percentage.


@dataclass
class _Fan:
    name: str
    reader: FanReader
    shown: tuple[Speed, str] = ("off", reasons.STARTING)
    speed: Speed = "off"
    reason: str = reasons.STARTING
    moved_ms: int = 0
    changing_since: Row | None = None

    def read(self, outputs: list[int]) -> Speed | None:
        """None between two speeds."""
        level, names = self.reader.level(outputs), self.reader.names
        if level is None:
            return None if names else "no signal"
        return names[level] if names else round(level / 10) if level else "off"


class Timeline:
    def __init__(self, installation: AnyInstallation, say: Callable[[str], None]) -> None:
        self._inputs = list(installation.inputs)
        self._fans = [_Fan(n, FanReader(installation, n)) for n in fan_names(installation)]
        self._say = say
        self._last: Row | None = None
        self._switches: dict[str, int] = {}
        self._faults: set[str] = set()
        self._faults_stand_until_ms = 0
        self._waiting: list[tuple[int, str]] = []  # Held back to keep lines in order of time.

    def add(self, row: Row) -> None:
        values = dict(zip(self._inputs, row.inputs, strict=True))
        for name in _KEY_SWITCHES:
            value = values.get(name)
            if value is not None and value != self._switches.get(name, 0):
                self._switches[name] = value
                self._note(row, name, "on" if value else "off")
        if row.reasons[0] in (RESTARTING, UNPOWERED):
            self._faults_stand_until_ms = row.time_ms + _FOUND_AGAIN_MS
        faults = {*row.faults, *(self._faults if row.time_ms < self._faults_stand_until_ms else ())}
        for code in sorted(faults ^ self._faults):
            self._note(row, "fault", "raised" if code in faults else "ended", code)
        self._faults = faults
        for fan, reason in zip(self._fans, row.reasons, strict=True):
            self._follow(fan, reason, row)
        self._last = row
        if not any(fan.changing_since for fan in self._fans):
            self._flush()

    def _follow(self, fan: _Fan, reason: str, row: Row) -> None:
        speed = fan.read(row.outputs)
        new_reason = reason != fan.reason
        if new_reason or row.time_ms - fan.moved_ms >= _SETTLE_MS:
            self._settle(fan)
        if new_reason or speed != fan.speed:
            fan.changing_since = fan.changing_since or row
            fan.moved_ms = row.time_ms
            fan.speed = fan.speed if speed is None else speed
            fan.reason = reason
        # A fan that follows a drifting temperature never settles.
        if fan.changing_since and row.time_ms - fan.changing_since.time_ms > 3 * _SETTLE_MS:
            self._settle(fan)

    def _settle(self, fan: _Fan) -> None:
        row, fan.changing_since = fan.changing_since, None
        speed, (shown_speed, shown_reason) = fan.speed, fan.shown
        if row is None or (speed == shown_speed == "off" and fan.reason in _QUIET_WHEN_OFF):
            return
        if row.time_ms == 0 and fan.reason == RESTARTING:
            return
        same_speed = speed == shown_speed
        if isinstance(speed, int) and isinstance(shown_speed, int) and speed != 100:
            same_speed = abs(speed - shown_speed) < _NOTABLE_SPEED_PCT
        if same_speed and fan.reason == shown_reason:
            return
        fan.shown = (speed, fan.reason)
        text = f"{speed} %" if isinstance(speed, int) else speed
        self._note(row, fan.name, text, fan.reason + self._evidence(row, fan.reason))

    def _evidence(self, row: Row, reason: str) -> str:
        readings = []
        for name, value in zip(self._inputs, row.inputs, strict=True):
            if name in SENSORS and reason in SENSORS[name].explains and value is not None:
                number, unit = convert(value / SENSORS[name].per_unit, own_unit(name))
                stem = name.rpartition("_")[0].replace("_", " ")
                digits = 3 if unit == own_unit(name) else 0
                readings.append(f"{stem} {round(number, digits):zg} {unit}")
        return f" ({', '.join(readings)})" if readings else ""

    def _note(self, row: Row, subject: str, state: str, why: str = "") -> None:
        line = f"{clock(row.time_ms):>9}  {subject:<9} {state:<7} {describe_fault(why)}"
        self._waiting.append((row.time_ms, line.rstrip()))

    def _flush(self) -> None:
        for _, line in sorted(self._waiting, key=lambda entry: entry[0]):
            self._say(line)
        self._waiting.clear()

    def finish(self) -> None:
        for fan in self._fans:
            self._settle(fan)
        self._flush()
        end_ms = self._last.time_ms if self._last else 0
        self._say(f"{clock(end_ms):>9}  end\n")
