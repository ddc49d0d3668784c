"""The writes that set an MCP2515 up."""

from collections.abc import Collection, Mapping
from functools import reduce
from itertools import cycle
from operator import and_

_WRITE = 2
_FILTERS = ((0x00, 0x04), (0x08, 0x10, 0x14, 0x18))  # By buffer.
_MASKS = (0x20, 0x24)
_CNF3, _RXB0CTRL, _RXB1CTRL, _CANCTRL = 0x28, 0x60, 0x70, 0x0F
_ROLL_OVER, _TAKE_ALL, _ONE_SHOT = 4, 0x60, 8
_NORMAL, _LISTEN_ONLY = 0x00, 0x60
_CLOCK_BITS = 3
_FEWEST_QUANTA, _MOST_QUANTA = 6, 20


def bit_timing(crystal_hz: int, bitrate_kbps: int) -> list[int] | None:
    """CNF3, CNF2 and CNF1, sampling at about 80 % of a bit. None if the rate cannot be made."""
    for prescaler in range(1, 65):
        quanta, left_over = divmod(crystal_hz, 2000 * prescaler * bitrate_kbps)
        if not left_over and _FEWEST_QUANTA <= quanta <= _MOST_QUANTA:
            phase_2 = max(quanta // 5, 2)
            phase_1 = (quanta - phase_2) // 2
            propagation = quanta - 1 - phase_1 - phase_2
            jump = phase_2 - 1
            return [
                phase_2 - 1,
                0x80 | (phase_1 - 1) << 3 | (propagation - 1),
                (jump - 1) << 6 | (prescaler - 1),
            ]
    return None


def identifier_bytes(key: int) -> list[int]:
    if not key >> 29:
        return [key >> 3, (key & 7) << 5, 0, 0]
    return [key >> 21 & 255, (key >> 18 & 7) << 5 | 8 | key >> 16 & 3, key >> 8 & 255, key & 255]


def mode(acknowledge: bool) -> int:
    return _NORMAL if acknowledge else _LISTEN_ONLY


def timing_write(timing: list[int]) -> list[int]:
    return [_WRITE, _CNF3, *timing]


def listen_to_all() -> list[list[int]]:
    buffers = [[_WRITE, _RXB0CTRL, _TAKE_ALL | _ROLL_OVER], [_WRITE, _RXB1CTRL, _TAKE_ALL]]
    return [*buffers, [_WRITE, _CANCTRL, _LISTEN_ONLY | _CLOCK_BITS]]


def send_once(replies: Mapping[int, int], others: Mapping[int, int]) -> list[list[int]]:
    """Without one-shot, the chip repeats a frame that nobody takes, for ever."""
    filters = _filter_writes({**others, **replies}, [*replies], [*others])
    return [*_joined(filters), [_WRITE, _CANCTRL, _NORMAL | _ONE_SHOT | _CLOCK_BITS]]


def setup_writes(keys: Collection[int], timing: list[int], acknowledge: bool) -> list[list[int]]:
    """If `keys` is a mapping, it gives each one's mask."""
    masks = keys if isinstance(keys, Mapping) else dict.fromkeys(keys, -1)
    writes = _joined([timing_write(timing), *_filter_writes(masks, *_by_buffer(masks))])
    return [*writes, [_WRITE, _CANCTRL, mode(acknowledge) | _CLOCK_BITS]]


def _aligned(key: int, bits: int) -> int:
    """As the registers have them: a short identifier's bits are the top 11 of 29."""
    return bits & 0x1FFFFFFF if key >> 29 else (bits & 0x7FF) << 18


def _by_buffer(keys: Collection[int]) -> tuple[list[int], list[int]]:
    """One kind in each, if they can be divided so."""
    short, long = ([key for key in keys if key >> 29 == kind] for kind in (0, 1))
    fewer, more = sorted((short, long), key=len)
    ordered = fewer + more
    split = min(max(len(fewer), len(ordered) - 4, 1), 2)
    return ordered[:split], ordered[split:] or ordered


def _filter_writes(masks: Mapping[int, int], *groups: list[int]) -> list[list[int]]:
    """The first buffer's keys are the last to lose a frame, since they can use both."""
    writes = [[_WRITE, _RXB0CTRL, _ROLL_OVER], [_WRITE, _RXB1CTRL, 0]]
    for address, filters, group in zip(_MASKS, _FILTERS, groups, strict=True):
        # For a short identifier, the mask's last 16 bits would be applied to the data.
        mask = reduce(and_, (_aligned(key, masks[key]) for key in group))
        while len(kept := {(k >> 29, _aligned(k, k) & mask): k for k in group}) > len(filters):
            mask &= mask - 1
        sidh, sidl, *low = identifier_bytes(1 << 29 | mask)
        writes.append([_WRITE, address, sidh, sidl & 0xE3, *low])
        for place, key in zip(filters, cycle(kept.values())):
            writes.append([_WRITE, place, *identifier_bytes(key)])
    return writes


def _joined(writes: list[list[int]]) -> list[list[int]]:
    """Neighbouring registers go in one write, which saves the board memory."""
    joined: list[list[int]] = []
    for write in sorted(writes):
        if joined and joined[-1][1] + len(joined[-1]) - 2 == write[1]:
            joined[-1] += write[2:]
        else:
            joined.append(write)
    return joined
