"""Random drives, judged from the pins against rules that are written out here."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from host_tests.support import CHIP_BOARDS, FULL, GM, HONDA, LR, OFF, VEHICLES
from radfan_proof.circuit_rules import five_relay_breach
from radfan_proof.fake_board import FakeBoard

pauses = st.sampled_from([0.01, 0.06, 0.24, 0.3, 0.9, 1.1, 2.5, 6, 12])
levels = st.integers(0, 1)


class Driven(RuleBasedStateMachine):
    """Keeps how long each input has had its value."""

    def start(self, car):
        self.car = car
        self.set_at_ms = {}

    def change(self, pause_s, **inputs):
        for name, value in inputs.items():
            if self.car.inputs[name] != value:
                self.set_at_ms[name] = self.car.now_ms
        self.car.wait(pause_s, **inputs)

    def held(self, name, values, seconds):
        age_ms = self.car.now_ms - self.set_at_ms.get(name, 0)
        return self.car.inputs[name] in values and age_ms >= seconds * 1000

    def teardown(self):
        if hasattr(self, "car"):
            self.car.close()


class PriorityOrder(Driven):
    @initialize(preset=st.sampled_from(VEHICLES))
    def boot(self, preset):
        self.preset = preset
        self.start(
            FakeBoard(preset, "after_run.enabled=false", "cranking.limit=2min", battery_v=12.6)
        )
        self.car.wait(0.1)

    @rule(name=st.sampled_from(["ignition", "ac"]), level=levels, pause_s=pauses)
    def switch(self, name, level, pause_s):
        self.change(pause_s, **{name: level})

    @rule(pause_s=pauses)
    def crank(self, pause_s):
        can_wait = self.held("coolant_c", [20, 60, 101], 20)
        self.change(pause_s, cranking=1)
        if pause_s > 0.05 and can_wait:
            assert self.car.outputs == OFF[self.preset]
        self.change(0.06, cranking=0)

    @rule(coolant_c=st.sampled_from([60, 101, 120, "open", "short"]), pause_s=pauses)
    def coolant(self, coolant_c, pause_s):
        self.change(pause_s, coolant_c=coolant_c)

    @rule(pause_s=pauses)
    def wait(self, pause_s):
        self.car.wait(pause_s)

    def free_to_run(self, seconds):
        return self.held("ignition", [1], seconds) and self.held("cranking", [0], seconds)

    @invariant()
    def ignition_off_beats_every_demand(self):
        if self.held("ignition", [0], 2.15):  # Sooner, it may be taken to flicker.
            assert self.car.outputs == OFF[self.preset]

    @invariant()
    def overheat_and_failure_give_full(self):
        if self.free_to_run(4.5) and self.held("coolant_c", [120, "open", "short"], 4):
            assert self.car.outputs == FULL[self.preset]

    @invariant()
    def a_demand_is_met(self):
        if self.free_to_run(6) and self.held("coolant_c", [101], 6):
            # A step between series and parallel passes through off for a moment.
            stepping = self.preset == GM and self.car.now_ms - self.car.pin_log[-1][0] < 300
            assert self.car.outputs != OFF[self.preset] or stepping

    @invariant()
    def no_demand_means_off(self):
        if self.held("coolant_c", [20, 60], 19) and self.held("ac", [0], 13):
            assert self.car.outputs == OFF[self.preset]

    @invariant()
    def the_condenser_never_runs_alone(self):
        assert self.preset != HONDA or self.car.outputs != [0, 1]


class FiveRelayRules(Driven):
    @initialize(board=st.sampled_from(CHIP_BOARDS), paced=st.booleans())
    def boot(self, board, paced):
        # Without pacing, the sequencer alone stands between the demands and the relays.
        unpaced = ("timing.minimum_run=0s", "timing.rest=0s", "cranking.delay=0s")
        self.start(FakeBoard(GM, board, *(() if paced else unpaced), coolant_c=80))
        self.car.wait(0.1)

    @rule(coolant_c=st.sampled_from([80, 97, 103, 110, "open"]), pause_s=pauses)
    def coolant(self, coolant_c, pause_s):
        self.change(pause_s, coolant_c=coolant_c)

    @rule(name=st.sampled_from(["ignition", "cranking", "ac"]), level=levels, pause_s=pauses)
    def switch(self, name, level, pause_s):
        self.change(pause_s, **{name: level})

    @rule(event=st.sampled_from(["reset", "power_cycle", "crash"]), pause_s=pauses)
    def restart(self, event, pause_s):
        self.car.event(event)
        self.car.wait(max(pause_s, 0.4))

    @invariant()
    def the_circuit_is_never_abused(self):
        assert five_relay_breach(self.car.pin_log, self.car.now_ms) is None

    # On an ESP32, a sensor that is open from power-on looks like a cold engine.
    @rule(coolant_c=st.sampled_from([110, "short"]))
    def the_fans_still_reach_high_from_here(self, coolant_c):
        self.change(11, ignition=1, cranking=0, coolant_c=coolant_c)
        assert self.car.outputs == FULL[GM]


class AfterRunRules(Driven):
    DURATION_MS = 15_000

    @initialize(board=st.sampled_from(CHIP_BOARDS))
    def boot(self, board):
        self.start(
            FakeBoard(LR, board, "after_run.duration=15s", "after_run.window=10s", fuel_c=75)
        )
        self.car.wait(1)
        self.key_off_ms = None

    @rule(pause_s=pauses)
    def key_on(self, pause_s):
        if self.key_off_ms is not None:  # A shorter stop would make it a wire that flickers.
            self.car.wait(max(self.key_off_ms + 2000 - self.car.now_ms, 0) / 1000)
        self.change(0.5 + pause_s, ignition=1)
        self.key_off_ms = None

    @rule(pause_s=pauses)
    def key_off(self, pause_s):
        if self.key_off_ms is None:
            self.key_off_ms = self.car.now_ms + 50
            self.hot_at_key_off = self.held("coolant_c", [112], 1)
            self.had_cause = self.car.now_ms - max(self.set_at_ms.values(), default=-9999) < 2100
        self.had_cause |= self.car.inputs["coolant_c"] == 112
        self.change(pause_s, ignition=0)

    @rule(coolant_c=st.sampled_from([60, 112]), pause_s=pauses)
    def coolant(self, coolant_c, pause_s):
        self.had_cause = True
        self.change(pause_s, coolant_c=coolant_c)

    @rule()
    def trigger(self):
        self.had_cause = True
        self.change(0.1, after_run_trigger=1)
        self.change(0.1, after_run_trigger=0)

    @rule(event=st.sampled_from(["reset", "crash"]))
    def restart(self, event):
        unseen = self.key_off_ms is not None and self.car.now_ms < self.key_off_ms + 100
        self.car.event(event)
        self.car.wait(1)
        if unseen:  # The run cannot begin until the board has seen the key.
            self.key_off_ms = self.car.now_ms

    @rule()
    def leave_parked(self):
        self.car.wait(20)

    @invariant()
    def one_run_of_the_right_length(self):
        car = self.car
        if self.key_off_ms is None or car.now_ms < self.key_off_ms:
            return
        spans = zip(car.pin_log, [*car.pin_log[1:], (car.now_ms, None)], strict=True)
        on = [
            (max(start_ms, self.key_off_ms), end_ms)
            for (start_ms, outputs), (end_ms, _) in spans
            if outputs == [1] and end_ms > self.key_off_ms
        ]
        if on:
            assert self.had_cause
            assert on[-1][1] - on[0][0] <= self.DURATION_MS + 500
        if self.hot_at_key_off and car.now_ms > self.key_off_ms + self.DURATION_MS + 2000:
            assert on[-1][1] - self.key_off_ms >= self.DURATION_MS - 2000


for machine in (PriorityOrder, FiveRelayRules, AfterRunRules):
    machine.TestCase.settings = settings(max_examples=40, stateful_step_count=25)

TestPriorityOrder = PriorityOrder.TestCase
TestFiveRelayRules = FiveRelayRules.TestCase
TestAfterRunRules = AfterRunRules.TestCase
