"""The things that go wrong, or that someone does at the console. Each puts itself on the agenda."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from random import Random
from types import FrameType
from typing import Any

from radfan_proof.faults import bugs
from radfan_proof.faults.story import Cue
from radfan_proof.faults.transcript import CTRL_C, SILENT
from radfan_proof.faults.world import ALL_ONES, NOT_AVAILABLE, World
from radfan_tools.fake.chip import POWER_ON, Reset
from radfan_tools.files import FIRMWARE_DIR
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SIGNALS, is_switch
from radfan_tools.schema.wires import SwitchInput

_SLOW_WRITE_MS = 400
_SCANS_EVERY_MS, _FRAME_GAP_MS = 200, 45
_OTHER_PIDS = (0x10, 0x11)  # Of two bytes and of one.
_UPDATE_TAKES_MS = 2500
# How long a wire drops out, or comes on, and the gap between two such pulses.
_PULSES_MS = {
    "flickering": [(100, 900), (300, 300), (1200, 1500), (100, 4000)],
    "pulsing": [(300, 3000), (1000, 3500), (200, 1000)],
}
# What a CAN signal says in place of a shorted and an open sensor, by the end of its name.
_OUT_OF_RANGE: dict[str, tuple[float, ...]] = {"c": (190, -50), "v": (2, 36), "kpa": (6000,)}


@dataclass
class Trouble:
    world: World
    rng: Random
    kind: str
    start_ms: int
    end_ms: int | None = None
    target: str = ""

    def __str__(self) -> str:
        until = "" if self.end_ms is None else f" to {self.end_ms / 1000}"
        return f"{self.kind} {self.target}".strip() + f" at {self.start_ms / 1000}{until} s"

    def during(self, begin: Callable[[], object], end: Callable[[], object]) -> None:
        self.world.at(self.start_ms, begin)
        if self.end_ms is not None:
            self.world.at(self.end_ms, end)

    def once(self, action: Callable[[], object], after_ms: int = 0) -> None:
        self.end_ms = None
        self.world.at(self.start_ms + after_ms, action)

    def pick(self, names: list[str]) -> bool:
        """Choose an input, if there is one. Some come up twice as often."""
        names = names + [name for name in names if name in ("ignition", "oil_c", "fuel_c")]
        self.target = self.target or (self.rng.choice(names) if names else "")
        return self.target in names

    def show(self, value: Value, start_ms: int, end_ms: int | None) -> None:
        world, name = self.world, self.target
        world.troubled.add(name)
        world.note(name, start_ms, end_ms)
        world.at(start_ms, lambda: world.shown.update({name: lambda: value}))
        if end_ms is not None:
            world.at(end_ms, lambda: world.shown.pop(name, None))

    def pulse(self, value: Value, pulse_ms: int, gap_ms: int) -> None:
        self.end_ms = self.end_ms or self.start_ms + 25_000
        for time_ms in range(self.start_ms, self.end_ms, pulse_ms + gap_ms):
            self.show(value, time_ms, time_ms + pulse_ms)

    def flicker(self, first: Value, second: Value | None) -> None:
        """Between two values, or between one and the truth."""
        self.end_ms = self.end_ms or self.start_ms + 25_000
        lengths_ms = self.rng.choice([(30, 50, 300, 700), (300, 700, 1500), (100, 1500, 2500)])
        time_ms = self.start_ms
        while time_ms < self.end_ms:
            for value in (first, second):
                length_ms = self.rng.choice(lengths_ms)
                if value is not None:
                    self.show(value, time_ms, time_ms + length_ms)
                time_ms += length_ms


def _sensor_wire(trouble: Trouble) -> bool:
    installation = trouble.world.installation
    if not trouble.pick(
        [*installation.channels, *installation.wired_inputs.keys() & {"command_pct"}]
    ):
        return False
    if trouble.kind == "dropouts":  # Each is too short to be a failure.
        trouble.pulse("short", 230, 1100)
    elif trouble.kind == "loose":
        trouble.flicker(trouble.rng.choice(["open", "short"]), None)
    else:
        trouble.show(trouble.kind, trouble.start_ms, trouble.end_ms)
    return True


def _lost_coolant(trouble: Trouble) -> bool:
    installation = trouble.world.installation
    trouble.target = "coolant_c"
    trouble.show(
        SILENT if "coolant_c" in installation.can_inputs else "short",
        trouble.start_ms,
        trouble.end_ms,
    )
    return "coolant_c" in installation.inputs


def _stuck_cold(trouble: Trouble) -> bool:
    trouble.target = "coolant_c"
    trouble.show(trouble.rng.choice([28, 37]), trouble.start_ms, trouble.end_ms)
    return "coolant_c" in trouble.world.installation.inputs


def _adc(trouble: Trouble) -> bool:
    world, rng = trouble.world, trouble.rng
    installation = world.installation
    unfit = installation.ads_inputs if trouble.kind == "adc error" else {}  # Theirs are the bus's.
    if not trouble.pick([name for name in installation.channels if name not in unfit]):
        return False
    pad = world.pad(installation.wired_inputs[trouble.target].pin)
    world.troubled.add(trouble.target)
    error_rate, since_wild = rng.choice([0.1, 0.6, 1]), 0

    def error(pin_uv: int) -> int:
        if rng.random() < error_rate:
            raise OSError(116)
        return pin_uv

    def noise(pin_uv: int) -> int:
        nonlocal since_wild
        since_wild = 0 if since_wild > 4 and rng.random() < 0.1 else since_wild + 1
        return (
            max(pin_uv + rng.randrange(-3000, 3000), 0) if since_wild else rng.randrange(3_300_000)
        )

    name = "adc dead" if trouble.kind == "adc error" and error_rate == 1 else trouble.kind
    fed = filter(installation.is_fed_by_the_battery, installation.inputs)
    for target in (trouble.target, *(fed if trouble.target == "battery_v" else ())):
        world.note(f"{name} {target}", trouble.start_ms, trouble.end_ms)
    trouble.during(
        lambda: setattr(pad, "adc_fault", noise if trouble.kind == "noise" else error),
        lambda: setattr(pad, "adc_fault", None),
    )
    return True


def _ads1115(trouble: Trouble) -> bool:
    world = trouble.world
    if not world.installation.ads_inputs:
        return False
    how = "missing"
    if trouble.kind == "stuck I2C bus":
        how = trouble.rng.choice(["clock held", "data held", "never done"])
    trouble.target = how
    world.troubled |= world.installation.ads_inputs.keys()
    for name in ("ADS1115", *world.installation.ads_inputs):
        world.note(f"adc dead {name}", trouble.start_ms, trouble.end_ms)
    trouble.during(
        lambda: setattr(world.ads, "trouble", how), lambda: setattr(world.ads, "trouble", None)
    )
    return True


def _scan_tool(trouble: Trouble) -> bool:
    """It asks for the board's own readings five times a second: in turn, or all at once."""
    world = trouble.world
    pids = [entry.pid or 0 for entry in world.installation.obd_inputs.values()]
    if not pids:
        return False
    trouble.end_ms = trouble.start_ms + trouble.rng.choice([1000, 8000, 20_000])

    def send(key: int, data: bytes) -> None:
        world.can.catch_up(world.chip.now_us)
        world.can.wire.send(world.chip.now_us, key, data.ljust(8, b"\0"))

    def ask(pid: int) -> None:
        if not (ecu := world.can.wire.ecus[0]).awake:
            return
        world.note("scan tool", world.now_ms, world.now_ms + _SCANS_EVERY_MS)
        key = 0x38DB33F1 if ecu.key >> 29 else 0x7DF
        if trouble.kind == "scan tool":
            send(key, bytes([2, 1, pid]))
            world.can.wire.take(world.chip.now_us, key, bytes([2, 1, pid, 0, 0, 0, 0, 0]))
            return
        send(key, bytes([3 + len(pids), 1, *_OTHER_PIDS, *pids]))
        for number, frame in enumerate(ecu.long_reply([*_OTHER_PIDS, *pids]), 1):
            world.at(world.now_ms + _FRAME_GAP_MS * number, partial(send, ecu.key, frame))

    for time_ms, pid in zip(range(trouble.start_ms, trouble.end_ms, _SCANS_EVERY_MS), cycle(pids)):
        world.at(time_ms, partial(ask, pid))
    return True


