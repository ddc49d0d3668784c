"""The recorder's format, which stored drives depend on, and its rings of files."""

import zlib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from host_tests.support import RELAY, firmware
from radfan.storage import frames
from radfan.storage import summary as s
from radfan.storage.drive_names import FOLDER
from radfan_proof.search.explore import idle_board


@pytest.fixture
def storage():
    """The board's own modules, by name, with its `flash` and rings of three files of ten bytes."""
    board = idle_board(RELAY)

    def load(name):
        return board.source.load(f"radfan.storage.{name}")

    load.flash = board.flash
    board.flash.mkdir(FOLDER)
    load("drive_names").RINGS.update(dict.fromkeys("rks", (3, 10)))
    return load


def put(storage, **files):
    storage.flash.files |= {f"{FOLDER}/{name}": data for name, data in files.items()}


def held(storage):
    files = storage.flash.files
    return {path.split("/")[1]: files[path] for path in files if path.startswith(FOLDER)}


def test_the_bytes_of_numbers_and_of_a_frame(storage):
    own, numbers = storage("frames"), [0, -1, 1, -64, 64, -(1 << 28)]
    body = own.to_bytes([own.fold(number) for number in numbers])
    assert body == bytes([0, 1, 2, 127, 128, 1, 255, 255, 255, 255, 1])
    assert [own.unfold(number) for number in own.to_numbers(body)] == numbers
    assert own.to_numbers(own.to_bytes([1 << 34])) == [1 << 34]
    start = b"\xd7\x12\x00\x0b" + body
    assert own.pack(own.STRETCH, body) == start + zlib.crc32(start).to_bytes(4, "big")


@given(st.lists(st.binary(max_size=300), max_size=3), st.binary(max_size=9))
@example([b"", frames.pack(frames.LAYOUT, b"inside"), b"x"], b"")
@example([b"a", b"b" * 256], b"\xd7")
@example([b"c" * 300], b"\xd7\x12\0\0")
def test_frames_are_found_among_any_bytes(bodies, between):
    data = b"".join(between + frames.pack(frames.STRETCH, body) for body in bodies)
    find = firmware("storage.frames:find")
    assert list(find(data)) == [(frames.STRETCH, body) for body in bodies]
    assert len(list(find(data[:-1]))) == len(bodies[:-1])


def test_a_summary_keeps_its_first_four_codes(storage):
    own = storage("summary")
    summary = own.blank(7, 8, 9)
    assert summary == [7, 8, 9] + [0] * 7 + [-1000, -1000] + [0] * 22
    for code in ("P06AE", "mine", "U0100", "P06AE", "B12345", "C0001", "P0217"):
        own.add_code(summary, code)
    assert (own.codes(summary), summary[-3]) == (["P06AE", "U0100", "B1234", "C0001"], 0x30100)
    assert own.find(frames.pack(frames.LAYOUT, b"") + own.pack(summary)) == [summary]


