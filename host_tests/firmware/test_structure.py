"""The firmware's layers, and its one writer of the car's state."""

import ast

import pytest

from radfan.core.car_state import CarState
from radfan_tools.files import FIRMWARE_DIR

# Each may import only its own row and those above it.
LAYERS = (
    ("hal", "core", "parts", "reasons", "VERSION"),
    ("storage", "record"),
    ("inputs",),
    ("strategies",),
    ("supervisor",),
    ("outputs",),
    ("features",),
    ("runtime", "console", "boot", "__init__"),
)
ROW = {name: row for row, names in enumerate(LAYERS) for name in names}
SOURCES = {
    path.relative_to(FIRMWARE_DIR).with_suffix("").parts: path.read_text()
    for path in FIRMWARE_DIR.rglob("*.py")
}


def imported_packages(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom | ast.Import):
            for alias in node.names:
                names = [*getattr(node, "module", "").split("."), *alias.name.split(".")]
                if "radfan" in names:
                    yield names[names.index("radfan") + 1]


def upward_imports(package, source):
    return [name for name in imported_packages(source) if ROW[name] > ROW[package]]


def car_state_written(source):
    return [
        node.attr
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value).endswith("car")
        and node.attr in vars(CarState())
    ]


def test_no_layer_imports_one_below_it():
    assert {
        path: up for path, text in SOURCES.items() if (up := upward_imports(path[0], text))
    } == {}


def test_only_the_supervisor_writes_the_cars_state():
    assert {path[0] for path, text in SOURCES.items() if car_state_written(text)} == {"supervisor"}


def test_any_is_only_where_classes_are_loaded_by_name():
    assert [path for path, text in SOURCES.items() if "import Any" in text] == [("parts",)]


@pytest.mark.parametrize(
    "line",
    [
        "from radfan.supervisor.fan import Fan",
        "from radfan import supervisor",
        "import radfan.supervisor",
    ],
)
def test_an_upward_import_would_be_seen(line):
    assert upward_imports("inputs", line) == ["supervisor"]
