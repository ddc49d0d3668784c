"""The rules for a board that is the module inside a fan."""

from collections.abc import Iterator

from radfan_proof.faults.oracle import bench
from radfan_proof.faults.oracle.board import REACTION_MS, SLACK_MS, Board
from radfan_proof.faults.oracle.codes import board_codes, bus_code, judge_codes, sensor_codes
from radfan_proof.faults.oracle.demands import Demand, along
from radfan_proof.faults.oracle.fans import FULL_PERMILLE, MINIMAL_STEP_MS, Fan, judge_ramp
from radfan_proof.faults.oracle.hot_engine import asked_to_pause, judge_uncooled
from radfan_proof.faults.oracle.lamp import judge_lamp
from radfan_proof.faults.oracle.readings import Sensor, Switch
from radfan_proof.faults.oracle.verdict import Verdict
from radfan_proof.faults.spans import (
    ALWAYS,
    NEVER,
    Maybe,
    any_of,
    exactly,
    held,
    perhaps,
    rises,
    union,
    within,
)

_COMMAND_MS = 900
_COMMAND_TOLERANCE = 20  # Two points of speed.
_FEEDBACK_SLACK_MS, _AFTER_RESET_SLACK_MS = 1000, 5000
_DEAD_CHIP_MS = 400
_HOT_COMMAND_PCT = 50  # To a module, the engine is hot when the ECU asks for this much.


class _Module:
    def __init__(self, board: Board) -> None:
        self.board = board
        self.settings = settings = board.recording.installation.settings
        self.minimal = exactly(board.minimal)
        self.ignition = Switch(board, "ignition")
        self.key_on = self._key_on()
        self.sensors_due = self.key_on | perhaps(board.benched)
        self.logic, self.power = self.sensors = [
            Sensor(board, name, self.sensors_due, self.sensors_due)
            for name in ("logic_temp_c", "power_temp_c")
        ]
        logic, power = settings.logic, settings.power_stage
        self.stopped = self._stop(self.logic, logic.stop_at, logic.resume_below)
        self.stopped |= self._stop(self.power, power.stop_at, power.resume_at)
        hot = self.logic.above(logic.stop_at / 10) | self.power.above(power.derate_at / 10)
        self.forced = bench.overrides(board, "force", hot | perhaps(self.stopped.possibly))

    def _key_on(self) -> Maybe:
        """A board that cannot hear the key takes it to be on."""
        board, ignition = self.board, self.ignition
        if not ignition.on_can:
            return ignition.on if ignition.exists else ALWAYS
        dead = board.noticed(board.recording.troubles["dead mcp2515"], _DEAD_CHIP_MS)
        died = (dead & ignition.on.lingers(_DEAD_CHIP_MS + 200, 0)).until(~dead | board.power_cut)
        doubt = within(died.possibly | board.minimal, self.settings.can.timeout + 3000)
        return ignition.on | self.minimal | died | perhaps(doubt)

    def _stop(self, sensor: Sensor, stop_dc: int, resume_dc: int) -> Maybe:
        """Only a good reading releases it, and only a power cut makes the board forget it."""
        cooled = sensor.below(resume_dc / 10)
        cooled &= ~exactly(sensor.last_above(resume_dc / 10, NEVER).surely)
        return sensor.above(stop_dc / 10).until(cooled | self.board.power_cut)

    def feedback(self) -> Maybe:
        board, delay_ms = self.board, self.settings.motor.feedback_delay
        disturbed = exactly(within(board.down | board.minimal, delay_ms + 2000))
        due = self.stopped.lasted(delay_ms, _FEEDBACK_SLACK_MS) & ~disturbed
        due |= self.stopped.lasted(delay_ms, _AFTER_RESET_SLACK_MS) & disturbed
        uncounted = within(board.paused | board.minimal, delay_ms + _AFTER_RESET_SLACK_MS)
        return due & self.stopped & ~self.minimal & ~perhaps(uncounted)

    def _commands(self) -> Iterator[Demand]:
        board, command = self.board, self.settings.command
        source = Switch(board, "command_pct")
        points = [(command.min_duty / 10, 0), (command.max_duty / 10, FULL_PERMILLE)]
        speeds: dict[int, int] = {}
        valid = 0
        for duty_pct, mask in source.track.masks.items():
            speed = FULL_PERMILLE
            if (
                not isinstance(duty_pct, str)
                and command.lost_below <= 10 * duty_pct <= command.max_duty
            ):
                speed, valid = along(points, duty_pct), valid | mask
            speeds[speed] = speeds.get(speed, 0) | mask & ~source.quiet
        # A command that it can read is measured heat. Full speed for want of one is a guess.
        readable = source.noticed(valid & ~source.quiet, _COMMAND_MS) | perhaps(source.quiet)
        last_on = self.ignition.last_on | perhaps(self.key_on.possibly).until(~self.ignition.silent)
        counts = self.key_on | (last_on & readable)
        # The cycle in which a duty changes can measure as anything between the two.
        changing = within(union(map(rises, source.track.masks.values())), _COMMAND_MS)
        lost = source.lost(self.sensors_due)
        yield Demand("lost", FULL_PERMILLE, Maybe(lost.surely, within(lost.possibly, _COMMAND_MS)))
        for speed in filter(None, speeds):
            faster = union(mask for other, mask in speeds.items() if other >= speed)
            ends = (
                source.noticed(~faster & ~source.quiet, _COMMAND_MS) | source.silent | board.reset
            )
            seen = source.noticed(faster, _COMMAND_MS).until(ends) & counts & ~perhaps(changing)
            yield Demand("command", max(speed - _COMMAND_TOLERANCE, 0), exactly(seen.surely))
            highest = min(speed + _COMMAND_TOLERANCE, FULL_PERMILLE)
            yield Demand("command", highest, perhaps(seen.possibly))

    def demands(self) -> list[Demand]:
        # Feedback grounds the very wire that brings the command.
        deafened = perhaps(within(self.feedback().possibly, _COMMAND_MS))
        obeys = ~any_of(self.forced.values()) & ~self.minimal & ~deafened
        return [
            *(demand._replace(when=demand.when & obeys) for demand in self._commands()),
            *(Demand("bench", int(level), when) for (_, level), when in self.forced.items()),
            Demand(
                "minimal mode",
                FULL_PERMILLE,
                self.minimal & self.key_on.open_during(self.board.bare),
            ),
        ]

    def caps(self) -> Iterator[Demand]:
        """Each is a speed that the motor must not pass."""
        power, sensor = self.settings.power_stage, self.power
        failed_speed = self.settings.motor.failed_sensor_speed
        yield Demand("minimal mode", min(failed_speed, power.derate_to), self.minimal)
        for one in self.sensors:
            blind = one.failed | Maybe(held(one.silent.surely, SLACK_MS), one.pending.possibly)
            yield Demand("failed sensor", failed_speed, blind & ~self.minimal)
        points = [(power.derate_at / 10, FULL_PERMILLE), (power.stop_at / 10, power.derate_to)]
        for value in sensor.values:
            hot = sensor.reaches(value) & ~self.minimal
            yield Demand("derating", along(points, value - sensor.tolerance), exactly(hot.surely))
            yield Demand("derating", along(points, value + sensor.tolerance), perhaps(hot.possibly))


