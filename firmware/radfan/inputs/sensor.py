"""The one set of checks that every measured reading passes, whatever its source."""

from micropython import const

from radfan.core.car_state import CarState
from radfan.core.faults import Fault, Faults
from radfan.core.readings import LOST, NOTHING_YET, OPEN, SHORTED, SILENT, WAITING, Reading
from radfan.inputs.median import Median
from radfan.inputs.source import Source

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.inputs.false_cold import FalseCold

# A change this large (26 mV on an RP2040) is real, not noise, and skips the smoothing.
_STEP_RAW = const(512)


class Sensor:
    """Rejects wild samples, then fails a reading that is out of range, falsely cold or lost."""

    def __init__(
        self,
        spec: dict,
        source: Source,
        reading: Reading,
        car: CarState,
        faults: Faults,
        false_cold: "FalseCold | None",
    ) -> None:
        self.source = source
        self.reading = reading
        self.false_cold = false_cold
        self.raw: int | None = None
        self.shown = NOTHING_YET  # What its wire shows now, whether or not that is believed.
        self._car = car
        self._read, self._convert = source.read, source.convert
        self._median = Median(source.noise_raw)
        self._low_raw, self._high_raw = spec["limits_raw"]  # Good readings lie between them.
        self._saturates: bool = spec["saturates"]  # The high limit is then only very cold.
        self._sleeps: bool = spec["sleeps"]  # It goes off with the key, which is no fault.
        self._smoothing: int = spec["smoothing"]
        self._fail_after_ms: int = spec["fail_after_ms"]
        self._trust_after_ms: int = spec["trust_after_ms"]
        self._low_fault, self._high_fault, self._cold_fault = _faults_for(spec["codes"], faults)
        self._bad_ms = self._distrust_ms = 0
        self._smooth_raw = -_STEP_RAW
        reading.wired = reading.pending = True

    def note_pause(self) -> None:
        """The key may have been off since it was last read."""
        if self.false_cold and self._sleeps:
            self.false_cold.forget()

    def sample(self, elapsed_ms: int) -> None:
        raw = self._read(elapsed_ms)
        if raw is None:
            self.raw = None
            self._median.clear()
            self._go_silent(self.source.silence)
            return
        raw = self.raw = self._median.add(raw)
        if raw is None:
            self.reading.pending = not self.reading.failed
        elif raw <= self._low_raw:
            self._reject(self._low_fault, elapsed_ms)
        elif raw < self._high_raw:
            self._weigh(raw, elapsed_ms)
        elif self._saturates:
            self._weigh(self._high_raw, elapsed_ms)
        else:
            self._reject(self._high_fault, elapsed_ms)

    def _weigh(self, raw: int, elapsed_ms: int) -> None:
        change = raw - self._smooth_raw
        # Both ways round away from zero, so that a steady input is reached exactly.
        if 0 < change < _STEP_RAW:
            raw = self._smooth_raw - (-change >> self._smoothing)
        elif -_STEP_RAW < change < 0:
            raw = self._smooth_raw + (change >> self._smoothing)
        self._smooth_raw = raw
        value = self.shown = self._convert(raw)

        reading, false_cold = self.reading, self.false_cold
        if false_cold:
            if self._sleeps and not self._car.sensors_due:
                false_cold.forget()
            if false_cold.is_false(value, elapsed_ms):
                self._reject(self._cold_fault, elapsed_ms)
                if reading.failed:
                    false_cold.confirm()
                return

        self._bad_ms = 0
        if reading.failed:
            self._distrust_ms -= elapsed_ms
            if self._distrust_ms > 0:
                return
            self._clear(False)
        reading.value = value
        reading.pending = False

    def _reject(self, fault: Fault, elapsed_ms: int) -> None:
        """The last good value stands until the sensor has failed."""
        self.shown = OPEN if fault is self._cold_fault else SHORTED
        if self._sleeps and not self._car.sensors_due:
            self._clear(False)
            return
        reading = self.reading
        if self._bad_ms < self._fail_after_ms:
            self._bad_ms += elapsed_ms
        if self._bad_ms >= self._fail_after_ms:
            self._clear(True)
            self._bad_ms = self._fail_after_ms
            fault.active = True
        if reading.failed:
            self._distrust_ms = self._trust_after_ms
        else:
            reading.pending = reading.value is None

    def _go_silent(self, silence: int) -> None:
        """Silence has a code of its own, and the first readings end it."""
        self._clear(silence == LOST)
        self.shown = NOTHING_YET if silence == WAITING else SILENT
        self.reading.pending = silence == WAITING
        if self.false_cold and silence != WAITING:
            self.false_cold.forget()

    def _clear(self, failed: bool) -> None:
        reading = self.reading
        reading.value = None
        reading.failed = failed
        reading.pending = self._low_fault.active = self._high_fault.active = False
        self._bad_ms = self._distrust_ms = 0
        self._smooth_raw = -_STEP_RAW  # The next reading owes nothing to the last.


def _faults_for(codes: list, faults: Faults) -> tuple[Fault, Fault, Fault]:
    """For too low, too high and falsely cold. Cold is an open circuit, whichever end that is."""
    if not codes:
        unreported = Fault("")
        return unreported, unreported, unreported
    low_code, high_code, cold_code = codes
    low, high = faults.add(low_code), faults.add(high_code)
    return low, high, high if cold_code == high_code else low
