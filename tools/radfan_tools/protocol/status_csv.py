"""Records a board's inputs as a file that `radfan replay` reads."""

import csv
from typing import TextIO

from radfan_tools.protocol.status import Status
from radfan_tools.schema.inputs import SIGNALS


class StatusCsv:
    def __init__(self, file: TextIO, names: list[str]) -> None:
        self._file, self._names = file, names
        self._writer = csv.writer(file, lineterminator="\n")
        self._writer.writerow(["time_s", *names])

    def add(self, time_s: float, status: Status) -> None:
        cells = [self._cell(name, status) for name in self._names]
        self._writer.writerow([f"{time_s:.2f}", *cells])
        self._file.flush()  # The laptop may be shut at any moment.

    @staticmethod
    def _cell(name: str, status: Status) -> object:
        value = status["inputs"].get(name)
        if value is not None:
            return value
        states = zip(SIGNALS[name].codes, ("short", "open"), strict=False)
        return next((state for code, state in states if code in status["faults"]), "")
