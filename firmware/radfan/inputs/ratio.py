"""A thermistor whose pull-up goes to the battery, read as a share of the battery's own input."""

from micropython import const

from radfan.core.car_state import CarState
from radfan.hal.chip import port
from radfan.inputs.adc import Adc

_LONGEST_HOLD_MS = const(4000)  # With a reading's own 1 s, that leaves the guard its half.


class RatioAdc(Adc):
    """Its raw value is what the pin would read with the battery at its nominal voltage."""

    def __init__(self, spec: dict, car: CarState) -> None:
        super().__init__(spec, car)
        self._read_battery = port.adc_reader(spec["battery_pin"])
        self._nominal_raw: int = spec["nominal_raw"]
        self._cut_raw, self._dip_raw = spec["dip_raw"]
        self._short_raw, self._open_raw = spec["good_raw"]
        self._held_raw = self._held_ms = 0

    def read(self, elapsed_ms: int) -> int | None:
        try:  # Back to back, so that both see the same ripple.
            raw, battery_raw = self._read_raw(), self._read_battery()
        except OSError:
            raw = battery_raw = 0
        if battery_raw <= self._cut_raw:
            self._held_raw = 0
            return 0  # Nothing is known, so it fails as a short does.
        raw = min((raw >> 3) * (self._nominal_raw >> 1) // (battery_raw >> 4), 65535)
        good = self._short_raw < raw < self._open_raw
        if battery_raw >= self._dip_raw:
            self._held_ms = 0
        elif self._held_ms < _LONGEST_HOLD_MS:
            # The starter shakes the battery between the two. A broken wire shows all the same.
            self._held_ms += elapsed_ms
            if good and self._held_raw:
                return self._held_raw
        self._held_raw = raw if good else 0
        return raw
