"""A board in this process, whose time passes only in the host's sleeps, and then at once."""

from threading import RLock

from radfan_tools.logs.cells import parse_value
from radfan_tools.logs.drive import absent_value
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.sim.demo_rig import DemoRig


class QuickBoard:
    """It is its own port and clock. `set` and `reaches` are as the virtual board's."""

    def __init__(self, installation):
        self._given, self._now_s = {}, 0.0
        self._lock = RLock()  # A command keeps overrides alive from a thread.
        self.rig = DemoRig(installation, self._inputs)

    def _inputs(self, installation):
        ignition = self._given.get("ignition", 1)
        return {n: self._given.get(n, absent_value(n, ignition)) for n in installation.inputs}

    def monotonic(self):
        return self._now_s

    def sleep(self, duration_s):
        with self._lock:
            self._now_s += duration_s
            self.rig.run_for(round(1e6 * duration_s))

    def read(self, size):
        with self._lock:
            return self.rig.take_output(size)

    def write(self, data):
        with self._lock:
            self.rig.type(data)

    def reopen(self):
        return self

    def close(self):
        pass

    def set(self, *words):
        for name, _, text in (word.partition("=") for word in words):
            self._given[name] = parse_value(name, text, name)
        self.sleep(0.3 * bool(words))
        levels = zip(wired_outputs(self.rig.installation), self.rig.rig.outputs, strict=True)
        return {s.column: level / (10 if s.column.endswith("_pct") else 1) for s, level in levels}

    def reaches(self, **outputs):
        for _ in range(100):
            if outputs.items() <= self.set().items():
                return True
            self.sleep(0.2)
        return False
