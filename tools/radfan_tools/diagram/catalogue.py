"""The parts that circuits are made of, with their ratings.

Part numbers and ratings are unconfirmed unless docs/wiring.md says otherwise. Watts are for 85 °C.
"""

from dataclasses import replace
from math import inf
from typing import Any, Literal

from radfan_tools.diagram.netlist import Part, Rating
from radfan_tools.schema.sizes import CAR_VOLTAGES, CarVoltage, RelaySize
from radfan_tools.schema.units import anew, degrees, degrees_apart, show_resistance
from radfan_tools.words import Message

Place = Literal["box", "car", "factory"]

_RESISTOR_WATTS = (0.6, 1, 2, 3, 5, 10, 25, 50, 100)
# A contact that is already closed carries a short for the millisecond that its fuse takes.
_CLOSED_CONTACT_A = 400
SMALL_CONTACT = Rating(amps=10, surge_amps=_CLOSED_CONTACT_A)
_DIODE = ("anode", "band")
# Its kind, its rating, and what to watch for.
_DIODES = {
    "1N4007": ("Diode", Rating(1000, 1, surge_amps=30), ""),
    "1N4148": ("Diode", Rating(75, 0.15), ""),
    "1N5404": ("Diode", Rating(400, 3, surge_amps=200), ""),
    "1N5819": ("Schottky diode", Rating(40, 1), ""),
    "BAT46": ("Schottky diode", Rating(100, 0.15), ""),
    "1N3595": (
        "Low-leakage diode",
        Rating(125, 0.15),
        Message(
            "An FDH333, or half a BAV199, will do. A Schottky diode will not: it leaks enough to "
            "move a reading by {}.",
            degrees_apart(5),
        ),
    ),
    "MBR40100PT": (
        "Freewheel diode",
        Rating(100, 40, surge_amps=330),
        "Join both its outer legs as the anode. The middle leg and the tab are the band's end. "
        "It needs a heatsink.",
    ),
}


def resistor(ohms: float, across_v: float = 0) -> Part:
    """Large enough to have that voltage across it."""
    watts = next((w for w in _RESISTOR_WATTS if across_v**2 / ohms <= w), _RESISTOR_WATTS[-1])
    value = f"{ohms / 1e6:g}M" if ohms >= 1e6 else show_resistance(1000 * ohms)
    label = value + (f", {watts:g} W" if watts > _RESISTOR_WATTS[0] else "")
    buy = f"Resistor, {value}, 1 %, {watts:g} W"
    return Part("resistor", label, buy, facts={"ohms": ohms}, rating=Rating(200, watts=watts))


def capacitor(nanofarads: int = 100) -> Part:
    buy = f"Capacitor, {nanofarads} nF, 100 V, film"
    facts = {"farads": nanofarads * 1e-9}
    return Part("capacitor", f"{nanofarads} nF", buy, facts=facts, rating=Rating(100))


def electrolytic(microfarads: int, volts: int, heavy: bool = False) -> Part:
    return Part(
        "capacitor",
        f"{microfarads} µF",
        f"Capacitor, {microfarads} µF, {volts} V, 105 °C" + (", low ESR" if heavy else ""),
        ("+", "-"),
        facts={"farads": microfarads * 1e-6},
        rating=Rating(volts, reverse_volts=1),
        heavy=("+", "-") * heavy,
        trap="The stripe marks its - leg.",
    )


def diode(name: str, place: Place = "box", heavy: bool = False) -> Part:
    kind, rating, trap = _DIODES[name]
    buy, facts = f"{kind}, {name}", {"type": name}
    return Part("diode", name, buy, _DIODE, place, facts, rating, _DIODE * heavy, anew(trap))


def led(**facts: str) -> Part:
    buy = "LED, red and bright, with no resistor of its own, and a holder for the dashboard"
    trap = "Its longer leg is the anode."
    return Part("led", "red LED", buy, ("anode", "cathode"), "car", facts, trap=trap)


