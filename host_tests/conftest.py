import gc
from collections import Counter
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from host_tests.quick_board import QuickBoard
from host_tests.virtual_board import VirtualBoard
from radfan_tools.cli import main
from radfan_tools.commands import on_board
from radfan_tools.config.load import load

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a grid's cases, `make test` runs every nth, and `make verify` the rest."""
    seen = Counter()
    for item in items:
        if grid := item.get_closest_marker("grid"):
            if seen[item.function] % grid.args[0]:
                item.add_marker("long")
            seen[item.function] += 1


def pytest_collection_finish():
    """The collector would otherwise go through every test and module, again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture
def radfan(tmp_path, monkeypatch, capsys):
    """Runs the command in an empty folder. Its output comes back with white space folded."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as exit_:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return Result(exit_.value.code, " ".join(out.split()), " ".join(err.split()))

    return run


@pytest.fixture
def board(tmp_path, monkeypatch, request):
    """A blank virtual board, which the commands then find by themselves."""
    name = getattr(request, "param", "pico")
    with VirtualBoard.running(tmp_path / "tty", "--board", name) as board:
        monkeypatch.setenv("RADFAN_PORT", str(board.link))
        yield board


@pytest.fixture
def quick(monkeypatch):
    """Plugs in a board that has this file, for the commands to find. No real time passes."""

    def plug_in(config, *settings):
        board = QuickBoard(load(config, settings))
        monkeypatch.setattr(on_board, "SerialPort", lambda device: board)
        monkeypatch.setattr(on_board, "time", board)
        monkeypatch.setenv("RADFAN_PORT", "quick")
        return board

    return plug_in


@pytest.fixture
def ok(radfan):
    def run(*arguments):
        result = radfan(*arguments)
        assert result.status == 0, result.err
        return result

    return run
