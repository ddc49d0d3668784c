"""list."""

from collections.abc import Iterator
from typing import Annotated

import typer

from radfan_tools.api.building import catalogue
from radfan_tools.commands.common import DEFAULT_FILE, Units, say, table
from radfan_tools.config.load import units_of
from radfan_tools.config.template import aligned_settings
from radfan_tools.presets import find_preset
from radfan_tools.presets.base import AnyPreset
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.units import degrees, show_in, shown_system
from radfan_tools.sim.car.parameters import CarParameters
from radfan_tools.sim.scenario import Scenario, Step


def list_(
    preset: Annotated[
        str | None, typer.Argument(help="Show every key of this preset, or of a `scenario`.")
    ] = None,
    units: Units = None,
) -> None:
    """Show the presets, ECUs, boards, sensors and scenarios, or all the settings of one preset."""
    show_in(units or units_of(DEFAULT_FILE))
    if preset and preset.lower().rstrip("s") == "scenario":
        for heading, keys in (("", Scenario), ("[car]", CarParameters), ("[[at]]", Step)):
            say("\n".join([heading, *aligned_settings(keys, everything=True), ""]).lstrip())
        return
    if preset:
        _list_settings(find_preset(preset))
        return
    known = catalogue(shown_system())
    for heading, titles in (
        ("Presets", known.presets),
        ("ECUs", known.ecus),
        ("Boards", known.boards),
    ):
        table((heading, ""), titles.items())
    table(
        ("Sensors", "", f"Ohms at {degrees(20)}", f"at {degrees(100)}"),
        (
            (name, sensor.title, f"{sensor.curve.ohms(20):.0f}", f"{sensor.curve.ohms(100):.0f}")
            for name, sensor in THERMISTORS.items()
        ),
    )
    table(
        ("PWM fans", "", "Unconfirmed"),
        ((n, p.title, p.unconfirmed) for n, p in FAN_PROFILES.items()),
    )
    table(("Scenarios", ""), known.scenarios.items())
    say("`radfan list PRESET` shows a preset's settings.")


def _list_settings(preset: AnyPreset) -> None:
    say("# The defaults. A figure that is not marked is ours, not the factory's.\n")
    say("\n".join(_settings(preset)))
    table(
        ("Under [inputs]", "Keys", ""),
        (
            (name, ", ".join(SIGNALS[name].wire.model_fields), SIGNALS[name].title)
            for name in preset.all_inputs
        ),
    )
    table(
        ("Under [outputs]", "Keys", ""),
        ((slot.name, ", ".join(slot.wire.model_fields), slot.title) for slot in preset.outputs),
    )


def _settings(preset: AnyPreset) -> Iterator[str]:
    for table_name, settings in preset.tables.items():
        yield f"[{table_name}]"
        yield from aligned_settings(settings, everything=True)
        yield ""
