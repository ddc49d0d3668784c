import { useEffect, useState } from "preact/hooks";
import type { Dashboard, Point, StoredFault } from "../engine/types";
import { NotRunning } from "../parts/BoardBar";
import { Button, Fold, Grid, Message, Problems, Select, sentence } from "../parts/controls";
import { Dial, Fan, Lamp } from "../parts/instruments";
import { LineChart } from "../parts/LineChart";
import { Asking } from "../parts/testing";
import { ask, changing, dashboard, generation, HISTORY_S, history, link } from "../state/board";
import { attempt, type Notice, noticeOf } from "../state/notice";
import { apply, discard, keepShift, onBoard, refresh, tuning } from "../state/tuning";
import { OtherSettings, UsualSettings } from "./SetUp";

const LEAST_SPAN_S = 60;
const LONGEST_UNSEEN_S = 3;
const ERASE = { text: "Erase the stored faults from the board?", choices: "yn" };

function Live({ now }: { now: Dashboard }) {
  const dials = now.gauges.filter((gauge) => gauge.span);
  const [name, setName] = useState("");
  const gauge = dials.find((dial) => dial.name === name) ?? dials[0];
  const samples = history.value;
  const end_s = samples.at(-1)?.time_s ?? 0;
  const along = (read: (then: Dashboard) => number | null | undefined) =>
    samples.flatMap(({ time_s, dashboard: then }, i): Point[] => {
      const point: Point = [time_s - end_s, read(then) ?? Number.NaN];
      const unseen = time_s - (samples[i - 1]?.time_s ?? time_s) > LONGEST_UNSEEN_S;
      return unseen ? [[point[0], Number.NaN], point] : [point];
    });
  const span_s = Math.min(Math.max(end_s - (samples[0]?.time_s ?? 0), LEAST_SPAN_S), HISTORY_S);
  const across = { label: "Seconds from now", span: [-span_s, 0] as Point };
  const points = along((then) => then.gauges.find((one) => one.name === gauge?.name)?.value);
  const known = points.map(([, value]) => value).filter(Number.isFinite);
  const values = known.length ? known : [0];
  const span: Point = [Math.floor(Math.min(...values) - 1), Math.ceil(Math.max(...values) + 1)];
  return (
    <section class="card">
      <h2>The last few minutes</h2>
      {gauge && (
        <Select
          label="Reading"
          value={gauge.name}
          options={Object.fromEntries(dials.map((dial) => [dial.name, dial.title]))}
          onPick={setName}
        />
      )}
      <div class="pair">
        {gauge && (
          <LineChart
            title={`${gauge.title}, lately`}
            lines={[{ name: `${gauge.title}, ${gauge.unit}`, points }]}
            across={across}
            up={{ labels: [span[0], (span[0] + span[1]) / 2, span[1]].map(String), span }}
          />
        )}
        <LineChart
          title="Fan speed, lately"
          lines={now.fans.map((fan, i) => ({
            name: sentence(fan.name),
            points: along((then) => then.fans[i]?.share),
          }))}
          across={across}
          up={{ labels: ["off", "full"], span: [0, 1] }}
        />
      </div>
    </section>
  );
}

function StoredFaults({ activeCodes }: { activeCodes: string }) {
  const [faults, setFaults] = useState<StoredFault[] | null>(null);
  const [asking, setAsking] = useState(false);
  const read = async () => setFaults((await ask("faults", {})).faults);
  useEffect(() => void read().catch(() => {}), [activeCodes]); // The bar above shows a lost board.
  if (!faults?.length) return <p>{faults ? "None is stored." : "Reading them…"}</p>;
  const clear = (choice: string) => {
    setAsking(false);
    if (choice === "y") void attempt(() => ask("clear_faults", {}).then(read));
  };
  return (
    <>
      <Grid
        headings={["Fault", "Times", "What to check"]}
        rows={faults.map((f) => [`${f.code} ${f.title}`, String(f.count), f.check])}
      />
      {asking ? (
        <Asking asked={ERASE} onAnswer={clear} />
      ) : (
        <Button label="Clear stored faults" onClick={() => setAsking(true)} />
      )}
    </>
  );
}

function Readings() {
  const now = dashboard.value;
  if (!now) return <NotRunning />;
  return (
    <>
      <section class="card" aria-label="Fans">
        <p>{now.title}</p>
        <div class="pair">
          {now.fans.map((fan) => (
            <Fan key={fan.name} fan={fan} />
          ))}
        </div>
        {now.faults.map(({ code, title, check }) => (
          <Message key={code} tone="error" text={`${code}: ${title}. ${check}`} />
        ))}
        {!now.faults.length && <p>✓ No active faults.</p>}
        {now.overridden && <p>A bench override is in force.</p>}
        {now.notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {now.shifted && (
          <Button
            label="Write it into the set-up"
            disabled={!!changing.value}
            onClick={() => attempt(keepShift)}
          />
        )}
        <Fold title="Stored faults">
          <StoredFaults activeCodes={now.faults.map((fault) => fault.code).join()} />
        </Fold>
      </section>
      <div class="dials">
        {now.gauges.map((gauge) => gauge.span && <Dial key={gauge.name} gauge={gauge} />)}
      </div>
      <div class="card lamps">
        {now.gauges.map((gauge) => !gauge.span && <Lamp key={gauge.name} gauge={gauge} />)}
      </div>
      <Live now={now} />
    </>
  );
}

function Tune() {
  const [failure, setFailure] = useState<Notice | null>(null);
  useEffect(() => {
    setFailure(null);
    refresh().catch((error) => setFailure(noticeOf(error)));
  }, [generation.value]);
  if (failure) return <Message {...failure} />;
  const setup = tuning.setup.value;
  if (!setup) return <p>Reading the board's settings…</p>;
  const changed = !!onBoard.value && setup.source.text !== onBoard.value.text;
  return (
    <>
      <UsualSettings setup={setup} editor={tuning} />
      <OtherSettings setup={setup} editor={tuning} />
      <Problems problems={setup.problems.filter((problem) => !problem.warning)} />
      {changed && (
        <div class="card pinned">
          <Message
            tone="warning"
            text="The board does not have your changes yet. It restarts to take them, so the fans stop for a few seconds."
          />
          <div class="buttons">
            <Button
              label="Apply to the board"
              primary
              disabled={!setup.valid || !!changing.value}
              onClick={() => attempt(apply)}
            />
            <Button label="Throw my changes away" onClick={() => attempt(discard)} />
          </div>
        </div>
      )}
    </>
  );
}

export function Watch() {
  return (
    <>
      <Readings />
      {link.value?.state === "running" && (
        <section class="card">
          <Fold title="Change a setting on the board">
            <Tune />
          </Fold>
        </section>
      )}
    </>
  );
}
