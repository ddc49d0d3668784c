"""What the rules say about a car at each moment, worked out from its wires."""

from functools import cache

from radfan_proof.faults.oracle import bench
from radfan_proof.faults.oracle.board import POLL_MS, Board
from radfan_proof.faults.oracle.key import UNSURE, Key
from radfan_proof.faults.oracle.readings import Sensor, Switch
from radfan_proof.faults.oracle.starter import Starter
from radfan_proof.faults.spans import Maybe, any_of, around, exactly, perhaps


class State:
    def __init__(self, board: Board) -> None:
        installation = board.recording.installation
        self.board, self.settings, self.preset = (
            board,
            installation.settings,
            installation.preset.name,
        )
        starts_c, ends_c = (
            self.settings.overheat.starts_at / 10,
            self.settings.overheat.ends_below / 10,
        )
        # The key's rules need to know of an overheat, and a sensor's rules of the key.
        coolant = Sensor(board, "coolant_c", UNSURE, UNSURE)
        overheated = coolant.above(starts_c).until(coolant.below(ends_c)).possibly
        self.key = key = Key(board, overheated)
        self.switch = cache(lambda name: Switch(board, name))
        self.sensor = cache(
            lambda name: Sensor(board, name, key.sensors_due, key.bus_in_use, key.ecu_may_be_on)
        )
        self.coolant = coolant = self.sensor("coolant_c")
        self.heat_counts = heat_counts = key.last_read_on | key.wire_broken
        ends = ~coolant.above(ends_c) | perhaps((~heat_counts).possibly)
        self.overheat = (coolant.above(starts_c) & heat_counts).until(ends) & heat_counts

        switch = self.switch("coolant_switch")
        protects = (coolant.failed | switch.assumed(key.bus_in_use)) & Maybe(key.in_use.surely, -1)
        ends_overrides = coolant.above(starts_c) | perhaps(self.overheat.possibly) | protects
        self.forced = bench.overrides(board, "force", ends_overrides)
        self.injected = any_of(bench.overrides(board, "inject", ends_overrides).values()).possibly
        self.overridden = self.injected | any_of(self.forced.values()).possibly

        urgent = overheated | coolant.failed.possibly | board.minimal | self.injected
        self.starter = Starter(board, urgent, overheated | self.injected)
        self.flat = key.flat(self.starter.cranking)
        self.parked = key.parked(self.starter.cranking)
        self.waiting = key.waiting_for_engine()
        self.may_guess = key.in_use & ~self.flat
        self.coolant_failed = coolant.failed & self.may_guess
        self.coolant_switch = switch.on & heat_counts | switch.lost(key.bus_in_use) & self.may_guess
        bonnet = self.switch("bonnet_open")
        # One that is only taken to be open, because its signal sleeps, yields to an overheat.
        bonnet_open = bonnet.on | bonnet.assumed(key.bus_in_use) & ~self.overheat
        self.bonnet_blocks = bonnet_open & ~key.on & ~key.engine.on
        # The codes that the board shows are judged too, so the road-speed cut can go by them.
        faulty = board.recording.codes.where(bool)
        any_fault = Maybe(~around(~faulty, POLL_MS), around(faulty, POLL_MS))
        self.any_fault = any_fault.open_during(board.down)

    def notes(self) -> dict[str, Maybe]:
        return {
            "key on": self.key.on,
            "ignition wire broken": self.key.wire_broken,
            "starter holds off": self.starter.holds_off,
            "overheat": self.overheat,
            "coolant failed": self.coolant.failed,
            "flat battery": self.flat,
            "parked": self.parked,
            "waiting for the engine": self.waiting,
            "bonnet blocks": self.bonnet_blocks,
            "override": exactly(self.overridden),
        }
