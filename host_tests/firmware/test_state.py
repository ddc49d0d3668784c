"""What the firmware's objects hold. Adding an attribute allocates, and None breaks arithmetic."""

import pytest

from host_tests.support import FACTORY, HONDA, RELAY, SERIES
from radfan_proof.every_state import (
    every_state_drive,
    everything_wired,
    extras_wired,
    from_ecu,
    on_an_ads1115,
    over_can,
)
from radfan_proof.fake_board import FakeBoard

# These are annotated as optional.
MAY_BE_NONE = {
    *("bus", "obd", "flag", "pid", "_float_sign", "probe"),
    *("_stored", "_summary", "_steps", "_saver"),
    *("after_run", "blocked_reason", "forced_level", "_answer", "_ram_air", "_wire"),
    *("value", "raw", "engine_running", "_on", "_if_lost", "_if_asleep", "_speed", "_level_dc"),
    *("false_cold", "_dead_dc", "_limit_ms", "_ignition", "peak_coolant_dc"),
    *("_overrides", "_stopwatch", "_console", "_settings"),
}


def firmware_objects(thing, found):
    """Whatever the firmware has built, found by following references from `thing`."""
    thing = getattr(thing, "__self__", thing)
    if isinstance(thing, list | tuple | dict):
        for item in thing.values() if isinstance(thing, dict) else thing:
            firmware_objects(item, found)
    elif type(thing).__module__.split(".")[0] == "radfan" and thing not in found:
        found.append(thing)
        firmware_objects(vars(thing), found)
    return found


def kind(name, value):
    if name in MAY_BE_NONE:
        return "optional"
    return "int" if isinstance(value, int) else type(value).__name__


def shapes(objects):
    return [{name: kind(name, value) for name, value in vars(one).items()} for one in objects]


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        *((preset, everything_wired(preset)) for preset in FACTORY),
        (SERIES, extras_wired()),
        (HONDA, over_can(HONDA, "pico")),
        *((RELAY, from_ecu(ecu)) for ecu in ("obd2", "holley")),
        (RELAY, on_an_ads1115()),
    ],
)
@pytest.mark.parametrize("longest_step_s", [0.01, 2.5])
def test_every_attribute_is_there_from_boot_and_keeps_its_type(preset, settings, longest_step_s):
    car = FakeBoard(preset, *settings)
    car.source.power_up(car.modules)
    car.modules["sys"].path.append("radfan_a")
    health = car.source.load("radfan.runtime.health").Health()
    built = car.source.load("radfan.runtime.assembly").build(health, [])
    while not built.recorder_loader.done:
        built.recorder_loader.step()
    at_boot = shapes(firmware_objects(built, []))
    assert not any("NoneType" in shape.values() for shape in at_boot)

    car = FakeBoard(preset, *settings)
    car.wait(0.3)
    controller = car.controller()
    objects = firmware_objects(controller, [])
    parts = [controller.supervisor, controller.fans[0].strategy, *controller.outputs.values()]
    assert all(part in objects for part in (*parts, *controller.sensors, *controller.features))
    for moment in every_state_drive(car.installation, longest_step_s).moments:
        car.wait(max(moment.time_ms - car.now_ms, 0) / 1000)
        car.set(**{n: value for n, value in moment.values.items() if n in car.installation.inputs})
        assert shapes(objects) == at_boot
    for output in controller.outputs.values():
        output.release()
    assert shapes(objects) == at_boot
