"""An MCP2515, register by register, with one of its three transmit buffers."""

from .can_wire import CanWire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_CANSTAT, _CANCTRL, _CNF3, _CNF2, _CNF1, _CANINTF, _EFLG = 0x0E, 0x0F, 0x28, 0x29, 0x2A, 0x2C, 0x2D
_NORMAL, _LISTEN_ONLY, _CONFIGURATION = 0x00, 0x60, 0x80
_BUFFERS = (0x60, 0x70)
_MASKS = (0x20, 0x24)
_FILTERS = ((0x00, 0x04), (0x08, 0x10, 0x14, 0x18))
_ROLL_OVER, _TAKE_ALL, _EXTENDED, _BAD_FRAME = 4, 0x60, 8, 0x80
_TXB0CTRL, _ONE_SHOT, _SENT = 0x30, 8, 4
_TXREQ, _TXERR, _MLOA, _ABTF = 0x08, 0x10, 0x20, 0x40
_STARTS_IN_US = 2000
_RETRIES_IN_US = 5000  # A real one is quicker, which would only slow a run down.


class Mcp2515:
    def __init__(self, crystal_hz: int, wire: CanWire) -> None:
        self._crystal_hz = crystal_hz
        self.wire = wire
        self.stuck_at: int | None = None  # What a missing or dead chip leaves on its output.
        # The data sheet is quoted as saying no. That is unconfirmed, so tests try both.
        self.filters_while_listening = False
        self.damage_next = False
        self.bus_disturbances = 0  # Acknowledgements and error frames.
        self.on_send: Callable[[int, int, bytes, bool], None] | None = None  # Lastly: was it taken?
        self._retry_us = 0
        self.reset(0)

    def reset(self, now_us: int) -> None:
        self.registers = bytearray(128)
        self.registers[_CANSTAT], self.registers[_CANCTRL] = _CONFIGURATION, 0x87
        self._ready_us = now_us + _STARTS_IN_US

    def transfer(self, now_us: int, out: bytes, into: bytearray) -> None:
        """Everything between one fall and the next rise of chip select."""
        self.catch_up(now_us)
        reply, registers, command = b"", self.registers, out[0]
        if self.stuck_at is not None:
            reply = bytes([self.stuck_at]) * len(out)
        elif now_us < self._ready_us:
            pass
        elif command == 0xC0:
            self.reset(now_us)
        elif command == 0x03:
            reply = b"\0\0" + registers[out[1] : out[1] + len(out) - 2]
        elif command == 0x02:
            for i in range(2, len(out)):
                self._write(out[1] + i - 2, out[i])
        elif command == 0x05:
            self._write(out[1], registers[out[1]] & ~out[2] | out[3] & out[2])
        elif command in (0x90, 0x94):
            number = command >> 2 & 1
            reply = b"\0" + registers[_BUFFERS[number] + 1 : _BUFFERS[number] + len(out)]
            registers[_CANINTF] &= ~(1 << number)
        elif command == 0x40:
            registers[_TXB0CTRL + 1 : _TXB0CTRL + len(out)] = out[1:]
        elif command == 0x81:
            registers[_TXB0CTRL], self._retry_us = _TXREQ, now_us
            self.catch_up(now_us)
        else:
            raise ValueError("that command is not modelled")
        into[:] = reply or bytes(len(out))

    def _write(self, address: int, value: int) -> None:
        registers = self.registers
        if address == _CANCTRL:
            registers[_CANCTRL], registers[_CANSTAT] = value, value & 0xE0
        elif address == _EFLG:
            registers[_EFLG] &= value | 0x3F
        elif address > _CNF1 or (registers[_CANSTAT] == _CONFIGURATION and address != _CANSTAT):
            registers[address] = value

    def timing(self) -> tuple[int, int]:
        """Bits a second, or 0 if the segments break the chip's rules; and the sample point in %."""
        cnf3, cnf2, cnf1 = self.registers[_CNF3], self.registers[_CNF2], self.registers[_CNF1]
        propagation, phase_1, jump = (cnf2 & 7) + 1, (cnf2 >> 3 & 7) + 1, (cnf1 >> 6) + 1
        phase_2 = (cnf3 & 7) + 1 if cnf2 & 0x80 else max(phase_1, 2)
        quanta = 1 + propagation + phase_1 + phase_2
        allowed = 2 <= phase_2 <= propagation + phase_1 and jump < phase_2
        rate = self._crystal_hz // (2 * ((cnf1 & 63) + 1) * quanta)
        return rate * allowed, 100 * (quanta - phase_2) // quanta

    def _send(self, now_us: int) -> None:
        registers, wire = self.registers, self.wire
        sidh, sidl, eid8, eid0, length = registers[_TXB0CTRL + 1 : _TXB0CTRL + 6]
        key = sidh << 3 | sidl >> 5
        if sidl & _EXTENDED:
            key = 1 << 29 | key << 18 | (sidl & 3) << 16 | eid8 << 8 | eid0
        data = bytes(registers[_TXB0CTRL + 6 : _TXB0CTRL + 6 + (length & 15)])
        if wire.outbids(now_us):
            outcome = _MLOA
        else:
            in_step = self.timing()[0] == 1000 * wire.bitrate_kbps
            outcome = 0 if in_step and wire.take(now_us, key, data) else _TXERR
            if self.on_send:
                self.on_send(now_us, key, data, not outcome)
            registers[_CANINTF] |= _BAD_FRAME if outcome else _SENT
        if outcome:
            outcome |= _ABTF if registers[_CANCTRL] & _ONE_SHOT else _TXREQ
        registers[_TXB0CTRL], self._retry_us = outcome, now_us + _RETRIES_IN_US

    def catch_up(self, now_us: int) -> None:
        while (
            self.registers[_TXB0CTRL] & _TXREQ
            and self.registers[_CANSTAT] == _NORMAL
            and self._retry_us <= now_us
        ):
            self._send(self._retry_us)
        while frame := self.wire.next_frame(now_us):
            mode = self.registers[_CANSTAT]
            if self.stuck_at is None and mode in (_NORMAL, _LISTEN_ONLY):
                self.bus_disturbances += mode == _NORMAL
                self._receive(frame[0], frame[1], mode == _LISTEN_ONLY)

    def _receive(self, key: int, data: bytes, listening: bool) -> None:
        registers = self.registers
        wrong_rate = self.timing()[0] != 1000 * self.wire.bitrate_kbps
        if wrong_rate or self.damage_next:
            self.damage_next = False
            registers[_CANINTF] |= _BAD_FRAME
            if wrong_rate or not listening:
                return
            data = bytes(byte ^ 0x55 for byte in data)
        if key >> 29:
            header = bytes((key >> 21 & 255, key >> 13 & 0xE0 | _EXTENDED | key >> 16 & 3))
            header += bytes((key >> 8 & 255, key & 255))
        else:
            header = bytes((key >> 3, key << 5 & 0xE0, 0, 0))
        unfiltered = listening and not self.filters_while_listening
        if unfiltered or self._accepts(0, header, data):
            number = 1 if registers[_CANINTF] & 1 and registers[_BUFFERS[0]] & _ROLL_OVER else 0
        elif self._accepts(1, header, data):
            number = 1
        else:
            return
        if registers[_CANINTF] >> number & 1:
            registers[_EFLG] |= 0x40 << number
        else:
            start = _BUFFERS[number] + 1
            registers[start : start + 5 + len(data)] = header + bytes((len(data),)) + data
            registers[_CANINTF] |= 1 << number

    def _accepts(self, number: int, header: bytes, data: bytes) -> bool:
        registers, mask = self.registers, _MASKS[number]
        if registers[_BUFFERS[number]] & _TAKE_ALL == _TAKE_ALL:
            return True
        long = header[1] & _EXTENDED
        # With a short identifier, the filter's last two bytes are held against the data.
        seen = header if long else (header[:2] + data + b"\0\0")
        counts = (255, 0xE3 if long else 0xE0, 255, 255)
        return any(
            registers[at + 1] & _EXTENDED == long
            and not any(
                (seen[i] ^ registers[at + i]) & registers[mask + i] & counts[i] for i in range(4)
            )
            for at in _FILTERS[number]
        )
