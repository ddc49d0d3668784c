"""Applies the records of the optional inputs and outputs that an installation has."""

from collections.abc import Iterator

from radfan_tools.presets.fans import fan_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import outputs, units
from radfan_tools.schema.extra_inputs import EXTRA_INPUTS, RoadSpeed
from radfan_tools.schema.inputs import SENSORS, SWITCHES
from radfan_tools.schema.outputs import EXTRA_OUTPUTS
from radfan_tools.schema.settings import Problem, named_fan
from radfan_tools.schema.wires import Spec
from radfan_tools.words import Key, Message

INPUTS = tuple(record.name for record in EXTRA_INPUTS)
OUTPUTS = tuple(record.slot for record in EXTRA_OUTPUTS)
_RULES = {r.name: r.rule for r in EXTRA_INPUTS if r.rule} | {
    name: record.rule for name, record in outputs.OUTPUTS.items()
}
# By the name of each table of settings: its keys, and the wire that it is for.
SECTIONS = dict(rule.table for rule in _RULES.values() if rule.table)
TABLES = {rule.table[0]: name for name, rule in _RULES.items() if rule.table}


NEEDS = {name: rule.needs.input_name for name, rule in _RULES.items() if rule.needs}


def _is_wired(installation: AnyInstallation, name: str) -> bool:
    return name in installation.inputs or name in installation.outputs


def parts(installation: AnyInstallation, *names: str) -> Iterator[Spec]:
    """The firmware's parts for those of these inputs and outputs that are wired."""
    for name in names:
        rule = _RULES[name]
        if rule.part and _is_wired(installation, name):
            part = rule.part(rule.settings_in(installation.settings))
            yield part | {"output": name} if name in installation.outputs else part


def _is_request(name: str) -> bool:
    return name not in SENSORS and not SWITCHES[name].heat_reason


def demands(installation: AnyInstallation) -> Iterator[Spec]:
    """Of equal demands the first gives its reason, so measured heat goes before a request."""
    yield from parts(installation, *sorted(INPUTS, key=_is_request))
    for name, switch in SWITCHES.items():
        if switch.heat_reason and name in installation.can_inputs:
            part = {"type": "strategies.extras.switch:LostSwitch", "reading": switch.reading}
            yield part | {"reason": switch.heat_reason}


def ram_air(installation: AnyInstallation) -> Spec | None:
    if "speed_kmh" not in installation.inputs:
        return None
    road: RoadSpeed = installation.settings.road_speed
    return {
        "speed_kmh": [[road.cut_above // 10, -(-road.return_below // 10)]],
        "coolant_dc": [[road.hot_above, road.hot_ends_below]],
    }


def jobs(installation: AnyInstallation) -> Iterator[Spec]:
    return parts(installation, *(slot.name for slot in OUTPUTS))


def problems(installation: AnyInstallation) -> Iterator[Problem]:
    settings, inputs = installation.settings, installation.inputs
    if "speed_kmh" in inputs and settings.road_speed.hot_above >= settings.overheat.starts_at:
        words = "the engine overheats before this. Keep it below {} ({})."
        limit = units.degrees(settings.overheat.starts_at / 10)
        yield Problem("road_speed.hot_above", Message(words, limit, Key("overheat.starts_at")))
    if (fan := named_fan(settings.oil)) and fan not in fan_names(installation):
        yield Problem("oil.fan", f"the {fan} fan is not wired, so hot oil would get none.")
    for name, rule in _RULES.items():
        if rule.needs and _is_wired(installation, name) and rule.needs.input_name not in inputs:
            yield rule.needs.problem(f"{'inputs' if name in inputs else 'outputs'}.{name}")


def describe(installation: AnyInstallation) -> Iterator[str]:
    for name, rule in _RULES.items():
        if rule.says and _is_wired(installation, name):
            yield rule.says(rule.settings_in(installation.settings))


def cautions(installation: AnyInstallation) -> Iterator[str]:
    for name, record in outputs.OUTPUTS.items():
        if record.caution and name in installation.outputs:
            yield record.caution
