"""The file that `radfan init` writes: the smallest build that is safe, and what else is wished."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from radfan_tools.config.can_edit import add_signals, ecu_entries, with_ecu_settings
from radfan_tools.config.document import normal_key
from radfan_tools.config.ecus import Ecu
from radfan_tools.config.placing import (
    assign_pins,
    choices,
    choose_spi_pins,
    jobs_of,
    pins_for,
)
from radfan_tools.config.template import render_template
from radfan_tools.errors import UserError, suggest
from radfan_tools.presets import extras
from radfan_tools.presets.base import AnyPreset
from radfan_tools.schema.board import Board
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.units import System

AFTER_RUN = "after_run"  # It is asked for as a wire is.
# With these, after-run cannot flatten the battery.
AFTER_RUN_BRINGS = ("ignition", "power_hold", "battery_v")
# The longest that a common delay-off relay gives, and a watch for heat soak that fits in it.
HOLD_RELAY = {"wiring.hold_relay": "15 min", "after_run.window": "3 min"}
_ALSO_CALLED = {"a/c": "ac", "wading": "fans_off", "lamp": "warning_lamp", "oil": "oil_c"}
_NEEDS = extras.NEEDS | {
    AFTER_RUN: "ignition",
    "fuel_c": AFTER_RUN,
    "after_run_trigger": AFTER_RUN,
    "blower": "ac",
    "feedback_aux": "aux",
}


@dataclass(frozen=True)
class Wishes:
    add: Collection[str] = ()  # Inputs and outputs, by name.
    drop: Collection[str] = ()
    ecu: Ecu | None = None
    signals: Mapping[str, str] = field(default_factory=dict)  # Lines for [can_inputs].
    settings: Mapping[str, object] = field(default_factory=dict)


def names_in(written: Iterable[str]) -> list[str]:
    """From lists such as "ac, AC-trinary"."""
    names = (name for each in written for name in each.replace(",", " ").replace(";", " ").split())
    return [_ALSO_CALLED.get(key := normal_key(name).rpartition(".")[2], key) for name in names]


def possible(preset: AnyPreset) -> list[str]:
    names = [*preset.all_inputs, *(slot.name for slot in preset.outputs)]
    return [*names, AFTER_RUN] if AFTER_RUN in preset.tables else names


def _runs_on_by_default(preset: AnyPreset) -> bool:
    return AFTER_RUN in preset.tables and preset.tables[AFTER_RUN].model_fields["enabled"].default


def usual(preset: AnyPreset) -> list[str]:
    """What it has unless it is asked for more or less."""
    names = [*(preset.first_inputs or preset.inputs), *(s.name for s in preset.outputs if s.wired)]
    if AFTER_RUN in preset.tables:
        names.append("warning_lamp")
    return [*names, AFTER_RUN] if _runs_on_by_default(preset) else names


def _chosen(preset: AnyPreset, wishes: Wishes) -> list[str]:
    known, asked = possible(preset), {*wishes.add, *wishes.signals}
    for name in (*wishes.add, *wishes.drop):
        if name not in known:
            raise UserError(f'{preset.name} has no "{name}". {suggest(name, known)}')
    for name in wishes.drop:
        if name in asked:
            raise UserError(f"{name} is both asked for and left out. Choose one.")
        if any(slot.required and slot.name == name for slot in preset.outputs):
            raise UserError(f"{preset.name} cannot do without {name}. Choose another preset.")
    names = [name for name in (*usual(preset), *asked) if name not in wishes.drop]
    for name in names:  # It grows as it is read.
        brought = AFTER_RUN_BRINGS if name == AFTER_RUN else [_NEEDS.get(name)]
        names += [n for n in brought if n and n in known and n not in (*names, *wishes.drop)]
    while lacking := [n for n in names if _NEEDS.get(n) in known and _NEEDS[n] not in names]:
        if name := next((name for name in lacking if name in asked), ""):
            raise UserError(f"{name} needs {_NEEDS[name]}. Keep both, or leave both out.")
        names = [name for name in names if name not in lacking]
    return [name for name in known if name in names]


def _on_can(preset: AnyPreset, board: Board, names: list[str], wishes: Wishes) -> dict[str, str]:
    if not (ecu := wishes.ecu):
        return dict(wishes.signals)
    # An A/C that is asked for may not go through the ECU, so it gets a wire if there is a place.
    wired = [n for n in wishes.add if n in ("ac", "battery_v") and pins_for(SIGNALS[n].wire, board)]
    left_out = {*wishes.drop, *wired, *(set(ecu.on_request) - set(wishes.add))}
    if AFTER_RUN in names:  # It must see a flat battery while the ECU sleeps.
        left_out.add("battery_v")
    return ecu_entries(preset, ecu, left_out)


def first_file(
    preset: AnyPreset, reference: str, board: Board, wishes: Wishes, system: System = System.METRIC
) -> str:
    """`reference` is the board's name, or the path to its file."""
    names = _chosen(preset, wishes)
    on_can = _on_can(preset, board, names, wishes)
    settings = dict(preset.first_settings)
    if AFTER_RUN in names:
        settings |= {} if _runs_on_by_default(preset) else {"after_run.enabled": True}
    elif _runs_on_by_default(preset):
        settings["after_run.enabled"] = False
    elif AFTER_RUN in preset.tables and "ignition" not in names:  # It could not be turned on.
        settings |= {f"{AFTER_RUN}.{key}": None for key in preset.tables[AFTER_RUN].model_fields}
    if board.ready_made and "power_hold" in names and "power_hold" not in wishes.add:
        names.remove("power_hold")
        watches_heat = {"coolant_c", "fuel_c"} & {*names, *on_can}
        settings |= {k: v for k, v in HOLD_RELAY.items() if watches_heat or "wiring" in k}
    jobs = {
        key: kind
        for key, kind in jobs_of(preset).items()
        if (name := key.partition(".")[2]) in names and name not in on_can
    }
    battery = "inputs.battery_v"
    if on_can and battery in jobs and "battery_v" not in wishes.add and AFTER_RUN not in names:
        jobs = {k: j for k, j in jobs.items() if k != battery or choices(preset, board, k, j)}
    spi = choose_spi_pins(board, ()) if on_can else {}
    # What is optional goes last, so that it never moves another's pin.
    last = ("outputs.warning_lamp", "outputs.power_hold")
    jobs = dict(sorted(jobs.items(), key=lambda job: job[0] in last))
    pins = assign_pins(preset, board, jobs, spi.values())
    settings |= wishes.settings
    text = render_template(preset, reference, board, pins, settings, system)
    text = add_signals(text, on_can, spi, board) if on_can else text
    return with_ecu_settings(text, wishes.ecu) if wishes.ecu and on_can else text


def stock_file(preset: AnyPreset, reference: str, board: Board) -> str:
    """What a preset's name stands for: all of its usual inputs, and no extra."""
    if board.ready_made:
        return first_file(preset, reference, board, Wishes(add=preset.inputs))
    names = {*preset.inputs, *(slot.name for slot in preset.outputs if slot.wired)}
    jobs = {key: kind for key, kind in jobs_of(preset).items() if key.partition(".")[2] in names}
    return render_template(preset, reference, board, assign_pins(preset, board, jobs, (), False))
