"""What is asked of a board that is the module inside a fan."""

from collections.abc import Iterator

from radfan_proof.faults.maybe import ALWAYS, NEVER, exactly, perhaps
from radfan_proof.faults.oracle.car import Car
from radfan_proof.faults.oracle.demands import Demand, along, on_curve
from radfan_proof.faults.oracle.fans import FULL
from radfan_proof.faults.spans import rises, union, within

_COMMAND_MS, _COMMAND_TOLERANCE = 900, 20
STOPS = {
    "logic_temp_c": ("logic.stop_at", "logic.resume_below"),
    "power_temp_c": ("power_stage.stop_at", "power_stage.resume_at"),
}


class Module:
    def __init__(self, car: Car) -> None:
        self._car, board, self.stopped = car, car.board, NEVER
        for name in STOPS.keys() & car.file.inputs.keys():
            sensor, (stop_c, resume_c) = car.sensor(name), (car.file[key] for key in STOPS[name])
            self.stopped |= sensor.above(stop_c).until(sensor.below(resume_c) | board.unpowered)
        delay_ms = car.file["motor.feedback_delay"] if car.file.is_module else 0
        due = board.kept_timer(self.stopped, delay_ms)
        self.feedback = due.sure_only(~within(board.paused, delay_ms + 5000))

    def demands(self) -> Iterator[Demand]:
        board, file, key = self._car.board, self._car.file, self._car.key
        source, speeds = self._car.switch("command_pct"), dict[int, int]()
        least, most = file["command.lost_below"], file["command.max_duty"]
        for pct, mask in source.wire.masks.items():
            speed = FULL
            if not isinstance(pct, str) and least <= 10 * pct <= most:
                speed = along([(file["command.min_duty"], 0), (most, FULL)], 10 * pct)
            speeds[speed] = speeds.get(speed, 0) | mask & ~source.quiet
        # Feedback grounds the very wire that brings the command, and a changing duty is unsteady.
        unheard = within(self.feedback.possibly | board.blinded, _COMMAND_MS) | board.benched
        steady = ~unheard & ~within(union(map(rises, source.wire.masks.values())), _COMMAND_MS)
        yield Demand("a lost command", FULL, source.lost.lingers(500, 500).doubted(unheard) & key)
        for speed in filter(None, speeds):
            faster = union(mask for other, mask in speeds.items() if other >= speed)
            ends = source.sees(~faster & ~source.quiet, _COMMAND_MS) | source.silent | board.dark
            seen = source.sees(faster, _COMMAND_MS).until(ends) & key
            yield Demand("command", speed - _COMMAND_TOLERANCE, exactly(seen.surely & steady))
            yield Demand("command", min(speed + _COMMAND_TOLERANCE, FULL), perhaps(seen))

    def caps(self) -> Iterator[Demand]:
        car, file = self._car, self._car.file
        derated = file["power_stage.stop_at"], file["power_stage.derate_to"]
        points = [(file["power_stage.derate_at"], FULL), derated]
        yield from on_curve("derating", car.sensor("power_temp_c"), points, ALWAYS)
        yield Demand("a thermal stop", 0, self.stopped)
        for sensor in map(car.sensor, sorted(STOPS.keys() & file.inputs.keys())):
            blind = sensor.failed | ~sensor.present | perhaps(~sensor.known)
            yield Demand("a failed sensor", file["motor.failed_sensor_speed"], blind)
            awaited = ~sensor.known & ~sensor.failed & sensor.present & sensor.awaited
            yield Demand("the wait for a reading", 0, perhaps(awaited))
