"""All that is recorded, as one list of small whole numbers."""

from micropython import const

from radfan.core import reasons
from radfan.core.readings import LIVE, NOTHING_YET, SILENT
from radfan.features.kit import Kit
from radfan.storage.frames import CODES_IN_A_CHANNEL
from radfan.supervisor.fan import demands_of

DRIFT, EVENT, DECISION, NEW_SPEED = 0, 1, 2, 3

_LARGEST = const(99_000)
# A speed follows every tenth of a degree, so only a sudden step of this size is a decision.
_SPEED_STEP_PERMILLE = const(50)


class Channels:
    """Each sensor; each fan's level; the switches; each reason; silent switches; two of faults.

    What moves most comes first, which keeps a row short. A second fan's level and reason are
    differences from the first's, which it mostly shares.
    """

    def __init__(self, spec: dict, kit: Kit) -> None:
        self._readings = kit.readings
        self._faults = kit.faults
        self._fans = kit.fans
        self._demands = demands_of(kit.fans)
        self._switches: list[str] = spec["switches"]
        self._outputs = [kit.outputs[name] for name in spec["outputs"]]
        by_name = {sensor.name: sensor for sensor in kit.sensors}
        self._sensors = [by_name.get(sensor[0]) for sensor in spec["sensors"]]
        self._steps: list[int] = [sensor[1] for sensor in spec["sensors"]]
        self._shown = [0] * len(self._sensors)  # At the last look.
        self._places = {reason: place for place, reason in enumerate(reasons.RECORDED)}
        codes = sorted({fault.code for fault in kit.faults.all})
        self.codes = codes[: 2 * CODES_IN_A_CHANNEL]
        self._bits = bytes([codes.index(fault.code) for fault in kit.faults.all])
        # A row leaves out a channel that has moved by less: a sample's row, and a decision's.
        others = [1] * (2 * len(kit.fans) + 4)
        self.least_moves = [sensor[2] for sensor in spec["sensors"]] + others
        self.finest_moves = [sensor[3] for sensor in spec["sensors"]] + others
        self._values = [0] * len(self.least_moves)
        self._levels = [0] * len(kit.fans)  # At the last look, as are the reasons.
        self._reasons = [reasons.RECORDED[0]] * len(kit.fans)
        self._asked = self._changes_seen = self._low_seen = self._high_seen = 0
        self._moves_seen, self._switches_on = -1, 0
        self._changed = self.on_bench = False

    def _put(self, place: int, value: int) -> None:
        if value != self._values[place]:
            self._values[place] = value
            self._changed = True

    def look(self) -> int:
        """Say the most that has happened since the last look."""
        self._changed = False
        shown, place = self._shown, 0
        for sensor in self._sensors:
            value = SILENT if sensor is None else sensor.shown  # It could not be built.
            if value != shown[place]:
                if value <= NOTHING_YET or shown[place] <= NOTHING_YET:
                    self._changed = True
                shown[place] = value
            place += 1
        count = len(self._fans)
        self._look_at_switches(place + count, place + 2 * count + 1)
        if self._faults.changes != self._changes_seen:
            self._look_at_faults(place + 2 * count + 2)
        if not self.on_bench:
            self._low_seen |= self._values[-2]
            self._high_seen |= self._values[-1]
        event, self._changed = self._changed, False
        if self._look_at_fans():
            return NEW_SPEED
        return DECISION if self._changed else EVENT if event else DRIFT

    def values(self) -> list[int]:
        """As of the last look. Few looks lead to a row, so only now are they worked out."""
        values, steps, place = self._values, self._steps, 0
        for value in self._shown:
            if value > NOTHING_YET:
                value = (value + steps[place] // 2) // steps[place]
            values[place] = value if value < _LARGEST else _LARGEST
            place += 1
        count, first_level, first_reason = len(self._levels), 0, 0
        for number in range(count):
            level, reason = self._levels[number], self._places.get(self._reasons[number], 0)
            values[place + number] = level - first_level
            values[place + count + 1 + number] = reason - first_reason
            if not number:
                first_level, first_reason = level, reason
        return values

    def _look_at_fans(self) -> bool:
        """True for a new speed."""
        levels, new_speed, number = self._levels, False, 0
        for fan in self._fans:
            if fan.reason != self._reasons[number]:
                self._reasons[number], self._changed = fan.reason, True
            if moved := fan.level - levels[number]:
                small_step = fan.strategy.full_level > _SPEED_STEP_PERMILLE > abs(moved)
                new_speed = new_speed or not (small_step and fan.level and levels[number])
                levels[number] = fan.level
            number += 1  # noqa: SIM113 - enumerate() would allocate.
        # A demand that another hides changes no output, but a replay must see its threshold.
        asked = 0
        for demand in self._demands:
            level = demand.level
            asked = (asked << 2 | (level if level < 4 else 1)) & 0xFFFFFFF
        if asked != self._asked:
            self._asked, self._changed = asked, True
        return new_speed

    def _look_at_switches(self, place: int, silent_place: int) -> None:
        readings = self._readings
        if readings.switch_moves != self._moves_seen:
            self._moves_seen = readings.switch_moves
            on = silent = 0
            bit = 1
            for name in self._switches:
                if readings.signals[name] != LIVE:
                    silent |= bit
                elif getattr(readings, name):
                    on |= bit
                bit <<= 1
            self._switches_on = on
            self._put(silent_place, silent)
        on, bit = self._switches_on, 1 << len(self._switches)
        for output in self._outputs:
            if output.on:
                on |= bit
            bit <<= 1
        self.on_bench = self._faults.false_for_ms > 0
        self._put(place, on | bit if self.on_bench else on)

    def _look_at_faults(self, place: int) -> None:
        self._changes_seen = self._faults.changes
        low = high = 0
        for fault in self._faults.reviewed:  # pragma: no branch - a None always ends it.
            if fault is None:
                break
            bit = self._bits[fault.place]
            if bit < CODES_IN_A_CHANNEL:
                low |= 1 << bit
            elif bit < 2 * CODES_IN_A_CHANNEL:
                high |= 1 << bit - CODES_IN_A_CHANNEL
        self._put(place, low)
        self._put(place + 1, high)

    def take_codes(self) -> list[str]:
        """Those that have been active since the last call, but not by an override. Allocates."""
        seen = self._high_seen << CODES_IN_A_CHANNEL | self._low_seen
        self._low_seen = self._high_seen = 0
        return [code for index, code in enumerate(self.codes) if seen >> index & 1]