def _obd_car(trouble: Trouble) -> bool:
    """How the car differs from the usual one, all through the run."""
    world, kind = trouble.world, trouble.kind
    if not world.installation.obd_inputs:
        return False
    wire, trouble.start_ms, trouble.end_ms = world.can.wire, 0, None
    if kind == "29-bit car":
        wire.ecus[0].key = 0x38DAF110
    elif kind == "second ECU":
        world.add_a_gearbox(trouble.rng.choice([3000, 12_000]))
    elif kind == "only PID 0x67":
        wire.ecus[0].coolant_as_0x67 = True
    elif kind == "car that outbids":
        wire.outbid_every = 4
    else:
        wire.bitrate_kbps = 250
        wire.repeat(0, 0x1A0, 50_000)
    world.note(kind, 0, None)
    return True


def _switch_wire(trouble: Trouble) -> bool:
    wires = trouble.world.installation.wired_inputs
    names = [name for name, wire in wires.items() if isinstance(wire, SwitchInput)]
    if trouble.kind == "flickering":
        names = [name for name in names if name in ("ignition", "engine_running")]
    if not trouble.pick(names + ["cranking"] * 2 * ("cranking" in names)):
        return False
    if trouble.kind == "bouncing":
        trouble.flicker(1, 0)
    elif trouble.kind in _PULSES_MS:
        trouble.pulse(int(trouble.kind == "pulsing"), *trouble.rng.choice(_PULSES_MS[trouble.kind]))
    else:
        trouble.show(int(trouble.kind == "stuck on"), trouble.start_ms, trouble.end_ms)
    return True


