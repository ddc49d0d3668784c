"""flash and update."""

import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.progress import BarColumn, Progress, TaskProgressColumn
from rich.prompt import Confirm

from radfan_tools.api.board import Board as ApiBoard
from radfan_tools.commands.common import (
    Config,
    Port,
    SetOption,
    Units,
    load_and_warn,
    out,
    say,
    table,
    warn,
)
from radfan_tools.commands.on_board import (
    ask_user,
    open_board,
    overriding,
    run_to_its_end,
    say_step,
)
from radfan_tools.config.differences import Difference
from radfan_tools.config.keeping import save_beside
from radfan_tools.errors import UserError
from radfan_tools.host import blank_board, images
from radfan_tools.host.images import Image
from radfan_tools.host.port import NO_PORT, find_port, likely_ports, port_name
from radfan_tools.host.uf2 import read_image
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.raw_repl import Blank, NoMicroPython
from radfan_tools.protocol.script import FAIL
from radfan_tools.protocol.stream import Disconnected
from radfan_tools.schema.board import Board
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import show_in

_HOW_TO_BE_FOUND = {
    True: "For a new Pico, hold BOOTSEL while you plug it in, then run this command again.",
    False: "For a new ESP32, hold its BOOT button while you plug it in.",
}
_RECOVERS = "The board restarts within 10 s, with the firmware and settings that it had."
_TOO_LATE = "That was too late to stop the change. `radfan status` shows what the board runs."
_NOT_STARTED = (
    "MicroPython was written, but has not started. Press the board's RESET button, then run this "
    "command again. Its port may have a new name."
)


def restart_with(
    installation: AnyInstallation, change: Callable[..., list[str]], written: Callable[[], object]
) -> None:
    """`change` is a board's `install` or `configure`."""
    is_written = False

    def on_written() -> None:
        nonlocal is_written
        is_written = True
        written()

    try:
        warnings = change(written=on_written)
    except KeyboardInterrupt:
        warn(_TOO_LATE if is_written else f"Stopped. {_RECOVERS}")
        raise
    except Disconnected as error:
        raise error if is_written else UserError(f"{error} {_RECOVERS}") from None
    say(f"The board is controlling: {installation.preset.name}.", "green")
    for warning in warnings[len(installation.warnings) :]:  # The file's own have been shown.
        warn(warning)


def _keep(beside: Path, source: Source, changes: list[Difference]) -> None:
    """Show what is about to change, and save the board's file."""
    path = save_beside(source, beside)
    if changes:
        table(("Setting", "On the board", "New"), changes)
    say(f"The board has other settings than these. Its file is saved as {path}.")


def _write(board: ApiBoard, installation: AnyInstallation, device: str, **options: Any) -> None:
    bar = Progress(BarColumn(), TaskProgressColumn(), console=out)
    task = bar.add_task("", total=1)
    with ExitStack() as stack:

        def show(share: float) -> None:
            if not bar.live.is_started:
                say(f"Writing to {device}. The fans are not controlled until this is done.")
                stack.enter_context(bar)
            bar.update(task, completed=share)

        def written() -> None:
            stack.close()
            say("Every file's hash is verified. Restarting.")

        install = partial(board.install, installation, progress=show, **options)
        restart_with(installation, install, written)


def _checked(image: Image, board: Board) -> Image:
    for warning in images.check(image, board):
        warn(warning)
    return image


def _image_to_install(board: Board, image: Image | None, question: str, yes: bool) -> Image:
    """Once the user has agreed: the one given, or a download."""
    source = image.name if image else f"the newest MicroPython for {board.micropython_build}"
    say(question.format(source))
    try:
        agreed = yes or Confirm.ask("Go ahead?", console=out, default=False)
    except EOFError:
        agreed = False
    if not agreed:
        raise UserError("Nothing was changed. To go ahead without being asked, add --yes.")
    if not image:
        say("Downloading.")
        image = _checked(images.download(board), board)
    say(f"Installing {image.name}. Do not unplug the board.")
    return image


