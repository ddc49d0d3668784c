"""The guided bench test: every input, then every speed of every fan."""

from radfan.core import reasons
from radfan_tools.presets.fans import fan_names, speed_name, stage_names, wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.patterns import speed_lines
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.motor_check import MotorCheck
from radfan_tools.protocol.polarity import polarity_keys
from radfan_tools.protocol.script import (
    FAIL,
    INCOMPLETE,
    PASS,
    SKIPPED,
    Prompt,
    Script,
    Step,
    Wait,
)
from radfan_tools.protocol.status import OBD_STATES, Status, read_status, show_value
from radfan_tools.schema.fault_codes import FAULTS, describe_fault
from radfan_tools.schema.inputs import SIGNALS, is_switch
from radfan_tools.schema.wires import FanSignalOutput, SwitchInput, ThermistorInput
from radfan_tools.words import Key, Message, Remedy

_PWM_LEVELS = (300, 1000, 0)
_SWITCH_S = 0.3
_SPIN_UP_S = 2.5
_WAKES_S = 6
# What the user does to make an input read on, and then off.
_TO_SWITCH = {
    "ignition": ("Turn the key on", "Turn the key off"),
    "cranking": (
        "Take the board's wire off the starter, and hold it on the battery's +",
        "Take it off the battery, and put it back on the starter",
    ),
    "engine_running": ("Start the engine", "Stop the engine, and turn the key on again"),
    "ac": ("Switch the A/C on. Some cars need the engine running", "Switch the A/C off"),
    "blower": ("Switch the heater blower on", "Switch the blower off"),
    "coolant_switch": ("Bridge the two wires of the coolant switch", "Take the bridge off"),
    "after_run_trigger": ("Hold the after-run trigger wire on ground", "Take it off ground"),
    "fans_off": ("Turn the wading switch on", "Turn it off"),
    "bonnet_open": ("Open the bonnet", "Close the bonnet, or hold its switch down"),
}

STOPPED_TITLE = "The rest: it was stopped"
CLEAR = "Are hands, tools and leads clear?"
_END_AFTER_RUN = Prompt("Turn the key on, which ends the after-run. Done?", "y")


