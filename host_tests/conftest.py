from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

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
