"""Fuses, wire and relays for a fan's current, and what differs between 12 V and 24 V."""

from typing import NamedTuple

INRUSH = 4.5  # A brushed motor's starting current, over its running current.
_HOT_COPPER_OHM_MM2_PER_M = 0.0224
_MOST_DROP_V = 0.5


class Gauge(NamedTuple):
    mm2: float
    awg: int  # Rounded up to the next thicker.
    fuse_a: int  # The largest that protects it.

    def __str__(self) -> str:
        return f"{self.mm2:g} mm², {self.awg} AWG"

    def longest_m(self, amps: float) -> float:
        """Of a fan's feed and ground together."""
        return _MOST_DROP_V * self.mm2 / (_HOT_COPPER_OHM_MM2_PER_M * amps)


LIGHT = Gauge(0.75, 18, 5)
# By the most running current. The fuses are unconfirmed: they are slow ones, to pass the inrush.
_GAUGES = {
    3: LIGHT,
    7: Gauge(1, 16, 10),
    10: Gauge(1.5, 14, 15),
    15: Gauge(2.5, 12, 20),
    20: Gauge(4, 10, 30),
    28: Gauge(6, 8, 40),
    42: Gauge(10, 6, 60),
    56: Gauge(16, 4, 80),
    65: Gauge(25, 2, 100),
}
MOST_A = max(_GAUGES)


def gauge_for(amps: float) -> Gauge:
    return next(gauge for most_a, gauge in _GAUGES.items() if amps <= most_a)


class RelaySize(NamedTuple):
    name: str
    amps: float  # Without a break, at 85 °C.
    inrush_a: float
    coil_ohms: float = 80  # For 12 V.


_RELAYS = (
    RelaySize("40 A mini ISO, such as TE F4", 40, 120),
    RelaySize("70 A maxi ISO, such as TE F7", 50, 240),
    RelaySize("150 A, with bolted terminals, such as TE HCR 150", 130, 300, 37),
)


def relay_for(amps: float) -> RelaySize:
    return next(size for size in _RELAYS if amps <= size.amps and INRUSH * amps <= size.inrush_a)


class CarVoltage(NamedTuple):
    volts: int
    resting_v: float
    shorted_to_v: float  # The most that a chafed wire can bring.
    load_dump_v: float  # With an alternator that suppresses it.
    surge_diode: str
    surge_breakdown_v: float
    capacitor_v: int
    converter: str  # With {} for its output's volts.
    converter_most_v: float
    converter_least_v: float
    opto_ohms: int


# A surge diode must not conduct in a suppressed load dump, or its current blows the fuse.
CAR_VOLTAGES = {
    1: CarVoltage(12, 12.6, 16, 35, "5KP33A", 36.7, 63, "Pololu D36V28F{}", 50, 5.3, 2200),
    2: CarVoltage(24, 25.2, 32, 58, "5KP58A", 64.4, 100, "Recom R-78HB{}-0.5", 72, 9, 4700),
}
