"""virtual and pins."""

import json
import platform
import signal
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import say
from radfan_tools.config.boards import find_board
from radfan_tools.config.load import DEFAULT_BOARD
from radfan_tools.errors import UserError

Link = Annotated[Path, typer.Option(metavar="PATH", help="The name of the board's port.")]


def _need_pseudo_terminals() -> None:
    if platform.system() == "Windows":
        raise UserError(
            "A virtual board cannot run on Windows. `radfan sim` and `radfan replay` run the same "
            "firmware there. For the virtual board, use WSL."
        )


def virtual(
    link: Link,
    board: Annotated[str, typer.Option(help="A board from `radfan list`.")] = DEFAULT_BOARD,
    flash: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep the board's files here between runs.")
    ] = None,
    resets_on_open: Annotated[
        bool, typer.Option("--resets-on-open", help="Restart whenever the port is opened.")
    ] = False,
    fan: Annotated[
        str,
        typer.Option(
            help='For a fan tester: healthy, open, jammed or drags; "plain drags"; a seed.'
        ),
    ] = "healthy",
    speed: Annotated[int, typer.Option(min=1, max=20, hidden=True)] = 1,
) -> None:
    """Run a blank board with no hardware. Use it with --port PATH.

    With no MicroPython on PATH, it first downloads that: 15 MB, into your cache folder.
    """
    _need_pseudo_terminals()
    from radfan_tools.host.virtual.board import VirtualHardware
    from radfan_tools.host.virtual.server import Server, claim_link
    from radfan_tools.sim.loose_fans import fan_named

    def announce() -> None:
        say(f"A virtual {board} is on {link}. Use it with --port {link}. Ctrl-C ends it.")
        say("Once it is flashed, type inputs here, such as: coolant_c=105 ac=1")

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    claim_link(link)
    with tempfile.TemporaryDirectory() as name, suppress(KeyboardInterrupt):
        folder = Path(name)
        hardware = VirtualHardware(
            find_board(board), folder, flash or folder / "flash", fan_named(fan), speed
        )
        try:
            Server(hardware, say, resets_on_open).serve(link, folder, announce)
        finally:
            hardware.stop()


def pins(
    link: Link,
    changes: Annotated[
        list[str] | None,
        typer.Argument(help="Inputs such as coolant_c=105; or reset, power_cycle, hang, crash."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Set a virtual board's inputs, and show its pins."""
    _need_pseudo_terminals()
    from radfan_tools.host.virtual.server import control, describe

    state = control(link, changes or [])
    if as_json:
        print(json.dumps(state))
    else:
        say(f"Inputs:  {describe(state['inputs'])}\nOutputs: {describe(state['outputs'])}")
