"""A bug that is there in every boot, which only minimal mode can get past."""

import inspect
from functools import cache
from types import ModuleType
from typing import NamedTuple

from radfan_proof.fake_board import FakeBoard
from radfan_proof.faults.setups import Setup
from radfan_proof.faults.world import OnLoad, World


class Method(NamedTuple):
    module: str
    owner: str
    name: str
    shared: bool  # Minimal mode uses it too, but can do without it.


@cache
def methods(setup: Setup) -> list[Method]:
    """Every method that this installation loads, but for those that minimal mode stands on."""
    car = FakeBoard(setup.preset, *setup.overrides)
    normal: list[ModuleType] = []
    car.source.on_load = normal.append
    car.wait(0.5)
    loaded: list[ModuleType] = []
    for _ in range(2):  # Two early crashes bring minimal mode.
        loaded = []
        car.source.on_load = loaded.append
        car.event("crash")
        car.wait(0.5)
    car.close()
    last_resort = {module.__name__ for module in loaded}
    if not any(name.endswith(".minimal") for name in last_resort):
        raise RuntimeError("two early crashes did not bring minimal mode")
    return [
        Method(module.__name__, owner, name, module.__name__ in last_resort)
        for module in normal
        if module.__name__ not in last_resort or ".supervisor." in module.__name__
        for owner, cls in vars(module).items()
        if inspect.isclass(cls) and cls.__module__ == module.__name__
        for name, member in vars(cls).items()
        if inspect.isfunction(member)
    ]


def plant(world: World, method: Method, hangs: bool) -> OnLoad:
    def fail(*arguments: object, **keywords: object) -> None:
        world.fail("hang" if hangs else "crash")

    def on_load(module: ModuleType) -> None:
        if module.__name__ == method.module:
            setattr(getattr(module, method.owner), method.name, fail)

    return on_load
