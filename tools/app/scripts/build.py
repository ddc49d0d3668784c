"""`make app`: gathers the Python that the page runs, and has bundle.js make one file of it all."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from radfan_tools import api
from radfan_tools.files import BOARDS_DIR, FIRMWARE_DIR, MAIN_PY
from radfan_tools.host.conda import cached_program
from scripts import typescript

APP = Path(__file__).parents[1]
BUILD = APP.parents[1] / "build"
LIMIT_MB = 25

_PYODIDE_WHEELS = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32")
_OLDEST_NODE, _NODE = 20, "22.*"
_NOT_SOURCE = shutil.ignore_patterns("__pycache__", "*.dist-info", "*.pyi", "tests")
_BITSTRUCT = "bitstruct==8.24.0"


def _node_environment() -> dict[str, str]:
    if node := shutil.which("node"):
        version = subprocess.run([node, "--version"], capture_output=True, text=True).stdout
        if int(version.strip("v").partition(".")[0]) >= _OLDEST_NODE and shutil.which("npm"):
            return dict(os.environ)
    why = f"Node.js {_OLDEST_NODE} or newer is not on PATH"
    folder = Path(cached_program("node", _NODE, 400, why, package="nodejs")).parent
    return os.environ | {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


def npm(*arguments: str) -> None:
    environment = _node_environment()
    program = shutil.which("npm", path=environment["PATH"]) or "npm"
    if _is_stale(APP / "node_modules/.package-lock.json", APP / "package-lock.json"):
        subprocess.run([program, "ci", "--ignore-scripts"], cwd=APP, env=environment, check=True)
    typescript.write(APP / "src/engine/types.ts")
    subprocess.run([program, "run", "--silent", *arguments], cwd=APP, env=environment, check=True)


def _is_stale(made: Path, source: Path) -> bool:
    return not made.exists() or made.stat().st_mtime < source.stat().st_mtime


def _libraries() -> Path:
    folder, requirements = BUILD / "app/libraries", APP / "requirements.txt"
    if _is_stale(folder, requirements):
        shutil.rmtree(folder, ignore_errors=True)
        options = ("--quiet", "--no-deps", "--no-compile", "--only-binary=:all:")
        install = [sys.executable, "-m", "pip", "install", *options, f"--target={folder}"]
        subprocess.run([*install, *_PYODIDE_WHEELS, "-r", str(requirements)], check=True)
        # cantools needs this, which has no wheel for Pyodide. It runs without its compiled part.
        subprocess.run([*install, _BITSTRUCT], check=True)
        for compiled in (folder / "bitstruct").glob("c.*"):
            compiled.unlink()
    return folder


def _gather(site: Path) -> None:
    """Laid out as a wheel installs it."""
    shutil.rmtree(site, ignore_errors=True)
    shutil.copytree(_libraries(), site, ignore=_NOT_SOURCE)
    tools = site / "radfan_tools"
    shutil.copytree(APP.parent / "radfan_tools", tools, ignore=_NOT_SOURCE)
    for needs_a_system in ("commands", "host"):
        shutil.rmtree(tools / needs_a_system)
    shutil.copytree(FIRMWARE_DIR, site / "radfan", ignore=_NOT_SOURCE)
    shutil.copytree(BOARDS_DIR, tools / "data/boards")
    shutil.copy(MAIN_PY, tools / "data")
    shutil.copytree(APP / "radfan_page", site / "radfan_page", ignore=_NOT_SOURCE)
    for name, content in api.firmware().items():
        path = site / "radfan_page/compiled" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def build() -> None:
    site, page = BUILD / "app/site", BUILD / "radfan.html"
    _gather(site)
    npm("bundle", "--", str(site), str(_libraries()), str(page))
    megabytes = page.stat().st_size / 1e6
    print(f"{page}: {megabytes:.1f} MB")
    if megabytes > LIMIT_MB:
        sys.exit(f"That is over the limit of {LIMIT_MB} MB.")


if __name__ == "__main__":
    try:
        npm(*sys.argv[1:]) if sys.argv[1:] else build()
    except subprocess.CalledProcessError as error:
        sys.exit(error.returncode)
    except api.UserError as error:
        sys.exit(str(error))
