"""All that is recorded, as one list of small whole numbers."""

from micropython import const

from radfan.core import reasons
from radfan.core.readings import LIVE, NOTHING_YET
from radfan.features.kit import Kit
from radfan.inputs.sensor import Sensor
from radfan.storage.frames import CODES_IN_A_CHANNEL

_LARGEST = const(99_000)
# A speed follows every tenth of a degree, so only a step of this size is an event.
_SPEED_STEP_PERMILLE = const(50)


class Channels:
    """Each fan's level and reason; the switches; each sensor; silent switches; two of faults."""

    def __init__(self, spec: dict, kit: Kit, sensors: list[Sensor]) -> None:
        self._readings = kit.readings
        self._history = kit.history
        self._fans = kit.fans
        self._demands = [demand for fan in kit.fans for demand in fan.demands]
        self._switches: list[str] = spec["switches"]
        self._outputs = [kit.outputs[name] for name in spec["outputs"]]
        by_reading = {id(sensor.reading): sensor for sensor in sensors}
        self._sensors = [
            (by_reading[id(getattr(kit.readings, name))], step) for name, step, _ in spec["sensors"]
        ]
        self._reasons = {reason: place for place, reason in enumerate(reasons.RECORDED)}
        self.codes = sorted({fault.code for fault in kit.faults.all})[: 2 * CODES_IN_A_CHANNEL]
        self._faults = [
            (f, self.codes.index(f.code)) for f in kit.faults.all if f.code in self.codes
        ]
        # A sample leaves out a channel that has moved by less than this.
        self.least_moves = [1] * (2 * len(kit.fans) + 1)
        self.least_moves += [least for _, _, least in spec["sensors"]] + [1, 1, 1]
        self.values = [0] * len(self.least_moves)
        self._asked = 0
        self._faults_seen = [0, 0]
        self._changed = self.on_bench = False

    def _put(self, place: int, value: int) -> None:
        if value != self.values[place]:
            self.values[place] = value
            self._changed = True

    def look(self, recorded: list[int]) -> bool:
        """Bring the values up to date. True for an event: anything but a reading's drift."""
        self._changed = False
        values, place = self.values, 0
        for fan in self._fans:
            level = values[place] = fan.level
            moved = abs(level - recorded[place])
            small_step = fan.strategy.full_level > _SPEED_STEP_PERMILLE > moved
            if moved and not (small_step and level and recorded[place]):
                self._changed = True
            self._put(place + 1, self._reasons.get(fan.reason, 0))
            place += 2
        self._look_at_switches(place)
        for sensor, step in self._sensors:
            place += 1
            value = sensor.shown
            if value > NOTHING_YET and values[place] > NOTHING_YET:
                values[place] = _in_steps(value, step)
            else:
                self._put(place, _in_steps(value, step) if value > NOTHING_YET else value)
        self._look_at_faults(place + 2)

        # A demand that another hides changes no output, but a replay must see its threshold.
        asked = 0
        for demand in self._demands:
            level = demand.level
            asked = (asked << 2 | (level if level < 4 else 1)) & 0xFFFFFFF
        changed = self._changed or asked != self._asked
        self._asked = asked
        return changed

    def _look_at_switches(self, place: int) -> None:
        readings = self._readings
        on = silent = 0
        bit = 1
        for name in self._switches:
            if readings.signals[name] != LIVE:
                silent |= bit
            elif getattr(readings, name):
                on |= bit
            bit <<= 1
        for output in self._outputs:
            if output.closed:
                on |= bit
            bit <<= 1
        self.on_bench = self._history.is_deaf()
        self._put(place, on | bit if self.on_bench else on)
        self._put(place + len(self._sensors) + 1, silent)

    def _look_at_faults(self, place: int) -> None:
        low = high = 0
        for fault, index in self._faults:
            if fault.active:
                if index < CODES_IN_A_CHANNEL:
                    low |= 1 << index
                else:
                    high |= 1 << index - CODES_IN_A_CHANNEL
        self._put(place, low)
        self._put(place + 1, high)
        if not self.on_bench:
            self._faults_seen[0] |= low
            self._faults_seen[1] |= high

    def take_codes(self) -> list[str]:
        """Those that have been active since the last call, but not by an override. Allocates."""
        low, high = self._faults_seen
        self._faults_seen = [0, 0]
        seen = high << CODES_IN_A_CHANNEL | low
        return [code for index, code in enumerate(self.codes) if seen >> index & 1]


def _in_steps(value: int, step: int) -> int:
    value = (value + step // 2) // step
    return value if value < _LARGEST else _LARGEST
