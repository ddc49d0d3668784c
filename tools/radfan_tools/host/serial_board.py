"""A board on a serial port: the protocol, with mpremote's ports and a thread for the bench."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, redirect_stdout, suppress

from mpremote.transport import TransportError, TransportExecError
from mpremote.transport_serial import SerialTransport

from radfan_tools.errors import UserError
from radfan_tools.host.bundle import slot_files
from radfan_tools.host.port import close_port, open_port
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.bench_session import BenchSession
from radfan_tools.protocol.board_files import RESTART, BoardFiles, paused
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.console import ANSWER_S, Console, NotRunning, Reply, wait_for_board
from radfan_tools.protocol.install import confirm_control, install_slot
from radfan_tools.protocol.raw_repl import BoardError, NoMicroPython, RawRepl
from radfan_tools.protocol.stream import Disconnected


class _PortStream:
    def __init__(self, transport: SerialTransport) -> None:
        self._port = transport.serial
        self.write = self._port.write

    def read(self, size: int, /) -> bytes:
        if not self._port.is_open:
            raise Disconnected
        return bytes(self._port.read(min(size, self._port.in_waiting)))


class SerialConsole(Console):
    """It owns its port, and several threads may ask at once."""

    def __init__(self, transport: SerialTransport) -> None:
        super().__init__(_PortStream(transport))
        self.transport = transport
        self._lock = threading.Lock()

    def ask(self, command: str, patience_s: float = ANSWER_S) -> Reply:
        with self._lock:
            return super().ask(command, patience_s)

    def close(self) -> None:
        close_port(self.transport)


def open_board(device: str | None) -> closing[Connection]:
    """With no device, the one board that is plugged in."""
    return closing(Connection(lambda: SerialConsole(open_port(device))))


@contextmanager
def overriding(console: Console, installation: AnyInstallation) -> Iterator[BenchSession]:
    """Its overrides stay in force even while the caller waits for a key, and end with it."""
    session, done = BenchSession(console, installation), threading.Event()

    def keep() -> None:
        while not done.wait(0.25):
            session.keep_alive()

    thread = threading.Thread(target=keep, daemon=True)
    thread.start()
    try:
        yield session
    finally:
        done.set()
        thread.join()
        with suppress(UserError):
            session.release()


def resume(device: str | None) -> None:
    """End a service pause, if there is one, and wait until radfan answers."""
    with closing(SerialConsole(open_port(device))) as console:
        try:
            console.greet(0)
        except NotRunning:
            RawRepl(console.link).start(RESTART)
    reconnect(device).close()


# For programs written against release 0.1: single steps, on one of mpremote's ports.


class _TransportRepl:
    def __init__(self, transport: SerialTransport) -> None:
        self._transport = transport

    def eval(self, expression: str) -> object:
        try:
            return self._transport.eval(expression)
        except TransportExecError as error:
            raise BoardError(error.error_output.strip().splitlines()[-1]) from None
        except (TransportError, OSError, SyntaxError):
            raise Disconnected from None


class TransportFiles(BoardFiles):
    def __init__(self, transport: SerialTransport) -> None:
        super().__init__(_TransportRepl(transport))


def enter_repl(transport: SerialTransport) -> None:
    try:
        with redirect_stdout(io.StringIO()):  # mpremote prints what it could not understand.
            transport.enter_raw_repl(soft_reset=False, timeout_overall=3)
    except TransportError:
        raise NoMicroPython(f"There is no MicroPython on {transport.device_name}.") from None
    except OSError:
        raise Disconnected from None


def restart(transport: SerialTransport) -> None:
    with suppress(TransportError, OSError):
        transport.exec_raw_no_follow(RESTART)


@contextmanager
def connect(device: str | None) -> Iterator[SerialConsole]:
    with closing(SerialConsole(open_port(device))) as console:
        console.greet()
        yield console


def reconnect(device: str | None, patience_s: float = 20) -> SerialConsole:
    """Wait for a board that is restarting. The caller closes the console."""
    return wait_for_board(lambda: SerialConsole(open_port(device)), patience_s)


@contextmanager
def paused_board(device: str | None) -> Iterator[BoardFiles]:
    with closing(SerialConsole(open_port(device))) as console, paused(console) as board:
        yield board


def install(
    board: BoardFiles,
    installation: AnyInstallation,
    replace_main: bool,
    progress: Callable[[int, int], None],
) -> str | None:
    return install_slot(board, slot_files(installation), replace_main, progress)


def await_control(device: str | None, installation: AnyInstallation) -> Reply:
    with closing(reconnect(device)) as console:
        return confirm_control(console, installation)
