"""Which pins can do each job, which it gets, and what is written beside them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

import tomlkit

from radfan_tools.config.boards import board_names, find_board
from radfan_tools.errors import UserError
from radfan_tools.presets.base import AnyPreset
from radfan_tools.schema import units
from radfan_tools.schema.ads1115 import I2C_KEYS, I2cLine, converter_for
from radfan_tools.schema.board import Board
from radfan_tools.schema.can.settings import SPI_KEYS, SpiInput, SpiOutput
from radfan_tools.schema.channels import best_pullup_mohm, sensor_resistors, series_mohm
from radfan_tools.schema.inputs import SIGNALS, SWITCHES
from radfan_tools.schema.terminals import Terminal
from radfan_tools.schema.thermistors import THERMISTORS, Curve
from radfan_tools.schema.wires import (
    ADS_PINS,
    AnalogueInput,
    BatteryInput,
    LampOutput,
    PwmOutput,
    SwitchInput,
    SwitchOutput,
    ThermistorInput,
    Wire,
    pin_name,
)

Jobs = Mapping[str, type[Wire]]  # By key, such as "inputs.ac".

I2C_JOBS = {f"ads1115.{key}": I2cLine for key in I2C_KEYS}
BARE_BOARD = "pico"  # With a soldered box round it, this can do anything.
# Written out beside the pin, because they describe parts that the user fits.
_WIRE_KEYS = ("active", "driver", "profile", "frequency", "top", "bottom")
_NEED_NO_RELAY = ("warning_lamp", "power_hold")
_COARSEST_RATIO = 0.25  # Through a smaller divider, a degree is only a few counts.
_STOPPED_ALTERNATOR_V = 2


class NoPin(UserError):  # noqa: N818
    def __init__(self, board: Board, titles: dict[str, str], remedy: str) -> None:
        """`titles` are by the keys of the wires that have no place."""
        self.names = [key.partition(".")[2] for key in titles]
        wires = " or ".join(f"“{title}”" for title in titles.values())
        what = f"{'terminal' if board.ready_made else 'pin'} left for {wires}"
        self.cause = f"This board has no {what if titles else 'CAN'}."
        super().__init__(f"{self.cause} {remedy}")


def jobs_of(preset: AnyPreset) -> dict[str, type[Wire]]:
    """Every input and output that it could have."""
    jobs: dict[str, type[Wire]] = {f"outputs.{slot.name}": slot.entry for slot in preset.outputs}
    return jobs | {f"inputs.{name}": SIGNALS[name].wire for name in preset.all_inputs}


def possible_jobs(preset: AnyPreset) -> dict[str, tuple[str, type[Wire]]]:
    """By key: the title and kind of each input and output that it could have."""
    jobs = {f"inputs.{n}": (SIGNALS[n].title, SIGNALS[n].wire) for n in preset.all_inputs}
    return jobs | {f"outputs.{slot.name}": (slot.title, slot.wire) for slot in preset.outputs}


def titles_of(preset: AnyPreset) -> dict[str, str]:
    return {key: title for key, (title, _) in possible_jobs(preset).items()}


def is_grounded(name: str, switches_to: str = "usual") -> bool:
    """Is this switch's wire on ground while it is on? Otherwise it brings the battery."""
    return "ground" in (SWITCHES[name].brings if switches_to == "usual" else switches_to)


def pins_for(kind: type[Wire], board: Board, name: str = "") -> list[int]:
    """The board's own pins that can do this job, best first."""
    own = [board.buzzer] if name == "warning_lamp" else [board.button] if name == "button" else []
    rest = _terminals_for(kind, board, name) if board.ready_made else _bare_pins(kind, board, name)
    last = [board.led] if name == "warning_lamp" else []
    return [pin for pin in (*own, *rest, *last) if pin is not None]


