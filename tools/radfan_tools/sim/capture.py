"""A recording of a bus, as stimuli."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import ceil
from pathlib import Path
from statistics import median_low

from radfan.inputs.can.replies import Replies
from radfan_tools.errors import UserError
from radfan_tools.logs.content import Content, Progress
from radfan_tools.logs.drive import Stimulus
from radfan_tools.logs.frames import FORMATS, frames_of
from radfan_tools.logs.table import LIMIT_MB
from radfan_tools.logs.times import Clock
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.can import obd
from radfan_tools.schema.can.settings import CanInput
from radfan_tools.schema.units import show_time
from radfan_tools.words import Key, Message, Remedy

_SAME_MS = 8


class _Arrivals:
    """How often each signal comes."""

    def __init__(self, entries: dict[str, CanInput]) -> None:
        self._entries, self._replies = entries, Replies(self._take_reply)
        self._named_by = cache(self._names_for)
        self._now_ms = 0
        self.last_ms: dict[str, int] = {}
        self._gaps_ms: dict[str, Counter[int]] = {name: Counter() for name in entries}

    def _names_for(self, key: int) -> list[str]:
        entries = self._entries.items()
        return [n for n, e in entries if e.pid is None and not (key ^ e.key) & e.key_mask]

    def _came(self, name: str) -> None:
        # Two ECUs that answer one request are one arrival.
        if (gap_ms := self._now_ms - self.last_ms.get(name, self._now_ms)) >= _SAME_MS:
            self._gaps_ms[name][gap_ms] += 1
        if gap_ms >= _SAME_MS or name not in self.last_ms:
            self.last_ms[name] = self._now_ms

    def _take_reply(self, frame: bytearray, sender: int) -> bool:
        for name, entry in self._entries.items():
            if entry.pid == frame[8] or (entry.pid, frame[8]) == obd.COOLANT_PIDS:
                self._came(name)
        return False

    def add(self, time_ms: int, key: int, data: bytes) -> None:
        self._now_ms, bits = time_ms, int.from_bytes(data, "little")
        if obd.is_to_a_tester(key):
            self._replies.hear(bytearray([0] * 5 + [len(data), *data.ljust(8, b"\0")]), key)
        for name in self._named_by(key):
            pages = (bit for page in self._entries[name].when for bit in page.levels(page.value))
            if all(bits >> at & 1 == on for at, on in pages):
                self._came(name)

    def period_ms(self, name: str) -> int | None:
        gaps_ms = self._gaps_ms[name]
        return median_low(gaps_ms.elements()) if gaps_ms else None


class Capture:
    """It is read through once to check it, and again as it is played, so it takes no memory."""

    def __init__(
        self,
        path: Path,
        installation: AnyInstallation,
        given: str | bytes | None = None,
        progress: Progress = lambda share: None,
    ) -> None:
        """If its content is `given`, `path` only names it in messages."""
        self.path = path
        if not installation.can_inputs:
            raise UserError(Message("This configuration has no CAN inputs. {}", Remedy.ADD_CAN))
        self._content = Content(path, LIMIT_MB, given)
        self._content.progress = progress
        arrivals, self.duration_ms = _Arrivals(installation.can_inputs), -1
        clock = Clock(None, None)
        for time_us, key, data in self._frames(clock):
            self.duration_ms = time_us // 1000
            arrivals.add(self.duration_ms, key, data)
        self._content.progress = lambda share: None
        if self.duration_ms < 0:
            raise UserError(f"{path} has no CAN frames. radfan reads {FORMATS}.")
        self.notes = [f"{path}: {note}" for note in clock.notes("The bus is silent through it.")]
        self.taken: list[str] = []
        for name, entry in installation.can_inputs.items():
            if name not in arrivals.last_ms:
                self.notes.append(f"{path} has no {entry.message}, so {name} is silent throughout.")
                continue
            period_ms = arrivals.period_ms(name)
            how_often = f"every {show_time(period_ms)}" if period_ms else "once"
            self.taken.append(f"{name:<15}{entry.message}, {how_often}")
            limit_ms = entry.timeout or installation.settings.can.timeout
            if period_ms and 2 * period_ms >= limit_ms:
                words = '{} comes {}, and has failed after {}. Give {} timeout = "{} s".'
                facts = show_time(limit_ms), Key(f"can_inputs.{name}"), ceil(3 * period_ms / 1000)
                self.notes.append(Message(words, name, how_often, *facts))

    def _frames(self, clock: Clock) -> Iterator[tuple[int, int, bytes]]:
        count = 0
        try:
            for time_s, key, data in frames_of(self._content):
                yield round(1e6 * clock.advance(time_s)), key, data
                count += 1
        except UserError:
            raise
        except Exception as error:  # python-can's errors share no other base.
            raise UserError(
                f"{self.path}: cannot read frame {count + 1}: {str(error)[:200]}\n"
                f"radfan reads {FORMATS}."
            ) from None

    def stimuli(self) -> Iterator[Stimulus]:
        for time_us, key, data in self._frames(Clock(None, None)):
            yield (time_us // 1000, "can_frame", time_us, key, list(data))
