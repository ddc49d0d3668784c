"""Which of the firmware is mutated, and which tests are asked to notice."""

from pathlib import Path

from radfan_tools.errors import UserError
from radfan_tools.files import FIRMWARE_DIR

ROOT = Path(__file__).parents[3]
AREAS = {
    "supervisor": ["supervisor/*.py"],
    "runtime": ["runtime/controller.py", "runtime/health.py", "runtime/builders.py"],
    "inputs": ["inputs/*.py"],
    "can": ["inputs/can/*.py"],
    "strategies": ["strategies/**/*.py"],
    "outputs": ["outputs/*.py"],
    "features": ["features/*.py"],
    "recorder": ["features/recorder/*.py"],
    "storage": ["storage/*.py"],
    "timers": ["core/timing.py"],
}
# The tests that drive pins on CPython, less the slow ones, which would add hours.
TESTS = [
    "host_tests/firmware",
    *(f"--ignore=host_tests/firmware/test_{n}.py" for n in ("on_micropython", "state_machines")),
    *("-m", ""),
    "-k",
    "not (flood or stream or no_bytes or stopped_reading or forbidden_pattern or obey_the_relay"
    " or cantools or whatever_its_data or half_a_degree or TestStrategy or real_times"
    " or scapy or a_cold_morning or (full_bus and (7000 or 19900 or True))"
    " or (TestVehicle and (single or two- or series)))",
]


def files_by_area() -> dict[str, list[Path]]:
    """Raises LookupError for a pattern that matches nothing, as it would once its code moved."""
    found: dict[str, list[Path]] = {area: [] for area in AREAS}
    for area, patterns in AREAS.items():
        for pattern in patterns:
            if not (files := sorted(FIRMWARE_DIR.glob(pattern))):
                raise LookupError(f"no firmware file is left in {area}: {pattern}")
            found[area] += files
    return found


def chosen_files(names: list[str]) -> dict[Path, str]:
    """Each with its area. A name is an area, or the end of a file's path. None chooses all."""
    area_of = {path: area for area, files in files_by_area().items() for path in files}
    chosen: dict[Path, str] = {}
    for name in names:
        matches = {p: area for p, area in area_of.items() if area == name or p.match(name)}
        if not matches:
            raise UserError(f"{name} is no file of the control logic, nor in: {', '.join(AREAS)}.")
        chosen |= matches
    return chosen or area_of
