import { useEffect, useState } from "preact/hooks";
import { engine } from "../engine/engine";
import type { Difference, Setup, Source } from "../engine/types";
import { Button, Changes, Fold, Message, NeedsValid, UnreadText } from "../parts/controls";
import { ask, changing, generation, link, progress } from "../state/board";
import { ending, install, KEPT_NAME, kept, saveKept, stopInstall, update } from "../state/install";
import { attempt } from "../state/notice";
import { go } from "../state/screen";
import { adopt, unread, work } from "../state/work";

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
      <Button label="Cancel" disabled={share === 1} onClick={stopInstall} />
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
        <Button
          label="Replace it, and keep a copy on the board"
          onClick={() => install(setup.source, true)}
        />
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
  const setup = unread.value ? null : work.setup.value;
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
        {unread.value && <UnreadText />}
        {!work.setup.value && (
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
            <Button
              label="Install"
              primary
              disabled={!ready || !setup?.valid}
              onClick={() => setup && install(setup.source)}
            />
            <Button
              label="Update radfan, and keep the board's settings"
              disabled={!ready}
              onClick={update}
            />
            <Button
              label="Open the board's settings"
              disabled={state !== "running"}
              onClick={() => openAsWork("fans.toml", () => ask("configuration", {}))}
            />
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
                <Button label="Save them" onClick={() => saveKept(source)} />
                <Button
                  label="Open them"
                  onClick={() => openAsWork(KEPT_NAME, async () => source)}
                />
              </div>
            </Fold>
          ))}
        </section>
      )}
      {setup && <MicroPython steps={setup.micropython_steps} />}
    </>
  );
}
