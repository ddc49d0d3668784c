"""Reads a replay file, as typed by hand or saved by a spreadsheet."""

import csv
import io
import math
from collections.abc import Iterator
from itertools import islice, zip_longest
from pathlib import Path

from radfan_tools.config.document import normal_key
from radfan_tools.config.installation import AnyInstallation
from radfan_tools.config.signals import SIGNALS
from radfan_tools.config.wiring import FeedbackInput, SwitchInput
from radfan_tools.errors import UserError, suggest
from radfan_tools.files import read_text
from radfan_tools.sim.drive import EVENTS, Drive, Moment
from radfan_tools.sim.electrics import Value

LIMIT_MB = 200
LIMIT_DAYS = 31

_TIME = "time_s"
_EVENT = "event"
_SEPARATORS = ",;\t|"
_TITLE_LINES = 50
_SWITCH_WORDS = {"on": 1, "true": 1, "yes": 1, "off": 0, "false": 0, "no": 0}
_RANGES = {
    "_c": (-60, 300),
    "_v": (0, 60),
    "_kpa": (-101, 10_000),
    "_pct": (0, 100),
    "_a": (-300, 300),
    "_rpm": (0, 20_000),
}


def read_drive(path: Path, installation: AnyInstallation) -> Drive:
    rows = _rows(path)
    header_line, header = next(rows)
    columns = _columns(header, f"{path}, line {header_line}", installation)
    moments: list[Moment] = []
    start_s = None
    for line, cells in rows:
        where = f"{path}, line {line}"
        if any(cell and not name for name, cell in zip_longest(columns, cells)):
            raise UserError(
                f"{where}: a cell has no heading above it. If this file has decimal commas, "
                "save it with semicolons between the cells."
            )
        row = {name: cell for name, cell in zip(columns, cells, strict=False) if cell}
        time_s = _time(row.pop(_TIME, ""), where)
        start_s = time_s if start_s is None else start_s
        moment = Moment(round((time_s - start_s) * 1000), {}, _event(row.pop(_EVENT, ""), where))
        if moments and moment.time_ms < moments[-1].time_ms:
            raise UserError(f"{where}: time goes backwards. Put the rows in order of time.")
        if moment.time_ms > LIMIT_DAYS * 86_400_000:
            raise UserError(f"{where}: a replay is limited to {LIMIT_DAYS} days. Check this time.")
        for name, cell in row.items():
            moment.values[name] = parse_value(name, cell, f"{where}, column {name}")
        moments.append(moment)
    if not moments:
        raise UserError(f"{path} has no rows under its headings. Add some, starting with a time.")
    unwired = [n for n in columns if n in SIGNALS and n not in installation.inputs]
    return Drive(
        moments, [f"{name} is not wired, so its column has no effect." for name in unwired]
    )


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Line numbers and cells, from the headings on, without blank rows and comments."""
    text = read_text(path, LIMIT_MB)
    try:
        for separator in _SEPARATORS:
            reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator)
            for cells in islice(reader, _TITLE_LINES):
                if _TIME in map(normal_key, cells):
                    yield reader.line_num, cells
                    for row in reader:
                        row = [cell.strip() for cell in row]
                        if any(row) and not row[0].startswith("# "):
                            yield reader.line_num, row
                    return
    except csv.Error as error:
        raise UserError(f"{path}: {error}. Look for a quote that is never closed.") from None
    raise UserError(
        f"{path} has no {_TIME} column. Its first line must be headings: {_TIME},coolant_c,..."
    )


def _columns(header: list[str], where: str, installation: AnyInstallation) -> list[str]:
    known = (_TIME, _EVENT, *installation.preset.all_inputs)
    columns = [normal_key(cell) for cell in header]
    for name, cell in zip(columns, header, strict=True):
        if name and name not in known:
            preset = installation.preset.name
            raise UserError(f'{where}: {preset} has no input "{cell}". {suggest(name, known)}')
        if name and columns.count(name) > 1:
            raise UserError(f"{where}: there are two {name} columns. Delete one.")
    return columns


def _number(cell: str) -> float | None:
    try:
        number = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        return None
    return number if math.isfinite(number) and abs(number) < 1e15 else None


def _time(cell: str, where: str) -> float:
    time_s = _number(cell)
    if time_s is None:
        raise UserError(f'{where}, column {_TIME}: "{cell}" is not a time. Give it in seconds.')
    return time_s


def _event(cell: str, where: str) -> str | None:
    event = normal_key(cell)
    if event and event not in EVENTS:
        raise UserError(f'{where}, column event: "{cell}" is unknown. {suggest(event, EVENTS)}')
    return event or None


def parse_value(name: str, cell: str, where: str) -> Value:
    word = cell.lower()
    if SIGNALS[name].wire in (SwitchInput, FeedbackInput):
        number = _SWITCH_WORDS.get(word, _number(cell))
        if number is None or number not in range(5 if name == "blower" else 2):
            allowed = "0 to 4" if name == "blower" else "0 or 1"
            raise UserError(f'{where}: "{cell}" is not a position of this switch. Use {allowed}.')
        return number
    if word in ("open", "short"):
        return word
    low, high = _RANGES[name[name.rindex("_") :]]
    number = _number(cell)
    if number is None or not low <= number <= high:
        raise UserError(f'{where}: cannot use "{cell}". Give {low} to {high}, open or short.')
    return number
