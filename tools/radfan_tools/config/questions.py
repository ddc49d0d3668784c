"""Every preset's way, as one tree of questions."""

from dataclasses import dataclass, field

from radfan_tools.presets import all_presets
from radfan_tools.presets.choosing import FACTORY, FIRST_QUESTION, OTHER, OWN_FANS


@dataclass(frozen=True)
class Question:
    text: str
    # By each answer: the next question, or a preset's name.
    answers: "dict[str, Question | str]" = field(default_factory=dict)


def questions() -> Question:
    first = Question(FIRST_QUESTION)
    ways = [
        (way, name)
        for name, preset in all_presets().items()
        for way in vars(type(preset)).get("found_by") or [(OTHER, preset.title)]
    ]
    for (*forks, answer), name in sorted(ways, key=lambda way: len(way[0]) == 1):
        question = first
        for fork in forks:
            following = question.answers.setdefault(fork.answer, Question(fork.question))
            assert isinstance(following, Question)
            question = following
        question.answers[answer] = name
    factory = first.answers[FACTORY.answer]
    assert isinstance(factory, Question)
    factory.answers["Another car"] = first.answers[OWN_FANS.answer]
    return first