def _glitches(trouble: Trouble) -> bool:
    world, rng = trouble.world, trouble.rng
    wires = world.installation.wired_inputs
    names = [name for name, wire in wires.items() if isinstance(wire, SwitchInput)]
    names += world.installation.channels

    def glitch(name: str) -> None:
        if is_switch(name):
            world.glitch(name, not world.inputs[name], 15)
        else:
            wild: list[Value] = [150] * 3 if name.endswith("_c") else []
            world.glitch(name, rng.choice([*wild, "open", "short"]), 100)

    for i in range(30):
        for j, name in enumerate(names):
            trouble.once(partial(glitch, name), i * 1307 + j * 53)
    return bool(names)


def _fan(trouble: Trouble) -> bool:
    world = trouble.world
    if trouble.kind == "fan reports a fault":
        if not trouble.pick([name for name in world.installation.inputs if "feedback" in name]):
            return False
        trouble.show(1, trouble.start_ms, trouble.end_ms)
        return True
    sensed = [n for n in world.installation.inputs if n.startswith(("fan_", "fan2_"))]
    if not trouble.pick(sensed):
        return False
    motor = int(trouble.target.startswith("fan2"))
    if world.transcript.troubles[f"motor {motor}"]:
        return False
    for name in ("motor", trouble.kind):
        world.note(f"{name} {motor}", trouble.start_ms, trouble.end_ms)
    trouble.during(
        lambda: world.motors.update({motor: trouble.kind}), lambda: world.motors.pop(motor, None)
    )
    return True


def _can_signal(trouble: Trouble) -> bool:
    names = list(trouble.world.installation.can_inputs)
    values: tuple[Value, ...] = (SILENT,)
    if trouble.kind == "ECU sends 0 C":
        names, values = [n for n in names if n in ("coolant_c", "fuel_c", "oil_c")], (0, -40)
    elif trouble.kind == "out of range":
        names = [name for name in names if name.rpartition("_")[2] in _OUT_OF_RANGE]
    elif trouble.kind == "not available":
        entries, values = trouble.world.installation.can_inputs, (NOT_AVAILABLE,)
        names = [name for name in names if entries[name].max is not None]
    elif trouble.kind == "all ones":
        entries, values = trouble.world.installation.can_inputs, (ALL_ONES,)
        names = [name for name in names if name.endswith("_c") and entries[name].max is None]
    if not trouble.pick(names):
        return False
    if trouble.kind == "out of range":
        values = _OUT_OF_RANGE[trouble.target.rpartition("_")[2]]
    if trouble.kind == "ECU sends 0 C" and trouble.rng.random() < 0.15:
        trouble.start_ms, trouble.end_ms = 0, None  # It was dead before the drive began.
    trouble.show(trouble.rng.choice(values), trouble.start_ms, trouble.end_ms)
    return True


