"""The wiring sheet. `make verify` simulates its circuits."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from host_tests.support import (
    AFTER_RUN,
    BARE_BOARDS,
    GM,
    HONDA,
    LR,
    LR_TIMER,
    MODULE,
    ONE_PWM,
    PRESETS,
    PWM,
    RELAY,
    ROOT,
    SHARED,
    TWO_SPEED,
    VEHICLES,
)
from radfan_proof.every_state import every_extra_and_can, everything_wired
from radfan_proof.fake_board import load_setup
from radfan_proof.faults.setups import draw_setup
from radfan_proof.spice.joints import loose_ends
from radfan_tools import api
from radfan_tools.config.load import load
from radfan_tools.diagram import lists
from radfan_tools.diagram.circuits import circuits, circuits_of
from radfan_tools.diagram.netlist import Circuit, Netlist, Part, Sketch
from radfan_tools.diagram.plan import Plan
from radfan_tools.diagram.sheet import wiring_of
from radfan_tools.presets import all_presets
from radfan_tools.presets.circuit import (
    BATTERY,
    GROUND,
    Branch,
    Contact,
    Dropper,
    Motor,
    switched_fan,
)
from radfan_tools.schema.headers import HEADERS
from radfan_tools.schema.outputs import OutputSlot

WAKE = "outputs.fan_wake.pin=22"


def sheet(preset, *settings):
    return wiring_of(load(preset, settings))


def words(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())


def wires(preset, *settings):
    plan = Plan(load(preset, settings))
    netlist = Netlist(circuits_of(plan))
    return [
        (lists.leg_text(netlist, start), lists.leg_text(netlist, end), str(gauge))
        for start, end, gauge in lists.car_wires(netlist, plan.gauge)
    ]


@pytest.mark.parametrize("everything", [False, True])
@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.grid(5)
def test_the_diagram_shows_every_pin_and_the_warning(radfan, preset, everything):
    settings = everything_wired(preset) if everything else ()
    result = radfan("wiring", preset, *(f"--set={setting}" for setting in settings))
    assert "key out" in result.out
    drawn = " ".join(" ".join(ElementTree.parse("wiring.svg").getroot().itertext()).split())
    assert "key out" in drawn
    installation = load(preset, settings)
    for wire in (*installation.inputs.values(), *installation.outputs.values()):
        assert re.search(rf"GPIO {wire.pin}\b", drawn)


def test_the_sheet_is_one_offline_page_with_every_section(radfan):
    assert "print it" in radfan("wiring", GM, "-o", "sheet.HTML").out
    html = Path("sheet.HTML").read_text("utf-8")
    page = BeautifulSoup(html, "html.parser")
    assert [h.text for h in page.find_all("h2")] == [
        *("If the board dies", "Parked drain", "Before you wire it", "Diagrams", "Shopping list"),
        *("Joints in the box", "Wires in the car", "Meter checks before first power"),
    ]
    assert not page.find_all(["script", "link", "img", "image"])
    assert all(text in words(html) for text in ("VSYS, leg 39", "GPIO 26, leg 31", "terminal 87a"))


def test_another_kind_of_file_is_refused(radfan):
    result = radfan("wiring", GM, "-o", "sheet.pdf")
    assert (result.status, Path("sheet.pdf").exists()) == (1, False)
    assert "print the sheet from a web browser" in result.err


@pytest.mark.parametrize("output", ["w.svg", "w.html"])
def test_a_users_text_stays_text(radfan, output):
    hostile = "<script>&amp;$x$</svg>"
    Path("b.toml").write_text(
        f'title = "{hostile}"\nchip = "rp2040"\nanalogue = [26, 27, 28]\ndigital = [1,2,3,4,5,6]\n'
        f'notes = ["{hostile}"]\nsupply_leg = "{hostile}"'
    )
    assert radfan("wiring", LR, "--set", "board=b.toml", "-o", output).status == 0
    text = Path(output).read_text("utf-8")
    assert "<script" not in text
    assert hostile in (
        words(text) if "html" in output else "".join(ElementTree.XML(text).itertext())
    )


@pytest.mark.parametrize("board", BARE_BOARDS)
@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.grid(7)
def test_nothing_joins_nothing_on_any_board(preset, board):
    assert list(loose_ends(Netlist(circuits(load(preset, [f"board={board}"]))))) == []


@pytest.mark.parametrize("number", range(60))
@pytest.mark.grid(5)
def test_nor_with_any_options(number):
    setup = draw_setup(number)
    assert list(loose_ends(Netlist(circuits(load_setup(setup.reference, setup.overrides))))) == []


def test_nor_with_every_extra_and_can():
    assert list(loose_ends(Netlist(circuits(load(PWM, every_extra_and_can(PWM)))))) == []


def test_loose_ends_are_seen():
    sketch = Sketch()
    sketch.row(0, 0, "lonely", Part("resistor", "1k"), 1)
    sketch.row(0, 1, Part("lamp", "lamp", place="car"), Part("resistor", "2k"))
    found = "\n".join(loose_ends(Netlist([Circuit("Test", (sketch,))])))
    for fault in (
        "R1 1k, end 1 joins nothing",
        "in the air",
        '"lonely" is written only once',
        "no terminal",
    ):
        assert fault in found


def test_wires_join_at_a_point_and_not_where_they_cross():
    sketch, parts = Sketch(), [Part("resistor", name) for name in "abc"]
    sketch.row(0, 0, parts[0], 2)
    sketch.drop(1.5, 0, parts[1])
    sketch.drop(2.5, -2, parts[2], 2)
    joined = [
        {leg.part.label for leg in net.legs} for net in Netlist([Circuit("", (sketch,))]).nets
    ]
    assert [names for names in joined if len(names) > 1] == [{"a", "b"}]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_wire_list_reaches_every_leg_in_the_car(preset):
    plan = Plan(load(preset, everything_wired(preset)))
    netlist = Netlist(circuits_of(plan))
    listed = {leg for wire in lists.car_wires(netlist, plan.gauge) for leg in wire[:2]}
    for net in netlist.nets:
        new = {leg for leg in net.legs if lists.is_outside(leg) and leg.part.place != "factory"}
        ready = any(leg.part.place == "factory" or leg.part.symbol == "winding" for leg in net.legs)
        assert new <= listed or ready


def test_one_relays_heavy_wires_from_end_to_end():
    assert [wire[:2] for wire in wires(RELAY) if wire[2] == "4 mm², 10 AWG"] == [
        ("battery +", "F7 (30 A fuse), in"),
        ("F7 (30 A fuse), out", "K1 fan relay, terminal 30"),
        ("ground stud", "fan, -"),
        ("K1 fan relay, terminal 87", "fan, +"),
    ]


@pytest.mark.parametrize(
    ("amps", "fuse", "wire", "relay"),
    [
        (2, "5 A", "0.75 mm², 18 AWG", "mini"),
        (10, "15 A", "1.5 mm², 14 AWG", "mini"),
        (10.1, "20 A", "2.5 mm², 12 AWG", "mini"),
        (26, "40 A", "6 mm², 8 AWG", "mini"),
        (27, "40 A", "6 mm², 8 AWG", "maxi"),
        (42, "60 A", "10 mm², 6 AWG", "maxi"),
    ],
)
def test_sizes_follow_the_fans_current(amps, fuse, wire, relay):
    setting = f"wiring.fan_current={amps}A"
    start, _, gauge = next(w for w in wires(RELAY, setting) if w[1].endswith("terminal 30"))
    assert (f"({fuse} fuse)" in start, gauge) == (True, wire)
    assert any(f"{relay} ISO" in name for name in sheet(RELAY, setting).parts)


def count(parts, text):
    return sum(quantity for name, quantity in parts.items() if text in name)


def test_the_shopping_list_has_this_installations_parts():
    parts = sheet(GM, "inputs.coolant_c.pullup=220").parts
    assert parts["Resistor, 220 ohm, 1 %, 1 W"] == 1
    assert (count(parts, "Automotive relay"), count(parts, "changeover")) == (5, 1)
    assert (count(parts, "sensor for coolant_c"), count(parts, "Transducer")) == (1, 1)
    assert count(sheet(MODULE).parts, "Freewheel diode") == 1
    assert count(sheet(LR).parts, "Automotive relay") == 3  # Each fan's, and the backup's pilot.


@pytest.mark.parametrize("preset", VEHICLES)
def test_only_after_run_has_a_permanent_feed(preset):
    for enabled, feed in (("false", "switched 12 V"), ("true", "battery +")):
        assert wires(preset, f"after_run.enabled={enabled}")[0][:2] == (feed, "F1 (2 A fuse), in")


def test_the_parked_drain_steers_the_user():
    assert sheet(GM).parked_drain[0].startswith("0 Ah a month")
    permanent = " ".join(sheet(LR).parked_drain)
    assert re.search(r"About \d+ Ah a month", permanent)
    pin = re.search(r"power_hold = { pin = (\d+) }", permanent)[1]
    assert "About 0.08 Ah a month" in sheet(LR, f"outputs.power_hold.pin={pin}").parked_drain[0]


@pytest.mark.parametrize(
    ("preset", "settings", "said"),
    [
        (GM, (), "The fans stop."),
        (PWM, (), "main and aux run at full"),
        (PWM, (WAKE,), "because fan_wake cuts their power"),
        (PWM, (AFTER_RUN,), "until the battery is flat"),
        (ONE_PWM, ("outputs.main.profile=ford",), "gives it a signal for full speed"),
        (ONE_PWM, ("outputs.main.max_duty=80",), "gives it a signal for full speed"),
        (RELAY, ("outputs.fan_relay.normally_closed=true",), "fan_relay run at full"),
        (RELAY, ("coolant.on_above=113C",), "At about 117 °C"),
        (LR_TIMER, (), "X113"),
    ],
)
@pytest.mark.grid(3)
def test_if_the_board_dies(preset, settings, said):
    assert said in " ".join(sheet(preset, *settings).if_the_board_dies)


def test_24_volts_changes_the_parts():
    parts = " ".join(sheet(HONDA, 'battery.system="24 V"', "inputs.battery_v.top=220k").parts)
    assert all(text in parts for text in ("5KP58A", "R-78HB5.0", "relay, 24 V", "1000 µF, 100 V"))
    assert not any(text in parts for text in ("5KP33A", "Pololu", "relay, 12 V"))


def test_nothing_goes_to_an_ecus_sensor_ground():
    ends = [end for wire in wires(RELAY, SHARED) for end in wire[:2] if "the ECU's" in end]
    assert set(ends) == {"the ECU's main ground point", "the ECU's, sensor wire"}


def test_the_timer_needs_only_its_socket():
    listed = " ".join(end for wire in wires(LR_TIMER) for end in wire[:2])
    assert all(text in listed for text in ("terminal 9: BP", "BG (black/green)", "K127"))
    assert not any(text in listed for text in ("M113", "K109", "battery +"))
    assert "find the wires" in sheet(LR_TIMER).html


def test_us_units_reach_the_whole_sheet():
    text = words(api.wiring(api.init(LR, units="us")).html)
    assert "237 °F" in text
    assert "°C" not in text.replace("105 °C", "")  # A capacitor is sold by that rating.


def test_a_picos_leg_numbers():
    number = HEADERS["pico"].leg_number
    marks = ("0", "2", "15", "16", "22", "26", "AGND", "28", "3V3", "GND", "VSYS", "VBUS")
    assert list(map(number, marks)) == [1, 4, 20, 21, 29, 31, 33, 34, 36, 38, 39, 40]


def test_a_users_circuit_that_would_tangle_is_drawn_with_labels(monkeypatch):
    installation = load(TWO_SPEED)
    circuit = (
        Branch(BATTERY, (Contact("low", "low"),), "a"),
        Branch(
            BATTERY,
            (
                Contact("high", "high"),
                Motor("one"),
            ),
            "b",
        ),
        Branch("b", (Dropper(),), "a"),
        Branch("a", (Motor("two"),), "b"),
        Branch("b", (), GROUND),
    )
    monkeypatch.setattr(installation.preset, "circuit", circuit)
    netlist = Netlist(circuits(installation))
    assert list(loose_ends(netlist)) == []
    (net,) = (net for net in netlist.nets if net.name == "a")
    assert any(leg.part.label == "two" for leg in net.legs)


def own_preset(monkeypatch, base, **attributes):
    preset = type("Own", (type(all_presets()[base]),), {"name": "own", **attributes})()
    monkeypatch.setitem(all_presets(), "own", preset)


def test_a_feed_that_two_motors_share_is_sized_for_both(monkeypatch):
    own_preset(monkeypatch, LR, circuit=all_presets()[LR_TIMER].circuit)
    assert any(
        "(60 A fuse)" in start and gauge == "10 mm², 6 AWG" for start, _, gauge in wires("own")
    )
    assert "one feed carries 80 A" in sheet("own", "wiring.fan_current=40A").html


def test_a_preset_with_both_kinds_of_fan_has_both_drawn(monkeypatch):
    pusher = OutputSlot("pusher", "The pusher's coil", fan="pusher")
    outputs = (*all_presets()[ONE_PWM].outputs, pusher)
    pwm_only = all_presets()[ONE_PWM]._wired_fans
    circuit = (switched_fan("pusher", "pusher", "pusher"),)
    wiring = {"outputs": outputs, "circuit": circuit, "patterns": None}
    own_preset(monkeypatch, ONE_PWM, _wired_fans=pwm_only, **wiring)
    assert list(loose_ends(Netlist(circuits(load("own"))))) == []
    assert {"pusher, +", "main fan, +"} <= {end for wire in wires("own") for end in wire[:2]}


def test_a_board_file_that_does_not_say_its_supply_gets_a_warning():
    old = ROOT / "host_tests/release_0_1/pulled.toml"
    assert "5 V is assumed" in wiring_of(load(old)).html
    assert not any("is assumed" in sheet(LR_TIMER, f"board={name}").html for name in BARE_BOARDS)


def test_many_relays_on_24_volts_get_a_larger_converter():
    settings = ["board=esp32-devkit", 'battery.system="24 V"', "inputs.battery_v.top=220k"]
    settings += ["outputs.warning_lamp.pin=16", "outputs.idle_up.pin=17"]
    assert count(sheet(GM, *settings).parts, "TSR 1-4850WI") == 1


def test_no_two_fuses_share_a_name_with_the_factorys():
    assert "F3" not in Netlist(circuits(load(LR_TIMER))).references.values()
