"""A new configuration, and what is built from one: its wiring sheet and its firmware."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

from radfan_tools.api.common import (
    Config,
    load_changed,
    loaded,
    plain_text,
    system_named,
)
from radfan_tools.config.boards import board_names, find_board, is_board_name, parse_board
from radfan_tools.config.can_edit import refuse_unreachable
from radfan_tools.config.ecus import ecu_names, find_ecu
from radfan_tools.config.first_file import Wishes, first_file, names_in
from radfan_tools.config.load import DEFAULT_BOARD
from radfan_tools.config.pack import board_content
from radfan_tools.config.placing import NoPin
from radfan_tools.config.reference import Setting, all_settings
from radfan_tools.diagram.sheet import Wiring, wiring_of
from radfan_tools.diagram.work import Work, work_of
from radfan_tools.errors import UserError, suggest
from radfan_tools.presets import all_presets, find_preset
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.source import Source
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.units import shown_in
from radfan_tools.schema.wires import FanSignalOutput
from radfan_tools.sim.scenario import load_scenario, shipped_scenarios
from radfan_tools.words import Message, Remedy, joined


@dataclass(frozen=True)
class Catalogue:
    """Each maps a name to its title."""

    presets: dict[str, str]
    boards: dict[str, str]
    sensors: dict[str, str]
    fan_profiles: dict[str, str]
    scenarios: dict[str, str]
    ecus: dict[str, str]
    units: dict[str, str]


def catalogue(units: str = "metric") -> Catalogue:
    with shown_in(system_named(units)):
        return Catalogue(
            {name: preset.title for name, preset in all_presets().items()},
            {name: find_board(name).title for name in board_names()},
            {name: sensor.title for name, sensor in THERMISTORS.items()},
            {name: profile.title for name, profile in FAN_PROFILES.items()},
            {name: load_scenario(name)[0].title for name in shipped_scenarios()},
            {name: find_ecu(name).title for name in ecu_names()},
            {"metric": "°C, kPa and km/h", "us": "°F, psi and mph"},
        )


def settings(preset: str, units: str = "metric") -> list[Setting]:
    """Every key that this preset's file can have."""
    with shown_in(system_named(units)):
        return all_settings(find_preset(preset))


def _names(given: str | Iterable[str]) -> list[str]:
    return names_in([given] if isinstance(given, str) else given)


def init(
    preset: str,
    board: str = DEFAULT_BOARD,
    units: str = "metric",
    board_text: str | None = None,
    ecu: str | None = None,
    *,
    signals: Mapping[str, str] = {},
    profile: str | None = None,
    with_: str | Iterable[str] = (),
    without: str | Iterable[str] = (),
    backup: str | None = None,
) -> str:
    """A new file, with its pins assigned. With `board_text`, `board` is that file's name.

    `signals` are inputs on CAN, as `dbc_entries` gives them. `profile` is a PWM fan's signal.
    `with_` and `without` add and remove inputs, outputs and "after_run".
    """
    add, drop = _names(with_), _names(without)
    wishes: dict[str, Any] = {"ecu": ecu, "signals": signals, "profile": profile, "backup": backup}
    attempt: Callable[..., str] = partial(_init, preset, units=units, add=add, drop=drop, **wishes)
    try:
        return attempt(board, board_text)
    except NoPin as error:
        ways = joined(" ", _ways_out(attempt, board, board_text, drop, error.names))
        raise UserError(Message("{} {}", error.cause, ways) if ways else error.message) from None


def _ways_out(
    attempt: Callable[..., str], board: str, text: str | None, drop: list[str], lacking: list[str]
) -> Iterator[str]:
    """Only those that have been tried, and work."""

    def works(*board: str | None, **changes: object) -> bool:
        with suppress(UserError):
            return bool(attempt(*board, **changes))
        return False

    if other := next((n for n in board_names() if find_board(n).ready_made and works(n, None)), ""):
        yield f"The {find_board(other).title} ({other}) can take it."
    elif works(DEFAULT_BOARD, None):
        yield f"It fits in a soldered box, on a board such as {DEFAULT_BOARD}."
    if "coolant_c" in lacking:
        if works(board, text, ecu="obd2"):
            yield Message("Or {}.", Remedy.FROM_AN_ECU)
    elif lacking and works(board, text, drop=[*drop, *lacking]):
        yield Message("Or {}.", Message(Remedy.WITHOUT, ",".join(lacking)))


def _init(
    preset: str,
    board: str,
    board_text: str | None,
    *,
    units: str = "metric",
    ecu: str | None = None,
    signals: Mapping[str, str] = {},
    profile: str | None = None,
    add: Collection[str] = (),
    drop: Collection[str] = (),
    backup: str | None = None,
) -> str:
    if board_text is None and not is_board_name(board):
        raise UserError(f'There is no board "{board}". {suggest(board.lower(), board_names())}')
    if board_text is not None and is_board_name(board):
        raise UserError('Give the board file a name of its own, such as board="mine.toml".')
    own = find_board(board) if board_text is None else parse_board(plain_text(board_text), board)
    system = find_preset(preset)
    settings = {"wiring.backup": backup.strip().lower()} if backup else {}
    wishes = Wishes(add, drop, find_ecu(ecu) if ecu else None, signals, settings)
    source = Source(first_file(system, board, own, wishes, system_named(units)), board_text)
    fans = [s.name for s in system.outputs if s.wire is FanSignalOutput and s.name not in drop]
    if profile and not fans:
        raise UserError(f"{system.name} has no PWM fan, so it takes no profile.")
    changes = {f"outputs.{fan}.profile": profile for fan in fans if profile}
    installation = load_changed(source, changes, None)
    refuse_unreachable(installation, signals)
    return installation.source.text


def work(config: Config) -> Work:
    """How much there is to build."""
    return work_of(load_changed(config, {}, None))


def builds(preset: str, ready_made_only: bool = False, **wishes: Any) -> dict[str, Work]:
    """The boards that can take what `init` is given here, from the least work to the most."""
    found = {}
    add, drop = (_names(wishes.pop(key, ())) for key in ("with_", "without"))
    for board in board_names():
        if find_board(board).ready_made or not ready_made_only:
            with suppress(UserError):
                found[board] = work(_init(preset, board, None, add=add, drop=drop, **wishes))
    return dict(sorted(found.items(), key=lambda build: build[1]))


def wiring(config: Config, units: str | None = None) -> Wiring:
    with loaded(config, units) as installation:
        return wiring_of(installation)


def firmware() -> dict[str, bytes]:
    """This release's compiled modules. It alone runs another program, mpy-cross.

    Where that cannot be done, as in a browser, keep the result and pass it in as `compiled`.
    """
    from radfan_tools.host.bundle import firmware_files

    return dict(firmware_files())


def build(config: Config, compiled: Mapping[str, bytes] | None = None) -> dict[str, bytes]:
    """The files that go on a board, by their paths there."""
    with loaded(config, None) as installation:
        installation.require_installable()
        return board_content(installation, compiled or firmware())
