"""One record for each chip: its pins, its ADC, and how MicroPython gets on to it."""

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

    def highest_mv(self, supply_mv: int) -> float:
        """An RP2040 measures against its supply, and an ESP32 against a reference of its own."""
        return self.adc_high_mv * (supply_mv / 3300 if self.port == "rp2" else 1)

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


@dataclass(frozen=True, kw_only=True)
class ChipRecord(Chip):
    """Nothing here has a default, so a chip that lacks a fact fails at import."""

    reserved: dict[int, str] = field()
    input_only: frozenset[int] = field()
    strapping: frozenset[int] = field()
    adc_span_uv: tuple[int, int] | None  # Where `read_uv` stops following the pin, if it has that.
    takes_uf2: bool
    to_install_micropython: str


def _with_esptool(page: str, address: str) -> str:
    return (
        f"Download the .bin file from https://micropython.org/download/{page}/, then:\n"
        f"  pip install esptool\n  esptool erase-flash\n  esptool write-flash {address} FILE.bin"
    )


_CHIPS = (
    ChipRecord(
        "rp2040",
        "RP2040",
        "rp2",
        pins=frozenset(range(30)),
        adc_pins=frozenset(range(26, 30)),
        adc_low_mv=20,
        adc_high_mv=3280,
        lowest_pwm_hz=8,
        reserved={},
        input_only=frozenset(),
        strapping=frozenset(),
        adc_span_uv=None,
        takes_uf2=True,
        to_install_micropython=(
            "Download the .uf2 file from https://micropython.org/download/RPI_PICO/ (RPI_PICO_W "
            "for a Pico W). Hold BOOTSEL while you plug the board in, and copy the file to the "
            "RPI-RP2 drive."
        ),
    ),
    ChipRecord(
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
        adc_span_uv=(142_000, 2_450_000),
        takes_uf2=False,
        to_install_micropython=_with_esptool("ESP32_GENERIC", "0x1000"),
    ),
    ChipRecord(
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
        input_only=frozenset(),
        strapping=frozenset({0, 3, 45, 46}),
        adc_span_uv=(0, 3_100_000),
        takes_uf2=False,
        to_install_micropython=_with_esptool("ESP32_GENERIC_S3", "0"),
    ),
)
CHIPS = {chip.name: chip for chip in _CHIPS}
INSTALL_MICROPYTHON = {chip.name: chip.to_install_micropython for chip in _CHIPS}
