"""list."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

from radfan_tools.commands.common import out, say
from radfan_tools.config.boards import board_names, load_board
from radfan_tools.config.signals import SIGNALS
from radfan_tools.config.template import aligned_settings
from radfan_tools.config.thermistors import THERMISTORS
from radfan_tools.presets import all_presets, find_preset
from radfan_tools.presets.base import AnyPreset


def list_(
    preset: Annotated[str | None, typer.Argument(help="Show every setting of this preset.")] = None,
) -> None:
    """Show the presets, boards and sensors, or all the settings of one preset."""
    if preset:
        _list_settings(find_preset(preset))
        return
    _table(("Presets", ""), ((p.name, p.title) for p in all_presets().values()))
    _table(("Boards", ""), ((name, load_board(name, Path()).title) for name in board_names()))
    _table(
        ("Sensors", "", "Ohms at 20 °C", "at 100 °C"),
        (
            (name, sensor.title, f"{sensor.curve.ohms(20):.0f}", f"{sensor.curve.ohms(100):.0f}")
            for name, sensor in THERMISTORS.items()
        ),
    )
    say("`radfan list PRESET` shows a preset's settings.")


def _list_settings(preset: AnyPreset) -> None:
    say("# The defaults. A figure that is not marked is ours, not the factory's.\n")
    say("\n".join(_settings(preset)))
    _table(
        ("Under [inputs]", "Keys", ""),
        (
            (name, ", ".join(SIGNALS[name].wire.model_fields), SIGNALS[name].title)
            for name in preset.all_inputs
        ),
    )
    _table(
        ("Under [outputs]", "Keys", ""),
        ((slot.name, ", ".join(slot.wire.model_fields), slot.title) for slot in preset.outputs),
    )


def _settings(preset: AnyPreset) -> Iterator[str]:
    for table_name, table in preset.tables.items():
        yield f"[{table_name}]"
        yield from aligned_settings(table, everything=True)
        yield ""


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> None:
    table = Table(box=None, pad_edge=False)
    for i, heading in enumerate(headings):
        table.add_column(heading, no_wrap=i == 0, overflow="fold")
    for row in rows:
        table.add_row(*row)
    out.print(table)
    out.print()
