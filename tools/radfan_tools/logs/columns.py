"""Decides which column is taken for what, and in which unit."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from itertools import chain, pairwise

from radfan_tools.config.document import normal_key
from radfan_tools.errors import UserError, suggest
from radfan_tools.logs.cells import KNOWN_CELLS
from radfan_tools.logs.guess_units import believable_peak, stated_units, unit_by_peak
from radfan_tools.logs.names import (
    DATE,
    EVENT,
    ROLES,
    RPM,
    TIME,
    recognise,
    stated_unit,
    unit_of_another_kind,
)
from radfan_tools.logs.table import Table
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.column_units import UNITS, find_unit, kind_of
from radfan_tools.schema.spellings import parse_number
from radfan_tools.words import Message, Remedy

_NO_READING = {
    "",
    "-",
    "--",
    "---",
    "\N{EN DASH}",
    "\N{EM DASH}",
    "?",
    "∞",
    "-∞",
    "nan",
    "null",
    "none",
}
_NO_READING |= {"n/a", "na", "#n/a", "no data", "nodata", "inf", "infinity"}
_NO_READING |= {"err", "error", "#value!", "#div/0!", "#num!"}
_NOTES = {"", "note", "notes", "comment", "comments", "remark", "remarks", "reason", "faults"}
_ALIASES = {"time": TIME, "rpm": RPM, "speed": "speed_kmh"}
_WITH_FAHRENHEIT = {"kmh": "mph", "kpa": "psi"}
_COUNTS_MS = "#datetime"  # RoverGauge's heading, over either dates or milliseconds.


@dataclass
class Column:
    index: int
    heading: str
    unit: str | None
    own_name: bool = False


def is_reading(cell: str) -> bool:
    return cell.lower() not in _NO_READING


def _refused(place: Remedy, name: str, text: str, why: str) -> UserError:
    return UserError(Message("{}: {}", Message(place, name, text), why))


def by_role(place: Remedy, given: Mapping[str, str]) -> dict[str, str]:
    """The user's columns, or units. A unit alone is for every column that can have it."""
    choices: dict[str, str] = {}
    for name, text in given.items():
        if not text and place is Remedy.IN_UNITS:
            if not (roles := [role for role in ROLES if find_unit(kind_of(role), name)]):
                raise UserError(f'"{name}" is not a unit. Write it like coolant_c=F.')
            choices |= dict.fromkeys(roles, name)
            continue
        role = _ALIASES.get(normal_key(name), normal_key(name))
        if role not in ROLES or not text.strip():
            example = "coolant_c=F" if place is Remedy.IN_UNITS else "coolant_c=CLT"
            remedy = suggest(role, ROLES) if role not in ROLES else ""
            raise _refused(place, name, text, f"write it like {example}. {remedy}")
        choices[role] = text.strip()
    return choices


