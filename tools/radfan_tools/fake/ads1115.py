"""An ADS1115, register by register, and `machine.SoftI2C`."""

from .chip import Chip
from .gpio import Pin
from .pad import Pad

_RESULT, _CONFIGURATION = 0, 1
_IDLE, _SINGLE_SHOT = 0x8000, 0x100
_FULL_SCALES_UV = (6_144_000, 4_096_000, 2_048_000, 1_024_000, 512_000, 256_000, 256_000, 256_000)
_SAMPLES_A_SECOND = (8, 16, 32, 64, 128, 250, 475, 860)
_ENODEV, _ETIMEDOUT = 19, 110


class Ads1115:
    def __init__(self, address: int, supply_uv: int) -> None:
        self.address = address
        self.inputs = [Pad(channel) for channel in range(4)]
        self.inputs[3].wired_uv = self.supply_uv = supply_uv
        self.trouble: str | None = None  # "missing", "clock held", "data held" or "never done".
        self.reset()

    def reset(self) -> None:
        self._registers = [0, 0x8583, 0x8000, 0x7FFF]
        self._pointer = 0
        self._done_us: int | None = None

    def _catch_up(self, now_us: int) -> None:
        if self._done_us is None or now_us < self._done_us or self.trouble == "never done":
            return
        configuration, self._done_us = self._registers[_CONFIGURATION], None
        if not configuration & 0x4000:
            raise ValueError("only readings against ground are modelled")
        pad = self.inputs[configuration >> 12 & 3]
        pin_uv = min(pad.adc_fault(pad.wired_uv) if pad.adc_fault else pad.wired_uv, self.supply_uv)
        counts = pin_uv * 32768 // _FULL_SCALES_UV[configuration >> 9 & 7]
        self._registers[_RESULT] = min(counts, 32767) & 0xFFFF
        self._registers[_CONFIGURATION] |= _IDLE

    def write(self, now_us: int, data: bytes) -> None:
        self._catch_up(now_us)
        self._pointer = data[0] & 3
        if len(data) < 3 or self._pointer == _RESULT:
            return
        word = data[1] << 8 | data[2]
        if self._pointer == _CONFIGURATION:
            if not word & _SINGLE_SHOT:
                raise ValueError("only single conversions are modelled")
            if self._done_us is None and word & _IDLE:  # Its clock may be 10 % slow.
                self._done_us = now_us + 1_111_000 // _SAMPLES_A_SECOND[word >> 5 & 7]
            word = word & ~_IDLE | _IDLE * (self._done_us is None)
        self._registers[self._pointer] = word

    def read(self, now_us: int) -> bytes:
        self._catch_up(now_us)
        return self._registers[self._pointer].to_bytes(2, "big")


class SoftI2c:
    chip: Chip

    def __init__(self, *, scl: Pin, sda: Pin, freq: int = 400_000, timeout: int = 50_000) -> None:
        self._pins = [sda.pad.gpio, scl.pad.gpio]
        self._byte_us, self._timeout_us = 9_000_000 // freq, timeout

    def _device(self, address: int, count: int) -> Ads1115 | None:
        """None while the data line is held low, when every byte seems to be taken and reads 0."""
        chip = self.chip
        device: Ads1115 | None = chip.i2c_device if self._pins == chip.i2c_pins else None
        if device and device.trouble == "clock held":
            chip.run_for(self._timeout_us)
            raise OSError(_ETIMEDOUT)
        chip.run_for(self._byte_us * (1 + count))
        if not device or device.trouble == "missing" or address != device.address:
            raise OSError(_ENODEV)
        return None if device.trouble == "data held" else device

    def writeto(self, address: int, data: bytes) -> None:
        if device := self._device(address, len(data)):
            device.write(self.chip.now_us, data)

    def readfrom_mem_into(self, address: int, register: int, into: bytearray) -> None:
        self.writeto(address, bytes([register]))
        device = self._device(address, len(into))
        into[:] = device.read(self.chip.now_us) if device else bytes(len(into))
