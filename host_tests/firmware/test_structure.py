"""The firmware's one writer of the car's state, and its one use of `Any`."""

import ast

from radfan.core.car_state import CarState
from radfan_tools.files import FIRMWARE_DIR

SOURCES = {
    path.relative_to(FIRMWARE_DIR).with_suffix("").parts: path.read_text()
    for path in FIRMWARE_DIR.rglob("*.py")
}


def car_state_written(source):
    return [
        node.attr
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Attribute)
        and isinstance(node.ctx, ast.Store)
        and ast.unparse(node.value).endswith("car")
        and node.attr in vars(CarState())
    ]


def test_only_the_supervisor_writes_the_cars_state():
    assert {path[0] for path, text in SOURCES.items() if car_state_written(text)} == {"supervisor"}


def test_any_is_only_where_classes_are_loaded_by_name():
    users = {path[-1] for path, text in SOURCES.items() if "import Any" in text}
    assert users == {"parts", "controller"}
