"""Works out a PWM fan's polarity and duty window from how fast it ran at each duty."""

from dataclasses import dataclass

from radfan_tools.errors import UserError, suggest
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.polarity import polarity_keys
from radfan_tools.protocol.script import Prompt, Script

DUTIES_PCT = (6, 10, 15, 20, 30, 50, 70, 80, 85, 90, 94)


@dataclass(frozen=True)
class Window:
    off_pct: int
    min_pct: int
    max_pct: int

    def changes(self, fan: str) -> list[str]:
        """The settings that suit the fan, as `radfan set` takes them."""
        duties = {"off": self.off_pct, "min": self.min_pct, "max": self.max_pct}
        settings = ["polarity=high", *(f"{name}_duty={duty}%" for name, duty in duties.items())]
        return [f"outputs.{fan}.{setting}" for setting in settings]


def sweep(installation: AnyInstallation, session: BenchSession, fan: str) -> Script[Window | None]:
    """Run the fan at each duty, and ask how fast it goes. None if the user is not ready."""
    fans = polarity_keys(installation)
    if fan not in fans:
        raise UserError(f'"{fan}" is not a PWM fan here. {suggest(fan, fans) if fans else ""}')
    ready = Prompt("The fan will run, at any speed. Are hands, tools and leads clear?", "yn")
    if (yield ready) != "y":
        return None
    return find_window((yield from rate_each_duty(session, fan)))


def rate_each_duty(session: BenchSession, fan: str) -> Script[dict[int, int]]:
    speeds = {}
    for duty_pct in DUTIES_PCT:
        session.duty(fan, duty_pct * 10)
        question = f"Duty {duty_pct} %. Let it settle. How fast is it, from 0 (stopped) to 9?"
        speeds[duty_pct] = int((yield Prompt(question, "0123456789")) or 0)
        if session.lost:
            raise session.lost
    session.release()
    return speeds


def find_window(speeds: dict[int, int]) -> Window:
    """`speeds` rates each duty from 0, stopped, to 9. Either end may be a fail-safe band."""
    middle = [speed for duty, speed in sorted(speeds.items()) if 20 <= duty <= 80]
    if middle[0] == middle[-1]:
        raise UserError(
            "The fan's speed did not follow the duty. Check its supply, its PWM wire and the "
            "driver transistor, then try another frequency."
        )
    duties = sorted(speeds, reverse=middle[0] > middle[-1])  # From slow to fast.
    stopped = [duty for duty in duties[: duties.index(50) + 1] if not speeds[duty]]
    if not stopped:
        raise UserError(
            "The fan never stopped. It needs its supply switched, or another frequency."
        )
    window = duties[duties.index(stopped[-1]) + 1 :]
    turning = [duty for duty in window if speeds[duty]]
    fastest = [duty for duty in turning if speeds[duty] == max(map(speeds.__getitem__, turning))]
    # The middle of each band keeps clear of its edges.
    full_pct = fastest[len(fastest) // 2 if len(fastest) > 2 else 0]
    return Window(stopped[(len(stopped) - 1) // 2], turning[0], full_pct)