def zener(volts: float = 12) -> Part:
    facts = {"type": "zener", "breakdown_v": volts}
    buy = f"Zener diode, {volts:g} V, 0.5 W"
    return Part("diode", f"{volts:g} V zener", buy, _DIODE, facts=facts, rating=Rating(watts=0.3))


def surge_diode(car: CarVoltage) -> Part:
    return Part(
        "diode",
        car.surge_diode,
        f"Surge (TVS) diode, {car.surge_diode}",
        _DIODE,
        facts={"type": "surge", "breakdown_v": car.surge_breakdown_v},
        rating=Rating(watts=4, pulse_watts=150, surge_amps=400),
    )


def fuse(
    amps: float, place: Place | Literal["lead"] = "car", heavy: bool = False, label: str = ""
) -> Part:
    """One in a "lead" is beside a ready-made board."""
    kind = "slow (MAXI, JCASE or MIDI)" if amps > 15 else "blade"
    kind = "fast, 5 x 20 mm" if amps < 1 else kind
    holder = {"car": "sealed in-line holder", "lead": "holder with leads"}.get(place)
    holder, place = holder or "holder for the box", "box" if place == "lead" else place
    buy = None if place == "factory" else f"Fuse, {amps:g} A, {kind}, and a {holder}"
    legs = ("in", "out")
    return Part(
        "fuse", label or f"{amps:g} A", buy, legs, place, {"amps": amps}, heavy=legs * heavy
    )


def terminal(name: str, heavy: bool = False) -> Part:
    """Where a wire from the car enters the box."""
    legs = ("car", "box")
    buy = "Stud terminal for the box, 70 A" if heavy else "Screw terminal for the box, one way"
    return Part("terminal", name, buy, legs, heavy=legs * heavy)


def small_npn(name: str = "BC337") -> Part:
    rating = Rating(65, 0.1, 0.25) if name == "BC546B" else Rating(45, 0.5, 0.3)
    trap = f"With a {name}'s flat towards you and its legs down, they are C, B, E."
    facts = {"gain": 200 if name == "BC546B" else 100}
    buy = f"Transistor, NPN, {name}"
    return Part("npn", name, buy, ("B", "C", "E"), facts=facts, rating=rating, trap=trap)


def signal_npn(car: CarVoltage) -> Part:
    cooled = car.volts == 24
    return Part(
        "npn",
        "BD139",
        "Transistor, NPN, BD139" + (", with a clip-on heatsink" if cooled else ""),
        ("B", "C", "E"),
        facts={"gain": 63},
        rating=Rating(80, 1.5, 1.5 if cooled else 0.65),
        trap="With the print towards you and the legs down, they are E, C, B.",
    )


def mosfet(name: str, channel: Literal["N", "P"], on_ohms: float, amps: float) -> Part:
    heavy = amps > 20
    return Part(
        "mosfet",
        name,
        f"MOSFET, {channel}-channel, {name}"
        + (", with a heatsink and an insulating pad" if heavy else ""),
        ("G", "D", "S"),
        facts={"channel": channel, "on_ohms": on_ohms},
        rating=Rating(100, amps, 25 if heavy else 1, surge_amps=5 * amps),
        heavy=("D", "S") * heavy,
        trap="With the print towards you and the legs down, they are G, D, S. The tab is D.",
    )


def optocoupler() -> Part:
    return Part(
        "opto",
        "PC817C",
        "Optocoupler, PC817C",
        ("1", "2", "3", "4"),
        rating=Rating(amps=0.03, reverse_volts=6),
        trap="The dot marks leg 1. Ready-made, for 12 V signals: the DST-1R4P-N has four on screw "
        "terminals. Buy the NPN version for your car's voltage, and give its output 3.3 V; the -P "
        'version reads backwards. A "3.6-24 V" PC817 board switches too early, and needs the 1k '
        "and the 1N4148 added.",
    )


