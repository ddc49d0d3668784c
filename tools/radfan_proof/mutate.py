"""`make mutate`: do the tests notice when the control logic is changed?"""

import argparse
import json
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from radfan_proof.figures import Figure, report
from radfan_proof.mutation.scope import ROOT, TESTS, chosen_files
from radfan_tools.errors import UserError

_LEAST_KILLED_PCT = 95


def _python(*arguments: str) -> None:
    done = subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        raise UserError(
            f"{' '.join(arguments)} failed:\n{done.stdout[-3000:]}{done.stderr[-3000:]}"
        )


def branch_coverage() -> Iterator[Figure]:
    include = ",".join(map(str, chosen_files([])))
    with tempfile.TemporaryDirectory() as folder:
        data = f"--data-file={folder}/data"
        options = (data, "--branch", "--concurrency=greenlet", f"--include={include}")
        _python("-m", "coverage", "run", *options, "-m", "pytest", "-q", *TESTS)
        _python("-m", "coverage", "json", data, "-o", f"{folder}/json")
        result = json.loads(Path(folder, "json").read_text())
    for name, file in result["files"].items():
        if file["missing_lines"] or file["missing_branches"]:
            print(f"    {name}: lines {file['missing_lines']}, branches {file['missing_branches']}")
    yield Figure("Branches in the control logic", result["totals"]["num_branches"], at_least=1)
    yield Figure("Lines and branches covered, %", result["totals"]["percent_covered"], at_least=100)


def mutation(names: list[str], workers: int | None) -> Iterator[Figure]:
    # These need the `mutate` extra, which `make verify-full` does without.
    import pytest

    from radfan_proof.mutation.hunt import Hunt
    from radfan_proof.mutation.mutants import mutants_of

    area_of = chosen_files(names)
    mutants = [mutant for path in area_of for mutant in mutants_of(path)]
    survivors_toml = Path(__file__).parent / "mutation/survivors.toml"
    groups = tomllib.loads(survivors_toml.read_text())["group"]
    explained = {name for group in groups for name in group["mutants"]}
    (ROOT / "build").mkdir(exist_ok=True)
    hunt = Hunt(mutants, explained, ROOT / "build/mutate-hints.json", workers)
    pytest.main(["-q", "-s", "--tb=no", "--assert=plain", f"--rootdir={ROOT}", *TESTS], [hunt])

    survivors = [mutant for mutant in mutants if mutant not in hunt.killers]
    unexplained = [mutant for mutant in survivors if mutant.name not in explained]
    if not hunt.killers:
        raise UserError("No mutant was tried. Run `make test`.")
    for mutant in unexplained:
        print(f"    {mutant.path.name}:{mutant.line} {mutant.name}")
    for area in dict.fromkeys(area_of.values()):
        own = [mutant for mutant in mutants if area_of[mutant.path] == area]
        yield Figure(f"Mutants in {area}", len(own), at_least=1)
        yield Figure("  of which survive", sum(mutant not in hunt.killers for mutant in own))
    yield Figure("Survivors that survivors.toml does not explain", len(unexplained), 0)
    if names:
        return  # The other two figures are of the whole.
    yield Figure("Killed, %", 100 * (1 - len(survivors) / len(mutants)), at_least=_LEAST_KILLED_PCT)
    gone = sorted(explained - {mutant.name for mutant in mutants})
    for name in gone:
        print(f"    No longer a mutant: {name}")
    yield Figure("Entries of survivors.toml that are out of date", len(gone), 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="*", help="areas, or files such as supervisor/guard.py")
    parser.add_argument("--workers", type=int, help="one for each core, unless this is given")
    arguments = parser.parse_args()
    report(("Mutation", partial(mutation, arguments.only, arguments.workers)))
