from collections.abc import Iterator

from radfan_tools.presets.base import Preset, fan_spec
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.installation import Settings as BaseSettings
from radfan_tools.presets.patterns import any_pattern
from radfan_tools.presets.pwm import FULL_PERMILLE, feedback_jobs, pwm_output
from radfan_tools.presets.vehicle_settings import Battery
from radfan_tools.schema import units
from radfan_tools.schema.outputs import OutputSlot
from radfan_tools.schema.settings import Problem, Range, Section, section, setting, time_between
from radfan_tools.schema.wires import Spec
from radfan_tools.words import Message, Remedy

FAN, RELAY = "main", "fan_wake"
_FEEDBACK_MS = 1000
_RAMP_PERMILLE_PER_S = 10_000


class Tester(Section):
    current_limit: int = setting(
        "35 A",
        "The board cuts the fan's power above this",
        Range(units.CURRENT, "1 A", "80 A"),
        shown=True,
    )
    inrush: int = setting(
        "1.5 s", "...once that has lasted this long", time_between("0.1 s", "3 s"), shown=True
    )


class Settings(BaseSettings):
    tester: Tester = section()
    battery: Battery = section()


class FanTester(Preset[Settings]):
    name = "fan-tester"
    title = "A bench tester for an unknown fan, with no car"
    found_by = (("A loose fan that I want to test on the bench",),)
    settings = Settings
    in_a_car = False
    lease_ms = 3000
    patterns = any_pattern(1)
    sensor = "gm"
    inputs = ("fan_current_a", "fan_rpm", "feedback_main")
    entries = {"fan_current_a": {"points": [["2.5 V", "0 A"], ["4.5 V", "100 A"]]}}
    outputs = (
        pwm_output(FAN, "The fan's PWM wire, if it has one"),
        OutputSlot(RELAY, "The fan's power relay", follows="fans_powered"),
    )

    @property
    def tables(self) -> dict[str, type[Section]]:
        return {name: table for name, table in super().tables.items() if name != "recorder"}

    def fans(self, installation: Installation[Settings]) -> list[Spec]:
        strategy = {"type": "strategies.idle:Idle", "full_level": FULL_PERMILLE}
        output = installation.output_spec(FAN) | {"ramp_permille_per_s": _RAMP_PERMILLE_PER_S}
        return [fan_spec(FAN, strategy, output)]

    def supervisor(self, installation: Installation[Settings]) -> Spec:
        return {"type": "supervisor.tester:TesterSupervisor"}

    def jobs(self, installation: Installation[Settings]) -> list[Spec]:
        return feedback_jobs(installation, FAN, 0, _FEEDBACK_MS)

    def probe(self, installation: Installation[Settings]) -> Spec:
        tester = installation.settings.tester
        limit = {"limit_da": tester.current_limit, "inrush_ms": tester.inrush}
        return {"type": "features.probe:Probe", "relay": RELAY} | limit

    def overheat_limits(self, settings: Settings) -> list[tuple[str, int]]:
        return []

    def thresholds(self, settings: Settings, input_name: str) -> Iterator[tuple[str, int]]:
        if input_name == "fan_current_a":
            yield "tester.current_limit", settings.tester.current_limit

    def problems(self, installation: Installation[Settings]) -> Iterator[Problem]:
        for name in installation.can_inputs:
            yield Problem(f"can_inputs.{name}", "a tester needs this at once. Wire it to a pin.")
        for name in installation.ads_inputs:
            message = "an ADS1115 is too slow to see an inrush. Use one of the board's own pins."
            yield Problem(f"inputs.{name}.pin", message)
        if installation.outputs[RELAY].pin in installation.board.mcu.strapping - set(
            installation.board.relays
        ):
            yield Problem(f"outputs.{RELAY}.pin", "the fan could start at reset. Use another pin.")

    def describe(self, installation: Installation[Settings]) -> Iterator[str]:
        tester, inputs = installation.settings.tester, installation.inputs
        yield Message("The fan has no power until you run {}.", Remedy.FAN_TEST)
        yield f"If the computer goes away, it loses it within {units.show_time(self.lease_ms)}."
        if "fan_current_a" in inputs:
            limit, inrush = units.show_current(tester.current_limit), units.show_time(tester.inrush)
            yield f"It loses it too, if it draws over {limit} for {inrush}."
        else:
            yield "With no current sensor there is no current limit. Only the fuse protects it."
        if not inputs.keys() & {"fan_current_a", "fan_rpm"}:
            yield "With no sensor at all, the test asks you what the fan does."

    def cautions(self, installation: Installation[Settings]) -> Iterator[str]:
        yield "Bolt or clamp the fan down, behind a guard. A loose fan jumps when it starts."
        yield "Feed it from a charged car battery. A bench supply sags in a motor's inrush."
        yield "Set wiring.fan_current for the largest fan that you will test."


PRESET = FanTester()
