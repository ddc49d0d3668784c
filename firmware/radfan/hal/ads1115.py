"""Texas Instruments' ADS1115. Its last channel measures the supply of the thermistors' pull-ups."""

from time import sleep_ms

from micropython import const

from radfan.hal.i2c import i2c_bus

SUPPLY = 3
FAILED = -1
_RESULT = const(0)
_CONFIGURATION = const(1)
_START = const(0xC3)  # One conversion of channel 0, to 4.096 V. It reads the same once it is done.
_IN_8_MS = const(0x83)
_IN_1_MS = const(0xE3)
_LEAST_SUPPLY = const(23_200)  # 2.9 V, in counts of 125 µV.
_MOST_SUPPLY = const(30_000)


def as_raw(counts: int, supply_counts: int, ratiometric: bool) -> int:
    """As a chip's own ADC gives it: in 65536ths of the supply, or in steps of 64 µV."""
    if counts < 0 or not _LEAST_SUPPLY < supply_counts < _MOST_SUPPLY:
        return FAILED
    raw = (counts << 15) // supply_counts << 1 if ratiometric else counts * 125 >> 6
    return raw if raw < 65535 else 65535


class Ads1115:
    def __init__(self, spec: dict) -> None:
        self._bus = i2c_bus(spec)
        self._address: int = spec["address"]
        self._command = bytearray((_CONFIGURATION, 0, 0))  # writeto_mem would allocate.
        self._word = bytearray(2)

    def start(self, channel: int, rate: int = _IN_8_MS) -> None:
        command = self._command
        command[1], command[2] = _START | channel << 4, rate
        try:
            self._bus.writeto(self._address, command)
        except OSError:
            command[2] = 0  # So that an older result cannot pass for this one.

    def counts(self) -> int:
        """FAILED unless the chip shows that it has done just what it was last asked."""
        command, word = self._command, self._word
        try:
            self._bus.readfrom_mem_into(self._address, _CONFIGURATION, word)
            if not command[2] or word[0] != command[1] or word[1] != command[2]:
                return FAILED
            self._bus.readfrom_mem_into(self._address, _RESULT, word)
        except OSError:
            return FAILED
        return 0 if word[0] & 0x80 else word[0] << 8 | word[1]

    def measure(self, channel: int) -> int:
        """It waits, so it is not for a pass."""
        self.start(channel, _IN_1_MS)
        sleep_ms(2)
        return self.counts()
