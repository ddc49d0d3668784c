"""What all the presets for a whole car share: the supervisor, after-run, and their wording."""

from abc import abstractmethod
from collections.abc import Iterator
from typing import TypeVar

from radfan.core.timing import MOST_UNCOOLED_MS
from radfan_tools.presets import extras, fan_check, shift
from radfan_tools.presets.base import WARNING_LAMP, Preset
from radfan_tools.presets.demands import pressure_acts_alone, pressure_band
from radfan_tools.presets.fans import normally_closed
from radfan_tools.presets.installation import Installation
from radfan_tools.presets.vehicle_settings import VehicleSettings
from radfan_tools.schema import units
from radfan_tools.schema.inputs import SENSORS
from radfan_tools.schema.outputs import OUTPUTS
from radfan_tools.schema.settings import Problem, Section
from radfan_tools.schema.units import show_pressure, show_temperature, show_time, show_voltage
from radfan_tools.schema.wires import AnalogueInput, Spec
from radfan_tools.words import Key, Message, Remedy

VehicleT = TypeVar("VehicleT", bound=VehicleSettings)

_MOST_POWER_ON_RUNS = 5
_WARMED_UP_DC = 400
_HEAT = {"coolant_c", "coolant_switch", "oil_c"}
# A figure is compared with the one of these that has its unit, unless its table is an extra's own.
_MAIN_SENSORS = ("coolant_c", "ac_pressure_kpa", "battery_v", "fan_current_a", "fan2_current_a")
# Tables with no figure that those must be able to read.
_NO_THRESHOLDS = ("sensors", "ac", "battery", "guess", "wiring")

SPARE_OUTPUTS = (
    WARNING_LAMP,
    OUTPUTS["power_hold"].slot,
    *extras.OUTPUTS,
)


class Aftermarket:
    """For fans that the user fits. Each input is a circuit to build, so `init` starts from few."""

    first_inputs: tuple[str, ...] = ("coolant_c", "battery_v")
    first_settings: dict[str, object] = {"ac.run_on": "15 s"}


def waits_for_engine(installation: Installation[VehicleT]) -> bool:
    cranking = installation.settings.cranking
    return cranking.wait_for_engine and "engine_running" in installation.inputs


def describe_band(on_dc: int, off_dc: int) -> str:
    return f"above {show_temperature(on_dc)}, until it is below {show_temperature(off_dc)}"


