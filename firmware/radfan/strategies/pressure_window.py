"""The refrigerant pressures between which an A/C system may run."""


class PressureWindow:
    def __init__(self, spec: dict) -> None:
        self._low_cut_kpa, self._low_return_kpa = spec["low_pressure_kpa"]
        self._high_cut_kpa, self._high_return_kpa = spec["high_pressure_kpa"]
        self._too_low = self._too_high = False

    def is_outside(self, kpa: int | None) -> bool:
        if kpa is None:
            self._too_low = self._too_high = False
            return False
        self._too_low = kpa <= self._low_return_kpa if self._too_low else kpa < self._low_cut_kpa
        self._too_high = (
            kpa >= self._high_return_kpa if self._too_high else kpa > self._high_cut_kpa
        )
        return self._too_low or self._too_high
