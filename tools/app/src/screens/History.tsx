import { useEffect, useState } from "preact/hooks";
import type { Drives, Run, Trend } from "../engine/types";
import { NotRunning } from "../parts/BoardBar";
import { Button, Fold, Lines, Message } from "../parts/controls";
import { Plot } from "../parts/Plot";
import { Result } from "../parts/Result";
import { RunReport } from "../parts/RunReport";
import { ask, generation, link, progress } from "../state/board";
import { attempt } from "../state/notice";

const FIRST_ROWS = 15;

function Finding({ trend: { title, state, words, check } }: { trend: Trend }) {
  if (check) return <Message tone="warning" text={`${title} has drifted. ${words} ${check}`} />;
  return (
    <p>
      <b>
        {title}: {state}.
      </b>{" "}
      {words}
    </p>
  );
}

function List({ drives, show }: { drives: Drives; show?: (number: number) => void }) {
  const [all, setAll] = useState(false);
  const rows = [...drives.rows].reverse();
  return (
    <section aria-label="Drives">
      <h2>Drives, latest first</h2>
      <p>The board has no calendar, so drives have numbers and no dates.</p>
      <div class="scrolls">
        <table>
          <thead>
            <tr>
              {drives.headings.slice(0, -1).map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          {rows.slice(0, all ? undefined : FIRST_ROWS).map(([number, ...cells]) => (
            <tbody key={number}>
              <tr>
                <td>
                  {drives.recorded.includes(Number(number)) ? (
                    <Button
                      label={`Show ${number}`}
                      disabled={!show}
                      onClick={() => show?.(Number(number))}
                    />
                  ) : (
                    number
                  )}
                </td>
                {cells.slice(0, -1).map((cell, column) => (
                  <td key={drives.headings[column + 1]}>{cell}</td>
                ))}
              </tr>
              {cells.at(-1) && (
                <tr class="notes">
                  <td colSpan={cells.length}>
                    Drive {number}: {cells.at(-1)}
                  </td>
                </tr>
              )}
            </tbody>
          ))}
        </table>
      </div>
      {!all && rows.length > FIRST_ROWS && (
        <button type="button" onClick={() => setAll(true)}>
          List all {rows.length}
        </button>
      )}
    </section>
  );
}

function Recorded() {
  const [drives, setDrives] = useState<Drives | null>(null);
  const [drive, setDrive] = useState<{ number: number; run: Run } | null>(null);
  const [idle, setIdle] = useState(true);
  const reading = (job: () => Promise<void>) =>
    attempt(async () => {
      setIdle(false);
      setDrive(null);
      progress.value = 0;
      await job().finally(() => setIdle(true));
    });
  const refresh = () => reading(async () => setDrives(await ask("history", {})));
  const show = (number: number) =>
    reading(async () => setDrive({ number, run: await ask("drive", { number }) }));
  useEffect(() => void refresh(), [generation.value]);
  return (
    <>
      <div class="buttons">
        <Button label="Read again" disabled={!idle} onClick={refresh} />
        {!idle && <progress aria-label="Reading the board" value={progress.value ?? 0} />}
      </div>
      {drive && (
        <RunReport
          title={`Drive ${drive.number}`}
          run={drive.run}
          file={`drive-${drive.number}.csv`}
        >
          <p>To try other settings on it, save its trace, and drop that in under Simulate.</p>
        </RunReport>
      )}
      {drives && (
        <Result title="Is the cooling system getting worse?" name="Trends" of={drives}>
          {[...drives.trends]
            .sort((a, b) => b.check.length - a.check.length)
            .map((trend) => (
              <Finding key={trend.name} trend={trend} />
            ))}
          <Lines lines={drives.notes} />
          {drives.chart && (
            <Fold title="Charts, drive by drive">
              <Plot chart={drives.chart} />
            </Fold>
          )}
          {drives.rows.length > 0 && <List drives={drives} show={idle ? show : undefined} />}
        </Result>
      )}
    </>
  );
}

export function History() {
  return link.value?.state === "running" ? <Recorded /> : <NotRunning />;
}
