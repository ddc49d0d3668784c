"""When a bench override may be in force, and when it must be."""

from radfan_proof.faults.oracle.board import SLACK_MS, Board
from radfan_proof.faults.spans import NEVER, Maybe, held, perhaps, span, union

_LASTS_MS = 8000
_SLACK_MS = 400
_NOTICED_MS = 400


def overrides(board: Board, verb: str, ended_by: Maybe) -> dict[tuple[str, str], Maybe]:
    """By the arguments of each such request that the board accepted."""
    # A request acts at some time between its sending and its reply.
    accepted = [
        (request.sent_ms, request.accepted_ms, request.line.split())
        for request in board.recording.requests
        if request.accepted_ms
    ]
    renewals = [(sent, replied) for sent, replied, words in accepted if words[0] in (verb, "keep")]
    releases = [(sent, replied) for sent, replied, words in accepted if words[0] == "release"]
    alive = Maybe(
        union(span(replied, sent + _LASTS_MS - _SLACK_MS) for sent, replied in renewals),
        union(span(sent, replied + _LASTS_MS + _SLACK_MS) for sent, replied in renewals),
    )
    ends = ~alive | Maybe(
        union(span(replied + _SLACK_MS, replied + 2 * _SLACK_MS) for _, replied in releases)
        | held(ended_by.surely, _NOTICED_MS)
        | board.restarting,
        union(span(sent, replied + _SLACK_MS) for sent, replied in releases)
        | ended_by.possibly
        | board.down,
    )
    found: dict[tuple[str, str], Maybe] = {}
    for sent_ms, replied_ms, words in accepted:
        if words[0] == verb:
            begun_ms = replied_ms + SLACK_MS
            active = Maybe(span(replied_ms, begun_ms), span(sent_ms, begun_ms)).until(ends)
            active &= ~perhaps(span(sent_ms, begun_ms))
            found[words[1], words[2]] = found.get((words[1], words[2]), NEVER) | active
    return found
