"""From the rows of a file to a drive."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import dropwhile, islice
from pathlib import Path

from radfan_tools.config.document import normal_key
from radfan_tools.errors import UserError, suggest
from radfan_tools.logs.cells import decimal_mark, parse_value
from radfan_tools.logs.columns import Column, Columns, is_reading, parse_choices
from radfan_tools.logs.content import Content, Progress
from radfan_tools.logs.drive import EVENTS, Drive, Moment
from radfan_tools.logs.moments import PackedMoments
from radfan_tools.logs.names import DATE, EVENT, RPM, TIME
from radfan_tools.logs.table import LIMIT_MB, Cells, Table
from radfan_tools.logs.times import Clock
from radfan_tools.presets import fan_check
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.units import clock

LIMIT_DAYS = 31
_SAMPLE_ROWS = 500
_LONGEST_LIST = 30_000
_STARTED_RPM, _STALLED_RPM = 400, 200
_NO_SUPPLY_V = 4  # An ECU that is not yet awake logs 0 V.
_LONG_GAP_MS = 60_000
_SURELY_FAHRENHEIT = 160


class _Reader:
    def __init__(
        self, table: Table, columns: Columns, mark: str | None, installation: AnyInstallation
    ) -> None:
        self._table, self._strict, self._mark = table, columns.hand_written, mark
        # A bad cell in a column that has no effect is no reason to stop.
        used = {TIME, DATE, EVENT, RPM, *installation.inputs}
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
        self.longest_gap_ms = 0
        self._cells: dict[str, str] = {}
        self._running = False
        self._time_ms = 0

    def _where(self, line: int, column: Column | None = None) -> str:
        return f"{self._table.path}, line {line}" + (f", column {column.heading}" if column else "")

    def read(self) -> None:
        width = len(self._table.headings)
        columns = [self._time, self._date, self._event, *self._inputs.values()]
        for line, cells in self._table.rows({column.index for column in columns if column}):
            if not self._advance(line, cells):
                self.counts["markers"] += 1
                continue
            self.counts["rows"] += 1
            stray = any(cells[width:]) or (self._strict and any(cells[i] for i in self._unnamed))
            self.counts["long"] += stray
            if stray and (self._strict or self.counts["long"] > max(self.counts["rows"] / 2, 2)):
                raise UserError(
                    f"{self._where(line)}: a cell has no heading above it. If this file has "
                    "decimal commas, save it with semicolons between the cells. If a column has no "
                    "heading, give it one."
                )
            moment = Moment(self._time_ms, self._changes(line, cells), self._event_in(line, cells))
            if moment.values or moment.event or not self.moments:
                self.moments.append(moment)
        if self.moments and self.moments[-1].time_ms < self._time_ms:
            self.moments.append(Moment(self._time_ms, {}))

    def _advance(self, line: int, cells: Cells) -> bool:
        """False for a line that is not a row of readings."""
        cell, where = cells[self._time.index], self._where(line, self._time)
        if self._date and cell.count(":") and not re.search(r"[-/]|\d{4}.*:", cell):
            cell = f"{cells[self._date.index]} {cell}".strip()
        try:
            time_s = self.clock.read(cell)
        except ValueError as error:
            raise UserError(f"{where}: {error}") from None
        if time_s is None:
            columns = [*self._inputs.values(), *filter(None, [self._event])]
            content = r"." if self._strict else r"[-+]?\d"
            if not any(re.match(content, cells[c.index]) for c in columns):
                if not (self._strict and re.match(r"\d", cell)):
                    return False
            elif self.moments and not (self._strict or is_reading(cell)):
                return True
            raise UserError(f'{where}: "{cell}" is not a time. Give seconds, or a time of day.')
        self.counts["back"] += self.clock.went_back
        reversed_log = self.counts["back"] > max(self.counts["rows"] / 2, 1)
        if self.clock.went_back and (self._strict or reversed_log):
            raise UserError(f"{self._where(line)}: time goes backwards. Sort the rows by time.")
        if time_s > LIMIT_DAYS * 86_400:
            raise UserError(f"{where}: a replay is limited to {LIMIT_DAYS} days. Check this time.")
        self.longest_gap_ms = max(self.longest_gap_ms, round(1000 * time_s) - self._time_ms)
        self._time_ms = round(1000 * time_s)
        return True

    def _changes(self, line: int, cells: Cells) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for role, column in self._inputs.items():
            cell = cells[column.index]
            if cell == self._cells.get(role) or not is_reading(cell):
                continue
            self._cells[role] = cell
            value = parse_value(role, cell, self._where(line, column), column.unit, self._mark)
            if role == RPM:
                limit_rpm = _STALLED_RPM if self._running else _STARTED_RPM
                running = not isinstance(value, str) and value >= limit_rpm
                if running != self._running or not self.counts["rpm"]:
                    self._running = running
                    values["engine_running"] = int(running)
                self.counts["rpm"] += 1
            elif (
                isinstance(value, str)
                or (column.own_name and self._strict)
                or role != "battery_v"
                or value >= _NO_SUPPLY_V
            ):
                values[role] = value
                if role == "coolant_c" and isinstance(value, float):
                    self.counts["too hot" if value > _SURELY_FAHRENHEIT else "not too hot"] += 1
        return values

    def _event_in(self, line: int, cells: Cells) -> str | None:
        if not self._event or not is_reading(cell := cells[self._event.index]):
            return None
        if (event := normal_key(cell)) not in EVENTS:
            where = self._where(line, self._event)
            raise UserError(f'{where}: "{cell}" is unknown. {suggest(event, EVENTS)}')
        return event


def read_drive(
    path: Path,
    installation: AnyInstallation,
    column_choices: Sequence[str] = (),
    unit_choices: Sequence[str] = (),
    captured: Collection[str] = (),
    given: str | bytes | None = None,
    progress: Progress = lambda share: None,
) -> Drive:
    """`captured` are the inputs that come from a capture of the bus instead.

    If its content is `given`, the file is not read. `progress` starts again with each pass over it.
    """
    installation = installation.without_inputs(captured)
    named, units = parse_choices("--column", column_choices), parse_choices("--unit", unit_choices)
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
    _explain(drive, installation, columns, reader)
    for name in captured:
        drive.notes = [
            n.replace(f"{name} is not wired", f"{name} is captured") for n in drive.notes
        ]
    return drive


def _explain(
    drive: Drive, installation: AnyInstallation, columns: Columns, reader: _Reader
) -> None:
    for role, column in columns.by_role.items():
        name = "engine_running" if role == RPM else role
        wired = role in (TIME, DATE, EVENT) or name in installation.inputs
        if role == DATE or (role == EVENT and not columns.hand_written):
            continue
        if not (column.own_name and columns.hand_written):
            how = {TIME: reader.clock.form, RPM: f"on from {_STARTED_RPM} rpm"}.get(
                role, column.unit
            )
            remarks = ", ".join(filter(None, [how, None if wired else "not wired"]))
            drive.taken.append(f'{name:<15}"{column.heading}"{f" ({remarks})" if remarks else ""}')
        elif not wired:
            drive.notes.append(f"{name} is not wired, so its column has no effect.")
    if reader.counts["too hot"] > reader.counts["not too hot"]:
        drive.notes.append("That coolant is hotter than any engine. If it is in °F, add --unit F.")
    if columns.is_a_trace and (
        measured := sorted(
            columns.by_role.keys() & installation.inputs.keys() & set(fan_check.INPUTS)
        )
    ):
        options = " ".join(f"--column {name}=none" for name in measured)
        drive.notes.append(
            "Its fan readings belong to the fan runs that were recorded. With other settings they "
            f"would raise false faults, so then add {options}."
        )
    if markers := reader.counts["markers"]:
        drive.notes.append(f"Lines with no time and no readings were passed over: {markers}.")
    if restarts := reader.clock.restarts:
        drive.notes.append(
            f"Time starts again {restarts} time(s). The parts are joined end to end."
        )
    if reader.longest_gap_ms > _LONG_GAP_MS and not columns.hand_written:
        gap = clock(reader.longest_gap_ms)
        drive.notes.append(f"The log has a gap of {gap}. The last readings hold through it.")
