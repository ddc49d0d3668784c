"""The joined search's witness: what the rules let the fans do, by the inputs and the fans alone.

Times are in steps, and a step is a second where nothing has been cut.
"""

from typing import NamedTuple

from radfan_proof.search.explore import require

# In place of a reading. One that is not wired is as one that sleeps.
FAILED, AWAITED, ASLEEP = "failed", "awaited", "asleep"
_OVERHEAT, _SWITCH = "overheat", "switch"
_TIMED = {"on": "flat", "doubt": "doubt", "keyless": "keyless"}


class Times(NamedTuple):
    drop: int = 2  # A wire that is back within this has flickered,
    steady: int = 60  # until it has been steady for this.
    crank_delay: int = 2
    crank_limit: int = 30
    crank_trust: int = 10
    guard: int = 5
    guard_clears: int = 2
    min_run: int = 10
    rest: int = 5
    doubt: int = 10
    keyless: int = 600
    flat: int = 60
    after_run: int = 0
    wait: int = 0  # For the engine, and for idle-up.
    wading: int = 600
    reset: int = 1
    hang: int = 4


class Move(NamedTuple):
    key: bool = True
    cranking: bool = False
    engine: bool | None = None
    switch: bool = False  # The coolant switch, on a car with no sensor.
    coolant_dc: int | str = ASLEEP
    battery_mv: int | str = ASLEEP
    ac: bool = False
    trigger: bool = False
    fans_off: bool = False
    jam: bool = False  # The first fan is resting from one.
    boot: str = ""  # After a "reset" or a "hang".

    def __str__(self) -> str:
        return " ".join(f"{n}={v}" for n, v in self._asdict().items() if v not in (False, None, ""))


class Wire(NamedTuple):
    """Once it has dropped and come back, a drop counts only when it has lasted."""

    level: bool = False
    age: int = 1000
    flickers: bool = False
    on: bool = False

    def after(self, level: bool, times: Times) -> "Wire":
        age = min(self.age + 1, times.steady)
        flickers = self.flickers and age < times.steady
        if level != self.level:
            flickers, age = flickers or (level and age < times.drop), 0
        return Wire(level, age, flickers, level or (flickers and age < times.drop))


class Starter(NamedTuple):
    """It holds the fans off, and for a delay after, unless it has stuck or been overridden."""

    level: bool = False
    age: int = 1000
    ignored: bool = False
    holds: bool = False

    @property
    def cranks(self) -> bool:
        return self.level and not self.ignored

    def after(self, level: bool, overridden: bool, times: Times) -> "Starter":
        age = min(self.age + 1, times.crank_limit + 1) if level == self.level else 0
        if level:
            ignored = self.ignored or overridden or age > times.crank_limit
            return Starter(True, age, ignored, not ignored)
        if age < (times.crank_trust if self.ignored else times.crank_delay):
            return Starter(False, age, self.ignored, not self.ignored)
        return Starter()