class VehiclePreset(Preset[VehicleT]):
    spare_inputs: tuple[str, ...] = (
        "engine_running",
        "fuel_c",
        "after_run_trigger",
        *fan_check.INPUTS,
        *extras.INPUTS,
    )
    extra_tables = extras.SECTIONS
    staged = True  # Its levels are relay stages, not speeds.
    after_run_needs = "the board and the fan relay coils"

    @abstractmethod
    def describe_demands(self, installation: Installation[VehicleT]) -> Iterator[str]: ...

    def after_run_action(self, settings: VehicleT) -> str:
        return "the fans run"

    def stagger_ms(self, settings: VehicleT) -> int:
        return getattr(settings.timing, "stagger", 0)

    def extras(self, installation: Installation[VehicleT]) -> list[Spec]:
        return list(extras.demands(installation))

    def supervisor(self, installation: Installation[VehicleT]) -> Spec:
        settings, wades = installation.settings, "fans_off" in installation.inputs
        return {
            "type": "supervisor.vehicle:VehicleSupervisor",
            "engine_wait_ms": settings.cranking.wait_limit * waits_for_engine(installation),
            "ram_air": extras.ram_air(installation),
            "wading": {"type": "supervisor.wading:Wading"} if wades else None,
            "pacing": {
                "min_run_ms": settings.timing.minimum_run,
                "rest_ms": settings.timing.rest,
                "stagger_ms": self.stagger_ms(settings),
                "idle_lead_ms": settings.idle_up.lead * ("idle_up" in installation.outputs),
                "staged": self.staged,
            },
            "after_run": _after_run_spec(settings) if installation.after_run else None,
        }

    def jobs(self, installation: Installation[VehicleT]) -> list[Spec]:
        jobs = list(extras.jobs(installation))
        if "coolant_c" in installation.inputs:
            jobs.append({"type": "features.plausibility:Plausibility"})
        if "button" in installation.inputs:
            jobs.append(shift.button_spec(installation))
        return jobs + list(fan_check.jobs(installation, len(self.fans(installation)), self.staged))

    def overheat_limits(self, settings: VehicleT) -> list[tuple[str, int]]:
        return [("coolant_dc", settings.overheat.starts_at)]

    def thresholds(self, settings: VehicleT, input_name: str) -> Iterator[tuple[str, int]]:
        if not (sensor := SENSORS.get(input_name)) or not issubclass(sensor.wire, AnalogueInput):
            return
        if input_name == "fuel_c" and settings.after_run.enabled:
            yield "after_run.fuel_above", settings.after_run.fuel_above
        wired = {
            n for t in (settings.inputs, settings.can_inputs, settings.outputs) for n, w in t if w
        }
        for table_name, table in settings:
            owner = extras.TABLES.get(table_name)
            if owner in SENSORS and SENSORS[owner].unit is sensor.unit:
                applies = owner == input_name
            else:
                applies = input_name in _MAIN_SENSORS and (owner is None or owner in wired)
                applies &= table_name not in _NO_THRESHOLDS and getattr(table, "enabled", True)
            if applies and isinstance(table, Section):
                for name, value in table.quantities(sensor.unit):
                    if name != "fuel_above":
                        yield f"{table_name}.{name}", value

    def problems(self, installation: Installation[VehicleT]) -> Iterator[Problem]:
        settings, inputs = installation.settings, installation.inputs
        after_run = settings.after_run
        if after_run.enabled and "ignition" not in inputs:
            # Where it is on only by default, it drops out with the wire that it needs.
            yield Problem(
                "after_run.enabled",
                "after-run is refused, because with no ignition input the board cannot tell "
                "when the key is off. Wire inputs.ignition, and outputs.power_hold to spare the "
                "battery. Or set after_run.enabled = false.",
                warning="enabled" not in after_run.model_fields_set,
            )
        yield from extras.problems(installation)
        yield from self._normally_closed_problems(installation)
        if not 0 <= after_run.power_on_runs <= _MOST_POWER_ON_RUNS:
            message = f"this is out of range. Use 0 to {_MOST_POWER_ON_RUNS}."
            yield Problem("after_run.power_on_runs", message)
        triggered = installation.after_run and inputs.keys() & {"after_run_trigger", "fuel_c"}
        if not inputs.keys() & {"coolant_c", "coolant_switch"}:
            if not (triggered or "ac" in inputs):
                yield Problem("inputs", "nothing here could ever start a fan. Add coolant_c.")
            elif not installation.keeps_factory_control:
                message = "no coolant input is wired, so something else must cool a hot engine."
                yield Problem("inputs", message, warning=True)
        if "coolant_c" in inputs:
            for key, value in self.thresholds(settings, "coolant_c"):
                if key.endswith("on_above") and value >= settings.overheat.starts_at:
                    words = "the engine overheats before this. Keep it below {} ({})."
                    limit = units.degrees(settings.overheat.starts_at / 10)
                    yield Problem(key, Message(words, limit, Key("overheat.starts_at")))

    def _normally_closed_problems(self, installation: Installation[VehicleT]) -> Iterator[Problem]:
        for name in normally_closed(installation):
            key = f"outputs.{name}.normally_closed"
            if self.speed_names:
                words = (
                    "these relays must close in order, and every reset would close this one out "
                    "of turn. Delete this, and fit the backup switch {}."
                )
                yield Problem(key, Message(words, Remedy.SHEET))
            elif self.factory_socket:
                yield Problem(
                    key,
                    "the factory's relay has a feed with the key out, so a board that is off "
                    "would run the fans until the battery is flat. Delete this.",
                )
            elif installation.after_run and not installation.held:
                yield Problem(
                    key,
                    "with after-run, the board's relay stays pulled in for as long as the car is "
                    "parked, which flattens the battery. Wire outputs.power_hold, or delete this.",
                    warning=True,
                )

    def describe(self, installation: Installation[VehicleT]) -> Iterator[str]:
        settings, inputs = installation.settings, installation.inputs
        yield from self.describe_demands(installation)
        if "coolant_c" in inputs:
            yield (
                f"Full speed and a fault if coolant reaches "
                f"{show_temperature(settings.overheat.starts_at)}, or if its sensor fails."
            )
            yield from _describe_never_warms(installation)
        yield (
            f"Once started they run at least {show_time(settings.timing.minimum_run)}; "
            f"once stopped they rest {show_time(settings.timing.rest)}."
        )
        if "cranking" in inputs:
            yield f"Off while cranking, and for {show_time(settings.cranking.delay)} after."
        yield from _describe_guard(installation)
        yield from extras.describe(installation)
        yield from fan_check.describe(installation)
        yield from self._describe_options(installation)
        yield from _describe_flat_battery(installation)
        if "ignition" not in inputs:
            yield "With no ignition input, ignition counts as on whenever the board has power."
            return
        if installation.after_run:
            yield from self._describe_after_run(installation)
        else:
            yield "Off with the ignition. After-run is off."
        signs = []
        if "engine_running" in inputs:
            signs.append("the engine runs")
        if "battery_v" in inputs:
            charging = show_voltage(settings.broken_ignition.charging_above)
            signs.append(f"the battery is above {charging}")
        if not (installation.permanent and inputs.keys() & _HEAT):
            return  # The ignition wire is also the board's feed, or nothing would show the heat.
        if "coolant_c" in (asked := installation.obd_inputs):
            if "engine_running" in asked:
                yield (
                    "If the ignition wire breaks on the road, hot coolant still runs the fans, but "
                    "only until the engine next stops. From then on they stay off, with no fault."
                )
        elif signs:
            yield (
                f"If ignition reads off but {' or '.join(signs)} for "
                f"{show_time(settings.broken_ignition.delay)}, hot coolant still runs the fans. "
                f"That ends at most {show_time(settings.broken_ignition.lasts)} after the last "
                "such sign."
            )
            if "battery_v" in inputs and "engine_running" not in inputs:
                resting = show_voltage(settings.broken_ignition.charging_ends_below)
                yield f"Outside an overheat, it also ends once the battery is below {resting}."
            if hold_ms := settings.wiring.hold_relay:
                yield f"The hold relay ends it too, {show_time(hold_ms)} after the wire broke."
            if installation.held:
                yield "A broken wire cannot switch the board on again. Then only the backup cools."

    def _describe_options(self, installation: Installation[VehicleT]) -> Iterator[str]:
        settings, inputs = installation.settings, installation.inputs
        if waits_for_engine(installation):
            yield (
                "After key-on they wait for the engine to run, for "
                f"{show_time(settings.cranking.wait_limit)} at most. An overheat does not wait."
            )
        if "button" in inputs:
            yield shift.describe_button(installation)
        if (run_on_ms := settings.ac.run_on) and "ac" in inputs:
            yield f"They go on for {show_time(run_on_ms)} after the A/C goes off."
        band = pressure_band(self.fans(installation)[0]["strategy"])
        if band and pressure_acts_alone(installation):
            yield (
                f"With no A/C input, pressure alone runs them above {show_pressure(band[0])}, "
                f"until it is below {show_pressure(band[1])}. Full speed if its sensor fails."
            )

    def _describe_after_run(self, installation: Installation[VehicleT]) -> Iterator[str]:
        after_run, inputs = installation.settings.after_run, installation.inputs
        heat = [
            f"{title} is above {show_temperature(limit_dc)}"
            for name, title, limit_dc in (
                ("coolant_c", "coolant", after_run.coolant_above),
                ("fuel_c", "fuel", after_run.fuel_above),
            )
            if name in inputs
        ]
        when = f"within {show_time(after_run.window)} of" if after_run.window else "at"
        causes = [f"{' and '.join(heat)} {when} key-off"] if heat else []
        if "after_run_trigger" in inputs:
            causes.append("the trigger is grounded")
        if not causes:
            yield "After-run is on, but no input that could start it is wired."
            return
        yield (
            f"After key-off, {self.after_run_action(installation.settings)} once, for "
            f"{show_time(after_run.duration)}, if {', or if '.join(causes)}."
        )
        if after_run.stop_below and "coolant_c" in inputs:
            cool = show_temperature(after_run.stop_below)
            yield f"It ends early once the coolant has been below {cool} for 10 s."
        for name in ("coolant_c", "fuel_c"):
            if name in installation.can_inputs or getattr(inputs.get(name), "ecu_supply", None):
                yield f"{name} is lost when the ECU sleeps, so after-run has only its last reading."
        if "battery_v" in installation.wired_inputs:
            yield f"A battery below {show_voltage(after_run.battery_below)} ends the after-run."

    def cautions(self, installation: Installation[VehicleT]) -> Iterator[str]:
        if installation.after_run:
            yield f"For after-run, {self.after_run_needs} must stay powered with the key out."
        elif not installation.held:
            yield (
                "With no after-run, feed the board from ignition. If that feed breaks, the board "
                "stops too, and only the backup cools the engine."
            )
        if installation.after_run and not installation.held:
            yield "Left on, the board slowly flattens a parked battery. Wire outputs.power_hold."
        if installation.battery_scale > 1:
            yield "Every fan, relay and lamp must be made for 24 V."
        for name in normally_closed(installation):
            yield (
                f"{name} is normally closed: use the NC contact of the board's relay, in the coil "
                "circuit of an ordinary fan relay. That fan runs whenever the key is on and the "
                "board is not in control, so also for a second after a reset, even in cranking."
            )
        yield from extras.cautions(installation)
        if "ignition" in installation.inputs:
            yield "Fans can start with the key out. Disconnect the battery before working on them."


