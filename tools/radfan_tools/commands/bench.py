"""bench."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer
from rich.prompt import Prompt
from rich.text import Text

from radfan_tools.commands.common import Port, Units, out, say, warn
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.files import replacing
from radfan_tools.host.serial_board import open_board, overriding
from radfan_tools.logs.read import read_drive
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol import commissioning
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.script import FAIL, PASS, SKIPPED, Step
from radfan_tools.protocol.sweep import sweep
from radfan_tools.schema.units import show_in

_WORDS = {"y": "yes", "n": "no", "s": "skip"}
_STYLES = {PASS: "green", FAIL: "bold red"}


def ask_user(question: str, choices: str) -> str:
    """There is no default, so that leaning on Enter confirms nothing."""
    words = [_WORDS.get(choice, choice) for choice in choices]
    hint = "0 to 9" if choices.isdigit() else "/".join(words)
    try:
        while True:
            answer = Prompt.ask(Text(f"\n{question} [{hint}]"), console=out).strip().lower()
            if answer in (*choices, *words):
                return answer[0]
    except EOFError:
        raise UserError("This needs answers at a keyboard. Run it in a terminal.") from None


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
    with open_board(port) as board:
        console, installation = board.console, board.installation
        if config and not board.runs(load(config, (), units)):
            raise UserError(f"The board's settings differ from {config}. Flash it first.")
        board.require_control()
        show_in(units or installation.units)
        with overriding(console, installation) as session:
            show_changes = _change_printer(board, session)
            if sweep_fan:
                _sweep(installation, session, sweep_fan.lower())
            elif play:
                drive = read_drive(play, installation)
                for note in drive.taken + drive.notes:
                    say(note)
                if any(moment.event for moment in drive.moments):
                    warn("Events are not played on a real board.")
                say("Playing in real time. Keep clear of the fans. Ctrl-C ends it.")
                with suppress(KeyboardInterrupt):
                    session.play(drive, show_changes)
            elif force or inject:
                session.hold(
                    dict(entry.rpartition("=")[::2] for entry in force or ()),
                    dict(entry.partition("=")[::2] for entry in inject or ()),
                )
                say("Keep clear of the fans. Ctrl-C ends it.")
                end = time.monotonic() + (float("inf") if seconds is None else seconds)
                with suppress(KeyboardInterrupt):
                    while time.monotonic() < end:
                        time.sleep(0.2)
                        show_changes()
            else:
                _guide(
                    commissioning.Commissioning(console, installation, session, ask_user),
                    installation,
                    report,
                )


def _change_printer(board: Connection, session: BenchSession) -> Callable[[], None]:
    shown: dict[str, str] = {}

    def show_changes() -> None:
        if session.lost:
            raise session.lost
        for name, fan in board.status()["fans"].items():
            line = f"{name}: {fan['speed']} ({fan['reason']})"
            if shown.get(name) != line:
                shown[name] = line
                say(line)

    return show_changes


def _sweep(installation: AnyInstallation, session: BenchSession, fan: str) -> None:
    if window := sweep(installation, session, fan, ask_user):
        sense = "more" if window.max_pct > window.min_pct else "less"
        say(f"\nThis fan goes faster with {sense} duty. Set it, then confirm it:")
        say(f"  radfan set {' '.join(window.changes(fan))}\n  radfan bench")


def _guide(
    test: commissioning.Commissioning, installation: AnyInstallation, report: Path | None
) -> None:
    now = datetime.now()
    report = report or Path(f"bench-{now:%Y%m%d-%H%M%S}.txt")
    steps: list[Step] = []
    stopped: BaseException | None = None
    with replacing(report) as file:
        try:
            for step in chain(test.inputs(), test.outputs()):
                steps.append(step)
                out.print(f"  {step.verdict} {step.remedy}", style=_STYLES.get(step.verdict, ""))
        except (UserError, KeyboardInterrupt) as error:
            stopped = error
            steps.append(Step(commissioning.STOPPED_TITLE, SKIPPED))
        text = commissioning.render_report(installation, steps, f"{now:%Y-%m-%d %H:%M}")
        file.write(text)
    say(f"\n{text}The report is in {report}.")
    if stopped:
        raise stopped
    if any(step.verdict == FAIL for step in steps):
        raise typer.Exit(1)
