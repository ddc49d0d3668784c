"""What the commands that use a board share: its port, and a test's questions and waits."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any

from rich.prompt import Prompt as Question
from rich.text import Text

from radfan_tools.api.board import Board
from radfan_tools.api.steps import Steps
from radfan_tools.commands.common import out, say, words
from radfan_tools.errors import UserError
from radfan_tools.host.port import SerialPort
from radfan_tools.protocol.script import FAIL, PASS, Ask, Prompt, Step, Wait
from radfan_tools.schema.units import System

_WORDS = {"y": "yes", "n": "no", "s": "skip"}
_KEEP_ALIVE_S = 0.25


@contextmanager
def open_board(device: str | None, units: System | None = None) -> Iterator[Board]:
    """With no device, the one board that is plugged in."""
    with closing(SerialPort(device)) as port:
        yield Board(port, port.reopen, close=port.close, units=units, clock=time)


@contextmanager
def overriding(board: Board) -> Iterator[None]:
    """However it ends, the board's overrides end with it."""
    try:
        yield
    finally:
        with suppress(UserError):
            board.release()


def ask_user(question: str, choices: str) -> str:
    """There is no default, so that leaning on Enter confirms nothing."""
    words = [_WORDS.get(choice, choice) for choice in choices]
    hint = "0 to 9" if choices.isdigit() else "/".join(words)
    try:
        while True:
            answer = Question.ask(Text(f"\n{question} [{hint}]"), console=out).strip().lower()
            if answer in (*choices, *words):
                return answer[0]
    except EOFError:
        raise UserError("This needs answers at a keyboard. Run it in a terminal.") from None


@contextmanager
def _kept_alive(board: Board) -> Iterator[None]:
    """While the user thinks. If the board ends an override, the test itself finds that out."""
    done = threading.Event()

    def keep() -> None:
        with suppress(UserError):
            while not done.wait(_KEEP_ALIVE_S):
                board.keep_alive()

    thread = threading.Thread(target=keep, daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def run_to_its_end(
    board: Board, test: Steps[Any], ask: Ask, tell: Callable[[Step], object] = lambda step: None
) -> None:
    answer = None
    while event := test.next(answer):
        answer = None
        if isinstance(event, Prompt):
            with _kept_alive(board):
                answer = ask(event.text, event.choices)
        elif isinstance(event, Wait):
            end_s = board.clock.monotonic() + event.seconds
            while (left_s := end_s - board.clock.monotonic()) > 0:
                board.clock.sleep(min(left_s, _KEEP_ALIVE_S))
                with suppress(UserError):
                    board.keep_alive()
        else:
            tell(event)


def say_step(step: Step) -> None:
    style = {PASS: "green", FAIL: "bold red"}.get(step.verdict)
    say(f"  {step.verdict} {words(step.remedy)}", style)
