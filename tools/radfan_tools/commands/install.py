"""pull, set and service."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import (
    DEFAULT_FILE,
    Port,
    Units,
    out,
    say,
    say_list,
    warn,
)
from radfan_tools.commands.flash import restart_with
from radfan_tools.commands.on_board import open_board
from radfan_tools.config.document import as_overrides
from radfan_tools.config.load import BOARDS_FILE, files_of, load, load_source
from radfan_tools.errors import UserError
from radfan_tools.files import read_text, replacing

_NO_FILE = "Changed. `radfan pull` gets the file."


def pull(
    port: Port = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write.")
    ] = DEFAULT_FILE,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Recover the configuration file from a board."""
    with open_board(port) as board:
        files, shift = files_of(board.configuration(), output), board.shift()
    for path, text in files.items():
        if path.exists() and not force and read_text(path, 1).splitlines() != text.splitlines():
            raise UserError(f"{path} already exists. Choose another name with -o, or add --force.")
    for path, text in files.items():
        with replacing(path) as file:
            file.write(text)
        say(f"Wrote {path}.")
    if shift:
        warn(shift.words)


def set_(
    given: Annotated[list[str] | None, typer.Argument(metavar="[CONFIG] KEY=VALUE...")] = None,
    config: Annotated[
        Path | None, typer.Option("--config", "-c", help="Your file, if it is not fans.toml.")
    ] = None,
    from_button: Annotated[
        bool, typer.Option("--from-button", help="Keep the temperatures that the button has set.")
    ] = False,
    port: Port = None,
    units: Units = None,
) -> None:
    """Change settings on the board and in your file."""
    changes = given or []
    if not (changes or from_button):
        raise UserError("Name a setting to change, such as coolant.on_above=98C.")
    if changes and (from_button or len(changes) > 1) and "=" not in changes[0]:
        config, changes = Path(changes[0]), changes[1:]
    path = config or (DEFAULT_FILE if DEFAULT_FILE.exists() else None)
    changed = load(path, changes, units) if path else None
    with open_board(port) as board, ExitStack() as stack:
        if path and not board.runs(load(path)):
            raise UserError(
                f"The board's settings differ from those in {path}. Run `radfan flash {path}` to "
                "use the file's, or `radfan pull` to get the board's."
            )
        if from_button:
            if not (shift := board.shift()):
                raise UserError("The button has moved nothing, so there is nothing to keep.")
            say_list("The button has set", (f"{key} = {to}" for key, to in shift.changes.items()))
            changes = [*as_overrides(shift.changes), *changes]
            changed = load(path, changes, units) if path else None
        changed = changed or load_source(board.configuration(), BOARDS_FILE, changes, units)
        for warning in changed.warnings:
            warn(warning)
        if path:
            # The file is ready first, and takes the old one's place once the board has changed.
            stack.enter_context(replacing(path)).write(changed.source.text)

        def written() -> None:
            stack.close()
            say(f"Changed on the board and in {path}." if path else _NO_FILE)

        restart_with(changed, partial(board.configure, changed), written)


def service(
    port: Port = None,
    resume: Annotated[bool, typer.Option("--resume", help="End the pause.")] = False,
) -> None:
    """Pause fan control, for Thonny or mpremote."""
    if not resume:
        with open_board(port) as board:
            sees_key = board.pause()
        out.print("Paused. THE FANS ARE NOT CONTROLLED.", style="bold red")
        say("The watchdog is off. End the pause with `radfan service --resume`, or a power cycle.")
        if sees_key:
            say("It also ends the next time that ignition goes from off to on.")
            say(
                "If the key is on now and stays on, the fans stay off. Do not drive away like that."
            )
        else:
            warn(
                "This board cannot see the key while it is paused. End the pause before you drive."
            )
        return
    with open_board(port) as board:
        board.resume()
    say("radfan is running.")
