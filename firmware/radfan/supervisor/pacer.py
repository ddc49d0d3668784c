"""Spares motors, relays and the alternator: run and rest times, staggered starts, idle-up."""

from radfan.core import reasons
from radfan.core.car_state import CarState
from radfan.core.timing import NOT_HELD, held
from radfan.supervisor.fan import Fan


class Pacer:
    def __init__(self, spec: dict, fans: list[Fan], car: CarState) -> None:
        self._fans = fans
        self._car = car
        self._min_run_ms: int = spec["min_run_ms"]
        self._rest_ms: int = spec["rest_ms"]
        self._stagger_ms: int = spec["stagger_ms"]
        self._lead_ms: int = spec["idle_lead_ms"]  # 0 with no idle-up output.
        self._staged: bool = spec["staged"]  # Levels are relay stages, not speeds.
        self._stagger_left_ms = 0
        self._stepping = False
        self._idle_up_ms = NOT_HELD
        self.forget()

    def forget(self) -> None:
        """No run or rest time is left to serve."""
        self._run_left_ms = 0
        for fan in self._fans:
            fan.rest_left_ms = 0

    def update(self, outputs_busy: bool, elapsed_ms: int) -> bool:
        """Move each fan's level to its wanted level, or say why not. True asks for idle-up."""
        outputs_busy = outputs_busy and self._staged
        # A step up has not happened until its last relay has closed.
        if self._run_left_ms > 0 and not (outputs_busy or self._stepping):
            self._run_left_ms -= elapsed_ms
        self._stepping = outputs_busy
        if self._stagger_left_ms > 0:  # A motor that has stopped again holds no other back.
            self._stagger_left_ms -= elapsed_ms if self._car.cooling else self._stagger_left_ms
        idle_up = self._lead_ms > 0 and self._raises_idle(elapsed_ms)
        in_use = False
        for fan in self._fans:
            if fan.rest_left_ms > 0:
                fan.rest_left_ms -= elapsed_ms
            if fan.wanted_level > fan.level:
                self._speed_up(fan)
            elif fan.wanted_level < fan.level:
                self._slow_down(fan)
            in_use = in_use or fan.wanted_level > 0 or fan.level > 0
        if not in_use:
            self._idle_up_ms = NOT_HELD
        return idle_up and in_use

    def _raises_idle(self, elapsed_ms: int) -> bool:
        idle_up = False
        for fan in self._fans:
            idle_up = idle_up or fan.wanted_level > 0 or fan.level > 0
        idle_up = idle_up and (self._car.key_on or self._car.keyless)
        self._idle_up_ms = held(self._idle_up_ms, idle_up, elapsed_ms)
        return idle_up

    def _speed_up(self, fan: Fan) -> None:
        if fan.level == 0:
            if NOT_HELD < self._idle_up_ms < self._lead_ms and not fan.urgent:
                fan.reason = reasons.IDLE_UP
                return
            if fan.rest_left_ms > 0 and not fan.urgent:
                fan.reason = reasons.RESTING
                return
            if self._stagger_left_ms > 0:
                fan.reason = reasons.STAGGER
                return
            self._stagger_left_ms = self._stagger_ms
            self._run_left_ms = self._min_run_ms
        elif self._staged:
            self._run_left_ms = self._min_run_ms
        fan.level = fan.wanted_level

    def _slow_down(self, fan: Fan) -> None:
        stopping = fan.wanted_level == 0
        if self._run_left_ms > 0 and (stopping or self._staged) and not fan.urgent:
            fan.reason = reasons.MINIMUM_RUN
            return
        if stopping:
            fan.rest_left_ms = self._rest_ms
        fan.level = fan.wanted_level
