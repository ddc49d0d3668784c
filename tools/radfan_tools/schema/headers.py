"""Where the legs of a well-known board are, seen from above with its USB socket at the top."""

from typing import NamedTuple


class Header(NamedTuple):
    left: tuple[str, ...]  # From the top. A number is a GPIO.
    right: tuple[str, ...]
    numbered: bool  # Its maker numbers the legs: down the left, then up the right.
    caution: str

    def leg_number(self, name: str) -> int | None:
        """Of several legs with one name, the last. A Pico's is beside its supply."""
        legs = [*self.left, *reversed(self.right)]
        return len(legs) - legs[::-1].index(name) if self.numbered and name in legs else None


def _legs(names: str) -> tuple[str, ...]:
    return tuple(names.split())


HEADERS = {
    "pico": Header(
        _legs("0 1 GND 2 3 4 5 GND 6 7 8 9 GND 10 11 12 13 GND 14 15"),
        _legs("VBUS VSYS GND 3V3_EN 3V3 ADC_VREF 28 AGND 27 26 RUN 22 GND 21 20 19 18 GND 17 16"),
        numbered=True,
        caution="Leave ADC_VREF, leg 35, free: any load on it spoils every reading.",
    ),
    "esp32-devkit": Header(
        _legs("CLK D0 D1 15 2 0 4 16 17 5 18 19 GND 21 RX TX 22 23 GND"),
        _legs("5V CMD D3 D2 13 GND 12 14 27 26 25 33 32 35 34 39 36 EN 3V3"),
        numbered=False,
        caution="This is the 38-leg DevKitC. Others differ, so go by the names printed on yours. "
        "IO25 may be marked 25, D25 or G25. IO36 may be marked VP, and IO39 VN.",
    ),
}
