"""Messages as data. A front end puts each into words for its own reader, with `worded`."""

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from typing import Any, Self


class Reader(Enum):
    COMMAND_LINE = 0
    APP = 1
    PROGRAM = 2


class Key(str):
    """A key of the user's file, such as `coolant.on_above`."""


class Message(str):
    """A template, and the facts for its `{}`s: quantities, keys, remedies or other messages.

    As a `str`, it is worded for a program.
    """

    template: "str | Remedy"
    facts: tuple[Any, ...]

    def __new__(cls, template: "str | Remedy", *facts: object) -> Self:
        message = super().__new__(cls, _filled(template, facts, Reader.PROGRAM))
        message.template, message.facts = template, facts
        return message

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.template, *self.facts

    def all_facts(self) -> Iterator[Any]:
        """With those of the messages inside it."""
        if isinstance(self.template, Remedy):
            yield self.template
        for fact in self.facts:
            yield from fact.all_facts() if isinstance(fact, Message) else [fact]


def joined(separator: str, messages: Iterable[str]) -> Message:
    facts = tuple(messages)
    return Message(separator.join(["{}"] * len(facts)), *facts)


def with_facts(text: Any, change: Callable[[Any], object]) -> Any:
    """With each fact put through `change`. Anything but a message is itself one fact."""
    if not isinstance(text, Message):
        return change(text)
    return Message(text.template, *(with_facts(fact, change) for fact in text.facts))


def worded(text: Any, reader: Reader) -> str:
    if isinstance(text, Remedy):
        return _filled(text, (), reader)
    return _filled(text.template, text.facts, reader) if isinstance(text, Message) else str(text)


def _filled(template: "str | Remedy", facts: tuple[Any, ...], reader: Reader) -> str:
    if isinstance(template, Remedy):
        wordings: tuple[str, ...] = template.value
        template = wordings[reader.value if reader.value < len(wordings) else 0]
    return template.format(*(worded(fact, reader) for fact in facts))


class Remedy(Enum):
    """What is done by a command or a flag at the command line, and otherwise elsewhere.

    Each has its words for the command line, for the app, and, if they differ from the first, for a
    program. One with a `{}` is the template of a `Message`.
    """

    INSTALL = ("Run `radfan flash` with your file.", "Use the Install screen.")
    UPDATE = ("Run `radfan update`.", "Update it on the Install screen.")
    PULL = ("Get its file with `radfan pull`", "Get its file with “Open the board's settings”")
    WAKE = (
        "If it is paused, run `radfan service --resume`. If it is new, run `radfan flash`.",
        "If it is new, go to Install.",
    )
    PAUSE = (
        "If radfan is running, run `radfan service` first.",
        "If radfan is running, run “radfan service” first, on the command line.",
    )
    REPLACE_MAIN = (
        "Add --force to replace it; a copy stays on the board.",
        "If you replace it, a copy stays on the board.",
        "Pass replace_main=True to replace it; a copy stays on the board.",
    )
    CHANGE_BOARD = ("correct the file's board line", "change Board under Set up")
    FOR_BOARD = ("with --board {}", "as the board {}", "as the board {}")
    LOOK = ("Run `radfan status`", "Look at the Watch screen")
    STATUS = ("`radfan status`", "the Watch screen")
    SHEET = ("that `radfan wiring` draws", "on the wiring sheet")
    SET = ("run `radfan set {}={}`", "set {} to {}")
    KEEP_SHIFT = (
        "run `radfan set --from-button`",
        "choose “Write it into the set-up”, under Watch",
        "pass its `changes` to `change`",
    )
    BENCH = ("run `radfan bench`", "run the bench test")
    SWEEP = ("`radfan bench --sweep {}`", "“radfan bench --sweep {}” (on the command line)")
    CALIBRATE = ("`radfan calibrate --write`", "“radfan calibrate --write” (on the command line)")
    FAN_TEST = ("`radfan test-fan`", "the fan test")
    FAN_RESULT = ("`radfan test-fan --json` wrote", "you saved after a fan test")
    DEMO_TESTER = (
        "the demo board in the app, or `radfan virtual --fan healthy`",
        "the demo board",
        "a DemoBoard",
    )
    HISTORY = ("`radfan history`", "the History screen")
    LIST = ("from `radfan list`", "from the list")
    LIST_INPUTS = ("`radfan list {}` shows the inputs.", "Set up shows the inputs.")
    ADD_CAN = ("`radfan can` adds them.", "Add them under Set up.", "`with_ecu` adds them.")
    FROM_AN_ECU = ("add --ecu, to take it from the car", "take it from an ECU", "give an ecu")
    WITHOUT = ("add --without {}", "do without {}", 'pass without="{}"')
    SIGNAL_UNIT = ("add --unit {}=UNIT", "fill in Unit", "pass its unit")
    GIVE_CAPTURE = (
        "Give it as a capture, with --can-log",
        "Choose it together with a log",
        "Pass it as `capture`",
    )
    NAME_COLUMN = (
        "add --column {0}={1}",
        "type {1} as the column for {0}, under “Columns and units”",
        'pass columns={{"{0}": "{1}"}}',
    )
    NAME_UNIT = (
        "add --unit {0}={1}",
        "give {1} as the unit of {0}, under “Columns and units”",
        'pass column_units={{"{0}": "{1}"}}',
    )
    # Where it was that the user went wrong.
    IN_COLUMNS = ("--column {}={}", "The column for {}, {}", 'columns["{}"], {}')
    IN_UNITS = ("--unit {}={}", "The unit of {}, {}", 'column_units["{}"], {}')
    IN_FILE = ("{}: ", "", "{}: ")
