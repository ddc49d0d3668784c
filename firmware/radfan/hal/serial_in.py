"""Asks whether the console has a byte waiting, without blocking or allocating."""

import select
import sys

_poll = select.poll()
_poll.register(sys.stdin, select.POLLIN)


def waiting() -> bool:
    for _ in _poll.ipoll(0):
        return True
    return False
