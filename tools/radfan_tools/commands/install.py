"""flash, pull, set and service."""

from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, DownloadColumn, Progress

from radfan_tools.commands.common import (
    DEFAULT_FILE,
    Config,
    Port,
    SetOption,
    Units,
    load_and_warn,
    out,
    say,
    warn,
)
from radfan_tools.config.load import files_of, load
from radfan_tools.errors import UserError
from radfan_tools.files import read_text, replacing
from radfan_tools.host import serial_board
from radfan_tools.host.bundle import firmware_files
from radfan_tools.host.port import find_port
from radfan_tools.host.serial_board import open_board
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.raw_repl import NoMicroPython
from radfan_tools.protocol.stream import NoBoard

_NO_FILE = "Changed. `radfan pull` gets the file."


def _confirm_control(board: Connection, installation: AnyInstallation) -> None:
    warnings = board.confirm(installation)
    out.print(f"The board is controlling: {installation.preset.name}.", style="green")
    for warning in warnings:
        warn(warning)


def _write(board: Connection, installation: AnyInstallation, device: str, force: bool) -> None:
    bar = Progress(BarColumn(), DownloadColumn(), console=out)
    task = bar.add_task("")
    with ExitStack() as stack:

        def show(done: int, total: int) -> None:
            if not bar.live.is_started:
                say(f"Writing to {device}. The fans are not controlled until this is done.")
                stack.enter_context(bar)
            bar.update(task, completed=done, total=total)

        try:
            kept_as = board.flash(installation, firmware_files(), force, show)
        except KeyboardInterrupt:
            stack.close()
            warn("Stopped. The board restarts within 10 s, with the firmware that it had.")
            raise
    if kept_as:
        say(f"Your own main.py is now {kept_as} on the board.")
    say("Every file's hash is verified. Restarting.")


def flash(
    config: Config,
    port: Port = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a main.py that is not radfan's.")
    ] = False,
    overrides: SetOption = None,
    units: Units = None,
) -> None:
    """Put the firmware and your configuration on a board."""
    installation = load_and_warn(config, overrides, units)
    how_to = f"To install MicroPython: {installation.board.mcu.to_install_micropython}"
    try:
        device = port or find_port()
    except NoBoard as error:
        raise UserError(f"{error}\n{how_to}") from None
    with open_board(port) as board:
        try:
            _write(board, installation, device, force)
        except NoMicroPython as error:
            raise UserError(f"{device}: {error}\n{how_to}") from None
        _confirm_control(board, installation)


def pull(
    port: Port = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write.")
    ] = DEFAULT_FILE,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Recover the configuration file from a board."""
    with open_board(port) as board:
        files = files_of(board.console.source(), output)
    for path, text in files.items():
        if path.exists() and not force and read_text(path, 1).splitlines() != text.splitlines():
            raise UserError(f"{path} already exists. Choose another name with -o, or add --force.")
    for path, text in files.items():
        with replacing(path) as file:
            file.write(text)
        say(f"Wrote {path}.")


def set_(
    changes: Annotated[list[str], typer.Argument(metavar="[CONFIG] KEY=VALUE...")],
    config: Annotated[
        Path | None, typer.Option("--config", "-c", help="Your file, if it is not fans.toml.")
    ] = None,
    port: Port = None,
    units: Units = None,
) -> None:
    """Change settings on the board and in your file."""
    if len(changes) > 1 and "=" not in changes[0]:
        config, changes = Path(changes[0]), changes[1:]
    path = config or (DEFAULT_FILE if DEFAULT_FILE.exists() else None)
    changed = load(path, changes, units) if path else None
    with open_board(port) as board, ExitStack() as stack:
        board.require_this_firmware()
        if path and not board.runs(load(path)):
            raise UserError(
                f"The board's settings differ from those in {path}. Run `radfan flash {path}` to "
                "use the file's, or `radfan pull` to get the board's."
            )
        changed = changed or board.edited(changes, units)
        for warning in changed.warnings:
            warn(warning)
        if path:
            # The file is ready first, and takes the old one's place once the board has changed.
            stack.enter_context(replacing(path)).write(changed.source.text)
        board.replace_config(changed)
        stack.close()
        say(f"Changed on the board and in {path}." if path else _NO_FILE)
        _confirm_control(board, changed)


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
    serial_board.resume(port)
    say("radfan is running.")
