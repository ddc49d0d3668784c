"""Joins the virtual board to a pseudo-terminal, and takes commands that set its inputs."""

import json
import os
import select
import socket
import sys
import time
import tty
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

from radfan_tools.config.document import normal_key
from radfan_tools.errors import UserError, suggest
from radfan_tools.fake.chip import POWER_ON, REQUESTED
from radfan_tools.host.virtual.board import VirtualHardware
from radfan_tools.logs.cells import parse_value
from radfan_tools.logs.drive import EVENTS
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.wires import PwmOutput

_UNREAD_FOR_S = 1  # After this, the port counts as closed and its output is dropped.
_QUIET_BEFORE_SAYING_S = 0.3
_DEAF_FOR_S = 1.5


def _pointer(link: Path) -> Path:
    """A file that names the control socket, whose own path has to be short."""
    return link.with_name(f"{link.name}.control")


def control(link: Path, words: list[str]) -> dict[str, Any]:
    """Send inputs or events to a running virtual board. It answers with its pins."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(10)
            connection.connect(os.readlink(_pointer(link)))
            connection.sendall(json.dumps(words).encode() + b"\n")
            answer: dict[str, Any] = json.loads(connection.makefile().readline())
    except (OSError, ValueError):
        raise UserError(
            f"No virtual board is on {link}. Start one with `radfan virtual`."
        ) from None
    if "error" in answer:
        raise UserError(answer["error"])
    return answer


def describe(values: dict[str, Any]) -> str:
    return " ".join(f"{n}={v if isinstance(v, str) else f'{v:g}'}" for n, v in values.items())


def claim_link(link: Path) -> None:
    """Clears what a virtual board that was killed has left, and nothing else."""
    with suppress(UserError):
        control(link, [])
        raise FileExistsError(0, "a virtual board is already there", str(link))
    if link.is_symlink() and _pointer(link).is_symlink():
        link.unlink()
        _pointer(link).unlink()
    for path in (link, _pointer(link)):
        if os.path.lexists(path):
            raise UserError(f"{path} already exists. Choose another name for --link.")


class Server:
    def __init__(
        self, hardware: VirtualHardware, say: Callable[[str], None], resets_on_open: bool = False
    ) -> None:
        self._resets_on_open = resets_on_open
        self._is_open, self._deaf_until = False, 0.0
        self._hardware, self._say = hardware, say
        self._unsent = self._typed = b""
        self._sent_at = self._changed_at = 0.0
        self._said: dict[str, float] = {}
        self._seen: dict[str, float] = {}

    def _outputs(self) -> dict[str, float]:
        installation = self._hardware.installation
        slots = wired_outputs(installation) if installation else []
        return {
            slot.column: value / 10 if issubclass(slot.wire, PwmOutput) else value
            for slot, value in zip(slots, self._hardware.outputs, strict=False)
        }

    def _obey(self, words: list[str]) -> dict[str, Any]:
        hardware, values, events = self._hardware, {}, []
        for word in words:
            name, equals, text = word.partition("=")
            name = normal_key(name)
            known = hardware.inputs() or SIGNALS if equals else EVENTS
            if name not in known:
                raise UserError(f'"{word}" is no input=value, and no event. {suggest(name, known)}')
            if equals:
                values[name] = parse_value(name, text, word)
            else:
                events.append(name)
        hardware.set_inputs(values)
        for event in events:
            if event in ("reset", "power_cycle"):
                hardware.reset(REQUESTED if event == "reset" else POWER_ON)
            else:
                hardware.send([event])
        return {"inputs": hardware.inputs(), "outputs": self._outputs(), "boots": hardware.boots}

    def _answer(self, listener: socket.socket) -> None:
        with listener.accept()[0] as connection, suppress(OSError, ValueError):
            connection.settimeout(1)
            try:
                answer = self._obey(json.loads(connection.makefile().readline()))
            except UserError as error:
                answer = {"error": str(error)}
            connection.sendall(json.dumps(answer).encode() + b"\n")

    def _read_keyboard(self, keyboard: list[int]) -> None:
        data = os.read(keyboard[0], 4096)
        if not data:
            keyboard.clear()
        *lines, self._typed = (self._typed + data).split(b"\n")
        for line in lines:
            try:
                state = self._obey(line.decode(errors="replace").split())
                self._say(f"Inputs: {describe(state['inputs'])}")
            except UserError as error:
                self._say(str(error))

    def _pass_on_output(self, port: int) -> None:
        now = time.monotonic()
        with suppress(BlockingIOError):
            self._unsent = self._unsent[os.write(port, self._unsent) :] if self._unsent else b""
            self._sent_at = now
        if now - self._sent_at > _UNREAD_FOR_S:
            self._unsent = b""
        if (outputs := self._outputs()) != self._seen:
            self._seen, self._changed_at = outputs, now
        elif outputs != self._said and now - self._changed_at > _QUIET_BEFORE_SAYING_S:
            self._said = outputs
            self._say(f"Outputs: {describe(outputs)}")

    def serve(self, link: Path, folder: Path, on_ready: Callable[[], None]) -> None:
        with ExitStack() as stack:
            port, far_end = os.openpty()
            tty.setraw(far_end)
            os.set_blocking(port, False)
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(str(folder / "control"))
            listener.listen()
            for path, target in ((_pointer(link), folder / "control"), (link, os.ttyname(far_end))):
                path.symlink_to(target)
                stack.callback(path.unlink, missing_ok=True)
            if self._resets_on_open:
                os.close(far_end)  # Then the port hangs up whenever no host has it open.
            on_ready()
            keyboard = [sys.stdin.fileno()] if sys.stdin and _may_read(sys.stdin.fileno()) else []
            while True:
                self._step(port, listener, keyboard)

    def _host_is_there(self, port: int) -> bool:
        if not self._resets_on_open:
            return True
        poll = select.poll()
        poll.register(port, select.POLLHUP)
        was_open, self._is_open = self._is_open, not poll.poll(0)
        if self._is_open and not was_open:
            self._hardware.reset(POWER_ON)
            self._deaf_until = time.monotonic() + _DEAF_FOR_S
        return self._is_open

    def _read_port(self, port: int) -> None:
        with suppress(OSError):  # The host has just closed it.
            data = os.read(port, 4096)
            if time.monotonic() > self._deaf_until:
                self._hardware.type(data)

    def _step(self, port: int, listener: socket.socket, keyboard: list[int]) -> None:
        hardware = self._hardware
        watched = [port] if self._host_is_there(port) else []
        watched += [listener.fileno(), hardware.console_out_fd, hardware.reports_fd, *keyboard]
        ready = select.select(watched, [], [], 0.01 if self._unsent else 0.05)[0]
        if hardware.console_out_fd in ready:
            self._unsent += os.read(hardware.console_out_fd, 65536)
        if hardware.reports_fd in ready and not hardware.read_reports():
            hardware.reset()
        if port in ready:
            self._read_port(port)
        if listener.fileno() in ready:
            self._answer(listener)
        if keyboard and keyboard[0] in ready:
            self._read_keyboard(keyboard)
        self._pass_on_output(port)
        hardware.check_watchdog()


def _may_read(fd: int) -> bool:
    """A background job that reads its terminal is stopped."""
    try:
        return not os.isatty(fd) or os.tcgetpgrp(fd) == os.getpgrp()
    except OSError:
        return False
