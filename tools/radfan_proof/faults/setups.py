"""Draws an installation from all that a user can configure."""

import json
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from random import Random
from typing import Any

from radfan_proof.fake_board import prepare
from radfan_proof.faults.oracle.user_file import STAGES, UserFile
from radfan_tools.api.building import init
from radfan_tools.config.boards import find_board
from radfan_tools.config.placing import choices, choose_spi_pins, new_entry, pins_for
from radfan_tools.errors import UserError
from radfan_tools.presets import all_presets
from radfan_tools.presets.base import AnyPreset
from radfan_tools.schema.ads1115 import I2C_KEYS, I2cLine
from radfan_tools.schema.channels import best_pullup_mohm
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.inputs import SIGNALS, is_switch
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.wires import (
    AnalogueInput,
    FanSignalOutput,
    SwitchInput,
    SwitchOutput,
    ThermistorInput,
)

MODULE, _TIMER = "jlr-module", "landrover-timer"
BOARDS = ("pico", "esp32-devkit", "waveshare-esp32s3-relay-6ch")
READY_MADE = ("cytron-iriv", "waveshare-rp2350-relay-6ch", "pimoroni-automation-2040w")
PICOS = ("pico", "pico-w", "pico-2", "pico-2-w")
# By the end of an input's name. Each reaches beyond what is plausible, as real signals do.
_CAN_SCALES: dict[str, dict[str, Any]] = {
    "c": {"length": 12, "scale": 0.1, "offset": -60, "unit": "C"},
    "v": {"length": 11, "scale": 0.02},
    "kpa": {"length": 12, "scale": 2, "unit": "kPa"},
    "pct": {"length": 10, "scale": 0.1},
    "a": {"length": 8, "scale": 0.5},
    "rpm": {"length": 8, "scale": 20},
    "kmh": {"length": 8, "unit": "km/h"},
}
# Above these, a signal means "not available".
_CAN_MOST = {"c": 200, "v": 40, "kpa": 8000, "pct": 100, "a": 120, "rpm": 5000, "kmh": 250}
_OBD_ENTRIES: dict[str, dict[str, Any]] = {
    "coolant_c": {"pid": 0x05},
    "speed_kmh": {"pid": 0x0D, "optional": True},
    "engine_running": {"pid": 0x0C, "on_above": 400, "optional": True},
}
_ON_CAN = {"ignition": 0, "coolant_c": 0.6, "battery_v": 0.25}  # Of installations with a bus.
OPTIONS = (
    *("24 V", "shared sensor", "missing input", "no ignition", "active high input"),
    *("active low output", "moved thresholds", "real times", "after-run", "wait for engine"),
    *("A/C run-on", "A/C on second fan", "pressure alone", "keep fans on", "own curve"),
    *("one fan of two", "a retired setting", "long window", "normally closed relay"),
    *("OBD-II", "ADS1115", "a measured rail"),
    *("after-run stops when cool", "a fan for the oil", "a quiet fan"),
)
_OWNERS_SWITCHES = ("fans_off", "button")

Tables = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Setup:
    preset: str
    overrides: tuple[str, ...]
    kinds: frozenset[str]
    file: UserFile

    @property
    def reference(self) -> str:
        """A preset's own wires may not fit a ready-made board."""
        return self.preset + " --bare" * bool(self.kinds & {*READY_MADE})


def cooling_presets() -> dict[str, AnyPreset]:
    return {name: preset for name, preset in all_presets().items() if preset.in_a_car}


def all_kinds() -> set[str]:
    presets = cooling_presets().values()
    inputs = {name for preset in presets for name in preset.all_inputs}
    return {
        *cooling_presets(),
        *BOARDS,
        *PICOS,
        *READY_MADE,
        *OPTIONS,
        *(f"{name} {source}" for name in inputs for source in ("wired", "on CAN")),
        *(f"output {slot.name}" for preset in presets for slot in preset.outputs),
        *(f"profile {name}" for name in FAN_PROFILES),
    } - {"ignition on CAN"}


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)


def preset_of(number: int) -> str:
    """They take turns. The timer is a Land Rover with fewer wires, so it has a tenth of those."""
    names = sorted(cooling_presets().keys() - {_TIMER})
    turn, index = divmod(number, len(names))
    return _TIMER if names[index] == "landrover-v8" and turn % 10 == 5 else names[index]


