"""The figures by which the board judges the key, the starter, the engine and the battery."""

from radfan_tools.presets.installation import Settings
from radfan_tools.presets.vehicle_settings import Guess, VehicleSettings, shared_table
from radfan_tools.schema.wires import Spec


def judge_spec(settings: Settings) -> Spec:
    """A fan module has none of these settings, nor the inputs for them, so it gets the defaults."""
    if not isinstance(settings, VehicleSettings):
        settings = VehicleSettings(preset=settings.preset, board=settings.board)
    charging, stuck = settings.broken_ignition, settings.stuck_ignition
    guess = shared_table(settings, "guess", Guess)
    return {
        "overheat_dc": [settings.overheat.starts_at, settings.overheat.ends_below],
        "key": {
            "charging_above_mv": charging.charging_above,
            "dip_below_mv": guess.dip_below,
            "proof_ms": guess.charging_for,
            "window_ms": guess.window,
            "lasts_ms": guess.lasts,
        },
        "cranking": {"delay_ms": settings.cranking.delay, "limit_ms": settings.cranking.limit},
        "broken_ignition": {
            "delay_ms": charging.delay,
            "charging_above_mv": charging.charging_above,
            "charging_below_mv": charging.charging_ends_below,
        },
        "parked": {
            "charging_mv": charging.charging_ends_below,
            "parked_after_ms": stuck.drop_ac_after,
            "resting_below_mv": stuck.fault_below,
            "flat_below_mv": guess.battery_below,
            "flat_after_ms": guess.battery_delay,
        },
    }
