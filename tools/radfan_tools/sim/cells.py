"""One value of one input, as a person or a logger writes it."""

import math
import re
import unicodedata
from collections.abc import Iterable

from radfan_tools.config.signals import SIGNALS
from radfan_tools.config.units import KM_PER_MILE, KPA_PER_PSI
from radfan_tools.config.wiring import FeedbackInput, SwitchInput
from radfan_tools.errors import UserError
from radfan_tools.sim.electrics import Value

_SWITCH_WORDS = {"on": 1, "true": 1, "yes": 1, "off": 0, "false": 0, "no": 0}
# By the end of a column's name.
_RANGES = {
    "c": (-60, 300),
    "v": (0, 60),
    "kpa": (-101, 10_000),
    "pct": (0, 100),
    "a": (-300, 300),
    "rpm": (0, 20_000),
    "kmh": (0, 500),
}
# Likewise: each unit's scale and offset. The first is the column's own.
UNITS: dict[str, dict[str, tuple[float, float]]] = {
    "c": {"°C": (1, 0), "°F": (5 / 9, -160 / 9), "K": (1, -273.15)},
    "v": {"V": (1, 0), "mV": (0.001, 0)},
    "kpa": {"kPa": (1, 0), "psi": (KPA_PER_PSI, 0), "bar": (100, 0), "MPa": (1000, 0)},
    "pct": {"%": (1, 0)},
    "a": {"A": (1, 0)},
    "rpm": {"rpm": (1, 0)},
    "kmh": {"km/h": (1, 0), "mph": (KM_PER_MILE, 0), "m/s": (3.6, 0)},
    "s": {"s": (1, 0), "ms": (0.001, 0), "µs": (1e-6, 0), "min": (60, 0), "h": (3600, 0)},
}
_SPELLINGS = {
    "°C": "c celsius centigrade \N{CYRILLIC SMALL LETTER ES}",
    "°F": "f fahrenheit",
    "K": "kelvin",
    "V": "volt volts vdc \N{CYRILLIC SMALL LETTER VE}",
    "%": "pct percent",
    "A": "amp amps",
    "rpm": "r/min /min u/min min tr/min rev/min об/мин",  # noqa: RUF001
    "km/h": "kmh kph kmph km/hr км/ч",
    "mph": "mi/h miles/h",
    "psi": "psig",
    "s": "sec secs second seconds \N{CYRILLIC SMALL LETTER ES} сек",
    "ms": "msec millis milliseconds мс",
    "µs": "us usec microseconds",
    "min": "mins minute minutes",
    "h": "hr hrs hour hours",
}
_NUMBER = re.compile(r"([-+]?[\d.,]*\d[\d.,]*(?:[eE][-+]?\d+)?)\s*(\D*)")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_DECIMAL = re.compile(r"[-+]?(?:(?:0|\d{4,})([.,])\d+|\d+(?:[.,]\d{3})*([.,])(?:\d\d?|\d{4,}))")


def kind_of(name: str) -> str:
    return name.rpartition("_")[2]


def find_unit(kind: str, text: str) -> str | None:
    """Whatever an encoding has made of a degree sign is passed over."""
    letters = unicodedata.normalize("NFKC", text.replace("º", "")).casefold()
    letters = re.sub(r"deg(rees?)?|[^a-z\u0430-\u044f\u03bc/%]", "", letters)
    for unit in UNITS.get(kind, ()):
        if letters == unit.casefold() or letters in _SPELLINGS.get(unit, "").split():
            return unit
    return None


def decimal_mark(cells: Iterable[str]) -> str | None:
    """What a file uses, judged from the numbers that can be read only one way."""
    marks = {match[1] or match[2] for cell in cells if (match := _DECIMAL.fullmatch(cell))}
    return marks.pop() if len(marks) == 1 else None


def parse_number(cell: str, mark: str | None) -> tuple[float, str] | None:
    """The number, and what follows it. Raises ValueError if it could be read two ways."""
    cell = re.sub(r"(?<=\d)[\s'\u2019](?=\d{3})", "", cell.replace("\N{MINUS SIGN}", "-"))
    if not (match := _NUMBER.fullmatch(cell)):
        return None
    digits, grouped = match[1], _GROUPED.fullmatch(match[1])
    if _MAY_BE_THOUSANDS.fullmatch(digits) and mark is None and "," in digits:
        either = f"{digits.replace(',', '')} or {digits.replace(',', '.')}"
        raise ValueError(f'"{cell}" could be {either}. Write it without the comma.')
    if grouped and not (_MAY_BE_THOUSANDS.fullmatch(digits) and grouped[1] == (mark or ".")):
        digits = digits.replace(grouped[1], "")
    try:
        number = float(digits.replace(",", "."))
    except ValueError:
        return None
    return (number, match[2].strip()) if math.isfinite(number) else None


def is_switch(name: str) -> bool:
    return name in SIGNALS and SIGNALS[name].wire in (SwitchInput, FeedbackInput)


def parse_value(
    name: str, cell: str, where: str, unit: str | None = None, mark: str | None = None
) -> Value:
    """A unit in the cell itself outranks `unit`."""
    word, kind = cell.lower(), kind_of(name)
    if word in ("open", "short") and not is_switch(name):
        return word
    # Only a pressure can be meant either way. No engine turns at 1.250 rpm, or is at 90,500 °C.
    if kind == "rpm" or unit == "mV":
        mark = "," if re.match(r"[1-9]\d?\.", cell) else "." if re.match(r"\d\d?,", cell) else mark
    elif kind != "kpa":
        mark = "," if "," in cell else "."
    try:
        number, rest = parse_number(cell, mark) or (_SWITCH_WORDS.get(word, math.nan), "")
    except ValueError as error:
        raise UserError(f"{where}: {error}") from None
    if is_switch(name):
        if rest or number not in range(5 if name == "blower" else 2):
            allowed = "0 to 4" if name == "blower" else "0 or 1"
            raise UserError(f'{where}: "{cell}" is not a position of this switch. Use {allowed}.')
        return number
    own_unit, (low, high) = next(iter(UNITS[kind])), _RANGES[kind]
    unit = find_unit(kind, rest) if rest.strip("°º") else unit or own_unit
    if unit and word not in _SWITCH_WORDS:
        scale, offset = UNITS[kind][unit]
        if low <= (value := round(number * scale + offset, 6)) <= high:
            return value
    raise UserError(
        f'{where}: cannot use "{cell}". Give {low} to {high} {own_unit}, open or short.'
    )
