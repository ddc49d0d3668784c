"""From a board's traceback, which names units, to the firmware's source."""

import re
from collections.abc import Iterable

from radfan_tools.errors import UserError
from radfan_tools.host.link.linker import Unit

_PLACE = re.compile(r'File "(\w+-[0-9a-f]{6})", line (\d{1,5})\b')


def in_source(traceback: str, units: Iterable[Unit]) -> str:
    """The same text, with a source file and line in place of each unit and line."""
    by_label = {unit.label: unit for unit in units}

    def translate(place: re.Match[str]) -> str:
        if place[1] not in by_label:
            raise UserError(
                f"{place[1]} is from another build of the firmware, so its lines are not known "
                f"here. Use the radfan that installed it, on this text:\n{traceback}"
            )
        source = by_label[place[1]].source_of(int(place[2]))
        return 'File "firmware/{}", line {}'.format(*source) if source else place[0]

    return _PLACE.sub(translate, traceback)
