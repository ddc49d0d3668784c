"""The circuit in front of an ADC pin, both ways: value to volts, and volts to value.

Values are in the firmware's units: tenths of a degree, millivolts, kPa or tenths of an amp.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from math import inf

from radfan_tools.schema import units
from radfan_tools.schema.chips import Chip
from radfan_tools.schema.terminals import Terminals
from radfan_tools.schema.thermistors import Curve
from radfan_tools.schema.wires import (
    AnalogueInput,
    DividerInput,
    PressureInput,
    Spec,
    ThermistorInput,
    TransducerInput,
)

_HOTTEST_DC = 1850  # Anything hotter is a short.
_COLD_MORNING_DC = -400
_COLDEST_DC = -450  # Anything colder is an open circuit.
_WARM_MARGIN_DC = 150  # Nothing cools this much between two samples.
_LOWEST_SUPPLY_MV = 4000  # A board that runs has more than this, so less is a broken wire.
_TRANSDUCER_SUPPLY_MV = 5000
_TRANSDUCER_PULLUP_MOHM = 4_700_000
_TABLE_LIMIT = 32767
_NOISE_MV = 5
NOMINAL_MV = 14_000  # A sensor that the battery feeds is worked out as if that were its voltage.
_HIGHEST_BATTERY_V = 16
_MISMATCH = 0.025  # Of two 1 % resistors and two channels, in the ratio of their readings.
_E12 = (10, 12, 15, 18, 22, 27, 33, 39, 47, 56, 68, 82)
_STOCK_OHMS: list[int] = [digits * 10**power for power in range(5) for digits in _E12]


class Channel(ABC):
    show: Callable[[float], str]
    short_mv: float  # At the pin. Readings between these two are good.
    open_mv: float
    unplugged_mv: float  # At the pin, with the wire cut.
    warm_mv: float | None = None  # Set if cold and open read alike.

    def __init__(self, chip: Chip, supply_mv: int) -> None:
        self._raw_per_mv = chip.raw_per_mv(supply_mv)
        self._adc_low_mv = chip.adc_low_mv
        self._adc_high_mv = chip.highest_mv(supply_mv)
        self._adc_error_mv = chip.adc_error_mv

    @abstractmethod
    def pin_mv(self, value: float) -> float: ...

    @abstractmethod
    def value(self, pin_mv: float) -> float: ...

    def _highest_good_mv(self, wanted_mv: float) -> float:
        """Low enough that a cut wire is over it, even on a chip that reads low."""
        if self._adc_error_mv and wanted_mv < self.unplugged_mv:
            wanted_mv = min(wanted_mv, self.unplugged_mv - self._adc_error_mv - _NOISE_MV)
        return min(wanted_mv, self._adc_high_mv)

    def measurable(self) -> tuple[float, float]:
        ends = self.value(self.short_mv), self.value(self.open_mv)
        return min(ends), max(ends)

    def spec(self) -> Spec:
        table = (self.value(self.mv(step * 256)) for step in range(257))
        return {
            "table": [round(max(-_TABLE_LIMIT, min(value, _TABLE_LIMIT))) for value in table],
            "short_raw": self.raw(self.short_mv),
            "open_raw": self.raw(self.open_mv),
            "warm_raw": None if self.warm_mv is None else self.raw(self.warm_mv),
        }

    def mv(self, raw: int) -> float:
        return raw / self._raw_per_mv

    def raw(self, pin_mv: float) -> int:
        return round(pin_mv * self._raw_per_mv)


class ThermistorChannel(Channel):
    show = staticmethod(units.show_temperature)

    def __init__(
        self, wire: ThermistorInput, chip: Chip, supply_mv: int, terminal: Terminals | None = None
    ) -> None:
        super().__init__(chip, supply_mv)
        self.curve = wire.curve()
        self._pullup_ohms = wire.pullup / 1000
        self.unplugged_mv = supply_mv
        if terminal:
            load_ohms = _in_parallel(terminal.load_ohms, (wire.across or inf) / 1000)
            self._load(NOMINAL_MV, load_ohms, terminal.ratio)
            self._adc_error_mv = round(_MISMATCH * self.unplugged_mv)
        elif wire.ecu_supply:
            load_mohm = wire.top + wire.bottom
            self._load(wire.ecu_supply, load_mohm / 1000, wire.bottom / load_mohm)
        self.short_mv = max(self.pin_mv(_HOTTEST_DC), self._adc_low_mv)
        self.open_mv = self._highest_good_mv(self.pin_mv(_COLDEST_DC))
        if self.open_mv < self.pin_mv(_COLD_MORNING_DC):
            self.warm_mv = self.pin_mv(self.value(self.open_mv) + _WARM_MARGIN_DC)

    def _load(self, feed_mv: int, load_ohms: float, ratio: float) -> None:
        """A divider loads the pull-up, then scales what is left."""
        loaded = load_ohms / (load_ohms + self._pullup_ohms)
        self._pullup_ohms *= loaded
        self.unplugged_mv = feed_mv * loaded * ratio

    def pin_mv(self, value: float) -> float:
        ohms = self.curve.ohms(value / 10)
        return self.unplugged_mv * ohms / (ohms + self._pullup_ohms)

    def ohms(self, pin_mv: float) -> float:
        share = min(max(pin_mv / self.unplugged_mv, 1e-4), 1 - 1e-4)
        return self._pullup_ohms * share / (1 - share)

    def value(self, pin_mv: float) -> float:
        return 10 * self.curve.celsius(self.ohms(pin_mv))


class BatteryChannel(Channel):
    show = staticmethod(units.show_voltage)

    def __init__(self, wire: DividerInput, chip: Chip, supply_mv: int, offset_mv: float) -> None:
        super().__init__(chip, supply_mv)
        self._ratio = wire.ratio
        self.unplugged_mv = offset_mv
        self.short_mv = max(self.pin_mv(_LOWEST_SUPPLY_MV), self._adc_low_mv)
        self.open_mv = min(self.pin_mv(_TABLE_LIMIT), self._adc_high_mv)

    def pin_mv(self, value: float) -> float:
        return value * self._ratio + self.unplugged_mv

    def value(self, pin_mv: float) -> float:
        return (pin_mv - self.unplugged_mv) / self._ratio


class TransducerChannel(Channel):
    def __init__(self, wire: TransducerInput, chip: Chip, supply_mv: int) -> None:
        super().__init__(chip, supply_mv)
        self.show = units.show_pressure if isinstance(wire, PressureInput) else units.show_current
        (self._from_mv, self._from_value), (to_mv, to_value) = wire.points
        self._per_mv = (to_value - self._from_value) / (to_mv - self._from_mv)
        self._ratio = wire.ratio
        chain_mohm = wire.top + wire.bottom + _TRANSDUCER_PULLUP_MOHM
        self.unplugged_mv = _TRANSDUCER_SUPPLY_MV * wire.bottom / chain_mohm
        self.short_mv = max(wire.short_below * self._ratio, self._adc_low_mv)
        self.open_mv = self._highest_good_mv(wire.open_above * self._ratio)

    def pin_mv(self, value: float) -> float:
        pin_mv = (self._from_mv + (value - self._from_value) / self._per_mv) * self._ratio
        # A working transducer limits its output short of the bands that mean a wiring fault.
        return min(max(pin_mv, self.short_mv + 5), self.open_mv - 5)

    def value(self, pin_mv: float) -> float:
        return self._from_value + (pin_mv / self._ratio - self._from_mv) * self._per_mv

    def measurable(self) -> tuple[float, float]:
        low, high = super().measurable()
        return max(low, 0), high


def channel_for(
    wire: AnalogueInput, chip: Chip, supply_mv: int, terminal: Terminals | None = None
) -> Channel:
    if isinstance(wire, ThermistorInput):
        return ThermistorChannel(wire, chip, supply_mv, terminal)
    if isinstance(wire, TransducerInput):
        return TransducerChannel(wire, chip, supply_mv)
    assert isinstance(wire, DividerInput)
    return BatteryChannel(wire, chip, supply_mv, 1000 * terminal.offset_volts if terminal else 0)


def _in_parallel(first_ohms: float, second_ohms: float) -> float:
    return 1 / (1 / first_ohms + 1 / second_ohms)


def _stock_mohm(most_ohms: float) -> int:
    return 1000 * max((ohms for ohms in _STOCK_OHMS if ohms <= most_ohms), default=10)


def best_pullup_mohm(curve: Curve, chip: Chip) -> int:
    """A stock resistor that keeps fine steps near boiling, and 150 °C inside the ADC's span."""
    return _stock_mohm(min(5.8 * curve.ohms(100), curve.ohms(150) * (3300 / chip.adc_low_mv - 1)))


def sensor_resistors(curve: Curve, terminal: Terminals) -> dict[str, int | None]:
    """A pull-up that hardly heats the sensor, and what keeps a cold one in the input's range."""
    pullup_mohm = _stock_mohm(13 * curve.ohms(100))
    share = min(terminal.volts / _HIGHEST_BATTERY_V, 0.999)
    spare_siemens = (1 - share) / share / (pullup_mohm / 1000) - 1 / terminal.load_ohms
    across_mohm = _stock_mohm(1 / spare_siemens) if spare_siemens > 0 else None
    return {"pullup": pullup_mohm, "across": across_mohm}


def series_mohm(terminal: Terminals) -> int | None:
    """What brings a battery into a scaled input's range, if that needs anything."""
    least_ohms = terminal.load_ohms * ((_HIGHEST_BATTERY_V + 1) / terminal.volts - 1)
    return (
        1000 * min(ohms for ohms in _STOCK_OHMS if ohms >= least_ohms) if least_ohms > 0 else None
    )
