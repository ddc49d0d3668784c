"""Boots the bundle in the current folder and plays a script of register values through it."""

import gc
import json
import sys
import time as host_time

from . import machine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_micropython: "Any" = __import__("micropython")
_gc: "Any" = gc
_time: "Any" = host_time

PASS_MS = 20
_NO_WAVE = -1


class Script:
    """Steps are [pass number, GPIO, register value], or a duty for a GPIO that carries a wave."""

    def __init__(self, path: str) -> None:
        with open(path) as file:
            self.spec = json.load(file)
        self.passes: int = self.spec["passes"]
        self._steps = self.spec["steps"] + [[-1, 0, 0]]
        self._waves = self.spec["waves"]
        self._duties = [_NO_WAVE] * len(machine.levels)
        self._period_us: int = self.spec["period_us"]
        self._index = self._pass = self._phase_us = 0
        # Start just before the tick counters wrap.
        machine.clock_ms.seek(machine.TICKS_MASK - 3000)
        machine.clock_us.seek(machine.TICKS_MASK - 3000)
        self._apply()

    def _apply(self) -> None:
        while self._steps[self._index][0] == self._pass:
            _, gpio, value = self._steps[self._index]
            self._index += 1
            if gpio in self._waves:
                self._duties[gpio] = value
            else:
                machine.levels[gpio].seek(value)

    def advance(self) -> None:
        """To the next pass. The script repeats."""
        self._pass += 1
        if self._pass == self.passes:
            self._pass = self._index = 0
        self._apply()
        _tick(machine.clock_ms, PASS_MS)

    def interrupts(self) -> None:
        """Deliver the edges that fall in one pass."""
        self._phase_us += PASS_MS * 1000
        while self._phase_us >= self._period_us:
            self._phase_us -= self._period_us
            for gpio in self._waves:
                high_us = self._period_us * self._duties[gpio] // 1000
                if 0 < high_us < self._period_us:
                    _edge(gpio, 1, high_us)
                    _edge(gpio, 0, self._period_us - high_us)
                else:
                    machine.levels[gpio].seek(high_us > 0)


def _tick(clock: "Any", amount: int) -> None:
    now = clock.tell()
    room = machine.TICKS_MASK - now
    clock.seek(now + amount if amount <= room else amount - room - 1)


def _edge(gpio: int, level: int, lasts_us: int) -> None:
    machine.levels[gpio].seek(level)
    if machine.handlers[gpio]:
        machine.handlers[gpio](machine.pins[gpio])
    _tick(machine.clock_us, lasts_us)


def _install(script: Script) -> None:
    fakes: Any = {
        "machine": machine,
        "time": machine.Time(),
        "sys": machine.Sys(script.spec["port"]),
    }
    sys.modules.update(fakes)


def _boot() -> "Any":
    """As `radfan.boot.run` does, but handing back the scheduler instead of looping."""
    boot: Any = __import__("radfan.boot").boot
    return boot.start(boot.Health(), [])


def _controller() -> "Any":
    return sys.modules["radfan.boot"].controller


def allocation(path: str) -> None:
    """Any allocation in a pass or an interrupt raises MemoryError."""
    script = Script(path)
    _install(script)
    _gc.collect()
    before = _gc.mem_alloc()
    scheduler = _boot()
    _gc.collect()
    result = {"heap_bytes": _gc.mem_alloc() - before, "modules": list(sys.modules)}
    controller = _controller()
    reasons, faults = set(), set()
    for _ in range(script.passes):
        _micropython.heap_lock()
        script.interrupts()
        scheduler.run_pass()
        _micropython.heap_unlock()
        controller.chores()
        script.advance()
        reasons.update([fan.reason for fan in controller.fans])
        faults.update(controller.faults.active_codes())
    result["reasons"], result["faults"] = list(reasons), list(faults)
    result["possible_faults"] = [fault.code for fault in controller.faults.all]
    print(json.dumps(result))
