"""radfan's messages name its commands. On the page, they name its screens."""

import re
from collections.abc import Sequence

_REWORDED = {
    r"If the board is restarting, wait 10 s\. If it is paused.*": (
        "If the board is restarting, wait 10 s. If it is new, go to Install."
    ),
    r"Add --force to replace it; a copy stays on the board\.": "",
    r"[Rr]un `radfan (flash|update)`( first| again| with your file)?": "Use the Install screen",
    r"correct the file's board line": "change Board under Set up",
    r"until you run `radfan test-fan`": "until you start a fan test",
    r"`radfan test-fan` gives": "The Fan test screen gives",
    r"`radfan test-fan --json` wrote": "you saved after a fan test",
    r"For the fans in a car, run `radfan bench`": "For the fans in a car, use the bench test",
    r", or `radfan virtual --fan healthy`": "",
    r", for `radfan history`": "",
    r"Run `radfan status`": "Look at the Watch screen",
    r"Run `radfan bench`": "Run the bench test",
    r"(that|as) `radfan wiring` draws( it)?": "on the wiring sheet",
    r"Compare `radfan status`": "Compare the Watch screen",
    r": radfan set (\S+)=(\S+)": r", set \1 to \2.",
    r"(?<!`)(radfan bench --sweep \w+)": r"`\1`",
    r"`(radfan (bench --sweep|calibrate)[^`]*)`": r"“\1” (on the command line)",
    r"(with |add )?--column (\w+)=\w+": r"for \2, under “Columns and units”",
    r"add --unit \w+=UNIT|give its true unit with --unit INPUT=UNIT": "fill in Unit",
    r"Give it as a capture, with --can-log": "Choose it as a CAN capture",
    r" `radfan can` adds them\.": "",
    r"(add )?--unit (\w+=)?(\S*\w)": r"give \3 as its unit, under “Columns and units”",
    r"--column ": "The column for ",
    r" from `radfan list`": "",
    r"^configuration( \(as changed\))?: ": "",
}


def reworded(text: str, names: Sequence[str] = ()) -> str:
    """A message begins with its file's name, which is the user's own, and is left as it is."""
    name = next((name for name in names if text.startswith(name)), "")
    text = text.removeprefix(name)
    if "radfan " in text or "--" in text or "configuration" in text:
        for pattern, words in _REWORDED.items():
            text = re.sub(pattern, words, text, flags=re.MULTILINE)
    return (name + text).strip()
