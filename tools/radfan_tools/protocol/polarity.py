"""Which PWM fans have been seen, on the bench, to speed up when they are told to."""

import hashlib
import json
from collections.abc import Iterator

from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.protocol.console import Reply
from radfan_tools.schema.wires import FanSignalOutput
from radfan_tools.words import Message, Remedy


def polarity_keys(installation: AnyInstallation) -> dict[str, str]:
    """By output. A key changes with anything that changes the signal."""
    return {
        name: hashlib.sha256(json.dumps(wire.spec()).encode()).hexdigest()[:8]
        for name, wire in installation.outputs.items()
        if isinstance(wire, FanSignalOutput)
    }


def polarity_warnings(installation: AnyInstallation, hello: Reply) -> Iterator[str]:
    for name, key in polarity_keys(installation).items() if installation.preset.in_a_car else ():
        if key not in hello["confirmed"]:
            words = (
                "The {} fan's PWM polarity is not confirmed. If it is reversed, the fan stops when "
                "the engine is hottest, so {} before you drive."
            )
            yield Message(words, name, Remedy.BENCH)
