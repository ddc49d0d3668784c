"""One record for each input, output and chip; and the example in docs/extending.md."""

import dataclasses
import os
import re
import shutil
import subprocess
import sys

import pytest

from host_tests.support import ROOT
from radfan_tools.schema.chips import CHIPS
from radfan_tools.schema.inputs import SIGNALS
from radfan_tools.schema.outputs import OUTPUTS

RECORDS = [SIGNALS["oil_c"], SIGNALS["fans_on"], OUTPUTS["idle_up"], CHIPS["esp32"]]


@pytest.mark.parametrize("record", [*RECORDS, SIGNALS["oil_c"].rule])
def test_a_record_that_lacks_any_fact_cannot_be_made(record):
    facts = {field.name: getattr(record, field.name) for field in dataclasses.fields(record)}
    assert type(record)(**facts) == record
    not_a_switchs = {"per_unit", "codes"} if record is SIGNALS["fans_on"] else set()
    for name in facts.keys() - not_a_switchs:
        with pytest.raises(TypeError, match=name):
            type(record)(**{key: value for key, value in facts.items() if key != name})


@pytest.mark.parametrize(("fact", "words"), [({"name": "oil"}, "unit"), ({"codes": ()}, "codes")])
def test_nor_can_one_whose_facts_do_not_fit(fact, words):
    with pytest.raises(ValueError, match=words):
        dataclasses.replace(SIGNALS["oil_c"], **fact)


def test_a_new_extra_input_is_one_firmware_file_and_one_record(tmp_path):
    for name in ("firmware", "tools", "boards"):
        shutil.copytree(ROOT / name, tmp_path / name)
    section = (ROOT / "docs/extending.md").read_text().partition("## An extra input")[2]
    rule, record = re.findall(r"```python\n(.*?)```", section, re.DOTALL)[:2]
    (tmp_path / "firmware/radfan/strategies/extras/intake.py").write_text(rule)
    with (tmp_path / "tools/radfan_tools/schema/extra_inputs.py").open("a") as file:
        file.write(record)
    program = """
from radfan_tools import api
text = api.edit(api.init("single-relay"), {
    "inputs.intake_c": {"pin": 28, "sensor": "gm", "pullup": "1k"}, "intake.on_above": "65 C"})
log = "Time (s),Intake Air Temp (C),ECT (C)\\n0,40,80\\n5,70,\\n20,40,\\n30,open,\\n40,,\\n"
run = api.replay(text, log)
print(api.check(text), run.timeline, api.chart(run), api.wiring(text).parts, sep="\\n")
print(api.simulate(text, "traffic-jam", duration="2 s").figures["Faults"])
print(api.check(text.replace("65 C", "55.2 C")).problems, len(api.build(text)))
"""
    paths = os.pathsep.join(str(tmp_path / name) for name in ("firmware", "tools"))
    said = subprocess.check_output(
        [sys.executable, "-c", program], env=os.environ | {"PYTHONPATH": paths}, text=True
    )
    for words in (
        "problems=[]",
        "intake air is above 65 °C",
        "on      intake air hot (intake 70",
        "P0113 intake air temperature sensor open",
        "on      intake air sensor failed",
        "65: intake.on_above",
        "Temperature sensor for intake_c",
        "\nnone\n",
        "noise in the reading crosses both",
    ):
        assert words in said
