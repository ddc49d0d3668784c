"""One drive's rows, from the frames that hold them."""

import csv
import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any, NamedTuple, TextIO

from radfan.core import readings, reasons
from radfan.storage import frames
from radfan.storage.summary import TICK_MS
from radfan_tools.errors import UserError
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.units import clock
from radfan_tools.schema.wires import Spec

_STATES = {readings.SHORTED: "short", readings.OPEN: "open", readings.SILENT: "silent"}
_GAP_MS = 20_000  # Stretches that follow each other are closer, unless the car was asleep.
_SHORTEST_MS = 40  # The least that a switch must last, for a replay to see it.
_RESTARTING = "restarting"


@dataclass(frozen=True)
class Sample:
    time_ms: int
    inputs: dict[str, Value]  # Only those that had something to show.
    levels: list[int]  # One for each fan, as are the reasons.
    reasons: list[str]
    outputs: dict[str, int]  # Those that are not a fan's.
    faults: list[str]
    on_bench: bool = False
    event: str = ""


class Stretch(NamedTuple):
    drive: int
    layout: int
    first_tick: int
    flags: int
    rows: list[int]


def stretch_of(body: bytes) -> Stretch:
    drive, layout, first_tick, flags, *rows = frames.to_numbers(body)
    return Stretch(drive, layout, first_tick, flags, rows)


def layout_id(body: bytes) -> int:
    return zlib.crc32(body) & 0xFFFF


def fan_outputs(fans: Iterable[Spec], levels: Iterable[int]) -> dict[str, int]:
    """By column: 1 for a relay that is on, or a duty in thousandths."""
    outputs: dict[str, int] = {}
    for fan, level in zip(fans, levels, strict=True):
        if "duties" in fan:
            off, low, high = fan["duties"]
            outputs[fan["columns"][0]] = low + (high - low) * level // 1000 if level else off
        else:
            outputs |= zip(fan["columns"], fan["relays"][level], strict=True)
    return outputs


class Layout:
    """What each channel of a recording is. It is stored with it, since wiring can change."""

    def __init__(self, body: bytes) -> None:
        text, _, codes = body.decode().partition("\n")
        self._facts: dict[str, Any] = json.loads(text)
        self._codes = codes.split()
        self.preset: str = self._facts["preset"]
        self.inputs: list[str] = self._facts["inputs"]
        self.fans: list[Spec] = self._facts["fans"]
        self.others: list[str] = self._facts["others"]
        self.sample_ms: int = self._facts["sample_ms"]
        self._on_can = {self.inputs[i] for i in self._facts["on_can"]}

    def samples(self, stretch: Stretch) -> Iterator[Sample]:
        values = [0] * (2 * len(self.fans) + len(self._facts["steps"]) + 4)
        numbers, tick = iter(stretch.rows), stretch.first_tick
        for ticks in numbers:
            moved = next(numbers)
            for place in range(len(values)):
                values[place] += frames.unfold(next(numbers)) if moved >> place & 1 else 0
            tick += ticks
            yield self._sample(tick * TICK_MS, values)

    def _sample(self, time_ms: int, values: list[int]) -> Sample:
        facts, numbers = self._facts, iter(values)
        sensors, levels = (
            [*islice(numbers, len(facts["steps"]))],
            [*islice(numbers, len(self.fans))],
        )
        on, *places, silent, low_codes, high_codes = numbers
        levels, places = ([first, *(first + n for n in rest)] for first, *rest in (levels, places))
        outputs = [name for name in self.others if name not in facts["unrecorded"]]
        inputs: dict[str, Value] = {
            self.inputs[place]: "silent" if silent >> bit & 1 else on >> bit & 1
            for bit, place in enumerate(facts["switches"])
        }
        for (place, step), value in zip(facts["steps"], sensors, strict=True):
            name = self.inputs[place]
            if value > readings.NOTHING_YET:
                inputs[name] = round(value * step, 3)
            elif value in _STATES and (value != readings.SILENT or name in self._on_can):
                inputs[name] = _STATES[value]
        on >>= len(facts["switches"])
        active = high_codes << frames.CODES_IN_A_CHANNEL | low_codes
        return Sample(
            time_ms,
            inputs,
            levels,
            [reasons.RECORDED[i if i < len(reasons.RECORDED) else 0] for i in places],
            {name: on >> bit & 1 for bit, name in enumerate(outputs)},
            [code for bit, code in enumerate(self._codes) if active >> bit & 1],
            bool(on >> len(outputs)),
        )