def _describe_never_warms(installation: Installation[VehicleT]) -> Iterator[str]:
    settings, inputs = installation.settings, installation.inputs
    if inputs.keys() & {"battery_v", "engine_running"}:
        yield (
            f"A coolant reading that stays below {show_temperature(_WARMED_UP_DC)}, and hardly "
            f"rises in {show_time(settings.sensors.cold_limit)} of running, has failed too."
        )
        if "engine_running" not in inputs:
            yield (
                "The engine counts as running while the battery is above "
                f"{show_voltage(settings.broken_ignition.charging_above)}. If your alternator "
                "holds less, or the car is a hybrid, wire engine_running."
            )
    else:
        yield (
            "A coolant sensor that sticks at a cool reading goes unnoticed. To catch that, wire "
            "battery_v or engine_running."
        )


def _describe_guard(installation: Installation[VehicleT]) -> Iterator[str]:
    inputs = installation.inputs
    if "coolant_c" in inputs:
        need = "an overheat or a failed coolant sensor"
    elif "coolant_switch" in inputs:
        need = "a closed coolant switch"
    else:
        return
    words = f"No wait keeps them off for over {show_time(MOST_UNCOOLED_MS)} with {need}"
    if "cranking" not in inputs:
        yield f"{words}."
    elif "battery_v" not in inputs:
        yield f"{words}, not even cranking."
    else:
        flat_mv = installation.settings.guess.battery_below
        yield f"{words}, except cranking that pulls the battery below {show_voltage(flat_mv)}."


