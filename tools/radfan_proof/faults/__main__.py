"""Usage: python -m radfan_proof.faults SEED [FROM_S TO_S]   one run, as a timeline
python -m radfan_proof.faults FIRST..LAST          only the fault runs, of these seeds"""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress

from radfan_proof.faults.campaign import fault_runs, run_figures, workers
from radfan_proof.faults.oracle.expected import Expected
from radfan_proof.faults.run import play
from radfan_proof.faults.setups import draw_setup
from radfan_proof.faults.spans import stretches
from radfan_proof.faults.transcript import Transcript
from radfan_proof.figures import report

Events = Iterator[tuple[int, str, str]]


def _events(transcript: Transcript) -> Events:
    for name in ("key", "engine", "coolant_c"):
        if (
            name not in transcript.wires
            or transcript.wires[name].changes != transcript.truth[name].changes
        ):
            yield from ((t, "truth", f"{name}={v:g}") for t, v in transcript.truth[name].changes)
    for name, wire in transcript.wires.items():
        yield from (
            (t, "wire", f"{name}={v if isinstance(v, str) else f'{v:g}'}") for t, v in wire.changes
        )
    for name in transcript.file.outputs:
        changes = transcript.pin(name).changes
        for i, (time_ms, level) in enumerate(changes):
            # Of a ramp or a blinking lamp, only the ends.
            if not (0 < i < len(changes) - 1 and changes[i + 1][0] - changes[i - 1][0] < 650):
                yield time_ms, "PIN", f"{name}={level}"
    yield from ((t, "CODES", " ".join(codes) or "none") for t, codes in transcript.codes.changes)
    yield from ((t, "board", kind) for t, kind in transcript.failures[:50])
    for boot in transcript.boots:
        yield boot.reset_ms, "board", f"{boot.cause} reset" + (", minimal" if boot.minimal else "")
        if boot.stop_ms is not None:
            yield boot.stop_ms, "board", "main.py ends"
    for request in transcript.requests:
        yield request.sent_ms, "console", f"{request.line!r} (accepted at {request.accepted_ms} ms)"


def _expectations(transcript: Transcript) -> Events:
    x = Expected(transcript)
    for fan in x.fans:
        for name in dict.fromkeys(one.name for one in (*x.demands[fan], *x.caps[fan])):
            when = x.named(fan, name)
            for word, mask in (("", when.surely), ("perhaps ", when.possibly & ~when.surely)):
                for start_ms, end_ms in stretches(mask, transcript.end_ms):
                    if not word or end_ms - start_ms > 1500:
                        yield start_ms, "oracle", f"{fan.name}: {word}{name} (to {end_ms / 1000})"


def show_run(seed: int, from_s: float = 0, to_s: float = float("inf")) -> None:
    result, transcript = play(seed)
    breaches = result.verdict.breaches
    print(result.description, *draw_setup(seed).overrides, sep="\n  ")
    events = [(breach.time_ms, "BREACH", breach.detail) for breach in breaches]
    if transcript:
        events += _events(transcript)
        with suppress(Exception):  # If the oracle raises, that is already among the breaches.
            events += _expectations(transcript)
    lines: dict[tuple[int, str], list[str]] = {}
    for time_ms, source, text in events:
        if from_s <= time_ms / 1000 <= to_s:
            lines.setdefault((time_ms, source), []).append(text)
    for (time_ms, source), texts in sorted(lines.items()):
        print(f"{time_ms / 1000:9.2f} {source:<8}{', '.join(texts)}")
    print("\n".join(map(str, breaches)) or "No rule was broken.")
    sys.exit(bool(breaches))


def main(words: list[str]) -> None:
    if ends := re.fullmatch(r"(\d+)\.\.(\d+)", " ".join(words)):
        if not (seeds := range(int(ends[1]), int(ends[2]) + 1)):
            sys.exit("The first seed must not be above the last.")
        with workers() as pool:
            report(("Seeded fault runs", lambda: run_figures(fault_runs(pool, seeds))))
    if not (1 <= len(words) <= 3 and all(map(str.isdigit, words))):
        sys.exit(__doc__)
    show_run(*map(int, words))


if __name__ == "__main__":
    main(sys.argv[1:])