class _Draw:
    def __init__(self, number: int, rng: Random) -> None:
        self.rng = rng
        self.preset: AnyPreset = all_presets()[preset_of(number)]
        self.board_name = rng.choice(BOARDS)
        if self.board_name in PICOS:
            self.board_name = Random(f"pico {number}").choice(PICOS)
        self.board = find_board(self.board_name)
        self.kinds = {self.preset.name, self.board_name}
        self.tables: Tables = {"inputs": {}, "outputs": {}, "can_inputs": {}}
        self.taken: set[int] = set()
        self.real_times = self.option("real times", 0.25)
        self.is_car = self.preset.name != MODULE
        self.volts = 2 if self.is_car and self.option("24 V", 0.12) else 1

    def option(self, kind: str, chance: float) -> bool:
        drawn = self.rng.random() < chance
        self.kinds |= {kind} if drawn else set()
        return drawn

    def put(self, table: str, **values: object) -> None:
        self.tables.setdefault(table, {}).update(values)

    def vary(self, table: str, key: str, unit: str, *choices: float | None) -> None:
        """None leaves it out, so that the default is tried."""
        if (choice := self.rng.choice(choices)) is not None:
            self.put(table, **{key: f"{choice:g} {unit}"})

    def has(self, name: str) -> bool:
        return name in self.tables["inputs"] or name in self.tables["can_inputs"]

    def _pin(self, kind: Any) -> int | None:
        pin = next((pin for pin in pins_for(kind, self.board) if pin not in self.taken), None)
        self.taken |= set() if pin is None else {pin}
        return pin

    def wire_up(self) -> None:
        rng, preset = self.rng, self.preset
        names = list(preset.inputs)
        if preset.name != _TIMER and self.option("missing input", 0.3):
            spare = [name for name in names if name not in ("coolant_c", "command_pct")]
            names = [name for name in names if name not in rng.sample(spare, 2)]
        share = rng.choice([0.1, 0.25, 0.45])
        extras = [
            name for name in preset.all_inputs if name not in preset.inputs + _OWNERS_SWITCHES
        ]
        chances = {"engine_running": 0.5, "ac_pressure_kpa": 0.6, "coolant_switch": 0.6}
        names += [name for name in extras if rng.random() < chances.get(name, share)]
        if "coolant_switch" in names and rng.random() < 0.2:
            names = [name for name in names if name != "coolant_c"]
        if {"ac", "ac_pressure_kpa"} <= set(names) and rng.random() < 0.1:
            names.remove("ac")
        slots = [s for s in preset.outputs if s.required or rng.random() < (0.5, 0.85)[s.wired]]
        if any(slot.fan and slot not in slots for slot in preset.outputs):
            self.kinds.add("one fan of two")
            names = [name for name in names if name != "feedback_aux"]
        if "ignition" not in names:
            self.kinds.add("no ignition")
            names = [name for name in names if name != "bonnet_open"]
        on_can = [name for name in names if rng.random() < _ON_CAN.get(name, 0.45)]
        on_can = on_can if rng.random() < 0.3 else []
        if on_can:
            self._add_bus(on_can)
        for slot in slots:
            if slot.fan:
                self._add_output(slot.name, slot.wire, names)
        wired = [name for name in names if name not in on_can]
        first = ("ignition", "coolant_c", "command_pct", "coolant_switch")
        rng.shuffle(wired)  # A board may run out of pins, and any input may be the one to go.
        for name in sorted(wired, key=lambda name: name not in first):
            self._add_input(name)
        for slot in slots:
            held_needs_key = slot.name == "power_hold" and not self.has("ignition")
            if not (slot.fan or held_needs_key):
                self._add_output(slot.name, slot.wire, names)

    def wire_up_as_init_does(self, board_name: str, rng: Random) -> bool:
        """False, with nothing changed, if that board cannot do this preset."""
        board, preset = find_board(board_name), self.preset
        fits = [n for n in preset.all_inputs if choices(preset, board, f".{n}", SIGNALS[n].wire)]
        fits = [name for name in fits if name not in _OWNERS_SWITCHES]
        wished = [name for name in fits if rng.random() < (0.8 if name in preset.inputs else 0.2)]
        lacking = {*preset.all_inputs} - {
            *fits,
            *_OWNERS_SWITCHES,
            *(_OBD_ENTRIES if board.can else ()),
        }
        wished = [n for n in wished if n not in ("fuel_c", "oil_c") or board.ads1115]
        try:
            ecu = "obd2" if board.can else None
            text = init(preset.name, board_name, ecu=ecu, with_=wished, without=lacking)
        except UserError:
            return False
        written = tomllib.loads(text)
        self.tables |= {t: written[t] for t in (*self.tables, "can", "ads1115") if t in written}
        self.board_name, self.board, self.volts = board_name, board, 1
        self.kinds = {preset.name, board_name} | (self.kinds & {"real times"})
        self.kinds |= {"OBD-II"} if ecu else set()
        self.put("wiring", hold_relay="30 min" if self.real_times else "1 min")
        if not self.has("ignition"):
            del self.tables["wiring"]
        return True

    def move_to_obd(self) -> None:
        inputs = self.tables["inputs"]
        if "can" in self.tables or "coolant_c" not in inputs:
            return
        try:
            pins = choose_spi_pins(self.board, self.taken)
        except UserError:
            return
        self.taken |= set(pins.values())
        self.put("can", **{key: {"pin": pin} for key, pin in pins.items()})
        for name, entry in _OBD_ENTRIES.items():
            if inputs.pop(name, None):
                self.tables["can_inputs"][name] = entry
        self.kinds.add("OBD-II")

    def move_to_an_ads1115(self) -> None:
        wires = [
            w
            for n, w in self.tables["inputs"].items()
            if issubclass(SIGNALS[n].wire, AnalogueInput)
        ]
        free = [pin for pin in pins_for(I2cLine, self.board) if pin not in self.taken]
        if wires and len(free) >= len(I2C_KEYS):
            self.put(
                "ads1115", **{key: {"pin": pin} for key, pin in zip(I2C_KEYS, free, strict=False)}
            )
            for wire, pin in zip(wires, ("A0", "A1", "A2"), strict=False):
                wire["pin"] = pin
            self.kinds.add("ADS1115")

    def _add_bus(self, names: list[str]) -> None:
        pins = choose_spi_pins(self.board, set())
        self.taken |= set(pins.values())
        self.put("can", **{key: {"pin": pin} for key, pin in pins.items()})
        self.vary("can", "timeout", "s", None, None, 0.6, 2)
        used_bits = [0, 0]
        for name in names:
            scale = _CAN_SCALES.get(name.rpartition("_")[2], {"length": 1})
            if is_switch(name):
                scale = {"length": 1, "inverted": self.rng.random() < 0.3}
            elif self.rng.random() < 0.7:
                scale = scale | {"max": _CAN_MOST[name.rpartition("_")[2]]}
            message = self.rng.randrange(2)
            message ^= used_bits[message] + scale["length"] > 64
            place = {"id": (0x120, 0x1234567)[message], "start": used_bits[message]}
            used_bits[message] += scale["length"]
            self.tables["can_inputs"][name] = place | scale | {"period": "60 ms"}
            self.kinds.add(f"{name} on CAN")

    def _add_input(self, name: str) -> None:
        kind = SIGNALS[name].wire
        if (pin := self._pin(kind)) is None:
            return
        wire: dict[str, Any] = {"pin": pin}
        if kind is SwitchInput and self.option("active high input", 0.25):
            wire["active"] = "high"
        elif kind is ThermistorInput:
            pullup_mohm = best_pullup_mohm(THERMISTORS[self.preset.sensor].curve, self.board.mcu)
            wire |= {"sensor": self.preset.sensor, "pullup": f"{pullup_mohm // 1000} ohm"}
            if self.is_car and self.option("shared sensor", 0.15):
                wire |= {"sensor": "gm", "pullup": "330 ohm", "ecu_supply": "5 V"}
        elif name == "battery_v" and self.volts == 2:
            wire["top"] = "220k"
        elif name == "command_pct":
            wire["inverted"] = self.rng.random() < 0.5
        self.tables["inputs"][name] = wire
        self.kinds.add(f"{name} wired")

    def _add_output(self, name: str, kind: Any, inputs: list[str]) -> None:
        if (pin := self._pin(kind)) is None:
            return
        wire: dict[str, Any] = {"pin": pin}
        if kind is SwitchOutput:
            if pin not in self.board.relays and self.option("active low output", 0.2):
                wire["active"] = "low"
            may_rest_closed = name.endswith("_relay") and self.preset.name != _TIMER
            if may_rest_closed and self.option("normally closed relay", 0.2):
                wire["normally_closed"] = True
        else:
            wire["driver"] = self.rng.choice(["inverting", "direct"])
        if kind is FanSignalOutput:
            # Two pins of an RP2040 may share a frequency, and a steady low looks like feedback.
            usable = [p for p in FAN_PROFILES if p != "4-wire" or f"feedback_{name}" not in inputs]
            main = self.tables["outputs"].get("main", {}).get("profile")
            wire["profile"] = main if main in usable else self.rng.choice(usable)
            self.kinds.add(f"profile {wire['profile']}")
        self.tables["outputs"][name] = wire
        self.kinds.add(f"output {name}")

    def _band(
        self, table: str, on_key: str, off_key: str, on: float, gap: float, unit: str
    ) -> None:
        self.put(table, **{on_key: f"{on:g} {unit}", off_key: f"{on - gap:g} {unit}"})

    def move_thresholds(self) -> None:
        rng, name = self.rng, self.preset.name
        low_c, gap_c = rng.randrange(82, 97), rng.choice([3, 4, 6])
        if name.endswith("pwm"):
            for table in ("main_fan", "aux_fan")[: 1 + (name == "jlr-pwm")]:
                on_c = low_c + rng.randrange(4)
                self._band(table, "on_above", "off_below", on_c, gap_c, "C")
                self.vary(table, "ac_speed", "%", 30, 40, 60)
                if self.option("own curve", 0.3):
                    points = [[f"{on_c} C", "20 %"], ["102 C", "45 %"], ["107 C", "100 %"]]
                    self.put(table, curve=points)
        elif name in STAGES:
            for i, stage in enumerate(STAGES[name]):
                keys = f"{stage}_on_above", f"{stage}_off_below"
                self._band("coolant", *keys, low_c + 6 * i, gap_c, "C")
                if i:
                    self._band("ac_pressure", *keys, 700 * i + rng.choice([800, 1100]), 250, "kPa")
        else:
            self._band("coolant", "on_above", "off_below", low_c, gap_c, "C")
        self._band("overheat", "starts_at", "ends_below", rng.randrange(112, 121), gap_c, "C")
        self._band("oil", "on_above", "off_below", rng.randrange(100, 131), 2 * gap_c, "C")
        self._band("road_speed", "cut_above", "return_below", rng.choice([60, 90]), 20, "km/h")
        self.vary("after_run", "coolant_above", "C", 100, 105, 110)
        self.vary("after_run", "fuel_above", "C", 60, 70, 80)
        self.vary("after_run", "battery_below", "V", 11.2 * self.volts, 11.9 * self.volts)
        self.vary("guess", "battery_below", "V", 11.2 * self.volts, 11.8 * self.volts)

    def car_settings(self) -> None:
        rng, name = self.rng, self.preset.name
        if self.volts == 2:
            self.put("battery", system="24 V")
        if self.option("moved thresholds", 0.5):
            self.move_thresholds()
        after_run = self.has("ignition") and self.option("after-run", 1 if name == _TIMER else 0.75)
        if after_run != name.startswith("landrover"):
            self.put("after_run", enabled=after_run)
        if name in STAGES and rng.random() < 0.7:
            self.put("after_run", speed=rng.choice(STAGES[name]))
        if name.endswith("pwm"):
            self.vary("after_run", "speed", "%", 30, None, 100)
            self.vary("timing", "ramp", "%/s", None, None, 30, 200)
        if self.has("engine_running") and self.option("wait for engine", 0.3):
            self.put("cranking", wait_for_engine=True)
        if self.has("ac") and self.option("A/C run-on", 0.3):
            self.vary("ac", "run_on", "s", 4, 15)
        if name == "two-fans" and self.option("A/C on second fan", 0.5):
            self.put("ac", fan="second")
        if name == "honda-l4" and self.option("keep fans on", 0.3):
            self.put("ac_pressure", keep_fans_on=True)
        if self.has("ac_pressure_kpa") and not self.has("ac"):
            self.kinds.add("pressure alone")
        if not self.real_times:
            self._shorten_times()

    def _shorten_times(self) -> None:
        for table, key, *choices_s in (
            ("timing", "minimum_run", None, 4, 2, 0),
            ("timing", "rest", None, 3, 2, 0),
            ("cranking", "delay", None, None, 0, 3),
            ("cranking", "limit", 6, 12, None),
            ("cranking", "wait_limit", 10, 15),
            ("broken_ignition", "delay", None, None, 3, 6),
            ("broken_ignition", "lasts", 20, 30),
            ("after_run", "duration", 10, 14, 22),
            ("after_run", "window", 0, 6, 12, 12),
            ("after_run", "battery_delay", None, 2),
            ("guess", "battery_delay", 5, 10),
            ("fan_check", "retry_every", 10, 14),
            ("fan_check", "spin_down", 5),
            ("compressor", "delay", None, 2),
            ("idle_up", "lead", None, 1),
            ("sensors", "trust_after", None, 3),
            ("sensors", "cold_limit", 60),
        ):
            self.vary(table, str(key), "s", *choices_s)
        # An unsaved fault memory holds the power for a minute, which would hide a short window.
        if "power_hold" in self.tables["outputs"] and self.option("long window", 0.1):
            self.put("after_run", window="75 s")
        if self.option("a retired setting", 0.3):
            self.put("stuck_ignition", drop_ac_after="30 s", drop_all_after="30 s")
        if self.rng.random() < 0.5:
            self.put("after_run", power_on_runs=self.rng.choice([1, 0]))
        if self.preset.name in ("two-fans", "honda-l4"):
            self.vary("timing", "stagger", "s", None, None, 0.5, 2)
        if self.preset.name in ("gm-five-relay", "two-speed"):
            self.vary("timing", "dead_time", "ms", None, None, 150, 600)

    def add_owners_options(self, rng: Random) -> None:
        self.rng, tables = rng, self.tables
        wires = (w for table in tables.values() for w in table.values() if isinstance(w, dict))
        self.taken |= {wire.get("pin", -1) for wire in wires}
        for bit, name in enumerate(_OWNERS_SWITCHES):
            pins = [pin for pin in pins_for(SwitchInput, self.board, name) if pin not in self.taken]
            if (
                any("id" in entry for entry in tables["can_inputs"].values())
                and rng.random() < 0.15
            ):
                tables["can_inputs"][name] = {"id": 0x130, "start": bit, "period": "60 ms"}
                self.kinds.add(f"{name} on CAN")
            elif pins and rng.random() < 0.12:
                tables["inputs"][name] = tomllib.loads(
                    f"entry = {new_entry(SwitchInput, pins[0], self.preset, self.board, name)}"
                )["entry"]
                self.taken.add(pins[0])
                self.kinds.add(f"{name} wired")
        if "after-run" in self.kinds and self.option("after-run stops when cool", 0.1):
            self.put("after_run", stop_below="85 C", duration="40 s")
        fans = [s.fan for s in self.preset.outputs if s.fan and s.name in tables["outputs"]]
        if len({*fans}) > 1 and self.has("oil_c") and self.option("a fan for the oil", 0.5):
            self.put("oil", fan=rng.choice(fans))
        if self.preset.name.endswith("pwm") and self.option("a quiet fan", 0.25):
            self.vary(f"{rng.choice(fans)}_fan", "max_speed", "%", 65, 80)

    def module_settings(self) -> None:
        self.vary("motor", "feedback_delay", "s", *((None,) if self.real_times else (4, 9)))
        if self.option("moved thresholds", 0.5):
            self._band("logic", "stop_at", "resume_below", self.rng.choice([125, 140]), 12, "C")
            self._band("power_stage", "stop_at", "resume_at", self.rng.choice([142, 150]), 8, "C")
            self.vary("power_stage", "derate_to", "%", 40, 60)
            self.vary("motor", "failed_sensor_speed", "%", 35, 70)
            self.vary("motor", "ramp", "%/s", 30, 200)
            self.vary("command", "min_duty", "%", 10, 20)


