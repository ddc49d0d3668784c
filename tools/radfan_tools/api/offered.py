"""Every name of `radfan_tools.api`."""

from radfan_tools.api.board import Board
from radfan_tools.api.building import (
    Catalogue,
    build,
    builds,
    catalogue,
    firmware,
    init,
    settings,
    wiring,
    work,
)
from radfan_tools.api.choosing import Asked, Interview, interview
from radfan_tools.api.common import Cancelled, Config, Progress
from radfan_tools.api.demo import DemoBoard, DemoView
from radfan_tools.api.fan_test import (
    FanVerdict,
    fan_log,
    fan_result,
    fan_verdict,
    with_fan,
    with_job,
)
from radfan_tools.api.files import Check, check, differences, edit
from radfan_tools.api.forms import (
    connect,
    form,
    micropython_steps,
    move_to,
    response,
    text_of,
    type_into,
    with_changes,
    without_ecu,
)
from radfan_tools.api.runs import (
    Comparison,
    Run,
    chart,
    compare,
    comparison,
    is_capture,
    replay,
    report,
    simulate,
    trends_chart,
)
from radfan_tools.api.signals import Imported, dbc_signals, with_ecu, with_signal
from radfan_tools.api.steps import GuidedTest
from radfan_tools.api.steps import Test as FanTest
from radfan_tools.config.differences import Difference
from radfan_tools.config.form import Form
from radfan_tools.config.questions import Question, questions
from radfan_tools.config.reference import Setting
from radfan_tools.diagram.sheet import PinUse, Wiring
from radfan_tools.diagram.work import Work
from radfan_tools.errors import UserError
from radfan_tools.fan_test.result import FanResult
from radfan_tools.history.drives import DriveSummary
from radfan_tools.history.overview import History
from radfan_tools.history.trends import Trend
from radfan_tools.presets.shift import Shift
from radfan_tools.protocol.dashboard import Dashboard
from radfan_tools.protocol.fault_memory import FaultMemory, StoredFault
from radfan_tools.protocol.install import ForeignMain
from radfan_tools.protocol.raw_repl import NoMicroPython
from radfan_tools.protocol.script import Prompt, Step, Wait
from radfan_tools.protocol.status import Status
from radfan_tools.protocol.stream import NoBoard, Stream
from radfan_tools.schema.settings import Problem
from radfan_tools.schema.source import Source
from radfan_tools.schema.units import Quantity
from radfan_tools.sim.response import Response
from radfan_tools.words import Key, Message, Reader, Remedy, worded

__all__ = [
    "Asked", "Board", "Cancelled", "Catalogue", "Check", "Comparison", "Config", "Dashboard",
    "DemoBoard", "DemoView", "Difference", "DriveSummary", "FanResult", "FanTest", "FanVerdict",
    "FaultMemory", "ForeignMain", "Form", "GuidedTest", "History", "Imported", "Interview", "Key",
    "Message", "NoBoard", "NoMicroPython", "PinUse", "Problem", "Progress", "Prompt", "Quantity",
    "Question", "Reader", "Remedy", "Response", "Run", "Setting", "Shift", "Source", "Status",
    "Step", "StoredFault", "Stream", "Trend", "UserError", "Wait", "Wiring", "Work", "build",
    "builds", "catalogue", "chart", "check", "compare", "comparison", "connect", "dbc_signals",
    "differences", "edit", "fan_log", "fan_result", "fan_verdict", "firmware", "form", "init",
    "interview", "is_capture", "micropython_steps", "move_to", "questions", "replay", "report",
    "response", "settings", "simulate", "text_of", "trends_chart", "type_into", "wiring",
    "with_changes", "with_ecu", "with_fan", "with_job", "with_signal", "without_ecu", "worded",
    "work",
]  # fmt: skip