class Car(NamedTuple):
    """What the rules take the car to be doing, and how long it has gone without fans."""

    key: Wire = Wire()
    engine: Wire = Wire()
    starter: Starter = Starter()
    mode: str = "off"
    lasted: int = 0  # Of the flat battery, the doubt, or the engine's not showing.
    heat: str = ""
    uncooled: int = 0
    relieved: int = 0
    counts: bool = False  # The engine is in need, or is not yet known not to be.
    excused: bool = False  # The starter is really turning.
    guarded: bool = False
    waded: int = -1  # Since the fans-off switch went on.
    overridden: bool = False  # The guard has fired, and the need has not passed.

    def after(self, move: Move, cooled: bool, times: Times) -> "Car":
        """`cooled`: a fan has run since the last move."""
        uncooled, relieved = self.uncooled, 0
        if move.boot:
            down = getattr(times, move.boot)
            uncooled += down
            # A boot counts towards a time that has begun. It forgets a flicker, and a start.
            ignored = self.starter.ignored
            starter = Starter(age=-1, ignored=True) if ignored else Starter()
            lasted = self.lasted and min(self.lasted + down, getattr(times, _TIMED[self.mode]))
            self = Car(starter=starter, mode=self.mode, lasted=lasted, heat=self.heat)
        elif cooled or not self.counts:
            relieved = min(self.relieved + 1, times.min_run)
            uncooled = 0 if relieved >= times.guard_clears else uncooled
        elif not self.excused:
            uncooled += 1
        due = uncooled >= times.guard

        key, engine = self.key.after(move.key, times), self.engine.after(bool(move.engine), times)
        heat = self._heat(move)
        # With the key off, a guess needs `engine_running`.
        keyless_need = bool(heat) and (heat != FAILED or engine.on)
        mode, lasted = self._mode(move, key.on, engine.on, heat, due and keyless_need, times)
        if key.on:
            needed = bool(heat) and not (heat == FAILED and mode == "sparing")
        else:
            needed = keyless_need and mode != "off"
        guarded = needed and (due or (self.guarded and 0 < relieved < times.min_run))
        starter = self.starter.after(move.cranking, guarded, times)
        counts = needed or (mode != "off" and move.coolant_dc == AWAITED)
        excused = starter.cranks and _below(move.battery_mv, 11_500)
        if heat == _SWITCH and starter.holds and not starter.cranks:  # Between two tries.
            charging = isinstance(move.battery_mv, int) and move.battery_mv > 13_500
            excused = self.excused and not (engine.on or charging)
        waded = min(self.waded + 1, times.wading) if move.fans_off else -1
        overridden = times.wading < Times().wading and (guarded or (self.overridden and counts))
        guard = min(uncooled, times.guard), relieved, counts, excused, guarded
        return Car(key, engine, starter, mode, lasted, heat, *guard, waded, overridden)

    def _heat(self, move: Move) -> str:
        coolant = move.coolant_dc
        if isinstance(coolant, int):
            goes_on = self.heat == _OVERHEAT and self.mode != "off"
            return _OVERHEAT if coolant >= (1100 if goes_on else 1150) else ""
        if coolant == FAILED or move.switch:
            return _SWITCH if move.switch else FAILED
        # The last reading stands while the next is awaited, or if it sleeps with the key.
        stands = coolant == AWAITED or self.mode == "doubt"
        return self.heat if stands and self.heat != _SWITCH else ""

    def _mode(
        self, move: Move, key: bool, runs: bool, heat: str, urgent: bool, times: Times
    ) -> tuple[str, int]:
        mode, battery = self.mode, move.battery_mv
        lasted = self.lasted + (not move.boot)
        shows = runs or (isinstance(battery, int) and battery > 13_500)
        had_key = mode in ("on", "sparing")
        if key and not had_key:
            return "on", 0
        if battery == AWAITED and not runs:  # Nothing can be said of the engine.
            return ("doubt", 0) if had_key and not key else (mode, self.lasted)
        # Under a starter, the voltage says nothing of the battery at rest.
        lively = shows or self.starter.cranks or (isinstance(battery, int) and battery >= 13_000)
        if key:
            if mode == "sparing" or lively or not _below(battery, 11_500):
                return "on" if lively else mode, 0
            return ("on", lasted) if lasted < times.flat else ("sparing", 0)
        if mode != "keyless":
            lasted = lasted if mode == "doubt" else 0
            if shows and not urgent and lasted < times.doubt:
                return "doubt", lasted
            return "keyless" if shows else "off", 0
        if shows:
            return "keyless", 0
        stopped = not (lively or battery == FAILED or heat == _OVERHEAT or self.guarded)
        return ("off", 0) if stopped or lasted >= times.keyless else ("keyless", lasted)


def _below(reading: int | str, limit: int) -> bool:
    return isinstance(reading, int) and reading < limit