def draw_setup(number: int) -> Setup:
    """The same number always gives the same installation. About one draw in 1,000 is refused."""
    rng = Random(f"setup {number}")
    for _ in range(2):
        setup = _draw_setup(number, rng)
        with suppress(UserError):
            prepare(setup.reference, setup.overrides)
            return setup
    return _draw_setup(number, rng)


def _draw_setup(number: int, rng: Random) -> Setup:
    draw = _Draw(number, rng)
    sources, boards = Random(f"sources {number}"), Random(f"ready-made {number}")
    if boards.random() > 0.12 or not draw.wire_up_as_init_does(boards.choice(READY_MADE), boards):
        draw.wire_up()
        if sources.random() < 0.25:
            draw.move_to_obd()
        if sources.random() < 0.15:
            draw.move_to_an_ads1115()
    if "id" in (coolant := draw.tables["can_inputs"].get("coolant_c", {})):
        coolant |= {"mask": 0x1FFFFFFE} if sources.random() < 0.5 else {}
    if draw.option("a measured rail", 0.1):
        draw.vary("sensors", "supply", "V", 3.2, 3.4)
    if draw.is_car:
        draw.car_settings()
        draw.add_owners_options(Random(f"owners {number}"))
    else:
        draw.module_settings()
    tables = (f"{name}={_toml(table)}" for name, table in draw.tables.items())
    name, overrides = draw.preset.name, (f"board={draw.board_name}", *tables)
    return Setup(name, overrides, frozenset(draw.kinds), UserFile(name, draw.tables))
