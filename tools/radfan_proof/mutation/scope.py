"""Which of the firmware is mutated, and which tests are asked to notice."""

from pathlib import Path

from radfan_tools.files import FIRMWARE_DIR

ROOT = Path(__file__).parents[3]
AREAS = {
    "inputs": "inputs/**/*.py",
    "strategies": "strategies/**/*.py",
    "supervisor": "supervisor/**/*.py",
    "outputs": "outputs/**/*.py",
    "features": "features/**/*.py",
    "storage": "storage/**/*.py",
    "minimal mode": "runtime/minimal*.py",
    "timers": "core/timing.py",
}
# The tests that drive pins on CPython, less the slow ones, which would add hours.
TESTS = [
    "host_tests/firmware",
    *(f"--ignore=host_tests/firmware/test_{n}.py" for n in ("on_micropython", "state_machines")),
    "-k",
    "not (flood or stream or no_bytes or stopped_reading or forbidden_pattern or obey_the_relay"
    " or cantools or whatever_its_data or half_a_degree or TestStrategy or real_times"
    " or a_cold_morning or (full_bus and (7000 or 19900 or True))"
    " or (TestVehicle and (single or two- or series)))",
]


def files_by_area() -> dict[str, list[Path]]:
    """Raises LookupError for an area that matches nothing, as it would once its code had moved."""
    found = {area: sorted(FIRMWARE_DIR.glob(pattern)) for area, pattern in AREAS.items()}
    if empty := [area for area, files in found.items() if not files]:
        raise LookupError(f"no firmware file is left in: {', '.join(empty)}")
    return found
