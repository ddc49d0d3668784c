"""The few figures that sum a run up."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from radfan_tools.presets.fans import FanReader, fan_names
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema import units
from radfan_tools.schema.fault_codes import describe_fault
from radfan_tools.schema.units import clock
from radfan_tools.sim.trace import Row, column_values

_LEAST_STOP_MS = 1000  # A shorter gap between two stages is no stop.
_QUARTERS = ["off", "up to 25 %", "up to 50 %", "up to 75 %", "over 75 %"]
_PEAKS: dict[str, tuple[str, Callable[[float], str]]] = {
    "coolant_c": ("Peak coolant", lambda celsius: units.show_temperature(10 * celsius)),
    "ac_pressure_kpa": ("Peak A/C pressure", units.show_pressure),
    "current_a": ("Peak current", "{:.0f} A".format),
}


@dataclass
class FanUse:
    reader: FanReader
    level: int = 0
    stopped_ms: int = _LEAST_STOP_MS
    last_level: int = 0  # That it ran at.
    starts: int = 0
    ms_by_level: Counter[int] = field(default_factory=Counter)

    @property
    def running_ms(self) -> int:
        return self.ms_by_level.total() - self.ms_by_level[0]

    @property
    def ms_by_speed(self) -> dict[str, int]:
        """By stage, or for a PWM fan by quarters of full speed."""
        names = self.reader.names or _QUARTERS
        times_ms = dict.fromkeys(names, 0)
        for level, time_ms in self.ms_by_level.items():
            times_ms[names[level if self.reader.names else -(-level // 250)]] += time_ms
        return times_ms

    @property
    def mean_pct(self) -> float:
        """Of full speed, over the whole run. Stages count as even steps."""
        full = len(self.reader.names) - 1 if self.reader.names else 1000
        total = sum(level * time_ms for level, time_ms in self.ms_by_level.items())
        return 100 * total / full / max(self.ms_by_level.total(), 1)


class Summary:
    def __init__(self, installation: AnyInstallation, unused: Collection[str] = ()) -> None:
        self._installation = installation
        self._names = [name for name in _PEAKS if name not in unused]
        self.fans = {n: FanUse(FanReader(installation, n)) for n in fan_names(installation)}
        self.peaks: dict[str, float] = {}
        self._faults: set[str] = set()
        self.last = Row(0, [], [], [], [])

    def add(self, row: Row) -> None:
        elapsed_ms = row.time_ms - self.last.time_ms
        self.last = row
        for fan in self.fans.values():
            fan.ms_by_level[fan.level] += elapsed_ms
            fan.stopped_ms += 0 if fan.level else elapsed_ms
            level = fan.reader.level(row.outputs)
            if level:
                new_stage = fan.reader.names and level != fan.last_level
                fan.starts += not (fan.level or (new_stage and fan.stopped_ms < _LEAST_STOP_MS))
                fan.last_level, fan.stopped_ms = level, 0
            fan.level = fan.level if level is None else level
        self._faults.update(row.faults)
        self.add_peaks(column_values(self._installation, row))

    def add_peaks(self, values: Mapping[str, object]) -> None:
        for name in self._names:
            if isinstance(value := values.get(f"true_{name}", values.get(name)), int | float):
                self.peaks[name] = max(value, self.peaks.get(name, value))

    def figures(self) -> dict[str, str]:
        figures = {
            title: show(self.peaks[name])
            for name, (title, show) in _PEAKS.items()
            if name in self.peaks
        }
        for name, fan in self.fans.items():
            starts = f"{fan.starts} start{'' if fan.starts == 1 else 's'}"
            figures[name.capitalize()] = f"{starts}, running for {clock(fan.running_ms)}"
            times = (f"{speed} {clock(ms)}" for speed, ms in fan.ms_by_speed.items() if ms)
            figures[f"{name.capitalize()}, by speed"] = ", ".join(times) or "no time"
            figures[f"{name.capitalize()}, mean speed"] = f"{fan.mean_pct:.0f} %"
        if model := self.last.model:
            figures["Used by the fans"] = (
                f"{model['charge_ah']:.2f} Ah, {model['energy_wh']:.0f} Wh"
            )
        return figures | {"Faults": "; ".join(map(describe_fault, sorted(self._faults))) or "none"}

    def for_comparison(self) -> dict[str, str]:
        figures, hours = self.figures(), max(self.last.time_ms, 1) / 3_600_000
        speeds: dict[str, str] = {}
        for name, fan in self.fans.items():
            title = name.capitalize()
            speeds |= {f"{title}, {speed}": clock(ms) for speed, ms in fan.ms_by_speed.items()}
            speeds[f"{title}, mean speed"] = figures[f"{title}, mean speed"]
        starts = max(fan.starts for fan in self.fans.values())
        return {title: figures[title] for title, _ in _PEAKS.values() if title in figures} | {
            "Starts per hour": f"{starts / hours:.1f}",
            "Running for": clock(max(fan.running_ms for fan in self.fans.values())),
            **speeds,
            "Energy": figures["Used by the fans"],
            "Faults": figures["Faults"],
        }
