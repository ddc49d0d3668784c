"""flash, pull, set and service."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress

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
from radfan_tools.config.load import load, load_source
from radfan_tools.config.pack import identity
from radfan_tools.errors import UserError
from radfan_tools.files import read_text, replacing
from radfan_tools.host.bundle import slot_files
from radfan_tools.host.port import NoBoard, close_port, find_port, open_port
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol import install
from radfan_tools.protocol.console import Console, NotRunning, connect, reconnect
from radfan_tools.protocol.polarity import polarity_warnings
from radfan_tools.protocol.repl import NoMicroPython, enter_repl, paused_board, restart


def _confirm_control(port: str | None, installation: AnyInstallation) -> None:
    hello = install.await_control(port, installation)
    out.print(f"The board is controlling: {installation.preset.name}.", style="green")
    for warning in polarity_warnings(installation, hello):
        warn(warning)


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
    slot_files(installation)  # Whatever cannot be built fails now, before the board is stopped.
    how_to = f"To install MicroPython: {installation.board.mcu.to_install_micropython}"
    try:
        device = port or find_port()
    except NoBoard as error:
        raise UserError(f"{error}\n{how_to}") from None
    try:
        with paused_board(device) as board:
            install.check_board(board, installation)
            say(f"Writing to {device}. The fans are not controlled until this is done.")
            with Progress(BarColumn(), MofNCompleteColumn(), "files", console=out) as progress:
                task = progress.add_task("", total=None)
                kept_as = install.install(
                    board,
                    installation,
                    force,
                    lambda done, total: progress.update(task, completed=done, total=total),
                )
    except NoMicroPython as error:
        raise UserError(f"{error}\n{how_to}") from None
    if kept_as:
        say(f"Your own main.py is now {kept_as} on the board.")
    say("Every file's hash is verified. Restarting.")
    _confirm_control(port, installation)


def pull(
    port: Port = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The file to write.")
    ] = DEFAULT_FILE,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Recover the configuration file from a board."""
    with connect(port) as console:
        source = console.source()
    files = {output: source.text}
    if source.board_text:
        # Beside the configuration, wherever the original was: a board must not choose our paths.
        board_file = output.with_name(f"{output.stem}-board.toml")
        moved = load_source(source, "the board's configuration", [f'board="{board_file.name}"'])
        files = {output: moved.source.text, board_file: source.board_text}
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
) -> None:
    """Change settings on the board and in your file."""
    if len(changes) > 1 and "=" not in changes[0]:
        config, changes = Path(changes[0]), changes[1:]
    path = config or (DEFAULT_FILE if DEFAULT_FILE.exists() else None)
    changed = load(path, changes) if path else None
    with connect(port) as console:
        running, hello = console.installation(), console.hello
    if hello["identity"] != identity(running):
        raise UserError("The board has another version of the firmware. Run `radfan flash` first.")
    if path and identity(load(path)) != hello["identity"]:
        raise UserError(
            f"The board's settings differ from those in {path}. Run `radfan flash {path}` to use "
            "the file's, or `radfan pull` to get the board's."
        )
    changed = changed or load_source(running.source, "the board's configuration", changes)
    for warning in changed.warnings:
        warn(warning)

    def change_board() -> None:
        with paused_board(port) as board:
            install.check_board(board, changed)
            install.replace_config(board, hello["radfan"]["slot"], changed)

    if path:
        # The file is ready first, and takes the old one's place as soon as the board has changed.
        with replacing(path) as file:
            file.write(changed.source.text)
            change_board()
    else:
        change_board()
    say(f"Changed on the board and in {path}." if path else "Changed. `radfan pull` gets the file.")
    _confirm_control(port, changed)


def service(
    port: Port = None,
    resume: Annotated[bool, typer.Option("--resume", help="End the pause.")] = False,
) -> None:
    """Pause fan control, for Thonny or mpremote."""
    if not resume:
        with connect(port) as console:
            sees_key = console.hello.get("pause_ends_with_key")
            console.ask("service begin")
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
    transport = open_port(port)
    try:
        Console(transport).greet(0)
    except NotRunning:
        enter_repl(transport)
        restart(transport)
    finally:
        close_port(transport)
    with closing(reconnect(port)):
        say("radfan is running.")