def _judge_motor(verdict: Verdict, module: _Module, motor: Fan) -> None:
    board, demands, caps = module.board, module.demands(), list(module.caps())
    live, below, decided = ~within(board.frozen, 40), 0, 0
    # At boot it waits for its temperatures.
    waits = union(sensor.pending.possibly for sensor in module.sensors)
    free = ~board.down & (~waits | board.minimal)
    for level in sorted(
        {d.level for d in demands + caps if d.level and d.when.possibly} | {motor.full}
    ):
        capped = any_of(cap.when for cap in caps if cap.level < level)
        wanted = any_of(d.when for d in demands if d.level >= level) & ~capped & ~module.stopped
        climb_ms = REACTION_MS + SLACK_MS + 1000 * level // module.settings.motor.ramp
        due = held(wanted.surely & free, climb_ms) & ~board.minimal
        due |= held(wanted.surely & free, MINIMAL_STEP_MS + 2 * SLACK_MS) & board.minimal
        verdict.require("the motor runs as commanded", due, motor.at_least(level), str(level))
        forbidden = ~within(wanted.possibly & ~board.paused, 100) & live
        rule = "the motor runs no faster than allowed"
        verdict.require(rule, forbidden, ~motor.above(below), f"over {below}")
        decided |= due | (0 if below else forbidden)
        below = level
    verdict.note_decided(decided)
    stopped = held(module.stopped.surely, 100) & live
    verdict.require("a thermal stop holds", stopped & ~board.minimal, ~motor.running)
    verdict.require("minimal mode keeps a thermal stop", stopped & board.minimal, ~motor.running)


def judge_module(verdict: Verdict, board: Board, motor: Fan) -> None:
    module, recording = _Module(board), board.recording
    board.judge_resets(verdict, module.key_on)
    _judge_motor(verdict, module, motor)
    judge_ramp(verdict, board, motor, module.settings.motor.ramp)
    if board.has_output("feedback"):
        board.judge_output(verdict, "feedback", module.feedback())
    judge_lamp(verdict, board, module.key_on.open_during(board.bare))

    codes = sensor_codes(module.sensors) | board_codes(board, module.key_on)
    sources = [Switch(board, name) for name in recording.installation.can_inputs]
    codes |= {"P0634": module.stopped, "U0100": bus_code(sources, module.sensors_due)}
    judge_codes(verdict, board, codes)
    verdict.notes |= {"thermal stop": module.stopped, "key on": module.key_on}

    truth, ignition = recording.truth, module.ignition
    hot = truth["command_pct"].where(lambda pct: pct > _HOT_COMMAND_PCT) & truth["key"].where(bool)
    excused = module.stopped.possibly | any_of(module.forced.values()).possibly
    excused |= asked_to_pause(board) | (~ignition.closed if ignition.exists else 0)
    judge_uncooled(verdict, hot, excused, motor.running)
