"""sim, compare and scenario."""

from pathlib import Path
from typing import Annotated, Any

import typer

from radfan_tools.api.runs import comparison, simulate
from radfan_tools.commands.common import (
    DEFAULT_FILE,
    Config,
    SetOption,
    Units,
    assignments,
    err,
    load_and_warn,
    say,
    table,
    words,
)
from radfan_tools.commands.running import (
    Columns,
    ColumnUnits,
    Force,
    Report,
    Trace,
    check_outputs,
    present,
    say_where,
    share_done,
    tell,
    writing,
)
from radfan_tools.config.load import units_of
from radfan_tools.errors import UserError
from radfan_tools.files import read_bytes, write_new
from radfan_tools.logs.table import LIMIT_MB
from radfan_tools.schema.units import System, show_in
from radfan_tools.sim.scenario import scenario_path, scenario_text

ScenarioName = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="Your own file, or a name from `radfan list`.")
]
Duration = Annotated[
    str | None, typer.Option(metavar="TIME", help="Run for this long instead, such as 10h.")
]


def sim(
    config: Config,
    scenario_name: ScenarioName,
    trace: Trace = None,
    report: Report = None,
    duration: Duration = None,
    force: Force = False,
    overrides: SetOption = None,
    units: Units = None,
) -> None:
    """Run the firmware against a model of a car."""
    source = scenario_path(scenario_name)
    check_outputs(trace, report, Path(config), source, force=force)
    installation = load_and_warn(config, overrides, units)
    with writing(report) as page, writing(trace) as rows, share_done("Running") as show:
        run = simulate(
            installation,
            source,
            duration=duration,
            trace=rows,
            progress=show,
            tell=tell,
            charted=bool(page),
        )
        present(run, f"{Path(config).name}: {run.title}", page)
    say_where(report)


def _is_a_scenario(name: str) -> bool:
    path = Path(name)
    if path.suffix:
        return path.suffix.lower() == ".toml"
    return not path.is_file() or b"[[at]]" in read_bytes(path, LIMIT_MB)


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A TOML file, or the name of a preset.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another, or the same with --set-b.")],
    drive: Annotated[
        str, typer.Argument(metavar="SCENARIO|LOG", help="A scenario, a log or a recorded drive.")
    ],
    set_a: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Change A.")] = None,
    set_b: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Change B.")] = None,
    duration: Duration = None,
    column: Columns = None,
    unit: ColumnUnits = None,
    units: Units = None,
) -> None:
    """Run two configurations through one drive, and set the results side by side."""
    source: dict[str, Any]
    if _is_a_scenario(drive):
        source = {"scenario": scenario_path(drive), "duration": duration}
    else:
        source = {"log": Path(drive), "columns": assignments(column)}
        source["column_units"] = assignments(unit)
    if duration if "log" in source else column or unit:
        raise UserError("--duration is for a scenario, and --column and --unit are for a log.")
    first, second = load_and_warn(a, set_a, units), load_and_warn(b, set_b, units)
    with share_done("Running") as show:
        found = comparison(
            first,
            second,
            units=System.US if System.US in (first.units, second.units) else System.METRIC,
            progress=show,
            **source,
        )
    for note in found.notes:
        if note not in (*first.warnings, *second.warnings):
            err.print(words(note), style="yellow")
    say(f"{found.title}\n")
    headings = f"A: {Path(a).name}", f"B: {Path(b).name}"
    table(("", *headings), ((name, *pair) for name, pair in found.figures.items()))
    if found.differences:
        table(("Settings that differ", "A", "B"), found.differences)
    else:
        say("No setting differs.")
    say(found.basis)


def scenario(
    name: Annotated[str, typer.Argument(help="A scenario from `radfan list`.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The file to write.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    units: Units = None,
) -> None:
    """Copy a scenario, to edit it."""
    source = scenario_path(name)
    output = output or Path(source.name)
    show_in(units or units_of(DEFAULT_FILE))
    write_new(output, scenario_text(source), force)
    say(f"Wrote {output}. `radfan list scenario` shows every key.")
