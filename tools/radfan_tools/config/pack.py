"""An installation as the files that a board reads."""

import hashlib
import json
from collections.abc import Mapping
from functools import cache

from radfan.storage import record
from radfan_tools.config.compile import compile_config
from radfan_tools.errors import UserError
from radfan_tools.files import FIRMWARE_DIR, MAIN_PY
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.inputs import SIGNALS

SLOTS = ("radfan_a", "radfan_b")
_CORE = "radfan.mpy"


@cache
def _firmware_digest() -> bytes:
    sources = (path.read_bytes() for path in sorted(FIRMWARE_DIR.rglob("*.py")))
    return hashlib.sha256(b"".join(sources).replace(b"\r\n", b"\n")).digest()


def identity(installation: AnyInstallation) -> str:
    """It changes with the firmware and with any setting, but not with a comment."""
    config = json.dumps(compile_config(installation)).encode()
    return hashlib.sha256(_firmware_digest() + config).hexdigest()[:12]


def packed_config(installation: AnyInstallation) -> bytes:
    """It holds the user's file too, so that the two can only ever change together."""
    console = {
        "identity": identity(installation),
        "source": installation.source.pack(),
        "limits": installation.preset.overheat_limits(installation.settings),
        "lease_ms": installation.preset.lease_ms,
        "on_adc": [SIGNALS[name].reading for name in installation.channels],
    }
    return record.pack(record.CONFIG_KIND, compile_config(installation) | {"console": console})


def config_files(installation: AnyInstallation) -> dict[str, bytes]:
    """All that the firmware needs in flash when it runs from source."""
    return {f"{SLOTS[0]}/{record.CONFIG_FILE}": packed_config(installation)}


def slot_content(installation: AnyInstallation, firmware: Mapping[str, bytes]) -> dict[str, bytes]:
    """The configuration comes last: a slot that has one is complete."""
    if _CORE not in firmware:
        raise UserError("The compiled firmware is not this release's. Compile it again.")
    return {**firmware, record.CONFIG_FILE: packed_config(installation)}


def board_content(installation: AnyInstallation, firmware: Mapping[str, bytes]) -> dict[str, bytes]:
    """Every file of a freshly installed board, by its path there."""
    slot = {f"{SLOTS[0]}/{n}": data for n, data in slot_content(installation, firmware).items()}
    return slot | {record.SLOT_FILE: SLOTS[0].encode(), "main.py": MAIN_PY.read_bytes()}
