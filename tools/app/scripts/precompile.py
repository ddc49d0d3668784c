"""Run by Pyodide itself, in bundle.js, since bytecode suits only the Python that made it."""

import py_compile
import sys
import zipfile
from pathlib import Path


def _compile(source: Path, name: str) -> Path:
    compiled = source.with_suffix(".pyc")
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(str(source), str(compiled), name, True, invalidation_mode=unchecked)
    source.unlink()
    return compiled


# The firmware stays as source: it is run from that, and its identity is a hash of it.
for path in list(Path("/site").rglob("*.py")):
    if path.parts[2] != "radfan" and path.parent.name != "data":
        _compile(path, str(path))

with (
    zipfile.ZipFile(next(path for path in sys.path if path.endswith(".zip"))) as old,
    zipfile.ZipFile("/stdlib.zip", "w") as new,
):
    for name in old.namelist():
        if name.endswith(".py"):
            path = Path(old.extract(name, "/tmp/stdlib"))
            new.write(_compile(path, name), f"{name}c")
