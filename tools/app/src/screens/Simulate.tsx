import { signal } from "@preact/signals";
import { useEffect, useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Setup, Titles } from "../engine/types";
import {
  Button,
  Changes,
  FileButton,
  Fold,
  Grid,
  Lines,
  Message,
  NeedsValid,
  Select,
  Typed,
} from "../parts/controls";
import { warmUpPlots } from "../parts/Plot";
import { Result } from "../parts/Result";
import { RunReport } from "../parts/RunReport";
import { readSetup, textOf } from "../state/files";
import {
  cancel,
  compareWith,
  log,
  outcome,
  progress,
  replay,
  rival,
  rivals,
  simulate,
  warmUp,
} from "../state/runs";
import { library } from "../state/work";

const PINNED = "The set-up that you pinned";

// They outlast a visit to another screen, which is how a setting is changed between two runs.
const scenario = signal("traffic-jam");
const ownScenario = signal<{ name: string; text: string } | null>(null);
const duration = signal("");

async function openScenario([file]: File[]) {
  if (!file) return;
  ownScenario.value = { name: file.name, text: await textOf(file) };
  scenario.value = ownScenario.value.text;
}

async function openRival(files: File[]) {
  const { name, setup } = await readSetup(files);
  compareWith(`The file ${name}`, setup.source);
}

function Rival({ setup }: { setup: Setup }) {
  const own = Object.fromEntries(Object.keys(rivals.value).map((name) => [name, name]));
  const options = { "": "Nothing", ...own, ...library.value?.presets };
  return (
    <fieldset class="card" disabled={progress.value !== null}>
      <Select label="Compare with" value={rival.value} options={options} onPick={compareWith} />
      <p>To see what a change does, pin this set-up, change it, and then compare.</p>
      <div class="buttons">
        <Button label="Pin this set-up" onClick={() => compareWith(PINNED, setup.source)} />
        <FileButton label="Compare with a file" multiple onFiles={openRival} />
      </div>
    </fieldset>
  );
}

function Scenarios({ units }: { units: string }) {
  const [titles, setTitles] = useState<Titles>({});
  useEffect(() => void engine.call("scenarios", { units }).then(setTitles), [units]);
  const own = ownScenario.value;
  const options = { ...titles, ...(own && { [own.text]: own.name }) };
  const length = duration.value.trim() && `, run for ${duration.value}`;
  const title = (options[scenario.value] ?? scenario.value) + length;
  const pick = (name: string) => {
    scenario.value = name;
  };
  return (
    <section class="card">
      <h2>A made-up drive</h2>
      <Select label="Drive" value={scenario.value} options={options} onPick={pick} />
      <Typed label="Length, such as 20 min" placeholder="The drive's own" text={duration} />
      <div class="buttons">
        <Button
          label={rival.value ? "Compare" : "Run"}
          primary
          disabled={progress.value !== null}
          onClick={() => simulate(title, scenario.value, duration.value)}
        />
        <FileButton label="Open a scenario file" onFiles={openScenario} />
      </div>
    </section>
  );
}

function Logs({ setup: { form } }: { setup: Setup }) {
  const now = log.value;
  const inputs = [...form.connections.filter(({ wired }) => wired), ...form.tables].flatMap(
    ({ key }) => /^(?:can_)?inputs\.(.*)/.exec(key)?.[1] ?? [],
  );
  const entry = (name: string, what: string, kind: "columns" | "units") => (
    <input
      type="text"
      aria-label={`${what} of ${name}`}
      placeholder={what}
      value={now?.[kind][name] ?? ""}
      onInput={({ currentTarget: { value } }) => {
        log.value = now && { ...now, [kind]: { ...now[kind], [name]: value } };
      }}
    />
  );
  return (
    <section class="card drop" aria-label="Your own log">
      <h2>Your own log</h2>
      <p>
        Choose a log from Torque, TunerStudio or another logger, or a CAN capture, or one of each
        together. You can drop them anywhere on this page.
      </p>
      <div class="buttons">
        <FileButton
          label="Choose a log or a capture"
          multiple
          onFiles={async (files) => replay(files)}
        />
        {now && (
          <Button
            label={`Replay ${now.files.map((file) => file.name).join(" and ")} again`}
            onClick={() => replay()}
          />
        )}
      </div>
      {now && (
        <Fold title="Columns and units">
          <p>Fill these in only where radfan cannot tell. They are for this log alone.</p>
          {["time_s", ...inputs].map((name) => (
            <div class="column-choice" key={name}>
              <code>{name}</code>
              {entry(name, "Column", "columns")}
              {entry(name, "Unit", "units")}
            </div>
          ))}
        </Fold>
      )}
    </section>
  );
}

function Progress() {
  if (progress.value === null) return null;
  return (
    <div class="card bar pinned">
      <progress value={progress.value || undefined} aria-label="Progress" />
      <span>{Math.round(100 * progress.value)} %</span>
      <Button label="Cancel" onClick={cancel} />
    </div>
  );
}

function Outcome({ setup }: { setup: Setup }) {
  if (!outcome.value) return null;
  const { found, names, title, text } = outcome.value;
  const stale = text !== setup.source.text && (
    <Message tone="warning" text="Your set-up has changed since this. Run it again." />
  );
  if ("chart" in found) {
    return (
      <RunReport title={`${names[0]}: ${title}`} run={found}>
        {stale}
      </RunReport>
    );
  }
  const figures = Object.entries(found.figures).map(([name, pair]) => [name, ...pair]);
  return (
    <Result title={title} of={found}>
      {stale}
      <Grid headings={["", ...names]} rows={figures} />
      {found.differences.length ? (
        <Changes headings={["Settings that differ", "A", "B"]} changes={found.differences} />
      ) : (
        <p>No setting differs.</p>
      )}
      <Lines lines={[found.basis, ...found.notes]} />
    </Result>
  );
}

export function Simulate({ setup }: { setup: Setup }) {
  useEffect(() => {
    warmUp();
    void warmUpPlots();
  }, []);
  if (!setup.valid) return <NeedsValid problems={setup.problems} />;
  return (
    <>
      <p>
        The real firmware runs against a model of a car. The model is not your car, so use it to
        compare settings, and not to predict a temperature.
      </p>
      <div class="pair">
        <Scenarios units={setup.form.units} />
        <Logs setup={setup} />
        <Rival setup={setup} />
      </div>
      <Progress />
      <Outcome setup={setup} />
    </>
  );
}
