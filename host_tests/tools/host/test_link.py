"""The linker, on small programs: linked and on MicroPython, each does what its source says."""

import subprocess

import pytest

from radfan_tools.errors import UserError
from radfan_tools.files import FIRMWARE_DIR
from radfan_tools.host.bundle import compile_unit, firmware_units
from radfan_tools.host.link.linker import link
from radfan_tools.host.link.tracebacks import in_source
from radfan_tools.host.micropython import find_micropython


def linked(modules):
    sources = {f"radfan/{name.replace('.', '/')}.py": text for name, text in modules.items()}
    parts = {"radfan/parts.py": (FIRMWARE_DIR / "parts.py").read_text()}
    return link({"radfan/__init__.py": "", "radfan/core/__init__.py": ""} | parts | sources)


@pytest.fixture
def run(tmp_path):
    def run(modules, program="from radfan.boot import run; run()"):
        units = linked(modules)
        for unit in units:
            (tmp_path / f"{unit.name}.mpy").write_bytes(compile_unit(unit))
        program = f"import sys; sys.path[:] = [{str(tmp_path)!r}]; {program}"
        done = subprocess.run([find_micropython(), "-c", program], capture_output=True, text=True)
        return in_source(done.stdout + done.stderr, units).strip()

    return run


def test_globals_of_one_name_stay_apart_from_each_other_from_locals_and_from_built_ins(run):
    modules = {
        "core.a": "_seen = [1]\ndef read(): return _seen\ndef sum(x): return 'mine'",
        "core.b": "_seen = [2]\ndef read(): return _seen + [sum((1, 2))]\ndef size(): return 4",
        "boot": """
from radfan.core import a, b
from radfan.core.a import read as first
def run(size=5):
    read = [b.read() for first in (0,)]
    print(first(), read, b.size(), size, a.sum(0), (lambda a: a)(6), f"{b.size()}")
""",
    }
    assert run(modules) == "[1] [[2, 3]] 4 5 mine 6 4"


def test_constants_keep_their_values_wherever_they_are_used(run):
    modules = {
        "core.a": """
from micropython import const
_BASE = const(3)
LOW, HIGH = 1, 2
BELOW = -_BASE
FIELD = (_BASE << 1, "it's")
TWICE = 1
TWICE = 2
""",
        "boot": """
from radfan.core import a
from radfan.core.a import FIELD
def run(_BASE=9):
    print(a.BELOW ** 2, FIELD[0], f"{FIELD[1]} {a.BELOW}", a.HIGH, a.TWICE, _BASE, (a
        .BELOW))
""",
    }
    assert run(modules) == "9 6 it's -3 2 2 9 -3"


def test_private_attributes_share_names_but_never_in_one_object(run):
    modules = {
        "core.a": """
class Base:
    _usual = 0
    def __init__(self):
        self._first, self._seen, self._named = 1, 2, 3
    def first(self, other):
        return self._first, self._late, other._seen, getattr(self, "_named"), self._usual
""",
        "boot": """
from radfan.core.a import Base
class Child(Base):
    def __init__(self):
        super().__init__()
        self._own, self._late, self._shown = 4, 5, 6
        self._first += 10
        print(self.first(self), self._own, f"{self._shown}", "_o" + "wn" in self.__dict__)
def run(): Child()
""",
    }
    assert run(modules) == "(11, 5, 2, 3, 0) 4 6 False"


def test_private_methods_and_arguments_share_names_too(run):
    modules = {
        "core.a": """
class Base:
    def _only_for_children(self, size, by_name=0):
        return [size + n for n in (1,)], (lambda size: size)(7), self._overridden(size), by_name
    def _overridden(self, size): return 0
    def _aliased(self, error):
        try: raise OSError(5)
        except OSError as error: return error.errno
    alias = _aliased
""",
        "boot": """
from radfan.core.a import Base
class Child(Base):
    def _overridden(self, shown): return f"{shown}"
    def go(self, first, second):
        def inner():
            nonlocal second
            second += first
        inner()
        print(self._only_for_children(second, by_name=first), hasattr(self, "_over" + "ridden"))
def run(): Child().go(1, 2); print(Base().alias(0))
""",
    }
    assert run(modules) == "([4], 7, '3', 1) False\n5"


def test_nothing_allocates_that_did_not_in_the_source(run):
    modules = {
        "core.a": "PAIR = (1, 2)\nBIG = 1 << 40\nWORDS = 'more than ten letters'",
        "boot": """
from micropython import heap_lock, heap_unlock
from radfan.core import a
def run(x=3, y=4):
    heap_lock()
    x, y = y, x
    x, y, big = y, a.PAIR, a.BIG
    low, high = a.PAIR
    words = a.WORDS
    heap_unlock()
    print(x, y, big, low, words)
""",
    }
    assert run(modules) == f"3 (1, 2) {1 << 40} 1 more than ten letters"


