"""flash."""

from contextlib import ExitStack
from typing import Annotated

import typer
from rich.progress import BarColumn, DownloadColumn, Progress

from radfan_tools.commands.common import (
    Config,
    Port,
    SetOption,
    Units,
    load_and_warn,
    out,
    say,
    warn,
)
from radfan_tools.errors import UserError
from radfan_tools.host.bundle import firmware_files
from radfan_tools.host.port import find_port
from radfan_tools.host.serial_board import open_board
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.raw_repl import NoMicroPython
from radfan_tools.protocol.stream import NoBoard


def confirm_control(board: Connection, installation: AnyInstallation) -> None:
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
        confirm_control(board, installation)
