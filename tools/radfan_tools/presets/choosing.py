"""The plain questions that lead to a preset."""

from typing import NamedTuple

FIRST_QUESTION = "What are you working on?"


class Fork(NamedTuple):
    """An answer that several presets share, and the question that then tells them apart."""

    answer: str
    question: str


FACTORY = Fork(
    "A car's own fan system, whose controller has died or is missing", "Which car is it?"
)
LAND_ROVER = Fork("A Land Rover or Range Rover V8, with two condenser fans", "What has failed?")
OWN_FANS = Fork(
    "Fans that I am fitting myself, as in an engine swap", "What kind of fans are they?"
)
PLAIN_FANS = Fork("Plain motors, switched by relays", "How many are there?")
SIGNAL_FANS = Fork(
    "They have speed modules of their own, with a thin wire for a PWM signal", "How many are there?"
)
OTHER = Fork("Something else", "Which is it?")

Way = tuple[*tuple[Fork, ...], str]  # The forks, and then this preset's own answer.