def _install_by_drive(board: Board, drive: Path, given: Image | None, yes: bool) -> set[str]:
    """Returns the ports that were there before."""
    blank_board.check_drive(drive, board.mcu)
    say(f"A Pico is in BOOTSEL mode on {drive}.")
    question = (
        "radfan can install {}, which replaces the program that is on it. If it has had radfan "
        "before, run `radfan pull` first: its files are ERASED unless it had this same kind of "
        "MicroPython, and a W board's is another kind than a plain board's."
    )
    image, taken = _image_to_install(board, given, question, yes), likely_ports()
    blank_board.copy_to_drive(drive, image)
    return taken


def _install_by_esptool(board: Board, device: str, given: Image | None, yes: bool) -> set[str]:
    """Returns the ports of other devices."""
    say(
        f"Nothing on {device} answers as MicroPython does. If the board has had MicroPython or "
        "radfan before, say no, press its RESET button and try again."
    )
    blank_board.require_esptool()
    question = "radfan can install {}, which ERASES EVERYTHING on that board."
    image, taken = _image_to_install(board, given, question, yes), likely_ports() - {device}
    blank_board.write_with_esptool(device, board.mcu, image)
    return taken


def flash(
    config: Config,
    port: Port = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a main.py that is not radfan's.")
    ] = False,
    overrides: SetOption = None,
    units: Units = None,
    micropython: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="For a blank board: an image, in place of a download."),
    ] = None,
    drive: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="A blank Pico's drive, if none is found."),
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="Install MicroPython on a blank board without asking.")
    ] = False,
) -> None:
    """Put the firmware and your configuration on a board, and MicroPython if it has none."""
    installation = load_and_warn(config, overrides, units)
    installation.require_installable()
    board, mcu = installation.board, installation.board.mcu

    given = None
    if micropython:
        given = _checked(Image(str(micropython), read_image(micropython)), board)

    def write(port: str | None) -> None:
        device = port or find_port()
        with open_board(port) as connection:
            keep = partial(_keep, Path(config))
            _write(connection, installation, device, replace_main=force, keep=keep)
            if sys.stdin.isatty() and (test := connection.polarity_test()):
                say("A short test will now confirm the fan's signal.")
                with overriding(connection):
                    run_to_its_end(connection, test, ask_user, say_step)
                if test.result()[0] == FAIL:
                    raise typer.Exit(1)

    if drive := drive or (None if port else blank_board.find_drive()):
        taken = _install_by_drive(board, drive, given, yes)
        port = blank_board.await_port(port, mcu, taken)
    elif not (port or likely_ports()):
        raise UserError(f"{NO_PORT} {_HOW_TO_BE_FOUND[mcu.takes_uf2]}")
    try:
        write(port)
    except NoMicroPython as error:
        device = port_name(port) if port else find_port()
        if mcu.takes_uf2 or not isinstance(error, Blank):
            raise UserError(
                f"{device}: {error} {mcu.to_install_micropython(board.micropython_build)}"
            ) from None
        taken = _install_by_esptool(board, device, given, yes)
        try:
            write(blank_board.await_port(device, mcu, taken))
        except NoMicroPython:
            raise UserError(_NOT_STARTED) from None
    else:
        if micropython and not drive:
            say(f"The board already has MicroPython, so {micropython} was not used.")


def update(port: Port = None) -> None:
    """Put this release on a board, and keep the settings that it has."""
    with open_board(port) as board:
        try:
            installation = board.to_update()
        except NoMicroPython as error:
            raise UserError(f"{error} Run `radfan flash` with your file.") from None
        show_in(installation.units)
        say(f"Keeping the board's own settings: {installation.preset.name}.")
        for warning in installation.warnings:
            warn(warning)
        _write(board, installation, port or find_port())
