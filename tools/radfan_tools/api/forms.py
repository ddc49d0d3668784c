"""For a program that lets a person edit a file. Between edits, the file need not be valid."""

from radfan_tools.api.common import Config, loaded, source_of
from radfan_tools.api.files import differences
from radfan_tools.config.document import LIMIT_MB, UNNAMED
from radfan_tools.config.draft import Draft
from radfan_tools.config.form import Form, form_of
from radfan_tools.errors import UserError, suggest
from radfan_tools.files import decode
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import shown_in
from radfan_tools.sim.response import Response, response_of


def text_of(content: bytes, name: str) -> str:
    """A user's file, in whatever encoding it was saved."""
    return decode(content, name, LIMIT_MB)


def form(config: Config, name: str = UNNAMED) -> Form:
    """Raises UserError, about `name`, only if the file's text, preset or board cannot be read."""
    draft = Draft(source_of(config), name)
    with shown_in(draft.units):
        return form_of(draft)


def type_into(config: Config, key: str, text: str) -> Source:
    """As typed into that field. A bare number keeps the field's unit, and "" removes the key."""
    whole = form(config)
    fields = (field for table in (*whole.tables, *whole.connections) for field in table.fields)
    shown = next(((field.value, field.default) for field in fields if field.key == key), ())
    return Draft(source_of(config), UNNAMED).typed(key, text, shown)


def _draft_of(config: Config | None) -> Draft | None:
    return Draft(source_of(config), UNNAMED) if config else None


def connect(config: Config, key: str, before: Config | None = None) -> Source:
    """With an input or output, such as "inputs.oil_c": as it was `before`, or on the best pin."""
    draft = Draft(source_of(config), UNNAMED)
    if key not in draft.kinds():
        raise UserError(f'There is no "{key}". {suggest(key, draft.kinds())}')
    return draft.wired(key, _draft_of(before))


def without_ecu(config: Config, before: Config | None = None) -> Source:
    draft = Draft(source_of(config), UNNAMED)
    return draft.without_ecu(_draft_of(before)) if draft.ecu() else draft.source


def with_changes(config: Config, old: Config, new: Config) -> Source:
    """With the changes that made `new` of `old`, and any edits of its own."""
    keys = [difference.key for difference in differences(old, new)]
    return Draft(source_of(config), UNNAMED).following(Draft(source_of(new), UNNAMED), keys)


def move_to(config: Config, board: str) -> Source:
    """For another of radfan's boards, with new pins only where the old do not suit."""
    return Draft(source_of(config), UNNAMED).on_board(board)


def micropython_steps(config: Config) -> list[str]:
    """How to put MicroPython on this file's board, with a web browser alone."""
    board = Draft(source_of(config), UNNAMED).board
    return board.mcu.micropython_steps(board.micropython_build)


def response(config: Config, units: str | None = None) -> Response:
    """Each fan's speed as the coolant warms and cools, to draw."""
    with loaded(config, units) as installation:
        return response_of(installation)
