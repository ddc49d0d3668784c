"""One value of one input, as a person or a logger writes it."""

import math
import re

from radfan_tools.errors import UserError
from radfan_tools.schema.column_units import RANGES, UNITS, find_unit, kind_of, own_unit
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import is_switch
from radfan_tools.schema.spellings import parse_number
from radfan_tools.schema.units import convert

KNOWN_CELLS = 20_000  # A sensor gives the same few readings again and again.
_ON_WORDS = re.findall(r"\w+", "on true t yes y active engaged enabled requested running high")
_ON_WORDS += re.findall(r"\w+", "ein an ja wahr aktiv oui vrai sí si да вкл")
_OFF_WORDS = re.findall(r"\w+", "off false f no n inactive disengaged disabled stopped low")
_OFF_WORDS += re.findall(r"\w+", "aus nein falsch inaktiv non faux нет выкл")


def _switch_state(name: str, word: str) -> float:
    """Not a number, if the word does not say."""
    if word in ("closed", "open"):  # Of a contact, unless it is the bonnet.
        return int((word == "closed") != name.endswith("_open"))
    # A logger may put the subject first, as in "Compr.ON" and "A/C-Low".
    *subject, last = re.findall(r"\w+", word) or [""]
    if last not in (*_ON_WORDS, *_OFF_WORDS) or (subject and len(last) == 1):
        return math.nan
    return int((last in _ON_WORDS) != bool({"not", "no", "nicht"} & set(subject)))


def parse_value(
    name: str, cell: str, where: str, unit: str | None = None, mark: str | None = None
) -> Value:
    """A unit in the cell itself outranks `unit`."""
    word, kind = cell.lower(), kind_of(name)
    if word in ("open", "short") and not is_switch(name):
        return word
    if word == "silent":  # A signal over CAN. On a pin, it is a cut wire.
        return "open"
    # Only a pressure can be meant either way. No engine turns at 1.250 rpm, or is at 90,500 °C.
    if kind == "rpm" or unit == "mV":
        mark = "," if re.match(r"[1-9]\d?\.", cell) else "." if re.match(r"\d\d?,", cell) else mark
    elif kind != "kpa":
        mark = "," if "," in cell else "."
    try:
        number, rest = parse_number(cell, mark) or (_switch_state(name, word), "")
    except ValueError as error:
        raise UserError(f"{where}: {error}") from None
    if is_switch(name):
        if rest or number not in range(5 if name == "blower" else 2):
            allowed = "0 to 4" if name == "blower" else "0 or 1"
            raise UserError(f'{where}: "{cell}" is not a position of this switch. Use {allowed}.')
        return number
    low, high = RANGES[kind]
    unit = find_unit(kind, rest) if rest.strip("°º") else unit or own_unit(name)
    if unit and re.search(r"\d", cell):
        scale, offset = UNITS[kind][unit]
        if low <= (value := round(number * scale + offset, 6)) <= high:
            return value
    (low_shown, _), (high_shown, shown_unit) = (convert(end, own_unit(name)) for end in (low, high))
    allowed = f"{math.ceil(low_shown)} to {math.floor(high_shown)} {shown_unit}"
    # A bare number is always in the column's own unit.
    allowed += " (write the unit too)" if shown_unit != own_unit(name) else ""
    raise UserError(f'{where}: cannot use "{cell}". Give {allowed}, open or short.')
