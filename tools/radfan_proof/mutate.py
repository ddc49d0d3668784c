"""`make mutate`: do the tests notice when the control logic is changed?"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

from radfan_proof.figures import Figure, report
from radfan_tools.errors import UserError

ROOT = Path(__file__).parents[2]
_PACKAGES = ("strategies", "supervisor", "outputs")
# The quick tests that drive pins. The slow ones would add hours.
_TESTS = [
    "host_tests/firmware",
    *(
        f"--ignore=host_tests/firmware/test_{n}.py"
        for n in ("on_micropython", "state_machines", "sensors", "can")
    ),
    "-k",
    "not (flood or stream or no_bytes or stopped_reading or forbidden_pattern or obey_the_relay"
    " or (TestVehicle and (single or two- or series)))",
]
_CONFIG = f"""
[tool.mutmut]
source_paths = ["src"]
only_mutate = {json.dumps([f"src/radfan/{package}/*" for package in _PACKAGES])}
also_copy = ["host_tests", "conftest.py"]
pytest_add_cli_args_test_selection = {json.dumps(_TESTS)}
timeout_multiplier = 4.0
track_dependencies = false
"""
# The mutated firmware imports mutmut, which a board does not have.
_CONFTEST = """
from radfan_tools.sim import on_cpython
on_cpython.SHIPPED.add("mutmut.mutation.trampoline")
"""


def _python(*arguments: str, cwd: Path) -> str:
    done = subprocess.run([sys.executable, *arguments], cwd=cwd, capture_output=True, text=True)
    if done.returncode:
        raise UserError(
            f"{' '.join(arguments)} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
        )
    return done.stdout


def branch_coverage() -> Iterator[Figure]:
    include = ",".join(f"firmware/radfan/{package}/*" for package in _PACKAGES)
    with tempfile.TemporaryDirectory() as folder:
        data = f"--data-file={folder}/data"
        options = (data, "--branch", "--concurrency=greenlet", f"--include={include}")
        _python("-m", "coverage", "run", *options, "-m", "pytest", "-q", *_TESTS, cwd=ROOT)
        _python("-m", "coverage", "json", data, "-o", f"{folder}/json", cwd=ROOT)
        result = json.loads(Path(folder, "json").read_text())
    for name, file in result["files"].items():
        if file["missing_lines"] or file["missing_branches"]:
            print(f"    {name}: lines {file['missing_lines']}, branches {file['missing_branches']}")
    yield Figure("Branches in strategies, supervisor and outputs", result["totals"]["num_branches"])
    yield Figure("Lines and branches covered, %", result["totals"]["percent_covered"], at_least=100)


def _changed_lines(folder: Path, mutant: str) -> str:
    diff = _python("-m", "mutmut", "show", mutant, cwd=folder)
    lines = [line.partition("  # ")[0] for line in re.findall(r"(?m)^\+(?!\+\+)(.*)", diff)]
    return " ".join(" ".join(lines or ["(removed)"]).split())


def mutation() -> Iterator[Figure]:
    """mutmut wants the package under src/, so it works on a copy."""
    folder = ROOT / "build/mutate"
    shutil.rmtree(folder, ignore_errors=True)
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "firmware", folder / "src", ignore=ignore)
    shutil.copytree(ROOT / "host_tests", folder / "host_tests", ignore=ignore)
    (folder / "pyproject.toml").write_text(_CONFIG)
    (folder / "conftest.py").write_text(_CONFTEST)
    _python("-m", "mutmut", "run", cwd=folder)
    results = _python("-m", "mutmut", "results", "--all", "true", cwd=folder)
    verdicts = dict(re.findall(r"(\S+): (.+)", results))
    survivors = [name for name, verdict in verdicts.items() if verdict not in ("killed", "timeout")]

    groups = tomllib.loads(Path(__file__).with_name("survivors.toml").read_text())["group"]
    explained = {line for group in groups for line in group["mutants"]}
    unexplained = 0
    for name in survivors:
        function = re.sub(r"^.*\.x[ǁ_]|__mutmut_\d+$", "", name).replace("ǁ", ".")
        if (line := f"{function}: {_changed_lines(folder, name)}") not in explained:
            unexplained += 1
            print(f"    {line}")
    yield Figure("Mutants", len(verdicts))
    yield Figure("Killed, %", 100 * (1 - len(survivors) / len(verdicts)), at_least=95)
    yield Figure("Survivors that survivors.toml does not explain", unexplained, 0)


if __name__ == "__main__":
    report(("Coverage", branch_coverage), ("Mutation", mutation))
