"""Settings for something that is not wired, and wires that no rule reads."""

from collections.abc import Iterator

from radfan_tools.config.advice.figures import Figure, matches, select, warning
from radfan_tools.presets import extras, fan_check
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.pwm import FanCurve
from radfan_tools.schema.settings import Problem
from radfan_tools.words import Key, Message, joined

_AFTER_RUN = "after_run.enabled"
_ANY_SENSOR = "sensor"
_ANY_PIN_SENSOR = "pin_sensor"
_ANY_CAN = "can"
_ANY_ADS = "ads"
_PWM = "pwm"
_PRESSURE_SPEEDS = "pressure_speeds"
_NO_PRESSURE_SPEEDS = "no_pressure_speeds"
_PRESSURE_ALONE = "pressure_alone"
_WORDS = {
    **{key: Message("{} = true", Key(key)) for key in (_AFTER_RUN, "cranking.wait_for_engine")},
    _ANY_SENSOR: "a sensor",
    _ANY_PIN_SENSOR: "a sensor on a pin",
    _ANY_CAN: "a signal under [can_inputs]",
    _ANY_ADS: 'an input with pin = "A0", "A1" or "A2"',
    _PWM: "a PWM fan",
    _NO_PRESSURE_SPEEDS: "a preset with no speeds for pressure",
}

# Keys, and what they need: any one of the names on the right. A key must meet every row that it is
# in. A threshold also needs the input that it is compared with, which has no row here.
SETTINGS_NEED = (
    ("after_run.*", _AFTER_RUN),
    ("after_run.*", "ignition"),
    ("after_run.window", "coolant_c fuel_c"),
    ("after_run.trigger_grace", "after_run_trigger"),
    ("after_run.battery_delay guess.battery_delay", "battery_v"),
    ("broken_ignition.delay broken_ignition.lasts", "battery_v engine_running"),
    ("broken_ignition.delay broken_ignition.lasts cranking.wait_for_engine", "ignition"),
    ("cranking.delay cranking.limit", "cranking"),
    ("cranking.wait_*", "engine_running"),
    ("cranking.wait_limit", "cranking.wait_for_engine"),
    ("ac.run_on ac.fan ac.high_pressure_*", "ac"),
    ("ac.high_pressure_*", _NO_PRESSURE_SPEEDS),
    ("ac_pressure.*", "ac_pressure_kpa"),
    ("ac_pressure.* *_fan.ac_speed", f"ac {_PRESSURE_ALONE}"),
    ("*_fan.start_speed", "coolant_c"),
    ("aux_fan.*", "aux"),
    ("timing.stagger", "condenser_relay second_relay"),
    ("timing.feedback", "feedback_main feedback_aux"),
    ("fan_check.*", " ".join(fan_check.INPUTS)),
    ("fan_check.spin_down", "fan_rpm fan2_rpm"),
    ("fan_check.judge_from", _PWM),
    *((f"{table}.*", wire) for table, wire in extras.TABLES.items()),
    ("sensors.*", _ANY_SENSOR),
    ("sensors.cold_limit", "coolant_c"),
    ("sensors.supply", _ANY_PIN_SENSOR),
    ("can.*", _ANY_CAN),
    ("ads1115.*", _ANY_ADS),
    ("motor.feedback_delay", "feedback"),
    ("motor.feedback_delay", "logic_temp_c power_temp_c"),
)
WIRES_NEED = (
    ("fuel_c after_run_trigger", _AFTER_RUN),
    ("fuel_c after_run_trigger", "ignition"),
    ("blower", "ac"),
    ("ac_pressure_kpa", f"ac compressor_permit {_PRESSURE_SPEEDS}"),
    ("speed_kmh", "coolant_c ac"),
    # With the key off, only after-run or the broken-ignition rule could run a fan.
    ("bonnet_open", f"{_AFTER_RUN} battery_v"),
    ("feedback", "logic_temp_c power_temp_c"),
)
# What a curve takes the place of.
_REPLACED_BY = {"curve": "start_speed full_at", "ac_curve": "ac_speed ac_rises_from ac_full_at"}


def in_use(installation: AnyInstallation, figures: list[Figure]) -> list[Figure]:
    """The figures that some rule reads."""
    present = _present(installation, figures)
    return [
        figure
        for figure in figures
        if not _lacks(figure, present) and not _curve_in_place_of(installation, figure)
    ]


