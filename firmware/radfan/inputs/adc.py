"""An ADC pin: a thermistor, a transducer or a voltage divider."""

from array import array
from binascii import a2b_base64

from micropython import const

from radfan.core.car_state import CarState
from radfan.core.readings import ASLEEP
from radfan.hal.chip import port
from radfan.inputs.source import Source

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

_READ_ERROR_RAW = const(-1)


class Adc(Source):
    """The host works out the curve in this chip's raw units (0 to 65535)."""

    silence = ASLEEP
    noise_raw = 256

    def __init__(
        self, spec: dict, car: CarState, read_raw: "Callable[[], int] | None" = None
    ) -> None:
        self._car = car
        self._read_raw = read_raw or port.adc_reader(spec["pin"])
        self._table = array("h", a2b_base64(spec["table"]))  # The value at every 256th raw step.
        self._ecu_powered: bool = spec["ecu_powered"]

    def read(self, elapsed_ms: int) -> int | None:
        # It is not even looked at: as the ECU's supply fades, the sensor seems to get hot.
        if self._ecu_powered and not (self._car.sensors_due or self._car.keyless):
            return None
        try:
            return self._read_raw()
        except OSError:
            return _READ_ERROR_RAW

    def peek(self) -> int:
        return self.convert(max(self.read(0) or 0, 0))

    def convert(self, raw: int) -> int:
        table = self._table
        below = table[raw >> 8]
        return below + (((table[(raw >> 8) + 1] - below) * (raw & 255) + 128) >> 8)
