"""The built page in headless Chromium, for its tests and its benchmark."""

import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

from playwright.sync_api import Playwright

PAGE = Path(__file__).parents[2] / "build/radfan.html"
WIDE: Any = {"width": 1280, "height": 800}
SIZES: list[Any] = [{"width": 390, "height": 750}, {"width": 1024, "height": 768}, WIDE]

_QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-gpu")


def launch_options(playwright: Playwright) -> dict[str, Any]:
    """The system's own Chromium if there is one, or else Playwright's."""
    found = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not found and not Path(playwright.chromium.executable_path).exists():
        subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return {"executable_path": found or playwright.chromium.executable_path, "args": [*_QUIET]}