def unused_setting_warnings(
    installation: AnyInstallation, figures: list[Figure]
) -> Iterator[Problem]:
    present = _present(installation, figures)
    idle: dict[tuple[str, ...], list[str]] = {}
    for figure in figures:
        if figure.changed and figure.key != _AFTER_RUN:
            if lacks := _lacks(figure, present):
                idle.setdefault(lacks, []).append(figure.key)
            elif curve := _curve_in_place_of(installation, figure):
                yield warning(figure.key, "{} takes the place of this. Delete it.", Key(curve))
    for lacks, keys in idle.items():
        first, *others = dict.fromkeys(keys)
        also = Message(" The same goes for {}.", joined(", ", others)) if others else ""
        facts = _say(installation, lacks), also, _remedy(lacks)
        yield warning(first, "this does nothing without {}.{} {}", *facts)


def unused_wire_warnings(installation: AnyInstallation, figures: list[Figure]) -> Iterator[Problem]:
    present = _present(installation, figures)
    for name in (*installation.inputs, *installation.outputs):
        # A preset of the user's own may have a rule of its own for the fuel.
        if name == "fuel_c" and any("fuel" in f.key and "after_run" not in f.key for f in figures):
            continue
        if lacks := _first_unmet(name, WIRES_NEED, present):
            table = "outputs" if name in installation.outputs else "inputs"
            table = "can_inputs" if name in installation.can_inputs else table
            facts = _say(installation, lacks), _remedy(lacks)
            yield warning(f"{table}.{name}", "no rule uses this without {}. {}", *facts)


def _present(installation: AnyInstallation, figures: list[Figure]) -> set[str]:
    """The names of the wires, and of whatever else in the tables above is true."""
    inputs = installation.inputs
    speeds = bool(select(figures, "*on_above *.ac_rises_from", "ac_pressure_kpa"))
    facts = {figure.key: figure.value is True for figure in figures} | {
        _ANY_SENSOR: any(name in inputs for figure in figures for name in figure.inputs),
        _ANY_PIN_SENSOR: bool(installation.channels),
        _ANY_CAN: bool(installation.can_inputs),
        _ANY_ADS: bool(installation.ads_inputs),
        _PWM: not getattr(installation.preset, "staged", True),
        _PRESSURE_SPEEDS: speeds,
        _NO_PRESSURE_SPEEDS: not speeds,
        _PRESSURE_ALONE: speeds and "ac_pressure_kpa" in inputs,
    }
    return {*inputs, *installation.outputs, *(name for name, true in facts.items() if true)}


def _lacks(figure: Figure, present: set[str]) -> tuple[str, ...]:
    """Any one of these would bring it a step nearer to being used. Empty if it is used."""
    unwired = figure.inputs if present.isdisjoint(figure.inputs) else ()
    return _first_unmet(figure.key, SETTINGS_NEED, present) or unwired


def _first_unmet(key: str, rows: tuple[tuple[str, str], ...], present: set[str]) -> tuple[str, ...]:
    for keys, needs in rows:
        if present.isdisjoint(needs.split()) and matches(key, keys):
            return tuple(needs.split())
    return ()


def _curve_in_place_of(installation: AnyInstallation, figure: Figure) -> str | None:
    table_name, name = figure.key.split(".")
    table = getattr(installation.settings, table_name)
    curves = _REPLACED_BY.items() if isinstance(table, FanCurve) else ()
    return next((c for c, names in curves if getattr(table, c) and name in names.split()), None)


def _say(installation: AnyInstallation, needs: tuple[str, ...]) -> str:
    """Leaves out what the user of this preset cannot add."""
    preset = installation.preset
    words: dict[str, str] = {name: Key(f"inputs.{name}") for name in preset.all_inputs}
    words |= _WORDS | {slot.name: Key(f"outputs.{slot.name}") for slot in preset.outputs}
    return joined(" or ", [words[need] for need in needs if need in words] or needs)


def _remedy(needs: tuple[str, ...]) -> str:
    return "Delete it." if needs[0] in (_PWM, _NO_PRESSURE_SPEEDS) else "Add that, or delete this."
