import io

from playwright.sync_api import expect

from host_tests.support import GM, LR, PRESETS, PWM
from host_tests.tools.logs.test_logs import mlg
from radfan_tools import api

LOG = "Time;Water;Note\n0;90;a\n5;105,5;b\n30;80;c\n50;80;d\n"


def test_every_presets_trace_is_cpythons(app):
    for preset in PRESETS:
        text, trace = api.init(preset), io.StringIO()
        api.simulate(text, "heat-soak", duration="3 min", trace=trace)
        app.load(text, f"{preset}.toml")
        app.go("Simulate")
        app.page.get_by_label("Drive").select_option("heat-soak")
        app.page.get_by_label("Length").fill("3 min")
        app.press("Run")
        expect(app.button("Run")).to_be_enabled()
        assert app.saved_by("Save the trace") == trace.getvalue()


def test_a_long_run_shows_progress_and_can_be_cancelled(app):
    app.load(api.init(GM))
    app.go("Simulate")
    app.page.get_by_label("Length").fill("2 h")
    app.press("Run")
    app.page.wait_for_function("() => document.querySelector('progress')?.value > 0.01")
    app.press("Cancel")
    expect(app.page.get_by_role("progressbar")).to_have_count(0)
    expect(app.result).to_have_count(0)

    app.page.get_by_label("Length").fill("soon")
    app.press("Run")
    expect(app.page.get_by_role("alert")).to_contain_text("soon")

    app.page.get_by_label("Length").fill("5 min")
    app.press("Run")
    expect(app.page.locator(".js-plotly-plot")).to_contain_text("Temperature, °C")
    app.fits_every_width("simulate")

    app.page.get_by_label("Compare with").select_option(PWM)
    app.press("Compare")
    rows = api.compare(api.init(GM), api.init(PWM), "traffic-jam", duration="5 min")
    expected = [name + ours + theirs for name, (ours, theirs) in rows.items()]
    expect(app.page.locator("table").first.locator("tbody tr")).to_have_text(expected)
    app.fits_every_width("compare")
    app.load(api.init(LR), "another.toml")
    app.go("Simulate")
    app.sees("Your set-up has changed since this.")


def test_a_dropped_log(app):
    text, trace = api.init(LR), io.StringIO()
    app.load(text)
    app.go("Simulate")
    app.pick("Choose a log or a capture", ("photo.csv", b"\xff\xd8\0\0"))
    expect(app.page.get_by_role("alert")).to_contain_text("photo.csv is not a text file")

    app.drop("x.csv", LOG.replace("Water", "Probe"))
    expect(app.page.get_by_role("alert")).to_contain_text("Columns and units")
    app.page.locator("summary", has_text="Columns and units").click()
    app.page.get_by_label("Column of coolant_c").fill("Probe")
    app.page.get_by_label("Unit of coolant_c").fill("C")
    app.press("Replay x.csv again")
    app.sees("1 start")
    api.replay(text, LOG, trace=trace)
    assert app.saved_by("Save the trace") == trace.getvalue()


def test_a_binary_log_and_a_capture(app):
    app.load(api.init("single-relay", ecu="rusefi"))
    app.go("Simulate")
    frames = "".join(f"({tenth / 10}) can0 203#0000A0\n" for tenth in range(50))
    app.pick("Choose a log or a capture", ("bus.log", frames), ("drive.mlg", mlg(2, timed=True)))
    expect(app.result).to_contain_text("bus.log and drive.mlg")
    expect(app.result).to_contain_text("P0217")
    app.go("Set up")
    app.drop("cool.csv", "time_s,coolant_c\n0,85\n5,85\n")
    expect(app.result).to_contain_text("Peak coolant85 °C")
    app.drop("bus.log", frames)
    expect(app.result).to_contain_text("P0217")
