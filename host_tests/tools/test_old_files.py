"""Files that release 0.1 wrote, and a board that still runs it."""

import gzip
import io
import json
import os
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from host_tests.support import LR, LR_TIMER, PRESETS
from host_tests.virtual_board import VirtualBoard
from radfan_tools.config.load import load
from radfan_tools.schema.settings import about

OLD = Path(__file__).parents[1] / "release_0_1"


@pytest.mark.parametrize("name", [*(p for p in PRESETS if p != LR_TIMER), "pulled"])
def test_a_configuration_opens_whole(name):
    installation = load(OLD / f"{name}.toml")
    assert installation.warnings == []
    for table_name, table in tomllib.loads((OLD / f"{name}.toml").read_text()).items():
        for key, written in table.items() if isinstance(table, dict) else ():
            section = getattr(installation.settings, table_name)
            if isinstance(written, dict):
                assert getattr(section, key).pin == written["pin"]
            else:
                allowed = about(type(section).model_fields[key]).range
                assert getattr(section, key) == (allowed.parse(written) if allowed else written)


def test_its_board_file_and_scenario(radfan):
    assert "My own carrier board" in radfan("check", OLD / "pulled.toml").out
    result = radfan("sim", OLD / "pulled.toml", OLD / "scenario.toml", "--duration", "30s")
    assert (result.status, result.err) == (0, "")


def old_tool(folder, *arguments):
    """From this repository's history."""
    command = ["git", "archive", "--format=zip", "0d8e6fb", "firmware", "tools", "boards"]
    archive = subprocess.run(command, cwd=OLD.parents[1], capture_output=True)
    if archive.returncode:
        pytest.skip("release 0.1 is not in this copy's git history")
    zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    (folder / "tools/numpy.py").touch()  # It imports this, but only `sim` uses it.
    paths = os.pathsep.join(str(folder / name) for name in ("firmware", "tools"))
    command = [sys.executable, "-m", "radfan_tools", *arguments]
    environment = os.environ | {"PYTHONPATH": paths}
    return subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout


def test_its_board_is_used_and_then_updated_with_nothing_lost(radfan, tmp_path, monkeypatch):
    Path("flash.img").write_bytes(gzip.decompress((OLD / "flash.img.gz").read_bytes()))
    with VirtualBoard.running(tmp_path / "tty", "--flash", "flash.img") as board:
        monkeypatch.setenv("RADFAN_PORT", str(board.link))
        assert json.loads(radfan("status", "--json").out)["board"] == "mine.toml"
        stored = radfan("faults").out.partition("Totals")[0]
        assert "P0183 fuel temperature sensor open: once" in stored
        assert "P0217 engine overheating: once" in stored
        assert "fans: on (bench override)" in radfan("bench", "--force=on", "--seconds=1").out
        assert "Run `radfan update` first" in radfan("set", "coolant.on_above=99C").err

        radfan("pull", "-o", "pulled.toml")
        assert Path("pulled.toml").read_text() == (OLD / "pulled.toml").read_text()
        assert "is controlling" in radfan("update").out
        assert radfan("pull", "-o", "pulled.toml").status == 0  # It would refuse another text.
        assert radfan("faults").out.startswith(f"{stored}Totals - Peak coolant: 118.1 °C")
        board.set("coolant_c=99")
        assert board.reaches(fan_relay=1)

        status = json.loads(old_tool(tmp_path / "old", "status", "--json"))
        assert (status["preset"], status["fans"]["fans"]["reason"]) == (LR, "coolant hot")