def _bare_pins(kind: type[Wire], board: Board, name: str) -> list[int]:
    if issubclass(kind, AnalogueInput):
        return list(board.analogue)
    mcu = board.mcu
    pins = sorted(
        board.digital + board.analogue[::-1],
        key=lambda pin: (pin in mcu.strapping, pin in mcu.input_only),
    )
    if issubclass(kind, SwitchOutput | PwmOutput | SpiOutput | I2cLine):
        pins = [pin for pin in pins if pin not in mcu.input_only]
    if not issubclass(kind, SwitchOutput):
        return pins
    quiet = [pin for pin in pins if pin not in mcu.strapping] if name in _NEED_NO_RELAY else []
    return list(dict.fromkeys(quiet + board.relays + pins))


def _terminals_for(kind: type[Wire], board: Board, name: str) -> list[int]:
    if issubclass(kind, SpiOutput | SpiInput | I2cLine):
        plug_in = board.ads1115 if kind is I2cLine else board.can
        return plug_in.pins if plug_in else []
    suited = [one for one in board.by_pin.values() if _suits(one, kind, name)]
    if issubclass(kind, SwitchInput) and name and is_grounded(name):
        commons = [one.common for one in suited]  # Those that bring 12 V start with the first.
        suited.sort(key=lambda one: -commons.index(one.common))
    return [one.pin for one in suited]


def _suits(terminal: Terminal, kind: type[Wire], name: str) -> bool:
    alike = terminal.alike
    if alike.kind == "input":
        sure = name != "engine_running" or (alike.off_volts or 0) >= _STOPPED_ALTERNATOR_V
        return kind is SwitchInput and sure
    if alike.kind == "analogue":
        fine = alike.ratio >= _COARSEST_RATIO and not alike.offset_volts
        return kind is BatteryInput or (kind is ThermistorInput and fine)
    return issubclass(kind, SwitchOutput) and name not in ("power_hold", "feedback")


def takes_an_ads1115(kind: type[Wire], board: Board) -> bool:
    if board.ready_made:
        return board.ads1115 is not None and kind is ThermistorInput
    return issubclass(kind, AnalogueInput)


def choices(preset: AnyPreset, board: Board, key: str, kind: type[Wire]) -> list[int]:
    """Best first, with an ADS1115's. One is worth buying where the chip's own ADC is poor."""
    own = pins_for(kind, board, key.partition(".")[2])
    if not (preset.in_a_car and takes_an_ads1115(kind, board)):
        return own
    poor = board.mcu.adc_error_mv and kind is ThermistorInput
    return [*ADS_PINS, *own] if poor else [*own, *ADS_PINS]


def board_that_can(kind: type[Wire], name: str) -> str:
    """A remedy, for a job that a ready-made board cannot do."""
    for other in board_names():
        board = find_board(other)
        if board.ready_made and (pins_for(kind, board, name) or takes_an_ads1115(kind, board)):
            return f"The {board.title} ({other}) can take it."
    return f"That needs a soldered box, on a board such as {BARE_BOARD}."


def assign_pins(
    preset: AnyPreset, board: Board, jobs: Jobs, taken: Collection[int], may_add_ads: bool = True
) -> dict[str, int]:
    """With the lines of an ADS1115 too, if that is new."""
    pins: dict[str, int] = {}
    lacking = []

    def assign(key: str, kind: type[Wire]) -> None:
        used = {*taken, *pins.values(), *(() if may_add_ads else ADS_PINS)}
        if free := [pin for pin in choices(preset, board, key, kind) if pin not in used]:
            pins[key] = free[0]
        else:
            lacking.append(key)

    # Analogue jobs have the fewest pins to choose from, so they go first.
    for key, kind in sorted(jobs.items(), key=lambda job: not issubclass(job[1], AnalogueInput)):
        assign(key, kind)
    if set(pins.values()) & set(ADS_PINS) and set(taken).isdisjoint(ADS_PINS):
        for key in I2C_JOBS:
            assign(key, I2cLine)
        risky = set(board.mcu.strapping) - set(board.relays)
        if any(pins.get(key) in risky for key in I2C_JOBS):
            # Its pull-ups could keep the chip from starting. Other jobs make way, if they can.
            with suppress(NoPin):
                kept = {key: pins[key] for key in jobs if key in pins and pins[key] in ADS_PINS}
                rest = I2C_JOBS | {key: kind for key, kind in jobs.items() if key not in kept}
                kept |= assign_pins(preset, board, rest, [*taken, *kept.values()], False)
                if risky.isdisjoint(kept.values()):
                    return kept
                return assign_pins(preset, board, jobs, taken, may_add_ads=False)
    if lacking:
        remedy = "Do without something, or choose a board with more."
        key = lacking[0]
        if board.ready_made and not choices(preset, board, key, jobs.get(key, I2cLine)):
            remedy = board_that_can(jobs.get(key, I2cLine), key.partition(".")[2])
        raise NoPin(board, {key: titles_of(preset).get(key, key) for key in lacking}, remedy)
    return pins


