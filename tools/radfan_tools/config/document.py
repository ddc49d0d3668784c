"""A TOML file as the user wrote it, and errors that point into it."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import tomlkit
from pydantic import ValidationError

from radfan_tools.errors import UserError, suggest
from radfan_tools.files import check_size, read_text
from radfan_tools.schema.settings import Problem, Section, section_type
from radfan_tools.schema.units import System, restate

LIMIT_MB = 1

SectionT = TypeVar("SectionT", bound=Section)

_REMEDIES = {
    "missing": "this is missing. Add it.",
    "int_parsing": "this must be a whole number.",
    "int_type": "this must be a whole number.",
    "int_from_float": "this must be a whole number.",
    "float_parsing": "this must be a number.",
    "float_type": "this must be a number.",
    "bool_parsing": "this must be true or false.",
    "bool_type": "this must be true or false.",
    "string_type": "this must be text in quotes.",
    "list_type": "this must be a list in [square brackets].",
}


def normal_key(key: str) -> str:
    return re.sub(r"[- ]", "_", key.strip().lower())


def parse_override(override: str) -> tuple[list[str], object]:
    """`a.b=value`. Quotes are optional, and `none` gives None, which removes the key."""
    key, equals, text = (part.strip() for part in override.partition("="))
    if not (key and equals and text):
        raise UserError(f'"{override}" must be key=value, such as coolant.on_above=98C.')
    try:
        value = None if text.lower() == "none" else tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        value = text
    return normal_key(key).split("."), value


class Document:
    """Keys may be in any letter case."""

    def __init__(self, text: str, name: str, changed: str = "as set on the command line") -> None:
        """`changed` marks an error in a key that was overridden."""
        check_size(name, len(text), LIMIT_MB)
        self.text = text
        self.name, self._changed = name, changed
        self.problems: list[Problem] = []  # Each that has been put into words, in those words.
        self._overridden: list[str] = []
        self._model: type[Section] = Section
        # Text pasted from a web page brings no-break spaces and the like.
        text = "\n".join(text.replace("\N{NO-BREAK SPACE}", " ").splitlines())
        try:
            self.data: dict[str, Any] = self._normalise(tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise UserError(self._explain_syntax(str(error))) from None
        except ValueError:
            raise UserError(f"{name}: one of its numbers has too many digits.") from None
        except RecursionError:
            raise UserError(f"{name}: its brackets are nested too deeply.") from None

    @classmethod
    def read(cls, path: Path) -> "Document":
        return cls(read_text(path, LIMIT_MB), str(path))

    def _normalise(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self._normalise(item) for item in value]
        if not isinstance(value, dict):
            return value
        table = {}
        for key, item in value.items():
            if normal_key(key) in table:
                raise UserError(f'{self.name}: "{key}" is given twice. Delete one.')
            table[normal_key(key)] = self._normalise(item)
        return table

    def _explain_syntax(self, error: str) -> str:
        lines = self.text.splitlines()
        at = re.search(r"at line (\d+)", error)
        number = int(at[1]) if at else len(lines)
        line = lines[number - 1].strip()
        if self.text.startswith("{\\rtf"):
            remedy = "This is a word processor's file. Save it as plain text."
        elif re.search("[“”\u2018\u2019„]", line):
            remedy = 'Use straight quotes ("), not curly ones.'
        elif "\\" in line.partition("#")[0]:
            remedy = "Write a path with / in place of \\."
        elif "overwrite" in error or "twice" in error or "Duplicate" in error:
            remedy = "This is given twice. Delete one."
        else:
            remedy = restate(
                'Write key = value, with words and units in quotes: on_above = "100 C".'
            )
        return f"{self.name}, line {number}: cannot read: {line[:120]}\n  {remedy}"

    def override(self, override: str) -> None:
        keys, value = parse_override(override)
        table = self.data
        for depth, key in enumerate(keys[:-1], 1):
            table = table.setdefault(key, {})
            if not isinstance(table, dict):
                raise UserError(f"{override}: {'.'.join(keys[:depth])} has no settings inside it.")
        if value is not None:
            table[keys[-1]] = self._normalise(value)
        elif keys[-1] in table:
            del table[keys[-1]]
        else:
            raise UserError(f"{override}: there is nothing to remove. {suggest(keys[-1], table)}")
        self._overridden.append(".".join(keys))

    @property
    def units(self) -> System:
        """Its choice. One that is not valid is reported with the other settings."""
        return System.US if str(self.data.get("units")).strip().lower() == "us" else System.METRIC

    def require_format(self, newest: int) -> None:
        if str(self.data.pop("format", newest)) not in map(str, range(1, newest + 1)):
            raise UserError(
                f"{self.name}: this radfan reads format {newest}, and the file is of another. "
                "Upgrade radfan, or correct the file's format line."
            )

    def validate(self, model: type[SectionT]) -> SectionT:
        self._model = model
        self.data = model.with_implied(self.data)
        try:
            result = model.model_validate(self.data)
        except ValidationError as error:
            raise self.error(self._translate(details) for details in error.errors()) from None
        self.raise_errors(problem for problem in result.problems() if not problem.warning)
        return result

    def raise_errors(self, problems: Iterable[Problem]) -> list[str]:
        """Returns the warnings, if there is nothing worse. Otherwise raises UserError."""
        problems = list(problems)
        if errors := [problem for problem in problems if not problem.warning]:
            raise self.error(errors)
        return [self._describe(problem) for problem in problems]

    def error(self, problems: Iterable[Problem]) -> UserError:
        return UserError("\n".join(self._describe(problem) for problem in problems))

    def _translate(self, details: Mapping[str, Any]) -> Problem:
        keys = [str(key) for key in details["loc"]]
        if details["type"] == "extra_forbidden":
            message = f"there is no such setting. {self._remedy_for_unknown(keys)}"
        elif details["type"] == "value_error":
            message = str(details["ctx"]["error"])
        elif details["type"] == "model_type":
            inner = ", ".join(f"{key} = ..." for key in list(self._fields(keys))[:2])
            message = f"this must be a group of settings, such as {{ {inner} }}."
        else:
            message = _REMEDIES.get(details["type"], details["msg"].lower() + ".")
        return Problem(".".join(keys), message)

    def _remedy_for_unknown(self, keys: list[str]) -> str:
        for name in reversed(self._fields([])):  # A preset's own tables come last.
            if keys[-1] in self._fields([name]):
                return f"It belongs under [{name}], as {name}.{keys[-1]}."
        return suggest(keys[-1], self._fields(keys[:-1]))

    def _fields(self, keys: list[str]) -> dict[str, Any]:
        model: type[Section] | None = self._model
        for key in keys:
            if model and not key.isdigit():
                field = model.model_fields.get(key)
                model = section_type(field) if field else None
        return model.model_fields if model else {}

    def written(self, key: str) -> Any:
        """A value as it is written, or its default, or None. Call `validate` first."""
        keys = key.split(".")
        value: Any = self.data
        for part in keys:
            if isinstance(value, list) and part.isdigit():
                value = value[int(part)]
            else:
                value = value.get(part) if isinstance(value, dict) else None
        field = self._fields(keys[:-1]).get(keys[-1])
        if value is None and field and not field.is_required():
            value = restate(field.default) if isinstance(field.default, str) else field.default
        return value

    def _with_value(self, key: str) -> str:
        value = self.written(key)
        if value is None or isinstance(value, dict):
            return key
        return f"{key} = {' '.join(tomlkit.item(value).as_string().split())[:80]}"

    def _describe(self, problem: Problem) -> str:
        """`{name}` in a message stands for a neighbouring key and its value."""
        parent = problem.key.rpartition(".")[0]
        message = re.sub(
            r"\{(\w+)\}",
            lambda name: self._with_value(f"{parent}.{name[1]}".strip(".")),
            problem.message,
        )
        overridden = any(f"{key}.".startswith(f"{problem.key}.") for key in self._overridden)
        where = f"{self.name} ({self._changed})" if overridden else self.name
        self.problems.append(replace(problem, message=message))
        return f"{where}: {self._with_value(problem.key)}: {message}"
