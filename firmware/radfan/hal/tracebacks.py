"""Keeps the traceback of the last failure in flash."""

import sys

import micropython

FILE = "radfan.error"


def make_room() -> None:
    """In a pass the heap is locked, so a traceback has only this buffer. It holds two calls."""
    if hasattr(micropython, "alloc_emergency_exception_buf"):  # The unix port's is built in.
        micropython.alloc_emergency_exception_buf(160)


def keep(error: Exception) -> None:
    """It can stall, like any flash write."""
    try:
        with open(FILE, "wb") as file:
            sys.print_exception(error, file)
    except (OSError, MemoryError):
        pass