def _can_bus(trouble: Trouble) -> bool:
    world, rng, kind = trouble.world, trouble.rng, trouble.kind
    if not world.installation.can_inputs:
        return False
    chip = world.can
    stuck_at, key = rng.choice([0, 0xFF, rng.randrange(256)]), rng.choice([0x101, 0x201, 0x7FF])

    def set_to(on: bool) -> None:
        chip.catch_up(world.chip.now_us)
        if kind == "flooded bus":
            chip.wire.repeat(world.chip.now_us, key, 300)
            chip.wire.set_signal(key, "flood", [[0, 1]] if on else None)
        elif kind == "mcp2515 reset":
            if on:
                chip.reset(world.chip.now_us)
        else:
            world.bus_cuts += 1 if on else -1
            if kind == "dead mcp2515":
                chip.stuck_at = stuck_at if on else None

    if kind in ("flooded bus", "mcp2515 reset"):  # A flood is slow to simulate.
        trouble.end_ms = trouble.start_ms + (1500 if kind == "flooded bus" else 100)
    if kind != "cut bus":
        world.note("no frames", trouble.start_ms, trouble.end_ms)
    trouble.during(lambda: set_to(True), lambda: set_to(False))
    return True


def _absent_ecu(trouble: Trouble) -> bool:
    """It is slow to wake at every key-on, or it drops out whenever the starter turns."""
    world = trouble.world
    trouble.start_ms, trouble.end_ms = 0, None
    if world.installation.can_inputs:
        cause = "key" if trouble.kind == "ECU slow to wake" else "cranking"
        world.ecu_absences[cause] = trouble.rng.choice([1500, 3500] if cause == "key" else [1200])
    return bool(world.installation.can_inputs)


def _cooler_sender(trouble: Trouble) -> bool:
    """Another engine's ECU, which speaks whenever this one's does."""
    entry = trouble.world.installation.can_inputs.get("coolant_c")
    trouble.start_ms, trouble.end_ms = 0, None
    trouble.world.cooler_sender = bool(entry and not entry.mask & 1)
    return trouble.world.cooler_sender


def _event(trouble: Trouble) -> bool:
    world, kind = trouble.world, trouble.kind
    if kind in ("hang", "crash"):
        trouble.once(lambda: setattr(world, "failing", kind))
    else:
        trouble.once(lambda: world.reset_from_outside(kind))
    return True


def _exception(trouble: Trouble) -> bool:
    """Raises at whichever line of the firmware is the nth to run."""
    lines_left = trouble.rng.randrange(1, 1500)
    folder = str(FIRMWARE_DIR)

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        nonlocal lines_left
        if trouble.world.paused or not frame.f_code.co_filename.startswith(folder):
            return None
        lines_left -= event == "line"
        # boot.py is the handler, so nothing is raised in it.
        if lines_left <= 0 and frame.f_globals["__name__"] != "radfan.boot":
            sys.settrace(None)
            trouble.world.fail("crash")
        return trace

    trouble.once(lambda: sys.settrace(trace))
    return True


def _bug(trouble: Trouble) -> bool:
    """One method raises, or hangs, every time that it is called from then on."""
    world = trouble.world
    methods = bugs.methods(world.setup)
    if trouble.kind == "optional part raises":
        methods = [method for method in methods if method.optional]
        if trouble.rng.random() < 0.5:
            methods = [one for one in methods if ".inputs." in one.module] or methods
    method = trouble.rng.choice(methods)
    hangs = trouble.kind == "bug" and trouble.rng.random() < 0.5
    trouble.target = f"{method.owner}.{method.name}" + (" hangs" if hangs else "")

    if not method.module.startswith(("radfan.inputs.", "radfan.hal.")):
        world.note("bug in no input", trouble.start_ms, None)
        if method.module != "radfan.features.fan_check":
            world.note("bug in no fan check", trouble.start_ms, None)

    def begin() -> None:
        world.bug = bugs.plant(world, method, hangs)
        if trouble.kind == "bug":
            world.reset_from_outside("reset")
        elif loaded := world.source.module(method.module):
            world.bug(loaded)

    trouble.once(begin)
    return True


