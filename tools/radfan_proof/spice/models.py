"""Each kind of part as ngspice elements. They are simple models, and none is a maker's."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from radfan_proof.spice.state import State, Wave
from radfan_tools.diagram.netlist import Part
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.inputs import SWITCHES
from radfan_tools.schema.terminals import Terminal
from radfan_tools.schema.wires import SwitchInput, ThermistorInput, TransducerInput

LIBRARY = """
.model d1N4007 D(IS=7n N=1.8 RS=0.04 BV=1000)
.model d1N5404 D(IS=60n N=1.7 RS=0.012 BV=400)
.model d1N4148 D(IS=2.5n N=1.75 RS=0.6 BV=100)
.model d1N3595 D(IS=5p N=1.35 RS=0.5 BV=150)
.model d1N5819 D(IS=20u N=1.3 RS=0.05 BV=40)
.model dBAT46 D(IS=0.2u N=1.15 RS=4 BV=100)
.model dMBR40100PT D(IS=5u N=1.3 RS=0.005 BV=100)
.model dpin D(IS=1e-14 N=1.1 RS=20)
.model dled D(IS=1e-13 N=1.8 RS=2 BV=20)
.model dred D(IS=1e-18 N=2 RS=10 BV=20)
.model dbody D(IS=1p N=1.1 RS=0.01 BV=110)
.model dideal D(IS=1p N=0.02)
.model contact SW(VT=0.5 VH=0.05 RON=0.003 ROFF=1e10)
.model open SW(VT=-0.5 VH=0.05 RON=0.003 ROFF=1e10)
.model discharge SW(VT=0.5 VH=0.16667 RON=10 ROFF=1e10)
"""
FAN_RATED_V = 13.5
_ROOM = {"c": 200, "kpa": 1000, "a": 0}  # By the end of a sensor's name.
# What the car does to each wire, stated here apart from the records that choose its circuit.
_WIRES = {
    "ignition": "battery",
    "cranking": "battery",
    "ac": "battery",
    "engine_running": "lamp",
    "blower": "ground",
    "after_run_trigger": "ground",
}


class Context(NamedTuple):
    installation: AnyInstallation
    state: State
    pulls: Mapping[int, str]  # As the compiled configuration sets them.
    board_nodes: Mapping[str, str]  # By what each leg is for, or its GPIO.


class Placed(NamedTuple):
    """A part in a deck. In a model, @ stands for its own name, and {0} for its first leg."""

    part: Part
    context: Context

    @property
    def scale(self) -> int:
        return self.context.installation.battery_scale

    def value(self, default: float = 0) -> float | str:
        name, state = self.part.facts["input"], self.context.state
        usual = {
            "ignition": state.key is True,
            "engine_running": state.running,
            "backup": state.hot,
        }
        return state.inputs.get(name, usual.get(name, default))


def source(value: float | Wave) -> str:
    if isinstance(value, tuple):
        return f"PWL({' '.join(f'{time_s} {level}' for time_s, level in value)})"
    return f"DC {float(value)}"


def _resistor(ohms: float) -> str:
    return f"R@ {{0}} {{1}} {ohms}"


def _capacitor(placed: Placed) -> str:
    least = 0.8 if "+" in placed.part.legs else 1  # An electrolytic's tolerance.
    return f"C@ {{0}} {{1}} {placed.part.facts['farads'] * least}"


def _diode(placed: Placed) -> str:
    facts = placed.part.facts
    if "breakdown_v" not in facts:
        return f"D@ {{0}} {{1}} d{facts['type']}"
    ohms = 0.12 if facts["type"] == "surge" else 10
    return f"D@ {{0}} {{1}} m@\n.model m@ D(IS=1p RS={ohms} BV={facts['breakdown_v']} IBV=1m)"


def _mosfet(placed: Placed) -> str:
    facts = placed.part.facts
    kind, on_v, body = (
        ("NMOS", 2, "{2} {1}") if facts["channel"] == "N" else ("PMOS", -3.5, "{1} {2}")
    )
    return f"""M@ {{1}} {{0}} {{2}} {{2}} m@
