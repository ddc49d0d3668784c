"""Plays a drive through the built firmware, on MicroPython's unix port."""

import json
import platform
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from radfan_tools import fake
from radfan_tools.errors import UserError
from radfan_tools.host.bundle import write_bundle
from radfan_tools.logs.drive import Drive
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.sim.electrics import car_spec, stimuli
from radfan_tools.sim.trace import Row


def copy_fake(folder: Path) -> None:
    """Alone in a folder, so that MicroPython cannot import anything else of the host's."""
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(fake.__file__).parent, folder / "fake", ignore=ignore)


def play_on_micropython(
    installation: AnyInstallation, drive: Drive, emit: Callable[[Row], None]
) -> None:
    if platform.system() == "Windows":
        raise UserError("MicroPython's unix port cannot run on Windows. Use --runtime cpython.")
    from radfan_tools.host.micropython import find_micropython  # It is slow to load.

    micropython = find_micropython()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_bundle(installation, folder / "board")
        copy_fake(folder / "host")
        with (folder / "script").open("w") as script:
            print(json.dumps(car_spec(installation)), file=script)
            for stimulus in stimuli(installation, drive):
                print(json.dumps(stimulus), file=script)
        program = (
            "import sys; sys.path[:] = ['', '../host']; "
            "from fake.on_micropython import replay; replay('../script')"
        )
        with subprocess.Popen(
            [micropython, "-X", "heapsize=8M", "-c", program],
            cwd=folder / "board",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        ) as process:
            complaints = ""
            for line in process.stdout or ():
                if line.startswith("["):
                    emit(Row(*json.loads(line)))
                else:
                    complaints += line
        if process.returncode:
            raise UserError(f"The firmware failed on {micropython}:\n{complaints}")
