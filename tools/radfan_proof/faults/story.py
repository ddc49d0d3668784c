"""Draws what the car and its driver really do: drives, stops, and the weather."""

from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.inputs import SIGNALS

# Volts of a 12 V car: with the engine running, with the fans on too, and at rest.
ELECTRICS = {
    "sound alternator": (14.2, 14.0, 12.5),
    "lithium battery": (14.3, 14.2, 13.65),
    "alternator at 12.8 V": (12.82, 12.82, 12.5),
    "dead alternator": (12.2, 12.0, 12.3),
    "fans pull the voltage down": (13.8, 12.85, 12.5),
    "fans pull it down a little": (13.8, 13.2, 12.5),
}
SCENES = (
    *("sensor fails at speed", "restart in a thermal stop"),
    *("freezing morning", "powered up parked", "second key cycle", "key left on", "charger"),
    *("flat battery", "sleeping bus", "heat soak", "stall", "long crank", "overheat", "long drive"),
    *("jumping reading", "swinging reading", "power cuts while parked", "after-run off and on"),
    *("slow to start", "forgotten service", "hot module", "crashes in a row", "fan fails when hot"),
    *(
        "wire fails when hot",
        "bench",
        "bus dies on the road",
        "heat after the window",
        "restart while parked",
        "sensor fails while parked",
    ),
)
_MARGINS = {"c": 1.0, "kpa": 40, "kmh": 7}  # Just over what the oracle allows a reading.
_SWITCHES = ("ac", "ac", "ac", "blower", "fans_on", "ac_trinary", "bonnet_open")
_AT_REST = {
    **dict.fromkeys(("key", "engine", "cranking", "bus", "speed_kmh", "after_run_trigger"), 0),
    **dict.fromkeys(_SWITCHES, 0),
    **{"blower": 1, "coolant_c": 70, "fuel_c": 55, "oil_c": 85, "ac_pressure_kpa": 1000},
    **{"command_pct": 6, "logic_temp_c": 80, "power_temp_c": 80},
}


class Cue(NamedTuple):
    """A trouble that a scene calls for, at the moment when it matters most."""

    time_ms: int
    kind: str
    target: str
    end_ms: int | None


@dataclass
class Story:
    changes: list[tuple[int, dict[str, float]]] = field(default_factory=list)  # In order of time.
    cues: list[Cue] = field(default_factory=list)
    kinds: set[str] = field(default_factory=set)
    end_ms: int = 0
    busy_ms: int = 0  # After this it only waits for the board to settle.


class _Writer:
    def __init__(self, installation: AnyInstallation, rng: Random) -> None:
        self.rng, self.story = rng, Story()
        self.installation, self.inputs = installation, installation.inputs
        self.settings: Any = installation.settings
        self.state: dict[str, float] = {}
        self.bus_sleeps = bool(installation.can_inputs) and self.scene("sleeping bus", 0.8)
        self.set(**_AT_REST | {"bus": not self.bus_sleeps})

    def scene(self, kind: str, chance: float) -> bool:
        drawn = self.rng.random() < chance
        self.story.kinds |= {kind} if drawn else set()
        return drawn

    def set(self, **values: float) -> None:
        self.state |= values
        self.story.changes.append((self.story.end_ms, values))

    def wait(self, least_s: float, most_s: float = 0) -> None:
        self.story.end_ms += round(1000 * self.rng.uniform(least_s, max(least_s, most_s)))

    def act(self, kind: str, target: str = "", for_s: float | None = None) -> None:
        now_ms = self.story.end_ms
        end_ms = None if for_s is None else now_ms + round(1000 * for_s)
        self.story.cues.append(Cue(now_ms, kind, target, end_ms))

    def crash_repeatedly(self) -> None:
        """Often enough for minimal mode."""
        for _ in range(3):
            self.act("crash")
            self.wait(1.6, 2.2)

    def marks(self, name: str) -> list[float]:
        """Every figure in the settings that this reading is held against."""
        if name == "speed_kmh":
            road = self.settings.road_speed
            return [road.cut_above / 10, road.return_below / 10]
        values = {v for _, v in self.installation.preset.thresholds(self.settings, name)}
        if name == "fuel_c":
            values.add(self.settings.after_run.fuel_above)
        if name == "ac_pressure_kpa":
            values |= {v for _, v in self.settings.ac.quantities(units.PRESSURE)}
        return sorted(value / SIGNALS[name].per_unit for value in values)

    def cross(self, name: str) -> None:
        """To just one side of a threshold; often a neighbour, which tests its hysteresis."""
        marks = self.marks(name)
        if self.rng.random() < 0.5:
            marks = sorted(marks, key=lambda mark: abs(mark - self.state[name]))[:3]
        margin = _MARGINS[name.rpartition("_")[2]]
        self.set(**{name: self.rng.choice(marks) + self.rng.choice([-margin, margin])})

    def key_off(self) -> None:
        self.set(key=0, engine=0, speed_kmh=0)
        if self.bus_sleeps:
            self.wait(
                self.rng.choice([0, 0.5])
            )  # Some ECUs say that the key is off, and some stop.
            self.set(bus=0)