.model m@ {kind}(VTO={on_v} KP={1 / (facts["on_ohms"] * 3)} IS=0)
D@ {body} dbody
C@ {{0}} {{2}} 2n"""


def _regulated(output: str, ground: str, volts: str, most_a: float | None = None) -> str:
    """It can only give current, as a real one does. Vsense@ carries that."""
    path = "Rpath@ a@ b@ 0.03"
    if most_a:
        path = f"J@ a@ b@ b@ j@\n.model j@ NJF(VTO=-0.3 BETA={most_a / 0.3**2})"
    return f"""Bset@ set@ {ground} V = max({volts}, 0)
Vsense@ set@ a@ 0
{path}
Dout@ b@ {output} dideal
Cout@ {output} {ground} 10u"""


def _converter(placed: Placed) -> str:
    facts = placed.part.facts
    wakes = f"(1 + tanh(4 * (V({{0}},{{2}}) - {facts['least_v'] - 1}))) / 2"
    volts = f"min({facts['volts']} + 0.02, V({{0}},{{2}}) - 0.3) * {wakes}"
    return f"""{_regulated("{1}", "{2}", volts)}
Bin@ {{0}} {{2}} I = I(Vsense@) * V(set@,{{2}}) / 0.85 / max(V({{0}},{{2}}), 3) + 3m * {wakes}
Rin@ {{0}} {{2}} 500k
Cin@ {{0}} {{2}} 10u
Rout@ {{1}} {{2}} 100k"""


def _regulator(placed: Placed) -> str:
    return f"""{_regulated("{1}", "{2}", "min(5.02, V({0},{2}) - 0.3)", 0.4)}
Fin@ {{0}} {{2}} Vsense@ 1
Rout@ {{1}} {{2}} 20k"""


def _relay(placed: Placed) -> str:
    part = placed.part
    leg = {name: f"{{{i}}}" for i, name in enumerate(part.legs)}
    lines = [
        _resistor(part.facts["coil_ohms"]),
        f"Bpull@ pull@ 0 V = abs(V({{0}},{{1}})) / {2 * part.facts['pull_in_v']}",
    ]
    for i, (common, normally_open, normally_closed) in enumerate(part.facts["poles"]):
        lines.append(f"Sno{i}@ {leg[common]} {leg[normally_open]} pull@ 0 contact")
        lines.append(f"Snc{i}@ {leg[common]} {leg[normally_closed]} 0 pull@ open")
    return "\n".join(lines)


def _small_relay(signal: str, supply: str, ground: str, wanted_v: float) -> str:
    """A 5 V relay, with its transistor. Its first three legs are NO, COM and NC."""
    on = f"(1 + tanh(6 * ({signal} - {wanted_v}))) / 2"
    return f"""Bpull@ pull@ 0 V = {on} * min(V({supply},{ground}), 5) / 7.5
