"""From the rows of a file to a drive."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import dropwhile, islice
from pathlib import Path

from radfan_tools.config.document import normal_key
from radfan_tools.errors import UserError, suggest
from radfan_tools.logs.cells import KNOWN_CELLS, parse_value
from radfan_tools.logs.columns import Column, Columns, by_role, is_reading
from radfan_tools.logs.content import Content, Progress
from radfan_tools.logs.drive import EVENTS, Drive, Moment
from radfan_tools.logs.moments import PackedMoments
from radfan_tools.logs.names import DATE, EVENT, RPM, TIME
from radfan_tools.logs.table import LIMIT_MB, Cells, Table
from radfan_tools.logs.times import Clock
from radfan_tools.presets import fan_check
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.spellings import decimal_mark
from radfan_tools.words import Message, Remedy, joined

_SAMPLE_ROWS = 500
_LONGEST_LIST = 30_000
_STARTED_RPM, _STALLED_RPM = 400, 200
_NO_SUPPLY_V = 4  # An ECU that is not yet awake logs 0 V.
# The fake board samples its ADC only at multiples of this, so a faster log is thinned to it.
_STEP_MS = 10
_SURELY_FAHRENHEIT = 160


class _Reader:
    def __init__(
        self, table: Table, columns: Columns, mark: str | None, installation: AnyInstallation
    ) -> None:
        self._table, self._strict, self._mark = table, columns.hand_written, mark
        # A bad cell in a column that has no effect is no reason to stop.
        used = {TIME, DATE, EVENT, RPM, *installation.heeded}
        self._inputs = {role: c for role, c in columns.by_role.items() if role in used}
        self._time = self._inputs.pop(TIME)
        self._date, self._event = self._inputs.pop(DATE, None), self._inputs.pop(EVENT, None)
        if not self._strict:
            self._event = None  # A logger's events are its own.
        # Columns before the first heading are the user's notes.
        named = dropwhile(lambda column: not column[1], enumerate(table.headings))
        self._unnamed = [i for i, heading in named if not heading]
        self.clock = Clock(self._time.unit, mark)
        self.moments = PackedMoments()
        self.counts: Counter[str] = Counter()
        self.hot_balance = 0  # Coolant readings that must be °F, less the others.
        self._sampled = set(installation.channels)
        self._running: bool | None = None
        self._time_ms = self._rows = 0
        self._cells = dict.fromkeys(self._inputs, "")  # The last in each column.
        self._value_in = lru_cache(KNOWN_CELLS)(self._parse)

    def _where(self, line: int, column: Column | None = None) -> str:
        return f"{self._table.path}, line {line}" + (f", column {column.heading}" if column else "")

    def read(self) -> None:
        width = len(self._table.headings)
        columns = [self._time, self._date, self._event, *self._inputs.values()]
        waiting = Moment(0, {})  # Measurements that a later row may yet take the place of.
        for line, cells in self._table.rows({column.index for column in columns if column}):
            if not self._advance(line, cells):
                self.counts["markers"] += 1
                continue
            self._rows += 1
            if len(cells) > width or self._unnamed:
                self._refuse_strays(line, cells, width)
            time_ms, values = self._time_ms, self._changes(line, cells)
            event = self._event_in(line, cells[self._event.index]) if self._event else None
            may_wait = self._rows > 1 and not self._strict and values.keys() <= self._sampled
            if waiting.values and (
                not may_wait or time_ms > -(-waiting.time_ms // _STEP_MS) * _STEP_MS
            ):
                self.moments.append(waiting)
                waiting = Moment(0, {})
            if not may_wait:
                if values or event or self._rows == 1:
                    self.moments.append(Moment(time_ms, values, event))
            elif values:
                waiting.time_ms = time_ms
                waiting.values |= values
        if waiting.values:
            self.moments.append(waiting)
        if self.moments and self.moments[-1].time_ms < self._time_ms:
            self.moments.append(Moment(self._time_ms, {}))

    def _refuse_strays(self, line: int, cells: Cells, width: int) -> None:
        stray = any(cells[width:]) or (self._strict and any(cells[i] for i in self._unnamed))
        self.counts["long"] += stray
        if stray and (self._strict or self.counts["long"] > max(self._rows / 2, 2)):
            raise UserError(
                f"{self._where(line)}: a cell has no heading above it. If this file has decimal "
                "commas, save it with semicolons between the cells. If a column has no heading, "
                "give it one."
            )

    def _advance(self, line: int, cells: Cells) -> bool:
        """False for a line that is not a row of readings."""
        cell = cells[self._time.index]
        if self._date and cell.count(":") and not re.search(r"[-/]|\d{4}.*:", cell):
            cell = f"{cells[self._date.index]} {cell}".strip()
        try:
            time_s = self.clock.read(cell)
            if time_s is None:
                return self._has_readings(cell, cells)
        except ValueError as error:
            raise UserError(f"{self._where(line, self._time)}: {error}") from None
        if self.clock.went_back:
            self.counts["back"] += 1
            if self._strict or self.counts["back"] > max(self._rows / 2, 1):
                raise UserError(f"{self._where(line)}: time goes backwards. Sort the rows by time.")
        self._time_ms = round(1000 * time_s)
        return True

    def _has_readings(self, time_cell: str, cells: Cells) -> bool:
        """Of a line with no time. Raises ValueError if it needs one."""
        columns = [*self._inputs.values(), *filter(None, [self._event])]
        content = r"." if self._strict else r"[-+]?\d"
        if not any(re.match(content, cells[c.index]) for c in columns):
            if not (self._strict and re.match(r"\d", time_cell)):
                return False
        elif self._rows and not (self._strict or is_reading(time_cell)):
            return True
        raise ValueError(f'"{time_cell}" is not a time. Give seconds, or a time of day.')

    def _parse(self, role: str, cell: str) -> Value | None:
        """None if it is no reading."""
        if not is_reading(cell):
            return None
        column = self._inputs[role]
        value = parse_value(role, cell, "", column.unit, self._mark)
        asleep = role == "battery_v" and not isinstance(value, str) and value < _NO_SUPPLY_V
        return None if asleep and not (column.own_name and self._strict) else value

    def _changes(self, line: int, cells: Cells) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for role, column in self._inputs.items():
            if (cell := cells[column.index]) == self._cells[role]:
                continue
            try:
                if (value := self._value_in(role, cell)) is None:
                    continue
            except UserError as error:
                raise UserError(f"{self._where(line, column)}{error}") from None
            self._cells[role] = cell
            if role == RPM:
                limit_rpm = _STALLED_RPM if self._running else _STARTED_RPM
                running = not isinstance(value, str) and value >= limit_rpm
                if running != self._running:
                    self._running = running
                    values["engine_running"] = int(running)
                continue
            values[role] = value
            if role == "coolant_c" and isinstance(value, float):
                self.hot_balance += 1 if value > _SURELY_FAHRENHEIT else -1
        return values

    def _event_in(self, line: int, cell: str) -> str | None:
        if not is_reading(cell):
            return None
        if (event := normal_key(cell)) not in EVENTS:
            where = self._where(line, self._event)
            raise UserError(f'{where}: "{cell}" is unknown. {suggest(event, EVENTS)}')
        return event


def read_drive(
    path: Path,
    installation: AnyInstallation,
    column_choices: Mapping[str, str] = {},
    unit_choices: Mapping[str, str] = {},
    captured: Collection[str] = (),
    given: str | bytes | None = None,
    progress: Progress = lambda share: None,
) -> Drive:
    """`captured` are the inputs that come from a capture of the bus instead.

    If its content is `given`, the file is not read. `progress` starts again with each pass over it.
    """
    installation = installation.without_inputs(captured)
    named = by_role(Remedy.IN_COLUMNS, column_choices)
    units = by_role(Remedy.IN_UNITS, unit_choices)
    content = Content(path, LIMIT_MB, given)
    content.progress = progress
    table = Table(path, [name.lower() for name in named.values()], content)
    no_rows = UserError(f"{path} has no rows under its headings. Add some, starting with a time.")
    if not next(table.rows(), None):
        raise no_rows
    mark = decimal_mark(cell for _, cells in islice(table.rows(), _SAMPLE_ROWS) for cell in cells)
    columns = Columns(table, installation, named, units, mark)
    reader = _Reader(table, columns, mark, installation)
    reader.read()
    if not reader.moments:
        raise no_rows
    moments = reader.moments if len(reader.moments) > _LONGEST_LIST else list(reader.moments)
    drive = Drive(moments, notes=columns.notes)
    _explain(drive, installation, columns, reader, captured)
    return drive


def _explain(
    drive: Drive,
    installation: AnyInstallation,
    columns: Columns,
    reader: _Reader,
    captured: Collection[str],
) -> None:
    for role, column in columns.by_role.items():
        name = "engine_running" if role == RPM else role
        wired = role in (TIME, DATE, EVENT) or name in installation.heeded
        if role == DATE or (role == EVENT and not columns.hand_written):
            continue
        if not (column.own_name and columns.hand_written):
            how = {TIME: reader.clock.form, RPM: f"on from {_STARTED_RPM} rpm"}.get(
                role, column.unit
            )
            remarks = ", ".join(filter(None, [how, None if wired else "not wired"]))
            drive.taken.append(f'{name:<15}"{column.heading}"{f" ({remarks})" if remarks else ""}')
        elif not wired:
            state = "captured" if name in captured else "not wired"
            drive.notes.append(f"{name} is {state}, so its column has no effect.")
    if reader.hot_balance > 0:
        words = "That coolant is hotter than any engine. If it is in °F, {}."
        drive.notes.append(Message(words, Message(Remedy.NAME_UNIT, "coolant_c", "F")))
    if columns.is_a_trace and (
        measured := sorted(
            columns.by_role.keys() & installation.inputs.keys() & set(fan_check.INPUTS)
        )
    ):
        words = (
            "Its fan readings belong to the fan runs that were recorded. With other settings they "
            "would raise false faults, so then {}."
        )
        remedies = (Message(Remedy.NAME_COLUMN, name, "none") for name in measured)
        drive.notes.append(Message(words, joined(", and ", remedies)))
    if markers := reader.counts["markers"]:
        drive.notes.append(f"Lines with no time and no readings were passed over: {markers}.")
    in_a_gap = None if columns.hand_written else "The last readings hold through it."
    drive.notes += reader.clock.notes(in_a_gap)
