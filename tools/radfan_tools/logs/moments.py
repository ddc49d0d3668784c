"""A long drive's moments, in a tenth of the memory that a list would take."""

import pickle
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from radfan_tools.logs.drive import Moment

_BATCH = 5000


class PackedMoments(Sequence[Moment]):
    def __init__(self) -> None:
        self._packed: list[bytes] = []
        self._latest: list[Moment] = []

    def append(self, moment: Moment) -> None:
        if len(self._latest) == _BATCH:
            fields = [(one.time_ms, one.values, one.event) for one in self._latest]
            self._packed.append(zlib.compress(pickle.dumps(fields), 1))
            self._latest = []
        self._latest.append(moment)

    def _batch(self, number: int) -> list[Moment]:
        if number == len(self._packed):
            return self._latest
        return [Moment(*one) for one in pickle.loads(zlib.decompress(self._packed[number]))]

    def __len__(self) -> int:
        return _BATCH * len(self._packed) + len(self._latest)

    def __iter__(self) -> Iterator[Moment]:
        for number in range(len(self._packed) + 1):
            yield from self._batch(number)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        number, place = divmod(range(len(self))[index], _BATCH)
        return self._batch(number)[place]