Bcoil@ {supply} {ground} I = 0.105 * V(pull@)
Sno@ {{1}} {{0}} pull@ 0 contact
Snc@ {{1}} {{2}} 0 pull@ open"""


def _module(placed: Placed) -> str:
    if placed.part.facts["active"] == "high":
        return f"Rin@ {{3}} {{5}} 2k\n{_small_relay('V({3},{5})', '{4}', '{5}', 1.8)}"
    return (
        f"Din@ {{4}} led@ dled\nRin@ led@ {{3}} 1k\n{_small_relay('V({4},{3})', '{5}', '{6}', 1.8)}"
    )


def _board_relay(placed: Placed) -> str:
    nodes, facts = placed.context.board_nodes, placed.part.facts
    pin, rail = nodes[str(facts["pin"])], nodes["GND" if facts["active"] == "high" else "3V3"]
    signal = f"V({pin},{rail})" if facts["active"] == "high" else f"V({rail},{pin})"
    return f"Rin@ {pin} {rail} 4.7k\n{_small_relay(signal, nodes['supply'], nodes['GND'], 1.8)}"


def _behind(terminal: Terminal, nodes: Mapping[str, str]) -> str:
    """What a ready-made board's file says is between this terminal and its pin."""
    alike, name = terminal.alike, f"t{terminal.pin}"
    screw, common = (nodes[f"terminal {mark}"] for mark in (terminal.name, terminal.common))
    pin, rail, ground = nodes[str(terminal.pin)], nodes["3V3"], nodes["GND"]
    if alike.kind == "analogue":
        return f"""Rtop{name} {screw} tap{name} {alike.top_ohms}
Rbottom{name} tap{name} {common} {alike.bottom_ohms}
Voffset{name} {pin} tap{name} {alike.offset_volts}
Rcommon{name} {common} {ground} 0.002"""
    low, high = (rail, ground) if alike.active == "low" else (ground, rail)
    if alike.kind == "input":
        # Between its two figures it is neither on nor off. Its 4.7k is a guess.
        span_v = (alike.on_volts or 0) - (alike.off_volts or 0)
        on = f"max(min((abs(V({screw},{common})) - {alike.off_volts}) / {span_v}, 1), 0)"
        return f"""Rin{name} {screw} {common} 4.7k
Bon{name} on{name} {low} V = {on} * V({high},{low})
Ron{name} on{name} {pin} 1k"""
    return f"""Bpull{name} pull{name} 0 V = abs(V({pin},{low})) / 3.3
Rin{name} {pin} {low} 4.7k
S{name} {screw} {common} pull{name} 0 contact"""


def _plug_in(placed: Placed) -> str:
    nodes, legs = placed.context.board_nodes, placed.part.legs
    inputs = [f"R{i}@ {{{i}}} {nodes['GND']} 6Meg" for i in range(len(legs))]
    if "VDD" not in legs:
        return "\n".join(inputs)
    return "\n".join([*inputs, f"Rup@ {{0}} {nodes['3V3']} 0.05", f"R@ {{1}} {nodes['GND']} 0.05"])


def _hold_relay(placed: Placed) -> str:
    """Its legs are feed, trigger, output and ground. A steady state says whether its time is up."""
    state = placed.context.state
    running_out = int(state.starts_on and state.board == "on")
    return f"""Rin@ {{1}} {{3}} 10k
Bpull@ pull@ 0 V = max(V({{1}},{{3}}) / 10, {running_out})
S@ {{0}} {{2}} pull@ 0 contact"""


def _board(placed: Placed) -> str:
    installation, state, pulls, nodes = placed.context
    facts, (supply, ground, rail) = placed.part.facts, (nodes[r] for r in ("supply", "GND", "3V3"))
    rail_v = installation.settings.sensors.supply / 1000 + 0.012  # With the ideal diode's drop.
    volts = "0" if state.board == "dead" else f"min({rail_v}, V({supply},{ground}) - 0.3)"
    lines = [
        _regulated(rail, ground, volts),
        f"Bin@ {supply} {ground} I = I(Vsense@) * {min(1, 5 / 0.85 / facts['volts'])}",
        # With no power it is a light load, which is the worst for a rail that a fault lifts.
        f"Rrail@ {rail} {ground} {20_000 if state.board == 'dead' else 3300 / facts['chip_ma']}",
    ]
    lines.append(f"Rsupply@ {supply} {ground} 100k")
    if nodes["AGND"] != ground:
        lines.append(f"Ragnd@ {nodes['AGND']} {ground} 0.002")
    if "ADC_VREF" in nodes:
        lines.append(f"Rref@ {rail} {nodes['ADC_VREF']} 200")
    if state.board != "dead" and state.starts_on:
        lines.append(f".nodeset V({rail})=3.3")
    wires = installation.wired_inputs | installation.outputs
    for gpio in {wire.pin for wire in wires.values()}:
        pin = nodes[str(gpio)]
        if terminal := installation.board.by_pin.get(gpio):
            lines.append(_behind(terminal, nodes))
        lines += [
            f"Vup{gpio} {pin} up{gpio} 0\nDup{gpio} up{gpio} {rail} dpin",
            f"Vdown{gpio} {ground} down{gpio} 0\nDdown{gpio} down{gpio} {pin} dpin",
        ]
        pull = pulls.get(gpio, "none")
        if state.board == "on" and gpio in state.levels:
            lines += [
                f"Vlevel{gpio} level{gpio} 0 {source(state.levels[gpio])}",
                f"Bdrive{gpio} drive{gpio} {ground} V = V(level{gpio}) * V({rail},{ground})",
                f"Rdrive{gpio} drive{gpio} {pin} 40",
                f"Bdraw{gpio} {rail} {ground} I = V(level{gpio}) * V(drive{gpio},{pin}) / 40",
            ]
        elif state.board != "on":
            pull = "down" if installation.board.mcu.port == "rp2" else "none"
        if pull == "up" or (pull == "down" and installation.board.mcu.pull_down_works):
            lines.append(f"Rpull{gpio} {pin} {rail if pull == 'up' else ground} 50k")
        elif pull == "down":  # Erratum E9: the pin sits near 2.2 V unless something outdoes it.
            lines.append(f"Ve9{gpio} e9{gpio} {ground} 2.2\nRe9{gpio} e9{gpio} {pin} 18k")
    return "\n".join(lines)


