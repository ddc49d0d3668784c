"""sim, compare and scenario."""

from pathlib import Path
from typing import Annotated

import typer

from radfan_tools.commands.common import (
    DEFAULT_FILE,
    Config,
    SetOption,
    Units,
    load_and_warn,
    say,
    table,
    warn,
)
from radfan_tools.commands.running import (
    Report,
    Trace,
    check_outputs,
    present,
    progress,
)
from radfan_tools.config.load import units_of
from radfan_tools.files import write_new
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.units import System, show_in
from radfan_tools.sim.jobs import MODEL_CAUTION, scenario_job
from radfan_tools.sim.scenario import Scenario, load_scenario, scenario_path, scenario_text
from radfan_tools.sim.summary import Summary
from radfan_tools.sim.trace import Row

ScenarioName = Annotated[
    str, typer.Argument(metavar="SCENARIO", help="Your own file, or a name from `radfan list`.")
]
Duration = Annotated[
    str | None, typer.Option(metavar="TIME", help="Run for this long instead, such as 10h.")
]


def _load(reference: str, duration: str | None) -> Scenario:
    scenario, warnings = load_scenario(reference, duration)
    for warning in warnings:
        warn(warning)
    return scenario


def sim(
    config: Config,
    scenario_name: ScenarioName,
    trace: Trace = None,
    report: Report = None,
    duration: Duration = None,
    overrides: SetOption = None,
    units: Units = None,
) -> None:
    """Run the firmware against a model of a car."""
    check_outputs(trace, report, Path(config), scenario_path(scenario_name))
    installation = load_and_warn(config, overrides, units)
    scenario = _load(scenario_name, duration)
    title = f"{Path(config).name}: {scenario.title or Path(scenario_name).name}"
    present(scenario_job(installation, scenario), title, trace, report)


def _summarise(installation: AnyInstallation, scenario: Scenario, title: str) -> dict[str, str]:
    job = scenario_job(installation, scenario)
    for warning in job.warnings:
        warn(warning)
    summary = Summary(installation, job.unused)
    with progress(title, job.duration_ms) as show:

        def take(row: Row) -> None:
            show(row)
            summary.add(row)

        job.play(take)
    return summary.for_comparison()


def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A TOML file, or the name of a preset.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another, or the same with --set-b.")],
    scenario_name: ScenarioName,
    set_a: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Change A.")] = None,
    set_b: Annotated[list[str] | None, typer.Option(metavar="KEY=VALUE", help="Change B.")] = None,
    duration: Duration = None,
    units: Units = None,
) -> None:
    """Run two configurations through one scenario, and set the results side by side."""
    first, second = load_and_warn(a, set_a, units), load_and_warn(b, set_b, units)
    show_in(System.US if System.US in (first.units, second.units) else System.METRIC)
    scenario = _load(scenario_name, duration)
    left, right = _summarise(first, scenario, "A"), _summarise(second, scenario, "B")
    say(f"{scenario.title or scenario_name}\n")
    headings = (" ".join([Path(c).name, *(sets or ())]) for c, sets in ((a, set_a), (b, set_b)))
    table(("", *headings), ((name, left[name], right[name]) for name in left))
    say(MODEL_CAUTION)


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
