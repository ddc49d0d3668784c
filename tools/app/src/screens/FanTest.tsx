import { signal } from "@preact/signals";
import { engine } from "../engine/engine";
import { NotRunning } from "../parts/BoardBar";
import { Button, FileButton, Grid, Lines, Select, Typed } from "../parts/controls";
import { Plot } from "../parts/Plot";
import { Result } from "../parts/Result";
import { Asking, marked, StopBar } from "../parts/testing";
import { active, fanReport, job, prompt, runFanTest, steps } from "../state/bench";
import { dashboard, link } from "../state/board";
import { download, readSetup, textOf } from "../state/files";
import { notice } from "../state/notice";

const FANS = { main: "The main fan, or the only one", aux: "The auxiliary fan" };

const good = signal<{ name: string; text: string } | null>(null);
const whichFan = signal("main");

async function chooseGood([file]: File[]) {
  if (!file) return;
  const chosen = { name: file.name, text: await textOf(file) };
  await engine.call("check_fan_result", chosen);
  good.value = chosen;
}

async function writeInto(files: File[], text: string) {
  const { name, setup } = await readSetup(files);
  const changed = await engine.call("with_fan", {
    source: setup.source,
    text,
    fan: whichFan.value,
  });
  download(name, changed, "application/toml");
  notice.value = { tone: "good", text: `${name}, with this fan's figures, is in your downloads.` };
}

function Verdict() {
  const result = fanReport.value;
  if (!result) return null;
  const saves = (
    <>
      <Button label="Save the result" onClick={() => download("fan.json", result.text)} />
      <Button
        label="Save the log of all your fans"
        onClick={() => download("fan-tests.csv", `\ufeff${result.log}`, "text/csv")}
      />
    </>
  );
  return (
    <>
      <Result title={`Fan test: ${marked(result.headline)}`} of={result} buttons={saves}>
        <p>
          {result.job && `Job or part: ${result.job}. `}
          {result.date}.{result.demo && " This was a made-up fan, on the demo board."}
        </p>
        <Lines lines={result.remarks} />
        <Grid headings={result.headings} rows={result.rows} />
        {result.chart && <Plot chart={result.chart} />}
      </Result>
      <section class="card" hidden={result.headline.startsWith("FAIL")}>
        <Select
          label="In your car it will be"
          value={whichFan.value}
          options={FANS}
          onPick={(fan) => {
            whichFan.value = fan;
          }}
        />
        <FileButton
          label="Write it into my car's file"
          multiple
          onFiles={(files) => writeInto(files, result.text)}
        />
      </section>
    </>
  );
}

function Test() {
  if (!dashboard.value) return <NotRunning />;
  if (!dashboard.value.is_tester) {
    return (
      <p>
        This board is set up for a car. To test a loose fan, <a href="#choose">choose</a> the fan
        tester and install it.{link.value?.demo && " Or disconnect, and use the demo board here."}
      </p>
    );
  }
  if (active.value === "fan test") {
    return (
      <section class="card">
        {prompt.value ? (
          <Asking asked={prompt.value} />
        ) : (
          <p class="question">Testing. Keep clear, and keep this tab in view.</p>
        )}
        <Lines lines={steps.value.map((step) => step.title)} />
      </section>
    );
  }
  return (
    <section class="card">
      <p>It measures the fan on your tester, and gives a verdict in five minutes at most.</p>
      <Typed label="Job or part number, if you have one" text={job} />
      {good.value && <p>It will be compared with {good.value.name}.</p>}
      <div class="buttons">
        <Button label="Test the fan" primary onClick={() => runFanTest(good.value)} />
        <FileButton label="Compare with a good fan's result" onFiles={chooseGood} />
        {good.value && (
          <Button
            label="Do not compare"
            onClick={() => {
              good.value = null;
            }}
          />
        )}
      </div>
    </section>
  );
}

export function FanTest() {
  return (
    <>
      <Test />
      <Verdict />
      <StopBar />
    </>
  );
}
