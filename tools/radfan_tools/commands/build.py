"""build."""

from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import (
    Config,
    SetOption,
    Units,
    load_and_warn,
    say,
)
from radfan_tools.errors import UserError
from radfan_tools.files import refuse_overwrite
from radfan_tools.host.bundle import bundle_files, write_bundle
from radfan_tools.host.uf2 import combine


def build(
    config: Config,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder, or the .uf2 file, to write.")
    ] = Path("build"),
    uf2: Annotated[
        Path | None,
        typer.Option(metavar="BASE.uf2", help="Join this MicroPython image for a Pico with them."),
    ] = None,
    overrides: SetOption = None,
    units: Units = None,
) -> None:
    """Make the files that go on the board."""
    installation = load_and_warn(config, overrides, units)
    installation.require_installable()
    if uf2 is None:
        files = write_bundle(installation, output)
        say(f"Wrote {len(files)} files ({sum(map(len, files.values())) // 1024} KB) to {output}.")
        return
    if not installation.board.mcu.takes_uf2:
        raise UserError("Only a Pico takes a .uf2 file. For this board, use `radfan flash`.")
    image = combine(uf2, bundle_files(installation), installation.board)
    path = output if output.suffix.lower() == ".uf2" else output / "radfan.uf2"
    refuse_overwrite(path, uf2)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image)
    drive = installation.board.mcu.drive_id
    say(f"Wrote {path}. Hold BOOTSEL while you plug the Pico in, and copy it to the {drive} drive.")
    say("That erases every file on the board, fault memory included. `radfan flash` keeps them.")
