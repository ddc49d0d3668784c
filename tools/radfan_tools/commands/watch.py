"""status, monitor and faults."""

import json
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Annotated

import typer
from rich.live import Live
from rich.text import Text

from radfan_tools.commands.common import Port, out, say, say_list
from radfan_tools.errors import UserError
from radfan_tools.host.port import NoBoard, open_port
from radfan_tools.protocol.console import Console, connect, reconnect
from radfan_tools.protocol.record_csv import CsvRecorder
from radfan_tools.protocol.status import in_column_units, read_status, render_status, show_value
from radfan_tools.schema.fault_codes import FAULTS, describe_fault

Fahrenheit = Annotated[bool, typer.Option("--fahrenheit", "-f", help="Show temperatures in °F.")]
_REFRESH_S = 0.5


def status(
    port: Port = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    fahrenheit: Fahrenheit = False,
) -> None:
    """Show what the board reads, and what the fans are doing."""
    with connect(port) as console:
        now = read_status(console, console.installation())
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
) -> None:
    """Watch the board live. Ctrl-C ends it."""
    if record and record.exists():
        raise UserError(f"{record} already exists. Choose another name.")
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        console: Console | None = stack.enter_context(closing(Console(open_port(port))))
        assert console
        console.greet()
        installation = console.installation()
        recorder = None
        if record:
            file = stack.enter_context(record.open("x", encoding="utf-8", newline=""))
            recorder = CsvRecorder(file, list(installation.inputs))
        live = stack.enter_context(Live(console=out, auto_refresh=False))
        end = time.monotonic() + (float("inf") if seconds is None else seconds)
        shown = None
        while True:
            started = time.monotonic()
            try:
                if console is None:
                    console = stack.enter_context(closing(reconnect(port, 1)))
                    installation = console.installation()
                now = read_status(console, installation)
            except NoBoard:
                if console:
                    console.close()
                console = None
                live.update(
                    Text("The board is not answering. Waiting for it ...", "yellow"), refresh=True
                )
            else:
                live.update(render_status(now, fahrenheit), refresh=True)
                if recorder:
                    recorder.add(now)
                # A pipe or a file cannot be redrawn, so it gets a page for each change.
                if not out.is_terminal and shown != (shown := (now["fans"], now["faults"])):
                    out.print(render_status(now, fahrenheit))
            if time.monotonic() >= end:
                break
            time.sleep(max(started + _REFRESH_S - time.monotonic(), 0))


def faults(
    port: Port = None,
    clear: Annotated[bool, typer.Option("--clear", help="Erase them after showing them.")] = False,
    fahrenheit: Fahrenheit = False,
) -> None:
    """Explain the stored faults, and what to check."""
    with connect(port) as console:
        stored, active = console.ask("faults"), console.ask("status")["faults"]
        totals = stored.pop("totals")
        for code in sorted({*stored, *active}):
            entry = stored.get(code, {"count": 1, "readings": {}})
            readings = in_column_units(entry["readings"]).items()
            first = ", ".join(f"{n} {show_value(n, v, fahrenheit)}" for n, v in readings)
            times = "once" if entry["count"] == 1 else f"{entry['count']} times"
            say_list(
                f"{describe_fault(code)}: {times}, {'active now' if code in active else 'not now'}",
                [FAULTS[code].check] * (code in FAULTS)
                + [f"The first time: {first}."] * bool(first),
            )
        if not (stored or active):
            say("No faults are stored.")
        peak_dc = totals["peak_coolant_dc"]
        say_list(
            "Totals",
            [f"Peak coolant: {show_value('coolant_c', peak_dc and peak_dc / 10, fahrenheit)}"]
            * bool(peak_dc)
            + [
                f"{name.capitalize()}: {s / 3600:.2f} hours"
                for name, s in sorted(totals["fan_s"].items())
            ]
            + [f"{name}: {n} relay cycles" for name, n in sorted(totals["relay_cycles"].items())],
        )
        if clear:
            console.ask("clear")
            say("\nThe stored faults are erased. Any that is still there will come back.")
