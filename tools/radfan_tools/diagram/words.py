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
_BENCH_WARNING = "The fan starts by itself. Turn the stop switch off before you touch it."
# A tester has the same circuits as a car, and a stop switch in place of the key.
_ON_THE_BENCH = {
    KEY_OUT_WARNING: _BENCH_WARNING,
    "with the key on and while cranking": "with the stop switch on",
    "the key out": "the stop switch off",
    "the key on": "the stop switch on",
    "This feed is switched, so nothing drains a parked car. A switched feed must stay live while "
    "cranking, so do not use an accessory one.": "Put the stop switch where you can reach it.",
    " Through the body, they can read cold by 7 °C.": "",
    "to the engine": "to the battery&#x27;s -",
    " Its rating falls by half at 125 °C: keep it off the engine.": "",
    "in the car": "on the bench",
    "V car with a negative ground": "V battery",
    "ground stud": "- post",
}


def for_the_bench(text: str) -> str:
    for of_a_car, of_a_bench in _ON_THE_BENCH.items():
        text = text.replace(of_a_car, of_a_bench)
    return text
