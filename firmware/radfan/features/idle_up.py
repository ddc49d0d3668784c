"""Asks the engine for a faster idle, shortly before a fan starts and for as long as one runs."""

from radfan.core.timing import NOT_HELD, held
from radfan.runtime.controller import Controller
from radfan.supervisor.fan import Fan

WAITING = "raising the idle"


class IdleUp:
    """It stands between the priority order and the pacer."""

    def __init__(self, spec: dict, controller: Controller) -> None:
        self._output = controller.outputs[spec["output"]]
        self._supervisor = supervisor = controller.supervisor
        self._lead_ms: int = spec["lead_ms"]
        self._on_ms = NOT_HELD
        self._pace, supervisor.pace = supervisor.pace, self._lead

    def _lead(self, fans: list[Fan], outputs_busy: bool, elapsed_ms: int) -> None:
        on = False
        for fan in fans:
            if fan.wanted_level and not (fan.level or fan.urgent):
                on = True
                if self._on_ms + elapsed_ms < self._lead_ms or self._on_ms == NOT_HELD:
                    fan.wanted_level = 0
                    fan.reason = WAITING
        self._pace(fans, outputs_busy, elapsed_ms)
        for fan in fans:
            on = on or fan.level > 0
        on = on and self._supervisor.engine_on
        self._on_ms = held(self._on_ms, on, elapsed_ms)
        self._output.drive(on, elapsed_ms)
