"""What the button has done: its test runs, and how far it has moved the coolant's points."""

from collections.abc import Iterator

from radfan_proof.faults.maybe import Maybe
from radfan_proof.faults.oracle.car import Car
from radfan_proof.faults.spans import at, held, latch, later, length_ms, span, stretches, within

_SETS_MS, _UNDOES_MS, _STUCK_MS, _TEST_MS, _SLACK_MS = 3000, 10_000, 30_000, 60_000, 300
_MOST_C, _WARM_C = 10, 40


class Button:
    def __init__(self, car: Car) -> None:
        board, wire, self._coolant = car.board, car.switch("button"), car.coolant
        upset = board.forgets.possibly | board.stalled | board.degraded | board.minimal
        calm = car.key.surely & ~upset & ~wire.hushed.possibly & ~board.run.troubles["flash"]
        self.released = surely_pressed = perhaps_pressed = 0
        # Each from its earliest and its latest start, with the least and the most that it can be.
        shifts = [(0, 0, 0.0, 0.0)]
        for start_ms, end_ms in stretches(wire.on.possibly, board.run.end_ms):
            least_ms = length_ms(held(wire.on.surely & span(start_ms, end_ms), 0)) - _SLACK_MS
            most_ms, watched = end_ms - start_ms + _SLACK_MS, span(start_ms - 500, end_ms + 2500)
            closings = [*stretches(wire.closed & watched, end_ms)]
            unbroken = len(closings) == 1
            least_ms = least_ms if unbroken else 0
            sure = unbroken and least_ms > 0 and not watched & ~calm
            # One that bounces may have been let go at any time.
            let_go_ms = closings[0][1] if unbroken else start_ms
            self.released |= (when := span(min(let_go_ms, end_ms), end_ms + 10))
            perhaps_pressed |= when if least_ms < _SETS_MS else 0
            surely_pressed |= at(end_ms) if sure and most_ms < _SETS_MS else 0
            outcomes = (
                [] if sure and least_ms > _SETS_MS and most_ms < _STUCK_MS else [shifts[-1][2:]]
            )
            if most_ms >= _SETS_MS and least_ms < _UNDOES_MS:
                outcomes += self._set_at(car, end_ms, shifts[-1][2:])
            if most_ms >= _UNDOES_MS and least_ms < _STUCK_MS:
                outcomes.append((0, 0))
            low, high = min(one[0] for one in outcomes), max(one[1] for one in outcomes)
            shifts.append((let_go_ms, end_ms, low, high))
        ends_ms = [*(by_ms + _SLACK_MS for _, by_ms, _, _ in shifts[1:]), None]
        self._shifts = [
            (span(from_ms - _SLACK_MS, end_ms), low, high)
            for (from_ms, _, low, high), end_ms in zip(shifts, ends_ms, strict=True)
        ]
        self._shifts += [(board.degraded, 0, 0)] if shifts[1:] else []  # It may have been dropped.
        lasts = latch(surely_pressed, ~car.key.surely | upset) & within(
            surely_pressed, _TEST_MS - 600
        )
        may_last = within(later(perhaps_pressed, -_SLACK_MS), _TEST_MS + 1000)
        self.testing = Maybe(lasts, may_last) & car.key

    def _set_at(
        self, car: Car, time_ms: int, was: tuple[float, float]
    ) -> list[tuple[float, float]]:
        file, coolant, now = car.file, self._coolant, span(time_ms - 2000, time_ms + 100)
        values = [value for value, mask in coolant.values.items() if mask & now]
        if now & ~coolant.known.surely or min(values, default=0) < _WARM_C + 1:
            return [was, (-_MOST_C, _MOST_C)]
        tables = [f"{fan}_fan" for fan in ("main", "aux") if fan in file.outputs]
        starts = [file[f"{table}.on_above"] for table in tables] or [
            file[f"coolant.{stage}on_above"] for stage in [f"{s}_" for s in file.stages] or [""]
        ]
        tops = [(file[f"{t}.curve"] or [[file[f"{t}.full_at"]]])[-1][0] for t in tables]
        most_c = min(file["overheat.starts_at"] - 0.1 - max(starts + tops), _MOST_C)
        ends = min(values) - coolant.tolerance - 0.1, max(values) + coolant.tolerance
        low, high = (min(max(end - min(starts), -_MOST_C), most_c) for end in ends)
        return [(low, high)]

    def shifts(self) -> Iterator[tuple[Maybe, float, float]]:
        """When each may be in force, and surely is; with the least and the most that it can be."""
        for index, (when, low, high) in enumerate(self._shifts):
            alone = when
            for other, _, _ in self._shifts[:index] + self._shifts[index + 1 :]:
                alone &= ~other
            yield Maybe(alone, when), low, high

    def band(self, table: str, on_key: str = "on_above", off_key: str = "off_below") -> Maybe:
        """The coolant's demand, with its hysteresis."""
        board = self._coolant.board

        def above(limit_c: float) -> Maybe:
            surely = possibly = 0
            for when, low, high in self.shifts():
                surely |= when.surely & self._coolant.above(limit_c + high).surely
                possibly |= when.possibly & self._coolant.above(limit_c + low).possibly
            return Maybe(surely, possibly)

        ends = (~above(board.file[f"{table}.{off_key}"]) | board.unpowered).doubted(board.injected)
        return above(board.file[f"{table}.{on_key}"]).doubted(board.injected).until(ends)
