"""Heat: from the engine's metal, through coolant and radiator, to the air; and the A/C and fuel."""

import math

from radfan_tools.sim.car.parameters import CarParameters

_THERMOSTAT_SPAN_K = 10
_THERMOSTAT_LEAK = 0.002
_IDLE_FLOW_W_PER_K, _FULL_FLOW_W_PER_K = 1500, 12_000  # Coolant flow times its specific heat.
_THERMOSIPHON_W_PER_K = 90
_STILL_COOLANT_SHARE = 0.15  # Of metal_to_coolant, with the pump stopped.
_SURFACE_W_PER_K = 14
_STILL_AIR_SHARE = 0.04
_AIR_EXPONENT = 0.7
_PREHEAT_SHARE = 0.3  # How much of the condenser's temperature the radiator's air takes on.
_CONDENSER_J_PER_K = 8000
_COMPRESSOR_CUT_KPA, _COMPRESSOR_BACK_KPA = 3200, 2550
_BAY_SHARE = 0.65
_FLOWING_FUEL_SHARE = 0.7
_FUEL_LAG_S = 240


def refrigerant_kpa(celsius: float) -> float:
    """R134a's saturation pressure, as a gauge shows it. Within 2 % from 0 to 90 °C."""
    return math.exp(15.425 - 2662 / (celsius + 273.15)) - 101


class Thermal:
    def __init__(self, car: CarParameters, ambient_c: float, coolant_c: float) -> None:
        self._car = car
        self.ambient_c = self.condenser_c = ambient_c
        self.metal_c = self.coolant_c = coolant_c
        self.bay_c = self.fuel_c = ambient_c + 0.3 * (coolant_c - ambient_c)
        self.opening = self.engine_w = self.to_air_w = 0.0
        self.pressure_kpa = refrigerant_kpa(ambient_c)
        self._compressor_cut = False

        self.running = self.compressor = False
        self.least_opening = _THERMOSTAT_LEAK
        self.load = self.speed_kmh = self.condenser_blocked = 0.0

    def step(self, seconds: float, fan_share: float) -> None:
        """`fan_share` is the fans' mean speed, where 1 is full."""
        car, ambient_c, running = self._car, self.ambient_c, self.running
        air = math.hypot(fan_share, 10 * self.speed_kmh / car.ram_air)
        exchange = _STILL_AIR_SHARE + (1 - _STILL_AIR_SHARE) * air**_AIR_EXPONENT

        opening = (self.coolant_c - car.thermostat / 10) / _THERMOSTAT_SPAN_K
        self.opening = min(max(opening, self.least_opening), 1)
        pumped_w_per_k = _IDLE_FLOW_W_PER_K + self.load * (_FULL_FLOW_W_PER_K - _IDLE_FLOW_W_PER_K)
        flow_w_per_k = self.opening * (pumped_w_per_k if running else _THERMOSIPHON_W_PER_K)
        air_c = ambient_c + _PREHEAT_SHARE * (self.condenser_c - ambient_c)
        radiator_w = (self.coolant_c - air_c) / (1 / (car.radiator * exchange) + 1 / flow_w_per_k)
        surface_w = _SURFACE_W_PER_K * (1 + air) * (self.metal_c - ambient_c)
        inner_w = car.metal_to_coolant * (self.metal_c - self.coolant_c)
        inner_w *= 1 if running else _STILL_COOLANT_SHARE
        self.engine_w = running * (car.idle_heat + self.load * (car.full_load_heat - car.idle_heat))
        self.to_air_w = radiator_w + surface_w
        self.metal_c += seconds * (self.engine_w - inner_w - surface_w) / car.metal
        self.coolant_c += seconds * (inner_w - radiator_w) / car.coolant

        self.bay_c = ambient_c + _BAY_SHARE * (self.metal_c - ambient_c) / (1 + air)
        fuel_rise_k = (self.bay_c - ambient_c) * (_FLOWING_FUEL_SHARE if running else 1)
        self.fuel_c += seconds * (ambient_c + fuel_rise_k - self.fuel_c) / _FUEL_LAG_S
        self._step_condenser(seconds, exchange)

    def _step_condenser(self, seconds: float, exchange: float) -> None:
        limit_kpa = _COMPRESSOR_BACK_KPA if self._compressor_cut else _COMPRESSOR_CUT_KPA
        self._compressor_cut = self.pressure_kpa > limit_kpa
        heat_w = self._car.ac_heat * (self.compressor and self.running and not self._compressor_cut)
        loss_w_per_k = self._car.condenser * exchange * (1 - self.condenser_blocked)
        loss_w = loss_w_per_k * (self.condenser_c - self.ambient_c)
        self.condenser_c += seconds * (heat_w - loss_w) / _CONDENSER_J_PER_K
        self.pressure_kpa = refrigerant_kpa(self.condenser_c)
