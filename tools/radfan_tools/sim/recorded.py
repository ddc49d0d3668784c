"""A recorded drive as a run, so that it is shown as a replay is."""

from functools import partial

from radfan_tools.config.load import load
from radfan_tools.config.recorder_spec import fan_columns
from radfan_tools.history.recording import Recording, fan_outputs
from radfan_tools.presets.fans import wired_outputs
from radfan_tools.presets.installation import AnyInstallation
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.sim.jobs import Job, Take
from radfan_tools.sim.trace import Row

_BASIS = "As the board recorded it. The dotted lines are the settings that it has now."
_OTHER_BASIS = "As the board recorded it, with other fans. The dotted lines are the usual settings."


def _play(installation: AnyInstallation, recording: Recording, take: Take) -> None:
    fans, slots = fan_columns(installation), wired_outputs(installation)
    places = {fan["name"]: place for place, fan in enumerate(recording.layout.fans)}
    for sample in recording.samples:
        own = [places.get(fan["name"]) for fan in fans]
        levels = [0 if place is None else sample.levels[place] for place in own]
        outputs = fan_outputs(fans, levels) | sample.outputs
        inputs = [
            None if isinstance(value, str) else round(value * SIGNALS[name].per_unit)
            for name in installation.inputs
            for value in [sample.inputs.get(name, "")]
        ]
        columns = [outputs.get(slot.column, 0) for slot in slots]
        reasons = [sample.reasons[place or 0] for place in own]
        take(Row(sample.time_ms, inputs, columns, reasons, sample.faults))


def recorded_job(installation: AnyInstallation, recording: Recording) -> Job:
    """`installation` is what the board has now."""
    basis = _BASIS
    if installation.preset.name != recording.layout.preset:
        installation, basis = load(recording.layout.preset, (), installation.units), _OTHER_BASIS
    unused = installation.inputs.keys() - recording.layout.inputs
    play, end_ms = partial(_play, installation, recording), recording.samples[-1].time_ms
    return Job(installation, end_ms, play, basis, unused, recording.notes)
