"""An update or a service pause. The REPL has the board, but time passes and the key can turn."""

import sys

from micropython import const

from radfan.core.faults import Faults
from radfan.core.job import Job
from radfan.hal import chip, flash
from radfan.hal.clock import Clock
from radfan.hal.ticker import start_ticker
from radfan.inputs.kit import InputKit
from radfan.parts import part
from radfan.runtime.builders import build_switches, sensor_specs
from radfan.storage import backup
from radfan.storage.backup import Backup
from radfan.storage.config import Config
from radfan.supervisor.judge import Judge

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from machine import Timer

_TICK_MS = const(100)
# Thonny and mpremote soft-reset the board, which stops timers and PWM and skips main.py. Only
# boot.py runs then, so for as long as a service pause lasts, it begins with this line.
_BOOT_FILE = const("boot.py")
_MARK = b"# Added by `radfan service`, and removed when that pause ends."
_HOOK = (
    'exec("try:\\n import sys; sys.path.insert(0, {!r}); from radfan.runtime import pause; '
    'pause.after_reset()\\nexcept Exception: pass")  '
)

_kept: list[object] = []  # Collected, a timer or a PWM pin would stop.


class _Watch:
    """Counts the pause off after-run's timer, and ends it at key-on or in an overheat."""

    def __init__(self, memory: Backup, settings: dict | None) -> None:
        """With no settings, it only counts."""
        self._kit = kit = InputKit(Faults(), memory)
        self._judge: Judge | None = None
        if settings:
            self._switches = build_switches(settings, settings["watched"], kit.readings)
            self._jobs: list[Job] = []
            for spec in sensor_specs(settings, settings["watched"]):
                try:
                    self._jobs.append(part(spec)(spec, kit))
                except Exception:  # An optional part must not end the pause.
                    continue
            self._judge = Judge(settings["supervisor"]["judge"], 0, kit)
            self._judge.recall(0)
            self._judge.update(kit.readings, False, 0)
        self._module = sys.modules[__name__]
        self._countdown = backup.Countdown(memory)
        self._clock = Clock()
        _kept.append(start_ticker(_TICK_MS, self._tick))

    def _tick(self, timer: "Timer") -> None:
        if sys.modules.get(__name__) is not self._module:
            timer.deinit()  # main.py has started afresh, so control is back.
            return
        elapsed_ms = self._clock.lap_ms()
        self._countdown.pass_time(elapsed_ms)
        if self._judge and self._needs_control(self._judge, elapsed_ms):
            chip.restart()

    def _needs_control(self, judge: Judge, elapsed_ms: int) -> bool:
        car = self._kit.car
        key_was_on = car.key_on
        self._switches.poll()
        for job in self._jobs:
            try:
                job.poll()
                job.sample(elapsed_ms)
            except Exception:  # An optional part must not hide the key.
                job.drop()
        judge.update(self._kit.readings, False, elapsed_ms)
        return car.overheating or (car.key_on and not key_was_on)


def begin_update(memory: Backup) -> None:
    memory.put(backup.JUDGEMENT, 0)  # The key may be turned before control is back.
    _Watch(memory, None)


def begin_service(memory: Backup) -> None:
    """Outputs in their safe state, no watchdog, and the REPL, until a reset, key-on or overheat."""
    config = Config()
    memory.put(backup.SERVICE, 1)
    memory.put(backup.JUDGEMENT, 0)
    _hold(config, memory)
    hook = _HOOK.format(config.slot).encode() + _MARK + b"\n"
    flash.write(_BOOT_FILE, hook + _without_hook(flash.read(_BOOT_FILE)))
    print("radfan is paused for service. THE FANS ARE NOT CONTROLLED until the board is reset.")


def after_reset() -> None:
    """From boot.py."""
    memory = Backup()
    if memory.get(backup.SERVICE):
        _hold(Config(), memory)
    else:
        end_service()


def end_service() -> None:
    """Leave boot.py as the user had it."""
    hooked = flash.read(_BOOT_FILE)
    own = _without_hook(hooked)
    if own == hooked:
        return
    if own:
        flash.write(_BOOT_FILE, own)
    else:
        flash.remove(_BOOT_FILE)


def _without_hook(source: bytes) -> bytes:
    return b"\n".join([line for line in source.split(b"\n") if _MARK not in line])


def _hold(config: Config, memory: Backup) -> None:
    settings = config.take_settings()
    outputs = [part(spec)(spec) for _, spec in settings["outputs"]] if settings else []
    for output in outputs:  # Only once they are all off, since a slow PWM pin makes this wait.
        output.release()
    _kept.append(outputs)
    _Watch(memory, settings)