class Guide:
    """It never waits or asks by itself, so whatever runs it can stop it at any moment."""

    def __init__(
        self, console: Console, installation: AnyInstallation, overrides: BenchSession
    ) -> None:
        self._console, self._installation, self._overrides = console, installation, overrides

    def whole(self) -> Script[None]:
        switches = any(SIGNALS[name].wire is SwitchInput for name in self._installation.inputs)
        if (
            switches
            and (yield Prompt(f"Working a switch can start the fans. {CLEAR}", "yn")) != "y"
        ):
            yield Step(STOPPED_TITLE, SKIPPED)
            return
        yield from self.inputs()
        yield from self.outputs(whole=True)

    def _status(self) -> Status:
        return read_status(self._console, self._installation)

    def _ask(self, title: str, question: str, remedy: str) -> Script[Step]:
        verdict = {"y": PASS, "n": FAIL}.get((yield Prompt(question, "yns")) or "", SKIPPED)
        return Step(title, verdict, remedy if verdict == FAIL else "")

    def inputs(self) -> Script[None]:
        on_can = self._installation.can_inputs
        silent = (yield from self._silent_signals()) if on_can else []
        for name in self._installation.inputs:
            if name in on_can:
                yield self._arrival(name, name not in silent)
            if name in silent or name == "button":  # To hold that would change the settings.
                continue
            if SIGNALS[name].wire is SwitchInput:
                yield (yield from self._switch(name))
            elif not is_switch(name) and not name.endswith("_rpm"):  # Those need a running fan.
                yield (yield from self._sensor(name))
        if self._status()["after_run_left_s"]:  # Working the trigger has started one.
            yield _END_AFTER_RUN

    def _silent_signals(self) -> Script[list[str]]:
        if not all(self._status()["arriving"].values()):
            yield Prompt("Turn the key on, so that the ECU is awake. Done?", "ys")
        for _ in range(_WAKES_S):
            silent = [name for name, arrives in self._status()["arriving"].items() if not arrives]
            if not silent:
                break
            yield Wait(1)
        return silent

    def _arrival(self, name: str, arrives: bool) -> Step:
        title = f"{SIGNALS[name].title}, {self._installation.place(name)}"
        if arrives:
            return Step(f"{title}: it is arriving", PASS)
        title, status = f"{title}: it is not arriving", self._status()
        if not any(status["arriving"].values()):
            remedy = (
                "Nothing is. Check CAN-H and CAN-L, then can.bitrate, can.crystal and "
                "can.acknowledge."
            )
            return Step(title, FAIL, f"{remedy} {OBD_STATES.get(status['obd'] or '', '')}".strip())
        if self._installation.can_inputs[name].optional:
            remedy = f"If the ECU does not have it, delete can_inputs.{name}, or wire it to a pin."
            return Step(title, SKIPPED, remedy)
        return Step(title, FAIL, f"Others are. Check the ECU's set-up, then can_inputs.{name}.")

    def _sensor(self, name: str) -> Script[Step]:
        status, wire = self._status(), self._installation.inputs[name]
        title = f"{SIGNALS[name].title}, {self._installation.place(name)}"
        on_can = name in self._installation.can_inputs
        codes = {*SIGNALS[name].codes, "P0125"} if name == "coolant_c" else set(SIGNALS[name].codes)
        for code in codes & set(status["faults"]):
            return Step(title, FAIL, f"{describe_fault(code)}. {FAULTS[code].check}")
        value = status["inputs"][name]
        reading = show_value(name, value)
        remedy = f"Compare the parts that you fitted with inputs.{name}."
        if on_can:
            remedy = f"Compare can_inputs.{name} with a source for this car's signals."
        elif isinstance(wire, ThermistorInput):
            in_fahrenheit = show_value(name, value, fahrenheit=True)
            reading += f" ({in_fahrenheit})" if in_fahrenheit != reading else ""
            words = "Check sensor and pullup under {}, or run {}."
            remedy = Message(words, Key(f"inputs.{name}"), Remedy.CALIBRATE)
        against = "a meter or gauge"
        if name == "coolant_c":  # A wrong scale raises no fault.
            against = "the ECU's own screen, or a thermometer" if on_can else "a thermometer"
        question = f"{title}\n  Compare it with {against}. It reads {reading}. Is that right?"
        return (yield from self._ask(f"{title}: {reading}", question, remedy))

    def _switch(self, name: str) -> Script[Step]:
        wire = self._installation.inputs[name]
        title = f"{SIGNALS[name].title}, {self._installation.place(name)}"
        seen = []
        usual = f"Switch {name} on", "Switch it off"
        for state, deed in zip(("ON", "OFF"), _TO_SWITCH.get(name, usual), strict=True):
            action = f"{title}\n  {deed}. The board should then read {name} {state}. Done?"
            if (yield Prompt(action, "ys")) != "y":
                return Step(title, SKIPPED)
            yield Wait(_SWITCH_S)
            seen.append(self._status()["inputs"][name])
        if seen == [1, 0]:
            return Step(title, PASS)
        if not isinstance(wire, SwitchInput):
            return Step(title, FAIL, f"Check the CAN wiring, then can_inputs.{name}.")
        if seen == [0, 1]:
            other = "high" if wire.active == "low" else "low"
            change = Message(Remedy.SET, Key(f"inputs.{name}.active"), other)
            words = "It is reversed. If its circuit is the one {}, {}."
            return Step(title, FAIL, Message(words, Remedy.SHEET, change))
        stuck = "on" if seen[0] else "off"
        place = self._installation.place(name)
        remedy = f"It always reads {stuck}. Check the wire to {place}, and its ground."
        return Step(title, FAIL, remedy)

    def outputs(self, whole: bool = False) -> Script[None]:
        installation = self._installation
        fans = fan_names(installation)
        if (yield Prompt(f"The fans will now run. {CLEAR}", "yn")) != "y":
            for fan in fans:
                yield Step(f"{fan.capitalize()}: every speed", SKIPPED)
            return
        stages = stage_names(installation)
        for fan in fans:
            steps, motors = [], MotorCheck(self._console, installation, fan)
            for level in [*range(1, len(stages)), 0] if stages else _PWM_LEVELS:
                self._overrides.pretend_engine_runs()
                for other in fans:
                    self._overrides.force(other, level if other == fan else 0)
                steps.append((yield from self._speed(fan, level, motors)))
                yield steps[-1]
            key = polarity_keys(installation).get(fan)
            if key and all(step.verdict == PASS for step in steps):
                self._console.ask(f"confirm {key}")
                self._console.hello["confirmed"].append(key)
        self._overrides.release()
        if whole:
            yield from self._real_runs()

    def _real_runs(self) -> Script[None]:
        inputs = self._installation.inputs
        if self._installation.after_run and "after_run_trigger" in inputs:
            yield (yield from self._after_run())
        if "button" in inputs:
            yield (yield from self._button())

    def _button(self) -> Script[Step]:
        place = self._installation.place("button")
        title = f"{SIGNALS['button'].title}, {place}"
        deed = "With the key on, press it briefly. The fans will run for a minute"
        if (yield Prompt(f"{title}\n  {deed}. Done?", "ys")) != "y":
            return Step(title, SKIPPED)
        yield Wait(_SPIN_UP_S)
        reason = next(iter(self._status()["fans"].values()))["reason"]
        if reason == reasons.BUTTON:
            return Step(title, PASS)
        return Step(title, FAIL, f"The board says: {reason}. Check the wire to {place}.")

    def _after_run(self) -> Script[Step]:
        """With the real key and the real trigger, so that it tries the permanent feed too."""
        title = "After-run, from its trigger"
        deed = "Turn the key on, and then off. Touch the trigger wire to ground for a second"
        if (yield Prompt(f"{title}\n  {deed}. Done?", "ys")) != "y":
            return Step(title, SKIPPED)
        yield Wait(_SPIN_UP_S)
        fan = next(iter(self._status()["fans"].values()))
        if fan["reason"] != reasons.AFTER_RUN:
            return Step(title, FAIL, f"The board would not do it: {fan['reason']}.")
        remedy = "The fan relay's coil, and the fans, need a feed that is live with the key out."
        step = yield from self._ask(title, "The fans should be running. Are they?", remedy)
        yield _END_AFTER_RUN
        return step

    def _speed(self, fan: str, level: int, motors: MotorCheck) -> Script[Step]:
        speed = speed_name(self._installation, level)
        title = f"{fan.capitalize()}: {speed}"
        stages = stage_names(self._installation)
        yield Wait(_SPIN_UP_S if level > 1 else 1.2)
        step = yield from motors.verdict(title, level, self._remedy(fan, level))
        actual = self._status()["fans"][fan]
        if actual["level"] != level and not (step and step.verdict == FAIL):
            return Step(title, FAIL, f"The board would not do it: {actual['reason']}.")
        expected = "come to a stop" if not level else "run"
        if level and (not stages or len(stages) > 2):
            expected = "run gently" if level in (1, _PWM_LEVELS[0]) else "run faster than before"
        question = f"{title}\n  It should {expected}. Does it?"
        step = step or (yield from self._ask(title, question, self._remedy(fan, level)))
        if self._overrides.lost:
            raise self._overrides.lost
        return step

    def _remedy(self, fan: str, level: int) -> str:
        outputs = self._installation.outputs
        slots = [slot.name for slot in wired_outputs(self._installation) if slot.fan == fan]
        if isinstance(outputs[slots[0]], FanSignalOutput):
            words = "Check its supply and PWM wire, then find its duties with {}."
            return Message(words, Message(Remedy.SWEEP, fan))
        preset = self._installation.preset
        lines = slots
        if preset.speed_names and level:
            lines = [name for name in slots if name in speed_lines(preset, fan)[level]]
        place = self._installation.board.place
        pins = ", ".join(f"outputs.{name} ({place(outputs[name].pin)})" for name in lines)
        if not level:
            return f"Check the polarity of {pins}, then look for a welded relay."
        return f"Check the polarity of {pins}, then the coil's supply, the fuse and the fan."


def overall_verdict(steps: list[Step]) -> str:
    verdicts = {step.verdict for step in steps}
    return FAIL if FAIL in verdicts else PASS if verdicts == {PASS} else INCOMPLETE


def render_report(installation: AnyInstallation, steps: list[Step], date: str) -> str:
    """As plain text."""
    lines = [
        f"radfan bench test, {date}",
        f"{installation.preset.name} on {installation.board.title}",
        "",
    ]
    for step in steps:
        lines.append(f"{step.verdict:<8} {step.title}")
        if step.remedy:
            lines.append(f"{'':<8} {step.remedy}")
    return "\n".join([*lines, "", f"Result: {overall_verdict(steps)}", ""])
