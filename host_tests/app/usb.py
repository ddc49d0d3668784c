"""Two ways to give the page a serial port that leads to the virtual board."""

import json
import os
import select
import time
from pathlib import Path

from radfan_tools.host.virtual.server import control

_LOOK_EVERY_S = 0.1
_VENDOR, _PRODUCT, _SERIAL = 0x2E8A, 5, "virtual"


class StandIn:
    """`life` counts the board's boots and the cable's pulls, and is 0 while the cable is out."""

    def __init__(self, page, path, board=None):
        self._board, self._port = board, os.open(path, os.O_RDWR | os.O_NOCTTY)
        self._boots, self._pulls, self._looked_s = 1, 0, 0
        self.plugged, self.sent, self.pull_after = True, 0, float("inf")
        page.expose_function("standInLife", self._life)
        page.expose_function("standInRead", self._read)
        page.expose_function("standInWrite", self._write)
        page.add_init_script(path=Path(__file__).with_name("serial_stand_in.js"))

    def pull(self):
        self.plugged, self.pull_after = False, float("inf")
        self._pulls += 1

    def _life(self):
        if self._board and time.monotonic() > self._looked_s + _LOOK_EVERY_S:
            self._looked_s, self._boots = time.monotonic(), control(self._board.link, [])["boots"]
        return self.plugged * (self._boots + self._pulls)

    def _read(self, life):
        if life != self._life():
            return None
        return (
            list(os.read(self._port, 4096)) if select.select([self._port], [], [], 0.002)[0] else []
        )

    def _write(self, life, data):
        if life == self._life():
            self.sent += os.write(self._port, bytes(data))
            if self.sent > self.pull_after:
                self.pull()


def real_port_environment(folder, link, address):
    """Chromium lists only what udev has, so umockdev shows it a sysfs with this pty as a Pico.

    It also writes a profile in which the page has been granted that port.
    """
    device, ttys = folder / "sys/devices/pico/tty/ttyACM0", folder / "sys/class/tty"
    for made in (device, ttys, folder / "sys/bus", folder / "profile/Default"):
        made.mkdir(parents=True)
    (ttys / "ttyACM0").symlink_to(os.path.relpath(device, ttys))
    (device / "subsystem").symlink_to(os.path.relpath(ttys, device))
    facts = {
        "DEVNAME": os.readlink(link),
        "MAJOR": 4,
        "MINOR": 64,
        "SUBSYSTEM": "tty",
        "ID_BUS": "usb",
    }
    facts |= {"ID_VENDOR_ID": f"{_VENDOR:04x}", "ID_MODEL_ID": f"{_PRODUCT:04x}"}
    facts |= {"ID_MODEL_ENC": "Pico", "ID_SERIAL_SHORT": _SERIAL}
    (device / "uevent").write_text("".join(f"{key}={value}\n" for key, value in facts.items()))
    port = {"name": "Pico", "vendor_id": _VENDOR, "product_id": _PRODUCT, "serial_number": _SERIAL}
    granted = {f"{address},*": {"setting": {"chosen-objects": [port]}}}
    preferences = {
        "profile": {"content_settings": {"exceptions": {"serial_chooser_data": granted}}}
    }
    (folder / "profile/Default/Preferences").write_text(json.dumps(preferences))
    return os.environ | {"LD_PRELOAD": "libumockdev-preload.so.0", "UMOCKDEV_DIR": str(folder)}
