"""Tells a dead temperature sensor that reads as cold from a cold morning.

An ECU sends 0 °C or -40 °C for one, and an ADC that saturates reads an open one as its coldest.
"""

from radfan.core.car_state import CarState


class FalseCold:
    def __init__(self, spec: dict, car: CarState, suspect: bool) -> None:
        self._car = car
        self._cold_dc: int = spec["cold_dc"]
        self._warm_dc: int = spec["warm_dc"]  # Nothing cools from here between two samples.
        self._limit_ms: int | None = spec["limit_ms"]  # No running engine stays cold this long.
        self._needs_engine: bool = spec["needs_engine"]
        self.suspect = suspect  # A cold reading would now be false.
        self._last_dc = self._unchanged_ms = 0
        self._dead_dc: int | None = None

    def is_false(self, value_dc: int, elapsed_ms: int) -> bool:
        if value_dc > self._cold_dc:
            self.suspect = value_dc > self._warm_dc
            self._unchanged_ms = 0
            self._dead_dc = None
            return False
        car = self._car
        if value_dc != self._last_dc:
            self._last_dc = value_dc
            self._unchanged_ms = 0
        if value_dc == self._dead_dc:
            self.suspect = True
        elif self._limit_ms and not self.suspect:
            if car.in_use and not (self._needs_engine and car.engine_stopped):
                self._unchanged_ms += elapsed_ms
            self.suspect = self._unchanged_ms >= self._limit_ms
        return self.suspect

    def confirm(self) -> None:
        """The sensor has failed on this reading, which stays false until it has been warmer."""
        self._dead_dc = self._last_dc

    def forget(self) -> None:
        """The sensor is not being watched, so it may really cool before it is next read."""
        self.suspect = False
        self._unchanged_ms = 0
