"""A board's status as gauges and words, in the units to show."""

from dataclasses import dataclass

from radfan_tools.presets.fans import stage_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.presets.shift import first_on_dc
from radfan_tools.protocol.status import Status, show_value
from radfan_tools.schema.column_units import own_unit, usual_span
from radfan_tools.schema.fault_codes import FAULTS
from radfan_tools.schema.inputs import SENSORS, SIGNALS
from radfan_tools.schema.units import clock, convert


@dataclass(frozen=True)
class Gauge:
    name: str
    title: str
    text: str
    value: float | None  # In `unit`. A switch is 0 or 1, and has no unit and no span.
    unit: str
    span: tuple[float, float] | None
    marks: dict[str, float]  # In `unit`, by what happens there.


@dataclass(frozen=True)
class FanView:
    name: str
    speed: str
    share: float  # Of full speed.
    reason: str


@dataclass(frozen=True)
class ActiveFault:
    code: str
    title: str
    check: str


@dataclass(frozen=True)
class Dashboard:
    title: str
    gauges: list[Gauge]
    fans: list[FanView]
    speeds: list[str]  # What a fan can be held at.
    faults: list[ActiveFault]
    overridden: bool
    notes: list[str]
    is_tester: bool
    shifted: bool  # The button has moved the coolant's points.


def gauge(
    installation: AnyInstallation, name: str, value: float | None, shift_c: float = 0
) -> Gauge:
    title, text = SIGNALS[name].title, show_value(name, value)
    if name not in SENSORS:
        return Gauge(name, title, text, value, "", None, {})
    own = own_unit(name)
    low, high = (
        round(convert(end, own)[0]) for end in usual_span(name, installation.battery_scale)
    )
    shown = None if value is None else convert(value, own)[0]
    unit, marks_c = convert(0, own)[1], {}
    if name == "coolant_c":
        marks_c["Fans on"] = first_on_dc(installation) / 10 + shift_c
        marks_c["Overheat"] = installation.settings.overheat.starts_at / 10
    marks = {words: round(convert(at_c, own)[0], 1) for words, at_c in marks_c.items()}
    return Gauge(name, title, text.partition(" (")[0], shown, unit, (low, high), marks)


def dashboard_of(status: Status, installation: AnyInstallation) -> Dashboard:
    stages = stage_names(installation)
    notes = [f"Not in normal control: {status['mode']}."] if status["mode"] != "normal" else []
    for title, left_s in (
        ("After-run", status["after_run_left_s"]),
        ("Heat-soak watch", status["heat_soak_left_s"]),
    ):
        if left_s is not None:
            notes.append(f"{title}: {clock(round(left_s * 1000))[:-2]} left.")
    return Dashboard(
        f"{installation.preset.title}. radfan {status['version']}",
        [gauge(installation, *each, status["shift_c"]) for each in status["inputs"].items()],
        [
            FanView(
                name,
                fan["speed"],
                fan["level"] / (len(stages) - 1 if stages else 1000),
                fan["reason"],
            )
            for name, fan in status["fans"].items()
        ],
        stages or ["off", "30 %", "60 %", "100 %"],
        [ActiveFault(code, *FAULTS.get(code, (0, "", ""))[1:]) for code in status["faults"]],
        status["overridden"],
        [*notes, *status["warnings"]],
        not installation.preset.in_a_car,
        bool(status["shift_c"]),
    )
