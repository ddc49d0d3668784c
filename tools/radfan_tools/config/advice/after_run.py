"""An after-run that can never run, or that nothing keeps from flattening the battery."""

from collections.abc import Iterator

from radfan_tools.config.advice.figures import Figure, select, warning
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.units import show_time

_STARTERS = ("coolant_c", "fuel_c", "after_run_trigger")
_LONGEST_UNWATCHED_MS = 20 * 60_000  # 10 Ah at 30 A, which still leaves a start.


def after_run_warnings(installation: AnyInstallation, figures: list[Figure]) -> Iterator[Problem]:
    if not select(figures, "after_run.enabled"):  # It is among them only while it is in force.
        return
    if not installation.inputs.keys() & set(_STARTERS):
        yield warning(
            "after_run.enabled",
            f"after-run can never start. Wire one of {', '.join(_STARTERS)}, or set "
            "after_run.enabled = false.",
        )
    if "bonnet_open" in installation.can_inputs:
        yield warning(
            "can_inputs.bonnet_open",
            "the bonnet counts as open once the bus sleeps, which stops every after-run. "
            "Wire inputs.bonnet_open to a pin.",
        )
    if "battery_v" in installation.can_inputs:
        yield warning(
            "can_inputs.battery_v",
            "this stops with the key, so a flat battery cannot end an after-run. Delete it, and "
            "wire inputs.battery_v to a pin.",
        )
    coolant = installation.inputs.get("coolant_c")
    sleeps = "coolant_c" in installation.can_inputs or getattr(coolant, "ecu_supply", None)
    if sleeps and select(figures, "after_run.stop_below"):
        message = (
            "the coolant cannot be read once the ECU sleeps, so after-run lasts its full time."
        )
        yield warning("after_run.stop_below", f"{message} Fit a sensor of its own, or delete this.")
    long = any(f.value > _LONGEST_UNWATCHED_MS for f in select(figures, "after_run.duration"))
    if long and "battery_v" not in installation.wired_inputs:
        yield warning(
            "after_run.duration",
            "this can flatten the battery, and nothing watches it with the key off. "
            "Wire inputs.battery_v to a pin, or use {} or less.",
            show_time(_LONGEST_UNWATCHED_MS),
        )
