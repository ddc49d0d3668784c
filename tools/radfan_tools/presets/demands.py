"""What joins every fan's strategy, whichever preset wrote it: the A/C's rules and the extras."""

from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.vehicle_settings import VehicleSettings
from radfan_tools.schema.settings import named_fan
from radfan_tools.schema.wires import Spec

_CURVE_BAND_KPA = 300  # A curve has no figure of its own at which high pressure ends.


def with_demands(fan: Spec, installation: AnyInstallation) -> Spec:
    settings, strategy = installation.settings, fan["strategy"]
    own = (None, fan["name"])
    extras = [one for one in installation.preset.extras(installation) if one.get("fan") in own]
    fan = fan | {"extras": extras, "ac": None}
    if not isinstance(settings, VehicleSettings):
        return fan
    if named_fan(settings.ac) not in own:  # High pressure still runs it.
        strategy = fan["strategy"] = strategy | {"ac_base_level": 0}
    own_band = pressure_band(strategy)
    if own_band and pressure_acts_alone(installation):
        fan["strategy"] = strategy | {"pressure_alone": own_band}
    band = own_band or [settings.ac.high_pressure_above, settings.ac.high_pressure_ends_below]
    return fan | {"ac": {"high_pressure_kpa": band, "run_on_ms": settings.ac.run_on}}


def pressure_band(strategy: Spec) -> list[int] | None:
    """Where pressure first raises this fan's speed, and where that ends. None if it never does."""
    if strategy["type"] == "strategies.staged:Staged" and (stages := strategy["pressure_kpa"]):
        return list(stages[0])
    if strategy["type"] == "strategies.jlr_pwm:JlrPwm":
        curve = strategy["pressure_curve"]
        return [curve[0][0], max(curve[0][0] - _CURVE_BAND_KPA, 1)]
    return None


def pressure_acts_alone(installation: AnyInstallation) -> bool:
    return "ac_pressure_kpa" in installation.inputs and "ac" not in installation.inputs
