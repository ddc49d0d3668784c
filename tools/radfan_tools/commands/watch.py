"""status, monitor and faults."""

import json
import math
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.live import Live
from rich.text import Text

from radfan_tools.commands.common import Port, Units, out, say, say_list
from radfan_tools.commands.on_board import open_board
from radfan_tools.commands.status_view import render_status
from radfan_tools.errors import UserError
from radfan_tools.protocol.fault_memory import FaultMemory
from radfan_tools.protocol.status import show_value
from radfan_tools.protocol.status_csv import StatusCsv
from radfan_tools.protocol.stream import NoBoard
from radfan_tools.schema.fault_codes import describe_fault
from radfan_tools.schema.units import show_in

Fahrenheit = Annotated[bool, typer.Option("--fahrenheit", "-f", help="Show temperatures in °F.")]
_REFRESH_S = 0.5


def status(
    port: Port = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    fahrenheit: Fahrenheit = False,
    units: Units = None,
) -> None:
    """Show what the board reads, and what the fans are doing."""
    with open_board(port) as board:
        show_in(units or board.installation().units)
        now = board.status()
    if as_json:
        print(json.dumps(now, indent=2))
    else:
        out.print(render_status(now, fahrenheit))


def monitor(
    port: Port = None,
    fahrenheit: Fahrenheit = False,
    record: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Record the inputs, for replay.")
    ] = None,
    seconds: Annotated[float | None, typer.Option(min=0, help="Stop after this long.")] = None,
    units: Units = None,
) -> None:
    """Watch the board live. Ctrl-C ends it."""
    if record and record.exists():
        raise UserError(f"{record} already exists. Choose another name.")
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        board = stack.enter_context(open_board(port))
        names = list(board.installation().inputs)
        recorder = None
        if record:
            file = stack.enter_context(record.open("x", encoding="utf-8", newline=""))
            recorder = StatusCsv(file, names)
        live = stack.enter_context(Live(console=out, auto_refresh=False))
        clock, first_s = board.clock, board.clock.monotonic()
        end_s = first_s + (math.inf if seconds is None else seconds)
        shown, answering = None, True
        while True:
            started_s = clock.monotonic()
            try:
                if not answering:
                    board.reconnect(1)
                now, answering = board.status(), True
            except NoBoard:
                answering = False
                live.update(
                    Text("The board is not answering. Waiting for it ...", "yellow"), refresh=True
                )
            else:
                show_in(units or board.installation().units)
                live.update(render_status(now, fahrenheit), refresh=True)
                if recorder:
                    recorder.add(clock.monotonic() - first_s, now)
                # A pipe or a file cannot be redrawn, so it gets a page for each change.
                if not out.is_terminal and shown != (shown := (now["fans"], now["faults"])):
                    out.print(render_status(now, fahrenheit))
            if clock.monotonic() >= end_s:
                break
            clock.sleep(max(started_s + _REFRESH_S - clock.monotonic(), 0))


def faults(
    port: Port = None,
    clear: Annotated[bool, typer.Option("--clear", help="Erase them after showing them.")] = False,
    fahrenheit: Fahrenheit = False,
    units: Units = None,
) -> None:
    """Explain the stored faults, and what to check."""
    with open_board(port) as board:
        show_in(units or board.units())
        _say_faults(board.faults(), fahrenheit)
        if clear:
            board.clear_faults()
            say("\nThe stored faults are erased. Any that is still there will come back.")


def _say_faults(memory: FaultMemory, fahrenheit: bool) -> None:
    for fault in memory.faults:
        readings = fault.first_readings.items()
        first = ", ".join(f"{n} {show_value(n, v, fahrenheit)}" for n, v in readings)
        times = "once" if fault.count == 1 else f"{fault.count} times"
        say_list(
            f"{describe_fault(fault.code)}: {times}, {'active now' if fault.active else 'not now'}",
            filter(None, [fault.check, first and f"The first time: {first}."]),
        )
    if not memory.faults:
        say("No faults are stored.")
    peak = show_value("coolant_c", memory.peak_coolant_c, fahrenheit)
    say_list(
        "Totals",
        ([f"Peak coolant: {peak}"] if memory.peak_coolant_c else [])
        + [f"{name.capitalize()}: {hours:.2f} hours" for name, hours in memory.fan_hours.items()]
        + [f"{name}: {count} relay cycles" for name, count in memory.relay_cycles.items()],
    )
