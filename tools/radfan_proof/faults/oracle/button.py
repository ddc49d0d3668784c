"""What the button has done: its test runs, and how far it has moved the coolant's points."""

from radfan_proof.faults.maybe import Maybe, any_of
from radfan_proof.faults.oracle.car import Car
from radfan_proof.faults.oracle.fans import Fan
from radfan_proof.faults.spans import Track, around, at, falls, held, latch, stretches, within

_SETS_MS, _UNDOES_MS, _STUCK_MS, _TEST_MS, _SLACK_MS = 3000, 10_000, 30_000, 60_000, 400
_MOST_C, _WARM_C = 10, 40
Shift = tuple[float, float]  # The least and the most that it can be, in °C.
_NONE, _ANY = (0.0, 0.0), (-_MOST_C, _MOST_C)


def _set_at(car: Car, fans: list[Fan], time_ms: int) -> Shift:
    coolant, now = car.coolant, around(at(time_ms), 2100)
    values = [value for value, mask in coolant.values.items() if mask & now]
    if now & ~coolant.known.surely or min(values, default=0) < _WARM_C + 1:
        return _ANY
    starts = [on_c for fan in fans for on_c, _ in fan.bands]
    tops = [fan.curve[-1][0] for fan in fans if fan.is_pwm]
    most_c = min(car.file["overheat.starts_at"] - 0.1 - max(starts + tops), _MOST_C)
    ends = min(values) - coolant.tolerance - 0.1, max(values) + coolant.tolerance
    low, high = (min(max(end - min(starts), -_MOST_C), most_c) for end in ends)
    return low, high


class Button:
    """From the first press that a trouble disturbs, it may have done anything."""

    def __init__(self, car: Car, fans: list[Fan]) -> None:
        board, wire, self._coolant = car.board, car.switch("button"), car.coolant
        lost = board.degraded | board.run.troubles["flash"]
        upset = (board.forgets | ~car.key).possibly | board.minimal | lost
        disturbed = upset | wire.hushed.possibly | board.run.troubles["button"]
        let_go, lengths_ms = falls(wire.closed), (_SETS_MS, _UNDOES_MS, _STUCK_MS)
        sets, undoes, stuck = (let_go & held(wire.closed, ms) << 1 for ms in lengths_ms)
        unknown = latch(around(wire.on.possibly, 2500) & disturbed | latch(sets, 0) & lost, 0)
        self.released = wire.on.possibly & ~wire.closed | falls(wire.on.possibly)
        tests = let_go & ~sets
        lasts = latch(tests, upset) & within(tests, _TEST_MS - 2 * _SLACK_MS) & ~unknown
        may_last = within(tests | self.released & unknown, _TEST_MS + 1000)
        self.testing = Maybe(held(lasts, _SLACK_MS), may_last) & car.key
        shift = Track[Shift]([(0, _NONE)])
        for time_ms, _ in stretches(sets & ~stuck, board.run.end_ms):
            shift.put(time_ms, _NONE if undoes & at(time_ms) else _set_at(car, fans, time_ms))
        unknown |= around(sets & ~stuck, _SLACK_MS)
        self.shifts = [(_ANY, unknown), *((c, mask & ~unknown) for c, mask in shift.masks.items())]

    def above(self, limit_c: float) -> Maybe:
        """The coolant is above this point, wherever the button has moved it to."""
        above = self._coolant.above
        return any_of(
            Maybe(above(limit_c + high).surely, above(limit_c + low).possibly) & when
            for (low, high), when in self.shifts
        )
