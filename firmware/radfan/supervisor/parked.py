"""Saves the battery of a parked car whose ignition input is stuck on, or back-fed."""

from micropython import const

from radfan.runtime.controller import Controller
from radfan.storage import backup

_SAVED_STEP_MS = const(4000)
_WARM_DC = const(800)
_RISE_DC = const(20)


class ParkedGuard:
    """It needs a battery reading: no single broken wire may look like a parked car."""

    def __init__(self, spec: dict, controller: Controller) -> None:
        self._readings = controller.readings
        self._supervisor = controller.supervisor
        self._memory = controller.health.memory
        self._fault = controller.faults.add("P2535")
        self._charging_mv: int = spec["charging_mv"]
        self._drop_ac_ms: int = spec["drop_ac_ms"]
        self._drop_all_ms: int = spec["drop_all_ms"]
        saved = self._memory.get(backup.PARKED)
        self._uncharged_ms = (saved >> 12) * _SAVED_STEP_MS
        self._stopped_ms = (saved & 0xFFF) * _SAVED_STEP_MS
        self._coolest_dc: int | None = None
        self._publish()

    def sample(self, elapsed_ms: int) -> None:
        readings = self._readings
        battery_mv = readings.battery_mv.value
        if (
            readings.ignition
            and not readings.engine_running
            and not self._supervisor.starter.cranking
            and (not readings.settled if battery_mv is None else battery_mv < self._charging_mv)
        ):
            if self._uncharged_ms < self._drop_ac_ms:
                self._uncharged_ms += elapsed_ms
            if readings.engine_running is None or self._warming_up():
                self._stopped_ms = 0
            elif self._stopped_ms < self._drop_all_ms:
                self._stopped_ms += elapsed_ms
        elif self._uncharged_ms:
            self._uncharged_ms = self._stopped_ms = 0
            self._coolest_dc = None
        else:
            return
        self._publish()

    def _warming_up(self) -> bool:
        """A dead alternator, with its lamp as `engine_running`, fakes both signs of parking."""
        coolant_dc = self._readings.coolant_dc.value
        if coolant_dc is None:
            return False
        coolest_dc = self._coolest_dc
        if coolest_dc is None or coolant_dc < coolest_dc:
            self._coolest_dc = coolant_dc
        elif coolant_dc >= coolest_dc + _RISE_DC and coolant_dc > _WARM_DC:
            self._coolest_dc = coolant_dc
            return True
        return False

    def _publish(self) -> None:
        supervisor = self._supervisor
        supervisor.parked = self._stopped_ms >= self._drop_all_ms
        dropping = supervisor.parked or self._uncharged_ms >= self._drop_ac_ms
        supervisor.ac_dropped = self._fault.active = dropping
        self._memory.put(
            backup.PARKED,
            self._uncharged_ms // _SAVED_STEP_MS << 12 | self._stopped_ms // _SAVED_STEP_MS,
        )
