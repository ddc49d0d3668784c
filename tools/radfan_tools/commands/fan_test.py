"""test-fan."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.api.fan_test import (
    FanVerdict,
    fan_log,
    fan_result,
    fan_sheet,
    fan_verdict,
    with_fan,
    with_job,
)
from radfan_tools.commands.common import Port, say, table, warn
from radfan_tools.commands.on_board import ask_user, open_board, overriding, run_to_its_end
from radfan_tools.commands.running import Force, check_outputs
from radfan_tools.config.load import load
from radfan_tools.errors import UserError
from radfan_tools.fan_test.log import separator_of
from radfan_tools.fan_test.profiles import signal_output, why_not_written
from radfan_tools.fan_test.result import LIMIT_MB, READY, FanResult, Kind
from radfan_tools.files import read_text, refuse_overwrite, replacing
from radfan_tools.protocol.script import FAIL, PASS
from radfan_tools.words import Message

_LOG_LIMIT_MB = 20


def _unattended(question: str, choices: str) -> str:
    if isinstance(question, Message) and READY in question.facts:
        warn(question.facts[0])
        return "y"
    if "s" not in choices:
        raise UserError("With no sensor, the test needs your answers. Leave --yes out.")
    return "s"


def _text_of(log: Path) -> str:
    return read_text(log, _LOG_LIMIT_MB) if log.exists() else ""


def _add_to_log(log: Path, result: FanResult, tested: str) -> None:
    try:
        rows = fan_log(_text_of(log), result, tested, str(log))
        with replacing(log) as file:
            file.write("\ufeff" + rows)  # Without that mark, Excel misreads accents.
        say(f"{log} has a row for it.")
    except (UserError, OSError) as error:  # It may be open in a spreadsheet.
        warn(f"{error}\nThis row is not in {log}:\n{fan_log('', result, tested).splitlines()[-1]}")


def test_fan(
    pwm: Annotated[
        bool | None,
        typer.Option("--pwm/--plain", help="It has a thin signal wire, or only two thick ones."),
    ] = None,
    report: Annotated[
        Path | None, typer.Option("--report", "-o", metavar="OUT.html", help="The page to print.")
    ] = None,
    json_file: Annotated[
        Path | None, typer.Option("--json", metavar="OUT.json", help="The result, to keep.")
    ] = None,
    job: Annotated[
        str, typer.Option(metavar="TEXT", help="A job or part number, for the page and the log.")
    ] = "",
    log: Annotated[
        Path, typer.Option(metavar="FANS.csv", help="The log that gets a row for each fan.")
    ] = Path("fan-tests.csv"),
    compare: Annotated[
        Path | None, typer.Option(metavar="GOOD.json", help="A known good fan's result.")
    ] = None,
    write: Annotated[
        Path | None, typer.Option(metavar="CONFIG", help="Put what it finds into your car's file.")
    ] = None,
    fan: Annotated[
        str | None, typer.Option(help="With --write, for a car with two: main or aux.")
    ] = None,
    yes: Annotated[
        bool, typer.Option("--yes", help="The fan is clamped and guarded. Ask nothing.")
    ] = False,
    force: Force = False,
    port: Port = None,
) -> None:
    """Test a loose fan on a fan-tester board, and give a verdict."""
    now = datetime.now()
    report = report or Path(f"fan-{now:%Y%m%d-%H%M%S}.html")
    check_outputs(None, report, force=force)
    json_file = json_file or report.with_suffix(".json")
    check_outputs(json_file, report, compare, write, force=force, start="{")
    refuse_overwrite(write, compare)
    refuse_overwrite(log, report, json_file)
    separator_of(_text_of(log), str(log))
    if not log.parent.is_dir():
        raise UserError(f"Cannot write {log}: there is no folder {log.parent}.")
    good = fan_result(read_text(compare, LIMIT_MB), str(compare)) if compare else None
    kind: Kind | None = None if pwm is None else "pwm" if pwm else "plain"
    if yes and not kind:
        raise UserError("With --yes, say what kind of fan it is: add --pwm or --plain.")
    car = load(write) if write else None
    if car and kind:
        signal_output(car, kind, fan)
    # Both files are opened first, so that a wrong name does not waste the test.
    with replacing(report) as page, replacing(json_file) as data:
        result = with_job(_run(port, kind, good, yes), job)
        page.write(fan_sheet(result, good, f"Tested {now:%Y-%m-%d %H:%M}."))
        data.write(result.to_json())
    _say_verdict(fan_verdict(result, good))
    say(f"The page to print is {report}, and the figures are in {json_file}.")
    _add_to_log(log, result, f"{now:%Y-%m-%d %H:%M}")
    if write and car and (why := why_not_written(result)):
        warn(why)
    elif write and car:
        text = with_fan(load(write), result, fan)
        with replacing(write) as file:
            file.write(text)
        say(f"{write} now has this fan's figures. Flash it, and then run `radfan bench`.")
    if result.verdict != PASS:
        raise typer.Exit(1 if result.verdict == FAIL else 3)


def _run(port: str | None, kind: Kind | None, good: FanResult | None, yes: bool) -> FanResult:
    with open_board(port) as board, overriding(board):
        test = board.fan_test(kind, good)
        say("This takes five minutes at most. Ctrl-C stops the fan.")
        try:
            run_to_its_end(board, test, _unattended if yes else ask_user, lambda s: say(s.title))
        except KeyboardInterrupt:
            raise UserError(
                "Stopped. The fan's power is off, but it may still be turning."
            ) from None
    if test.result is None:
        raise UserError("Nothing was run. Clamp the fan down behind a guard, then try again.")
    return test.result


def _say_verdict(verdict: FanVerdict) -> None:
    say(f"\n{verdict.headline}", "bold")
    for remark in verdict.remarks:
        say(remark)
    say("")
    table(tuple(verdict.headings), verdict.rows)
