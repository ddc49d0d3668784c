"""Builds the sensors and the fans from their parts of the configuration."""

from radfan.core.car_state import CarState
from radfan.core.demand import Demand
from radfan.core.faults import Faults
from radfan.core.hooks import Hooks
from radfan.core.readings import Readings
from radfan.inputs.sensor import Sensor
from radfan.parts import part
from radfan.strategies.demands import AcDemand, CoolantDemand
from radfan.supervisor.fan import Fan

TYPE_CHECKING = False
if TYPE_CHECKING:
    from radfan.inputs.can.bus import CanBus


def build_sensors(
    settings: dict,
    bus: "CanBus | None",
    readings: Readings,
    car: CarState,
    faults: Faults,
    hooks: Hooks,
    suspects: int,
) -> list[Sensor]:
    """`suspects` has a bit for each sensor at which a very cold reading would be false."""
    on_bus = bus.signals if bus else {}
    spec = settings["ads1115"]
    converter = part(spec)(spec, faults, hooks) if spec else None
    sensors = []
    for i, spec in enumerate(settings["sensors"]):
        name, pin_spec, false_cold = spec["reading"], spec["source"], None
        if not pin_spec:
            source = on_bus[name]
        elif converter and pin_spec.get("ads1115"):
            source = part(pin_spec)(pin_spec, car, converter.reader(pin_spec["ads1115"]))
        else:
            source = part(pin_spec)(pin_spec, car)
        if spec["false_cold"]:
            from radfan.inputs.false_cold import FalseCold

            false_cold = FalseCold(spec["false_cold"], car, suspects >> i & 1 != 0)
        sensors.append(Sensor(spec, source, readings.measured(name), car, faults, false_cold))
        hooks.samples.append(sensors[-1].sample)
    return sensors


def build_fan(spec: dict, car: CarState) -> Fan:
    strategy = part(spec["strategy"])(spec["strategy"])
    demands: list[Demand] = [CoolantDemand(strategy)]
    if spec["ac"]:
        demands.append(AcDemand(spec["ac"], strategy, car))
    demands += [part(extra)(extra, strategy.full_level) for extra in spec["extras"]]
    return Fan(spec, strategy, demands)
