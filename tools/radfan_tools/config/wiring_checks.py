"""Can the wiring that the sheet would draw do what the file asks of it?"""

from collections.abc import Iterator

from radfan_tools.config.placing import BARE_BOARD, is_grounded
from radfan_tools.presets.fans import normally_closed, wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.sizes import CAR_VOLTAGES, relay_for
from radfan_tools.schema.units import show_time
from radfan_tools.schema.wires import BatteryInput, SwitchInput, ThermistorInput
from radfan_tools.words import Key, Message

_SOLDERED = f"That needs a soldered box, on a board such as {BARE_BOARD}."
_TIMER_ERROR = 0.1  # A delay-off relay is set by a dial.
_FUSE_LOAD = 0.85  # Of its rating, which a fuse carries for good.


def wiring_problems(installation: AnyInstallation) -> Iterator[Problem]:
    yield from _backup_problems(installation)
    yield from _hold_problems(installation)
    lamp = installation.outputs.get("warning_lamp")
    if lamp and lamp.drives == "led" and lamp.active == "low":
        yield Problem("outputs.warning_lamp.active", 'the LED lights on a high pin. Write "high".')
    for name in installation.channels:
        yield from _resistor_problems(installation, name)
    if installation.board.ready_made:
        yield from _supply_problems(installation)
        yield from _common_problems(installation)
        yield from _output_problems(installation)


def _backup_problems(installation: AnyInstallation) -> Iterator[Problem]:
    preset, backup = installation.preset, installation.settings.wiring.backup
    if backup != "switch" and (preset.factory_socket or not preset.in_a_car):
        yield Problem("wiring.backup", f"{preset.name} has no choice of backup. Delete this.")
    elif backup == "factory":
        contacts = [c for branch in preset.wired_circuit(installation) for c in branch.contacts]
        if preset.speed_names or len({c.output for c in contacts}) != len(contacts) or not contacts:
            message = (
                "this is for a car with one relay to each output, which the factory's control and "
                'the board can share. Use the preset single-relay or two-fans, or write "switch".'
            )
            yield Problem("wiring.backup", message)
        for name in normally_closed(installation):
            message = "the factory's control is the backup already. Delete this."
            yield Problem(f"outputs.{name}.normally_closed", message)