@dataclass
class Recording:
    number: int
    layout: Layout
    samples: list[Sample] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # What is missing from it.

    @property
    def _end_ms(self) -> int:
        return self.samples[-1].time_ms if self.samples else 0

    def note_any_gap(self, until_tick: int) -> None:
        end_ms, until_ms = self._end_ms, until_tick * TICK_MS
        if until_ms - end_ms > _GAP_MS and not (self.samples and _is_parked(self.samples[-1])):
            why = "It was damaged, or newer drives have taken its place."
            self.notes.append(f"{clock(end_ms)} to {clock(until_ms)} is missing. {why}")

    def add_stretch(self, stretch: Stretch) -> None:
        samples, end_ms, (event, overflowed) = self.samples, self._end_ms, divmod(stretch.flags, 2)
        self.note_any_gap(stretch.first_tick)
        if event and samples:
            fans = len(self.layout.fans)
            samples.append(
                Sample(
                    end_ms + TICK_MS,
                    {},
                    [0] * fans,
                    [_RESTARTING] * fans,
                    {},
                    [],
                    event=frames.EVENTS[event],
                )
            )
        if event > 1:
            lost = (
                " Up to a minute before that was not saved."
                if frames.EVENTS[event] != "reset"
                else ""
            )
            self.notes.append(
                f"At {clock(end_ms)} the board restarted, after a {frames.EVENTS[event]}.{lost}"
            )
        for number, sample in enumerate(self.layout.samples(stretch)):
            # The board stores no row while nothing moves.
            while number and sample.time_ms - samples[-1].time_ms > 1.5 * self.layout.sample_ms:
                samples.append(
                    replace(samples[-1], time_ms=samples[-1].time_ms + self.layout.sample_ms)
                )
            if samples:
                time_ms = max(sample.time_ms, samples[-1].time_ms + _SHORTEST_MS)
            else:
                time_ms = sample.time_ms if sample.time_ms > 1000 else 0
            samples.append(replace(sample, time_ms=time_ms))
        if overflowed:
            self.notes.append(
                f"Before {clock(samples[-1].time_ms)}, something changed too often to be recorded "
                "in full. Look for a loose wire."
            )

    def write_csv(self, file: TextIO) -> None:
        """With the trace's columns, and then `event`."""
        layout, writer = self.layout, csv.writer(file, lineterminator="\n")
        columns = [column for fan in layout.fans for column in fan["columns"]]
        duties = [fan["columns"][0] for fan in layout.fans if "duties" in fan]
        writer.writerow(
            ["time_s", *layout.inputs, *columns, *layout.others, "reason", "faults", "event"]
        )
        for sample in self.samples:
            outputs = fan_outputs(layout.fans, sample.levels)
            inputs = (sample.inputs.get(name, "") for name in layout.inputs)
            reason = sample.reasons[0]
            if len(set(sample.reasons)) > 1:
                pairs = zip(layout.fans, sample.reasons, strict=True)
                reason = "; ".join(f"{fan['name']}: {why}" for fan, why in pairs)
            writer.writerow(
                [
                    f"{sample.time_ms / 1000:.3f}",
                    *inputs,
                    *(outputs[name] / 10 if name in duties else outputs[name] for name in columns),
                    *(sample.outputs.get(name, "") for name in layout.others),
                    reason,
                    " ".join(sample.faults),
                    sample.event,
                ]
            )


def _is_parked(sample: Sample) -> bool:
    return sample.inputs.get("ignition", 1) != 1 and not any(sample.levels)


def recording_of(
    number: int, stretches: Iterable[Stretch], layouts: Mapping[int, bytes], ticks: int
) -> Recording:
    """`ticks` is its length, if that is known. Raises UserError if nothing can be read."""
    own = {s.first_tick: s for s in stretches if s.drive == number and s.layout in layouts}
    if not own:
        raise UserError(
            f"The board has no recording of drive {number}. Newer drives have taken its place, "
            "or it was damaged. Choose a later drive."
        )
    last = own[max(own)]
    recording = Recording(number, Layout(layouts[last.layout]))
    for tick in sorted(own):
        if own[tick].layout == last.layout:
            recording.add_stretch(own[tick])
    recording.note_any_gap(ticks)
    if any(sample.on_bench for sample in recording.samples):
        recording.notes.append("A bench test overrode the fans in it, which a replay will not do.")
    return recording
