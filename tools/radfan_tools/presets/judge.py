"""The figures by which the board judges the key, the starter, the engine and the battery."""

from radfan_tools.presets.installation import Settings
from radfan_tools.presets.vehicle_settings import VehicleSettings
from radfan_tools.schema.wires import Spec


def judge_spec(settings: Settings) -> Spec:
    """A fan module has none of these settings, nor the inputs for them, so it gets the defaults."""
    if not isinstance(settings, VehicleSettings):
        settings = VehicleSettings(preset=settings.preset, board=settings.board)
    charging, guess = settings.broken_ignition, settings.guess
    return {
        "overheat_dc": [settings.overheat.starts_at, settings.overheat.ends_below],
        "cranking": {"delay_ms": settings.cranking.delay, "limit_ms": settings.cranking.limit},
        "charging_mv": charging.charging_above,
        "resting_mv": charging.charging_ends_below,
        "flat_mv": guess.battery_below,
        "doubt_ms": charging.delay,
        "keyless_ms": charging.lasts,
        "flat_ms": guess.battery_delay,
    }