def _flash(trouble: Trouble) -> bool:
    world, rng, kind = trouble.world, trouble.rng, trouble.kind
    flash = world.flash

    def before_change() -> None:
        if kind == "slow flash":
            world.note("stall", world.now_ms, world.now_ms + _SLOW_WRITE_MS + 40)
            world.chip.run_for(1000 * _SLOW_WRITE_MS)
        elif rng.random() < 0.3:
            flash.before_change = lambda: None
            world.note("reset asked for", world.now_ms, world.now_ms + 20)
            raise Reset(POWER_ON)

    def corrupt() -> None:
        # Any one file, but never the only good copy of the configuration.
        spare = flash.files.get(world.config_path.replace(".cfg", ".good"))
        names = [n for n in flash.files if n != world.config_path or spare == flash.files[n]]
        name = rng.choice(
            names + ([world.config_path] if world.config_path in names else []) or ["radfan.log"]
        )
        flash.files[name] = rng.randbytes(40) + flash.files.get(name, b"")[40:]
        world.reset_from_outside("reset")

    world.note("flash", trouble.start_ms, None)
    if kind == "full flash":
        trouble.once(lambda: setattr(flash, "full", True))
    elif kind == "corrupt flash":
        trouble.once(corrupt)
    else:
        trouble.once(lambda: setattr(flash, "before_change", before_change))
    return True


def _look(trouble: Trouble) -> bool:
    line = CTRL_C if trouble.kind == "Ctrl-C" else "status"
    for i in range(trouble.rng.choice([1, 1, 4])):
        trouble.once(lambda: trouble.world.request(line), i * 5100)
    return True


def _override(trouble: Trouble) -> bool:
    world, rng = trouble.world, trouble.rng
    installation = world.installation
    if trouble.kind == "force":
        slots = [s for s in installation.preset.outputs if s.fan and s.name in installation.outputs]
        slot = rng.choice(slots)
        stages = sum(other.fan == slot.fan for other in slots)
        level = rng.choice([300, 1000]) if slot.column_suffix else rng.randint(1, stages)
        trouble.target = f"{slot.fan} {rng.choice([0, level])}"
    elif "coolant_c" in installation.inputs:
        value = rng.choice([600, 600, 1050, 1250, "failed"])
        trouble.target = f"{SIGNALS['coolant_c'].reading} {value}"
    else:
        return False
    trouble.once(lambda: world.request(f"{trouble.kind} {trouble.target}"))
    renewals = rng.choice([0, 1, 4])
    for i in range(1, renewals + 1):
        trouble.once(lambda: world.request("keep"), i * 5000)
    if rng.random() < 0.4:
        trouble.once(lambda: world.request("release"), renewals * 5000 + 4000)
    return True


def _pause(trouble: Trouble) -> bool:
    """A host that finishes its work resets the board. One that is unplugged does not."""
    world, kind = trouble.world, trouble.kind
    needs_it = not world.installation.inputs.keys() & {"coolant_c", "coolant_switch", "ac"}
    if kind == "set" and ("after-run" not in world.setup.kinds or needs_it):
        return False

    def finish() -> None:
        if world.paused:
            if kind == "set":
                world.switch_after_run()
            world.reset_from_outside("reset")

    trouble.once(lambda: world.request("service begin" if kind == "service" else "update begin"))
    if kind == "set":
        trouble.once(finish, _UPDATE_TAKES_MS)
    elif kind == "service":
        trouble.once(finish, trouble.rng.choice([6000, 20_000, 40_000]))
    return True


