"""Circuits that are wrong on purpose. Each names the check that must catch it, and its words."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from copy import copy
from dataclasses import dataclass, replace

from radfan_proof.fake_board import load_setup
from radfan_proof.figures import Figure
from radfan_proof.spice.campaign import CHECKS
from radfan_proof.spice.setups import CLOSED, HOLD, WAKE, Setup
from radfan_proof.spice.simulator import Simulator
from radfan_tools.diagram.circuits import circuits_of
from radfan_tools.diagram.netlist import Circuit, Label, Leg, Netlist, Part, Sketch
from radfan_tools.diagram.plan import (
    BOX_GROUND,
    COIL_FEED,
    COIL_GROUND,
    SENSOR_GROUND,
    Plan,
)
from radfan_tools.presets.circuit import BATTERY, GROUND, Branch, Contact, Motor


class Workshop:
    """An installation's circuits, with ways to spoil those whose title has some words."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.plan = Plan(load_setup(setup[0], setup[1:]))
        self.circuits: list[Circuit] = circuits_of(self.plan)

    def _sketches(self, title: str) -> list[Sketch]:
        return [item.sketch() for c in self.circuits if title in c.title for item in c.items]

    def _find(self, title: str, label: str) -> tuple[Sketch, int]:
        return next(
            (sketch, i)
            for sketch in self._sketches(title)
            for i, piece in enumerate(sketch.pieces)
            if label in piece.part.label
        )

    def reverse(self, title: str, label: str) -> None:
        sketch, i = self._find(title, label)
        sketch.pieces[i] = sketch.pieces[i]._replace(points=sketch.pieces[i].points[::-1])

    def remove(self, title: str, label: str) -> None:
        sketch, i = self._find(title, label)
        del sketch.pieces[i]

    def bridge(self, title: str, label: str) -> None:
        sketch, i = self._find(title, label)
        sketch.wire(*sketch.pieces.pop(i).points)

    def change(self, title: str, label: str, **facts: float) -> None:
        sketch, i = self._find(title, label)
        part = sketch.pieces[i].part
        sketch.pieces[i] = sketch.pieces[i]._replace(
            part=replace(part, facts={**part.facts, **facts})
        )

    def move(self, title: str, old: Label, new: Label) -> None:
        """The first end with that label goes somewhere else."""
        sketch, i = next(
            (s, i) for s in self._sketches(title) for i, at in enumerate(s.labels) if at[0] == old
        )
        sketch.labels[i] = (new, *sketch.labels[i][1:])

    def swap(self, title: str, first: str, second: str) -> None:
        """Each of two resistors is in the other's place."""
        ohms = [
            s.pieces[i].part.facts["ohms"]
            for s, i in (self._find(title, r) for r in (second, first))
        ]
        for label, value in zip((first, second), ohms, strict=True):
            self.change(title, label, ohms=value)

    def build_for(self, *settings: str, circuit: tuple[Branch, ...] = ()) -> None:
        """The wiring is for other settings than the car and its board really have."""
        true, sizes = self.plan.installation, (self.plan.gauge, self.plan.relay_size)
        other = load_setup(self.setup[0], [*self.setup[1:], *settings])
        if circuit:
            other.preset = copy(other.preset)
            other.preset.circuit = circuit
        self.plan = Plan(other)
        self.plan.gauge, self.plan.relay_size = sizes
        self.circuits = circuits_of(self.plan)
        self.plan.installation = true

    def ground_sensors(self) -> None:
        self._sketches("coolant_c")[0].row(0, 5, SENSOR_GROUND, 1, self.plan.ground)

    def part(self, symbol: str) -> Part:
        return next(part for part in Netlist(self.circuits).parts if part.symbol == symbol)


def _pullups_on_the_reference(shop: Workshop) -> None:
    for title in ("coolant_c", "fuel_c"):
        shop.move(title, shop.plan.leg("3V3"), shop.plan.leg("ADC_VREF"))


