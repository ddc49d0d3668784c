"""A replay or a simulation that is ready to run, with what the user should know of it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial

from radfan_tools.config.pack import config_files
from radfan_tools.errors import UserError
from radfan_tools.fake.tracer import Tracer
from radfan_tools.logs.drive import Drive, first_values
from radfan_tools.presets import fan_check
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.units import show_current
from radfan_tools.sim.capture import Capture
from radfan_tools.sim.car.meter import Meter
from radfan_tools.sim.electrics import car_spec, stimuli
from radfan_tools.sim.on_cpython import SourceFirmware
from radfan_tools.sim.scenario import Scenario
from radfan_tools.sim.simulate import simulate
from radfan_tools.sim.trace import Row
from radfan_tools.words import Message, Remedy

Take = Callable[[Row], None]
MODEL_CAUTION = "The car is a simple model, not yours: use it to compare settings."
_REPLAY_BASIS = (
    "The temperatures are the file's, so these fans do not change them. The current is an "
    "estimate, for fans of {}."
)


@dataclass(frozen=True)
class Job:
    installation: AnyInstallation
    duration_ms: int
    play: Callable[[Take], None]  # Hands over each row of the trace. What that raises ends it.
    basis: str  # Where its figures come from.
    unused: Collection[str]  # Inputs that the run gives no cause to show.
    warnings: list[str]
    estimate: Callable[[Row], Row] = lambda row: row  # Adds columns for the report.
    last_values: Mapping[str, Value] = field(default_factory=dict)  # Too late for the board.


def _require_a_car(installation: AnyInstallation) -> None:
    if not installation.preset.in_a_car:
        words = "{} has no car to simulate. To try it with no hardware, use {}."
        raise UserError(Message(words, installation.preset.name, Remedy.DEMO_TESTER))


def play_drive(installation: AnyInstallation, drive: Drive, emit: Take) -> None:
    firmware = SourceFirmware(config_files(installation), has_console=False)
    moves = stimuli(installation, drive)
    Tracer(car_spec(installation), firmware, moves, lambda row: emit(Row(*row))).play()


def replay_job(
    installation: AnyInstallation,
    drive: Drive,
    name: str,
    capture: Capture | None = None,
    play: Callable[[AnyInstallation, Drive, Take], None] = play_drive,
) -> Job:
    """`name` is the drive's, for warnings. A capture feeds the CAN inputs."""
    _require_a_car(installation)
    warnings, given = list(drive.notes), {*first_values(drive.moments), "battery_v"}
    if capture:
        drive.capture = capture.stimuli
        given |= installation.can_inputs.keys()
        warnings += capture.notes
        if capture.duration_ms > drive.duration_ms + 1000:
            warnings.append(f"The run ends with {name}, and {capture.path} goes on longer.")
    unused = installation.inputs.keys() - given
    if absent := unused & set(fan_check.INPUTS):  # Read as zero, they would make a fan look dead.
        lacking = " or ".join(sorted(absent))
        warnings.append(f"{name} has no {lacking}, so that fan check is left out.")
        installation = installation.without_inputs(absent)
    if "coolant_c" in unused and drive.duration_ms >= installation.settings.sensors.cold_limit:
        warnings.append(
            f"{name} has no coolant_c, so the coolant never warms. The board may take that for a "
            "stuck sensor (P0125), and run the fans."
        )
    run, meter = partial(play, installation, drive), Meter(installation)
    basis = _REPLAY_BASIS.format(show_current(installation.settings.wiring.fan_current))
    last = drive.moments[-1].values
    return Job(installation, drive.duration_ms, run, basis, unused, warnings, meter.measure, last)


def scenario_job(installation: AnyInstallation, scenario: Scenario) -> Job:
    _require_a_car(installation)
    unwired = {name for step in scenario.at for name in step.inputs} - set(installation.inputs)
    warnings = [f"{name} is not wired, so setting it has no effect." for name in sorted(unwired)]
    if not installation.inputs.keys() & {"coolant_c", "coolant_switch", "command_pct"}:
        warnings.append(
            "Nothing here tells the board the coolant's temperature, and the made-up car has no "
            "fan switch or ECU of its own. So it overheats. To try an after-run timer, replay "
            "docs/examples/timer.csv."
        )
    hot = any("overheating" in (step.fans, step.fan1, step.fan2) for step in scenario.at)
    if hot and installation.preset.circuit:
        warnings.append(f"{installation.preset.name} has no fan module that could overheat.")
    return Job(
        installation,
        scenario.duration,
        partial(simulate, installation, scenario),
        f"{installation.preset.title}. {MODEL_CAUTION}",
        scenario.unused() + (["fuel_c"] if "fuel_c" not in installation.inputs else []),
        warnings,
    )
