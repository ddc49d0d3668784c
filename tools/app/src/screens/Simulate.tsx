import { signal } from "@preact/signals";
import { useEffect, useRef, useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Setup, Source, Titles } from "../engine/types";
import { FileButton, Fold, Grid, Message, NeedsValid, Select } from "../parts/controls";
import { warmUpPlots } from "../parts/Plot";
import { RunReport } from "../parts/RunReport";
import { bytesOf, readSetup, textOf } from "../state/files";
import { attempt } from "../state/notice";
import { cancel, outcome, perform, progress, warmUp } from "../state/runs";
import { fileName, library } from "../state/work";

const PINNED = "The set-up that you pinned";

// They outlast a visit to another screen, which is how a setting is changed between two runs.
const scenario = signal("traffic-jam");
const ownScenario = signal<{ name: string; text: string } | null>(null);
const duration = signal("");
const rival = signal("");
const rivals = signal<Record<string, Source>>({});
const log = signal<File | null>(null);
const capture = signal<File | null>(null);
const columns = signal<Titles>({});
const units = signal<Titles>({});

function Scenarios({ setup }: { setup: Setup }) {
  const { source, form } = setup;
  const [titles, setTitles] = useState<Titles>({});
  useEffect(() => {
    void engine.call("scenarios", { units: form.units }).then(setTitles);
  }, [form.units]);
  const own = ownScenario.value;
  const options = { ...titles, ...(own && { [own.text]: own.name }) };
  const plan = { source, scenario: scenario.value, duration: duration.value };
  const length = duration.value.trim() && `, run for ${duration.value}`;
  const title = (options[scenario.value] ?? scenario.value) + length;
  const presets = library.value?.presets ?? {};
  const others = {
    "": "Nothing",
    ...Object.fromEntries(Object.keys(rivals.value).map((name) => [name, name])),
    ...presets,
  };
  const addRival = (name: string, other: Source) => {
    rivals.value = { ...rivals.value, [name]: other };
    rival.value = name;
  };
  const run = () =>
    perform(async (runner) => {
      const name = rival.value;
      if (!name) return { title, run: await runner.call("simulate", plan) };
      const stock = () => engine.call("init", { preset: name, units: form.units });
      const other = rivals.value[name] ?? (await stock()).source;
      const comparison = await runner.call("compare", { ...plan, other });
      return { title, comparison, names: [fileName.value, presets[name] ?? name] };
    });
  return (
    <section class="card">
      <h2>A made-up drive</h2>
      <Select
        label="Drive"
        value={scenario.value}
        options={options}
        onPick={(name) => {
          scenario.value = name;
        }}
      />
      <div class="pair">
        <label class="labelled">
          <span>Length, such as 20 min</span>
          <input
            type="text"
            placeholder="The drive's own"
            value={duration.value}
            onInput={(event) => {
              duration.value = event.currentTarget.value;
            }}
          />
        </label>
        <Select
          label="Compare with"
          value={rival.value}
          options={others}
          onPick={(name) => {
            rival.value = name;
          }}
        />
      </div>
      <div class="buttons">
        <button type="button" class="primary" disabled={progress.value !== null} onClick={run}>
          {rival.value ? "Compare" : "Run"}
        </button>
      </div>
      <Fold title="Your own drive or rival">
        <p>To see what a change does, pin this set-up, change it, and then compare.</p>
        <div class="buttons">
          <button type="button" onClick={() => addRival(PINNED, source)}>
            Pin this set-up
          </button>
          <FileButton
            label="Compare with a file"
            multiple
            onFiles={(files) =>
              attempt(async () => {
                const opened = await readSetup(files);
                addRival(opened.name, opened.setup.source);
              })
            }
          />
          <FileButton
            label="Open a scenario file"
            onFiles={([file]) =>
              attempt(async () => {
                if (!file) return;
                ownScenario.value = { name: file.name, text: await textOf(file) };
                scenario.value = ownScenario.value.text;
              })
            }
          />
        </div>
      </Fold>
    </section>
  );
}

