"""Puts firmware on a board in such an order that a cut at any point leaves one that runs."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count

from radfan.storage import record
from radfan_tools.config.pack import SLOTS, identity, packed_config
from radfan_tools.errors import UserError
from radfan_tools.files import MAIN_PY
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.board_files import BoardFiles, FlashFull, Identity
from radfan_tools.protocol.console import Console, NotRunning
from radfan_tools.schema.board import Board
from radfan_tools.schema.chips import CHIPS
from radfan_tools.schema.source import Source
from radfan_tools.words import Message, Remedy

# The ESP32's PWM driver was reworked in 1.26; before that, some duties were unreliable.
OLDEST_MICROPYTHON = (1, 26)
FLAWED_MICROPYTHON = (1, 26, 0)
_OUR_MAIN_STARTS = b'"""radfan:'
_TRIAL_S = 15


class ForeignMain(UserError):  # noqa: N818
    def __init__(self) -> None:
        words = "The board has a main.py that is not radfan's, so nothing was changed. {}"
        super().__init__(Message(words, Remedy.REPLACE_MAIN))


def _to_upgrade(found: Identity, board: Board) -> str:
    chip = board.mcu
    if not chip.takes_uf2 or board.refuses_pico_images:
        return chip.to_install_micropython(board.micropython_build)
    # Another build would format the flash, so this goes by the board and not by the file.
    build = chip.micropython + ("_W" if found.wireless else "")
    return (
        f"Download the .uf2 file from https://micropython.org/download/{build}/. Hold BOOTSEL "
        f"while you plug the board in, and copy the file to the {chip.drive_id} drive."
    )


def check_board(board: BoardFiles, installation: AnyInstallation) -> list[str]:
    """Raises UserError if it is the wrong board. Returns any warnings."""
    found, wanted = board.identity(), installation.board.mcu
    if found.chip != wanted.family:
        title = CHIPS[found.chip].title if found.chip in CHIPS else found.chip.upper()
        if found.virtual:
            words = "This virtual board has an {}, not an {}. Start it again, {}."
            remedy = Message(Remedy.FOR_BOARD, installation.settings.board)
            raise UserError(Message(words, title, wanted.title, remedy))
        words = (
            "This board has an {}, but the configuration is for an {}. Plug in the right board, "
            "or {}."
        )
        raise UserError(Message(words, title, wanted.title, Remedy.CHANGE_BOARD))
    if found.pico_image and installation.board.refuses_pico_images:
        raise UserError(
            f"This has a Pico's MicroPython, which does not suit the {installation.board.title}. "
            f"If it is that board: {_to_upgrade(found, installation.board)}"
        )
    if found.version < OLDEST_MICROPYTHON:
        raise UserError(
            f"The board has MicroPython {'.'.join(map(str, found.version))}, and radfan needs "
            f"1.26 or newer. {_to_upgrade(found, installation.board)}"
        )
    if found.version == FLAWED_MICROPYTHON:
        return [
            "MicroPython 1.26.0 can hang while it writes to USB, which restarts the board. "
            f"Install a newer one. {_to_upgrade(found, installation.board)}"
        ]
    return []


def _replace(board: BoardFiles, path: str, content: bytes) -> None:
    board.write("radfan.new", content)
    board.rename("radfan.new", path)


def settled_slot(board: BoardFiles) -> str | None:
    """The slot that runs if no new one proves itself."""
    named = (board.read(record.SLOT_FILE) or b"").decode(errors="replace").split()
    candidates = [*named[-1:], *SLOTS]
    slots = (name for name in candidates if name in SLOTS)
    return next((s for s in slots if not board.is_empty(f"{s}/{record.CONFIG_FILE}")), None)


def stored_source(board: BoardFiles) -> Source | None:
    """The user's file that the board carries, read with the firmware stopped."""
    slot = settled_slot(board)
    for name in (record.CONFIG_FILE, "radfan.good") if slot else ():
        if config := record.unpack(record.CONFIG_KIND, board.read(f"{slot}/{name}") or b""):
            return Source.unpack(config["console"]["source"])
    return None


def _fill(
    board: BoardFiles,
    slot: str,
    old_slot: str | None,
    files: dict[str, bytes],
    progress: Callable[[int, int], object],
) -> None:
    files = dict(files)
    config = files.pop(record.CONFIG_FILE)
    done, total = 0, sum(map(len, files.values()))

    def show(written: int) -> None:
        progress(done + written, total)

    show(0)
    board.make_folder(slot)
    for name, content in files.items():
        # The fans are off meanwhile, and a copy is far quicker than the cable.
        if not (old_slot and board.copy(f"{old_slot}/{name}", f"{slot}/{name}", content)):
            board.write(f"{slot}/{name}", content, show)
        done += len(content)
        show(0)
    _replace(board, f"{slot}/{record.CONFIG_FILE}", config)


def install_slot(
    board: BoardFiles,
    files: dict[str, bytes],
    replace_main: bool,
    progress: Callable[[int, int], object],
) -> str | None:
    """Returns the name under which the user's own main.py was kept, if there was one.

    `files` are a slot's. `progress` is told how many bytes are done, and how many there are.
    """
    main, our_main = board.read("main.py"), MAIN_PY.read_bytes()
    kept_as = None
    if main and not main.startswith(_OUR_MAIN_STARTS):
        if not replace_main:
            raise ForeignMain
        names = (f"main_backup{number or ''}.py" for number in count())
        kept_as = next(name for name in names if board.read(name) in (None, main))
        _replace(board, kept_as, main)

    old_slot = settled_slot(board)
    slot = SLOTS[old_slot == SLOTS[0]]
    if old_slot:  # Calls off the trial of an earlier update that has not yet booted.
        _replace(board, record.SLOT_FILE, old_slot.encode())
    board.wipe(f"{slot}/{record.CONFIG_FILE}")
    board.wipe(slot)
    try:
        _fill(board, slot, old_slot, files, progress)
        _replace(board, record.SLOT_FILE, f"{slot} {old_slot or ''}".strip().encode())
        if main != our_main:
            _replace(board, "main.py", our_main)
    except FlashFull:
        for path in (f"{slot}/{record.CONFIG_FILE}", slot, "radfan.new"):
            board.wipe(path)  # Or the fault memory would have no room.
        raise
    return kept_as


def replace_config(board: BoardFiles, slot: str, installation: AnyInstallation) -> None:
    _replace(board, f"{slot}/{record.CONFIG_FILE}", packed_config(installation))


def drop_unused_shift(board: BoardFiles, installation: AnyInstallation) -> None:
    """Or it would come back, unasked, with the next file that has a button."""
    if "button" not in installation.inputs:
        board.wipe(record.SHIFT_FILE)


def confirm_control(console: Console, installation: AnyInstallation) -> None:
    """Wait until this very firmware and configuration are controlling, and are there to stay."""
    deadline = console.clock.monotonic() + _TRIAL_S
    while console.hello["radfan"]["on_trial"] and console.clock.monotonic() < deadline:
        console.clock.sleep(0.3)
        with suppress(NotRunning):
            console.hello = console.ask("hello", 1)
    hello = console.hello
    if hello["identity"] != identity(installation):
        words = (
            "The new firmware did not start, so the board has gone back to what it had. {}, then "
            "try again."
        )
        raise UserError(Message(words, Remedy.LOOK))
    if hello["mode"] != "normal":
        raise UserError(f"The board is not controlling: {hello['mode']}. Try again.")
    if hello["radfan"]["on_trial"]:
        raise UserError("The board could not make the new firmware permanent. Is its flash full?")