def test_a_unit_loads_only_when_it_is_needed_and_a_users_own_parts_need_no_listing(run):
    modules = {
        "core.base": "class Base: pass",
        "core.helper": "print('helper')\ndef help_it(): return 1",
        "strategies.mine": "from radfan.core.base import Base\nclass Mine(Base): pass",
        "strategies.extras.intake": """
from radfan.core.base import Base
from radfan.core.helper import help_it
class Intake(Base): level = help_it()
""",
        "console.line": "print('console')\ndef serve(): return 2",
        "boot": """
from radfan.core.base import Base
from radfan.parts import part
def run():
    print(issubclass(part({"type": "strategies.mine:Mine"}), Base))
    intake = part({"type": "strategies.extras.intake:Intake"})
    print(issubclass(intake, Base), intake.level)
    from radfan.console.line import serve
    print(serve())
""",
    }
    assert run(modules).split("\n") == ["True", "helper", "True 1", "console", "2"]


def test_only_this_chips_port_loads(run):
    modules = {
        "core.this": "LIMIT = 7\ndef read(): return 'this'",
        "core.other": "import no_such_module\ndef read(): return 'other'",
        "core.chip": """
import sys
if sys.platform == "other":
    from radfan.core import other as port
else:
    from radfan.core import this as port
""",
        "boot": "from radfan.core import chip\ndef run(): print(chip.port.read(), chip.port.LIMIT)",
    }
    assert run(modules) == "this 7"


def test_a_traceback_leads_to_the_source_through_two_units(run):
    modules = {
        "core.a": '"""Words.\n\nMore."""\nLIMIT = (\n 0\n)\n\ndef share(x):\n    return x // LIMIT',
        "console.line": "from radfan.core.a import (\n    share,\n)\ndef serve():\n    share(1)",
        "boot": """from radfan.core import a
def run():
    from radfan.console.line import serve
    serve()
""",
    }
    assert [line.strip() for line in run(modules).split("\n")[2:5]] == [
        'File "firmware/radfan/boot.py", line 4, in run',
        'File "firmware/radfan/console/line.py", line 5, in serve',
        'File "firmware/radfan/core/a.py", line 9, in share',
    ]


def test_a_traceback_from_another_build_is_not_guessed_at():
    (unit,) = linked({"boot": "def run(): pass"})
    with pytest.raises(UserError, match="another build"):
        in_source(f'File "{unit.label}", line 20, in run', firmware_units())


def test_what_mpy_cross_refuses_is_shown_at_its_source_line():
    (unit,) = linked({"boot": "def run(x):\n    return [*x]"})
    with pytest.raises(UserError, match=r'firmware/radfan/boot.py", line 2'):
        compile_unit(unit)


REFUSED = {
    "name each argument": ("def f(pin): pass", "from radfan.core.a import f\nf(**{'pin': 1})"),
    "`Fan` is also one in radfan/": ("class Fan: pass", "class Fan: pass"),
    "`Fan` is also a variable": ("class Fan: pass", "from radfan.core import a\nlambda Fan: a.Fan"),
    "`range` is also a name that": ("class range: pass", "range(2)"),
    "line 2: `a` is a module": ("", "from radfan.core import a\nprint(a)"),
    "`a` is a module. Only read": ("X = 1", "from radfan.core import a\na.X = 2"),
    "`x` changes": ("x = 1\ndef f():\n global x\n x = 2", "from radfan.core.a import x"),
    "`X` is imported and also set": ("X = 1", "from radfan.core.a import X\nX = 2"),
    "radfan.core.a has no `Y`": ("X = 1", "from radfan.core import a\na.Y"),
    "there is no module radfan.reasons": ("", "from radfan.reasons import AC"),
    "in place of `*`": ("", "from radfan.core.a import *"),
    "write it as `from radfan": ("", "import radfan.core.a"),
    "PACKAGE import NAME": ("", "from . import core"),
    "they import each other": ("from radfan import boot", "from radfan.core import a"),
    "`globals` cannot see linked names": ("", "globals()['x']"),
    "`const` must set a global": ("", "from micropython import const\nclass A: _B = const(1)"),
    "compare this constant with `==`": ("", "WHY = 'a long reason'\nprint(1 is WHY)"),
    "`X` is both a global and in this class": ("", "X = 1\nclass A: X = X"),
    "give this class one base": ("", "class A: pass\nB = A\nclass C(B): pass"),
    "boot.py, line 1: invalid syntax": ("", "def"),
}


@pytest.mark.parametrize("message", REFUSED)
def test_what_would_not_mean_the_same_is_refused(message):
    with pytest.raises(UserError) as refusal:
        linked(dict(zip(("core.a", "boot"), REFUSED[message], strict=True)))
    assert message in str(refusal.value)


def test_two_units_that_need_each_other_are_refused():
    modules = {
        "console.a": "from radfan.features.b import b\ndef a(): b()",
        "features.b": "def b(): pass",
        "features.c": "from radfan.console.a import a\ndef c(): a()",
    }
    with pytest.raises(UserError, match=r"the units \w+ and \w+: they import each other"):
        linked(modules)


def test_the_core_has_none_of_what_control_can_do_without():
    core = next(unit for unit in firmware_units() if unit.name == "radfan")
    apart = ("/can/", "/console/", "/recorder/", "/extras/", "pause.py", "lamp.py", "fan_check.py")
    assert [path for path in core.starts.values() if any(name in path for name in apart)] == []
    assert "radfan/supervisor/guard.py" in core.starts.values()