def _hold_problems(installation: AnyInstallation) -> Iterator[Problem]:
    key, hold_ms = "wiring.hold_relay", installation.settings.wiring.hold_relay
    if hold_ms is None:
        if installation.board.ready_made and installation.after_run:
            yield Problem(
                "after_run.enabled",
                "left on, this board would flatten a parked battery in a few weeks. Fit a "
                'delay-off relay, and under [wiring] write: hold_relay = "15 min"',
            )
    elif not installation.board.ready_made:
        yield Problem(key, "this is for a ready-made board. Wire outputs.power_hold instead.")
    elif not installation.after_run:
        yield Problem(
            key, "this is only for after-run. Turn that on, or delete this.", warning=True
        )
    else:
        run, heat = installation.settings.after_run, {"coolant_c", "fuel_c"}
        window_ms = run.window if installation.inputs.keys() & heat else 0
        if (last_ms := window_ms + run.duration) > hold_ms * (1 - _TIMER_ERROR):
            keys = [
                Key(f"after_run.{name}") for name in ("duration", "window")[: 1 + bool(window_ms)]
            ]
            words = (
                "an after-run can go on until {} after key-off, and the relay could cut it short. "
                "Set the relay and this to {} or more, or shorten "
                + " or ".join(["{}"] * len(keys))
            )
            enough_ms = -(-last_ms / (1 - _TIMER_ERROR) // 60_000) * 60_000
            times = show_time(last_ms), show_time(round(enough_ms))
            yield Problem(key, Message(f"{words}.", *times, *keys))


def _resistor_problems(installation: AnyInstallation, name: str) -> Iterator[Problem]:
    wire, key = getattr(installation.settings.inputs, name), f"inputs.{name}"
    on_terminal = installation.terminal(wire) is not None
    for own in ("top", "bottom") if on_terminal else ("across", "series"):
        if own in wire.model_fields_set and isinstance(wire, BatteryInput | ThermistorInput):
            yield Problem(
                f"{key}.{own}", "the circuit on this pin has no such resistor. Delete it."
            )
    if installation.board.ready_made and getattr(wire, "ecu_supply", None):
        yield Problem(f"{key}.ecu_supply", f"this board cannot share an ECU's sensor. {_SOLDERED}")
    battery = installation.wired_inputs.get("battery_v")
    if installation.is_fed_by_the_battery(name) and not (
        battery and installation.terminal(battery)
    ):
        yield Problem(key, "the battery feeds this sensor, so wire inputs.battery_v too.")


def _supply_problems(installation: AnyInstallation) -> Iterator[Problem]:
    board, car = installation.board, CAR_VOLTAGES[installation.battery_scale]
    highest_v = (board.supply_range or (0, 0))[1]
    if board.most_volts < car.load_dump_v or highest_v < car.shorted_to_v:
        key = "battery.system" if installation.battery_scale > 1 else "board"
        message = f"this board takes {highest_v:g} V, and a {car.volts} V car can give "
        yield Problem(key, f"{message}{car.load_dump_v:g} V. {_SOLDERED}")
    module, crystal_hz = board.can, installation.settings.can.crystal
    if module and installation.can_inputs and crystal_hz != module.crystal_mhz * 1_000_000:
        message = f"the {module.title} should have {module.crystal_mhz} MHz. Look at yours."
        yield Problem("can.crystal", message, warning=True)
    lines = [wire.pin for wire in installation.settings.ads1115.wires.values()]
    if board.ads1115 and installation.ads_inputs and lines != board.ads1115.pins:
        message = "this board's socket has SDA on pin {} and SCL on {}. Write those."
        yield Problem("ads1115", message.format(*board.ads1115.pins))


def _common_problems(installation: AnyInstallation) -> Iterator[Problem]:
    """A common is on ground for wires that bring 12 V, and on 12 V for those that are grounded."""
    board = installation.board
    sides: dict[str, tuple[bool, str]] = {board.ground_leg: (False, "")}
    for name, wire in installation.wired_inputs.items():
        if isinstance(wire, SwitchInput) and (terminal := board.by_pin.get(wire.pin)):
            grounded = is_grounded(name, wire.switches_to)
            side, other = sides.setdefault(terminal.common, (grounded, name))
            if side != grounded and other:
                words = (
                    "{} shares the common {} with {}, and one of them brings 12 V while the other "
                    "is grounded. Move it to a terminal that has another common."
                )
                facts = terminal.name, terminal.common, Key(f"inputs.{other}")
                yield Problem(f"inputs.{name}.pin", Message(words, *facts))
            elif side != grounded:
                message = (
                    "this board sees only a wire that brings 12 V. If yours can, add switches_to = "
                    '"battery". The board cytron-iriv takes either kind.'
                )
                yield Problem(f"inputs.{name}", message)


def _output_problems(installation: AnyInstallation) -> Iterator[Problem]:
    circuit = installation.preset.wired_circuit(installation)
    size = relay_for(installation.settings.wiring.fan_current / 10)
    coil_a = CAR_VOLTAGES[installation.battery_scale].resting_v * 1.1 / size.coil_ohms
    for slot in wired_outputs(installation):
        coils = {c.relay for branch in circuit for c in branch.contacts if c.output == slot.name}
        terminal = installation.terminal(installation.outputs[slot.name])
        if terminal and terminal.amps and len(coils) * coil_a > _FUSE_LOAD * terminal.amps:
            yield Problem(
                f"outputs.{slot.name}",
                f"its relays' coils take {len(coils) * coil_a:.2f} A, which is too near this "
                f"terminal's {terminal.amps:g} A. Choose a board with relay contacts, such as "
                "pimoroni-automation-2040w.",
            )
    for name in normally_closed(installation):
        message = f"the sheet for a ready-made board has only the backup. {_SOLDERED}"
        yield Problem(f"outputs.{name}.normally_closed", message)
