"""Checking and editing a configuration."""

from collections.abc import Mapping
from dataclasses import dataclass

from radfan_tools.api.common import Config, load_changed, source_of, system_named
from radfan_tools.config.differences import Difference
from radfan_tools.config.differences import differences as _differences
from radfan_tools.config.document import UNNAMED, Document
from radfan_tools.config.explain import explain
from radfan_tools.config.load import check_document
from radfan_tools.errors import UserError
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.units import shown_in


@dataclass(frozen=True)
class Check:
    problems: list[Problem]  # One with no key is about the file as a whole.
    explanation: dict[str, list[str]]  # Sentences under headings. Empty if it has an error.

    @property
    def valid(self) -> bool:
        return all(problem.warning for problem in self.problems)


def check(config: Config, units: str | None = None, *, verbose: bool = True) -> Check:
    """Whatever is wrong with the file is returned, not raised."""
    source, system, problems = source_of(config), system_named(units) if units else None, []
    try:
        document = Document(source.text, UNNAMED)
        problems = document.problems
        installation = check_document(document, (), None, source.board_text, system)
    except UserError as error:
        named = any(not problem.warning for problem in problems)
        return Check(problems if named else [*problems, Problem("", error.message)], {})
    return Check(problems, explanation(installation, verbose))


def explanation(installation: AnyInstallation, verbose: bool) -> dict[str, list[str]]:
    with shown_in(installation.units):
        return explain(installation, verbose)


def edit(config: Config, changes: Mapping[str, object]) -> str:
    """The file with these values by key, and its comments kept. None removes a key.

    Raises UserError unless the result is valid.
    """
    return load_changed(config, changes, None).source.text


def differences(old: Config, new: Config) -> list[Difference]:
    """The settings that differ. Comments, spelling and units do not count."""
    return _differences(load_changed(old, {}, None), load_changed(new, {}, None))
