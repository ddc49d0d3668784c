"""A TOML file as the user wrote it, and errors that point into it."""

import json
import re
import tomllib
from collections.abc import Iterable, Mapping
from copy import deepcopy
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import tomlkit
from pydantic import ValidationError

from radfan_tools.errors import UserError, suggest
from radfan_tools.files import check_size, read_text
from radfan_tools.schema.settings import Neighbour, Problem, Section, section_type
from radfan_tools.schema.units import System, as_written
from radfan_tools.words import Key, Message, Remedy, joined, with_facts

LIMIT_MB = 1
MISSING = "this is missing. Add it."
UNNAMED = "configuration"  # In place of a name, for a text that came from no file.

SectionT = TypeVar("SectionT", bound=Section)

_REMEDIES = {
    "missing": MISSING,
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


def as_value(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{key} = {as_value(item)}" for key, item in value.items() if item is not None)
        return "{" + ", ".join(pairs) + "}"
    return "none" if value is None else json.dumps(value, ensure_ascii=False)


def as_overrides(changes: Mapping[str, object]) -> list[str]:
    return [f"{key}={as_value(value)}" for key, value in changes.items()]


def parse_override(override: str) -> tuple[list[str], object]:
    """`a.b=value`. Quotes are optional, and `none` gives None, which removes the key."""
    key, equals, text = (part.strip() for part in override.partition("="))
    if not (key and equals and text):
        raise UserError(f'"{override}" must be key=value, such as coolant.on_above=98C.')
    try:
        value = None if text.lower() == "none" else tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        value = text
    return normal_key(key).split("."), value


class Document:
    """Keys may be in any letter case."""

    def __init__(self, text: str, name: str, changed: str = "as set on the command line") -> None:
        """`changed` marks an error in a key that was overridden."""
        check_size(name, len(text), LIMIT_MB)
        self.text = text
        self.name, self._changed = name, changed
        self.problems: list[Problem] = []  # All that have been reported.
        self.unread: dict[str, Any] = {}  # By key: what was left out, so as to read the rest.
        self.misspelt: set[str] = set()  # Those of them that were read all the same.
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
            example = as_written("100 C")
            remedy = f'Write key = value, with words and units in quotes: on_above = "{example}".'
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
        """Raises UserError. Its warnings are left to the caller."""
        result = self.read_as(model)
        self.report(problem for problem in result.problems() if not problem.warning)
        self.raise_errors()
        return result

    def read_as(self, model: type[SectionT]) -> SectionT:
        """What cannot be read is reported and left out, so that the rest can still be checked."""
        self._model = model
        self.data = model.with_implied(self.data)
        data = deepcopy(self.data)
        while True:
            try:
                return model.model_validate(data)
            except ValidationError as error:
                found = error.errors()
            problems = [self._translate(details) for details in found]
            unknown = [details["loc"] for details in found if details["type"] == "extra_forbidden"]
            meant = [self._read_as_meant(data, list(map(str, place))) for place in unknown]
            self.report(problems)
            keys = dict.fromkeys(problem.key for problem in problems if problem.key not in meant)
            if not [key for key in keys if self._leave_out(data, key.split("."))]:
                raise self.error()

    def _read_as_meant(self, data: Any, keys: list[str]) -> str | None:
        """A misspelt key stands in for the one that it is like, which is then not blamed."""
        for key in keys[:-1]:
            data = data[int(key) if isinstance(data, list) else key]
        lacking = self._fields(keys[:-1]).keys() - data.keys()
        if not (like := get_close_matches(keys[-1], sorted(lacking), 1, 0.8)):
            return None
        meant = ".".join([*keys[:-1], *like])
        data[like[0]] = self.unread[meant] = data[keys[-1]]
        self.misspelt |= {meant, ".".join(keys)}
        return meant

    def _leave_out(self, data: Any, keys: list[str]) -> bool:
        """That key, or if it is missing or in a list, whatever it belongs to."""
        if any(".".join(keys[:depth]) in self.unread for depth in range(len(keys))):
            return False
        holder, depth = None, 0
        while depth < len(keys) and isinstance(data, dict) and keys[depth] in data:
            holder, data, depth = data, data[keys[depth]], depth + 1
        if holder is None:
            return False
        self.unread[".".join(keys[:depth])] = holder.pop(keys[depth - 1])
        return True

    def report(self, problems: Iterable[Problem]) -> None:
        """One that may only follow from a key that could not be read is passed over."""
        found = [self._in_full(problem) for problem in problems if not self._follows(problem)]
        self.problems[:] = dict.fromkeys([*self.problems, *found])

    def _follows(self, problem: Problem) -> bool:
        if problem.key.endswith(".pin"):  # A pin's problems rest on pins alone.
            return problem.key in self.unread
        return any(
            f"{key}.".startswith(f"{unread}.") or unread.startswith(f"{key}.")
            for key in problem.keys
            for unread in self.unread
        )

    @property
    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if not problem.warning]

    @property
    def warnings(self) -> list[str]:
        return [self.describe(problem) for problem in self.problems if problem.warning]

    def raise_errors(self) -> None:
        if self.errors:
            raise self.error()

    def error(self, *more: Problem) -> UserError:
        """With all that has been reported."""
        self.problems += more
        error = UserError(joined("\n", map(self.describe, self.errors)))
        error.warnings = self.warnings
        return error

    def _translate(self, details: Mapping[str, Any]) -> Problem:
        keys = [str(key) for key in details["loc"]]
        if details["type"] == "extra_forbidden":
            message = f"there is no such setting. {self._remedy_for_unknown(keys)}"
        elif details["type"] == "value_error":
            message = details["ctx"]["error"].args[0]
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
            value = as_written(field.default)
        return value

    def _with_value(self, key: str) -> str:
        value = self.written(key)
        if value is None or isinstance(value, dict):
            return Key(key)
        return Message("{} = {}", Key(key), " ".join(tomlkit.item(value).as_string().split())[:80])

    def _in_full(self, problem: Problem) -> Problem:
        def in_full(fact: object) -> object:
            return self._with_value(problem.in_full(fact)) if isinstance(fact, Neighbour) else fact

        return replace(problem, message=with_facts(problem.message, in_full))

    def describe(self, problem: Problem) -> Message:
        """With where it is."""
        overridden = any(f"{key}.".startswith(f"{problem.key}.") for key in self._overridden)
        name = f"{self.name} ({self._changed})" if overridden else self.name
        where = Message(Remedy.IN_FILE if self.name == UNNAMED else "{}: ", name)
        about = Message("{}: ", self._with_value(problem.key)) if problem.key else ""
        return Message("{}{}{}", where, about, problem.message)
