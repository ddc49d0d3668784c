import type { Step } from "../engine/types";
import { NotRunning } from "../parts/BoardBar";
import { Button, Grid, sentence } from "../parts/controls";
import { Fan } from "../parts/instruments";
import { Result } from "../parts/Result";
import { Asking, marked, StopBar } from "../parts/testing";
import { active, hold, prompt, report, runTest, steps } from "../state/bench";
import { dashboard } from "../state/board";

function Steps({ list }: { list: Step[] }) {
  const rows = list.map(({ verdict, title, remedy }) => [marked(verdict), title, remedy]);
  return list.length ? <Grid headings={["Result", "Step", "What to check"]} rows={rows} /> : null;
}

function Verdict() {
  const result = report.value;
  if (!result) return null;
  return (
    <Result title={`Bench test: ${marked(result.verdict)}`} of={result}>
      <p>
        {result.title}. {result.date}.{result.demo && " This was the demo board, not a real one."}
      </p>
      <Steps list={result.steps} />
    </Result>
  );
}

function Tests() {
  const now = dashboard.value;
  if (!now) return <NotRunning />;
  const testing = active.value === "test";
  return (
    <>
      <section class="card">
        <h2>Step by step</h2>
        {!testing && (
          <>
            <p>It checks each input with you, and then runs each fan at each speed.</p>
            <Button
              label="Start the test"
              primary
              disabled={!!active.value}
              onClick={() => runTest()}
            />
          </>
        )}
        {testing &&
          (prompt.value ? <Asking asked={prompt.value} /> : <p class="question">Working…</p>)}
        {testing && <Steps list={steps.value} />}
      </section>
      <section class="card">
        <h2>Run a fan by hand</h2>
        <p>
          Keep hands, tools and leads clear. The fan runs until you press Stop or leave this screen.
        </p>
        {now.fans.map((fan) => (
          <div class="bar" key={fan.name}>
            <Fan fan={fan} />
            <fieldset class="buttons" aria-label={`Speed of ${fan.name}`} disabled={testing}>
              {now.speeds.map((speed) => (
                <button type="button" key={speed} onClick={() => hold(fan.name, speed)}>
                  {sentence(speed)}
                </button>
              ))}
            </fieldset>
          </div>
        ))}
      </section>
    </>
  );
}

export function Bench() {
  return (
    <>
      <Verdict />
      <Tests />
      <StopBar />
    </>
  );
}
