"""What the control objects hold. Adding an attribute allocates, and None breaks arithmetic."""

import pytest

from host_tests.support import FACTORY, SERIES
from radfan_proof.car import Car
from radfan_proof.workout import everything_wired, extras_wired, workout

MAY_BE_NONE = {"after_run", "blocked_reason", "_coolest_dc", "_answer"}
PACKAGES = ("radfan.strategies", "radfan.supervisor", "radfan.outputs")


def control_objects(thing, found):
    thing = getattr(thing, "__self__", thing)
    if isinstance(thing, list | tuple | dict):
        for item in thing.values() if isinstance(thing, dict) else thing:
            control_objects(item, found)
    elif type(thing).__module__.startswith(PACKAGES) and thing not in found:
        found.append(thing)
        control_objects(vars(thing), found)
    return found


def kind(value):
    return "int" if isinstance(value, int) else type(value).__name__


def shapes(objects):
    return [
        {name: kind(value) for name, value in vars(one).items() if name not in MAY_BE_NONE}
        for one in objects
    ]


@pytest.mark.parametrize(
    ("preset", "settings"),
    [*((preset, everything_wired(preset)) for preset in FACTORY), (SERIES, extras_wired())],
)
@pytest.mark.parametrize("longest_step_s", [0.01, 2.5])
def test_every_attribute_is_there_from_boot_and_keeps_its_type(preset, settings, longest_step_s):
    car = Car(preset, *settings)
    car.source.power_up(car.modules)
    car.modules["sys"].path.append("radfan_a")
    boot = car.source.load("radfan.boot")
    built = boot.borrow("runtime.assembly").build(boot.Health(), {})
    at_boot = shapes(control_objects(vars(built), []))
    assert not any("NoneType" in shape.values() for shape in at_boot)

    car = Car(preset, *settings)
    car.wait(0)
    objects = control_objects(vars(car.controller()), [])
    for moment in workout(car.installation, longest_step_s).moments:
        car.wait(moment.time_ms / 1000 - car.now_ms / 1000)
        car.set(**{n: value for n, value in moment.values.items() if n in car.installation.inputs})
        assert shapes(objects) == at_boot
    for output in car.controller().outputs.values():
        output.release()
    assert shapes(objects) == at_boot
