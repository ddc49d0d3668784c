"""Reading and writing the user's files, and finding our own."""

import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TextIO

import radfan
from radfan_tools.errors import UserError

FIRMWARE_DIR = Path(radfan.__file__).parent
_HERE = Path(__file__).parent
# A wheel carries these inside the package; a checkout has them at the top.
_INSTALLED = (_HERE / "data").is_dir()
BOARDS_DIR = _HERE / "data/boards" if _INSTALLED else _HERE.parents[1] / "boards"
MAIN_PY = _HERE / "data/main.py" if _INSTALLED else FIRMWARE_DIR.parent / "main.py"


def check_size(name: str, size: int, limit_mb: int) -> None:
    if size > limit_mb << 20:
        raise UserError(f"{name} is larger than {limit_mb} MB, the limit for such a file.")


def read_bytes(path: Path, limit_mb: int) -> bytes:
    """Raises UserError past the limit."""
    with path.open("rb") as file:
        check_size(str(path), os.fstat(file.fileno()).st_size, limit_mb)
        # A pipe has no size, and one read up to the limit would reserve all of that.
        content = b"".join(islice(iter(partial(file.read, 1 << 20), b""), limit_mb + 1))
    check_size(str(path), len(content), limit_mb)
    return content


def read_text(path: Path, limit_mb: int) -> str:
    """A user's file, in whatever encoding it was saved."""
    return decode(read_bytes(path, limit_mb), str(path), limit_mb)


def encoding_of(content: bytes) -> str:
    from bs4 import UnicodeDammit  # It is slow to load.

    logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It would complain of a binary file.
    found = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    return found.original_encoding or "utf-8"


def decode(content: bytes, name: str, limit_mb: int) -> str:
    check_size(name, len(content), limit_mb)
    text = content.decode(encoding_of(content), "replace").removeprefix("\ufeff")
    if "\0" in text:
        raise UserError(f"{name} is not a text file. Save it as plain text or CSV.")
    return text


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    """Write a text file that takes the old one's place only once it is complete."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout.
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    if not path.parent.is_dir():
        raise UserError(f"Cannot write {path}: there is no folder {path.parent}.")
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        if path.exists():
            shutil.copymode(path, draft)
        try:
            draft.replace(path)
        except PermissionError:  # On Windows, a file that is open is locked.
            raise UserError(
                f"{path} cannot be replaced. Close the program that has it open, and try again."
            ) from None
    finally:
        draft.unlink(missing_ok=True)


def refuse_overwrite(output: Path | None, *inputs: Path | None) -> None:
    for source in inputs:
        if output and source and output.resolve() == source.resolve():
            raise UserError(f"Writing {output} would destroy a file in use. Choose another name.")


def refuse_other_kind(path: Path | None, start: str, remedy: str) -> None:
    """A file of the kind that is about to be written begins with `start`."""
    if path and path.is_file():
        with path.open(encoding="utf-8", errors="replace") as file:
            if file.read(len(start)) not in (start, ""):
                raise UserError(
                    f"{path} is another kind of file, which this would destroy. {remedy}"
                )


def write_new(path: Path, text: str, force: bool) -> None:
    if path.exists() and not force:
        raise UserError(f"{path} already exists. Choose another name with -o, or add --force.")
    with replacing(path) as file:
        file.write(text)
