"""Runs a built bundle, in the current folder, on the MicroPython unix port."""

import json
import sys

from .chip import Chip
from .rig import Firmware
from .tracer import Tracer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class Bundle(Firmware):
    def boot(self, chip: Chip, modules: "dict[str, Any]") -> None:
        for name in list(sys.modules):
            if name.split(".")[0] == "radfan":
                del sys.modules[name]
        sys.modules.update(modules)
        with open("main.py") as file:
            source = file.read()
        exec(source, {"__name__": "__main__"})

    def module(self, name: str) -> "Any":
        return sys.modules.get(name)


def replay(script_path: str) -> None:
    """The script's first line is the rig and the rest are stimuli. Rows go to stdout."""
    with open(script_path) as script:
        spec = json.loads(script.readline())
        stimuli = (json.loads(line) for line in script)
        Tracer(spec, Bundle(), stimuli, lambda row: print(json.dumps(row))).play()
