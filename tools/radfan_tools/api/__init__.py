"""What radfan offers to programs: text in, typed data out. docs/api.md has examples.

Nothing here opens a file of the user's, prints, or starts a thread. Whatever the user can put
right raises `UserError`, whose message says what to change.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TextIO

from radfan_tools.api.board import Board
from radfan_tools.api.common import Cancelled
from radfan_tools.api.files import (
    Catalogue,
    Check,
    build,
    catalogue,
    check,
    differences,
    edit,
    firmware,
    init,
    settings,
    wiring,
)
from radfan_tools.api.runs import Run, chart, compare, replay, report, simulate
from radfan_tools.config.boards import board_names, find_board, is_board_name, parse_board
from radfan_tools.config.differences import Difference
from radfan_tools.config.differences import differences as _differences
from radfan_tools.config.document import Document
from radfan_tools.config.explain import explain
from radfan_tools.config.load import DEFAULT_BOARD, check_document
from radfan_tools.config.pack import board_content
from radfan_tools.config.reference import Setting, all_settings
from radfan_tools.config.template import render_template
from radfan_tools.diagram.sheet import PinUse, Wiring, wiring_of
from radfan_tools.errors import UserError, suggest
from radfan_tools.logs.read import read_drive
from radfan_tools.presets import all_presets, find_preset
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.console import Console
from radfan_tools.protocol.fault_memory import FaultMemory, StoredFault, read_fault_memory
from radfan_tools.protocol.status import Status
from radfan_tools.protocol.stream import Disconnected, NoBoard, Stream
from radfan_tools.report.figure import figure
from radfan_tools.report.page import render_page
from radfan_tools.report.record import RunRecord
from radfan_tools.schema.fan_profiles import FAN_PROFILES
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.source import Source
from radfan_tools.schema.thermistors import THERMISTORS
from radfan_tools.schema.units import System, shown_in
from radfan_tools.sim.jobs import Job, replay_job, scenario_job
from radfan_tools.sim.scenario import Scenario, check_scenario, load_scenario, shipped_scenarios
from radfan_tools.sim.trace import Row

__all__ = [
    "Board", "Cancelled", "Catalogue", "Check", "Difference", "FaultMemory", "NoBoard", "PinUse",
    "Problem", "Run", "Setting", "Source", "Status", "StoredFault", "Stream", "UserError", "Wiring",
    "build", "catalogue", "chart", "check", "compare", "differences", "edit", "firmware", "init",
    "replay", "report", "settings", "simulate", "wiring",
]  # fmt: skip
