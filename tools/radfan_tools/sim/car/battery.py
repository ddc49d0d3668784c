"""The battery and the alternator, as a voltage behind a resistance."""

from radfan_tools.sim.car.parameters import CarParameters

_EMPTY_V, _FULL_V = 11.8, 12.7
_FLAT_SHARE = 0.03  # Below this the voltage collapses.
_ALTERNATOR = (14.2, 0.01)
_CHARGING_A = 10
_STARTER_A = 150


class Battery:
    def __init__(self, car: CarParameters) -> None:
        self.charge_share = car.battery_charge / 1000
        self._capacity_as = car.battery * 3600
        self._ohms = car.battery_resistance / 1000
        self.charging = self.cranking = False

    def source(self) -> tuple[float, float]:
        """Volts with no fan running, and ohms."""
        if self.charging:
            return _ALTERNATOR
        open_v = _EMPTY_V + (_FULL_V - _EMPTY_V) * self.charge_share
        open_v -= self.cranking * _STARTER_A * self._ohms
        return open_v * min(self.charge_share / _FLAT_SHARE, 1), self._ohms

    def step(self, seconds: float, fans_as: float) -> None:
        if self.charging:
            change_as = _CHARGING_A * seconds
        else:
            change_as = -fans_as - self.cranking * _STARTER_A * seconds
        self.charge_share = min(max(self.charge_share + change_as / self._capacity_as, 0), 1)
