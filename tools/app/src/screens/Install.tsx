import { useEffect, useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Difference, Setup, Source } from "../engine/types";
import { Changes, Fold, Message, NeedsValid } from "../parts/controls";
import { ask, changing, generation, link, progress } from "../state/board";
import { ending, install, KEPT_NAME, kept, saveKept, stopInstall, update } from "../state/install";
import { attempt } from "../state/notice";
import { go } from "../state/screen";
import { adopt, work } from "../state/work";

function MicroPython({ steps }: { steps: string[] }) {
  const linked = (step: string) =>
    step.split(/(https:\/\/\S+)/).map((part, i) =>
      i % 2 ? (
        <a key={part} href={part} target="_blank" rel="noreferrer">
          {part}
        </a>
      ) : (
        part
      ),
    );
  return (
    <section class="card">
      <Fold title="A new board needs MicroPython first" forced={ending.value?.kind === "blank"}>
        <ol>
          {steps.map((step) => (
            <li key={step}>{linked(step)}</li>
          ))}
          <li>Come back here, and connect to the board.</li>
        </ol>
      </Fold>
    </section>
  );
}

function Preview({ source }: { source: Source }) {
  const [changes, setChanges] = useState<Difference[] | null>(null);
  const running = link.value?.state === "running";
  useEffect(() => {
    setChanges(null);
    if (!running) return;
    ask("configuration", {})
      .then((old) => engine.call("differences", { source: old, other: source }))
      .then(setChanges, () => {}); // Installing looks again, and saves what it finds.
  }, [source, running, generation.value]);
  if (!changes) return null;
  if (!changes.length) return <p>The board already has these settings.</p>;
  return (
    <>
      <p>
        The board has other settings.
        {!link.value?.demo && ` Its own file is saved first, as ${KEPT_NAME}.`}
      </p>
      <Changes changes={changes} />
    </>
  );
}

function Writing() {
  const share = progress.value;
  return (
    <div class="bar">
      <progress value={share !== null && share < 1 ? share : undefined} aria-label="Progress" />
      <span role="status">
        {share === null
          ? "Stopping the board."
          : share < 1
            ? "Writing."
            : "Waiting for it to restart."}{" "}
        Do not unplug it.
      </span>
      <button type="button" disabled={share === 1} onClick={stopInstall}>
        Cancel
      </button>
    </div>
  );
}

function Ending({ setup }: { setup: Setup | null }) {
  const ended = ending.value;
  if (!ended) return null;
  return (
    <>
      <Message {...ended} />
      {ended.warnings?.map((warning) => (
        <Message key={warning} tone="warning" text={warning} />
      ))}
      {ended.kind === "blank" && <p>If this is the right port, follow the steps below.</p>}
      {ended.kind === "foreign main" && setup && (
        <button type="button" onClick={() => install(setup.source, true)}>
          Replace it, and keep a copy on the board
        </button>
      )}
      {ended.tone === "good" && (
        <a class="button" href="#bench">
          Next: the bench test
        </a>
      )}
    </>
  );
}

const openAsWork = (name: string, find: () => Promise<Source>) =>
  attempt(async () => {
    adopt(await engine.call("examine", { source: await find(), name }), name);
    go("setup");
  });

export function Install() {
  const setup = work.setup.value;
  const state = link.value?.state;
  const ready = state === "running" || state === "quiet";
  return (
    <>
      <section class="card">
        <h2>Put radfan and your set-up on the board</h2>
        <p>
          The fans are not controlled while it is written. If anything goes wrong, the board goes on
          with what it had.
        </p>
        {!setup && (
          <p>
            First <a href="#choose">choose a set-up</a>.
          </p>
        )}
        {setup && !setup.valid && <NeedsValid problems={setup.problems} />}
        {setup?.valid && <Preview source={setup.source} />}
        {changing.value ? (
          <Writing />
        ) : (
          <div class="buttons">
            <button
              type="button"
              class="primary"
              disabled={!ready || !setup?.valid}
              onClick={() => setup && install(setup.source)}
            >
              Install
            </button>
            <button type="button" disabled={!ready} onClick={update}>
              Update radfan, and keep the board's settings
            </button>
            <button
              type="button"
              disabled={state !== "running"}
              onClick={() => openAsWork("fans.toml", () => ask("configuration", {}))}
            >
              Open the board's settings
            </button>
          </div>
        )}
        <Ending setup={setup} />
      </section>
      {kept.value.length > 0 && (
        <section class="card">
          <h2>Settings that were replaced on a board</h2>
          {kept.value.map(({ date, changes, source }) => (
            <Fold key={date} title={date}>
              <Changes changes={changes} />
              <div class="buttons">
                <button type="button" onClick={() => saveKept(source)}>
                  Save them
                </button>
                <button type="button" onClick={() => openAsWork(KEPT_NAME, async () => source)}>
                  Open them
                </button>
              </div>
            </Fold>
          ))}
        </section>
      )}
      {setup && <MicroPython steps={setup.micropython_steps} />}
    </>
  );
}
