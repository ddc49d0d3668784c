"""A signal as integers for the board to decode; and, for simulations, a value as bits."""

import math
from fractions import Fraction
from itertools import groupby

from radfan_tools.schema.can.settings import CanInput
from radfan_tools.schema.column_units import RANGES, UNITS, find_unit, kind_of
from radfan_tools.schema.inputs import SIGNALS, SWITCHES, is_switch
from radfan_tools.schema.wires import Spec

_SMALL_INT = (1 << 30) - 1
# ECUs send values from here up, such as 0xFF, for "not available".
_NO_TEMPERATURE_C = 200


def _exact(number: float) -> Fraction:
    return Fraction(repr(number))


class CanSignal:
    """Raises ValueError, with a remedy, if the board could not read it."""

    def __init__(self, name: str, entry: CanInput) -> None:
        self.name, self.entry = name, entry
        self._sign_bit = entry.signed << entry.length - 1
        self._scale, self._offset = _exact(entry.scale), _exact(entry.offset)
        self.valid = self._within(
            range(-self._sign_bit, (1 << entry.length) - self._sign_bit), entry.min, entry.max
        )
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

    def spec(self) -> Spec:
        bits, switch = self.entry.bits(), SWITCHES.get(self.name)
        pieces = [(byte, list(places)) for byte, places in groupby(bits, lambda place: place // 8)]
        return {
            "reading": SIGNALS[self.name].reading,
            "patience": 1,
            "pieces": [[byte, places[-1] % 8, len(places)] for byte, places in pieces],
            "bytes": max(bits) // 8 + 1,
            "sign_bit": self._sign_bit,
            "switch": switch is not None,
            "spoken": [self._spoken[0], self._spoken[-1]],
            "valid": [self.valid[0], self.valid[-1]],
            "conversion": self._conversion,
            "if_lost": switch.if_lost if switch else None,
            "if_asleep": switch.if_asleep if switch else None,
        }

    def encode(self, value: float) -> list[list[int]]:
        """The nearest that it can say, as the place and level of each bit."""
        if not is_switch(self.name):
            raw = round((value - float(self._offset)) / float(self._scale))
        elif bool(value) != self.entry.inverted:
            raw = self._on[0]
        else:
            raw = self.valid[-1] if self.valid[0] in self._on else self._on[0] - 1
        raw = min(max(raw, self._spoken[0]), self._spoken[-1])
        return [[place, raw >> i & 1] for i, place in enumerate(reversed(self.entry.bits()))]
