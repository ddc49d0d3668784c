"""One record for each chip: its pins, its ADC, and how MicroPython gets on to it."""

from dataclasses import dataclass, field, replace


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
    adc_error_mv: int = 0  # The most that its data sheet allows, against its own reference.

    def raw_per_mv(self, supply_mv: int) -> float:
        """The scale of the firmware's `adc_reader`."""
        return 65535 / 4095 * 4096 / supply_mv if self.port == "rp2" else 1000 / 64

    def highest_mv(self, supply_mv: int) -> float:
        """A Pico measures against its supply, and an ESP32 against a reference of its own."""
        return self.adc_high_mv * (supply_mv / 3300 if self.port == "rp2" else 1)

    def spi_bus(self, sck: int, mosi: int, miso: int) -> int | None:
        """An ESP32 can route its bus to any pins. A Pico's come in fixed groups."""
        if self.port != "rp2":
            return 1
        buses = {pin // 8 % 2 for pin in (sck, mosi, miso)}
        return (
            buses.pop() if len(buses) == 1 and (sck % 4, mosi % 4, miso % 4) == (2, 3, 0) else None
        )

    def pwm_channel(self, pin: int) -> int | None:
        """Pins with one channel give one signal; channels 2n and 2n+1 share a frequency."""
        if self.port != "rp2":
            return None
        return pin % 16 if pin < 32 else 16 + pin % 8


@dataclass(frozen=True, kw_only=True)
class ChipRecord(Chip):
    """Nothing here has a default, so a chip that lacks a fact fails at import."""

    reserved: dict[int, str] = field()
    input_only: frozenset[int] = field()
    strapping: frozenset[int] = field()
    adc_error_mv: int = field()
    adc_span_uv: tuple[int, int] | None  # Where `read_uv` stops following the pin, if it has that.
    pull_down_works: bool
    boot_levels: dict[int, int]  # It starts only if these pins have these levels at reset.
    pwm_timers: int
    pwm_settles_in_periods: int  # A duty that is written sooner after the last is lost.
    scratch_address: int | None  # The watchdog's registers that outlive a reset.
    heap_kb: int  # Free when main.py starts, on the board that has least.
    micropython: str  # The usual build's name at micropython.org.
    image_id: int  # What marks an image as this chip's: a UF2 family, or Espressif's chip number.
    image_address: int
    drive_id: str | None  # Of the drive that it shows in BOOTSEL mode.

    def lacks_pull(self, pin: int, active: str) -> bool:
        """Does a switch on this pin need a resistor fitted, to hold it off?"""
        return pin in self.input_only or (active == "high" and not self.pull_down_works)

    @property
    def family(self) -> str:
        """What MicroPython calls it. An RP2350's two packages have one name, and one boot ROM."""
        return self.name.removesuffix("b")

    @property
    def pull_resistor(self) -> str:
        return "10k" if self.pull_down_works else "4.7k"  # Erratum E9 needs 8.2k or less.

    @property
    def takes_uf2(self) -> bool:
        return self.drive_id is not None

    def micropython_steps(self, build: str) -> list[str]:
        """With a web browser alone."""
        page = f"https://micropython.org/download/{build}/"
        if self.takes_uf2:
            return [
                f"Download the newest .uf2 file under Releases from {page}",
                "Unplug the board. Hold its BOOTSEL button down, plug it in again, and let go.",
                f"A drive called {self.drive_id} appears. Copy the file on to it. If the board "
                "has had another kind of MicroPython, that erases its files.",
                "The drive goes away by itself, and the board restarts. Only now has it a port.",
            ]
        return [
            f"Download the newest .bin file under Releases from {page}",
            "Disconnect from the board here. Open Espressif's own installer, at "
            "https://espressif.github.io/esptool-js/",
            "There, press Connect and choose the board. If it will not connect, hold the board's "
            "BOOT button, press its RESET button, and let go of both.",
            "Press Erase Flash. That erases everything on the board.",
            f"Set Flash Address to {self.image_address:#x}, choose the file, and press Program.",
            "Press Disconnect, and then the board's RESET button.",
        ]

    def to_install_micropython(self, build: str) -> str:
        page = f"https://micropython.org/download/{build}/"
        if self.takes_uf2:
            return (
                "Hold BOOTSEL while you plug the board in, then run `radfan flash`. Or copy the "
                f".uf2 file from {page} to the {self.drive_id} drive yourself."
            )
        return (
            f"Download the .bin file from {page}, then:\n  pip install esptool\n"
            f"  esptool write-flash {self.image_address:#x} FILE.bin"
        )


_RP2040 = ChipRecord(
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
    adc_error_mv=0,
    pull_down_works=True,
    boot_levels={},
    pwm_timers=8,
    pwm_settles_in_periods=0,
    scratch_address=0x4005800C,
    heap_kb=200,  # A Pico W has about 205 in all. No figure is known for an RP2350, which has more.
    micropython="RPI_PICO",
    image_id=0xE48BFF56,
    image_address=0x10000000,
    drive_id="RPI-RP2",
)
_RP2350 = replace(
    _RP2040,
    name="rp2350",
    title="RP2350",
    lowest_pwm_hz=9,  # Its clock is faster.
    pull_down_works=False,  # Erratum E9: a pin that has been high stays near 2.2 V.
    scratch_address=0x400D800C,
    micropython="RPI_PICO2",
    image_id=0xE48BFF59,
    drive_id="RP2350",
)
_CHIPS = (
    _RP2040,
    _RP2350,
    replace(
        _RP2350,
        name="rp2350b",
        title="RP2350B",
        pins=frozenset(range(48)),
        adc_pins=frozenset(range(40, 48)),
        pwm_timers=12,
        micropython="WAVESHARE_RP2350B_CORE",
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
        adc_error_mv=60,
        pull_down_works=True,
        boot_levels={0: 1, 12: 0},
        pwm_timers=8,
        pwm_settles_in_periods=2,
        scratch_address=None,
        heap_kb=163,
        micropython="ESP32_GENERIC",
        image_id=0,
        image_address=0x1000,
        drive_id=None,
    ),
    ChipRecord(
        "esp32s3",
        "ESP32-S3",
        "esp32",
        pins=frozenset(range(49)) - {22, 23, 24, 25},
        adc_pins=frozenset(range(1, 11)),
        adc_low_mv=20,
        adc_high_mv=2890,  # Its top depends on the chip, and is specified only to 2900.
        lowest_pwm_hz=10,
        reserved={
            **dict.fromkeys((19, 20), "USB"),
            **dict.fromkeys((43, 44), "the console"),
            **dict.fromkeys(range(26, 33), "the flash"),
        },
        input_only=frozenset(),
        strapping=frozenset({0, 3, 45, 46}),
        adc_span_uv=(0, 3_100_000),
        adc_error_mv=50,
        pull_down_works=True,
        boot_levels={0: 1},
        pwm_timers=4,
        pwm_settles_in_periods=0,
        scratch_address=None,
        heap_kb=163,  # No figure is known, so this is the classic chip's.
        micropython="ESP32_GENERIC_S3",
        image_id=9,
        image_address=0,
        drive_id=None,
    ),
)
CHIPS = {chip.name: chip for chip in _CHIPS}
