"""One seeded run: a drive that gets hot, then key-off, with up to three things going wrong."""

import sys
from dataclasses import dataclass
from functools import cache
from random import Random

from radfan_proof.car import Car
from radfan_proof.faults.blind_spots import blind_spot
from radfan_proof.faults.injuries import Injury, random_injury
from radfan_proof.faults.oracle import Oracle, Truth
from radfan_proof.workout import over_can
from radfan_tools.can.settings import SpiOutput
from radfan_tools.config.load import load
from radfan_tools.config.pin_checks import pins_for
from radfan_tools.presets import all_presets
from radfan_tools.sim.electrics import Value

_BOARDS = ("pico", "esp32-devkit", "waveshare-esp32s3-relay-6ch")
_over_can = cache(over_can)
_SHORT_TIMES = (
    "after_run.duration=20s",
    "after_run.window=10s",
    "stuck_ignition.drop_ac_after=40s",
    "stuck_ignition.drop_all_after=30s",
)
_REAL_TIMES_ONE_IN = 200
# On an emulated RP2040: from a reset to the outputs, and then to load the rest.
_RESTART_US, _LOADING_US = 500_000, 800_000
_DRIVE_S = 75
_AFTER_CRANKING_S = 2  # The rules keep the fans off for this long.
_HEAT_SOAK_S = 15
_MOST_AFTER_RUNS = 3  # One at key-off, and two more after power cuts.
_DOUBT_S = {
    "stuck on cranking": 30,
    "bouncing cranking": 30,
    "stuck off ignition": 10,
    "bouncing ignition": 10,
}


@dataclass
class Result:
    seed: int
    description: str
    kinds: list[str]
    worst_uncooled_ms: int
    breach: str | None


@cache
def _free_pins(preset: str, settings: tuple[str, ...]) -> list[int]:
    car = load(preset, settings)
    used = [*car.wired_inputs.values(), *car.outputs.values(), *car.settings.can.wires.values()]
    return [pin for pin in pins_for(SpiOutput, car.board) if pin not in {w.pin for w in used}]


def _choose_car(rng: Random) -> Car:
    preset = rng.choice(sorted(all_presets()))
    board = rng.randrange(len(_BOARDS))
    settings = [f"board={_BOARDS[board]}"]
    pins = _free_pins(preset, tuple(settings))
    if preset != "jlr-module":
        if rng.random() < 0.15:
            settings = list(
                _over_can(preset, _BOARDS[board], ("coolant_c", "ac", "ac_pressure_kpa"))
            )
            pins = _free_pins(preset, tuple(settings))
        settings.append("after_run.enabled=true")
        settings += () if rng.randrange(_REAL_TIMES_ONE_IN) == 0 else _SHORT_TIMES
        options = ["outputs.fan_wake"] * preset.endswith("pwm")
        options += ["outputs.power_hold"] * (rng.random() < 0.3)
        options += ["inputs.engine_running", "inputs.fan_rpm"] * (rng.random() < 0.5)
        options += ["outputs.idle_up"] * (rng.random() < 0.2)
        settings += [f"{key}.pin={pin}" for key, pin in zip(options, pins, strict=False)]
    car = Car(preset, *settings)
    car.restart_us = _RESTART_US
    car.source.load_times_us = {"radfan.runtime.controller": _LOADING_US}
    car.chip.keeps_outputs &= rng.random() < 0.5
    return car


def _wires(truth: Truth, blowing: bool) -> dict[str, Value]:
    running = truth.key_on and not truth.cranking
    return {
        "ignition": int(truth.key_on),
        "cranking": int(truth.cranking),
        "engine_running": int(running),
        "battery_v": 9.5 if truth.cranking else 14.0 if running else 12.5,
        "coolant_c": truth.coolant_c,
        "fuel_c": 75,
        "ac": int(truth.ac),
        "blower": 1,
        "after_run_trigger": 0,
        "ac_pressure_kpa": 1500,
        "feedback_main": 0,
        "feedback_aux": 0,
        "fan_rpm": 600 * blowing,
        "command_pct": 90 if truth.coolant_c > 100 else 6,
        "logic_temp_c": truth.module_c,
        "power_temp_c": truth.module_c,
    }