# Each kind, what makes it, and how often it is tried. Many suit only some installations.
_KINDS: dict[str, tuple[Callable[[Trouble], bool], float]] = {
    **dict.fromkeys(("open", "short"), (_sensor_wire, 6)),
    "loose": (_sensor_wire, 2),
    "dropouts": (_sensor_wire, 0),
    "lost coolant": (_lost_coolant, 0),
    "stuck cold": (_stuck_cold, 0.5),
    **dict.fromkeys(("adc error", "noise"), (_adc, 1)),
    **dict.fromkeys(("stuck off", "stuck on", "bouncing", "flickering"), (_switch_wire, 3.5)),
    "pulsing": (_switch_wire, 1),
    "glitches": (_glitches, 2),
    **dict.fromkeys(("dead fan", "jammed fan"), (_fan, 2.5)),
    "welded relay": (_fan, 8),
    "fan reports a fault": (_fan, 10),
    **dict.fromkeys(("silent message", "out of range", "ECU sends 0 C"), (_can_signal, 8)),
    "not available": (_can_signal, 16),
    "all ones": (_can_signal, 0),
    **dict.fromkeys(("ECU slow to wake", "ECU drops out in cranking"), (_absent_ecu, 0)),
    "cooler sender": (_cooler_sender, 0),
    **dict.fromkeys(("dead mcp2515", "cut bus"), (_can_bus, 7)),
    **dict.fromkeys(("mcp2515 reset", "flooded bus"), (_can_bus, 4)),
    **dict.fromkeys(("missing ADS1115", "stuck I2C bus"), (_ads1115, 12)),
    "scan tool": (_scan_tool, 25),
    **dict.fromkeys(("29-bit car", "250 kbit/s car", "car that outbids"), (_obd_car, 20)),
    "only PID 0x67": (_obd_car, 0),
    "second ECU": (_obd_car, 25),
    "long replies": (_scan_tool, 0),
    **dict.fromkeys(("reset", "power_cycle", "hang", "crash"), (_event, 1.5)),
    "exception": (_exception, 1.5),
    **dict.fromkeys(("bug", "optional part raises"), (_bug, 4)),
    **dict.fromkeys(("full flash", "slow flash", "corrupt flash", "cut in a write"), (_flash, 1)),
    **dict.fromkeys(("status", "Ctrl-C"), (_look, 1.2)),
    "force": (_override, 4),
    "inject": (_override, 1.2),
    **dict.fromkeys(("service", "update", "set"), (_pause, 1)),
}
KINDS = tuple(_KINDS)
_OF_ECUS = (
    *("ECU slow to wake", "ECU drops out in cranking", "cooler sender"),
    *("only PID 0x67", "all ones", "long replies"),
)
# Of each group, a run has one kind at most: the rules do not say what two together would do.
_EXCLUSIVE = (
    {"missing ADS1115", "stuck I2C bus"},
    {"force", "inject"},
    {"adc error", "noise"},
    {"bug", "optional part raises", "exception"},
    {"second ECU", "29-bit car"},
    {"only PID 0x67", "second ECU"},
    {"only PID 0x67", "scan tool", "long replies"},
    {"corrupt flash", "set"},
    {"slow flash", "cut in a write"},
)


def rare_cues(rng: Random, latest_ms: int) -> list[Cue]:
    """These suit so few installations that the usual draw would seldom try them."""
    rare = [("second ECU", ""), ("250 kbit/s car", ""), ("welded relay", "")]
    rare += [("open", "oil_c"), ("open", "power_temp_c"), ("silent message", "command_pct")]
    chances = {**dict.fromkeys(rare, 0.12), ("dropouts", "coolant_c"): 0.02}
    return [Cue(rng.randrange(latest_ms), *k, None) for k, p in chances.items() if rng.random() < p]


def cued_troubles(world: World, rng: Random, cues: list[Cue]) -> list[Trouble]:
    """Those that a story calls for, and that suit this installation."""
    cued = [Trouble(world, rng, c.kind, c.time_ms, c.end_ms, c.target) for c in cues]
    return [trouble for trouble in cued if _KINDS[trouble.kind][0](trouble)]


def ecu_troubles(world: World, rng: Random, latest_ms: int, others: list[Trouble]) -> list[Trouble]:
    """What real ECUs do. These come on top of the others."""
    barred = _with_their_groups(others)
    kinds = [kind for kind in _OF_ECUS if rng.random() < 0.2 and kind not in barred]
    kinds = [kind for kind in kinds if kind != "long replies" or "only PID 0x67" not in kinds]
    return cued_troubles(world, rng, [Cue(rng.randrange(latest_ms), k, "", None) for k in kinds])


def _with_their_groups(troubles: list[Trouble]) -> set[str]:
    present = {trouble.kind for trouble in troubles}
    return present | {kind for group in _EXCLUSIVE if group & present for kind in group}


def draw_trouble(world: World, rng: Random, latest_ms: int, others: list[Trouble]) -> Trouble:
    """One that suits this installation, and is of another kind than the others."""
    present = _with_their_groups(others)
    while True:
        (kind,) = rng.choices(KINDS, [weight for _, weight in _KINDS.values()])
        trouble = Trouble(world, rng, kind, rng.randrange(3000, latest_ms))
        if rng.random() < 0.5:
            trouble.end_ms = trouble.start_ms + rng.choice([200, 1500, 8000, 25_000])
        if kind not in present and _KINDS[kind][0](trouble):
            return trouble