class Circuit(NamedTuple):
    full: int  # The top level.
    staged: bool  # Otherwise a speed may fall at once.
    quiet: int  # The top level for an ordinary demand.
    second_needs_engine: bool  # That fan is fed only with the key on and the engine running.


class Fans(NamedTuple):
    """Each fan must run when the rules say so, and may run only when they allow it."""

    levels: tuple[int, ...]
    rests: tuple[int, ...]  # What is left of each fan's rest,
    run: int = 0  # and of the minimum run since the last start or step up.
    after_run: int = -1  # Since a fan first ran for nothing else in this key cycle.
    may_be_after_run: bool = False
    for_engine: bool = False  # A doubt keeps only these fans, and not those of after-run.

    def after(
        self, levels: tuple[int, ...], move: Move, car: Car, circuit: Circuit, times: Times
    ) -> "Fans":
        if move.boot:  # It has stopped the fans, and leaves no time to wait out.
            self = Fans((0,) * len(levels), (0,) * len(levels), after_run=self.after_run)
        key, coolant = car.key.on, move.coolant_dc
        live = key or car.mode == "keyless"
        in_doubt = car.mode == "doubt" and self.for_engine and any(self.levels)
        guesses = car.mode == "on" or (car.mode == "keyless" and car.engine.on)
        overheats = (live or in_doubt) and car.heat == _OVERHEAT and isinstance(coolant, int)
        urgent = overheats or (guesses and coolant == FAILED)
        warm = move.switch or (isinstance(coolant, int) and coolant > 1000)
        after_run = -1 if key or car.starter.cranks else self.after_run
        if after_run >= 0:
            passed = getattr(times, move.boot) if move.boot else 1
            after_run = min(after_run + passed, times.after_run)
        run = max(self.run - 1, 0)
        # Key-off, and the end of after-run, need not wait for the minimum run.
        must_run_on = run > 0 and live and not self.may_be_after_run

        rests = []
        started = False
        for index, (last, level) in enumerate(zip(self.levels, levels, strict=True)):
            rest = max(self.rests[index] - 1, 0)
            jam = move.jam and index == 0
            for_ac = move.ac and index == 0 and car.mode == "on"
            asked = for_ac or (warm and (live or (in_doubt and last)))
            its_turn = last > 0 or not started
            is_served = level == circuit.full or not its_turn
            if index and circuit.second_needs_engine and not (key and car.engine.on):
                require(not level, "a fan ran that its circuit does not feed")
            elif car.guarded and (car.uncooled == times.guard or not jam):
                require(is_served, "an engine in need went uncooled")
            elif 0 <= car.waded < times.wading and not car.overridden:
                require(not level, "a fan ran with the fans-off switch on")
            elif jam or car.starter.holds:
                require(not level, "a fan ran through cranking, or through a jam's rest")
            elif urgent:
                require(is_served, "an overheat or a failed sensor waited")
            else:
                keeps_on = level >= (last if circuit.staged else min(last, 1))
                require(keeps_on or not must_run_on, "a fan slowed inside its minimum run")
                require(level <= max(circuit.quiet, last * (run > 0)), "a fan passed its cap")
                owed = asked and not (times.wait or move.boot) and (last or (its_turn and not rest))
                require(level or not owed, "a demand got no fan")
                runs_on = live and (run > 0 or started)
                if level and not ((asked and (last or not rest)) or (last and runs_on)):
                    require(not (key and asked), "a relay closed inside its rest")
                    require(not key, "a fan ran unasked")
                    after_run = max(after_run, 0)
                    require(after_run < times.after_run, "a fan ran on a parked car")
            require(its_turn or not level, "two motors started together")
            started = started or level > last == 0
            rests.append(times.rest if last > level == 0 else rest)
        if started or (circuit.staged and any(map(int.__gt__, levels, self.levels))):
            run = times.min_run
        parked = times.after_run > 0 and not key
        return Fans(levels, tuple(rests), run, after_run, parked, live or in_doubt)
