"""What every diagram says."""

from typing import NamedTuple

KEY_OUT_WARNING = "Fans can start with the key out. Disconnect the battery before working on them."
UNBUILT = (
    "These circuits have been simulated, and none has been built. Most part numbers and ratings "
    "are unconfirmed, so check each against its data sheet."
)
_LEGEND = (
    "Join the ends that have the same label. Brown parts are {where}, black ones are in the "
    "box, and blue labels are the board's legs. A square is a terminal of the box. A triangle is "
    "the box's own ground, and three bars are a wire to the battery's {post}. A diode's bar "
    "is its band. Wires that cross are joined only at a dot."
)


class Place(NamedTuple):
    """A tester has the same circuits as a car, and a stop switch in place of the key."""

    warning: str
    where: str
    supply: str
    ground: str
    key_on: str
    key_out: str
    running: str
    legend: str
    unbuilt: str = UNBUILT
    quoted: str = "A name in quotes is a terminal of the box."
    unpowered: str = "leave the board out"
    powered: str = "Fit the flashed board"


IN_A_CAR = Place(
    warning=KEY_OUT_WARNING,
    where="in the car",
    legend=_LEGEND.format(where="in the car", post="ground stud"),
    supply="car with a negative ground",
    ground="the engine",
    key_on="the key on",
    key_out="the key out",
    running="the key on and while cranking",
)
READY_MADE = IN_A_CAR._replace(
    legend="Blue labels are the board's terminals, black parts are beside it, and brown ones are "
    "in the car. A square is a wire from the one to the other. Join the ends that have the same "
    "label. Triangles join the board's ground, and three bars go to the battery's ground stud.",
    quoted="A name in quotes is one of the wires W1, W2 and so on.",
    unpowered="take the feed wire off the board",
    powered="Put the feed wire back",
    unbuilt="None of this has been built. What is outside the board has been simulated, with the "
    "board's terminals as its file gives them. That cannot see inside the board. It is not made "
    "for cars: mount it in the cabin.",
)
ON_THE_BENCH = Place(
    warning="The fan starts by itself. Turn the stop switch off before you touch it.",
    where="on the bench",
    legend=_LEGEND.format(where="on the bench", post="- post"),
    supply="battery",
    ground="the battery's -",
    key_on="the stop switch on",
    key_out="the stop switch off",
    running="the stop switch on",
)
