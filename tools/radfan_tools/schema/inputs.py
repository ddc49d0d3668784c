"""Every input that a preset can have. Its name is its key under [inputs] and its trace column."""

from radfan_tools.schema.input_record import Signal
from radfan_tools.schema.wires import (
    CommandInput,
    CurrentInput,
    DividerInput,
    FeedbackInput,
    PressureInput,
    SpeedInput,
    SwitchInput,
    TachometerInput,
    ThermistorInput,
)


def _switch(name: str, title: str) -> Signal:
    return Signal(name, SwitchInput, title, name)


def _thermistor(stem: str, title: str, *codes: str) -> Signal:
    return Signal(f"{stem}_c", ThermistorInput, title, f"{stem}_dc", 10, codes)


_CURRENT = ("P0485", "P0485")
_SIGNALS = (
    _switch("ignition", "Ignition on"),
    _switch("cranking", "Starter turning"),
    _switch("engine_running", "Engine running (alternator lamp or oil switch)"),
    _switch("ac", "A/C switched on"),
    _switch("blower", "Heater blower on, at any speed"),
    _switch("coolant_switch", "Coolant temperature switch closed"),
    _switch("after_run_trigger", "A momentary ground starts after-run"),
    _switch("fans_on", "Dashboard switch: fans on"),
    _switch("ac_trinary", "Trinary A/C switch: its fan contact is closed"),
    _switch("bonnet_open", "Bonnet open"),
    _thermistor("coolant", "Coolant temperature", "P0117", "P0118"),
    _thermistor("fuel", "Fuel temperature", "P0182", "P0183"),
    _thermistor("oil", "Oil or gearbox temperature", "P0197", "P0198"),
    _thermistor("logic_temp", "Temperature beside the processor", "P0668", "P0669"),
    _thermistor("power_temp", "Temperature of the power stage", "P06AD", "P06AE"),
    Signal("battery_v", DividerInput, "Battery voltage", "battery_mv", 1000, ("P0560", "P0560")),
    Signal(
        "ac_pressure_kpa", PressureInput, "A/C pressure", "ac_pressure_kpa", 1, ("P0532", "P0533")
    ),
    Signal("feedback_main", FeedbackInput, "Main fan's PWM wire", "feedback_main", 1, ("P0480",)),
    Signal(
        "feedback_aux", FeedbackInput, "Auxiliary fan's PWM wire", "feedback_aux", 1, ("P0481",)
    ),
    Signal("fan_current_a", CurrentInput, "First fan's current", "fan_current_da", 10, _CURRENT),
    Signal("fan2_current_a", CurrentInput, "Second fan's current", "fan2_current_da", 10, _CURRENT),
    Signal("fan_rpm", TachometerInput, "First fan's speed", "fan_rpm"),
    Signal("fan2_rpm", TachometerInput, "Second fan's speed", "fan2_rpm"),
    Signal("speed_kmh", SpeedInput, "Road speed", "speed_kmh"),
    Signal("command_pct", CommandInput, "PWM command from the ECU", "command_permille", 10),
)
SIGNALS = {signal.name: signal for signal in _SIGNALS}


def is_switch(name: str) -> bool:
    return name in SIGNALS and SIGNALS[name].wire in (SwitchInput, FeedbackInput)
