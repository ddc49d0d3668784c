"""A board that an older release filled is updated, and rolled back, in the middle of after-run."""

import gzip
import io
import time
from contextlib import closing

import pytest

from host_tests.support import ROOT
from host_tests.virtual_board import VirtualBoard
from radfan.storage import record
from radfan_tools.config.pack import SLOTS, identity
from radfan_tools.host.bundle import firmware_files
from radfan_tools.host.port import SerialPort
from radfan_tools.protocol.board_files import paused
from radfan_tools.protocol.connection import Connection
from radfan_tools.protocol.history import open_archive
from radfan_tools.protocol.polarity import polarity_warnings

# Each has inputs that start after-run, its fan's column when on, and its number of drives.
RELEASES = {
    "release_0_1": (("coolant_c=112", "fuel_c=80"), {"fan_relay": 1}, 0),
    "release_7390842": (("coolant_c=112",), {"main_duty_pct": 50}, 3),
}


def as_csv(recording):
    recording.write_csv(file := io.StringIO())
    return file.getvalue()


def stored(connection, drives):
    """All that a user would miss."""
    console = connection.console
    found = {
        "source": console.source(),
        "faults": console.ask("faults"),
        "confirmed": console.ask("hello")["confirmed"],
        "unconfirmed": list(polarity_warnings(connection.installation, console.hello)),
    }
    totals = found["faults"].pop("totals")
    if drives:
        archive = open_archive(console)
        found["drives"] = archive.drives()[:drives]
        found["recordings"] = [as_csv(archive.recording(n + 1)) for n in range(drives)]
    return found | {"peak_dc": totals["peak_coolant_dc"]}, sum(totals["fan_s"].values())


def after_run_ends_s(connection):
    deadline = time.monotonic() + 10
    while "after_run_ms" not in (status := connection.console.ask("status")):
        assert time.monotonic() < deadline, status
    return time.monotonic() + status["after_run_ms"] / 1000


@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.long
def test_an_update_and_a_rollback_lose_nothing(release, tmp_path):
    hot, fans_on, drives = RELEASES[release]
    image = tmp_path / "flash.img"
    image.write_bytes(
        gzip.decompress((ROOT / "host_tests" / release / "flash.img.gz").read_bytes())
    )
    with (
        VirtualBoard.running(tmp_path / "tty", "--flash", image) as board,
        closing(SerialPort(str(board.link))) as port,
    ):
        connection = Connection(port.reopen, port.close, time)
        with paused(connection.console) as files:
            old_main = files.read("main.py")
        connection.reconnect()
        board.set("ignition=0", *hot, "power_cycle")  # The first of the two runs that it may start.
        assert board.reaches(**fans_on)
        board.set("coolant_c=60")  # From now on, only the timer can keep the fans on.
        connection.console.ask("confirm 0123abcd")
        installation, old_hello = connection.installation, connection.console.hello
        (before, fan_s), ends_s = stored(connection, drives), after_run_ends_s(connection)
        assert "P0217" in before["faults"]
        assert (before["confirmed"][-1], before["unconfirmed"]) == ("0123abcd", [])
        assert len(before.get("drives", ())) == drives

        def check(wanted_identity):
            assert connection.console.hello["identity"] == wanted_identity
            assert board.reaches(**fans_on)
            # Release 0.1 does not count the time of an update.
            assert after_run_ends_s(connection) == pytest.approx(ends_s, abs=15)
            after, later_fan_s = stored(connection, drives)
            assert (after, later_fan_s >= fan_s) == (before, True)

        connection.flash(installation, firmware_files(), False, lambda *_: None)
        connection.confirm(installation)
        check(identity(installation))

        # As main.py does when a trial fails, but later: the new firmware has now written its files.
        with paused(connection.console) as files:
            files.write(record.SLOT_FILE, old_hello["radfan"]["slot"].encode())
            assert record.unpack("radfan-runs 1", files.read("radfan.runs")) == {"runs": 1}
            assert all(files.read(f"{slot}/{record.CONFIG_FILE}") for slot in SLOTS)
        connection.reconnect()
        check(old_hello["identity"])

        board.set(*hot, "power_cycle")
        assert board.reaches(**fans_on)
        connection.reconnect()
        connection.flash(installation, firmware_files(), False, lambda *_: None)
        connection.confirm(installation)
        with paused(connection.console) as files:
            files.write("main.py", old_main)  # As an update that is cut at its last step leaves it.
        connection.reconnect()
        board.set("power_cycle")
        connection.reconnect()
        time.sleep(1)
        reasons = {reason for _, reason in connection.console.ask("status")["fans"].values()}
        assert reasons == {"after-run refused after power cuts"}
        assert connection.console.hello["identity"] == identity(installation)
