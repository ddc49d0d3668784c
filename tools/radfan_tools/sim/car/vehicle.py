"""The whole car: output pins in, the values on the input wires out."""

from radfan_tools.logs.drive import absent_value
from radfan_tools.presets.fans import FanReader, fan_names, wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.wires import FanSignalOutput
from radfan_tools.sim.car.battery import Battery
from radfan_tools.sim.car.fan_module import Ecu, FanModule, ModuleHeat
from radfan_tools.sim.car.motors import Motors
from radfan_tools.sim.car.thermal import Thermal
from radfan_tools.sim.scenario import MENDED, Scenario, Step

_FULL_RPM = 2400
_SWITCH_CLOSES_C, _SWITCH_OPENS_C = 100, 95
_TRINARY_CLOSES_KPA, _TRINARY_OPENS_KPA = 1520, 930
_MOST_C = 180  # Hotter would read as a short. A real engine has boiled long before.


class Vehicle:
    def __init__(self, installation: AnyInstallation, scenario: Scenario) -> None:
        self._sources = {name: SIGNALS[name].simulated_as for name in installation.inputs}
        # What the wires of an ECU that is asleep show.
        self._asleep: dict[str, str] = dict.fromkeys(installation.can_inputs, "open") | {
            n: "short"
            for n, wire in installation.inputs.items()
            if getattr(wire, "ecu_supply", None)
        }
        # A 24 V car is modelled as a 12 V one, whose battery reads twice as much.
        self._battery_scale = installation.battery_scale
        self._thermal = Thermal(scenario.car, scenario.ambient / 10, scenario.start_coolant / 10)
        self._battery = Battery(scenario.car)
        self._motors = Motors(installation, scenario.car)
        self._column = {slot.name: i for i, slot in enumerate(wired_outputs(installation))}
        self._readers = {name: FanReader(installation, name) for name in fan_names(installation)}

        settings, wires = installation.settings, installation.outputs.values()
        self._modules = [FanModule() for wire in wires if isinstance(wire, FanSignalOutput)]
        self._modules_stay_powered = bool(self._modules) and settings.after_run.enabled
        self._ecu = None
        if "command_pct" in self._sources:
            self._ecu = Ecu(settings.command.min_duty, settings.command.max_duty)
        heated = self._motors.count if self._modules or self._ecu else 0
        self._heats = [ModuleHeat(self._thermal.bay_c) for _ in range(heated)]

        self._state = dict(Step(time="0 s"))  # type: ignore[arg-type]
        self._forced: dict[str, Value] = {}
        self._outputs = [0] * len(self._column)
        self._coolant_switch = self._trinary = False
        self._now_ms = self._modules_ms = 0
        self._charge_as = self._energy_j = 0.0
        self._configure()

    @property
    def key_on(self) -> bool:
        return bool(self._state["engine"] != "off")

    def obey(self, step: Step) -> None:
        given = {key: getattr(step, key) for key in step.model_fields_set}
        self._state |= given
        self._forced = {n: v for n, v in (self._forced | step.inputs).items() if v != MENDED}
        health = self._motors.health
        for i in range(len(health)):
            health[i] = given.get(f"fan{i + 1}", given.get("fans", health[i]))
        if step.ambient is not None:
            self._thermal.ambient_c = step.ambient / 10
        self._configure()

    def set_outputs(self, outputs: list[int]) -> None:
        self._outputs = outputs
        self._configure()

    def _output(self, name: str, if_unwired: bool) -> bool:
        return bool(self._outputs[self._column[name]]) if name in self._column else if_unwired

    def _configure(self) -> None:
        state, thermal, battery = self._state, self._thermal, self._battery
        thermal.running = state["engine"] == "running"
        thermal.load, thermal.speed_kmh = state["load"] / 1000, state["speed"] / 10
        thermal.compressor = state["ac"] and self._output("compressor_permit", True)
        thermal.condenser_blocked = state["condenser_blocked"] / 1000
        battery.charging = thermal.running and state["alternator"] == "ok"
        battery.cranking = state["engine"] == "cranking"
        if self._ecu:
            self._motors.duties = [self._outputs[0] / 1000]
        self._motors.connect(self._outputs, *battery.source())

    def advance(self, now_ms: int) -> None:
        """By a small step: the equations are integrated in one go."""
        seconds = (now_ms - self._now_ms) / 1000
        if not seconds:
            return
        self._now_ms = now_ms
        motors, thermal = self._motors, self._thermal
        charge_as = motors.run(seconds)
        self._charge_as += charge_as
        self._energy_j += charge_as * motors.supply_v
        self._battery.step(seconds, charge_as)
        thermal.step(seconds, sum(map(motors.speed, range(motors.count))) / motors.count)
        for heat, amps, health in zip(self._heats, motors.amps, motors.health, strict=False):
            heat.step(seconds, thermal.bay_c, amps / self._motors.rated_a, health == "overheating")

    def react(self, board_powered: bool) -> None:
        """The parts of the car that have logic of their own take a turn."""
        elapsed_ms, self._modules_ms = self._now_ms - self._modules_ms, self._now_ms
        kept_on = self._modules_stay_powered and board_powered
        powered = self._output("fan_wake", self.key_on or kept_on)
        for i, (module, reader) in enumerate(
            zip(self._modules, self._readers.values(), strict=False)
        ):
            module.step(elapsed_ms, powered, reader.level(self._outputs), self._heats[i])
            self._motors.duties[i] = module.duty
        limit_c = _SWITCH_OPENS_C if self._coolant_switch else _SWITCH_CLOSES_C
        self._coolant_switch = self._thermal.coolant_c > limit_c
        limit_kpa = _TRINARY_OPENS_KPA if self._trinary else _TRINARY_CLOSES_KPA
        self._trinary = self._thermal.pressure_kpa > limit_kpa
        self._motors.connect(self._outputs, *self._battery.source())

    def wires(self) -> dict[str, Value]:
        thermal, motors = self._thermal, self._motors
        ac = self._state["ac"] and self.key_on
        values: dict[str, Value] = {
            "ignition": self.key_on,
            "cranking": self._battery.cranking,
            "engine_running": thermal.running,
            "ac": ac,
            "blower": ac,
            "coolant_switch": self._coolant_switch,
            "coolant_c": round(min(thermal.coolant_c, _MOST_C), 2),
            "ac_trinary": self._trinary,
            "speed_kmh": thermal.speed_kmh,
            "oil_c": round(min((thermal.coolant_c + thermal.metal_c) / 2, _MOST_C), 1),
            "fuel_c": round(min(thermal.fuel_c, _MOST_C), 1),
            "battery_v": round(self._battery_scale * motors.supply_v, 2),
            "ac_pressure_kpa": round(thermal.pressure_kpa),
        }
        for i, stem in enumerate(("fan", "fan2")[: motors.count]):
            values[f"{stem}_current_a"] = round(motors.amps[i], 1)
            values[f"{stem}_rpm"] = round(_FULL_RPM * motors.speed(i))
        for name, module in zip(self._readers, self._modules, strict=False):
            values[f"feedback_{name}"] = module.feedback
        if self._ecu:
            values["command_pct"] = self._ecu.command_pct(
                thermal.coolant_c, ac, thermal.pressure_kpa
            )
            values["logic_temp_c"] = round(min(self._heats[0].logic_c, _MOST_C), 1)
            values["power_temp_c"] = round(min(self._heats[0].power_c, _MOST_C), 1)
        wires = {
            name: values.get(source, 0) if source else absent_value(name, self.key_on)
            for name, source in self._sources.items()
        }
        wires |= {} if self.key_on else self._asleep
        return wires | {name: value for name, value in self._forced.items() if name in wires}

    def columns(self) -> dict[str, float]:
        """What the trace shows beside what the firmware saw."""
        thermal, motors = self._thermal, self._motors
        columns = {
            "true_coolant_c": thermal.coolant_c,
            "true_fuel_c": thermal.fuel_c,
            "true_ac_pressure_kpa": thermal.pressure_kpa,
            "true_battery_v": self._battery_scale * motors.supply_v,
            "true_speed_kmh": thermal.speed_kmh,
            "metal_c": thermal.metal_c,
            "thermostat_pct": 100 * thermal.opening,
            "engine_heat_kw": thermal.engine_w / 1000,
            "heat_to_air_kw": thermal.to_air_w / 1000,
            "current_a": motors.battery_a,
            "charge_ah": self._charge_as / 3600,
            "energy_wh": self._energy_j * self._battery_scale / 3600,
            "battery_pct": 100 * self._battery.charge_share,
        }
        for i in range(motors.count):
            columns[f"fan{i + 1}_v"] = motors.volts(i)
            columns[f"fan{i + 1}_pct"] = 100 * motors.speed(i)
        for i, heat in enumerate(self._heats, 1):
            columns[f"fan{i}_logic_c"], columns[f"fan{i}_power_c"] = heat.logic_c, heat.power_c
        return columns
