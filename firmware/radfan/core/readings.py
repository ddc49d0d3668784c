"""What the inputs say about the car. `_dc` and `_da` are tenths of a °C or an amp."""

# How an input's signal is arriving. One on a pin is always LIVE.
LIVE = 0
WAITING = 1  # Not heard yet, but its time to speak is not up.
ASLEEP = 2  # Silent in a car that is not in use, which is no fault.
LOST = 3  # Silent when it should be heard.

# In place of a value: what a sensor's wire shows. No real value is as low as these.
NOTHING_YET = -100_001
SHORTED = -100_002
OPEN = -100_003
SILENT = -100_004

_SWITCHES = (
    "ignition",
    "cranking",
    "engine_running",
    "ac",
    "blower",
    "coolant_switch",
    "after_run_trigger",
    "feedback_main",
    "feedback_aux",
    "fans_on",
    "ac_trinary",
    "bonnet_open",
    "fans_off",
    "button",
)


class Reading:
    """A measured value. It is None while failed, pending, asleep or not wired."""

    def __init__(self) -> None:
        self.value: int | None = None
        self.wired = False
        self.failed = False
        self.pending = False  # A value or a failure is on its way.


class Readings:
    """An input that is not wired keeps its value from here, which makes its rules drop out.

    Rules ask `CarState` about the key and the engine.
    """

    def __init__(self) -> None:
        self.settled = False  # Since boot, the sensors have had time for a first reading.
        self.really_in_use = False  # Set by the bench, whose false readings may say otherwise.
        self.console_in_use = False
        self.signals = {name: LIVE for name in _SWITCHES}  # noqa: C420 - not on every port.
        self.switch_moves = 0  # Until this changes, nothing need look through them again.
        self.ignition = True
        self.cranking = False
        self.engine_running: bool | None = None
        self.ac = False
        self.blower = True
        self.coolant_switch = False
        self.after_run_trigger = False
        self.feedback_main = False
        self.feedback_aux = False
        self.fans_on = False
        self.ac_trinary = False
        self.bonnet_open = False
        self.fans_off = False
        self.button = False
        self.coolant_dc = Reading()
        self.fuel_dc = Reading()
        self.oil_dc = Reading()
        self.battery_mv = Reading()
        self.ac_pressure_kpa = Reading()
        self.speed_kmh = Reading()
        self.logic_temp_dc = Reading()
        self.power_temp_dc = Reading()
        self.command_permille = Reading()
        self.fan_current_da = Reading()
        self.fan2_current_da = Reading()
        self.fan_rpm = Reading()
        self.fan2_rpm = Reading()

    def measured(self, name: str) -> Reading:
        """By its name. An extra input's, which is not listed above, is made at the first call."""
        if not hasattr(self, name):
            setattr(self, name, Reading())
        reading: Reading = getattr(self, name)
        return reading

    def put_switch(self, name: str, on: bool | None, signal: int) -> None:
        setattr(self, name, on)
        self.signals[name] = signal
        self.switch_moves = (self.switch_moves + 1) & 0xFFFF

    def lose(self, name: str, if_lost: bool | None) -> None:
        """Nothing reads it any more, so it counts as failed. A switch then reads `if_lost`."""
        if name in self.signals:
            self.put_switch(name, if_lost, LOST)
        else:
            reading = self.measured(name)
            reading.value = None
            reading.wired = reading.failed = True
            reading.pending = False

    def is_on(self, name: str) -> bool:
        """A switch, by its name. One that is not wired is off, unless it is listed above."""
        return bool(getattr(self, name, False))

    def snapshot(self, names: list[str]) -> dict[str, int | None]:
        """None stands for no good reading. Allocates: for reports, not for a pass."""
        values = {}
        for name in names:
            value = getattr(self, name)
            if isinstance(value, Reading):
                value = value.value
            elif self.signals[name] != LIVE:
                value = None
            values[name] = None if value is None else int(value)
        return values