class Columns:
    def __init__(
        self,
        table: Table,
        installation: AnyInstallation,
        named: dict[str, str],
        units: dict[str, str],
        mark: str | None,
    ) -> None:
        self._table, self._installation, self._mark = table, installation, mark
        self._where = f"{table.path}, line {table.header_line}"
        self.notes: list[str] = []
        candidates = self._candidates(named)
        self.by_role = self._with_readings(candidates)
        if TIME not in self.by_role and DATE in self.by_role:
            self.by_role[TIME] = self.by_role.pop(DATE)
        if TIME not in self.by_role:
            raise self._lacking(TIME, "time")
        if "engine_running" in self.by_role:
            self.by_role.pop(RPM, None)
        # A logger can hit on one of our names, as "Battery V" does.
        ours = [column.own_name for role, column in self.by_role.items() if "_" in role]
        self.hand_written = self.by_role[TIME].own_name or 2 * sum(ours) >= len(ours)
        self.is_a_trace = self.hand_written and "reason" in map(normal_key, table.headings)
        if self.hand_written:
            self._report_strangers({c.index for found in candidates.values() for c in found})
        elif "coolant_c" in installation.inputs and "coolant_c" not in {*self.by_role, *named}:
            raise self._lacking("coolant_c", "coolant temperature")
        for role, column in self.by_role.items():
            self._settle_unit(role, column, units.get(role))

    def _lacking(self, role: str, what: str) -> UserError:
        numbered = enumerate(self._table.headings, 1)
        listing = ", ".join(heading or f"{place} (no heading)" for place, heading in numbered)
        near = get_close_matches(role, map(normal_key, self._table.headings), n=1, cutoff=0.75)
        hint = f' (is "{near[0]}" misspelt?)' if near else ""
        words = "{}: no column holds a {}{}. To name one, {}. The columns are: {}"
        remedy = Message(Remedy.NAME_COLUMN, role, "NAME")
        return UserError(Message(words, self._where, what, hint, remedy, listing[:1500]))

    def _candidates(self, named: dict[str, str]) -> dict[str, list[Column]]:
        """Best first."""
        table = self._table
        chosen = {role: self._find(role, name) for role, name in named.items()}
        matches = [
            (match.rank, match.unit is None, i, match)
            for i, heading in enumerate(table.headings)
            if i not in chosen.values()
            and (match := recognise(heading))
            and match.role not in named
            and not unit_of_another_kind(match.role, heading, table.units[i])
        ]
        candidates = {
            role: [Column(i, table.headings[i], stated_unit(role, table.headings[i]))]
            for role, i in chosen.items()
            if i is not None
        }
        for rank, _, i, match in sorted(matches):
            found = candidates.setdefault(match.role, [])
            if found and rank == 0:
                raise UserError(f"{self._where}: there are two {match.role} columns. Delete one.")
            found.append(Column(i, table.headings[i], match.unit, rank == 0))
        return candidates

    def _find(self, role: str, name: str) -> int | None:
        """By its whole heading, by a part that only one heading has, or by its number."""
        headings = [heading.casefold() for heading in self._table.headings]
        wanted = name.casefold()
        containing = [i for i, heading in enumerate(headings) if wanted in heading]
        if wanted in headings:
            return headings.index(wanted)
        if wanted == "none":
            return None
        if wanted.isdecimal() and 1 <= int(wanted) <= len(headings):
            return int(wanted) - 1
        if len(containing) == 1:
            return containing[0]
        options = [self._table.headings[i] for i in containing]
        remedy = (
            f"It could be: {', '.join(options)}."
            if options
            else suggest(name, self._table.headings)
        )
        why = f'no one column is called "{name}". {remedy[:1500]}'
        raise _refused(Remedy.IN_COLUMNS, role, name, why)

    def _with_readings(self, candidates: dict[str, list[Column]]) -> dict[str, Column]:
        """A logger may have a column for a sensor that the car lacks."""
        empty = {role: list(found) for role, found in candidates.items()}
        best = {role: found[0] for role, found in candidates.items() if found[0].own_name}
        wanted = {column.index for found in candidates.values() for column in found}
        for _, cells in self._table.rows(wanted):
            for role, better in empty.items():
                for place, column in enumerate(better):
                    if is_reading(cells[column.index]) and not (
                        role in best and best[role].own_name
                    ):
                        best[role] = column
                        del better[place:]
                        break
            if all(not better or better[0].own_name for better in empty.values()):
                break
        return {role: best[role] for role in ROLES if role in best}

    def _report_strangers(self, known: set[int]) -> None:
        preset, unused = self._installation.preset, []
        wanted = [name for name in (EVENT, *preset.all_inputs) if name not in self.by_role]
        outputs = [slot.column for slot in preset.outputs]
        for i, heading in enumerate(self._table.headings):
            name = normal_key(heading)
            if i in known or name in _NOTES or name in outputs:
                continue
            if near := get_close_matches(name, wanted, n=1, cutoff=0.7):
                raise UserError(
                    f'{self._where}: {preset.name} has no input "{heading}". Did you mean '
                    f'"{near[0]}"? If not, give it a less similar name.'
                )
            unused.append(f'"{heading}"')
        if unused:
            words = "These columns are not inputs, so they have no effect: {}. {}"
            remedy = Message(Remedy.LIST_INPUTS, preset.name)
            self.notes.append(Message(words, ", ".join(unused)[:500], remedy))

    def _settle_unit(self, role: str, column: Column, given: str | None) -> None:
        kind = kind_of(role)
        if given and not find_unit(kind, given):
            known = ", ".join(UNITS.get(kind, ["none"]))
            raise _refused(Remedy.IN_UNITS, role, given, f"use {known}.")
        other = unit_of_another_kind(role, column.heading, self._table.units[column.index])
        if other and not given and kind in UNITS:
            words = (
                '{}: "{}" is in {}, so it cannot be {}. Name another column. Or, to read it so, {}.'
            )
            remedy = Message(Remedy.NAME_UNIT, role, "UNIT")
            raise UserError(Message(words, self._where, column.heading, other, role, remedy))
        in_row = find_unit(kind, self._table.units[column.index])
        column.unit = find_unit(kind, given or "") or in_row or column.unit
        unused = role not in (TIME, *self._installation.inputs)
        if column.unit or unused or kind not in ("c", "kmh", "kpa", "s"):
            return
        numbers = self._numbers(column)
        if (first := next(numbers, None)) is None:  # Each cell has a unit of its own.
            return
        if kind == "s":
            column.unit = self._time_unit(column, first, numbers)
            return
        column.unit, why = self._guess(role, column, chain([first], numbers))
        other = list(UNITS[kind])[column.unit == next(iter(UNITS[kind]))].lstrip("°")
        words = '"{}" has no unit. It is taken as {}{}. If that is wrong, {}.'
        remedy = Message(Remedy.NAME_UNIT, role, other)
        self.notes.append(Message(words, column.heading, column.unit, why, remedy))

    def _time_unit(self, column: Column, first: float, others: Iterator[float]) -> str | None:
        """A spreadsheet saves times as parts of a day: tiny steps, or else whole seconds."""
        steps = set()
        for before, number in pairwise(chain([first], others)):
            if abs(number - first) >= 1:
                return "ms" if column.heading.lower() == _COUNTS_MS else None
            steps.add(round(abs(number - before), 9))
        steps.discard(0)
        whole_s, whole_ms = (
            all(abs(s * n - round(s * n)) < 0.02 for s in steps) for n in (86_400, 1000)
        )
        return "days" if steps and (min(steps) < 0.001 or (whole_s and not whole_ms)) else None

    def _neighbours(self, kind: str) -> str | None:
        """The one unit of this kind that the other columns have."""
        found = stated_units(kind, self._table.headings, self._table.units)
        coolant = self.by_role.get("coolant_c")
        if kind == "c" and coolant and coolant.unit and not (found and coolant.own_name):
            found.add(coolant.unit)
        return found.pop() if len(found) == 1 else None

    def _guess(self, role: str, column: Column, numbers: Iterator[float]) -> tuple[str, str]:
        """And the reason."""
        kind = kind_of(role)
        like = self._neighbours(kind)
        if kind == "c":
            peak = believable_peak(numbers)
            by_peak = unit_by_peak(peak) if role == "coolant_c" else None
            if by_peak == "°F" or (by_peak and not like):
                return by_peak, f", because it peaks at {peak:g}"
            if not like or by_peak not in (None, like):
                words = (
                    '{}: "{}" has no unit, and its peak of {} could be °C or °F. Either {}, or {}.'
                )
                remedies = (Message(Remedy.NAME_UNIT, role, unit) for unit in "CF")
                raise UserError(Message(words, self._where, column.heading, f"{peak:g}", *remedies))
        if like:
            return like, ", like its neighbours"
        if self._neighbours("c") == "°F":
            return _WITH_FAHRENHEIT[kind], ", because the temperatures are in °F"
        return next(iter(UNITS[kind])), ""

    def _numbers(self, column: Column) -> Iterator[float]:
        """Those without a unit, in order."""

        @lru_cache(KNOWN_CELLS)
        def bare_number(cell: str) -> float | None:
            with suppress(ValueError):
                if (parsed := parse_number(cell, self._mark)) and not parsed[1].strip("°º"):
                    return parsed[0]
            return None

        for _, cells in self._table.rows({column.index}):
            if (number := bare_number(cells[column.index])) is not None:
                yield number
