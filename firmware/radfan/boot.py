"""From `main.py` to the running loop, and what happens when that loop ends."""

from micropython import const

from radfan.hal import chip, tracebacks
from radfan.runtime.health import Health

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from radfan.outputs.base import Output
    from radfan.runtime.controller import Controller

controller: "Controller | None" = None  # For whatever reports on it.
_health: Health | None = None  # Not built at import: on a board, a service pause loads this too.
_outputs: "list[Output]" = []


def run() -> None:
    while step():
        pass


def step() -> bool:
    """The first builds the controller, and each later one is a pass of 20 ms.

    False once control has been given up. However that happens, every output is left safe.
    """
    global controller, _health
    _health = _health or Health()
    try:
        if controller:
            controller.scheduler.step()
        else:
            from radfan.runtime.assembly import build

            controller = build(_health, _outputs)
        return controller is not None
    except KeyboardInterrupt:
        _release()
        print("radfan has stopped. The watchdog will restart it.")
    except Exception as error:
        _health.note_crash()
        try:
            if _may_stall(_health):
                tracebacks.keep(error)
            _release()  # An ESP32 can keep its pins through a reset.
        finally:
            if not _health.hopeless:
                chip.restart()
        chip.start_watchdog(chip.WATCHDOG_MS)  # Until its reset, the REPL lets an update in.
    return False


def _may_stall(health: Health) -> bool:
    """For a flash write, in which the outputs stay as they are. No engine may be left waiting.

    A trial is the exception: it is part of an update, and its user needs to know what failed.
    """
    if not controller:
        return health.booted_on_trial
    if controller.config.on_trial:
        return not controller.busy
    steady = controller.readings.settled and not (controller.busy or controller.car.guard_counts)
    return steady and not health.needs_minimal_mode  # Its crashes could wear the flash out.


def _release() -> None:
    for output in reversed(_outputs):
        output.release()
