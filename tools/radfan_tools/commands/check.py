"""check."""

from typing import Annotated

import typer

from radfan_tools.api.files import explanation
from radfan_tools.commands.common import Config, SetOption, Units, load_and_warn, say, say_list

_CAUTIONS = "Before you wire it"


def check(
    config: Config,
    overrides: SetOption = None,
    units: Units = None,
    verbose: Annotated[
        bool,
        typer.Option("--verbose", "-v", help="Also each CAN signal's identifier and time-out."),
    ] = False,
) -> None:
    """Check a configuration, and say what the fans will do."""
    installation = load_and_warn(config, overrides, units)
    say(f"{config} is valid.", "green")
    say(f"System: {installation.preset.title}\nBoard:  {installation.board.title}")
    sections = explanation(installation, verbose)
    for heading in sorted(sections, key=lambda heading: heading != _CAUTIONS):
        say_list(heading, sections[heading])
