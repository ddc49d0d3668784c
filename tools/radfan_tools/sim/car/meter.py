"""Estimates the fans' current in a replay, which has no model of the car."""

from radfan_tools.presets.fans import FanReader, fan_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.sim.car.motors import RATED_V, Motors
from radfan_tools.sim.car.parameters import CarParameters
from radfan_tools.sim.trace import Row, column_values


class Meter:
    def __init__(self, installation: AnyInstallation) -> None:
        self._installation = installation
        self._motors = Motors(installation, CarParameters())
        self._readers = [FanReader(installation, name) for name in fan_names(installation)]
        self._time_ms = 0
        self._charge_ah = self._energy_wh = 0.0

    def measure(self, row: Row) -> Row:
        motors, scale = self._motors, self._installation.battery_scale
        if row.time_ms > self._time_ms:
            charge_ah = motors.run((row.time_ms - self._time_ms) / 1000) / 3600
            self._charge_ah += charge_ah
            self._energy_wh += charge_ah * motors.supply_v * scale
            self._time_ms = row.time_ms
        if not self._readers[0].names:
            motors.duties = [(reader.level(row.outputs) or 0) / 1000 for reader in self._readers]
        battery_v = column_values(self._installation, row).get("battery_v", scale * RATED_V)
        motors.connect(row.outputs, battery_v / scale, 0)
        totals = {"charge_ah": self._charge_ah, "energy_wh": self._energy_wh}
        return row._replace(model={"current_a": motors.battery_a} | totals)
