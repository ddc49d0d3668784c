"""Finding and installing MicroPython. The download itself runs in the tests that need it."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from radfan_tools.errors import UserError
from radfan_tools.host import conda, micropython

find = micropython.find_micropython.__wrapped__


@pytest.fixture
def downloads(tmp_path, monkeypatch):
    monkeypatch.setenv("RADFAN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PATH", str(tmp_path))
    done = []

    async def download(prefix, package):
        done.append(prefix)
        (prefix / "bin").mkdir(parents=True)
        (prefix / "bin/micropython").touch()
        time.sleep(0.1)

    monkeypatch.setattr(conda, "_download", download)
    return done


def test_parallel_runs_install_once_and_say_so(downloads, capsys):
    with ThreadPoolExecutor(4) as pool:
        found = set(pool.map(lambda _: find(), range(4)))
    assert (len(found), len(downloads)) == (1, 1)
    assert "1.29.0 from conda-forge, once. It takes about 15 MB" in capsys.readouterr().err


def test_an_interrupted_install_is_done_again(downloads):
    find()
    (downloads[0] / "complete").unlink()
    find()
    assert len(downloads) == 2


@pytest.mark.parametrize(("version", "installs"), [("1, 25, 0", 0), ("1, 19, 1", 1)])
def test_one_on_path_is_used_unless_it_is_too_old(downloads, tmp_path, version, installs):
    program = tmp_path / "micropython"
    program.write_text(f"#!/bin/sh\necho '({version})'\n")
    program.chmod(0o755)
    assert (find() != str(program), len(downloads)) == (installs, installs)


def test_no_network_is_one_clear_message(downloads, monkeypatch):
    async def fail(prefix, package):
        raise RuntimeError("no route")

    monkeypatch.setattr(conda, "_download", fail)
    with pytest.raises(UserError, match="no route\nCheck the network"):
        find()
