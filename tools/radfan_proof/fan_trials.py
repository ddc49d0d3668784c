"""Tests made-up fans through a board's console, and holds each result against the truth."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple

from radfan_proof.fake_board import FakeBoard
from radfan_proof.figures import Figure, report
from radfan_tools.commands.on_board import open_board, run_to_its_end
from radfan_tools.config.load import load
from radfan_tools.config.pack import board_content
from radfan_tools.fake.loose_fan import LooseFan
from radfan_tools.fan_test.procedure import Procedure
from radfan_tools.fan_test.result import READY, FanResult
from radfan_tools.host import uf2
from radfan_tools.host.bundle import firmware_files
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.script import PASS, play
from radfan_tools.schema.wires import Spec
from radfan_tools.sim.loose_fans import draw_fan, stand_spec

SENSORS = {
    "both": (),
    "current": ("inputs.fan_rpm=none",),
    "tachometer": ("inputs.fan_current_a=none",),
}
_HURRY = 6
_BOARDS = ("pico", "esp32-devkit")
# What each defect may be called. Without one of the sensors, some cannot be told apart.
_NAMES = {
    "healthy": {"healthy"},
    "open": {"open", "still"},
    "jammed": {"jammed", "still", "faulty"},
    "drags": {"drags", "deaf"},  # One that drags badly is at its limit at every duty.
    "deaf": {"deaf"},
}


class BoardStream:
    """A fake board's console. Its time passes as the host waits for a reply."""

    def __init__(self, board: FakeBoard) -> None:
        self._board = board

    def write(self, data: bytes, /) -> None:
        self._board.chip.usb.send(data)

    def read(self, size: int, /) -> bytes:
        received = self._board.chip.usb.received_by_host
        for _ in range(500):
            if received:
                break
            self._board.wait(0.02)
        data = bytes(received)
        received.clear()
        return data


def tester_with(fan: Spec, *settings: str) -> FakeBoard:
    board = FakeBoard("fan-tester", *settings)
    board.loose_fan = LooseFan(
        stand_spec(board.installation, fan) or {}, board.chip, board.signal_wires
    )
    board.wait(1)
    return board


def only_agrees_to_begin(question: str, choices: str) -> str:
    """So that no verdict owes anything to a user who can see the fan."""
    return "y" if question.endswith(READY) else "s"


def run_test(
    board: FakeBoard,
    fan: Spec,
    good: FanResult | None = None,
    ask: Callable[[str, str], str] = only_agrees_to_begin,
) -> FanResult:
    console = Console(BoardStream(board))
    procedure = Procedure(
        console, board.installation, BenchSession(console, board.installation), good
    )
    result = play(
        procedure.run("pwm" if fan["pwm"] else "plain"), ask, lambda step: None, board.wait
    )
    assert result
    return result


class Outcome(NamedTuple):
    seed: int
    fan: Spec
    sensors: str
    result: FanResult

    @property
    def window_error(self) -> float:
        signal, (low, high) = self.result.signal, self.fan["window"]
        return float(max(abs(signal.min_pct - low), abs(signal.max_pct - high))) if signal else 100

    def signal_is_wrong(self) -> bool:
        fan, signal = self.fan, self.result.signal
        if not signal or not fan["hz"][0] <= signal.frequency_hz <= fan["hz"][1]:
            return True
        if signal.off_pct is None:
            return bool(fan["stops"])
        stops = signal.off_pct >= fan["valid"][0] or fan["no_signal"] == "stops"
        stops = stops and signal.off_pct < fan["window"][0] - fan["hysteresis"]
        return not stops or signal.no_signal != fan["no_signal"]


def setup_of(seed: int) -> tuple[str, tuple[str, ...]]:
    sensors = list(SENSORS)[seed % len(SENSORS)]
    return sensors, (f"board={_BOARDS[seed // 3 % len(_BOARDS)]}", *SENSORS[sensors])


