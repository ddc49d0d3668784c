"""Finds the MicroPython unix port, or installs it into the user's cache."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from radfan_tools.errors import UserError

VERSION = "1.29.0"
OLDEST = (1, 23)  # The first with today's .mpy format.


def cache_dir() -> Path:
    return Path(os.environ.get("RADFAN_CACHE") or user_cache_path("radfan")).resolve()


@cache
def find_micropython() -> str:
    found = shutil.which("micropython")
    if found and _version(found) >= OLDEST:
        return os.path.abspath(found)
    prefix = cache_dir() / f"micropython-{VERSION}"
    program = prefix / "bin/micropython"
    complete = prefix / "complete"  # Written last, so an interrupted install is done again.
    if not (complete.exists() and program.exists()):
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not (complete.exists() and program.exists()):
                why = f"{found} is too old" if found else "MicroPython is not on PATH"
                print(f"{why}: installing {VERSION} into {prefix} ...", file=sys.stderr)
                shutil.rmtree(prefix, ignore_errors=True)
                _install(prefix)
                complete.touch()
    return str(program)


def _version(program: str) -> tuple[int, ...]:
    command = [program, "-c", "import sys; print(sys.implementation.version)"]
    said = subprocess.run(command, capture_output=True, text=True, check=False).stdout
    return tuple(map(int, re.findall(r"\d+", said)[:2]))


def _install(prefix: Path) -> None:
    try:
        asyncio.run(_download(prefix))
    except Exception as error:  # The installer's errors share no other base.
        raise UserError(
            f"Could not install MicroPython from conda-forge: {error}\n"
            "Check the network, or put `micropython` on PATH, or use --runtime cpython."
        ) from None


async def _download(prefix: Path) -> None:
    import rattler

    packages = prefix.parent / "packages"
    records = await rattler.solve(
        ["conda-forge"],
        [f"micropython =={VERSION}"],
        gateway=rattler.Gateway(cache_dir=packages),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=packages, show_progress=False)
