"""An update or a service pause. The REPL has the board, but time passes and the key can turn."""

import sys

from micropython import const

from radfan.hal import chip, flash
from radfan.hal.clock import Clock
from radfan.hal.ticker import start_ticker
from radfan.parts import part
from radfan.runtime.minimal_inputs import Analogue, Switch
from radfan.storage import backup
from radfan.storage.backup import Backup
from radfan.storage.config import Config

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
    """Counts the pause off the remembered timers, and ends it when the engine needs fans."""

    def __init__(self, memory: Backup, plan: dict | None) -> None:
        """With no plan of what to watch, it only counts."""
        ignition = plan and plan["switches"].get("ignition")
        self._ignition = Switch(ignition) if ignition else None
        coolant = plan and plan["coolant"]
        self._coolant = Analogue(coolant) if coolant else None
        self._overheat_raw: int = coolant["overheat_raw"] if coolant else 0
        self._module = sys.modules[__name__]
        self._countdowns = backup.Countdowns(memory)
        self._clock = Clock()
        _kept.append(start_ticker(_TICK_MS, self._tick))

    def _tick(self, timer: "Timer") -> None:
        if sys.modules.get(__name__) is not self._module:
            timer.deinit()  # main.py has started afresh, so control is back.
            return
        self._countdowns.pass_time(self._clock.lap_ms())
        if self._key_comes_on() or self._overheats():
            chip.restart()

    def _key_comes_on(self) -> bool:
        ignition = self._ignition
        if not ignition:
            return False
        was_on = ignition.on
        ignition.poll()
        return ignition.on and not was_on

    def _overheats(self) -> bool:
        coolant = self._coolant
        if not coolant or (self._ignition and not self._ignition.on):
            return False
        coolant.sample()
        return coolant.raw is not None and coolant.raw <= self._overheat_raw


def begin_update(memory: Backup) -> None:
    _Watch(memory, None)


def begin_service(memory: Backup) -> None:
    """Outputs in their safe state, no watchdog, and the REPL, until a reset, key-on or overheat."""
    config = Config()
    memory.put(backup.SERVICE, 1)
    # The key may be turned before control is back, and that would have ended these.
    memory.put(backup.PARKED, 0)
    memory.put(backup.BATTERY_FLAT, 0)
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
    for _, spec in settings["outputs"] if settings else ():
        output = part(spec)(spec)
        output.release()
        _kept.append(output)
    _Watch(memory, settings["minimal"] if settings else None)
