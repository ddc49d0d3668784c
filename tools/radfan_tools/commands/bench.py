"""bench."""

import math
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.api.board import Board
from radfan_tools.commands.common import Port, Units, assignments, say
from radfan_tools.commands.on_board import (
    ask_user,
    open_board,
    overriding,
    run_to_its_end,
    say_step,
)
from radfan_tools.commands.running import tell
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.files import refuse_other_kind, replacing
from radfan_tools.protocol.script import FAIL

_KEEP_CLEAR = "Keep clear of the fans. Ctrl-C ends it."


def bench(
    config: Annotated[
        str | None, typer.Argument(metavar="[CONFIG]", help="Check that the board has this file.")
    ] = None,
    port: Port = None,
    report: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where the guided test's report goes.")
    ] = None,
    force: Annotated[
        list[str] | None,
        typer.Option(metavar="[FAN=]SPEED", help="Run at a speed: on, low, 60%, full, off."),
    ] = None,
    inject: Annotated[
        list[str] | None, typer.Option(metavar="INPUT=VALUE", help="Such as coolant_c=105.")
    ] = None,
    play: Annotated[
        Path | None, typer.Option(metavar="INPUT.csv", help="Play a replay file on real fans.")
    ] = None,
    sweep_fan: Annotated[
        str | None, typer.Option("--sweep", metavar="FAN", help="Find a PWM fan's duties.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0, help="End --force or --inject after this long.")
    ] = None,
    units: Units = None,
) -> None:
    """Test the wiring and the fans, step by step. Options run one kind of test instead."""
    refuse_other_kind(report, "radfan bench", "Choose another name.")
    with open_board(port, units) as board:
        if config and not board.runs(load(config, (), units)):
            raise UserError(f"The board's settings differ from {config}. Flash it first.")
        with overriding(board):
            if sweep_fan:
                _sweep(board, sweep_fan.lower())
            elif play:
                say(f"Playing in real time. {_KEEP_CLEAR}")
                with suppress(KeyboardInterrupt):
                    board.play(play, tell, _change_printer(board))
            elif force or inject:
                levels = dict(one.rpartition("=")[::2] for one in force or ())  # No name: all fans.
                board.hold(levels, assignments(inject))
                say(_KEEP_CLEAR)
                _watch(board, math.inf if seconds is None else seconds)
            else:
                _guide(board, report)


def _change_printer(board: Board) -> Callable[[], None]:
    shown: dict[str, str] = {}

    def show_changes() -> None:
        board.keep_alive()
        for name, fan in board.status()["fans"].items():
            line = f"{name}: {fan['speed']} ({fan['reason']})"
            if shown.get(name) != line:
                shown[name] = line
                say(line)

    return show_changes


def _watch(board: Board, seconds: float) -> None:
    end_s, show_changes = board.clock.monotonic() + seconds, _change_printer(board)
    with suppress(KeyboardInterrupt):
        while board.clock.monotonic() < end_s:
            board.clock.sleep(0.2)
            show_changes()


def _sweep(board: Board, fan: str) -> None:
    run_to_its_end(board, test := board.sweep(fan), ask_user)
    if window := test.result:
        sense = "more" if window.max_pct > window.min_pct else "less"
        say(f"\nThis fan goes faster with {sense} duty. Set it, then confirm it:")
        say(f"  radfan set {' '.join(window.changes(fan))}\n  radfan bench")


def _guide(board: Board, report: Path | None) -> None:
    now, test = datetime.now(), board.guided_test()
    report = report or Path(f"bench-{now:%Y%m%d-%H%M%S}.txt")
    stopped: BaseException | None = None
    with replacing(report) as file:
        try:
            run_to_its_end(board, test, ask_user, say_step)
        except (UserError, KeyboardInterrupt) as error:
            stopped = error
        file.write(text := test.report(f"{now:%Y-%m-%d %H:%M}"))
    say(f"\n{text}The report is in {report}.")
    if stopped:
        raise stopped
    if test.result()[0] == FAIL:
        raise typer.Exit(1)
