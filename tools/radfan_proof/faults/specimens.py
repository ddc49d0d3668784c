"""Draws how far one run's chip falls short of the ideal."""

from random import Random

from radfan_proof.faults.story import Story
from radfan_proof.faults.world import World
from radfan_tools.fake.hardships import Hardships
from radfan_tools.schema.chips import ChipRecord

KINDS = (
    *("ideal chip", "harsh chip"),
    *("brown-outs in cranking", "a failed read", "ADC out by its most", "rail off 3.3 V"),
)
_DIPS_AFTER_MS = 30


def draw_specimen(rng: Random, world: World, plot: Story) -> set[str]:
    """Returns the kinds drawn. An ideal chip is held to the tightest times."""
    if rng.random() < 0.3:
        return {"ideal chip"}
    _harden(rng, world.installation.board.mcu, world.chip.hardships)
    kinds = {"harsh chip"}
    if rng.random() < 0.08:
        for time_ms in (time_ms for time_ms, values in plot.changes if values.get("cranking")):
            kinds.add("brown-outs in cranking")
            world.at(time_ms + _DIPS_AFTER_MS, lambda: world.reset_from_outside("power_cycle"))
    if rng.random() < 0.1:
        kinds.add("a failed read")
        world.at(rng.randrange(plot.busy_ms), lambda: setattr(world.flash, "failing_reads", 1))
    if (error_mv := world.installation.board.mcu.adc_error_mv) and rng.random() < 0.3:
        kinds.add("ADC out by its most")
        world.chip.hardships.adc_error_uv = 1000 * rng.choice([-error_mv, error_mv])
    elif rng.random() < (0.7 if world.installation.ads_inputs else 0.15):
        kinds.add("rail off 3.3 V")
        world.shift_rail(rng.choice([0.97, 1.03]))
    return kinds


def _harden(rng: Random, mcu: ChipRecord, hardships: Hardships) -> None:
    hardships.pass_us = rng.choice([600, 2000])
    hardships.handler_us = 60
    hardships.flash_write_us = 45_000
    hardships.flash_read_us = 500
    hardships.pwm_waits_for_period = True
    if mcu.port == "esp32":
        hardships.flash_read_us = 2000
        hardships.handler_late_us = 40
        hardships.pwm_spins = rng.random() < 0.5
        hardships.pins_outlive_watchdog = rng.random() < 0.5
    if mcu.name == "esp32s3":
        hardships.adc_top_uv = rng.choice([2_900_000, 3_076_000])
