"""The board from above, with what is on each leg in use."""

from radfan_tools.diagram.drawing import PIN_COLOUR, Canvas
from radfan_tools.diagram.lists import board_nets, leg_text, lever_connectors
from radfan_tools.diagram.netlist import Netlist
from radfan_tools.diagram.plan import Plan

_PITCH = 0.24
_WIDTH = 2.6
_BLOCK = 1.4  # The width of a ready-made board.
_GREY = "#777777"


def caption(plan: Plan) -> str:
    if plan.ready_made:
        return "Find each terminal by its printed name. Orange squares are lever connectors."
    if plan.header:
        return f"From above, with the USB socket at the top. {plan.header.caution}"
    return "This is not their order on the board. Find each by what is printed beside it."


def terminals_svg(netlist: Netlist) -> str:
    """A ready-made board, with a wire from each terminal to all that it is joined to."""
    canvas, y = Canvas(), 0.0
    for net in board_nets(netlist):
        screws = [leg for leg in net.legs if leg.part.symbol in ("board", "plug-in")]
        others = "; ".join(leg_text(netlist, leg) for leg in net.legs if leg not in screws)
        for row, screw in enumerate(screws):
            canvas.dot((_BLOCK, y + row * _PITCH), open=True, radius=0.2, zorder=4)
            canvas.text(
                _BLOCK - 0.15, y + row * _PITCH, leg_text(netlist, screw), "right", PIN_COLOUR
            )
            canvas.line(
                (_BLOCK, y + row * _PITCH), (_BLOCK + 0.5, y + row * _PITCH), (_BLOCK + 0.5, y)
            )
        if screws:
            canvas.line((_BLOCK + 0.5, y), (_BLOCK + 0.9, y))
            canvas.text(_BLOCK + 1, y, others, "left")
            if lever_connectors(net):
                canvas.box(
                    _BLOCK + 0.43, y - 0.07, _BLOCK + 0.57, y + 0.07, fill="#f2a33c", zorder=4
                )
            y += len(screws) * _PITCH
    canvas.box(0, -0.2, _BLOCK + 0.15, y - _PITCH + 0.2, fill="#eef6ee", zorder=0)
    return canvas.svg()


def board_svg(plan: Plan, uses: dict[str, str]) -> str:
    """`uses` is by what each leg is marked, which for a GPIO is its number."""
    canvas, header = Canvas(), plan.header
    marks = list(uses)
    half = (len(marks) + 1) // 2
    left, right = (header.left, header.right) if header else (marks[:half], marks[half:])
    canvas.box(0, -0.25, _WIDTH, _PITCH * len(left), fill="#eef6ee")
    if header:
        canvas.box(_WIDTH / 2 - 0.25, -0.42, _WIDTH / 2 + 0.25, -0.12, fill="white")
        canvas.text(_WIDTH / 2, -0.27, "USB", size=11)
    unshown = dict(uses)
    # The right side first, since the ground that is used is the one beside the supply.
    for x, way, legs in ((_WIDTH, 1, right), (0, -1, left)):
        inner, outer = ("right", "left") if way > 0 else ("left", "right")
        for row, mark in enumerate(legs):
            y, use = row * _PITCH, unshown.pop(mark, None)
            colour = PIN_COLOUR if use else _GREY
            name = f"GPIO {mark}" if mark.isdigit() else mark
            if header and header.numbered:
                number = row + 1 if way < 0 else 2 * len(legs) - row
                name = f"{number}: {name}" if way < 0 else f"{name} :{number}"
            canvas.dot((x, y), open=not use, color=colour, radius=0.13)
            canvas.text(x - 0.12 * way, y, name, inner, colour, 11)
            if use:
                canvas.text(x + 0.12 * way, y, use, outer)
    for row, (mark, use) in enumerate(unshown.items()):
        y = _PITCH * (len(left) + 1 + row)
        canvas.text(0, y, f"On the board's terminals, {mark}: {use}", "left")
    return canvas.svg()
