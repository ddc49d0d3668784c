"""Numbers and units, as people and loggers write them."""

import math
import re
import unicodedata
from collections.abc import Iterable

_SPELLINGS = {
    "°C": "c cel celsi celsius celcius centigrade oc dc \N{CYRILLIC SMALL LETTER ES}",
    "°F": "f fah fahr fahrenheit farenheit of df",
    "K": "kel kelvin kelvins",
    "V": "volt volts voltage vlt vdc \N{CYRILLIC SMALL LETTER VE}",
    "mV": "millivolt millivolts",
    "%": "pct perc percent percentage prozent",
    "A": "amp amps ampere amperes",
    "rpm": "rpms r/min /min u/min min tr/min rev/min revs/min revpermin minut minute upm об/мин",  # noqa: RUF001
    "km/h": "kmh kph kmph kmperh kmperhour kilometersperhour kilometerperhour"
    " kilometer/hour kilometers/hour km/hour km/std km/hr км/ч",
    "mph": "mi/h miles/h mile/h miles/hr miles/hour milesperhour",
    "m/s": "mps m/sec meters/sec meterpersecon meterpersecond meterspersecond",
    "kPa": "kpag kilopascal kilopascals",
    "bar": "barg bars",
    "psi": "psig",
    "s": "sec secs second seconds \N{CYRILLIC SMALL LETTER ES} сек",
    "ms": "msec millis milliseconds мс",
    "µs": "us usec microseconds",
    "min": "mins minute minutes",
    "h": "hr hrs hour hours",
    "kbit/s": "k kbps kbit",
    "Mbit/s": "mbps",
    "ohm": "ohms r ω",
    "kohm": "k kohms kω",
    "Mohm": "m mω",
}
_PLAIN = re.compile(r"[0-9]{1,20}(?:\.[0-9]{1,20})?")
_NUMBER = re.compile(r"([-+]?[\d.,]*\d[\d.,]*(?:[eE][-+]?\d+)?)\s*(\D*)")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")
_DECIMAL = re.compile(r"[-+]?(?:(?:0|\d{4,})([.,])\d+|\d+(?:[.,]\d{3})*([.,])(?:\d\d?|\d{4,}))")


def decimal_mark(cells: Iterable[str]) -> str | None:
    """What a file uses, judged from the numbers that can be read only one way."""
    marks = {match[1] or match[2] for cell in cells if (match := _DECIMAL.fullmatch(cell))}
    return marks.pop() if len(marks) == 1 else None


def parse_number(cell: str, mark: str | None) -> tuple[float, str] | None:
    """The number, and what follows it. Raises ValueError if it could be read two ways."""
    if _PLAIN.fullmatch(cell) and (mark != "," or "." not in cell):
        return float(cell), ""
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


def spelt(text: str, units: Iterable[str]) -> str | None:
    """Which of these it is. Whatever an encoding has made of a degree sign is passed over."""
    letters = unicodedata.normalize("NFKC", text.replace("º", "")).casefold()
    if re.search(r"/s(ec)?\W*[23]", letters):  # An acceleration is no speed.
        return None
    letters = re.sub(
        r"^unit_|deg(ree?s?|s)?|(?<![a-z])gr(ad|d)|[^a-z\u0430-\u044f\u03bcω/%]", "", letters
    )
    for unit in units:
        if letters == unit.casefold() or letters in _SPELLINGS.get(unit, "").split():
            return unit
    return None