def _signal(placed: Placed) -> str:
    name, on = placed.part.facts["input"], bool(placed.value())
    wire = placed.context.installation.wired_inputs.get(name)
    kind = "pulses"
    if isinstance(wire, SwitchInput):
        usual = _WIRES.get(name, "battery" if SWITCHES[name].brings == "12 V" else "ground")
        kind = usual if wire.switches_to == "usual" else wire.switches_to
    if kind == "battery":
        return "R@ {0} battery 0.05" if on else "R@ {0} 0 50"
    if kind == "lamp":  # A stopped alternator is a poor ground.
        return f"R@ {{0}} key {100 * placed.scale**2}" + (
            f"\nRs@ {{0}} 0 {15 * placed.scale}" if not on else ""
        )
    if kind == "ground":  # Something else of the car's may pull it up, even with the key out.
        return "R@ {0} battery 10k" + ("\nRs@ {0} 0 1" if on else "")
    return "R@ {0} 0 30" if on else ""


def _thermistor(placed: Placed) -> str:
    wire = placed.context.installation.wired_inputs[placed.part.facts["input"]]
    assert isinstance(wire, ThermistorInput)
    value = placed.value(_ROOM["c"])
    ohms = (
        {"open": 1e12, "short": 0.01}[value]
        if isinstance(value, str)
        else wire.curve().ohms(value / 10)
    )
    if not wire.ecu_supply:
        return _resistor(ohms)
    # An ECU's sensor ground is a thin track, and it pulls the wire up only with the key on.
    return f"""{_resistor(ohms)}
Rground@ {{1}} 0 0.5
B@ ecu@ {{1}} V = {wire.ecu_supply / 1000} * tanh(max(V(key), 0))
Rup@ ecu@ {{0}} {wire.pullup / 1000}"""


def _transducer(placed: Placed) -> str:
    name = placed.part.facts["input"]
    wire = placed.context.installation.wired_inputs[name]
    assert isinstance(wire, TransducerInput)
    lines = ["Rload@ {0} {2} 500", *(["Rip@ {3} {4} 0.0002"] if len(placed.part.legs) > 3 else [])]
    value = placed.value(_ROOM[name.rpartition("_")[2]])
    if value == "short":
        lines.append("R@ {1} {2} 0.01")
    elif not isinstance(value, str):
        (low_mv, low), (high_mv, high) = wire.points
        share = (low_mv + (value - low) * (high_mv - low_mv) / (high - low)) / 5000
        lines += [f"B@ out@ {{2}} V = {share} * V({{0}},{{2}})", "R@ out@ {1} 2"]
    return "\n".join(lines)


def _motor_ohms(placed: Placed) -> float:
    return float(FAN_RATED_V * placed.scale / placed.part.facts["amps"])


