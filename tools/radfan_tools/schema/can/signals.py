"""A signal as integers for the board to decode; and, for simulations, a value as bits."""

import math
import struct
from fractions import Fraction
from itertools import groupby

from radfan.core.readings import Readings
from radfan_tools.schema.can import obd
from radfan_tools.schema.can.registers import identifier_bytes
from radfan_tools.schema.can.settings import LONG_ID, Bits, CanInput, Page
from radfan_tools.schema.column_units import RANGES, UNITS, find_unit, kind_of
from radfan_tools.schema.inputs import SIGNALS, SWITCHES, is_switch
from radfan_tools.schema.wires import Spec

_SMALL_INT = (1 << 30) - 1
# ECUs send values from here up, such as 0xFF, for "not available".
_NO_TEMPERATURE_C = 200
# Good readings lie between these, as they do on a pin. They are in the board's units.
LIMITS = {"c": [-451, 1851], "v": [4000, 32_768], "kpa": [-102, 5001], "a": [-3001, 3001]}
_FLOAT_STEPS, _MOST_FLOAT_STEPS = 1024, 1 << 28  # The board turns a float into these.
_DATA_AT = 6  # In a frame as the chip gives it.


def _exact(number: float) -> Fraction:
    return Fraction(repr(number))


def _pieces(places: list[int]) -> list[list[int]]:
    groups = [(byte, list(bits)) for byte, bits in groupby(places, lambda place: place // 8)]
    return [[_DATA_AT + byte, bits[-1] % 8, 1 << len(bits)] for byte, bits in groups]


def _pages(entry: CanInput) -> tuple[Page, ...]:
    if entry.pid is None:
        return entry.when
    return (Page(start=8, length=16, value=obd.REPLY | entry.pid << 8), *entry.when)


def _senders(entry: CanInput) -> list[int] | None:
    """A mask lets several senders in. A long identifier's top bits are only its priority."""
    at, free = (3, ~entry.mask & 0xFFFF) if entry.key & LONG_ID else (1, (~entry.mask & 0x7FF) << 5)
    return [at, free, 1 if entry.scale > 0 else -1] if free and entry.pid is None else None


def _place_spec(entry: CanInput, field: Bits) -> Spec:
    """Which frames have this field, and where."""
    marks: dict[int, list[int]] = {}
    first_bytes = []
    if entry.pid is None:  # Otherwise the board knows which ECU it is talking to.
        kind = entry.key & LONG_ID
        masks = identifier_bytes(kind | entry.mask & (LONG_ID - 1 if kind else 0x7FF))
        values = identifier_bytes(entry.key & entry.key_mask)
        first_bytes = [byte for byte in range(256) if byte & masks[0] == values[0]]
        masks[1] |= 0x08 if kind else 0x18  # Its width, and that it is no remote request.
        marks = {i + 1: [masks[i], values[i]] for i in (1, 2, 3) if masks[i]}
        marks |= {5: [0x40, 0]} if kind else {}
    levels = [bit for page in _pages(entry) for bit in page.levels(page.value)]
    for place, level in levels:
        mask, value = marks.get(_DATA_AT + place // 8, (0, 0))
        marks[_DATA_AT + place // 8] = [mask | 1 << place % 8, value | level << place % 8]
    return {
        "first_bytes": first_bytes,
        "marks": [[index, *mark] for index, mark in marks.items()],
        "pieces": _pieces(field.bits()),
        "bytes": max(*field.bits(), *(place for place, _ in levels), 0) // 8 + 1,
        "pid": entry.pid,
        "senders": _senders(entry),
        "unplugged": None,
        "sign_bit": 0,
        "float_sign": None,
        "patience": 1,
        "timeout_ms": entry.timeout or 1000,
    }


def flag_entry(entry: CanInput) -> CanInput:
    """As far as it says which frames have the entry's dead-sensor flag."""
    if not entry.dead or entry.dead.id in (None, entry.id):
        return entry
    return entry.model_copy(update={"id": entry.dead.id, "when": (), "pid": None})


class CanSignal:
    """Raises ValueError, with a remedy, if the board could not read it."""

    def __init__(self, name: str, entry: CanInput) -> None:
        self.name, self.entry = name, entry
        self._sign_bit = (entry.signed and not entry.is_float) << entry.length - 1
        self._scale, self._offset = _exact(entry.scale), _exact(entry.offset)
        raws = range(-self._sign_bit, (1 << entry.length) - self._sign_bit)
        if entry.is_float:
            self._scale /= _FLOAT_STEPS
            raws = range(-_MOST_FLOAT_STEPS, _MOST_FLOAT_STEPS + 1)
        if entry.dead and not SIGNALS[name].codes[1:]:
            raise ValueError("only a sensor that has fault codes can have a dead flag. Delete it.")
        self.valid = self._within(raws, entry.min, entry.max)
        self._spoken = self.valid
        if is_switch(name):
            self._on = self._within(self.valid, entry.on_above, entry.on_below, strictly=True)
            if len(self._on) in (0, len(self.valid)):
                state = "on" if bool(self._on) != entry.inverted else "off"
                raise ValueError(f"this would always be {state}. Set on_above, or on_below.")
            self._conversion = [self._on[0], self._on[-1], int(entry.inverted)]
        else:
            self._conversion = self._linear()
            # An impossible value gets the code that it would on a pin, or else counts as silence.
            if not SIGNALS[name].codes:
                self._spoken = self.valid
            elif entry.optional:  # ECUs send such values for a sensor that is not fitted.
                low, high = (limit / SIGNALS[name].per_unit for limit in LIMITS[kind_of(name)])
                self._spoken = self._within(self.valid, low, high, strictly=True) or self.valid

    def _within(
        self, raws: range, low: float | None, high: float | None, strictly: bool = False
    ) -> range:
        ends = [
            None if v is None else (_exact(v) - self._offset) / self._scale for v in (low, high)
        ]
        first, last = ends if self._scale > 0 else ends[::-1]
        start, stop = raws.start, raws.stop
        if first is not None:
            start = max(start, math.floor(first) + 1 if strictly else math.ceil(first))
        if last is not None:
            stop = min(stop, math.ceil(last) if strictly else math.floor(last) + 1)
        return range(start, stop)

    def _linear(self) -> list[int]:
        """Times, plus and over, such that no step leaves a small integer."""
        kind, written = kind_of(self.name), self.entry.unit
        choices = UNITS[kind]
        unit = find_unit(kind, written or "")
        if unit is None and (written or kind in ("c", "kpa", "kmh")):
            raise ValueError(f"this needs a unit that radfan knows: {', '.join(choices)}.")
        scale, offset = (
            Fraction(v).limit_denominator(10**7) for v in choices[unit or next(iter(choices))]
        )
        self._scale, self._offset = self._scale * scale, self._offset * scale + offset
        low, high = RANGES[kind]
        self.valid = self._within(self.valid, low, _NO_TEMPERATURE_C if kind == "c" else high)
        if len(self.valid) < 2:
            raise ValueError("no value of this could be real. Check scale, offset and unit.")

        per_unit, ends = SIGNALS[self.name].per_unit, (self.valid[0], self.valid[-1])
        slope, rounding = self._scale * per_unit, self._offset * per_unit + Fraction(1, 2)
        extent = max(map(abs, ends)) * abs(slope) + abs(rounding) + 1
        most_over = max(int(_SMALL_INT / extent) // 2, 1)
        near = slope.limit_denominator(most_over)
        spare = most_over // near.denominator
        times, over = near.numerator * spare, near.denominator * spare
        too_coarse = any(abs((near - slope) * raw) > Fraction(1, 2) for raw in ends)
        if too_coarse or extent * over > _SMALL_INT:
            raise ValueError("the board cannot work this scale out finely enough. Set min and max.")
        return [times, math.floor(rounding * over), over]

    def _unplugged_raw(self) -> int | None:
        """All ones, if that is a temperature which no sensor could really have."""
        entry, ones = self.entry, (1 << self.entry.length) - 1
        if kind_of(self.name) != "c" or entry.signed or entry.is_float:
            return None
        return ones if 10 * (ones * self._scale + self._offset) >= LIMITS["c"][1] else None

    def spec(self) -> Spec:
        entry, switch = self.entry, SWITCHES.get(self.name)
        spec: Spec = _place_spec(entry, entry)
        spec |= {
            "reading": SIGNALS[self.name].reading,
            "sign_bit": self._sign_bit,
            "switch": switch is not None,
            "optional": entry.optional,
            "spoken": [self._spoken[0], self._spoken[-1]],
            "valid": [self.valid[0], self.valid[-1]],
            "conversion": self._conversion,
            "flag": None,
            "unplugged": self._unplugged_raw(),
        }
        if switch:
            unwired = getattr(Readings(), switch.reading, False)
            asleep = unwired if entry.optional else switch.if_asleep
            spec |= {"if_lost": switch.if_lost, "if_asleep": asleep}
        if entry.is_float:  # Without its sign and its last bit, it fits a small integer.
            sign, *rest, _ = entry.bits()
            spec |= {"float_sign": [_DATA_AT + sign // 8, 1 << sign % 8], "pieces": _pieces(rest)}
        if dead := entry.dead:
            anything = [0, _SMALL_INT]
            spec["flag"] = _place_spec(flag_entry(entry), dead) | {"optional": True}
            spec["flag"] |= {"spoken": anything, "valid": anything, "conversion": list(dead.values)}
        return spec

    def encode(self, value: float) -> list[list[int]]:
        """The nearest that it can say, as the place and level of each bit."""
        if not is_switch(self.name):
            raw = round((value - float(self._offset)) / float(self._scale))
        elif bool(value) != self.entry.inverted:
            raw = self._on[0]
        else:
            raw = self.valid[-1] if self.valid[0] in self._on else self._on[0] - 1
        raw = min(max(raw, self._spoken[0]), self._spoken[-1])
        if self.entry.is_float:
            (raw,) = struct.unpack("I", struct.pack("f", raw / _FLOAT_STEPS))
        pages = (bit for page in _pages(self.entry) for bit in page.levels(page.value))
        return [*self.entry.levels(raw), *pages]
