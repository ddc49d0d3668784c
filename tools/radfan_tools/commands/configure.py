"""init, check and build."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.can import can_entries
from radfan_tools.commands.common import (
    CanUnits,
    Config,
    Overrides,
    load_and_warn,
    out,
    say,
    say_list,
    warn,
)
from radfan_tools.config.boards import find_board
from radfan_tools.config.dbc import add_signals, choose_spi_pins
from radfan_tools.config.explain import explain
from radfan_tools.config.load import DEFAULT_BOARD, load_text
from radfan_tools.config.template import render_template
from radfan_tools.errors import UserError
from radfan_tools.files import refuse_overwrite, write_new
from radfan_tools.host.bundle import bundle_files, write_bundle
from radfan_tools.host.uf2 import combine
from radfan_tools.presets import find_preset


def init(
    preset: Annotated[str, typer.Argument(help="A preset from `radfan list`.")],
    board: Annotated[
        str, typer.Option(help="A board from `radfan list`, or your own board file.")
    ] = DEFAULT_BOARD,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path(
        "fans.toml"
    ),
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    dbc: Annotated[Path | None, typer.Option(metavar="CAR.dbc", help="The car's signals.")] = None,
    can: Annotated[
        list[str] | None,
        typer.Option(metavar="INPUT=MESSAGE.SIGNAL", help="Take an input from the DBC file."),
    ] = None,
    unit: CanUnits = None,
) -> None:
    """Write a configuration file to edit, with pins already assigned."""
    system = find_preset(preset)
    if bool(dbc) != bool(can):
        raise UserError("--dbc and --can go together. `radfan can CAR.dbc` lists the signals.")
    if dbc and can:
        refuse_overwrite(output, dbc)
        entries = can_entries(system, dbc, can, unit)
        pins = choose_spi_pins(find_board(board), set())
        text = render_template(system, board, output.parent, entries, pins.values())
        text = add_signals(text, entries, pins)
        for warning in load_text(text, output).warnings:
            warn(warning)
    else:
        text = render_template(system, board, output.parent)
    write_new(output, text, force)
    say(f"Wrote {output}. Edit it to match your car, then: radfan check {shlex.quote(str(output))}")


def check(config: Config, overrides: Overrides = None) -> None:
    """Check a configuration, and say what the fans will do."""
    installation = load_and_warn(config, overrides)
    out.print(f"{config} is valid.", style="green", soft_wrap=True)
    say(f"System: {installation.preset.title}\nBoard:  {installation.board.title}")
    for heading, sentences in explain(installation).items():
        say_list(heading, sentences)


def build(
    config: Config,
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder, or the .uf2 file, to write.")
    ] = Path("build"),
    uf2: Annotated[
        Path | None,
        typer.Option(metavar="BASE.uf2", help="Join this MicroPython image for a Pico with them."),
    ] = None,
    overrides: Overrides = None,
) -> None:
    """Make the files that go on the board."""
    installation = load_and_warn(config, overrides)
    if uf2 is None:
        files = write_bundle(installation, output)
        say(f"Wrote {len(files)} files ({sum(map(len, files.values())) // 1024} KB) to {output}.")
        return
    if not installation.board.mcu.takes_uf2:
        raise UserError("Only a Pico takes a .uf2 file. For this board, use `radfan flash`.")
    image = combine(uf2, bundle_files(installation))
    path = output if output.suffix.lower() == ".uf2" else output / "radfan.uf2"
    refuse_overwrite(path, uf2)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(image)
    say(f"Wrote {path}. Hold BOOTSEL while you plug the Pico in, and copy it to the RPI-RP2 drive.")
    say("That erases every file on the board, fault memory included. `radfan flash` keeps them.")
