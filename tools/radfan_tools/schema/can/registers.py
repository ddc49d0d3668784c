"""The writes that set an MCP2515 up."""

from collections.abc import Collection

MOST_IDENTIFIERS = 6
_WRITE = 2
_FILTERS = ((0x00, 0x04), (0x08, 0x10, 0x14, 0x18))  # By buffer.
_MASKS = (0x20, 0x24)
_CNF3, _RXB0CTRL, _RXB1CTRL, _CANCTRL = 0x28, 0x60, 0x70, 0x0F
_ROLL_OVER = 4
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


def setup_writes(keys: Collection[int], timing: list[int], acknowledge: bool) -> list[list[int]]:
    short, long = (sorted(key for key in keys if key >> 29 == kind) for kind in (0, 1))
    fewer, more = sorted((short, long), key=len)
    ordered = fewer + more
    # One kind in each buffer, if they can be divided so.
    split = min(max(len(fewer), len(ordered) - 4, 1), 2)
    writes = [[_WRITE, _CNF3, *timing], [_WRITE, _RXB0CTRL, _ROLL_OVER], [_WRITE, _RXB1CTRL, 0]]
    for mask, filters, group in zip(
        _MASKS, _FILTERS, (ordered[:split], ordered[split:] or ordered), strict=True
    ):
        # For a short identifier, the mask's last 16 bits would be applied to the data.
        low_bits = 0xFF if all(key >> 29 for key in group) else 0
        writes.append([_WRITE, mask, 0xFF, 0xE3, low_bits, low_bits])
        for i, address in enumerate(filters):
            writes.append([_WRITE, address, *identifier_bytes(group[i % len(group)])])
    return [*_joined(writes), [_WRITE, _CANCTRL, mode(acknowledge) | _CLOCK_BITS]]


def _joined(writes: list[list[int]]) -> list[list[int]]:
    """Neighbouring registers go in one write, which saves the board memory."""
    joined: list[list[int]] = []
    for write in sorted(writes):
        if joined and joined[-1][1] + len(joined[-1]) - 2 == write[1]:
            joined[-1] += write[2:]
        else:
            joined.append(write)
    return joined
