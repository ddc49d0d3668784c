"""A thermistor that an ECU pulls up, so that with the key off there is nothing to read."""

from radfan.inputs.sensor import AnalogueSensor
from radfan.runtime.controller import Controller


class SharedSensor(AnalogueSensor):
    def __init__(self, spec: dict, controller: Controller) -> None:
        super().__init__(spec, controller)
        self._supervisor = controller.supervisor
        self.asleep = False

    def sample(self, elapsed_ms: int) -> None:
        # It is not even looked at: as the ECU's supply fades, the sensor seems to get hot.
        self.asleep = not (self._readings.ignition or self._supervisor.engine_on)
        if self.asleep:
            self.reading.value = self.median = None
            self.reading.failed = self._short_fault.active = self._open_fault.active = False
            self._bad_ms = 0
            self._filter.clear()
        else:
            AnalogueSensor.sample(self, elapsed_ms)  # `super()` would allocate.
