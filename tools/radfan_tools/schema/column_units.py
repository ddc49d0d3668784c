"""The units that logs and DBC files give values in, by the end of an input's name."""

from radfan_tools.schema.spellings import spelt

KPA_PER_PSI = 6.894757
KM_PER_MILE = 1.609344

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
    return spelt(text, UNITS.get(kind, ()))
