"""The [ads1115] table. Its inputs are pins like any other, written A0, A1 and A2."""

from collections.abc import Iterator

from radfan_tools.schema.chips import Chip
from radfan_tools.schema.settings import Problem, Section, setting
from radfan_tools.schema.wires import ADS_PINS, ThermistorInput, Wire

I2C_KEYS = ("sda", "scl")
ADDRESSES = {0x48: "GND", 0x49: "VDD", 0x4A: "SDA", 0x4B: "SCL"}  # By what ADDR is joined to.


class I2cLine(Wire):
    pass


class Ads1115Settings(Section):
    sda: I2cLine | None = setting(None, "The ADS1115's SDA, as { pin = 4 }")
    scl: I2cLine | None = setting(None, "Its SCL")
    address: int = setting(0x48, "0x48 with its ADDR leg on ground, 0x49 with that on VDD")

    @property
    def wires(self) -> dict[str, Wire]:
        return {key: wire for key in I2C_KEYS if (wire := getattr(self, key))}

    def problems(self) -> Iterator[Problem]:
        if self.address not in ADDRESSES:
            yield Problem("address", "this must be 0x48, 0x49, 0x4A or 0x4B.")


class _AgainstItsSupply(Chip):
    def raw_per_mv(self, supply_mv: int) -> float:
        return 65536 / supply_mv

    def highest_mv(self, supply_mv: int) -> float:
        return self.adc_high_mv * supply_mv / 3300


def is_ratiometric(wire: object) -> bool:
    """Its reading is a share of the 3.3 V rail."""
    return isinstance(wire, ThermistorInput) and not wire.ecu_supply


def converter_for(wire: Wire) -> Chip:
    kind, pins = _AgainstItsSupply if is_ratiometric(wire) else Chip, frozenset(ADS_PINS)
    high_mv = 3280 if is_ratiometric(wire) else 3150  # The rail may be as low as that.
    return kind("ads1115", "ADS1115", "i2c", pins, pins, 20, high_mv, 0)
