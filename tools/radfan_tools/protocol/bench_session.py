"""Holds bench overrides in force. The board drops them by itself if this stops asking."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from radfan_tools.errors import UserError
from radfan_tools.logs.drive import Drive, absent_value, first_values
from radfan_tools.presets import fan_check
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.console import Console
from radfan_tools.schema.input_record import Value
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.wires import FeedbackInput, SwitchInput

_RENEW_EVERY_S = 1.5


class Overrides:
    def __init__(self, console: Console, installation: AnyInstallation) -> None:
        self._console = console
        self._installation = installation
        self.holding = False
        self.lost: UserError | None = None

    def _send(self, command: str) -> None:
        self._console.ask(command)
        self.holding, self.lost = True, None

    def force(self, fan: str, level: int) -> None:
        self._send(f"force {fan} {level}")

    def duty(self, fan: str, duty_permille: int) -> None:
        self._send(f"duty {fan} {duty_permille}")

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

    def release(self) -> None:
        self.holding = False
        self._console.ask("release")

    def renew(self) -> None:
        if self.holding:
            try:
                self._console.ask("keep")
            except UserError:
                self.lost = UserError(
                    "The board ended the override. It has restarted, or the engine really needs "
                    "its fans: an overheat, a failed coolant sensor or a closed coolant switch."
                )

    def play(self, drive: Drive, on_tick: Callable[[], None]) -> None:
        """In real time. Events and fan feedback are left out, since they are not readings."""
        names = [
            name
            for name in self._installation.inputs
            if SIGNALS[name].wire is not FeedbackInput and name not in fan_check.INPUTS
        ]
        given, started = first_values(drive.moments), time.monotonic()
        scale = self._installation.battery_scale
        sent: dict[str, Value] = {}
        for moment in drive.moments:
            while time.monotonic() < started + moment.time_ms / 1000:
                on_tick()
                time.sleep(0.05)
            given |= moment.values
            for name in names:
                value = given.get(name, absent_value(name, given.get("ignition", 1), scale))
                if sent.get(name) != value:
                    sent[name] = value
                    self.inject(name, value)


@contextmanager
def overriding(console: Console, installation: AnyInstallation) -> Iterator[Overrides]:
    overrides, done = Overrides(console, installation), threading.Event()

    def keep() -> None:
        while not done.wait(_RENEW_EVERY_S):
            overrides.renew()

    thread = threading.Thread(target=keep, daemon=True)
    thread.start()
    try:
        yield overrides
    finally:
        done.set()
        thread.join()
        with suppress(UserError):
            overrides.release()
