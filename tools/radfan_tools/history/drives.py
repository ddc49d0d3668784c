"""Drives' summaries, in the units of the trace columns."""

from collections.abc import Iterable
from dataclasses import dataclass

from radfan.storage import summary as s
from radfan_tools.schema import units
from radfan_tools.schema.inputs import SENSORS

_BY_READING = {sensor.reading: sensor for sensor in SENSORS.values()}
HEADINGS = ("Drive", "Length", "Start", "Peak", "Fans on", "Starts", "Notes")


@dataclass(frozen=True)
class DriveSummary:
    """The board has no calendar, so a drive has a number and no date."""

    number: int
    key_on_s: int
    recorded_s: float  # With the heat soak and after-run that followed.
    start_coolant_c: float | None
    peak_coolant_c: float | None
    fans_on_s: int  # With the key on.
    fan_starts: int
    faults: list[str]  # The first four.
    resets: int
    bench_test: bool
    tuning: int  # Drives with the same had the same fan settings.
    warm_up_s: int  # Until the coolant reached 70 °C, or the drive ended.
    running_s: int  # From then, or from 15 minutes.
    running_coolant_c: float | None
    # With the car at rest and the A/C off.
    pull_down_s: int
    pull_down_c: float
    rest_s: int
    rest_rise_c: float
    standing_s: int
    standing_fan_share: float | None
    standing_coolant_c: float | None
    # At the fans' lowest steady level: the mean of each current and speed, by input.
    motor_level: int
    motors: dict[str, float]


def _celsius(value_dc: int) -> float | None:
    return None if value_dc == s.NO_DC else value_dc / 10


def summary_of(n: list[int]) -> DriveSummary:
    standing_s, sums = n[s.STANDING_S], zip(s.MOTOR_READINGS, n[s.MOTOR_SUMS :], strict=False)
    return DriveSummary(
        n[s.NUMBER],
        n[s.KEY_S],
        n[s.TICKS] * s.TICK_MS / 1000,
        _celsius(n[s.START_DC]),
        _celsius(n[s.PEAK_DC]),
        n[s.FAN_S],
        n[s.STARTS],
        s.codes(n),
        n[s.RESETS],
        bool(n[s.BENCH]),
        n[s.TUNING],
        n[s.WARM_UP_S],
        n[s.RUNNING_S],
        n[s.RUNNING_DC] / n[s.RUNNING_S] / 10 if n[s.RUNNING_S] else None,
        n[s.PULL_S],
        n[s.PULL_DC] / 10,
        n[s.REST_S],
        n[s.REST_DC] / 10,
        standing_s,
        n[s.STANDING_PERMILLE] / standing_s / 1000 if standing_s else None,
        n[s.STANDING_DC] / standing_s / 10 if standing_s else None,
        n[s.MOTOR_LEVEL],
        {
            _BY_READING[reading].name: total / n[s.MOTOR_S] / _BY_READING[reading].per_unit
            for reading, total in sums
            if total
        },
    )


def length_words(seconds: float) -> str:
    hours, minutes = divmod(round(seconds / 60), 60)
    return (
        f"{hours} h {minutes:02} min"
        if hours
        else f"{minutes} min"
        if seconds >= 90
        else f"{seconds:.0f} s"
    )


def drive_rows(drives: Iterable[DriveSummary]) -> list[tuple[str, ...]]:
    """Under HEADINGS."""

    def degrees(celsius: float | None) -> str:
        return "" if celsius is None else units.show_temperature(10 * round(celsius))

    rows: list[tuple[str, ...]] = []
    for drive in drives:
        notes = [*drive.faults, *(["bench test"] if drive.bench_test else [])]
        notes += [f"{drive.resets} reset{'s' if drive.resets > 1 else ''}"] if drive.resets else []
        share = f"{100 * drive.fans_on_s / drive.key_on_s:.0f} %" if drive.key_on_s else ""
        rows.append(
            (
                str(drive.number),
                length_words(drive.key_on_s) if drive.key_on_s else "key off",
                degrees(drive.start_coolant_c),
                degrees(drive.peak_coolant_c),
                share,
                str(drive.fan_starts),
                ", ".join(notes),
            )
        )
    return rows
