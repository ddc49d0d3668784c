"""The layers in pyproject.toml, for the host and the firmware."""

import os
import shutil
import subprocess
import sys

import pytest

from host_tests.support import ROOT


def lint(folder):
    program = (
        "import sys; from importlinter.cli import lint_imports as f; sys.exit(f(no_cache=True))"
    )
    paths = os.pathsep.join(str(folder / name) for name in ("firmware", "tools"))
    return subprocess.run(
        [sys.executable, "-c", program],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": paths, "COLUMNS": "200"},
        capture_output=True,
        text=True,
    )


def test_they_hold():
    done = lint(ROOT)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("path", "line", "contract"),
    [
        ("tools/radfan_tools/presets/base.py", "import radfan_tools.config.load", "host's layers"),
        ("tools/radfan_tools/protocol/status.py", "import radfan_tools.sim.trace", "no simulator"),
        ("tools/radfan_tools/sim/jobs.py", "import threading", "an operating system"),
        ("firmware/radfan/inputs/adc.py", "from radfan import supervisor", "firmware's layers"),
    ],
)
def test_a_wrong_import_is_seen(tmp_path, path, line, contract):
    for name in ("firmware", "tools/radfan_tools"):
        shutil.copytree(ROOT / name, tmp_path / name)
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    with (tmp_path / path).open("a") as file:
        print(line, file=file)
    assert f"{contract} BROKEN" in lint(tmp_path).stdout
