"""What is known about the car. `_dc` and `_da` are tenths of a °C or an amp."""


class Reading:
    """A measured value. It is None while failed, not yet read, or not wired."""

    def __init__(self) -> None:
        self.value: int | None = None
        self.failed = False


class Readings:
    """An input that is not wired keeps its value from here, which makes its rules drop out."""

    # These exist only where they are wired.
    oil_dc: Reading
    speed_kmh: Reading
    fans_on: bool
    ac_trinary: bool
    bonnet_open: bool

    def __init__(self) -> None:
        self.settled = False  # Every wired sensor has given a value or has failed.
        self.ignition = True
        self.cranking = False
        self.engine_running: bool | None = None
        self.ac = False
        self.blower = True
        self.coolant_switch = False
        self.after_run_trigger = False
        self.feedback_main = False
        self.feedback_aux = False
        self.coolant_dc = Reading()
        self.fuel_dc = Reading()
        self.battery_mv = Reading()
        self.ac_pressure_kpa = Reading()
        self.logic_temp_dc = Reading()
        self.power_temp_dc = Reading()
        self.command_permille = Reading()
        self.fan_current_da = Reading()
        self.fan2_current_da = Reading()
        self.fan_rpm = Reading()
        self.fan2_rpm = Reading()

    def snapshot(self, names: list[str]) -> dict[str, int | None]:
        """Allocates: for reports, not for a pass."""
        values = {}
        for name in names:
            value = getattr(self, name)
            value = value.value if isinstance(value, Reading) else value
            values[name] = None if value is None else int(value)
        return values
