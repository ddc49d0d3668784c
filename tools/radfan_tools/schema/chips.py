"""What each chip's pins and ADC can do."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Chip:
    name: str
    title: str
    port: str
    pins: frozenset[int]
    adc_pins: frozenset[int]
    adc_low_mv: int  # The span in which a reading can be trusted.
    adc_high_mv: int
    lowest_pwm_hz: int
    reserved: dict[int, str] = field(default_factory=dict)
    input_only: frozenset[int] = frozenset()  # These also lack pull resistors.
    strapping: frozenset[int] = frozenset()

    def raw_per_mv(self, supply_mv: int) -> float:
        """The scale of the firmware's `adc_reader`."""
        return 65535 / 4095 * 4096 / supply_mv if self.port == "rp2" else 1000 / 64

    def spi_bus(self, sck: int, mosi: int, miso: int) -> int | None:
        """An ESP32 can route its bus to any pins. An RP2040's come in fixed groups."""
        if self.port != "rp2":
            return 1
        buses = {pin // 8 % 2 for pin in (sck, mosi, miso)}
        return (
            buses.pop() if len(buses) == 1 and (sck % 4, mosi % 4, miso % 4) == (2, 3, 0) else None
        )

    def pwm_channel(self, pin: int) -> int | None:
        """Pins with one channel give one signal; channels 2n and 2n+1 share a frequency."""
        return pin % 16 if self.port == "rp2" else None


_CHIPS = (
    Chip(
        "rp2040",
        "RP2040",
        "rp2",
        pins=frozenset(range(30)),
        adc_pins=frozenset(range(26, 30)),
        adc_low_mv=20,
        adc_high_mv=3280,
        lowest_pwm_hz=8,
    ),
    Chip(
        "esp32",
        "ESP32",
        "esp32",
        pins=frozenset(range(40)) - {20, 24, 28, 29, 30, 31},
        adc_pins=frozenset(range(32, 40)),  # ADC1. The radio can take ADC2 away.
        adc_low_mv=150,
        adc_high_mv=2440,
        lowest_pwm_hz=1,
        reserved={1: "the console", 3: "the console", **dict.fromkeys(range(6, 12), "the flash")},
        input_only=frozenset(range(34, 40)),
        strapping=frozenset({0, 2, 5, 12, 15}),
    ),
    Chip(
        "esp32s3",
        "ESP32-S3",
        "esp32",
        pins=frozenset(range(49)) - {22, 23, 24, 25},
        adc_pins=frozenset(range(1, 11)),
        adc_low_mv=20,
        adc_high_mv=3050,
        lowest_pwm_hz=10,
        reserved={
            **dict.fromkeys((19, 20), "USB"),
            **dict.fromkeys((43, 44), "the console"),
            **dict.fromkeys(range(26, 33), "the flash"),
        },
        strapping=frozenset({0, 3, 45, 46}),
    ),
)
CHIPS = {chip.name: chip for chip in _CHIPS}
