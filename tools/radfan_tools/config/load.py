"""From a file or a preset's name to a checked installation."""

from collections.abc import Sequence
from pathlib import Path

from radfan_tools.config import can_bus
from radfan_tools.config.advice import advice
from radfan_tools.config.advice.pin_patterns import pattern_problems
from radfan_tools.config.boards import (
    board_path,
    find_board,
    is_board_name,
    parse_board,
    read_board,
)
from radfan_tools.config.document import MISSING, Document, parse_override
from radfan_tools.config.edit import edit_text
from radfan_tools.config.first_file import stock_file
from radfan_tools.config.heap import heap_problem
from radfan_tools.config.pin_checks import pin_problems
from radfan_tools.config.range_checks import range_problems
from radfan_tools.config.retired import drop_retired, ignition_on_can
from radfan_tools.config.template import FORMAT
from radfan_tools.config.wiring_checks import wiring_problems
from radfan_tools.errors import UserError, suggest
from radfan_tools.presets import all_presets
from radfan_tools.presets.base import AnyPreset
from radfan_tools.presets.installation import AnyInstallation, Installation
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import System, shown_in, shown_system

DEFAULT_BOARD = "pico"
BOARDS_FILE = "the board's configuration"  # Its name, in messages.
_WIRING = ("inputs", "outputs", "can_inputs")


def load(
    reference: str | Path, overrides: Sequence[str] = (), units: System | None = None
) -> AnyInstallation:
    """A preset's name stands for a file with all of its usual inputs. A `Path` must be a file.

    Raises UserError, with every error that it finds. `units` outranks the file's choice.
    """
    path = Path(reference)
    preset = all_presets().get(str(reference).lower())
    if preset and isinstance(reference, str) and not path.is_file():
        boards = [str(value) for keys, value in map(parse_override, overrides) if keys == ["board"]]
        board = boards[-1] if boards else DEFAULT_BOARD
        text = stock_file(preset, board, find_board(board))
        document = Document(text, preset.name)
    elif path.exists():
        document = Document.read(path)
    elif path.suffix or isinstance(reference, Path):
        raise UserError(f"There is no file {path}. `radfan init` writes one.")
    else:
        remedy = suggest(str(reference).lower(), all_presets())
        raise UserError(f'There is no file or preset "{reference}". {remedy}')
    return check_document(document, overrides, path.parent, None, units)


def load_source(
    source: Source, name: str, overrides: Sequence[str] = (), units: System | None = None
) -> AnyInstallation:
    """The files that a board carries."""
    return check_document(Document(source.text, name), overrides, Path(), source.board_text, units)


def files_of(source: Source, path: Path) -> dict[Path, str]:
    """What to write, so that the file at `path` loads as this source did."""
    if not source.board_text:
        return {path: source.text}
    # Beside the configuration, wherever the original was: a board must not choose our paths.
    board_file = path.with_name(f"{path.stem}-board.toml")
    moved = load_source(source, BOARDS_FILE, [f'board="{board_file.name}"'])
    return {path: moved.source.text, board_file: source.board_text}


def units_of(file: Path | Source) -> System:
    """The units that a file chooses, even if it has errors. Metric if it cannot be read."""
    try:
        return (Document(file.text, "") if isinstance(file, Source) else Document.read(file)).units
    except (UserError, OSError):
        return System.METRIC


def check_document(
    document: Document,
    overrides: Sequence[str],
    folder: Path | None,
    board_text: str | None,
    units: System | None = None,
) -> AnyInstallation:
    """A user's own board file is looked for in `folder`, if any, unless its text is given."""
    for override in overrides:
        document.override(override)
    with shown_in(units or document.units):
        return _check(document, overrides, folder, board_text)


def preset_of(document: Document) -> AnyPreset:
    document.require_format(FORMAT)
    name = str(document.data.get("preset", "")).strip().lower()
    preset = all_presets().get(name)
    if preset is None:
        wrong = "there is no such preset" if name else "this is missing from the top of the file"
        raise document.error(Problem("preset", f"{wrong}. {suggest(name, all_presets())}"))
    return preset


def _check(
    document: Document, overrides: Sequence[str], folder: Path | None, board_text: str | None
) -> AnyInstallation:
    preset = preset_of(document)
    document.report(drop_retired(document.data, preset))
    settings = document.read_as(preset.model)
    found = list(settings.problems())
    for slot in preset.outputs:
        if slot.required and not getattr(settings.outputs, slot.name):
            found.append(Problem(f"outputs.{slot.name}", MISSING))
    document.report(found)
    board_name, built_in = settings.board, is_board_name(settings.board)
    if built_in or board_text is None:
        try:
            path = board_path(settings.board, folder)
        except LookupError as error:
            raise document.error(Problem("board", str(error))) from None
        board_name, board_text = str(path), read_board(path)
    board = parse_board(board_text, board_name)
    source = Source(document.text, None if built_in else board_text)
    installation = Installation(preset, board, settings, source, units=shown_system())
    _check_together(document, installation, [p.key for p in found if not p.warning])
    document.raise_errors()

    if overrides:
        installation.source = source._replace(text=edit_text(source.text, overrides, board))
    installation.warnings = document.warnings
    on_can = "ignition" in installation.can_inputs
    if refusal := ignition_on_can(installation) if on_can else heap_problem(installation):
        installation.refusal = document.error(refusal).message
    return installation


def _check_together(document: Document, installation: AnyInstallation, unsound: list[str]) -> None:
    """Each check runs unless what it rests on has an error. `unsound` are such errors' keys."""
    document.report(pin_problems(installation, document.unread))
    whole_entries = [
        key for key in document.unread.keys() - document.misspelt if key.count(".") < 2
    ]
    if any(key.partition(".")[0] in _WIRING for key in (*unsound, *whole_entries)):
        doubted = {key.split(".")[1] for key in unsound if key.count(".")}
        document.report(
            range_problems(installation.without_inputs(doubted & {*installation.inputs}))
        )
        return
    checks = [wiring_problems, range_problems, can_bus.problems, installation.preset.problems]
    if installation.board.ready_made and any(p.key.endswith(".pin") for p in document.errors):
        checks.remove(wiring_problems)  # There, the terminal decides the circuit.
    found = [problem for check in checks for problem in check(installation)]
    document.report(found)
    if not unsound and all(problem.warning for problem in found):
        document.report([*pattern_problems(installation), *advice(installation)])
