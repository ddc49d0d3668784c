"""The units that logs and DBC files give values in, by the end of an input's name."""

import re
import unicodedata

from radfan_tools.schema.units import KM_PER_MILE, KPA_PER_PSI

RANGES = {
    "c": (-60, 300),
    "v": (0, 60),
    "kpa": (-101, 10_000),
    "pct": (0, 100),
    "a": (-300, 300),
    "rpm": (0, 20_000),
    "kmh": (0, 500),
}
# The ends of a gauge or a slider, in a 12 V car.
_USUAL = RANGES | {
    "c": (0, 160),
    "v": (8, 16),
    "kpa": (0, 3500),
    "a": (0, 60),
    "rpm": (0, 4000),
    "kmh": (0, 160),
}
# Each unit's scale and offset. The first is the column's own.
UNITS: dict[str, dict[str, tuple[float, float]]] = {
    "c": {"°C": (1, 0), "°F": (5 / 9, -160 / 9), "K": (1, -273.15)},
    "v": {"V": (1, 0), "mV": (0.001, 0)},
    "kpa": {"kPa": (1, 0), "psi": (KPA_PER_PSI, 0), "bar": (100, 0), "MPa": (1000, 0)},
    "pct": {"%": (1, 0)},
    "a": {"A": (1, 0)},
    "rpm": {"rpm": (1, 0)},
    "kmh": {"km/h": (1, 0), "mph": (KM_PER_MILE, 0), "m/s": (3.6, 0)},
    "s": {
        "s": (1, 0),
        "ms": (0.001, 0),
        "µs": (1e-6, 0),
        "min": (60, 0),
        "h": (3600, 0),
        "days": (86_400, 0),
    },
}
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
}


def kind_of(name: str) -> str:
    return name.rpartition("_")[2]


def own_unit(name: str) -> str:
    """The unit of this input's column."""
    return next(iter(UNITS[kind_of(name)]))


def usual_span(name: str, battery_scale: int) -> tuple[int, int]:
    low, high = _USUAL[kind_of(name)]
    scale = battery_scale if kind_of(name) == "v" else 1
    return low * scale, high * scale


def find_unit(kind: str, text: str) -> str | None:
    """Whatever an encoding has made of a degree sign is passed over."""
    letters = unicodedata.normalize("NFKC", text.replace("º", "")).casefold()
    if re.search(r"/s(ec)?\W*[23]", letters):  # An acceleration is no speed.
        return None
    letters = re.sub(r"^unit_|deg(ree?s?|s)?|gr(ad|d)|[^a-z\u0430-\u044f\u03bc/%]", "", letters)
    for unit in UNITS.get(kind, ()):
        if letters == unit.casefold() or letters in _SPELLINGS.get(unit, "").split():
            return unit
    return None
