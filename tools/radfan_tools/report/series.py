"""Collects what the report draws, in memory that does not grow with the length of the run."""

from collections import defaultdict

from radfan_tools.presets.fans import FanReader, fan_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.sim.trace import Row, column_values

_SLICES = 2000
Point = tuple[int, float | None]


class Line:
    """Of each slice of time it keeps the first, lowest, highest and last point, so peaks stay."""

    def __init__(self, slice_ms: int) -> None:
        self._slice_ms = slice_ms
        self._kept: list[Point] = []
        self._open: list[Point] = []

    def add(self, time_ms: int, value: float | None) -> None:
        points = self._open
        if points and time_ms // self._slice_ms != points[0][0] // self._slice_ms:
            self._close()
        elif len(points) > 100:
            self._open = _extremes(points)
        self._open.append((time_ms, value))

    def _close(self) -> None:
        kept = self._kept
        for point in _extremes(self._open):
            if len(kept) > 1 and kept[-2][1] == kept[-1][1] == point[1]:
                kept.pop()
            kept.append(point)
        self._open = []

    def points(self) -> list[Point]:
        return self._kept + self._open


def _extremes(points: list[Point]) -> list[Point]:
    if len(points) <= 4:
        return points
    known = [(value, i) for i, (_, value) in enumerate(points) if value is not None] or [(0, 0)]
    return [points[i] for i in sorted({0, min(known)[1], max(known)[1], len(points) - 1})]


class Series:
    def __init__(self, installation: AnyInstallation, duration_ms: int, names: list[str]) -> None:
        self.installation, self.duration_ms = installation, duration_ms
        self._slice_ms = max(duration_ms // _SLICES, 1)
        self._names = names
        self._readers = {name: FanReader(installation, name) for name in fan_names(installation)}
        self.lines: dict[str, Line] = {}
        self.fans = {name: Line(self._slice_ms) for name in self._readers}
        # By reason, and by fault code: when each began and ended.
        self.reasons: dict[str, list[list[int]]] = defaultdict(list)
        self.faults: dict[str, list[list[int]]] = defaultdict(list)
        self._last = Row(0, [], [], [], [])

    def add(self, row: Row) -> None:
        values = column_values(self.installation, row)
        for name in self._names:
            value = values.get(name)
            if name not in self.lines and value is not None:
                self.lines[name] = Line(self._slice_ms)
            if name in self.lines:
                self.lines[name].add(row.time_ms, value and round(value, 2))
        for name, reader in self._readers.items():
            level = reader.level(row.outputs)
            if level is not None:
                self.fans[name].add(row.time_ms, level if reader.names else level / 10)
        last, self._last = self._last, row
        for lanes, keys in ((self.reasons, last.reasons), (self.faults, last.faults)):
            for key in keys if row.time_ms > last.time_ms else ():
                spans = lanes[key]
                if spans and last.time_ms - spans[-1][1] < self._slice_ms:
                    spans[-1][1] = row.time_ms
                else:
                    spans.append([last.time_ms, row.time_ms])
