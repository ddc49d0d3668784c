"""Installs a program from conda-forge into the user's cache, which needs no root."""

import asyncio
import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock
from platformdirs import user_cache_path

from radfan_tools.errors import UserError


def cache_dir() -> Path:
    return Path(os.environ.get("RADFAN_CACHE") or user_cache_path("radfan")).resolve()


def cached_program(
    name: str, version: str, size_mb: int, why: str, otherwise: str = "", package: str = ""
) -> str:
    """Its path. `why` says why it must be installed, and `otherwise` ends an error's remedy."""
    version = version.removesuffix(".*")
    prefix = cache_dir() / f"{name}-{version}"
    program = prefix / "bin" / name
    complete = prefix / "complete"  # Written last, so an interrupted install is done again.
    if not (complete.exists() and program.exists()):
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not (complete.exists() and program.exists()):
                print(
                    f"{why}. Downloading {name} {version} from conda-forge, once. It takes about "
                    f"{size_mb} MB in {prefix.parent}, which you may delete at any time.",
                    file=sys.stderr,
                )
                shutil.rmtree(prefix, ignore_errors=True)
                try:
                    asyncio.run(_download(prefix, f"{package or name}={version}"))
                except Exception as error:  # The installer's errors share no other base.
                    raise UserError(
                        f"Could not install {name} from conda-forge: {error}\n"
                        f"Check the network, or put `{name}` on PATH{otherwise}."
                    ) from None
                complete.touch()
    return str(program)


async def _download(prefix: Path, package: str) -> None:
    import rattler

    packages = prefix.parent / "packages"
    with TemporaryDirectory() as index:  # It is far larger than the program.
        records = await rattler.solve(
            ["conda-forge"],
            [package],
            gateway=rattler.Gateway(cache_dir=Path(index)),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
    await rattler.install(records, prefix, cache_dir=packages, show_progress=False)
