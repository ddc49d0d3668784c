"""The fans as an electrical load: brushed motors behind relays, or behind power stages."""

import math
from operator import mul

from radfan_tools.presets.fans import fan_names, wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.sim.car.network import Response, solve
from radfan_tools.sim.car.parameters import CarParameters

RATED_V = 13.5
_INRUSH = 4.5  # Stalled current over running current.
_COAST_S = 1.0
_STEP_S = 0.04  # Several times shorter than a motor takes to spin up.
_SETTLED_V = 0.003


class Motors:
    """A motor is its winding and a back-EMF. At a steady speed the two act as one resistor."""

    def __init__(self, installation: AnyInstallation, car: CarParameters) -> None:
        self._circuit = installation.preset.wired_circuit(installation)
        self._outputs = [slot.name for slot in wired_outputs(installation)]
        self.count = sum(bool(b.motor) for b in self._circuit) or len(fan_names(installation))
        self.rated_a: float = (car.fan_current or installation.settings.wiring.fan_current) / 10
        running_ohms = RATED_V / self.rated_a
        self._winding_ohms = running_ohms / _INRUSH
        self._emf_ohms = running_ohms - self._winding_ohms
        self._dropper_ohms = car.fan_resistor / 1000 if car.fan_resistor else running_ohms / 3
        self._responses: dict[tuple[object, ...], Response] = {}
        self._emf_v = [0.0] * self.count
        self._setting: tuple[object, ...] = ()
        self._settled = False

        self.health = ["ok"] * self.count
        self.duties = [0.0] * self.count  # Of the power stages, if there are no relays.
        self.amps = [0.0] * self.count
        self.supply_v = RATED_V
        self.battery_a = 0.0

    def speed(self, motor: int) -> float:
        """1 is full speed at the rated voltage."""
        return abs(self._emf_v[motor]) / (RATED_V * (1 - 1 / _INRUSH))

    def volts(self, motor: int) -> float:
        return self._emf_v[motor] + self.amps[motor] * self._winding_ohms

    def connect(self, outputs: list[int], source_v: float, source_ohms: float) -> None:
        """Takes effect at once, so the currents then show the inrush."""
        relays = tuple(outputs) if self._circuit else ()
        setting = (relays, *self.health, *self.duties, round(source_v, 2), source_ohms)
        if setting == self._setting:
            return
        self._setting, self._source, self._settled = setting, (source_v, source_ohms), False
        self._response = self._relay_response(relays) if relays else self._stage_response()
        self._find_currents()

    def _ohms(self) -> list[float]:
        return [math.inf if health == "dead" else self._winding_ohms for health in self.health]

    def _relay_response(self, relays: tuple[int, ...]) -> Response:
        key = (relays, *self.health)
        if key not in self._responses:
            energised = [name for name, on in zip(self._outputs, relays, strict=True) if on]
            self._responses[key] = solve(self._circuit, energised, self._ohms(), self._dropper_ohms)
        return self._responses[key]

    def _stage_response(self) -> Response:
        """A power stage passes its duty's share of the volts, and draws that share of the amps."""
        response = Response([0.0] * (1 + self.count), [])
        for i, (duty, ohms) in enumerate(zip(self.duties, self._ohms(), strict=True)):
            row = [0.0] * (1 + self.count)
            # Its diode keeps a coasting motor from driving current back.
            if duty and duty * self._source[0] >= self._emf_v[i]:
                row[0], row[1 + i] = duty / ohms, -1 / ohms
                response.battery[0] += duty * row[0]
                response.battery[1 + i] = duty * row[1 + i]
            response.motors.append(row)
        return response

    def _find_currents(self) -> None:
        (source_v, source_ohms), battery = self._source, self._response.battery
        pushed_back_a = sum(map(mul, battery[1:], self._emf_v))
        self.supply_v = (source_v - source_ohms * pushed_back_a) / (1 + source_ohms * battery[0])
        volts = [self.supply_v, *self._emf_v]
        self.battery_a = battery[0] * self.supply_v + pushed_back_a
        self.amps = [sum(map(mul, row, volts)) for row in self._response.motors]

    def run(self, seconds: float) -> float:
        """Returns the amp-seconds drawn."""
        charge_as = 0.0
        while seconds > 0 and not self._settled:
            step_s = min(seconds, _STEP_S)
            seconds -= step_s
            charge_as += self.battery_a * step_s
            self._settled = True
            for i, amps in enumerate(self.amps):
                to_go_v = amps * self._emf_ohms - self._emf_v[i]
                if self.health[i] == "jammed":
                    self._emf_v[i] = 0
                elif abs(to_go_v) > _SETTLED_V:
                    self._emf_v[i] += to_go_v * step_s / _COAST_S
                    self._settled = False
            if not self._circuit:
                self._response = self._stage_response()
            self._find_currents()
        return charge_as + self.battery_a * seconds