def _backup_on_mid_alone(shop: Workshop) -> None:
    shop.move("The backup", "low coils", "nothing")
    shop.move("The backup", "high coils", "nothing else")


def _bare_transistor(shop: Workshop) -> None:
    shop.bridge("The main fan", "22 ohm")
    shop.remove("The main fan", "BC337")


def _through_the_ecu(shop: Workshop) -> None:
    shop.move(
        "Feed and ground", shop.plan.box_ground, Leg(shop.part("shared sensor"), "sensor ground")
    )


_ONE_RELAY = (
    Branch(BATTERY, (Contact("fan", "fan_relay"),), "fans +"),
    Branch("fans +", (Motor("left fan"),), GROUND),
    Branch("fans +", (Motor("right fan"),), GROUND),
)
_SHARED = 'inputs.coolant_c={pin=26, sensor="gm", pullup="2.49k", ecu_supply="5 V"}'
_LR, _RELAY, _GM, _PWM = ("landrover-v8",), ("single-relay",), ("gm-five-relay",), ("single-pwm",)
_IRIV, _TIMER = ("single-relay --board cytron-iriv",), ("landrover-timer --board cytron-iriv",)


@dataclass(frozen=True)
class Broken:
    setup: Setup
    spoil: Callable[[Workshop], None]
    check: str
    says: str


