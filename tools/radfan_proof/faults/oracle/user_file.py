"""What the user's file says, and the rules' own figure wherever it says nothing."""

import tomllib
from pathlib import Path
from typing import Any

DEFAULTS = tomllib.loads(Path(__file__).with_name("defaults.toml").read_text(encoding="utf-8"))
STAGES = {
    "gm-five-relay": ("low", "medium", "high"),
    **dict.fromkeys(("two-fans", "two-speed", "series-parallel"), ("low", "high")),
}
_SCALES = {"ms": 1, "s": 1000, "min": 60_000, "%": 10, "%/s": 10}


def _number(value: Any) -> Any:
    if isinstance(value, list):
        return [_number(item) for item in value]
    if not (isinstance(value, str) and " " in value):
        return value
    number, unit = value.split()
    return round(float(number) * _SCALES[unit]) if unit in _SCALES else float(number)


class UserFile:
    def __init__(self, preset: str, tables: dict[str, dict[str, Any]]) -> None:
        self.preset, self._tables = preset, tables
        self.wired, self.on_can = tables["inputs"], tables["can_inputs"]
        self.inputs, self.outputs = self.wired | self.on_can, tables["outputs"]
        self.stages = STAGES.get(preset, ())
        self.is_module = "command_pct" in self.inputs
        self.volt_scale = 2 if tables.get("battery") == {"system": "24 V"} else 1

    def __getitem__(self, name: str) -> Any:
        """By "table.key". Times are in ms, and speeds and duties in thousandths."""
        table, key = name.split(".")
        if key in self._tables.get(table, {}):
            return _number(self._tables[table][key])
        own = DEFAULTS["preset"].get(self.preset, {}).get(table, {})
        usual = (DEFAULTS["every"].get("fan" if table.endswith("_fan") else table, {}) | own)[key]
        return _number(usual) * self.volt_scale if str(usual).endswith(" V") else _number(usual)
