"""Draws what the car and its driver really do: drives, stops, and the weather."""

from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from radfan_proof.faults.oracle.user_file import UserFile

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
    *("wire fails when hot", "bench", "bus dies on the road", "heat after the window"),
    *("restart while parked", "sensor fails while parked", "stop-start car", "hybrid"),
    *("starter pulses when hot", "after-run waited out", "crashes far apart"),
    *("sensor stuck cold", "short cold trips", "charge that lingers", "flicker when hot"),
    *("restart when hot", "a part fails when hot", "A/C works hard", "one sensor hot", "long stay"),
    *("hot oil with no key", "dead sensor over a key cycle", "long silence", "wading left on"),
    *("pressure over the cut", "unplugged when parked", "sensor fails in a stop"),
    *("quiet fan's sensor fails", "power cut in a later stop"),
)
_LONG_MS = 100_000  # Only some of the runs that could wait so long do, since it is slow.
_MARGINS = {"c": 1.0, "kpa": 40, "kmh": 7}  # Just over what the oracle allows a reading.
_SWITCHES = ("ac", "ac", "ac", "blower", "fans_on", "ac_trinary", "bonnet_open")
_BAND = ("on_above", "off_below")
_MARKS = {
    "coolant_c": (
        *("overheat.starts_at", "overheat.ends_below", "after_run.coolant_above"),
        *("road_speed.hot_above", "road_speed.hot_ends_below"),
    ),
    "ac_pressure_kpa": (
        *("ac.high_pressure_above", "ac.high_pressure_ends_below", "compressor.cut_below"),
        *("compressor.return_above", "compressor.cut_above", "compressor.return_below"),
    ),
    "fuel_c": ("after_run.fuel_above",),
    "oil_c": ("oil.on_above", "oil.off_below"),
    "speed_kmh": ("road_speed.cut_above", "road_speed.return_below"),
    "logic_temp_c": ("logic.stop_at", "logic.resume_below"),
    "power_temp_c": ("power_stage.derate_at", "power_stage.stop_at", "power_stage.resume_at"),
}
_AT_REST = {
    **dict.fromkeys(("key", "engine", "cranking", "bus", "speed_kmh", "after_run_trigger"), 0),
    **dict.fromkeys((*_SWITCHES, "fans_off", "button"), 0),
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
    def __init__(self, file: UserFile, rng: Random) -> None:
        self.rng, self.story, self.file, self.inputs = rng, Story(), file, file.inputs
        self.state: dict[str, float] = {}
        self.bus_sleeps = bool(file.on_can) and self.scene("sleeping bus", 0.8)
        self.set(**_AT_REST | {"bus": not self.bus_sleeps})

    def scene(self, kind: str, chance: float, dice: Random | None = None) -> bool:
        drawn = (dice or self.rng).random() < chance
        self.story.kinds |= {kind} if drawn else set()
        return drawn

    def rarely(self, kind: str, chance: float) -> bool:
        """With dice of its own, so that adding such a scene leaves the other runs as they are."""
        return self.scene(kind, chance, Random(f"{kind} {self.story.end_ms}"))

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
        """Every figure that this reading is held against."""
        file, keys = self.file, list(_MARKS[name])
        fans = [f"{fan}_fan" for fan in ("main", "aux") if fan in file.outputs]
        if name == "coolant_c":
            stages = [] if fans else [f"{stage}_" for stage in file.stages] or [""]
            keys += [f"coolant.{stage}{key}" for stage in stages for key in _BAND]
            keys += [f"{fan}.{key}" for fan in fans for key in (*_BAND, "full_at")]
        elif name == "ac_pressure_kpa":
            keys += [f"ac_pressure.{stage}_{key}" for stage in file.stages[1:] for key in _BAND]
            keys += [f"{fan}.{key}" for fan in fans for key in ("ac_rises_from", "ac_full_at")]
        return sorted({file[key] for key in keys})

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
            self.wait(self.rng.choice([0, 0.5]))  # Some ECUs outlast the key by a moment.
            self.set(bus=0)


class _CarWriter(_Writer):
    def __init__(self, file: UserFile, rng: Random) -> None:
        super().__init__(file, rng)
        self.scale = file.volt_scale
        self.after_run, self.soak_c = file["after_run.enabled"], file["after_run.coolant_above"]
        self.electrics = rng.choice([*ELECTRICS, "dead alternator", *["sound alternator"] * 3])
        self.story.kinds.add(self.electrics)
        self.running_v, self.loaded_v, self.rest_v = ELECTRICS[self.electrics]
        self.overheat_c = file["overheat.starts_at"]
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
            self.stay_cold()
            self.wait(6, 10)
            self.set(coolant_c=-10)
            self.wait(2)
            self.set(coolant_c=70, fuel_c=55, oil_c=85)
        self.drive(rng.uniform(20, 42))
        self.go_wrong()
        self.go_wrong_rarely()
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
        spent = "powered up parked" in self.story.kinds and self.file["after_run.power_on_runs"]
        if self.after_run and spent == 1 and self.rarely("power cut in a later stop", 0.8):
            self.set(coolant_c=self.soak_c + 2, fuel_c=85)
            self.act("power_cycle")
            self.wait(8)
        self.park(briefly=False)
        if self.after_run and self.scene("heat after the window", 0.25):
            self.set(coolant_c=self.soak_c + 1.5, fuel_c=85)
            self.wait(2.5)
        self.story.busy_ms = self.story.end_ms
        self.set(coolant_c=min(self.state["coolant_c"], 70), oil_c=85)
        self.wait(4)
        if "power_hold" in self.file.outputs and self.scene("long stay", 0.15):
            self.wait(90)

    def stay_cold(self) -> None:
        """Neither way is a stuck sensor."""
        limit_s = self.file["sensors.cold_limit"] / 1000
        if 1000 * limit_s < _LONG_MS and self.scene("short cold trips", 0.4):
            for step in range(3):
                self.wait(0.4 * limit_s)
                if self.rng.random() < 0.5:
                    self.set(coolant_c=-25 + 5 * step)
                    continue
                self.key_off()
                self.volts(self.rest_v)
                self.wait(3)
                self.start()

    def crank(self, least_s: float = 0.7, most_s: float = 2) -> None:
        self.set(cranking=1, engine=0)
        self.volts(9.6)
        self.wait(*((4, 7) if self.scene("long crank", 0.08) else (least_s, most_s)))
        self.set(cranking=0, engine=1)
        self.volts(self.running_v, self.loaded_v)

    def stall(self) -> None:
        self.set(engine=0)
        self.volts(self.rest_v)
        self.wait(0.5, 3)
        self.crank()

    def start(self) -> None:
        self.set(key=1, bus=1, bonnet_open=0, ac=self.rng.random() < 0.4)
        waits = self.file["cranking.wait_for_engine"]
        if self.scene("slow to start", 0.7 if waits else 0.1):
            self.wait(4, self.file["cranking.wait_limit"] / 1000 + 10 if waits else 18)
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
        if {"ac", "ac_pressure_kpa"} & self.inputs.keys() and self.scene("A/C works hard", 0.12):
            self.set(coolant_c=70, oil_c=85, speed_kmh=0, fans_on=0, ac_trinary=0, blower=1)
            for values in (
                {"ac": 1, "ac_pressure_kpa": 2600},
                {"ac_pressure_kpa": 1000},
                {"ac": 0},
            ):
                self.set(**values)
                self.wait(7)
        if self.scene("long drive", 0.2 if self.loaded_v < 13 else 0.01):
            self.set(coolant_c=rng.choice([70, self.overheat_c + 3]), ac=1)
            self.wait(36)
        if "fans_off" in self.inputs:
            self.set(fans_off=1)
            self.wait(0.5, 4)
            self.set(coolant_c=self.overheat_c + rng.choice([-3, 3]))
            self.wait(4, 22)
            self.set(fans_off=rng.random() < 0.2)
        for _ in range(2 if "button" in self.inputs else 0):
            self.set(coolant_c=self.marks("coolant_c")[0] + rng.choice([-15, -3, 2, 9]), button=1)
            self.wait(rng.choice([0.8, 4, 4, 4, 12, 32]))  # Well clear of each length that counts.
            self.set(button=0)
            self.wait(3)
            self.cross("coolant_c")
            self.wait(8)
        if self.scene("jumping reading", 0.02):
            self.play([60, 78] * 9, 0.8, "P0119")
        elif self.scene("swinging reading", 0.02):
            self.play([*range(50, 110, 6), *range(110, 49, -6)], 1, "P0116")
        elif self.scene("stop-start car", 0.04):
            for _ in range(7):
                self.set(engine=0, speed_kmh=0)
                self.volts(self.rest_v)
                self.wait(1, 3)
                self.crank(0.4, 0.7)
                self.wait(2, 5)
        elif self.scene("hybrid", 0.04):
            self.set(engine=0, ac=1, speed_kmh=40)
            self.volts(rng.choice([14.0, 12.82]))
            self.wait(35)
            self.set(engine=1)
            self.volts(self.running_v, self.loaded_v)

    def go_wrong(self) -> None:
        """Troubles at random times seldom meet the states in which they matter."""
        rng, inputs, wired = self.rng, self.inputs, self.file.wired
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
            stuck = "stuck off" if name == "ignition" else "stuck on"
            for_s = 28 if name == "ignition" else max(self.file["cranking.limit"] / 1000 + 6, 28)
            self.act(rng.choice(["bouncing", stuck, stuck]), name, for_s)
            self.wait(for_s + rng.choice([3, 3, 12]))
        elif (loose := [n for n in ("ignition", "engine_running") if n in wired]) and self.scene(
            "flicker when hot", 0.1
        ):
            self.set(coolant_c=self.overheat_c - 3)
            self.wait(2)
            self.act("flickering", rng.choice(loose), 14)
            self.wait(16)
        elif "cranking" in wired and self.scene("starter pulses when hot", 0.05):
            self.set(coolant_c=self.overheat_c + 3)
            self.act("pulsing", "cranking", 24)
            self.wait(26)
        elif "coolant_c" in self.file.on_can and self.scene("bus dies on the road", 0.4):
            self.set(coolant_c=rng.choice([hot_c, 70]))
            self.wait(2)
            self.act(rng.choice(["cut bus", "not available", "ECU sends 0 C"]), "coolant_c", 14)
            self.wait(17)
        elif self.scene("restart when hot", 0.06):
            self.set(coolant_c=self.overheat_c + 3)
            self.act("stuck on", "cranking", 24)
            for _ in range(rng.choice([1, 2])):
                self.wait(2.5, 4.5)
                self.act("crash")
            self.wait(14)
        elif self.scene("a part fails when hot", 0.1):
            self.set(coolant_c=rng.choice([70, self.overheat_c + 3]))
            self.wait(1, 4)
            self.act(rng.choice(["bug", "optional part raises"]))
            self.wait(1)
            self.set(coolant_c=self.overheat_c + 3)
            self.wait(15)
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
        limit_ms = self.file["sensors.cold_limit"]
        if "coolant_c" in inputs and self.scene("sensor stuck cold", 0.035):
            self.act("stuck cold", for_s=limit_ms / 1000 + 10)
            self.wait(limit_ms / 1000 + 18)
        if self.scene("crashes in a row", 0.07):
            self.crash_repeatedly()
            self.wait(4)
            self.stall()
            if rng.random() < 0.3:  # The next drive tries the full firmware again.
                self.wait(3)
                self.key_off()
                self.volts(self.rest_v)
                self.wait(15)
                self.start()
        elif self.scene("crashes far apart", 0.015):
            self.set(coolant_c=70)
            for wait_s in (3, 66, 3):
                self.act("crash")
                self.wait(wait_s)

    def go_wrong_rarely(self) -> None:
        file, keyed = self.file, "ignition" in self.inputs
        if keyed and "oil_c" in self.inputs and self.rarely("hot oil with no key", 0.1):
            self.set(coolant_c=70, oil_c=file["oil.on_above"] + 2, bonnet_open=0, speed_kmh=120)
            self.wait(6)
            self.act("stuck off", "ignition", 22)
            self.wait(24)
            self.set(oil_c=85)
        on_can = file.on_can.get("coolant_c", {})
        if keyed and on_can and self.rarely("dead sensor over a key cycle", 0.08):
            self.set(coolant_c=70)
            self.wait(5)
            self.act("ECU sends 0 C", "coolant_c", 30)
            self.wait(7)
            self.key_off()
            self.volts(self.rest_v)
            self.wait(4)
            self.start()
            self.wait(20)
        elif keyed and "pid" in on_can and self.rarely("long silence", 0.1):
            self.act("lost coolant", for_s=125)
            self.wait(145)
        if "fans_off" in self.inputs and self.rarely("wading left on", 0.07):
            self.set(fans_off=1, coolant_c=self.overheat_c - 8, speed_kmh=0)
            self.wait(612)
            self.set(fans_off=0)
        cuts = file.preset == "honda-l4" or "compressor_permit" in file.outputs
        if cuts and "ac_pressure_kpa" in self.inputs and self.rarely("pressure over the cut", 0.05):
            for cut, by_kpa, back in (("above", 40, "below"), ("below", -15, "above")):
                self.set(coolant_c=70, ac=1, ac_pressure_kpa=file[f"compressor.cut_{cut}"] + by_kpa)
                self.wait(3)
                self.set(ac_pressure_kpa=file[f"compressor.return_{back}"] + by_kpa)
                self.wait(14)
        quiet = any(file[f"{fan}_fan.max_speed"] < 1000 for fan in ("main", "aux"))
        if quiet and self.rarely("quiet fan's sensor fails", 0.25):
            self.set(coolant_c=70, ac=1)
            self.act("short", "ac_pressure_kpa", 9)
            self.wait(9)

    def play(self, coolant_c: list[int], each_s: float, code: str) -> None:
        for value in coolant_c:
            self.set(coolant_c=value)
            self.wait(each_s)
        self.wait(1.5)
        self.set(**{code: 1})  # It is now due.
        self.wait(1)
        self.set(**{code: 0})

    def leave_key_on(self) -> None:
        rng, file = self.rng, self.file
        self.set(engine=0, speed_kmh=0, ac=1, blower=1, coolant_c=70, oil_c=85)
        self.set(ac_pressure_kpa=rng.choice([1000, 1000, 2000]))
        self.volts(rng.choice([self.rest_v, 12.5, 12.85]))
        self.wait(5)
        if "battery_v" in self.inputs and self.scene("flat battery", 0.8):
            self.volts(file["guess.battery_below"] / self.scale + rng.choice([-0.2] * 3 + [0.2]))
            wait_s = file["guess.battery_delay"] / 1000 + 13
            if rng.random() < 0.6:
                self.act("lost coolant", for_s=wait_s + rng.choice([0, 15]))
            self.wait(wait_s)
            self.volts(*rng.choice([(11.2, 11.2), (12.6, 12.6), (13.3, 13.3)]))
        self.cross("coolant_c")
        self.wait(3, 7)

    def stop(self) -> None:
        rng, file = self.rng, self.file
        if self.after_run and "fuel_c" in file.wired and self.rarely("unplugged when parked", 0.1):
            self.set(coolant_c=self.soak_c + 2, fuel_c=55, bonnet_open=0)
            self.wait(3)
            self.key_off()
            self.volts(self.rest_v)
            self.wait(1.5)
            self.act("short", "fuel_c", 6)
            self.wait(6)
            return
        if rng.random() < 0.7:
            coolant_c, fuel_c = rng.choice([-1, 1, 1, 3]), rng.choice([-1, 1, 1, 8])
            self.story.kinds |= {"one sensor hot"} if coolant_c * fuel_c < 0 else set()
            self.set(coolant_c=self.soak_c + coolant_c, bonnet_open=0)
            self.set(fuel_c=file["after_run.fuel_above"] + fuel_c)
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
        rng, file = self.rng, self.file
        length_ms = 14_000
        if self.after_run:
            length_ms = file["after_run.window"] + file["after_run.duration"] + 3000
            if not briefly and length_ms > 2 * _LONG_MS:  # To see the end of one or the other.
                waits = self.scene("after-run waited out", 0.12)
                length_ms = length_ms // 2 + 5000 if waits else 25_000
        if briefly:
            length_ms = rng.randrange(2000, 14_000)
        end_ms = self.story.end_ms + length_ms
        if file["after_run.stop_below"]:
            self.wait(3)
            self.set(coolant_c=file["after_run.stop_below"] + rng.choice([-1, -1, 1]))
        if self.after_run and self.scene("restart while parked", 0.12):
            self.wait(1.5, 3)
            self.act(rng.choice(["reset", "reset", "hang", "crash"]))
        elif self.after_run and not briefly and self.scene("after-run off and on", 0.08):
            self.wait(2)
            self.set(coolant_c=70)
            self.wait(1.5)
            self.act("set")
            self.wait(8, 20)
            self.act("set")
            self.wait(9)
        elif "battery_v" in self.inputs and not briefly and self.scene("charge that lingers", 0.1):
            self.set(coolant_c=70, bonnet_open=0)
            self.volts(13.7)
            self.wait(3)
            self.set(coolant_c=self.overheat_c - rng.choice([3, 6]))
            self.wait(13)
            self.volts(13.25)
            if (lasts_ms := file["broken_ignition.lasts"]) < _LONG_MS or rng.random() < 0.35:
                self.wait(lasts_ms / 1000 + 8)
        while self.story.end_ms < end_ms:
            self.wait(length_ms / 12_000, length_ms / 3000)
            if self.scene("heat soak", 0.2):
                self.set(coolant_c=self.soak_c + 1.5, fuel_c=85)
            elif rng.random() < 0.2:
                self.set(coolant_c=min(self.state["coolant_c"], 70))
            elif self.scene("charger", 0.12):
                self.volts(*rng.choice([(13.7, 13.2), (14.4, 14.4), (13.35, 13.35)]))
            elif self.scene("flat battery", 0.12):
                self.volts(file["after_run.battery_below"] / self.scale + rng.choice([-0.2, 0.2]))
            elif "after_run_trigger" in self.inputs and rng.random() < 0.3:
                self.trigger()
            elif self.after_run and self.scene("restart while parked", 0.1):
                self.act(rng.choice(["reset", "hang", "update"]))
            elif self.after_run and self.scene("sensor fails while parked", 0.1):
                self.act(rng.choice(["open", "short"]), rng.choice(["coolant_c", "fuel_c"]))
            elif "bonnet_open" in self.inputs and rng.random() < 0.4:
                self.set(bonnet_open=not self.state["bonnet_open"])
            elif self.after_run and self.scene("power cuts while parked", 0.05):
                self.set(coolant_c=self.soak_c + 2, fuel_c=85)
                for _ in range(3):
                    self.act("power_cycle")
                    self.wait(4.5, 6)


class _ModuleWriter(_Writer):
    def write(self) -> None:
        rng, file = self.rng, self.file
        self.set(key=1, engine=1, bus=1)
        while self.story.end_ms < 75_000:
            move = rng.random()
            if self.scene("crashes in a row", 0.025):
                self.crash_repeatedly()
            elif self.scene("restart in a thermal stop", 0.03):
                self.set(logic_temp_c=file["logic.stop_at"] + 1)
                self.wait(2)
                self.set(logic_temp_c=file["logic.resume_below"] + 1)
                self.act("reset")
                self.wait(4)
            elif self.rarely("sensor fails in a stop", 0.02):
                name = rng.choice(["logic_temp_c", "power_temp_c"])
                self.set(**{name: self.marks(name)[-1] + 2})
                self.wait(3)
                self.act("short", name, 4)
                self.wait(5)
            if rng.random() < 0.07:
                name = rng.choice(["logic_temp_c", "power_temp_c"])
                self.act(rng.choice(["open", "short"]), name, rng.uniform(3, 8))
            if move < 0.4:
                edge = rng.choice(["lost_below", "min_duty", "max_duty"])
                near = file[f"command.{edge}"] / 10 + rng.choice([-1.5, 1.5])
                self.set(command_pct=rng.choice([near, 6, rng.randrange(25, 88), 88]))
            elif move < 0.7:
                self.story.kinds.add("hot module")
                self.cross(rng.choice(["logic_temp_c", "power_temp_c"]))
                if rng.random() < 0.3:
                    self.wait(file["motor.feedback_delay"] / 1000)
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


def draw_story(file: UserFile, rng: Random) -> Story:
    """Every story ends parked. `World` works out the inputs that a story leaves out."""
    kind = _ModuleWriter if file.is_module else _CarWriter
    writer = kind(file, rng)
    writer.write()
    return writer.story
