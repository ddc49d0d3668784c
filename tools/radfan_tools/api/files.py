"""Writing, checking and building a configuration."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from radfan_tools.api.common import (
    NAME,
    Config,
    load_changed,
    loaded,
    plain_text,
    source_of,
    system_named,
)
from radfan_tools.api.runs import scenario_of
from radfan_tools.config.boards import board_names, find_board, is_board_name, parse_board
from radfan_tools.config.can_edit import template_with_ecu
from radfan_tools.config.differences import Difference
from radfan_tools.config.differences import differences as _differences
from radfan_tools.config.document import Document
from radfan_tools.config.ecus import ecu_names, find_ecu
from radfan_tools.config.explain import explain
from radfan_tools.config.load import DEFAULT_BOARD, check_document
from radfan_tools.config.pack import board_content
from radfan_tools.config.reference import Setting, all_settings
from radfan_tools.config.template import render_template
from radfan_tools.diagram.sheet import Wiring, wiring_of
from radfan_tools.errors import UserError, suggest
from radfan_tools.presets import all_presets, find_preset
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.units import shown_in
from radfan_tools.sim.scenario import shipped_scenarios


@dataclass(frozen=True)
class Catalogue:
    """Each maps a name to its title."""

    presets: dict[str, str]
    boards: dict[str, str]
    sensors: dict[str, str]
    fan_profiles: dict[str, str]
    scenarios: dict[str, str]
    ecus: dict[str, str]


@dataclass(frozen=True)
class Check:
    problems: list[Problem]  # One with no key is about the file as a whole.
    explanation: dict[str, list[str]]  # Sentences under headings. Empty unless it is valid.

    @property
    def valid(self) -> bool:
        return all(problem.warning for problem in self.problems)


def catalogue(units: str = "metric") -> Catalogue:
    with shown_in(system_named(units)):
        return Catalogue(
            {name: preset.title for name, preset in all_presets().items()},
            {name: find_board(name).title for name in board_names()},
            {name: sensor.title for name, sensor in THERMISTORS.items()},
            {name: profile.title for name, profile in FAN_PROFILES.items()},
            {name: scenario_of(name, None)[0].title for name in shipped_scenarios()},
            {name: find_ecu(name).title for name in ecu_names()},
        )


def settings(preset: str, units: str = "metric") -> list[Setting]:
    """Every key that this preset's file can have."""
    with shown_in(system_named(units)):
        return all_settings(find_preset(preset))


def init(
    preset: str,
    board: str = DEFAULT_BOARD,
    units: str = "metric",
    board_text: str | None = None,
    ecu: str | None = None,
) -> str:
    """A new file, with its pins assigned. With `board_text`, `board` is that file's name."""
    if board_text is None and not is_board_name(board):
        raise UserError(f'There is no board "{board}". {suggest(board.lower(), board_names())}')
    if board_text is not None and is_board_name(board):
        raise UserError('Give the board file a name of its own, such as board="mine.toml".')
    own = None if board_text is None else parse_board(plain_text(board_text), board)
    system, shown = find_preset(preset), system_named(units)
    if ecu:
        return template_with_ecu(system, board, Path(), find_ecu(ecu), shown, own)
    return render_template(system, board, Path(), system=shown, board=own)


def check(config: Config, units: str | None = None) -> Check:
    """Whatever is wrong with the file is returned, not raised."""
    source, system, problems = source_of(config), system_named(units) if units else None, []
    try:
        document = Document(source.text, NAME)
        problems = document.problems
        installation = check_document(document, (), None, source.board_text, system)
    except UserError as error:
        named = any(not problem.warning for problem in problems)
        return Check(problems if named else [*problems, Problem("", str(error))], {})
    with shown_in(installation.units):
        return Check(problems, explain(installation))


def edit(config: Config, changes: Mapping[str, object]) -> str:
    """The file with these values by key, and its comments kept. None removes a key.

    Raises UserError unless the result is valid.
    """
    return load_changed(config, changes, None).source.text


def differences(old: Config, new: Config) -> list[Difference]:
    """The settings that differ. Comments, spelling and units do not count."""
    return _differences(load_changed(old, {}, None), load_changed(new, {}, None))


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
        return board_content(installation, compiled or firmware())