def choose_spi_pins(board: Board, taken: Collection[int]) -> dict[str, int]:
    if board.can:
        return dict(zip(SPI_KEYS, board.can.pins, strict=True))
    if board.ready_made:
        raise NoPin(board, {}, board_that_can(SpiOutput, ""))
    free = [pin for pin in pins_for(SpiOutput, board) if pin not in taken]
    for pins in ([pin for pin in free if pin not in board.analogue], free):
        for chosen in product(pins, repeat=len(SPI_KEYS)):
            if len(set(chosen)) == len(chosen) and board.mcu.spi_bus(*chosen[:3]) is not None:
                return dict(zip(SPI_KEYS, chosen, strict=True))
    raise UserError("This board has no four pins left for the MCP2515. Delete an input first.")


def circuit_keys(kind: type[Wire], pin: int, board: Board, curve: Curve | None) -> dict[str, Any]:
    """Those whose right value follows from the pin. None is one that it must not have."""
    terminal = board.behind(pin, measures=True)
    ohms: dict[str, int | None] = {}
    level = "active" in kind.model_fields and board.active_level(pin)
    keys: dict[str, Any] = {"active": level} if level else {}
    if kind is LampOutput:
        keys["drives"] = None if board.built_in(pin) else "led"
    elif kind is ThermistorInput and curve and terminal:
        ohms = sensor_resistors(curve, terminal)
    elif kind is ThermistorInput and curve:
        adc = converter_for(kind.model_construct(pin=pin)) if pin in ADS_PINS else board.mcu
        ohms = {"pullup": best_pullup_mohm(curve, adc), "across": None}
    elif kind is BatteryInput:
        ohms = {"series": series_mohm(terminal) if terminal else None}
        ohms |= {"top": None, "bottom": None} if terminal else {}
    return keys | {key: mohm and units.show_resistance(mohm) for key, mohm in ohms.items()}


def new_entry(kind: type[Wire], pin: int, preset: AnyPreset, board: Board, name: str = "") -> str:
    """As TOML."""
    fields = kind.model_fields
    keys = () if kind is ThermistorInput else _WIRE_KEYS
    entry = {"pin": pin_name(pin) if pin in ADS_PINS else pin} | {
        key: fields[key].default for key in keys if key in fields and not fields[key].is_required()
    }
    if kind is ThermistorInput:
        entry["sensor"] = preset.sensor
    entry |= circuit_keys(kind, pin, board, THERMISTORS[preset.sensor].curve)
    if "points" in fields and fields["points"].default:
        entry["points"] = fields["points"].default
    terminal = board.by_pin.get(pin)
    own_contact = name in SWITCHES and SWITCHES[name].rule  # An extra, which the user fits.
    if own_contact and terminal and terminal.common == board.ground_leg:
        entry["switches_to"] = (
            "battery"  # It can be wired either way, and this board sees only one.
        )
    entry |= preset.entries.get(name, {})
    pairs = (f"{key} = {as_toml(value)}" for key, value in entry.items() if value is not None)
    return "{ " + ", ".join(pairs) + " }"


def as_toml(value: Any) -> str:
    return str(tomlkit.item(value).as_string())