def converter(car: CarVoltage, volts: int, load_ma: float = 0) -> Part:
    name = car.converter.format(f"{volts}.0" if volts == 5 and "Recom" in car.converter else volts)
    amps = 3 if car.volts == 12 else 0.5
    if load_ma > 800 * amps:
        name, amps = f"Traco TSR 1-48{volts}0WI", 1
    return Part(
        "converter",
        f"{volts} V converter",
        f"Converter to {volts} V, for up to {car.converter_most_v:g} V in: {name}",
        ("IN", "OUT", "GND"),
        facts={"volts": volts, "least_v": car.converter_least_v},
        rating=Rating(car.converter_most_v, amps),
        trap="Ready-made. Do not use an MP1584 module or a phone charger: a load dump kills them.",
        parked_ma=3,
    )


def bench_converter(volts: int) -> Part:
    buy = f"Converter to {volts} V, 1 A, for up to 28 V in, such as an MP1584 module"
    trap = "If it has a trimmer, set that with a meter before you join it to the board."
    return replace(converter(CAR_VOLTAGES[1], volts), buy=buy, trap=trap, rating=Rating(28, 1))


def small_converter() -> Part:
    """To 5 V, from either car's bare supply."""
    return converter(CAR_VOLTAGES[2], 5)


def sensor_regulator() -> Part:
    return Part(
        "regulator",
        "TLE4274",
        "Regulator, 5 V, TLE4274V50",
        ("IN", "OUT", "GND"),
        rating=Rating(40),  # It shuts itself down when it is too hot.
        trap="Not a 7805, which 12 V on its output destroys. Its legs are IN, GND, OUT.",
        parked_ma=0.3,
    )


def shunt_regulator() -> Part:
    return Part(
        "shunt",
        "TL431",
        "Shunt regulator, TL431B, TO-92",
        ("cathode", "anode", "ref"),
        rating=Rating(36, 0.1, 0.36),
        trap="Makers differ on the order of its legs, so look at the drawing for yours.",
    )


def relay(
    name: str, car: CarVoltage, size: RelaySize, heavy: bool = True, changeover: bool = False
) -> Part:
    return Part(
        "relay",
        name,
        f"Automotive relay, {car.volts} V, {size.name}"
        + (", changeover, and a socket" if changeover else ", and a socket"),
        ("86", "85", "30", "87", "87a"),
        "car",
        _relay_facts(car, size.coil_ohms, (("30", "87", "87a"),)) | {"inrush_a": size.inrush_a},
        Rating(amps=size.amps, surge_amps=inf),  # No figure is known for a dead short.
        ("30", "87", "87a") * heavy,
        "Buy one with a resistor across its coil, not a diode. Go by the numbers on it, since "
        f"two layouts swap 30 and 86. Its rating falls by half at {degrees(125)}: keep it cool.",
    )


SIGNAL_POLES = (("4", "8", "6"), ("13", "9", "11"))  # Common, normally open, normally closed.


def signal_relay(car: CarVoltage) -> Part:
    return Part(
        "relay",
        "backup",
        f"Signal relay with gold contacts, Omron G5V-2, {car.volts} V",
        ("1", "16", *SIGNAL_POLES[0], *SIGNAL_POLES[1]),
        facts=_relay_facts(car, 288, SIGNAL_POLES),
        rating=Rating(amps=2, surge_amps=_CLOSED_CONTACT_A),
    )


def _relay_facts(car: CarVoltage, ohms_at_12v: float, poles: object) -> dict[str, Any]:
    scale = car.volts / 12
    return {"coil_ohms": ohms_at_12v * scale**2, "pull_in_v": 7.5 * scale, "poles": poles}


def relay_module(active: str) -> Part:
    """One channel."""
    if active == "high":
        legs: tuple[str, ...] = ("IN", "DC+", "DC-")
        trap = "Set its jumper to H. It must switch with 3.3 V on IN, and not all do."
    else:
        legs = ("IN", "VCC", "JD-VCC", "GND")
        trap = "Take off the jumper from VCC to JD-VCC. With it on, the pin gets 5 V."
    return Part(
        "module",
        "relay module",
        f"Relay module, 5 V, {active}-level trigger, for each channel",
        ("NO", "COM", "NC", *legs),
        facts={"active": active},
        rating=SMALL_CONTACT,
        trap=f"Ready-made. One board with several channels does as well. {trap}",
    )
