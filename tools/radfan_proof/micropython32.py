"""A MicroPython with a board's 31-bit integers. The 64-bit build hides big integers and tick wrap.

Debian's i386 package is unpacked into the user's cache, with an apt state of its own, so this
needs no root and changes nothing on the system. Elsewhere, name a build in RADFAN_MICROPYTHON32.
"""

import os
import shlex
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from filelock import FileLock

from radfan_tools.errors import UserError
from radfan_tools.host.conda import cache_dir

_SUITE = "trixie"
_KEYRING = Path("/usr/share/keyrings/debian-archive-keyring.gpg")
_ELSEWHERE = "Or build MicroPython with MICROPY_FORCE_32BIT=1 and set RADFAN_MICROPYTHON32 to it."


@cache
def find_micropython32() -> tuple[str, ...]:
    command = shlex.split(os.environ.get("RADFAN_MICROPYTHON32", "")) or _from_debian()
    said = _run(*command, "-c", "import sys; print(sys.maxsize)")
    if said.strip() != str(2**31 - 1):
        raise UserError(f"{shlex.join(command)} is not a 32-bit MicroPython.")
    return tuple(command)


def _run(*command: str | Path) -> str:
    try:
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        cause = getattr(error, "stderr", None) or error
        raise UserError(f"{command[0]} failed: {cause}\n{_ELSEWHERE}") from None


def _from_debian() -> list[str]:
    root = cache_dir() / "micropython-i386"
    root.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{root}.lock"):
        if not (root / "complete").exists():
            print(f"Unpacking Debian's 32-bit MicroPython into {root} ...", file=sys.stderr)
            shutil.rmtree(root, ignore_errors=True)
            _unpack(root)
            (root / "complete").touch()
    libraries = root / "usr/lib/i386-linux-gnu"
    loader = [str(libraries / "ld-linux.so.2"), "--library-path", str(libraries)]
    return [*loader, str(root / "usr/bin/micropython")]


def _unpack(root: Path) -> None:
    targets = _run("apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)")
    mirrors = [uri for uri in targets.split() if uri.rstrip("/").endswith("/debian")]
    if not (mirrors and _KEYRING.exists()):
        raise UserError(f"This needs apt with a Debian mirror and Debian's keyring.\n{_ELSEWHERE}")
    apt = root / "apt"
    for folder in ("lists/partial", "cache/archives/partial"):
        (apt / folder).mkdir(parents=True)
    (apt / "status").touch()
    (apt / "sources.list").write_text(f"deb [signed-by={_KEYRING}] {mirrors[0]} {_SUITE} main\n")
    options = {
        "Dir::Etc::sourcelist": apt / "sources.list",
        "Dir::Etc::sourceparts": "-",
        "Dir::State::lists": apt / "lists",
        "Dir::State::status": apt / "status",
        "Dir::Cache": apt / "cache",
        "Debug::NoLocking": "true",
        "APT::Architecture": "i386",
        "APT::Architectures::": "i386",
    }
    apt_get = ["apt-get", *(f"-o{name}={value}" for name, value in options.items())]
    _run(*apt_get, "update")
    _run(*apt_get, "install", "--yes", "--download-only", "--no-install-recommends", "micropython")
    for package in (apt / "cache/archives").glob("*.deb"):
        _run("dpkg-deb", "--extract", package, root)
    shutil.rmtree(apt)
