"""Months of made-up drives in the model car, as the summaries that a board would have of them.

To be quick, it runs only the firmware's strategies and its tally, a few seconds at a step.
"""

from collections.abc import Iterator
from random import Random

from radfan.core import reasons
from radfan.core.car_state import CarState
from radfan.core.readings import Readings
from radfan.features.recorder.tally import Tally
from radfan.parts import part
from radfan.storage import drive_names
from radfan.storage import summary as s
from radfan.supervisor.fan import Fan
from radfan_tools.config.compile import compile_config
from radfan_tools.errors import UserError, suggest
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.sim.car.parameters import CarParameters
from radfan_tools.sim.car.thermal import Thermal

HEALTHY = "healthy"
TROUBLES = (HEALTHY, "clogging radiator", "tiring fan", "thermostat stuck open")
DRIVES = 120
_STEP_S = 3
_SUMMARIES_IN_A_FILE = 50
_HEATER_W_PER_K = 45


def _legs(rng: Random) -> Iterator[tuple[float, float, float]]:
    """Seconds, km/h and load."""
    for _ in range(rng.randint(4, 14)):
        if rng.random() < 0.12:
            yield rng.uniform(200, 700), rng.uniform(80, 115), rng.uniform(0.18, 0.32)
        else:
            yield rng.uniform(30, 130), rng.uniform(25, 60), rng.uniform(0.06, 0.16)
        yield rng.uniform(180, 600) if rng.random() < 0.15 else rng.uniform(5, 70), 0, 0


class Season:
    """The weather goes from winter to summer, or back. A trouble begins about half-way through."""

    def __init__(self, installation: AnyInstallation, trouble: str, seed: int) -> None:
        if trouble not in TROUBLES:
            raise UserError(f'There is no "{trouble}". {suggest(trouble, TROUBLES)}')
        if "coolant_c" not in installation.inputs:
            raise UserError("With no coolant sensor, there is nothing to follow through a season.")
        self._installation, self._trouble = installation, trouble
        self._compiled = compile_config(installation)
        rng = self._rng = Random(f"season {seed}")
        ends_c = [rng.uniform(-5, 12), rng.uniform(24, 36)]
        self._ends_c = ends_c if rng.random() < 0.75 else ends_c[::-1]
        self._onset = rng.uniform(0.4, 0.65)
        self._severity = rng.uniform(0, 1)
        self._bearings = rng.random() < 0.5  # Otherwise a tiring fan has worn brushes.
        self._likes_ac = rng.uniform(0.2, 0.9)
        usual = CarParameters()
        varied = ("idle_heat", "metal", "coolant", "radiator", "ram_air")
        self._car = usual.model_copy(
            update={key: getattr(usual, key) * rng.uniform(0.85, 1.15) for key in varied}
        )

    def summaries(self) -> Iterator[list[int]]:
        tuning = (self._compiled["recorder"] or {}).get("tuning", 0)
        for index in range(DRIVES):
            summary = s.blank(index + 1, 0, tuning)
            self._drive(summary, index / (DRIVES - 1))
            yield summary

    def _wear(self, trouble: str, through: float, least: float, most: float) -> float:
        grown = max(through - self._onset, 0) / (1 - self._onset)
        return (trouble == self._trouble) * grown * (least + (most - least) * self._severity)

    def _engine(self, through: float) -> Thermal:
        rng, (first_c, last_c) = self._rng, self._ends_c
        air_c = first_c + (last_c - first_c) * through + rng.gauss(0, 4)
        start_c = air_c - rng.uniform(0, 8) if rng.random() < 0.65 else rng.uniform(air_c, 85)
        clear = 1 - self._wear("clogging radiator", through, 0.4, 0.55)
        car = self._car.model_copy(update={"radiator": self._car.radiator * clear})
        engine = Thermal(car, air_c, start_c)
        engine.running = True
        engine.compressor = air_c > 20 and rng.random() < self._likes_ac
        if self._wear("thermostat stuck open", through, 1, 1):
            engine.least_opening = 0.3 + 0.7 * self._severity
        return engine

    def _drive(self, summary: list[int], through: float) -> None:
        rng, engine, wired = self._rng, self._engine(through), self._installation.inputs
        readings, car = Readings(), CarState()
        car.key_on = True
        readings.ac = engine.compressor and "ac" in wired
        specs = self._compiled["fans"]
        fans = [Fan(spec, part(spec["strategy"])(spec["strategy"]), []) for spec in specs]
        tally = Tally(readings, car, fans)
        tired = self._wear("tiring fan", through, 0.25, 0.45)
        # The charging voltage, which is higher in the cold, moves a fan's current too.
        full_da = 180 * (1 + (tired if self._bearings else -tired)) * (1 - engine.ambient_c / 400)
        full_da *= rng.gauss(1, 0.03)
        heater_w_per_k = _HEATER_W_PER_K * (engine.ambient_c < 15)
        for seconds, engine.speed_kmh, engine.load in _legs(rng):
            readings.speed_kmh.value = int(engine.speed_kmh) if "speed_kmh" in wired else None
            for _ in range(int(seconds / _STEP_S) + 1):
                readings.coolant_dc.value = round(10 * engine.coolant_c + rng.random() * 2 - 1)
                speed = sum(_run(fan, readings) for fan in fans) / len(fans)
                if "fan_current_a" in wired:
                    readings.fan_current_da.value = round(full_da * speed**2)
                tally.add(summary, _STEP_S)
                engine.step(_STEP_S, speed * (1 - 0.7 * tired))
                heater_w = heater_w_per_k * (engine.coolant_c - engine.ambient_c)
                engine.coolant_c -= _STEP_S * heater_w / self._car.coolant


def _run(fan: Fan, readings: Readings) -> float:
    """Returns its speed, where 1 is full. A relay stage is faster than its share of the stages."""
    strategy = fan.strategy
    strategy.update(readings)
    fan.level = max(strategy.cooling_level, strategy.ac_level)
    fan.reason = reasons.AC if strategy.ac_level > strategy.cooling_level else reasons.COOLANT
    share = fan.level / strategy.full_level
    return float(share if strategy.full_level == 1000 else share**0.7)


def add_season(
    files: dict[str, bytes], installation: AnyInstallation, trouble: str, seed: int
) -> None:
    """Puts a season's summaries after a fake board's own drives, in place of any other season."""
    folder, season = drive_names.FOLDER, list(Season(installation, trouble, seed).summaries())
    starts = tuple(f"{folder}/{name}" for name in (drive_names.SUMMARIES, drive_names.LATEST))
    stored = [
        one for path in [*files] if path.startswith(starts) for one in s.find(files.pop(path))
    ]
    recorded = sorted({one[s.NUMBER]: one for one in sorted(stored) if one[s.TICKS]}.values())
    for summary in season:
        summary[s.NUMBER] += recorded[-1][s.NUMBER] if recorded else 0
    *earlier, latest = map(s.pack, recorded + season)
    files[f"{folder}/{drive_names.LATEST}"] = latest
    for number, first in enumerate(range(0, len(earlier), _SUMMARIES_IN_A_FILE)):
        content = b"".join(earlier[first : first + _SUMMARIES_IN_A_FILE])
        files[f"{folder}/{drive_names.SUMMARIES}{number}"] = content
