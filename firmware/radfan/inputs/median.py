"""Rejects wild samples."""


class Median:
    """The median of the last five samples. At ten a second, a 100 ms spike spoils at most two."""

    def __init__(self) -> None:
        self._window = [0] * 5
        self.clear()

    def clear(self) -> None:
        self._index = 0
        self._full = False

    def add(self, sample: int) -> int | None:
        """Returns None until there have been five samples."""
        index = self._index
        window = self._window
        window[index] = sample
        if index == 4:
            self._index = 0
            self._full = True
        else:
            self._index = index + 1
            if not self._full:
                return None
        # The least and the greatest of any four cannot be the median. Drop them; three remain.
        a, b, c, d, e = window
        if a > b:
            a, b = b, a
        if c > d:
            c, d = d, c
        low = a if a > c else c
        high = b if b < d else d
        if low > high:
            low, high = high, low
        return low if e < low else high if e > high else e