# fmt: off
BROKEN = {
    "a reversed supply diode": Broken(
        _RELAY, lambda s: s.reverse("Feed", "1N5404"), "supply", "reversed battery"),
    "no supply diode": Broken(
        _RELAY, lambda s: s.bridge("Feed", "1N5404"), "supply", "reversed battery"),
    "a reversed backup diode": Broken(
        ("two-fans",), lambda s: s.reverse("The backup", "1N4007"), "dead board", "runs at 0%"),
    "no backup diode": Broken(
        ("two-fans",), lambda s: s.bridge("The backup", "1N4007"), "outputs", "not 0%"),
    "a reversed freewheel diode": Broken(
        ("jlr-module",), lambda s: s.reverse("power stage (", "MBR"), "outputs", "battery gives"),
    "no clamp on a pin": Broken(
        _RELAY, lambda s: s.remove("coolant_c", "1N3595"), "shorts", "GPIO 26 takes"),
    "no clamp on the rail": Broken(
        _RELAY, lambda s: s.remove("rail's clamp", "TL431"), "shorts", "rail reaches"),
    "no fuse in the sensors' ground": Broken(
        _RELAY, lambda s: s.bridge("sensors'", "0.5 A"), "shorts", "the board has"),
    "no fuse for a fan": Broken(
        _RELAY, lambda s: s.bridge("The fans", "30 A"), "shorts", "no fuse protects"),
    "no fuse for a large fan": Broken(
        (*_RELAY, "wiring.fan_current=42A"), lambda s: s.bridge("The fans", "60 A"),
        "shorts", "no fuse protects"),
    "a sensor grounded by its thread": Broken(
        _RELAY, lambda s: s.ground_sensors(), "meter", "to the engine"),
    "a surge diode that conducts too soon": Broken(
        _RELAY, lambda s: s.change("Feed", "5KP", breakdown_v=27), "supply", "load dump"),
    "a hold capacitor that is too small": Broken(
        (*_LR, HOLD), lambda s: s.change("hold", "100 µF", farads=22e-6), "supply", "in a reset"),
    "a backup signal for another fan": Broken(
        (*_PWM, "outputs.main.profile=bmw"), lambda s: s.build_for("outputs.main.profile=ford"),
        "dead board", "hot: main fan runs"),
    "a grounded wire's common on ground": Broken(
        _TIMER, lambda s: s.move("Switches", s.plan.leg("supply"), BOX_GROUND),
        "inputs", "trigger's pin"),
    "a 12 V wire's common on 12 V": Broken(
        _TIMER, lambda s: s.move("Switches", BOX_GROUND, s.plan.leg("supply")),
        "inputs", "ignition's pin"),
    "the pull-up swapped with the resistor across the sensor": Broken(
        _IRIV, lambda s: s.swap("Sensors", "2.2k", "4.7k"), "inputs", "coolant_c is 100"),
    "the battery's resistor swapped with the one across the sensor": Broken(
        _IRIV, lambda s: s.swap("Sensors", "22k", "4.7k"), "inputs", "battery_v is 12.6"),
    "no zener on a plug-in ADS1115": Broken(
        ("single-relay --board pimoroni-automation-2040w",),
        lambda s: s.remove("Sensors", "zener"), "shorts", "rail reaches"),
    "no diode for the dashboard's LED": Broken(
        ("single-relay --board pico",), lambda s: s.bridge("lamp", "BAT46"), "shorts", "takes"),
    "0.1: an alternator lamp as a switch to ground": Broken(
        ("honda-l4",), lambda s: s.build_for("inputs.engine_running.switches_to=ground"),
        "inputs", "engine_running's pin"),
    "0.1: the blower as a 12 V signal": Broken(
        _LR, lambda s: s.build_for("inputs.blower.switches_to=battery"), "inputs", "blower's pin"),
    "0.1: pull-ups on ADC_VREF": Broken(
        _LR, _pullups_on_the_reference, "inputs", "battery_v is 12.6 V"),
    "0.1: a backup that is live with the key out": Broken(
        _LR, lambda s: s.move("The backup", s.plan.key, s.plan.battery), "parked", "fan runs"),
    "0.1: a backup for medium speed": Broken(
        _GM, _backup_on_mid_alone, "dead board", "hot: left fan runs"),
    "0.1: a permanent feed with no after-run": Broken(
        _GM, lambda s: s.move("Feed", s.plan.key, s.plan.battery), "parked", "the board has"),
    "0.1: one relay for both Land Rover fans": Broken(
        _LR, lambda s: s.build_for(circuit=_ONE_RELAY), "outputs", "closes on"),
    "0.1: no backup for a PWM fan": Broken(
        (*_PWM, WAKE), lambda s: s.remove("The backup", "°C"), "dead board", "runs at 0%"),
    "0.1: after-run on a switched feed": Broken(
        (*_PWM, WAKE, "after_run.enabled=true"),
        lambda s: s.move("fan_wake", COIL_FEED, s.plan.key), "outputs", "after-run"),
    "0.1: a PWM driver with no limit": Broken(_PWM, _bare_transistor, "shorts", "BD139 has"),
    "0.1: the board's ground through the ECU": Broken(
        (*_RELAY, _SHARED), _through_the_ecu, "inputs", "ECU's sensor ground"),
    "0.1: a contact that joins nothing": Broken(
        (*_RELAY, "outputs.warning_lamp.pin=20"), lambda s: s.move("lamp", COIL_GROUND, "nowhere"),
        "joints", "joins nothing"),
    "0.1: a normally closed relay wired as an ordinary one": Broken(
        (*_RELAY, CLOSED), lambda s: s.build_for("outputs.fan_relay.normally_closed=false"),
        "outputs", "of the supply"),
}
# fmt: on


def catch(name: str) -> str | None:
    """What the check said of it, if that is what it should."""
    broken = BROKEN[name]
    shop = Workshop(broken.setup)
    broken.spoil(shop)
    said = CHECKS[broken.check](Simulator(shop.plan, Netlist(shop.circuits)))
    return next((failure for failure in said if broken.says in failure), None)


def broken_figures(pool: Executor) -> Iterator[Figure]:
    missed = [name for name, said in zip(BROKEN, pool.map(catch, BROKEN), strict=True) if not said]
    for name in missed:
        print(f"    not caught: {name}")
    yield Figure(f"Of {len(BROKEN)} broken circuits, those not caught", len(missed), 0)
