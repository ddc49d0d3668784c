"""Failures that the user can put right."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class UserError(Exception):
    """Shown as it is, with no traceback. The message says what to change."""

    warnings: Sequence[str] = ()  # Those that were found along with it.

    @property
    def message(self) -> str:
        """It may be a `Message`, which `str` would reduce to its words."""
        return self.args[0] if isinstance(self.args[0], str) else str(self)


def suggest(word: str, choices: Iterable[str]) -> str:
    """A remedy for an unknown word: the nearest spelling, or else all the choices."""
    choices = list(choices)
    near = get_close_matches(word, choices, n=1) or [c for c in choices if word and word in c]
    if near:
        return f'Did you mean "{near[0]}"?'
    return f"Choose from: {', '.join(choices)}." if choices else "Check its name."
