"""A rig that reports trace rows as it runs."""

from .rig import Finished, Firmware, Rig

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

_ROW_EVERY_US = 1_000_000
RESTARTING = "restarting"
UNPOWERED = "board switched off"


class Tracer(Rig):
    """`stimuli` are [time_ms, kind, ...] in order, and the last has the kind "end".

    A row is [time_ms, inputs, outputs, each fan's reason, fault codes], in the firmware's units.
    Outputs come from the pins; the rest is what the firmware itself holds.
    """

    def __init__(
        self,
        spec: "dict[str, Any]",
        firmware: Firmware,
        stimuli: "Iterator[Any]",
        emit: "Callable[[list[Any]], None]",
    ) -> None:
        super().__init__(spec, firmware)
        self._reading_names: list[str] = spec["readings"]
        self._switch_names: list[str] = spec["switches"]
        self._fan_count: int = spec["fan_count"]
        self._stimuli = stimuli
        self._stimulus = next(stimuli)
        self._emit = emit
        self._state: list[Any] = []
        self._stopped_by: BaseException | None = None
        self._row_due_us = _ROW_EVERY_US
        # The car is in its first state before the board boots. Events wait for the boot.
        while self._stimulus[0] == 0 and len(self._stimulus) > 2:
            self.apply(self._stimulus[1:])
            self._stimulus = next(stimuli)
        self._plan()

    def play(self) -> None:
        self.run()
        if self._stopped_by:
            raise self._stopped_by
        # The firmware would have restarted and carried on, but a simulation must not hide a bug.
        for error in self.own_errors():
            raise error

    def _plan(self) -> None:
        self.next_us = min(self._stimulus[0] * 1000, self._row_due_us)

    def act(self) -> None:
        stimulus = self._stimulus
        if self.chip.now_us < stimulus[0] * 1000:
            self._record()
        elif stimulus[1] == "end":
            self._record()
            raise Finished
        else:
            self._stimulus = next(self._stimuli)
            self._plan()
            self.apply(stimulus[1:])

    def on_outputs_changed(self) -> None:
        self._record()

    def on_sleep(self) -> None:
        if self._watched_state() != self._state:
            self._record()

    def _watched_state(self) -> "list[Any]":
        controller = self.controller()
        if not controller:
            return [None]
        state = [fault.active for fault in controller.faults.all]
        for fan in controller.fans:
            state.append(fan.reason)
        for name in self._switch_names:
            state.append(getattr(controller.readings, name))
        return state

    def _record(self) -> None:
        now_us = self.chip.now_us
        controller = None if self.chip.crashed else self.controller()
        snapshot = controller.readings.snapshot(controller.reading_names) if controller else {}
        inputs = [snapshot.get(name) for name in self._reading_names]
        codes = controller.faults.active_codes() if controller else []
        if not controller:
            reasons = [RESTARTING if self.powered else UNPOWERED] * self._fan_count
        elif not controller.fans:
            reasons = [controller.mode] * self._fan_count
        else:  # Minimal mode is why a fan runs, but not why it stops.
            mode, fans = controller.mode, controller.fans
            reasons = [mode if fan.level and mode != "normal" else fan.reason for fan in fans]
        self._state = self._watched_state()
        try:
            self._emit([now_us // 1000, inputs, self.outputs, reasons, codes])
        except (Exception, KeyboardInterrupt) as error:
            # This is called from inside the firmware, which would take it for its own and go on.
            self._stopped_by = error
            raise Finished from None
        self._row_due_us = (now_us // _ROW_EVERY_US + 1) * _ROW_EVERY_US
        self._plan()
