"""Can this board's pins do the jobs that they have been given?"""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

from radfan_tools.config.placing import board_that_can, pins_for, possible_jobs, takes_an_ads1115
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.ads1115 import I2C_KEYS, I2cLine
from radfan_tools.schema.board import Board
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.wires import (
    ADS_PINS,
    AnalogueInput,
    Wire,
    pin_name,
)
from radfan_tools.words import Key, Message

BUS_CHIPS = {"can": "MCP2515", "ads1115": "ADS1115"}
_SLOWEST_FAN_HZ = 10


def pin_problems(installation: AnyInstallation, unread: Mapping[str, Any]) -> Iterator[Problem]:
    """An entry that is `unread` for another error still holds its pin."""
    board, jobs = installation.board, possible_jobs(installation.preset)
    wires = {f"inputs.{name}": wire for name, wire in installation.wired_inputs.items()}
    wires |= {f"outputs.{name}": wire for name, wire in installation.outputs.items()}
    wires |= installation.bus_wires
    specs = {f"outputs.{name}": installation.output_spec(name) for name in installation.outputs}
    pulsed = {key: (s["pin"], s["frequency_hz"]) for key, s in specs.items() if "frequency_hz" in s}
    yield from _pwm_problems(pulsed, board)
    for key, entry in unread.items():
        if key in jobs and isinstance(entry, dict) and type(entry.get("pin")) is int:
            wires[key] = jobs[key][1].model_construct(pin=entry["pin"])
    on_the_chip = [
        key
        for key, wire in wires.items()
        if isinstance(wire, AnalogueInput) and wire.pin not in ADS_PINS
    ]
    if len(on_the_chip) > len(board.analogue) and not board.ready_made:
        names = ", ".join(key.partition(".")[2] for key in on_the_chip)
        yield Problem(
            "inputs",
            f"there are {len(on_the_chip)} analogue inputs ({names}), and this "
            f"board has {len(board.analogue)} analogue pins. Delete one, choose a board with more, "
            'or fit an ADS1115 and write pin = "A0".',
        )
        wires = {key: wire for key, wire in wires.items() if key not in on_the_chip}
    has_socket = bool(pins_for(I2cLine, board))
    if (
        has_socket
        and installation.ads_inputs
        and len(installation.settings.ads1115.wires) < len(I2C_KEYS)
    ):
        spare = [p for p in pins_for(I2cLine, board) if all(p != w.pin for w in wires.values())]
        lines = " and ".join(
            f"{key} = {{ pin = {p} }}" for key, p in zip(I2C_KEYS, spare, strict=False)
        )
        yield Problem("ads1115", f"the ADS1115 needs two pins. Add [ads1115], with {lines}.")

    in_use = {wire.pin for wire in wires.values()}
    users: dict[int, str] = {}
    for key, wire in wires.items():
        name = key.partition(".")[2]
        usable = pins_for(type(wire), board, name)
        if takes_an_ads1115(type(wire), board) and (installation.ads_inputs or board.ready_made):
            usable += ADS_PINS
        free = ", ".join(_with_its_terminal(pin, board) for pin in usable if pin not in in_use)
        remedy = f"Free pins for this job: {free}." if free else "No other pin for it is free."
        if not usable and board.ready_made:
            message = f"this board has no terminal for this. {board_that_can(type(wire), name)}"
            yield Problem(key, message)
        elif wire.pin not in usable:
            yield Problem(f"{key}.pin", f"{_why_not(wire, board)}. {remedy}")
        elif wire.pin in users:
            first, second = (_title(jobs, user) for user in (users[wire.pin], key))
            words = '"{}" and "{}" ({}) both have this pin. Move one. {}'
            other = Key(f"{users[wire.pin]}.pin")
            yield Problem(f"{key}.pin", Message(words, second, first, other, remedy))
        elif wire.pin in board.mcu.strapping and wire.pin not in board.relays:
            message = "the chip reads this pin at reset, and may pulse it or fail to start."
            yield Problem(f"{key}.pin", f"{message} {remedy}", warning=True)
        users[wire.pin] = key


def _with_its_terminal(pin: int, board: Board) -> str:
    return f"{pin} ({board.built_in(pin)})" if pin in board.by_pin else pin_name(pin)


def _title(jobs: Mapping[str, tuple[str, object]], key: str) -> str:
    table, _, line = key.partition(".")
    return jobs[key][0] if key in jobs else f"The {BUS_CHIPS[table]}'s {line.upper()}"


def _why_not(wire: Wire, board: Board) -> str:
    mcu, pin = board.mcu, wire.pin
    if pin in ADS_PINS and not isinstance(wire, AnalogueInput):
        return "an ADS1115 can only measure a voltage"
    if pin in ADS_PINS:
        return "this board takes no ADS1115 for that"
    if pin not in mcu.pins:
        return f"the {mcu.title} has no such pin"
    if user := mcu.reserved.get(pin) or board.taken.get(pin):
        return f"this pin belongs to {user}"
    if pin in board.relays:
        return f"this pin drives relay {board.relays.index(pin) + 1} on the board"
    if place := board.built_in(pin):
        return f"this pin is {place}, which is for another kind of wire"
    if pin not in board.digital + board.analogue:
        return "this board does not bring that pin out"
    if isinstance(wire, AnalogueInput):
        return "this pin has no usable ADC"
    return "this pin can only be an input"


def _pwm_problems(signals: dict[str, tuple[int, int]], board: Board) -> Iterator[Problem]:
    """`signals` are each one's pin and frequency, by key."""
    mcu = board.mcu
    for key, (_, hertz) in signals.items():
        if hertz < mcu.lowest_pwm_hz:
            message = f"the {mcu.title} cannot go this low. Use {mcu.lowest_pwm_hz} Hz or more."
            yield Problem(f"{key}.frequency", message)
        elif mcu.pwm_settles_in_periods and hertz < _SLOWEST_FAN_HZ:
            late_s = mcu.pwm_settles_in_periods / hertz
            message = f"an {mcu.title} could stop the fan {late_s:.1f} s late for the starter."
            yield Problem(f"{key}.frequency", f"{message} Use 10 Hz or more, or a Pico.", True)
    in_order = sorted(signals.items(), key=lambda signal: signal[1][0] != board.buzzer)
    for (first_key, (first_pin, first_hz)), (key, (pin, hertz)) in combinations(in_order, 2):
        first_channel, channel = mcu.pwm_channel(first_pin), mcu.pwm_channel(pin)
        if first_channel is None or channel is None or first_pin == pin:
            continue
        other = f"pin {first_pin} ({first_key})"
        if channel == first_channel:
            message = f"this is the same PWM channel as {other}, so both would get one signal."
            yield Problem(f"{key}.pin", f"{message} Move one to another pin.")
        elif channel // 2 == first_channel // 2 and hertz != first_hz:
            yield Problem(
                f"{key}.frequency",
                f"pin {pin} shares its frequency with {other}, which has "
                f"{first_hz} Hz. Make them equal, or move one to another pair of pins.",
            )
