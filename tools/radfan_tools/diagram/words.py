"""What every diagram says."""

KEY_OUT_WARNING = "Fans can start with the key out. Disconnect the battery before working on them."
UNBUILT = (
    "These circuits have been simulated, and none has been built. Most part numbers and ratings "
    "are unconfirmed, so check each against its data sheet."
)
LEGEND = (
    "Join the ends that have the same label. Brown parts are in the car, black ones are in the "
    "box, and blue labels are the board's legs. A square is a terminal of the box. A triangle is "
    "the box's own ground, and three bars are a wire to the battery's ground stud. A diode's bar "
    "is its band. Wires that cross are joined only at a dot."
)
