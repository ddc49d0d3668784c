/** Connecting to a board, above each screen that uses one. */
import { engine, Failure } from "../engine/engine";
import { whyNoSerial } from "../engine/serial";
import { changing, connect, disconnect, link, lookAgain, startDemo } from "../state/board";
import { attempt } from "../state/notice";
import { screen } from "../state/screen";
import { adopt, unread, work } from "../state/work";
import { Button, Message } from "./controls";

const SAMPLE_CAR = "gm-five-relay";
const SAMPLE_TESTER = "fan-tester";
const STATES = {
  opening: "Looking for radfan on it…",
  quiet: "Connected, but radfan is not answering.",
  running: "✓ Connected.",
  lost: "✕ Looking for the board. Check its USB cable.",
};

async function tryDemo() {
  if (screen.value === "fantest") {
    // It leaves the user's set-up alone, which is most likely a car's.
    return startDemo((await engine.call("sample", { preset: SAMPLE_TESTER })).source);
  }
  let setup = await work.settled();
  if (!setup) {
    setup = await engine.call("sample", { preset: SAMPLE_CAR });
    adopt(setup);
  }
  if (!setup.valid || unread.value)
    throw new Failure("The demo board runs your set-up, so put that right first.");
  await startDemo(setup.source);
}

export function BoardBar() {
  const now = link.value;
  if (!now) {
    return (
      <section class="card">
        <p>Plug your board in with a USB cable that carries data. With no board, try the demo.</p>
        {whyNoSerial && <Message tone="warning" text={`${whyNoSerial} All the rest works here.`} />}
        <div class="buttons">
          <Button
            label="Connect to a board"
            primary
            disabled={!!whyNoSerial}
            onClick={() => attempt(connect)}
          />
          <Button label="Use the demo board" onClick={() => attempt(tryDemo)} />
        </div>
      </section>
    );
  }
  return (
    <section class={`card bar link ${now.state}`}>
      <span role="status">
        <b>{now.demo ? "Demo board." : "USB board."}</b>{" "}
        {changing.value ? `${changing.value}…` : STATES[now.state]}
      </span>
      {now.state === "quiet" && !changing.value && (
        <Button label="Look again" onClick={lookAgain} />
      )}
      {/* A browser forgets some USB adapters whenever they are unplugged. */}
      {now.state === "lost" && !now.demo && (
        <Button label="Choose it again" onClick={() => attempt(connect)} />
      )}
      <Button label="Disconnect" disabled={!!changing.value} onClick={() => attempt(disconnect)} />
    </section>
  );
}

export function NotRunning() {
  if (link.value?.state !== "quiet") return null;
  return (
    <p>
      If this board is new, go to <a href="#install">Install</a>. If it has radfan, this may be the
      wrong port: disconnect, and choose another.
    </p>
  );
}
