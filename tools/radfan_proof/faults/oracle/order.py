"""The priority order: what it asks of each fan, and what stops that fan whatever is asked."""

from radfan_proof.faults.oracle.after_run import AfterRun
from radfan_proof.faults.oracle.board import SLACK_MS
from radfan_proof.faults.oracle.demands import Demand, after_run_level, demands, road_speed_cut
from radfan_proof.faults.oracle.fans import Fan
from radfan_proof.faults.oracle.motors import Motors
from radfan_proof.faults.oracle.state import State
from radfan_proof.faults.spans import NEVER, Maybe, any_of, exactly, perhaps, union, within

_MET_BY_RAM_AIR = ("coolant", "A/C")
_SETTLES_MS = 500


class Plan:
    """For one fan."""

    def __init__(self, state: State, fan: Fan, motors: Motors) -> None:
        self.fan, self.motors = fan, motors
        key, board = state.key, state.board
        minimal, bare = exactly(board.minimal), perhaps(board.bare)
        self.stopped = state.bonnet_blocks & ~minimal | state.starter.holds_off
        self.stopped = self.stopped & ~bare | bare & state.starter.wire.on
        if fan.name == "condenser":
            self.stopped |= (~key.on | key.engine.off) & ~bare
        self.urgent = state.overheat | state.coolant_failed

        forced = {int(n): when for (name, n), when in state.forced.items() if name == fan.name}
        self.left_alone = ~any_of(forced.values()) & ~perhaps(state.injected) & ~minimal
        lowest = demands(state, fan)
        others = any_of(d.when for d in lowest if d.name not in _MET_BY_RAM_AIR)
        self.road_cut = road_speed_cut(state) & ~others & ~state.coolant_switch
        normal = [
            Demand("overheat", fan.full, state.overheat),
            Demand("failed coolant sensor", fan.full, state.coolant_failed),
            Demand("coolant switch", fan.full, state.coolant_switch),
            *(Demand("bench override", level, when) for level, when in forced.items()),
            Demand("injected reading", fan.full, perhaps(within(state.injected, SLACK_MS))),
        ]
        for name, level, when in lowest:
            when &= ~state.waiting & self.left_alone
            normal.append(
                Demand(name, level, when & ~self.road_cut if name in _MET_BY_RAM_AIR else when)
            )
        guess = state.may_guess & (~bare | key.reads_on) | bare & (key.in_use | key.ignition.silent)
        self.demands = [demand._replace(when=demand.when & ~minimal) for demand in normal]
        self.demands.append(Demand("minimal mode", fan.full, guess & minimal))

    def wants(self, level: int = 1) -> Maybe:
        return any_of(d.when for d in self.demands if d.level >= level) & ~self.stopped

    def named(self, *names: str) -> Maybe:
        return any_of(d.when for d in self.demands if d.level and d.name in names)

    def for_a_fault(self) -> Maybe:
        """It is asked to run because a sensor, a signal or a fan has failed."""
        return any_of(d.when for d in self.demands if "failed" in d.name or "lost" in d.name)


class Order:
    """For all the fans, since after-run and the cover for a failed fan look at every one."""

    def __init__(self, state: State, fans: list[Fan]) -> None:
        self.running = union(fan.running for fan in fans)
        self.sequence_ms = max(fan.dead_ms + fan.step_ms for fan in fans)
        self.stagger_ms: int = getattr(state.settings.timing, "stagger", 0) * (len(fans) > 1)
        after_run = AfterRun(state)
        powered = state.key.needs_power | after_run.course().running
        powered |= perhaps(state.heat_counts.possibly | state.overridden)
        self.plans = [Plan(state, fan, Motors(state, fan, fans, powered)) for fan in fans]

        held_ms = state.settings.timing.minimum_run + self.sequence_ms + 2 * _SETTLES_MS
        explained = within(self.wanted().possibly, held_ms)
        explained &= within(state.heat_counts.possibly | state.overridden, _SETTLES_MS)
        explained |= within(state.board.frozen, _SETTLES_MS)
        self.after_run = after_run.course(self.running & ~explained)
        for plan in self.plans:
            level, when = after_run_level(state, plan.fan), self.after_run.running & plan.left_alone
            plan.demands.append(Demand("after-run", level, when))

        asked = any_of(
            demand.when for plan in self.plans for demand in plan.demands if demand.level
        )
        asked = Maybe(self.wanted().surely, asked.possibly) & ~state.waiting
        for plan in self.plans:
            other = next((p.motors for p in self.plans if p is not plan), None)
            needed = plan.motors.stalled | (other.stalled | other.reports if other else NEVER)
            when = asked & needed & plan.left_alone & ~perhaps(state.overridden)
            plan.demands.append(Demand("cover for a failed fan", plan.fan.full, when))

    def wanted(self) -> Maybe:
        return any_of(plan.wants() for plan in self.plans)
