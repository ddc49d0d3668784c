"""What the circuits of one installation share: the car, the board, and the rails between them."""

import math
from dataclasses import replace
from functools import cached_property
from typing import Any

from radfan_tools.config.placing import pins_for
from radfan_tools.diagram import catalogue
from radfan_tools.diagram.netlist import Leg, Part, Rating
from radfan_tools.diagram.words import IN_A_CAR, ON_THE_BENCH, READY_MADE
from radfan_tools.presets.circuit import BATTERY
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.headers import HEADERS
from radfan_tools.schema.sizes import CAR_VOLTAGES, MOST_A, gauge_for, relay_for
from radfan_tools.schema.wires import ADS_PINS, PwmOutput, pin_name

# Labels in the box.
BOX_GROUND = "box ground"
COIL_GROUND = "relay ground"
BOX_FEED = "box feed"  # As it comes from the car.
KEY_FEED = "key feed"  # The same, from ignition.
SUPPLY = "box supply"  # Protected, and behind the hold switch if there is one.
FIVE_VOLTS = "converter out"
BACKUP_FIVE_VOLTS = "backup 5 V"
SENSOR_SUPPLY = "regulated 5 V"
# Labels in the car.
COIL_FEED = "coil feed"  # Permanent if there is after-run.
KEY_COIL_FEED = "key coil feed"
HELD_COIL_FEED = "held coil feed"  # Live while the key is on or the board has power.
SENSOR_FEED = "sensor 5 V"
SENSOR_GROUND = "sensor ground"
# Apart from the temperature sensors', which a transducer's current would shift by half a degree.
TRANSDUCER_GROUND = "5 V sensor ground"

_CHIP_MA = {"rp2": 20, "esp32": 55}  # At 5 V.
SMALL_RELAY_MA = 70
_EFFICIENCY = 0.85
_INSIDE_A = math.inf  # What a ready-made board's tracks take while a fuse blows is not known.


