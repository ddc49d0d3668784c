from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from host_tests.virtual_board import VirtualBoard
from radfan_tools.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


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
