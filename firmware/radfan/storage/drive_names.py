"""What the recorder's files are called. A ring's files have its letter and a rising number."""

FOLDER = "radfan_drives"
LATEST = "latest"  # The summary of the drive that is under way, or was the last.
RECORDINGS = "r"
KEPT = "k"  # Copies of the minutes around an overheat or a new fault.
SUMMARIES = "s"
# The most files, and the most bytes in each. Those sizes just fit whole blocks.
RINGS = {RECORDINGS: (20, 12_250), KEPT: (4, 4096), SUMMARIES: (6, 4096)}
UPDATE_NEEDS_BYTES = 140_000  # A slot, its two configurations, and the file that is begun.
PIECE_BYTES = 900  # The console gives this much of a file at a time.


def numbers(letter: str, names: list[str]) -> list[int]:
    return sorted(int(name[1:]) for name in names if name[:1] == letter and name[1:].isdigit())
