"""Which unit each module goes into. A board loads a unit whole, when it first needs any of it."""

from radfan_tools.host.link.module import Module, is_ours
from radfan_tools.host.link.program import Program

CORE = "radfan"
BOOT, PAUSE = "radfan.boot", "radfan.runtime.pause"  # main.py and boot.py name these.

# By module or package, of which the first that fits counts. Each unit that a boot loads costs it
# four file operations, so the small features that the stock presets use stay in the core.
_UNITS = {
    CORE: (
        *("features.follower", "features.power_hold", "features.fault_memory"),
        *("features.plausibility", "features.feedback", "inputs.adc"),
    ),
    "pause": ("runtime.pause",),
    "commands": ("console.commands",),
    "console": ("console",),
    "recorder": ("features.recorder",),
    "obd": ("inputs.can.obd", "inputs.can.replies"),
    "can": ("inputs.can",),
    "module": ("supervisor.module", "strategies.jlr_module", "inputs.command"),
    "ratio": ("inputs.ratio",),
    "tester": ("supervisor.tester", "features.probe"),
    "extras": (
        *("features", "strategies.extras", "supervisor.wading"),
        *("inputs.converter", "inputs.tachometer"),
    ),
}


def _listed(module: Module) -> str | None:
    for unit, names in _UNITS.items():
        if any(f"{module.name}.".startswith(f"radfan.{name}.") for name in names):
            return unit
    return None


def place(program: Program) -> dict[Module, str]:
    """The core has all that its own modules import, and whatever has no other place.

    A module that is not listed goes with those that import it, if they are all in one unit.
    """
    homes: dict[Module, str] = {}
    users: dict[Module, set[str]] = {module: set() for module in program.in_order}
    for module in program.in_order:
        # One that is imported under an `if`, as a port's is, may not load on another chip.
        for node in module.imports:
            if is_ours(node) and node in module.top_level and node not in module.body:
                for alias in node.names:
                    target = program.named_by(module, node, alias)
                    target = target if isinstance(target, Module) else target.module
                    homes[target] = target.name.rpartition(".")[2]
    for module in reversed(program.in_order):
        if CORE in users[module]:
            homes[module] = CORE
        elif module not in homes:
            with_users = next(iter(users[module])) if len(users[module]) == 1 else CORE
            homes[module] = _listed(module) or with_users
        for needed in program.needs(module):
            users[needed].add(homes[module])
    return homes