const filled = (entries: Titles) =>
  Object.fromEntries(Object.entries(entries).filter(([, text]) => text.trim()));

function Logs({ setup: { source, form } }: { setup: Setup }) {
  const onCan = form.tables.filter(({ key }) => key.startsWith("can_inputs.")).length > 0;
  const replay = (file: File | null | undefined) =>
    file &&
    perform(async (runner) => {
      log.value = file;
      const given = {
        source,
        name: file.name,
        columns: filled(columns.value),
        units: filled(units.value),
        log_bytes: file.size,
      };
      const both = new File([file, (onCan && capture.value) || ""], file.name);
      return { title: file.name, run: await runner.call("replay", given, await bytesOf(both)) };
    });
  const inputs = [...form.connections.filter(({ wired }) => wired), ...form.tables].flatMap(
    ({ key }) => /^(?:can_)?inputs\.(.*)/.exec(key)?.[1] ?? [],
  );
  const entry = (name: string, what: string, entries: typeof columns) => (
    <input
      type="text"
      aria-label={`${what} of ${name}`}
      placeholder={what}
      value={entries.value[name] ?? ""}
      onInput={(event) => {
        entries.value = { ...entries.value, [name]: event.currentTarget.value };
      }}
    />
  );
  return (
    <section
      class="card drop"
      aria-label="Your own log"
      onDrop={(event) => {
        event.preventDefault();
        void replay(event.dataTransfer?.files[0]);
      }}
    >
      <h2>Your own log</h2>
      <p>
        Drop a log from Torque, TunerStudio or another logger here, to see what the fans would do.
      </p>
      <div class="buttons">
        <FileButton label="Choose a log" onFiles={([file]) => replay(file)} />
        {log.value && (
          <button type="button" onClick={() => replay(log.value)}>
            Replay {log.value.name} again
          </button>
        )}
      </div>
      {onCan && (
        <Fold title="A CAN capture">
          <p>A capture feeds the CAN inputs. The log still gives the wired ones, and the length.</p>
          <div class="buttons">
            <FileButton
              label="Choose a capture"
              onFiles={([file]) => {
                capture.value = file ?? null;
              }}
            />
            {capture.value && (
              <button
                type="button"
                onClick={() => {
                  capture.value = null;
                }}
              >
                Leave {capture.value.name} out
              </button>
            )}
          </div>
        </Fold>
      )}
      <Fold title="Columns and units">
        <p>Fill these in only where radfan cannot tell.</p>
        {["time_s", ...inputs].map((name) => (
          <div class="column-choice" key={name}>
            <code>{name}</code>
            {entry(name, "Column", columns)}
            {entry(name, "Unit", units)}
          </div>
        ))}
      </Fold>
    </section>
  );
}

function Progress() {
  if (progress.value === null) return null;
  return (
    <div class="card bar pinned">
      <progress value={progress.value || undefined} aria-label="Progress" />
      <span>{Math.round(100 * progress.value)} %</span>
      <button type="button" onClick={cancel}>
        Cancel
      </button>
    </div>
  );
}

function Result({ setup }: { setup: Setup }) {
  const result = outcome.value;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => void heading.current?.scrollIntoView({ block: "nearest" }), [result]);
  if (!result) return null;
  return (
    <section class="card" aria-label="Result">
      <h2 ref={heading}>
        {result.name}: {result.title}
      </h2>
      {result.text !== setup.source.text && (
        <Message tone="warning" text="Your set-up has changed since this. Run it again." />
      )}
      {"run" in result ? (
        <RunReport run={result.run} />
      ) : (
        <Grid
          headings={["", ...result.names]}
          rows={Object.entries(result.comparison).map(([name, pair]) => [name, ...pair])}
        />
      )}
    </section>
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
        <Scenarios setup={setup} />
        <Logs setup={setup} />
      </div>
      <Progress />
      <Result setup={setup} />
    </>
  );
}