def _describe_flat_battery(installation: Installation[VehicleT]) -> Iterator[str]:
    inputs, guess = installation.inputs, installation.settings.guess
    if "battery_v" in inputs and inputs.keys() & {*_HEAT, "ac"}:
        stopped = " with the engine stopped" if "engine_running" in inputs else ""
        resting = show_voltage(installation.settings.broken_ignition.charging_ends_below)
        dropped = "a failed sensor or the A/C switch" if "ac" in inputs else "a failed sensor"
        yield (
            f"If the battery is below {show_voltage(guess.battery_below)} for "
            f"{show_time(guess.battery_delay)}{stopped}, {dropped} no longer runs them. "
            f"Measured heat still does. A key cycle, a start or {resting} ends that."
        )


def _after_run_spec(settings: VehicleSettings) -> Spec:
    after_run = settings.after_run
    return {
        "coolant_above_dc": after_run.coolant_above,
        "fuel_above_dc": after_run.fuel_above,
        "duration_ms": after_run.duration,
        "window_ms": after_run.window,
        "trigger_grace_ms": after_run.trigger_grace,
        "battery_below_mv": after_run.battery_below,
        "battery_delay_ms": after_run.battery_delay,
        "power_on_runs": after_run.power_on_runs,
    } | ({"stop_below_dc": after_run.stop_below} if after_run.stop_below else {})
