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

from radfan_tools.commands.common import Port, out, say, warn
from radfan_tools.config.document import normal_key
from radfan_tools.config.load import load
from radfan_tools.config.pack import identity
from radfan_tools.errors import UserError, suggest
from radfan_tools.files import replacing
from radfan_tools.logs.cells import parse_value
from radfan_tools.logs.read import read_drive
from radfan_tools.presets.fans import fan_names, parse_speed
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol import commissioning, sweep
from radfan_tools.protocol.bench_session import Overrides, overriding
from radfan_tools.protocol.console import Console, connect
from radfan_tools.protocol.polarity import polarity_keys
from radfan_tools.protocol.status import read_status

_WORDS = {"y": "yes", "n": "no", "s": "skip"}
_STYLES = {commissioning.PASS: "green", commissioning.FAIL: "bold red"}


def _ask(question: str, choices: str) -> str:
    """There is no default, so that leaning on Enter confirms nothing."""
    words = [_WORDS.get(choice, choice) for choice in choices]
    hint = "0 to 9" if choices.isdigit() else "/".join(words)
    try:
        while True:
            answer = Prompt.ask(Text(f"\n{question} [{hint}]"), console=out).strip().lower()
            if answer in (*choices, *words):
                return answer[0]
    except EOFError:
        raise UserError("This needs answers at a keyboard. Without one, use --force.") from None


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
) -> None:
    """Test the wiring and the fans, step by step. Options run one kind of test instead."""
    with connect(port) as console:
        installation = console.installation()
        if config and identity(load(config)) != identity(installation):
            raise UserError(f"The board's settings differ from {config}. Flash it first.")
        if console.hello["mode"] != "normal":
            raise UserError(f"The board is not controlling: {console.hello['mode']}.")
        with overriding(console, installation) as overrides:
            show_changes = _change_printer(console, installation, overrides)
            if sweep_fan:
                _sweep(installation, overrides, sweep_fan.lower())
            elif play:
                drive = read_drive(play, installation)
                for note in drive.taken + drive.notes:
                    say(note)
                if any(moment.event for moment in drive.moments):
                    warn("Events are not played on a real board.")
                say("Playing in real time. Keep clear of the fans. Ctrl-C ends it.")
                with suppress(KeyboardInterrupt):
                    overrides.play(drive, show_changes)
            elif force or inject:
                _hold(installation, overrides, force or [], inject or [])
                say("Keep clear of the fans. Ctrl-C ends it.")
                end = time.monotonic() + (float("inf") if seconds is None else seconds)
                with suppress(KeyboardInterrupt):
                    while time.monotonic() < end:
                        time.sleep(0.2)
                        show_changes()
            else:
                _guide(
                    commissioning.Commissioning(console, installation, overrides, _ask),
                    installation,
                    report,
                )


def _change_printer(
    console: Console, installation: AnyInstallation, overrides: Overrides
) -> Callable[[], None]:
    shown: dict[str, str] = {}

    def show_changes() -> None:
        if overrides.lost:
            raise overrides.lost
        for name, fan in read_status(console, installation)["fans"].items():
            line = f"{name}: {fan['speed']} ({fan['reason']})"
            if shown.get(name) != line:
                shown[name] = line
                say(line)

    return show_changes


def _hold(
    installation: AnyInstallation, overrides: Overrides, force: list[str], inject: list[str]
) -> None:
    """Everything is checked before anything is sent."""
    fans, values = fan_names(installation), {}
    levels: dict[str, int] = {}
    for entry in force:
        name, _, speed = entry.lower().rpartition("=")
        if name and name not in fans:
            raise UserError(f'There is no fan "{name}". {suggest(name, fans)}')
        levels |= dict.fromkeys([name] if name else fans, parse_speed(installation, speed))
    for entry in inject:
        name, _, text = entry.partition("=")
        if (name := normal_key(name)) not in installation.inputs:
            raise UserError(f'"{name}" is not wired. {suggest(name, installation.inputs)}')
        values[name] = parse_value(name, text, entry)
    if levels:
        overrides.pretend_engine_runs()
    for name, value in values.items():
        overrides.inject(name, value)
    for name, level in levels.items():
        overrides.force(name, level)


def _sweep(installation: AnyInstallation, overrides: Overrides, fan: str) -> None:
    fans = polarity_keys(installation)
    if fan not in fans:
        raise UserError(f'"{fan}" is not a PWM fan here. {suggest(fan, fans) if fans else ""}')
    if _ask("The fan will run, at any speed. Are hands, tools and leads clear?", "yn") == "n":
        return
    speeds = {}
    for duty_pct in sweep.DUTIES_PCT:
        overrides.duty(fan, duty_pct * 10)
        question = f"Duty {duty_pct} %. Let it settle. How fast is it, from 0 (stopped) to 9?"
        speeds[duty_pct] = int(_ask(question, "0123456789"))
        if overrides.lost:
            raise overrides.lost
    overrides.release()
    window = sweep.find_window(speeds)
    sense = "more" if window.max_pct > window.min_pct else "less"
    duties = {"off": window.off_pct, "min": window.min_pct, "max": window.max_pct}
    settings = " ".join(f"outputs.{fan}.{name}_duty={duty}%" for name, duty in duties.items())
    say(f"\nThis fan goes faster with {sense} duty. Set it, then confirm it:")
    say(f"  radfan set outputs.{fan}.polarity=high {settings}\n  radfan bench")


def _guide(
    test: commissioning.Commissioning, installation: AnyInstallation, report: Path | None
) -> None:
    now = datetime.now()
    report = report or Path(f"bench-{now:%Y%m%d-%H%M%S}.txt")
    steps: list[commissioning.Step] = []
    stopped: BaseException | None = None
    with replacing(report) as file:
        try:
            for step in chain(test.inputs(), test.outputs()):
                steps.append(step)
                out.print(f"  {step.verdict} {step.remedy}", style=_STYLES.get(step.verdict, ""))
        except (UserError, KeyboardInterrupt) as error:
            stopped = error
            steps.append(commissioning.Step("The rest: it was stopped", commissioning.SKIPPED))
        text = commissioning.render_report(installation, steps, f"{now:%Y-%m-%d %H:%M}")
        file.write(text)
    say(f"\n{text}The report is in {report}.")
    if stopped:
        raise stopped
    if any(step.verdict == commissioning.FAIL for step in steps):
        raise typer.Exit(1)
