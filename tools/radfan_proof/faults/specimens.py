"""Draws how far one run's chip falls short of the ideal."""

from random import Random

from radfan_tools.fake.hardships import Hardships
from radfan_tools.schema.chips import ChipRecord

KINDS = ("ideal chip", "harsh chip")


def draw_hardships(rng: Random, mcu: ChipRecord, hardships: Hardships) -> str:
    """Sets them, and returns the kind of run. An ideal chip is held to the tightest times."""
    if rng.random() < 0.3:
        return KINDS[0]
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
    return KINDS[1]