def on_the_fake_chip(seed: int) -> Outcome:
    fan, (sensors, settings) = draw_fan(seed), setup_of(seed)
    board = tester_with(fan, *settings)
    try:
        return Outcome(seed, fan, sensors, run_test(board, fan))
    finally:
        board.close()


def on_the_virtual_board(seed: int) -> Outcome:
    """On MicroPython, through a serial port, with the board's time hurried."""
    fan, (sensors, settings) = draw_fan(seed), setup_of(seed)
    installation = load("fan-tester", settings)
    with tempfile.TemporaryDirectory() as name:
        link, flash = Path(name, "tty"), Path(name, "flash")
        flash.write_bytes(
            uf2.filesystem_image(board_content(installation, firmware_files()), uf2.PICO_SECTORS)
        )
        options = {
            "link": link,
            "flash": flash,
            "fan": seed,
            "speed": _HURRY,
            "board": installation.settings.board,
        }
        command = [
            sys.executable,
            "-m",
            "radfan_tools",
            "virtual",
            *(f"--{k}={v}" for k, v in options.items()),
        ]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout
                process.stdout.readline()
                with open_board(str(link)) as board:
                    test = board.fan_test("pwm" if fan["pwm"] else "plain")
                    board.clock = SimpleNamespace(
                        monotonic=lambda: time.monotonic() * _HURRY,
                        sleep=lambda duration_s: time.sleep(duration_s / _HURRY),
                    )
                    run_to_its_end(board, test, only_agrees_to_begin)
            finally:
                process.terminate()
    assert test.result
    return Outcome(seed, fan, sensors, test.result)


def fan_figures(
    pool: Executor, seeds: range, test: Callable[[int], Outcome] = on_the_fake_chip
) -> Iterator[Figure]:
    outcomes = list(pool.map(test, seeds))
    healthy = [o for o in outcomes if o.fan["defect"] == "healthy"]
    modules = [o for o in healthy if o.fan["pwm"]]
    # A module with only a current sensor cannot be checked for drag, and the result says so.
    open_ended = [o for o in outcomes if o.result.condition in ("drag unknown", "too large")]
    wrong = {
        "Bad fans that passed": [
            o for o in outcomes if o not in healthy and o.result.verdict == PASS
        ],
        "Wrong polarities": [
            o for o in outcomes if o.result.signal and o.result.signal.polarity != o.fan["polarity"]
        ],
        "Healthy modules with a wrong frequency, off duty or fail-safe": [
            o for o in modules if o.signal_is_wrong()
        ],
        "Healthy modules with a window over 3 points out": [
            o for o in modules if o.window_error > 3
        ],
        "Fans given a wrong condition": [
            o
            for o in outcomes
            if o not in open_ended and o.result.condition not in _NAMES[o.fan["defect"]]
        ],
    }
    counts = Counter(f"{o.fan['defect']}: {o.result.condition}" for o in outcomes)
    print(f"    {dict(sorted(counts.items()))}")
    yield Figure("Fans", len(outcomes), at_least=1)
    for title, found in wrong.items():
        for o in found[:10]:
            truth = f"Seed {o.seed}, {o.sensors}, {o.fan['defect']}"
            print(f"    {truth}: {o.result.condition}, {o.result.signal}")
        yield Figure(title, len(found), 0)
    yield Figure("Worst window, points", max((o.window_error for o in modules), default=0))
    yield Figure("Incomplete, for want of a tachometer or over the limit", len(open_ended))
    needless = [o for o in open_ended if o in healthy and o.sensors != "current"]
    yield Figure("Healthy fans with a tachometer that were left incomplete", len(needless), 0)
    yield Figure("Longest test, s", max(o.result.took_s for o in outcomes), 300)


if __name__ == "__main__":
    place = on_the_virtual_board if "--virtual" in sys.argv else on_the_fake_chip
    chosen = range(*(int(word) for word in sys.argv[1:] if word.isdigit()))
    with ProcessPoolExecutor(4) as executor:
        report(("Fans", lambda: fan_figures(executor, chosen, place)))