class _CarWriter(_Writer):
    def __init__(self, installation: AnyInstallation, rng: Random) -> None:
        super().__init__(installation, rng)
        self.scale = 2 if self.settings.battery.system == 24_000 else 1
        self.electrics = rng.choice([*ELECTRICS, "dead alternator", *["sound alternator"] * 3])
        self.story.kinds.add(self.electrics)
        self.running_v, self.loaded_v, self.rest_v = ELECTRICS[self.electrics]
        self.overheat_c = self.settings.overheat.starts_at / 10
        self.set(alternator=self.electrics != "dead alternator")
        self.volts(self.rest_v)

    def volts(self, free_v: float, loaded_v: float = 0) -> None:
        self.set(free_v=free_v * self.scale, loaded_v=(loaded_v or free_v) * self.scale)

    def write(self) -> None:
        rng = self.rng
        freezing = self.scene("freezing morning", 0.1)
        if freezing:
            self.set(coolant_c=-30, fuel_c=-30, oil_c=-30)
        elif rng.random() < 0.5:
            self.cross("coolant_c")
        if not freezing and self.scene("powered up parked", 0.15):
            self.set(coolant_c=rng.choice([70, self.overheat_c - 1]), fuel_c=85)
            self.park(briefly=True)
        self.start()
        if freezing:
            self.wait(6, 10)
            self.set(coolant_c=-10)
            self.wait(2)
            self.set(coolant_c=70, fuel_c=55, oil_c=85)
        self.drive(rng.uniform(20, 42))
        self.go_wrong()
        if self.scene("key left on", 0.15):
            self.leave_key_on()
        if self.scene("second key cycle", 0.35):
            self.stop()
            forgotten = self.scene("forgotten service", 0.15)
            if forgotten:
                self.wait(1)
                self.act("service")
            self.park(briefly=forgotten or rng.random() < 0.6)
            self.start()
            self.drive(rng.uniform(8, 20))
        self.stop()
        self.park(briefly=False)
        if self.settings.after_run.enabled and self.scene("heat after the window", 0.25):
            self.set(coolant_c=self.settings.after_run.coolant_above / 10 + 1.5, fuel_c=85)
            self.wait(2.5)
        self.story.busy_ms = self.story.end_ms
        self.set(coolant_c=min(self.state["coolant_c"], 70), oil_c=85)
        self.wait(4)
        if "power_hold" in self.installation.outputs and rng.random() < 0.15:
            self.wait(95)

    def crank(self) -> None:
        self.set(cranking=1, engine=0)
        self.volts(9.6)
        self.wait(*((4, 7) if self.scene("long crank", 0.08) else (0.7, 2)))
        self.set(cranking=0, engine=1)
        self.volts(self.running_v, self.loaded_v)

    def stall(self) -> None:
        self.set(engine=0)
        self.volts(self.rest_v)
        self.wait(0.5, 3)
        self.crank()

    def start(self) -> None:
        self.set(key=1, bus=1, bonnet_open=0, ac=self.rng.random() < 0.4)
        waits = self.settings.cranking.wait_for_engine
        if self.scene("slow to start", 0.7 if waits else 0.1):
            self.wait(4, 18)
        self.wait(0.5, 3)
        self.crank()

    def drive(self, seconds: float) -> None:
        rng = self.rng
        end_ms = self.story.end_ms + 1000 * seconds
        moves = ["coolant_c"] * 4
        moves += [name for name in ("oil_c", "fuel_c", *_SWITCHES) if name in self.inputs]
        moves += [name for name in ("ac_pressure_kpa", "speed_kmh") if name in self.inputs] * 2
        while self.story.end_ms < end_ms:
            move = rng.choice(moves)
            if self.scene("overheat", 0.07):
                self.set(coolant_c=self.overheat_c + rng.choice([1, 5]))
                self.wait(6, 14)
                if self.scene("stall", 0.2):
                    self.crank()
                    self.wait(6)
            elif self.scene("stall", 0.03):
                self.stall()
            elif move in _SWITCHES:
                self.set(**{move: not self.state[move]})
            elif rng.random() < 0.25:
                self.set(**{move: _AT_REST[move]})
            else:
                self.cross(move)
            self.wait(*rng.choice([(0.3, 2), (2, 5), (2, 5), (5, 9)]))
            # A switch that asks for full speed hides every other demand.
            if move in ("fans_on", "ac_trinary", "oil_c") and rng.random() < 0.6:
                self.set(**{move: _AT_REST[move]})
        if self.scene("long drive", 0.35 if self.loaded_v < 13 else 0.02):
            self.set(coolant_c=rng.choice([70, *[self.overheat_c + 3] * 2]), ac=1)
            self.wait(self.settings.stuck_ignition.drop_ac_after / 1000 + 14)
        if self.scene("jumping reading", 0.02):
            self.play([60, 78] * 9, 0.8)
        elif self.scene("swinging reading", 0.02):
            self.play([*range(50, 110, 6), *range(110, 49, -6)], 1)

    def go_wrong(self) -> None:
        """Troubles at random times seldom meet the states in which they matter."""
        rng, inputs, wired = self.rng, self.inputs, self.installation.wired_inputs
        hot_c = self.overheat_c + rng.choice([-3, 3])
        watched = [name for name in inputs if name.startswith(("fan_", "fan2_", "feedback"))]
        if watched and self.scene("fan fails when hot", 0.25):
            name = rng.choice(watched)
            kinds = ["dead fan", "jammed fan", "jammed fan"]
            self.act("fan reports a fault" if "feedback" in name else rng.choice(kinds), name, 19)
            self.set(coolant_c=rng.choice([hot_c, self.marks("coolant_c")[0] + 8]), speed_kmh=0)
            self.wait(28)
        elif (names := [n for n in ("ignition", "cranking") if n in wired]) and self.scene(
            "wire fails when hot", 0.22
        ):
            name = rng.choice([*names, names[0]])
            self.set(coolant_c=hot_c)
            self.wait(0.5, 4)
            self.act(
                rng.choice(["bouncing", "stuck off" if name == "ignition" else "stuck on"]),
                name,
                28,
            )
            self.wait(31)
        elif "ignition" in self.installation.can_inputs and self.scene("bus dies on the road", 0.3):
            self.set(coolant_c=rng.choice([hot_c, 70]))
            self.wait(2)
            self.act(*rng.choice([("cut bus", ""), ("silent message", "ignition")]), 14)
            self.wait(17)
        elif "coolant_c" in inputs and self.scene("bench", 0.1):
            self.set(coolant_c=rng.choice([70, self.overheat_c - 8]))
            self.wait(2)
            self.act("force")
            self.wait(2.5, 5)
            if rng.random() < 0.6:
                self.act("lost coolant", for_s=6)
            else:
                self.set(coolant_c=self.overheat_c + 2)
            self.wait(7)
        if "speed_kmh" in inputs and self.scene("sensor fails at speed", 0.15):
            self.set(speed_kmh=120, ac=1, coolant_c=70)
            self.wait(3)
            self.act("short", rng.choice(["battery_v", "battery_v", "fuel_c"]), 6)
            self.wait(9)
        if self.scene(
            "crashes in a row", 0.2 if "ignition" in self.installation.can_inputs else 0.06
        ):
            self.crash_repeatedly()
            self.wait(4)
            self.stall()

    def play(self, coolant_c: list[int], each_s: float) -> None:
        for value in coolant_c:
            self.set(coolant_c=value)
            self.wait(each_s)
        self.wait(3)

    def leave_key_on(self) -> None:
        rng, settings = self.rng, self.settings
        self.set(engine=0, speed_kmh=0, ac=1, blower=1, coolant_c=70, oil_c=85)
        self.set(ac_pressure_kpa=rng.choice([1000, 1000, 2000]))
        self.volts(rng.choice([self.rest_v, 12.5, 12.85]))
        self.wait(settings.stuck_ignition.drop_ac_after / 1000 - 10)
        if self.scene("flat battery", 0.5):
            self.volts(
                settings.guess.battery_below / 1000 / self.scale + rng.choice([-0.2] * 3 + [0.2])
            )
            if rng.random() < 0.8:
                self.act("lost coolant", for_s=25)
            self.wait(max(settings.guess.battery_delay / 1000 - 10, 0))
        self.wait(17)
        self.cross("coolant_c")
        self.wait(3, 7)

    def stop(self) -> None:
        rng, after_run = self.rng, self.settings.after_run
        if rng.random() < 0.7:
            self.set(
                coolant_c=after_run.coolant_above / 10 + rng.choice([-1, 1, 1, 3]),
                fuel_c=after_run.fuel_above / 10 + rng.choice([-1, 1, 1, 8]),
                bonnet_open=0,
            )
            self.wait(2, 4)
        if "after_run_trigger" in self.inputs and rng.random() < 0.3:
            self.trigger()
            self.wait(rng.choice([0.5, 1.2, 3]))
        self.key_off()
        self.volts(self.rest_v, self.rest_v - 0.35)

    def trigger(self) -> None:
        self.set(after_run_trigger=1)
        self.wait(self.rng.choice([0.1, 0.4, 2]))
        self.set(after_run_trigger=0)

    def park(self, briefly: bool) -> None:
        rng, after_run = self.rng, self.settings.after_run
        length_ms = after_run.window + after_run.duration + 3000 if after_run.enabled else 14_000
        if key_on_can := "ignition" in self.installation.can_inputs:
            length_ms = max(length_ms, self.settings.guess.window + 20_000)
        if briefly:
            length_ms = rng.randrange(2000, 14_000)
        end_ms = self.story.end_ms + length_ms
        if after_run.enabled and self.scene("restart while parked", 0.12):
            self.wait(1.5, 3)
            self.act(rng.choice(["reset", "reset", "hang", "crash"]))
        elif after_run.enabled and not briefly and self.scene("after-run off and on", 0.08):
            self.wait(2)
            self.set(coolant_c=70)
            self.wait(1.5)
            self.act("set")
            self.wait(8, 20)
            self.act("set")
            self.wait(9)
        while self.story.end_ms < end_ms:
            self.wait(length_ms / 12_000, length_ms / 3000)
            if self.scene("heat soak", 0.2):
                self.set(coolant_c=after_run.coolant_above / 10 + 1.5, fuel_c=85)
            elif rng.random() < 0.2:
                self.set(coolant_c=min(self.state["coolant_c"], 70))
            elif self.scene("charger", 0.4 if key_on_can else 0.12):
                self.volts(*rng.choice([(13.7, 13.2), (14.4, 14.4), (13.35, 13.35)]))
            elif self.scene("flat battery", 0.12):
                self.volts(after_run.battery_below / 1000 / self.scale + rng.choice([-0.2, 0.2]))
            elif "after_run_trigger" in self.inputs and rng.random() < 0.3:
                self.trigger()
            elif after_run.enabled and self.scene("restart while parked", 0.1):
                self.act(rng.choice(["reset", "hang", "update"]))
            elif after_run.enabled and self.scene("sensor fails while parked", 0.1):
                self.act(rng.choice(["open", "short"]), rng.choice(["coolant_c", "fuel_c"]))
            elif "bonnet_open" in self.inputs and rng.random() < 0.4:
                self.set(bonnet_open=not self.state["bonnet_open"])
            elif after_run.enabled and self.scene("power cuts while parked", 0.05):
                self.set(coolant_c=after_run.coolant_above / 10 + 2, fuel_c=85)
                for _ in range(3):
                    self.act("power_cycle")
                    self.wait(4.5, 6)