class Plan:
    def __init__(self, installation: AnyInstallation) -> None:
        self.installation = installation
        self.in_a_car = installation.preset.in_a_car
        self.ready_made = installation.board.ready_made
        self.words = READY_MADE if self.ready_made else IN_A_CAR if self.in_a_car else ON_THE_BENCH
        self.car = CAR_VOLTAGES[installation.battery_scale]
        wiring = installation.settings.wiring
        self.fan_a = wiring.fan_current / 10
        # A user's own circuit may have several motors on one feed.
        circuit = installation.preset.wired_circuit(installation)
        motors = sum(bool(branch.motor) for branch in circuit)
        feeds = sum(branch.start == BATTERY for branch in circuit)
        self.feed_a = self.fan_a * max(math.ceil(motors / max(feeds, 1)), 1)
        sized_a = min(self.feed_a, MOST_A)
        self.gauge, self.relay_size = gauge_for(sized_a), relay_for(sized_a)
        board = installation.board
        self.header = HEADERS.get(board.header)
        # Only a Pico's VSYS has a diode between it and the computer's 5 V.
        self.needs_cut_usb = board.supply_volts == 5 and board.supply_leg != "VSYS"

        self.after_run, self.held = installation.after_run, installation.held
        self.permanent = installation.permanent
        self.key_feed = KEY_FEED if self.permanent else BOX_FEED
        self.coil_feed = COIL_FEED if self.after_run else KEY_COIL_FEED

        self.battery = self._source("battery", "battery +", heavy=True)
        self.ground = self._source("ground", "ground stud", heavy=True)
        self.box_ground = self.factory_wire("ground", self.ground)
        if any(getattr(wire, "ecu_supply", None) for wire in installation.wired_inputs.values()):
            self.box_ground = self._source("ground", "the ECU's main ground point")
        self.key = self._source("key", f"switched {self.car.volts} V")
        if not self.in_a_car:
            self.ground = self.box_ground = self._source("ground", "battery -", heavy=True)
            buy = "Stop switch, 10 A, latching, and a 10 A fuse between it and the battery's +"
            self.key = Part("key", "the stop switch", buy, ("wire",), "car").leg()

    @staticmethod
    def _source(symbol: str, label: str, heavy: bool = False) -> Leg:
        return Part(symbol, label, None, ("wire",), "car", heavy=("wire",) * heavy).leg()

    def factory_wire(self, name: str, usual: Leg) -> Leg:
        """Where the preset says that this car has it, or else the usual place."""
        label = self.installation.preset.factory_wires.get(name)
        return self._source(usual.part.symbol, label) if label else usual

    @staticmethod
    def factory_ground() -> Leg:
        """It is there already."""
        return Part("ground", "ground stud", None, ("wire",), "factory").leg()

    def car_wire(self, symbol: str, label: str, buy: str | None = None, **facts: Any) -> Leg:
        return Part(symbol, label, buy, ("wire",), "car", facts).leg()

    def terminal(self, name: str) -> Part:
        """Where a wire from the car arrives. A ready-made board has no box, so it is the wire."""
        part = catalogue.terminal(name)
        return replace(part, buy=None, facts={"letter": "W"}) if self.ready_made else part

    def screw(self, pin: int) -> Leg:
        """A ready-made board's terminal."""
        return self.board.leg(self.installation.board.by_pin[pin].name)

    def common(self, pin: int) -> Leg:
        return self.board.leg(self.installation.board.by_pin[pin].common)

    def battery_ma(self, ma_at_5v: float) -> float:
        return ma_at_5v * 5 / _EFFICIENCY / self.car.resting_v

    def load_ma(self) -> float:
        """The most that the board and its relays take at 5 V."""
        installation = self.installation
        relays = sum(
            installation.has_relay_module(name) or wire.pin in installation.board.relays
            for name, wire in installation.outputs.items()
        )
        return _CHIP_MA[installation.board.mcu.port] + SMALL_RELAY_MA * relays

    def fan_relay(self, name: str, changeover: bool = False) -> Part:
        return catalogue.relay(name, self.car, self.relay_size, changeover=changeover)

    def light_relay(self, name: str) -> Part:
        return catalogue.relay(name, self.car, relay_for(0), heavy=False)

    def fan_fuse(self) -> Part:
        return catalogue.fuse(self.gauge.fuse_a, heavy=True)

    @cached_property
    def board(self) -> Part:
        board = self.installation.board
        own = {"AGND", "ADC_VREF"} & set(self.header.right if self.header else ())
        # By what each leg is for, or its GPIO's number.
        marks = {"supply": board.supply_leg, "GND": board.ground_leg, "3V3": "3V3"}
        marks["AGND"] = board.ground_leg
        marks |= {name: name for name in (*sorted(own), *map(str, sorted(board.mcu.pins)))}
        legs = {role: board.leg_name(marked) for role, marked in marks.items()}
        for terminal in board.by_pin.values():
            legs |= {f"terminal {name}": name for name in (terminal.name, terminal.common)}
        # By pin, for those that are not on a leg of their own: the terminals that stand for it.
        screws = {pin: [one.name, one.common] for pin, one in board.by_pin.items()}
        plug_ins = (pin for one in (board.can, board.ads1115) if one for pin in one.pins)
        screws |= {pin: [] for pin in (*board.fittings, *plug_ins)}
        screws |= {p: [one.name] for p, one in board.by_pin.items() if one.alike.kind == "analogue"}
        chip_ma = _CHIP_MA[board.mcu.port]
        return Part(
            "board",
            "the board",
            f"The board: {board.title}",
            tuple(dict.fromkeys(legs.values())),
            facts={
                "used": self.used_pins(),
                "legs": legs,
                "screws": screws,
                "marks": marks,
                "chip_ma": chip_ma,
                "volts": board.supply_volts,
            },
            rating=Rating(board.most_volts, 2, surge_amps=_INSIDE_A if board.terminals else 200),
            parked_ma=self.battery_ma(chip_ma),
        )

    def leg(self, role: str | int) -> Leg:
        """A pin's number, or the board's "supply", "GND", "3V3" or "AGND"."""
        if isinstance(role, int) and role in ADS_PINS:
            return self.ads.leg(pin_name(role))
        return self.board.leg(self.board.facts["legs"][str(role)])

    @cached_property
    def ads(self) -> Part:
        inputs = sorted(pin_name(wire.pin) for wire in self.installation.ads_inputs.values())
        if plug_in := self.installation.board.ads1115:
            trap = "Plug it into the board. It needs a terminal for A3, which is unconfirmed."
            legs = ("VDD", "GND", "A3", *inputs)
            return Part("plug-in", "ADS1115", plug_in.title, legs, rating=Rating(), trap=trap)
        return Part(
            "ads1115",
            "ADS1115 module",
            "ADS1115 module, with its own pull-ups on SDA and SCL",
            ("VDD", "GND", "SCL", "SDA", "ADDR", "A3", *inputs),
            rating=Rating(5.5),
            trap="Feed it 3.3 V, never 5 V. Some are sold with the coarser ADS1015 on them.",
            parked_ma=self.battery_ma(0.5),
        )

    def spare_pin(self) -> int | None:
        """One that could be an output, and has no relay."""
        free = (
            p for p in pins_for(PwmOutput, self.installation.board) if p not in self.used_pins()
        )
        return next(free, None)

    def used_pins(self) -> set[int]:
        installation = self.installation
        wires = installation.wired_inputs | installation.outputs | installation.bus_wires
        return {wire.pin for wire in wires.values()} - set(ADS_PINS)
