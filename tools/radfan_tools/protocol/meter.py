"""Measures one motor through a board's current sensor and tachometer."""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Sequence
from statistics import fmean, linear_regression
from typing import NamedTuple

from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.script import Script, Wait
from radfan_tools.protocol.status import read_status

POLL_S = 0.2
_WINDOW_S = 1.0
_STEADY_SHARE = 0.015  # Of a speed. Current goes with its cube.
_STEADY_A, _STEADY_RPM = 0.12, 25


class Sample(NamedTuple):
    time_s: float
    amps: float
    turns: float  # Since the first sample.
    powered: bool = True


class Level(NamedTuple):
    """A figure is None if there is no sensor for it."""

    amps: float | None
    rpm: float | None
    steady: bool = True


class Meter(ABC):
    def __init__(self, has_current: bool, has_speed: bool) -> None:
        self.has_current, self.has_speed = has_current, has_speed
        self.samples: list[Sample] = []

    @abstractmethod
    def poll(self) -> None:
        """Add the samples that are new."""

    @property
    def now_s(self) -> float:
        return self.samples[-1].time_s if self.samples else 0

    def between(self, start_s: float, end_s: float = float("inf")) -> list[Sample]:
        first, last = (bisect_left(self.samples, (time_s,)) for time_s in (start_s, end_s))
        return self.samples[first:last]

    def level(self, samples: Sequence[Sample]) -> Level:
        samples = samples or self.samples[-1:]
        times, turns = [s.time_s for s in samples], [s.turns for s in samples]
        rpm = 60 * linear_regression(times, turns).slope if times[0] < times[-1] else 0
        return Level(
            fmean(sample.amps for sample in samples) if self.has_current else None,
            rpm if self.has_speed else None,
        )

    def watch(self, seconds: float) -> Script[None]:
        end_s = self.now_s + seconds
        while self.now_s < end_s:
            yield Wait(POLL_S)
            self.poll()

    def latest(self) -> Level:
        """It is steady if the last two seconds are alike, and is then their mean."""
        now_s = self.now_s
        last = self.level(self.between(now_s - _WINDOW_S))
        before = self.level(self.between(now_s - 2 * _WINDOW_S, now_s - _WINDOW_S))
        if alike(last, before):
            return self.level(self.between(now_s - 2 * _WINDOW_S))
        return last._replace(steady=False)

    def settle(self, least_s: float, most_s: float) -> Script[Level]:
        end_s = self.now_s + most_s
        yield from self.watch(least_s)
        while not (level := self.latest()).steady and self.now_s < end_s:
            yield from self.watch(POLL_S)
        return level


def alike(a: Level, b: Level, times: float = 1) -> bool:
    """Is any difference no more than so many times what noise can give?"""
    pairs = (
        (a.amps, b.amps, 3 * _STEADY_SHARE, _STEADY_A),
        (a.rpm, b.rpm, _STEADY_SHARE, _STEADY_RPM),
    )
    return all(
        abs(one - other) <= times * max(share * abs(one), least)
        for one, other, share, least in pairs
        if one is not None and other is not None
    )


class StatusMeter(Meter):
    """For a board in a car, which has only its filtered readings to give."""

    def __init__(
        self, console: Console, installation: AnyInstallation, names: tuple[str, str]
    ) -> None:
        """`names` are the inputs for the motor's current and speed."""
        super().__init__(names[0] in installation.inputs, names[1] in installation.inputs)
        self._console, self._installation, self._names = console, installation, names
        self.faults: list[str] = []

    def poll(self) -> None:
        status = read_status(self._console, self._installation)
        amps, rpm = (status["inputs"].get(name) or 0 for name in self._names)
        self.faults = status["faults"]
        turns = self.samples[-1].turns if self.samples else 0
        step_s = 2 * POLL_S  # With the time that a status takes.
        self.samples.append(Sample(self.now_s + step_s, amps, turns + rpm / 60 * step_s))
