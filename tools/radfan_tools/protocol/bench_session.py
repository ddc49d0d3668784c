"""Holds bench overrides in force. The board drops them by itself if this stops asking."""

from collections.abc import Callable, Mapping

from radfan_tools.config.document import normal_key
from radfan_tools.errors import UserError, suggest
from radfan_tools.logs.cells import parse_value
from radfan_tools.logs.drive import Drive, absent_value, first_values
from radfan_tools.presets import fan_check
from radfan_tools.presets.fans import fan_names, parse_speed
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.stream import Disconnected
from radfan_tools.schema.column_units import own_unit
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SENSORS, SIGNALS
from radfan_tools.schema.units import convert
from radfan_tools.schema.wires import FeedbackInput, SwitchInput

_RENEW_EVERY_S = 1.5


class BenchSession:
    """While it holds anything, call `keep_alive` often. `lost` says why the board let go."""

    def __init__(self, console: Console, installation: AnyInstallation) -> None:
        self._console, self._clock = console, console.clock
        self._installation = installation
        self._renewed_s = 0.0
        self.holding = False
        self.lost: UserError | None = None

    def _send(self, command: str) -> None:
        self._console.ask(command)
        self.holding, self.lost, self._renewed_s = True, None, self._clock.monotonic()

    def force(self, fan: str, level: int) -> None:
        self._send(f"force {fan} {level}")

    def duty(self, fan: str, duty_permille: int) -> None:
        self._send(f"duty {fan} {duty_permille}")

    def frequency(self, fan: str, frequency_hz: int) -> None:
        self._send(f"frequency {fan} {frequency_hz}")

    def inject(self, name: str, value: Value) -> None:
        signal = SIGNALS[name]
        if isinstance(value, str):
            sent = {"open": "1000", "short": "0"}[value] if name == "command_pct" else "failed"
        else:
            sent = str(
                int(value > 0) if signal.wire is SwitchInput else round(value * signal.per_unit)
            )
        self._send(f"inject {signal.reading} {sent}")

    def pretend_engine_runs(self) -> None:
        for name in ("ignition", "engine_running"):
            if name in self._installation.inputs:
                self.inject(name, 1)

    def hold(self, speeds: Mapping[str, str], readings: Mapping[str, str]) -> None:
        """Speeds by fan, with no name for all, and readings by input, as a user writes them.

        Everything is checked before anything is sent.
        """
        installation = self._installation
        fans, values = fan_names(installation), {}
        levels: dict[str, int] = {}
        for fan, speed in speeds.items():
            if fan and (fan := fan.lower()) not in fans:
                raise UserError(f'There is no fan "{fan}". {suggest(fan, fans)}')
            levels |= dict.fromkeys([fan] if fan else fans, parse_speed(installation, speed))
        for written, text in readings.items():
            if (name := normal_key(written)) not in installation.inputs:
                raise UserError(f'"{name}" is not wired. {suggest(name, installation.inputs)}')
            values[name] = parse_value(name, text, f"{written}={text}")
            if name in SENSORS and text.strip()[-1].isdigit():
                own, (_, shown) = own_unit(name), convert(0, own_unit(name))
                if own != shown:
                    raise UserError(f"{written}={text} could be {shown} or {own}. Add the unit.")
        if levels:
            self.pretend_engine_runs()
        for name, value in values.items():
            self.inject(name, value)
        for name, level in levels.items():
            self.force(name, level)

    def release(self) -> None:
        self.holding = False
        self._console.ask("release")

    def keep_alive(self) -> None:
        """Renew the overrides if that is due."""
        if self._clock.monotonic() - self._renewed_s >= _RENEW_EVERY_S:
            self.renew()

    def renew(self) -> None:
        if self.holding:
            self._renewed_s = self._clock.monotonic()
            try:
                self._console.ask("keep")
            except Disconnected as error:
                self.lost = error
            except UserError:
                self.lost = UserError(
                    "The board ended the override. It has restarted, or the engine really needs "
                    "its fans: an overheat, a failed coolant sensor or a closed coolant switch."
                )

    def play(self, drive: Drive, on_tick: Callable[[], object]) -> None:
        """In real time. Events and fan feedback are left out, since they are not readings."""
        names = [
            name
            for name in self._installation.inputs
            if SIGNALS[name].wire is not FeedbackInput and name not in fan_check.INPUTS
        ]
        given, started = first_values(drive.moments), self._clock.monotonic()
        scale = self._installation.battery_scale
        sent: dict[str, Value] = {}
        for moment in drive.moments:
            while self._clock.monotonic() < started + moment.time_ms / 1000:
                self.keep_alive()
                on_tick()
                self._clock.sleep(0.05)
            given |= moment.values
            for name in names:
                value = given.get(name, absent_value(name, given.get("ignition", 1), scale))
                if sent.get(name) != value:
                    sent[name] = value
                    self.inject(name, value)
