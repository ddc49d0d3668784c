"""All that the rules expect of one run. The invariants hold the pins against this."""

from collections.abc import Iterator
from typing import NamedTuple

from radfan_proof.faults.maybe import Maybe, any_of, perhaps
from radfan_proof.faults.oracle.after_run import AfterRun
from radfan_proof.faults.oracle.board import POLL_MS, Board
from radfan_proof.faults.oracle.button import Button
from radfan_proof.faults.oracle.car import Car
from radfan_proof.faults.oracle.demands import Demand, demands, stops
from radfan_proof.faults.oracle.fans import Fan
from radfan_proof.faults.oracle.module import Module
from radfan_proof.faults.spans import around, held, latch, union, within
from radfan_proof.faults.transcript import Transcript

MOTORS = (("fan_current_a", "fan_rpm"), ("fan2_current_a", "fan2_rpm"))


class Check(NamedTuple):
    case: str  # Some run of a campaign must give each case something to judge.
    whenever: int
    holds: int
    detail: str = ""


Checks = Iterator[Check]


class Expected:
    def __init__(self, run: Transcript) -> None:
        self.run, self.file, self.board = run, file, board = run, run.file, Board(run)
        self.fans = [Fan(run, name, lines) for name, lines in run.fans.items()]
        self.running = union(fan.running for fan in self.fans)
        self.driven = union(fan.running & ~fan.pins_off for fan in self.fans)  # No dead time.
        self.sequence_ms: int = file["timing.dead_time"] + file["timing.step"]
        self.car = car = Car(board, self.driven)
        self.module = module = Module(car)
        self.button = Button(car, self.fans)
        self.demands: dict[Fan, list[Demand]] = {}
        self.caps: dict[Fan, list[Demand]] = {}  # Each is a level that the fan must not pass.
        for fan in self.fans:
            self.caps[fan] = [*(module.caps() if file.is_module else stops(car, fan))]
            self.demands[fan] = [
                *(module.demands() if file.is_module else demands(car, self.button, fan)),
                Demand("minimal mode", fan.full, car.may_guess & board.minimal),
                Demand("the bench", fan.full, perhaps(board.benched)),
            ]
        wanted = any_of(self.wants(fan) for fan in self.fans)
        explained = within(wanted.possibly, file["timing.minimum_run"] + self.sequence_ms + 1000)
        explained &= within(car.heat_counts.possibly | board.benched, 500)
        self.after_run = AfterRun(car, self.running & ~explained & ~within(board.frozen, 500))
        asked = any_of(d.when for f in self.fans for d in self.demands[f]) | self.after_run.running
        for number, fan in enumerate(self.fans):
            level = file["after_run.speed"] if fan.is_pwm else 1
            if file.stages:
                level = file.stages.index(file["after_run.speed"]) + 1 - (fan.name == "second")
            running = self.after_run.running.sure_only(~board.benched) & -bool(level)
            self.demands[fan].append(Demand("after-run", min(level, fan.quiet), running))
            # The cover for a failed fan goes by the codes that are shown, which are judged too.
            own = union(self.suspect(motor) for motor in (0, 1) if self.fan_of(motor) is fan)
            stalled, free = run.shows("P0483", "P0484"), ~car.waiting_for_engine().possibly
            other = (run.shows(("P0481", "P0480")[number]) | stalled & ~own) & -(len(self.fans) > 1)
            must = ~around(~other, POLL_MS) & wanted.surely & free & ~board.benched
            may = around(other | stalled | board.dark & own, POLL_MS) & asked.possibly
            self.demands[fan].append(Demand("cover for a failed fan", fan.full, Maybe(must, may)))
            rests = within(fan.stops, file["fan_check.retry_every"] + 1000) & ~fan.running
            rests = around(rests, POLL_MS) & around(stalled & own, 2 * POLL_MS)
            self.caps[fan].append(Demand("a jam's rest", 0, perhaps(rests)))
        self.may_run = any_of(map(self.wants, self.fans)).possibly | around(self.running, 1000)

    def wants(self, fan: Fan, level: int = 1) -> Maybe:
        asked = any_of(one.when for one in self.demands[fan] if one.level >= level)
        return asked & ~any_of(cap.when for cap in self.caps[fan] if cap.level < level)

    def named(self, fan: Fan, *names: str) -> Maybe:
        return any_of(d.when for d in (*self.demands[fan], *self.caps[fan]) if d.name in names)

    def fan_of(self, motor: int) -> Fan:
        return self.fans[min(motor, len(self.fans) - 1)]

    def suspect(self, motor: int, tested: int = 0) -> int:
        """From when this motor, or a sensor on it, went wrong, until a restart or a passed test."""
        wrong = self.run.troubles[f"motor {motor}"]
        for sensor in (self.car.sensor(name) for name in MOTORS[motor] if name in self.file.inputs):
            wrong |= (sensor.short | sensor.open | sensor.hushed & ~self.board.booting).possibly
            wrong |= sensor.shows(lambda amps: 0.5 < amps < 6)  # An ADC's error, on no current.
            wrong |= sensor.shows(lambda amps: 50 < amps < 60)  # A cut wire, on a high rail.
        return latch(wrong, self.board.dark & ~wrong | held(tested & ~wrong, 7000))
