"""Whole files in flash. These calls allocate and can stall, so never make them in a pass."""

import os


def read(path: str) -> bytes:
    """The file's content, or nothing if it is missing or unreadable."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def write(path: str, content: bytes) -> bool:
    """Replace the file. After a power cut it is wholly old or wholly new."""
    draft = path + ".new"
    try:
        with open(draft, "wb") as file:
            file.write(content)
        os.rename(draft, path)
    except OSError:
        return False
    return True


def remove(path: str) -> None:
    try:
        os.remove(path)
    except OSError:
        pass
