"""A bug that is there in every boot, which only minimal mode can get past."""

import inspect
from types import ModuleType
from typing import NamedTuple

from radfan_proof.fake_board import FakeBoard
from radfan_proof.faults.setups import Setup
from radfan_proof.faults.world import OnLoad, World

_OPTIONAL = ("radfan.features.", "radfan.console.", "radfan.inputs.")
_CORE = ("radfan.features.kit", "radfan.features.follower", "radfan.features.power_hold")


class Method(NamedTuple):
    module: str
    owner: str
    name: str
    optional: bool  # Its part must be dropped if it raises, with no reset.


def methods(setup: Setup) -> list[Method]:
    """Every method that this installation loads, but for those that minimal mode stands on."""
    car = FakeBoard(setup.reference, *setup.overrides)
    normal: list[ModuleType] = []
    car.source.on_load = normal.append
    car.wait(0.5)
    loaded: list[ModuleType] = []
    for _ in range(3):  # Three crashes bring minimal mode.
        loaded = []
        car.source.on_load = loaded.append
        car.event("crash")
        car.wait(1)
    mode = car.controller().mode
    car.close()
    if mode != "minimal mode":
        raise RuntimeError("three crashes did not bring minimal mode")
    return [
        Method(own, owner, name, own.startswith(_OPTIONAL) and own not in _CORE)
        for module in normal
        if (own := module.__name__) not in {other.__name__ for other in loaded}
        for owner, cls in vars(module).items()
        if inspect.isclass(cls) and cls.__module__ == module.__name__
        for name, member in vars(cls).items()
        if inspect.isfunction(member)
    ]


def plant(world: World, method: Method, hangs: bool) -> OnLoad:
    def fail(*arguments: object, **keywords: object) -> None:
        world.fail("hang" if hangs else "optional" if method.optional else "crash")

    def on_load(module: ModuleType) -> None:
        if module.__name__ == method.module:
            setattr(getattr(module, method.owner), method.name, fail)

    return on_load