class _Story:
    def __init__(self, rng: Random, is_module: bool) -> None:
        self._hot_from_s = rng.uniform(5, 40)
        self._hot_c = rng.choice([111, 113, 120])
        self._restart_s = rng.choice([None, rng.uniform(5, 60)])
        self.module_hot_s = rng.uniform(5, 60) if is_module and rng.random() < 0.5 else None
        self._ac = rng.random() < 0.3

    def at(self, time_s: float) -> Truth:
        hot = self._hot_from_s <= time_s < _DRIVE_S + _HEAT_SOAK_S
        return Truth(
            key_on=time_s < _DRIVE_S,
            cranking=self._restart_s is not None and 0 <= time_s - self._restart_s < 2,
            coolant_c=self._hot_c if hot else 80,
            module_c=150 if self.module_hot_s and 0 <= time_s - self.module_hot_s < 8 else 80,
            ac=self._ac,
        )


def _excused(truth: Truth, injuries: list[Injury], time_s: float, booted_s: float) -> bool:
    """Cranking and thermal stops; and the time that the rules allow for doubting a wire."""
    if truth.cranking or truth.module_c > 120:
        return True
    return any(
        injury.start_s <= time_s < injury.end_s
        and time_s - max(injury.start_s, booted_s) <= _DOUBT_S.get(injury.name, -1)
        for injury in injuries
    )


def fault_run(seed: int) -> Result:
    rng = Random(seed)
    car = _choose_car(rng)
    installation = car.installation
    is_module = "command_pct" in installation.inputs
    story, oracle = _Story(rng, is_module), Oracle(car)
    while True:
        injuries = [random_injury(car, rng, _DRIVE_S + 25) for _ in range(rng.randint(1, 3))]
        targets = [injury.target for injury in injuries if injury.target]
        if len(set(targets)) == len(targets) and not blind_spot(
            installation, injuries, story.module_hot_s is not None
        ):
            break
    for injury in injuries:
        if injury.kind == "bouncing" and injury.target in ("ignition", "cranking"):
            # In a parked car that is someone turning the key, again and again.
            injury.end_s = min(injury.end_s, _DRIVE_S + 26)

    parked_limit_s = 1.0 + 3 * len(injuries)
    if not is_module:
        settings = installation.settings
        parked_limit_s += _MOST_AFTER_RUNS * settings.after_run.duration / 1000
        if any(i.target in ("ignition", "cranking", "engine_running") for i in injuries):
            parked_limit_s += 40 + 2 * settings.stuck_ignition.drop_ac_after / 1000
    elif any(injury.target == "ignition" for injury in injuries):
        parked_limit_s += 30

    # A parked run ends early once its pins have been still for longer than any timer.
    settled_s = 35 + (0 if is_module else installation.settings.after_run.window / 1000)
    begun: list[Injury] = []
    over: list[Injury] = []
    try:
        while (time_s := car.now_ms / 1000) < _DRIVE_S + 40 + parked_limit_s:
            truth = story.at(time_s)
            car.truth = _wires(truth, oracle.blowing_now())
            wires = {name: car.truth[name] for name in installation.inputs}
            for injury in injuries:
                if injury.start_s <= time_s and injury not in begun:
                    begun.append(injury)
                    injury.begin()
                elif injury.end_s <= time_s and injury not in over:
                    over.append(injury)
                    injury.end()
                if injury.shows and injury in begun and injury not in over:
                    wires[injury.target] = injury.shows()
            if car.supply:
                car.supply.key_on = truth.key_on
                car.update_supply()
            quiet = time_s > _DRIVE_S + 40
            still_s = time_s - max(car.history[-1][0] / 1000, _DRIVE_S + 25)
            if still_s > settled_s and not oracle.blowing_now():
                break
            car.wait(5 if quiet else rng.choice([0.013, 0.05, 0.3, 0.7]), **wires)
            sensors_good = not any("temp" in i.target or i.kind == "bug" for i in injuries)
            excused = _excused(truth, injuries, time_s, car.chip.reset_us / 1e6)
            excused = excused or story.at(time_s - _AFTER_CRANKING_S).cranking
            oracle.watch(truth, excused, sensors_good)
        oracle.finish(round(parked_limit_s * 1000))
    finally:
        sys.settrace(None)
        car.close()
    what = ", ".join(f"{i.name} at {i.start_s:.1f} to {i.end_s:.1f} s" for i in injuries)
    description = f"{installation.preset.name} on {installation.board.chip}: {what}"
    kinds = [injury.kind for injury in injuries]
    return Result(seed, description, kinds, oracle.worst_uncooled_ms, oracle.breach)
