"""An ADC input: thermistor, pressure transducer or voltage divider."""

from array import array

from micropython import const

from radfan.core.faults import Fault
from radfan.core.readings import Reading
from radfan.hal.chip import port
from radfan.inputs.median import Median
from radfan.runtime.controller import Controller

# A change this large (26 mV on an RP2040) is real, not noise, and skips the smoothing.
_STEP_RAW = const(512)
_READ_ERROR_RAW = const(-1)


class AnalogueSensor:
    """The host works out the curve and the limits in this chip's raw units (0 to 65535)."""

    asleep = False

    def __init__(self, spec: dict, controller: Controller) -> None:
        readings = self._readings = controller.readings
        self.reading: Reading = getattr(readings, spec["reading"])
        self._read_raw = port.adc_reader(spec["pin"])
        self._table = array("h", spec["table"])  # The value at every 256th raw step.
        self._short_raw: int = spec["short_raw"]
        self._open_raw: int = spec["open_raw"]
        self._smoothing: int = spec["smoothing"]
        self._fail_after_ms: int = spec["fail_after_ms"]
        self._trust_after_ms: int = spec["trust_after_ms"]
        # Set where the ADC saturates before a cold sensor can be told from an open one.
        self._warm_raw: int | None = spec["warm_raw"]
        self._cold_limit_ms: int = spec["cold_limit_ms"]
        self._short_fault = controller.faults.add(spec["short_code"])
        self._open_fault = controller.faults.add(spec["open_code"])
        self._filter = Median()
        self.median: int | None = None
        self._bad_ms = self._good_ms = self._cold_ms = 0
        self._smooth_raw = -_STEP_RAW
        self.not_cold = False  # A saturated reading would now mean an open circuit.

    def sample(self, elapsed_ms: int) -> None:
        try:
            sample = self._read_raw()
        except OSError:
            sample = _READ_ERROR_RAW
        raw = self.median = self._filter.add(sample)
        if raw is None:
            return
        if raw <= self._short_raw:
            self._reject(self._short_fault, elapsed_ms)
        elif raw < self._open_raw:
            if self._warm_raw is not None:
                self.not_cold = raw < self._warm_raw
                self._cold_ms = 0
            self._accept(raw, elapsed_ms)
        elif self._warm_raw is None or self.not_cold:
            self._reject(self._open_fault, elapsed_ms)
        else:
            if self._readings.ignition:
                self._cold_ms += elapsed_ms
                self.not_cold = self._cold_ms >= self._cold_limit_ms
            self._accept(self._open_raw, elapsed_ms)

    def _reject(self, fault: Fault, elapsed_ms: int) -> None:
        """The last good value stands until the sensor has failed."""
        self._good_ms = 0
        if self._bad_ms < self._fail_after_ms:
            self._bad_ms += elapsed_ms
        if self._bad_ms >= self._fail_after_ms:
            self.reading.value = None
            self.reading.failed = True
            self._short_fault.active = self._open_fault.active = False
            fault.active = True

    def _accept(self, raw: int, elapsed_ms: int) -> None:
        self._bad_ms = 0
        change = raw - self._smooth_raw
        # Both ways round away from zero, so that a steady input is reached exactly.
        if 0 < change < _STEP_RAW:
            raw = self._smooth_raw - (-change >> self._smoothing)
        elif -_STEP_RAW < change < 0:
            raw = self._smooth_raw + (change >> self._smoothing)
        self._smooth_raw = raw
        reading = self.reading
        if reading.failed:
            self._good_ms += elapsed_ms
            if self._good_ms < self._trust_after_ms:
                return
            reading.failed = self._short_fault.active = self._open_fault.active = False
        table = self._table
        below = table[raw >> 8]
        reading.value = below + (((table[(raw >> 8) + 1] - below) * (raw & 255) + 128) >> 8)
