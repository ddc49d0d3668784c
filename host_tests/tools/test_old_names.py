"""Every public name of release 0.1 imports from its old path, and takes its old arguments."""

import inspect
import re
import subprocess
import sys
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest

from radfan_proof.fake_board import FakeBoard

LISTING = (Path(__file__).parents[1] / "release_0_1/names.txt").read_text()
MODULES = {
    module: names.split("\n")[:-1] for module, names in re.findall(r"(\S+)\n((?: .*\n)*)", LISTING)
}


def check_call(function, old_parameters, bound):
    """Each way of calling that the old signature allowed must still bind."""
    signature = inspect.signature(function)
    own = [None] * (not bound and "self" in signature.parameters)
    positional, _, keyword = re.sub(r"\*\w*", "*", old_parameters).partition("*, ")
    names = [name for name in f"{positional}, {keyword}".split(", ") if name and name[0] != "*"]
    ordered = [name.rstrip("=") for name in names if name in positional.split(", ")]
    for given in (names, [name for name in names if not name.endswith("=")]):
        signature.bind(*own, **{name.rstrip("="): None for name in given})
    assert list(signature.parameters)[len(own) :][: len(ordered)] == ordered


@pytest.mark.parametrize("module", MODULES)
def test_its_names_and_arguments(module):
    for line in MODULES[module]:
        name, bracket, parameters = line.strip().removesuffix(")").partition("(")
        found = reduce(getattr, name.split("."), import_module(module))
        if bracket:
            check_call(found, parameters, bound="." not in name)
    assert import_module(module).__name__ == module


@pytest.mark.parametrize("changed", [lambda b, a=0: 0, lambda a, b: 0, lambda a, b=0, *, c: 0])
def test_a_changed_signature_would_be_seen(changed):
    check_call(lambda a, b=0, c=0: 0, "a, b=", True)
    with pytest.raises((AssertionError, TypeError)):
        check_call(changed, "a, b=", True)


def test_every_way_of_importing_an_old_module():
    program = """
import sys
import radfan_tools.cli
assert "radfan_tools.moved" not in sys.modules
import radfan_tools.config.units
from radfan_tools.config import signals
from radfan_tools.can.settings import *
from radfan_tools.schema import units
assert radfan_tools.config.units.TIME is units.TIME and signals.SIGNALS and CanInput
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    "statement", ["import radfan_tools.nothing", "from radfan_tools.can import x"]
)
def test_what_never_existed_is_still_an_import_error(statement):
    with pytest.raises(ImportError):
        exec(statement)


def test_attributes_that_a_program_may_have_used():
    from radfan_tools import cli

    board = FakeBoard("single-relay")
    assert board.loom.outputs() == [0]
    assert {"oil", "compressor"} < board.installation.preset.settings.model_fields.keys()
    assert cli.app is cli.app
    del cli.app
