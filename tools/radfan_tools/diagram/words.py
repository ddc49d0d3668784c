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
    post: str
    supply: str
    ground: str
    key_on: str
    key_out: str
    running: str

    @property
    def legend(self) -> str:
        return _LEGEND.format(where=self.where, post=self.post)


IN_A_CAR = Place(
    warning=KEY_OUT_WARNING,
    where="in the car",
    post="ground stud",
    supply="car with a negative ground",
    ground="the engine",
    key_on="the key on",
    key_out="the key out",
    running="the key on and while cranking",
)
ON_THE_BENCH = Place(
    warning="The fan starts by itself. Turn the stop switch off before you touch it.",
    where="on the bench",
    post="- post",
    supply="battery",
    ground="the battery's -",
    key_on="the stop switch on",
    key_out="the stop switch off",
    running="the stop switch on",
)
