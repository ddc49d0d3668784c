"""What the firmware's objects hold. Adding an attribute allocates, and None breaks arithmetic."""

import pytest

from host_tests.support import FACTORY, HONDA, RELAY, SERIES, TESTER, pulse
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
    *(
        "_raw",
        "_untrue",
        "_fuel_floor_dc",
        "_latest",
        "_lesser",
        "_current",
        "_pulses",
        "_led",
        "_high",
    ),
    *("after_run", "blocked_reason", "forced_level", "_answer", "_ram_air", "_wire"),
    *("value", "raw", "engine_running", "on", "_if_lost", "_if_asleep", "_speed", "_level_dc"),
    *("peak_coolant_dc", "bench", "_stopwatch", "_settings", "_kit", "fault_memory", "recorder"),
    *("_senders", "_unplugged_raw", "_read_key", "_engine", "_wading", "_stop_below_dc"),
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
    if name in MAY_BE_NONE or name == "_at_work":  # That is each job in turn.
        return "optional"
    return "int" if isinstance(value, int) else type(value).__name__


def shapes(objects):
    return [{name: kind(name, value) for name, value in vars(one).items()} for one in objects]


SETUPS = [
    *((preset, everything_wired(preset)) for preset in FACTORY),
    (SERIES, extras_wired()),
    (HONDA, over_can(HONDA, "pico")),
    *((RELAY, from_ecu(ecu)) for ecu in ("obd2", "holley")),
    (RELAY, on_an_ads1115()),
]


def check_every_store(module):
    """Only an optional attribute is ever None, and then never by way of an empty text."""

    def check(name, value):
        assert value != "" if name in MAY_BE_NONE else value is not None, name

    def store(self, name, value):
        check(name, value)
        object.__setattr__(self, name, value)

    for owner in vars(module).values():
        if isinstance(owner, type) and owner.__module__ == module.__name__:
            owner.__setattr__ = store
            for name, value in vars(owner).items():
                name.startswith("__") or check(name, value)


@pytest.mark.parametrize(
    ("preset", "settings"), [*SETUPS, (RELAY, from_ecu("link")), (TESTER, ()), (RELAY, None)]
)
def test_none_is_stored_only_where_it_is_expected(preset, settings):
    car = FakeBoard(preset, *settings or ())
    car.source.on_load = check_every_store
    if settings is None:
        car.flash.files["radfan_a/radfan.cfg"] = b""
    car.wait(9)
    if "ignition" in car.inputs:
        silent = dict.fromkeys(
            car.installation.can_inputs.keys() | car.installation.channels, "open"
        )
        car.wait(2, **silent)
        pulse(car, "ignition", 2, 1, level=0)
    assert (car.chip.reset_us, car.source.printed) == (0, [])


@pytest.mark.parametrize(("preset", "settings"), SETUPS)
@pytest.mark.parametrize("longest_step_s", [0.01, 2.5])
@pytest.mark.grid(7)
def test_every_attribute_is_there_from_boot_and_keeps_its_type(preset, settings, longest_step_s):
    car = FakeBoard(preset, *settings)
    car.source.power_up(car.modules)
    car.modules["sys"].path.append("radfan_a")
    health = car.source.load("radfan.runtime.health").Health()
    built = car.source.load("radfan.runtime.assembly").build(health, [])
    at_boot = shapes(firmware_objects(built, []))
    assert not any("NoneType" in shape.values() for shape in at_boot)

    car = FakeBoard(preset, *settings)
    car.wait(0.3)
    controller = car.controller()
    objects = firmware_objects(controller, [])
    parts = [controller.supervisor, controller.fans[0].strategy, *controller.outputs.values()]
    assert all(part in objects for part in (*parts, *controller.sensors, controller.recorder))
    for moment in every_state_drive(car.installation, longest_step_s).moments:
        car.wait(max(moment.time_ms - car.now_ms, 0) / 1000)
        car.set(**{n: value for n, value in moment.values.items() if n in car.installation.inputs})
        assert shapes(objects) == at_boot
    for output in controller.outputs.values():
        output.release()
    assert shapes(objects) == at_boot
