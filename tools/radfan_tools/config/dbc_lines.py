"""Finds each signal's own lines in a DBC file, so that a flaw elsewhere cannot touch it.

cantools refuses a whole file for one bad line. It is given only the lines of the wanted signal.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

_AS_TYPED = str.maketrans("\u201c\u201d\u201e\u2212\u2013\xa0", '"""-- ')
_COMMENT = re.compile(
    r'(?ms)^[ \t]*CM_[^"\n]*"(?:[^"\n]*"[ \t;,]*$|(?:(?!^[ \t]*(?:CM_|VAL_|BA_)).)*?"\s*;)'
)
_MESSAGE = re.compile(r"(?i)BO_\s+(0x[\da-f]{1,8}|\d{1,10})\s+([^\s:]+)\s*:?\s*(\d{0,3})")
# Any other line may be a spoilt heading, whose signals must not be taken for the last message's.
_IS_NO_HEADING = re.compile(r"(?i)(?!.*BO_ )(//|SG|CM_|.*\d\|)")
_LONGEST_LINE = 20_000
_SIGNAL = re.compile(r'(?i)SG_\s+([^\s:]+)\s*(m\d*m?)?\s*:([^\["]*)[^"]*(?:"([^"]*)")?')
_ABOUT_A_SIGNAL = re.compile(r"(?i)(VAL_|SIG_VALTYPE_|SG_MUL_VAL_)\s+(\d{1,10})\s+([^\s:]+)(.*)")
_ATTRIBUTE = re.compile(
    r'(?i)BA_(?:DEF_DEF_)?\s+"(\w+)"\s+(?:BO_\s+(\d{1,10})\s+)?"?([\w.]+)"?\s*;?$'
)
_QUOTED_CELL = re.compile(r'(?:^|([,;\t]))"\s*(?:[^"\s,;]|"" )[^"]*""')


@dataclass
class SignalLine:
    name: str
    page: str  # M for a multiplexer, m2 for a signal in page 2, or nothing.
    layout: str
    unit: str


@dataclass
class MessageLines:
    number: int  # As the file has it, with its flag for 29 bits.
    name: str
    length: int
    signals: list[SignalLine] = field(default_factory=list)

    @property
    def identifier(self) -> int:
        return self.number & 0x7FFFFFFF

    @property
    def extended(self) -> bool:
        return self.number > 0x7FF


def _statements(text: str) -> Iterator[str]:
    """Without what a spreadsheet or a word processor adds."""
    text = "\n".join(line[:_LONGEST_LINE] for line in text.translate(_AS_TYPED).splitlines())
    for line in _COMMENT.sub("CM_", text).split("\n"):
        if quoted := _QUOTED_CELL.search(line):
            separator = quoted[1] or ","
            line = separator.join(next(csv.reader([line], delimiter=separator)))
        yield re.sub(r"\s+", " ", line).strip(" ,;").removeprefix('"')


def _plain(name: str) -> str:
    """As cantools takes a name."""
    return "_" + re.sub(r"\W", lambda mark: f"_{ord(mark[0])}", name, flags=re.ASCII)


class DbcLines:
    def __init__(self, text: str) -> None:
        self.messages: list[MessageLines] = []
        self.orphans: set[str] = set()  # Signals that are in no message.
        self._about: dict[tuple[int, str], list[tuple[str, str]]] = defaultdict(list)
        self._attributes: dict[tuple[str, int | None], str] = {}
        message = None
        for above, line in pairwise(["", *_statements(text)]):
            if found := _SIGNAL.match(line):
                page = re.sub("(?<=[0-9])m|^m$", "M", (found[2] or "").lower())
                signal = SignalLine(found[1], page, found[3].replace(" ", ""), found[4] or "")
                if not message:
                    self.orphans.add(signal.name)
                elif signal not in message.signals:
                    message.signals.append(signal)
            elif found := _MESSAGE.match(line):
                number = int(found[1], 16 if "x" in found[1].lower() else 10)
                message = MessageLines(number, found[2], int(found[3] or 8))
                self.messages.append(message)
            elif found := _ABOUT_A_SIGNAL.match(line):
                key = int(found[2]) & 0x7FFFFFFF, found[3]
                self._about[key].append((found[1].upper(), found[4]))
            elif found := _ATTRIBUTE.match(line):
                owner = int(found[2]) & 0x7FFFFFFF if found[2] else None
                self._attributes[found[1].lower(), owner] = found[3]
            elif (
                line and not _IS_NO_HEADING.match(line) and (not above or re.search(r"[\d_]", line))
            ):
                message = None

    def attribute(self, message: MessageLines, name: str) -> str:
        """The message's own, or else the file's."""
        found = (
            self._attributes.get((name.lower(), owner)) for owner in (message.identifier, None)
        )
        return next(filter(None, found), "")

    def _with_its_switches(self, message: MessageLines, signal: SignalLine) -> list[SignalLine]:
        chain = [signal]
        while chain[-1].page.startswith("m"):
            about = self._about[message.identifier, chain[-1].name]
            named = [rest.split()[:1] for keyword, rest in about if keyword == "SG_MUL_VAL_"]
            found = (s for s in message.signals if ([s.name] in named if named else s.page == "M"))
            if not (switches := [one for one in found if one not in chain]):
                break
            chain += switches
        return chain

    def alone(self, message: MessageLines, signal: SignalLine) -> str:
        """A DBC file with this signal first, and then only the multiplexers that it needs."""
        signals = self._with_its_switches(message, signal)
        lines, after = ['VERSION ""', "BO_ 1 Message: 8 Node"], []
        for one in signals:
            layout = re.sub(r"(?<!\d)\.", "0.", one.layout)
            layout = re.sub(r"(\([^,;]*);", r"\1,", layout)
            lines.append(f' SG_ {_plain(one.name)} {one.page} : {layout} [0|0] "" Node')
            for keyword, rest in self._about[message.identifier, one.name]:
                if keyword == "VAL_":
                    rest = " ".join(re.findall(r'-?\d+ "[^"\\]*"', rest))
                elif keyword == "SIG_VALTYPE_":
                    rest = ": " + rest.strip(": ")
                else:
                    switch, _, pages = rest.strip().partition(" ")
                    rest = f"{_plain(switch)} {pages}"
                after.append(f"{keyword} 1 {_plain(one.name)} {rest} ;")
        return "\n".join([*lines, "", *after, ""])
