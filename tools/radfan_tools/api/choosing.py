"""The plain questions that end in a first file, on the board that is the least work."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import Any

from radfan_tools.api.building import builds, catalogue, init
from radfan_tools.config.first_file import possible, usual
from radfan_tools.config.questions import Question, questions
from radfan_tools.errors import UserError
from radfan_tools.presets import find_preset
from radfan_tools.presets.base import AnyPreset
from radfan_tools.presets.choosing import SIGNAL_FANS
from radfan_tools.schema.fan_profiles import UNCHOSEN

_EXTRAS = {
    "ac": "Air conditioning: run the fans with it",
    "ac_trinary": "The A/C's trinary pressure switch",
    "after_run": "After-run: go on cooling a hot engine after key-off",
    "oil_c": "An oil or gearbox temperature",
    "fans_on": "A dashboard switch that runs the fans",
    "fans_off": "A switch that stops them, for wading",
    "button": "A button that tests and adjusts them",
}
_BACKUPS = {
    "switch": "A temperature switch, which I will fit",
    "factory": "The car's own fan relay, which still works",
    "ecu": "The ECU's fan output",
}


@dataclass(frozen=True)
class Asked:
    text: str
    options: dict[str, str]  # Their titles, by answer.
    many: bool = False  # Its answer is any number of them, with commas between.


@dataclass(frozen=True)
class Interview:
    asked: list[Asked]  # One for each answer that was taken, and then the next.
    text: str | None  # The file, once all are answered.


def _wishes(preset: AnyPreset, own_signal_fans: bool) -> Generator[Asked, str, dict[str, Any]]:
    wishes: dict[str, Any] = {}
    titles = catalogue()
    if own_signal_fans:
        signals = titles.fan_profiles | {UNCHOSEN: "I do not know yet: only simulate it"}
        wishes["profile"] = yield Asked("Which signal does your fan take?", signals)
    if "coolant_c" not in preset.inputs:
        return wishes
    sources = {"": "From a sensor that is wired to the board"} | titles.ecus
    wishes["ecu"] = yield Asked("Where will the coolant temperature come from?", sources)
    extras = {
        n: title for n, title in _EXTRAS.items() if n in {*possible(preset)} - {*usual(preset)}
    }
    wishes["with_"] = yield Asked("What else is to be wired?", extras, many=True)
    if preset.first_inputs and preset.circuit:
        backup = yield Asked("If the board dies, what should run the fans?", _BACKUPS)
        wishes["backup"] = None if backup == "switch" else backup
    return wishes


def _script() -> Generator[Asked, str, str]:
    question: Question | str = questions()
    way = []
    while isinstance(question, Question):
        way.append((yield Asked(question.text, {answer: answer for answer in question.answers})))
        question = question.answers[way[-1]]
    wishes = yield from _wishes(find_preset(question), SIGNAL_FANS.answer in way)
    units = yield Asked("Which units do you use?", catalogue().units)
    solders = yield Asked("Can you solder?", {"no": "No, or I would rather not", "yes": "Yes"})
    text, found = "Which board? The first is the least work.", {}
    if solders == "no" and not (found := builds(question, True, **wishes)):
        text = f"No ready-made board can do this, so someone must solder it. {text}"
    if not (found := found or builds(question, **wishes)):
        init(question, **wishes)  # It says why.
        raise UserError("No board can do all of this. Do without something.")
    titles = catalogue().boards
    board = yield Asked(text, {name: f"{titles[name]}: {work}" for name, work in found.items()})
    return init(question, board, units, **wishes)


def interview(answers: Sequence[str]) -> Interview:
    """It stops at an answer that is not offered."""
    script = _script()
    asked = [next(script)]
    try:
        for answer in answers:
            chosen = filter(None, answer.split(",")) if asked[-1].many else [answer]
            if not {*chosen} <= asked[-1].options.keys():
                break
            asked.append(script.send(answer))
    except StopIteration as end:
        return Interview(asked, end.value)
    return Interview(asked, None)