class _ModuleWriter(_Writer):
    def write(self) -> None:
        rng, command = self.rng, self.settings.command
        self.set(key=1, engine=1, bus=1)
        while self.story.end_ms < 75_000:
            move = rng.random()
            if self.scene("crashes in a row", 0.025):
                self.crash_repeatedly()
            elif self.scene("restart in a thermal stop", 0.03):
                self.set(logic_temp_c=self.settings.logic.stop_at / 10 + 1)
                self.wait(2)
                self.set(logic_temp_c=self.settings.logic.resume_below / 10 + 1)
                self.act("reset")
                self.wait(4)
            if rng.random() < 0.04:
                name = rng.choice(["logic_temp_c", "power_temp_c"])
                self.act(rng.choice(["open", "short"]), name, rng.uniform(3, 8))
            if move < 0.4:
                edges = [command.lost_below / 10, command.min_duty / 10, command.max_duty / 10]
                near = rng.choice(edges) + rng.choice([-1.5, 1.5])
                self.set(command_pct=rng.choice([near, 6, rng.randrange(25, 88), 88]))
            elif move < 0.7:
                self.story.kinds.add("hot module")
                self.cross(rng.choice(["logic_temp_c", "power_temp_c"]))
                if rng.random() < 0.3:
                    self.wait(self.settings.motor.feedback_delay / 1000)
            elif move < 0.93:
                self.set(logic_temp_c=80, power_temp_c=rng.choice([80, 80, 138]))
            else:
                self.key_off()
                self.wait(2, 13)
                self.set(key=1, engine=1, bus=1)
            self.wait(1.5, 6)
        self.key_off()
        self.story.busy_ms = self.story.end_ms
        self.wait(6)


def draw_story(installation: AnyInstallation, rng: Random) -> Story:
    """Every story ends parked. `World` works out the inputs that a story leaves out."""
    kind = _ModuleWriter if "command_pct" in installation.inputs else _CarWriter
    writer = kind(installation, rng)
    writer.write()
    return writer.story