class TestARing:
    def fill(self, ring, *contents):
        for content in contents:
            list(ring.append(content, b"#"))

    def test_begins_a_file_when_the_last_is_full_and_drops_the_oldest(self, storage):
        self.fill(storage("drive_files").DriveFiles().kept, b"aaaa", b"bbbbb", b"#c", b"d" * 9)
        assert held(storage) == {"k0": b"#aaaabbbbb", "k1": b"#c", "k2": b"#" + b"d" * 9}
        self.fill(storage("drive_files").DriveFiles().kept, b"e")
        assert sorted(held(storage)) == ["k1", "k2", "k3"]

    def test_needs_no_opening(self, storage):
        list(storage("drive_files").DriveFiles().summaries.append(b"a"))
        assert held(storage) == {"s0": b"a"}

    def test_goes_on_in_the_file_with_the_highest_number(self, storage):
        put(storage, r9=b"#a", r10=b"#b", s11=b"#c", rx=b"")
        self.fill(storage("drive_files").DriveFiles().recordings, b"d")
        assert held(storage) == {"r9": b"#a", "r10": b"#bd", "s11": b"#c", "rx": b""}

    @pytest.mark.parametrize("ring", ["kept", "summaries"])
    @pytest.mark.parametrize(
        ("short_by", "gone"),
        [(0, ""), (1, "r0"), (2, "r0 r1"), (3, "r0 r1 x0"), (5, "r0 r1 x0 x2")],
    )
    def test_short_of_room_takes_old_recordings_and_then_its_own(
        self, storage, ring, short_by, gone
    ):
        full = {f"{ring[0]}{number}": b"x" * 10 for number in (0, 1)}
        put(storage, r0=b"a", r1=b"b", r2=b"c", **full)
        own = storage("drive_files")
        own.flash.free_bytes = lambda: 140_000 - short_by + 5 - len(held(storage))
        self.fill(getattr(own.DriveFiles(), ring), b"new")
        gone = gone.replace("x2", "x1 x2").replace("x", "k").split()  # No summary is given up.
        every = {"r0", "r1", "r2", *full, f"{ring[0]}2"}
        assert set(held(storage)) == every - set(gone)

    def test_that_is_full_takes_its_own_first(self, storage):
        put(storage, r0=b"a", r1=b"b", k0=b"", k1=b"", k2=b"x" * 10)
        self.fill(storage("drive_files").DriveFiles().kept, b"new")
        assert sorted(held(storage)) == ["k1", "k2", "k3", "r0", "r1"]

    @pytest.mark.parametrize(("count", "tail"), [(2, b"ef"), (4, b"cdef"), (9, b"abcdef")])
    def test_has_a_tail_that_reaches_into_the_file_before(self, storage, count, tail):
        put(storage, r3=b"z", r4=b"abc", r5=b"def")
        assert storage("drive_files").DriveFiles().recordings.tail(count) == tail

    def test_has_no_tail_that_cannot_be_read(self, storage):
        put(storage, r0=b"abc")
        storage.flash.failing_reads = 1
        assert storage("drive_files").DriveFiles().recordings.tail(9) == b""


@pytest.mark.parametrize(
    ("files", "number"),
    [
        ({}, 1),
        ({"r0": b""}, 2),
        ({"r0": b"", "s0": s.pack(s.blank(5, 0, 0)) + s.pack(s.blank(6, 0, 0))}, 8),
    ],
)
def test_without_the_latest_summary_a_drive_gets_a_number_that_none_has_had(storage, files, number):
    put(storage, latest=b"junk", **files)
    assert storage("drive_files").read_latest() == (None, number)


class TestTheTape:
    def tape(self):
        return firmware("features.recorder.tape:Tape")(2)

    def rows(self, tape):
        first_tick, overflowed, rows = tape.cut()
        return first_tick, overflowed, frames.to_numbers(rows)

    def test_leaves_out_small_moves_but_not_the_first_row_or_the_last(self):
        tape = self.tape()
        for tick, values in ((7, [1, 0]), (8, [3, 0]), (9, [4, 1]), (12, [1, -3]), (15, [1, -3])):
            tape.add(tick, values, [3, 2], tick == 15)
        assert self.rows(tape) == (7, False, [0, 1, 2, 2, 1, 6, 3, 3, 5, 5, 3, 0])
        tape.add(20, [0, 0], [3, 2], False)
        assert self.rows(tape) == (20, False, [0, 0])

    @pytest.mark.parametrize(("gap_ticks", "rows"), [(39, 235), (40, 390)])
    def test_spaces_rows_out_as_it_fills_and_keeps_room_for_the_last(self, gap_ticks, rows):
        tape = self.tape()
        for row in range(400):
            tape.add(min(row, rows) * gap_ticks, [64 - row % 2, 0], [1, 1], False)
        tape.add(16_000, [0, 9], [1, 1], True)
        _, overflowed, numbers = self.rows(tape)
        assert (overflowed, len(numbers) // 3, numbers[-1]) == (True, rows + 1, 18)
        tape.add(0, [0, 0], [1, 1], False)
        assert tape.cut()[1] is False