def _timer(placed: Placed) -> str:
    """Legs: discharge, threshold, trigger, ground, supply, reset, output."""
    start = "PWL(0 1 1m 1 1.001m 0)" if placed.context.state.oscillates else "DC 1"
    return f"""Vstart@ start@ 0 {start}
Bshare@ share@ 0 V = V(start@) + (V({{1}},{{3}}) + V({{2}},{{3}})) / 2 / max(V({{4}},{{3}}), 1)
Sdischarge@ {{0}} {{3}} share@ 0 discharge
Sout@ out@ {{3}} share@ 0 discharge
Rout@ out@ {{5}} 100k
B@ drive@ {{3}} V = V(out@,{{3}})
Rdrive@ drive@ {{6}} 50
Rload@ {{4}} {{3}} 5k"""


def _gate_driver(placed: Placed) -> str:
    return """B@ out@ {1} V = V({3},{1}) * (1 + tanh(8 * (V({0},{1}) - 1.5))) / 2
R@ out@ {2} 3
Rload@ {3} {1} 10k"""


def _fuse(placed: Placed) -> str:
    blown = placed.part in placed.context.state.blown
    return _resistor(1e12 if blown else 0.1 / placed.part.facts["amps"])


MODELS: dict[str, Callable[[Placed], str]] = {
    "resistor": lambda p: _resistor(p.part.facts["ohms"]),
    "capacitor": _capacitor,
    "diode": _diode,
    "fuse": _fuse,
    # With its wire's resistance.
    "terminal": lambda p: _resistor(0.002 if p.part.heavy else 0.02),
    "link": lambda p: _resistor(0.02),
    "npn": lambda p: (
        f"Q@ {{1}} {{0}} {{2}} m@\n.model m@ NPN(IS=2e-14 BF={p.part.facts['gain']} BR=4 RC=1)"
    ),
    "mosfet": _mosfet,
    # The least transfer ratio of a PC817C at 1 mA, when it is hot and old.
    "opto": lambda p: (
        "V@ {0} a@ 0\nD@ a@ {1} dled\nB@ {3} {2} I = 0.8 * max(I(V@), 0) * tanh(V({3},{2}) / 0.1)"
    ),
    "converter": _converter,
    "regulator": _regulator,
    "shunt": lambda p: (
        "B@ {0} {1} I = 0.02 * ln(1 + exp(min(400 * (V({2},{1}) - 2.495), 50))) * tanh(V({0},{1}))"
    ),
    "relay": _relay,
    "module": _module,
    "board relay": _board_relay,
    "board": _board,
    "plug-in": _plug_in,
    "hold relay": _hold_relay,
    "led": lambda p: "D@ {0} {1} dred",
    "can": lambda p: "R@ {4} {5} 330\nRh@ {6} {5} 20k\nRl@ {7} {5} 20k",
    "ads1115": lambda p: "\n".join(
        ["R@ {0} {1} 15k", *(f"Ra{i}@ {{{i}}} {{1}} 6Meg" for i in range(2, len(p.part.legs)))]
    ),
    "timer": _timer,
    "gate-driver": _gate_driver,
    # The car.
    "battery": lambda p: "R@ {0} battery 0.0002",
    "ground": lambda p: "R@ {0} 0 0.001",
    "key": lambda p: "R@ {0} key 0.001",
    "running": lambda p: "R@ {0} key 0.001" if p.context.state.running else "",
    "signal": _signal,
    "bus": lambda p: "V@ bus@ 0 2.5\nR@ {0} bus@ 5k",
    "switch": lambda p: _resistor(0.02 if p.value() else 1e12),
    "thermistor": _thermistor,
    "shared sensor": _thermistor,
    "transducer": _transducer,
    "motor": lambda p: _resistor(_motor_ohms(p)),
    "dropper": lambda p: _resistor(_motor_ohms(p) / 3),
    "winding": lambda p: _resistor(_motor_ohms(p) / 3),
    # As if it ran at full whenever it has power. It pulls its wire up by about 10 mA.
    "fan module": lambda p: (
        f"{_resistor(_motor_ohms(p))}\nD@ {{0}} up@ d1N4007\nRup@ up@ {{2}} {1300 * p.scale}"
    ),
    "lamp": lambda p: _resistor(36 * p.scale**2),
    "ECU input": lambda p: "R@ {0} key 4.7k",
    "load": lambda p: f"R@ {{0}} 0 {4 * p.scale**2}",
}
