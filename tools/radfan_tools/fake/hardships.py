"""How one real chip falls short of the ideal one."""


class Hardships:
    """Each is off until it is set, so that a simulation shows the rules and nothing else."""

    def __init__(self) -> None:
        self.pass_us = 0
        self.handler_us = 0  # What each pin interrupt takes from a pass.
        self.handler_late_us = 0  # At most. An ESP32 queues its handlers.
        self.flash_read_us = 0  # For each KB.
        self.flash_write_us = 0  # With interrupts off.
        self.adc_top_uv: int | None = None  # An ESP32-S3's depends on its eFuse.
        self.adc_error_uv = 0
        self.pwm_waits_for_period = False  # A new duty begins with the next period.
        self.pwm_spins = False  # A write that comes too soon waits, instead of being lost.
        self.pins_outlive_watchdog = False
