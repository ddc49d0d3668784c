"""`python -m radfan_proof.faults SEED [FROM_S TO_S]`: one run as a timeline, and its verdict."""

import sys
from collections.abc import Iterator

from radfan_proof.faults.run import Run, play
from radfan_proof.faults.setups import POOL, draw_setup
from radfan_proof.faults.spans import stretches


def _events(run: Run) -> Iterator[tuple[int, str, str]]:
    recording = run.recording
    for name in ("key", "engine", "coolant_c"):
        if (
            name not in recording.wires
            or recording.wires[name].changes != recording.truth[name].changes
        ):
            yield from ((t, "truth", f"{name}={v:g}") for t, v in recording.truth[name].changes)
    for name, wire in recording.wires.items():
        yield from (
            (t, "wire", f"{name}={v if isinstance(v, str) else f'{v:g}'}") for t, v in wire.changes
        )
    for name in recording.installation.outputs:
        changes = recording.pin(name).changes
        for i, (time_ms, level) in enumerate(changes):
            # Of a ramp or a blinking lamp, only the ends.
            if not (0 < i < len(changes) - 1 and changes[i + 1][0] - changes[i - 1][0] < 650):
                yield time_ms, "PIN", f"{name}={level}"
    yield from ((t, "CODES", " ".join(codes) or "none") for t, codes in recording.codes.changes)
    yield from ((t, "board", kind) for t, kind in recording.failures[:50])
    for boot in recording.boots:
        yield boot.reset_ms, "board", f"{boot.cause} reset{', to minimal mode' * boot.minimal}"
        if boot.stop_ms is not None:
            yield boot.stop_ms, "board", "main.py ends"
    for request in recording.requests:
        yield request.sent_ms, "console", f"{request.line!r} (accepted at {request.accepted_ms} ms)"
    for name, condition in run.verdict.notes.items():
        unsure = condition.possibly & ~condition.surely
        for word, mask in (("", condition.surely), ("perhaps ", unsure)):
            for start_ms, end_ms in stretches(mask, recording.end_ms):
                if not word or end_ms - start_ms > 1500:
                    yield start_ms, "oracle", f"{word}{name} (to {end_ms / 1000})"
    yield from ((breach.time_ms, "BREACH", str(breach)) for breach in run.verdict.breaches)


def main(seed: int, from_s: float = 0, to_s: float = float("inf")) -> None:
    run = play(seed)
    print(run.description, *draw_setup(seed % POOL).overrides, sep="\n  ")
    lines: dict[tuple[int, str], list[str]] = {}
    for time_ms, source, text in _events(run):
        if from_s <= time_ms / 1000 <= to_s:
            lines.setdefault((time_ms, source), []).append(text)
    for (time_ms, source), texts in sorted(lines.items()):
        print(f"{time_ms / 1000:9.2f} {source:<8}{', '.join(texts)}")
    print("\n".join(map(str, run.verdict.breaches)) or "No rule was broken.")
    sys.exit(bool(run.verdict.breaches))


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 4 or not all(word.isdigit() for word in sys.argv[1:]):
        sys.exit(__doc__)
    main(*map(int, sys.argv[1:]))
